"""What a formula may say, and the tree that it becomes."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# A number, a symbol's name, or a list [operator, operand, ...]. "+" and "*" take any number of operands and
# "^" takes two. "ln", "log" (base unstated), "exp", "abs", "ceil", "floor" and the sums take one.
type Tree = int | float | str | list[Any]

LABEL = "y"  # Inside a sum, each label in turn.
SIDES = {"sum_left": ("left",), "sum_right": ("right",), "sum": ("left", "right")}  # What each sum runs over.


@dataclass(frozen=True)
class Notation:
    """The words that one question allows."""

    symbols: tuple[str, ...] = ()
    sums: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # Other spellings of the symbols and sums.
    growth: bool = False  # Whether O(...) may wrap a formula.
    phrases: Mapping[str, str] = field(default_factory=dict)  # Patterns such as H(p), and what each means.


class FormulaError(ValueError):
    """Text that is no formula. The message says what is wrong, and where."""


def negative(tree: Tree) -> Tree:
    return ["*", -1, tree]


def reciprocal(tree: Tree) -> Tree:
    return ["^", tree, -1]


def is_arithmetic(tree: object, symbols: tuple[str, ...]) -> bool:
    """Whether a value from untrusted code is a tree of plain arithmetic on these symbols."""
    match tree:
        case ["+" | "*" | "^", first, second]:
            return is_arithmetic(first, symbols) and is_arithmetic(second, symbols)
        case ["abs", operand]:
            return is_arithmetic(operand, symbols)
        case str():
            return tree in symbols
        case int() | float():
            return abs(tree) <= sys.float_info.max
    return False
