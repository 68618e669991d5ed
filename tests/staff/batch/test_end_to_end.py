"""`treegrade batch`, from a download to the files that staff read and upload."""

import csv
import zipfile

import pytest
from click.testing import CliRunner
from staff.batch import exports, layouts
from staff.batch.term import only
from support import EVALTREE, ROOT

from treegrade.cli import main

pytestmark = pytest.mark.slow

RIGHT, FLAWED = {"evaltree.py": EVALTREE}, {"evaltree.py": EVALTREE.replace("<=", "<")}
ADA, JOSE, MEI = (layouts.Student(each.name, each.login, int(each.canvas)) for each in exports.CLASS)
LATE = "due = 2025-03-04T23:59:00-05:00\nlate.percent_per_day = 10\nlate.applied_by = 'treegrade'"


@pytest.fixture
def batch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def batch(work, *options, terms="", layout="folders", status=0, counted=("evaltree",)):
        layouts.write_zip(tmp_path / "download.zip", layouts.LAYOUTS[layout](work))
        (tmp_path / "course.toml").write_text(
            f'seed = "s"\n[assignments.ensembles]\n{only(*counted)}\n{terms}'
        )
        command = ["batch", "download.zip", "--out", "out", "--jobs", "1", *options]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return batch


def grades(column="score"):
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row[column] for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    ("layout", "export"),
    [
        ("folders", exports.moodle_gradebook),
        ("Canvas", exports.canvas),
        ("Moodle", exports.moodle_gradebook),
        ("Blackboard", exports.blackboard),
        ("Brightspace", exports.brightspace),
        ("Gradescope", exports.canvas),
    ],
)
def test_each_download_reaches_its_gradebook(batch, tmp_path, layout, export):
    roster = exports.save(tmp_path / "export.csv", export())
    batch(
        {ADA: RIGHT, JOSE: FLAWED},
        "--gradebook",
        roster,
        "--column",
        "Trees out of 50" if export is exports.moodle_gradebook else "Trees",
        terms="points.evaltree = 50",
        layout=layout,
    )
    assert list(grades().values()) == ["50", "40", ""]
    assert list(grades("status").values()) == ["graded", "graded", "no submission"]
    lines = (tmp_path / "out/upload/gradebook.csv").read_text("utf-8-sig").splitlines()
    for surname, score in (("Okafor", "50"), ("Vega", "40")):
        cells = next(csv.reader(line for line in lines if surname in line))
        assert score in cells
        assert any("0041" in cell for cell in cells)


def test_a_rerun_grades_only_what_changed_and_says_who_moved(batch):
    assert "run this time: 2" in batch({ADA: RIGHT, JOSE: RIGHT})
    assert "run this time: 0" in batch({ADA: RIGHT, JOSE: RIGHT})
    output = batch({ADA: RIGHT, JOSE: FLAWED})
    assert "run this time: 1" in output
    assert "jnunez: 5 to 4" in output
    assert "fell" in grades("flags")["jnunez"]
    assert "run this time: 0" in batch({ADA: RIGHT, JOSE: FLAWED}, terms="points.evaltree = 10")
    assert grades() == {"aokafor": "10", "jnunez": "8"}


def test_a_late_policy_needs_times(batch, tmp_path):
    roster, work = exports.save(tmp_path / "export.csv", exports.canvas(points=5)), {ADA: RIGHT, JOSE: RIGHT}
    batch(work, "--gradebook", roster, "--column", "Trees", layout="Canvas")
    assert "--times" in batch(
        work, "--gradebook", roster, "--column", "Trees", layout="Canvas", terms=LATE, status=2
    )
    assert not list(tmp_path.glob("out/upload/gradebook*"))

    (tmp_path / "times.csv").write_text("login,time\naokafor,2025-03-04 23:00\njnunez,2025-03-06 09:00\n")
    batch(
        work, "--gradebook", roster, "--column", "Trees", "--times", "times.csv", layout="Canvas", terms=LATE
    )
    assert [grades(column)["jnunez"] for column in ("raw", "penalty", "score")] == ["5", "1", "4"]
    assert grades()["aokafor"] == "5"


def test_partners_share_the_higher_grade(batch, tmp_path):
    batch({ADA: RIGHT | {"partners.txt": "jnunez"}, JOSE: FLAWED | {"partners.txt": "aokafor"}})
    assert grades() == {"aokafor": "5", "jnunez": "5"}
    assert "your partner" in (tmp_path / "out/feedback/jnunez.html").read_text()


def test_marks_and_overrides_outlast_regrades(batch, tmp_path):
    work, terms = {ADA: RIGHT, JOSE: FLAWED}, "staff_share.evaltree = 0.4"
    batch(work, terms=terms)
    assert set(grades("status").values()) == {"awaiting marks"}
    assert "predictions.append" in (tmp_path / "out/answers/evaltree.html").read_text()
    sheet = tmp_path / "out/marks/marks.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"aokafor,evaltree,,", b"aokafor,evaltree,1.5,"))
    (tmp_path / "out/marks/mine.csv").write_text("student;exercise;override;reason\njnunez;total;4,5;Appeal")
    for _ in range(2):
        batch(work, terms=terms)
        assert grades() == {"aokafor": "4.5", "jnunez": "4.5"}
    assert "Appeal" in (tmp_path / "out/feedback/jnunez.html").read_text()


