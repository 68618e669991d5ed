import csv
import io
from datetime import UTC, datetime

import pytest
from staff.batch import exports
from staff.batch.exports import CLASS, GRADEBOOKS, ROSTERS

from treegrade.errors import UserError
from treegrade.staff.batch.gradebook.filling import FUTURE_DATE, fill
from treegrade.staff.batch.model import Person
from treegrade.staff.batch.roster.id_columns import ID_COLUMNS
from treegrade.staff.batch.roster.identity import enrol, finder
from treegrade.staff.batch.roster.reading import read_roster
from treegrade.staff.batch.roster.times import read_times

SCORES = {0: 47.5, 1: 0, 2: 12.25}


@pytest.fixture
def read(tmp_path):
    return lambda text: read_roster(exports.save(tmp_path / "export.csv", text))


def column(build):
    return "Trees out of 50" if build is exports.moodle_gradebook else None


def cells(text, **dialect):
    return list(csv.reader(io.StringIO(text), **dialect))


def parse_columns(text):
    return {name: values for name, *values in zip(*cells(text), strict=True)}


@pytest.mark.parametrize("build", GRADEBOOKS + ROSTERS)
def test_every_export_gives_the_students_and_nobody_else(read, build):
    roster = read(build())
    assert roster.is_gradebook == (build in GRADEBOOKS)
    assert not roster.problems
    for person, student in zip(roster.people, CLASS, strict=True):
        assert person.name in (student.name, f"{student.last}, {student.first}")
        assert person.ids
        assert person.ids == {kind: getattr(student, kind) for kind in person.ids}


def test_real_submission_times_are_read(read):
    assert read(exports.moodle_worksheet()).times == {
        0: datetime(2025, 3, 4, 21, 15),
        1: datetime(2025, 3, 6, 9, 5),
    }
    assert read(exports.gradescope_grades()).times[0] == datetime(2025, 3, 5, 2, 15, tzinfo=UTC)
    assert read(exports.blackboard()).times == {}


def test_damage_to_a_roster_is_reported(read):
    roster = read(exports.moodle_worksheet().replace("Tuesday, 4 March", "tiistai, 4. maaliskuuta"))
    assert not roster.times
    assert "line 2" in roster.problems[0]
    assert "rounded an id" in read("Name,ID\nAda Okafor,2.02504E+11\n").problems[0]
    with pytest.raises(UserError, match="a name and a login"):
        read("Name,Mark\nAda Okafor,3\n")


@pytest.mark.parametrize("build", [build for build in GRADEBOOKS if build is not exports.moodle_worksheet])
def test_only_the_grades_change(read, build):
    before = parse_columns(build())
    after = parse_columns(fill(read(build()), SCORES, 50, column(build), "Trees").data.decode())
    ((name, values),) = [(name, values) for name, values in after.items() if values != before[name]]
    assert "Trees" in name or name == "Grade"
    assert [new for old, new in zip(before[name], values, strict=True) if old != new] == [
        "47.5",
        "0",
        "12.25",
    ]


@pytest.mark.parametrize(
    ("text", "omitted_names"),
    [
        ("Student,ID,Section,Quiz (1),Trees (2)\nPoints Possible,,,5,50\nAda,7,A,3,\n", {"Quiz (1)"}),
        (
            "Student,ID,Section,Quiz (1),Trees (2),Group\nPoints Possible,,,5,50,\nAda,7,A,3,,Owls\n",
            {"Quiz (1)", "Group"},
        ),
        (
            "Last Name,Username,Trees [Total Pts: 50 Score] |2,Quiz [Total Pts: 5 Letter] |1\nOkafor,ao,,B\n",
            {"Quiz [Total Pts: 5 Letter] |1"},
        ),
        (
            "Username,Quiz Points Grade,Lab Text Grade,Trees Points Grade\n#ao,3,ok,\n",
            {"Quiz Points Grade", "Lab Text Grade"},
        ),
    ],
)
def test_an_old_export_cannot_undo_other_assignments_grades(read, text, omitted_names):
    uploaded = parse_columns(fill(read(text), {0: 40}, 50, "Trees out of 50", "").data.decode())
    assert parse_columns(text).keys() - uploaded.keys() == omitted_names
    assert [values[-1] for name, values in uploaded.items() if "Trees" in name] == ["40"]


