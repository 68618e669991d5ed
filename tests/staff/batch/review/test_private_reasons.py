"""Partners share the score of an override, and each reads only the reason given on their own page."""

import pytest


@pytest.fixture
def ann(course):
    course.answer("ada", "Joint work.", **{"partners.txt": "bob"})
    course.answer("bob", "Joint work.", **{"partners.txt": "ada"})
    course.grade()
    ann = course.marker("Ann")
    ann.mark("ada", value=4)
    ann.override("ada", "evaltree", 3, "medical")
    return ann


def list_readers(course, reason):
    return [student for student in ("ada", "bob") if reason in course.feedback(student)]


@pytest.mark.parametrize("second_marker", ["Ann", "Ben"])
def test_a_partners_page_changes_the_score_and_leaves_the_reason(course, ann, second_marker):
    second = course.marker(second_marker)
    assert "medical" not in second.get("api/override/bob").text
    second.override("bob", "evaltree", 2, "")
    assert [course.totals()[student] for student in ("ada", "bob")] == ["6", "6"]
    assert list_readers(course, "medical") == ["ada"] and "to 2:" not in course.feedback("bob")

    second.override("bob", "evaltree", 1, "bereavement")
    ann.override("ada", "evaltree", 4, "medical")
    assert course.totals()["bob"] == "8"
    assert (list_readers(course, "medical"), list_readers(course, "bereavement")) == (["ada"], ["bob"])

    second.override("bob", "evaltree", None, "")
    assert course.totals()["ada"] == "9" and not list_readers(course, "medical")


def test_a_conflict_offers_no_reason_of_the_partner(course, ann):
    ann.override("bob", "evaltree", 1, "bereavement", seen=[])
    offers = ann.override_standing("bob", "evaltree")["offers"]
    assert {(offer["value"], offer["comment"]) for offer in offers} == {(3, ""), (1, "bereavement")}
    ann.override("bob", "evaltree", 3, "")
    assert course.totals()["bob"] == "7" and list_readers(course, "medical") == ["ada"]


def test_confirming_on_a_partners_page_keeps_the_reason_private(course, ann):
    course.answer("ada", "Joint work.", **{"partners.txt": "bob", "notes.py": "x = 1"})
    course.answer("bob", "Joint work.", **{"partners.txt": "ada", "notes.py": "x = 1"})
    course.grade()
    [offer] = ann.override_standing("bob", "evaltree")["offers"]
    ann.override("bob", "evaltree", offer["value"], offer["comment"])
    assert course.totals()["bob"] == "7" and list_readers(course, "medical") == ["ada"]
