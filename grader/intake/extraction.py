"""Extracts the text of a document, well enough to search it for definitions."""

import html
import io
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

lazy from pypdf import PdfReader
lazy from pypdf.generic import DictionaryObject

from ..engine.watchdog import Endless, bounded
from .entries import CHUNK_SIZE, zip_entries
from .formats import MARKUP_START
from .limits import MAX_CODE, MB, PastLimit, Unreadable

MAX_MEMBERS = 200
MAX_PAGES = 100
MAX_PAGE_CONTENT = MB // 4  # A larger page is a drawing or handwriting, which is slow to parse.
MAX_PDF_CONTENT = 2 * MB
WIDE_TEXT_START = re.compile(rb"\xd0\xcf\x11\xe0|\xff\xfe|\xfe\xff|(?:[^\0]\0){4}")  # A .doc, or UTF-16.
LINE_BREAK_TAG = re.compile(r"</(?:p|div|pre|tr|li|w:p|text:p)>|<(?:br|w:br|text:line-break)\b[^<>]*+>")
SPACE_TAG = re.compile(r"<(?:w:tab|text:s|text:tab)\b[^<>]*+>")
# Scripts are removed because an exported page defines JavaScript functions.
TAG = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!\[CDATA\[|<[/!?a-zA-Z][^<>]*+>", re.DOTALL)
RTF_LINE_BREAK = re.compile(r"\\(?:par|line)\b ?|\\\r?\n")
RTF_CONTROL = re.compile(r"\\[a-z]++-?\d*+ ?|[{}\r\n]")


def extract_text(data: bytes) -> str:
    """Return the text of a PDF, office document, web page or text file. Other `data` has none."""
    if data.startswith(b"%PDF") and b"startxref" in data:
        with suppress(Endless):  # It is parsed outside the sandbox, and must not stall the run.
            return bounded("\n".join, _extract_pages(data))
        return ""
    if data.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(data)):
        return "\n".join(map(_remove_markup, _read_members(data)))
    return _remove_markup(data) if b"\0" not in data or WIDE_TEXT_START.match(data) else ""


def _remove_markup(data: bytes) -> str:
    # Identifiers are ASCII, so removing null bytes is enough to search UTF-16.
    text = data.replace(b"\0", b"").decode("utf-8-sig", "ignore")
    if text.startswith("{\\rtf"):
        text = "\n".join(RTF_CONTROL.sub("", line) for line in RTF_LINE_BREAK.split(text))
    elif MARKUP_START.match(text) and not text.startswith("%PDF"):
        text = html.unescape(TAG.sub("", SPACE_TAG.sub(" ", LINE_BREAK_TAG.sub("\n", text))))
    return text[:MAX_CODE].replace("\r", "\n")


def _read_members(data: bytes) -> Iterator[bytes]:
    """Yield the zip members that may contain text, up to `MAX_CODE` bytes in total."""
    remaining = MAX_CODE
    with suppress(Unreadable, PastLimit):
        entries = (entry for entry in zip_entries(data) if entry.name.endswith((".xml", ".py", ".ipynb")))
        for entry in islice(entries, MAX_MEMBERS):
            content = b"".join(islice(entry.chunks(), max(remaining, 0) // CHUNK_SIZE))
            remaining -= len(content)
            yield content


def _extract_pages(data: bytes) -> Iterator[str]:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    remaining = MAX_PDF_CONTENT
    with suppress(Exception):  # pypdf raises many exception types for a malformed file.
        for page in islice(PdfReader(io.BytesIO(data)).pages, MAX_PAGES):
            size = len(content.get_data()) if (content := page.get_contents()) is not None else 0
            if (remaining := remaining - min(size, MAX_PAGE_CONTENT)) < 0:
                return
            if size <= MAX_PAGE_CONTENT:
                resources: Any = page.get("/Resources", DictionaryObject()).get_object()
                resources.pop("/XObject", None)  # Figures have no size bound.
                yield page.extract_text()
