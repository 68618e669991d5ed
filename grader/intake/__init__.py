"""Turns whatever a student handed in into a Submission. Nothing is run, or unpacked to disk."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from ..engine.submission import Submission
from .entries import Entry, folder_entries, member_entry, open_file, plain_name
from .gathering import Gathering
from .limits import NotASubmission, OnlyDocuments, PastLimit, Unreadable
from .selection import is_document

__all__ = ["Entry", "NotASubmission", "OnlyDocuments", "member_entry", "read_submission", "submission_from"]

MAX_NOTES = 20


def read_submission(path: Path) -> Submission:
    """From a folder, a zip, a .py file, a notebook or an answers.txt."""
    if not os.path.exists(path):
        raise NotASubmission(f"{path} does not exist.")
    real = path.resolve()
    if real.is_dir():
        return submission_from(real.name, folder_entries(real))
    return submission_from(path.name, [Entry(path.name, partial(open_file, real, real.parent))])


def submission_from(name: str, entries: Iterable[Entry]) -> Submission:
    """From files that are already listed. Only those worth keeping are opened."""
    name = plain_name(name)
    try:
        gathered = Gathering(entries)
    except (PastLimit, Unreadable) as error:
        raise NotASubmission(f"{name} cannot be graded: {error}.") from error
    notes = tuple(gathered.notes[:MAX_NOTES])
    submission = Submission(
        name,
        gathered.files,
        notes,
        tuple(gathered.unread),
        gathered.data,
        gathered.unread_code,
        gathered.images,
        gathered.plots,
        gathered.pack_edits,
    )
    if not submission.graded:
        unread = [f"{path} was not read: {cause}." for path, cause in submission.unread_code.items()]
        causes = " ".join(list(dict.fromkeys([*unread, *(note.text for note in notes)]))[:3])
        message = (
            f"{name} cannot be graded. {causes}"
            if causes
            else f"{name} is not a submission: it holds no Python or MATLAB file, notebook or answers.txt."
        )
        if submission.pack_edits or any(map(is_document, (*submission.files, *submission.unread))):
            raise OnlyDocuments(message, submission)
        raise NotASubmission(message)
    return submission
