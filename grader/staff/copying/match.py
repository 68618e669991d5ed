"""What was found, as plain data that a flag and a page are made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .code import Code
from .fingerprints import Fingerprints, Function, Hashes, among, covered, distinct
from .overlap import Counterparts
from .tokens import tokenize

NAMED = 4  # Functions, in a flag.
MAX_FUNCTIONS = 30  # On a page: those that share the most.
MAX_EXCERPT = 20_000  # Characters of each.


@dataclass(frozen=True)
class Excerpt:
    """The text of one function."""

    path: str
    name: str
    line: int  # In a notebook, among the lines of its code.
    pieces: tuple[str, ...]  # Every second one is shared.


@dataclass(frozen=True)
class Match:
    first: str  # The name of a work.
    second: str  # Of another, or of a source.
    is_source: bool
    evidence: float  # 1 is enough to flag.
    shares: tuple[float, float]  # Of each side's own code.
    is_identical: bool
    mistakes: tuple[str, ...]  # Rare ones that both make.
    functions: tuple[tuple[Excerpt, Excerpt], ...]

    def percent(self, side: int) -> str:
        return f"{self.shares[side]:.0%}"

    def where(self, side: int) -> str:
        names = list(dict.fromkeys(f"{pair[side].name:.40}" for pair in self.functions))
        return ", ".join(names[:NAMED]) + f" and {len(names) - NAMED} more" * (len(names) > NAMED)

    def flag(self, side: int, other: str) -> str:
        """It says what was seen, and accuses nobody: it does not show who wrote the code, or why."""
        if self.is_identical:
            text = f"Has the same code as {other}."
        else:
            text = f"{self.percent(side)} of the code matches {other}, in {self.where(side)}."
        return text + f" Both make a rare mistake: {', '.join(self.mistakes)}." * bool(self.mistakes)


@dataclass(frozen=True)
class Findings:
    matches: tuple[Match, ...]  # The closest first.
    compared: int  # The works that hold enough code of their own.
    too_long: tuple[str, ...]  # Those of which only a part was compared.


@dataclass(frozen=True)
class Side:
    name: str
    code: Code
    prints: Fingerprints

    def share(self, functions: Iterable[Function], shared: Hashes) -> float:
        prints, chosen = self.prints, np.zeros_like(self.prints.counts)
        for function in functions:
            chosen[function.tokens] = among(prints.hashes[function.tokens], shared)
        return float((covered(prints.counts & chosen) & prints.is_own).sum() / prints.is_own.sum())

    def excerpt(self, function: Function, shared: Hashes) -> Excerpt:
        whole, prints = self.code[function.path], self.prints
        start = whole.rfind("\n", 0, function.start) + 1
        end = function.end + len(whole[function.end : function.end + 200].partition("\n")[0])
        text = whole[start:end][:MAX_EXCERPT]
        spans = next((body.spans for body in tokenize(function.path, text) if body.name == function.name), [])
        is_shared = covered(prints.counts[function.tokens] & among(prints.hashes[function.tokens], shared))
        # A run of shared tokens is marked from the start of its first to the end of its last.
        edges = np.flatnonzero(np.diff(is_shared[: len(spans)], prepend=False, append=False)).reshape(-1, 2)
        cuts = [
            0,
            *(cut for first, after in edges for cut in (spans[first][0], spans[after - 1][1])),
            len(text),
        ]
        pieces = tuple(text[low:high] for low, high in pairwise(cuts))
        return Excerpt(function.path, function.name, whole.count("\n", 0, start) + 1, pieces)


def match(
    first: Side,
    second: Side,
    found: Sequence[Counterparts],
    evidence: float,
    is_source: bool = False,
    is_identical: bool = False,
    mistakes: tuple[str, ...] = (),
) -> Match:
    shared = distinct(*(each.shared for each in found))
    shares = (
        first.share((each.function for each in found), shared),
        second.share((each.other for each in found), shared),
    )
    functions = tuple(
        (first.excerpt(each.function, each.shared), second.excerpt(each.other, each.shared))
        for each in sorted(found, key=lambda each: -len(each.shared))[:MAX_FUNCTIONS]
    )
    return Match(first.name, second.name, is_source, evidence, shares, is_identical, mistakes, functions)
