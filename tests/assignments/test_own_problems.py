"""A course that `init` makes has problems of its own. All students here are fictional."""

import csv
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest
from assignments.by_hand.variants.brute_force import Problem
from click.testing import CliRunner

from treegrade.assignments.concepts.asking import questions_in
from treegrade.assignments.concepts.question import LETTERS
from treegrade.assignments.concepts.sheet import QUESTIONS
from treegrade.assignments.concepts.staff.keys import key_for
from treegrade.assignments.concepts.staff.questions import versions
from treegrade.cli import main
from treegrade.engine.submission import Submission
from treegrade.engine.variants import stamp
from treegrade.staff.audit.trials import Audit
from treegrade.staff.course import load_course
from treegrade.staff.course.definition import Course
from treegrade.staff.gradescope import run as gradescope
from treegrade.staff.handout.build import build

pytestmark = pytest.mark.slow

NAMES = "by-hand", "concepts"
COURSES = [Course(seed=f"course {number}", own_problems=True) for number in range(40)]


def treegrade(*args, status=0):
    result = CliRunner().invoke(main, args, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    treegrade("init")
    path = Path("course.toml")
    path.write_text(re.sub(r'(?m)^seed = ".*"', 'seed = "a-secret-of-the-staff"', path.read_text()))
    return load_course(None)


def answered(name, files):
    """From what the pack shows. test_keys.py proves each version's answer."""
    blank = files["answers.txt"].decode()
    if name == "by-hand":
        handout = files["README.md"].decode()
        return Problem(handout[handout.index("### The table") : handout.index("## 1. ")]).fill(blank, "")
    return filled(blank, lambda version: version.answer)


def filled(blank, meaning):
    for name, question in questions_in(blank).items():
        meant = meaning(versions(name)[question.text])
        typed = LETTERS[question.options.index(meant)] if question.options else f"{meant:.4f}"
        blank = blank.replace(f"\n{name} =\n", f"\n{name} = {typed}\n")
    return blank


def graded(course, name, *sheets):
    with course.grader(name, trusted=True) as grader:
        return [grader.grade(Submission("test", {"answers.txt": each.encode()})) for each in sheets]


def test_only_the_two_assignments_change_and_only_where_a_course_says_so(course):
    assert course.default_assignment == "ensembles"
    assert {name: len(course.bank(name)) for name in (*NAMES, "ensembles", "generalization")} == {
        "by-hand": 1,
        "concepts": 1,
        "ensembles": 0,
        "generalization": 0,
    }
    text = Path("course.toml").read_text()
    Path("course.toml").write_text(
        f"{text}[assignments.by-hand]\nvariants = 3\n[assignments.concepts]\nvariants = 0"
    )
    assert [len(load_course(None).bank(name)) for name in NAMES] == [3, 0]
    Path("course.toml").write_text(text.replace("own_problems = true", ""))
    for name in NAMES:
        assert load_course(None).bank(name) == ()
        assert load_course(None).reference(name) == Course().reference(name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("own_problems = true", "Write a secret one"),
        ('seed = "s"\nassignments.concepts.variants = 2', "same sheet"),
    ],
)
def test_problems_that_cannot_be_drawn_are_refused(course, text, cause):
    Path("course.toml").write_text(text)
    assert cause in treegrade("handout", "pack.zip", status=2)


@pytest.mark.parametrize("name", NAMES)
def test_from_the_pack_to_the_grades_without_a_login(course, name):
    treegrade("handout", "pack", "--assignment", name)
    files = {path.name: path.read_bytes() for path in Path("pack").iterdir() if path.is_file()}
    assert b"--variant" not in files["README.md"] and not Path("pack/course/variants").exists()
    work = answered(name, files)
    for folder in "pack", "class/ann", "class/bob", "submission", "source":
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, "answers.txt").write_text(work)
    checked = subprocess.run([sys.executable, "check.py"], cwd="pack", capture_output=True, text=True)
    assert checked.returncode == 0 and "login" not in checked.stdout

    treegrade("batch", "class", "--out", "out", "--assignment", name, "--jobs", "1", "--trusted")
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        assert [(float(row["score"]), "login" in row["flags"]) for row in csv.DictReader(file)] == [
            (100, False)
        ] * 2

    Path("source/course.toml").write_text(Path("course.toml").read_text())
    gradescope.run(Path.cwd(), name, trusted=True)
    results = json.loads(Path(gradescope.RESULTS).read_text())
    assert results["score"] == 100 and all(each["status"] == "passed" for each in results["tests"])


@pytest.mark.parametrize("name", NAMES)
def test_the_pack_holds_no_seed_generator_key_or_fixed_problem(course, name):
    text = b"".join(build(course, name).files.values()).decode(errors="replace")
    explanations = {each.explanation[:60] for question in QUESTIONS for each in versions(question).values()}
    for secret in course.seed, "draw_instance", "def versions", "Worked solution", *explanations:
        assert secret not in text
    assert "(2948, 2738)" not in text and "counts (8, 4, 4)" not in text


