"""Which functions of some code are found in other code. Idioms scattered over a file add up to nothing."""

from dataclasses import dataclass

import numpy as np

from .fingerprints import Fingerprints, Function, Hashes, Mask, among, covered, distinct
from .index import Index

MOST = 0.7  # Of a function's own tokens, for it to be found in another.
RIVALS = 64  # Functions with one fingerprint, among which a counterpart is sought.


@dataclass(frozen=True)
class Counterparts:
    function: Function
    other: Function
    shared: Hashes


class Searchable:
    """Code in which to look for functions."""

    def __init__(self, prints: Fingerprints) -> None:
        self.prints = prints
        self.holdings = [prints.of(each) for each in prints.functions]
        self.index = Index(self.holdings)

    def counterparts(self, sought: Fingerprints) -> list[Counterparts]:
        """Each function that is mostly found in a single one here."""
        found, chosen = [], _mostly_in(sought, self.prints)
        for function in (sought.functions[each] for each in np.flatnonzero(chosen)):
            best = self.index.closest(sought.of(function), RIVALS)[0]
            hashes, is_own = sought.hashes[function.tokens], sought.is_own[function.tokens]
            matches = sought.counts[function.tokens] & among(hashes, self.holdings[best])
            if (covered(matches) & is_own).sum() >= MOST * is_own.sum():
                found.append(Counterparts(function, self.prints.functions[best], distinct(hashes[matches])))
        return found


def at_most_shared(sought: Fingerprints, other: Fingerprints) -> Hashes:
    """All that counterparts could share. It is quick to find, and rules out nearly every pair."""
    hashes = distinct(sought.hashes[sought.counts & _mostly_in(sought, other)[sought.owners]])
    return hashes[among(hashes, other.distinct)]


def _mostly_in(sought: Fingerprints, other: Fingerprints) -> Mask:
    """For each function."""
    found = covered(sought.counts & among(sought.hashes, other.distinct)) & sought.is_own
    tokens, own = np.bincount(sought.owners, found), np.bincount(sought.owners, sought.is_own)
    return (tokens > 0) & (tokens >= MOST * own)
