"""A digest of each of a course's own exercises: its declaration, with the code and values that it names."""

import ast
import hashlib
import io
import pickle
import re
from annotationlib import Format, ForwardRef, call_evaluate_function, get_annotations
from collections.abc import Iterator
from functools import _lru_cache_wrapper
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, ParamSpec, TypeAliasType, TypeVar, TypeVarTuple
from weakref import WeakSet

from ....engine.checks import Assignment
from ....engine.student import WHOLE_SUBMISSION
from ....pack.declared import PUBLIC
from .folder import KNOWN, STAFF, OwnFolder

DECLARATIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign
FINDS_ANY_CODE = {"globals", "eval", "exec", "modules", "import_module", "assignment", "staff", "__file__"}
# Of a class. `__annotate_func__` holds all the others, so the annotations themselves are described instead.
SKIPPED_MEMBERS = {
    *("__module__", "__dict__", "__weakref__", "__firstlineno__", "_abc_impl"),
    *("__annotate_func__", "__annotations_cache__"),
}
COURSE_MODULE = re.compile(r"_treegrade_course_\d+")  # As `run_file` makes them up.


def own_versions(own: OwnFolder, assignment: Assignment, copies: tuple[Path, ...]) -> dict[str, str | None]:
    """That of "" is of what they share. None is for one that may read more of a submission than it calls.

    It is taken just after loading, before any check has filled a cache.
    """

    def digest(value: object) -> str | None:
        pickler = _Describer(file := io.BytesIO(), copies)
        try:
            pickler.dump(value)
        except Exception:  # It holds something such as an open file.
            return None
        if pickler.words & WHOLE_SUBMISSION:
            return None
        everything = own.digest if pickler.words & FINDS_ANY_CODE else ""
        return hashlib.sha256(file.getvalue() + everything.encode()).hexdigest()

    files = [
        (path, list(_effects(data)) if path in (PUBLIC, STAFF) else data.replace(b"\r\n", b"\n"))
        for path, data in sorted(own.files.items())
        if not path.startswith(f"{KNOWN}/")
    ]
    shared = files, vars(assignment) | {"exercises": (), "template": (), "reference": ()}
    return {"": digest(shared)} | {each.name: digest(each) for each in assignment.exercises}


def _effects(source: bytes) -> Iterator[str]:
    """The top-level statements that do more than give a name to something."""
    for node in ast.parse(source).body:
        targets = getattr(node, "targets", [])
        if not isinstance(node, DECLARATIONS) or not all(isinstance(each, ast.Name) for each in targets):
            yield ast.dump(node)


class _Describer(pickle.Pickler):
    """Writes the course's code by value, and others' by name. What it writes is only hashed, never loaded."""

    def __init__(self, file: io.BytesIO, copies: tuple[Path, ...]) -> None:
        super().__init__(file, protocol=4)
        self.copies, self.words = tuple(map(str, copies)), set[str]()

    def persistent_id(self, value: Any) -> str | None:
        """For what would be written differently by another process."""
        if isinstance(value, str | PurePath) and str(value).startswith(self.copies):
            return str(value).removeprefix(self.copies[0]).removeprefix(self.copies[1]) or "."
        if isinstance(value, set | frozenset) and all(isinstance(each, str) for each in value):
            return ascii((type(value), sorted(value)))
        # Which equal texts are one object depends on whether their module was compiled or read from a cache.
        return ascii(value) if type(value) in (str, bytes) else None

    def reducer_override(self, value: Any) -> Any:
        parts = self._parts(value)
        # As the state, which is written after the object is known, they may refer back to it.
        return NotImplemented if parts is None else (list, (), parts)

    def _parts(self, value: Any) -> tuple[object, ...] | None:
        if isinstance(value, CodeType):  # All but its place in the file.
            counts = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount, value.co_flags
            names = value.co_name, value.co_names, value.co_varnames, value.co_freevars
            return value.co_code, value.co_exceptiontable, value.co_consts, counts, names
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            held = value.__qualname__, cells, value.__defaults__, value.__kwdefaults__, vars(value)
            if not self._is_the_courses(value.__globals__):
                is_plain = not cells and "<" not in value.__qualname__
                return (value.__module__, value.__qualname__) if is_plain else (value.__code__, held)
            self.words.update(words := sorted(set(_words(value.__code__))))
            named = [(word, value.__globals__[word]) for word in words if word in value.__globals__]
            return value.__code__, held, named
        if isinstance(value, ModuleType):
            is_followed = self._is_the_courses(vars(value))
            members = {name: each for name, each in vars(value).items() if not name.startswith("__")}
            return (members,) if is_followed else (value.__name__,)
        if isinstance(value, type) and COURSE_MODULE.match(value.__module__):
            members = {name: each for name, each in vars(value).items() if name not in SKIPPED_MEMBERS}
            annotations = get_annotations(value, format=Format.FORWARDREF)
            return value.__qualname__, value.__bases__, members, annotations
        if isinstance(value, ForwardRef):
            return (value.__forward_arg__,)
        if isinstance(value, TypeVar | TypeVarTuple | ParamSpec):
            return (value.__name__,)
        if isinstance(value, TypeAliasType):
            return (call_evaluate_function(value.evaluate_value, Format.FORWARDREF),)
        if isinstance(value, _lru_cache_wrapper | staticmethod | classmethod):
            return type(value).__name__, value.__wrapped__
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, WeakSet):
            return tuple(value)
        return (dict(value),) if isinstance(value, MappingProxyType) else None

    def _is_the_courses(self, namespace: dict[str, Any]) -> bool:
        return str(namespace.get("__file__")).startswith(self.copies)


def _words(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _words(inner)
