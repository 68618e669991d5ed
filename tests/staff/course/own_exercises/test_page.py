"""The example in docs/exercises.md, through every command."""

import csv
import json
import pickle
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from distributed import Client, LocalCluster
from support import EVALTREE, ROOT

from treegrade.engine.submission import Submission
from treegrade.staff.batch.regrade import installed_version
from treegrade.staff.course import load_course
from treegrade.staff.course.own.loading import load
from treegrade.staff.execution.cluster import Cluster
from treegrade.staff.execution.scheduler import Job, Task, grade_each

pytestmark = pytest.mark.slow

RIGHT = """
def gini_split(x, y, t):
    sides = [[label for value, label in zip(x, y) if (value <= t) == left] for left in (True, False)]
    return sum(1 - side.count(label) / len(side) for side in sides for label in side) / len(y)
"""
STRICT = RIGHT.replace("<=", "<")  # Only the staff's cases put a point on the cut.
CONSTANT = "def gini_split(x, y, t):\n    return 0.5\n"


@pytest.mark.parametrize(
    ("encoding", "named"), [("utf-16", "utf-8"), ("cp1252", "utf-8"), ("cp1252", "cp1252")]
)
def test_the_courses_files_may_be_saved_in_any_usual_encoding(course, treegrade, encoding, named):
    (course / "gini/template/README.md").write_text("", "utf-8")
    for path in (course / "course.toml", *(course / "gini").rglob("*.*")):
        path.write_bytes(
            f"# coding: {named}\n# Zoë\n{path.read_text()}".replace("\n", "\r\n").encode(encoding)
        )
    treegrade("audit")
    treegrade("handout pack")
    assert "# Zoë" in (course / "pack/README.md").read_text("utf-8")


def hand_in(folder, code):
    folder.mkdir(parents=True)
    (folder / "gini.py").write_text(code)


def check(pack, *args):
    done = subprocess.run([sys.executable, "check.py", *args], cwd=pack, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def scores(out):
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        return [float(row["gini"]) for row in csv.DictReader(file)]


def test_the_commands_on_the_page_work(treegrade):
    lines = (ROOT / "docs/exercises.md").read_text().split("```sh\n")[1].split("```")[0].splitlines()
    audit, grade, _, _, rehearsal = (treegrade(line.removeprefix("treegrade ")) for line in lines)
    assert "1 right and 1 wrong solutions.\nEvery one got the right verdict." in audit
    assert "Score: 10 / 10" in grade
    assert "Score a cut (10/10)" in rehearsal


def test_audit_reports_a_wrong_solution_that_the_checks_miss(treegrade, edit):
    edit("gini/known/gini.toml", "len(y) / 2 * (", "1.0 * len(side) * (")
    assert "FAIL unweighted: its mistake in gini is not caught" in treegrade("audit", 1)


def test_the_zip_needs_nothing_of_the_course_folder(course, treegrade):
    hand_in(course / "work", STRICT)
    treegrade("gradescope auto.zip")
    shutil.rmtree(course / "gini")
    assert "Score a cut (5/10)" in treegrade("gradescope auto.zip --rehearse work")


def test_a_pack_checks_keeps_secrets_and_is_updated(course, treegrade, edit):
    reference = (course / "gini/reference/gini.py").read_text()
    for stray in "solution.py", "template/gini.py~", "template/gini.py.bak", "data/key.txt":
        (course / "gini" / stray).parent.mkdir(exist_ok=True)
        (course / "gini" / stray).write_text(reference)
    treegrade("handout pack")
    pack = course / "pack"
    everything = b"".join(path.read_bytes() for path in pack.rglob("*") if path.is_file())
    for secret in "np.sum(shares**2)", "t = rng.integers(5, size=n)", load_course(None).seed:
        assert secret.encode() not in everything
    assert re.search(r"only at grading.*\n\n- Any cut is", (pack / "README.md").read_text())

    (pack / "gini.py").write_text(STRICT)
    status, output = check(pack, "--zip")
    assert status == 0 and "Some checks of gini go further at grading." in output
    assert sorted(zipfile.ZipFile(pack / "handin.zip").namelist()) == ["gini.py", "partners.txt"]
    report = json.loads(treegrade("grade pack --json"))
    assert report["score"] == 5 and load_course(None).version("splits") in output

    edit("gini/assignment.py", "1.5, 1 / 3", "1, 1 / 3")
    treegrade("handout new.zip")
    before, after = re.search(
        r"were (\S+) and are now (\S+)\.", check(pack, "--update", "../new.zip")[1]
    ).groups()
    assert before != after and (pack / "gini.py").read_text() == STRICT
    status, output = check(pack)
    assert status == 1 and "0.333" in output


@pytest.mark.parametrize("target", ["gini", "gini/template/pack", "gini/template/pack.zip"])
def test_a_pack_is_kept_apart_from_the_reference(treegrade, target):
    assert "keep the pack apart" in treegrade(f"handout {target}", 2)


def test_batch_uses_a_pool_and_regrades_only_after_a_change(course, treegrade, edit):
    for name, code in {"a": RIGHT, "b": STRICT, "c": CONSTANT}.items():
        hand_in(course / "class" / name, code)
    assert "run this time: 3" in treegrade("batch class --out out --jobs 2")
    assert scores(course / "out") == [10, 5, 0]
    assert "run this time: 0" in treegrade("batch class --out out --jobs 1")
    edit("gini/staff.py", "weight=3", "weight=1")
    assert "run this time: 3" in treegrade("batch class --out out --jobs 1")
    assert scores(course / "out") == [10, 5, 0]


@pytest.mark.parametrize("file", ["assignment.py", "staff.py", "reference/gini.py", "template/gini.py"])
def test_every_file_counts_in_the_fingerprint_and_the_version(course, file):
    before = load_course(None)
    with (course / "gini" / file).open("a") as opened:
        opened.write("# Changed.\n")
    after = load_course(None)
    assert after.fingerprint() != before.fingerprint() and after.version("splits") != before.version("splits")
    assert after.fingerprint("ensembles") == before.fingerprint("ensembles")


def test_a_cluster_needs_no_shared_disk(course, tmp_path_factory):
    job = pickle.loads(pickle.dumps(Job(load_course(None), "splits")))
    shutil.rmtree(course / "gini")
    tasks = [Task(code, Submission("work", {"gini.py": code.encode()})) for code in (RIGHT, STRICT)]
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "local_directory": tmp_path_factory.mktemp("dask"),
    }
    with LocalCluster(n_workers=1, threads_per_worker=2, **local) as dask, Client(dask, set_as_default=False):
        reports = grade_each(tasks, job, Cluster(job, dask.scheduler_address, installed_version))
        assert {task.key: report.score for task, report in reports} == {RIGHT: 10, STRICT: 5}


