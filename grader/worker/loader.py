"""Runs a submission one statement at a time, so that each can fail alone."""

import __future__

import ast
import importlib
import linecache
import os
import re
import sys
import traceback
import types
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from functools import cache, partial
from types import ModuleType
from typing import Any

from .bans import is_refusal
from .choice import defines
from .finder import Finder
from .limitations import find_limitation, is_worker_bug, mark_limitation, report_limitation
from .patience import Patience
from .program import Program, is_loaded
from .readings import Reading
from .shell import Shell
from .statements import DEFINITIONS, IMPORTS, OPENS_DEFINITION, SUBMITTED, Statement

COURSE = "(the course's)"  # Begins the origin of a course's function.
MAX_DEPTH = 5  # Of notebooks that run each other.


class NotLoaded(Exception):
    """A graded name has no value. `kind` is the type of the error that its definition raised, if any."""

    def __init__(
        self, detail: str, place: str | None = None, kind: str = "", forbidden: bool = False
    ) -> None:
        super().__init__(f"{kind}: {detail}" if kind else detail)
        self.fields = {
            "type": kind,
            "detail": detail,
            "place": place,
            "forbidden": forbidden,
            "loaded": False,
        }

    @classmethod
    def as_explained(cls, fields: dict[str, Any]) -> NotLoaded:
        error = cls(fields["detail"], kind=fields["type"])
        error.fields = fields
        return error


class Missing(NotLoaded, AttributeError):
    """A course's function may ask, with `hasattr`, whether the student has a name."""


