"""No default of `treegrade batch` writes a wrong grade, loses a file or leaks. The students are fictional."""

import shutil
import zipfile
from pathlib import Path

import pytest
from staff.batch.term import FLAWED, RIGHT, Term, rows_of

pytestmark = pytest.mark.slow

MARKED = "staff_share.evaltree = 0.4"
LATE = 'due = "2025-03-04 23:59"\nlate.percent_per_day = 10\nlate.applied_by = "treegrade"\n'
TEAM = """\
submission_1:
  :submitters:
  - {":name": Ada, ":email": ada@example.edu}
  - {":name": Bo, ":email": bo@example.edu}
  :created_at: 2025-03-09 12:00:00.000000000 Z
"""


@pytest.fixture
def term(tmp_path):
    term = Term(tmp_path)
    term.hand_in("ada", FLAWED)
    term.hand_in("cy", RIGHT)
    return term


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["results/exam.json", "grades.csv", "index.html", "reports/ada.html"])
def test_a_file_of_the_users_is_never_replaced(term, name):
    own = term.write(f"out/{name}", "mine")
    for _ in range(2):
        assert f"out/{name}".removesuffix("/exam.json") in term.run(status=2)
    assert own.read_text() == "mine"


def test_files_beside_ours_stay_and_ours_go_when_out_of_date(term):
    names = (
        "reports/midterm.html",
        "feedback/ada-annotated.html",
        "upload/gradebook.old",
        "similarity/students/cy/n",
    )
    own = [term.write(f"out/{name}", name) for name in names]
    term.run("--gradebook", term.export("ada", "cy"))
    own.append(term.write("out/feedback/cy.html", term.feedback("cy") + "Well done"))
    before = {path: path.read_bytes() for path in own}
    assert "was edited" in term.run(status=2)
    shutil.move(term.folder / "subs/cy", term.folder / "subs/di")
    term.run()
    assert before.items() <= files_under(term.out).items()
    assert not (term.out / "reports/cy.html").exists() and not (term.out / "upload/gradebook.csv").exists()
    assert zipfile.ZipFile(term.out / "upload/feedback.zip").namelist() == ["ada.html", "di.html"]


@pytest.mark.parametrize("out", ["subs", "subs/ada"])
def test_the_output_is_not_mixed_with_submissions(term, out):
    before, term.out = files_under(term.folder), term.folder / out
    assert "another folder for --out" in term.run(status=2)
    assert files_under(term.folder) == before


def test_an_output_among_the_submissions_is_no_student(term):
    for name in ("graded", "again"):
        term.out = term.folder / "subs" / name
        term.run()
        assert term.grades() == {"ada": "4", "cy": "5"}


def test_only_neither_replaces_whole_grades_nor_fills_a_gradebook(term):
    term.run("--gradebook", export := term.export("ada", "cy"))
    before = files_under(term.out)
    assert "--only" in term.run("--gradebook", export, "--only", "evalforest", status=2)
    assert files_under(term.out) == before
    term.out = term.folder / "other"
    assert "--only" in term.run("--gradebook", export, "--only", "evaltree", status=2)
    assert term.grades() == {"ada": "4", "cy": "5"} and not list(term.out.glob("upload/gradebook*"))


def test_a_roster_that_is_no_gradebook_cannot_be_given_as_one(term):
    roster = term.write("roster.csv", "name,login\nAda,ada\nCy,cy\n")
    term.run("--roster", roster)
    assert "not a gradebook" in term.run("--gradebook", roster, status=2)


def test_an_output_folder_knows_its_course(term, tmp_path_factory, monkeypatch):
    term.course("points.evaltree = 10")
    term.run()
    monkeypatch.chdir(elsewhere := tmp_path_factory.mktemp("elsewhere"))
    Path("course.toml").write_text("[assignments.concepts]")
    assert "run this time: 0" in term.run(course=False)
    shutil.move(term.folder, elsewhere / "moved")
    term.folder, term.out = elsewhere / "moved", elsewhere / "moved/out"
    term.run(course=False)
    assert term.grades() == {"ada": "8", "cy": "10"}
    (term.folder / "course.toml").unlink()
    assert "--course" in term.run(course=False, status=2)


