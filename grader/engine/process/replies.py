"""Reads faults and notes out of a worker's replies, in which any field may be missing or of any type."""

from string import Formatter
from typing import Any

from ...worker.script import ScriptRun, parse_script_run
from ..checks import Wrong
from ..results import RIVAL_COPY, Fault, Note

MAX_NOTES = 40
SKIPPED = "Skipped {place}: {reason}"
# The template of each code that the loader sends, and whether staff should look at it.
LOADER_NOTES = {
    "unreadable-source": ("Python cannot read {path}: {detail}", True),
    "rival-copy": (RIVAL_COPY, True),
    "failed-import": (SKIPPED, True),
    "failed-statement": (SKIPPED, False),
    "unneeded-statement": ("Skipped {origin}, line {lines}: no graded function needs it.", False),
    "unneeded-cells": ("Skipped code in {origin}, cell {lines}: no graded function needs it.", False),
}


def text(value: Any) -> str:
    return value[:1000].encode(errors="replace").decode() if isinstance(value, str) else ""


def list_of(kind: type, value: Any) -> list[Any]:
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []


def raised_fault(raised: dict[str, Any]) -> Fault:
    """A call raised an error, or else the name has no value because its definition did not load."""
    kind, detail = text(raised.get("type")), text(raised.get("detail"))
    params = {"type": kind, "detail": detail} | (
        {"forbidden": True} if raised.get("forbidden") is True else {}
    )
    if raised.get("loaded") is False:
        code, message = "not-loaded", "{type}: {detail}" if kind else "{detail}"
    else:
        code, message = "raised", "It raised {type}: {detail}" if detail else "It raised {type}"
    return Fault(message, code=code, params=params, place=text(raised.get("place")) or None)


def script_run(script: str, result: Any) -> ScriptRun:
    return parse_script_run(script, result, lambda fields: Wrong(raised_fault(fields)))


def loader_notes(sent: Any) -> list[Note]:
    notes = []
    for fields in list_of(dict, sent)[:MAX_NOTES]:
        if (code := text(fields.get("code"))) in LOADER_NOTES:
            template, flag = LOADER_NOTES[code]
            shown = {key: text(fields.get(key)) for _, key, _, _ in Formatter().parse(template) if key}
            named = {
                key: list(map(text, list_of(str, fields.get(key))[:100])) for key in ("functions", "files")
            }
            notes.append(Note(template, flag, code=code, params=shown | named))
    return notes
