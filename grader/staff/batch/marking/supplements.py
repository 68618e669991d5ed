"""Adds to an answer what a student wrote outside the usual files: images, edited pages and comments."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from ....engine.submission import ANSWER_SHEET, Submission, is_source
from ....intake.images import extract_data_uris, extract_notebook_images
from ....intake.selection import is_plain_text
from ....text import decode
from ....worker import notebook
from ...handout.render import without_points
from .answers import Answer, load_built_in_templates, normalize_text
from .comments import extract_comments

COMMENTS_SUFFIX = ", comments.txt"
WRITTEN_DOCUMENT = re.compile(r"written[^/]*\.(?!md$|txt$)\w+$", re.IGNORECASE)
REFERS_TO_CODE = re.compile(r"\b(?:comments?|docstrings?)\b|\w\.(?:py|ipynb|m)\b", re.IGNORECASE)


class Template:
    """The lines and images that students were given."""

    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        self._lines: set[str] = set()
        self.images: set[bytes | None] = set()
        for name, data in (*load_built_in_templates(), *files):
            cells = _read_cells(data) if name.endswith(".ipynb") else []
            for text in [text for _, text in cells] or [decode(data)]:
                self._lines.update(without_points(line).strip() for line in normalize_text(text).split("\n"))
            if cells:
                self.images.update(image.data for image in extract_notebook_images(decode(data)))

    def contains(self, text: str) -> bool:
        """Return whether every line of `text` is given, whatever points it states."""
        return all(without_points(line).strip() in self._lines for line in text.split("\n") if line.strip())


class Supplements:
    """Those of one submission. No heading ties them to an exercise, so they may answer any."""

    def __init__(self, submission: Submission, template: Template) -> None:
        self._submission, self._template = submission, template

    def extend_answers(self, answers: Mapping[str, Answer]) -> dict[str, Answer]:
        return {exercise: self._extend_answer(answer) for exercise, answer in answers.items()}

    def _extend_answer(self, answer: Answer) -> Answer:
        """Return `answer` with the supplements that may belong to it, or `answer` itself if none does."""
        documents = {**answer.documents, **self._pages}
        prose, images = extract_data_uris(answer.prose)
        for name, data in documents.items():
            if is_plain_text(name) or name.lower().endswith(".ipynb"):
                text, found = extract_data_uris(decode(data))
                documents[name], images = text.encode() if found else data, [*images, *found]
        embedded = {image.name: image.data for image in images if image.data} | dict(self._submission.images)
        documents |= self._select_new(embedded)
        if not (answer.has_own_section or documents):
            documents |= self._select_new(self._submission.plots)
        is_answered = answer.has_own_section or any(map(WRITTEN_DOCUMENT.search, documents))
        if not is_answered or REFERS_TO_CODE.search(prose):
            documents |= self._collect_comments(answer)
        if not (prose or answer.code) and all(self._is_given_page(*item) for item in documents.items()):
            documents = {}  # Such as the README of a pack that lacks its `course` directory.
        if (prose, documents) == (answer.prose, answer.documents):
            return answer
        return replace(answer, prose=prose, documents=documents, digest="")

    def _is_given_page(self, name: str, data: bytes) -> bool:
        return name.lower().endswith((".md", ".txt")) and self._template.contains(decode(data))

    def _select_new(self, images: Mapping[str, bytes]) -> dict[str, bytes]:
        """Return one copy of each of `images` that is not the template's."""
        names = {data: name for name, data in images.items() if data not in self._template.images}
        return {name: data for data, name in names.items()}

    def _collect_comments(self, answer: Answer) -> dict[str, bytes]:
        """Return a document for each file with comments that `answer` does not show yet."""
        shown = set(map(str.strip, answer.code.split("\n")))
        return {
            name + COMMENTS_SUFFIX: text.encode()
            for name, comments in self._comments.items()
            if not (ANSWER_SHEET.search(name) and name in answer.documents)
            and (text := "\n".join(line for line in comments.split("\n") if line not in shown))
        }

    @cached_property
    def _pages(self) -> dict[str, bytes]:
        texts = {name: _read_text(name, data) for name, data in self._submission.pack_edits.items()}
        return {
            name: text.encode()
            for name, text in texts.items()
            if not is_source(name) and not self._template.contains(text)
        }

    @cached_property
    def _comments(self) -> dict[str, str]:
        scripts = {name: data for name, data in self._submission.pack_edits.items() if is_source(name)}
        return {
            name: extract_comments(name, _read_text(name, data), self._template.contains)
            for name, data in sorted((self._submission.graded | scripts).items())
        }


def _read_text(name: str, data: bytes) -> str:
    """Return the normalized text of a file, or of a notebook's code cells."""
    if not name.lower().endswith(".ipynb"):
        return normalize_text(decode(data))
    return "\n\f\n".join(normalize_text(text) for kind, text in _read_cells(data) if kind == "code")


def _read_cells(data: bytes) -> list[tuple[str, str]]:
    try:
        return notebook.cells(decode(data))
    except ValueError:  # The report says that it is damaged.
        return []
