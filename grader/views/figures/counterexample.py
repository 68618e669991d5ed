"""A wrong formula beside the numbers that refute it."""

from functools import cached_property
from typing import Any, ClassVar

from markupsafe import Markup

from .mathml import typeset
from .numbers import number

DIGITS = 10
CHARACTER, CAPITAL, SIGN = 9, 10, 15  # Pixels: a usual letter's width, and what a capital and a sign add.


class Counterexample:
    macro: ClassVar[str] = "counterexample"

    def __init__(self, data: dict[str, Any]) -> None:
        self.typed, self.tree = data["formula"], data.get("tree")
        self.values = {name: _shown(value) for name, value in data["values"].items()}
        self.results = {"yours gives": _shown(data["got"]), "expected": _shown(data["expected"])}

    @cached_property
    def mathml(self) -> Markup | None:
        return None if self.tree is None else typeset(self.tree)

    @property
    def width(self) -> int:
        """An estimate, as if the typeset formula stood on one line."""
        formula = self.mathml or Markup()
        text = formula.striptags()
        return CHARACTER * len(text) + CAPITAL * sum(map(str.isupper, text)) + SIGN * formula.count("<mo>")

    def text(self) -> list[str]:
        rows = self.values | self.results
        width = max(map(len, rows))
        return [f"{name:<{width}}  {value}" for name, value in rows.items()]


def _shown(value: float | list[float] | None) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return "no value" if value is None else number(value, DIGITS)
