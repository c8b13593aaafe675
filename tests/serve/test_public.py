import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from moeqa import MoEQA
from moeqa.errors import MoEQAError
from moeqa.serve.app import create_app
from moeqa.serve.handler import Handler
from moeqa.serve.highlighter import Highlighter
from moeqa.serve.public import RateLimit, client_of, origin_of

SHOP = "https://shop.example"
LOUD = {"question": "Is it loud?", "product_id": "1003"}
TOKEN = {"Authorization": "Bearer secret"}


def shopper(qa, token="secret", **options):
    app = create_app(Handler(qa), token, **{"public_origins": [SHOP]} | options)
    return TestClient(app, "http://127.0.0.1", headers={"Origin": SHOP})


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


def test_only_the_widgets_routes_open_and_only_to_the_origin(stocked):
    client = shopper(stocked)
    reply = client.post("/ask", json=LOUD)
    assert (reply.json(), reply.headers["access-control-allow-origin"]) == (stocked.ask(**LOUD).to_dict(), SHOP)
    preflight = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
    assert client.options("/ask", headers=preflight).is_success
    for private in (client.get("/products"), client.get("/metrics"), client.post("/predictions/moeqa", json=LOUD)):
        assert (private.status_code, private.headers.get("access-control-allow-origin")) == (401, None)
    for origin in ("https://shop.example.evil.example", "http://shop.example", "null"):
        assert client.post("/ask", json=LOUD, headers={"Origin": origin}).status_code == 403


@pytest.mark.parametrize(("token", "code"), [("secret", 401), (None, 403)])
def test_without_the_flag_nothing_is_public(stocked, token, code):
    client = shopper(stocked, token, public_origins=[])
    replies = client.post("/ask", json=LOUD), client.get("/highlights?product_id=1003"), client.post("/feedback")
    assert {(reply.status_code, reply.headers.get("access-control-allow-origin")) for reply in replies} == {
        (code, None)
    }


def test_a_proxy_that_forwards_everything_opens_no_private_route(stocked):
    client = TestClient(create_app(Handler(stocked), public_origins=[SHOP]), "http://127.0.0.1")
    assert client.get("/products").status_code == 200
    assert client.get("/products", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403


@pytest.mark.parametrize(("product_id", "code"), [("100", 404), ("pebble-speakr", 404), ("", 400), (" ", 400)])
def test_no_error_names_a_product(stocked, product_id, code):
    client = shopper(stocked)
    asked = client.post("/ask", json=LOUD | {"product_id": product_id})
    for reply in (asked, client.get("/highlights", params={"product_id": product_id})):
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (code, SHOP)
        assert "100" not in reply.text
        assert "pebble" not in reply.text


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"top_k": 100}, 400),
        ({"reviews": ["Loud."]}, 400),
        ({"product_id": None}, 400),
        ({"question": "a" * 4096}, 413),
    ],
)
def test_a_shopper_sends_only_a_short_question_and_a_product(stocked, change, code):
    assert shopper(stocked).post("/ask", json=LOUD | change).status_code == code


def test_the_limit_spares_highlights_and_the_token(stocked):
    client = shopper(stocked, rate_limit=1)
    first, second = (client.post("/ask", json=LOUD) for _ in range(2))
    assert (first.status_code, second.status_code, second.headers["access-control-allow-origin"]) == (200, 429, SHOP)
    assert 0 < int(second.headers["retry-after"]) <= 60
    assert client.get("/highlights?product_id=1003").is_success
    assert client.post("/ask", json=LOUD, headers=TOKEN).is_success


@given(st.integers(1, 90), st.lists(st.floats(0, 5), max_size=200))
def test_a_client_gets_its_rate_and_no_more(a_minute, pauses):
    clock = Mock(return_value=0.0)
    limit, admitted = RateLimit(a_minute, clock), 0
    for pause in pauses:
        clock.return_value += pause
        admitted += not limit.wait("a")
    assert admitted <= a_minute / 3 + 1 + a_minute * clock() / 60
    assert not limit.wait("b")
    if wait := limit.wait("a"):
        clock.return_value += wait
        assert not limit.wait("a")


def test_a_client_is_an_address_or_an_ipv6_network():
    assert client_of("2001:db8:0:1::1") == client_of("2001:DB8:0:ff:a::2%eth0") != client_of("2001:db8:0:100::1")
    assert client_of("::ffff:192.0.2.1") == client_of("192.0.2.1") != client_of("::ffff:192.0.2.2")
    assert client_of("unknown") == client_of("anything")


