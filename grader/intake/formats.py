"""Identifies code by its content, whatever the file is called. Nothing is parsed or run."""

import re
from posixpath import split

from ..text import is_plain
from ..worker.statements import NOTEBOOK_START

EMBEDDED_SUFFIX = re.compile(r"(.+)\.(py|ipynb|m)(?: ?\(\d+\))?\.\w+", re.IGNORECASE)
# The first line that is not blank or a comment.
PYTHON_START = re.compile(
    r"(?:[ \t]*+(?:#.*+)?\r?\n)*+"
    r"(?:(?:lazy )?(?:import|from) |(?:async |)def |class |@\w|[%!]+[a-z]|r?\"\"\"|r?'''|\w[\w.]*+ *+[=(])"
)
PYTHON_DEFINITION = re.compile(r"^(?:def +\w+ *[(\[]|class +\w+ *[(\[:])", re.MULTILINE)
NOTEBOOK_KEY = re.compile(r'"(?:cell_type|nbformat)"\s*:')
MARKUP_START = re.compile(r"\s*(?:<[!?a-zA-Z]|%PDF)")


def infer_source_name(name: str, text: str) -> str | None:
    """Return the name that a misnamed source file should have, or None if `text` is not source code."""
    directory, file = split(name)
    embedded = EMBEDDED_SUFFIX.fullmatch(file)
    stem = embedded[1] if embedded else file.rpartition(".")[0] or file
    if NOTEBOOK_START.match(text):
        suffix = "ipynb" if NOTEBOOK_KEY.search(text) else None
    elif not is_plain(text) or MARKUP_START.match(text):
        suffix = None
    elif embedded and embedded[2].lower() != "ipynb":
        suffix = embedded[2]
    else:
        is_python = PYTHON_START.match(text) and (stem == file or PYTHON_DEFINITION.search(text))
        suffix = "py" if is_python else None
    return suffix and f"{directory}/{stem}.{suffix}".removeprefix("/")
