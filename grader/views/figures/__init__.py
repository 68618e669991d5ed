"""Turns a figure's data into a drawing: lines of text, or the geometry that `figures.html` writes as SVG."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Protocol

from ...engine.results import Figure
from .chart import Chart
from .counterexample import Counterexample
from .tree import Diagram


class Drawing(Protocol):
    macro: ClassVar[str]  # In figures.html.

    def text(self) -> list[str]: ...


KINDS: dict[str, Callable[[dict[str, Any]], Drawing]] = {
    "tree": Diagram,
    "lines": Chart,
    "curve": Chart.of_growth,
    "counterexample": Counterexample,
}


def drawings(figures: Iterable[Figure]) -> list[tuple[str, Drawing]]:
    """Each figure of a known kind, with its caption."""
    return [(figure.caption, KINDS[figure.kind](figure.data)) for figure in figures if figure.kind in KINDS]
