"""Whole classes, from a platform's download and export to the upload. All the people are fictional."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner
from staff.batch.layouts import write_zip
from support import EVALTREE

from treegrade.cli import main
from treegrade.staff.course.definition import Course

EXPORTS = Path(__file__).parent / "classes"
RIGHT, WRONG = EVALTREE, "def evaltree(*arguments):\n    return None\n"
LATE = 'due = "2025-03-04 23:59"\nlate = { percent_per_day = 10 }'


@pytest.fixture
def upload(tmp_path, monkeypatch):
    """Grades the work, by folder, and gives the uploaded grades in the export's order, and the output."""
    monkeypatch.chdir(tmp_path)
    others = [each.name for each in Course().assignment("ensembles").exercises if each.name != "evaltree"]

    def upload(export, work, column="Grade", terms=""):
        write_zip(tmp_path / "download.zip", {f"{name}/evaltree.py": code for name, code in work.items()})
        Path("course.toml").write_text(
            f'seed = "s"\ntime_zone = "Europe/London"\n[assignments.ensembles]\ndrop = {others}\n{terms}'
        )
        options = ["--gradebook", str(EXPORTS / f"{export}.csv"), "--out", "out", "--jobs", "1"]
        result = CliRunner().invoke(main, ["batch", "download.zip", *options], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        with open("out/upload/gradebook.csv", encoding="utf-8-sig", newline="") as file:
            return [row[column] for row in csv.DictReader(file)], result.output

    return upload


def moodle(*folders, ending="file"):
    return {f"{folder}_assignsubmission_{ending}": RIGHT for folder in folders}


def test_moodle_teams_whose_numbers_are_also_participants(upload):
    work = moodle("Owls_13") | {"Foxes_12_assignsubmission_file": WRONG}
    assert upload("moodle41-teams", work)[0] == ["5", "5", "0.00001", "0.00001"]


def test_moodle_teams_with_a_copy_for_each_member(upload):
    work = moodle("Group A-Ada Okafor_11", "Group A-Bo Lind_12", "Group B-Cy Marsh_13", ending="file_")
    assert upload("moodle40-teams", work)[0] == ["5", "5", "5"]


def test_a_personal_due_date_and_a_draft(upload):
    grades, output = upload(
        "moodle-override", moodle("Ada Okafor_11", "Bo Lind_12", "Cy Marsh_13"), terms=LATE
    )
    assert grades == ["5", "5", "5"]
    (flag,) = (line for line in output.splitlines() if "draft" in line)
    assert "cy@example.edu" in flag


def test_a_german_worksheet(upload):
    assert upload("moodle-german", moodle("Ada Okafor_11", "Bo Lind_12"), "Bewertung", LATE)[0] == ["5", "5"]


def test_brightspace_times_with_a_colon(upload):
    work = {
        "35247-46138 - Ada Okafor - Sep 3, 2019 10:05 PM": RIGHT,
        "35247-46138 - Ada Okafor - Sep 3, 2019 9:47 PM": WRONG,
        "35248-46138 - Bo Lind - Sep 3, 2019 9:47 PM": RIGHT,
    }
    assert upload("brightspace-colon", work, "ensembles Points Grade <Numeric MaxPoints:5>")[0] == ["5", "5"]
