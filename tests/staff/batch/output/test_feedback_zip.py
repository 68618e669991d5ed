"""Who gets which page when a platform takes the zip. All the people are fictional."""

import io
import re
from zipfile import ZipFile

import pytest
from staff.batch import layouts
from staff.batch.layouts import ADA, BO, write_folder, zipped
from staff.batch.term import FLAWED, RIGHT, Term

from treegrade.staff.batch.downloads import open_download

CODE = RIGHT["evaltree.py"]
WORKSHEET = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade\n" + "".join(
    f"Participant {number},{name},{name[:2].lower()}@example.edu,Submitted for grading,{team},,5\n"
    for number, name, team in [(11, "Ada Okafor", "Owls"), (12, "Bo Lind", "Owls"), (13, "Cy Marsh", "Foxes")]
)


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def hand_back(term, download, roster=None):
    """The zip's pages by name, and what the command said."""
    write_folder(term.folder / "subs", download)
    said = term.run(*["--roster", term.write("roster.csv", roster)] if roster else [])
    with ZipFile(term.out / "upload/feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, said


def separately(term):
    return {path.stem: path.read_text("utf-8") for path in term.out.glob("upload/separately/*")}


def canvas_export(*rows, more=""):
    return f"Student,ID,SIS Login ID,Section{more}\n" + "\n".join(rows)


@pytest.mark.parametrize(
    ("platform", "name", "advice"),
    [
        ("Canvas", "okaforada_4021_88000123_feedback.html", "Re-Upload Submissions"),
        ("Moodle", "Ada Okafor_4021_assignsubmission_file_feedback.html", "multiple feedback files"),
        ("Brightspace", "4021-88120 - Ada Okafor - Mar 4, 2025 115 PM/feedback.html", "unconfirmed"),
        ("Blackboard", "aokafor.html", "no bulk upload is known for Blackboard"),
        ("Gradescope", "aokafor@example.edu.html", "no bulk upload is known for Gradescope"),
        ("folders", "aokafor.html", "names no platform"),
    ],
)
def test_each_platform_s_names(term, platform, name, advice):
    pages, said = hand_back(term, layouts.LAYOUTS[platform]({ADA: RIGHT, BO: FLAWED}))
    assert b"5 / 5" in pages.pop(name)
    assert [b"4 / 5" in page for page in pages.values()] == [True]
    assert advice in said and str(term.out / "upload/feedback.zip") in said


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("team_7_LATE_40210_8801230_a.py", "team_40210_8801230_feedback.html"),
        ("12_40210_8801230_a.py", "student_40210_8801230_feedback.html"),
        ("LATE_anon_x7Kq2_8801230_a.py", "anon_x7Kq2_8801230_feedback.html"),
        ("Ada_1_assignsubmission_file_/a.py", "Ada_1_assignsubmission_file_feedback.html"),
        ("ao_Ada_1_assignsubmission_file_a.py", "ao Ada_1_assignsubmission_file_feedback.html"),
        ("Default group_assignsubmission_file/a.py", ""),
        ("1-2 - Ada - Mar 4, 2025 915 PM - a.py", "1-2 - Ada - Mar 4, 2025 915 PM/feedback.html"),
    ],
)
def test_a_name_holds_no_number_that_could_pass_for_an_id(tmp_path, file, name):
    classmate = {"lind_40220_8801240_a.py": CODE} if "_8801230_" in file else {}
    with open_download(write_folder(tmp_path, {file: CODE} | classmate)) as download:
        assert name in [handin.return_name for handin in download.handins]


def test_canvas_gets_no_name_whose_id_is_in_doubt(tmp_path):
    with open_download(write_folder(tmp_path, {"ada_40210_40220_8801230_a.py": CODE})) as download:
        assert [handin.return_name for handin in download.handins] == [""]


def test_canvas_answers_a_zip_with_a_zip_as_it_keeps_the_upload_s_name(term):
    pages, said = hand_back(term, layouts.canvas({ADA: {"handin.zip": zipped(RIGHT), "notes.txt": "Hi"}}))
    inner = ZipFile(io.BytesIO(pages["okaforada_4021_88000123_feedback.zip"]))
    assert b"5 / 5" in inner.read("feedback.html") and "save it as" not in said


