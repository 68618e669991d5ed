"""The scoring direction belongs to the question, and never changes the value of a saved mark."""

import pytest
from staff.batch.review.reviewing import TERMS

pytestmark = pytest.mark.slow

CREDITS = TERMS.replace("points = -1", "points = 2")
LEGACY_HEADER = "student,exercise,mark,out of,items,start,answer,replaces\n"


def get_scoring(client):
    return client.get("api/mark/proof").json["scoring"]


def set_terms(course, terms):
    course.course(terms)
    course.totals()


@pytest.mark.parametrize(
    ("terms", "scoring", "score"),
    [
        (TERMS, "deduct", "8"),
        (CREDITS, "add", "7"),
        (f'scoring.proof = "deduct"{CREDITS}', "deduct", "9"),
        (f'scoring.proof = "add"{TERMS}', "add", "5"),
    ],
    ids=["deductions", "credits", "stated-deduct", "stated-add"],
)
def test_the_course_file_gives_the_direction(course, terms, scoring, score):
    set_terms(course, terms)
    ann = course.marker("Ann")
    ann.item("bonus", 0.5, "Elegant")
    assert get_scoring(ann) == scoring
    ann.mark("ada", items=["bonus", "gap", "sign"])
    assert course.totals()["ada"] == score and "adjustment" not in course.feedback("ada")


def test_editing_the_rubric_does_not_reverse_the_direction(course):
    ann = course.marker("Ann")
    ann.mark("ada", items=["sign"])
    set_terms(course, CREDITS)
    assert get_scoring(ann) == "deduct" and course.gradebook()["ada"] == "8.5"


def test_a_new_direction_keeps_saved_marks_and_is_reported(course):
    ann = course.marker("Ann")
    ann.mark("ada", items=["gap"])
    course.course(f'scoring.proof = "add"{TERMS}')
    assert "given in the other direction" in " ".join(course.grade().split())
    assert get_scoring(ann) == "add" and course.gradebook()["ada"] == "8"


def test_a_row_without_a_direction_keeps_its_own_when_an_item_changes_sign(course):
    ann = course.marker("Ann")
    course.write("out/marks/old.csv", f"{LEGACY_HEADER}ada,proof,,4,gap sign,,{ann.digest('ada')},\n")
    ann.item("sign", 0.5, "Right sign")
    assert course.totals()["ada"] == "8.5"


def test_marking_goes_on_in_the_direction_of_earlier_marks(course):
    ann = course.marker("Ann")
    ann.item("idea", 1, "Has the idea")
    course.write("out/marks/old.csv", f"{LEGACY_HEADER}ada,proof,,4,idea,0,{ann.digest('ada')},\n")
    ann.mark("dee", items=["idea"])
    assert get_scoring(ann) == "add" and course.totals()["ada"] == course.totals()["dee"] == "6"


def test_an_unknown_direction_in_a_sheet_is_reported(course):
    ann = course.marker("Ann")
    ann.mark("ada", items=["gap"])
    course.type_in(ann.marker.sheet.path.name, "ada", scoring="minus")
    assert course.totals()["ada"] == "" and "deduct or add" in course.grades("flags")["ada"]
