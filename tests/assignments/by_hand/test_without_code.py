"""A submission that is only an answers file, on its way from the pack to a grade."""

import csv
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from treegrade.cli import main
from treegrade.staff.course.built_in import reference_folder
from treegrade.staff.gradescope.run import run

COURSE = 'seed = "a secret"\n[assignments.by-hand]\nexcused = { "cd2" = ["regression"] }\n'
# One wrong answer, worth 4 points, in the right form.
ANSWERS = (reference_folder("by-hand") / "answers.txt").read_text().replace("cut = 5", "cut = 8.5")


@pytest.fixture
def treegrade(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "course.toml", COURSE)

    def treegrade(*args):
        result = CliRunner().invoke(main, args, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return treegrade


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_the_pack_holds_no_key_and_its_zip_is_graded(treegrade, tmp_path):
    treegrade("handout", "pack")
    pack = tmp_path / "pack"
    assert {path.name for path in pack.glob("*.py")} == {"check.py", "test_homework.py"}
    shipped = b"".join(
        path.read_bytes() for path in pack.rglob("*") if path.is_file() and path.suffix != ".csv"
    )
    assert not [key for key in (b"0.2007", b"55/240", b"211/5686", b"def candidates(") if key in shipped]

    write(pack / "answers.txt", ANSWERS)
    for command in (["check.py", "--zip"], ["-m", "pytest", "-q"]):
        done = subprocess.run([sys.executable, *command], cwd=pack, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(treegrade("grade", "pack/handin.zip", "--json"))["score"] == 96


def test_a_batch_excuses_a_student_from_regression(treegrade, tmp_path):
    for student in ("ab1", "cd2"):
        write(tmp_path / "class" / student / "answers.txt", ANSWERS)
    treegrade("batch", "class", "--out", "out", "--jobs", "1")
    rows = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["score"] for row in rows} == {"ab1": "96", "cd2": "100"}


def test_gradescope_shows_the_same_for_right_and_wrong_answers_until_publishing(tmp_path):
    def results(name, answers):
        root = tmp_path / name
        write(root / "source/course.toml", COURSE)
        write(root / "submission/answers.txt", answers)
        run(root, "by-hand", trusted=True)
        page = json.loads((root / "results/results.json").read_text())
        visible = [test for test in page["tests"] if test["visibility"] == "visible"]
        return page["score"], (page["output"], visible)

    right, wrong = results("right", ANSWERS.replace("cut = 8.5", "cut = 5")), results("wrong", ANSWERS)
    assert (right[0], wrong[0], len(wrong[1][1])) == (100, 96, 1)  # All three parts can be read.
    assert right[1] == wrong[1]
