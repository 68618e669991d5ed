"""What several test files share."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from treegrade.engine.grading.dispatch import LanguageDispatch
from treegrade.staff.audit import known

ROOT = Path(__file__).parents[1]
KNOWN = ROOT / "grader/assignments/ensembles/staff/known"
BASE = known.base(KNOWN)

EVALTREE = """
def evaltree(T, X):
    predictions = []
    for x in X:
        node = 0
        while T[3][node]:
            node = int(T[3 if x[int(T[1][node])] <= T[2][node] else 4][node])
        predictions.append(T[0][node])
    return predictions
"""


def files_in(folder):
    return {path.name: path.read_bytes() for path in (ROOT / folder).glob("*.py")}


def evaltree_that(statement):
    """A right evaltree that first runs one more line."""
    return EVALTREE.replace("    predictions = []", f"    {statement}\n    predictions = []")


def losses(report):
    return {exercise.name for exercise in report.exercises if exercise.score != exercise.points}


def require(condition, reason):
    """Skips for want of something optional, except in CI."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def find_python_3_10():
    """Return its installation prefix, or a false value. PYENV_VERSION lets pyenv's shim find it."""
    if not shutil.which("python3.10"):
        return None
    command = ["python3.10", "-c", "import sys; print(sys.base_prefix)"]
    environment = os.environ | {"PYENV_VERSION": "3.10"}
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()


@contextmanager
def exercises_run():
    """Gives a list that gains the name of each exercise that is run in this process, rather than kept."""
    names, grade = [], LanguageDispatch.grade

    def noting(self, exercise):
        names.append(exercise.name)
        return grade(self, exercise)

    with patch.object(LanguageDispatch, "grade", noting):
        yield names
