"""Marks the ID3 tree. Each node is judged where the student's own splits put it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from ....engine.results import Diagnosis
from ..form import CLASSES, LEAF, node_name
from ..instance import FEATURES, CountRow, Counts, CountTable, Instance
from ..parts import Path, Shape, nodes, shapes, tree_keys
from ..reading import Answers
from . import slips, solve
from .marker import Marker
from .methods import Methods

TOLERANCE = 0.001


def readings(answers: Answers, instance: Instance) -> Iterator[Marker]:
    for table, misreading in _tables(instance.table, answers.values.get("root counts")):
        for shape in shapes(table, partial(_options, answers)):
            yield TreeMarker(answers, instance.table, table, misreading, shape)


def _tables(table: CountTable, own: Counts | None) -> Iterator[tuple[CountTable, Diagnosis | None]]:
    """The table, and each misreading of it that gives the student's counts at the root."""
    yield table, None
    if own is None or own == table.counts:
        return
    if own == table.counts[::-1]:
        yield CountTable(tuple(CountRow(row.values, row.counts[::-1]) for row in table.rows)), slips.SWAPPED
    largest = max(sum(row.counts) for row in table.rows)
    for row in table.rows:
        cell = _shifted(row.counts, own, table.counts)
        if min(cell) >= 0 and max(cell) <= largest:
            rows = (replace(row, counts=cell) if each is row else each for each in table.rows)
            yield CountTable(tuple(rows)), slips.MISREAD


def _options(answers: Answers, node: CountTable, path: Path, used: tuple[str, ...]) -> list[str]:
    """Below a wrong or unreadable split, the lines may also be those of a right one."""
    own, best = answers.values.get(_key(path, "split")), _best(node, used)
    if own in best:
        return [own]
    return [own, *best] if own and own not in used else best