def test_the_dialect_is_kept_and_a_title_is_not(read):
    text = "Student;ID;Section;Trees (1)\r\nPoints Possible;;;50,00\r\nOkafor, Ada;007;A;{}\r\n"
    filled = fill(read("\ufeffMy class;;;\r\n" + text.format("")), SCORES, 50, None, "")
    assert filled.data.decode() == "\ufeff" + text.format("47,5")


@pytest.mark.parametrize("build", GRADEBOOKS)
def test_no_score_is_never_uploaded_as_a_blank_that_clears(read, build):
    data = fill(read(build()), {0: 1, 1: 2, 2: None}, 50, column(build), "Trees").data
    assert (b"Neil" in data) == (build is exports.moodle_worksheet)


def test_existing_grades(read):
    roster = read(exports.canvas(grades={"aokafor": "EX", "jnunez": "30.00", "moneil": "20.00"}))
    filled = fill(roster, {0: 50, 1: 40}, 50, None, "Trees")
    assert parse_columns(filled.data.decode())["Trees (5512)"][2:4] == ["EX", "40"]
    assert b"moneil" not in filled.data  # The exported 20.00 could replace a newer grade.
    assert "EX is kept for: Okafor, Ada." in filled.remarks
    assert any("30.00 to 40" in remark for remark in filled.remarks)


def test_the_column_is_never_guessed(read):
    roster = read(exports.canvas())
    for asked in ("quiz", "5511", "Quiz (5511)"):
        columns = parse_columns(fill(roster, SCORES, 10, asked, "Trees").data.decode())
        assert columns["Quiz (5511)"][2] == "47.5" and "Trees (5512)" not in columns
    for asked, title in [(None, "Tree"), ("Current Score", "Trees")]:
        with pytest.raises(UserError, match=r"--column: 'Quiz \(5511\)', 'Trees \(5512\)'"):
            fill(roster, SCORES, 50, asked, title)
    with pytest.raises(UserError, match="no column that takes points"):
        fill(read(exports.blackboard().replace("50 Score", "50 Percentage")), SCORES, 50, None, "Trees")
    with pytest.raises(UserError, match="not a gradebook"):
        fill(read(exports.plain()), SCORES, 50, None, "Trees")


@pytest.mark.parametrize("build", [build for build in GRADEBOOKS if build is not exports.moodle_gradebook])
def test_other_points_are_scaled_aloud(read, build):
    filled = fill(read(build(points=10)), {0: 47.5}, 50, None, "Trees")
    assert any("9.5" in row for row in cells(filled.data.decode()))
    assert "scaled from 50 points to its 10" in filled.remarks[0]
    with pytest.raises(UserError, match="out of 0 points"):
        fill(read(build(points=0)), SCORES, 50, None, "Trees")


@pytest.mark.parametrize("build", [exports.moodle_worksheet, exports.moodle_gradebook, exports.brightspace])
@pytest.mark.parametrize("score", [50.5, -1])
def test_scores_that_the_system_would_not_take_are_refused(read, build, score):
    with pytest.raises(UserError, match=r"0 to 50 points, which leaves out Ada Okafor \("):
        fill(read(build()), {0: score, 1: 50, 2: 0}, 50, column(build), "Trees")


def test_extra_credit_fits_once_the_maximum_is_raised(read):
    filled = fill(read(exports.moodle_worksheet(points=60)), {0: 55}, 50, "Grade out of 50", "Trees")
    assert cells(filled.data.decode())[1][4] == "55"


