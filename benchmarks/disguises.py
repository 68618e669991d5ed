"""What a copier does to Python code to hide its origin. None of it changes what the code computes."""

import ast
import json
import re
from collections.abc import Mapping
from itertools import pairwise
from random import Random

TURNED = {
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
    ast.Eq: ast.Eq,
    ast.NotEq: ast.NotEq,
}
DEAD = ["{0} = 0", "{0} = []", "{0} = len('debug')", "assert True, 'checked'", "if False: print('{0}')"]
REWRITTEN = 0.5  # Of the places where each rewrite fits.
PADDED = 0.2  # Of the statements, that get a dead one before them.


def disguised(files: Mapping[str, str], random: Random, rewrite: bool = False) -> dict[str, str]:
    """Renames, reorders, reformats and replaces the comments. With `rewrite`, it changes statements too."""
    trees = {path: ast.parse(text) for path, text in files.items()}
    for path, tree in trees.items():
        _rename(tree, path.removesuffix(".py"), random)
        if rewrite:
            Rewriter(random).visit(tree)
        for block in _blocks(tree):
            _reorder(block, random)
            if rewrite and block is not tree.body:
                _pad(block, random)
    return {
        path: _commented(ast.unparse(ast.fix_missing_locations(tree)), random) for path, tree in trees.items()
    }


def as_notebook(files: Mapping[str, str], random: Random) -> dict[str, str]:
    own = "|".join(path.removesuffix(".py") for path in files)
    texts = [re.sub(rf"(?m)^from ({own}) import .*\n", "", text) for text in files.values()]
    cells = [{"cell_type": "code", "source": text} for text in random.sample(texts, len(texts))]
    return {"homework.ipynb": json.dumps({"cells": cells})}


class Rewriter(ast.NodeTransformer):
    """Turns comparisons and products round, swaps branches, and gives parts of a statement a name."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def chosen(self, node: ast.AST) -> bool:
        self.generic_visit(node)
        return self.random.random() < REWRITTEN

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if self.chosen(node) and len(node.ops) == 1 and type(node.ops[0]) in TURNED:
            return ast.Compare(node.comparators[0], [TURNED[type(node.ops[0])]()], [node.left])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return (
            ast.BinOp(node.right, node.op, node.left)
            if self.chosen(node) and isinstance(node.op, ast.Mult)
            else node
        )

    def visit_If(self, node: ast.If) -> ast.AST:
        if self.chosen(node) and node.orelse:
            return ast.If(ast.UnaryOp(ast.Not(), node.test), node.orelse, node.body)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if self.chosen(node) and isinstance(node.target, ast.Subscript):
            return ast.Assign([node.target], ast.BinOp(node.target, node.op, node.value))
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST | list[ast.stmt]:
        if self.chosen(node) and node.value:
            name = ast.Name(_name(self.random))
            return [ast.Assign([name], node.value), ast.Return(name)]
        return node


def _name(random: Random) -> str:
    return f"{random.choice(['val', 'tmp', 'my_item', 'cur', 'data'])}_{random.randrange(10**6)}"


def _rename(tree: ast.Module, kept: str, random: Random) -> None:
    """Variables, parameters and helpers, but for names that are also attributes or keywords."""
    nodes = list(ast.walk(tree))
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    bound -= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    bound -= {kept, "__init__", *(node.arg for node in nodes if isinstance(node, ast.keyword))}
    names = {name: _name(random) for name in sorted(bound)}
    for node in nodes:
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) in names:
                setattr(node, field, names[getattr(node, field)])


def _blocks(tree: ast.Module) -> list[list[ast.stmt]]:
    found = (getattr(node, field, None) for node in ast.walk(tree) for field in ("body", "orelse"))
    return [block for block in found if isinstance(block, list)]


def _reorder(block: list[ast.stmt], random: Random) -> None:
    for above, below in pairwise(range(len(block))):
        if _independent(block[above], block[below]) and random.random() < 0.8:
            block[above], block[below] = block[below], block[above]


def _independent(first: ast.stmt, second: ast.stmt) -> bool:
    def names(*nodes: ast.AST) -> set[str]:
        return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}

    if isinstance(first, ast.Assign) and isinstance(second, ast.Assign):
        return not (names(*first.targets) & names(second) or names(*second.targets) & names(first))
    return isinstance(first, ast.FunctionDef) and isinstance(second, ast.FunctionDef)


def _pad(block: list[ast.stmt], random: Random) -> None:
    for place in reversed(range(len(block))):
        if random.random() < PADDED:
            block[place:place] = ast.parse(random.choice(DEAD).format(_name(random))).body


def _commented(text: str, random: Random) -> str:
    lines = (
        line + f"  # step {number}" * (random.random() < 0.3) for number, line in enumerate(text.split("\n"))
    )
    return "\n".join(lines).replace("    ", " " * random.choice([2, 4, 8])) + "\n"
