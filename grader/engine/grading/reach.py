"""The statements of a submission that a call can reach. Where the text leaves a doubt, it takes more."""

import ast
import posixpath
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from graphlib import TopologicalSorter

from ...text import decode
from ...worker import notebook
from ...worker.choice import defines, module_name
from ...worker.program import Program
from ...worker.statements import DEFINITIONS, IMPORTS, NOTEBOOK_START, Statement, read
from ..checks import Assignment
from .state import alters_an_object, is_stateless, modules_in, words_in

# These bound the time of an analysis. Larger code is always run again.
MAX_CHARACTERS = 1 << 16
MAX_STATEMENTS = 500  # At the top level.


class Reach:
    """Of the quick reading. Raises ValueError for code that it cannot follow."""

    def __init__(self, sources: Mapping[str, str], assignment: Assignment) -> None:
        self.modules = {module_name(path) for path in sources}
        # Which copy of a module is imported depends on where the rest of the work lies.
        if len(self.modules) < len(sources) or len(set(map(posixpath.dirname, sources))) > 1:
            raise ValueError("The code is in several folders or copies.")
        if sum(len(_statements(*file)) for file in sources.items()) > MAX_STATEMENTS:
            raise ValueError("There is too much code.")
        self.program = _Program(sources, assignment.homes, [path.name for path in assignment.given])
        if self.program.files.keys() - sources.keys():
            raise ValueError("A notebook writes a file.")
        self.modules |= {module_name(path.name) for path in assignment.given}
        self.modules |= set(map(module_name, assignment.homes.values()))
        given = (
            each for path in assignment.given for each in _statements(path.name, decode(path.read_bytes()))
        )
        self.statements = [*self.program.outline.statements, *given]
        order: TopologicalSorter[str] = TopologicalSorter()
        for statement in self.statements:
            order.add(module_name(statement.path), *_imported(statement))
        order.prepare()  # In a circle of imports, any file could change what another finds.

    def is_stateless(self, names: Collection[str]) -> bool:
        """Whether loading, and calls of the graded names and of these, leave nothing behind."""
        live = self.of({*names, *self.program.homes})
        live |= self.program.outline.reach(live)[0]
        # A statement that calls nothing runs even if nothing needs it.
        others = (each for each in self.statements if each not in live and not each.acts)
        return is_stateless(live, self.modules) and not any(map(_meddles, others))

    def text(self, names: Collection[str], with_lines: bool) -> list[object]:
        """Equal for two versions of a submission if calls of these names run the same code in both."""
        reached = self.of(names)
        return [sorted(self.modules)] + [
            (each.path, _text(each), each in self.program.needed, with_lines and each.key)
            for each in self.statements
            if each in reached
        ]

    def of(self, names: Collection[str]) -> set[Statement]:
        """A graded name is found in any file, and another in those that are imported on the way."""
        words, modules, reached = {"*", *names}, set[str](), set[Statement]()
        anywhere = set(names)
        while fresh := [
            each
            for each in self.statements
            if each not in reached
            and (bound := each.binds & words)
            and (module_name(each.path) in modules or self._is_found_anywhere(each, bound & anywhere))
        ]:
            reached.update(fresh)
            for statement in fresh:
                words |= words_in(statement)
                modules.update([module_name(statement.path), *_imported(statement)])
            anywhere |= words & self.program.homes.keys()
        return reached

    def _is_found_anywhere(self, statement: Statement, names: Iterable[str]) -> bool:
        return any(name not in self.program.homes or defines(statement, name) for name in names)


def _imported(statement: Statement) -> list[str]:
    return [name.lower() for node in statement.imports for name in modules_in(node)]


def _text(statement: Statement) -> str:
    """That of an import is only the name that it takes."""
    return ast.dump(statement.node) if isinstance(statement.node, IMPORTS) else statement.text


def _meddles(statement: Statement) -> bool:
    """As `np.log = np.log2` and `__all__ = []` do, though no code names them."""
    if any(name.startswith("__") for name in statement.binds):
        return True
    node = statement.node
    return node is not None and not isinstance(node, DEFINITIONS) and alters_an_object(node)


class _Program(Program):
    def _read(self, path: str, source: str) -> list[Statement]:
        return _statements(path, source)


@lru_cache(64)  # Two versions of a submission share most of their files.
def _statements(path: str, source: str) -> list[Statement]:
    """Only of a file that parses, since the search for its sound parts can take long."""
    is_notebook = path.lower().endswith(".ipynb") or NOTEBOOK_START.match(source)
    codes = [cell.code for cell in notebook.code_cells(source)] if is_notebook else [source]
    try:
        nodes = [node for code in codes for node in ast.parse(code).body]
    except (SyntaxError, MemoryError) as error:
        raise ValueError(f"{path} does not parse.") from error
    if len(nodes) > MAX_STATEMENTS:
        raise ValueError(f"{path} is too long.")
    return read(path, source)
