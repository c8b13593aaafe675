import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        yield context.new_page()


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")


def test_find_a_product_and_ask_by_keyboard_on_a_phone(page, server):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server)
    page.get_by_role("searchbox").fill("pebble")
    expect(page.locator(".chip")).to_have_count(1)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("Does the battery last long?\n")
    expect(page.get_by_role("heading", name="The reviews disagree")).to_be_visible()
    expect(page.locator(".column.no mark").first).to_contain_text("battery")
    expect(page.locator(".column.yes").get_by_role("img", name="5 out of 5 stars").first).to_be_visible()
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    ask(page, "Does it work with Alexa?")
    expect(page.locator("#answer")).to_have_text("The reviews don’t say.")
    ask(page, "Is it waterproof? Does it float?")
    expect(page.locator("#answer")).to_contain_text("Please ask separately: Does it float?")
    assert all(url.startswith(server) for url in requested)


def test_a_script_in_a_review_stays_text(page, server):
    page.goto(server)
    page.get_by_label("Paste reviews").check()
    attack = "<script>window.ran = 1</script><svg onload='window.ran = 1'>"
    page.get_by_label("Reviews, one a line").fill(f"The lid leaks badly. {attack}")
    ask(page, "Does the lid leak?")
    expect(page.locator("blockquote").first).to_contain_text(attack)
    assert page.locator("#answer script, #answer svg").count() == 0
    assert page.evaluate("() => window.ran") is None


def test_the_page_asks_for_the_token(page, serving):
    with serving(token="secret") as (address, _):
        page.goto(address)
        page.get_by_label("access token").fill("secret")
        page.keyboard.press("Tab")
        page.get_by_label("Reviews, one a line").fill("It leaks badly.")
        ask(page, "Does it leak?")
        expect(page.get_by_role("heading", name="Yes", exact=True)).to_be_visible()
