"""An exercise as adoption finds it, before it has a place in a course."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ... import api
from ...engine.checks import Exercise
from ...engine.results import CheckResult
from ...trees.rules import Rules
from .functions import Function
from .work import Definition, Work


@dataclass(frozen=True)
class Written:
    """A function that the instructor has written."""

    function: Callable[..., Any]
    preamble: str  # The whole text that defines it.

    def source(self, name: str) -> str:
        return self.preamble

    def compiled(self, name: str) -> Callable[..., Any]:
        return self.function


Functions = Mapping[str, Function | Written]
Evidence = Callable[[], CheckResult | None]  # It takes time, so it is sought only to be shown.


@dataclass(frozen=True, eq=False)
class Offer:
    kind: str  # The function of treegrade.api that makes it.
    called: tuple[Definition, ...]  # What its functions call. The first gives it its name.
    functions: Functions
    rules: Rules
    options: Mapping[str, Any] = field(default_factory=dict)
    base: Offer | None = None  # The tree that it is built on.
    remarks: tuple[Remark, ...] = ()
    script: str = ""  # The file that it runs, if it calls nothing.

    @property
    def settings(self) -> set[str]:
        name, function = next(iter(self.functions.items()))
        return set(inspect.signature(function.compiled(name)).parameters)

    def needs(self, work: Work) -> list[Definition]:
        """What it calls, and what it passes to that, such as a criterion."""
        named = (each for function in self.functions.values() for each in work.named_in(function.source("")))
        names = {each.name for each in self.called}
        return [*self.called, *dict.fromkeys(each for each in named if each.name not in names)]

    def exercise(self) -> Exercise:
        functions = (each.compiled(name) for name, each in self.functions.items())
        options = {**self.options, **({"base": self.base.exercise()} if self.base else {})}
        heading = (
            self.kind,
            "",
            1,
            self.script or self.called[0].path,
            tuple(each.name for each in self.called),
        )
        exercise: Exercise = getattr(api, self.kind)(*heading, *functions, self.rules, **options)
        return exercise


@dataclass(frozen=True)
class Remark:
    text: str
    evidence: Evidence | None = None
