import re
from dataclasses import replace

import pytest

from treegrade.staff.batch.downloads.handins import handins_of
from treegrade.staff.batch.downloads.items import InZip
from treegrade.staff.batch.downloads.moodle import find as find_moodle
from treegrade.staff.batch.model import Handin, Person
from treegrade.staff.batch.roster.identity import enrol, finder

ADA = Person("Okafor, Ada", {"login": "aokafor", "sis": "00417", "canvas": "4021"})
JOSE = Person("José Núñez Vega", {"email": "jnunez@example.edu", "sis": "4021"})
OTHER_ADA = Person("Ada Okafor", {"login": "aokafor2", "canvas": "4030"})


def handins(*people):
    return [Handin(f"key{number}", (person,), None) for number, person in enumerate(people)]


@pytest.mark.parametrize(
    ("submitter", "index"),
    [
        (Person("married name", {"canvas": "4021"}), 0),
        (Person("married name", {"sis": "4021"}), 1),
        (Person("A", {"email": "AOkafor@example.edu"}), 0),
        (Person("J", {"login": "jnunez"}), 1),
        (Person("00417"), 0),
        (Person("JNunez"), 1),
        (Person("ada_okafor"), 0),
        (Person("Ada Okafor", {"brightspace": "4021"}), 0),
        (Person("núñezvegajosé", {"canvas": "7"}), 1),
        (Person("NUNEZ VEGA, Jose", {"moodle": "417"}), 1),
    ],
)
def test_a_sure_match(submitter, index):
    members = enrol(handins(submitter), [ADA, JOSE])
    assert [member.key for member in members] == [None, "key0"][:: 1 if index else -1]
    assert members[index].person.ids.keys() >= submitter.ids.keys()
    assert not members[index].flags


@pytest.mark.parametrize(
    ("submitters", "people", "cause"),
    [
        ([Person("Mei O'Neil")], [ADA], "Not on the roster"),
        ([Person("Ada Okafor")], [ADA, OTHER_ADA], "2 people"),
        ([Person("okaforada", {"canvas": "1"})], [ADA], "canvas id differs"),
        ([Person("Ada Okafor", {"moodle": number}) for number in "12"], [ADA], "another submission"),
        ([Person("aokafor"), Person("00417")], [ADA], "another submission"),
        ([Person("A", {"login": "aokafor", "sis": "4021"})], [ADA, JOSE], "2 people"),
    ],
)
def test_a_doubtful_match_is_flagged_and_nobody_is_lost(submitters, people, cause):
    members = enrol(handins(*submitters), people)
    assert len(members) == len(people) + len(submitters)
    for member in members:
        assert (member.index is None) != (member.key is None)
        assert member.key is None or cause in member.flags[0]


def test_namesakes_are_told_apart_by_id_and_listed():
    first, second = enrol(handins(Person("okaforada", {"canvas": "4030"})), [ADA, OTHER_ADA])
    assert (first.key, second.key) == (None, "key0")
    assert first.flags == ["Has the same name as aokafor2."]


def test_a_platform_group_shares_its_key():
    assert [member.key for member in enrol([Handin("team", (ADA, JOSE), None)], [])] == ["team", "team"]


def moodle(*folders):
    """Each is NAME_NUMBER, as Moodle names it."""
    items = [InZip(f"{folder}_assignsubmission_file", True, []) for folder in folders]
    return handins_of(find_moodle(items).senders)


def worksheet(*groups, names=("Ada Okafor", "Bo O'Lind", "Cy Marsh")):
    return [Person(names[n], {"moodle": f"1{n + 1}"}, group) for n, group in enumerate(groups)]


def keys(members):
    return [member.key and member.key.removeprefix("moodle-") for member in members]


@pytest.mark.parametrize(
    ("group", "folder", "other"),
    [
        ("Owls", "Owls", "Foxes"),
        ("Team 1.1", "Team 1.1", "Team 11"),
        ("R&D: it's_us", "Ramp;D its us", "Cy Marsh"),
        ("13", "13", "11"),
        ("🦉", "🦉", "🦊"),
    ],
)
def test_a_moodle_team_joins_by_its_name_in_both_layouts(group, folder, other):
    people = worksheet(group, group, other)
    new = enrol(moodle(f"{folder}_13", f"{other}_12"), people)
    old = enrol(moodle(f"{folder}-Ada Okafor_11", f"{folder}-Bo OLind_12", f"{other}-Cy Marsh_13"), people)
    assert (keys(new), keys(old)) == (["13", "13", "12"], ["11", "11", "13"])
    assert not any(member.flags or member.holds for member in new + old)


