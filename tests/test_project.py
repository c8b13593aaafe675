import ast
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from benchmarks.processes import server

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_imports_point_one_way():
    layers = re.findall(r"^\| `moeqa\.(\w+)`", (ROOT / "docs" / "architecture.md").read_text(), re.M)
    assert set(layers) == {path.parent.name for path in ROOT.glob("moeqa/*/__init__.py")}
    for position, layer in enumerate(layers):
        for path in (ROOT / "moeqa" / layer).rglob("*.py"):
            modules = {
                node.module for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)
            }
            imported = {module.split(".")[1] for module in modules if module.startswith("moeqa.")}
            assert not imported & set(layers[position + 1 :]), path


def test_the_weights_stay_small():
    sizes = [path.stat().st_size for path in (ROOT / "checkpoints").rglob("*") if path.is_file()]
    assert sum(sizes) < 60_000_000
    assert max(sizes) < 50_000_000


@pytest.mark.parametrize("page", ["README.md", "docs/asking.md", "docs/highlights.md", "docs/training.md"])
def test_the_python_examples_run(page, capsys):
    for example in blocks(page, "python"):
        exec(example, {})
    assert capsys.readouterr().out


def test_the_readmes_answer_is_real(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (session,) = blocks("README.md", "console")
    commands = [line.removeprefix("$ ") for line in session.splitlines() if line.startswith("$ ")]
    environment = {"PATH": str(Path(sys.executable).parent), "COLUMNS": "110"}
    run = subprocess.run(
        " && ".join(commands), shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    shown = [line for line in session.splitlines() if not line.startswith("$ ")]
    # int8 arithmetic differs slightly between processors.
    assert sorted(re.sub(r"\d+%", "%", run.stdout).splitlines()) == sorted(re.sub(r"\d+%", "%", line) for line in shown)


def test_the_readmes_request_is_answered(shop_store):
    (commands,) = (block for block in blocks("README.md", "sh") if "curl" in block)
    serve, curl = (shlex.split(line, comments=True) for line in commands.splitlines())
    with server(*[shop_store if word == "shop.db" else word for word in serve], "--port=0") as (client, _):
        assert client.post(urlsplit(curl[1]).path, content=curl[curl.index("-d") + 1]).json()["verdict"] == "yes"
