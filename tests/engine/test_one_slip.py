"""Code that is one small edit from passing keeps half."""

import json
from dataclasses import asdict, replace

import pytest
from pydantic import TypeAdapter

from treegrade.api import Assignment, Check, Exercise, compare
from treegrade.engine.grading.grader import Grader
from treegrade.engine.grading.slip_search import SlipSearch
from treegrade.engine.limits import Limits
from treegrade.engine.results import ExerciseResult
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.policy import Policy


def judge(student, n):
    yield from compare(student.call("digits", n), [int(each) for each in reversed(str(n))])


CHECKS = (
    Check("plain", "It lists the digits, last first", judge, lambda rng: [472, 95], essential=True),
    Check("idea", "It takes any length", judge, lambda rng: [1234567], weight=0, central=True),
    Check("zeros", "A zero is a digit", judge, lambda rng: [4007]),
    Check("short", "One digit is enough", judge, lambda rng: [1]),
)
EXERCISE = Exercise("digits", "Digits", 6, "digits.py", ("digits",), CHECKS)
ASSIGNMENT = Assignment("sums", "Sums", (EXERCISE,))
RIGHT = """\
import functools

class Base:
    @functools.cache
    def size(self):
        return 5 + 5

def digits(n):
    found = []
    while n > 0:
        n, digit = divmod(n, Base().size())
        found.append(digit)
    return found
"""


@pytest.fixture(scope="module")
def grader():
    with Grader(ASSIGNMENT, [EXERCISE], Settings(trusted=True, limits=Limits(call_seconds=0.3))) as grader:
        yield grader


def graded(grader, source, file="digits.py"):
    return grader.grade(Submission("s", {file: source.encode()}))


def places(result):
    return [note.params["place"] for note in result.notes if note.code == "one-slip"]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("n > 0", "n < 0", 10),
        ("n > 0", "n >= 0", 10),  # It hangs.
        ("5 + 5", "5 * 5", 6),
        ("n, digit =", "digit, n =", 11),
        ("        found.append", "    found.append", 12),
        ("append(digit)", "append(digt)", 12),
    ],
)
def test_one_slip_keeps_half_with_its_fault(grader, old, new, line):
    result = graded(grader, RIGHT.replace(old, new))["digits"]
    assert (result.score, places(result)) == (3, [f"digits.py, line {line}"])
    assert result.faults


@pytest.mark.parametrize(
    "source", [RIGHT.replace("n > 0", "n < 0").replace("5 + 5", "5 * 5"), "def digits(n): return [1, 1]"]
)
def test_two_slips_or_a_constant_keep_nothing(grader, source):
    result = graded(grader, source)["digits"]
    assert (result.score, places(result)) == (0, [])


def test_a_failed_central_check_stays_capped(grader):
    result = graded(grader, RIGHT.replace("n > 0", "n > 0 and len(found) < 2 * 2 - 0 * 4"))["digits"]
    assert result.one_slip and result.score == 2


def test_a_waiver_adds_nothing_to_the_half(grader):
    policy = Policy(ASSIGNMENT, [EXERCISE], AssignmentConfig(waive=["digits.zeros"]))
    assert policy.scored(graded(grader, RIGHT.replace("n > 0", "n < 0"))).score == 3


def test_half_or_more_is_not_searched(grader, monkeypatch):
    monkeypatch.delattr(SlipSearch, "credited")
    assert graded(grader, RIGHT.replace("n > 0", "n > 0 and (n, found) != (1, [])")).score == 4


def test_a_notebook_is_searched_and_has_source(grader):
    source = RIGHT.replace("    found = []", "    found = []; inspect.getsource(digits.__code__)")
    cells = [{"cell_type": "code", "source": text} for text in ("import inspect", source.replace(">", "<"))]
    result = graded(grader, json.dumps({"cells": cells}), "work.ipynb")["digits"]
    assert places(result) == ["work.ipynb, cell 2, line 10"]


def test_a_stored_result_may_lack_the_field(grader):
    result = graded(grader, RIGHT.replace("n > 0", "n < 0"))["digits"]
    fields, read = asdict(result), TypeAdapter(ExerciseResult).validate_python
    assert read(fields) == result
    del fields["one_slip"]
    assert read(fields) == replace(result, one_slip=False)


def test_edited_code_cannot_act_on_the_machine(tmp_path):
    kept, other = tmp_path / "kept", tmp_path / "other"
    kept.write_text("mine")
    source = (
        "import os\ndef digits(n):\n"
        f"    if n < 0:\n        os.remove({str(kept)!r})\n"
        f"    if n < 0:\n        open({str(other)!r}, 'w')\n"
        "    return []\n"
    )
    with Grader(ASSIGNMENT, [EXERCISE], Settings(trusted=True)) as grader:
        assert grader.grade(Submission("s", {"digits.py": source.encode()})).score == 0
    assert kept.exists() and not other.exists()
