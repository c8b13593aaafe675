import re

import httpx
import pytest
from playwright.sync_api import expect


@pytest.fixture
def reply_with(page, storefront):
    """Opens the storefront, whose questions then all get this made-up answer."""

    def set_reply(verdict, yes=0, no=0, evidence=(), **fields):
        answer = storefront.qa.ask("Is it waterproof?", product_id="1001").to_dict()
        pieces = [
            answer["evidence"][0] | {"text": f"Quote {n}.", "review_text": f"Quote {n}.", "start": 0} | piece
            for n, piece in enumerate(evidence)
        ]
        tally = {"yes": yes, "no": no, "reviews": 20, "complete": True}
        answer |= {"verdict": verdict, "tally": tally, "evidence": pieces, **fields}
        page.route("**/ask", lambda route: route.fulfill(json=answer))
        page.goto(storefront.url)

    return set_reply


def test_the_script_is_small(server):
    assert len(httpx.get(f"{server}/widget.js").raise_for_status().content) < 15_000


def test_a_shopper_on_a_phone_with_a_keyboard(page, storefront, ask):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(storefront.url)
    first = storefront.qa.highlights(product_id="1001")[0]
    expect(page.locator("nav button").first).to_contain_text(first.question)
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text(f"{first.tally['yes'] or first.tally['no']} customer")
    expect(page.locator("mark").first).to_be_visible()

    expect(ask("Does it work with Alexa?").get_by_role("heading")).to_have_text("The reviews don’t say")
    expect(ask("Is it waterproof? Does it float?")).to_contain_text("Please ask separately: Does it float?")
    expect(page.locator("article").filter(has_text="canoe")).to_contain_text("Mar 2, 2026")
    page.get_by_role("button", name="Not helpful").click()
    expect(page.get_by_text("Thank you.")).to_be_visible()
    assert storefront.qa.store.log.entries()[-1].up is False
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    assert all(url.startswith((storefront.origin, storefront.server)) for url in requested)


def test_a_highlight_that_counts_an_unquoted_side_is_asked_in_full(page, storefront):
    highlight = storefront.qa.highlights(product_id="1001")[0].to_dict()
    highlight |= {"tally": highlight["tally"] | {"yes": 5, "no": 1}, "evidence": []}
    page.route("**/highlights?*", lambda route: route.fulfill(json={"highlights": [highlight], "pending": False}))
    page.goto(storefront.url)
    page.get_by_role("button", name="5 yes 1 no").click()
    expect(page.locator("mark").first).to_be_visible()


def test_a_pin_is_shown_as_the_shops_and_stays_text(page, storefront, ask):
    storefront.qa.store.pins.add("1001", "Is there a warranty?", "Two years. <svg onload='window.ran = 1'>", "yes")
    page.goto(storefront.url)
    expect(ask("Is there a warranty?")).to_have_text(re.compile("YesTwo years. <svg onload.*Answered by the shop"))
    assert page.locator("svg").count() == 0


YES, NO, DESCRIBED = {"side": "yes"}, {"side": "no"}, {"side": "yes", "source": "description"}


@pytest.mark.parametrize(
    ("answer", "summary", "bar"),
    [
        (("yes", 3, 0, [YES]), "YesFrom 20 reviews3 customers say yes", ["3"]),
        (("no", 1, 9, [YES, NO]), "Mostly noFrom 20 reviews9 customers say no1 customer says yes", ["9", "1"]),
        (("mixed", 2, 2, [YES, NO]), "The reviews disagreeFrom 20 reviews2 customers say yes2 customers say no", "22"),
        (("yes", 0, 0, [DESCRIBED]), "YesThe product description says yes", []),
        (
            ("mixed", 0, 1, [DESCRIBED, NO]),
            "The reviews disagreeFrom 20 reviewsThe product description says yes1 customer says no",
            [],
        ),
        (("unknown", 1, 0, [YES]), "The reviews don’t say for sure", []),
        (("yes", 1, 0, [YES | {"source": "shop"}]), "YesFrom 20 reviews1 customer says yes", ["1"]),
    ],
    ids=range(7),
)
def test_the_headline_bar_and_counts_agree(page, reply_with, ask, answer, summary, bar):
    reply_with(*answer)
    expect(ask("So?")).to_have_text(f"So?{summary}")
    assert page.locator(".bar span").evaluate_all("parts => parts.map(part => part.style.flexGrow)") == list(bar)


def test_a_short_answer_and_the_right_one_of_two_equal_sentences(page, reply_with, ask):
    before = "😀😀 Six feet. " + "And more. " * 12 + "But then: "
    piece = {"text": "Six feet.", "review_text": f"{before}Six feet. End.", "start": len(before), "side": None}
    reply_with("answered", evidence=[piece], short_answer="Six feet", tally=None)
    expect(ask("How long?").get_by_role("heading")).to_have_text("“Six feet”")
    expect(page.locator("blockquote")).not_to_contain_text("😀")
    page.get_by_role("button", name="Read it all").click()
    parts = page.locator("blockquote").evaluate("quote => [...quote.childNodes].map(node => node.textContent)")
    assert parts == [before, "Six feet.", " End."]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "cannot be reached"),
        (lambda route: route.abort(), "cannot be reached"),
        (lambda route: route.fulfill(status=429, json={"code": 429}), "wait a moment"),
        (None, "taking too long"),
    ],
    ids=["502", "offline", "429", "hang"],
)
def test_a_failure_replaces_the_answer_in_view_and_can_be_retried(page, storefront, ask, fault, message):
    page.goto(storefront.url)
    expect(ask("Is it waterproof?")).to_contain_text("say yes")
    held, box = [], page.locator("moeqa-box")
    page.route("**/ask", fault or (lambda route: held.append(route)), times=1)
    box.evaluate("(box, timeout) => box.timeout = timeout", 15_000 if fault else 300)
    status = ask("Does it come with a charger?")
    assert page.locator("article").count() == 0
    expect(status).to_contain_text(message)
    expect(status).to_be_in_viewport(ratio=0.9)
    box.evaluate("box => box.timeout = 15000")
    page.get_by_role("button", name="Try again").click()
    expect(status).to_contain_text("say no")


def test_the_box_follows_its_product_and_drops_a_late_reply(page, storefront, ask):
    page.goto(storefront.url)
    held = []
    page.route("**/ask", lambda route: held.append(route), times=1)
    expect(ask("Is it waterproof?")).to_have_text("Reading the reviews…")
    page.locator("moeqa-box").evaluate("box => box.setAttribute('product', 'new')")
    expect(page.locator("nav button")).to_have_count(0)
    expect(ask("Is it loud?")).to_have_text("This product has no reviews to answer from yet.")
    with page.expect_event("requestfinished"):
        held[0].continue_()
    expect(page.get_by_role("status")).to_contain_text("no reviews")
