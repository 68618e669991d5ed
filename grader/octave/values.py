"""MATLAB's values: a matrix is a float array, and a cell array is an array of objects."""

import math
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.feedback.display import MAX_LENGTH, MAX_NUMBERS, WIDTH
from ..worker.wire import Opaque

Array = NDArray[Any]
PLAIN_COLUMNS = 20  # So few read best when written out.


@dataclass(frozen=True)
class Struct:
    """Each field's values are a cell array in the shape of the struct array."""

    fields: dict[str, Array]


def cell(items: Sequence[Any], shape: tuple[int, ...] = (1, -1)) -> Array:
    """Filled column by column, as MATLAB does."""
    return np.fromiter(items, object, len(items)).reshape(shape, order="F")


def is_cell(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == object


def is_matrix(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype != object


def contents(value: Array) -> list[Any]:
    return list(value.ravel("F"))


def received(value: Any) -> Any:
    """What treegrade_json.m sent. Student code may have sent anything in its place."""
    if isinstance(value, np.ndarray) and value.ndim >= 2 and value.dtype == float:
        return value.T
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dict) and is_cell(pairs := received(value.get("struct"))):
        fields = zip(contents(pairs)[::2], contents(pairs)[1::2], strict=False)
        return Struct({name: items for name, items in fields if isinstance(name, str) and is_cell(items)})
    if isinstance(value, dict) and isinstance(items := value.get("cell"), list):
        try:
            return cell([received(item) for item in items], tuple(value["shape"][::-1]) if items else (0, 0))
        except KeyError, TypeError, ValueError:
            pass
    return value if isinstance(value, Opaque) else Opaque("unknown")


def encoded(value: Any) -> str:
    """As `literal`, with matrices as their bytes, which are quicker to write and to read than digits."""
    if is_matrix(value) and value.size > 1 and value.ndim == 2:
        data = b64encode(value.astype(float).tobytes("F")).decode()
        return f"base64_decode('{data}', {list(value.shape)})"
    return _expression(value, encoded)


def literal(value: Any) -> str:
    """An expression that gives exactly this value."""
    return _expression(value, literal)


def _expression(value: Any, write: Callable[[Any], str]) -> str:
    if isinstance(value, dict):
        return f"struct({', '.join(f'{literal(key)}, {{{write(item)}}}' for key, item in value.items())})"
    if isinstance(value, Struct):
        return _struct(value, write)
    if isinstance(value, str):
        return "'" + " ".join(value.replace("'", "''").splitlines()) + "'"
    if isinstance(value, list | tuple):
        return write(cell(value, (1, len(value))))
    if isinstance(value, np.ndarray) and not value.size:
        return f"{'cell' if is_cell(value) else 'zeros'}{value.shape}"
    if isinstance(value, np.ndarray) and value.ndim > 2:
        return _pages(value, write)
    if is_cell(value):
        return "{" + "; ".join(", ".join(map(write, row)) for row in value) + "}"
    if is_matrix(value):
        return "[" + "; ".join(" ".join(map(_number, row)) for row in value.tolist()) + "]"
    return "[]" if value is None else _number(float(value))


def _struct(value: Struct, write: Callable[[Any], str]) -> str:
    return f"struct({', '.join(f'{literal(name)}, {write(item)}' for name, item in value.fields.items())})"


def _pages(value: Array, write: Callable[[Any], str]) -> str:
    return f"cat({value.ndim}, {', '.join(map(write, np.moveaxis(value, -1, 0)))})"


def _number(number: float) -> str:
    if math.isfinite(number):
        return repr(number).removesuffix(".0")
    return str(number).replace("inf", "Inf").replace("nan", "NaN")


def show(value: Any) -> str:
    """As a student can paste it, or else its size."""
    if isinstance(value, Opaque):
        return f"<{value.type_name}>"
    if isinstance(value, Struct):
        text = _struct(value, show)
        return text if len(text) <= MAX_LENGTH else "<struct>"
    if not isinstance(value, np.ndarray):
        return literal(value)[:MAX_NUMBERS]
    size = f"<{' x '.join(map(str, value.shape))} {'cell' if is_cell(value) else 'matrix'}>"
    if value.shape == (0, 0) and not is_cell(value):
        return "[]"
    if value.ndim < 2 or not value.size or (value.size > MAX_NUMBERS and (is_cell(value) or value.ndim > 2)):
        return size
    if value.ndim > 2:
        text = _pages(value, show)
    elif is_cell(value):
        text = "{" + ";\n ".join(", ".join(map(show, row)) for row in value) + "}"
    elif value.size == 1:
        text = literal(value.item())
    elif value.shape[1] <= PLAIN_COLUMNS and value.size <= MAX_NUMBERS:
        text = literal(value)
    else:
        text = min(_spellings(value), key=len, default=size)
    return text if len(text) <= MAX_LENGTH else size


def _spellings(matrix: Array) -> Iterator[str]:
    """Many copies of a few columns are shorter as a call."""
    if matrix.size <= MAX_NUMBERS:
        yield literal(matrix)
    for period in range(1, MAX_NUMBERS // 2 // len(matrix) + 1):
        copies = matrix.shape[1] // period
        if copies > 1 and np.array_equal(np.tile(matrix[:, :period], copies), matrix):
            yield f"repmat({literal(matrix[:, :period])}, 1, {copies})"
    runs = [(column, len(list(copies))) for column, copies in groupby(matrix.T.tolist())]
    if len(runs) * len(matrix) <= MAX_NUMBERS / 2:
        columns, counts = map(np.array, zip(*runs, strict=True))
        yield f"repelem({literal(columns.T)}, 1, {literal(counts[None])})"


def show_call(name: str, args: Sequence[Any]) -> str:
    shown = [show(arg) for arg in args]
    line = f"{name}({', '.join(shown)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    return f"{name}( ...\n    " + ", ...\n".join(shown).replace("\n", "\n    ") + ")"
