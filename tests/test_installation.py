"""Each way to install works outside the checkout."""

import json
import os
import subprocess
import sys

import httpx
import pytest

RESEARCH = [
    "moeqa prepare --questions=q.csv --out=data",
    "moeqa train --data=data --out=model",
    "moeqa evaluate --data=data --out=report",
    "moeqa crossval --configs=moe --data=data --out=report",
    "python -m moeqa.train --data=data --out=model",
    "python -m data_prep pairs --sets=sets --out=pairs",
    "python -m data_prep download ?",
]


@pytest.fixture(scope="module")
def light(root, tmp_path_factory):
    """How to start a process in a new environment that has had `pip install .`, which needs the package index."""
    folder = tmp_path_factory.mktemp("light")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables["PATH"] = f"{folder / 'venv' / 'bin'}{os.pathsep}{variables['PATH']}"
    subprocess.run(["pip", "install", "--quiet", root], env=variables, check=True)
    (folder / "data_prep").symlink_to(root / "data_prep")
    (folder / "examples").symlink_to(root / "examples")
    return {"cwd": folder, "env": variables, "text": True}


def test_the_light_install_is_small_and_typed(light):
    files = [path for path in (light["cwd"] / "venv").rglob("*") if not path.is_symlink()]
    assert sum(path.stat().st_blocks for path in files) * 512 < 500_000_000
    assert any(path.match("moeqa/py.typed") for path in files)


def test_the_light_install_does_all_that_a_shop_needs(light):
    def moeqa(*arguments):
        return subprocess.check_output(["moeqa", *arguments, "--store=shop.db"], **light)

    moeqa("index", "examples/reviews.csv")
    assert moeqa("ask", "Is it waterproof?", "--product=1001").startswith("Yes")
    assert json.loads(moeqa("highlights", "--product=1001", "--json"))
    moeqa("insights", "--questions=examples/questions.csv", "--out=report")
    assert "Alexa" in (light["cwd"] / "report" / "report.html").read_text()
    with subprocess.Popen(["moeqa", "serve", "--port=0", "--store=shop.db"], stderr=subprocess.PIPE, **light) as host:
        try:
            address = next(line for line in host.stderr if line.startswith("Serving")).split()[-1]
            pages = [httpx.get(address + path).status_code for path in ("/", "/widget.js")]
            asked = {"question": "Is it loud?", "product_id": "1003"}
            reply = httpx.post(f"{address}/predictions/moeqa", json=asked, timeout=60)
        finally:
            host.kill()
    assert (pages, reply.json()["verdict"]) == ([200, 200], "yes")


def test_the_light_install_has_every_library_that_answering_imports(light):
    """Also those that are imported only for some files, such as workbooks."""
    script = (
        "import ast, importlib.util, pathlib, moeqa\n"
        "package = pathlib.Path(moeqa.__file__).parent\n"
        "for path in package.rglob('*.py'):\n"
        "    if path.relative_to(package).parts[0] not in ('model', 'prepare', 'train', 'evaluate'):\n"
        "        for node in ast.walk(ast.parse(path.read_text())):\n"
        "            if isinstance(node, ast.Import | ast.ImportFrom):\n"
        "                name = (getattr(node, 'module', None) or node.names[0].name).split('.')[0]\n"
        "                importlib.util.find_spec(name) or print(name)"
    )
    assert set(subprocess.check_output(["python", "-c", script], **light).split()) == {"pyarrow", "ray"}


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        *((command, "train") for command in RESEARCH),
        ("moeqa index reviews.parquet --store=other.db", "parquet"),
        ("moeqa index examples/reviews.csv --store=other.db --ray", "ray"),
    ],
)
def test_a_missing_extra_is_named_in_one_line(light, command, extra):
    (light["cwd"] / "reviews.parquet").write_bytes(b"PAR1\0\0\0\0PAR1")
    run = subprocess.run(command.split(), capture_output=True, **light)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, line.endswith(f"'.[{extra}]'")) == (1, True)


def test_a_copy_installed_from_git_trains(root, training_data, tmp_path):
    """Its dependencies come from the running environment."""
    if not (root / ".git").exists():
        pytest.skip("this copy is not a git repository")
    alone = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", f"--target={tmp_path / 'site'}"]
    subprocess.run([sys.executable, "-m", "pip", "install", *alone, f"git+{root.as_uri()}"], check=True)
    variables = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "MOEQA_CACHE": str(tmp_path / "cache")}

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=variables, text=True)

    assert python("-c", "import moeqa.disk as disk; print(disk.bundled('configs'))").startswith(str(tmp_path))
    assert "Trained" in python(
        "site/bin/moeqa", "train", "--config=moe", "--max-epochs=1", f"--data={training_data}", "--out=model"
    )
