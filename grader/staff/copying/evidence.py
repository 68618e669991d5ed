"""How much a shared fingerprint says, and how much it takes to flag."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from .fingerprints import Hashes, distinct
from .index import Index
from .overlap import Counterparts

ENOUGH = 120  # Fingerprints that nobody else holds: about a dozen lines.
PER_DOUBLING = 20  # Of the number of solutions in which chance may turn up a likeness.
SMALL_CLASS = 40  # A smaller one is taken to be part of one this size, or a ring of five would be "most".
TELLING = 0.3  # The mean weight below which a function is the common way, and is not reported.
RARE_MISTAKE = 0.01  # Of the class, or three students.
FEW_STUDENTS = 10  # Among fewer, no mistake is known to be rare.


def needed(solutions: int) -> float:
    return ENOUGH + PER_DOUBLING * math.log2(max(1, solutions / SMALL_CLASS))


class Rarity:
    """Of the fingerprints and the mistakes in a class."""

    def __init__(self, holdings: Sequence[Hashes], mistakes: Sequence[Collection[str]]) -> None:
        self.index = Index(holdings)
        self.half = max(len(holdings), SMALL_CLASS) / 2
        makers = Counter(mistake for each in mistakes for mistake in each)
        most = max(3, RARE_MISTAKE * len(mistakes)) if len(mistakes) >= FEW_STUDENTS else 0
        self.rare_mistakes = {mistake for mistake, count in makers.items() if count <= most}

    def weights(self, hashes: Hashes, least: float = 0) -> NDArray[np.float64]:
        """Inverse document frequency: 1 for what two students hold, and 0 for what half of the class does.

        Its root falls slowly at first, so that a ring of copiers does not make its own code common.
        """
        frequency = np.maximum(self.index.frequency(hashes), 2)
        return np.sqrt(np.maximum(np.log(self.half / frequency) / math.log(self.half / 2), least**2))

    def telling(self, found: Sequence[Counterparts], least: float = 0) -> list[Counterparts]:
        return [each for each in found if self.weights(each.shared, least).mean() >= TELLING]

    def weight(self, found: Sequence[Counterparts], least: float = 0) -> float:
        """A fingerprint counts once, however often it is repeated."""
        return float(self.weights(distinct(*(each.shared for each in found)), least).sum())
