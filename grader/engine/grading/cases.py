"""Draws each check's test cases from the course's seed, and isolates them between students."""

import copy
import hashlib
import pickle
import random
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import cache, partial
from inspect import ismodule
from itertools import islice
from typing import Any

import numpy as np

from ..checks import COURSE_PACKAGE_PREFIX, Check, Exercise
from ..watchdog import Endless, bounded

MAX_CASES = 100_000  # Of one check. An endless generator would fill the memory before its timeout.
# Each check's last supplier, with its seed. A course's proof and the grading after it then draw only once.
_last_suppliers: dict[tuple[str, str], tuple[Check, int, Callable[[], list[Any]]]] = {}


def derive_seed(course_seed: str, *purpose: object, byte_count: int = 16) -> int:
    """Return a seed from which `course_seed` cannot be computed."""
    return int.from_bytes(hashlib.sha256(repr((course_seed, purpose)).encode()).digest()[:byte_count], "big")


class CaseProvider:
    def __init__(self, course_seed: str) -> None:
        self.course_seed = course_seed
        self.suppliers: dict[tuple[str, str], tuple[list[int], Callable[[], list[Any]]]] = {}
        self.timeouts: dict[tuple[str, str], tuple[Endless, Any]] = {}  # Each with its traceback.

    def get_cases(self, exercise: Exercise, check: Check) -> list[tuple[int, Any]]:
        """Return the cases of `check`, each with the seed for the student's random numbers."""
        key = exercise.name, check.name
        if key in self.timeouts:
            raise self.timeouts[key][0].with_traceback(self.timeouts[key][1])
        try:
            if key not in self.suppliers:
                supply = bounded(_get_supplier, key, check, derive_seed(self.course_seed, *key))
                indices = range(len(bounded(supply)))
                seeds = [derive_seed(self.course_seed, *key, index, byte_count=4) for index in indices]
                self.suppliers[key] = seeds, supply
            seeds, supply = self.suppliers[key]
            return list(zip(seeds, bounded(supply), strict=True))
        except Endless as error:
            self.timeouts[key] = error, error.__traceback__
            raise


def _get_supplier(key: tuple[str, str], check: Check, seed: int) -> Callable[[], list[Any]]:
    if not ((last := _last_suppliers.get(key)) and last[0] is check and last[1] == seed):
        last = _last_suppliers[key] = check, seed, _create_supplier(check, seed)
    return last[2]


def _create_supplier(check: Check, seed: int) -> Callable[[], list[Any]]:
    """Return a function that gives the cases as they were drawn, whatever a judge did to earlier ones."""
    packages = {_get_package(check.judge), _get_package(check.cases)} - {"treegrade"}
    if not packages:  # Our own judges only read their cases, and cache derived values in them.
        return _draw_cases(check, seed).copy

    def reset_state() -> None:
        random.seed(seed)
        np.random.seed(seed % 2**32)
        for package in packages:
            _restore_globals(package)

    def redraw_cases() -> list[Any]:
        cases = _draw_cases(check, seed)
        with suppress(TypeError):  # A generator or an open file, which the draw has just created.
            cases = copy.deepcopy(cases)
        return cases

    reset_state()
    pickled = _pickle_value(_draw_cases(check, seed))
    copy_cases = partial(pickle.loads, pickled) if pickled else redraw_cases

    def get_fresh_cases() -> list[Any]:
        reset_state()
        return list(copy_cases())

    return get_fresh_cases


def _draw_cases(check: Check, seed: int) -> list[Any]:
    source = check.cases(np.random.default_rng(seed))
    cases = list(islice(source, MAX_CASES + 1))
    if len(cases) > MAX_CASES:
        error = Endless(f"The course's check had not ended after {MAX_CASES} cases, and was stopped.")
        if isinstance(source, Generator):
            source.throw(error)  # So that the traceback names its line.
        raise error
    return cases


def _get_package(function: Callable[..., Any]) -> str:
    while isinstance(function, partial):
        function = function.func
    return str(getattr(function, "__module__", "")).partition(".")[0]


def _pickle_value(value: Any) -> bytes | None:
    """Return None if `value` holds a closure or a generator, whose state a copy would share."""
    try:
        return pickle.dumps(value)
    except pickle.PicklingError, TypeError, AttributeError, RecursionError:
        return None


def _restore_globals(package: str) -> None:
    """Undo what judges did to the variables of a course's modules, such as a module-level generator."""
    for namespace, name, pickled in _snapshot_globals(package):
        if _pickle_value(namespace.get(name)) != pickled:
            namespace[name] = pickle.loads(pickled)


@cache
def _snapshot_globals(package: str) -> list[tuple[dict[str, Any], str, bytes]]:
    is_course = package.startswith(COURSE_PACKAGE_PREFIX)
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(f"{package}.")]
    return [
        (vars(module), name, pickled)
        for module in (modules if is_course else ())
        for name, value in vars(module).items()
        if not (name.startswith("__") or callable(value) or ismodule(value))
        if not type(value).__module__.startswith("treegrade.") and (pickled := _pickle_value(value))
    ]
