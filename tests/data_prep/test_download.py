import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from data_prep.__main__ import main

FILES = {"/qa_Toys.json.gz": b"q" * 5000, "/reviews_Toys.json.gz": bytes(range(256)) * 40}


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in FILES:
            self.send_error(404)
            return
        asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(asked)
        start = asked if self.server.honours_ranges else 0
        body = FILES[self.path][start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:3000] if self.server.drops and "reviews" in self.path else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror():
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.starts, server.drops, server.honours_ranges = [], False, True
        server.base = f"--base=http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_dropped_download_resumes(mirror, tmp_path, capsys, honours_ranges):
    command = ["download", "Toys", mirror.base, f"--out={tmp_path}"]
    mirror.drops, mirror.honours_ranges = True, honours_ranges
    assert main(command) == 1
    assert "resume" in capsys.readouterr().err
    assert not (tmp_path / "reviews_Toys.json.gz").exists()
    mirror.drops = False
    assert main(command) == 0
    assert mirror.starts == [0, 0, 3000]
    assert {f"/{path.name}": path.read_bytes() for path in tmp_path.iterdir()} == FILES


@pytest.mark.parametrize("fault", [{"most_file_bytes": 7000}, {"killed_at": ("os.rename", "reviews_Toys")}])
def test_a_full_disk_or_a_kill_leaves_no_half_file(mirror, tmp_path, victim, fault):
    command = ["download", "Toys", mirror.base, f"--out={tmp_path}"]
    assert victim(*command, module="data_prep.__main__", **fault)[0] in (1, -9)
    assert [path.name for path in tmp_path.glob("*.gz")] == ["qa_Toys.json.gz"]
    assert main(command) == 0
    assert {f"/{path.name}": path.read_bytes() for path in tmp_path.iterdir()} == FILES


@pytest.mark.parametrize(("category", "cause"), [("Tools", "spelling"), ("../Toys", "not a category")])
def test_a_wrong_category_is_named(mirror, tmp_path, capsys, category, cause):
    assert main(["download", category, mirror.base, f"--out={tmp_path}"]) == 1
    assert cause in capsys.readouterr().err
