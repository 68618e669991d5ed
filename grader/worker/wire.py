"""The protocol between the judge and a worker: length-prefixed JSON that holds plain values only.

What JSON lacks, such as arrays, tuples and keys that are not text, travels as an object tagged by "$".
"""

import binascii
import json
import math
import numbers
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import IO, Any, NoReturn

import numpy as np

from .frames import is_frame

MAX_DEPTH = 100
MAX_SECONDS = 3  # Of CPU time, to read the keys of one message.
KEYS = range(2**53)  # Of handles. No two have the same hash.
AS_IN_JSON = {type(None), bool, int, float, str}
NESTING = (list, tuple, dict, set, frozenset, np.ndarray)
RAW_KINDS = "biufcSU"  # Of the arrays that travel as their bytes, tagged by their dtype.
RAW_DTYPE = re.compile(rf"[<>|][{RAW_KINDS}][1-9][0-9]{{0,6}}")


class WireError(Exception):
    """The bytes or the value break the protocol."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain. With a key, it is a handle on one that a worker keeps."""

    type_name: str
    key: int | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


@dataclass(frozen=True)
class Encoded:
    """A plain value, made ready once to be sent many times."""

    content: Any
    size: int


class Codec:
    """What one end makes of values that are not plain. This one keeps none, and sends a frame as an array."""

    def to_opaque(self, value: Any) -> Opaque:
        return Opaque(type(value).__name__)

    def from_opaque(self, opaque: Opaque) -> Any:
        return opaque

    def to_frame(self, frame: Any) -> dict[str, Any] | None:
        return None

    def from_frame(self, flat: dict[str, Any]) -> Any:
        raise ValueError("Only a worker is sent frames.")


class _Strict(Codec):
    def to_opaque(self, value: Any) -> NoReturn:
        raise WireError("it is not plain")

    def to_frame(self, frame: Any) -> NoReturn:
        raise WireError("it is not plain")


PLAIN = Codec()


def encode(value: Any, depth: int = 0) -> Any:
    if type(value) in AS_IN_JSON:
        return value
    if type(value) is Encoded:
        return value.content
    if isinstance(value, np.generic) and value.dtype.kind in RAW_KINDS:
        return _raw(np.asarray(value))
    if isinstance(value, (str, int, float)):
        return value
    if depth > MAX_DEPTH:
        raise WireError(f"it is nested more than {MAX_DEPTH} deep")
    if isinstance(value, np.ndarray):
        return _encode_array(np.asarray(value), depth)
    if isinstance(value, dict):
        if "$" not in value and all(type(key) is str for key in value):
            return {key: encode(item, depth + 1) for key, item in value.items()}
        return {"$": "dict", "keys": _items(value, depth), "items": _items(value.values(), depth)}
    if isinstance(value, (list, range, deque)):
        return _items(value, depth)
    for kind in (tuple, set, frozenset):
        if isinstance(value, kind):
            return {"$": kind.__name__, "items": _items(value, depth)}
    if isinstance(value, bytes):
        return {"$": "bytes", "data": _base64(value)}
    if isinstance(value, complex):
        return {"$": "complex", "items": [value.real, value.imag]}
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, np.generic):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if is_frame(value) and (flat := _writing.codec.to_frame(value)):
        return {"$": "frame", "flat": encode(flat, depth)}
    if hasattr(type(value), "__array__") and not isinstance(value, np.generic):
        return _encode_array(np.asarray(value), depth)
    opaque = _writing.codec.to_opaque(value)
    return {"$": "opaque", "type": opaque.type_name, "key": opaque.key}


def _items(values: Any, depth: int) -> Any:
    """NumPy's numbers of one type go together, which is as quick and as small as their array."""
    first = next(iter(values), None)
    is_number = isinstance(first, np.generic) and first.dtype.kind in "biufc"
    if is_number and len(set(map(type, values))) == 1:
        return _raw(np.array(list(values))) | {"list": True}
    return [encode(item, depth + 1) for item in values]


def _encode_array(array: np.ndarray[Any, Any], depth: int) -> Any:
    if array.dtype.kind in RAW_KINDS:
        return _raw(array) | {"shape": array.shape}
    return {"$": "objects", "shape": array.shape, "items": _items(array.ravel().tolist(), depth)}


