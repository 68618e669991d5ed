"""What an output folder remembers between runs: its course, its students, and the work that staff saw."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...errors import UserError
from ...files import write_atomically
from .destination import RESULTS
from .model import Member, Person
from .roster.directory import Directory, is_folder, words
from .roster.identity import finder

HISTORY = f"{RESULTS}/.history.json"
FORMAT = 1


class Seen(BaseModel):
    """A student as the last whole run showed them."""

    person: Person
    key: str | None = None  # Of their own handin.
    work: str | None = None  # The digest of what they handed in, or else their partner. None if not recorded.
    counted_work: str | None = None  # That of the work that gave their grade.
    score: float | None = None
    exercises: dict[str, float | None] = {}
    penalty: float = 0
    is_present: bool = True  # Else they have since left, or go by another name.


class History(BaseModel):
    format: int = FORMAT
    assignment: str
    course: list[str] = []  # The course file's path from the folder, then from the root. Either may move.
    exercises: list[str] = []
    students: dict[str, Seen] = {}
    limits: dict[str, dict[str, float]] = {}  # By kind of row and by exercise, what it was out of.
    # Until the first whole run after an upgrade: by handin and exercise, the share that the checks gave.
    earlier_shares: dict[str, dict[str, float]] | None = None

    @classmethod
    def of(cls, out: Path) -> History | None:
        path = out / HISTORY
        try:
            history = cls.model_validate_json(path.read_bytes())
        except FileNotFoundError, NotADirectoryError:
            return None
        except (OSError, ValidationError) as error:
            raise UserError(
                f"{path} cannot be read. Copy {out / 'marks'} into a new folder, and choose that for --out."
            ) from error
        if history.format > FORMAT:
            raise UserError(f"A newer treegrade wrote {out}. Upgrade, or choose another folder for --out.")
        return history

    def save(self, out: Path) -> None:
        write_atomically(out / HISTORY, self.model_dump_json(by_alias=True))

    def course_file(self, out: Path) -> Path | None:
        path = next(filter(Path.is_file, ((out / each).resolve() for each in self.course)), None)
        if path is None and self.course:
            raise UserError(
                f"{out} was graded by {self.course[-1]}, which is no longer there. Name it with --course."
            )
        return path

    def set_course_file(self, out: Path, path: Path | None) -> None:
        same_drive = path and path.drive == out.resolve().drive
        nearby = [os.path.relpath(path, out.resolve())] if path and same_drive else []
        self.course = [*nearby, str(path)] if path else []


class Names:
    """Finds a student by an id or name that they have now, or had in any earlier run."""

    def __init__(self, members: Sequence[Member], history: History) -> None:
        self._present = finder(members)
        self._earlier = finder([Member(label, seen.person) for label, seen in history.students.items()])
        directory, labels = Directory([each.person for each in members]), {each.student for each in members}
        last_run = [seen for seen in history.students.values() if seen.is_present]
        earlier_key_counts = Counter(seen.key for seen in last_run)
        last_submitters = {(seen.person.name, seen.key) for seen in last_run if seen.key}
        members_by_key = defaultdict(list)
        for member in members:
            members_by_key[member.key].append(member)

        def find_relabelled(seen: Seen) -> list[Member]:
            """Return the sole submitter of the same handin key, if only their label can have changed.

            File contents are no evidence of identity: two students may submit the same stub.
            """
            if (seen.person.name, seen.key) not in last_submitters:
                return []
            if not earlier_key_counts[seen.key] == len(members_by_key[seen.key]) == 1:
                return []
            [member] = members_by_key[seen.key]
            is_new = member.student not in history.students or not history.students[member.student].is_present
            return [member] if is_new and _may_be_same_person(seen.person, member.person) else []

        self.successors: dict[str, Member] = {}  # By an earlier label.
        for label, seen in history.students.items():
            namesake = list(filter(None, [self._present(label)]))
            readings = (
                namesake if label in labels else [],
                [members[index] for index in directory.by_id(seen.person)],
                namesake,
                find_relabelled(seen),
            )
            if found := next((each for each in readings if len(each) == 1), None):
                self.successors[label] = found[0]

    def find(self, typed: str) -> Member | None:
        if member := self._present(typed):
            return member
        return self.successors.get(earlier.student) if (earlier := self._earlier(typed)) else None

    def was_known(self, typed: str) -> bool:
        """Return whether `typed` named a student in any earlier run."""
        return self._earlier(typed) is not None

    def has_left(self, typed: str) -> bool:
        """Whether this was a student whose ids now fit nobody. A folder's name is too weak to tell."""
        earlier = self._earlier(typed)
        return earlier is not None and not is_folder(earlier.person) and self.find(typed) is None


def _may_be_same_person(first: Person, second: Person) -> bool:
    return is_folder(first) or is_folder(second) or sorted(words(first.name)) == sorted(words(second.name))
