"""Parts an answer from the words around it, and refuses words that take it back."""

import re

from .text import UnreadableAnswer, outline, split

MAX_STEPS = 12


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that say nothing, at either end of any answer.
FILLER = word_set(
    "a an the it its is are was be there this that we you i get gets answer ans final result value equals "
    "equal has exactly just simply should must will would of in at on"
)
_DOUBT = re.compile(
    r"\b(?:or|either|maybe|perhaps|possibly|probably|unsure|guess|might|could|alternatively|otherwise|else"
    r"|unless|depends|actually|rather|instead|then|also|i mean|sorry|oops)\b|±|\+/-|\?",
    re.I,
)
_DENIAL = re.compile(
    r"\b(?:not|no(?! [a-z])|non|never|nor|(?:is|do|does|ca|wo)nt|cannot"
    r"|except|but|opposite|wrong|false)\b|!=|¬",
    re.I,
)
# A remark with one of these would make the answer mean something else.
_RESCALING = re.compile(
    r"\b(?:nats?|percent|hundred|thousand|million|negat\w+|minus|plus|squared|times|per|for (?:each|every)"
    r"|doubled?|twice|halved|half|inver\w+|reciprocal|reversed)\b",
    re.I,
)
_REASON = re.compile(r"[ ,;.:(-]+(?:because|since)\b|(?:, | \()(?:as|where)\b", re.I)
_CONCLUSION = r"(?i)\b(?:so|therefore|thus|hence)\b,?|=>"
_STEP = r"(?<![<>!])[=≈]+|∈|\bi\.e\.,?"
_NAME = re.compile(r"(?:[^\W\d]|[\\∂])(?:[\w\\∂/|,. ()\[\]{}\0]|\^[\d(*{]|(?<=\w)-(?=[a-z]{2}))*\*?")


def refuse_doubt(text: str) -> None:
    if found := _DOUBT.search(text):
        raise UnreadableAnswer("hedged", f"it hedges, with {found[0]!r}. Give one answer")


def refuse_denial(text: str) -> None:
    if found := _DENIAL.search(text):
        raise UnreadableAnswer("denied", f"it says what the answer is not, with {found[0]!r}. Say what it is")


def without_reason(text: str) -> str:
    """Less "because ...", which is not marked."""
    if found := _REASON.search(text):
        refuse_doubt(text[found.end() :])
        return text[: found.start()]
    return text


def conclusions(text: str) -> list[str]:
    """The pieces of "this, so that"."""
    return split(text, _CONCLUSION) or [""]


def claim(text: str) -> str:
    """What a line of reasoning ends in."""
    *premises, last = conclusions(without_reason(text))
    refuse_doubt(" ".join(premises))
    return last


def remark(text: str) -> tuple[str, str]:
    """An answer, and what follows it in brackets or after a comma."""
    text = text.rstrip(" .")
    if found := re.search(r"(?<=\S)(?:[,;.] | <- | \((?=\0*\)$))", outline(text)):
        return text[: found.start()], text[found.end() : -1 if found[0] == " (" else None]
    return text, ""


def is_aside(text: str) -> bool:
    """Whether a remark on a number or a formula is mere words or a comparison, which leave it as it is."""
    refuse_doubt(text)
    refuse_denial(text)
    if re.search(r"\d[./]\d", text) and not re.search("[<>]", text):
        raise UnreadableAnswer("hedged", "it has another number in a remark. Give one")
    return bool(re.search(r"[A-Za-z]{3}|\d ?[<>]", text)) and not _RESCALING.search(text)


def steps(text: str) -> list[str]:
    """The sides of "a = b = c", less any "name:" before them."""
    name, colon, rest = text.partition(":")
    if colon and _NAME.fullmatch(name.strip()):
        text = rest
    if len(found := split(text, _STEP)) > MAX_STEPS:
        raise UnreadableAnswer("too-long", f"it has {len(found)} steps, and the limit is {MAX_STEPS}")
    return found


def is_restatement(step: str, is_first: bool) -> bool:
    """Whether a step that cannot be worked out names what is asked, or defines it in other symbols.

    The "d + 1" of "d + 1 = 9" does neither: it says that the answer is not 9.
    """
    names, numbers = re.findall(r"[^\W\d]+", step), re.findall(r"\d+", step)
    if not is_first:
        return bool(names)
    return bool(_NAME.fullmatch(outline(step))) or (len(names) > 1 and len(names) + len(numbers) > 2)


def trimmed(text: str, known: frozenset[str]) -> str:
    """Less the known words at either end, and a name such as "the gain is"."""
    words = re.sub(r"(?i)^[a-z][\w ]*? (?:is|are|equals) (?=\S)", "", text).split()
    for end in (-1, 0):
        while len(words) > 1 and words[end].lower().strip(".,") in known:
            words.pop(end)
    return " ".join(words)
