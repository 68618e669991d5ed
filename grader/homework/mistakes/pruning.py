"""Mistakes in reduced-error pruning."""

import math
from collections.abc import Iterator
from typing import Any

from ..case import Case
from ..judge.grid import bits
from ..subject import Mistake
from .kinds import failing_on

WAYS = {
    "bottom-up": "Prune from the leaves up, and try every node once its children are done.",
    "twigs": "Prune nodes whose children are all leaves, until none is left that should go.",
    "top-down": "Prune from the root down, and compare each node with its whole subtree.",
    "best-first": "Always prune the node that lowers the validation errors most, until none does.",
    "any": "Prune as you like, so that the validation errors fall where they can, and never rise.",
    None: "Prune in any order, until no node whose children are all leaves should go.",
}
TIES = {
    "prune": "Where a leaf makes just as many validation errors, prune.",
    "keep": "Where a leaf makes just as many validation errors, keep the subtree.",
    None: "Where a leaf makes just as many validation errors, do as you like.",
}
HABITS = {
    "bottom-up": "You try each node once its children are done, whether or not they are leaves.",
    "twigs": "You try only nodes whose children are all leaves.",
    "top-down": "You compare a leaf with the subtree as it was grown, before anything in it is pruned.",
    "best-first": "You prune the most useless node first, wherever it is.",
}


def _mistake(check: str, label: str, hint: str, **quirks: Any) -> Mistake:
    is_rare = quirks.get("order") == "best-first"  # It seldom ends otherwise than bottom-up pruning.
    return Mistake(check, label, hint, {}, quirks, tries=40 if is_rare else 400)


def _has_unreached_split(case: Case) -> bool:
    reached = bits((case.X[:, None] == case.settings["X_valid"]).all(2).any(1))
    nodes = (node for tree in case.allowed.some() for node in tree.walk())
    return any(node.children and not node.rows & reached for node in nodes)


def of_pruning(order: str | None, on_tie: str | None) -> Iterator[Mistake]:
    hint = (
        "Your tree stays as it was grown. Do you keep the pruned one, and count errors on the validation "
        "points?"
    )
    yield _mistake("idea", "never-prunes", hint, bias=math.inf, order="bottom-up")
    hint = "Your tree is pruned to its root, whatever the validation errors."
    yield _mistake("idea", "always-prunes", hint, bias=-math.inf, order="bottom-up")
    hint = "You prune where a leaf makes more errors, and keep where it makes fewer."
    yield _mistake("pruning", "comparison-reversed", hint, sign=-1, on_tie=None, order="bottom-up")
    if order != "any":
        if on_tie:
            yield _mistake(
                "ties", "tie-reversed", TIES[on_tie], on_tie="keep" if on_tie == "prune" else "prune"
            )
        hint = "You try only the nodes just above the leaves of the grown tree. Their parents may go next."
        yield _mistake("order", "one-pass", hint, order="one-pass")
        hint = "Your new leaves take the most common validation label, not that of their training points."
        yield _mistake("leaves", "leaf-from-validation", hint, labels_from_validation=True)
    for other in (each for each in HABITS if order in HABITS and each != order):
        yield _mistake("order", f"prunes-{other}", f"{HABITS[other]} {WAYS[order]}", order=other)
    kind, advice = "no validation point reaches a node", "It may stay or go, but must still predict a label."
    yield failing_on("pruning", "unreached-node", kind, advice, _has_unreached_split, 200)
    hint = (
        "Your result is a pruning of the tree, but not a right one. Count a node's errors as a leaf, and "
        "with its subtree, on the validation points that reach it."
    )
    yield Mistake("pruning", "wrong-nodes-pruned", hint, {}, {"order": "anyhow"}, True)