def _raw(array: np.ndarray[Any, Any]) -> dict[str, Any]:
    if sys.platform == "emscripten" and array.dtype.char in "gG":  # Its long double is no processor's.
        array = array.astype(float if array.dtype.kind == "f" else complex)
    return {"$": array.dtype.str, "data": _base64(array.tobytes())}


def _base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def _decode(item: dict[str, Any]) -> Any:
    match tag := item.get("$"):
        case None:
            return item
        case "tuple":
            return tuple(item["items"])
        case "set" | "frozenset":
            return (set if tag == "set" else frozenset)(_in_time(item["items"]))
        case "dict":
            return dict(zip(_in_time(item["keys"]), item["items"], strict=True))
        case "complex":
            return complex(*map(float, item["items"]))
        case "opaque":
            name, key = str(item["type"])[:60].encode(errors="replace").decode(), item.get("key")
            return _reading.codec.from_opaque(Opaque(name, key if type(key) is int and key in KEYS else None))
        case "frame":
            return _reading.codec.from_frame(item["flat"])
        case "bytes":
            return binascii.a2b_base64(item["data"])
        case "objects":
            return _shaped(np.fromiter(item["items"], object), item["shape"])
    if not RAW_DTYPE.fullmatch(tag):
        raise ValueError("Other dtypes can hold pointers.")
    array = np.frombuffer(binascii.a2b_base64(item["data"]), tag)
    if array.dtype.kind == "U" and (array.view(f"{tag[0]}u4") > sys.maxunicode).any():
        raise ValueError("There is no such character.")
    if "shape" in item:
        return _shaped(array, item["shape"]).copy()
    return list(array) if "list" in item else array.reshape(())[()]


def _shaped(array: np.ndarray[Any, Any], shape: Any) -> np.ndarray[Any, Any]:
    array = array.reshape(shape)
    if not array.size and math.prod(filter(None, array.shape)) > 1000:
        raise ValueError("An empty array could claim any shape, and iterating over it would never end.")
    return array


def _in_time(keys: Iterable[Any]) -> Iterator[Any]:
    """Keys that were chosen for their hashes to collide take quadratic time to store."""
    _reading.deadline = _reading.deadline or time.thread_time() + MAX_SECONDS
    for key in keys:
        if time.thread_time() > _reading.deadline:
            raise WireError("it is too slow to read")
        yield key


_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder(object_hook=_decode).decode
_reading = threading.local()  # Holds the codec, and the message's deadline, which its first key sets.
_writing = threading.local()  # Holds the codec.


def dumps(value: Any, codec: Codec = PLAIN) -> bytes:
    _writing.codec = codec
    return _to_json(encode(value)).encode()


def encoded(value: Any) -> Encoded:
    """Raises WireError unless it is plain."""
    _writing.codec = _Strict()
    return Encoded(content := encode(value, 1), len(_to_json(content)))


def send(stream: IO[bytes], body: bytes) -> None:
    stream.write(len(body).to_bytes(4, "little") + body)
    stream.flush()


def receive(stream: IO[bytes], limit: int = 2**32, codec: Codec = PLAIN) -> dict[str, Any]:
    """The next message. Raises EOFError when the other side is gone."""
    return loads(next_body(stream, limit), codec)


def next_body(stream: IO[bytes], limit: int) -> bytes:
    size = int.from_bytes(_read(stream, 4), "little")
    if size > limit:
        raise WireError(f"it is larger than {limit >> 20} MB")
    return _read(stream, size)


def loads(body: bytes, codec: Codec = PLAIN) -> dict[str, Any]:
    try:
        text = body.decode()
        _reading.deadline, _reading.codec = None, codec
        message = _from_json(text)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise WireError("it is garbled") from error
    if not isinstance(message, dict):
        raise WireError("it is garbled")
    if text.count("[") + text.count("{") > MAX_DEPTH:
        _check_depth(message)
    return message


def _check_depth(message: dict[str, Any]) -> None:
    """The sender checks too, but is not trusted, and the judge's own recursion must stay shallow."""
    level: list[Any] = [message]
    for _ in range(MAX_DEPTH + 1):
        level = [item for each in level for item in _inside(each) if isinstance(item, NESTING)]
        if not level:
            return
    raise WireError(f"it is nested more than {MAX_DEPTH} deep")


def _inside(value: Any) -> Iterable[Any]:
    if isinstance(value, np.ndarray):
        return value.ravel() if value.dtype == object else ()
    return (*value, *value.values()) if isinstance(value, dict) else value


def _read(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data
