"""Checks what a running notebook has defined.

The cells that were run, in the order that they ran, are graded as one notebook. So the latest definition
counts, the limits hold as at grading, and an endless loop cannot hang the kernel.
"""

import json
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from ..engine.results import Note
from ..engine.submission import Submission
from ..errors import UserError
from ..text import decode
from ..worker import statements
from ..worker.choice import RECOVERED, defines
from . import progress
from .choices import Choices
from .work import read_work

NOTEBOOK = "notebook.ipynb"


def check(folder: Path, *exercises: str) -> None:
    try:
        choices = Choices.of(folder)
        with choices.grader(*exercises) as grader:
            notebook = _cells_run()
            live = _written(NOTEBOOK, notebook, grader.assignment.homes) if notebook else set()
            work = read_work(folder)
            report = grader.grade(_with_cells(work, notebook, live) if notebook else work)
    except UserError as error:
        print(error.message, file=sys.stderr)
        return
    # Most cells that were ever run are no part of the answer, which is not worth a note.
    notes = tuple(note for note in report.notes if NOTEBOOK not in note.params.get("files", ()))
    here = {each.name for each in grader.exercises if not live.isdisjoint(each.names)}
    results = (
        replace(each, file="this notebook") if each.name in here else each for each in report.exercises
    )
    report = replace(report, notes=notes, exercises=tuple(results))
    progress.show(report, choices, Console(), lambda name: f'check("{name}")' if name else "check()")


def _cells_run() -> bytes | None:
    """As a notebook, in which cell n is In [n]."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    sources = shell.history_manager.input_hist_raw[1:] if shell else []
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells}).encode() if cells else None


def _with_cells(work: Submission, notebook: bytes, live: Collection[str]) -> Submission:
    """The cells take the place of saved notebooks, and come before files that define the same names."""
    files, notes = {NOTEBOOK: notebook}, list(work.notes)
    for path, data in work.sources.items():
        if path.lower().endswith(".ipynb"):
            continue
        if both := sorted(_written(path, data, live)):
            message = "The notebook's {names} was checked, but {path} has one too. Hand in only one."
            params = {"names": ", ".join(both), "path": path, "functions": both, "files": [path]}
            notes.append(Note(message, code="also-in-a-file", params=params))
        files[RECOVERED + path if both else path] = data
    return Submission("Your notebook", files, tuple(notes), data=work.data)


def _written(path: str, data: bytes, names: Collection[str]) -> set[str]:
    with suppress(SyntaxError, ValueError):  # The report says so.
        found = statements.read(path, decode(data))
        written = [each for each in found if each.path == path and not each.is_stub]
        return {name for name in names for statement in written if defines(statement, name)}
    return set()
