"""Runs in the worker: calls that are too large to send, or that look at the memory behind a result."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...trees.trim import trimmed

FAR = 70_000  # Past 16 bits. A link that wraps round leads to an empty column, and so into no loop.


def spread(T: NDArray[Any]) -> NDArray[Any]:
    """The same tree, with FAR empty columns after the root."""
    wide = np.zeros((6, FAR + T.shape[1]))
    wide[:, [0, *range(FAR + 1, wide.shape[1])]] = np.vstack([T[:3], T[3:] + FAR * (T[3:] > 0)])
    return wide


def far_apart(function: Callable[..., Any], T: NDArray[Any], *args: Any) -> Any:
    return trimmed(function, spread(T) if len(T) == 6 else T, *args)  # A repair may have transposed it.


def sharing(function: Callable[..., Any], *args: Any) -> str | None:
    """What a result shares its memory with: the first "argument", or the "next" result."""
    first, second = function(*args), function(*args)
    if _overlap(first, args[0]):
        return "argument"
    return "next" if _overlap(first, second) else None


def _overlap(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return bool(np.shares_memory(one, other))
    return isinstance(one, list) and one is other


def pairs_swapped(function: Callable[..., Any], pairs: list[Any], X: NDArray[Any]) -> Any:
    return function([pair[::-1] for pair in pairs], X)
