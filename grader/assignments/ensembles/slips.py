"""Slips that any function with a loop can have: what `forest`, `boosttree` and `bestsplit` share."""

from collections.abc import Callable, Iterator
from typing import Any

from ...engine.checks import Repair
from ...engine.results import Fault
from ...engine.student import Student
from . import harnesses
from .harnessed import OVERWRITTEN
from .probing import caught
from .repairs import BEGINNERS_SLIPS


def beginners_repairs(check: str, proof: Callable[[Student], bool]) -> tuple[Repair, ...]:
    return tuple(Repair(diagnosis, check, around, proof=proof) for diagnosis, around in BEGINNERS_SLIPS)


def overwritten(student: Student, function: str, *args: Any) -> Iterator[Fault]:
    """Whether two calls return the very same list."""
    shared = caught(lambda: student.call(function, *args, via=f"{harnesses.__name__}:sharing"))
    if isinstance(shared, str) and shared == "next":
        yield OVERWRITTEN
