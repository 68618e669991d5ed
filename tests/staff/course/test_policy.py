import json
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from pydantic import TypeAdapter
from support import EVALTREE

from treegrade.engine.results import CheckResult, ExerciseResult, Fault, Note, Outcome, Report
from treegrade.intake import read_submission
from treegrade.staff.course.config import AssignmentConfig, Late
from treegrade.staff.course.definition import Course
from treegrade.views.as_json import report_json
from treegrade.views.html import report_page
from treegrade.views.text import report_lines

ZONE = ZoneInfo("America/New_York")
DUE = datetime(2027, 11, 5, 23, 59, tzinfo=ZONE)  # Summer time ends on the 7th.
PASSED, FAILED, BLOCKED, ERROR = Outcome.PASSED, Outcome.FAILED, Outcome.BLOCKED, Outcome.ERROR


def policy(**terms):
    return Course(time_zone=ZONE, assignments={"ensembles": AssignmentConfig(**terms)}).policy()


def exercise(name, *outcomes, **more):
    checks = (
        CheckResult(
            check,
            f"Rule {check}",
            outcome,
            1,
            Fault(f"{name} detail") if outcome in (FAILED, ERROR) else None,
        )
        for check, outcome in zip("ab", outcomes, strict=True)
    )
    return ExerciseResult(name, "", f"{name}.py", 10, False, tuple(checks), **more)


def report(*exercises, **more):
    return Report("ensembles", "sample", exercises, **more)


def views(report):
    return "\n".join(map(str, report_lines(report))), report_page(report), json.dumps(report_json(report))


HALF = report(exercise("forest", PASSED, FAILED))


def test_the_defaults():
    usual = policy()
    assert (usual.max_score, usual.staff_points, usual.has_late_policy) == (100, {}, False)
    assert [usual.visibility(name) for name in ("split_cost", "cart_update")] == [
        "after_published",
        "visible",
    ]
    assert usual.penalised(usual.scored(HALF), DUE + timedelta(days=9)) == HALF


@pytest.mark.parametrize(
    ("terms", "score", "shown"),
    [
        ({"points": {"forest": 4}}, 2, "2 / 4"),
        ({"staff_share": {"forest": 0.4}}, 3, "Awaiting marks"),
        ({"waive": ["forest.b"]}, 10, "Waived, with full credit: Rule b"),
        ({"waive": ["forest"]}, 10, "every check"),
        ({"drop": ["forest.a"]}, 0, "0 / 10"),
        ({"excused": {"AB1": ["forest"]}, "staff_share": {"forest": 1}}, 10, "Excused"),
        ({"excused": {"ab12": ["forest"]}}, 5, "5 / 10"),
    ],
)
def test_terms_change_a_stored_report(terms, score, shown):
    scored = policy(**terms).scored(HALF, ["007", "aB1"])
    assert scored.score == score
    assert all(shown in view for view in views(scored)[:2])
    adapter = TypeAdapter(Report)
    assert adapter.validate_json(adapter.dump_json(scored)) == scored


def test_marks_overrides_and_penalties_are_shown():
    marked = exercise("forest", PASSED, PASSED, staff_points=4, mark=3)
    both = report(marked, exercise("id3tree", FAILED, FAILED, override=1), penalty=2)
    for view in views(both)[:2]:
        assert all(
            text in view for text in ("staff: 3 / 4", "score to 1", "2 off a raw score of 10", "8 / 20")
        )


@pytest.mark.parametrize("key", ["waive", "drop"])
def test_a_broken_check_can_be_set_aside_but_never_makes_a_zero(key):
    rules = policy(**{key: ["forest.a"]})
    assert rules.scored(report(exercise("forest", ERROR, PASSED))).score == 10
    assert rules.scored(report(exercise("forest", ERROR, BLOCKED))).score is None


@pytest.mark.parametrize(
    ("time", "ids", "due", "percent"),
    [
        ("11-06 00:14:59", [], None, 0),
        ("11-06 00:15", [], None, 10),
        ("11-06 04:15+00:00", [], None, 10),
        ("11-08 00:14", [], None, 20),
        ("11-08 00:15", [], None, 25),
        ("11-10 00:14", [], None, 25),
        ("11-10 00:15", [], None, 100),
        ("11-08 23:59", ["x", "AB1"], None, 0),
        ("11-09 00:15", ["ab1"], None, 10),
        ("11-08 23:59", ["ab1"], DUE, 0),
        ("11-10 00:15", ["ab1"], DUE + timedelta(days=9), 0),
    ],
)
def test_lateness(time, ids, due, percent):
    rules = policy(due=DUE, late=Late(10, 15, 25, 4), extensions={"Ab1": timedelta(days=3)})
    time = datetime.fromisoformat(f"2027-{time}")
    late = rules.penalised(HALF, time, ids, due)
    assert (late.raw, late.penalty, late.score) == (5, percent / 20, 5 - percent / 20)
    assert [f"{percent}%" in note.text and not note.flag for note in late.notes] == [True] * bool(percent)
    assert rules.penalised(late, time, ids, due) == late


def test_students_see_only_the_sum_of_hidden_exercises():
    full = report(
        exercise("id3tree", PASSED, FAILED),
        exercise("prunetree", FAILED, FAILED),
        exercise("forest", PASSED, PASSED, notes=(Note("Graded with the course's id3tree."),)),
        notes=(Note("Looks copied.", flag=True),),
        penalty=1,
    )
    shown = policy(visibility={"id3tree": "hidden", "prunetree": "hidden"}).for_student(full)
    assert (shown.score, shown.max_score) == (14, 30)
    for view in (repr(shown), *views(shown)):
        assert not any(secret in view for secret in ("id3tree", "prunetree", "copied"))


def test_a_marker_may_mention_a_hidden_exercise():
    note = Note("{comment}", code="rubric-item", params={"points": -1, "comment": "As in id3tree."})
    marked = report(exercise("forest", PASSED, PASSED, notes=(note,)))
    assert policy(visibility={"id3tree": "hidden"}).for_student(marked)["forest"].notes == (note,)


@pytest.mark.parametrize("visibility", ["visible", "hidden"])
def test_our_failure_shows_no_traceback_and_no_zero(visibility):
    shown = policy(visibility={"forest": visibility}).for_student(report(exercise("forest", ERROR, PASSED)))
    assert shown.score is None and "detail" not in repr(shown)


def test_flags_about_the_students_own_files_become_notes(tmp_path):
    files = {"evaltree.py": EVALTREE, "old.py": EVALTREE.replace("<=", "<"), "bad.py": "\0", "more.zip": "?"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with Course().grader(only=["evaltree"], trusted=True) as grader:
        graded = grader.grade(read_submission(tmp_path))
    assert sum(note.flag for note in graded.notes) >= 2
    assert policy().for_student(graded).notes == tuple(replace(note, flag=False) for note in graded.notes)
