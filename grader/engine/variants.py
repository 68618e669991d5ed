"""A numbered bank of problems, of which a login selects one. Each is a text in the assignment's own form."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from .results import Report

APOSTROPHES = re.compile("['`\u2018\u2019]")  # An answer sheet drops them with the other quotes.
LOGIN = re.compile(r"(\w(?:[\w.+-]*\w)?)(?:@[\w.-]*)?")


@dataclass(frozen=True)
class Variants:
    """How staff make an assignment's bank. Checks get the student's from `Student.variant`."""

    draw: Callable[[Random], str]  # A variant, without its key: students get it.
    # A variant (None: the fixed problem) as the template shows it. A page of its own is Markdown.
    problem: Callable[[str | None], str]
    # The files of a right submission with its working, for a variant (None: the fixed problem) and a login.
    solution: Callable[[str | None, str], Mapping[str, str]]
    by_login: bool = True  # Whether a course may have more than one.


def stamp(bank: Sequence[str]) -> str:
    """Names a bank: its size, and a hash of its problems."""
    return f"{len(bank)}-{hashlib.sha256(ascii(list(bank)).encode()).hexdigest()[:6]}" if bank else "fixed"


def stamp_line(bank: Sequence[str]) -> str:
    """A comment, so that a sheet with nothing else in it is still blank."""
    return (
        f"# Problem set {stamp(bank)}. Keep this line: it tells the grader which problems you were given.\n"
    )


def logins_in(typed: str) -> list[str]:
    """The same in any letter case, within any punctuation, and for an e-mail address and its local part."""
    text = APOSTROPHES.sub("", unicodedata.normalize("NFKC", typed).casefold())
    return LOGIN.findall("".join("-" if unicodedata.category(each) == "Pd" else each for each in text))


def plain_login(typed: str) -> str:
    """The first, if there are several, and empty if there is none."""
    return next(iter(logins_in(typed)), "")


def number_for(login: str, count: int) -> int:
    """From 1 to `count`."""
    return int.from_bytes(hashlib.sha256(plain_login(login).encode()).digest(), "big") % count + 1


def label(number: int) -> str:
    """The name of a variant's file or folder."""
    return f"{number:03}"


def stated_login(report: Report) -> str | None:
    notes = (*report.notes, *(note for each in report.exercises for note in each.notes))
    return next((note.login for note in notes if note.login), None)


def is_among(login: str, ids: Iterable[str]) -> bool:
    """The first word of a name is no id."""
    return [plain_login(login)] in map(logins_in, ids)
