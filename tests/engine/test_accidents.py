"""An accident costs only its own exercise, and the report says which call had it."""

import re
import sys
from dataclasses import replace

import pytest
from support import BASE, evaltree_that, losses

from treegrade.engine.checks import Check
from treegrade.engine.grading.grader import Grader
from treegrade.engine.limits import Limits
from treegrade.engine.process.python import PythonStudent
from treegrade.engine.results import Outcome
from treegrade.engine.submission import Submission

pytestmark = pytest.mark.slow

LIMITS = Limits(call_seconds=0.3, memory_mb=300, output_mb=1)
ROOMY = replace(LIMITS, call_seconds=2)  # Filling memory takes time, and must meet its own limit first.
HELPERS = """
import ctypes, os, sys, threading, time
kept = []
def spin():
    while True: pass
def stubborn():
    while True:
        try: spin()
        except BaseException: pass
def nested(depth):
    value = []
    for _ in range(depth): value = [value]
    return value
"""


@pytest.fixture(scope="module")
def grade(grader):
    def limited(limits):
        return Grader(grader.assignment, exercises, replace(grader.settings, limits=limits))

    def grade(files, only, limits=LIMITS):
        files = BASE | {name: text.encode() for name, text in files.items()}
        return (quick if limits is LIMITS else roomy).grade(Submission("test", files), only)

    exercises = [replace(each, preload=()) for each in grader.exercises]
    with limited(LIMITS) as quick, limited(ROOMY) as roomy:
        yield grade


@pytest.fixture
def stops(monkeypatch):
    """The functions whose calls ended a worker, in order."""
    names, call = [], PythonStudent._invoke

    def recorded(student, target, *args):
        try:
            return call(student, target, *args)
        finally:
            if not student.is_running:
                names.append(target["name"])

    monkeypatch.setattr(PythonStudent, "_invoke", recorded)
    return names


ACCIDENTS = [
    ("spin()", "still running"),
    ("stubborn()", "still running"),
    ("sum(range(10**15))", "still running"),
    ("time.sleep(1000)", "sleeping"),
    ("threading.Event().wait()", "sleeping"),
    ("ctypes.string_at(0)", "crashed Python"),
    ("os.abort()", "crashed Python"),
    ("sys.exit(3)", "SystemExit"),
    ("os._exit(0)", "ended Python"),
    ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ("input()", "EOFError"),
    ("evaltree(T, X)", "RecursionError"),
    ("while True: kept.append(b'x' * 10**7)", "memory"),
    ("while True: print('x' * 1000)", "still running"),
    ("os.write(1, bytes(1 << 20)); os._exit(1)", "ended Python"),
    ("return 'x' * 10**7", "larger than"),
    ("return nested(5000)", "nested"),
    ("kept.append(kept); return kept", "nested"),
    ("return 10**5000", "cannot be read"),
]


@pytest.mark.parametrize(("statement", "words"), ACCIDENTS)
def test_an_accident_costs_only_its_exercise(grade, stops, statement, words):
    limits = ROOMY if words == "memory" else LIMITS
    report = grade({"evaltree.py": HELPERS + evaltree_that(statement)}, ["evaltree", "evalforest"], limits)
    assert losses(report) == {"evaltree"}
    fault = report["evaltree"].faults[0]
    assert words in fault.text
    assert re.match(r"evaltree\(\s*np\.array\(", fault.call)
    assert len(fault.printed or "") < 3000
    assert stops.count("evaltree") <= 1


@pytest.mark.parametrize("flood", ["print('x' * (3 << 20))", "os.write(1, bytes(1 << 20)); time.sleep(0.05)"])
def test_output_past_the_limit_is_dropped(grade, flood):
    source = HELPERS + evaltree_that(f"if len(kept) < 3: kept.append(1); {flood}")
    assert not losses(grade({"evaltree.py": source}, ["evaltree"]))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lacks the timer.")
