"""An exercise that staff mark whole, from the course file to the gradebook."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import EVALTREE

from treegrade.cli import main
from treegrade.staff.course import load_course
from treegrade.staff.course.definition import Course
from treegrade.staff.gradescope.rehearse import rehearse

pytestmark = pytest.mark.slow

OTHERS = [each.name for each in Course().assignment().exercises if each.name != "evaltree"]
ESSAY = 'essays.ethics = { points = 10, title = "Who is hurt?", prompt = "Say <why>." }\n'
BESIDE_CODE = f'seed = "hush"\n[assignments.ensembles]\ndrop = {OTHERS}\n{ESSAY}'
ALONE = f'seed = "hush"\n[assignments.reading]\n{ESSAY}'


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def treegrade(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def rows(path):
    return {row["student"]: row for row in csv.DictReader(Path(path).read_text("utf-8-sig").splitlines())}


def grades():
    return {
        name: (row["ethics"], row["score"], row["status"]) for name, row in rows("out/grades.csv").items()
    }


def check(*arguments):
    done = subprocess.run([sys.executable, "pack/check.py", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(("course", "code"), [(BESIDE_CODE, 5), (ALONE, 0)])
def test_it_is_awaited_until_staff_mark_it(course, code):
    write({"course.toml": course})
    treegrade("handout pack")
    readme, blank = Path("pack/README.md").read_text(), Path("pack/written.md").read_text()
    assert "Who is hurt? (10 points)\n\nSay <why>." in readme and f"| Total | | {10 + code} |" in readme
    write({"pack/evaltree.py": EVALTREE} if code else {})
    status, output = check("--zip")
    assert status == 0 and "still blank. Staff look there for ethics" in output
    write({"pack/written.md": blank + "\nEveryone."})
    assert "still blank" not in check("--zip")[1]

    write({"class/bo/written.md": blank, "class/bo/evaltree.py": EVALTREE, "class/cy/essay.pdf": "%PDF"})
    Path("class/ada.zip").write_bytes(Path("pack/handin.zip").read_bytes())
    treegrade("batch class --out out --jobs 1")
    assert grades() == {
        "ada": ("", str(code), "awaiting marks"),
        "bo": ("0", str(code), "graded"),
        "cy": ("", "0", "awaiting marks"),
    }
    page = Path("out/answers/ethics.html").read_text()
    assert all(each in page for each in ("Say &lt;why&gt;.", '"prose">Everyone.<', "Open essay.pdf"))

    answer = rows("out/marks/marks.csv")["ada"]["answer"]
    write({"out/marks/mine.csv": f"student,exercise,mark,answer\nada,ethics,7,{answer}\n"})
    write({"out/marks/notes.txt": "Be kind, and mark each student by Friday.\n"})
    output = treegrade("batch class --out out --jobs 1")
    assert "run this time: 0" in output and "notes.txt was not read" in output
    assert grades()["ada"] == ("7", str(7 + code), "graded") and grades()["cy"][2] == "awaiting marks"

    assert f"Autograder points: {code} Manual grading: on, with questions worth 10 points" in " ".join(
        treegrade("gradescope auto.zip").split()
    )
    rehearsal = rehearse(Path("auto.zip"), Path("class/ada.zip"))
    essay = rehearsal.results["tests"][-1]
    assert (rehearsal.failed, rehearsal.results["score"], rehearsal.results["output"]) == (False, code, "")
    assert essay["name"] == "Who is hurt?: awaiting marks" and "score" not in essay


def test_grade_gives_it_no_score_and_adding_one_regrades_nobody():
    write({"course.toml": BESIDE_CODE.replace(ESSAY, ""), "evaltree.py": EVALTREE})
    before = load_course(None).fingerprint()
    write({"course.toml": BESIDE_CODE})
    report = json.loads(treegrade("grade evaltree.py --json"))
    essay = report["exercises"]["ethics"]
    assert (report["score"], report["max_score"], essay["score"], essay["awaiting_marks"]) == (
        5,
        15,
        None,
        True,
    )
    assert "nothing to run" in treegrade("grade evaltree.py --only ethics", 2)
    assert load_course(None).fingerprint() == before


def test_an_essay_handed_in_without_code_is_work():
    write({"course.toml": f"[assignments.ensembles]\n{ESSAY}", "work/written.md": "## ethics\nAll of us."})
    report = json.loads(treegrade("grade work --json"))
    assert report["exercises"]["ethics"]["awaiting_marks"] and not report["notes"]


def test_it_can_be_dropped_excused_and_marked_alone():
    write({"course.toml": BESIDE_CODE + "excused.ada = ['ethics']", "class/ada/evaltree.py": EVALTREE})
    write({"class/bo/written.md": "## Who is hurt?\nAll of us."})
    treegrade("batch class --out out --jobs 1 --only ethics")
    assert grades() == {"ada": ("10", "10", "graded"), "bo": ("", "0", "awaiting marks")}
    write({"course.toml": BESIDE_CODE.replace("drop = [", "drop = ['ethics', ")})
    assert load_course(None).policy().points == {"evaltree": 5}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("essays.forest.points = 1", "essays.forest: That name is taken"),
        ("essays.total.points = 1", "essays.total: That name is taken"),
        ("essays.'a b'.points = 1", "small letters"),
        ("essays.other.title = 'a'", "other.points: It is missing"),
        ("essays.other.points = 0", "at least 0.01"),
        ("waive = ['ethics']", "waive: ethics is an essay"),
        ("staff_share.ethics = 0.5", "staff_share: ethics is an essay"),
    ],
)
def test_a_mistake_is_named(line, cause):
    write({"course.toml": BESIDE_CODE + line})
    assert cause in treegrade("handout pack", 2)
