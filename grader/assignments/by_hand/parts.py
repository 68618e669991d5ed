"""What earns points, and which lines of the answers file each part takes. Nothing here holds a key."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from .form import LEAF, LINES, node_name
from .instance import FEATURES, PRUNING_STEPS, VALUES, CountTable

Path = tuple[int, ...]
Shape = dict[Path, str]  # The feature, or `LEAF`, at the root and at each of its children.
Keys = dict[str, list[str]]  # By part. One that the student's tree lacks is left out.
Options = Callable[
    [CountTable, Path, tuple[str, ...]], Sequence[str]
]  # Given a node and the features above it.


@dataclass(frozen=True)
class GradedPart:
    name: str
    subject: str
    points: float
    kind: str = ""  # Shared by the parts that ask the same of different nodes.


def _name(key: str) -> str:
    return key.lower().replace(" ", "_")


def _line(key: str, subject: str, points: float) -> GradedPart:
    return GradedPart(_name(key), subject, points)


def _induction() -> Iterator[GradedPart]:
    yield _line("root counts", "The root's pair of counts", 3)
    yield from (_line(f"root gain {each}", f"The gain of {each} at the root", 2) for each in FEATURES)
    yield _line("root split", "The root's split", 5)
    for value in VALUES:
        node = f"node_{value}"
        yield GradedPart(f"{node}_counts", f"The pair of counts at node {value}", 1, "counts")
        for place, ordinal in enumerate(("first", "second", "third")):
            yield GradedPart(f"{node}_gain_{place + 1}", f"The {ordinal} gain at node {value}", 1, "gain")
        yield GradedPart(f"{node}_split", f"The split of node {value}", 2, "split")
        for leaf in (0, 1):
            yield GradedPart(
                f"{node}_{leaf}_counts", f"The pair of counts at node {value}.{leaf}", 1, "counts"
            )
            yield GradedPart(f"{node}_{leaf}_class", f"The class of node {value}.{leaf}", 1, "class")
    yield _line("training error", "The training error", 4)


def _pruning() -> Iterator[GradedPart]:
    yield _line("tree error", "The error before pruning", 4)
    for step in PRUNING_STEPS:
        yield _line(f"step {step} candidates", f"The list of candidates in step {step}", 4)
        yield _line(f"step {step} errors", f"The list of errors in step {step}", 4)
        yield _line(f"step {step} prune", f"The node pruned in step {step}", 3)
    yield _line("final error", "The error after pruning", 4)


PARTS = {
    "induction": [*_induction()],
    "pruning": [*_pruning()],
    "regression": [
        _line("cut", "The cut", 4),
        _line("left mean", "The left mean", 2),
        _line("right mean", "The right mean", 2),
        _line("squared error", "The squared error", 3),
        _line("tree prediction", "The tree's prediction", 3),
        _line("neighbours", "The list of neighbours", 3),
        _line("knn prediction", "The neighbours' prediction", 3),
    ],
}


def line_keys(exercise: str) -> Keys:
    """Of an exercise in which each line is a part."""
    return {_name(key): [key] for key in LINES[exercise]}


def shapes(table: CountTable, options: Options) -> Iterator[Shape]:
    for root in options(table, (), ()):
        paths = [(value,) for value in table.values(root)]
        for below in product(*(options(table.where(root, *path), path, (root,)) for path in paths)):
            yield {(): root, **dict(zip(paths, below, strict=True))}


def nodes(table: CountTable, shape: Shape, path: Path = ()) -> dict[Path, CountTable]:
    """Each node's examples, a parent before its children."""
    found = {path: table}
    if (feature := shape.get(path, LEAF)) != LEAF:
        for value in table.values(feature):
            found |= nodes(table.where(feature, value), shape, (*path, value))
    return found


def tree_keys(table: CountTable, shape: Shape, needs_gains: Callable[[Path], bool]) -> Keys:
    """A third leaf shares the second one's parts. A leaf just under the root takes its first child's."""
    alone = "root counts", *(f"root gain {each}" for each in FEATURES), "root split", "training error"
    keys = {_name(key): [key] for key in alone}
    for path in filter(None, nodes(table, shape)):
        name, part = node_name(*path), f"node_{path[0]}"
        if len(path) == 2:
            for what in ("counts", "class"):
                keys.setdefault(f"{part}_{min(path[1], 1)}_{what}", []).append(f"{name} {what}")
            continue
        keys |= {f"{part}_{what}": [f"{name} {what}"] for what in ("counts", "split")}
        if needs_gains(path):
            unused = (each for each in FEATURES if each != shape[()])
            keys |= {f"{part}_gain_{place}": [f"{name} gain {each}"] for place, each in enumerate(unused, 1)}
        if shape[path] == LEAF:
            keys[f"{part}_0_class"] = [f"{name} class"]
    return keys
