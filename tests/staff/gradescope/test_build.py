"""Writing the zip, and rehearsing it."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import EVALTREE, ROOT

from treegrade.cli import main
from treegrade.staff.course.pins import read_pins
from treegrade.version import checks_version

pytestmark = pytest.mark.slow

NOT_FOR_GRADING = {
    "filelock",
    "flask",
    "jinja2",
    "markdown-it-py",
    "math-core",
    "openpyxl",
    "pyyaml",
    "rich",
    "waitress",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, ["gradescope", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def packed_course(name="out.zip"):
    return tomllib.loads(zipfile.ZipFile(name).read("course.toml").decode())


def test_the_zip_has_the_platforms_shape():
    run("out.zip")
    archive = zipfile.ZipFile("out.zip")
    for script in ("setup.sh", "run_autograder"):
        assert archive.getinfo(script).external_attr >> 16 == 0o100755
        assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
    assert not [name for name in archive.namelist() if b"\r" in archive.read(name) or "__pycache__" in name]
    assert archive.read("treegrade/VERSION").decode() == checks_version()
    assert Path("out.zip").stat().st_mode & 0o077 == 0


def test_a_wheel_writes_the_same_zip(tmp_path):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    script = "import treegrade.cli as cli; assert '/site/' in cli.__file__; cli.main()"
    subprocess.run([sys.executable, "-c", script, "gradescope", "../wheel.zip"], cwd="site", check=True)
    run("out.zip")
    assert zipfile.ZipFile("wheel.zip").namelist() == zipfile.ZipFile("out.zip").namelist()


def test_the_pins_satisfy_the_project():
    pins = read_pins()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"]):
        if (name := canonicalize_name(needed.name)) not in NOT_FOR_GRADING:
            assert needed.specifier.contains(pins[name]), name


@pytest.mark.parametrize(
    "text", [None, "[limits]\ncall_seconds = 3", '\ufeffformat = 1\r\n "seed" = "treegrade" # ours\r\n']
)
def test_a_course_without_a_secret_gets_one_and_keeps_it(text):
    if text:
        Path("course.toml").write_bytes(text.encode())
    output = run("out.zip")
    first, seed = Path("out.zip").read_bytes(), packed_course()["seed"]
    assert len(seed) == 32
    assert f'seed = "{seed}"' in output
    assert packed_course() == tomllib.loads((text or "").lstrip("\ufeff")) | {"seed": seed}
    assert not text or Path("course.toml").read_bytes() == text.encode()
    run("out.zip")
    assert Path("out.zip").read_bytes() == first
    run("other.zip")
    assert packed_course("other.zip")["seed"] != seed


def test_a_courses_own_seed_is_used_and_not_shown():
    run("out.zip")
    Path("course.toml").write_text('seed = "hush"')
    output = run("out.zip")
    assert packed_course() == {"seed": "hush"}
    assert "seed differs" in output
    assert "hush" not in output


def test_the_points_leave_out_extra_credit_and_staff_marks():
    Path("course.toml").write_text(
        "extra_credit = true\n[assignments.ensembles]\nleaderboard = true\n"
        "points = {evaltree = 15}\nstaff_share = {evaltree = 0.2}"
    )
    output = " ".join(run("out.zip").split())
    assert (
        "Autograder points: 107 Manual grading: on, with questions worth 3 points Leaderboard: on" in output
    )


@pytest.mark.parametrize("content", [b"", b"notes", b"PK\x05\x06" + bytes(18)])
def test_another_file_is_not_overwritten(content):
    Path("out.zip").write_bytes(content)
    assert "Choose another name" in run("out.zip", status=2)
    assert Path("out.zip").read_bytes() == content


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["out"], "ends in .zip"),
        (["out.zip", "--trusted"], "only for --rehearse"),
        (["out.zip", "--assignment", "nothing"], "nothing"),
        (["out.zip", "--rehearse", "."], "Write one first"),
        (["out.zip", "--rehearse", ".", "--course", "mine.toml"], "the zip's own"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    assert cause in run(*arguments, status=2)
    assert not os.listdir()


@pytest.mark.parametrize(
    ("missing", "installed"),
    [("ensurepip", "python3.10-venv"), ("libseccomp", "libseccomp2"), ("nothing", None)],
)
def test_setup_asks_apt_only_for_what_is_missing(tmp_path, missing, installed):
    """The stand-ins stop it before it installs anything."""
    run("out.zip")
    zipfile.ZipFile("out.zip").extractall("source")
    stand_ins = {
        "python3": f'case "$*" in *{missing}*|*"-m venv"*) exit 1;; *"%d.%d"*) echo 3.10;; esac',
        "apt-get": 'echo "$@"',
    }
    for name, script in stand_ins.items():
        Path(name).write_text(f"#!/bin/sh\n{script}\n")
        Path(name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    asked = subprocess.run(
        ["bash", "source/setup.sh"], env=environment, capture_output=True, text=True
    ).stdout
    assert asked == (f"update\ninstall -y --no-install-recommends {installed}\n" if installed else "")


def test_a_rehearsal_uses_the_zips_course_and_shows_both_views():
    Path("course.toml").write_text("[assignments.ensembles.points]\nevaltree = 7")
    run("out.zip")
    Path("course.toml").unlink()
    with zipfile.ZipFile("work.zip", "w") as work:
        work.writestr("../homework/evaltree.py", EVALTREE)
    student, staff = run("out.zip", "--rehearse", "work.zip").split("== For staff")
    assert "No total" in student
    assert "once grades are published" in student
    assert float(staff.split("Score: ")[1].split()[0]) == 7
    assert sorted(os.listdir()) == ["out.zip", "work.zip"]
    assert "no such file" in run("out.zip", "--rehearse", "missing.py", status=2)


def test_a_rehearsal_runs_the_zips_own_code():
    run("out.zip")
    results = json.dumps({"score": 3, "output": "from the zip\x1b[2J", "output_format": "text"})
    with zipfile.ZipFile("out.zip", "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        script = f"open('results/results.json', 'w').write({results!r})"
        archive.writestr("treegrade/staff/gradescope/__main__.py", script)
    Path("evaltree.py").write_text(EVALTREE)
    output = run("out.zip", "--rehearse", "evaltree.py")
    assert "from the zip" in output
    assert "\x1b" not in output and "[2J" in output


def test_a_rehearsal_that_fails_says_so():
    run("out.zip")
    with zipfile.ZipFile("out.zip", "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("course.toml", "format = 99")
    Path("evaltree.py").write_text(EVALTREE)
    assert "format = 1" in run("out.zip", "--rehearse", "evaltree.py", status=2)