def test_an_origin_is_written_as_a_browser_does():
    assert origin_of("HTTPS://Shop.Example:443/") == SHOP
    assert origin_of("http://bücher.example:8000") == "http://xn--bcher-kva.example:8000"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        *(([f"--public-origin={url}"], "not an origin") for url in ("*", "shop.example", f"{SHOP}/a", "https://*.a.b")),
        ([f"--public-origin={SHOP}"], "needs a --store"),
        (["--log-questions"], "needs a --store"),
        (["--rate-limit=5"], "add --public-origin"),
        ([f"--public-origin={SHOP}", "--trusted-proxy=::/0"], "forge"),
    ],
)
def test_flags_that_cannot_work_are_refused(cli, qa, monkeypatch, flags, cause):
    monkeypatch.setattr(MoEQA, "load", lambda *_: qa)
    code, _, error = cli("serve", "--port=0", *flags)
    assert code and cause in error


def test_a_crowd_of_shoppers_does_not_shut_out_the_token(stocked, monkeypatch):
    release, ask = threading.Event(), stocked.ask

    def slow_for_shoppers(**request):
        assert request["product_id"] != "1003" or release.wait(60)
        return ask(**request)

    monkeypatch.setattr(stocked, "ask", slow_for_shoppers)
    with shopper(stocked, queue=8) as client, ThreadPoolExecutor(8) as pool:
        crowd = [pool.submit(client.post, "/ask", json=LOUD) for _ in range(8)]
        until(lambda: "moeqa_in_flight 8" in client.get("/metrics", headers=TOKEN).text)
        assert client.post("/ask", json=LOUD).status_code == 503
        assert client.post("/predictions/moeqa", json=LOUD | {"product_id": "1001"}, headers=TOKEN).is_success
        release.set()
        assert all(reply.result().is_success for reply in crowd)


def test_highlights_come_from_the_background_and_lose_a_hidden_review_at_once(stocked):
    def highlights():
        return client.get("/highlights?product_id=1003").json()

    client = shopper(stocked)
    assert highlights() == {"highlights": [], "pending": True}
    with client:
        found = until(lambda: highlights()["highlights"])
        until(lambda: not stocked.stale_highlights())
    assert found == [highlight.to_dict() for highlight in stocked.highlights(product_id="1003")]
    stocked.store.hidden.add("1003", found[0]["evidence"][0]["review_id"])
    assert highlights()["pending"]


def test_the_background_reads_nothing_while_a_question_is_in_flight(stocked, monkeypatch):
    events, featurize = [], stocked.model.featurize

    def is_busy():
        events.append("idle" if events[-1:] == ["busy"] else "busy")
        return events[-1] == "busy"

    monkeypatch.setattr(stocked.model, "featurize", lambda *given: events.append("read") or featurize(*given))
    highlighter = Highlighter(stocked, is_busy, sweeps=False)
    with highlighter.running():
        until(lambda: not highlighter.stored("1003").pending)
    assert " ".join(events).count("busy idle read") == events.count("read") > 0
    assert set(stocked.stale_highlights()) == {"1001", "1002"}


def test_questions_are_logged_only_on_request_with_their_thumbs(stocked):
    assert "answer-id" not in shopper(stocked).post("/ask", json=LOUD).headers
    client = shopper(stocked, log_questions=True)
    entry_id = client.post("/ask", json=LOUD | {"question": "Is it loud? Tell ann@example.com"}).headers["answer-id"]
    assert [client.post("/feedback", json={"id": own, "up": False}).status_code for own in (entry_id, "1")] == [
        200,
        404,
    ]
    (entry,) = stocked.store.log.entries()
    assert (entry.product_id, entry.up, "ann@" in entry.question) == ("1003", False, False)


def test_a_failed_log_fails_no_answer_and_is_reported_once(stocked, monkeypatch, caplog):
    monkeypatch.setattr(stocked.store.log, "add", Mock(side_effect=MoEQAError("the disk is full")))
    client = shopper(stocked, log_questions=True)
    replies = [client.post("/ask", json=LOUD) for _ in range(2)]
    assert {(reply.status_code, reply.headers.get("answer-id")) for reply in replies} == {(200, None)}
    assert caplog.text.count("the disk is full") == 1


def test_old_questions_go_though_nobody_asks(stocked, monkeypatch):
    monkeypatch.setattr(stocked.store.log, "forget", forget := Mock())
    with shopper(stocked, log_questions=True):
        until(lambda: forget.called)
