"""A fingerprint is the hash of K tokens in a row.

Variables enter it only by where they recur among those tokens (Baker's parameterised matching). So renaming
changes nothing, yet `a[b] = a[c]` differs from `a[b] = c[b]`.
"""

from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .code import Code
from .tokens import tokenize

K = 8
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.intp]


@dataclass(frozen=True)
class Function:
    path: str
    name: str
    start: int  # In the file's text.
    end: int
    tokens: slice  # Among all those of the code.


class Fingerprints:
    """Of some code, without what `given` holds. The arrays have an entry for each token."""

    def __init__(self, code: Code, given: Fingerprints | None = None) -> None:
        bodies = [(path, body) for path, text in code.items() for body in tokenize(path, text)]
        bodies = [(path, body) for path, body in bodies if len(body.symbols) >= K]
        sizes = np.array([len(body.symbols) for _, body in bodies], dtype=np.intp)
        ends = sizes.cumsum()
        self.functions = [
            Function(path, body.name, body.start, body.spans[-1][1], slice(end - len(body.symbols), end))
            for (path, body), end in zip(bodies, ends.tolist(), strict=True)
        ]
        self.owners = np.arange(len(bodies), dtype=np.int32).repeat(sizes)  # Each token's function.
        self.hashes = _hashes(  # Of the K tokens that begin at each.
            np.fromiter((_number(symbol) for _, body in bodies for symbol in body.symbols), np.uint64),
            np.fromiter((gap for _, body in bodies for gap in body.gaps), np.uint64),
        )

        fits = np.arange(len(self.hashes)) + K <= ends[self.owners]
        self.is_own = ~covered(fits & among(self.hashes, given.distinct)) if given else np.ones_like(fits)
        self.counts = fits & np.roll(self.is_own, -(K // 2))  # A fingerprint goes by its middle token.
        self.distinct: Hashes = distinct(self.hashes[self.counts])

    def of(self, function: Function) -> Hashes:
        return distinct(self.hashes[function.tokens][self.counts[function.tokens]])


def distinct(*hashes: Hashes) -> Hashes:
    """In order. On so few values, sorting is several times as quick as `np.unique`."""
    ordered = np.sort(np.concatenate([np.empty(0, np.uint64), *hashes]))
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def among(hashes: Hashes, ordered: Hashes) -> Mask:
    if not len(ordered):
        return np.zeros(len(hashes), dtype=bool)
    found: Mask = ordered.take(ordered.searchsorted(hashes), mode="clip") == hashes
    return found


def covered(fingerprints: Mask) -> Mask:
    """The tokens that the chosen fingerprints are made of."""
    running = fingerprints.cumsum()
    running[K:] -= running[:-K].copy()
    return running > 0


def _hashes(symbols: Hashes, gaps: Hashes) -> Hashes:
    count, padding = len(symbols), np.zeros(K, np.uint64)
    symbols, gaps = np.concatenate([symbols, padding]), np.concatenate([gaps, padding])
    hashes = np.zeros(count, np.uint64)
    for place in range(K):
        gap = gaps[place : place + count]
        hashes = (hashes + symbols[place : place + count] + gap * (gap <= place)) * MULTIPLIER
    return hashes


@lru_cache(maxsize=4096)
def _number(symbol: str) -> int:
    return crc32(f"<{symbol}>".encode())
