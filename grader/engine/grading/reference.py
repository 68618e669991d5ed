"""Stand-ins from a course's reference. It runs as a submission does, in a worker of its own."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.random import Generator

from ...text import decode
from ...worker import wire
from ...worker.program import Program
from ...worker.readings import Reading
from ...worker.statements import IMPORTS, Statement
from ..checks import Assignment, Wrong
from ..languages import StandIns
from ..limits import Stopped
from ..process.python import PythonStudent
from ..process.stand_ins import Declined, Repeatable
from ..process.workers import WorkerFactory
from ..settings import Settings
from ..submission import Submission
from .exercise_run import stop_fault
from .reach import Reach

MAX_OBJECTS = 10_000
EXERCISES_OF_TIME = 6  # All that one submission may keep the reference busy for.


class Reference:
    """The worker starts when a stand-in is first called."""

    def __init__(self, assignment: Assignment, settings: Settings) -> None:
        self.assignment, self.settings = assignment, settings
        self.work = Submission("reference", assignment.reference, data=assignment.reference)
        self.workers: WorkerFactory | None = None
        self.solver: PythonStudent | None = None
        self.stopped: set[str] = set()  # No limit is waited out twice.
        self.numbers = count()
        self.objects: dict[int | None, wire.Opaque] = {}  # Those that proxies stand for, by number.

    def stand_ins(self) -> StandIns:
        """One for each function or class that another exercise uses."""
        used = {name for each in self.assignment.exercises for name in each.uses}
        if not (self.work.files and (used := used - self.assignment.stand_ins.keys())):
            return {}
        sources = {path: decode(data) for path, data in self.work.sources.items()}
        program = Program(sources, self.assignment.homes, [path.name for path in self.assignment.given])
        found = {}
        for name, statement in ((name, each) for name, each in program.chosen.items() if name in used):
            if isinstance(statement.node, ast.FunctionDef):
                found[name] = self._stand_in(name, statement.node.args, _has_state(program, statement))
            elif isinstance(statement.node, ast.ClassDef):
                found[name] = self._class_stand_in(name, _public_methods(program, statement))
        return found

    @property
    def is_as_at_first(self) -> bool:
        """Whether its answers so far cannot have changed any later one."""
        return self.solver is None or (not self.stopped and self._is_stateless)

    @cached_property
    def _is_stateless(self) -> bool:
        sources = {path: decode(data) for path, data in self.work.sources.items()}
        try:
            return Reach(sources, self.assignment).is_stateless(())
        except ValueError:
            return False

    def forget(self) -> None:
        """What one submission's calls have left in the worker must not meet the next."""
        if self.solver:
            self.solver.close()
        self.solver, self.stopped, self.objects = None, set(), {}

    def close(self) -> None:
        self.forget()
        if self.workers:
            self.workers.close()

    def _stand_in(self, name: str, parameters: ast.arguments, has_state: bool) -> Callable[..., Any]:
        def stand_in(*args: Any, rng: Generator | None = None, **kwargs: Any) -> Any:
            assert rng
            value = self._call(name, args, kwargs, int(rng.integers(2**32)))
            assert self.solver
            if value is None and self.solver.changed:  # It works in place, on what is only a copy.
                raise Declined
            _require_plain(value)
            return value if has_state or self.solver.has_drawn else Repeatable(value)

        names = [each.arg for each in parameters.posonlyargs + parameters.args]
        vars(stand_in)["__signature__"] = inspect.Signature(
            [inspect.Parameter(each, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in names]
        )
        return stand_in

    def _class_stand_in(self, name: str, methods: list[str]) -> Callable[..., Any]:
        """It answers `worker.proxies`. It only builds objects, and calls their public methods."""

        def stand_in(
            number: Any, method: Any, args: Any, kwargs: Any, released: Any, *, rng: Generator | None = None
        ) -> Any:
            assert rng
            for each in released:
                self.objects.pop(each, None)
            seed, result = int(rng.integers(2**32)), None
            if method == "__init__" and number is None and len(self.objects) < MAX_OBJECTS:
                owner = value = self._call(name, args, kwargs, seed)
                if not isinstance(owner, wire.Opaque):
                    raise Declined
                self.objects[number := next(self.numbers)] = owner
            elif method in methods and (owner := self.objects.get(number)):
                if (value := self._call(name, args, kwargs, seed, (owner, method))) is not owner:
                    _require_plain(result := value)
            else:
                raise Declined
            return {"number": number, "result": result, "is_self": value is owner}

        vars(stand_in)["methods"] = methods
        return stand_in

    def _call(
        self,
        name: str,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        seed: int,
        method: tuple[wire.Opaque, str] | None = None,
    ) -> Any:
        if name in self.stopped:
            raise Declined
        _require_plain([args, kwargs])
        self.workers = self.workers or WorkerFactory(self.settings, (), ())
        if self.solver is None:
            self.solver = PythonStudent(self.workers, self.assignment, self.work, Reading.QUICK)
            self.solver.budget.time_left *= EXERCISES_OF_TIME
        self.solver.seed = seed
        owner, called = method or (None, name)
        for form in (_as_given, _as_array, _as_list):  # The student's own function may take either.
            try:
                keywords = {key: form(each) for key, each in kwargs.items()}
                return self.solver.call_for_another(called, tuple(map(form, args)), keywords, owner)
            except Wrong as wrong:  # Its error is not passed on, as it would quote the reference.
                self.solver.require_fair(wrong.fault)
            except Stopped as stop:
                self.solver.require_fair(stop_fault(stop))
                self.stopped.add(name)
                break
        raise Declined


def _as_given(value: Any) -> Any:
    return value


def _as_array(value: Any) -> Any:
    if isinstance(value, list | tuple):
        with suppress(ValueError):  # It is ragged.
            items = np.array(value, object)
            if all(isinstance(each, int | float | np.number) for each in items.flat):
                return np.array(value)
    return value


def _as_list(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


def _public_methods(program: Program, statement: Statement) -> list[str]:
    """With those of its bases, where the reference defines them."""
    classes = [statement.node]
    for node in classes:
        bases = (ast.unparse(each).rpartition(".")[2] for each in getattr(node, "bases", ()))
        found = (each.node for name in bases for each in program.outline.binders.get(name, ()))
        classes += [each for each in found if isinstance(each, ast.ClassDef) and each not in classes]
    members = (each for node in classes for each in getattr(node, "body", ()))
    methods = (
        each for each in members if isinstance(each, ast.FunctionDef) and not each.name.startswith("_")
    )
    return sorted(
        {each.name for each in methods if "property" not in " ".join(map(ast.unparse, each.decorator_list))}
    )


def _has_state(program: Program, function: Statement) -> bool:
    """Whether it reaches a global counter, or an object that was made on loading, such as a generator."""
    return any(
        (each.acts and not isinstance(each.node, IMPORTS)) or ast.Global in map(type, each.parts)
        for each in program.outline.reach([function])[0]
    )


class _OnlyPlain(wire.Codec):
    def to_opaque(self, value: Any) -> wire.Opaque:
        raise Declined


def _require_plain(value: Any) -> None:
    wire.dumps(value, _OnlyPlain())
