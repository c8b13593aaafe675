import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import httpx
import pytest
from fastapi.testclient import TestClient

from moeqa import MoEQA, limits
from moeqa.serve.app import create_app
from moeqa.serve.handler import Handler

ASK = "/predictions/moeqa"
GOOD = {"question": "Does it leak?", "reviews": ["It leaks badly."]}


def client_of(handler, **options):
    return TestClient(create_app(handler, **options), "http://127.0.0.1")


def test_one_bad_request_fails_alone(qa):
    context = Mock()
    batch = [{"body": GOOD}, {"body": b"{"}, {"data": json.dumps(GOOD).encode()}, {"body": {"question": "Red?"}}]
    replies = Handler(qa).handle(batch, context)
    assert [reply.get("verdict") or reply["code"] for reply in replies] == ["yes", 400, "yes", 400]
    assert [call.args for call in context.set_response_status.mock_calls] == [(400, "Bad Request", i) for i in (1, 3)]


def test_a_crash_reveals_no_text(caplog):
    (reply,) = Handler(Mock(ask=Mock(side_effect=KeyError("Does it leak?")))).handle([{"body": GOOD}])
    assert (reply["code"], "KeyError" in caplog.text) == (500, True)
    assert "leak" not in caplog.text + reply["message"]


def test_the_server_gives_pythons_answer(server, shop_store):
    request = {"question": "Is it waterproof?", "product_id": "1001", "top_k": 3}
    assert httpx.post(server + ASK, json=request).json() == MoEQA.load(store=shop_store).ask(**request).to_dict()


def test_the_other_routes(server):
    with httpx.Client(base_url=server) as client:
        client.post(ASK, json=GOOD)
        assert client.get("/ping").json() == {"status": "Healthy"}
        assert client.get("/models").json()["models"][0]["modelName"] == "moeqa"
        assert 'moeqa_verdicts_total{verdict="yes"}' in client.get("/metrics").text
        assert ASK in client.get("/openapi.json").json()["paths"]
        assert "//" not in client.get("/docs").text.replace("<!-- ", "").split("SwaggerUIBundle(")[0]
        assert client.get("/products?q=ZOOM lens").json()["products"][0]["product_id"] == "1002"
        assert client.get("/nothing").json() == {"code": 404, "type": "NotFoundException", "message": "Not Found"}


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ("", 400, "request"),
        ("[" * 5000, 400, "JSON"),
        ('{"question": "Red?", "product": "1001"}', 400, "product"),
        ('{"question": "Red?", "product_id": "1001", "top_k": "3"}', 400, "top_k"),
        ('{"question": "Red?", "reviews": [{"text": {}}]}', 400, "review 0"),
        ('{"question": "Red?", "product_id": "100"}', 404, "did you mean"),
        (" " * (limits.REQUEST_BYTES + 1), 413, "8,388,608"),
    ],
    ids=range(7),
)
def test_errors_have_torchserves_shape(server, body, code, cause):
    response = httpx.post(server + ASK, content=body)
    assert (response.status_code, list(response.json())) == (code, ["code", "type", "message"])
    assert cause in response.json()["message"]


def test_a_token_guards_everything_but_ping_and_the_page(qa):
    client = client_of(Handler(qa), token="secret")
    assert {client.get(path).status_code for path in ("/ping", "/", "/widget.js")} == {200}
    assert {client.get(path).status_code for path in ("/models", "/metrics", "/products", "/highlights")} == {401}
    assert {client.post(path).status_code for path in ("/ask", "/feedback")} == {401}
    codes = [client.post(ASK, json=GOOD, headers={"Authorization": f"Bearer {t}"}).status_code for t in ("x", "secret")]
    assert codes == [401, 200]


@pytest.mark.parametrize("headers", [{"Host": "shop.example"}, {"Origin": "http://shop.example"}])
def test_without_a_token_other_sites_are_refused(qa, headers):
    assert client_of(Handler(qa)).post(ASK, json=GOOD, headers=headers).status_code == 403


def test_a_full_queue_answers_503_and_recovers(qa):
    entered, release = threading.Event(), threading.Event()

    def slow_ask(**request):
        entered.set()
        release.wait(30)
        return qa.ask(**request)

    with client_of(Handler(Mock(ask=slow_ask)), queue=1) as client, ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, ASK, json=GOOD)
        entered.wait(30)
        shed = client.post(ASK, json=GOOD)
        release.set()
        assert (shed.status_code, first.result().status_code, client.post(ASK, json=GOOD).status_code) == (
            503,
            200,
            200,
        )


def test_ping_fails_while_the_store_is_damaged(stocked):
    client, whole = client_of(Handler(stocked)), stocked.store.path.read_bytes()
    stocked.store.path.write_bytes(whole[:4096] + bytes(len(whole) - 4096))
    assert (client.get("/ping").status_code, client.get("/ping").json()) == (503, {"status": "Unhealthy"})
    stocked.store.path.unlink()
    assert client.get("/ping").status_code == 503
    stocked.store.path.write_bytes(whole)
    assert client.get("/ping").status_code == 200


def test_those_who_wait_for_large_products_hold_up_no_small_one(stocked, monkeypatch):
    release, load = threading.Event(), Handler.load

    def slow_load(handler, question):
        if question.product_id != "1003":
            assert release.wait(60)
        return load(handler, question)

    monkeypatch.setattr(Handler, "load", slow_load)
    with client_of(Handler(stocked)) as client, ThreadPoolExecutor(20) as pool:

        def ask(product_id):
            return client.post(ASK, json={"question": "Is it loud?", "product_id": product_id}).status_code

        waiting = pool.map(ask, ["1001", "1002"] * 10)
        while "moeqa_in_flight 20" not in client.get("/metrics").text:
            time.sleep(0.01)
        assert ask("1003") == 200
        release.set()
        assert set(waiting) == {200}


def test_sigterm_finishes_what_is_in_flight_and_nothing_is_logged(serving):
    slow = {"question": "Does it leak?", "reviews": [f"Review {number} says that it leaks." for number in range(3000)]}
    with serving() as (address, process), ThreadPoolExecutor() as pool:
        reply = pool.submit(httpx.post, address + ASK, json=slow, timeout=120)
        while "moeqa_in_flight 1" not in httpx.get(address + "/metrics", timeout=60).text:
            assert not reply.done()
            time.sleep(0.01)
        process.terminate()
        assert (reply.result().status_code, process.wait(60), process.stderr.read()) == (200, 0, "")
