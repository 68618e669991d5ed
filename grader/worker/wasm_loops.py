"""Finds the C functions in which NumPy's int32 can overflow, for `wasm/overflow.js` to wrap.

In WebAssembly a function pointer is an index into a table. The offsets below, in 32-bit words, are those of
the pinned NumPy's structs.
"""

import ctypes
from collections.abc import Iterator
from ctypes import addressof
from functools import cache
from typing import Any

import numpy as np
from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

INT32_TYPES = np.intc, np.long  # NumPy treats them as interchangeable.
UFUNC_FUNCTIONS_OFFSET = 6  # In PyUFuncObject.
GET_STRIDED_LOOP_OFFSET = 10  # In PyArrayMethodObject.
METHOD_OFFSET = 3  # In PyBoundArrayMethodObject.
DOT_OFFSET = 27  # In PyArray_ArrFuncs.
GET_ARRFUNCS_INDEX = 365  # In NumPy's C API table.
# The slot numbers of Python's stable ABI.
SCALAR_SLOTS = {"add": 7, "left_shift": 28, "multiply": 29, "power": 33, "subtract": 36}
MATRIX_PRODUCTS = "matmul", "matvec", "vecdot", "vecmat"
CAST_SOURCES = "uint32", "int64", "uint64", "float32", "float64"

Words = ctypes.c_uint32 * 32  # A zeroed buffer that is larger than any struct that is passed.


@cache
def find_int32_functions() -> dict[int, tuple[str, str]]:
    """Return the kind and the operation of each function, by its table index."""
    functions = {}
    for scalar_type in INT32_TYPES:
        dtype = np.dtype(scalar_type)
        functions[_find_dot(dtype)] = "dot", "dot"
        for kind, names in ("loop", (*SCALAR_SLOTS, "square", "lcm")), ("matrix", MATRIX_PRODUCTS):
            functions |= {_find_ufunc_loop(name, dtype): (kind, name) for name in names}
        for name in CAST_SOURCES:
            functions |= dict.fromkeys(_find_cast_loops(np.dtype(name), dtype), ("cast", name))
        for name, slot in SCALAR_SLOTS.items():
            functions[ctypes.pythonapi.PyType_GetSlot(ctypes.py_object(scalar_type), slot)] = "scalar", name
    return functions


def _read_word(address: int, offset: int) -> int:
    return ctypes.c_uint32.from_address(address + 4 * offset).value


def _call_function(index: int, *arguments: int) -> int:
    return int(ctypes.PYFUNCTYPE(ctypes.c_uint32, *[ctypes.c_uint32] * len(arguments))(index)(*arguments))


def _find_ufunc_loop(name: str, dtype: np.dtype[Any]) -> int:
    ufunc = getattr(np, name)
    loops = _read_word(id(ufunc), UFUNC_FUNCTIONS_OFFSET)
    return _read_word(loops, ufunc.types.index(f"{dtype.char * ufunc.nin}->{dtype.char}"))


def _find_dot(dtype: np.dtype[Any]) -> int:
    api = ctypes.pythonapi.PyCapsule_GetPointer(ctypes.py_object(_multiarray_umath._ARRAY_API), None)
    functions = _call_function(_read_word(api, GET_ARRFUNCS_INDEX), id(dtype))
    return _read_word(functions, DOT_OFFSET)


def _find_cast_loops(*dtypes: np.dtype[Any]) -> Iterator[int]:
    """Yield the loops that cast between two `dtypes`, for contiguous and for strided arrays."""
    bound_method = _multiarray_umath._get_castingimpl(*map(type, dtypes))
    method = _read_word(id(bound_method), METHOD_OFFSET)
    get_loop = _read_word(method, GET_STRIDED_LOOP_OFFSET)
    descriptors = Words(*map(id, dtypes))
    context = Words(0, method, addressof(descriptors))
    for step in 1, 2:
        strides, outputs = Words(*(step * dtype.itemsize for dtype in dtypes)), Words()
        loop, data, flags = (addressof(outputs) + 4 * offset for offset in range(3))
        _call_function(get_loop, addressof(context), 1, 0, addressof(strides), loop, data, flags)
        yield outputs[0]
