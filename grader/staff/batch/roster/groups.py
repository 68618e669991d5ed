"""Decides whose work counts for whom, from the platform's teams and the claims in partners.txt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..model import Member
from ..wording import listed
from .identity import finder

MAX_CLAIMS = 5  # That one partners.txt can have flagged.


class Groups:
    """`claims` and the digests in `works` are by handin key."""

    def __init__(
        self, members: Sequence[Member], claims: Mapping[str, Sequence[str]], works: Mapping[str, str]
    ) -> None:
        self.members, self.works = {member.student: member for member in members}, works
        self.teams: dict[str, list[str]] = {}  # Who handed in each handin.
        self.partners: dict[str, str] = {}  # Accepted pairs, both ways round.
        self.flags: dict[str, list[str]] = defaultdict(list)
        # By submitter: the students they name outside their own handin, and the names that fit nobody.
        self._named: dict[str, list[str]] = {}
        self._unknown: dict[str, list[str]] = {}
        self._claimants: dict[str, list[str]] = defaultdict(list)
        find = finder(members)
        for member in members:
            if member.key is not None:
                self.teams.setdefault(member.key, []).append(member.student)
                found = {name: find(name) for name in claims.get(member.key, ())}
                others = {other.student for other in found.values() if other and other.key != member.key}
                self._named[member.student] = sorted(others)
                self._unknown[member.student] = [name for name, other in found.items() if other is None]
                for other in others:
                    self._claimants[other].append(member.student)
        for student in self._named:
            self._pair(student)

    def group(self, key: str) -> list[str]:
        """Everyone whom a handin may count for."""
        team = self.teams[key]
        return [*team, *(self.partners[student] for student in team if student in self.partners)]

    def authors(self, key: str) -> list[str]:
        """The group, without a partner who handed in other work."""
        keys = {student: self.members[student].key or key for student in self.group(key)}
        return [student for student, own in keys.items() if self.works[own] == self.works[key]]

    def keys_for(self, student: str) -> list[str]:
        """The handins that may count for a student, their own first."""
        pair = [student, *filter(None, [self.partners.get(student)])]
        return [key for each in pair if (key := self.members[each].key)]

    def _pair(self, student: str) -> None:
        flags = self.flags
        if self._unknown[student]:
            strangers = listed([f"{name!r:.80}" for name in self._unknown[student]])
            flags[student].append(f"partners.txt names {strangers}, which fits no single student.")
        for partner in self._named[student][:MAX_CLAIMS]:
            if reason := self._obstacle(student, partner):
                for each in (student, partner):
                    flags[each].append(
                        f"{student} names {partner} as a partner, but {reason}. No grade is shared."
                    )
                continue
            self.partners |= {student: partner, partner: student}
            if self.members[partner].key is None:
                flags[partner].append(f"Submitted nothing. Has the grade of {student}, who names them.")
                flags[student].append(f"Shares this grade with {partner}, who submitted nothing.")

    def _obstacle(self, student: str, partner: str) -> str | None:
        if self._size(student) > 2:
            return "that makes more than a pair"
        if self.members[partner].key is None:
            if len(self._claimants[partner]) > 1:
                return f"{partner} is named by {listed(self._claimants[partner])}"
            if self._claimants[student]:
                return f"{student} is in turn named by {listed(self._claimants[student])}"
            return None
        if student not in self._named[partner]:
            return f"{partner} submitted too and does not name {student}"
        return "that makes more than a pair" if self._size(partner) > 2 else None

    def _size(self, student: str) -> int:
        """Of the group that a submitter claims."""
        team = self.teams[self.members[student].key or ""]
        return len(team) + len(self._named[student]) + len(self._unknown[student])
