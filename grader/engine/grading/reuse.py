"""Records what each exercise's result rests on, and finds the results of an earlier report that still hold.

A run only notes the names that its checks ask for. Code is analysed when there is a report to reuse.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...text import decode
from ..checks import Exercise
from ..excerpts import excerpt
from ..process.quotes import straightened
from ..results import Basis, ExerciseResult, Note, Outcome, Report, Trace
from ..settings import Settings
from ..student import ANYTHING
from ..submission import Submission, is_source
from .best_reading import BestReading
from .environment import describe_environment
from .reach import MAX_CHARACTERS, Reach
from .state import is_stateless

SETTLED = Outcome.PASSED, Outcome.UNSTARTED  # No other reading is tried for these.


class Reuse:
    """For one run of one submission."""

    def __init__(
        self, python: BestReading, exercises: Iterable[Exercise], settings: Settings, earlier: Report | None
    ) -> None:
        self.python, self.assignment, self.versions = python, python.assignment, settings.exercise_versions
        submission = python.student.submission
        self.sources, self.rest = sources_of(submission), _rest(submission, exercises, settings)
        self.bases: dict[str, Basis] = {}
        self.kept: dict[str, ExerciseResult] = {}
        self.earlier = earlier and earlier.trace
        if earlier and self.earlier and self.sources and self.earlier.rest == self.rest:
            try:
                self._keep(earlier, self.earlier)
            except ValueError, RecursionError:  # The code cannot be followed.
                self.kept, self.bases = {}, {}

    def _keep(self, earlier: Report, trace: Trace) -> None:
        bases = {
            name: basis
            for name, basis in trace.bases.items()
            if basis.versions.items() <= self.versions.items()
        }
        if not (bases and self.python.loads()):  # So the judge parses only what a worker has survived.
            return
        self.reach = old = Reach(self.sources, self.assignment)
        if trace.sources != self.sources:
            old = Reach(trace.sources, self.assignment)
        if not all(each.is_stateless(trace.asked) for each in {old, self.reach}):
            return
        for result in earlier.exercises:
            if (basis := bases.get(result.name)) and self._is_quick(result):
                view = basis.names, basis.has_lines
                if old is self.reach or old.text(*view) == self.reach.text(*view):
                    self.kept[result.name], self.bases[result.name] = result, basis

    def _is_quick(self, result: ExerciseResult) -> bool:
        """Whether the quick reading alone decides it."""
        return result.outcome in SETTLED or not self.python.student.other_readings

    def result(self, exercise: Exercise, grade: Callable[[Exercise], ExerciseResult]) -> ExerciseResult:
        if exercise.name in self.kept:
            return self.kept[exercise.name]
        run = self.python.quick
        is_script = exercise.graded and not exercise.names
        run.student.asked, run.consulted = {ANYTHING} if is_script else {*exercise.names}, {exercise.name}
        result = grade(exercise)
        asked = run.student.asked.union(*(run.asked_in.get(name, ()) for name in run.consulted))
        self.bases[exercise.name] = Basis(
            tuple(sorted({name for each in asked for name in names_in(each)})),
            {name: self.versions.get(name, "") for name in sorted(run.consulted)},
            has_lines=result.outcome not in SETTLED,
        )
        return result

    def trace(self, report: Report, notes: Iterable[Note]) -> Trace | None:
        """None if the exercises may have swayed each other. If some were kept, the report is then void."""
        asked = {name for basis in self.bases.values() for name in basis.names}
        is_judged = all(each.outcome is not Outcome.ERROR for each in report.exercises)
        if not (self.sources and is_judged and self.python.is_undisturbed) or ANYTHING in asked:
            return None
        kinds = tuple(f"{note.code} {note.params.get('files')}" for note in notes)
        waiting = _users(self.assignment.exercises, self.python.quick.hanging) & self.bases.keys()
        if self.kept and self.earlier:
            is_safe = asked <= {*self.earlier.asked} or self.reach.is_stateless(asked)
            if not is_safe or kinds != self.earlier.notes or not waiting.isdisjoint(self.kept):
                return None
        bases = {each.name: self.bases[each.name] for each in report.exercises if self._is_quick(each)}
        if waiting:  # What is known to hang changes how its users are tried, so they stand or fall together.
            whole = _joined([bases[name] for name in sorted(waiting)]) if waiting <= bases.keys() else None
            bases = {name: basis for name, basis in bases.items() if name not in waiting}
            bases |= dict.fromkeys(sorted(waiting), whole) if whole else {}
        return Trace(self.sources, self.rest, tuple(sorted(asked)), kinds, bases)


def sources_of(submission: Submission) -> dict[str, str]:
    """As a worker gets them. Empty if there are too many, or another language is beside them."""
    sources = submission.sources
    has_other = any(is_source(path) and path not in sources for path in submission.files)
    if has_other or sum(map(len, sources.values())) > MAX_CHARACTERS:
        return {}
    return {path: straightened(path, decode(data)) for path, data in sources.items()}


def _rest(submission: Submission, exercises: Iterable[Exercise], settings: Settings) -> str:
    """A digest of the files that any exercise may read, of which exercises run, and of where."""
    sheets = {path: data for path, data in submission.graded.items() if not is_source(path)}
    run = [each.name for each in exercises], describe_environment(submission, settings.sandbox_name)
    digest = hashlib.sha256(ascii(run).encode())
    for path, data in sorted({**submission.data, **sheets}.items()):
        digest.update(ascii((path, len(data))).encode() + data)
    return digest.hexdigest()[:32]


def _users(exercises: Collection[Exercise], functions: Collection[str]) -> set[str]:
    """The exercises that grade or use these functions, directly or not."""
    names, found = set(functions), set[str]()
    while fresh := [
        each for each in exercises if each.name not in found and names & {*each.names, *each.uses}
    ]:
        found.update(each.name for each in fresh)
        names.update(name for each in fresh for name in each.names)
    return found


def _joined(bases: list[Basis]) -> Basis:
    names = tuple(sorted({name for each in bases for name in each.names}))
    return Basis(names, {name: version for each in bases for name, version in each.versions.items()}, True)


@lru_cache(1024)
def names_in(asked: str | Callable[..., Any]) -> Collection[str]:
    """Those of the student's names that a request may use: for a name, a harness or a course's function."""
    if not isinstance(asked, str):
        cut = excerpt(asked)
        return (
            cut.attributes if is_stateless(cut.statements) and "script" not in cut.attributes else [ANYTHING]
        )
    return _imported_by(asked.partition(":")[0]) if ":" in asked else [asked]


@cache
def _imported_by(harness: str) -> Collection[str]:
    """A harness gets one function, and finds any other by `import_module("file").name`."""
    spec = find_spec(harness)
    if not (spec and spec.origin):
        return [ANYTHING]
    return re.findall(r'import_module\("\w+"\)\.(\w+)', Path(spec.origin).read_text("utf-8"))
