"""Where the nodes of a drawn tree stand, from left to right."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache


def centres[T: Hashable](
    root: T, children: Callable[[T], Sequence[T]], width: Callable[[T], float]
) -> dict[T, float]:
    """Subtrees stand side by side from 0, each under the middle of its parent. Parents come first."""

    @cache
    def span(node: T) -> float:
        return max(width(node), sum(map(span, children(node))))

    def place(node: T, left: float) -> dict[T, float]:
        places = {node: left + span(node) / 2}
        left += (span(node) - sum(map(span, children(node)))) / 2
        for child in children(node):
            places |= place(child, left)
            left += span(child)
        return places

    return place(root, 0)
