"""Looks people up by their ids and names, however those are typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from ..model import Person

# Letters that Unicode does not take apart into a plain one and an accent.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Windows writes a zip's member names in its OEM code page, and the zip format reads them all as page 437.
OEM_CODE_PAGES = (720, 737, 775, 850, 852, 855, 857, 862, 866, 874, 932, 936, 949, 950, 1258)


class Directory:
    """Finds the positions of the people who fit."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._index: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for position, person in enumerate(people):
            for entry in _entries(person):
                self._index[entry].add(position)

    def by_id(self, person: Person) -> set[int]:
        if is_folder(person):
            return self.by_any_id(person.name)
        found = [same for kind, own in person.ids.items() if (same := self._get(kind, plain(own)))]
        if len(found) > 1:
            found.sort(key=len)
            return set.intersection(*found) or set.union(*found)
        if found:
            return found[0]
        # One system's login is often another's address, or the start of it.
        login, email = (plain(person.ids.get(kind, "")) for kind in ("login", "email"))
        return (
            self._get("email", login)
            or self._get("mailbox without login", login)
            or self._get("login", email)
            or self._get("login without email", email.partition("@")[0])
        )

    def by_any_id(self, typed: str) -> set[int]:
        typed = plain(typed)
        return (
            self._get("own", typed)
            or self._get("mailbox", typed)
            or self._get("platform", typed)
            or self._get("login without email", typed.partition("@")[0])
        )

    def by_repository(self, folders: list[str]) -> dict[str, set[int]]:
        """GitHub Classroom names every clone <assignment>-<login>, and either part may hold hyphens."""
        first = folders[0] if len(folders) > 1 else ""
        prefixes = [first[: hyphen.end()] for hyphen in re.finditer("-", first)]
        readings = (
            {name: found for name in folders if (found := self._get("login", plain(name[len(prefix) :])))}
            for prefix in prefixes
            if all(name.startswith(prefix) for name in folders)
        )
        return max(readings, key=len, default={})

    def by_name(self, person: Person) -> set[int]:
        same_name = self._get("name", "".join(words(person.name)))
        return same_name or self._get("zip name", _remove_separators(person.name))

    def by_end_of_name(self, name: str, separator: str) -> set[int]:
        """Whose name this is, or else the longest part of it that follows a `separator`."""
        starts = (0, *(match.end() for match in re.finditer(separator, name)))
        return next(filter(None, (self.by_name(Person(name[start:])) for start in starts)), set())

    def _get(self, kind: str, value: str) -> set[int]:
        return self._index.get((kind, value), set()) if value else set()


def _entries(person: Person) -> Iterator[tuple[str, str]]:
    ids = {kind: plain(own) for kind, own in person.ids.items()}
    if is_folder(person):
        ids = {"email" if "@" in person.name else "login": plain(person.name)}
    for kind, own in ids.items():
        yield kind, own
        yield "own" if kind in ("login", "email", "sis") else "platform", own
        if "@" in own:
            yield "mailbox", own.partition("@")[0]
            if kind == "login" or "login" not in ids:
                yield "mailbox without login", own.partition("@")[0]
    if "login" in ids and "email" not in ids:
        yield "login without email", ids["login"]
    parts = words(person.name)
    for start in range(min(len(parts), 10)):  # The family name may start at any word.
        yield "name", "".join(parts[start:] + parts[:start])
    for spelling in _list_zip_spellings(person.name):
        yield "zip name", spelling


def _list_zip_spellings(name: str) -> Iterator[str]:
    """Yield `name` as it reads in a zip that was written in an OEM code page, in each word order."""
    parts = [] if name.isascii() else unicodedata.normalize("NFC", name).replace(",", " ").split()
    for start, code_page in product(range(min(len(parts), 10)), OEM_CODE_PAGES):
        rotated = "".join(parts[start:] + parts[:start])
        for spelling in rotated, rotated.lower():  # Canvas writes names in lower case.
            with suppress(UnicodeEncodeError):
                yield _remove_separators(spelling.encode(f"cp{code_page}").decode("cp437"))


def _remove_separators(name: str) -> str:
    return re.sub(r"[\s,.'_\\-]", "", name)


def is_folder(person: Person) -> bool:
    """Whether all that is known is one label, which may be a name or any kind of id."""
    return all(kind in ("login", "email") and own == person.name for kind, own in person.ids.items())


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(PLAIN_LETTERS)
    # Only the accents of alphabets go: the marks of other scripts tell names apart.
    bare = re.sub("[\u0300-\u036f]", "", letters)
    return "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in bare).split()