@pytest.mark.parametrize("name", NAMES)
def test_staff_get_the_solution_of_their_own_problem(course, name):
    treegrade("solutions", "key", "--assignment", name)
    assert {path.name: path.read_bytes() for path in Path("key").iterdir()} == course.reference(name)
    assert graded(course, name, Path("key/answers.txt").read_text())[0].score == 100
    findings = {trial.name: problem for trial, problem in Audit(course, name, None).findings()}
    assert "the solution of variant 1" in findings and not any(findings.values())


def test_the_model_answers_work_the_courses_own_problem():
    for course in Course(), *COURSES[:10]:
        variants, [variant] = course.assignment("by-hand").variants, course.bank("by-hand") or [None]
        problem, prose = (
            Problem(variants.problem(variant)),
            course.reference("by-hand")["written.md"].decode(),
        )
        assert prose == variants.solution(variant, "")["written.md"]
        answers, prose = problem.answers(), " ".join(prose.split())
        root = answers["root split"]
        gain = float(re.search(r"the gain is \S+ - \S+ = (\d\.\d+)", prose)[1])
        assert gain == pytest.approx(answers[f"root gain {root}"], abs=1e-4)
        for value in range(3):
            split, leaf = answers[f"node {value} split"], f"node {value}.0"
            assert (
                f"{root} = {value}: {split} = 0: {answers[f'{leaf} class']} {answers[f'{leaf} counts']}"
                in prose
            )
        node, wrong, total = re.search(r"(\w)'s leaves .*? = (\d+)/(\d+)", prose).groups()
        assert next(iter(problem.pruning_steps()))[node] * int(total) == int(wrong)


@pytest.mark.parametrize("name", NAMES)
def test_answers_to_the_fixed_pack_get_no_score(course, name):
    sheet = answered(name, build(Course(), name).files)
    assert graded(Course(), name, sheet)[0].score == 100
    assert graded(course, name, sheet)[0].score is None


def test_a_sheet_without_its_first_line_is_known_by_its_questions(course):
    fixed, own = (answered("concepts", each.template("concepts")) for each in (Course(), course))
    assert "Problem set" not in fixed + own
    assert [report.score for report in graded(course, "concepts", fixed, own)] == [None, 100]
    for each in COURSES[:10]:
        assert graded(each, "concepts", answered("concepts", each.template("concepts")))[0].score == 100


def test_the_public_answers_earn_what_a_guess_does():
    """For `by-hand`, the guess is another course's answers. benchmarks/public_key.py tries more seeds."""

    def mean(name, *others):
        sheets = [each.reference(name)["answers.txt"].decode() for each in others]
        reports = [graded(each, name, *sheets) for each in COURSES[:12]]
        return [fmean(report.score for report in column) for column in zip(*reports, strict=True)]

    at_random = 2 * sum(bool(each.options) for each in QUESTIONS.values()) / len(LETTERS)
    assert mean("concepts", Course())[0] < at_random + 2
    public, guess = mean("by-hand", Course(), COURSES[-1])
    assert public < min(guess + 3, 15)


def test_options_are_shuffled_and_those_that_speak_of_the_others_stay_last():
    sheets = [questions_in(each.bank("concepts")[0]) for each in COURSES]
    letters = Counter()
    for name, fixed in QUESTIONS.items():
        keys = [key_for(name, sheet[name]).answer for sheet in sheets]
        assert {sheet[name].form for sheet in sheets} == {fixed.form}
        if fixed.options:
            assert set(keys) == set(LETTERS)
            letters.update(keys)
        else:
            assert all(abs(key - key_for(name, fixed).answer) > 0.001 for key in keys)
    assert all(0.2 < count / letters.total() < 0.3 for count in letters.values())
    for sheet in sheets:
        assert (sheet["parts 3"].options[-1], sheet["parts 4"].options[-1]) == (
            "none of these",
            "all of these",
        )


def test_diagnoses_and_explanations_follow_the_shuffle():
    for course in COURSES[:8]:
        blank = course.template("concepts")["answers.txt"].decode()
        sheet = filled(blank, lambda version: version.slips[-1][0] if version.slips else version.answer)
        [report] = graded(course, "concepts", sheet)
        faults = {check.name: check.fault for each in report.exercises for check in each.checks}
        for name, question in questions_in(blank).items():
            version, fault = versions(name)[question.text], faults[name.replace(" ", "_")]
            assert (fault and fault.diagnosis) == (version.slips[-1][1] if version.slips else None)
            if fault and question.options:
                letter = LETTERS[question.options.index(version.answer)]
                assert fault.text == f"The answer is ({letter}) {version.answer}. {version.explanation}"


def test_a_seed_draws_the_same_sheet_in_every_release_and_python():
    """If this changes, the packs that courses have given out can no longer be graded."""
    assert stamp([each.bank("concepts")[0] for each in COURSES]) == "40-5d1ab5"