@pytest.mark.parametrize("exercise", ["evaltree", "total"])
@pytest.mark.parametrize("is_read_first", [True, False])
def test_an_override_of_earlier_work_must_be_confirmed(term, exercise, is_read_first):
    options = "--gradebook", term.export("ada", "cy")
    term.run(*options)
    term.override(f"ada,{exercise},2,Copied")
    if is_read_first:
        term.run(*options)
        assert term.gradebook() == {"ada": "2", "cy": "5"}
    term.hand_in("ada", RIGHT)
    for _ in range(2):
        assert "has since changed" in term.run(*options)
        assert term.gradebook() == {"cy": "5"} and term.grades("status")["ada"] == "held back"
        assert not (term.out / "feedback/ada.html").exists()
    [row] = rows_of(term.out / "marks/overrides-2.csv")
    assert (row["earlier override"], row["earlier reason"]) == ("2", "Copied")
    term.type_in("overrides-2.csv", "ada", override="3", reason="Less so")
    term.run(*options)
    assert term.gradebook()["ada"] == "3"


@pytest.mark.parametrize("line", ["ada,evaltree,50,Ill", "ada,evaltre,5,Ill", "ada,total,5,"])
def test_an_override_that_cannot_count_holds_the_grade(term, line):
    term.override(line)
    term.run("--gradebook", term.export("ada", "cy"))
    assert term.gradebook() == {"cy": "5"} and "mine.csv, line 2" in term.grades("flags")["ada"]


def test_a_name_that_fits_nobody_withholds_the_gradebook_unless_they_have_left(term):
    term.override("bo,total,3,Oral")
    assert "names no student" in term.run("--gradebook", term.export("ada", "cy"), status=2)
    term.run("--gradebook", term.export("ada", "bo", "cy"))
    assert "has left" in term.run("--gradebook", term.export("ada", "cy"))
    term.course('excused.adda = ["evaltree"]')
    assert "'adda'" in term.run("--gradebook", term.export("ada", "cy"), status=2)


def test_rows_of_a_removed_directory_are_reported_and_never_inherited(term):
    term.course(MARKED)
    term.run()
    term.type_in("marks.csv", "ada", mark="1", comment="See me")
    term.override("cy,total,2,was in hospital")
    term.run()
    for old, new in ("ada", "eve"), ("cy", "di"):
        shutil.move(term.folder / "subs" / old, term.folder / "subs" / new)
    for _ in range(2):
        output = " ".join(term.run().split())
        assert all(f"'{name}' names no student. Their directory is gone" in output for name in ("ada", "cy"))
        assert term.grades("status") == {"di": "awaiting marks", "eve": "awaiting marks"}
        assert "hospital" not in term.feedback("di") and "See me" not in term.feedback("eve")

    term.type_in("marks.csv", "ada", student="eve")
    term.override("di,total,2,was in hospital")
    assert "names no student" not in term.run()
    assert term.grades() == {"di": "2", "eve": "3.4"}


def test_a_new_submitter_of_the_same_submission_inherits_nothing(tmp_path):
    term = Term(tmp_path)
    term.hand_in("submission_1", FLAWED)
    term.override("ada@example.edu,total,1,was in hospital")
    for absent in ("Bo", "Ada"):
        lines = (line for line in TEAM.splitlines(True) if absent not in line)
        term.write("subs/submission_metadata.yml", "".join(lines))
        output = term.run()
    [(student, score)] = term.grades().items()
    assert score == "4" and "hospital" not in term.feedback(student) and "has left" in output


def test_marks_follow_an_id_when_the_login_changes(term):
    term.run("--gradebook", term.export("ada", "cy"))
    term.override("ada,total,1,Oral")
    term.run("--gradebook", term.export("ada", "cy"))
    shutil.move(term.folder / "subs/ada", term.folder / "subs/amy")
    term.run("--gradebook", term.export("amy", "cy"))
    assert term.gradebook() == {"amy": "1", "cy": "5"}


