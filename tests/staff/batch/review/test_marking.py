"""What markers save reaches the gradebook, whoever else is marking and however the sheets travel."""

import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from staff.batch.review.reviewing import TERMS
from staff.batch.term import FLAWED, rows_of

from treegrade.errors import UserError
from treegrade.staff.batch.review.marker import Share
from treegrade.staff.batch.run import publish_again

pytestmark = pytest.mark.slow

UNMARKED = dict.fromkeys(("ada", "bob", "cyd", "dee"), "")


def test_marks_reach_the_gradebook_and_the_feedback_without_the_download(course):
    shutil.rmtree(course.folder / "subs")
    (course.folder / "export.csv").unlink()
    kept = {path for path in course.out.rglob("*") if path.is_file()}
    ann = course.marker("Ann")
    ann.mark("ada", value=3.5, comment="Nearly")
    ann.mark("bob", items=["gap", "sign"])
    assert course.totals() == UNMARKED | {"ada": "8.5", "bob": "7.5", "cyd": "7.5"}
    assert "Nearly" in course.feedback("ada")
    assert "A step is missing" in course.feedback("cyd")
    assert "A step is missing" not in course.feedback("ada")
    assert all(path.exists() for path in kept)


def test_counting_again_gives_what_a_batch_gives(course):
    course.marker("Ann").mark("ada", items=["gap"], comment="See me")
    publish_again(course.out)
    pages = [path for path in course.out.rglob("*.*") if path.suffix in (".html", ".csv")]
    counted = {path: path.read_bytes() for path in pages}
    course.grade()
    assert {path: path.read_bytes() for path in pages} == counted


def test_marking_keeps_the_flag_of_a_grade_that_fell_and_raises_none(course):
    ann = course.marker("Ann")
    course.answer("bob", "Obvious.", FLAWED)
    course.grade()
    for value in (4, 1):
        ann.mark("ada", value=value)
        course.totals()
    assert [student for student, flags in course.grades("flags").items() if "fell" in flags] == ["bob"]


def test_changing_an_item_changes_everyone_who_has_it(course):
    ann, ben = course.marker("Ann"), course.marker("Ben")
    ann.item("idea", 3, "Has the idea")
    ann.mark("ada", items=["gap"], start=4)
    ann.mark("bob", items=["idea", "gap"], start=0)
    assert course.totals() == UNMARKED | {"ada": "8", "bob": "7", "cyd": "7"}
    ben.item("gap", -2, "Two steps are missing")
    ben.item("idea", 0, "Has the idea")
    assert course.totals() == UNMARKED | {"ada": "7", "bob": "5", "cyd": "5"}
    assert "Two steps are missing" in course.feedback("ada")


def test_a_mark_typed_beside_a_credit_is_explained(course):
    ann = course.marker("Ann")
    ann.item("idea", 1, "Has the idea")
    ann.mark("ada", items=["idea", "gap"], start=3)
    assert course.totals()["ada"] == "8"
    assert "adjustment" in course.feedback("ada")


def test_an_item_changed_in_two_places_holds_its_marks_until_one_is_chosen(course):
    ann = course.marker("Ann")
    ann.mark("ada", items=["gap"])
    course.course(TERMS.replace("points = -1", "points = -3"))
    assert course.totals()["ada"] == "6"
    ann.item("gap", -2, "A step is missing")
    course.course(TERMS)
    assert course.totals()["ada"] == ""
    assert [each["value"] for each in ann.get("api/mark/proof").json["rubric"]["gap"]["offers"]] == [-1, -2]
    ann.item("gap", -2, "A step is missing")
    assert course.totals()["ada"] == "7"


def test_a_correction_replaces_a_mark_and_an_unseen_mark_conflicts(course):
    ann, ben = course.marker("Ann"), course.marker("Ben")
    ann.mark("ada", value=1)
    ben.mark("ada", value=2)
    ann.mark("ada", value=1)
    assert course.totals()["ada"] == "6"
    ben.mark("ada", seen=[], value=4)
    assert course.totals()["ada"] == ""
    standing = ann.standing("ada")
    assert (standing["status"], [each["value"] for each in standing["offers"]]) == ("conflict", [1, 4])
    ann.mark("ada", value=4)
    assert course.totals()["ada"] == "9"
    ben.mark("ada", value=None)
    assert (course.totals()["ada"], ann.standing("ada")["status"]) == ("", "open")


def test_other_items_conflict_though_their_sum_is_the_same(course):
    course.marker("Ann").mark("ada", items=["gap"], start=4)
    course.marker("Ben").mark("ada", seen=[], items=["sign"], start=3.5)
    assert course.totals()["ada"] == ""


