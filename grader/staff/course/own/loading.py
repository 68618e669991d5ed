"""Runs a folder's declarations, once in each process, from a private copy of its files."""

import atexit
import re
import shutil
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from types import LazyImportType, ModuleType

from ....engine.checks import COURSE_PACKAGE_PREFIX, Assignment
from ....engine.watchdog import bounded
from ....files import read_folder, write_atomically
from ....pack.declared import BUILT_IN, PUBLIC, run_file, with_template
from ..built_in import importable, reference_folder
from ..config import CourseError
from . import mistakes
from .folder import REFERENCE, STAFF, TEMPLATE, OwnFolder
from .versions import own_versions

FRAME = re.compile(r'File "(.+)", line (\d+)')
PACKAGE_NAME = re.compile(rf"{COURSE_PACKAGE_PREFIX}\d+")  # As `run_file` makes them up.
_lock = threading.Lock()  # A cluster's worker may have several threads.


@dataclass(frozen=True)
class Loaded:
    public: Assignment
    graded: Assignment
    copies: tuple[Path, Path]  # Of the public files, and of all.
    versions: dict[str, str | None]

    @property
    def copy(self) -> Path:
        return self.copies[1]


def load(own: OwnFolder) -> Loaded:
    with _lock:
        return _load(own)


@cache
def _load(own: OwnFolder) -> Loaded:
    # The public file runs among the public files alone, as it will in a pack.
    public_copy, copy = _copied(own.public), _copied(own.files)
    with _blaming(own, PUBLIC, public_copy):
        module = bounded(_run_eagerly, public_copy / PUBLIC, own.place(PUBLIC))
    public = graded = _assignment(own, PUBLIC, module)
    if STAFF in own.files:
        with _blaming(own, STAFF, copy), importable(copy / TEMPLATE), importable(copy / REFERENCE):
            module = bounded(partial(_run_eagerly, assignment=module), copy / STAFF, own.place(STAFF))
        graded = _assignment(own, STAFF, module)
        _refuse(mistakes.in_staff_copy(own, public, graded))
    _refuse(mistakes.in_files(own, graded))
    public, graded = (with_template(each, public_copy) for each in (public, graded))
    built_in = read_folder(reference_folder(own.assignment)) if own.assignment in BUILT_IN else {}
    graded = replace(graded, reference=dict(built_in) | own.under(REFERENCE))
    copies = public_copy, copy
    return Loaded(public, graded, copies, own_versions(own, graded, copies))


def _run_eagerly(path: Path, shown_as: str, **siblings: ModuleType) -> ModuleType:
    """Run `path`, then resolve the lazy imports of every module in its directory.

    The reference is importable only during loading, and an exercise's version covers the values it imports.
    """
    module = run_file(path, shown_as, **siblings)
    while unresolved := list(_find_lazy_imports(path.parent)):
        for importer, name in unresolved:
            setattr(importer, name, getattr(importer, name))
    return module


def _find_lazy_imports(directory: Path) -> Iterator[tuple[ModuleType, str]]:
    for module in list(sys.modules.values()):
        namespace = getattr(module, "__dict__", {})
        if str(namespace.get("__file__")).startswith(str(directory)):
            yield from ((module, name) for name, value in namespace.items() if type(value) is LazyImportType)


@contextmanager
def _blaming(own: OwnFolder, file: str, copy: Path) -> Iterator[None]:
    """Turns an exception into a message that names the course's last line on the way to it."""
    try:
        yield
    except (Exception, SystemExit) as error:
        place = last_place(own, traceback.format_exc(), copy) or own.place(file)
        advice = ""
        if file == PUBLIC and isinstance(error, ImportError | FileNotFoundError):
            advice = (
                f"\nStudents get only {PUBLIC} and {TEMPLATE}/. What needs the reference goes in {STAFF}."
            )
        elif isinstance(error, ModuleNotFoundError):
            advice = "\nImport the folder's own files with a dot: from .assignment import ASSIGNMENT"
        reason = PACKAGE_NAME.sub("", str(error)).replace(str(copy), own.label)
        raise CourseError(f"{place}: {type(error).__name__}: {reason}{advice}") from error


def last_place(own: OwnFolder, trace: str, copy: Path) -> str | None:
    frames = FRAME.findall(trace.replace(str(copy), own.label))
    places = [f"{file}, line {line}" for file, line in frames if Path(file).is_relative_to(own.label)]
    return places[-1] if places else None


def _assignment(own: OwnFolder, file: str, module: ModuleType) -> Assignment:
    assignment = getattr(module, "ASSIGNMENT", None)
    if not isinstance(assignment, Assignment):
        place = own.declaration("Assignment", own.assignment, file)
        raise CourseError(f"{place}: It must set ASSIGNMENT to an Assignment of treegrade.api.")
    _refuse(mistakes.in_declaration(own, file, assignment))
    return assignment


def _refuse(found: Iterator[str]) -> None:
    if first := next(found, None):  # Later tests rely on the earlier ones.
        raise CourseError(first)


def _copied(files: dict[str, bytes]) -> Path:
    """Only this user can enter it, and it goes when the process ends."""
    folder = Path(tempfile.mkdtemp(prefix="treegrade-exercises-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for path, data in files.items():
        write_atomically(folder / path, data, durable=False)
    return folder
