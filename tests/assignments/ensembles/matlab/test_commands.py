"""MATLAB submissions through the commands. All students here are fictional."""

import csv
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from octave_support import MATLAB, require_octave
from support import EVALTREE

from treegrade.cli import main

pytestmark = pytest.mark.slow

OWN_FORMAT = {
    "forest.m": MATLAB["forest.m"].replace("end\nend", "end\nF = @(t) F{t};\nend"),
    "id3tree.m": MATLAB["id3tree.m"],
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*args, status=0):
        result = CliRunner().invoke(main, args, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


def save(folder, files):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        Path(folder, name).write_text(text)


def grades():
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def test_without_octave_a_student_is_not_graded_until_it_is_there(run, monkeypatch):
    save("class/ada", {"evaltree.m": MATLAB["evaltree.m"]})
    save("class/bo", {"evaltree.py": EVALTREE})
    batch = "batch", "class", "--out", "out", "--only", "evaltree", "--jobs", "1"
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert "apt install octave" in run("grade", "class/ada", "--only", "evaltree", status=2)
        CliRunner().invoke(main, batch, catch_exceptions=False)
    ada, bo = grades().values()
    assert (ada["score"], ada["status"], float(bo["score"])) == ("", "not graded", 5)
    assert "apt install octave" in ada["flags"]

    require_octave()
    run(*batch)
    assert float(grades()["ada"]["score"]) == 5


def test_another_format_waits_for_an_override(run):
    require_octave()
    save("class/ada", OWN_FORMAT)
    forest = json.loads(run("grade", "class/ada", "--only", "forest", "--json"))["exercises"]["forest"]
    assert (forest["score"], forest["outcome"]) == (None, "for-staff")

    batch = "batch", "class", "--out", "out", "--only", "forest", "--jobs", "1"
    run(*batch)
    assert (grades()["ada"]["status"], grades()["ada"]["forest"]) == ("awaiting marks", "")
    assert "No tree matrix" in grades()["ada"]["flags"]
    Path("out/marks/overrides.csv").write_text("student,exercise,override,reason\nada,forest,5.5,Read it\n")
    run(*batch)
    assert (grades()["ada"]["status"], float(grades()["ada"]["score"])) == ("graded", 5.5)


def test_a_course_hands_out_stubs_that_students_can_check(run):
    require_octave()
    Path("course.toml").write_text('seed = "s"\n[assignments.ensembles]\nlanguage = "MATLAB"')
    run("handout", "pack")
    names = {path.name for path in Path("pack").iterdir()}
    assert names >= {*MATLAB, "MATLAB.md", "entropysplit.m", "randsample.m", "cart.py", "answers.py"}
    assert not names & {"id3tree.py", "tictoc.py"}
    assert not any("function T = grow" in path.read_text() for path in Path("pack").rglob("*.m"))

    def check(*args):
        return subprocess.run([sys.executable, "check.py", *args], cwd="pack", capture_output=True, text=True)

    assert "write evaltree in evaltree.m" in check("evaltree").stdout
    save("pack", {"evaltree.m": MATLAB["evaltree.m"]})
    assert check("evaltree.m").returncode == 0
    check("--zip")
    assert json.loads(run("grade", "pack/handin.zip", "--json"))["score"] == 5


def test_an_unknown_language_is_refused(run):
    Path("course.toml").write_text('[assignments.ensembles]\nlanguage = "matlib"')
    assert "Did you mean 'matlab'?" in run("handout", "pack", status=2)


@pytest.mark.parametrize(("assignment", "languages"), [("ensembles", b"matlab\n"), ("concepts", b"")])
def test_only_a_zip_that_may_need_octave_installs_it(run, assignment, languages):
    run("gradescope", "a.zip", "--assignment", assignment)
    assert zipfile.ZipFile("a.zip").read("languages.txt") == languages
