"""Finds the trees and alphas in a model of any format, and puts others in their places."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....engine.checks import Referred
from ....engine.results import Fault
from ....octave.values import Struct, is_cell, is_matrix, show
from ....trees.values import Array
from ....worker.wire import Opaque
from .matrices import is_tree, is_trimmed, untrimmed

Place = tuple[str | int, ...]  # The field names and the indices that lead to a part, or to one number of it.
MAX_EXTRAS = 5000  # A larger matrix is not searched for alphas.
Guide = Callable[[list[Any]], list[float]]  # Roughly the alphas that are due to some trees.


@dataclass(frozen=True)
class MatlabModel:
    value: Any
    trees: dict[Place, Any]
    alphas: dict[Place, float]  # Empty if it keeps none.
    extras: dict[Place, float]  # All its other numbers.

    @property
    def has_objects(self) -> bool:
        """Such as function handles, which cannot be handed back."""
        return any(isinstance(part, Opaque) for _, part in _parts(self.value))

    def holding(self, trees: list[Array], alphas: list[float], spoilt: bool = False) -> Any:
        """The same value around as many other trees. `spoilt` makes NaN of the extras that we cannot tell."""
        new_trees = dict(zip(self.trees, trees, strict=True))
        numbers = dict(zip(self.alphas, alphas, strict=False))
        for place, number in self.extras.items():
            if self.alphas and np.isclose(number, sum(self.alphas.values())):
                numbers[place] = sum(alphas)
            elif spoilt and number != len(trees):
                numbers[place] = np.nan

        def changed(place: Place, part: Any) -> Any:
            if place in new_trees:
                return new_trees[place]
            if pages := [new_trees[at] for at, _ in _pages(place, part)]:
                return np.dstack(padded(pages))
            if is_matrix(part):
                part = part.copy()
                for index in np.ndindex(part.shape):
                    part[index] = numbers.get(place + index, part[index])
            return part

        return _rebuilt(self.value, changed)


def padded(trees: list[Array], filler: float = 0) -> list[Array]:
    width = max(T.shape[1] for T in trees)
    return [np.pad(T, ((0, 0), (0, width - T.shape[1])), constant_values=filler) for T in trees]


def read(value: Any, has_alphas: bool, guide: Guide | None = None, nt: float = 0) -> MatlabModel | None:
    """None if it is plainly no model. One whose trees are not to be found is for staff."""
    if value is None or (is_matrix(value) and 0 < value.size < 6):
        return None
    parts = dict(_parts(value))
    trees = {at: T for place, part in parts.items() for at, T in _trees(place, part)}
    if has_alphas and (model := _plain(value, parts, trees, nt)):
        return model
    trees = {place: T for place, T in trees.items() if not (has_alphas and _is_fractional_column(T))}
    if not trees and not all(isinstance(part, str) or _is_vector(part) for part in parts.values()):
        message = "No tree matrix is to be found in its result, so it cannot be checked."
        raise Referred(Fault(message, got=show(untrimmed(value)), code="no-trees-found"))
    numbers = _numbers(parts, trees)
    alphas = _alphas(numbers, list(trees.values()), guide) if has_alphas and trees else {}
    return MatlabModel(
        value, trees, alphas, {at: number for at, number in numbers.items() if at not in alphas}
    )


def _plain(value: Any, parts: dict[Place, Any], trees: dict[Place, Any], nt: float) -> MatlabModel | None:
    """Trees and alphas alone. A column of six alphas has the shape of a leaf, and is told by the count."""
    if not all(_is_vector(part) or is_tree(part) or _is_stack(part) for part in parts.values()):
        return None
    ends = [*trees][:1] + [*trees][1:][-1:]
    columns = [place for place in ends if np.shape(parts.get(place, 0)) == (6, 1)]
    doubtful = [place for place in columns if nt == 6 or not _is_leaf(trees[place])]
    for column in (None, *sorted(doubtful, key=lambda place: _is_leaf(trees[place]) and trees[place].any())):
        kept = {place: T for place, T in trees.items() if place != column}
        numbers = [*_numbers(parts, kept).items()]
        unused = numbers[len(kept) :]  # Room for rounds that never came.
        if len(numbers) >= len(kept) and not any(number for _, number in unused):
            return MatlabModel(value, kept, dict(numbers[: len(kept)]), dict(unused))
    return None


def _alphas(numbers: dict[Place, float], trees: list[Any], guide: Guide | None) -> dict[Place, float]:
    """Of the runs of numbers that could be the alphas: the one named so, or else the one most like them."""
    series = _series(numbers, len(trees))
    series = [each for each in series if "alpha" in str(next(iter(each))).lower()] or series
    if len(series) < 2 or not guide or not any(due := guide(trees)):
        return series[0] if series else {}

    def distance(each: dict[Place, float]) -> list[float]:
        got = np.nan_to_num([*each.values()], nan=0, posinf=20, neginf=-20)
        likeness = got @ due / (np.linalg.norm(got) * np.linalg.norm(due) or 1)  # On any scale.
        return [-round(likeness, 6), float(np.linalg.norm(got - due))]

    return min(series, key=distance)


def _series(numbers: dict[Place, float], count: int) -> list[dict[Place, float]]:
    """The runs of `count` numbers whose places differ in just one index."""
    runs: dict[Place, list[Place]] = defaultdict(list)
    for place in numbers:
        for step, index in enumerate(place):
            if isinstance(index, int):
                runs[(*place[:step], "", *place[step + 1 :])].append(place)
    starts = dict.fromkeys(tuple(run[:count]) for run in sorted(runs.values(), key=len) if len(run) >= count)
    return [{place: numbers[place] for place in run} for run in starts]


def _numbers(parts: dict[Place, Any], trees: dict[Place, Any]) -> dict[Place, float]:
    return {
        place + index: float(part[index])
        for place, part in parts.items()
        if is_matrix(part) and part.size <= MAX_EXTRAS and place not in trees and not _is_stack(part)
        for index in np.ndindex(part.shape)
    }


def _trees(place: Place, part: Any) -> Iterator[tuple[Place, Any]]:
    return iter([(place, part)]) if is_tree(part) else _pages(place, part)


def _pages(place: Place, part: Any) -> Iterator[tuple[Place, Any]]:
    """The trees of a 6 x q x nt array. A page of zeros is room that was not used."""
    for page in range(part.shape[2]) if _is_stack(part) else ():
        if part[:, :, page].any():
            yield (*place, page), part[:, :, page]


def _is_stack(part: Any) -> bool:
    return is_matrix(part) and part.ndim == 3 and len(part) == 6


def _is_vector(part: Any) -> bool:
    return is_matrix(part) and part.size in (0, max(part.shape))


def _is_leaf(column: Array) -> bool:
    """It has a label, and no links."""
    return bool(column[0, 0] % 1 == 0 and not column[3:].any())


def _is_fractional_column(T: Any) -> bool:
    return is_matrix(T) and T.shape == (6, 1) and T[0, 0] % 1 != 0


def _parts(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if isinstance(value, Struct):
        for name, items in value.fields.items():
            yield from _parts(items, (*place, name))
    elif is_cell(value) and not is_trimmed(value):
        for backwards in np.ndindex(value.shape[::-1]):  # Column by column, as MATLAB counts.
            yield from _parts(value[backwards[::-1]], place + backwards[::-1])
    else:
        yield place, np.atleast_2d(value) if isinstance(value, float) else value


def _rebuilt(value: Any, changed: Callable[[Place, Any], Any], place: Place = ()) -> Any:
    if isinstance(value, Struct):
        return Struct({name: _rebuilt(each, changed, (*place, name)) for name, each in value.fields.items()})
    if not is_cell(value) or is_trimmed(value):
        return changed(place, value)
    items = value.copy()
    for index in np.ndindex(value.shape):
        items[index] = _rebuilt(value[index], changed, place + index)
    return items
