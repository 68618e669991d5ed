"""Runs in the worker, where one stream of random numbers lasts over several calls."""

from collections.abc import Callable
from typing import Any

from ....trees.trim import trimmed


def one_by_one(function: Callable[..., Any], X: Any, y: Any, nt: int) -> Any:
    """For a function that gives one tree, bare or in a list, whatever nt is."""
    results = [function(X, y, min(nt, 2)) for _ in range(nt)]
    return trimmed(lambda: [each[0] if len(each) == 1 else each for each in results])
