"""Lays out the exercises that were found: their names, points and files, the template and the reference."""

import ast
import posixpath
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata

from ...version import PACKAGE
from ...worker.choice import module_name
from ...worker.displays import DISPLAYS
from ..course.definition import READY_MADE_LEARNERS
from ..handout.readme import README
from .offers import Offer
from .stubs import copy_of, script_stub, stub_file
from .work import Definition, Work, imported, words_of

TITLES = {
    "impurity": "Impurity",
    "partition": "Partition the points",
    "gain": "The gain of a split",
    "best_split": "The best split",
    "tree": "A decision tree",
    "pruning": "Pruning",
    "bagging": "Bagging",
    "forest": "A random forest",
    "adaboost": "AdaBoost",
    "gradient_boosting": "Gradient boosting",
}
WEIGHTS = {"tree": 6, **dict.fromkeys(["pruning", "bagging", "forest", "adaboost", "gradient_boosting"], 2)}
TOTAL = 100
SCRIPTS = PACKAGE / "pack" / "scripts"
GIVEAWAY = re.compile(
    r"(?i)[-_ ]*(?<![a-z])(solutions?|soln?s?|solved|answers?|key|ref(erence)?|instructor)(?![a-z])[-_ ]*"
)


@dataclass(frozen=True)
class Placed:
    offer: Offer
    name: str
    title: str
    points: int
    file: str
    names: tuple[str, ...]
    uses: tuple[str, ...]


