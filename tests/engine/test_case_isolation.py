"""A grade does not depend on the students who were graded before, whatever a course's judge changes."""

import pytest

from treegrade.engine.submission import Submission
from treegrade.staff.course import load_course

HEADER = """
import random, numpy as np
from treegrade.api import Assignment, Check, Exercise, compare
ROWS, RNG = [list(range(99))], np.random.default_rng(0)
def judge_case(student, case):
    labels = get_labels(case)
    yield from compare(student.call("count_ones", labels), sum(labels))
"""
FOOTER = """
CHECK = Check("count", "The count is correct", judge_case, draw_cases)
EXERCISE = Exercise("count", "Count", 10, "count.py", ("count_ones",), (CHECK,))
ASSIGNMENT = Assignment("count", "Count", (EXERCISE,))
"""
# The cases, as an expression of `rng`, and the labels, as an expression of `case`.
DECLARATIONS = {
    "generator in a case": ("[rng]", "case.integers(9, size=9).tolist()"),
    "closure": ("[lambda: rng.integers(9, size=9).tolist()]", "case()"),
    "iterator": ("[(index for index in range(999))]", "[next(case)]"),
    "constant cases": ("ROWS", "[case.pop()]"),
    "module variable": ("[0]", "RNG.integers(9, size=9).tolist()"),
    "global random state": ("[0]", "[random.random(), np.random.rand()]"),
}


@pytest.mark.parametrize("kind", DECLARATIONS)
def test_identical_submissions_get_identical_calls(tmp_path, kind):
    functions = "draw_cases = lambda rng: {}\nget_labels = lambda case: {}".format(*DECLARATIONS[kind])
    files = {
        "course.toml": 'seed = "0123456789abcdef"\n[assignments.count]\nexercises = "hw"\n',
        "hw/assignment.py": HEADER + functions + FOOTER,
        "hw/template/count.py": "def count_ones(labels):\n    raise NotImplementedError\n",
        "hw/reference/count.py": "def count_ones(labels):\n    return sum(labels)\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    submission = Submission("test", {"count.py": b"def count_ones(labels):\n    return -1\n"})
    with load_course(tmp_path / "course.toml").grader(trusted=True) as grader:
        first, second = (grader.grade(submission)["count"] for _ in range(2))
    assert first.faults[0].call.startswith("count_ones(")
    assert first == second
