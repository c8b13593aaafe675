import json

from playwright.sync_api import expect

AMAZON = """Ann Lee
5.0 out of 5 stars Keeps tea hot
Reviewed in the United States on March 3, 2024
Color: BlackVerified Purchase
It never leaks.

I gave it 5 stars on my blog. Verified by my sister too.
12 people found this helpful
Helpful
Report
bob77
1.0 out of 5 stars Wet bag!
Reviewed in Canada on 4 May 2024
Verified Purchase
The lid leaks badly
Helpful | Report abuse"""
JUDGE_ME = "★★★★★ 03/04/2024\nA\nAnn Lee Verified Buyer\nGreat\nIt never leaks.\n\n★★☆☆☆ 05/04/2024\nPoor\nIt leaks"
YOTPO = """Ann L.\nVerified Buyer\n5 star rating\nGreat\nIt never leaks.\n03/04/24\nWas this review helpful?\n0\n0
Bob K.\nVerified Buyer\n2 star rating\nPoor\nIt leaks.\n05/04/24\nWas this review helpful?\n3\n0"""
TITLE_FIRST = "Great mug\nVerified Purchase\nIt never leaks.\n\nI love it.\n\nPoor mug\nVerified Purchase\nIt leaks."
PASTES = {
    AMAZON: [
        "5 Keeps tea hot|It never leaks.|I gave it 5 stars on my blog. Verified by my sister too.",
        "1 Wet bag!|The lid leaks badly",
    ],
    JUDGE_ME: ["5 Great|It never leaks.", "2 Poor|It leaks"],
    YOTPO: ["5 Great|It never leaks.", "2 Poor|It leaks."],
    TITLE_FIRST: ["Great mug|It never leaks.|I love it.", "Poor mug|It leaks."],
    "It never leaks.\nVerified Purchase\nIt leaks.\nBadly.\nVerified Purchase": ["It never leaks.", "It leaks.|Badly."],
    "Great\r\nIt never leaks.\r\n\r\nPoor\r\nIt leaks.": ["Great|It never leaks.", "Poor|It leaks."],
    "One.\n\nMore.\n---\nTwo.": ["One.|More.", "Two."],
    "It leaks.\nSize: too small for me\n4 of 5 cups broke.\nYes": [
        "It leaks.",
        "Size: too small for me",
        "4 of 5 cups broke.",
    ],
}


def test_pasted_pages_split_into_their_reviews(page, server):
    page.goto(server)
    split = "async text => (await import('/page/paste.js')).splitReviews(text, 'auto')"
    for pasted, expected in PASTES.items():
        found = [f"{own['rating'] or ''} {own['text']}".strip() for own in page.evaluate(split, pasted)]
        assert [text.replace("\n", "|") for text in found] == expected


def test_the_page_shows_its_split_and_a_script_stays_text(page, server, ask):
    page.goto(server)
    page.get_by_label("Paste reviews").check()
    expect(ask("Does the lid leak?")).to_have_text("Paste some reviews first.")
    attack = "<script>window.ran = 1</script><svg onload='window.ran = 1'>"
    page.get_by_label("as copied").fill(AMAZON.replace("leaks badly", f"leaks badly. {attack}"))
    expect(page.locator("#split")).to_contain_text("Read as 2 reviews")
    expect(ask("Does the lid leak?")).to_contain_text("From 2 reviews")
    expect(page.locator("blockquote").filter(has_text="badly")).to_contain_text(attack)
    assert (page.locator("main script, main svg").count(), page.evaluate("() => window.ran")) == (0, None)
    page.get_by_label("How to split").select_option("lines")
    expect(page.locator("#split")).not_to_contain_text("Read as 2 reviews")
    expect(page.get_by_role("status")).to_be_empty()


def test_the_product_in_view_is_the_one_asked(page, server, ask):
    page.goto(server)
    expect(ask("Is it loud?")).to_have_text("Pick a product first.")
    page.get_by_role("searchbox").fill("pebble")
    expect(page.locator("#matches li")).to_have_count(1)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("Is it waterproof?\n")
    expect(page.get_by_role("status")).to_contain_text("From 7 reviews")
    expect(page.locator("nav button").first).to_be_visible()
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.get_by_role("searchbox").fill("blender")
    expect(page.get_by_role("status")).to_be_empty()
    expect(ask("Is it loud?")).to_contain_text("From 5 reviews")
    page.get_by_role("searchbox").fill("kettle")
    expect(ask("Is it loud?")).to_have_text("Pick a product first.")


def test_a_token_and_a_search_among_like_names(page, serving, cli, write, ask):
    token = "sécret-ключ"
    rows = [{"product_id": f"p{n}", "product_title": "Café crème mug", "text": "It leaks badly."} for n in range(11)]
    export = write("mugs.json", json.dumps(rows))
    cli("index", export, "--store", store := export.with_suffix(".db"))
    with serving("--store", store, token=token) as (address, _):
        page.goto(address)
        expect(ask("Does it leak?")).to_have_text("Enter the access token first.")
        for typed, outcome in (("wröng—", "That token is not right."), (f" {token}\u00a0", "8 of 11 products")):
            page.get_by_label("access token").fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator("#found")).to_have_text(outcome)
        with page.expect_response("**/products?q=mug*"):
            page.get_by_role("searchbox").fill("mug cafe")
        page.get_by_role("button", name="Show more").click()
        expect(page.locator("#matches li")).to_have_count(11)
        page.get_by_role("button", name="p9 · 1 review").click()
        expect(ask("Does it leak?").get_by_role("heading")).to_have_text("Yes")