@pytest.fixture(params=["team", "partner", "both hand in"])
def pair(request, tmp_path):
    """Ada and Bo, with work that is five days late."""
    term = Term(tmp_path)
    if request.param == "team":
        term.hand_in("submission_1", FLAWED)
        term.write("subs/submission_metadata.yml", TEAM)
    else:
        term.hand_in("ada", FLAWED | {"partners.txt": "bo"})
        term.hand_in("bo" if request.param == "both hand in" else "cy", FLAWED | {"partners.txt": "ada"})
        if request.param == "partner":
            term.hand_in("cy", RIGHT)
    times = term.write(
        "times.csv", "login,time\n" + "".join(f"{each},2025-03-09 12:00\n" for each in ("ada", "bo", "cy"))
    )

    def run(*logins):
        term.run("--gradebook", term.export(*logins or ("ada", "bo"), "cy"), "--times", times)
        return [term.gradebook().get(each) for each in ("ada", "bo")]

    return term, run


@pytest.mark.parametrize("named", ["ada", "bo"])
def test_an_override_belongs_to_all_authors_and_its_reason_to_one(pair, named):
    term, run = pair
    term.override(f"{named},evaltree,1,was in hospital")
    assert run("ada", "bo") == run("bo", "ada") == ["1", "1"]
    assert [each for each in ("ada", "bo") if "hospital" in term.feedback(each)] == [named]


@pytest.mark.parametrize(("named", "other"), [("ada", "bo"), ("bo", "ada")])
def test_a_group_has_its_latest_deadline_and_is_not_told_whose(pair, named, other):
    term, run = pair
    term.course(f'{LATE}extensions.{named} = "2025-03-08 13:37"\nexcused.{named} = ["evaltree"]')
    assert run() == ["4.5", "4.5"]
    assert "Excused" in term.feedback(named) and "10%" in term.feedback(other)
    assert "Excused" not in term.feedback(other) and "13:37" not in term.feedback(other)
    assert "13:37" in (term.out / f"reports/{other}.html").read_text("utf-8")


def test_a_pair_waits_until_both_its_works_are_marked(term):
    term.course(MARKED)
    term.hand_in("ada", FLAWED | {"partners.txt": "cy"})
    term.hand_in("cy", RIGHT | {"partners.txt": "ada"})
    options = "--gradebook", term.export("ada", "cy")
    term.run(*options)
    term.type_in("marks.csv", "ada", mark="1")
    term.run(*options)
    assert term.gradebook() == {}
    term.type_in("marks.csv", "cy", mark="2")
    term.run(*options)
    assert term.gradebook() == {"ada": "5", "cy": "5"}


def test_any_document_reaches_the_marker(term):
    term.course(MARKED)
    names = ["hw6_proofs.pdf", "written (1).pdf", "Proof.DOCX", "scans/IMG_1.jpeg", "notes.txt", "written.md"]
    names += ["proof.goodnotes", "proof", "answers.txt"]
    for number, name in enumerate(names):
        term.hand_in(
            f"s{number}", {name: f"proof {number} " * 40_000} | ({"other.py": "x = 1"} if number else {})
        )
    term.hand_in("blank", {"other.py": "x = 1", "partners.txt": "", "data/points.txt": "1 2"})
    term.run()
    statuses, page = term.grades("status"), (term.out / "answers/evaltree.html").read_text("utf-8")
    assert statuses["blank"] == "graded"
    for number, name in enumerate(names):
        [copy] = term.out.glob(f"answers/documents/s{number}/*")
        assert statuses[f"s{number}"] == "awaiting marks" and f"proof {number}" in copy.read_text()
        assert f"Open {Path(name).name if number != 3 else name}" in page


def test_work_that_may_lie_in_an_unread_file_is_held(term):
    term.hand_in("ada", {"other.py": "x = 1", "rest.rar": "Rar!"})
    term.hand_in("cy", RIGHT | {"data.rar": "Rar!"})
    term.run()
    assert term.grades() == {"ada": "", "cy": "5"} and "rest.rar" in term.grades("flags")["ada"]


def test_grades_open_rightly_in_a_spreadsheet(term):
    term.hand_in("007", RIGHT)
    term.run("--roster", term.write("roster.csv", 'name,login\n"Zoë\x1b[31m\nA\x07",ada\n'))
    data = (term.out / "grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf") and data.decode("utf-8-sig").replace("\r\n", "").isprintable()
    assert term.grades("name")["ada"].startswith("Zoë") and "'007" in term.grades()


