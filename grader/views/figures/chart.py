"""Series against one variable: bars in text, lines in a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from .numbers import amount

MAX_ROWS = 8
BAR = 30


@dataclass(frozen=True)
class Axis:
    """Round ticks that cover zero and the values, and where a value lies between two pixels."""

    ticks: list[float]
    start: int
    end: int

    @classmethod
    def over(cls, values: Sequence[float], start: int, end: int) -> Axis:
        low, high = min([0, *values]), max([0, *values])
        high = high if high > low else 1
        rough = (high - low) / 4
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * multiple for multiple in (1, 2, 5, 10, 20) if unit * multiple >= rough)
        return cls([step * i for i in range(math.floor(low / step), math.ceil(high / step) + 1)], start, end)

    @property
    def marks(self) -> list[tuple[float, str]]:
        return [(self.at(tick), amount(tick)) for tick in self.ticks]

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


class Chart:
    macro: ClassVar[str] = "chart"
    width, height = 400, 250

    def __init__(self, data: dict[str, Any], guide: str | None = None) -> None:
        """`guide` names a series that is only there to compare with."""
        self.x_label, self.y_label, self.guide = data["x_label"], data["y_label"], guide
        self.xs: list[float] = data["x"]
        self.series: dict[str, dict[float, float]] = {
            name: {x: y for x, y in zip(self.xs, ys, strict=True) if y is not None and math.isfinite(y)}
            for name, ys in data["series"].items()
        }
        self.ys = [y for points in self.series.values() for y in points.values()]
        self.x = Axis.over(self.xs, 72, self.width - 28)
        self.y = Axis.over(self.ys, self.height - 42, 28)

    @classmethod
    def of_growth(cls, data: dict[str, Any]) -> Chart:
        """The work measured, beside what it would be if it grew in step with n from the first point."""
        sizes, work = data["n"], data["work"]
        series = {"yours": work, "linear": [work[0] * size / sizes[0] for size in sizes]}
        return cls({"x_label": "n", "y_label": data["unit"], "x": sizes, "series": series}, guide="linear")

    def text(self) -> list[str]:
        last = len(self.xs) - 1
        shown = sorted({round(last * row / (MAX_ROWS - 1)) for row in range(MAX_ROWS)}) if self.xs else []
        heads = {self.xs[index]: f"{self.x_label} = {amount(self.xs[index])}" for index in shown}
        head_width, name_width = (max(map(len, texts), default=0) for texts in (heads.values(), self.series))
        longest = max(map(abs, self.ys), default=0) or 1
        rows = []
        for x, head in heads.items():
            for name, points in self.series.items():
                if x in points:
                    bar = ("-" if name == self.guide else "#") * math.ceil(BAR * abs(points[x]) / longest)
                    rows.append(f"{head:<{head_width}}  {name:<{name_width}} {bar} {amount(points[x])}")
                    head = ""
        return rows
