"""An inverted index: who holds each fingerprint."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .fingerprints import Hashes, Numbers


class Index:
    """A holder is a number: a place in `holdings`, each of which has distinct fingerprints."""

    def __init__(self, holdings: Sequence[Hashes]) -> None:
        hashes = np.concatenate([np.empty(0, np.uint64), *holdings])
        order = hashes.argsort(kind="stable")
        self.hashes = hashes[order]
        self.holders = np.arange(len(holdings), dtype=np.int32).repeat([*map(len, holdings)])[order]

    def frequency(self, hashes: Hashes) -> Numbers:
        return np.asarray(self.hashes.searchsorted(hashes, "right") - self.hashes.searchsorted(hashes))

    def closest(self, hashes: Hashes, most: int, weights: NDArray[np.float64] | None = None) -> list[int]:
        """The holders of these fingerprints, by the weight of those that they hold.

        Only the first `most` holders of each are looked at, so the time does not grow with the index.
        """
        taken = np.minimum(self.frequency(hashes), most)
        places = np.arange(taken.sum()) + (self.hashes.searchsorted(hashes) - taken.cumsum() + taken).repeat(
            taken
        )
        votes = np.bincount(self.holders[places], None if weights is None else weights.repeat(taken))
        holders = votes.nonzero()[0]
        return list(holders[(-votes[holders]).argsort(kind="stable")][:most].tolist())
