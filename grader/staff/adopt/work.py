"""A solution, or a course's stubs, as text: what it defines, and what each definition needs."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from ...engine.submission import Submission
from ...errors import UserError
from ...intake import read_submission, submission_from
from ...intake.entries import folder_entries
from ...intake.limits import PastLimit, Unreadable
from ...text import decode
from ...worker.choice import module_name, preference
from ...worker.outline import Outline
from ...worker.program import Program
from ...worker.statements import IMPORTS, Statement


def words_of(name: str) -> str:
    """`maxDepth` and `_MAX_DEPTH` both give `max_depth`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", name).lower().strip("_")


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str | None = None  # As it is written.
    keyword_only: bool = False


@dataclass(frozen=True)
class Routine:
    """A function or a method, without its `self`."""

    name: str
    parameters: tuple[Parameter, ...] = ()
    node: ast.FunctionDef | None = None

    @cached_property
    def text(self) -> str:
        return ast.unparse(self.node) if self.node else ""

    @property
    def gives_a_value(self) -> bool:
        return bool(re.search(r"\breturn (?!(self|None)$)", self.text, re.MULTILINE))

    def is_called(self, pattern: str) -> bool:
        return bool(re.search(pattern, words_of(self.name)))


@dataclass(frozen=True, eq=False)
class Definition:
    """A function or a class at the top level of a file."""

    statement: Statement
    routine: Routine  # Of a class, its constructor under the class's name.
    methods: Mapping[str, Routine] = field(default_factory=dict)  # Those that it inherits, too.
    lineage: tuple[ast.ClassDef, ...] = ()  # A class, and then its ancestors in the same work.

    @property
    def name(self) -> str:
        return self.routine.name

    @property
    def path(self) -> str:
        return self.statement.path

    @property
    def is_class(self) -> bool:
        return bool(self.lineage)

    @cached_property
    def code(self) -> str:
        """What it does, whatever its layout, comments and docstrings."""
        assert self.statement.node
        return ast.dump(_WithoutText().visit(deepcopy(self.statement.node)))


