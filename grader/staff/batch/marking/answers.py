"""Collects what staff read to mark an exercise. Nothing here runs, or even parses, students' code."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from ....engine.checks import Exercise
from ....engine.submission import ANSWER_SHEET, Submission
from ....intake.selection import is_document, is_plain_text
from ....text import decode
from ....worker import notebook
from ....worker.choice import RECOVERED, module_name, preference
from ....worker.exports import expand_cells
from ...course.built_in import all_templates
from ...course.essays import WRITTEN
from ...handout.render import without_points
from .headings import Section, sections

LONGEST_SHOWN = 1 << 18  # Bytes. A longer text is linked.
PROSE_FILE = re.compile(r"(^|/)(copy of )?written[^/]*\.(md|txt)$", re.IGNORECASE)
WHOLE_FILE, PREAMBLE = ", all of it: no heading fits", ", above the first heading"
TEMPLATE_HEADING = re.compile(r"^## (.+\. (\w+))$", re.MULTILINE)
HASH_LINES = re.compile(r"(?:^#.*\n?)+", re.MULTILINE)
DEFINITION = re.compile(r"(?:def|class) +(\w+)|(\w+) *(?::[^=]*)?=(?!=)")


@dataclass(frozen=True)
class Answer:
    prose: str = ""
    code: str = ""
    documents: Mapping[str, bytes] = field(default_factory=dict)  # Any of them may hold the answer.
    unread: Sequence[str] = ()  # So may these, which are too large or damaged.
    prose_source: str = ""  # Where it was found, in words.
    code_source: str = ""
    links: Mapping[str, str] = field(default_factory=dict)  # Once stored: where each document's copy is.
    digest: str = ""  # It begins with letters, so that no spreadsheet takes it for a number or a date.

    def __post_init__(self) -> None:
        if not self.digest:
            attached = b"".join([*sorted(self.documents.values()), *map(str.encode, self.unread)])
            pieces = normalize_text(self.prose).encode(), normalize_text(self.code).encode(), attached
            whole = hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces))
            object.__setattr__(self, "digest", f"ans{whole.hexdigest()[:10]}")

    @property
    def has_own_section(self) -> bool:
        """Whether `prose` stands under the exercise's own heading."""
        return bool(self.prose) and not self.prose_source.endswith((WHOLE_FILE, PREAMBLE))

    @property
    def is_empty(self) -> bool:
        return not (self.prose or self.code or self.documents or self.links or self.unread)


def decode_answer(data: bytes) -> str:
    """Return the text without the points that a course states, which are in headings and comments."""
    return HASH_LINES.sub(lambda lines: without_points(lines[0]), decode(data))


