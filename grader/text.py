"""The one place where a file that a person saved becomes text."""

import re
from codecs import BOM_UTF8

from charset_normalizer import from_bytes

# How a Python file names its encoding (PEP 263). Editors write "utf-8" there whatever they then save.
CODING_LINE = re.compile(r"\A(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*(?!utf)([-\w.]+)", re.I | re.A)
LINE_END = re.compile(r"\r\n|\r|\n")


def decode(data: bytes) -> str:
    return decode_with_encoding(data)[0]


def decode_with_encoding(data: bytes) -> tuple[str, str]:
    """Return the text and its encoding: that of a byte-order mark, or else the first that fits."""
    data = data.removeprefix(BOM_UTF8)  # Or one stray byte further on would turn it into letters.
    legacy = CODING_LINE.findall(data[:1000].decode("latin_1")) or ["cp1252"]
    encodings = ["utf_8", "utf_16", "utf_32", *legacy, "latin_1"]
    # No sample is scored: by its looks, a short UTF-8 text with a minus sign would pass for Windows-1252.
    matches = from_bytes(data, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False)
    match = matches.best()
    assert match is not None
    return str(match), match.encoding


def lines(data: bytes) -> list[str]:
    """As an editor counts them. `str.splitlines` also breaks at characters that a comment may hold."""
    return LINE_END.split(decode(data))


def is_plain(text: str) -> bool:
    """False for rich text, and for what was no text or was UTF-16 without its mark."""
    return "\0" not in text and not text.startswith("{\\rtf")
