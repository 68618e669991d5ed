import json
import pickle
import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from support import EVALTREE, ROOT

from treegrade.cli import main
from treegrade.engine.submission import Submission
from treegrade.errors import UserError
from treegrade.pack.choices import Choices
from treegrade.staff.course import load_course
from treegrade.staff.course.definition import Course, CourseError
from treegrade.staff.handout.build import build, write_pack

ZONE = 'time_zone = "America/New_York"\n'
OURS = "[assignments.ensembles]\n"
DUE = f'{ZONE}{OURS}due = "2027-03-01"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "ours.toml").write_bytes(text.encode())
        return load_course(tmp_path / "ours.toml")

    return load


def test_init_writes_the_defaults_and_a_secret_once(tmp_path, monkeypatch, load):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["init"]).exit_code == 0
    text, course = (tmp_path / "course.toml").read_text(), load_course(None)
    assert course.path.stat().st_mode & 0o777 == 0o600
    assert course.fingerprint() == Course(seed=course.seed).fingerprint() != Course().fingerprint()
    assert course.config() == Course().config()
    assert CliRunner().invoke(main, ["init"]).exit_code == 2
    assert course.path.read_text() == text
    CliRunner().invoke(main, ["init", "--course", "other.toml"])
    assert load_course(tmp_path / "other.toml").seed != course.seed
    everything = load(re.sub(r"(?m)^# (\S+ = |\[)", r"\1", text))
    assert everything.policy().has_late_policy and everything.config().model_answers
    assert everything.config().rubric["kl_divergence"]["no-bound"].points == -1


def test_the_manuals_example_loads_as_windows_saves_it(load):
    example = (ROOT / "docs/configuration.md").read_text().split("```toml\n")[1].split("```")[0]
    course = load("\ufeff" + example.replace("\n", "\r\n"))
    assert pickle.loads(pickle.dumps(course)) == course
    assert course.policy().named_ids == ["ab123", "c.d@example.edu"]


def test_pydantic_is_not_imported_without_a_file():
    code = "import sys, treegrade.staff.course as c; c.Course().policy(); sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("text", "key", "fix"),
    [
        ("format = 2", "format", "upgrade"),
        ("sead = 'a'", "sead", "Did you mean 'seed'"),
        ("seed = 7", "seed", "quotes"),
        ("seed = \u201ca\u201d", "seed", "straight"),
        ("[limits]\nseed = 'a'", "seed", "at the top"),
        ("limits.call_seconds = nan", "limits.call_seconds", "finite"),
        ("limits.memory_mb = -1", "limits.memory_mb", "above 0"),
        ("forbidden = ['scikit-learn']", "forbidden", "sklearn"),
        ("time_zone = 'new york'", "time_zone", "America/New_York"),
        ("time_zone = 'EST'", "time_zone", "region"),
        ("[assignments.ensemble]", "assignments.ensemble", "Did you mean 'ensembles'"),
        (OURS + "points.id3 = 1", "points", "Did you mean 'id3tree'"),
        (OURS + "points.id3tree = -1", "points.id3tree", "at least 0"),
        (OURS + "points.id3tree = true", "points.id3tree", "number"),
        (OURS + "staff_share.id3tree = 40", "staff_share.id3tree", "at most 1"),
        (OURS + "visibility.forest = 'hiden'", "visibility.forest", "Did you mean 'hidden'"),
        (OURS + "waive = ['id3tree.weight']", "waive", "Did you mean 'weights'"),
        (OURS + "waive = ['id3tree.growth']", "waive", "essential"),
        (OURS + "drop = ['id3tree.growth']", "drop", "essential"),
        (OURS + "drop = 'forest'", "drop", "list"),
        (OURS + "excused.ab = ['forrest']", "excused.ab", "Did you mean 'forest'"),
        (OURS + "excused.a.b = ['forest']", "excused.a", '"a.b"'),
        (OURS + "due = 2027-03-01T23:59:00", "due", "time_zone"),
        (OURS + "late.percent_per_day = 10", "ensembles", "Add due"),
        (ZONE + OURS + "due = '03/01/2027'", "due", "2027-03-01"),
        (ZONE + OURS + "due = '2027-02-30'", "due", "2027-03-01"),
        (ZONE + OURS + "due = '2027-13-01'", "due", "2027-03-01"),
        (ZONE + OURS + "due = '2027-03-01 -05:00'", "due", "no time of day"),
        (ZONE + OURS + "due = 'March 2027'", "due", "not a whole date"),
        (ZONE + OURS + "due = 23:59:00", "due", "not a whole date"),
        (ZONE + OURS + "due = '2027-03-01 23:59 CST'", "due", "abbreviates"),
        (ZONE + OURS + "due = 0227-03-01", "due", "2000 to 2199"),
        (DUE + "late.percent_per_day = 0.1", "late", "write 10"),
        (DUE + "late.grace_minutes = 5", "late", "percent_per_day"),
        (DUE + "extensions.ab = -1", "extensions.ab", "from 0"),
        (DUE + "extensions.ab = nan", "extensions.ab", "from 0"),
        (DUE + "extensions.ab = 2026-03-04", "extensions.ab", "before"),
        (DUE + "[assignments.ensembles.extensions]\na@b.edu = 1", "a@b.edu", "quotes"),
    ],
)
def test_an_error_names_the_key_and_the_fix(load, text, key, fix):
    with pytest.raises(CourseError) as error:
        load(text)
    message = error.value.message.partition("ours.toml: ")[2]
    assert key in message and fix in message


