"""Describes the parts of the installation that a submission's result depends on, to key stored results."""

import os
import pkgutil
import re
import sys
from functools import lru_cache
from importlib.machinery import PathFinder

from ..process.launch import package_folders
from ..submission import Submission

ALWAYS_USED = {"numpy", "sympy"}  # By the worker, and by the checks of formulas.
WORD = re.compile(rb"[A-Za-z_]\w*")


def describe_environment(submission: Submission, sandbox: str) -> list[object]:
    """Return the interpreter, `sandbox`, and each installed library that the submission's code names.

    Any word counts as a name, which covers dynamic imports, and a failed import once its library exists.
    """
    directories = tuple(package_folders())
    installed = _list_libraries(directories, tuple(map(get_file_signature, directories)))
    words = {word.decode() for source in submission.sources.values() for word in WORD.findall(source)}
    names = sorted((words | ALWAYS_USED) & installed)
    return [sys.version, sandbox, *((name, _get_library_signature(name, directories)) for name in names)]


@lru_cache(1)
def _list_libraries(directories: tuple[str, ...], signatures: object) -> set[str]:
    """Return the top-level modules in `directories`. `signatures` only invalidates the cache."""
    namespace_packages = (name for path in directories if os.path.isdir(path) for name in os.listdir(path))
    return {*(module.name for module in pkgutil.iter_modules(directories)), *namespace_packages}


def _get_library_signature(name: str, directories: tuple[str, ...]) -> object:
    spec = PathFinder.find_spec(name, directories)
    paths = [spec.origin] if spec and spec.origin else spec and spec.submodule_search_locations
    return list(map(get_file_signature, paths or ()))


def get_file_signature(path: str) -> tuple[int, int] | None:
    """Return the size and modification time of `path`, which an installation or upgrade changes."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
