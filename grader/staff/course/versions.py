"""Digests of the built-in code that judges each exercise, found by following imports from file to file."""

import hashlib
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib.util import resolve_name
from inspect import ismodule

from ...engine.checks import Contest, Exercise
from ...engine.languages import Language
from ...pack.declared import BUILT_IN, declared
from ...version import PARTS, package_files

# Patterns, since parsing the package would add half a second to every run. They may find too much.
IMPORT = re.compile(r"from (\.+[\w.]*|treegrade[\w.]*) import (\([^)]*|.*)")
NAMED = re.compile(r"treegrade(?:\.\w+)+|\{__package__\}(?:\.\w+)+")
ENGINE = "treegrade.staff.execution.scheduler", "treegrade.staff.batch.regrade", "treegrade.api"
WORKERS = "treegrade.worker", "treegrade.wasm"  # Their files are also run by their paths.
NOT_READ = re.compile(r"(cli|views|staff|pack|explore)/|assignments/\w+/staff/known/")  # Of other than code.


@cache
def built_in_versions(assignment: str) -> tuple[str, dict[str, str]]:
    """A digest of what all exercises share, and one of the rest by exercise. That of "" is of all else."""
    files = package_files()
    paths = {_module(path): path for path in files if path.endswith(".py")}
    code = {module: files[path] for module, path in paths.items()}
    imports = cache(lambda module: _imports(module, paths[module], code))
    folder = f"treegrade.assignments.{assignment.replace('-', '_')}"
    lists = [f"{folder}.assignment", f"{folder}.staff.assignment"] if assignment in BUILT_IN else []
    if lists:
        declared(assignment, "staff.assignment", None)

    def closure(roots: Iterable[str], without: Collection[str] = ()) -> set[str]:
        found = list(roots)
        seen = set(found)
        for module in found:
            found += (fresh := imports(module) - seen - {*(without if module in lists else ())})
            seen |= fresh
        return seen

    # The lists of exercises only name what these modules declare, so they do not depend on them.
    listed = {each for module in lists for each in imports(module)} - {*lists}
    declares = {module: names for module in listed if (names := _declared_in(module, lists))}
    roots = [*ENGINE, *lists, *(each for each in code if each.startswith(WORKERS))]
    shared = closure(roots, declares)
    data = [
        path for path in files if path.startswith(PARTS) or not (path.endswith(".py") or NOT_READ.match(path))
    ]
    own = {
        name: closure(module for module in declares if name in declares[module]) - shared
        for name in set().union(*declares.values())
    }
    hashes = cache(lambda path: hashlib.sha256(path.encode() + b"\0" + files[path]).digest())

    def digest(modules: Iterable[str], others: Iterable[str] = ()) -> str:
        chosen = sorted({*(paths[module] for module in modules), *others})
        return hashlib.sha256(b"".join(map(hashes, chosen))).hexdigest()

    return digest(shared, data), {name: digest(modules) for name, modules in own.items()}


def _declared_in(module: str, lists: list[str]) -> set[str]:
    """The names of its exercises, unless the lists take anything else from it.

    A language or a contest counts as "": no result in Python rests on one.
    """
    held = {id(value) for each in lists for name, value in vars(sys.modules[each]).items() if name[0] != "_"}
    names = set[str]()
    for value in vars(sys.modules[module]).values() if module in sys.modules else ():
        items = value if isinstance(value, tuple) and value else [value]
        is_imported = ismodule(value) or (callable(value) and getattr(value, "__module__", module) != module)
        if all(isinstance(each, Exercise | Language | Contest) for each in items):
            names.update(each.name if isinstance(each, Exercise) else "" for each in items)
        elif id(value) in held and not is_imported:
            return set()
    return names


def _imports(module: str, path: str, code: Mapping[str, bytes]) -> set[str]:
    """The modules that it imports or names in a string, and the package that holds it."""
    package, text = _module(f"{path.rpartition('/')[0]}/__init__.py"), code[module].decode()
    found = {module.rpartition(".")[0]}
    found.update(name.replace("{__package__}", package) for name in NAMED.findall(text))
    for source, names in IMPORT.findall(text):
        found.add(parent := resolve_name(source, package))
        found.update(f"{parent}.{name}" for name in re.findall(r"\w+", names))
    return found & code.keys()


def _module(path: str) -> str:
    return ".".join(filter(None, f"treegrade/{path}".removesuffix(".py").removesuffix("__init__").split("/")))
