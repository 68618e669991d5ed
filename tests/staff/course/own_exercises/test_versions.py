"""A change to a course's own files gives a new version to just the exercises that it may sway."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT

from treegrade.staff.course import load_course

PUBLIC = """
from dataclasses import dataclass
from functools import cache, partial
from treegrade.api import Assignment, Check, Exercise, compare

LARGE = 100

@dataclass
class Case:
    x: int
    def twice(self):
        return 2 * self.x

@cache
def factorial(n):
    return n * factorial(n - 1) if n else 1

def judge_double(student, case):
    yield from compare(student.call("double", case.x), case.twice())

def judge(name, student, x):
    yield from compare(student.call(name, x), factorial(x) if name in {"fact", "other"} else 0)

ASSIGNMENT = Assignment("sums", "Sums", (
    Exercise("double", "Double", 1, "sums.py", ("double",), (
        Check("all", "It doubles", judge_double, lambda rng: [Case(1), Case(LARGE)]),)),
    Exercise("fact", "Factorial", 1, "sums.py", ("fact",), (
        Check("all", "It multiplies", partial(judge, "fact"), lambda rng: range(4)),)),
))
"""
PUBLIC_3_15 = (
    PUBLIC.replace("from treegrade", "lazy import math\nlazy from treegrade")
    .replace(
        "@dataclass\nclass Case:\n    x: int",
        "type Count = int\n@dataclass\nclass Case[T]:\n    x: T | Count | Later",
    )
    .replace("def factorial(n):", "def factorial[N](n: N) -> Count | Later:")
    .replace("LARGE = 100", "LARGE = 100\nSCALES = frozendict(double=1)")
    .replace("case.twice())", "math.prod([*part for part in [[case.twice()], SCALES.values()]]))")
)
FILES = {
    "course.toml": 'seed = "spring"\n[assignments.sums]\nexercises = "hw"\n',
    "hw/assignment.py": PUBLIC,
    "hw/template/sums.py": "def double(x):\n    pass\ndef fact(x):\n    pass\n",
    "hw/reference/sums.py": "import math\ndef double(x):\n    return 2 * x\nfact = math.factorial\n",
}


def versions(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return load_course(folder / "course.toml").exercise_versions("sums")


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("LARGE = 100", "# A remark, which moves every line.\nLARGE = 100", []),
        ("LARGE = 100", "LARGE = 200", ["double"]),
        ("2 * self.x", "3 * self.x", ["double"]),
        ("It doubles", "It is twice as large", ["double"]),
        ("if n else 1", "if n else 2", ["fact"]),
        ("range(4)", "range(5)", ["fact"]),
        ("LARGE = 100", "LARGE = 100\nimport random\nrandom.seed(1)", ["double", "fact"]),
        ("return 2 * x", "return x + x", ["double", "fact"]),
        ("spring", "autumn", ["double", "fact"]),
    ],
)
@pytest.mark.parametrize("public", [PUBLIC, PUBLIC_3_15], ids=["plain", "python-3.15"])
def test_a_version_follows_what_its_exercise_uses(tmp_path, public, old, new, changed):
    files = FILES | {"hw/assignment.py": public}
    before = versions(tmp_path, files)
    after = versions(tmp_path, {name: text.replace(old, new) for name, text in files.items()})
    assert [name for name in ("double", "fact") if before[name] != after[name]] == changed


def test_a_check_that_reads_the_whole_submission_is_always_run(tmp_path):
    reading = PUBLIC.replace("case.twice())", "len(student.submission.files))")
    assert list(versions(tmp_path, FILES | {"hw/assignment.py": reading})) == ["fact"]


@pytest.mark.parametrize("example", ["id3", "classifier", "regression"])
def test_another_process_finds_the_same_versions(tmp_path, example):
    file = shutil.copytree(ROOT / "examples" / example, tmp_path / example) / "course.toml"
    found = load_course(file).exercise_versions(example)
    script = (
        "import pathlib, sys; from treegrade.staff.course import load_course\n"
        "print(load_course(pathlib.Path(sys.argv[1])).exercise_versions(sys.argv[2]))"
    )
    assert len(found) == 3
    assert subprocess.check_output([sys.executable, "-c", script, file, example], text=True) == f"{found}\n"
