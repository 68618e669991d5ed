"""How much one submission may hold, and the ways of refusing it."""

from ..engine.submission import Submission
from ..errors import UserError

MB = 2**20
MAX_ARCHIVE = 500 * MB
MAX_UNPACKED = 600 * MB  # All that is read, inner archives included. What is skipped is never unpacked.
MAX_FILES = 200_000
MAX_NESTING = 4
MAX_NOTEBOOK = 100 * MB  # With its outputs.
MAX_CODE = 8 * MB
MAX_SOURCES = 1000
MAX_DOCUMENT = 50 * MB
MAX_ALL_DOCUMENTS = 200 * MB
MAX_DOCUMENTS = 100
MAX_DATA_FILE = 8 * MB
MAX_ALL_DATA = 24 * MB
MAX_DATA_FILES = 200


class NotASubmission(UserError):
    """Nothing can be graded. The message says why."""


class OnlyDocuments(NotASubmission):
    """There is nothing for the checks to grade, but staff may have something to mark."""

    def __init__(self, message: str, submission: Submission) -> None:
        super().__init__(message)
        self.submission = submission


class PastLimit(NotASubmission):
    pass


class Unreadable(Exception):
    """One file is lost, but the others may do. The message completes "NAME was not read: "."""
