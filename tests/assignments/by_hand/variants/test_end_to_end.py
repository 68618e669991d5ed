"""A course with variants, from the pack to the grades. All students here are fictional."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from assignments.by_hand.variants.brute_force import Problem
from click.testing import CliRunner

from treegrade.answer_sheet import Sheet
from treegrade.assignments.by_hand.reading import Answers
from treegrade.assignments.by_hand.staff.recognition import fitting
from treegrade.assignments.by_hand.staff.sheet import key_for, written
from treegrade.assignments.by_hand.variants import read_variant
from treegrade.cli import main
from treegrade.engine.submission import Submission
from treegrade.engine.variants import label, number_for, stamp
from treegrade.staff.audit.trials import Audit
from treegrade.staff.batch.model import Member, Person
from treegrade.staff.batch.roster.logins import login_flags
from treegrade.staff.course import load_course
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.definition import Course
from treegrade.staff.gradescope import run as gradescope
from treegrade.staff.handout.build import build, write_pack

pytestmark = pytest.mark.slow

SEED, SIZE = "a-secret-of-the-staff", 12
COURSE = f'seed = "{SEED}"\n[assignments.by-hand]\nvariants = {SIZE}\n'
FULL = sum(each.points for each in Course().assignment("by-hand").exercises)


def course(seed=SEED, variants=SIZE):
    return Course(seed=seed, assignments={"by-hand": AssignmentConfig(variants=variants)})


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    write_pack(course(), "by-hand", folder := tmp_path_factory.mktemp("pack"))
    return folder


@pytest.fixture(scope="module")
def work(pack):
    """Right answers to a login's page, in the pack's own answers file."""

    def work(login, typed=None):
        page = (pack / f"course/variants/{label(number_for(login, SIZE))}.md").read_text()
        return Problem(page).fill((pack / "answers.txt").read_text(), login if typed is None else typed)

    return work


@pytest.fixture
def treegrade(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course.toml").write_text(COURSE)

    def treegrade(*args, status=0):
        result = CliRunner().invoke(main, args, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return treegrade


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def graded(course, *sheets):
    with course.grader(trusted=True) as grader:
        return [grader.grade(Submission("test", {"answers.txt": each.encode()})) for each in sheets]


def test_the_pack_holds_the_bank_but_no_key_generator_or_seed(pack):
    pages = sorted(path.name for path in (pack / "course/variants").iterdir())
    assert pages == [f"{number:03}.md" for number in range(1, SIZE + 1)]
    handout = (pack / "README.md").read_text()
    assert "--variant" in handout and "2948" not in handout  # The fixed tree would mislead.
    for path in filter(Path.is_file, pack.rglob("*")):
        assert "staff" not in path.relative_to(pack).parts
        for secret in SEED, "draw_instance", "def training_errors", "Worked solution":
            assert secret.encode() not in path.read_bytes(), path
    for variant in json.loads((pack / "course/choices.json").read_text())["bank"]:
        assert json.loads(variant).keys() == {"table", "pruning", "regression"}


def test_a_student_sees_their_variant_and_checks_its_form(pack, work, tmp_path):
    folder = shutil.copytree(pack, tmp_path / "mine")

    def check(*args):
        done = subprocess.run([sys.executable, "check.py", *args], cwd=folder, capture_output=True, text=True)
        return done.returncode, " ".join(done.stdout.split()), done.stdout

    blank, number = (folder / "answers.txt").read_text(), number_for("ab123", SIZE)
    assert Problem(check("--variant", "AB123@example.edu")[2]).fill(blank, "ab123") == work("ab123")
    (folder / "answers.txt").write_text(work("ab123", ""))
    status, said, _ = check()
    assert status == 1 and "no login" in said
    (folder / "answers.txt").write_text(work("ab123"))
    status, said, _ = check()
    assert status == 0 and f"selects variant {number}." in said

    write_pack(course(seed="another"), "by-hand", tmp_path / "new.zip")
    assert check("--update", tmp_path / "new.zip")[0] == 0
    status, said, _ = check()
    assert status == 1 and f"this is set {stamp(course(seed='another').bank())}" in said


def test_the_login_selects_the_variant(work):
    assert number_for("ab123", SIZE) != number_for("ef789", SIZE)
    spellings = "ab123", "AB123.", '"Ab123@example.edu"', "ab123 and ef789"
    *right, copied, nameless = graded(course(), *(work("ab123", each) for each in (*spellings, "ef789", "")))
    assert [report.score for report in right] == [FULL] * len(spellings)
    assert copied.score < FULL / 2
    assert nameless.score == FULL
    assert any(
        note.flag and f"fit variant {number_for('ab123', SIZE)}." in note.text for note in nameless.notes
    )


def test_without_a_login_a_variant_is_recognised_rightly_or_not_at_all():
    rng, bank = Random(0), course(variants=200).bank()

    def recognised(variant, share):
        key = {name: text for name, text in key_for(read_variant(variant)).items() if rng.random() < share}
        return fitting(bank, Answers(Sheet.parse(written(key).encode())))

    for number, variant in enumerate(bank[:30], 1):
        assert recognised(variant, 0.8) == number and recognised(variant, 0.3) in (number, None)
    assert not any(recognised(each, 1) for each in (None, *course("another", 30).bank()))


def test_too_few_answers_without_a_login_get_no_score_anywhere(treegrade, work):
    sheet = "root split = F1\ncut = 5\n"
    save({"class/ann/answers.txt": sheet, "submission/answers.txt": sheet, "source/course.toml": COURSE})
    save({"class/bob/answers.txt": work("bob", "")})
    said = " ".join(treegrade("grade", "submission", "--trusted", status=2).split())
    assert "not graded. The answers were not judged: they give no login" in said

    treegrade("batch", "class", "--out", "out", "--jobs", "1", "--trusted", status=2)
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["score"] for row in rows] == ["", f"{FULL:g}"] and all(
        "no login" in row["flags"] for row in rows
    )

    gradescope.run(Path.cwd(), "by-hand", trusted=True)
    text = Path(gradescope.RESULTS).read_text()
    results = json.loads(text)
    assert "grader failed" not in text and not results["extra_data"]["treegrade"]["counted"]
    assert "not final" in results["output"] and "login = ab123" in results["output"]


@pytest.mark.parametrize("changed", [course(seed="another"), course(variants=SIZE + 1), course(variants=0)])
def test_answers_to_another_bank_get_no_score(work, changed):
    (report,) = graded(changed, work("ab123"))
    assert report.score is None
    assert any(note.flag and "`seed` and `variants`" in note.text for note in report.notes)


def test_the_fixed_problem_is_the_default_and_is_never_judged_as_a_variant():
    fixed = Course(assignments={"by-hand": AssignmentConfig()})
    files = build(fixed, "by-hand").files
    assert not any(path.startswith("course/variants") for path in files)
    page = fixed.assignment().variants.problem(None)
    assert page in files["README.md"].decode()
    answers = Problem(page).fill(files["answers.txt"].decode(), "ab123")
    assert graded(fixed, answers)[0].score == FULL
    assert graded(course(), answers)[0].score is None


def test_the_packs_blank_file_does_not_hide_the_answers(pack, work):
    files = {"answers.txt": (pack / "answers.txt").read_bytes(), "answers (1).txt": work("ab123").encode()}
    with course().grader(trusted=True) as grader:
        assert grader.grade(Submission("test", files)).score == FULL


def test_a_batch_flags_logins_and_regrades_when_the_bank_changes(treegrade, work):
    logins = "ann", "bob", "cy", "dee", "eve", "fay", "gus", "hal"
    sheets = {"ann": work("ann", "ANN"), "bob": work("ann"), "cy": work("nobody")}
    sheets |= {
        "dee": work("dee"),
        "eve": work("dee"),
        "fay": work("gus"),
        "hal": work("hal").split("\n", 1)[1],
    }
    save({f"class/{login}/answers.txt": text for login, text in sheets.items()})
    save({f"class/{a}/partners.txt": b for a, b in (("dee", "eve"), ("eve", "dee"), ("fay", "gus"))})
    save({"roster.csv": "name,login\n" + "".join(f"{each.title()} Fictional,{each}\n" for each in logins)})

    def batch(status=0):
        options = "--out", "out", "--roster", "roster.csv", "--jobs", "1", "--trusted"
        said = treegrade("batch", "class", *options, status=status)
        with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
            return said, {row["student"]: row for row in csv.DictReader(file)}

    _, rows = batch()
    assert {float(row["score"]) for row in rows.values()} == {FULL}
    assert {login for login, row in rows.items() if "login" in row["flags"]} == {"ann", "bob", "cy"}
    assert "as do those of bob" in rows["ann"]["flags"] and "is that of ann" in rows["bob"]["flags"]
    assert "not this student's" in rows["cy"]["flags"]

    said, again = batch()
    assert "run this time: 0" in said and again == rows

    save({"course.toml": COURSE.replace(f"= {SIZE}", "= 13")})
    said, changed = batch(status=2)
    assert "run this time: 7" in said
    assert {login for login, row in changed.items() if row["score"]} == {"hal"}  # Who deleted the comment.

    save({"course.toml": COURSE})
    assert {float(row["score"]) for row in batch()[1].values()} == {FULL}


def test_a_login_is_compared_with_every_id_of_a_group():
    people = [
        ("ann", Person("Ann Lee", {"email": "A.Lee@example.edu"}), "group"),
        ("bob", Person("Bob Ito", {"login": "bi7"}), "group"),
        ("Cy Diaz", Person("Cy Diaz"), "cy"),
    ]
    members = [Member(student, person, key=key) for student, person, key in people]
    for login in "a.lee", "bi7":
        assert list(login_flags(members, {"group": login}, {})) == []
    ((student, flag),) = login_flags(members, {"cy": "cy"}, {})
    assert student == "Cy Diaz" and "cannot be confirmed" in flag


@pytest.mark.parametrize(
    ("emails", "is_flagged"),
    [(["AB123@example.edu"], False), (["x@y.edu", "ab123@y.edu"], False), (["x@y.edu"], True)],
)
def test_gradescope_compares_the_login_with_the_submitters(treegrade, work, capsys, emails, is_flagged):
    metadata = json.dumps({"users": [{"email": each} for each in emails]})
    save(
        {"source/course.toml": COURSE, "submission/answers.txt": work("ab123"), gradescope.METADATA: metadata}
    )
    gradescope.run(Path.cwd(), "by-hand", trusted=True)
    results = json.loads(Path(gradescope.RESULTS).read_text())
    assert results["score"] == FULL and f"selects variant {number_for('ab123', SIZE)}." in results["output"]
    assert ("Flag: The answers give the login" in capsys.readouterr().out) == is_flagged
    assert ("does not know you as 'ab123'" in results["output"]) == is_flagged


def test_answers_for_another_set_are_told_so_and_not_that_the_grader_failed(treegrade, work):
    changed = COURSE.replace(f"= {SIZE}", "= 13")
    save({"source/course.toml": changed, "submission/answers.txt": work("ab123")})
    gradescope.run(Path.cwd(), "by-hand", trusted=True)
    text = Path(gradescope.RESULTS).read_text()
    results = json.loads(text)
    assert "grader failed" not in text and "not final" in results["output"]
    assert all("they are for problem set" in each["output"] for each in (results, *results["tests"]))
    assert not results["extra_data"]["treegrade"]["counted"]
    said = treegrade("grade", "submission", "--course", "source/course.toml", status=2)
    assert "not graded. The answers were not judged" in said


def test_the_gradescope_zip_draws_the_packs_bank(treegrade, work):
    save({"answers.txt": work("fictional")})
    treegrade("gradescope", "autograder.zip")
    said = treegrade("gradescope", "autograder.zip", "--rehearse", "answers.txt", "--trusted")
    assert f"selects variant {number_for('fictional', SIZE)}." in said and "Failed" not in said
    assert f"{FULL:g}" in said


def test_staff_get_each_variants_solution(treegrade, pack):
    treegrade("solutions", "all")
    folders = sorted(Path("all").iterdir())
    reports = graded(load_course(None), *((each / "answers.txt").read_text() for each in folders))
    assert [report.score for report in reports] == [FULL] * SIZE
    for folder in folders:
        problem = (pack / f"course/variants/{folder.name}.md").read_text().partition("\n\n")[2]
        assert problem in (folder / "worked.md").read_text()

    treegrade("solutions", "one", "--login", "AB123")
    assert [each.name for each in Path("one").iterdir()] == [label(number_for("ab123", SIZE))]
    assert "not an empty folder" in treegrade("solutions", "one", status=2)
    save({"course.toml": "[assignments.by-hand]\n"})
    assert "--login needs" in treegrade("solutions", "fixed", "--login", "ab123", status=2)
    treegrade("solutions", "fixed")
    assert "55/240" in Path("fixed/worked.md").read_text() and Path("fixed/answers.txt").exists()


def test_the_audit_grades_every_variant():
    findings = {trial.name: problem for trial, problem in Audit(course(), "by-hand", ["pruning"]).findings()}
    assert {f"the solution of variant {number}" for number in range(1, SIZE + 1)} < findings.keys()
    assert not any(findings.values())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[assignments.by-hand]\nvariants = 5", "seed"),
        ('seed = "s"\n[assignments.by-hand]\nvariants = 1000', "999"),
        ('seed = "s"\n[assignments.ensembles]\nvariants = 5', "has no variants"),
    ],
)
def test_a_course_that_cannot_have_these_variants_is_refused(treegrade, text, cause):
    save({"course.toml": text})
    assert cause in treegrade("handout", "pack.zip", status=2) and not Path("pack.zip").exists()
