"""Runs in the worker: counts the arithmetic that a function does on its labels."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np


def operations(function: Callable[..., Any], f: Any, y: Any) -> int:
    """A cast to float escapes the count, so a low count proves nothing."""
    count = 0

    class Label(float):
        pass

    def counted(operation: Callable[[Any, Any], Any], is_reflected: bool) -> Callable[[Any, Any], Any]:
        def method(self: float, other: Any) -> Any:
            nonlocal count
            if not isinstance(other, int | float | np.number):
                return NotImplemented
            count += 1
            operands = float(self), float(other)
            return Label(operation(*operands[:: -1 if is_reflected else 1]))

        return method

    for name in ("add", "sub", "mul", "truediv", "pow"):
        setattr(Label, f"__{name}__", counted(getattr(operator, name), is_reflected=False))
        setattr(Label, f"__r{name}__", counted(getattr(operator, name), is_reflected=True))
    function(f.copy(), np.array([Label(label) for label in y], dtype=object))
    return count
