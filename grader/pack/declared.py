"""Finds an assignment as students can check it: a built-in one, a course's own, or the two joined.

This is the only place that imports an assignment's declaration by name, which import-linter cannot follow.
A pack holds no staff code, so code in a pack asks only for `public_assignment`.
"""

import linecache
import sys
from dataclasses import replace
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from types import ModuleType

from ..engine.checks import COURSE_PACKAGE_PREFIX, Assignment
from ..engine.submission import PYTHON
from ..text import lines
from ..version import PACKAGE

BUILT_IN = sorted(path.parent.name.replace("_", "-") for path in PACKAGE.glob("assignments/*/assignment.py"))
PUBLIC = "assignment.py"  # In a course's folder of exercises.
_serial = count()


def public_assignment(name: str, own: Assignment | None = None) -> Assignment:
    return declared(name, "assignment", own)


def declared(name: str, module: str, own: Assignment | None) -> Assignment:
    """What a built-in assignment's `module` declares, with the course's own exercises after its own."""
    if name not in BUILT_IN:
        return own or Assignment(name, name, ())  # It may have essays alone.
    base: Assignment = import_module(f"treegrade.assignments.{name.replace('-', '_')}.{module}").ASSIGNMENT
    if own is None:
        return base
    return replace(
        base,
        exercises=(*base.exercises, *own.exercises),
        given=(*base.given, *own.given),
        stand_ins={**base.stand_ins, **own.stand_ins},
        template=own.template,
        reference=own.reference,
    )


def with_template(own: Assignment, folder: Path) -> Assignment:
    """A course's assignment, with the stubs of its folder, by which untouched code is known."""
    paths = (path for path in sorted((folder / "template").rglob("*")) if path.suffix in PYTHON)
    return replace(
        own, template={path.relative_to(folder / "template").as_posix(): path.read_bytes() for path in paths}
    )


def run_file(path: Path, shown_as: str, **siblings: ModuleType) -> ModuleType:
    """Runs a course's file in a package of its own, so that two courses' files of one name do not meet."""
    package = _create_module(f"{COURSE_PACKAGE_PREFIX}{next(_serial)}", path.with_name("__init__.py"))
    module = _create_module(f"{package.__name__}.{path.stem}", path)
    members = {f"{package.__name__}.{name}": each for name, each in siblings.items()}
    sys.modules.update(members, **{package.__name__: package, module.__name__: module})
    source = "\n".join(lines(path.read_bytes()))
    linecache.cache[shown_as] = len(source), None, source.splitlines(keepends=True), shown_as
    exec(compile(source, shown_as, "exec"), vars(module))
    return module


def _create_module(name: str, path: Path) -> ModuleType:
    """Return an empty module with a spec and a loader, which Python needs to format an ImportError in it."""
    spec = spec_from_file_location(name, path)
    assert spec is not None
    return module_from_spec(spec)