def test_a_proof_under_another_heading_reaches_the_marker(term):
    term.course(MARKED)
    term.hand_in(
        "ada", {"other.py": "x = 1", "written.md": "## evaltree\n\n## 1a. kl_divergence\nBoth proofs"}
    )
    term.run()
    assert term.grades("status")["ada"] == "awaiting marks"
    assert "Both proofs" in next(term.out.glob("answers/documents/ada/*")).read_text()


def test_code_that_python_cannot_open_is_held(term):
    term.hand_in("ada", {"evaltree.py": RIGHT["evaltree.py"].encode("utf-16-le")})
    term.run()
    assert term.grades() == {"ada": "", "cy": "5"}


def test_a_newcomer_with_a_leavers_files_inherits_nothing(term):
    term.course('excused.ada = ["evaltree"]')
    term.override("ada,total,5,was in hospital")
    term.run("--gradebook", term.export("ada", "cy"))
    shutil.move(term.folder / "subs/ada", term.folder / "subs/di")
    term.run("--gradebook", term.export("di", "cy"))
    assert term.gradebook()["di"] == "4" and "hospital" not in term.feedback("di")


def test_a_teammate_keeps_a_leavers_override_but_not_their_total_or_reasons(tmp_path):
    term = Term(tmp_path)
    term.hand_in("submission_1", FLAWED)
    term.write("subs/submission_metadata.yml", TEAM)
    term.override("bo,evaltree,3,was in hospital", "bo,total,1,was in hospital")
    term.run("--gradebook", term.export("ada", "bo"))
    assert term.gradebook() == {"ada": "3", "bo": "1"}
    term.write(
        "subs/submission_metadata.yml", "".join(line for line in TEAM.splitlines(True) if "Bo" not in line)
    )
    term.run("--gradebook", term.export("ada"))
    assert term.gradebook() == {"ada": "3"} and "hospital" not in term.feedback("ada")


@pytest.mark.parametrize("exercise", ["evaltree", "total"])
def test_an_override_must_be_confirmed_once_the_points_change(term, exercise):
    term.run()
    term.override(f"ada,{exercise},5,Appeal")
    term.course("points.evaltree = 20")
    assert "out of 5, not 20" in term.run() and term.grades()["ada"] == ""
    term.type_in("overrides-2.csv", "ada", override="20", reason="Appeal")
    term.run()
    assert term.grades()["ada"] == "20"
    term.override(f"ada,{exercise},18,On second thoughts")
    assert "conflict" in term.run() and term.grades()["ada"] == ""


@pytest.mark.parametrize("route", ["new folder", "typo", "partner"])
def test_no_detour_lets_an_override_cap_new_work(term, route):
    if route == "partner":
        term.hand_in("ada", FLAWED | {"partners.txt": "cy"})
        term.hand_in("cy", FLAWED | {"partners.txt": "ada"})
    term.run()
    term.override(f"{'adda' if route == 'typo' else 'ada'},total,2,Effort")
    term.run()
    term.hand_in(*("cy", RIGHT | {"partners.txt": "ada"}) if route == "partner" else ("ada", RIGHT))
    if route == "new folder":
        shutil.copytree(term.out / "marks", term.folder / "new/marks")
        term.out = term.folder / "new"
    elif route == "typo":
        term.run()
        term.override("ada,total,2,Effort")
    term.run()
    assert term.grades("status")["ada"] == "held back"


def test_a_pair_cannot_evade_an_override_with_its_other_work(term):
    term.hand_in("ada", RIGHT | {"partners.txt": "cy", "notes.py": ""})
    term.hand_in("cy", RIGHT | {"partners.txt": "ada"})
    term.override("ada,evaltree,1,Copied")
    term.run()
    assert term.grades() == {"ada": "", "cy": ""}
    term.override("ada,evaltree,1,Copied", "cy,evaltree,1,Copied")
    term.run()
    assert term.grades() == {"ada": "1", "cy": "1"}


def test_another_class_s_export_gives_no_gradebook(term):
    assert "this class's export" in term.run("--gradebook", term.export("xi", "yu"), status=2)