def test_a_teams_label_without_a_roster_still_finds_a_member():
    (alone,) = enrol(moodle("Owls_13"), [])
    assert finder(enrol(moodle("Owls_13"), worksheet("Owls", "Owls")))(alone.student).key == "moodle-13"


@pytest.mark.parametrize("folders", [["Owls_12"], ["Bo and the Owls_12"], ["12_7", "Default group_"]])
def test_a_teams_number_is_never_a_participants(folders):
    assert keys(enrol(moodle(*folders), worksheet("", "")))[:2] == [None, None]


@pytest.mark.parametrize("name", ["Bo OLind", "OLind, Bo", "blind Bo OLind", "Teilnehmerin", "Lab-Bo OLind"])
def test_a_participants_number_joins_unless_the_name_is_anothers(name):
    assert keys(enrol(moodle(f"{name}_12"), worksheet("", ""))) == [None, "12"]


def test_a_prefix_joins_by_name_only_if_everyone_has_one():
    people = [Person("Lena Roy", {"login": "lr"}), Person("Cy Marsh", {"login": "cm"})]
    assert keys(enrol(moodle("Group A-Lena Roy_1", "Group A-Cy Marsh_2"), people)) == ["1", "2"]
    assert keys(enrol(moodle("Anna-Lena Roy_1", "Cy Marsh_2"), people)) == [None, "2", "1"]


def test_two_teams_of_one_name_are_held():
    ada, bo, *_ = enrol(moodle("Owls_11", "Owls_12"), worksheet("Owls", "Owls"))
    assert keys([ada, bo]) == [None, None]
    assert ada.holds and bo.holds


def test_a_canvas_group_is_held_until_the_roster_names_its_members():
    work = handins(Person("team_owls", {"canvas": "4021"}))
    assert "Group column" in enrol(work, [ADA, JOSE])[0].holds[0]
    members = enrol(work, [replace(each, group="Team_Owls!") for each in (ADA, JOSE)])
    assert [(member.key, member.holds) for member in members] == [("key0", [])] * 2
    assert not enrol(handins(Person("okaforada", {"canvas": "4021"})), [ADA])[0].holds


def test_a_second_submission_that_may_be_theirs_holds_the_grade():
    ada, _ = enrol(handins(Person("aokafor"), Person("Ada Okafor")), [ADA])
    assert ada.key == "key0" and "key1 may be theirs" in ada.holds[0]


def test_a_folder_keeps_its_name():
    members = enrol(handins(Person("Ada Okafor"), Person("007")), [ADA])
    assert [member.student for member in members] == ["Ada Okafor", "007"]


def test_students_are_safe_unique_and_independent_of_order():
    names = ["=1+1", "<script>", "../x", "CON", "nul.txt", "ada", "Ada", "a.", "", "-", "é" * 300, "李明"]
    given = handins(*map(Person, names), Person("X", {"login": "ada"}), Person("", {"sis": "007"}))
    forwards, backwards = ({m.key: m.student for m in enrol(order, [])} for order in (given, given[::-1]))
    assert forwards == backwards
    assert len({student.casefold() for student in forwards.values()}) == len(given)
    for student in forwards.values():
        assert re.fullmatch(r"[^\W\d][\w-]*", student)
        assert student.casefold() not in ("con", "nul")
        assert len(student.encode()) < 200


def test_the_finder_names_one_member_or_none():
    twins = [Person(name, {"email": f"sam@{name}.edu"}) for name in "ab"]
    ada, jose, *_ = members = enrol([], [ADA, JOSE, *twins])
    find = finder(members)
    for typed in (" AOkafor ", "aokafor@example.edu", "00417", "417", "#00417"):
        assert find(typed) is ada
    assert find("jnunez") is jose
    for typed in ("", "sam", "jnunez@elsewhere.edu", "okafor"):
        assert find(typed) is None


def test_github_classroom_clones():
    folders = [Person(name, {"login": name}) for name in ("hw-3-aokafor2", "hw-3-aokafor", "hw-3-x-aokafor")]
    assert [member.key for member in enrol(handins(*folders), [ADA, OTHER_ADA])] == ["key1", "key0", "key2"]