def test_only_staff_s_reports_link_to_the_class(term):
    pages, _ = hand_back(term, layouts.folders({ADA: RIGHT, BO: RIGHT}))
    assert 'href="../index.html"' in (term.out / "reports/aokafor.html").read_text("utf-8")
    for page in (term.feedback("aokafor"), pages["aokafor.html"].decode()):
        assert not re.search('href="(?!#|data:)', page)


def test_unfinished_feedback_stays_out(term):
    term.course("staff_share.evaltree = 0.4")
    term.override("aokafor,evaltree,3,Oral exam")
    pages, said = hand_back(term, layouts.folders({ADA: RIGHT, BO: RIGHT}))
    assert list(pages) == ["aokafor.html"]
    assert "1 student stays out" in said and f"treegrade review {term.out}" in said


def test_a_moodle_team_gets_one_page_without_private_reasons(term):
    term.override("ad@example.edu,evaltree,4,Illness", "bo@example.edu,total,1,Misconduct")
    work = {f"{team}_assignsubmission_file/evaltree.py": CODE for team in ("Owls_13", "Foxes_12")}
    pages, said = hand_back(term, work, WORKSHEET)
    owls = pages["Owls_13_assignsubmission_file_feedback.html"].decode()
    assert "Ada Okafor, Bo Lind" in owls and "4 / 5" in owls
    assert not re.search("Illness|Misconduct|1 / 5|total that staff set|Marsh", owls)
    own = {student: re.findall("Illness|Misconduct", page) for student, page in separately(term).items()}
    assert own == {"ad@example.edu": ["Illness"], "bo@example.edu": ["Misconduct"]}
    assert len(pages) == 2 and "2 students" in said


def test_older_moodle_gives_each_member_their_own_page(term):
    term.override("bo@example.edu,total,1,Misconduct")
    names = "Owls-Ada Okafor_11", "Owls-Bo Lind_12"
    pages, _ = hand_back(
        term, {f"{name}_assignsubmission_file_/evaltree.py": CODE for name in names}, WORKSHEET
    )
    assert [b"Misconduct" in pages[f"{name}_assignsubmission_file_feedback.html"] for name in names] == [
        False,
        True,
    ]
    assert not separately(term)


@pytest.mark.parametrize(
    ("files", "roster"),
    [
        (
            ["owls_4021_880123"],
            canvas_export("Ada Okafor,4021,ada,A,Owls", "Bo Lind,4022,bo,A,Owls", more=",Group"),
        ),
        (["owls_4021_880123"], canvas_export("Ada Okafor,4021,ada,A", "Bo Lind,4022,bo,A")),
        (
            ["okaforada_4021_880123", "lindbo_4022_880123"],
            canvas_export("Ada Okafor,4021,ada,A", "Bo Lind,4022,bo,A"),
        ),
    ],
    ids=["members listed", "members unknown", "graded one by one"],
)
def test_canvas_sends_a_group_s_file_to_all_members_so_it_holds_nothing_private(term, files, roster):
    term.override("ada,total,1,Misconduct")
    pages, _ = hand_back(term, {f"{name}_evaltree.py": CODE for name in files}, roster)
    (page,) = pages.values()
    assert b"Misconduct" not in page and b"1 / 5" not in page
    assert list(separately(term)) == ["ada"] and "Misconduct" in separately(term)["ada"]


@pytest.mark.parametrize("both_submit", [False, True])
def test_a_partner_s_page_never_goes_to_the_one_whose_work_counts(term, both_submit):
    term.override("bo,total,2,Misconduct")
    work = {ADA: RIGHT | {"partners.txt": "bo"}} | (
        {BO: FLAWED | {"partners.txt": "ada"}} if both_submit else {}
    )
    roster = canvas_export("Ada Okafor,4021,ada,A", "Bo Lindqvist,4022,bo,A")
    pages, _ = hand_back(term, layouts.canvas(work), roster)
    told = {name.split("_")[1]: b"Misconduct" in page for name, page in pages.items()}
    assert told == ({"4021": False, "4022": True} if both_submit else {"4021": False})
    assert list(separately(term)) == ([] if both_submit else ["bo"])
