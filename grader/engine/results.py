"""What grading finds, as plain data. Every view renders these."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from ..version import checks_version
from .wording import PYTHON

RIVAL_COPY = "{name} was graded from {path}; {others} holds a different one."

LIMITATION_CODE = "environment-limitation"  # Of the fault that a LimitationError leaves.
MARKERS_CODES = ("rubric-item", "comment")  # Of the notes that hold what a marker gave a student.

WITHOUT_IDEA = 1 / 3
ONE_SLIP = 1 / 2


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    TIMED_OUT = "timed-out"
    UNSTARTED = "unstarted"
    BLOCKED = "blocked"  # Not judged, because something else must be mended first.
    ERROR = "grader-error"  # Our fault: there is no score.
    REFERRED = "for-staff"  # The checks cannot judge it: there is no score until staff set one.


URGENCY = (
    Outcome.ERROR,
    Outcome.REFERRED,
    Outcome.TIMED_OUT,
    Outcome.FAILED,
    Outcome.UNSTARTED,
    Outcome.BLOCKED,
)


@dataclass(frozen=True)
class Diagnosis:
    """A known misconception, named only when the evidence fits it."""

    label: str
    hint: str


@dataclass(frozen=True)
class Figure:
    """Evidence that a view may draw. `data` holds JSON values, in a form that `kind` fixes."""

    kind: str
    caption: str
    data: dict[str, Any] = field(hash=False)


@dataclass(frozen=True)
class Message:
    """Identified by its code and parameters. Its text is for people, and is made only to be shown."""

    message: str  # With `params`, a template: see `Wording`.
    _: KW_ONLY
    code: str = ""  # Stable, such as "wrong-prediction". A course's own messages need none.
    params: dict[str, Any] = field(default_factory=dict, hash=False)  # JSON values, with indices from 0.

    @property
    def text(self) -> str:
        return PYTHON.render(self.message, self.params)

    @property
    def identity(self) -> tuple[str, dict[str, Any]]:
        """Equal for two messages that say the same."""
        return self.code or self.message, self.params


@dataclass(frozen=True)
class Fault(Message):
    """One thing that is wrong. The engine fills in `call`, `place` and `printed`."""

    rule: str | None = None  # The check that it counts against, if not the one that found it.
    got: str | None = None
    expected: str | None = None
    diagnosis: Diagnosis | None = None
    figures: tuple[Figure, ...] = ()
    unless: tuple[str, ...] = ()  # Checks whose failure would explain it, so that it need not cost again.
    call: str | None = None
    place: str | None = None
    printed: str | None = None


@dataclass(frozen=True)
class Note(Message):
    """Something worth knowing that costs nothing."""

    flag: bool = False  # Staff should look at it.
    figures: tuple[Figure, ...] = ()
    login: str | None = None  # Who the work says that it is by. It is compared with the roster.
    holds: bool = False  # The grade may be wrong, so it does not go out until staff have settled this.
    readers: tuple[str, ...] | None = None  # The only students who may read it, if not all of the authors.


def grader_failure(detail: str) -> Fault:
    return Fault("{detail}", code="grader-failed", params={"detail": detail})


def rival_copy(name: str, path: str, others: Sequence[str]) -> Note:
    params = {"name": name, "path": path, "others": ", ".join(others)}
    return Note(
        RIVAL_COPY, True, code="rival-copy", params=params | {"functions": [name], "files": [path, *others]}
    )


@dataclass(frozen=True)
class CheckResult:
    name: str
    title: str
    outcome: Outcome
    weight: float
    fault: Fault | None = None
    waived: bool = False  # The course passes it for everyone.
    central: bool = False  # Unless it passes, the exercise earns no more than WITHOUT_IDEA.

    @property
    def is_grader_failure(self) -> bool:
        """Whether its fault is for staff alone, as a traceback can quote an answer key."""
        return self.outcome is Outcome.ERROR and not (self.fault and self.fault.code == LIMITATION_CODE)


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    title: str
    file: str
    points: float
    extra_credit: bool
    checks: tuple[CheckResult, ...]
    notes: tuple[Note, ...] = ()
    one_slip: bool = field(default=False, kw_only=True)  # One small edit makes every check pass.
    # The course's policy and its staff fill in the rest. The engine never does.
    staff_points: float = 0  # The part of `points` that staff mark.
    mark: float | None = None  # Out of `staff_points`. None while it is awaited.
    override: float | None = None  # Replaces the whole score.
    excused: bool = False  # This student gets its points without doing it.
    hidden: bool = False  # It stands for the exercises of which a student sees only the sum, in `override`.

    @cached_property
    def outcome(self) -> Outcome:
        """The most telling outcome among the checks."""
        present = {check.outcome for check in self.checks}
        return next((outcome for outcome in URGENCY if outcome in present), Outcome.PASSED)

    @cached_property
    def share(self) -> float:
        passed = sum(check.weight for check in self.checks if check.outcome is Outcome.PASSED)
        share = passed / (sum(check.weight for check in self.checks) or 1)
        if any(check.central and check.outcome is not Outcome.PASSED for check in self.checks):
            share = min(share, WITHOUT_IDEA)
        return max(share, WITHOUT_IDEA if self.lacks_idea else ONE_SLIP) if self.one_slip else share

    @property
    def lacks_idea(self) -> bool:
        """A slip that only kept a central check from being judged does not count."""
        excused = (Outcome.PASSED, Outcome.BLOCKED) if self.one_slip else (Outcome.PASSED,)
        return any(check.central and check.outcome not in excused for check in self.checks)

    def worth(self, check: CheckResult) -> float:
        """The points that one check earns."""
        return (
            (self.points - self.staff_points) * check.weight / (sum(each.weight for each in self.checks) or 1)
        )

    @property
    def score(self) -> float | None:
        if self.override is not None:
            return self.override
        if self.excused:
            return self.points
        if self.outcome in (Outcome.ERROR, Outcome.REFERRED):
            return None
        return round((self.points - self.staff_points) * self.share + (self.mark or 0), 2)

    @property
    def awaited(self) -> float:
        """The points that staff have yet to give."""
        if self.override is not None or self.excused:
            return 0
        return self.points if self.outcome is Outcome.REFERRED else self.staff_points * (self.mark is None)

    @property
    def awaits_mark(self) -> bool:
        return self.awaited > 0

    @property
    def faults(self) -> list[Fault]:
        return [check.fault for check in self.checks if check.fault]

    @property
    def diagnoses(self) -> list[str]:
        return list(dict.fromkeys(fault.diagnosis.label for fault in self.faults if fault.diagnosis))

    def without(self, names: Collection[str]) -> ExerciseResult:
        """Leaves out these checks, but for one that is the reason why the others were not judged."""
        kept = [check for check in self.checks if check.name not in names]
        is_unexplained = any(check.outcome is Outcome.BLOCKED for check in kept) and not any(
            check.fault for check in kept
        )
        checks = (
            replace(check, weight=0, central=False) if check.name in names else check
            for check in self.checks
            if check.name not in names or (is_unexplained and check.fault)
        )
        return replace(self, checks=tuple(checks))


@dataclass(frozen=True)
class Basis:
    """What one exercise's result rests on."""

    names: tuple[str, ...]  # Of the student's code, with all that they reach.
    versions: dict[str, str]  # Of its checks, and those of each exercise whose verdict it consulted.
    has_lines: bool  # Whether it may cite a line by its number.


