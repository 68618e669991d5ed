"""Which wrong method gave a student's gains. One number can match by chance, but a method shows in most."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from statistics import fmean

from ....engine.results import Diagnosis
from ..instance import CountTable
from ..parts import Path
from . import slips, solve

Line = tuple[Path, str]  # A node, and a feature.


class Methods:
    def __init__(
        self, nodes: Mapping[Path, CountTable], own: Mapping[Path, dict[str, float]], tolerance: float
    ) -> None:
        self.nodes, self.own, self.tolerance = nodes, own, tolerance + solve.TIE

    def slipped(self, path: Path, feature: str) -> Iterator[tuple[Diagnosis, float]]:
        """What the gain would be by each method that accounts for the node or the sheet. Likeliest first."""
        if not self.own[path][feature]:
            return
        methods, everywhere = self._gains((path, feature)), list(self._fits)
        here = [line for line in everywhere if line[0] == path]
        for method in sorted(range(len(methods)), key=lambda each: -self._share(each, everywhere)):
            if max(self._share(method, here), self._share(method, everywhere)) > 1 / 2:
                yield methods[method]
        if self._is_shifted(path):
            yield slips.SHIFTED, self.own[path][feature]

    def _gains(self, line: Line) -> list[tuple[Diagnosis, float]]:
        return slips.gains(self.nodes[line[0]], line[1], self.nodes[()])

    @cached_property
    def _fits(self) -> dict[Line, list[bool]]:
        """For each gain that is given, whether each method would give it."""
        return {
            (path, feature): [
                abs(gain - value) <= self.tolerance for _, value in self._gains((path, feature))
            ]
            for path, gains in self.own.items()
            for feature, gain in gains.items()
        }

    def _share(self, method: int, lines: list[Line]) -> float:
        """A node's equal gains are one piece of evidence."""
        given = {(path, feature): (path, self.own[path][feature]) for path, feature in lines}
        return len({given[line] for line in lines if self._fits[line][method]}) / len(set(given.values()))

    def _is_shifted(self, path: Path) -> bool:
        """Whether one wrong entropy of the node gives them all. Of tied gains, any constant would."""
        own, true = self.own[path], solve.gains(self.nodes[path])
        shifts = [gain - true[feature] for feature, gain in own.items()]
        is_varied = max(own.values()) - min(own.values()) > 4 * self.tolerance
        return (
            len(own) > 2 and is_varied and all(abs(each - fmean(shifts)) <= self.tolerance for each in shifts)
        )
