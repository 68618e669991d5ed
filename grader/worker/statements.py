"""Splits a source file into top-level statements, so that each can be run, skipped or fail alone."""

import ast
import hashlib
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import exports, notebook

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
OPENS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
OPENS_DEFINITION = re.compile(r"(def|class|async)\s|@")
OPENS_CLASS = re.compile(r"^class\s", re.MULTILINE)
INDENTED_FUNCTION = re.compile(r"^[^\S\n]+def\s+(\w+)", re.MULTILINE)
NOTEBOOK_START = re.compile(r'\s*\{\s*"(cells|metadata|nbformat)"\s*:')
DOCUMENT_START = re.compile(r"\s*(?:\{\\rtf|%PDF-|<[!?a-zA-Z])")
DATACLASS_MARKS = {"ClassVar", "InitVar", "KW_ONLY", "typing", "dataclasses"}
SUBMITTED = "__submitted__"  # Marks the namespace of a submission's module.
EMBEDDED_CELL = ", the cell on line "  # In the origin of a cell that a script holds as a string.
MAIN_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")
ACTIONS = (ast.Call, ast.For, ast.While, ast.Raise, ast.Assert, ast.With, ast.Delete, *IMPORTS)
DEFINED_NAME = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    path: str
    origin: str  # The file, and in a notebook the cell.
    line: int
    text: str
    node: ast.stmt | None = None
    error: SyntaxError | None = None
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # Global names, those in function bodies included.
    count: int = 0  # In a notebook, when its cell last ran.
    is_cell: bool = False
    is_guarded: bool = False  # It stands under `if __name__ == "__main__"`.
    is_blank: bool = False  # It defines something, and still waits for the student's code.

    @property
    def key(self) -> str:
        return f"{self.origin}, line {self.line}"

    @cached_property
    def calls(self) -> set[str]:
        """The functions and methods that it calls, those in function bodies included."""
        called = (part.func for part in self.parts if isinstance(part, ast.Call))
        return {getattr(each, "id", None) or getattr(each, "attr", "") for each in called}

    @cached_property
    def imports(self) -> list[ast.Import | ast.ImportFrom]:
        is_possible = isinstance(self.node, IMPORTS) or "import" in self.text
        return [part for part in self.parts if isinstance(part, IMPORTS)] if is_possible else []

    @cached_property
    def magics(self) -> list[list[str]]:
        """The name and the line of each of its line magics."""
        parts = self.parts if "run_line_magic" in self.text else []
        calls = (part for part in parts if getattr(getattr(part, "func", 0), "attr", 0) == "run_line_magic")
        found = [[getattr(each, "value", None) for each in vars(call)["args"]] for call in calls]
        return [each for each in found if list(map(type, each)) == [str, str]]  # type: ignore[misc]

    @cached_property
    def acts(self) -> bool:
        """Whether running it does more than give names to functions and plain values."""
        return self.node is None or _acts(self.node)

    @cached_property
    def parts(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @cached_property
    def is_stub(self) -> bool:
        """Whether it is as the template left it: a function with no body yet, or a variable set to None."""
        if isinstance(self.node, ast.Assign | ast.AnnAssign):
            return isinstance(self.node.value, ast.Constant) and self.node.value.value is None
        return isinstance(self.node, ast.FunctionDef) and all(map(_does_nothing, self.node.body))

    @cached_property
    def is_class(self) -> bool:
        """Also if it does not parse."""
        return isinstance(self.node, ast.ClassDef) or bool(self.error and OPENS_CLASS.search(self.text))

    @cached_property
    def is_hollow(self) -> bool:
        """Whether it is a stub, or a class whose methods are. It may have a finished `__init__`."""
        if not isinstance(self.node, ast.ClassDef):
            return self.is_stub
        methods = [each for each in self.node.body if isinstance(each, ast.FunctionDef)]
        if public := [each for each in methods if not each.name.startswith("__") or each.name == "__call__"]:
            return all(map(_is_hollow, public))
        return not self.node.bases and all(_does_nothing(each) or _is_hollow(each) for each in self.node.body)

    @cached_property
    def has_hole(self) -> bool:
        return any(
            _is_hollow(part) or (isinstance(part, ast.Raise) and _does_nothing(part)) for part in self.parts
        )

    @cached_property
    def digest(self) -> str:
        """The same for two that differ only in comments and layout."""
        try:
            text = ast.unparse(self.node) if self.node else self.text
        except RecursionError, ValueError:
            text = self.text
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


type Section = tuple[notebook.Cell, list[Statement]]


def is_submitted(namespace: dict[str, Any]) -> bool:
    return SUBMITTED in namespace


def _acts(node: ast.AST) -> bool:
    if isinstance(node, ACTIONS) or getattr(node, "decorator_list", None):
        return True
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return any(_acts(each) for each in (*node.args.defaults, *node.args.kw_defaults) if each)
    return any(map(_acts, ast.iter_child_nodes(node)))


def _is_hollow(node: ast.AST | None) -> bool:
    return isinstance(node, ast.FunctionDef) and all(
        _does_nothing(each)
        or (isinstance(each, ast.Return) and getattr(each.value, "value", each.value) is None)
        for each in node.body
    )


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return node.exc is not None and ast.unparse(node.exc).startswith("NotImplementedError")
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def read(path: str, source: str) -> list[Statement]:
    """Raises SyntaxError or ValueError for a file that Python could not open at all."""
    if path.lower().endswith(".ipynb") or NOTEBOOK_START.match(source):
        return _assemble(path, _read_notebook(path, source))
    if "\0" in source:
        raise ValueError("it holds null bytes. Save it as plain text, in UTF-8")
    if DOCUMENT_START.match(source):
        raise ValueError("it is rich text, a PDF or a web page. Save it as plain text")
    return _assemble(path, _read_script(path, re.sub(r"\r\n?", "\n", source)))


def _read_notebook(path: str, source: str) -> Iterator[Section]:
    for cell in notebook.code_cells(source):
        found = split(path, f"{path}, cell {cell.number}", cell.code)
        yield cell, [statement if cell.saved_as else _in_cell(statement, cell) for statement in found]


def _read_script(path: str, source: str) -> Iterator[Section]:
    """Magics are read as in a notebook. A cell that is a string literal has its own line numbers."""
    for statement in split(path, path, exports.restore_magics(source)):
        cell, found = notebook.Cell(0, 0, ""), [statement]
        if text := exports.get_embedded_cell(statement.node):
            cell = notebook.as_python(cell._replace(code=text))
            found = list(split(path, f"{path}{EMBEDDED_CELL}{statement.line}", cell.code))
        elif statement.error and exports.MAGIC_LINE.search(statement.text):
            code = notebook.as_python(cell._replace(code=statement.text)).code
            found = list(split(path, path, "\n" * (statement.line - 1) + code))
        for part in found:
            part.is_guarded |= statement.is_guarded
        yield cell, found


def _assemble(path: str, sections: Iterable[Section]) -> list[Statement]:
    """Group statements by file. What `%%writefile` saves is a file of its own, with `path` as its directory.

    A `%%timeit` cell contributes only definitions of names that nothing else in `path` defines.
    """
    sections = list(sections)
    regular = (statement for cell, found in sections if not cell.is_benchmark for statement in found)
    defined = {name for statement in regular if not statement.is_stub for name in statement.binds}
    files: dict[str, list[Statement]] = {}
    for cell, found in sections:
        file = f"{path}/{cell.saved_as}" if cell.saved_as else path
        if cell.saved_as and not cell.appends:
            files.pop(file, None)
        for statement in found:
            statement.path = file
            if any(name in ("run", "pylab") for name, _ in statement.magics):
                statement.binds.add("*")
            if not cell.is_benchmark or (statement.binds and defined.isdisjoint(statement.binds)):
                files.setdefault(file, []).append(statement)
    return [statement for file in files.values() for statement in file]


def _in_cell(statement: Statement, cell: notebook.Cell) -> Statement:
    """A notebook is the main program."""
    statement.count, statement.is_cell, statement.is_guarded = cell.execution_count, True, False
    if isinstance(statement.node, ast.If):
        for part in ast.walk(statement.node.test):
            if isinstance(part, ast.Compare) and getattr(part.left, "id", None) == "__name__":
                part.left = ast.copy_location(ast.Constant("__main__"), part.left)
    return statement


def split(path: str, origin: str, source: str) -> Iterator[Statement]:
    lines = source.split("\n")
    for start, end, parsed in _blocks(lines, origin):
        if isinstance(parsed, SyntaxError):
            text = "\n".join(lines[start:end])
            names = {function or variable for function, variable in DEFINED_NAME.findall(text)}
            if not OPENS_DEFINITION.match(text):
                names.update(INDENTED_FUNCTION.findall(text))
            yield Statement(path, origin, start + 1, text, error=parsed, binds=names)
            continue
        for node in parsed.body:
            is_guard = isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) in MAIN_TESTS
            for inner in vars(node)["body"] if is_guard else [node]:
                for statement in _statements(path, origin, lines, inner):
                    statement.is_guarded = is_guard
                    yield statement


