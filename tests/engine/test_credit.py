"""The score follows the work done: central ideas, slips that are undone, and slips that are named."""

import pytest

from treegrade.api import Assignment, Check, Diagnosis, Exercise, compare
from treegrade.engine.checks import Repair
from treegrade.engine.grading.grader import Grader
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.policy import Policy
from treegrade.views.text import report_lines


def judge(student, case):
    yield from compare(student.call("divide", *case), divmod(*case))


def divides_at_all(student, case):
    yield from compare(student.call("divide", 40, 7) != student.call("divide", 90, 7), True)


def swapped(call, *args):
    return call(*args)[::-1]


CHECKS = (
    Check("plain", "It divides", judge, lambda rng: [(7, 2), (9, 4)], essential=True),
    Check("idea", "It divides large numbers", divides_at_all, weight=0, central=True),
    Check("order", "The quotient comes first", judge, lambda rng: [(11, 2)]),
    Check("exact", "No remainder is 0", judge, lambda rng: [(8, 2)]),
    Check("negative", "It rounds down", judge, lambda rng: [(-7, 2)]),
)
REPAIR = Repair(Diagnosis("swapped", "The remainder comes first."), "order", swapped)
EXERCISE = Exercise("divide", "Divide", 8, "divide.py", ("divide",), CHECKS, repairs=(REPAIR,))
ASSIGNMENT = Assignment("sums", "Sums", (EXERCISE,))


@pytest.fixture(scope="module")
def report_of():
    with Grader(ASSIGNMENT, [EXERCISE], Settings(trusted=True)) as grader:
        yield lambda body: grader.grade(Submission("s", {"divide.py": f"def divide(a, b): {body}".encode()}))


@pytest.mark.parametrize(
    ("body", "score", "diagnoses"),
    [
        ("return a // b, a % b", 8, []),
        ("return a % b, a // b", 6, ["swapped"]),
        ("return a % b, int(a / b)", 4, ["swapped"]),
        ("return 0, 9", 0, []),
        ("return divmod(min(a, 20), b)", 2.67, []),
        ("print(divmod(a, b))", 0, ["print-for-return"]),
        ("divmod(a, b)", 0, ["missing-return"]),
        ("return range(99)[a / b], a % b", 0, ["float-as-index"]),
    ],
)
def test_scores(report_of, body, score, diagnoses):
    result = report_of(body)["divide"]
    assert (result.score, result.diagnoses) == (score, diagnoses)


@pytest.mark.parametrize("key", ["waive", "drop"])
@pytest.mark.parametrize(("body", "check"), [("a % b, a // b", "order"), ("divmod(min(a, 20), b)", "idea")])
def test_a_mistake_is_free_without_its_check(report_of, key, body, check):
    policy = Policy(ASSIGNMENT, [EXERCISE], AssignmentConfig(**{key: [f"divide.{check}"]}))
    assert policy.scored(report_of(f"return {body}")).score == 8


def test_a_slip_is_shown_as_it_was_written_with_its_cost(report_of):
    report = report_of("return a % b, a // b")
    assert [(fault.got, fault.expected) for fault in report["divide"].faults] == [("(1, 3)", "(3, 1)")]
    assert "The quotient comes first (2 points)" in "\n".join(map(str, report_lines(report)))
