"""Hides the names of an answer's authors in its text, but not words that are spelled like them."""

import builtins
import keyword
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations
lazy from pydoc_data.topics import topics

lazy import numpy

LETTER = r"[^\W\d_]"
SPACED_LETTER = r"[^\W\d_\u2e80-\ud7ff]"  # Not Chinese, Japanese or Korean.
MASK = "\N{FULL BLOCK}" * 3
CONTEXT_LENGTH = 40  # Characters on each side of a match.
MAX_NAME_PARTS = 8
MATH_WORDS = "arg chi cos cot det dim eta gini inf leaf lim norm phi psi rho sec sup tau tree"

# These match the end of the text before a word.
LABEL = re.compile(
    r"(?:\b(?:(?:sur|user)?name|author|student|partner|login|id)s?\b[*_ ]*[:=#][*_\"' ]*"
    r"|\b(?:signed|regards|sincerely|thanks|cheers)[,:]?\s*"
    r"|\b(?:name is|(?:written|submitted) by|m[rs]s?\.?) "
    r"|\bid #?|__author__\W+|(?:--|\u2014) ?|\b(?:home|users)[/\\]+)\Z",
    re.IGNORECASE,
)
INTRODUCTION = re.compile(r"(?:\b(?:by|from|i am|i'm|this is) |^[\W_]*)\Z", re.IGNORECASE | re.MULTILINE)
SENTENCE_START = re.compile(r"(?:^[\W\d_]*|[.?!:] +)\Z", re.MULTILINE)
OPERATOR = re.compile(
    r"(?:\\(?:operatorname\*?|mathrm|mathop)\{|= ?|\w ?[+*/^] ?|\w[._(\[]|\b(?:class|def) )\Z"
)
# These match the start of the text after a word.
ARGUMENTS = re.compile(r"\}?(?:[(\[{^\\]|_[\w{]| ?[=+*/<>] ?[\w(\[])")
OBJECT = re.compile(r"[ -](?!(?:and|here|is|was|has|had|did|wrote|from|\w{2,}ed)\b)[a-z]")
POSSESSIVE_OR_ADDRESS = re.compile(r"['\u2019]s\b|@\w+\.")
JOINER = re.compile(r"[\d_@/\\]")


def without_names(text: str, names: Iterable[str]) -> str:
    """Return `text` with each of `names` masked, whole or in part. They may include logins and ids."""
    patterns = {pattern for name in names for pattern in _create_patterns(_unaccented(_composed(name)))}
    if not patterns:
        return text
    text = _composed(text)
    folded, is_hidden = _unaccented(text), [False] * len(text)
    for pattern, is_full_name in patterns:
        for match in re.finditer(pattern, folded):
            start, end = match.span()
            before, after = text[max(start - CONTEXT_LENGTH, 0) : start], text[end : end + CONTEXT_LENGTH]
            if _is_name(text[start:end], before, after, is_full_name):
                is_hidden[start:end] = [True] * (end - start)
    return "".join(
        MASK * (index == 0 or not is_hidden[index - 1]) if is_hidden[index] else character
        for index, character in enumerate(text)
    )


def _create_patterns(name: str) -> Iterator[tuple[str, bool]]:
    """Yield each pattern for `name`, and whether it has several parts, as "Bo Li" and "B. Li" have."""
    is_id = re.search(r"[\d@]", name)  # Its prefix, and the domain of an address, are not names.
    words = re.findall(f"{LETTER}{{{3 if is_id else 2},}}", name.partition("@")[0])[:MAX_NAME_PARTS]
    forms = [re.escape(name)] if len(name) > 1 else []
    for first, second in permutations(words, 2):
        forms.append(rf"{first}(?:, |(?: {LETTER}\.?)? +|[._~-]?){second}")
        forms += [rf"{first[0]}\. ?{second}", rf"{first} {second[0]}\."]
    for form in (*forms, *words):
        if unicodedata.east_asian_width(form[0]) == "W":  # Chinese and Japanese have no spaces between words.
            yield form, True
        elif form.isdecimal():
            yield rf"(?<!\d)(?<!\d\.){form}(?!\.?\d)", False
        else:
            yield rf"(?<!{SPACED_LETTER}){form}(?!{SPACED_LETTER})", form not in words


def _is_name(word: str, before: str, after: str, is_full_name: bool) -> bool:
    """Return whether `word`, which is spelled like a name, is used as one between `before` and `after`."""
    if LABEL.search(before):
        return True
    if word.isdecimal():  # A short id may be any number in the working.
        return len(word) > 4 or (len(word) > 2 and before[-1:].isalpha())
    if len(word) < 3 and word.isascii():  # It may be a symbol.
        return False
    if before.endswith("\\") and word.isalpha() and _is_known_word(word):  # A LaTeX command.
        return False
    if word.lower() == word.upper():  # The script has no case.
        return True
    if is_full_name:  # But not "max tan(x)" or "import max, tan".
        return not (word.islower() and ("," in word or after.startswith("(")))
    if POSSESSIVE_OR_ADDRESS.match(after):
        return not (word.islower() and _is_known_word(word)) or after.startswith("@")
    if _is_known_word(word):
        is_symbol = OPERATOR.search(before) or ARGUMENTS.match(after)
        return not (word.islower() or is_symbol or (SENTENCE_START.search(before) and OBJECT.match(after)))
    return not word.islower() or bool(INTRODUCTION.search(before) or JOINER.search(before[-1:] + after[:1]))


def _is_known_word(word: str) -> bool:
    return word.lower() in _load_vocabulary()


@cache
def _load_vocabulary() -> frozenset[str]:
    """Return the names that formulas and code use, and the English of Python's language reference."""
    names = *dir(builtins), *dir(math), *dir(numpy), *keyword.kwlist, *MATH_WORDS.split()
    return frozenset({*names, *re.findall(r"(?<= )[a-z]+(?= [a-z])", " ".join(topics.values()))})


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _unaccented(text: str) -> str:
    """In lower case, and with every character in its place."""
    return "".join(
        (char if char > "\u2e7f" else unicodedata.normalize("NFD", char)).lower()[0] for char in text
    )
