"""Proves a course's checks on solutions whose right verdict is known."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...engine.checks import Assignment, Exercise
from ...engine.results import Report
from ...files import read_folder
from ...pack.declared import BUILT_IN
from ..course.bank import sample_logins, solution_files
from ..course.built_in import known_folder, reference_folder
from ..course.definition import Course
from ..execution.local import local_executor
from ..execution.scheduler import Job, Task, grade_each
from . import known
from .own_catalogue import own_catalogue
from .precedents import AuditJob
from .proof import prove
from .trying import can_confine, handed_in


@dataclass(frozen=True)
class Trial:
    name: str
    files: Mapping[str, bytes]
    graded: frozenset[str]
    exercise: str | None = None  # The one exercise that must lose points.
    diagnosis: str | None = None
    is_blank: bool = False
    share: tuple[float, float] = (0, 1)

    def problem(self, report: Report) -> str | None:
        if report.score is None:
            return "the grader failed"
        if referred := [each.name for each in report.exercises if each.score is None]:
            return f"{referred[0]} is left for staff"
        if self.is_blank:
            return f"it earns {report.score:g} points" if report.score else None
        for exercise in report.exercises:
            if exercise.name != self.exercise and exercise.share < 1:
                reasons = [fault.text for fault in exercise.faults] or [exercise.outcome.value]
                return f"it loses points in {exercise.name}: {reasons[0]}"
        if self.exercise is None:
            return None
        if report[self.exercise].share == 1:
            return f"its mistake in {self.exercise} is not caught"
        if not self.share[0] - 1e-9 <= (share := report[self.exercise].share) <= self.share[1] + 1e-9:
            return f"it earns {share:.0%} of {self.exercise}, not {self.share[0]:.0%} to {self.share[1]:.0%}"
        given, due = report[self.exercise].diagnoses, [self.diagnosis] if self.diagnosis else []
        return None if given == due else f"it is diagnosed as {given or 'nothing'}, not {due or 'nothing'}"


def trials(
    assignment: Assignment, exercises: list[Exercise], course: Course | None = None
) -> Iterator[Trial]:
    course, name = course or Course(), assignment.name
    everything = frozenset(exercise.name for exercise in exercises)
    reference = course.reference(name)
    yield Trial("the reference", reference, everything)
    yield Trial("the template", course.template(name), everything, is_blank=True)

    solutions = [(each, reference) for each in own_catalogue(course, name)]
    if name in BUILT_IN:
        folder = known_folder(name)
        base = known.base(folder) if (folder / "base").exists() else Course().reference(name)
        solutions += [(each, base) for each in known.catalogue(folder)]
    if language := course.language(name):
        base = dict(read_folder(reference_folder(f"{name}-{language.name}")))
        solutions += [(each, base) for each in known.catalogue(known_folder(name) / language.name)]
    for solution, base in solutions:
        graded = _affected(
            solution, [each for each in exercises if _stem(each.file) in map(_stem, base)], base
        )
        if graded and (solution.exercise is None or solution.exercise in graded):
            yield Trial(
                solution.name,
                solution.apply(base),
                graded,
                solution.exercise,
                solution.diagnosis,
                share=solution.share,
            )


def _affected(solution: known.Known, exercises: list[Exercise], base: Mapping[str, bytes]) -> frozenset[str]:
    """The exercises whose file is edited; for a wrong solution, its own and those that may call it."""
    if solution.exercise is None:
        files = {edit.file for edit in solution.edits}
        is_local = bool(files) and files <= base.keys()
        edited = {each.name for each in exercises if _stem(each.file) in map(_stem, files)}
        return frozenset(edited if is_local else (each.name for each in exercises))
    own = {each.name for each in exercises if each.name == solution.exercise}
    names = {name for each in exercises if each.name in own for name in each.names}
    callers = {each.name for each in exercises if names & {*each.uses} and not each.extra_credit}
    return frozenset(own | callers)


def _stem(file: str) -> str:
    """The same in every language."""
    return file.rpartition(".")[0]


def variant_trials(assignment: Assignment, exercises: list[Exercise], bank: Sequence[str]) -> Iterator[Trial]:
    everything = frozenset(exercise.name for exercise in exercises)
    if assignment.variants:
        for number, login in sample_logins(len(bank)).items():
            files = solution_files(assignment.variants, bank, login)
            yield Trial(f"the solution of variant {number}", files, everything)


class Audit:
    def __init__(self, course: Course, name: str, only: list[str] | None) -> None:
        assignment = course.assignment(name)
        exercises = course.exercises(assignment, only)
        prove(course, name)
        plain = course.without_variants(name)  # Known solutions answer the fixed problem.
        fixed = list(trials(assignment, exercises, plain))
        varied = list(variant_trials(assignment, exercises, course.bank(name)))
        trusted = name not in course.own or not can_confine()
        # A course's own checks, and its reference as a stand-in, may keep state. So all their runs are made.
        at_fault = {each.name: each.exercise for each in fixed if each.exercise and name not in course.own}
        self.rounds = [
            (AuditJob(plain, name, only, trusted, at_fault=at_fault), fixed),
            (Job(course, name, only, trusted), varied),
        ]
        self.trials = [*fixed, *varied]

    def findings(self) -> Iterator[tuple[Trial, str | None]]:
        """Each trial, with what went wrong in it, in the order of finishing."""
        for job, listed in self.rounds:
            tasks = (
                Task(str(index), handed_in(trial.name, trial.files), trial.graded)
                for index, trial in enumerate(listed)
            )
            for task, report in grade_each(tasks, job, local_executor(job)):
                trial = listed[int(task.key)]
                yield trial, trial.problem(report)