def test_markers_on_copies_need_no_course_and_send_back_one_sheet(course, tmp_path_factory):
    dealt = []
    for part, name in enumerate(["Ann", "Ben"], 1):
        copy = shutil.copytree(course.out, tmp_path_factory.mktemp(name) / "graded")
        (course.folder / "course.toml").rename(course.folder / "away")
        marker = course.marker(name, copy, (part, 2))
        marker.item(name.lower(), -part, f"Said by {name}")
        for digest in marker.get("api/mark/proof").json["standings"]:
            marker.put(f"mark/proof/{digest}", items=[name.lower()], out_of=4)
            dealt.append(digest)
        (course.folder / "away").rename(course.folder / "course.toml")
        shutil.copy(marker.marker.sheet.path, course.out / "marks")
    assert len(dealt) == len(set(dealt)) == 3
    assert set(course.totals().values()) == {"7", "8"}


def test_shares_cover_the_class_and_keep_their_answers_as_it_grows():
    answers = [f"ans{number}" for number in range(400)]
    shares = [Share(part, 3).of(answers) for part in (1, 2, 3)]
    assert sorted(each for share in shares for each in share) == sorted(answers)
    assert all(110 < len(share) < 155 for share in shares)
    assert set(shares[1]) <= set(Share(2, 3).of(["a late one", *answers]))


def test_spreadsheets_work_beside_the_browser(course):
    ann = course.marker("Ann")
    course.type_in("marks.csv", "bob", mark="2", comment="Thin")
    standing = ann.standing("cyd")
    assert (standing["status"], standing["offers"][0]["value"]) == ("changed", 2)
    ann.mark("cyd", value=3)
    assert course.totals() == UNMARKED | {"bob": "8", "cyd": "8"}
    course.type_in("marks.csv", "bob", mark="1")
    assert course.totals() == UNMARKED | {"cyd": "8"}

    sheet = ann.marker.sheet.path
    lines = sheet.read_text("utf-8-sig").replace(",", ";").replace(";3;", ";2,5;").splitlines()
    sheet.write_text(
        "\n".join(f"{line};{note}" for line, note in zip(lines, ["Mine", "a", "b"], strict=True))
    )
    ann.mark("ada", value=0.5)
    assert [row["Mine"] for row in rows_of(sheet)] == ["a", "b", ""]
    assert course.totals() == UNMARKED | {"ada": "5.5", "cyd": "7.5"}


def test_a_mark_for_work_that_changed_is_offered_again(course):
    ann = course.marker("Ann")
    ann.mark("ada", items=["gap"], comment="Why?")
    course.answer("ada", "By concavity of the logarithm.")
    course.grade()
    standing = ann.standing("ada")
    assert (standing["status"], course.gradebook()["ada"]) == ("changed", "")
    ann.mark("ada", items=standing["offers"][0]["items"])
    assert course.totals()["ada"] == "8"


def test_overrides_are_given_confirmed_and_withdrawn(course):
    ann = course.marker("Ann")
    ann.mark("ada", value=4)
    ann.override("ada", "evaltree", 1, "")
    assert course.totals()["ada"] == ""
    ann.override("ada", "evaltree", 1, "Used a library")
    ann.override("dee", "total", 7, "Examined orally")
    assert course.totals() == UNMARKED | {"ada": "5", "dee": "7"}
    for student, text in ("ada", "By concavity. Signed, Ada"), ("dee", "By induction."):
        course.answer(student, text, FLAWED)
    course.grade()
    assert course.gradebook() == UNMARKED
    assert ann.get("").text.count("Settle the override") == 2
    ann.override("ada", "evaltree", None, "")
    ann.override("dee", "total", 7, "Examined orally")
    assert course.totals() == UNMARKED | {"ada": "8", "dee": "7"}


def test_totals_do_not_follow_a_course_that_needs_another_run(course):
    before = course.gradebook()
    course.marker("Ann").mark("ada", value=4)
    course.course("staff_share = { evaltree = 0.5 }" + TERMS)
    with pytest.raises(UserError, match="batch"):
        course.totals()
    assert course.gradebook() == before


def test_an_unreadable_sheet_stops_saving_and_is_left_as_it_is(course):
    ann = course.marker("Ann")
    digest = ann.digest("ada")
    ann.marker.sheet.path.write_text('student,mark\n"ada,2')
    ann.put(f"mark/proof/{digest}", 503, value=1, out_of=4)
    assert ann.marker.sheet.path.read_text() == 'student,mark\n"ada,2'


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("a1 ,;\t\n\r\0\"'=+-@é\u2028"), max_size=12))
def test_any_comment_comes_back_and_is_no_formula(course, comment):
    ann = course.marker("Ann")
    ann.mark("ada", value=1, comment=comment)
    assert ann.standing("ada")["choice"]["comment"] == comment.replace("\0", "").replace("\r", "").strip()
    assert not rows_of(ann.marker.sheet.path)[0]["comment"].startswith(tuple("=+-@"))