class TreeMarker(Marker):
    def __init__(
        self,
        answers: Answers,
        given: CountTable,
        table: CountTable,
        misreading: Diagnosis | None,
        shape: Shape,
    ) -> None:
        self.given, self.table, self.misreading, self.shape = given, table, misreading, shape
        self.nodes = nodes(table, shape)
        self.leaves = [path for path in self.nodes if shape.get(path, LEAF) == LEAF]
        super().__init__("induction", answers, tree_keys(table, shape, self._needs_gains), TOLERANCE)
        given_gains = {path: self._own_gains(path) for path in shape if self._needs_gains(path)}
        self.methods = Methods(self.nodes, given_gains, TOLERANCE)
        self.astray: dict[Path, bool] = {(): misreading is not None}
        for path in filter(None, self.nodes):
            above = path[:-1]
            is_best = shape[above] in _best(self.nodes[above], self._used(above))
            self.astray[path] = self.astray[above] or not is_best
        for path in self.nodes:
            self._counts(path)
        for path in shape:
            self._split(path, self._gains(path) if self._needs_gains(path) else {})
        for path in self.leaves:
            self._class(path)
        self._training_error()

    def _needs_gains(self, path: Path) -> bool:
        return min(self.nodes[path].counts) > 0

    def _used(self, path: Path) -> tuple[str, ...]:
        return (self.shape[()],) if path else ()

    def _children(self, path: Path) -> list[Path]:
        return [each for each in self.nodes if each and each[:-1] == path]

    def _counted(self, path: Path) -> Counts:
        """The student's counts, where later answers may build on them. Otherwise the true ones."""
        level = [_key(each, "counts") for each in self.nodes if (len(each) == 2) == (len(path) == 2)]
        own: Counts | None = self.own.get(_key(path, "counts"))
        return own if own and any(own) and self.is_basis(level) else self.nodes[path].counts

    def _counts(self, path: Path) -> None:
        key, true = _key(path, "counts"), self.nodes[path].counts
        if not path:
            slip = self.misreading
            self.mark(
                key, [self.given.counts], slipped=[(slip, true) if slip else (slips.SWAPPED, true[::-1])]
            )
            return
        # A miscounted parent leaves its excess in the child that is found by subtraction.
        above, parent = self.own.get(_key(path[:-1], "counts")), self.nodes[path[:-1]].counts
        others = (each for each in self._children(path[:-1]) if each != path)
        is_last = above and all(
            self.own.get(_key(each, "counts")) == self.nodes[each].counts for each in others
        )
        follows = [_shifted(true, above, parent)] if above and is_last else []
        self.mark(key, [true], follows, [(slips.SWAPPED, true[::-1])], self.astray[path])

    def _own_gains(self, path: Path) -> dict[str, float]:
        keys = {each: _key(path, f"gain {each}") for each in FEATURES if each not in self._used(path)}
        return {feature: self.own[key] for feature, key in keys.items() if key in self.own}

    def _gains(self, path: Path) -> dict[str, float]:
        """Marks them, and gives the student's if the split may build on them."""
        node = self.nodes[path]
        true = solve.gains(node, self._used(path))
        keys = {feature: _key(path, f"gain {feature}") for feature in true}
        parent = solve.entropy(self._counted(path))
        self.charged.discard(slips.SHIFTED)  # Each node's entropy is worked out anew, so it costs anew.
        for feature, key in keys.items():
            follows = [parent - solve.remainder(node, feature)]
            if feature == self.shape[path]:
                children = [self._counted(each) for each in self._children(path)]
                weighted = sum(sum(each) * solve.entropy(each) for each in children)
                follows.append(parent - weighted / sum(map(sum, children)))
            slipped = self.methods.slipped(path, feature)
            self.mark(key, [true[feature]], follows, slipped, self.astray[path])
        return self._own_gains(path) if self.is_basis(keys.values()) else {}

    def _split(self, path: Path, own_gains: dict[str, float]) -> None:
        node, used = self.nodes[path], self._used(path)
        slipped = [
            *((slips.LOWEST_GAIN, each) for each in self._lowest(own_gains)),
            *((slips.REUSED, each) for each in used),
            (slips.STOPS_EARLY, LEAF),
        ]
        if self.own.get(_key(path, "split")) == LEAF:  # It saves work each time, so it costs each time.
            self.charged.discard(slips.STOPS_EARLY)
        is_whole = len(own_gains) + len(used) == len(FEATURES)
        follows = solve.greatest(own_gains) if is_whole else []
        self.mark(_key(path, "split"), _best(node, used), follows, slipped, self.astray[path])

    @staticmethod
    def _lowest(gains: dict[str, float]) -> list[str]:
        return solve.least(gains) if len(set(gains.values())) > 1 else []

    def _class(self, path: Path) -> None:
        key, right = _key(path, "class"), _majority(self.nodes[path].counts)
        shown = " or ".join(CLASSES[each] for each in right)
        self.mark(key, right, _majority(self._counted(path)), astray=self.astray[path], shown=shown)
        is_one_class = key in self.own and not self.also[key]
        if key in self.faults and is_one_class and _key(path, "counts") not in self.faults:
            self.faults[key] = replace(self.faults[key], diagnosis=slips.MINORITY)

    def _training_error(self) -> None:
        total, leaves = sum(self.table.counts), [self.nodes[path].counts for path in self.leaves]
        wrong, counted = sum(map(min, leaves)), [self._counted(path) for path in self.leaves]
        labels = (self.own.get(_key(path, "class")) for path in self.leaves)
        labelled = sum(
            min(counts) if label is None else counts[1 - label]
            for counts, label in zip(counted, labels, strict=True)
        )
        follows = [
            count / size
            for count in (labelled, sum(map(min, counted)))
            for size in (total, sum(map(sum, counted)))
        ]
        astray = any(self.astray.values())
        right = [wrong, *solve.training_errors(self.given)] if astray else [wrong]
        slipped = slips.error(wrong / total, total)
        slipped[slips.LEAF_AVERAGE] = fmean([min(counts) / (sum(counts) or 1) for counts in leaves])
        shares = [count / total for count in right]
        self.mark("training error", shares, follows, slipped.items(), astray, f"{wrong}/{total}")


def _key(path: Path, what: str) -> str:
    return f"{node_name(*path)} {what}"


def _best(node: CountTable, used: tuple[str, ...]) -> list[str]:
    return solve.greatest(solve.gains(node, used)) or [LEAF]


def _majority(counts: Counts) -> list[int]:
    return solve.greatest(dict(enumerate(counts)))


def _shifted(counts: Counts, own: Counts, true: Counts) -> Counts:
    """By as much as `own` is off."""
    return counts[0] + own[0] - true[0], counts[1] + own[1] - true[1]
