"""The platform ends up with the scores that we computed, or no upload is written."""

import csv
import io
from datetime import datetime
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from staff.batch import exports
from staff.batch.layouts import write_folder
from staff.batch.term import FLAWED, RIGHT, Term

from treegrade.cli import main
from treegrade.staff.batch.gradebook.filling import fill
from treegrade.staff.batch.roster.reading import read_roster

LATE = 'due = "2027-03-01 23:59"\nlate.percent_per_day = 20\n'
TEAM_EXPORT = """Student,ID,SIS Login ID,Section,Group,ensembles (7)
Points Possible,,,,,5
Ada Okafor,4021,ada,A,Owls,
Bo Lind,4022,bo,A,Owls,
Cy Marsh,4023,cy,A,Foxes,
"""


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def import_worksheet(data, records):
    """Apply `data` to `records` by the rules of Moodle's `process_import_grades`."""
    for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"))):
        record, stated = records[row["Identifier"]], row["Last modified (grade)"]
        if stated == "-" or datetime.fromisoformat(stated) < record["modified"]:
            continue
        if float(row["Grade"] or 0):
            record["grade"] = round(float(row["Grade"]), 2)
        record["comment"] = row.get("Feedback comments", record["comment"])


def test_moodle_takes_every_grade_after_an_upload_of_feedback(tmp_path):
    roster = read_roster(exports.save(tmp_path / "export.csv", exports.moodle_worksheet()))
    record = {"grade": 9, "comment": "Typed since the export", "modified": datetime(2027, 3, 9)}
    records = {f"Participant {student.moodle}": dict(record) for student in exports.CLASS}
    import_worksheet(fill(roster, {0: 47.5, 1: 0, 2: None}, 50, None, "Trees").data, records)
    assert list(records.values()) == [record | {"grade": grade} for grade in (47.5, 0, 9)]


def test_one_members_override_needs_individual_grades_on_canvas(term):
    code = RIGHT["evaltree.py"]
    write_folder(
        term.folder / "subs",
        {"owls_4021_88000123_evaltree.py": code, "foxes_4023_88000124_evaltree.py": code},
    )
    options = "--gradebook", term.write("export.csv", TEAM_EXPORT)
    term.run(*options)
    assert term.gradebook() == {"ada": "5", "bo": "5", "cy": "5"}

    term.override("bo,total,2,Did not contribute")
    assert "the members of Owls do not all have the same final score" in term.run(*options, status=2)
    assert not (term.out / "upload/gradebook.csv").exists()

    term.course("graded_individually = true")
    term.run(*options)
    assert term.gradebook() == {"ada": "5", "bo": "2", "cy": "5"}


@pytest.mark.parametrize(
    ("applier", "expected"), [(None, None), ("treegrade", "4"), ("batch", "4"), ("platform", "5")]
)
def test_lateness_is_charged_once_on_canvas(term, applier, expected):
    term.course(LATE + (f'late.applied_by = "{applier}"' if applier else ""))
    term.hand_in("ada", RIGHT)
    times = term.write("times.csv", "Login,Submission Time\nada,2027-03-02 10:00\n")
    output = term.run("--gradebook", term.export("ada"), "--times", times, status=0 if expected else 2)
    if expected:
        assert term.gradebook() == {"ada": expected}
    else:
        assert "applied_by" in output
        assert not (term.out / "upload/gradebook.csv").exists()


def test_a_regrade_offers_a_zip_of_only_the_changed_feedback(term):
    def list_changes():
        paths = sorted(term.out.glob("upload/feedback-changed-after-*.zip"))
        return [[name.partition("_")[0] for name in ZipFile(path).namelist()] for path in paths]

    def submit(**works):
        names = {"ada": "ada_4021_88000123", "bo": "bo_4022_88000124", "cy": "cy_4023_88000125"}
        for student, files in works.items():
            term.write(f"subs/{names[student]}_evaltree.py", files["evaltree.py"])
        return term.run()

    assert "second upload" not in submit(ada=FLAWED, bo=FLAWED, cy=RIGHT)
    assert list_changes() == []
    assert "with the 1 that changed since" in submit(ada=RIGHT)
    assert list_changes() == [["ada"]]
    submit()
    assert list_changes() == [["ada"]]
    submit(bo=RIGHT)
    assert list_changes() == [["ada", "bo"], ["bo"]]


@pytest.mark.parametrize("has_group", [False, True])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Peñalver, Inés", "mac_roman"), ("Šťastný, Jiří", "cp1250"), ("王, 小啝", "gbk"), ("Zoë, Å", "cp1252")],
)
def test_cells_in_a_legacy_encoding_go_back_as_they_came(term, name, encoding, has_group):
    header, cell = (",Group", ",A") if has_group else ("", "")
    export = f"Student,ID,SIS Login ID,Section{header},ensembles (7)\nPoints Possible,,,{cell},5\n"
    export += f'"{name}",1,ada,A{cell},\n'
    term.hand_in("ada", RIGHT)
    output = term.run("--gradebook", term.write("export.csv", export.encode(encoding)))
    assert "is not Unicode, and was read as" in output and "has the export's own encoding" in output
    assert f'"{name}",1,ada,A,5' in (term.out / "upload/gradebook.csv").read_text(encoding)


@pytest.mark.parametrize("applier", [None, "treegrade", "batch", "platform"])
def test_no_autograder_charges_lateness_on_only_part_of_the_points(term, applier):
    stated = f'late.applied_by = "{applier}"' if applier else ""
    term.course(f"staff_share = {{ evaltree = 0.4 }}\n{LATE}{stated}")
    path = term.folder / "autograder.zip"
    result = CliRunner().invoke(main, ["gradescope", str(path), "--course", str(term.folder / "course.toml")])
    assert path.exists() == (applier in ("batch", "platform"))
    assert path.exists() or 'Add applied_by = "batch"' in result.output
