"""What a course sets for one assignment, as plain data, and whether that fits the assignment."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from difflib import get_close_matches

from ...engine.checks import Assignment, Exercise
from ...engine.languages import PYTHON
from ...errors import UserError

VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
LATE_APPLIERS = ("treegrade", "batch", "platform")
SCORING_DIRECTIONS = ("deduct", "add")  # Rubric items change full marks, or 0.
RESERVED = ("total", "hidden")  # In sheets of marks and in feedback, these stand for several exercises.


class CourseError(UserError):
    pass


@dataclass(frozen=True)
class Late:
    percent_per_day: float = 0
    grace_minutes: float = 0
    max_percent: float = 100
    cutoff_days: int | None = None
    applied_by: str | None = None  # One of LATE_APPLIERS.

    @property
    def has_penalty(self) -> bool:
        return self.percent_per_day > 0 or self.cutoff_days is not None

    def percent(self, days: int) -> float:
        if self.cutoff_days is not None and days > self.cutoff_days:
            return 100
        return min(days * self.percent_per_day, self.max_percent)


@dataclass(frozen=True)
class RubricItem:
    points: float  # Below 0 if it takes some off.
    comment: str


@dataclass(frozen=True)
class AssignmentConfig:
    title: str | None = None  # In place of the assignment's own.
    text: str = ""  # Markdown that opens the handout.
    text_file: str | None = None  # Where that is from, by its path from the course file.
    essays: Sequence[Exercise] = ()
    drop: Sequence[str] = ()  # Here and in `waive`, each is "exercise" or "exercise.check".
    waive: Sequence[str] = ()
    points: Mapping[str, float] = field(default_factory=dict)
    staff_share: Mapping[str, float] = field(default_factory=dict)
    rubric: Mapping[str, Mapping[str, RubricItem]] = field(default_factory=dict)  # By exercise and key.
    scoring: Mapping[str, str] = field(default_factory=dict)  # One of SCORING_DIRECTIONS, by exercise.
    model_answers: Mapping[str, str] = field(default_factory=dict)  # Markdown, for markers only.
    visibility: Mapping[str, str] = field(default_factory=dict)
    due: datetime | None = None
    late: Late = Late()
    extensions: Mapping[str, datetime | timedelta] = field(default_factory=dict)  # By id, as typed.
    excused: Mapping[str, Sequence[str]] = field(default_factory=dict)
    graded_individually: bool = False  # Canvas does not give one member's score to the whole group.
    language: str = PYTHON  # Of the stubs. Work in any of the assignment's languages is graded.
    variants: int | None = None  # The size of the bank, if `own_problems` is not to decide it.
    submissions_per_day: int | None = None  # This and the next apply on Gradescope only.
    leaderboard: bool = False

    def problems(self, assignment: Assignment) -> Iterator[tuple[str, str]]:
        """Each key that does not fit the assignment, and what to do about it."""
        exercises = {exercise.name: exercise for exercise in (*assignment.exercises, *self.essays)}
        for name in (essay.name for essay in self.essays):
            if name in (*RESERVED, *(exercise.name for exercise in assignment.exercises)):
                yield f"essays.{name}", "That name is taken. Choose another."
        named: dict[str, Iterable[str]] = {
            "drop": [entry.partition(".")[0] for entry in self.drop],
            "waive": [entry.partition(".")[0] for entry in self.waive],
            "points": self.points,
            "staff_share": self.staff_share,
            "rubric": self.rubric,
            "scoring": self.scoring,
            "model_answers": self.model_answers,
            "visibility": self.visibility,
            **{f"excused.{student}": names for student, names in self.excused.items()},
        }
        for key, names in named.items():
            for name in names:
                if name not in exercises:
                    yield key, unknown("exercise", name, exercises)
                elif key in ("waive", "points", "staff_share") and exercises[name] in self.essays:
                    yield key, f"{name} is an essay: staff mark all of essays.{name}.points. Leave it out."
                elif key.startswith("excused") and exercises[name].extra_credit:
                    yield key, f"{name} is extra credit, which nobody has to do. Leave it out."
        for key, entries in ("drop", self.drop), ("waive", self.waive):
            for exercise in exercises.values():
                yield from ((key, problem) for problem in _check_problems(key, entries, exercise))
        if all(each.name in self.drop or each.extra_credit for each in exercises.values()):
            yield "drop", "No exercise is left. Keep at least one."
        if self.language not in (languages := [PYTHON, *(each.name for each in assignment.languages)]):
            yield "language", unknown("language", self.language, languages)
        if self.variants and not assignment.variants:
            yield "variants", "This assignment has no variants. Leave it out."
        elif (self.variants or 0) > 1 and assignment.variants and not assignment.variants.by_login:
            yield (
                "variants",
                "Everyone gets the same sheet. Write 1 for the course's own, or 0 for the public one.",
            )
        if self.leaderboard and not assignment.contests:
            yield "leaderboard", "This assignment has nothing to rank. Leave it out."
        for name in {name: None for contest in assignment.contests for name in contest.exercises}:
            if self.leaderboard and self.visibility.get(name, "visible") != "visible":
                yield "leaderboard", f"It would tell how {name} did. Make that visible, or leave this out."


def checks_named(entries: Iterable[str], exercise: str) -> list[str]:
    return [entry.partition(".")[2] for entry in entries if entry.startswith(f"{exercise}.")]


def _check_problems(verb: str, entries: Sequence[str], exercise: Exercise) -> Iterator[str]:
    checks, names = {check.name: check for check in exercise.checks}, checks_named(entries, exercise.name)
    whole = f'To {verb} the whole exercise, write "{exercise.name}".'
    for name in names:
        if name not in checks:
            yield unknown(f"check of {exercise.name} called", name, checks)
        elif checks[name].essential:
            yield f"{exercise.name}.{name} is essential: without it a constant passes other checks. {whole}"
    if verb == "drop" and checks and checks.keys() <= set(names):
        yield f"No check of {exercise.name} is left. {whole}"


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    guesses = get_close_matches(name.lower(), known, n=1)
    guess = f" Did you mean {guesses[0]!r}?" if guesses else ""
    return f"There is no {kind} {name!r}.{guess} Choose from: {', '.join(known)}."
