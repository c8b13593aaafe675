import html
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from moeqa.store.database import Store

AWKWARD = [
    "--help me, is it kosher?",
    "Is it sold at \"Bob's\" for $(echo 5) or `echo 6`,\nin a C:\\' box?",
    "Is it <script>document.title = 1</script> <svg onload=alert(1)> Alexa?",
]


@pytest.fixture
def store(shop_store, tmp_path):
    return Store(shutil.copy(shop_store, tmp_path / "the shop's.db"), None)


@pytest.fixture
def insights(cli, store, tmp_path):
    def run(*flags, out=tmp_path / "report"):
        code, printed, errors = cli("insights", "--store", store.path, "--out", out, "--complaints=0", *flags)
        return code, printed + errors, "" if code else (out if out.suffix else out / "report.html").read_text()

    return run


def commands_in(page):
    return [html.unescape(re.sub("<.*?>", "", found)) for found in re.findall("<code>(moeqa pin .*?)</code>", page)]


def arguments_of(command):
    """As a real shell splits it."""
    script = f"moeqa() {{ printf '%s\\0' \"$@\"; }}\n{command}"
    return subprocess.check_output(["sh", "-c", script], text=True).split("\0")[:-1]


def test_each_pasted_command_answers_its_question(cli, insights, store):
    for question in AWKWARD:
        store.log.add(question, "1001", "unknown")
    commands = commands_in(insights()[2])
    assert len(commands) == len(AWKWARD)
    assert cli(*arguments_of(commands[0]))[0] == 1  # it still lacks the answer
    assert [cli(*arguments_of(command)[:-1], "Ask us.")[0] for command in commands] == [0] * len(AWKWARD)
    assert {pin.question for pin in store.pins.all()} == {question.replace("\n", " ") for question in AWKWARD}
    assert commands_in(insights()[2]) == []


def test_the_page_on_a_phone_keeps_text_as_text_and_writes_the_command(insights, store, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on the PATH")
    store.log.add(AWKWARD[2], "1001", "unknown")
    store.log.rate(store.log.add("Is it waterproof?", "1001", "yes"), up=False)
    insights("--complaints=3")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 360, "height": 740})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report" / "report.html").as_uri())
        assert page.locator(".question").all_inner_texts() == [AWKWARD[2], "Is it waterproof?"]
        page.get_by_label("Your answer").last.fill("It's \\ $HOME")
        page.get_by_label("Verdict").last.select_option("no")
        typed = arguments_of(page.locator(".pin code").last.text_content())
        assert typed[-4:] == ["--verdict=no", "--", "Is it waterproof?", "It's \\ $HOME"]
        page.get_by_text("Leaks", exact=True).click()
        assert page.get_by_text("The lid leaks when the jug is full.").is_visible()
        assert (page.title(), len(requests)) == ("What shoppers ask", 1)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_file_needs_no_log(insights, write):
    rows = ["1001,Does it work with Alexa?", "pebble-speaker,Does it work with Alexa?", "9,Is it red?"]
    rows += ["1003,Can you write to ada@example.com about the warranty?"]
    _, printed, page = insights("--questions", write("q.csv", "\n".join(["product_id,question", *rows])))
    assert "Questions: 3. Unanswered: 3, in groups: 2." in printed
    assert "Left out: 1 on products that are not in the store, such as '9'" in printed
    assert "ada@" not in page


def test_one_product(insights, write, store):
    store.log.add("Is it kosher?", "1003", "unknown")
    questions = write("q.txt", "Does it work with Alexa?\n")
    assert "choose one with --product" in insights("--questions", questions)[1]
    (command,) = commands_in(insights("--questions", questions, "--product=pebble-speaker")[2])
    assert "--product=1001 -- 'Does it work with Alexa?'" in command
    assert "no reviews of product '7'" in insights("--product=7")[1]


def test_without_questions_it_says_how_to_get_some(insights):
    assert "--log-questions" in insights()[2]


@pytest.mark.parametrize(("out", "theirs"), [("", "report.html"), ("page.html", "page.html"), ("notes", "notes")])
def test_only_its_own_report_is_replaced(insights, write, tmp_path, out, theirs):
    assert [insights(out=tmp_path / "own.html")[0] for _ in range(2)] == [0, 0]
    path = write(theirs, "<!doctype html>Mine")
    code, printed, _ = insights(out=tmp_path / out)
    assert (code, "choose another --out" in printed, path.read_text()) == (1, True, "<!doctype html>Mine")
