"""A course's choices, from course.toml."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass, field, replace
from datetime import tzinfo
from pathlib import Path

from ...engine.checks import Assignment, Exercise
from ...engine.grading.grader import Grader
from ...engine.languages import Language
from ...engine.limits import Limits
from ...engine.settings import Settings
from ...intake import read_submission
from ...pack.declared import BUILT_IN, declared, public_assignment
from ...version import checks_version
from ...wasm.sandbox import chosen
from ...worker.versions import LIBRARIES
from .bank import draw_bank, in_place_of_fixed, solution_files
from .built_in import reference_folder, template_folder, translated
from .config import AssignmentConfig, CourseError, unknown
from .own.folder import REFERENCE, TEMPLATE, OwnFolder
from .own.loading import load
from .policy import Policy
from .versions import built_in_versions
lazy from ...pack.libraries import get_public_modules, installed_versions

READY_MADE_LEARNERS = ("sklearn.tree", "sklearn.ensemble", "xgboost", "lightgbm", "catboost")
DEFAULT_ASSIGNMENT = "ensembles"
COURSE_FILE = Path("course.toml")


@dataclass(frozen=True)
class Course:
    """Wherever a method takes an assignment's name, None means the course's first."""

    seed: str = "treegrade"
    extra_credit: bool = False
    forbidden: tuple[str, ...] = READY_MADE_LEARNERS
    limits: Limits = field(default_factory=Limits)
    time_zone: tzinfo | None = None
    assignments: Mapping[str, AssignmentConfig] = field(default_factory=dict, hash=False)
    path: Path | None = None  # The file that holds the seed.
    own: Mapping[str, OwnFolder] = field(default_factory=dict, hash=False)  # Its exercises, by assignment.
    libraries: tuple[str, ...] = ()  # Besides the usual, as pip takes them.
    own_problems: bool = False  # Each built-in assignment that can be varied gets one variant by default.

    @property
    def default_assignment(self) -> str:
        return next(iter(self.assignments), DEFAULT_ASSIGNMENT)

    def assignment(self, name: str | None = None) -> Assignment:
        name = name or self.default_assignment
        with_essays = [each for each, config in self.assignments.items() if config.essays]
        if name not in (names := dict.fromkeys([*BUILT_IN, *self.own, *with_essays])):
            raise CourseError(unknown("assignment", name, names))
        found = declared(name, "staff.assignment", load(self.own[name]).graded if name in self.own else None)
        return replace(found, title=title) if (title := self.config(name).title) else found

    def public(self, name: str) -> Assignment:
        """The assignment as students can check it."""
        return public_assignment(name, load(self.own[name]).public if name in self.own else None)

    def reference(self, name: str) -> dict[str, bytes]:
        """It answers the course's own problem if there is just one, and otherwise the fixed one."""
        work, variants = self._work(name, reference_folder, REFERENCE), self.assignment(name).variants
        return (
            work | solution_files(variants, self.bank(name), "")
            if variants and self.has_one_variant(name)
            else work
        )

    def template(self, name: str) -> dict[str, bytes]:
        """As if it were handed in untouched."""
        return self.with_own_problem(name, self._work(name, template_folder, TEMPLATE))

    def with_own_problem(self, name: str, template: Mapping[str, bytes]) -> dict[str, bytes]:
        """If the course has just one variant, that stands wherever the files show the fixed problem."""
        if not ((variants := self.assignment(name).variants) and self.has_one_variant(name)):
            return dict(template)
        problem = variants.problem(self.bank(name)[0])
        return {path: in_place_of_fixed(data, variants, problem) for path, data in template.items()}

    def _work(self, name: str, folder: Callable[[str], Path], part: str) -> dict[str, bytes]:
        built_in = read_submission(folder(name)).files if name in BUILT_IN else {}
        if language := self.language(name):
            built_in = translated(built_in, language, folder(f"{name}-{language.name}"))
        return {**built_in, **(self.own[name].under(part) if name in self.own else {})}

    def language(self, name: str) -> Language | None:
        """That of the stubs, unless it is Python."""
        wanted = self.config(name).language
        return next((each for each in self.assignment(name).languages if each.name == wanted), None)

    def version(self, name: str) -> str:
        """Names the checks, the course's own among them."""
        return checks_version() + (f".{self.own[name].digest}" if name in self.own else "")

    def config(self, name: str | None = None) -> AssignmentConfig:
        return self.assignments.get(name or self.default_assignment, AssignmentConfig())

    def exercises(self, assignment: Assignment, only: list[str] | None = None) -> list[Exercise]:
        """Each keeps all its checks, dropped ones too: one check's cases also test the others' rules."""
        if only is None:
            offered = [each for each in assignment.exercises if self.extra_credit or not each.extra_credit]
            return [each for each in offered if each.name not in self.config(assignment.name).drop]
        names = [exercise.name for exercise in assignment.exercises]
        if essays := [each.name for each in self.config(assignment.name).essays if each.name in only]:
            raise CourseError(f"{essays[0]} is an essay, so there is nothing to run. Mark it with `batch`.")
        if strangers := [name for name in only if name not in names]:
            raise CourseError(unknown("exercise", strangers[0], names))
        return [exercise for exercise in assignment.exercises if exercise.name in only]

    def essays(self, name: str | None = None) -> list[Exercise]:
        return [each for each in self.config(name).essays if each.name not in self.config(name).drop]

    def restricted(self, name: str, only: list[str]) -> Course:
        """The same course, with all other exercises dropped."""
        assignment, config = self.assignment(name), self.config(name)
        names = [exercise.name for exercise in (*assignment.exercises, *config.essays)]
        if strangers := [each for each in only if each not in names]:
            raise CourseError(unknown("exercise", strangers[0], names))
        drop = [entry for entry in (*names, *config.drop) if entry not in only]
        assignments = {**self.assignments, name: replace(config, drop=drop)}
        return replace(self, extra_credit=True, assignments=assignments)

    def policy(self, name: str | None = None) -> Policy:
        assignment = self.assignment(name)
        offered = [*self.exercises(assignment), *self.essays(name)]
        return Policy(self.public(assignment.name), offered, self.config(name), self.time_zone)

    def bank(self, name: str | None = None) -> tuple[str, ...]:
        assignment, size = self.assignment(name), self.config(name).variants
        if size is None:
            size = int(self.own_problems and assignment.name in BUILT_IN)
        return draw_bank(assignment.variants, self.seed, size) if assignment.variants else ()

    def has_one_variant(self, name: str) -> bool:
        """Everyone then works on it, so nobody needs a login."""
        return len(self.bank(name)) == 1

    def without_variants(self, name: str) -> Course:
        return replace(self, assignments={**self.assignments, name: replace(self.config(name), variants=0)})

    def library_versions(self) -> dict[str, str]:
        """Raises UserError if this machine lacks one."""
        return installed_versions(self.libraries) if self.libraries else {}

    def fingerprint(self, name: str | None = None) -> str:
        """Changes when a stored report no longer holds, and student code must be run again."""
        assignment = self.assignment(name)
        run = [(each.name, [check.name for check in each.checks]) for each in self.exercises(assignment)]
        name = assignment.name
        built_in = sorted(built_in_versions(name)[1].items())
        return _digest(self._conditions(name), run, built_in, name in self.own and self.own[name].digest)

    def exercise_versions(self, name: str) -> dict[str, str]:
        """Each changes when the same code may get another result. An exercise without one always runs."""
        built_in = built_in_versions(name)[1]
        own = load(self.own[name]).versions if name in self.own else {}
        exercises = self.assignment(name).exercises
        # These say where each function is sought, and which exercise decides whether it is faulty.
        homes = [
            (each.name, each.file, each.names, each.uses, each.points, each.extra_credit)
            for each in exercises
        ]
        shared = _digest(self._conditions(name), homes, own.get(""))
        return {
            each.name: _digest(shared, built_in.get(each.name), own.get(each.name))
            for each in exercises
            if None not in (own.get("", ""), own.get(each.name, ""))
        }

    def _conditions(self, name: str) -> tuple[object, ...]:
        """What every exercise's result depends on."""
        return (
            built_in_versions(name)[0],
            name,
            self.seed,
            [float(limit) for limit in astuple(self.limits)],
            sorted(set(self.forbidden)),
            sorted(self.libraries),
            sorted(self.library_versions().items()),
            self.bank(name),
        )

    def grader(
        self,
        name: str | None = None,
        only: list[str] | None = None,
        trusted: bool = False,
        private: Iterable[Path] = (),
        sandbox: str = "auto",
        exercise_versions: Mapping[str, str] | None = None,
    ) -> Grader:
        self.library_versions()  # A cluster's worker has not read the course file.
        assignment = self.assignment(name)
        private = (reference_folder(assignment.name).parent, *private, *filter(None, [self.path]))
        private += tuple(own.path for own in self.own.values())
        private += load(self.own[assignment.name]).copies if assignment.name in self.own else ()
        bank, version = self.bank(name), self.version(assignment.name)
        settings = Settings(self.seed, self.limits, self.forbidden, trusted, private, bank, version)
        if not trusted:
            promised = *LIBRARIES, *(get_public_modules(self.libraries) if self.libraries else ())
            settings = replace(settings, sandbox=chosen(sandbox), promised_modules=promised)
        settings = replace(settings, exercise_versions=exercise_versions or {})
        return Grader(assignment, self.exercises(assignment, only), settings)


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


PUBLIC_SEEDS = ("public cases", "other public cases")
# The defaults, and the placeholders in the template and the manual.
KNOWN_SEEDS = (Course.seed, *PUBLIC_SEEDS, "SEED", "keep this from students")
