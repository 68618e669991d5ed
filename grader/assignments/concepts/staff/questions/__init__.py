"""Every version of each graded question, by topic. One of each is the fixed sheet's.

A change to a text, or to which versions there are, changes the sheet that a course's seed draws.
"""

from functools import cache

from ..version import Version
from . import attributes, costs, impurity, overfitting, parts, search, sizes

BY_TOPIC = {
    "parts": parts.QUESTIONS,
    "sizes": sizes.QUESTIONS,
    "impurity": impurity.QUESTIONS,
    "attributes": attributes.QUESTIONS,
    "search": search.QUESTIONS,
    "overfitting": overfitting.QUESTIONS,
    "costs": costs.QUESTIONS,
}


@cache
def versions(name: str) -> dict[str, Version]:
    """By their texts. A name is such as "parts 1"."""
    topic, number = name.split()
    return {each.text: each for each in BY_TOPIC[topic][int(number) - 1]() if each.is_clear}
