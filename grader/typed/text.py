"""Gives each character, and each piece of LaTeX or Markdown, one plain spelling."""

import re
import unicodedata

MAX_LENGTH = 500
MAX_DIGITS = 40


class UnreadableAnswer(ValueError):
    """`cause` is stable, such as "hedged". The message is a clause about the answer: "it ..."."""

    def __init__(self, cause: str, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


_CHARACTERS = str.maketrans(
    dict.fromkeys("\"'`\u00ab\u00bb\u2018\u2019\u201a\u201c\u201d\u201e\u2032\ufeff\u200b\u2061", "")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2044\u2215÷", "/")
    | dict.fromkeys("·⋅•∙\u00d7\u2217", "*")
    | dict.fromkeys("≃≅≐\u223c", "≈")
    | dict.fromkeys("→⇒⟹∴", " => ")
    | {"≤": "<=", "≥": ">=", "≠": "!=", "∑": "Σ", "⌈": " ceil(", "⌊": " floor(", "⌉": ")", "⌋": ")"}
)
_RAISED = re.compile("[\u00b2\u00b3\u00b9\u2070\u2074-\u207b\u207f]+")
_LOWERED = re.compile("[\u2080-\u2089]+|[\u2090-\u209c\u1d62-\u1d65\u2c7c]+")
_VULGAR = re.compile("([0-9] ?)?([\u00bc-\u00be\u2150-\u215e])")

# Without an r before its quotes, "\frac" reaches us as a form feed and "rac".
_SWALLOWED = re.compile(r"\f(?=rac)|\t(?=imes|ext|heta|frac|o\b)|\r(?=ight|ceil|floor|vert)|\x07|\x08")
_ESCAPES = {"\f": r"\f", "\t": r"\t", "\r": r"\r", "\a": r"\a", "\b": r"\b"}
_COMMANDS = {
    name: meaning
    for meaning, names in {
        "": "left right big Big bigg Bigg bigl bigr Bigl Bigr displaystyle limits",
        " ": "quad qquad",
        "*": "cdot times ast",
        "/": "div",
        "≈": "approx simeq sim",
        "<=": "le leq",
        ">=": "ge geq",
        "!=": "ne neq",
        "±": "pm",
        "∈": "in",
        "|": "vert lvert rvert mid",
        "...": "dots ldots cdots",
        " => ": "to rightarrow Rightarrow implies therefore",
        " ceil(": "lceil",
        " floor(": "lfloor",
        ")": "rceil rfloor",
        r"\frac": "dfrac tfrac",
    }.items()
    for name in names.split()
}
_FONT = r"\\(?:text(?:bf|it|rm)?|math(?:rm|cal|bf|it|sf)|operatorname|boxed)(?![a-z]) ?"
_MARKUP = [
    (re.compile(pattern), meaning)
    for pattern, meaning in (
        (rf"{_FONT}\{{([^{{}}]*)\}}", r"\1"),
        (_FONT, ""),
        (r"\{,\}", ","),
        (r"\\frac ?(\d)(\d)", r"\\frac{\1}{\2}"),
        (r"\\[,;:! ()\[\]]|\$|\{\}", " "),
        (r"\\([%{}_|])", r"\1"),
        (r"(?<![\w)])\*\*(?=\S)([^*]+)(?<=\S)\*\*(?![\w(])", r"\1"),
        (r"~=?|=~", "≈"),
        (r"-+>|=+>", " => "),
    )
]


def characters(text: str) -> str:
    """With single spaces and no quotes. Powers and fractions stay apart from a digit, so 2³ is never 23."""
    text = _LOWERED.sub(r"_\g<0> ", _RAISED.sub(r"^(\g<0>)", text))
    text = _VULGAR.sub(lambda found: f"{found[1]} {found[2]}" if found[1] else f"({found[2]})", text)
    return " ".join(unicodedata.normalize("NFKC", text).translate(_CHARACTERS).split())


def plain(text: str) -> str:
    """Every reader starts here, so none sees a long text."""
    if len(text) <= MAX_LENGTH:
        text = characters(_SWALLOWED.sub(lambda found: _ESCAPES[found[0]], text))
    if len(text) > MAX_LENGTH:
        raise UnreadableAnswer("too-long", f"it has {len(text)} characters, and the limit is {MAX_LENGTH}")
    if re.search(rf"\d{{{MAX_DIGITS + 1}}}", text):
        raise UnreadableAnswer("too-long", f"it has too many digits in a row: the limit is {MAX_DIGITS}")
    text = re.sub(r"\\([A-Za-z]+)", lambda found: _COMMANDS.get(found[1], found[0]), text)
    for pattern, meaning in _MARKUP:
        text = pattern.sub(meaning, text)
    return " ".join(text.split())


def outline(text: str) -> str:
    """The text with all that is inside brackets masked, so that a search finds only what is outside."""
    depth, masked = 0, []
    for character in text:
        depth -= character in ")]}" and depth > 0
        masked.append("\0" if depth else character)
        depth += character in "([{"
    return "".join(masked)


def split(text: str, separator: str) -> list[str]:
    """At each match that is outside brackets. Empty pieces are dropped."""
    edges = [0, *(edge for found in re.finditer(separator, outline(text)) for edge in found.span()), None]
    pieces = (text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [piece for piece in pieces if piece]


def unwrapped(text: str) -> str:
    """Less the brackets around all of it, and the punctuation after it."""
    text = text.rstrip(" .,;").strip()
    while re.fullmatch(r"[(\[{]\0*[)\]}]", outline(text)):
        text = text[1:-1].strip()
    return text
