"""A submission's Python before it runs: its statements, which are graded, and which a reading runs."""

import ast
import posixpath
import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from importlib.machinery import PathFinder
from typing import Any

from . import statements
from .choice import RECOVERED, choose, defines, module_name, preference
from .displays import DISPLAYS
from .outline import Outline
from .readings import Reading
from .shell import arguments
from .statements import DEFINITIONS, IMPORTS, Statement

CELL_ORIGIN = re.compile(rf"(.*)(, cell |{statements.EMBEDDED_CELL})(\d+)")
SAFE_SIZE = 10_000  # A smaller file cannot keep the parser busy, so the judge need not hear of it.


class Program:
    def __init__(
        self,
        files: Mapping[str, str],
        homes: Mapping[str, str],
        given: Collection[str] = (),
        reading: Reading = Reading.QUICK,
        skip: Mapping[str, str] | None = None,
        announce: Callable[[dict[str, Any]], None] = lambda message: None,
        scripts: Collection[str] = (),
        template: Collection[str] = (),
    ) -> None:
        """`skip` holds what stopped an earlier worker. `announce` tells the judge what may stop this one.

        `scripts` are the files that run as programs. `template` has the digests of what was handed out.
        """
        self.texts, self.scripts, self.template = files, scripts, set(template)
        self.homes, self.reading, self.skip, self.announce = homes, reading, skip or {}, announce
        self.notes: list[dict[str, Any]] = []
        self.unneeded: dict[str, set[int]] = {}  # The lines or cells that were left out, by file.
        self.unreadable: dict[str, str] = {}
        self.sources, replaced = set(files), set(map(module_name, given))
        self.files: dict[str, list[Statement]] = {path: [] for path in files}
        self.whole_files: dict[str, list[Statement]] = {}  # With what only a main program runs.
        self.has_other_run = False  # Whether more would run as a script, or in another order.
        for path, source in files.items():
            for statement in self._read(path, source) if module_name(path) not in replaced else ():
                self.has_other_run |= statement.is_guarded
                self.whole_files.setdefault(statement.path, []).append(statement)
                is_run = reading is Reading.AS_RUN or not statement.is_guarded
                if is_run and module_name(statement.path) not in replaced:
                    self.files.setdefault(statement.path, []).append(statement)
        for path, file in self.files.items():
            as_run = sorted(file, key=lambda statement: statement.count)
            self.has_other_run |= as_run != file
            self.files[path] = as_run if reading is Reading.AS_RUN else file

        self.folders = {folder for path in self.files for folder in path.split("/")[:-1]}
        modules = {*map(module_name, [*self.files, *homes.values()]), *map(str.lower, self.folders)}
        self.outline = Outline((each for file in self.files.values() for each in file), homes, modules)
        # For each file, the notebooks that `%run` it.
        self.runners: dict[str | None, list[str]] = {}
        for statement in self.outline.statements:
            for line in (line for name, line in statement.magics if name == "run"):
                target = self.file_run_as(next(iter(arguments(line)), ""))
                self.runners.setdefault(target, []).append(statement.path)
        for statement in (each for each in self.outline.statements if not each.binds.isdisjoint(homes)):
            statement.is_blank = self._is_blank(statement)
        self.chosen = {name: best for name in homes if (best := self._choose(name))}
        self.needed = self.outline.reach(self.chosen.values())[0]

    @cached_property
    def written(self) -> dict[str, list[str]]:
        """Each graded name that is written, and the graded names that it uses."""
        scripts = [
            each for each in self.scripts if self.script_named(each, self.taken) or self.why_unreadable(each)
        ]
        return {name: [] for name in (*scripts, *filter(self.unreadable_home, self.homes))} | {
            name: sorted(self.outline.reach([statement])[1] & self.homes.keys())
            for name, statement in self.chosen.items()
            if not statement.is_stub
        }

    @cached_property
    def untouched(self) -> list[str]:
        """The graded names and scripts in which nothing seems to be the student's own."""
        return [
            name
            for name in (*self.chosen, *self.scripts)
            if (own := self.own([name])) and all(self.is_handed_out(each) or _is_empty(each) for each in own)
        ]

    @cached_property
    def taken(self) -> set[str]:
        """The files that the assignment asks for."""
        return {*self.scripts, *self.homes.values()}

    def own(self, names: Sequence[str]) -> list[Statement]:
        """The statements of these names or scripts, and of their helpers, short of other graded names."""
        found = [self.chosen[name] for name in names if name in self.chosen]
        for script in (name for name in names if name in self.scripts):
            found += self.whole_files.get(self.script_named(script, self.taken) or "", [])
        for statement in found:
            linked = sorted(self.outline.links(statement) - self.homes.keys())
            helpers = (each for name in linked for each in self.outline.binders.get(name, ()))
            found += [
                each
                for each in dict.fromkeys([*helpers, *self.outline.methods_of(statement)])
                if each not in found
            ]
        return found

    def run_by_scripts(self) -> list[Statement]:
        """The statements of the scripts, and of the files that they may import."""
        paths = list(
            dict.fromkeys(filter(None, (self.script_named(each, self.taken) for each in self.scripts)))
        )
        for path in paths:
            imports = (ast.unparse(node) for each in self.whole_files[path] for node in each.imports)
            words = set(re.findall(r"\w+", " ".join(imports).lower()))
            paths += [each for each in self.whole_files if module_name(each) in words and each not in paths]
        return [statement for path in paths for statement in self.whole_files[path]]

    def script_named(self, file: str, taken: Collection[str]) -> str | None:
        """The file of this name, however it is spelt. Else the only program without a `taken` name."""
        paths = list(self.whole_files)
        named = [path for path in paths if _spelling(path) == _spelling(file)]
        others = [path for path in paths if _spelling(path) not in map(_spelling, taken)]
        others = [path for path in others if not path.startswith(RECOVERED)] or others
        others = [
            path
            for path in others
            if len(others) == 1 or any(each.is_guarded for each in self.whole_files[path])
        ]
        is_alone = len(others) == 1 and all(
            _spelling(each) in (_spelling(file), *map(_spelling, paths)) for each in taken
        )

        def rank(path: str) -> tuple[object, ...]:
            is_untouched = all(map(self.is_handed_out, self.whole_files[path]))
            return is_untouched, path.startswith(RECOVERED), preference(path, file), path

        return min(named or (others if is_alone else ()), key=rank, default=None)

    @cached_property
    def entries(self) -> list[str]:
        """The files to run: those that hold graded names, each after the notebooks that run it."""
        paths = list(dict.fromkeys(statement.path for statement in self.chosen.values()))
        for path in paths:
            if self._is_notebook(path):
                paths += [each for each in dict.fromkeys(self.runners.get(path, ())) if each not in paths]
        return sorted(paths, key=lambda path: path in self.runners)

    @cached_property
    def homes_of_work(self) -> list[str]:
        """The folders that hold graded work, from the one that holds most."""
        paths = [statement.path for statement in self.chosen.values() if not statement.is_stub]
        paths += filter(None, (self.script_named(each, self.taken) for each in self.scripts))
        folders = [posixpath.dirname(self.place_of(path)) for path in paths]
        return sorted(dict.fromkeys(folders), key=folders.count, reverse=True)

    @property
    def folder(self) -> str:
        """The one from which relative paths start."""
        return "" if self.reading is Reading.AS_RUN else next(iter(self.homes_of_work), "")

    def need(self, name: str) -> tuple[Statement | None, set[Statement]]:
        """The definition of a name that is not graded, and the statements that it adds to the needed ones."""
        found = [each for each in self.outline.binders.get(name, ()) if not self.outline.is_demo_result(each)]
        beside = [each for each in found if each.path in self.entries]
        best = choose(name, "", beside or [each for each in found if defines(each, name)])[0]
        fresh = self.outline.reach(each for each in found if best and each.path == best.path)[0] - self.needed
        self.needed |= fresh
        return best, fresh

    def runs(self, statement: Statement) -> bool:
        if self.reading is not Reading.QUICK or statement in self.needed:
            return True
        return is_loaded(statement) or not statement.acts

    def other_readings(self) -> list[str]:
        """After a load, those in which the code could behave otherwise."""
        differs = {
            Reading.WHOLE: bool(self.unneeded),
            Reading.AS_RUN: bool(self.entries) and (self.has_other_run or bool(self.folder)),
        }
        return [reading.value for reading in differs if differs[reading]]

    def place_of(self, path: str) -> str:
        """Where a file lay on the student's disk. What a notebook saves lies beside it."""
        if path not in self.sources:
            notebook, name = posixpath.split(path)
            path = posixpath.join(posixpath.dirname(notebook), name)
        return path.removeprefix(RECOVERED)

    def file_run_as(self, name: str) -> str | None:
        """The file that `%run name` means."""
        name = name.replace("\\", "/")
        named = [path for path in self.files if module_name(path) == module_name(name)]
        end, file = "/" + posixpath.normpath(name).lstrip("./"), posixpath.basename(name)
        suffix = posixpath.splitext(name)[1] or ".py"

        def rank(path: str) -> tuple[object, ...]:
            return not f"/{path}".endswith(end), not path.endswith(suffix), preference(path, file)

        return min(named, key=rank, default=None)

    def unreadable_home(self, name: str) -> str | None:
        return self.why_unreadable(self.homes[name])

    def why_unreadable(self, file: str) -> str | None:
        home = module_name(file)
        return next((why for path, why in self.unreadable.items() if module_name(path) == home), None)

    def note(self, code: str, files: list[str], functions: Sequence[str] = (), **shown: str) -> None:
        """The judge has the words for each code."""
        note = {"code": code, "files": files, "functions": list(functions), **shown}
        if note not in self.notes:
            self.notes.append(note)

    def note_unneeded(self, statement: Statement) -> None:
        """One note for each file lists the lines, or a notebook's cells, that are worth a word."""
        path, separator, number = statement.path, "", str(statement.line)
        if statement.origin != statement.path and (match := CELL_ORIGIN.fullmatch(statement.origin)):
            path, separator, number = match.groups()
        numbers = self.unneeded.setdefault(path, set())
        if self._is_worth_a_word(statement) and not self.is_handed_out(statement):
            numbers.add(int(number))
            self.notes[:] = [each for each in self.notes if each.get("origin") != path]
            listed = ", ".join(map(str, sorted(numbers)[:100]))
            self.note(
                "unneeded-cells" if separator == ", cell " else "unneeded-statement",
                [statement.path],
                origin=path,
                lines=listed,
            )

    def _is_worth_a_word(self, statement: Statement) -> bool:
        """Whether it does something other than a magic, or imports what is not here."""
        if isinstance(statement.node, IMPORTS):
            package = _module_of(statement).partition(".")[0]
            is_here = package in DISPLAYS or package in sys.modules or PathFinder.find_spec(package)
            return not (is_here or self.outline.names_own_module(statement.node))
        return (
            not isinstance(statement.node, (*DEFINITIONS, ast.Delete))
            and "get_ipython" not in statement.reads
        )

    def is_handed_out(self, statement: Statement) -> bool:
        return bool(self.template) and statement.digest in self.template

    def _is_blank(self, statement: Statement) -> bool:
        if statement.is_stub or self.outline.methods_of(statement):
            return statement.is_stub
        return statement.is_hollow or (self.is_handed_out(statement) and statement.has_hole)

    def _is_notebook(self, path: str) -> bool:
        return any(statement.is_cell for statement in self.files[path])

    def _read(self, path: str, source: str) -> list[Statement]:
        try:
            if path in self.skip:
                raise ValueError(f"reading it {self.skip[path]}")
            if len(source) > SAFE_SIZE:
                self.announce({"at": path, "slow": True})
            return statements.read(path, source)
        except (SyntaxError, ValueError, RecursionError) as error:
            self.unreadable[path] = f"Python cannot read {path}: {error}"
            self.note("unreadable-source", [path], path=path, detail=str(error))
            return []

    def _choose(self, name: str) -> Statement | None:
        binders = self.outline.binders.get(name, [])
        found = [each for each in binders if defines(each, name) and not self.outline.is_demo_result(each)]
        # A notebook's own definition takes the place of one in a notebook that it runs.
        written = {each.path for each in found if not each.is_blank}
        kept = [
            each for each in found if not each.is_cell or written.isdisjoint(self.runners.get(each.path, ()))
        ]
        best, rivals = choose(name, self.homes[name], kept or found)
        if best and rivals:
            files = [each.path for each in (best, *rivals)]
            self.note("rival-copy", files, [name], name=name, path=best.path, others=", ".join(files[1:]))
        return best


def _is_empty(statement: Statement) -> bool:
    node = statement.node
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_placeholder = isinstance(node, ast.Raise) and statement.has_hole
    return statement.is_hollow or is_docstring or is_placeholder or isinstance(node, (ast.Pass, *IMPORTS))


def _spelling(path: str) -> str:
    return re.sub(r"[\W_]", "", module_name(path))


def is_loaded(statement: Statement) -> bool:
    """Whether it imports a library that is in memory, which takes no time."""
    return isinstance(statement.node, IMPORTS) and _module_of(statement) in sys.modules


def _module_of(statement: Statement) -> str:
    return getattr(statement.node, "module", None) or statement.text
