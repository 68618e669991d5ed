"""What a pack knows of its course: only choices that students may see."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ..engine.checks import Assignment, Exercise
from ..engine.grading.grader import Grader
from ..engine.limits import Limits
from ..engine.results import ExerciseResult, Note, Outcome, Report
from ..engine.settings import Settings
from ..engine.submission import Submission
from ..errors import UserError
from ..worker.versions import LIBRARIES, PARTS
from .declared import PUBLIC, public_assignment, run_file, with_template
from .portability import add_library_advice
lazy from .libraries import installed_versions, modules_of

CHOICES = "course/choices.json"
OWN = "course/exercises"  # The public part of the course's own.
VARIANTS = "course/variants"  # The folder with a page for each.
REPAIR = "Run: python check.py --update NEW_PACK"
WAIVED = "A waived check fails. That costs nothing, but here an exercise that calls this one may wait: {why}"


class _PackGrader(Grader):
    """Runs dropped and waived checks too, as their cases test other rules. Neither kind can then fail."""

    choices: Choices
    last: Report | None = None  # As the engine gave it.

    def grade(
        self, submission: Submission, only: Collection[str] | None = None, earlier: Report | None = None
    ) -> Report:
        """Keeps the results of its last report that still hold."""
        self.last = report = super().grade(submission, only, self.last)
        dropped, waived = self.choices.dropped, self.choices.waived
        counted = (add_library_advice(each.without(dropped.get(each.name, ()))) for each in report.exercises)
        return replace(report, exercises=tuple(_waiving(each, waived.get(each.name, ())) for each in counted))


def _waiving(result: ExerciseResult, names: Collection[str]) -> ExerciseResult:
    """A waived check still shows its fault if that is why others were not judged."""
    others = [check for check in result.checks if check.name not in names]
    if any(check.outcome is Outcome.BLOCKED for check in others) and not any(check.fault for check in others):
        return result
    notes = (
        Note(WAIVED, code="waived-fault", params={"why": check.fault.text})
        for check in result.checks
        if check.name in names and check.fault
    )
    checks = (
        replace(check, outcome=Outcome.PASSED, fault=None, waived=True) if check.name in names else check
        for check in result.checks
    )
    return replace(result, checks=tuple(checks), notes=(*result.notes, *notes))


@dataclass(frozen=True)
class Choices:
    assignment: str
    exercises: list[str]
    form_only: list[str]  # Exercises whose real checks need a key.
    partly_public: list[str]  # Exercises in which some do.
    seed: str  # Of the public cases.
    limits: Limits
    forbidden: list[str]
    dropped: dict[str, list[str]] = field(default_factory=dict)  # By exercise, checks that do not count.
    waived: dict[str, list[str]] = field(default_factory=dict)  # By exercise, checks that everyone passes.
    libraries: list[str] = field(default_factory=list)  # Besides the usual: those that its own files import.
    requirements: list[str] = field(default_factory=list)  # The libraries that the course lists, for pip.
    marked: list[str] = field(default_factory=list)  # The exercises that staff mark, in whole or in part.
    bank: list[str] = field(default_factory=list)  # The variants, without keys.
    own: Assignment | None = None  # The course's own exercises. The file says only whether there are any.

    @classmethod
    def of(cls, folder: Path) -> Choices:
        try:
            fields = json.loads((folder / CHOICES).read_bytes())
            choices = cls(**fields | {"limits": Limits(**fields["limits"]), "own": None})
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise UserError(f"{CHOICES} is damaged. {REPAIR}") from error
        if not fields.get("own"):
            return choices
        if not (path := folder / OWN / PUBLIC).is_file():
            raise UserError(f"{OWN}/{PUBLIC} is missing. {REPAIR}")
        return replace(choices, own=with_template(run_file(path, str(path)).ASSIGNMENT, path.parent))

    @property
    def public(self) -> Assignment:
        return public_assignment(self.assignment, self.own)

    def dumps(self) -> bytes:
        return json.dumps(asdict(replace(self, own=None)) | {"own": bool(self.own)}, indent=2).encode()

    def select(self, *names: str) -> list[Exercise]:
        """The exercises of these names, or else with these files or functions. With no name, all."""
        offered = [each for each in self.public.exercises if each.name in self.exercises]
        chosen = set()
        for name in names:
            key = Path(name).name.lower()
            found = {each.name for each in offered if key.removesuffix(".m") == each.name}
            found = found or {
                each.name for each in offered if key in map(str.lower, (Path(each.file).name, *each.names))
            }
            if not found and key in self.marked:
                raise UserError(f"Staff mark {key}, so there is nothing to check here.")
            if not found:
                raise UserError(f"There is no exercise {name!r}. Choose from: {', '.join(self.exercises)}.")
            chosen |= found
        return [self._counted(each) for each in offered if each.name in chosen or not names]

    def _counted(self, exercise: Exercise) -> Exercise:
        dropped = self.dropped.get(exercise.name, ())
        return replace(exercise, checks=tuple(each for each in exercise.checks if each.name not in dropped))

    def _listed_modules(self) -> set[str]:
        if not self.requirements:
            return set()
        installed_versions(self.requirements)
        return modules_of(self.requirements)

    def grader(self, *names: str, keeps_results: bool = False) -> Grader:
        """If it `keeps_results`, it runs again only the exercises that a change to the work can reach."""
        settings = Settings(
            self.seed,
            self.limits,
            tuple(self.forbidden),
            trusted=True,
            bank=tuple(self.bank),
            libraries=(*LIBRARIES, *PARTS, *self.libraries, *self._listed_modules()),
            exercise_versions={each.name: "as loaded" for each in self.public.exercises if keeps_results},
        )
        assignment, chosen = self.public, {each.name for each in self.select(*names)}
        grader = _PackGrader(
            assignment, [each for each in assignment.exercises if each.name in chosen], settings
        )
        grader.choices = self
        return grader
