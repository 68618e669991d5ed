"""The plain data that passes from a download, through grading, to the gradebook."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from ...engine.results import Note, Report
from ...engine.submission import Submission


@dataclass(frozen=True)
class Person:
    name: str
    # By kind: "login", "email", "sis", "canvas", "moodle" or "brightspace". Leading zeros count.
    ids: Mapping[str, str] = field(default_factory=dict)
    group: str = ""  # Their team on the platform, where an export names it.


@dataclass(frozen=True)
class Handin:
    """The attempt that counts, of one student or one platform group."""

    key: str  # Unique in its download, the same in the next one, and safe as a file name on any system.
    submitters: tuple[Person, ...]
    read: Callable[[], Submission]  # May raise NotASubmission.
    time: datetime | None = None  # Without a zone where the platform gives none.
    notes: tuple[Note, ...] = ()
    # In a zip of feedback, the name that the platform delivers to all who handed this in. Empty if none does.
    return_name: str = ""


@dataclass(frozen=True)
class Download:
    platform: str
    handins: tuple[Handin, ...]
    strays: tuple[str, ...] = ()  # Files that belong to nobody.


@dataclass(frozen=True)
class Record:
    """What is stored of one handin. It does not depend on points, penalties or marks."""

    key: str
    report: Report | None
    problem: str | None = None  # Why there is no report.
    partners: tuple[str, ...] = ()  # As typed in partners.txt.
    work: str = ""  # A digest of all that was handed in.


@dataclass
class Member:
    student: str  # Unique in the class whatever its case, and safe as a file name and in a cell.
    person: Person
    index: int | None = None  # Into the roster's people.
    key: str | None = None  # Of their own handin.
    alias: str = ""  # Their `student` in a run without the roster.
    flags: list[str] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)  # Why their grade must not go out yet.


class Status(StrEnum):
    GRADED = "graded"
    MISSING = "no submission"
    UNREADABLE = "unreadable"
    NOT_GRADED = "not graded"  # Through no fault of the student's.


@dataclass
class GradeRow:
    """One student's line in the table of results. A score of None is no grade, which is not a zero."""

    student: str  # Unique in the class, and safe as a file name.
    person: Person
    status: Status
    max_score: float
    key: str | None = None  # The handin that counts for them.
    time: datetime | None = None
    exercises: dict[str, float | None] = field(default_factory=dict)
    raw: float | None = None
    penalty: float = 0
    score: float | None = None
    awaiting: tuple[str, ...] = ()  # Exercises whose staff-marked share has no mark yet.
    diagnoses: tuple[tuple[str, str], ...] = ()  # Pairs of an exercise and a label.
    flags: list[str] = field(default_factory=list)  # For staff only.
    holds: list[str] = field(default_factory=list)  # Why there is no score yet, though there is a report.
    own_key: str | None = None  # Of their own handin, or their team's. `key` may be a partner's.
    work: str | None = None  # The digest of the work that counts.
    findings: dict[str, str] = field(default_factory=dict)  # By exercise: what no diagnosis says.
    problem: str | None = None  # Why their work could not be read.
    is_overridden: bool = False  # Staff set the total.

    @property
    def has_report(self) -> bool:
        return self.status in (Status.GRADED, Status.NOT_GRADED)

    @property
    def is_final(self) -> bool:
        return self.score is not None and not self.awaiting

    @property
    def causes(self) -> list[str]:
        """The flags that say why there is no score."""
        return [] if self.score is not None else list(filter(None, [self.problem, *self.holds]))

    @property
    def other_flags(self) -> list[str]:
        return [flag for flag in self.flags if not flag.endswith(tuple(self.causes))]

    @property
    def standing(self) -> str:
        """The status that staff see. `status` describes only the submission, and ignores overrides."""
        if self.is_final:
            return Status.GRADED.value
        is_awaiting = self.awaiting and self.status is Status.GRADED
        return "held back" if self.holds else "awaiting marks" if is_awaiting else self.status.value
