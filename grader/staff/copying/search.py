"""Compares each student with the few who share the rarest code with them, and with the course's sources."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

from .code import Code, within_limit
from .evidence import ENOUGH, Rarity, needed
from .fingerprints import Fingerprints, distinct
from .match import Findings, Match, Side, match
from .overlap import Counterparts, Searchable, at_most_shared
from .sources import Library
from .tokens import TOP_LEVEL

SEARCH_VERSION = 2  # Increment it when the same code can give other findings, so that stored ones expire.
HOLDERS = 16  # Of one fingerprint, who are considered.
CANDIDATES = 3  # Classmates with whom each student is compared.
SHORTEST = 30  # Fingerprints. Even identical code that has fewer may well be honest.
FEW_TWINS = 10  # Short code that more students hand in, letter for letter, is the obvious way to write it.
WITH_MISTAKE = 2  # A shared rare mistake multiplies the evidence.
LEAST_WEIGHT = 0.4  # A whole class may have copied the reference, so there no fingerprint is too common.


@dataclass(frozen=True)
class Work:
    name: str
    read: Callable[[], Code]  # Called again for a match, so that a class need not fit in memory.
    mistakes: frozenset[str] = frozenset()
    partners: Collection[str] = ()  # The works that it may resemble.


@dataclass(frozen=True)
class Identity:
    """Equal for the same code. Short code is the same only if its names and comments are too."""

    digest: bytes
    is_short: bool


def search(works: Sequence[Work], library: Library) -> Findings:
    found = Search(works, library)
    matches = sorted([*found.with_sources(), *found.among_classmates()], key=lambda each: -max(each.shares))
    return Findings(tuple(matches), len(found.works), tuple(found.too_long))


class Search:
    def __init__(self, works: Sequence[Work], library: Library) -> None:
        self.library = library
        self.works: list[Work] = []
        self.prints: list[Fingerprints] = []
        self.identities: list[Identity] = []
        self.too_long: list[str] = []
        self.twins: dict[Identity, list[int]] = defaultdict(list)
        for work in works:
            if (code := within_limit(whole := work.read())) != whole:
                self.too_long.append(work.name)
            if len((prints := Fingerprints(code, library.given)).distinct) >= SHORTEST:
                self.identities.append(identity := _identify(code, prints))
                self.twins[identity].append(len(self.works))
                self.works.append(work)
                self.prints.append(prints)
        self.rarity = Rarity([each.distinct for each in self.prints], [each.mistakes for each in self.works])

    def among_classmates(self) -> Iterator[Match]:
        pairs = {(min(a, b), max(a, b)) for a in range(len(self.works)) for b in self._candidates(a)}
        return filter(None, (self._compare(*pair) for pair in sorted(pairs)))

    def with_sources(self) -> Iterator[Match]:
        """Only the likeliest for each work, since the known solutions repeat much of the reference."""
        for work, prints in zip(self.works, self.prints, strict=True):
            matches = self._from_sources(work, prints) if len(prints.distinct) >= ENOUGH else ()
            if best := max(matches, key=lambda each: each.evidence, default=None):
                yield best

    def _candidates(self, a: int) -> list[int]:
        hashes, partners = self.prints[a].distinct, self.works[a].partners
        closest = self.rarity.index.closest(hashes, HOLDERS, self.rarity.weights(hashes))
        others = dict.fromkeys([*self._twins(a)[:HOLDERS], *closest])
        return [b for b in others if b != a and self.works[b].name not in partners][:CANDIDATES]

    def _twins(self, a: int) -> list[int]:
        twins = self.twins[self.identities[a]]
        return twins if not self.identities[a].is_short or len(twins) <= FEW_TWINS else []

    def _compare(self, a: int, b: int) -> Match | None:
        works, prints = (self.works[a], self.works[b]), (self.prints[a], self.prints[b])
        is_identical = self.identities[a] == self.identities[b] and bool(self._twins(a))
        mistakes = tuple(sorted(works[0].mistakes & works[1].mistakes & self.rarity.rare_mistakes))
        enough = needed(len(self.works)) / (WITH_MISTAKE if mistakes else 1)
        most = distinct(at_most_shared(*prints), at_most_shared(*prints[::-1]))
        if not is_identical and self.rarity.weights(most).sum() < enough:
            return None

        # Both ways round, as a copy may have been padded, or split into helpers.
        found = Searchable(prints[1]).counterparts(prints[0])
        back = Searchable(prints[0]).counterparts(prints[1])
        seen = {(each.function.tokens.start, each.other.tokens.start) for each in found}
        found += [
            Counterparts(each.other, each.function, each.shared)
            for each in back
            if (each.other.tokens.start, each.function.tokens.start) not in seen
        ]
        found = found if is_identical else self.rarity.telling(found)
        evidence = self.rarity.weight(found) / enough
        if not is_identical and evidence < 1:
            return None
        sides = [Side(work.name, work.read(), each) for work, each in zip(works, prints, strict=True)]
        return match(sides[0], sides[1], found, evidence, is_identical=is_identical, mistakes=mistakes)

    def _from_sources(self, work: Work, prints: Fingerprints) -> Iterator[Match]:
        for source in self.library.sources:
            enough, least = needed(source.solutions), 0 if source.is_typical else LEAST_WEIGHT
            theirs = source.functions.prints
            if self.rarity.weights(at_most_shared(prints, theirs), least).sum() < enough:
                continue
            found = self.rarity.telling(source.functions.counterparts(prints), least)
            if (evidence := self.rarity.weight(found, least) / enough) >= 1:
                sides = Side(work.name, work.read(), prints), Side(source.name, source.code, theirs)
                yield match(*sides, found, evidence, is_source=True)


def _identify(code: Code, prints: Fingerprints) -> Identity:
    """Top-level code counts only if the functions are too short, so that added test calls hide no copy."""
    functions = [function for function in prints.functions if function.name != TOP_LEVEL]
    if len(hashes := distinct(*map(prints.of, functions))) < SHORTEST:
        functions, hashes = prints.functions, prints.distinct
    if len(hashes) >= ENOUGH:
        return Identity(sha256(hashes.tobytes()).digest(), is_short=False)
    texts = sorted(code[function.path][function.start : function.end].split() for function in functions)
    return Identity(sha256(ascii(texts).encode()).digest(), is_short=True)
