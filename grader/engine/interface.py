"""Calling conventions: what the student's functions take and return, where the checks see it otherwise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


def unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Kind:
    """A kind of value, such as a depth, and how it crosses between the checks and the student's code."""

    to_student: Callable[[Any], Any] = unchanged
    from_student: Callable[[Any], Any] = unchanged


@dataclass(frozen=True)
class Signature:
    arguments: tuple[str, ...]  # The name of each one's kind. A call may leave off the last ones.
    result: str


@dataclass(frozen=True)
class Interface:
    """Values of a function that has no signature here cross unchanged, as all of Python's do."""

    signatures: Mapping[str, Signature] = field(default_factory=dict)
    kinds: Mapping[str, Kind] = field(default_factory=dict)

    def arguments_to_student(self, name: str, args: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(kind.to_student(value) for kind, value in self._with_kinds(name, args))

    def result_from_student(self, name: str, value: Any) -> Any:
        return self._result(name).from_student(value)

    # When the student's code calls a stand-in, values cross the other way.

    def arguments_from_student(self, name: str, args: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(kind.from_student(value) for kind, value in self._with_kinds(name, args))

    def result_to_student(self, name: str, value: Any) -> Any:
        return self._result(name).to_student(value)

    def _with_kinds(self, name: str, args: Sequence[Any]) -> list[tuple[Kind, Any]]:
        if name not in self.signatures:
            return [(Kind(), value) for value in args]
        kinds = (self.kinds[kind] for kind in self.signatures[name].arguments)
        return list(zip(kinds, args, strict=False))

    def _result(self, name: str) -> Kind:
        return self.kinds[self.signatures[name].result] if name in self.signatures else Kind()
