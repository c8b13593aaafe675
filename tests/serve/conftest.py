import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from moeqa import MoEQA
from moeqa.store.database import Store


@pytest.fixture(scope="session")
def serving():
    """Starts `moeqa serve` on a free loopback port, and yields its address and process."""

    @contextmanager
    def start(*flags, token=""):
        command = [sys.executable, "-m", "moeqa", "serve", "--port=0", *flags]
        environment = os.environ | {"MOEQA_TOKEN": token}
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield next(line for line in process.stderr if line.startswith("Serving")).split()[-1], process
            finally:
                process.kill()

    return start


@pytest.fixture(scope="session")
def server(serving, shop_store, tmp_path_factory):
    with serving("--store", shutil.copy(shop_store, tmp_path_factory.mktemp("server"))) as (address, _):
        yield address


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]

    return find


@pytest.fixture
def stocked(qa, shop_store, tmp_path):
    """A MoEQA with its own copy of the example shop."""
    return MoEQA(qa.model, Store(shutil.copy(shop_store, tmp_path), qa.model.encoder))


@pytest.fixture(scope="session")
def storefront(serving, shop_store, root, tmp_path_factory):
    """The example storefront, with its strict CSP, on another origin than its public server."""
    folder = tmp_path_factory.mktemp("storefront")
    pages = shutil.copytree(root / "examples" / "storefront", folder / "pages")
    qa = MoEQA.load(store=shutil.copy(shop_store, folder))
    qa.store_highlights("1001")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=pages)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        flags = "--store", qa.store.path, "--public-origin", origin, "--log-questions", "--rate-limit=600"

        def page_for(address):
            name = f"{address.rpartition(':')[2]}.html"
            (pages / name).write_text((pages / "index.html").read_text().replace("http://127.0.0.1:8080", address))
            return f"{origin}/{name}"

        with serving(*flags) as (address, _):
            yield SimpleNamespace(url=page_for(address), origin=origin, server=address, qa=qa, page_for=page_for)
        site.shutdown()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking", offline])


@pytest.fixture
def page(browser):
    """A phone's. A script error or a breach of the CSP fails the test."""
    with browser.new_context(viewport={"width": 360, "height": 640}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        yield page
        assert not faults


@pytest.fixture
def ask(page):
    """Returns the summary of the answer."""

    def type_in(question):
        page.get_by_label("Your question").fill(question)
        page.keyboard.press("Enter")
        return page.get_by_role("status")

    return type_in