def test_a_maximum_is_never_assumed(read):
    roster = read(exports.moodle_gradebook())
    with pytest.raises(UserError, match='--column "Trees out of POINTS"'):
        fill(roster, SCORES, 50, None, "Trees")
    assert cells(fill(roster, SCORES, 50, "trees out of 10", "").data.decode())[1][4] == "9.5"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Student,ID,Section,Homework 1 (7)\nPoints Possible,,,50\nAda,4021,A,{}\n", "Homework 1"),
        ("Identifier,Maximum grade,Last modified (grade),Grade\nParticipant 1,50,-,{}\n", "Grade"),
    ],
)
def test_another_assignments_grades_are_replaced_only_if_named(read, text, name):
    with pytest.raises(UserError, match=f'already holds grades.*--column "{name}"'):
        fill(read(text.format(19)), SCORES, 50, None, "Trees")
    for old, asked, title in [(19, name, "Trees"), (19, None, name), ("", None, "Trees")]:
        data = fill(read(text.format(old)), SCORES, 50, asked, title).data
        assert cells(data.decode()) == cells(text.format(47.5).replace(",-,", f",{FUTURE_DATE},"))


@pytest.mark.parametrize("language", exports.WORKSHEETS)
def test_worksheets_in_other_languages(read, language):
    roster = read(exports.WORKSHEETS[language])
    assert [(each.name, each.ids, each.group) for each in roster.people] == [
        ("Ada Okafor", {"email": "a@example.edu", "moodle": "71"}, "A"),
        ("Bo Lind", {"email": "b@example.edu", "moodle": "72"}, "B"),
    ]
    assert roster.times == {0: datetime(2025, 3, 4, 21, 15), 1: datetime(2025, 2, 1, 9, 5)}
    assert roster.dues == {0: datetime(2025, 3, 10, 23, 59), 1: datetime(2025, 8, 5, 12, 0)}
    assert [(index, "draft" in note.text) for index, (note,) in roster.notes.items()] == [(1, True)]
    name = roster.table.names[6]
    header, ada, bo = cells(fill(roster, {0: 47.5, 1: 1}, 50, name, "Trees").data.decode())
    assert tuple(header) == roster.table.names
    assert (ada[6], ada[-1]) == ("9.5", FUTURE_DATE)
    assert bo[6] == "2.50"  # It is locked.


@pytest.mark.parametrize(
    "header",
    [
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Aufgabe: Trees (Punkte),Kurs gesamt (Punkte)",
        "Vorname,Nachname,ID Nummer,E Mail Adresse,Aufgabe: Trees (Punkte),Kurs gesamt (Punkte)",
        "Prénom,Nom,Numéro d\u2019identification,Adresse de courriel,"
        "Devoir\xa0: Trees (Brut),Total du cours (Brut)",
        "Nombre,Apellido(s),Número de ID,Dirección de correo,Tarea:Trees (Real),Total del curso (Real)",
    ],
)
def test_moodle_gradebooks_in_other_languages(read, header):
    roster = read(f"{header}\nAda,Okafor,007,a@example.edu,-,-\n")
    assert roster.people == [Person("Ada Okafor", {"sis": "007", "email": "a@example.edu"})]
    with pytest.raises(UserError, match="Trees out of POINTS"):  # So the total is no rival.
        fill(roster, SCORES, 50, None, "")
    assert fill(roster, SCORES, 50, "Trees out of 50", "").data.endswith(b",47.5,-\n")


@pytest.mark.parametrize("read_only", ["(schreibgeschützt)", "(lecture seule)", "(solo lectura)"])
def test_canvas_in_other_languages(read, read_only):
    text = (
        "Student;ID;SIS Login ID;Section;Notes (2025);Trees (1)\n;;;;;Publication manuelle\n"
        f"    Points Possible;;;;{read_only};10,00\nOkafor, Ada;7;ao;A;;{{}}\nTest;9;{'3f' * 20};A;;\n"
    )
    roster = read(text.format(""))
    assert len(roster.people) == 1
    uploaded = cells(fill(roster, SCORES, 50, None, "").data.decode(), delimiter=";")
    assert (uploaded[0][-1], uploaded[3][-1]) == ("Trees (1)", "9,5")


def test_a_resaved_worksheet_goes_back_as_moodle_reads_it(read):
    roster = read("Identifier;Grade;Maximum grade;Last modified (grade)\nParticipant 1;;50,00;-\n")
    assert cells(fill(roster, SCORES, 50, None, "").data.decode())[1] == [
        "Participant 1",
        "47.5",
        "50.00",
        FUTURE_DATE,
    ]


