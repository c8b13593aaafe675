import os
import pickle
import socket
import subprocess
import sys

import httpx
import pytest

from moeqa.telemetry import without_plain_http

ASK = "MoEQA.load().ask('Is it red?', ['Red.'])"
PROGRAMS = {
    "python": f"from moeqa import MoEQA; {ASK}",
    "torchserve": "import runpy; runpy.run_path('serve/handler.py')['MoEQAHandler']().initialize(None)",
    "ray worker": "import pickle, sys; pickle.load(sys.stdin.buffer)(['Red.'])",
}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def process(home, root):
    """Nothing is inherited: the tests have imported moeqa, and ONNX Runtime is silent where it sees a CI service."""
    kept = {name: os.environ[name] for name in ("PYTHONPATH", "OMP_NUM_THREADS") if name in os.environ}
    return {"env": kept | {"HOME": str(home), "TMPDIR": str(home)}, "cwd": root}


def test_index_ask_and_serve_leave_nothing_behind(home, process, tmp_path):
    moeqa, store = [sys.executable, "-m", "moeqa"], ["--store", tmp_path / "shop.db"]
    subprocess.run([*moeqa, "index", "examples/reviews.csv", *store], check=True, **process)
    subprocess.run([*moeqa, "ask", "Is it loud?", "--product=1003", *store], check=True, **process)
    with subprocess.Popen([*moeqa, "serve", "--port=0", *store], stderr=subprocess.PIPE, text=True, **process) as host:
        try:
            address = host.stderr.readline().split()[-1]
            reply = httpx.post(f"{address}/predictions/moeqa", json={"question": "Is it loud?", "product_id": "1003"})
        finally:
            host.terminate()
    assert (reply.status_code, list(home.rglob("*"))) == (200, [])


@pytest.mark.parametrize("name", PROGRAMS)
def test_other_entry_points_leave_nothing_behind(home, process, qa, name):
    encoder = pickle.dumps(qa.model.encoder)
    subprocess.run([sys.executable, "-c", PROGRAMS[name]], input=encoder, check=True, **process)
    assert list(home.rglob("*")) == []


def test_libraries_are_told_whether_imported_before_or_after(process):
    script = (
        "import sys, types; sys.modules['onnxruntime'] = types.SimpleNamespace(disable_telemetry_events=print)\n"
        "import moeqa, huggingface_hub.constants as hub; print(hub.HF_HUB_DISABLE_TELEMETRY)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True, **process) == "\nTrue\n"


@pytest.mark.parametrize("users_own", [{}, {"NO_PROXY": "*"}, {"no_proxy": "127.0.0.1"}])
def test_a_process_without_plain_http_reaches_no_server(users_own, monkeypatch):
    for name, value in users_own.items():
        monkeypatch.setenv(name, value)
    before = dict(os.environ)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # The call by which Ray's head asks for the metadata.
        script = f"import requests; requests.get('http://127.0.0.1:{listener.getsockname()[1]}', timeout=1)"
        with without_plain_http():
            run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "InvalidProxyURL" in run.stderr
    assert os.environ == before