class _WithoutText(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


class Work:
    def __init__(self, submission: Submission, stubs: Work | None = None) -> None:
        """With `stubs`, it shows only the methods and the options that students are told to have."""
        submission = _with_modules_of(stubs, submission) if stubs else submission
        self.submission, self.stubs = submission, stubs
        self.sources = {path: decode(data) for path, data in submission.sources.items()}
        self.program = Program(self.sources, {})
        self.beside, self._outline = cache(self._beside), cache(self._outline_of)

    @classmethod
    def read(cls, path: Path, without: Iterable[Path] = (), stubs: Work | None = None) -> Work:
        """`without` are files and folders that may lie within it, and are no part of it."""
        if not path.is_dir():
            return cls(read_submission(path), stubs)
        root = path.resolve()
        others = [each for each in map(Path.resolve, without) if root in each.parents]
        try:
            entries = [
                each
                for each in folder_entries(root)
                if not any(map((root / each.name).is_relative_to, others))
            ]
        except (PastLimit, Unreadable) as error:
            raise UserError(f"{path} cannot be read: {error}.") from error
        return cls(submission_from(root.name, entries), stubs)

    @cached_property
    def definitions(self) -> list[Definition]:
        """The last of each name in each file. Files that look set aside come last."""
        last = {
            (path, each.node.name): each
            for path in sorted(self.sources, key=lambda path: preference(path, ""))
            for each in self.program.files[path]
            if isinstance(each.node, ast.FunctionDef | ast.ClassDef) and not each.error
        }
        return [self._as_in_stubs(self._definition(each, last)) for each in last.values()]

    @cached_property
    def offered(self) -> list[Definition]:
        """Those that students can be expected to have."""
        found = [each for each in self.definitions if not self.stubs or self.stubs.named(each.name)]
        return [each for each in found if not each.statement.is_stub]

    def stub_of(self, definition: Definition) -> Definition | None:
        """Its namesake among the stubs. One in a file that answers to another file here is not its own."""
        home, modules = module_name(definition.path), set(map(module_name, self.sources))

        def rank(stub: Definition) -> tuple[bool, ...]:
            module = module_name(stub.path)
            return module != home and module in modules, stub.code == definition.code, module != home

        found = (
            each for each in (self.stubs.definitions if self.stubs else ()) if each.name == definition.name
        )
        return min(found, key=rank, default=None)

    def is_asked(self, definition: Definition) -> bool:
        """Whether students are left to write it."""
        return not self.stubs or bool((stub := self.stub_of(definition)) and stub.code != definition.code)

    def _as_in_stubs(self, definition: Definition) -> Definition:
        if not (stub := self.stub_of(definition)):
            return definition

        def narrowed(routine: Routine, model: Routine | None) -> Routine:
            names = {each.name for each in model.parameters} if model and model.node else None
            kept = (
                each
                for each in routine.parameters
                if names is None or each.default is None or each.name in names
            )
            return replace(routine, parameters=tuple(kept))

        methods = {
            name: narrowed(each, stub.methods.get(name))
            for name, each in definition.methods.items()
            if name in stub.methods or not stub.methods
        }
        return replace(definition, routine=narrowed(definition.routine, stub.routine), methods=methods)

    def named(self, name: str, near: str = "") -> Definition | None:
        found = [each for each in self.definitions if each.name == name]
        return min(found, key=lambda each: (each.statement.is_stub, each.path != near), default=None)

    def named_in(self, source: str) -> list[Definition]:
        """Those that a course's function reaches as `code.NAME`."""
        names = re.findall(r"(?m)(?<![\w.])code\.(\w+)", re.sub(r"(?m)^\s*#.*", "", source))
        return [each for each in map(self.named, dict.fromkeys(names)) if each]

    def files_of(self, definitions: Iterable[Definition]) -> frozenset[str]:
        return frozenset(path for each in definitions for path in self.beside(each.path))

    def reach(self, *definitions: Definition) -> list[Statement]:
        """The statements that they need, in order."""
        outline = self._outline(self.files_of(definitions))
        found = outline.reach(each.statement for each in definitions)[0]
        return [each for each in outline.statements if each in found]

    def reached(self, *definitions: Definition) -> list[Definition]:
        """The other definitions that they need."""
        found = set(self.reach(*definitions))
        return [each for each in self.definitions if each.statement in found and each not in definitions]

    def constants(self, *definitions: Definition) -> list[object]:
        parts = (part for each in self.reach(*definitions) for part in each.parts)
        return list(dict.fromkeys(part.value for part in parts if isinstance(part, ast.Constant)))

    def docs(self, *definitions: Definition) -> str:
        """The docstrings of all that they need."""
        parts = (part for each in self.reach(*definitions) for part in each.parts)
        documented = (part for part in parts if isinstance(part, ast.FunctionDef | ast.ClassDef))
        return "\n".join(filter(None, map(ast.get_docstring, documented)))

    def is_own(self, module: str) -> bool:
        return any(module_name(path) == module.rpartition(".")[2].lower() for path in self.sources)

    def _beside(self, path: str) -> tuple[str, ...]:
        """A file, and those that it imports or runs."""
        found = [path]
        for file in found:
            for statement in self.program.files[file]:
                names = [each.rpartition(".")[2] for each in imported([statement])]
                names += [line.strip("'\" ") for magic, line in statement.magics if magic == "run"]
                for name in names:
                    namesakes = [each for each in self.sources if module_name(each) == module_name(name)]
                    folder = file.rpartition("/")[0]
                    namesakes.sort(
                        key=lambda each: (each.rpartition("/")[0] != folder, each.endswith(".ipynb"))
                    )
                    found += [each for each in namesakes[:1] if each not in found]
        return tuple(found)

    def _outline_of(self, paths: frozenset[str]) -> Outline:
        statements = (each for path in sorted(paths) for each in self.program.files[path])
        # Every definition counts as graded, so that a demo which calls one is no part of another.
        return Outline(statements, {each.name for each in self.definitions}, set(map(module_name, paths)))

    def _definition(
        self, statement: Statement, everything: Mapping[tuple[str, str], Statement]
    ) -> Definition:
        if isinstance(node := statement.node, ast.FunctionDef):
            return Definition(statement, _routine(node, 0))
        assert isinstance(node, ast.ClassDef)
        lineage = [node]
        for each in lineage:
            for base in (ast.unparse(base).rpartition(".")[2] for base in each.bases):
                found = (everything.get((path, base)) for path in self.beside(statement.path))
                parent = next((one.node for one in found if one and one.node not in lineage), None)
                lineage += [parent] if isinstance(parent, ast.ClassDef) else []
        members = [part for each in reversed(lineage) for part in each.body]
        methods = {
            part.name: _routine(part, "staticmethod" not in map(ast.unparse, part.decorator_list))
            for part in members
            if isinstance(part, ast.FunctionDef)
        }
        fields = [part for part in members if isinstance(part, ast.AnnAssign) and node.decorator_list]
        declared = (Parameter(ast.unparse(each.target), _text(each.value)) for each in fields)
        made = methods.pop("__init__", Routine("", tuple(declared)))
        return Definition(statement, Routine(node.name, made.parameters, made.node), methods, tuple(lineage))


def _with_modules_of(stubs: Work, solution: Submission) -> Submission:
    """A solution may import a module that only the stubs hold."""
    own = Work(solution)
    wanted = {module_name(each.rpartition(".")[2]) for each in imported(own.program.outline.statements)}
    wanted -= set(map(module_name, own.sources))
    lacking = {path: data for path, data in stubs.submission.sources.items() if module_name(path) in wanted}
    return replace(solution, files={**lacking, **solution.files})


def _text(node: ast.expr | None) -> str | None:
    return ast.unparse(node) if node else None


def _routine(node: ast.FunctionDef, skipped: int) -> Routine:
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults, *given.kw_defaults]
    parameters = [
        Parameter(each.arg, _text(default), each in given.kwonlyargs)
        for each, default in zip([*positional, *given.kwonlyargs], defaults, strict=True)
    ]
    return Routine(node.name, tuple(parameters[skipped:]), node)


def imported(statements: Iterable[Statement]) -> Iterator[str]:
    """Dotted names. `from a import b` gives both `a` and `a.b`."""
    for node in (node for each in statements for node in each.imports if isinstance(node, IMPORTS)):
        module = getattr(node, "module", None)
        yield from [module] if module else []
        yield from (f"{module}.{each.name}" if module else each.name for each in node.names)