def test_an_added_group_column_does_not_go_to_canvas(read):
    roster = read("Student,ID,Section,Trees (1),Group\nPoints Possible,,,50,\nAda,7,A,,Owls\n")
    assert roster.people[0].group == "Owls"
    assert cells(fill(roster, SCORES, 50, None, "").data.decode())[2] == ["Ada", "7", "A", "47.5"]


def test_an_unreadable_deadline_holds_the_grade(read):
    roster = read("Identifier,Due date,Grade,Last modified (grade)\nParticipant 1,soon,,-\n")
    assert not roster.dues and roster.notes[0][0].holds


def test_brightspace_always_gets_its_end_of_line(read):
    filled = fill(read("Username,Trees Points Grade\n#aokafor,\n"), SCORES, 50, "Trees out of 50", "")
    assert filled.data == b"Username,Trees Points Grade,End-of-Line Indicator\n#aokafor,47.5,#\n"


@pytest.fixture
def times(read, tmp_path):
    find = finder(enrol([], read(exports.plain()).people))

    def times(*written, logins=("aokafor", "jnunez")):
        lines = [f'{login},"{time}"\n' for login, time in zip(logins, written, strict=False)]
        return read_times(exports.save(tmp_path / "times.csv", "".join(["Login,Submitted\n", *lines])), find)

    return times


@pytest.mark.parametrize(
    "written",
    [
        ["2025-03-04T21:15"],
        ["Mar 4, 2025 at 9:15pm"],
        ["04.03.2025 21:15"],
        ["3/4/25 9:15 PM", "3/14/25 9:00 AM"],
        ["04/03/2025 21:15", "14/03/2025 09:00"],
        ["2025-03-04 21:15", "14/03/2025 09:00"],
    ],
)
def test_times_as_people_write_them(times, written):
    assert times(*written)[0]["aokafor"] == datetime(2025, 3, 4, 21, 15)


@pytest.mark.parametrize("written", ["21:15Z", "21:15 UTC", "23:15 UTC+2", "16:15:00 -0500"])
def test_time_zones(times, written):
    assert times(f"2025-03-04 {written}")[0]["aokafor"] == datetime(2025, 3, 4, 21, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (["03/04/2025 21:15"], "day or the month first"),
        (["13/04/2025 21:15", "04/13/2025 21:15"], "month does on line 3"),
        (["25-03-04 21:15"], "year first or last"),
        (["2025-03-04"], "no time of day"),
        (["March 4 21:15"], "not a whole date"),
        (["45720.88"], "is a number"),
        (["2025-03-04 21:15 CST"], "time zone"),
        (["soon"], "is no time"),
    ],
)
def test_unclear_times_are_refused(times, written, cause):
    with pytest.raises(UserError, match=f"line 2: .*{cause}.*Write it as"):
        times(*written)


@pytest.mark.parametrize("column", ID_COLUMNS)
@pytest.mark.parametrize("cell", ["417", "#417", "417.0", "Participant 417"])
def test_a_roster_and_a_times_sheet_take_the_same_id_columns(tmp_path, column, cell):
    roster = exports.save(tmp_path / "roster.csv", f"Name,{column}\nAda Okafor,417\n")
    [member] = enrol([], read_roster(roster).people)
    sheet = exports.save(tmp_path / "times.csv", f"{column},Submitted\n{cell},2025-03-04 21:15\n")
    assert read_times(sheet, finder([member])) == ({member.student: datetime(2025, 3, 4, 21, 15)}, [])


def test_times_of_strangers_and_repeats(times):
    found, (problem,) = times("2025-03-04 21:15", logins=["nobody"])
    assert not found
    assert "line 2: 'nobody'" in problem
    with pytest.raises(UserError, match="another time on line 2"):
        times("2025-03-04 21:15", "2025-03-05 21:15", logins=["aokafor", "AOkafor"])


def test_an_export_that_was_edited(read):
    roster = read(exports.canvas().replace("4021", "4021.0") + "Total,,,,,25.5,,\r\n")
    assert [person.ids["canvas"] for person in roster.people] == ["4021", "4022", "4023"]
    assert "'Total' has no id" in roster.problems[0]
    assert b"47.5" in fill(read(exports.brightspace().upper()), SCORES, 50, None, "Trees").data
