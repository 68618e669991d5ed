"""A pack's README: a template's, with the course's own words, exercises, points and rules."""

import re
from collections.abc import Iterator, Mapping, Sequence

from packaging.requirements import Requirement

from ...engine.checks import Exercise
from ...engine.feedback.rules import count
from ...engine.languages import Language
from ...engine.submission import PYTHON
from ...pack.declared import BUILT_IN, public_assignment
from ...text import lines
from ..course.bank import POINTER, in_place_of_fixed, with_notice
from ..course.config import checks_named
from ..course.definition import Course
from ..course.essays import WRITTEN
from ..course.own.folder import TEMPLATE
from .deadline import deadline_in_words
from .dropped import still_called
from .passages import FROM_AFAR, applying

README = "README.md"
ROW = re.compile(r"^(\|.*\| `(\w+)` \|.*\|) [\d.]+ \|\n", re.MULTILINE)
TOTAL = re.compile(r"^(\|.*\| Total \|.*\|) [\d.]+ \|\n", re.MULTILINE)
FORBIDDEN = re.compile(r"(?<=ready-made learner) \([^)]*\) ")
EXTRAS = re.compile(r"^\| `python tictoc.*\n|, `(tictoc|visual)\.py`", re.MULTILINE)
FIRST_SECTION = re.compile(r"^(?=## )|\Z", re.MULTILINE)


