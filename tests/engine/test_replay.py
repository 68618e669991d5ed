"""A verdict is reused on equal replies, and nobody's result depends on who was graded before."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treegrade.api import with_checks
from treegrade.assignments.ensembles.assignment import ASSIGNMENT
from treegrade.engine import checks
from treegrade.engine.checks import Assignment, Check, Exercise
from treegrade.engine.grading.grader import Grader
from treegrade.engine.limits import Limits
from treegrade.engine.process import recordings
from treegrade.engine.results import Fault, Note, Outcome
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission

judged = []


def judge(student, case):
    """Its second call depends on the first reply. Either root is right."""
    judged.append(case)
    root = student.call("f", [case**2])
    if not isinstance(root, int) or abs(root) != case:
        yield Fault("That is no root.", got=repr(root))
        return
    student.seed = 7
    if (again := student.call("f", [root**4])) not in (root**2, -(root**2)):
        yield Fault("That is no root of the square.", got=repr(again))
    yield Note(f"It gave {root}.")


def judge_name(student, case):
    if student.call("f", [4]) and student.submission.name == "refused":
        yield Fault("It has the wrong name.")


ROOTS = Exercise("f", "Roots", 1, "f.py", ("f",), (Check("roots", "Roots", judge, lambda rng: [2, 3, 5]),))
BODIES = {
    "right": "return root",
    "negative": "return -root",
    "at random": "return root * random.choice([-1, 1])",
    "wrong at first": "return root + (root == 3)",
    "wrong later": "print('hello', root); return root + (root == 9)",
    "wrong in its fourth call": "return root + (len(calls) == 4)",
    "changes its argument": "x.append(0); return root",
    "raises later": "return root // (root != 9)",
    "ends later": "root == 9 and os._exit(3); return root",
    "gives an object": "return object()",
}


def submission(body, name="test"):
    head = "import os, random\ncalls = []\ndef f(x):\n    calls.append(x); root = round(x[0] ** 0.5)\n"
    return Submission(name, {"f.py": f"{head}    {BODIES.get(body, body)}\n".encode()})


def grader_of(exercise):
    return Grader(Assignment("a", "A", (exercise,)), [exercise], Settings(limits=Limits(), trusted=True))


@pytest.fixture(scope="module")
def clean():
    with grader_of(ROOTS) as grader:
        return {body: grader.grade(submission(body)) for body in BODIES}


@pytest.fixture(scope="module")
def shared():
    with grader_of(checks.pure(ROOTS)) as grader:
        yield grader


@pytest.fixture
def pure(shared):
    shared.workers.recordings = recordings.Recordings()
    return shared


@settings(max_examples=12)
@given(order=st.permutations(list(BODIES)))
def test_each_report_is_that_of_a_judge_who_has_seen_nobody(clean, shared, order):
    shared.workers.recordings = recordings.Recordings()
    assert {body: shared.grade(submission(body)) for body in order} == clean


def test_the_solutions_differ_as_they_are_meant_to(clean):
    assert [body for body, report in clean.items() if report.score == 1] == ["right", "negative", "at random"]


def test_only_new_replies_are_judged(pure):
    pure.grade(submission("right"))
    judged.clear()
    assert pure.grade(submission("return abs(root)")).score == 1
    assert judged == []
    assert pure.grade(submission("return -root if root == 3 else root")).score == 1
    assert judged == [3]


def test_with_no_room_left_every_reply_is_judged(pure):
    pure.workers.recordings.room = 0
    pure.grade(submission("right"))
    judged.clear()
    assert pure.grade(submission("right")).score == 1
    assert judged == [2, 3, 5]


def test_a_judge_that_asks_for_more_than_calls_is_always_run():
    with grader_of(replace(ROOTS, checks=(Check("name", "Name", judge_name, pure=True),))) as grader:
        assert [grader.grade(submission("right", name)).score for name in ("a", "refused", "b")] == [1, 0, 1]


def test_a_reply_that_begins_like_a_wrong_one_does_not_let_that_one_pass(pure):
    """In JSON the last of two equal keys counts, so this reply is right."""
    reply = """b'{"value":0,"changed":[],"serial":%d,"value":%d}' % (worker.stamp['serial'], root)"""
    writes = (
        "import sys; worker = sys._getframe(1).f_locals['self']; "
        f"sys.modules['treegrade.worker.wire'].send(worker.outgoing, {reply}); return root"
    )
    assert pure.grade(submission(writes)).score == 1
    assert pure.grade(submission("return 0")).exercises[0].outcome is Outcome.FAILED


def test_a_check_that_a_course_adds_to_a_pure_exercise_is_not_taken_for_pure():
    extended = with_checks(ASSIGNMENT, "evaltree", Check("own", "Own", judge))
    [evaltree] = (each for each in extended.exercises if each.name == "evaltree")
    assert [check.name for check in evaltree.checks if not check.pure] == ["own"]