class AnswerReader:
    """Tells a student's answers from the text that any template, or the course's own, gave them."""

    def __init__(
        self,
        template: Mapping[str, bytes],
        as_text: Callable[[bytes], str] = decode_answer,
    ) -> None:
        self._text: Callable[[bytes], str] = lambda data: normalize_text(as_text(data))
        given = [(name, self._text(data)) for name, data in (*load_built_in_templates(), *template.items())]
        given += [(name, _text_cells(data)) for name, data in template.items() if name.endswith(".ipynb")]
        written = [text for name, text in given if name == WRITTEN]
        code = [text for name, text in given if name.endswith(".py")]
        self._titles = {name: title for title, name in TEMPLATE_HEADING.findall("\n".join(written))}
        self._prose_lines, self._code_lines = _lines(written), _lines(code)
        self._all_lines = _lines(text for _, text in given)
        self._given = {definition for text in code for definition in self._definitions(text)}

    def answers(
        self, submission: Submission, exercises: Sequence[Exercise], attachments: str = ""
    ) -> dict[str, Answer]:
        """Only documents whose names match `attachments` are attached."""
        file, text = self._written(submission)
        found = sections(text, self._titles | {exercise.name: exercise.title for exercise in exercises})
        documents = {
            name: data
            for name, data in self._documents(submission)
            if name != file and re.search(attachments, name, re.IGNORECASE)
        }
        sheets = {  # In an exercise that has no typed answers, such a file is prose.
            name: data
            for name, data in submission.files.items()
            if ANSWER_SHEET.search(name) and self._is_changed(self._text(data))
        }
        collected = {}
        for exercise in exercises:
            prose, where = self._prose(exercise.name, text, found)
            code, source = self._code(submission, exercise)
            place, attached = file + where if prose else "", dict(documents)
            if file and not prose and re.search(attachments, file):  # It may stand under another heading.
                attached[file] = text.encode()
            if not ANSWER_SHEET.search(exercise.file) and not attachments:
                attached |= sheets
            collected[exercise.name] = Answer(prose, code, attached, submission.unread, place, source)
        return collected

    def _own(self, lines: Iterable[str]) -> str:
        """What is left of some prose without the template's lines."""
        return normalize_text("\n".join(line for line in lines if line not in self._prose_lines))

    def _is_changed(self, text: str) -> bool:
        return not self._all_lines.issuperset(filter(None, text.split("\n")))

    def _written(self, submission: Submission) -> tuple[str, str]:
        """The likeliest file that the student has written in, and its text."""
        for name in _likeliest(filter(PROSE_FILE.search, submission.files), WRITTEN):
            data = submission.files[name]
            if len(data) <= LONGEST_SHOWN and self._own((text := self._text(data)).split("\n")):
                return name, text
        return "", ""

    def _documents(self, submission: Submission) -> Iterator[tuple[str, bytes]]:
        for name, data in submission.files.items():
            if name.lower().endswith(".ipynb"):
                if self._is_changed(text := _text_cells(data)):
                    yield name, text.encode()
            elif is_document(name) and is_plain_text(name):
                if self._is_changed(text := self._text(data)):
                    yield name, text.encode()
            elif is_document(name) and data:
                yield name, data

    def _prose(self, name: str, text: str, found: Sequence[Section]) -> tuple[str, str]:
        """The text, and where in the file it is. In doubt it shows too much: no answer means no points."""
        fitting = [section for section in found if name in section.owners]
        if not fitting:
            return self._own(text.split("\n")), WHOLE_FILE
        if own := self._own(line for section in fitting for line in section.lines):
            return own, ""
        return self._own(found[0].lines), PREAMBLE

    def _code(self, submission: Submission, exercise: Exercise) -> tuple[str, str]:
        """The exercise's definitions, each from the likeliest file, with its helpers; and the files."""
        wanted = set(exercise.names)
        others = {defined for defined, _ in self._given} - {*wanted, ""}
        texts = {}
        for name in _likeliest(submission.sources, exercise.file):
            source = _source(name, submission.files[name], self._text) if wanted else ""
            if not any(each in source for each in wanted):
                continue
            own = [each for each in self._definitions(source) if each not in self._given]
            if found := wanted.intersection(defined for defined, _ in own):
                texts[name] = "\n\n".join(text for defined, text in own if defined not in others)
                wanted -= found
                others |= found
        for name, data in submission.files.items():
            is_matlab = name.lower().endswith(".m") and module_name(name) in wanted
            if is_matlab and self._is_changed(text := self._text(data)):
                texts[name] = text
        return normalize_text("\n\n".join(texts.values())), ", ".join(texts)

    def _definitions(self, source: str) -> Iterator[tuple[str, str]]:
        """Cuts before each top-level name and the comments just above it. Drops the template's comments."""
        name, lines = "", list[str]()
        for line in source.split("\n"):
            if defined := DEFINITION.match(line):
                cut = len(lines)
                while cut and lines[cut - 1].startswith(("#", "@")):
                    cut -= 1
                yield name, normalize_text("\n".join(lines[:cut]))
                name, lines = defined[1] or defined[2], [*lines[cut:], line]
            elif line not in self._code_lines or (name and not line.startswith("#")):
                lines.append(line)
        yield name, normalize_text("\n".join(lines))


def readable_code(submission: Submission) -> dict[str, str]:
    """The beginning of each file that the checks read."""
    texts = {name: _source(name, data, decode) for name, data in sorted(submission.graded.items())}
    return {name: text[:LONGEST_SHOWN] for name, text in texts.items()}


def _source(name: str, data: bytes, as_text: Callable[[bytes], str]) -> str:
    if name.lower().endswith(".ipynb"):
        with suppress(ValueError):  # A damaged one is read as it stands.
            return as_text(notebook_code(data).encode(errors="backslashreplace"))
    return expand_cells(as_text(data))


def _text_cells(data: bytes) -> str:
    with suppress(ValueError):  # The report says that it is damaged.
        return normalize_text(
            "\n\n".join(text for kind, text in notebook.cells(decode(data)) if kind != "code")
        )
    return ""


def notebook_code(data: bytes) -> str:
    """Raises ValueError if it is damaged."""
    return "\n\n".join(text for kind, text in notebook.cells(decode(data)) if kind == "code")


@cache
def load_built_in_templates() -> list[tuple[str, bytes]]:
    return [
        (path.name, path.read_bytes())
        for path in sorted(all_templates().glob("*/*.*"))
        if path.is_file() and path.suffix != ".pyc"
    ]


def _lines(texts: Iterable[str]) -> set[str]:
    return {line for text in texts for line in text.split("\n") if line}


def _likeliest(names: Iterable[str], home: str) -> list[str]:
    return sorted(names, key=lambda name: (name.startswith(RECOVERED), preference(name, home), name))


def normalize_text(text: str) -> str:
    """Without the differences that an editor makes by itself, or that cannot be seen."""
    text = unicodedata.normalize("NFC", text.encode(errors="backslashreplace").decode())
    lines = (line.replace("\xa0", " ").expandtabs(4).rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
