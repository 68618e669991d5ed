"""A course's checks, template and reference may use Python 3.15's syntax."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from treegrade.staff.course import load_course

pytestmark = pytest.mark.slow

ASSIGNMENT = """
lazy import statistics
lazy from treegrade.api import Assignment, Check, Exercise, compare

def call_mean(code, rows):
    return code.mean(rows), statistics.mean([1])

def judge(student, rows):
    yield from compare(student.run(call_mean, rows)[0], statistics.mean(*row for row in rows))

MEAN = Check("small", "It is the mean", judge, lambda rng: [[[1, 2], [6]]])
ASSIGNMENT = Assignment("hw", "Means", (Exercise("mean", "Mean", 5, "mean.py", ("mean",), (MEAN,)),))
"""
STAFF = """
from treegrade.api import Check, compare, with_checks
from .assignment import ASSIGNMENT as PUBLIC
lazy from mean import mean

def judge(student, rows):
    yield from compare(student.call("mean", rows), mean(rows))

ASSIGNMENT = with_checks(PUBLIC, "mean", Check("hidden", "It is the mean", judge, lambda rng: [[[4], [8]]]))
"""
REFERENCE = """
lazy from rows import flatten

def mean[T](rows: list[T]) -> float:
    return sum(flatten(rows)) / len(flatten(rows))
"""
FILES = {
    "course.toml": 'seed = "spring"\n[assignments.hw]\nexercises = "hw"\n',
    "hw/assignment.py": ASSIGNMENT,
    "hw/staff.py": STAFF,
    "hw/template/mean.py": "lazy import matplotlib\ndef mean(rows):\n    raise NotImplementedError\n",
    "hw/reference/mean.py": REFERENCE,
    "hw/reference/rows.py": "def flatten(rows):\n    return [*row for row in rows]\n",
}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return tmp_path


def test_the_reference_passes_at_grading_and_in_the_pack(treegrade):
    assert json.loads(treegrade("grade hw/reference --json"))["score"] == 5
    assert "mean" in load_course(None).exercise_versions("hw")
    treegrade("handout pack")
    assert "matplotlib" in Path("pack/requirements.txt").read_text()
    shutil.copytree("hw/reference", "pack", dirs_exist_ok=True)
    subprocess.run([sys.executable, "pack/check.py"], check=True)


def test_the_reference_is_mutated(treegrade):
    assert "mutants of the reference" in treegrade("audit")


def test_a_lazy_import_in_a_check_runs_in_webassembly(treegrade, wasm):
    Path("mean.py").write_text("def mean(rows):\n    return sum(map(sum, rows)) / sum(map(len, rows))\n")
    assert json.loads(treegrade("grade mean.py --sandbox wasm --json"))["score"] == 5


def test_a_public_file_cannot_import_the_reference_lazily(treegrade, edit):
    edit("hw/assignment.py", "lazy import statistics", "lazy import statistics, rows")
    assert "Students get only assignment.py" in treegrade("handout pack", status=2)
