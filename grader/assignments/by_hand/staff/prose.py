"""Writes the model answers to `written.md`, in the numbers of an instance."""

from collections.abc import Iterator
from textwrap import fill

from ..drawing import pair
from ..form import CLASSES
from ..instance import CountTable, Instance, Pruning
from . import solve

WIDTH = 108
PROSE = """\
# Working and prose

## 1. induction

{gain}

{tree}

## 2. pruning

{candidate}
A split that mends few training examples may only fit noise, so the smaller tree can do better on new data.

## 3. regression

A regression tree tries each cut of each feature, keeps the one whose two sides have the lowest sum of
squared distances from their own means, and does the same within each side until a stopping rule holds. To
predict, it follows the tests to a leaf and gives the mean target of that leaf's training points.

k nearest neighbours builds nothing. It finds the k training points closest to the query and averages their
targets. Both predict a local mean: the tree fixes its regions in training, and the neighbours are chosen
for each query.

The source of this answer is the handout's part 3. A student's should name the books or notes that it draws
on.
"""


def model_answers(instance: Instance) -> str:
    [root] = solve.greatest(solve.gains(instance.table))
    return PROSE.format(
        gain=fill(_gain(instance.table, root), WIDTH),
        tree="\n".join(_tree(instance.table, root)),
        candidate=fill(_candidate(instance.pruning), WIDTH),
    )


def _gain(table: CountTable, root: str) -> str:
    children = [child.counts for child in solve.branches(table, root).values()]
    before, after = solve.entropy(table.counts), solve.remainder(table, root)
    return (
        f"The root has counts {pair(table.counts)}, so its entropy is {before:.4f}. "
        f"{root} parts it into {', '.join(map(pair, children))}, "
        f"with entropies {', '.join(f'{solve.entropy(each):.4f}' for each in children)}. "
        f"Weighted by their shares of the examples, these come to {after:.4f}, "
        f"so the gain is {before:.4f} - {after:.4f} = {before - after:.4f}."
    )


def _tree(table: CountTable, root: str) -> Iterator[str]:
    """A line for each child of the root, all of which are split."""
    for value, child in solve.branches(table, root).items():
        feature, *tied = solve.greatest(solve.gains(child, [root]))
        leaves = (
            f"{feature} = {each}: {_leaf(leaf)}" for each, leaf in solve.branches(child, feature).items()
        )
        others = f"; {' or '.join(tied)} would do as well" if tied else ""
        yield f"    {root} = {value}: {'    '.join(leaves)}{others}"


def _leaf(leaf: CountTable) -> str:
    label, *tied = solve.greatest(dict(zip(CLASSES, leaf.counts, strict=True)))
    return f"{label} {pair(leaf.counts)}" + ", a tie" * len(tied)


def _candidate(pruning: Pruning) -> str:
    name, after = solve.candidates(pruning).popitem()
    node, total = pruning.named[name], sum(pruning.root.counts)
    below = [min(child.counts) for child in node.children]
    return (
        f"{name}'s leaves get {below[0]} + {below[1]} examples wrong, and {name} as a leaf gets "
        f"{min(node.counts)} wrong, so the error becomes "
        f"({solve.mistakes(pruning)} - {sum(below)} + {min(node.counts)})/{total} = {after}/{total}."
    )
