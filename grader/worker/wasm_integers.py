"""Makes NumPy's common default integers int64 in WebAssembly, as on 64-bit systems.

`wasm/snapshot.py` does that for `dtype=int`. The others stay int32, and `wasm/overflow.js` checks them.
"""

import ctypes
import gc
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

type Function = Callable[..., Any]

INT32 = np.dtype(np.int32)


def install_int64_defaults() -> None:
    vars(np).update(int_=np.int64, uint=np.uint64)
    for owner, names, decorator in (
        (np, "arange bincount count_nonzero prod sum", _widen_result),
        (np.ndarray, "cumprod cumsum prod sum", _widen_result),
        (np, "array asarray", _widen_sequence),
        (np, "unique", _widen_unique_counts),
        (np, "einsum", _widen_operands),
        (np.ufunc, "reduceat", _narrow_indices),
        (np.random, "randint", _draw_int64),
    ):
        for name in names.split():
            function = getattr(owner, name)
            _set_attribute(owner, name, wraps(function)(decorator(function)))


def _set_attribute(owner: Any, name: str, value: Function) -> None:
    """Like `setattr`, but `owner` may be an immutable type."""
    if isinstance(owner, type):
        gc.get_referents(vars(owner))[0][name] = value
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))
    else:
        setattr(owner, name, value)


def _is_int32(value: Any) -> bool:
    return isinstance(value, (np.ndarray, np.generic)) and value.dtype == INT32


def _widen(value: Any) -> Any:
    return value.astype(np.int64) if _is_int32(value) else value


def _widen_result(function: Function) -> Function:
    """An int32 result stays if the caller passed its dtype or an `out` array."""

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if not _is_int32(result):
            return result
        for argument in (*args, *kwargs.values()):
            if argument is result or isinstance(argument, str | type | np.dtype):
                return result
        return result.astype(np.int64)

    return wrapper


def _widen_sequence(array: Function) -> Function:
    """A copy of an array keeps its dtype, and so does a stack of arrays."""
    widened = _widen_result(array)

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        item = args
        while isinstance(item, list | tuple | range) and item:
            item = item[0]
        return (widened if isinstance(item, int) else array)(*args, **kwargs)

    return wrapper


def _widen_unique_counts(unique: Function) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        result = unique(*args, **kwargs)
        return (result[0], *map(_widen, result[1:])) if isinstance(result, tuple) else result

    return wrapper


def _widen_operands(einsum: Function) -> Function:
    """Its inner loops are private to NumPy, so they cannot be checked for overflow."""

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return einsum(*map(_widen, args), **kwargs)

    return wrapper


def _narrow_indices(reduceat: Function) -> Function:
    """It refuses indices that are wider than a pointer."""

    def wrapper(ufunc: np.ufunc, array: Any, indices: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(indices, "dtype", None) == np.int64:
            indices = indices.astype(np.intp)
        return reduceat(ufunc, array, indices, *args, **kwargs)

    return wrapper


def _draw_int64(randint: Function) -> Function:
    def wrapper(low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        drawn = randint(low, high, size, np.int64 if dtype is int else dtype)
        return int(drawn) if dtype is int and np.ndim(drawn) == 0 else drawn

    return wrapper
