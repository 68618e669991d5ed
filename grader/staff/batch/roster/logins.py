"""Compares the login that each submission gives, which selects its variant, with who handed it in."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ....engine.variants import is_among, plain_login
from ..model import Member
from ..wording import listed
from .identity import finder


def login_flags(
    members: Sequence[Member], logins: Mapping[str, str], partners: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Pairs of a student and a flag. `logins` are by handin key, and `partners` by student.

    A platform's group, or a pair from partners.txt, may give the login of any of its members.
    """
    find, by_student = finder(members), {member.student: member for member in members}
    teams: defaultdict[str, list[Member]] = defaultdict(list)
    givers: defaultdict[str, list[str]] = defaultdict(list)
    for member in members:
        if member.key and member.key in logins:
            teams[member.key].append(member)
            givers[plain_login(logins[member.key])].append(member.student)

    for key, team in teams.items():
        group = [*team, *(by_student[partners[each.student]] for each in team if each.student in partners)]
        students, login = {each.student for each in group}, logins[key]
        gives, flags = f"The answers give the login {login!r:.80}", []
        if not is_among(login, [*students, *(own for each in group for own in each.person.ids.values())]):
            if owner := find(login):
                flags += [f"{gives}, which is that of {owner.student}."] * (owner.student not in students)
            elif any(each.person.ids.keys() & {"login", "email"} for each in group):
                flags.append(f"{gives}, which is not this student's.")
            else:
                flags.append(f"{gives}, which cannot be confirmed without a roster of logins or e-mails.")
        if others := [student for student in givers[plain_login(login)] if student not in students]:
            flags.append(f"{gives}, as do those of {listed(others, 1)}.")
        yield from ((each.student, flag) for each in team for flag in flags)
