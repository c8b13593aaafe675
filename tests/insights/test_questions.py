import shutil
from collections import Counter
from datetime import date, timedelta

import pytest

from moeqa import MoEQA
from moeqa.insights import grouping
from moeqa.insights.grouping import groups_by_meaning
from moeqa.insights.questions import Asked, study
from moeqa.store.database import Store

TODAY = date.today()
ALEXA, WARRANTY, WATER = "Does it work with Alexa?", "How long is the warranty?", "Is it waterproof?"


@pytest.fixture
def shop(qa, shop_store, tmp_path):
    return MoEQA(qa.model, Store(shutil.copy(shop_store, tmp_path), qa.model.encoder))


def listed(groups):
    return [(group.wordings[0].product_id, group.wordings[0].question, group.count) for group in groups]


def test_unanswered_questions_are_ranked_within_no_other_products_group(shop):
    asked = [("1001", WARRANTY), ("1001", ALEXA), ("1001", "does it work with alexa"), ("1001", ALEXA), ("1001", WATER)]
    asked += [("1003", ALEXA)] * 2
    findings = study(shop, [Asked(*own) for own in asked], 100)
    assert listed(findings.unanswered) == [("1001", ALEXA, 3), ("1003", ALEXA, 2), ("1001", WARRANTY, 1)]


def test_what_was_pinned_or_answered_since_drops_out(shop):
    shop.store.pins.add("1001", ALEXA, "No.", "no")
    findings = study(shop, [Asked("1001", question, TODAY, "unknown") for question in (ALEXA, WATER, WARRANTY)], 100)
    assert listed(findings.unanswered) == [("1001", WARRANTY, 1)]
    assert Counter(outcome for _, outcome in findings.outcomes) == {"answered since": 2, "unanswered": 1}


def test_votes_count_against_the_answer_that_they_were_for(shop):
    votes = [("yes", False), ("yes", False), ("yes", True), ("yes", None), ("no", False)]
    asked = [Asked("1001", WATER, TODAY - timedelta(2), verdict, up) for verdict, up in votes]
    assert listed(study(shop, asked, 100).voted_down) == [("1001", WATER, 2)]
    shop.store.pins.add("1001", WATER, "Yes, to one metre.", "yes")
    assert study(shop, asked, 100).voted_down == []
    asked.append(Asked("1001", WATER, TODAY + timedelta(2), "yes", False))
    assert listed(study(shop, asked, 100).voted_down) == [("1001", WATER, 1)]


def test_past_the_limit_the_rarest_are_not_checked(shop):
    findings = study(shop, [Asked("1001", question) for question in (WARRANTY, ALEXA, ALEXA)], 1)
    assert listed(findings.unanswered) == [("1001", ALEXA, 2)]
    assert Counter(outcome for _, outcome in findings.outcomes) == {"unanswered": 2, "not checked": 1}


def test_a_question_without_words_stops_nothing(shop):
    assert [outcome for _, outcome in study(shop, [Asked("1001", "???")], 9).outcomes] == ["not checked"]


def test_rewordings_group_and_other_models_do_not(qa):
    questions = [WATER, "Does it fit a D3300?", "Does it fit a D5600?", "Is this waterproof?", WARRANTY]
    assert groups_by_meaning(qa.model, questions) == [[0, 3], [1], [2], [4]]


def test_past_the_groups_searched_a_question_still_finds_the_first_ones(qa, monkeypatch):
    monkeypatch.setattr(grouping, "_GROUPS_SEARCHED", 1)
    assert groups_by_meaning(qa.model, [WATER, WARRANTY, ALEXA, WATER.lower()]) == [[0, 3], [1], [2]]
