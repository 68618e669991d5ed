"""Sheets as assistants edit them, through one regrade after another. The students are fictional."""

import csv
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treegrade.engine.results import CheckResult, ExerciseResult, Outcome, Report
from treegrade.errors import UserError
from treegrade.staff.batch.history import History, Names
from treegrade.staff.batch.marking.answers import Answer
from treegrade.staff.batch.marking.cells import cell, uncell
from treegrade.staff.batch.marking.marks import Marks, Work
from treegrade.staff.batch.marking.sheets import Sheets
from treegrade.staff.batch.model import Member, Person

POINTS = {"proof": 5, "code": 10}
CHECKS = (CheckResult("check", "It holds", Outcome.PASSED, 1),)
REPORT = Report(
    "hw", "work", tuple(ExerciseResult(n, n, "a.py", p, False, CHECKS) for n, p in POINTS.items())
)
CLASS = {"ana": "one", "007": "two"}


def marks_in(folder, students=CLASS, share=3):
    history = History(assignment="hw")
    names = Names([Member(each, Person(each)) for each in students], history)
    return Marks(Sheets(folder, POINTS, {}, {}), {"proof": share}, POINTS, students, names, history)


def regrade(folder, texts=CLASS, share=3):
    """Each student's result for the proof, and the problems of the class. A text of None is no submission."""
    marks = marks_in(folder, texts, share)
    report = replace(REPORT, exercises=(replace(REPORT["proof"], staff_points=share), REPORT["code"]))
    results = {
        student: marks.apply(report, Work([student], text), {"proof": Answer(text)})["proof"]
        for student, text in texts.items()
        if text is not None
    }
    totals = [problem for student in texts for problem in total(marks, student).problems]
    holds = [hold for student in texts for hold in marks.rows.holds[student]]
    return results, [*totals, *holds, *marks.rows.orphans, *marks.finish(folder)]


def total(marks, student):
    return marks.total(student, Work([]), None)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill(source, target, student="ana", **cells):
    """Saves a copy that keeps only this student's row."""
    [row] = [row | cells for row in rows(source) if row["student"].lstrip("'") == student]
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])


def notes(result, flag):
    return " ".join(note.text for note in result.notes if note.flag == flag)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


@pytest.fixture
def sheet(tmp_path):
    regrade(tmp_path)
    return tmp_path / "marks.csv"


def test_rows_are_written_once_and_only_for_answers(tmp_path):
    results, problems = regrade(tmp_path, CLASS | {"cy": ""})
    assert results["ana"].awaits_mark and results["ana"].score == 2 and not problems
    assert results["cy"].mark == 0 and "No answer" in notes(results["cy"], False)
    assert [row["student"] for row in rows(tmp_path / "marks.csv")] == ["'007", "ana"]
    before = contents(tmp_path)
    assert before.keys() == {"marks.csv", "overrides.csv"}
    regrade(tmp_path)
    assert contents(tmp_path) == before


def test_copies_are_merged_as_spreadsheets_save_them(tmp_path, sheet):
    fill(sheet, tmp_path / "marks-bo.csv", mark="3", comment="'=good")
    (tmp_path / "Copy of mine.CSV").write_bytes(
        "\ufeffMarks, week 3;;;;\r\n;;;;\r\nDone;Mark;Exercise;Student;Answer\r\n"
        f"yes;1,5;Proof;7;{Answer('two').digest}\r\n;;;;\r\n".encode()
    )
    (tmp_path / "~$marks.csv").write_bytes(b"\0")
    (tmp_path / ".~lock.marks.csv#").write_bytes(b"\0")
    results, problems = regrade(tmp_path)
    assert (results["ana"].score, results["007"].score, problems) == (5, 3.5, [])
    assert notes(results["ana"], False) == "From staff: =good" and not results["007"].notes


def test_a_late_student_or_a_deleted_row_gets_a_new_file(tmp_path, sheet):
    fill(sheet, sheet, mark="1")
    before = contents(tmp_path)
    regrade(tmp_path, CLASS | {"mar12": "late", "=1+1": "late"})
    assert before.items() < contents(tmp_path).items()
    assert [row["student"] for row in rows(tmp_path / "marks-2.csv")] == ["'007", "'=1+1", "'mar12"]
    fill(tmp_path / "marks-2.csv", tmp_path / "x.csv", "=1+1", mark="2")
    assert regrade(tmp_path, CLASS | {"=1+1": "late"})[0]["=1+1"].mark == 2


def test_marks_that_conflict_are_awaited(tmp_path, sheet):
    fill(sheet, tmp_path / "a.csv", mark="2", comment="Nearly")
    fill(sheet, tmp_path / "b.csv", mark="2.0")
    assert regrade(tmp_path)[0]["ana"].mark == 2
    fill(sheet, tmp_path / "b.csv", mark="0")
    result = regrade(tmp_path)[0]["ana"]
    assert result.awaits_mark and not notes(result, False)
    assert "2 in a.csv, line 2; 0 in b.csv, line 2" in notes(result, True)


