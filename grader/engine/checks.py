"""How an assignment is declared: exercises, made of checks, that judge cases."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from numpy.random import Generator

from .languages import Language, StandIns
from .results import Diagnosis, Fault, Note
from .student import Student
from .submission import PYTHON
from .variants import Variants

COURSE_PACKAGE_PREFIX = "_treegrade_course_"  # Of the package in which a course's declarations run.

Judge = Callable[[Student, Any], Iterable[Fault | Note]]
Explain = Callable[[Student, Any, Fault], Fault]
Blame = Callable[[Any, Fault], Fault]


class Interruption(Exception):
    """Ends a judge early, with a fault that says why."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return self.fault.text


class Wrong(Interruption):
    """Ends a case with a fault that leaves nothing more to judge, such as a result of the wrong shape."""


class Referred(Interruption):
    """Ends an exercise that the checks cannot judge, though it may be right. Staff then mark it."""


def special(judge: Judge) -> Judge:
    """For cases that add one difficulty, such as weights. A rule that held without it is not to blame."""

    def judge_special(student: Student, case: Any) -> Iterable[Fault | Note]:
        for finding in judge(student, case):
            if isinstance(finding, Fault) and finding.rule:
                yield replace(finding, rule=None, unless=(*finding.unless, finding.rule))
            else:
                yield finding

    return judge_special


def once(rng: Generator) -> Iterable[None]:
    """The cases of a check that needs no input."""
    return [None]


@dataclass(frozen=True)
class Check:
    """One rule, worth `weight` shares of its exercise.

    `judge(student, case)` yields a fault for each thing wrong. A fault counts against the check that its
    `rule` names, else against this one. So every case tests every rule, and a mistake costs only its own.
    A case that has a method `smaller()`, which yields simpler valid cases, is shrunk before it is shown.
    """

    name: str
    title: str  # Says something that is true of right work.
    judge: Judge
    cases: Callable[[Generator], Iterable[Any]] = once
    weight: float = 1
    essential: bool = False  # Failing all its cases blocks the later checks, so a constant earns nothing.
    timed: bool = False  # It measures time, so a retry with stand-ins may keep its first verdict.
    random: bool = False  # It judges randomness. Stand-ins bring their own, which would hide a fixed seed.
    central: bool = (
        False  # It tests that the central idea is there at all. Code without it earns a third at most.
    )
    # Its judge goes by the case and its calls' results alone, and changes nothing. So a case that has
    # passed needs no second look when another student's replies are the same bytes.
    pure: bool = False


@dataclass(frozen=True)
class Repair:
    """Undoes a slip at the boundary of a call. If that helps, the slip costs `check` and nothing else.

    `around(call, *args)` makes the call through `call(*args)`, and gives the result as it was meant.
    """

    diagnosis: Diagnosis | None  # None leaves it to the exercise's rules.
    check: str
    around: Callable[..., Any]
    function: str | None = None  # The only one whose calls it changes.
    # A test that must fail without the repair and pass with it, lest another mistake get its name.
    proof: Callable[[Student], bool] | None = None


def proof_by(test: Callable[[Student], object]) -> Callable[[Student], bool]:
    """A repair's proof, in which a call that fails proves nothing."""

    def holds(student: Student) -> bool:
        try:
            return bool(test(student))
        except Wrong:
            return False

    return holds


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    points: float
    file: str  # Where the student is asked to write it.
    names: tuple[str, ...]  # The functions or variables that it grades.
    checks: tuple[Check, ...]
    uses: tuple[str, ...] = ()  # Other exercises' functions that it may call without paying for their faults.
    preload: tuple[str, ...] = ()  # Modules for `Student.compute`, imported ahead of time.
    explain: Explain | None = None  # Given a fault on its shrunk case, adds a diagnosis and figures.
    started: Callable[[Student], bool] | None = None  # By default: whether any of `names` is written.
    extra_credit: bool = False  # Off by default, and no part of the maximum score.
    repairs: tuple[Repair, ...] = ()
    # For faults whose cause no single case shows. Given each case with its seed, it looks at them all, and
    # returns a function that gives a case's fault its rule. It is called at the first fault.
    survey: Callable[[Student, list[tuple[int, Any]]], Blame] | None = None
    inspects: bool = False  # It looks inside the results of what it uses, so a stand-in's may not suit it.
    statement: tuple[str, ...] = ()  # The rules that it grades, as sentences for the handout.

    @property
    def graded(self) -> tuple[str, ...]:
        """Its names. If it has none, its file is graded as a script."""
        return tuple(self.names) or ((self.file,) if self.file.endswith(PYTHON) else ())


def pure(exercise: Exercise) -> Exercise:
    """Vouches for the checks that it has now, and not for any that a course adds."""
    return replace(exercise, checks=tuple(replace(check, pure=True) for check in exercise.checks))


@dataclass(frozen=True)
class Contest:
    """A column of a leaderboard, where lower is better. It carries no points."""

    title: str
    exercises: tuple[str, ...]  # Those of which its value tells.
    measure: Callable[[Student, Generator], float]


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    exercises: tuple[Exercise, ...]
    given: tuple[Path, ...] = ()  # The course's own modules, which replace a submission's copies.
    # Modules for `Student.call(via=...)`. They share a process with students.
    harnesses: tuple[str, ...] = ()
    # `module:function`, called as `via` is. Without stand-ins, it makes right functions fit together.
    adapter: str | None = None
    stand_ins: StandIns = field(default_factory=dict)
    contests: tuple[Contest, ...] = ()
    variants: Variants | None = None  # Lets a course give each student a problem of their own.
    languages: tuple[Language, ...] = ()  # Besides Python.
    # These two are filled in from a course's folder, by path. A pack never has the reference.
    template: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    reference: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def scripts(self) -> list[str]:
        return [file for each in self.exercises if not each.names for file in each.graded]

    @property
    def homes(self) -> dict[str, str]:
        """The file in which each graded name belongs: that of the first exercise to grade it."""
        return {name: exercise.file for exercise in reversed(self.exercises) for name in exercise.names}