class Layout:
    def __init__(self, work: Work, offers: Sequence[Offer]) -> None:
        self.work, self.offers = work, sorted(offers, key=lambda each: list(TITLES).index(each.kind))
        self.called = list(dict.fromkeys(each for offer in self.offers for each in offer.needs(work)))
        self.scripts = [each.script for each in self.offers if each.script]
        self.files = work.files_of(self.called).union(*map(work.beside, self.scripts))
        self.graded: dict[Offer, list[Definition]] = {}
        for offer in self.offers:
            self.graded[offer] = self._graded(offer)
        self.exercises = list(map(self._placed, self.offers, _points(self.offers), strict=True))
        self.remarks: list[str] = []
        self.template = self._own_template(work.stubs) if work.stubs else self._made_template()
        self.reference = self._reference()

    @property
    def given(self) -> list[str]:
        """Modules of the stubs that the solution imports as they are. Students then need not hand them in."""
        stubs, homes = self.work.stubs, {each.file for each in self.exercises}
        found = [
            path for path in (stubs.sources if stubs else ()) if path.endswith(".py") and path not in homes
        ]
        same = {(module_name(path), _code(self.work, path)) for path in self.files}
        return [
            path
            for path in found
            if stubs and path in self.template and (module_name(path), _code(stubs, path)) in same
        ]

    @property
    def reads_arguments(self) -> bool:
        return any(re.search(r"\bargv\b|\bargparse\b", self.work.sources[path]) for path in self.files)

    @property
    def forbidden(self) -> list[str]:
        needed = self.work.reach(*self.called) + [
            each for path in self.scripts for each in self.work.program.files[path]
        ]
        modules = set(imported(needed))
        modules |= {
            ast.unparse(part) for each in needed for part in each.parts if isinstance(part, ast.Attribute)
        }
        return [
            each
            for each in READY_MADE_LEARNERS
            if not any(f"{module}.".startswith(f"{each}.") for module in modules)
        ]

    @property
    def libraries(self) -> list[str]:
        """Those that are installed. The solution has run, so it needs no other."""
        usual = set(re.findall(r"(?m)^[\w-]+", (SCRIPTS / "requirements.txt").read_text()))
        statements = [each for path in self.files for each in self.work.program.files[path]]
        modules = {each.partition(".")[0] for each in imported(statements)}
        modules -= {*sys.stdlib_module_names, *DISPLAYS, *usual, "treegrade"}
        modules = {each for each in modules if not self.work.is_own(each)}
        owners = metadata.packages_distributions() if modules else {}
        return sorted({owners[each][0] for each in modules if each in owners})

    def _graded(self, offer: Offer) -> list[Definition]:
        """What students write for it. If the stubs give what it calls, it is what that calls in turn."""
        taken = [each for earlier in self.graded.values() for each in earlier]
        asked = [each for each in offer.called if self.work.is_asked(each)]
        inner = [each for each in self.work.reached(*offer.called) if self.work.is_asked(each)]
        fresh = [[each for each in found if each not in taken] for found in (asked, inner * (not asked))]
        found = fresh[0] or fresh[1] or asked or inner
        return [each for each in found if self._home(each) == self._home(found[0])]

    def _placed(self, offer: Offer, points: int) -> Placed:
        graded, name, title = self.graded[offer], offer.kind, TITLES[offer.kind]
        if sum(each.kind == offer.kind for each in self.offers) > 1:
            own = offer.called[0].name
            name, title = re.sub(r"^(?=\d)|[^a-z0-9_]", "x", words_of(own)), f"{title}: {own}"
        needs = offer.needs(self.work)
        reached = {*self.work.reached(*needs), *needs}
        earlier = self.offers[: self.offers.index(offer)]
        others = (each for other in earlier if other is not offer.base for each in self.graded[other])
        uses = tuple(dict.fromkeys(each.name for each in others if each in reached and each not in graded))
        file = self._script_home(offer.script) if offer.script else self._home(graded[0])
        return Placed(offer, name, title, points, file, tuple(each.name for each in graded), uses)

    def _script_home(self, path: str) -> str:
        return posixpath.basename(path)

    def _home(self, definition: Definition) -> str:
        """The file in which students write it."""
        if stub := self.work.stub_of(definition):
            return stub.path
        stem, suffix = posixpath.splitext(posixpath.basename(definition.path))
        plain = GIVEAWAY.sub("_", stem).strip("_")
        if self._is_imported(definition.path):
            return definition.path
        name = f"{plain or 'tree'}{suffix}"
        name = f"my_{name}" if (SCRIPTS / name).exists() else name
        is_taken = any(module_name(each) == module_name(name) for each in self.files - {definition.path})
        return definition.path if is_taken else name

    def _is_imported(self, path: str) -> bool:
        return any(path in self.work.beside(each) for each in self.files - {path})

    def _made_template(self) -> dict[str, bytes]:
        functions = (each for offer in self.offers for each in offer.functions.values())
        methods = {name for each in functions for name in re.findall(r"\.(\w+)", each.source(""))}
        homes = {self._home(each): [] for each in self.called}  # type: ignore[var-annotated]
        for each in self.called:
            homes[self._home(each)].append(each)
        files = {
            path: stub_file(self.work, path, definitions, methods) for path, definitions in homes.items()
        }
        for path in self.scripts:
            files[self._script_home(path)] = script_stub(path, self.work.program.files[path])
        return files

    def _own_template(self, stubs: Work) -> dict[str, bytes]:
        """A file that holds what students are to write, as the solution has it, is a copy of the solution."""
        answers = [each for graded in self.graded.values() for each in graded]
        leaks = {each.path for each in stubs.definitions if any(each.code == one.code for one in answers)}
        self.remarks += [
            f"Left out of the stubs: {path}, which holds part of the solution." for path in sorted(leaks)
        ]
        reserved = [path for path in stubs.sources if (SCRIPTS / path).exists()]
        self.remarks += [
            f"Left out of the stubs: {path}, as the pack has a file of that name." for path in reserved
        ]
        files = {path: copy_of(stubs, path, path) for path in stubs.sources.keys() - leaks - {*reserved}}
        readme = {path: data for path, data in stubs.submission.files.items() if path == README}
        return {**stubs.submission.data, **readme, **files}

    def _reference(self) -> dict[str, bytes]:
        work, graded = self.work, [each for found in self.graded.values() for each in found]
        homes = {(each.path, self._home(each)) for each in (*graded, *self.called) if work.is_asked(each)}
        homes |= {(path, self._script_home(path)) for path in self.scripts}
        moved = {path for path, _ in homes}
        files = {
            path: copy_of(work, path, path)
            for path in self.files
            if path not in moved or self._is_imported(path)
        }
        texts = [each for each in work.constants(*self.called) if isinstance(each, str)]
        data = {
            path: data
            for path, data in work.submission.data.items()
            if any(each.endswith(posixpath.basename(path)) for each in texts)
        }
        return data | files | {home: copy_of(work, path, home) for path, home in sorted(homes)}


def _code(work: Work, path: str) -> tuple[str, ...]:
    return tuple(ast.dump(each.node) if each.node else each.text for each in work.program.files[path])


def _points(offers: Sequence[Offer]) -> list[int]:
    weights = [WEIGHTS.get(each.kind, 1) for each in offers]
    points = [TOTAL * each // sum(weights) for each in weights]
    points[weights.index(max(weights))] += TOTAL - sum(points)
    return points
