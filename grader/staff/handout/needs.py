"""Which libraries a student pack needs."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from ...engine.checks import Assignment
from ...engine.submission import PYTHON
from ...text import decode
from ...worker import notebook
from ..course.pins import read_pins

EXTRAS = ("tictoc.py", "visual.py")
LIBRARIES = ("matplotlib", "openpyxl", "pandas", "scipy")
FOR_EXTRAS = ("matplotlib", "openpyxl", "scipy")
FOR_STUDENTS = ("pandas", "scipy")  # Their code may import these at grading, so it must be able to here.
IMPORT = re.compile(r"^[ \t]*(?:lazy +)?(?:from \S+ import \([^)]*|(?:from|import) .*)", re.MULTILINE)
IMPORTED_MODULE = re.compile(r"^[ \t]*(?:lazy +)?(?:from|import) (\w+)", re.MULTILINE)


def imported_by(files: Mapping[str, bytes]) -> set[str]:
    """The top-level modules that they import."""
    return set(IMPORTED_MODULE.findall("\n".join(programs_in(files))))


def writes_python(assignment: Assignment) -> bool:
    return any(exercise.file.endswith(PYTHON) for exercise in assignment.exercises)


def programs_in(files: Mapping[str, bytes]) -> list[str]:
    """Each Python file, and each cell of code."""
    sources = [decode(data) for path, data in files.items() if path.endswith(".py")]
    for data in (data for path, data in files.items() if path.endswith(".ipynb")):
        with suppress(ValueError):  # A damaged one imports nothing.
            sources += [text for kind, text in notebook.cells(decode(data)) if kind == "code"]
    return sources


def needed_libraries(assignment: Assignment, files: Mapping[str, bytes], has_extras: bool) -> set[str]:
    """`files` are the assignment's own: its public checks and its template."""
    names = set(re.findall(r"\w+", " ".join(IMPORT.findall("\n".join(programs_in(files))))))
    return names.union(FOR_EXTRAS * has_extras, FOR_STUDENTS * writes_python(assignment))


def requirements(everything: bytes, needed: Collection[str], listed: Iterable[str]) -> bytes:
    """Return the usual libraries at Gradescope's versions, then those that the course has `listed`."""
    pins, unneeded = read_pins(), set(LIBRARIES).difference(needed)
    usual = [line for line in everything.decode().split() if line not in unneeded]
    pinned = [f"{line}=={pins[line]}" if line in pins else line for line in usual]
    return "\n".join([*pinned, *listed, ""]).encode()