def _statements(path: str, origin: str, lines: list[str], node: ast.stmt) -> Iterator[Statement]:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    text = "\n".join(lines[first - 1 : node.end_lineno])
    if isinstance(node, IMPORTS):
        yield from _imports(path, origin, node)
    elif isinstance(node, ast.Return):  # It parses, but has slipped out of its function.
        error = SyntaxError("'return' outside function", (origin, first, 0, text))
        yield Statement(path, origin, first, text, error=error)
    else:
        yield _with_names(Statement(path, origin, first, text, node))


def _imports(path: str, origin: str, node: ast.Import | ast.ImportFrom) -> Iterator[Statement]:
    """One statement per name, so that a missing package does not take its neighbours with it."""
    for alias in node.names:
        single = ast.copy_location(type(node)(**{**vars(node), "names": [alias]}), node)
        name = alias.asname or alias.name.partition(".")[0]
        yield Statement(path, origin, node.lineno, alias.name, single, binds={name})


def _with_names(statement: Statement) -> Statement:
    assert statement.node is not None
    shares_line = statement.node.col_offset > 0 or ";" in statement.text
    text = ast.unparse(statement.node) if shares_line else statement.text
    try:
        top = symtable.symtable(f"from __future__ import annotations\n{text}\n", statement.origin, "exec")
    except SyntaxError as error:
        error.lineno = statement.line + (error.lineno or 2) - 2
        statement.error, statement.binds = error, {getattr(statement.node, "name", "")}
        return statement
    if isinstance(statement.node, ast.ClassDef):  # A dataclass looks these up from its annotations' text.
        statement.reads.update(mark for mark in DATACLASS_MARKS if mark in text)
    tables = [top]
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            name = symbol.get_name()
            if symbol.is_comp_iter():  # Inlined in this table. Another comprehension may read it as a global.
                statement.reads.add(name)
                continue
            if symbol.is_referenced() and (table.get_type() != "function" or symbol.is_global()):
                statement.reads.add(name)
            if table is top and (symbol.is_assigned() or symbol.is_imported()) and name != "annotations":
                statement.binds.add(name)
            elif table is not top and symbol.is_declared_global():
                statement.reads.add(name)
    return statement


