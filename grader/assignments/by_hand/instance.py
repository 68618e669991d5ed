"""One set of problems, as plain data. It holds no key."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import product
from string import ascii_uppercase
from typing import Any

# One blank answers file serves every instance, so these are the same in all.
FEATURES = ("F1", "F2", "F3", "F4")
VALUES = (0, 1, 2)  # A feature takes the first two, or all three.
PRUNING_STEPS = (1, 2)

Counts = tuple[int, int]  # Examples of the first class and of the second.


@dataclass(frozen=True)
class CountRow:
    values: tuple[int, ...]  # One for each of `FEATURES`.
    counts: Counts


@dataclass(frozen=True)
class CountTable:
    """The data from which ID3 grows a tree of depth 2 at most. Its classes are called `+` and `-`."""

    rows: tuple[CountRow, ...]

    def values(self, feature: str) -> list[int]:
        return sorted({row.values[FEATURES.index(feature)] for row in self.rows})

    def where(self, feature: str, value: int) -> CountTable:
        return CountTable(tuple(row for row in self.rows if row.values[FEATURES.index(feature)] == value))

    @property
    def counts(self) -> Counts:
        return sum(row.counts[0] for row in self.rows), sum(row.counts[1] for row in self.rows)


@dataclass(frozen=True)
class CountNode:
    """A node of the tree to prune. A leaf has no `test` and no `children`."""

    counts: Counts
    test: str = ""
    children: tuple[CountNode, ...] = ()  # Where the test says no, then where it says yes.

    def splits(self) -> Iterator[CountNode]:
        """The nodes that have a test: each before its children, and `no` before `yes`."""
        if self.children:
            yield self
        for child in self.children:
            yield from child.splits()


@dataclass(frozen=True)
class Pruning:
    classes: tuple[str, str]
    root: CountNode

    @property
    def named(self) -> dict[str, CountNode]:
        """The splits, by the letters that the drawing and the answers give them."""
        return dict(zip(ascii_uppercase, self.root.splits(), strict=False))


@dataclass(frozen=True)
class Regression:
    """A tree of one cut and k nearest neighbours each learn from `points`, and predict at `query`."""

    points: tuple[tuple[float, float], ...]  # (x, y), by rising x.
    query: float
    k: int


@dataclass(frozen=True)
class Instance:
    table: CountTable
    pruning: Pruning
    regression: Regression

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Instance:
        def node(data: Mapping[str, Any]) -> CountNode:
            return CountNode(tuple(data["counts"]), data["test"], tuple(map(node, data["children"])))

        pruning, regression = data["pruning"], data["regression"]
        return cls(
            CountTable(
                tuple(CountRow(tuple(row["values"]), tuple(row["counts"])) for row in data["table"]["rows"])
            ),
            Pruning(tuple(pruning["classes"]), node(pruning["root"])),
            Regression(tuple(map(tuple, regression["points"])), regression["query"], regression["k"]),
        )


def split(test: str, no: CountNode | Counts, yes: CountNode | Counts) -> CountNode:
    """A node that holds its children's examples. A pair of counts stands for a leaf."""
    left, right = (child if isinstance(child, CountNode) else CountNode(child) for child in (no, yes))
    return CountNode(
        (left.counts[0] + right.counts[0], left.counts[1] + right.counts[1]), test, (left, right)
    )


_COUNTS = (
    *((0, 10), (5, 5), (10, 0), (10, 0), (0, 10), (0, 10)),
    *((10, 0), (10, 0), (5, 5), (0, 10), (10, 0), (0, 10)),
    *((0, 10), (10, 0), (5, 5), (0, 10), (0, 10), (0, 10)),
    *((10, 0), (10, 0), (10, 0), (10, 0), (0, 10), (0, 10)),
)
_MUSHROOMS = split(
    "odor = none",
    split(
        "bruises = false",
        split("odor = foul", split("odor = pungent", (577, 0), (0, 176)), (0, 210)),
        (0, 2277),
    ),
    split(
        "cap-color = yellow",
        split(
            "cap-shape = bell",
            split("cap-color = pink", (2222, 24), (46, 9)),
            split("bruises = false", (0, 25), (103, 2)),
        ),
        (0, 15),
    ),
)
DEFAULT = Instance(
    CountTable(tuple(map(CountRow, product((0, 1), (0, 1), VALUES, (0, 1)), _COUNTS, strict=True))),
    Pruning(("edible", "poisonous"), _MUSHROOMS),
    Regression(((1, 2), (2, 4), (4, 3), (6, 9), (7, 14), (10, 10)), query=4.4, k=3),
)