@pytest.mark.parametrize(
    "due",
    [
        "2027-03-01",
        "2027-03-01 23:59:00",
        "2027-03-02T04:59:00Z",
        "'2027-3-1 23:59'",
        "'2027-03-01T23:59-05:00'",
        "'March 1st, 2027 at 11:59 p.m.'",
        "'1 mar 2027 11:59PM'",
        "'01.03.2027'",
        "'1.3.27 23:59'",
        "'2027/03/01'",
        "'March 1, 2027'",
        "'Montag, 1. März 2027, 23:59 Uhr'",
        "'lundi 1er mars 2027 à 23h59'",
        "'1 de marzo de 2027'",
        "'2027-03-02 06:59 UTC+2'",
    ],
)
def test_dates_as_people_type_them(load, due):
    assert load(f"{ZONE}{OURS}due = {due}").policy().due == datetime(2027, 3, 2, 4, 59, tzinfo=UTC)


def test_the_fingerprint_follows_only_what_is_run(load):
    changes = ["seed = 'a'", "limits.call_seconds = 3", "forbidden = []", "extra_credit = true", ""]
    assert len({load(text).fingerprint() for text in [*changes, OURS + "drop = ['forest']"]}) == 6
    same = (
        f"limits.call_seconds = 2.0\n{DUE}points.forest = 1\nstaff_share.forest = 1\nlate.cutoff_days = 1\n"
        "visibility.forest = 'hidden'\nextensions.a = 1\nexcused.a = ['forest']\nwaive = ['forest']\n"
        "drop = ['forest.depth']"
    )
    assert load(same).fingerprint() == Course().fingerprint()


def test_the_file_is_kept_from_students(load, tmp_path):
    course = load("seed = 'secret'")
    with course.grader(only=["evaltree"], trusted=True) as grader:
        assert course.path in grader.settings.private
    with pytest.raises(UserError, match="must not see"):
        write_pack(course, "ensembles", tmp_path)


def test_grade_applies_the_terms(load, tmp_path):
    course = load(OURS + "points.evaltree = 8\nstaff_share.evaltree = 0.25")
    (tmp_path / "mine.py").write_text(EVALTREE)
    args = ["grade", str(tmp_path / "mine.py"), "--course", str(course.path), "--only", "evaltree", "--json"]
    report = json.loads(CliRunner().invoke(main, args).stdout)
    assert (report["score"], report["max_score"]) == (6, 8)
    assert report["exercises"]["evaltree"]["awaiting_marks"]


def test_the_pack_follows_the_course(load, tmp_path):
    course = load(
        f"limits.call_seconds = 5\n{OURS}drop = ['cart_cost', 'id3tree', 'evaltree.boundary']\n"
        "points.kl_divergence = 10\nstaff_share.kl_divergence = 0.4"
    )
    [remark] = write_pack(course, "ensembles", pack := tmp_path / "pack")
    assert "id3tree is dropped" in remark
    readme, answers = (pack / "README.md").read_text(), (pack / "answers.py").read_text()
    for stated in (
        "`kl_divergence` | `answers.py` | 10 |",
        "| Total | | 89 |",
        "Staff give 4 ",
        "5 CPU seconds",
    ):
        assert stated in readme
    assert "| `cart_cost` |" not in readme and "cart_cost (not graded)" in answers
    assert re.findall(r"\(([\d.]+) points", answers)[:3] == ["10", "5", "3"]
    usual = build(Course(), "ensembles").stubs["answers.py"]
    assert usual == (ROOT / "student_template/ensembles/answers.py").read_bytes()

    choices = Choices.of(pack)
    assert "id3tree" not in choices.exercises and "<=" in EVALTREE
    with choices.grader("evaltree") as grader:
        result = grader.grade(Submission("s", {"evaltree.py": EVALTREE.replace("<=", "<").encode()}))[
            "evaltree"
        ]
    assert result.share == 1
    assert [check.name for check in result.checks] == [
        check.name for check in choices.select("evaltree")[0].checks
    ]
