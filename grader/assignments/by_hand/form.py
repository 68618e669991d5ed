"""The lines of the answers file, and how each is read. Nothing here depends on the instance."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase
from typing import Any

from ...typed import lists
from ...typed.choices import Choice
from ...typed.numbers import number as typed_number
from ...typed.text import UnreadableAnswer, plain
from .instance import FEATURES, PRUNING_STEPS, VALUES, Counts

LOGIN, ROOT, LEAF = "login", "root", "leaf"
CLASSES = "+", "-"
CLASS_WORDS = r"(?:\+|\b(?:plus|pos(?:itives?)?|first)\b)", r"(?:-|\b(?:minus|neg(?:atives?)?|second)\b)"
CLASS = Choice(
    {name: rf"{re.escape(name)}1|{words}" for name, words in zip(CLASSES, CLASS_WORDS, strict=True)},
    "leaf|class|label|majority|predicts?|ties?|tied",
)
FEATURE = Choice(
    {each: rf"(?:F|feature)[ _]?(?:{each[1]}|\{{{each[1]}\}})" for each in FEATURES},
    "split|root|feature|attribute|by|choose|best|has|with|highest|largest|gain|ties?|tied",
)
FEATURE_OR_LEAF = Choice({**FEATURE.options, LEAF: "leaf|none|no split|pure"}, f"{FEATURE.context}|node")
NODE = Choice(
    {each: f"(?-i:{each})|^{each}$|(?<=node ){each}|(?<=prune ){each}" for each in ascii_uppercase},
    "prune|node",
)
THRESHOLD = r"^(?:x ?)?[<>]=?"  # The cut is the same, whichever side of it is named.
NODE_TEST = re.compile(r"\b([a-z]\]?)[:,]? \(?([\w-]+ ?= ?[\w-]+)\??\)?", re.I)  # As in the drawing.
POINT = r"\( ?(\d+(?:\.\d+)?) ?[,;] ?\d+(?:\.\d+)? ?\)"


@dataclass(frozen=True)
class Form:
    wanted: str
    read: Callable[[str], Any]


@dataclass(frozen=True)
class QualifiedValue:
    """A value that comes with more."""

    value: Any
    also: tuple[Any, ...] = ()  # Other choices that it names, which is right only if they all tie.
    labels: tuple[str, ...] = ()  # The node of each number.


Lines = dict[str, Form]  # By key.


def node_name(*path: int) -> str:
    return f"node {'.'.join(map(str, path))}" if path else ROOT


def _number(places: int, context: str = "") -> Form:
    """`places` is how many decimals the handout asks for."""
    return Form("a number", lambda text: float(typed_number(text, places, context).value))


def _errors(text: str) -> QualifiedValue:
    values, labels = lists.numbers(text, r"(?<![a-z\d\\])[a-z](?![a-z])", places=4)
    return QualifiedValue([float(each) for each in values], labels=tuple(map(str.upper, labels)))


def _xs(text: str) -> list[float]:
    """A point may be given whole, as (x, y)."""
    text = re.sub(r"(?i)\b(?:at )?x(?:_?\d)? ?[=:∈] ?", "", plain(text))
    if len(re.findall(POINT, text)) > 1:
        text = re.sub(POINT, r" \1 ", text)
    return [float(each) for each in lists.numbers(text, whole=True).values]


def _counts(text: str) -> Counts:
    """Textbooks also write `[9+, 5-]`, where the signs give the order."""
    pair, labels = lists.numbers(text, "|".join(CLASS_WORDS), whole=True)
    if len(pair) != 2:
        raise UnreadableAnswer("wrong-length", f"it has {len(pair)}")
    if any(each < 0 or each.denominator != 1 for each in pair):
        raise UnreadableAnswer("malformed", "a count cannot be negative or a fraction")
    classes = [CLASS.read(each) for each in labels] or CLASSES
    if classes[0] == classes[1]:
        raise UnreadableAnswer("labels", "it gives one class to both numbers")
    return int(pair[classes.index("+")]), int(pair[classes.index("-")])


def _tied(choice: Choice, meaning: Callable[[str], Any], text: str) -> QualifiedValue:
    first, *others = map(meaning, choice.read_all(text))
    return QualifiedValue(first, tuple(others))


def _without_tests(read: Callable[[str], Any], text: str) -> Any:
    """The marking compares a node's test with its letter, as only it knows the tree."""
    return read(NODE_TEST.sub(r"\1", plain(text)))


def tests_in(text: str) -> list[tuple[str, str]]:
    """Each letter that has a node's test after it, with that test."""
    return [(name[0].upper(), test) for name, test in NODE_TEST.findall(plain(text))]


number, share, rough, cut = _number(3), _number(4), _number(2), _number(2, THRESHOLD)
errors = Form("a list of numbers, such as 3/80; 5/80", _errors)
xs = Form("a list of numbers, such as 11; 12; 15", _xs)
counts = Form("two whole numbers, such as (12, 8)", _counts)
feature = Form("a feature", partial(_tied, FEATURE, str))
feature_or_leaf = Form(f"a feature or the word {LEAF}", partial(_tied, FEATURE_OR_LEAF, str))
label = Form("a class", partial(_tied, CLASS, CLASSES.index))  # Read as its position in a pair of counts.
letters = Form("the letters of different nodes, such as X, Y", partial(_without_tests, lists.letters))
letter = Form("the letter of one node", partial(_without_tests, NODE.read))


def _split_lines(name: str) -> Lines:
    return {
        f"{name} counts": counts,
        **{f"{name} gain {each}": number for each in FEATURES},
        f"{name} split": feature if name == ROOT else feature_or_leaf,
    }


def _induction() -> Iterator[Lines]:
    yield _split_lines(ROOT)
    for value in VALUES:
        yield _split_lines(node_name(value)) | {f"{node_name(value)} class": label}
        leaves = [node_name(value, below) for below in VALUES]
        yield {
            key: read
            for leaf in leaves
            for key, read in ((f"{leaf} counts", counts), (f"{leaf} class", label))
        }
    yield {"training error": number}


def _pruning() -> Iterator[Lines]:
    yield {"tree error": share}
    for step in PRUNING_STEPS:
        yield {
            f"step {step} candidates": letters,
            f"step {step} errors": errors,
            f"step {step} prune": letter,
        }
    yield {"final error": share}


def _regression() -> Iterator[Lines]:
    yield {"cut": cut} | dict.fromkeys(("left mean", "right mean", "squared error", "tree prediction"), rough)
    yield {"neighbours": xs, "knn prediction": rough}


# By exercise, in the paragraphs of the blank file.
PARAGRAPHS = {"induction": [*_induction()], "pruning": [*_pruning()], "regression": [*_regression()]}
LINES: dict[str, Lines] = {
    name: {key: read for lines in paragraphs for key, read in lines.items()}
    for name, paragraphs in PARAGRAPHS.items()
}
READERS: Lines = {key: read for lines in LINES.values() for key, read in lines.items()}
