"""Each way to install works outside the checkout. Dependencies come from the running environment."""

import os
import subprocess
import sys

import httpx
import pytest

from benchmarks.processes import server

PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_indexes_asks_serves_and_trains(way, root, training_data, tmp_path, monkeypatch):
    source = f"git+{root.as_uri()}"
    if way == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, f"--wheel-dir={tmp_path}", root], check=True)
        (source,) = tmp_path.glob("*.whl")
    elif not (root / ".git").exists():
        pytest.skip("this copy is not a git repository")
    subprocess.run([*PIP, "install", *ALONE, f"--target={tmp_path / 'site'}", source], check=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("MOEQA_CACHE", os.devnull)

    def moeqa(*arguments):
        return subprocess.check_output([sys.executable, "site/bin/moeqa", *map(str, arguments)], text=True)

    where = subprocess.check_output([sys.executable, "-c", "import moeqa.disk as s; print(s.bundled('configs'))"])
    assert where.decode().startswith(str(tmp_path))
    moeqa("index", root / "examples" / "reviews.csv", "--store=shop.db")
    assert moeqa("ask", "Is it waterproof?", "--store=shop.db", "--product=1001").startswith("Yes")
    with server("moeqa", "serve", "--port=0", "--store=shop.db") as (client, _):
        assert [client.get(path).status_code for path in ("/", "/page/answer.js")] == [httpx.codes.OK] * 2
    assert "Trained" in moeqa("train", "--config=moe", "--max-epochs=1", "--data", training_data, "--out=model")
