import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@pytest.fixture
def nginx(root, tmp_path, free_port):
    """Puts the manual's snippet in front of a server."""

    @contextmanager
    def start(server):
        (snippet,) = re.findall(r"```nginx\n(.*?)```", (root / "docs" / "widget.md").read_text(), re.S)
        port, location = free_port(), snippet.replace("http://127.0.0.1:8080", server)
        folders = "".join(f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]) as process:
            try:
                while not is_listening(port):
                    assert process.poll() is None
                    time.sleep(0.02)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.kill()

    return start


def is_listening(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


def test_the_widget_works_through_the_manuals_snippet(nginx, storefront, page, ask):
    with nginx(storefront.server) as proxy:
        page.goto(storefront.page_for(proxy))
        expect(page.locator("nav button").first).to_be_visible()
        expect(ask("Is it waterproof?")).to_contain_text("say yes")
        page.get_by_role("button", name="Helpful", exact=True).click()
        expect(page.get_by_text("Thank you.")).to_be_visible()
        assert {httpx.get(proxy + path).status_code for path in ("/products", "/metrics", "/docs")} == {404}


def test_each_client_has_its_own_limit_whatever_header_it_sends(nginx, serving, stocked):
    def codes(address, client, forged):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=client), timeout=60) as own:
            request = {"question": "Is it loud?", "product_id": "1003"}
            return [
                own.post(f"{address}/ask", json=request, headers={"X-Forwarded-For": f}).status_code for f in forged
            ]

    flags = "--store", stocked.store.path, "--public-origin=https://shop.example", "--rate-limit=1"
    forged = ["192.0.2.1", "192.0.2.2", "2001:db8::1, 127.0.0.1"]
    with serving(*flags, "--trusted-proxy=127.0.0.8/30") as (server, _), nginx(server) as proxy:
        assert codes(proxy, "127.0.0.2", forged) == codes(proxy, "127.0.0.3", forged) == [200, 429, 429]
        assert codes(server, "127.0.0.4", forged) == [200, 429, 429]
        through_a_cdn = ["2001:db8::1", "2001:db8::2", "2001:db8:1::1"]
        assert codes(proxy, "127.0.0.9", through_a_cdn) == [200, 429, 200]
