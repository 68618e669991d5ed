"""Runs in the worker, so that a time leaves out the sending of data."""

import time
from collections.abc import Callable
from typing import Any

from ..trees.trim import trimmed


def timed(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    seconds = 0.0

    def run() -> Any:
        nonlocal seconds
        start = time.perf_counter()
        value = function(*args)
        seconds = time.perf_counter() - start
        return value

    value = trimmed(run)
    return value, seconds
