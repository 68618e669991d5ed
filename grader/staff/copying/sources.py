"""The code that students are given, and the code that they could get hold of but must not hand in."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ...files import read_folder
from ...pack.declared import BUILT_IN
from ...version import PACKAGE
from ..audit import known
from ..audit.own_catalogue import own_catalogue
from ..course.built_in import known_folder, reference_folder, template_folder
from ..course.config import CourseError
from ..course.definition import Course
from ..handout.build import is_public
from .code import Code, code_of
from .fingerprints import Fingerprints
from .overlap import Searchable

SHARED_CODE = "trees", "explore"

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Source:
    name: str  # As a flag has it.
    code: Code
    functions: Searchable
    solutions: int = 1  # The more there are, the likelier it is that one resembles honest work.
    is_typical: bool = (
        False  # It is written as students write, so what most of a class shares is no evidence.
    )


class Library:
    """Nothing is read until it is needed."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.languages = [each.name for each in course.assignment(name).languages]

    @cached_property
    def template(self) -> dict[str, bytes]:
        """In every language, as students may use any."""
        files = dict(Course().template(self.name)) if self.name in BUILT_IN else {}
        for language in self.languages:
            files.update(read_folder(template_folder(f"{self.name}-{language}")))
        return files | self.course.template(self.name)

    @cached_property
    def given(self) -> Fingerprints:
        return Fingerprints(code_of(self.template))

    @cached_property
    def sources(self) -> list[Source]:
        course, name = self.course, self.name
        reference, bases = course.reference(name), {}
        solutions: list[Files] = []
        with suppress(CourseError):  # `audit` reports edits that no longer fit. They must not stop grading.
            solutions += _edited(reference, own_catalogue(course, name))
        if name in BUILT_IN:
            folder, built_in = known_folder(name), Course().reference(name)
            bases = known.base(folder) if (folder / "base").exists() else {}
            solutions += _edited(bases or built_in, known.catalogue(folder))
            reference = built_in | reference
        for language in self.languages:
            translation = dict(read_folder(reference_folder(f"{name}-{language}")))
            solutions += _edited(translation, known.catalogue(known_folder(name) / language))
            reference = translation | reference
        catalogue = {f"base/{path}": data for path, data in bases.items()}
        catalogue |= {path: data for files in solutions for path, data in files.items()}
        return [
            self._source("the reference solution", reference),
            self._source("the student pack's code", self._checks()),
            self._source("the known solutions", catalogue, len(solutions), is_typical=True),
        ]

    def _checks(self) -> Files:
        """What the pack's checks and extras are cut from. The rest of it solves no exercise."""
        own = self.course.own.get(self.name)
        folders = *SHARED_CODE, "homework" if own else f"assignments/{self.name.replace('-', '_')}"
        found = {f"{top}/{path}": data for top in folders for path, data in read_folder(PACKAGE / top)}
        public = {path: data for path, data in found.items() if is_public(path, self.name)}
        return public | dict(own.public if own else {})

    def _source(self, name: str, files: Files, solutions: int = 1, is_typical: bool = False) -> Source:
        code = code_of(files)
        return Source(name, code, Searchable(Fingerprints(code, self.given)), solutions, is_typical)


@lru_cache(maxsize=2)
def library(course: Course, name: str) -> Library:
    return Library(course, name)


def _edited(base: Files, solutions: Iterable[known.Known]) -> Iterator[Files]:
    """Of each solution, the files that differ from the base."""
    for solution in solutions:
        files = solution.apply(base).items()
        yield {f"{solution.name}/{path}": data for path, data in files if data != base.get(path)}
