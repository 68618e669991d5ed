"""The files that a submission's Python finds in its folder."""

import posixpath
from functools import cache
from importlib.resources import files
from pathlib import Path

from ..submission import Submission

MAX_COPIES = 4


def readable_files(submission: Submission) -> dict[str, bytes]:
    """Its own code and data, and beside its code the data sets that the pack has there."""
    folders = sorted({"", *map(posixpath.dirname, submission.sources)}, key=lambda name: (len(name), name))
    shipped = {
        posixpath.join(folder, "data", name): data
        for folder in folders[:MAX_COPIES]
        for name, data in _data_sets().items()
    }
    return shipped | dict(submission.data) | submission.sources


@cache
def _data_sets() -> dict[str, bytes]:
    try:
        folder = Path(str(files("treegrade.data")))
    except ModuleNotFoundError:  # Not every assignment's pack has them.
        return {}
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}
