"""Reads a typed formula into a tree. Nothing is evaluated."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from .notation import LABEL, FormulaError, Notation, Tree, negative, reciprocal
from .tokens import Token, tokenize

MAX_LENGTH = 300
MAX_NESTING = 12
OPERAND_STARTS = ("number", "symbol", "function", "sum", "mean", "(")


def parse(text: str, notation: Notation) -> Tree:
    """The tree of a formula. Raises `FormulaError` for any text that is not one."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"it has {len(text)} characters, and the limit is {MAX_LENGTH}")
    parser = _Parser(text, notation)
    tree = parser.terms()
    parser.expect("end", "an operator")
    return tree


def _joined(operator: str, operands: list[Tree]) -> Tree:
    return operands[0] if len(operands) == 1 else [operator, *operands]


class _Parser:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(self, text: str, notation: Notation) -> None:
        self.text = text
        self.tokens = list(tokenize(text, notation))
        self.position = 0
        self.nesting = 0
        self.open_sums = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self, *kinds: str) -> Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.position += 1
        return token

    def expect(self, kind: str, wanted: str) -> Token:
        if token := self.take(kind):
            return token
        if self.next.kind == "end":
            raise FormulaError(f"{wanted} is missing at the end")
        raise self.error(self.next, f"stands where {wanted} should be")

    def error(self, token: Token, complaint: str) -> FormulaError:
        return FormulaError(
            f"{self.text[token.start : token.end]!r} at character {token.start + 1} {complaint}"
        )

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise FormulaError(f"it nests more than {MAX_NESTING} deep at character {self.next.start + 1}")
        yield
        self.nesting -= 1

    def terms(self) -> Tree:
        terms = [self.product()]
        while self.next.kind in ("+", "-"):
            terms.append(self.product())
        return _joined("+", terms)

    def product(self) -> Tree:
        factors = [self.signed()]
        while True:
            if sign := self.take("*", "/"):
                factors.append(self.signed() if sign.kind == "*" else reciprocal(self.signed()))
            elif self.next.kind in OPERAND_STARTS and self.next.kind != "number":  # "n2" may have been n².
                factors.append(self.power())
            else:
                return _joined("*", factors)

    def signed(self) -> Tree:
        minus = False
        while sign := self.take("+", "-"):
            minus ^= sign.kind == "-"
        return negative(self.power()) if minus else self.power()

    def power(self) -> Tree:
        with self.nested():
            base = self.operand()
            return ["^", base, self.signed()] if self.take("^") else base

    def operand(self) -> Tree:
        if token := self.take("number"):
            return self.number(token)
        if token := self.take("symbol"):
            if token.value == LABEL and not self.open_sums:
                raise self.error(token, "stands for each label in turn, so it belongs inside a sum")
            return ["exp", 1] if token.value == "e" else token.value
        if token := self.take("function"):
            return self.function(token)
        if token := self.take("sum"):
            return self.sum(token)
        if token := self.take("mean"):
            return ["*", self.sum(token), reciprocal([token.value, 1])]
        self.expect("(", "a number, a symbol or a bracket")
        inside = self.terms()
        self.expect(")", "a closing bracket")
        return inside

    def number(self, token: Token) -> Tree:
        value = float(token.value)
        if math.isinf(value):
            raise self.error(token, "is too large")
        return int(value) if value.is_integer() and value < 2**53 else value

    def atom(self) -> Tree:
        with self.nested():
            return self.operand()

    def argument(self) -> Tree:
        """What a function applies to: a bracket, or else one power with its coefficient, as in "log 2n"."""
        if self.next.kind == "(":
            return self.atom()
        coefficient = self.next.kind == "number"
        first = self.power()
        return ["*", first, self.power()] if coefficient and self.next.kind == "symbol" else first

    def function(self, token: Token) -> Tree:
        match token.value:
            case "log" | "ln" | "lg":
                return self.logarithm(token)
            case "frac":
                return ["*", self.atom(), reciprocal(self.atom())]
            case "sqrt":
                return ["^", self.argument(), 0.5]
            case "O":
                return self.argument()
        return [token.value, self.argument()]

    def logarithm(self, token: Token) -> Tree:
        base: Tree | None = 2 if token.value == "lg" else None
        attached = self.next.start == token.end and self.next.value in ("2", "10")
        if (
            token.value == "log"
            and attached
            and self.tokens[self.position + 1].kind in (*OPERAND_STARTS, "^")
        ):
            base = self.atom()
        exponent = self.atom() if self.take("^") else None
        if self.take("_"):
            base = self.atom()
        if exponent is None and self.take("^"):
            exponent = self.atom()
        if self.take("("):
            with self.nested():
                argument = self.terms()
                if base is None and self.take(","):
                    base = self.terms()
            self.expect(")", "a closing bracket")
        else:
            argument = self.argument()
        tree: Tree = [token.value, argument]
        if base is not None:
            tree = ["*", ["ln", argument], reciprocal(["ln", base])]
        return tree if exponent is None else ["^", tree, exponent]

    def sum(self, token: Token) -> Tree:
        """As in Python, "sum(y)^2" squares the total. As in print, "Σ (y - p)^2" adds up squares."""
        called = self.text[token.start] not in "\\Σ" and "{" not in self.text[token.start : token.end]
        self.open_sums += 1
        if called and self.next.kind == "(" and self.next.start == token.end:
            body = self.atom()
        else:
            body = self.product()
        self.open_sums -= 1
        return [token.value, body]
