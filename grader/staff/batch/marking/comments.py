"""Finds the prose in source code: comments, docstrings and sentences. The code need not parse."""

import keyword
import re
from collections.abc import Callable

# Notebook cells are separated by a form feed.
PYTHON_PROSE = re.compile(
    r"(?P<prose>#[^\n]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|^%%(?:markdown|latex|html)[^\f]*"
    r"|^[rf]?[\"'][^\n]*[\"']$|\b(?:Markdown|Latex|Math)\([^\n]*)"
    r"|\"(?:\\.|[^\"\\\n])*+\"|'(?:\\.|[^'\\\n])*+'",
    re.DOTALL | re.MULTILINE,
)
MATLAB_PROSE = re.compile(r"(?P<prose>^ *[%#]\{$.*?(?:^ *[%#]\}$|\Z)|[%#][^\n]*)", re.DOTALL | re.MULTILINE)
WORD = rf"\b(?!(?:{'|'.join(keyword.kwlist)})\b)[^\W\d_]++"
# Outside a string, three words in a row are not code. Chinese and Japanese have no spaces.
SENTENCE = re.compile(rf"{WORD} {WORD} {WORD}\b|[\u3040-\u9fff]{{4}}")
TOOL_COMMENT = re.compile(
    r"#!/.*|#[ *-]*coding[:=] ?[\w-]+[ *-]*|# ?(?:In ?\[[ \d]*\]:|%%(?: \[markdown\])?)"
    r"|[^#]*# ?(?:noqa|type: ignore|pylint:|fmt:).*"
)


def extract_comments(path: str, source: str, is_given: Callable[[str], bool]) -> str:
    """Return the stripped lines of `source` that contain prose, and for which `is_given` is false."""
    pattern = MATLAB_PROSE if path.lower().endswith(".m") else PYTHON_PROSE
    # Each line of prose gets a NUL, so that it can be recognised after splitting.
    marked = pattern.sub(
        lambda match: match[0].replace("\n", "\0\n") + "\0" if match["prose"] else match[0], source
    )
    lines = []
    for marked_line in marked.split("\n"):
        line = marked_line.replace("\0", "").strip()
        is_prose = "\0" in marked_line or SENTENCE.search(line)
        if is_prose and not is_given(line) and line.strip("#%\"'{} ") and not TOOL_COMMENT.fullmatch(line):
            lines.append(line)
    return "\n".join(lines)