class Loader:
    def __init__(self, program: Program, given: dict[str, str], call_seconds: float | None = None) -> None:
        """With `call_seconds`, demo code that runs long is interrupted."""
        self.program, self.homes, self.outline = program, program.homes, program.outline
        self.finder = Finder(program, given, self._module, self._forward)
        self.root = os.getcwd()
        self.statements = [each for file in program.whole_files.values() for each in file]
        _register(self.statements)
        # By whether it is for experiments. Other code may be set-up that a graded function relies on.
        self.patience = {}
        if call_seconds:
            self.patience = {True: Patience(call_seconds / 4), False: Patience(2 * call_seconds)}
        self.depth = 0  # Of statements that are running, one within another's import.

    def load(self, replacements: dict[str, Callable[[Any], Any]]) -> dict[str, Any]:
        """Runs the files that hold graded names, afresh. Says which names are written, and what each uses."""
        self.begin(replacements)
        for number, path in enumerate(self.program.entries):
            if path not in self.running:
                self._module(path, self.finder.blank(f"submission_{number}"))
        program = self.program
        for statement in (each for each in program.run_by_scripts() if each.imports and not is_loaded(each)):
            if statement.key not in program.skip:
                program.announce({"at": statement.key, "slow": True})
                self.import_ahead(statement.imports, {SUBMITTED: True})
        return {"written": program.written, "untouched": program.untouched, "notes": program.notes}

    def begin(self, replacements: dict[str, Callable[[Any], Any]]) -> None:
        """Forgets all that has run."""
        self.replacements = replacements
        self.modules: dict[str, ModuleType] = {}
        self.running: list[str] = []  # The files that are, or were, run within a notebook.
        self.values: dict[tuple[str, str], Any] = {}
        self.failures: dict[str, NotLoaded] = {}
        self.left_out: set[Statement] = set()
        self.namespaces: dict[str, dict[str, Any]] = {}  # Where each other name that was asked for is.
        self.finder.install()

    def run_as_main(self, path: str) -> None:
        """Run the file `path`. An import or a definition that fails ends it only where it is used."""
        module = sys.modules["__main__"] = ModuleType("__main__")
        namespace = self._prepared(path, module)
        for statement in self.program.whole_files[path]:
            try:
                self._execute(statement, namespace)
            except Exception as error:
                failure = self._note_failure(statement, error)
                if statement.error and not OPENS_DEFINITION.match(statement.text):
                    raise failure from None
                if not (statement.error or isinstance(statement.node, IMPORTS)):
                    raise

    def find(self, name: str) -> Any:
        statement = self.program.chosen.get(name)
        if statement is None or statement.is_stub:
            raise NotLoaded(self.program.unreadable_home(name) or f"{name} is not written yet")
        if statement.error is None and (statement.path, name) in self.values:
            return _resolve_lazy(self.values[statement.path, name])
        raise self.failures.get(name, NotLoaded(f"{name} is never defined", statement.key))

    def look_up(self, name: str) -> Any:
        """Any top-level name of the student's files, or else of the given modules."""
        if name in self.replacements:
            return self._forward(
                name, self.values.get((getattr(self.program.chosen.get(name), "path", ""), name))
            )
        try:
            if name in self.homes:
                return self.find(name)
            if name not in self.namespaces:
                self.namespaces[name] = self._namespace_of(name)
            if name not in self.namespaces[name]:
                raise self.failures.get(name, NotLoaded(f"{name} is not written yet"))
        except NotLoaded as error:
            raise Missing.as_explained(error.fields) from error
        return _resolve_lazy(self.namespaces[name][name])

    def _namespace_of(self, name: str) -> dict[str, Any]:
        """Runs what a quick reading has left out of the name's definition."""
        best, fresh = self.program.need(name)
        for statement in (each for each in self.outline.statements if each in fresh & self.left_out):
            if statement.path in self.modules:
                self._run(statement, vars(self.modules[statement.path]))
        if best:
            return vars(self._module(best.path, self.finder.blank(f"submission_{len(self.modules)}_")))
        given = [module for module, (_, source) in self.finder.given.items() if name in source]
        modules = [*map(importlib.import_module, given), *self.modules.values()]
        return next((vars(module) for module in modules if name in vars(module)), {})

    def explain(self, error: BaseException) -> dict[str, Any]:
        """The error as a student should see it: no frames of ours, and the cause behind a missing name."""
        if limitation := self._find_limitation(error):
            report_limitation(limitation)
        if isinstance(error, NotLoaded):
            return error.fields
        detail, forbidden = _format_message(error)[:500], is_refusal(error)
        if cause := self._cause(error):
            detail += f", because of {cause.fields['place']}: {cause}"
            forbidden = cause.fields["forbidden"] is True
        kind = type(error).__name__
        return {"type": kind, "detail": detail, "place": self._place(error), "forbidden": forbidden}

    def _find_limitation(self, error: BaseException) -> str | None:
        """Return the limitation behind `error`, or behind the failed definition of a name that it lacks."""
        if not isinstance(error, NotLoaded) and is_worker_bug(error) and not is_refusal(error):
            return f"The worker failed with {error!r}"
        cause = self._cause(error) or (self.failures.get("*") if isinstance(error, NameError) else None)
        return find_limitation(error) or (find_limitation(cause) if cause else None)

    def _cause(self, error: BaseException) -> NotLoaded | None:
        """The failed statement that should have defined a missing name, which may be a module's."""
        match error:
            case NameError(name=str(name)) | AttributeError(name=str(name), obj=ModuleType()):
                return self.failures.get(name)
            case ImportError():
                return self.failures.get(getattr(error, "name_from", ""))
        return None

    def _place(self, error: BaseException) -> str | None:
        frames = list(traceback.walk_tb(error.__traceback__))[::-1]
        for frame, line in frames:
            origin = frame.f_code.co_filename
            for statement in reversed(self.statements):
                if statement.origin == origin and statement.line <= line:
                    code = statement.text.split("\n")[line - statement.line :][:1]
                    return f"{origin}, line {line}: {''.join(code).strip()[:200]}"
        for frame, line in frames:  # The course's function could not use what the student's code gave it.
            if (origin := frame.f_code.co_filename).startswith(COURSE):
                return f"the course's {frame.f_code.co_name}: {linecache.getline(origin, line).strip()[:200]}"
        return None

    def _module(self, path: str, blank: ModuleType) -> ModuleType:
        """A file runs once, and is one module under whatever names it is imported."""
        module = sys.modules[blank.__name__] = self.modules.setdefault(path, blank)
        if module is blank:
            self._run_file(path, self._prepared(path, module))
        return module

    def _prepared(self, path: str, module: ModuleType) -> dict[str, Any]:
        """The namespace in which a file starts."""
        namespace, statements = vars(module), self.program.whole_files.get(path, [])
        namespace[SUBMITTED] = True
        if any(each.origin != path or "get_ipython" in each.reads for each in statements):
            namespace |= Shell(namespace, partial(self._run_magic, namespace)).names()
        if not any(statement.is_cell for statement in statements):
            module.__file__ = os.path.join(self.root, self.program.place_of(path))
        return namespace

    def _run_magic(self, namespace: dict[str, Any], name: str, shares_variables: bool) -> None:
        """As `%run` does."""
        path = self.program.file_run_as(name)
        if path is None:
            raise FileNotFoundError(f"File `{name}` not found.")
        if not (shares_variables or any(statement.is_cell for statement in self.program.files[path])):
            script = vars(self._module(path, self.finder.blank(f"script_{len(self.modules)}")))
            namespace |= {key: value for key, value in script.items() if not key.startswith("__")}
        elif self.depth < MAX_DEPTH:
            self.running.append(path)
            self._run_file(path, namespace)

    def _run_file(self, path: str, namespace: dict[str, Any]) -> None:
        too_early: list[Statement] = []
        for statement in self.program.files[path]:
            if not self.program.runs(statement):
                self.left_out.add(statement)
                self._note_skipped(statement)
            elif isinstance(self._run(statement, namespace), NameError):
                too_early.append(statement)
            elif statement.binds:
                too_early = [each for each in too_early if each.binds.isdisjoint(statement.binds)]
        # A cell that was run again later, such as that of the imports, had also run before.
        for statement in too_early if self.program.reading is Reading.AS_RUN else ():
            self._run(statement, namespace)

    def _run(self, statement: Statement, namespace: dict[str, Any]) -> BaseException | None:
        graded, failure = statement.binds & self.homes.keys(), None
        before = {name: namespace[name] for name in statement.binds if name in namespace}
        self.depth += 1
        try:
            self._execute(statement, namespace)
        except BaseException as error:
            failure = error
            is_demo = statement not in self.program.needed
            if isinstance(error, NameError) and is_demo and self.program.unneeded:
                self.program.note_unneeded(statement)  # It builds on one that was left out.
            else:
                self._note_failure(statement, error)
        self.depth -= 1
        for name in before.keys() - graded:
            # As in `entropy = entropy(y)`, which a demo may do once the function has served it.
            if callable(before[name]) and not callable(namespace.get(name)) and self.outline.is_called(name):
                namespace[name] = before[name]
        for name in graded:
            is_stub = statement.is_stub or (
                statement.is_blank and self.program.chosen.get(name) is not statement
            )
            if callable(before.get(name)) and (is_stub or not callable(namespace.get(name))):
                namespace[name] = before[name]
            elif is_stub and statement.is_class and self.program.chosen[name].path == statement.path:
                continue  # The written one comes further down, and may extend this one.
            elif name not in namespace or (is_stub and callable(namespace[name])):
                namespace[name] = self._forward(name, namespace.get(name))
            elif defines(statement, name) and not self.outline.is_demo_result(statement):
                self.values[statement.path, name] = namespace[name]
                if name in self.replacements:
                    namespace[name] = self.replacements[name](namespace[name])
        return failure

    def _execute(self, statement: Statement, namespace: dict[str, Any]) -> None:
        if statement.error or statement.node is None:
            raise statement.error or SyntaxError()
        if statement.key in self.program.skip:
            reason = self.program.skip[statement.key]
            is_library = isinstance(statement.node, IMPORTS) and not self.outline.names_own_module(
                statement.node
            )
            limitation = f"ImportError of {statement.text}: it {reason}" if is_library else None
            raise mark_limitation(NotLoaded(f"it {reason}", statement.key), limitation)
        is_needed = statement in self.program.needed
        is_experiment = not is_needed and statement.acts and self.outline.is_experiment(statement)
        is_instant = isinstance(statement.node, ast.FunctionDef) and not (statement.acts or statement.imports)
        is_instant |= isinstance(getattr(statement.node, "value", None), ast.Constant) or is_loaded(statement)
        if not is_instant:
            is_patient = self.program.reading is not Reading.QUICK and not is_experiment
            self.program.announce({"at": statement.key, "slow": is_patient or bool(statement.imports)})
        for part in statement.imports:
            if isinstance(part, ast.ImportFrom) and part.level:
                part.level = 0  # All files are importable by plain name, so a relative import is a plain one.
                if part.module is None:
                    part.__class__ = ast.Import  # type: ignore[assignment]
        is_demo = not (is_needed or is_instant or isinstance(statement.node, IMPORTS))
        with self.patience[is_experiment].lasting() if is_demo and self.patience else nullcontext():
            exec(_compile(statement.node, statement.origin), namespace)
        if is_needed and (isinstance(statement.node, DEFINITIONS) or _is_lazy(statement.node)):
            self.import_ahead(statement.imports, {SUBMITTED: True})

    def import_ahead(self, imports: Iterable[ast.stmt], namespace: dict[str, Any]) -> None:
        """A library's import is slow only once. Pay for it here, not out of a call's time."""
        for part in imports:
            if not self.outline.names_own_module(part):
                with suppress(Exception):
                    exec(_compile(part, "<import>"), namespace)
                    list(map(_resolve_lazy, list(namespace.values())))

    def _forward(self, name: str, stub: Any = None) -> Any:
        """Calls whichever definition is graded. It is looked up late, as its file may still be loading."""
        if name in self.replacements:
            return self.replacements[name](stub)
        if (chosen := self.program.chosen.get(name)) and chosen.is_class:  # Only itself can be subclassed.
            self._module(chosen.path, self.finder.blank(f"submission_{name}"))
            with suppress(NotLoaded):
                return self.find(name)
            if name in self.failures:  # To build it, or a subclass, is to learn why it failed.
                return type(name, (), {"__new__": lambda *args, **kwargs: self.find(name)})
        return lambda *args, **kwargs: self.find(name)(*args, **kwargs)

    def _note_failure(self, statement: Statement, error: BaseException) -> NotLoaded:
        place, kind, detail = statement.key, type(error).__name__, _format_message(error)[:300]
        if isinstance(error, SyntaxError):
            place, detail = f"{statement.origin}, line {error.lineno}", str(error.msg)
        elif isinstance(error, NotLoaded):
            kind, detail = str(error.fields["type"]), str(error.fields["detail"])
        forbidden = is_refusal(error) or (isinstance(error, NotLoaded) and error.fields["forbidden"] is True)
        failure = mark_limitation(NotLoaded(detail, place, kind, forbidden), self._find_limitation(error))
        self.failures.update(dict.fromkeys(statement.binds, failure))
        is_used = statement in self.program.needed and "*" not in statement.binds  # A star may not be.
        named = sorted(self.homes.keys() & re.findall(r"\w+", f"{place} {detail}"))
        code = "failed-import" if is_used and isinstance(error, ImportError) else "failed-statement"
        if is_used or not self.program.is_handed_out(statement):
            self.program.note(code, [statement.path], named, place=place, reason=str(failure))
        return failure

    def _note_skipped(self, statement: Statement) -> None:
        if statement.error:
            self._note_failure(statement, statement.error)
        else:
            self.program.note_unneeded(statement)