@pytest.mark.parametrize("mark", ["3.5", "-1", "good", "2/3", "02. Mai", "nan", "=1+1"])
def test_a_bad_mark_names_its_place(tmp_path, sheet, mark):
    fill(sheet, tmp_path / "a.csv", mark=mark)
    result = regrade(tmp_path)[0]["ana"]
    assert result.awaits_mark and "a.csv, line 2" in notes(result, True)


def test_a_changed_answer_awaits_the_confirmation_of_its_last_mark(tmp_path, sheet):
    fill(sheet, tmp_path / "a.csv", mark="1", comment="Thin")
    result = regrade(tmp_path, {"ana": "better"})[0]["ana"]
    assert result.awaits_mark and "has since changed" in notes(result, True)
    [row] = rows(tmp_path / "marks-2.csv")
    assert (row["earlier mark"], row["earlier comment"], row["mark"]) == ("1", "Thin", "")
    assert row["answer"] in notes(result, True)

    fill(tmp_path / "marks-2.csv", tmp_path / "b.csv", mark="2", comment="Fuller")
    result = regrade(tmp_path, {"ana": "better"})[0]["ana"]
    assert (result.mark, notes(result, True), notes(result, False)) == (2, "", "From staff: Fuller")

    for text in ("best", ""):
        result = regrade(tmp_path, {"ana": text})[0]["ana"]
        assert result.awaits_mark and "b.csv" in notes(result, True)


def test_a_change_of_points_asks_for_the_mark_again(tmp_path, sheet):
    fill(sheet, tmp_path / "a.csv", mark="3")
    result = regrade(tmp_path, share=4)[0]["ana"]
    assert result.awaits_mark and "out of 3, not 4" in notes(result, True)
    fill(tmp_path / "marks-2.csv", tmp_path / "b.csv", mark="4")
    result = regrade(tmp_path, share=4)[0]["ana"]
    assert result.mark == 4 and not result.notes


def override(folder, *lines):
    (folder / "overrides.csv").write_text("\n".join(["student,exercise,override,reason", *lines]))


def test_overrides_of_an_exercise_and_of_the_total(tmp_path):
    override(tmp_path, "ana,proof,0,Copied", "cy,Total,12.5,Handed in on paper")
    results, problems = regrade(tmp_path, CLASS | {"cy": None})
    assert results["ana"].score == 0 and not results["ana"].awaits_mark and not problems
    assert "Copied" in notes(results["ana"], False)
    marks = marks_in(tmp_path, ["ana", "cy"])
    assert (total(marks, "cy").value, total(marks, "ana").value) == (12.5, None)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["4,"], "needs a reason"),
        ([",Ill"], "no number"),
        (["95,Ill"], "between"),
        (["1,A", "2,B"], "conflict"),
    ],
)
def test_a_bad_override_holds_the_grade(tmp_path, cells, cause):
    override(tmp_path, *(f"ana,{name},{each}" for name in ("proof", "total") for each in cells))
    results, [problem] = regrade(tmp_path)
    assert results["ana"].override is None and cause in notes(results["ana"], True)
    assert any(note.holds for note in results["ana"].notes)
    assert total(marks_in(tmp_path), "ana").value is None and cause in problem


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("anna,proof,1,Ill", "names no student"),
        ("07,proof,1,Ill", "names no student"),
        (",proof,1,Ill", "names no student"),
        ("ana,,1,Ill", "proof, code, total"),
        ("cy,code,1,Ill", "has no graded code"),
    ],
)
def test_a_row_that_counts_for_nobody_is_reported(tmp_path, line, cause):
    override(tmp_path, line)
    _, [problem] = regrade(tmp_path, CLASS | {"cy": None})
    assert problem.startswith("overrides.csv, line 2") and cause in problem


def test_an_id_without_its_zeros_is_never_guessed(tmp_path):
    twins = {"007": "a", "7": "b"}
    override(tmp_path, "7,proof,1,Ill")
    with pytest.raises(UserError, match="Write '007 or '7"):
        regrade(tmp_path, twins)
    override(tmp_path, "'7,proof,1,Ill")
    assert [result.override for result in regrade(tmp_path, twins)[0].values()] == [None, 1]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xlsx", b"PK\x03\x04"),
        ("a.csv", b""),
        ("a.csv", b"student,exercise,points\nana,proof,1"),
        ("a.csv", b"student,mark\nana,1"),
        ("a.txt", b"Student\tExercise\tpoints\nana\tproof\t1"),
    ],
)
def test_an_unreadable_sheet_stops_the_run(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=name):
        regrade(tmp_path)


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@x", "\tx", "\rx", "  =1"])
def test_a_formula_is_guarded(text):
    assert cell(text) == f"'{text}"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("'=+-@\t\r a1", max_size=5))
def test_reading_undoes_the_guard(text):
    assert uncell(cell(text)) == text
