"""The text that is compared: Python, the code of notebooks, and MATLAB."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ...engine.submission import is_source
from ...text import LINE_END, decode
from ...worker import notebook
from ...worker.exports import expand_cells

MAX_CHARACTERS = 200_000  # Of one submission. A whole homework has about a tenth of this.
TOO_LONG = f"Only {MAX_CHARACTERS:,} characters of the code were searched for matches."

Code = Mapping[str, str]  # By path.


def code_of(files: Mapping[str, bytes]) -> dict[str, str]:
    return {_savable(path): _savable(LINE_END.sub("\n", text).expandtabs(4)) for path, text in _texts(files)}


def _savable(text: str) -> str:
    """A file's name, or a notebook's JSON, can hold half of a surrogate pair."""
    return text.encode(errors="replace").decode()


def _texts(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for path in sorted(filter(is_source, files)):
        if path.lower().endswith(".ipynb"):
            with suppress(ValueError):  # Grading reports a damaged one.
                cells = notebook.cells(decode(files[path]))
                yield path, "\n\n".join(text for kind, text in cells if kind == "code")
        else:
            yield path, expand_cells(decode(files[path]))


def within_limit(code: Code) -> dict[str, str]:
    """Short files come first, so that a large one beside the work cannot crowd it out."""
    kept, room = {}, MAX_CHARACTERS
    for path in sorted(code, key=lambda path: len(code[path])):
        kept[path] = code[path][:room]
        room -= len(kept[path])
    return {path: kept[path] for path in code}
