"""Reads a choice: among words, or among options that have letters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from . import prose
from .text import UnreadableAnswer, plain, unwrapped

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[-+^/<>=]")
_SLIGHT = prose.word_set("an the it its is are has have")  # An option is the same without these, or "a".
_LEAD = r"(?:(?:the|my|correct|right|final|answer|ans|option|choice|letter|is|it|its|i|choose|pick)\b[ :=]*)*"
_LETTER_FIRST = re.compile(rf"{_LEAD}[(\[{{]?(?P<letter>[a-z])(?:[)\]}}.:,;/]| [-=]|(?= )|$)(?P<rest>.*)")
_LETTER_LAST = re.compile(r"(?P<rest>.*?)(?: [(\[](?:option )?|, (?:option )?)(?P<letter>[a-z])[)\]]?")


@dataclass(frozen=True)
class Choice:
    """Words to choose among. `context` is a pattern for what else this question's answers may say."""

    options: Mapping[str, str]  # Each with a pattern for its spellings.
    context: str = "(?!)"
    others: str = "(?!)"  # A pattern for other things, of which a remark could say that the choice holds.
    purpose: str = "(?!)"  # A pattern for words that restate the question, though they hold an option.

    def read(self, text: str) -> str:
        prose.refuse_doubt(plain(text))
        first, *others = self.read_all(text)
        if others:
            raise UnreadableAnswer("hedged", f"it names both {first!r} and {others[0]!r}. Give one")
        return first

    def read_all(self, text: str) -> list[str]:
        """Every option that it names, in order, for a question whose options may tie."""
        pieces = prose.conclusions(prose.without_reason(re.sub(self.purpose, "", plain(text), flags=re.I)))
        while len(pieces) > 1 and not self._named(pieces[0])[0]:
            prose.refuse_doubt(pieces.pop(0))
        text = re.sub(r" - (?=\w)", ", ", unwrapped(", ".join(pieces)))
        if self._named(text.partition(": ")[0])[0]:
            text = text.replace(": ", ", ", 1)
        answer, aside = prose.remark(text) if self._named(text)[1].strip() else (text, "")
        found, rest = self._named(answer)
        rest = re.sub(r"(?i)\b(?:either|or|and)\b|/", " ", rest) if len(found) > 1 else rest
        prose.refuse_doubt(rest)
        prose.refuse_denial(rest)
        if not found:
            raise UnreadableAnswer(
                "malformed", "it is not one of " + ", ".join(f'"{each}"' for each in self.options)
            )
        rest = re.sub(rf"(?i)\b(?:{self.context})\b", " ", rest)
        if strange := [word for word in _words(rest) if word not in prose.FILLER and word != "="]:
            raise UnreadableAnswer(
                "malformed", f"{strange[0][:20]!r} leaves its meaning open. Give the choice alone"
            )
        also, rest = self._named(aside)
        if re.fullmatch(f"(?i)(?:{self.others})", aside):
            raise UnreadableAnswer("ambiguous", f"it speaks of {aside!r}, which is not what is asked about")
        if also and re.fullmatch(r"(?i)(?:and )?not(?: an?)?", rest.strip()) and not set(also) & set(found):
            return found  # As in "a minimum, not a maximum".
        prose.refuse_doubt(re.sub(r"(?i)\b(?:or|either)\b", "", rest) if also else rest)
        prose.refuse_denial(rest)
        return list(dict.fromkeys([*found, *also]))

    def _named(self, text: str) -> tuple[list[str], str]:
        """The options in the text, and the rest of it. Of two that fit at one place, the first counts."""
        names = list(self.options)
        spellings = "|".join(f"(?P<_{place}>{each})" for place, each in enumerate(self.options.values()))
        pattern = re.compile(rf"(?<!\w)(?:{spellings})(?!\w)", re.I)
        found = (names[int(str(each.lastgroup)[1:])] for each in pattern.finditer(text))
        return list(dict.fromkeys(found)), pattern.sub(" ", text)


def lettered(text: str, options: Sequence[str]) -> str:
    """The letter of an option that is given by its letter, its words, or both."""
    offered = {letter: _gist(plain(option)) for letter, option in zip(ascii_lowercase, options, strict=False)}
    text = plain(text).lower().rstrip(" .")
    bare = re.sub(f"^{_LEAD}", "", text)
    if letter := _written_out(bare, offered) or _written_out(text, offered):
        return letter
    for pattern in (_LETTER_FIRST, _LETTER_LAST):
        if (found := pattern.fullmatch(text)) and found["letter"] in offered:
            if (
                re.match(r"a (?!because|since|or |and |[a-z]$)\w", bare)
                and _written_out(found["rest"], offered) != "a"
            ):
                raise UnreadableAnswer(
                    "ambiguous", "its 'a' may be a letter or a word. Write (a) for the letter"
                )
            _confirm(found["letter"], found["rest"], offered)
            return found["letter"]
    if letter := _written_out(prose.without_reason(text), offered):
        return letter
    prose.refuse_doubt(text)
    prose.refuse_denial(text)
    raise UnreadableAnswer("malformed", "it is neither an option's letter nor its words")


def _written_out(text: str, offered: Mapping[str, list[str]]) -> str | None:
    """The option that has these words, or the only one whose last half or more they are."""
    words = _gist(text)
    if "?" in text or not words or (len(words) == 1 and words[0] in offered):
        return None
    fits = [letter for letter, own in offered.items() if "".join(own) == "".join(words)] or [
        letter for letter, own in offered.items() if own[-len(words) :] == words
    ]
    if len(fits) != 1 or 2 * len("".join(words)) < len("".join(offered[fits[0]])):
        return None
    left_out = offered[fits[0]][: -len(words)]
    return None if {"no", "not", "never", "none"} & set(left_out) else fits[0]


def _confirm(letter: str, rest: str, offered: Mapping[str, list[str]]) -> None:
    """The words after a letter must be its option's, or else fit no other as well."""
    own = offered[letter]
    for text in (rest, None):
        text = prose.without_reason(f" {rest}") if text is None else text
        if (other := _written_out(text, offered)) not in (None, letter):
            raise UnreadableAnswer(
                "conflicting", f"it has the letter of ({letter}) and the words of ({other})"
            )
        if other:
            return
        rest = text
    if (
        "?" not in rest
        and f" {' '.join(_gist(rest))} " in f" {' '.join(own)} "
        and len(rest.strip(" ,()")) > 1
    ):
        return
    rest = " " + " ".join(_words(rest) + ["?"] * ("?" in rest)) + " "
    rest = rest.replace(f" {' '.join(own)} ", " ") if len(own) > 1 else rest
    prose.refuse_doubt(rest)
    prose.refuse_denial(" ".join(word for word in rest.split() if word not in own))
    words = _gist(rest)
    if set(words) & (offered.keys() - {letter, *own}):
        raise UnreadableAnswer("hedged", "it gives more than one letter. Give one")
    telling = set(words) - prose.FILLER - {"-", "and", "to"}
    for other, theirs in offered.items():
        shared = len(telling & set(theirs))
        is_chance = 2 * shared < min(
            len(telling), len(theirs)
        )  # As when two sentences have one word in common.
        if other != letter and shared >= max(len(telling & set(own)), 1) and not is_chance:
            raise UnreadableAnswer("conflicting", f"it has the letter of ({letter}) and words of ({other})")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("**", "^"))


def _gist(text: str) -> list[str]:
    words = [word for word in _words(re.sub(r"(?i)^[ :=]*- |\ba (?=\w)", "", text)) if word not in _SLIGHT]
    return words[1:] if words[:1] == ["="] else words
