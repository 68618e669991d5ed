"""Trees as figures that a view can draw."""

import math
from collections.abc import Mapping

from ..engine.results import Figure
from .tree import Node, Tree

MAX_DRAWN = 63


def drawn(
    tree: Tree,
    caption: str,
    marked: Node | None = None,
    labels: Mapping[Node, str] | None = None,
    **facts: object,
) -> tuple[Figure, ...]:
    """One figure, or none if the tree is too large to take in. `facts` are those in the caption."""
    if len(tree.nodes) > MAX_DRAWN:
        return ()
    nodes = [
        {
            "column": node.column,
            "prediction": _finite(node.prediction),
            "feature": node.feature if node.children else None,
            "cut": _finite(node.cut) if node.children else None,
            "children": [child.index for child in node.children],
            **({"label": labels[node]} if labels and node in labels else {}),
        }
        for node in tree.nodes
    ]
    return (Figure("tree", caption, {"nodes": nodes, "marked": marked.index if marked else None, **facts}),)


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
