"""The sheet, from the pack to the grade."""

import re
import subprocess
import sys

import pytest
from assignments.concepts.fixed_keys import KEYS
from support import ROOT

from treegrade.assignments.concepts.sheet import QUESTIONS
from treegrade.engine.submission import Submission
from treegrade.staff.audit.trials import trials
from treegrade.staff.course.definition import Course
from treegrade.staff.handout.build import write_pack

COURSE = Course(seed="a-secret-of-the-staff")
ASSIGNMENT = COURSE.assignment("concepts")
TRIALS = list(trials(ASSIGNMENT, COURSE.exercises(ASSIGNMENT)))
RIGHT = (ROOT / "reference/concepts/answers.txt").read_text()
GUESSED = "".join(f"{name} = {'a' if each.options else 1}\n" for name, each in QUESTIONS.items())


@pytest.fixture(scope="module")
def mark():
    with COURSE.grader("concepts") as grader:
        yield lambda sheet: grader.grade(Submission("test", {"answers.txt": sheet.encode()}))


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.name)
def test_known_solutions_get_their_verdict(mark, oracle, trial):
    report = mark(trial.files["answers.txt"].decode())
    oracle.check_report("concepts", trial.name, report)
    assert trial.problem(report) is None


def test_the_audit_tries_every_diagnosis():
    labels = {each.label for key in KEYS.values() for each in key.slips.values()}
    assert {trial.diagnosis for trial in TRIALS} == labels | {"too-coarse", None}


def test_the_sheet_is_out_of_100_as_the_handout_says(mark):
    report, handout = mark(RIGHT), (ROOT / "student_template/concepts/README.md").read_text()
    assert report.score == report.max_score == 100
    rows = re.findall(r"\| `(\w+)` \| `answers.txt` \| (\d+) \|", handout)
    assert rows == [(each.name, f"{each.points:g}") for each in report.exercises]


def test_case_spacing_quotes_and_line_ends_do_not_matter(mark):
    assert mark("\ufeff" + re.sub(r" = (.*)\n", r' :\t"\1" \r\n', RIGHT).upper()).score == 100


@pytest.mark.parametrize("line", ["search 3 0.5", "search 3 = O.5", "serch 3 = 0.5", "search 3 = 50"])
def test_a_typing_error_names_its_line_and_costs_one_answer(mark, line):
    number = RIGHT.splitlines().index("search 3 = 0.5") + 1
    report = mark(RIGHT.replace("search 3 = 0.5", line))
    said = [each.text for each in (*report["search"].faults, *report["search"].notes)]
    assert report.score == 98 and any(f"Line {number}" in message for message in said)


def test_a_file_that_cannot_be_read_is_not_called_blank(mark):
    report = mark("{\\rtf1 " + RIGHT)
    assert all("not plain text" in exercise.faults[0].text for exercise in report.exercises)


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    write_pack(COURSE, "concepts", folder)
    return folder


def run(pack, *arguments, typed=""):
    return subprocess.run(
        [sys.executable, *arguments], cwd=pack, input=typed, capture_output=True, encoding="utf-8", timeout=60
    )


def test_the_pack_holds_no_key(pack):
    text = b"".join(path.read_bytes() for path in pack.rglob("*") if path.is_file()).decode(errors="replace")
    assert not [name for name, key in KEYS.items() if key.explanation[:40] in text]
    assert not [name for name in KEYS if re.search(rf"{name} = *\w", text)]


def test_local_checks_cannot_tell_right_from_wrong(pack):
    def check(sheet):
        (pack / "answers.txt").write_text(sheet)
        done = run(pack, "check.py")
        return done.returncode, done.stdout

    blank = (pack / "answers.txt").read_text()
    right, guessed, untouched = check(RIGHT), check(GUESSED), check(blank)
    assert right == guessed and right[0] == 0
    assert untouched[0] == 1


def test_practice_runs_in_the_pack(pack):
    done = run(pack, "practice.py", "sizes", "--count", "2", typed="?\n?\n")
    assert done.returncode == 0 and done.stdout.count("The answer is") == 2
