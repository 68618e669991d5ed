"""Joins the people who submitted to the people on the roster, and never guesses."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from ..model import Handin, Member, Person
from .directory import Directory, is_folder, plain, words
from .naming import best_id, name_all, wanted_name
from .teams import is_copy, is_from_moodle, team_handins
from .translations import translated

Finder = Callable[[str], Member | None]
ANONYMOUS = tuple("".join(words(word)) for word in translated("participant"))
GARBLED = re.compile(r"[^\0-\x7f]|\?")  # What a wrong code page makes of a letter.
SETTLE = "Correct the download or the roster, or override the total."


def enrol(handins: Iterable[Handin], people: Sequence[Person]) -> list[Member]:
    """The roster's people in their order, then the submitters who are not surely among them."""
    handins = list(handins)
    members = [Member("", person, index) for index, person in enumerate(people)]
    taken = _join_teams(handins, members)
    members += _join_people([handin for handin in handins if handin.key not in taken], members)
    _flag_garbled_names(members)
    name_all(members)
    _flag_namesakes(members)
    return members


def _join_teams(handins: Sequence[Handin], members: Sequence[Member]) -> set[str]:
    """Gives each team's members its handin. Returns the keys of the handins that are dealt with."""
    teams = team_handins(handins, [member.person for member in members])
    fits = Counter(handin.key for named in teams.values() for handin in named)
    taken = set()
    for group, named in teams.items():
        team = [member for member in members if member.person.group == group]
        copies = {each.key: member for each in named for member in team if is_copy(each, member.person)}
        if any(fits[each.key] > 1 for each in named) or 1 < len(named) > len(copies):
            keys = ", ".join(each.key for each in named)
            for member in team:
                member.holds.append(f"Teams have like names, so {keys} may or may not be theirs. {SETTLE}")
            continue
        for member in team:
            member.key = min(each.key for each in named)
        for handin in named:
            copies.get(handin.key, team[0]).alias = wanted_name(_submitter(handin, handin.submitters[0]))
            taken.add(handin.key)
    return taken


def _join_people(handins: Sequence[Handin], members: Sequence[Member]) -> list[Member]:
    """Gives members their own handins. Returns the submitters who are left over."""
    submitters = [
        _submitter(handin, person)
        for handin in handins
        for person in handin.submitters or (Person(handin.key),)
    ]
    directory = Directory([member.person for member in members])
    repositories = directory.by_repository(
        [each.person.name for each in submitters if is_folder(each.person)]
    )
    moodle = {handin.key: handin.submitters[0].name for handin in handins if is_from_moodle(handin)}
    has_prefixes = all("-" in name for name in moodle.values()) and len(moodle) > 1
    by_id, by_name = [], []
    for submitter in submitters:
        person = submitter.person
        same_id = directory.by_id(person) or repositories.get(person.name, set())
        same_name = directory.by_name(person)
        if submitter.key in moodle and not is_folder(person):
            # Moodle numbers teams as it numbers participants, so the name must bear the number out.
            if not "".join(words(person.name)).endswith(ANONYMOUS):
                same_id = same_id & directory.by_end_of_name(person.name, r"\W")
        elif submitter.key in moodle:
            same_id = set()
        if submitter.key in moodle and has_prefixes:
            same_name = same_name or directory.by_end_of_name(person.name, "-")
        by_id.append(same_id)
        by_name.append(same_name)
    matched = Counter(min(found) for found in by_id if len(found) == 1)
    matched.update(index for index, member in enumerate(members) if member.key)
    named = Counter(min(found) for found in by_name if len(found) == 1)
    left = []
    for submitter, same_id, same_name in zip(submitters, by_id, by_name, strict=True):
        found = same_id or same_name
        if not found:
            advice = " If it is a team, give a roster with a Group column." * (submitter.key in moodle)
            submitter.flags += [f"Not on the roster.{advice}"] if members else []
            left.append(submitter)
            continue
        index = next(iter(found))
        member = members[index]
        rivals = matched[index] - 1 if same_id else matched[index] + named[index] - 1
        if len(found) > 1:
            doubt = f"{len(found)} people on it fit"
        elif rivals:
            doubt = "another submission fits the same person"
        elif not same_id and (kind := _differing_id(submitter.person, member.person)):
            doubt = f"the name fits, but the {kind} id differs"
        else:
            member.student, member.key = submitter.student, submitter.key
            member.alias, member.person = wanted_name(submitter), _merged(member.person, submitter.person)
            if "canvas" in submitter.person.ids and index not in same_name and _is_named(submitter.person):
                member.holds.append(
                    f"Canvas has their id on work by {submitter.person.name!r}, which may be a group. Add a "
                    "Group column to the export, with that name for each member, or override the total."
                )
            continue
        candidates = [members[index] for index in islice(found, 5)]
        listed = "; ".join(sorted(_described(candidate.person) for candidate in candidates))
        submitter.flags.append(f"Not matched to the roster, as {doubt}: {listed}.")
        left.append(submitter)
        for candidate in candidates:
            claim = f"The unmatched submission {submitter.key} may be theirs."
            if not same_id and _differing_id(submitter.person, candidate.person):
                candidate.flags.append(claim)
            else:
                candidate.holds.append(f"{claim} {SETTLE}")
    return left


