"""Tells which handins are a whole team's, from their names and the roster's groups."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ..model import Handin, Person
from .directory import Directory, plain, words

# What Moodle drops from a name, or changes in it, to make a file's name of it.
NOT_IN_FILES = re.compile(r"&?amp;|[\s_&<>\"`|':\\/]")


def team_handins(handins: Sequence[Handin], people: Sequence[Person]) -> dict[str, list[Handin]]:
    """By group, the handins that bear its name. One that fits several groups is listed under each."""
    exact: defaultdict[str, set[str]] = defaultdict(set)
    loose: defaultdict[str, set[str]] = defaultdict(set)
    for person in people:
        if person.group:
            exact[_as_file(person.group)].add(person.group)
            loose["".join(words(person.group))].add(person.group)
    directory = Directory(people)
    participants = {f"moodle-{each.ids['moodle']}": each for each in people if "moodle" in each.ids}
    found = defaultdict(list)
    for handin in handins:
        if len(handin.submitters) != 1:
            continue
        (sender,) = handin.submitters
        letters = "".join(words(sender.name))
        groups = exact.get(_as_file(sender.name)) or (loose.get(letters) if letters else None) or set()
        if not is_from_moodle(handin):  # Elsewhere an id is a person's, who must be in the group.
            own = {people[index].group for index in directory.by_id(sender)}
            groups = groups & own if own else groups
        elif not groups and is_copy(handin, member := participants.get(handin.key)) and member:
            groups = {member.group}
        for group in groups:
            found[group].append(handin)
    return dict(found)


def is_copy(handin: Handin, member: Person | None) -> bool:
    """Before release 4.1, Moodle gave each member a copy of the team's work, named TEAM-MEMBER."""
    if member is None or not member.group or handin.key != f"moodle-{member.ids.get('moodle')}":
        return False
    return _as_file(handin.submitters[0].name).startswith(f"{_as_file(member.group)}-")


def is_from_moodle(handin: Handin) -> bool:
    return re.fullmatch(r"moodle-\d+(-[0-9a-f]{10})?", handin.key) is not None


def _as_file(name: str) -> str:
    return NOT_IN_FILES.sub("", plain(name))
