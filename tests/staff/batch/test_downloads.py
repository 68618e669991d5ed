"""Every layout of a class's download. All the people are fictional."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import pytest
from staff.batch import layouts
from staff.batch.layouts import ADA, BO, CHEN, TIME, wrapped, write_folder, write_zip, zipped

from treegrade.errors import UserError
from treegrade.intake import NotASubmission, limits
from treegrade.staff.batch.downloads import open_download
from treegrade.staff.batch.model import Person

CODE = b"x = 1\n"
FILES = {"id3tree.py": CODE}
WORK = {who: {"id3tree.py": f"x = {who.number}".encode(), "partners.txt": b"-"} for who in (ADA, BO, CHEN)}
VARIANTS = [
    ("folders", layouts.folders, "login", None),
    ("Canvas", layouts.canvas, "canvas", None),
    *(("Moodle", partial(layouts.moodle, joint=joint), "moodle", None) for joint in ("/", "_/", "_")),
    ("Blackboard", layouts.blackboard, "login", TIME),
    *(("Brightspace", partial(layouts.brightspace, joint=j), "brightspace", TIME) for j in ("/", " - ")),
    ("Gradescope", layouts.gradescope, "sis", TIME.replace(tzinfo=UTC)),
]


@pytest.fixture(params=[write_folder, write_zip])
def opened(request, tmp_path):
    def open_files(files):
        manager = open_download(request.param(tmp_path / "class", files))
        download = manager.__enter__()
        request.addfinalizer(lambda: manager.__exit__(None, None, None))
        return download

    return open_files


def flags(holder):
    return " ".join(note.text for note in holder.notes if note.flag)


def holds(handin):
    return " ".join(note.text for note in handin.notes if note.holds)


def people(download):
    return [person for handin in download.handins for person in handin.submitters]


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize(("platform", "layout", "kind", "time"), VARIANTS)
def test_each_student_gets_their_own_files(opened, platform, layout, kind, time, wrap):
    files = layout(WORK)
    if wrap:
        files = wrapped(files, "hw 1/all") | {"__MACOSX/hw 1/._all": b"", "hw 1/.DS_Store": b""}
    download = opened(files | {"notes.pdf": b""})
    assert (download.platform, download.strays) == (platform, ("notes.pdf",))
    ids = {who: {"login": who.login, "sis": who.sis}.get(kind, str(who.number)) for who in WORK}
    assert {each.submitters[0].ids[kind]: each.read().files for each in download.handins} == {
        ids[who]: WORK[who] for who in WORK
    }
    for handin in download.handins:
        assert (handin.time, handin.notes, handin.read()) == (time, (), handin.read())


@pytest.mark.parametrize("layout", layouts.LAYOUTS.values())
def test_namesakes_stay_apart_and_a_damaged_zip_keeps_its_owner(opened, layout):
    namesake = replace(ADA, login="zokafor", number=4099)
    good, bad = opened(layout({ADA: {"hw.zip": zipped(FILES)}, namesake: {"hw.zip": b"cut"}})).handins
    assert good.read().files == FILES
    with pytest.raises(NotASubmission, match="damaged"):
        bad.read()


@pytest.mark.parametrize("layout", layouts.LAYOUTS.values())
def test_a_key_survives_new_classmates(tmp_path, layout):
    with open_download(write_zip(tmp_path / "1.zip", wrapped(layout({BO: FILES}), "class"))) as first:
        (handin,) = first.handins
    with open_download(write_zip(tmp_path / "2.zip", layout(WORK))) as second:
        assert {each.key: each.submitters for each in second.handins}[handin.key] == handin.submitters


def test_a_student_may_be_a_folder_an_archive_or_a_file(opened):
    files = {
        "a/x.py": CODE,
        "b.zip": zipped(FILES),
        "c.py": CODE,
        "cvs/": b"",
        "e.tar.gz": b"",
        "cart.py": CODE,
    }
    download = opened(files)
    assert people(download) == [Person(name, {"login": name}) for name in ("a", "b", "c", "cvs", "e")]
    assert download.strays == ("cart.py",)
    assert [[*each.read().files.values()] for each in download.handins[:3]] == [[CODE]] * 3
    for handin, cause in zip(
        download.handins[3:], ["no Python or MATLAB file", "tar.gz archive"], strict=True
    ):
        with pytest.raises(NotASubmission, match=cause):
            handin.read()


def test_keys_are_distinct_and_safe_on_any_system(tmp_path):
    names = ["Ada", "ada", "a:b", "a?b", "CON", "dot.", "é" * 200, "e\u0301", "\xe9", "<script>"]
    files = {f"{name}/x.py": CODE for name in names} | {"ada.py": CODE}
    with open_download(write_zip(tmp_path / "class.zip", files)) as download:
        keys = {handin.key.casefold() for handin in download.handins}
        assert sum("kept apart" in flags(handin) for handin in download.handins) == 5
    assert len(keys) == len(files)
    for key in keys:
        assert not set(key) & set('<>:?"') and key != "con" and key[-1] != "." and len(key.encode()) < 160


def test_numbers_in_a_file_per_student_are_not_canvas_ids(opened):
    download = opened({"hw_1_2_ada.py": CODE, "hw_1_2_bo.py": CODE})
    assert [handin.key for handin in download.handins] == ["hw_1_2_ada", "hw_1_2_bo"]


@pytest.mark.parametrize(
    ("file", "name", "user", "kept"),
    [
        ("team_1_4030_880200_tree.py", "team_1", "4030", "tree.py"),
        ("lee3_4030_880200_1_2_tree.py", "lee3", "4030", "1_2_tree.py"),
        ("lee_4030_880200_20250304_tree.py", "lee", "4030", "20250304_tree.py"),
        ("शर्मा_4030_880200_my tree.py", "शर्मा", "4030", "my tree.py"),
        ("group_12_LATE_4030_880200_tree-1.py", "group_12", "4030", "tree-1.py"),
        ("LATE_anon_aB3x9_880200_tree.py", "anon-aB3x9", None, "tree.py"),
    ],
)
def test_canvas_names(opened, file, name, user, kept):
    download = opened({"zed_4021_880123_tree.py": CODE, file: CODE})
    (handin,) = (each for each in download.handins if each.key != "canvas-4021")
    assert handin.submitters == (Person(name, {"canvas": user} if user else {}),)
    assert list(handin.read().files) == [kept]
    assert ["late" in note.text for note in handin.notes] == [True] * ("LATE" in file)


def test_a_tied_canvas_id_holds_the_grade(opened):
    files = {"zed_4021_8801_a.py": CODE, "lee_4030_4031_8802_a.py": CODE}
    assert "may be 4030 or 4031" in holds(opened(files).handins[1])


def test_a_students_other_file_shows_their_canvas_id(opened):
    files = {"lee_4030_4031_8802_a.py": CODE, "lee_4030_8803_b.py": CODE}
    (handin,) = opened(files).handins
    assert (len(handin.read().files), handin.notes) == (2, ())


def test_canvas_marks_of_repeated_names_do_not_hide_documents(opened):
    files = FILES | {"partners-2.txt": b"bo", "written-0b9e4c1a-77aa-4c0e-9d3b-123456789012.pdf": b"%PDF"}
    (handin,) = opened(layouts.canvas({ADA: files})).handins
    assert set(handin.read().files) == {"id3tree.py", "partners.txt", "written.pdf"}


@pytest.mark.parametrize(
    "files",
    [
        {"okaforada_LATE_4021_text.html": b"x = 1"},
        {"Ada Okafor_4021_assignsubmission_onlinetext_/onlinetext.html": b"x = 1"},
        layouts.blackboard({ADA: {}}),
    ],
)
def test_a_text_entry_is_listed_with_its_cause(opened, files):
    (handin,) = opened(files).handins
    with pytest.raises(NotASubmission, match=r"text.*with no file"):
        handin.read()


def test_moodles_online_text_leaves_the_files_beside_it_alone(opened):
    text = {"Ada Okafor_4021_assignsubmission_onlinetext/onlinetext.html": b"<p>By induction.</p>"}
    (handin,) = opened(layouts.moodle({ADA: {"hw.zip": zipped(FILES)}}) | text).handins
    assert list(handin.read().sources.values()) == [CODE]


def test_a_moodle_team_has_no_participant_number(opened):
    files = {f"{team}_assignsubmission_file/a.py": CODE for team in ("Default group_", "Oaks_12")}
    assert people(opened(files)) == [Person("Default group"), Person("Oaks")]


@pytest.mark.parametrize("layout", [layouts.blackboard, layouts.brightspace])
@pytest.mark.parametrize("pack", [dict, lambda files: {"hw.zip": zipped(files)}])
def test_the_latest_attempt_counts_and_what_it_lacks_is_flagged(opened, layout, pack):
    early, late = (replace(ADA, time=TIME.replace(hour=hour)) for hour in (13, 22))  # 115 PM, 1015 PM.
    (handin,) = opened(layout({late: pack(FILES), early: pack({"id3tree.py": "", "cart.py": ""})})).handins
    assert (handin.time, handin.read().files) == (late.time, FILES)
    assert "lacks cart.py from" in holds(handin)


@pytest.mark.parametrize(
    ("first", "second", "lost"),
    [
        ({"written.pdf": b"%PDF"}, FILES, "written.pdf"),
        (FILES, {"written.pdf": b"%PDF"}, "id3tree.py"),
        ({"a.zip": zipped(FILES)}, {"b.zip": zipped(FILES)}, ""),
        (FILES | {"model.pkl": b""}, {"b.zip": zipped(FILES)}, ""),
    ],
)
def test_only_lost_work_holds_a_grade(opened, first, second, lost):
    later = replace(ADA, time=TIME.replace(hour=22))
    (handin,) = opened(layouts.brightspace({ADA: first, later: second})).handins
    assert f"lacks {lost} from" in holds(handin) if lost else not flags(handin)


def test_blackboard_without_a_receipt(opened):
    files = layouts.blackboard({ADA: FILES, BO: FILES})
    del files[next(name for name in files if BO.login in name and name.endswith(".txt"))]
    _, handin = opened(files).handins
    assert handin.submitters[0].ids == {"login": BO.login}
    assert "No receipt" in flags(handin)


@pytest.mark.parametrize(
    ("who", "ids"),
    [
        ("aokafor Ada Okafor", {"login": "aokafor"}),
        ("aokafor - Ada Okafor", {"login": "aokafor"}),
        ("Ada Okafor - 0012345", {"sis": "0012345"}),
    ],
)
def test_brightspace_site_variants(opened, who, ids):
    (handin,) = opened({f"30417-88120 - {who} - Mar 4, 2025 1205 AM - my - tree.py": CODE}).handins
    assert handin.submitters == (Person("Ada Okafor", {"brightspace": "30417"} | ids),)
    assert (handin.time, list(handin.read().files)) == (datetime(2025, 3, 4, 0, 5), ["my - tree.py"])


@pytest.mark.parametrize(
    "time",
    [
        *(f"Mar 4, 2025 {clock}" for clock in ("815 PM", "8:15 PM", "8_15 PM", "8 15 pm", "2015", "20:15")),
        *("4. März 2025 20:15", "04.03.2025 2015", "4 mars 2025 20 h 15", "2025-03-04 2015"),
        *("4 de marzo de 2025 2015", "4 mar 2025 815 p. m."),
    ],
)
def test_brightspace_times(tmp_path, time):
    with open_download(write_zip(tmp_path / "a.zip", {f"30417-88120 - Ada - {time}/a.py": CODE})) as download:
        assert download.handins[0].time == datetime(2025, 3, 4, 20, 15)


@pytest.mark.parametrize("day", ["{} maaliskuuta 2025", "0{}_03_2025"])
def test_attempts_in_an_unknown_order_hold_the_grade(opened, day):
    (handin,) = opened({f"30417-88120 - Ada - {day.format(n)} 2115/a.py": CODE for n in (4, 5)}).handins
    assert "which attempt is the latest" in holds(handin)


def test_gradescope_groups_and_folders_that_do_not_match_records(opened):
    files = layouts.gradescope({(ADA, BO): FILES, CHEN: {}}) | {
        "assignment_5150_export/submission_9/a.py": CODE
    }
    download = opened(files)
    group, absent = download.handins
    assert [person.ids["sis"] for person in group.submitters] == ["000004021", "000004022"]
    assert download.strays == ("assignment_5150_export/submission_9/",)
    with pytest.raises(NotASubmission, match="no folder submission_7002"):
        absent.read()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no submissions"),
        ({"id3tree.py": CODE, "helpers.py": CODE, "data/a.csv": b"", "old/a.py": CODE}, "treegrade grade"),
        ({"work.ipynb": b"{}"}, "treegrade grade"),
        ({"answers.txt": b"1a: 2"}, "treegrade grade"),
        ({"submissions.zip": zipped(layouts.canvas(WORK))}, "give its path"),
        ({"submission_metadata.yml": b"a: [b"}, "damaged"),
        ({"submission_metadata.yml": b"- a"}, "does not list"),
    ],
)
def test_what_is_no_class_is_refused(opened, files, message):
    with pytest.raises(UserError, match=message):
        opened(files)


@pytest.mark.parametrize("students", [["ada"], ["ada", "bo"]])
def test_a_class_may_hand_in_only_answer_sheets(tmp_path, students):
    write_folder(tmp_path, {f"{name}/answers.txt": b"1a: 2" for name in students})
    with open_download(tmp_path) as download:
        assert [person.name for person in people(download)] == students


def test_bad_paths_are_refused(tmp_path):
    write_folder(tmp_path, {"cut.zip": b"PK", "a.py": CODE, "ada.zip": zipped(wrapped(FILES, "hw"))})
    causes = {
        "none": "not exist",
        "cut.zip": "damaged",
        "a.py": "one submission",
        "ada.zip": "one submission",
    }
    for name, cause in causes.items():
        with pytest.raises(UserError, match=cause), open_download(tmp_path / name):
            pass


def test_our_own_files_are_nobodys(tmp_path):
    write_folder(tmp_path, layouts.folders(WORK) | {"runs/1/a.py": CODE, "course.toml": b""})
    with open_download(tmp_path, [tmp_path / "runs/1", tmp_path / "course.toml"]) as download:
        assert (len(download.handins), download.strays) == (3, ())


def test_links_reach_no_classmate(tmp_path):
    write_folder(tmp_path, {"ada/a.py": CODE, "bo/": b""})
    for link, target in {"bo/a.py": "ada/a.py", "cy": "ada", "di.py": "ada/a.py"}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    with open_download(tmp_path) as download:
        assert len(download.handins) == 4
        for handin in download.handins[1:]:
            with pytest.raises(NotASubmission, match="link"):
                handin.read()


def test_dots_in_a_zip_reach_no_classmate(tmp_path):
    files = {"./ada/a.py": CODE, "bo/../ada/a.py": b"y = 2"}
    with open_download(write_zip(tmp_path / "class.zip", files)) as download:
        assert [each.read().files for each in download.handins] == [{"a.py": CODE}, {"a.py": b"y = 2"}]


def test_limits_are_for_each_student_not_for_the_class(opened, monkeypatch):
    monkeypatch.setattr("treegrade.intake.entries.MAX_FILES", 2)
    monkeypatch.setattr(limits, "MAX_UNPACKED", 20)
    assert [each.read().files for each in opened(layouts.folders(WORK)).handins] == list(WORK.values())


def test_gradescope_aliases_and_unset_ids(opened):
    metadata = """
submission_1:
  :submitters: [{":name": Ada Okafor, ":sid": null, ":email": a@example.edu}]
  :created_at: &1 2025-03-04 13:15:00.000000000 Z
submission_2:
  :submitters:
  - :name: Bo Lindqvist
    :sid:
    :email: b@example.edu
  :created_at: *1
"""
    download = opened({"submission_metadata.yml": metadata})
    assert [person.ids for person in people(download)] == [{"email": f"{x}@example.edu"} for x in "ab"]
    assert {handin.time for handin in download.handins} == {TIME.replace(tzinfo=UTC)}