def test_confined_code_reads_neither_the_folder_nor_its_copies(course):
    loaded = load_course(None)
    public, whole = load(loaded.own["splits"]).copies
    names = "assignment.py", "staff.py", "reference/gini.py"
    paths = [public / names[0], *(folder / name for folder in (course / "gini", whole) for name in names)]
    for trusted, is_read in (True, True), (False, False):
        with loaded.grader(trusted=trusted) as grader:
            for path in paths:
                code = RIGHT.replace("    sides", f"    open({str(path)!r}).read()\n    sides")
                report = grader.grade(Submission("work", {"gini.py": code.encode()}))
                assert report.score == (10 if is_read else None)
                assert is_read or "PermissionError" in report["gini"].faults[0].text


def test_it_can_join_a_built_in_assignment(course, treegrade, edit):
    (course / "course.toml").write_text('[assignments.ensembles]\nexercises = "gini"\npoints = { gini = 8 }')
    edit("gini/assignment.py", '"splits"', '"ensembles"')
    treegrade("handout pack")
    pack = course / "pack"
    readme = (pack / "README.md").read_text()
    assert "| Total | | 108 |" in readme and "| Score a cut | `gini` | `gini.py` | 8 |" in readme
    (pack / "gini.py").write_text(RIGHT)
    (pack / "evaltree.py").write_text(EVALTREE)
    assert check(pack, "gini", "evaltree")[0] == 0
    report = json.loads(treegrade("grade pack --json"))
    assert (report["score"], report["max_score"]) == (13, 108)
    assert "1 right and 1 wrong" in treegrade("audit --only gini")
    treegrade("solutions keys")
    assert {"gini.py", "id3tree.py"} <= {path.name for path in (course / "keys").iterdir()}


SECOND = {
    "template/labels.py": "def distinct(y):\n    return sorted(set(y))\n",
    "template/best.py": "def best_cut(x, y):\n    raise NotImplementedError\n",
    "template/README.md": "Read chapter 3 first.\n",
    "data/cases.json": "[[[1, 2, 3], [0, 0, 1]]]",
    "reference/best.py": """
from gini import gini_split
from labels import distinct
def best_cut(x, y):
    return {"cut": min(distinct(x), key=lambda t: gini_split(x, y, t))}
""",
    "assignment.py": """
from pathlib import Path
def judge_cut(student, case):
    yield from compare(student.call("best_cut", *map(np.array, case[:2])), case[2])
CUT = Check("cut", "It is the best", judge_cut, lambda rng: [([1, 2, 3], [0, 1, 1], {"cut": 1})])
BEST = Exercise("best", "Find a cut", 5, "best.py", ("best_cut",), (CUT,), uses=("gini_split",))
ASSIGNMENT = Assignment("splits", "Cuts", (GINI, BEST), given=(Path(__file__).parent / "template/labels.py",))
""",
    "staff.py": """
import dataclasses, json, pathlib, numpy
from .assignment import judge_cut
from .reference.best import best_cut
def stored(rng):
    for x, y in json.loads((pathlib.Path(__file__).parent / "data/cases.json").read_text()):
        yield x, y, best_cut(numpy.array(x), numpy.array(y))
ASSIGNMENT = with_checks(ASSIGNMENT, "best", Check("stored", "On other data too", judge_cut, stored))
ASSIGNMENT = dataclasses.replace(ASSIGNMENT, stand_ins={"gini_split": gini_split})
""",
}


def test_given_modules_data_and_stand_ins_work_as_the_page_says(course, treegrade):
    (course / "gini/data").mkdir()
    for name, text in SECOND.items():
        with (course / "gini" / name).open("a") as file:
            file.write(text)
    treegrade("handout pack")
    pack = course / "pack"
    assert "Read chapter 3 first." in (pack / "README.md").read_text()
    (pack / "best.py").write_text(SECOND["reference/best.py"])
    (pack / "gini.py").write_text(CONSTANT)
    (pack / "labels.py").write_text("")
    assert "Score: 5 / 15" in treegrade("grade pack")
    (pack / "gini.py").write_text(RIGHT)
    assert check(pack)[0] == 0