def _blocks(lines: list[str], origin: str) -> Iterator[tuple[int, int, ast.Module | SyntaxError]]:
    """The whole file if it parses. Else each unindented block that does, and the error of each other."""
    whole = _parse(lines, 0, len(lines), origin)
    if isinstance(whole, ast.Module):
        yield 0, len(lines), whole
        return
    edges = [0]
    for number, line in enumerate(lines[1:], 1):
        if OPENS_STATEMENT.match(line) and not lines[number - 1].startswith("@"):
            edges.append(number)
    edges.append(len(lines))
    index = 0
    while index < len(edges) - 1:
        start, reach = edges[index], index + 1
        parsed = first = _parse(lines, start, edges[reach], origin)
        if isinstance(first, SyntaxError) and (stray := _stray_indent(first, lines, start, edges[reach])):
            edges.insert(reach, stray)
            continue
        # A string or a bracket may run on through unindented lines.
        while isinstance(parsed, SyntaxError) and _is_open(parsed) and reach < len(edges) - 1:
            reach += 1
            parsed = _parse(lines, start, edges[reach], origin)
        if isinstance(parsed, SyntaxError):
            parsed, reach = first, index + 1
        yield start, edges[reach], parsed
        index = reach


def _stray_indent(error: SyntaxError, lines: list[str], start: int, end: int) -> int | None:
    """Where a line indented by mistake begins, so that the import or constant above it is not lost too."""
    index = (error.lineno or 0) - 1
    is_stray = error.msg == "unexpected indent" and not OPENS_DEFINITION.match(lines[start])
    return index if is_stray and start < index < end else None


def _is_open(error: SyntaxError) -> bool:
    return any(sign in error.msg for sign in ("unterminated triple", "never closed", "unexpected EOF"))


def _parse(lines: list[str], start: int, end: int, origin: str) -> ast.Module | SyntaxError:
    try:
        return ast.parse("\n" * start + "\n".join(lines[start:end]), origin)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested", (origin, start + 1, 0, ""))