def test_students_see_nothing_of_a_hidden_exercise(batch, tmp_path):
    batch({ADA: RIGHT, JOSE: FLAWED}, terms='visibility.evaltree = "hidden"')
    assert "on the cut" in (tmp_path / "out/reports/jnunez.html").read_text()
    with zipfile.ZipFile(tmp_path / "out/upload/feedback.zip") as feedback:
        assert feedback.namelist() == ["aokafor.html", "jnunez.html"]
        assert b"on the cut" not in feedback.read("jnunez.html")


def test_everyone_has_a_row_and_text_stays_text(batch, tmp_path):
    shouting = {"<b>.py": "def evaltree(T, X):\n    print('<script>')\n    raise ValueError('=1+1')"}
    batch({"=1+1": shouting, "<script>": RIGHT, "rar": {"work.rar": "Rar!"}})
    assert sorted(grades("status").values()) == ["graded", "graded", "unreadable"]
    with open("out/grades.csv", newline="") as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)
    for page in (tmp_path / "out").glob("*/*.html"):
        assert "<script>" not in page.read_text()


def test_only_students_own_code_is_laid_out_for_comparison(batch, tmp_path):
    stub = (ROOT / "student_template/ensembles/forest.py").read_text()
    batch({ADA: RIGHT | {"forest.py": stub}, JOSE: RIGHT})
    batch({ADA: RIGHT | {"forest.py": stub}, MEI: {"forest.py": stub}})
    kept = [path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("out/similarity/students/*/*")]
    assert kept == ["out/similarity/students/aokafor/evaltree.py"]


def test_files_that_no_batch_wrote_are_not_overwritten(batch, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/grades.csv").write_text("last term")
    assert "did not write it" in batch({ADA: RIGHT, JOSE: RIGHT}, status=2)
    assert (tmp_path / "out/grades.csv").read_text() == "last term"


@pytest.mark.parametrize("typed", ["jnunez", "JNunez@example.edu", "00418", "418", "4022"])
def test_the_course_file_may_name_a_student_by_any_id(batch, tmp_path, typed):
    roster = exports.save(tmp_path / "export.csv", exports.canvas(points=5))
    (tmp_path / "times.csv").write_text("login,time\naokafor,2025-03-06 09:00\njnunez,2025-03-06 09:00\n")
    terms = f'{LATE}\nextensions."{typed}" = 2\nexcused."{typed}" = ["evaltree"]'
    options = "--gradebook", roster, "--column", "Trees", "--times", "times.csv"
    batch({ADA: RIGHT, JOSE: FLAWED}, *options, layout="Canvas", terms=terms)
    assert grades() == {"aokafor": "4", "jnunez": "5", "moneil": ""}


@pytest.mark.parametrize("layout", ["Canvas", "Moodle", "Brightspace", "Gradescope"])
def test_marks_typed_before_the_gradebook_was_given_still_count(batch, tmp_path, layout):
    work, terms = {ADA: RIGHT, JOSE: RIGHT}, "staff_share.evaltree = 0.4"
    assert "2 awaiting marks" in batch(work, layout=layout, terms=terms)
    sheet = tmp_path / "out/marks/marks.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",evaltree,,", b",evaltree,1.5,"))
    (tmp_path / "out/marks/mine.csv").write_text("student,exercise,override,reason\n00419,total,2,Oral")
    roster = exports.save(tmp_path / "export.csv", exports.canvas(points=5))
    output = batch(work, "--gradebook", roster, "--column", "Trees", layout=layout, terms=terms)
    assert grades() == {"aokafor": "4.5", "jnunez": "4.5", "moneil": "2"}
    assert "aokafor: 3 to 4.5" in output and "No longer" not in output
    assert not (tmp_path / "out/marks/marks-2.csv").exists()


def test_another_assignments_download_gives_no_gradebook_of_zeros(batch, tmp_path):
    roster, work = exports.save(tmp_path / "export.csv", exports.canvas()), {"answers.txt": "login = x"}
    output = batch({ADA: work, JOSE: work}, "--gradebook", roster, "--column", "Trees", status=2)
    assert "--assignment" in output and not list(tmp_path.glob("out/upload/gradebook*"))
    assert "feedback.zip" not in output


def test_partial_grades_are_called_so(batch):
    assert "count only evaltree" in batch({ADA: RIGHT, JOSE: RIGHT}, "--only", "evaltree")


def test_a_flag_that_several_exercises_have_is_given_once(batch, monkeypatch):
    monkeypatch.setenv("PATH", "")  # Octave is missing.
    work = {f"{name}.m": f"function y = {name}(T, X)\ny = 1;\nend\n" for name in ("evaltree", "evalforest")}
    output = batch({ADA: work, JOSE: RIGHT}, counted=("evaltree", "evalforest"), status=2)
    (flag,) = (line for line in output.splitlines() if "Octave" in line)
    assert "aokafor: evaltree, evalforest: " in flag