def _format_message(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:  # The student's exception class has a faulty `__str__`.
        return ""


def _is_lazy(node: ast.stmt) -> bool:
    return bool(getattr(node, "is_lazy", False))  # Pyodide's Python 3.14 has no lazy imports.


def _resolve_lazy(value: Any) -> Any:
    """Return `value`, or its target if it is a lazy import, which a dict lookup does not resolve."""
    return value.resolve() if type(value) is getattr(types, "LazyImportType", None) else value


def _register(statements: list[Statement]) -> None:
    """Lets `inspect` find the source that runs, which for a notebook's cell is in no file."""
    sources: dict[str, dict[int, str]] = {}
    for each in statements:
        if not isinstance(each.node, IMPORTS):  # Their text is only a name.
            sources.setdefault(each.origin, {}).update(enumerate(each.text.split("\n"), each.line))
    for origin, known in sources.items():
        lines = [known.get(number, "") + "\n" for number in range(1, max(known) + 1)]
        linecache.cache[origin] = sum(map(len, lines)), None, lines, origin


def compiled(node: ast.stmt, origin: str) -> Any:
    # Annotations are never evaluated, so one written for another Python or package costs nothing.
    return compile(ast.Module([node], []), origin, "exec", __future__.annotations.compiler_flag)


_compile = cache(compiled)
