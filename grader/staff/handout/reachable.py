"""Cuts this package down to the code that some programs can reach, so that a pack gives away no more.

`from module import name` reaches that name. To import a module, or to name it in a string, reaches all of it.
"""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import resolve_name

ALL = "*"
LOADING = ""  # The name that stands for all that runs on import, whatever is imported.
NAMED = re.compile(r"(treegrade|\{__package__\})(\.\w+)+")
Reference = tuple[str, str]  # A module, and a name in it.


def reachable(
    package: Mapping[str, bytes], programs: Iterable[str], whole: Iterable[str]
) -> dict[str, bytes]:
    """The Python of `package` that the programs need, with the files in `whole` and all that those need."""
    paths = {_module_of(path): path for path in package if path.endswith(".py")}
    modules = {name: _Module(name, _folder_of(path), package[path]) for name, path in paths.items()}
    pending = [(_module_of(path), ALL) for path in whole]
    for program in programs:
        with suppress(SyntaxError, ValueError):  # Such as a notebook's cell of shell commands.
            pending += _references(ast.parse(program), "", "")
    used = defaultdict[str, set[str]](set)
    for module, name in pending:  # It grows.
        if module in modules and name not in used[module]:
            used[module].add(name)
            pending += (module, LOADING), (module.rpartition(".")[0], LOADING), (f"{module}.{name}", ALL)
            pending += modules[module].needs(name)
    return {paths[module]: modules[module].only(names) for module, names in used.items()}


@dataclass(frozen=True)
class _Module:
    name: str
    package: str
    source: bytes

    def needs(self, name: str) -> list[Reference]:
        names = _needs_by_name(self)
        return [(self.name, each) for each in names] if name == ALL else names.get(name, [])

    def only(self, names: Collection[str]) -> bytes:
        """Without the definitions and imports that give none of the names."""
        lines = self.source.splitlines(keepends=True)
        for statement in reversed(_parsed(self.source).body):
            start, end = statement.lineno - 1, statement.end_lineno or 0
            parts = dict(_parts(statement))
            kept = [part for name, part in parts.items() if name in names]
            if len(kept) < len(parts):
                while not isinstance(statement, ast.ImportFrom) and lines[end:] and lines[end].isspace():
                    end += 1
                lines[start:end] = [f"{ast.unparse(part)}\n".encode() for part in kept]
        return b"".join(lines)


@cache
def _parsed(source: bytes) -> ast.Module:
    return ast.parse(source)


@cache
def _needs_by_name(module: _Module) -> dict[str, list[Reference]]:
    needs: dict[str, list[Reference]] = {}
    for statement in _parsed(module.source).body:
        for name, part in _parts(statement):
            needs.setdefault(name, []).extend(set(_references(part, module.name, module.package)))
    return needs


def _parts(statement: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    """Each with the name that it is there for. A decorator may register a function that nothing names."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) and not statement.decorator_list:
        yield LOADING if statement.name.startswith("__") else statement.name, statement
    elif isinstance(statement, ast.ImportFrom) and statement.level:
        for alias in statement.names:
            yield alias.asname or alias.name, copy.replace(statement, names=[alias])
    else:
        yield LOADING, statement


def _references(code: ast.AST, module: str, package: str) -> Iterator[Reference]:
    for node in ast.walk(code):
        if isinstance(node, ast.Name):
            yield module, node.id
        elif isinstance(node, ast.Import):
            yield from ((alias.name, ALL) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((source, alias.name) for alias in node.names)
        elif isinstance(node, ast.Constant | ast.JoinedStr):
            text = str(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)[2:]
            if named := NAMED.match(text):
                yield named[0].replace("{__package__}", package), ALL


def _module_of(path: str) -> str:
    return f"treegrade/{path}".removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _folder_of(path: str) -> str:
    return f"treegrade/{path}".rpartition("/")[0].replace("/", ".")