@dataclass(frozen=True)
class Trace:
    """What a later run needs to tell which of a report's results still hold."""

    sources: dict[str, str]
    rest: str  # A digest of all else that every result rests on, such as the submission's other files.
    asked: tuple[str, ...]  # The names that any exercise asked for.
    notes: tuple[str, ...]  # The kind of each note that grading gave the report.
    bases: dict[str, Basis]  # By exercise. One that is missing is run again.


@dataclass(frozen=True)
class Report:
    assignment: str
    submission: str
    exercises: tuple[ExerciseResult, ...]
    notes: tuple[Note, ...] = ()
    version: str = field(default_factory=checks_version)
    penalty: float = 0  # Points taken off for lateness.
    override: float | None = None  # The total, if staff have set it.
    trace: Trace | None = field(default=None, compare=False, repr=False)

    @property
    def raw(self) -> float | None:
        """The sum of the exercises, or None if the grader failed: that is never a student's zero."""
        scores = [exercise.score for exercise in self.exercises]
        is_lost = any(each.score is None and each.outcome is Outcome.ERROR for each in self.exercises)
        return None if is_lost else round(sum(score or 0 for score in scores), 2)

    @property
    def score(self) -> float | None:
        raw = self.raw
        if self.override is not None or raw is None:
            return self.override
        return round(raw - self.penalty, 2)

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises if not exercise.extra_credit), 2)

    def __getitem__(self, name: str) -> ExerciseResult:
        return {exercise.name: exercise for exercise in self.exercises}[name]