@pytest.mark.parametrize(
    "demo",
    [
        "while True: evaltree([[0]] * 6, [])\n" * 12,
        "spin()\n" * 12,
        "stubborn()",
        "time.sleep(99)",
        "os._exit(0)",
        "input()",
        "sys.stdout.close()",
        "evaltree = evaltree([[0]] * 6, [])",
    ],
    ids=lambda demo: demo[:20],
)
def test_demo_code_costs_nothing_where_all_must_be_run(grade, demo):
    source = f"{HELPERS}{evaltree_that('HIDDEN')}\n{demo}\nglobals().update(HIDDEN=1)"
    assert not losses(grade({"evaltree.py": source}, ["evaltree"]))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lacks the signal.")
@pytest.mark.parametrize("statement", ["while True: len(X)", "time.sleep(99)", "sum(range(10**15))"])
def test_a_timeout_names_its_line(grade, statement):
    source = "import time" + evaltree_that(f"print('begun')\n    {statement}")
    fault = grade({"evaltree.py": source}, ["evaltree"])["evaltree"].faults[0]
    assert fault.place == f"evaltree.py, line 4: {statement}"
    assert fault.printed == "begun\n"


def test_hanging_everywhere_costs_about_one_wait_per_exercise(grade, grader, stops):
    exercises = [each for each in grader.exercises if each.file in BASE and not each.extra_credit]
    files = dict.fromkeys((each.file for each in exercises), "")
    for each in exercises:
        calls = "".join(
            f"    from {grader.assignment.homes[name][:-3]} import {name}\n" for name in each.uses
        )
        files[each.file] += f"def {each.names[0]}(*args):\n{calls}    while True: [{', '.join(each.uses)}]\n"
    report = grade(files, [each.name for each in exercises])
    assert {each.outcome for each in report.exercises} == {Outcome.TIMED_OUT}
    # id3tree is graded before the evaltree that it calls, so it alone is tried a second time.
    assert sorted(stops) == sorted(["id3tree", *(each.names[0] for each in exercises)])


def test_the_callers_of_a_hanging_function_do_not_wait_for_it(grade, stops):
    only = ["evaltree", "evalforest", "evalboost"]
    assert losses(grade({"evaltree.py": evaltree_that("while True: pass")}, only)) == {"evaltree"}
    assert stops == ["evaltree"]


@pytest.mark.parametrize("pause", ["pass", "time.sleep(0.01)"])
def test_endless_calls_of_a_stand_in_end(grade, pause):
    source = (
        "import time\nfrom evaltree import evaltree\n"
        f"def evalforest(F, X):\n    while True: evaltree(F[0], X); {pause}"
    )
    files = {"evaltree.py": "def evaltree(T, X): raise ValueError", "evalforest.py": source}
    result = grade(files, ["evalforest"])["evalforest"]
    assert result.outcome is Outcome.TIMED_OUT
    assert result.faults[0].call.startswith("evalforest(")


@pytest.mark.parametrize(
    "litter", ["threading.Thread(target=spin, daemon=True).start()", "kept.append(b'x' * (150 << 20))"]
)
def test_what_a_right_function_leaves_behind_costs_no_later_exercise(grade, litter):
    needs = "assert threading.active_count() == 1; room = b'x' * (150 << 20); time.sleep(0.1)"
    once = "if not hasattr(sys, 'has_{0}'): sys.has_{0} = True; {1}".format
    later = f"{HELPERS}from own import own\ndef prunetree(T, X, y):\n"
    later += f"    {once('run', needs)}\n    return own(T, X, y)"
    files = {
        "evaltree.py": HELPERS + evaltree_that(once("littered", litter)),
        "own.py": BASE["prunetree.py"].decode().replace("def prunetree", "def own"),
        "prunetree.py": later,
    }
    assert not losses(grade(files, ["evaltree", "prunetree"], ROOMY))


def test_a_costly_computation_blocks_no_later_check(grader):
    def costly(student, case):
        student.compute("time:sleep", 1000)
        return []

    checks = (Check("a", "A", costly), Check("b", "B", costly), Check("c", "C", lambda student, case: []))
    exercise = replace(next(each for each in grader.exercises if each.name == "evaltree"), checks=checks)
    with Grader(grader.assignment, [exercise], replace(grader.settings, limits=LIMITS)) as limited:
        result = limited.grade(Submission("test", BASE))["evaltree"]
    assert [check.outcome for check in result.checks] == [*[Outcome.TIMED_OUT] * 2, Outcome.PASSED]