class Readme:
    """The course's own text goes in last, so that nothing in it is taken for the template's."""

    def __init__(self, course: Course, name: str, template: bytes, files: Mapping[str, bytes]) -> None:
        """`files` are those that students get beside it."""
        self.course, self.name, self.files = course, name, files
        self.policy, self.assignment = course.policy(name), course.assignment(name)
        self.offered = [*course.exercises(self.assignment), *course.essays(name)]
        built_in = {each.name for each in public_assignment(name).exercises}
        self.added = [each for each in self.offered if each.name not in built_in]
        self.bank, variants = course.bank(name), self.assignment.variants
        if variants and self.bank:
            problem = POINTER if len(self.bank) > 1 else variants.problem(self.bank[0])
            template = in_place_of_fixed(template, variants, problem)
        self.template = "\n".join(lines(template))
        self.standard = self._standard()

    def whole(self) -> bytes:
        config, body = self.policy.config, self.standard.partition("\n")[2].strip()
        if self.name in BUILT_IN:
            body = f"{self._with_table(body)}\n\n{self._additions()}"
        else:
            steps, rest = FIRST_SECTION.split(body, maxsplit=1)
            body = _joined(self._with_table(steps), self._additions(), rest)
        title = self.standard.partition("\n")[0] if self.name in BUILT_IN and not config.title else ""
        text = config.text.strip("\n")
        page = _joined(
            title or f"# {self.assignment.title}",
            deadline_in_words(self.policy),
            text and f"{text}\n\n## Getting started",
            body,
        ).encode()
        return (with_notice(page, len(self.bank)) if len(self.bank) > 1 else page) + b"\n"

    def problem(self, page: bytes) -> bytes:
        """A variant's page, without the parts that the template's own problem loses."""
        markers = "".join(each[0] for each in FROM_AFAR.finditer(self.template))
        return applying(markers + page.decode(), self.policy.points).encode()

    def _standard(self) -> str:
        """The template, with the course's choices but none of its words."""
        course, text = self.course, self.template
        text = ROW.sub(self._row, applying(text, set(self._applying())))
        text = re.sub(r"[\d.]+(?= CPU seconds)", f"{course.limits.call_seconds:g}", text)
        text = FORBIDDEN.sub(f"\n  ({', '.join(f'`{each}`' for each in course.forbidden)}) ", text)
        libraries = "".join(f", {Requirement(each).name}" for each in course.libraries)
        text = text.replace(" and the standard library", f"{libraries} and the standard library")
        language = course.language(self.name)
        if language or "python tictoc" not in text:  # The extras run learners, and only in Python.
            text = EXTRAS.sub("", text)
        return _for_language(text, language) if language else text

    def _applying(self) -> Iterator[str]:
        """The names under which a template's passages are kept."""
        for each in self.offered:
            yield from (each.name, each.file)
            if each.file.endswith(PYTHON) and each.name not in self.policy.form_only:
                kind = "notebook" if each.file.endswith(".ipynb") else "module" if each.names else "script"
                yield from ("code", f"a-{kind}")
        if WRITTEN in self.files:
            yield WRITTEN
        if self.course.forbidden:
            yield "forbidden"
        if all(each.extra_credit or each.name in self.policy.points for each in self.assignment.exercises):
            yield "whole"

    def _row(self, match: re.Match[str]) -> str:
        points = self.policy.points.get(match[2])
        return "" if points is None else f"{match[1]} {points:g} |\n"

    def _with_table(self, text: str) -> str:
        """Completes the table of points, and states its conditions under it."""
        rows = "".join(
            f"| {_cell(each.title)} | `{each.name}` | `{each.file}` | "
            f"{self.policy.points[each.name]:g}{' (extra credit)' * each.extra_credit} |\n"
            for each in self.added
        )
        conditions = "".join(f"- {line}\n" for line in self._conditions())
        ending = f" {self.policy.max_score:g} |\n" + (conditions and f"\n{conditions}")
        return TOTAL.sub(lambda total: rows + total[1] + ending, f"{text}\n", count=1).rstrip()

    def _conditions(self) -> Iterator[str]:
        policy, config = self.policy, self.policy.config
        if self.added and self.name in BUILT_IN:
            yield f"Your course added {_listed(self.added)}: see the end of this page."
        for dropped, callers in still_called(self.course, self.name):
            yield (
                f"`{dropped.name}` earns no points, but `check.py` cannot check code that calls it, as "
                f"{_listed(callers)} may, until you have written it."
            )
        for exercise in self.offered:
            name = exercise.name
            if exercise.extra_credit:
                yield f"`{name}` earns up to {count(policy.points[name], 'point')} of extra credit."
            if name in policy.staff_points and name not in policy.essays:
                yield (
                    f"Staff give {policy.staff_points[name]:g} of the points of `{name}` for your written "
                    f"reasoning. Write it in `{WRITTEN}`, or add any document or photo."
                )
            if name in config.waive:
                yield f"`{name}` is waived: everyone who hands in passes its checks."
            for check in exercise.checks:
                if check.name in checks_named(config.waive, name):
                    yield f"Waived in `{name}`, so everyone passes it: {check.title}."
                if check.name in checks_named(config.drop, name):
                    yield f"Not graded in `{name}`: {check.title}."

    def _additions(self) -> str:
        own = self.course.own.get(self.name)
        text = "\n".join(lines(own.under(TEMPLATE).get(README, b""))) if own else ""
        if self.name not in BUILT_IN and len(self.bank) == 1 and (variants := self.assignment.variants):
            text = _joined(text.replace(variants.problem(None), ""), variants.problem(self.bank[0]))
        parts = _joined(text, *map(self._section, self.added))
        return f"## Added by your course\n\n{parts}" if parts and self.name in BUILT_IN else parts

    def _section(self, exercise: Exercise) -> str:
        name, level = exercise.name, "###" if self.name in BUILT_IN else "##"
        heading = f"{level} {exercise.title} ({count(self.policy.points[name], 'point')})"
        if not exercise.checks:
            where = (
                f"Staff mark this. Write it under `## {name}` in `{WRITTEN}`, or add any document or photo."
            )
            return _joined(heading, *exercise.statement, where)
        public = next(each for each in self.course.public(self.name).exercises if each.name == name)
        dropped = checks_named(self.policy.config.drop, name)
        later = [
            each.title for each in exercise.checks if each not in public.checks and each.name not in dropped
        ]
        names = ", ".join(f"`{each}`" for each in exercise.names)
        task = f"Write {names} in `{exercise.file}`." if names else f"Write the script `{exercise.file}`."
        return _joined(
            heading,
            f"{task} Check it with `python check.py {name}`.",
            _bullets("These rules are graded:", exercise.statement),
            _bullets(
                "These checks run only at grading, so `check.py` cannot tell you how you do on them:", later
            ),
        )


def _for_language(text: str, language: Language) -> str:
    """Names the language's files and page."""
    if not (functions := [name for name in language.functions if f"`{name}`" in text]):
        return text
    names = ", ".join(f"`{name}`" for name in functions)
    notice = (
        f"\n\n**You write {names} in {language.name.upper()}: see [{language.page}]({language.page}).**\n\n"
    )
    text = re.sub(rf"`({'|'.join(functions)})\.py`", rf"`\1{language.suffix}`", text)
    return text.replace("\n\n", notice, 1)


def _joined(*parts: str) -> str:
    return "\n\n".join(part.strip("\n") for part in parts if part.strip())


def _bullets(lead: str, items: Sequence[str]) -> str:
    return "\n".join([lead, "", *(f"- {each}" for each in items)]) if items else ""


def _listed(exercises: list[Exercise]) -> str:
    return ", ".join(f"`{each.name}`" for each in exercises)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")
