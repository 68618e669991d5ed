"""Writes a tree as text, with every product and bracket in sight, to show how a formula was read."""

from .notation import Tree

SUM, PRODUCT, POWER, ATOM = range(4)  # How tightly a piece holds together.


def printed(tree: Tree, needed: int = SUM) -> str:
    text, tightness = _piece(tree)
    return text if tightness >= needed else f"({text})"


def _piece(tree: Tree) -> tuple[str, int]:
    if not isinstance(tree, list):
        text = tree if isinstance(tree, str) else f"{tree:.12g}"
        return text, SUM if text.startswith("-") else ATOM
    match tree:
        case ["+", *terms]:
            return " + ".join(printed(term, PRODUCT) for term in terms).replace("+ -", "- "), SUM
        case ["*", -1, operand]:
            return f"-{printed(operand, POWER)}", PRODUCT
        case ["*", ["ln", argument], ["^", ["ln", 2 | 10 as base], -1]]:
            return f"log{base}({printed(argument)})", ATOM
        case ["*", first, *others]:
            is_quotient = len(others) > 1 and _factor(others[0]).startswith(" /")
            head = printed(first, POWER if _is_product(first) else PRODUCT)
            if is_quotient:  # Or 1/2a would look as if it might still be 1/(2a).
                head, others = f"({head}{_factor(others[0])})", others[1:]
                head = f"-({head[2:]}" if head.startswith("(-") else head
            return head + "".join(map(_factor, others)), PRODUCT
        case ["^", base, 0.5]:
            return f"sqrt({printed(base)})", ATOM
        case ["^", base, exponent]:
            return f"{_base(base)}^{printed(exponent, ATOM)}", POWER
    name, operand = tree
    return f"{name}({printed(operand)})", ATOM


def _is_product(tree: Tree) -> bool:
    return isinstance(tree, list) and tree[0] == "*" and tree[1] != -1


def _base(tree: Tree) -> str:
    """A function's value is bracketed too, to show that the power is not inside it."""
    return f"({printed(tree)})" if isinstance(tree, list) else printed(tree, ATOM)


def _factor(tree: Tree) -> str:
    match tree:
        case ["^", divisor, -1]:
            return f" / {printed(divisor, POWER)}"
    return f" * {printed(tree, POWER)}"
