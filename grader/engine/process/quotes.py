"""Straightens the curly quotes that a word processor or a phone puts around an answer in answers.py."""

import re

ANSWERS = re.compile(r"answers[^/]*\.py$", re.IGNORECASE)
CURLY = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
QUOTES = f"\"'{CURLY}"
# Python's own comments and strings are matched too, so that nothing inside one is taken for an answer.
PIECE = re.compile(
    rf"""
      (?P<start> ^\w+[ \t]*=[ \t]*[rR]? )
      (?! "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )
      [{QUOTES}] (?P<answer> [^\n\#]{{0,1000}} ) [{QUOTES}] (?=[ \t\r]*(?:\#|$))
    | ^[\u201c\u201d]{{3}} (?P<docstring> [\s\S]*? ) (?:[\u201c\u201d]{{3}}|\Z)
    | \#.*
    | \"\"\"(?:[^\\]|\\[\s\S])*?(?:\"\"\"|\\?\Z) | '''(?:[^\\]|\\[\s\S])*?(?:'''|\\?\Z)
    | "(?:[^"\\\n]|\\[\s\S])*"? | '(?:[^'\\\n]|\\[\s\S])*'?
    """,
    re.VERBOSE | re.MULTILINE,
)
MAX_LENGTH = 1 << 16


def straightened(path: str, source: str) -> str:
    """Only what Python could not read is changed, and every line keeps its number."""
    if not ANSWERS.search(path) or len(source) > MAX_LENGTH:
        return source
    return PIECE.sub(_straight, source)


def _straight(found: re.Match[str]) -> str:
    if found["docstring"] is not None and found[0][-1] in CURLY:
        return f'"""{found["docstring"]}"""'
    if found["start"] is None or not {found[0][len(found["start"])], found[0][-1]} & set(CURLY):
        return found[0]
    return '{}"{}"'.format(found["start"], found["answer"].replace('"', "'"))
