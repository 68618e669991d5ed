"""Whether one tree is a finished reduced-error pruning of another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..engine.results import Fault
from .tree import Node, Tree
from .values import Array, is_close


def leaf_errors(tree: Tree, X: Array, y: Array) -> list[int]:
    """The errors that each node would make as a leaf."""
    predictions = np.array([node.prediction for node in tree.nodes])
    return list((tree.reach(X) & (predictions[:, None] != y)).sum(1).tolist())


def pruning_findings(before: Tree, after: Tree, X: Array, y: Array) -> Iterator[tuple[Node, Node, Fault]]:
    """Each fault, with its node before and after."""
    as_leaf = leaf_errors(before, X, y)
    as_subtree = list(as_leaf)
    for node in reversed(before.inner):
        as_subtree[node.index] = sum(as_subtree[child.index] for child in node.children)

    reach = before.reach(X)

    def errors_at(old: Node, new: Node) -> int:
        """By the prediction that the result holds, so that a changed one is a single fault."""
        is_same = is_close(new.prediction, old.prediction)
        return as_leaf[old.index] if is_same else int((y[reach[old.index]] != new.prediction).sum())

    pairs = [(before.root, after.root)]
    for old, new in pairs:
        if fault := _alteration(old, new):
            yield old, new, fault
            if new.children and not old.children:
                continue
        errors = errors_at(old, new)
        if not new.children:
            if errors > as_subtree[old.index]:
                message = "Making {node:node} a leaf raised the validation errors from {before} to {after}."
                counts = {"before": as_subtree[old.index], "after": errors}
                yield old, new, old.fault("errors-rose", message, "error", **counts)
            continue
        pairs += zip(old.children, new.children, strict=True)
        kept = sum(map(errors_at, old.children, new.children, strict=True))
        if errors <= kept and not any(child.children for child in new.children):
            yield old, new, _left_over(old, errors, kept)
    origins = {new: old for old, new in pairs}
    for new, fault in after.parent_findings():
        yield origins.get(new, before.root), new, fault


def _alteration(old: Node, new: Node) -> Fault | None:
    if not is_close(new.prediction, old.prediction):
        got, expected = f"{new.prediction:g}", f"{old.prediction:g}"
        return old.fault(
            "label-changed", "The prediction stored at {node:node} has changed.", "copy", got, expected
        )
    if new.children and not old.children:
        return old.fault(
            "leaf-grew", "In T {node:node} is a leaf, but in the result it has children.", "copy"
        )
    if new.children and (new.feature != old.feature or not is_close(new.cut, old.cut)):
        message, features = (
            "The split at {node:node} has changed.",
            {"feature": new.feature, "expected_feature": old.feature},
        )
        return old.fault("split-changed", message, "copy", new.test, old.test, **features)
    return None


def _left_over(node: Node, errors: int, kept: int) -> Fault:
    """It counts against the most basic check that explains it, so that one mistake costs once."""
    counts = "the number of validation errors is {before} with it, and {after} without"
    fault = node.fault(
        "must-prune", f"The split at {{node:node}} must go: {counts}.", before=kept, after=errors
    )
    if any(child.children for child in node.children):
        return replace(fault, rule="upwards", unless=("pruning", "ties") if errors == kept else ("pruning",))
    return (
        replace(fault, rule="ties", unless=("pruning",)) if errors == kept else replace(fault, rule="pruning")
    )