def _flag_garbled_names(members: Sequence[Member]) -> None:
    """An unmatched name may be in the wrong code page, and so belong to a member without a submission.

    Hold the members whom it fits. If it fits none, flag them all.
    """
    missing = [member for member in members if member.key is None]
    for submitter in members:
        name = submitter.person.name
        if submitter.index is None and GARBLED.search(name):
            claim = f"The unmatched submission {submitter.key} may be theirs, with a garbled name: {name!r}."
            candidates = [member for member in missing if _is_garbled_form(name, member.person)]
            for member in candidates:
                member.holds = member.holds or [f"{claim} {SETTLE}"]
            for member in () if candidates else missing:
                member.flags = member.flags or [claim]


def _is_garbled_form(garbled: str, person: Person) -> bool:
    """Whether `garbled` can be `person`'s name, group or id with its non-ASCII letters replaced."""
    replacements = GARBLED.findall(garbled)
    if len(replacements) < len(garbled) / 2:  # The roster may spell the name without accents.
        patterns = [".".join(map(re.escape, GARBLED.split(word))) for word in garbled.lower().split()]
        if all(re.search(pattern, person.name.lower()) for pattern in patterns):
            return True
    has_symbol = any(unicodedata.category(character)[0] not in "LM" for character in replacements)
    for label in person.name, person.group, *person.ids.values():
        if 0 < len(GARBLED.findall(label)) <= len(replacements):
            ascii_runs = re.findall("[a-z0-9]+", label.lower())
            if all(run in garbled.lower() for run in ascii_runs) if ascii_runs else has_symbol:
                return True
    return False


def _submitter(handin: Handin, person: Person) -> Member:
    return Member(person.name if is_folder(person) else "", person, key=handin.key)


def _is_named(person: Person) -> bool:
    return person.name != f"canvas-{person.ids['canvas']}"


def finder(members: Sequence[Member]) -> Finder:
    """Looks up an id as someone typed it. The result is None unless it names exactly one member."""
    students = {plain(member.student): member for member in members}
    directory = Directory([member.person for member in members])
    aliases: defaultdict[str, set[int]] = defaultdict(set)
    for index, member in enumerate(members):
        aliases[plain(member.alias)].add(index)
        for own in (member.student, *member.person.ids.values()):
            if own.isdecimal():
                aliases[own.lstrip("0")].add(index)  # Spreadsheets drop leading zeros.

    def find(typed: str) -> Member | None:
        typed = plain(typed).removeprefix("#")
        if typed in students:
            return students[typed]
        found = directory.by_any_id(typed) or aliases.get(typed, set())
        return members[min(found)] if typed and len(found) == 1 else None

    return find


def _differing_id(submitter: Person, listed: Person) -> str | None:
    for kind, own in () if is_folder(submitter) else submitter.ids.items():
        if plain(listed.ids.get(kind, own)).lstrip("0") != plain(own).lstrip("0"):
            return kind
    return None


def _merged(listed: Person, submitter: Person) -> Person:
    ids = {} if is_folder(submitter) else submitter.ids
    return Person(listed.name or submitter.name, {**ids, **listed.ids}, listed.group)


def _described(person: Person) -> str:
    return f"{person.name} ({best_id(person)})" if person.ids else person.name


def _flag_namesakes(members: Sequence[Member]) -> None:
    names: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        if name := " ".join(sorted(words(member.person.name))):
            names[name].append(member)
    for namesakes in names.values():
        # Under blind marking a whole class has one name, and that is no news.
        if 1 < len(namesakes) <= 5:
            for member in namesakes:
                others = ", ".join(sorted(other.student for other in namesakes if other is not member))
                member.flags.append(f"Has the same name as {others}.")
