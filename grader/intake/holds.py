"""Withholds a score when an unstarted exercise may be in a file that was not graded."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ..engine.checks import Exercise
from ..engine.results import Note, Outcome, Report
from ..engine.submission import ANSWER_SHEET, WORK_UNREAD, Submission, is_source
from ..worker.choice import module_name
from .extraction import extract_text
from .selection import is_document, is_other_language

MESSAGE = (
    "The score is not final, because an exercise that was not found may be in {unread}. "
    "Submit that work in the assignment's own format, or have staff set the total."
)
MAX_LISTED = 5
MAX_LINK_FILE = 1000  # Bytes. A longer file that contains a link is prose.
LINK = re.compile(r"https?://(?:colab\.research|drive|docs)\.google\.com/|\"doc_id\"")
PYTHON_EXPORT = re.compile(r"\.(py|ipynb)\.\w+$", re.IGNORECASE)
PYTHON_HEADER = re.compile(r"def ?\w{1,100}+\(")
PARAMETERS = r"[ \t]*+\([^()]{0,300}+\)"
EMPTY_BODY = r"(?:\s|[%#].{0,500}+){0,5000}+(?:error\b|end|\Z)"
FOREIGN_DEFINITION = re.compile(
    r"\b(\w++)[ \t]*+(?:<-|=)[ \t]*+function[ \t]*+\("  # R
    r"|^[ \t]*+function\b(?:[^=(\n]{0,200}+=)?[ \t]*+(\w++)"  # MATLAB and Julia
    rf"{PARAMETERS}(?![ \t]++\w|[.,]|{EMPTY_BODY})"
    rf"|\b(\w++){PARAMETERS}\s{{0,20}}+\{{\s",  # The C family
    re.MULTILINE,
)
PYTHON_TOKEN = re.compile(
    r'(?s:"""(?:.*?"""))|#.*'
    r"|(?<![a-zA-Z_])(?:def|class)[^\S\n]*+(?P<definition>\w++)[^\S\n]*+[(\[:]"
    r"|(?<![a-zA-Z_])(?P<variable>[a-zA-Z_]\w*+)[ \t]*+=[ \t]*+[\"“]"
    r"|(?P<result>\breturn\b)"
    r"|(?P<placeholder>NotImplementedError|```)"
)


def hold_unread_work(report: Report, submission: Submission, exercises: Iterable[Exercise]) -> Report:
    """Return `report`, with a leading note that holds the score if missing work may be in an unread file."""
    outcomes = {result.name: result.outcome for result in report.exercises}
    graded = [exercise for exercise in exercises if exercise.name in outcomes]
    unstarted = [exercise for exercise in graded if outcomes[exercise.name] is Outcome.UNSTARTED]
    names = {_normalize(name) for exercise in unstarted for name in exercise.graded}
    causes = {
        path: cause
        for path, cause in submission.unread_code.items()
        if names or (unstarted and not is_other_language(path))
    }
    if names:
        causes = dict(_find_ungraded_code(submission, names)) | causes
    sheet_exercises = [exercise for exercise in graded if ANSWER_SHEET.search(exercise.file)]
    if sheet_exercises and all(exercise in unstarted for exercise in sheet_exercises):
        documents = filter(is_document, submission.files)
        causes |= dict.fromkeys(filter(_is_answers, documents), "answers are read only from answers.txt")
    if any(not result.share for result in report.exercises):
        notes = (note for note in report.notes if note.code == "unreadable-source")
        causes |= {note.params["path"]: note.params["detail"] for note in notes}
    if not causes:
        return report
    listed = ", ".join(f"{path} ({cause})" for path, cause in list(causes.items())[:MAX_LISTED])
    listed += f" and {len(causes) - MAX_LISTED} more" * (len(causes) > MAX_LISTED)
    note = Note(MESSAGE, flag=True, holds=True, code=WORK_UNREAD, params={"unread": listed})
    return replace(report, notes=(note, *report.notes))


def get_hold(report: Report) -> Note | None:
    """Return the note that `hold_unread_work` added to `report`, if any."""
    return next((note for note in report.notes if note.code == WORK_UNREAD), None)


def _find_ungraded_code(submission: Submission, names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each path that may define one of the normalized `names`, and why it was not graded."""
    for path, data in submission.files.items():
        text = extract_text(data)
        if path.lower().endswith(".ipynb"):
            text = text.replace("\\n", "\n")
        if _has_any(_find_foreign_definitions(text), names):
            yield path, "its code is in a language or form that is not graded"
        elif is_source(path):
            continue
        elif _has_any(_find_python_definitions(text), names):
            yield path, "code in a document is not run"
        elif PYTHON_EXPORT.search(path) and not PYTHON_HEADER.search(text):
            yield path, "it is named like code, but no code could be read from it"
        elif len(data) <= MAX_LINK_FILE and LINK.search(data.decode(errors="ignore")):
            yield path, "it is only a link"


def _find_foreign_definitions(text: str) -> Iterator[str]:
    """Yield the functions that `text` defines in the syntax of R, MATLAB, Julia or the C family."""
    return (match[match.lastindex or 0] for match in FOREIGN_DEFINITION.finditer(text))


def _find_python_definitions(text: str) -> Iterator[str]:
    """Yield the string variables in `text`, and the definitions that reach a `return` before a placeholder.

    An export of the template therefore yields nothing. Indentation is ignored, since a PDF loses it.
    """
    pending: list[str] = []
    for token in PYTHON_TOKEN.finditer(text):
        match token.lastgroup:
            case "definition":
                pending.append(token["definition"])
            case "variable":
                yield token["variable"]
            case "result":
                yield from pending
                pending.clear()
            case "placeholder":
                pending.clear()


def _has_any(definitions: Iterable[str], names: Collection[str]) -> bool:
    return any(_normalize(definition) in names for definition in definitions)


def _is_answers(path: str) -> bool:
    return module_name(path).startswith("answers")


def _normalize(name: str) -> str:
    return name.replace("_", "").lower()
