"""Selects the variant that a student's answers are for."""

import re
from collections.abc import Iterable, Sequence

from .limits import GraderError
from .results import Note
from .variants import logins_in, number_for, stamp

STAMP = re.compile(r"problem set (fixed|\d{1,4}-[0-9a-f]{6})\b", re.IGNORECASE)
NO_LOGIN = (
    "The answers were not judged: they give no login, which would say what variant they are for. "
    "Add a line such as: login = ab123"
)
UNKNOWN_PROBLEM = "other-problem-set"  # The code of the notes that tell a student why there is no score.
OTHER_SET = "The answers were not judged: they are for problem set {given}, and this is set {own}."


class NoLogin(GraderError):
    """The answers may be right for some variant, so they get no score rather than a zero."""

    def __init__(self) -> None:
        super().__init__(NO_LOGIN)


def select(bank: Sequence[str], typed: str, comments: Iterable[str], notes: list[Note]) -> str | None:
    """The variant of answers with this login and these comments. It adds to `notes`, even if it raises."""
    given = next((found[1].lower() for found in map(STAMP.search, comments) if found), None)
    if given and given != (own := stamp(bank)):
        # Judging them would fail right answers, so they get no score at all.
        sets = {"given": given, "own": own}
        to_student = " If the course gave out new problems, answer those, and write {own} for {given}."
        to_staff = "Problem set {given} needs the `own_problems`, `seed` and `variants` that its pack had."
        notes.append(Note(OTHER_SET + to_student, code=UNKNOWN_PROBLEM, params=sets))
        notes.append(Note(to_staff, flag=True, code="problem-set-settings", params=sets))
        raise GraderError(OTHER_SET.format(**sets))
    if len(bank) < 2:
        return next(iter(bank), None)
    if not (logins := logins_in(typed)):
        to_staff = "The answers give no login. Add the student's to them, and grade again."
        notes.append(Note(NO_LOGIN, code=UNKNOWN_PROBLEM))
        notes.append(Note(to_staff, flag=True, holds=True, code="no-login"))
        raise NoLogin
    login, number = logins[0], number_for(logins[0], len(bank))
    message, params = "The login {login!r:.80} selects variant {number}.", {"login": login, "number": number}
    notes.append(Note(message, login=login, code="variant-selected", params=params))
    if len(set(logins)) > 1:
        message = "Only the first word of the login counts. A pair works on one variant."
        notes.append(Note(message, code="several-logins"))
    return bank[number - 1]
