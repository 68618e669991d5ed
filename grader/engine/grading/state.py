"""Whether code keeps no state, so that one exercise's calls cannot change what the next one's return.

It knows a plain kind of Python, in which loading makes only functions, classes and constants. All else is
taken to have state. It guards against accidents: code that sets out to deceive it spoils only its own result.
"""

import ast
import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from ...worker.statements import DEFINITIONS, IMPORTS, Statement

LIBRARIES = re.compile(
    r"__future__|abc|bisect|collections|copy|dataclasses|enum|fractions|functools|heapq|itertools|math|numbers"
    r"|numpy|operator|pandas|queue|random|re|scipy|statistics|string|time|typing"
)
# These find code by other means than its name, or touch a file or a library's settings.
UNSAFE = re.compile(
    r"(get|set|has|del)attr|globals|locals|vars|dir|eval|exec|compile|open|input|get_ipython|attrgetter"
    r"|methodcaller|__(?!(init|post_init|name|call|len|iter|next|getitem|repr|str|eq|lt|hash|slots)__)\w+__"
    r"|(f|gi|tb)_(globals|locals|back|frame)|sys|os|warnings|ctypes\w*|register\w*|options|set_?(err|buf)\w*"
    r"|(re)?set_(\w*options?|bit_generator|string_function)|load(txt)?|save(txt|z\w*)?|(gen)?from(txt|file)"
    r"|tofile|dump|\w*memmap|read_\w+|to_(csv|json|pickle|excel|parquet)"
)
DECORATOR = re.compile(r"(\w+\.)?(dataclass|(static|class|abstract)method|(cached_)?property|setter)")
MAKES_CONSTANT = re.compile(
    r"(\w+\.)?(namedtuple|TypeVar|field|range|frozenset|float|int|finfo|iinfo|sqrt|exp|log\d*)"
)


def is_stateless(statements: Collection[Statement], own_modules: Collection[str] = ()) -> bool:
    """Of statements that run together, with all that they call."""
    imported = {module for each in statements for node in each.imports for module in modules_in(node)}
    if not all(LIBRARIES.fullmatch(each) or each.lower() in own_modules for each in imported):
        return False
    if not all(map(_is_plain, statements)):
        return False
    # A local name may stand for a module or a class, as in `lib = np; lib.log = ...`.
    attributes = [
        (each, part) for each in statements for part in _accesses(each) if isinstance(part, ast.Attribute)
    ]
    stored = {part.attr for _, part in attributes if not isinstance(part.ctx, ast.Load)}
    return not any(part.attr in stored and _is_shared(part, each) for each, part in attributes)


@lru_cache(1024)
def _is_plain(statement: Statement) -> bool:
    if statement.error or not _is_declaration(statement.node):
        return False
    methods = (each.name for each in statement.parts if isinstance(each, DEFINITIONS))
    if any(map(UNSAFE.fullmatch, (*words_in(statement), *(each for each in methods if each[:2] == "__")))):
        return False
    stores = (part for part in _accesses(statement) if not isinstance(part.ctx, ast.Load))
    return ast.Global not in map(type, statement.parts) and not any(
        _is_shared(part, statement) or isinstance(part.value, ast.Call) for part in stores
    )


@lru_cache(1024)
def _accesses(statement: Statement) -> list[ast.Attribute | ast.Subscript]:
    return [part for part in statement.parts if isinstance(part, (ast.Attribute, ast.Subscript))]


def _is_shared(access: ast.expr, statement: Statement) -> bool:
    """Whether `a.b[c].d` starts at a global name, a class, or the `code` that a course's function gets."""
    while isinstance(access, ast.Attribute | ast.Subscript):
        access = access.value
    return isinstance(access, ast.Name) and (access.id in statement.reads or access.id in ("cls", "code"))


@lru_cache(1024)
def words_in(statement: Statement) -> frozenset[str]:
    """The names by which it may refer to another statement."""
    attributes = (part.attr for part in _accesses(statement) if isinstance(part, ast.Attribute))
    imported = (alias.name for node in statement.imports for alias in node.names)
    return frozenset([*statement.reads, *attributes, *imported])


def modules_in(node: ast.Import | ast.ImportFrom) -> Iterator[str]:
    """The top-level ones that it imports."""
    source = node.module if isinstance(node, ast.ImportFrom) else None
    return ((source or alias.name).partition(".")[0] for alias in node.names)


def _is_declaration(node: ast.AST | None) -> bool:
    match node:
        case ast.FunctionDef(args=parameters):
            defaults = *parameters.defaults, *parameters.kw_defaults
            return _is_plainly_decorated(node) and all(map(_is_constant, defaults))
        case ast.ClassDef(bases=bases, keywords=[], body=body):
            is_plain = _is_plainly_decorated(node) and all(map(_is_constant, bases))
            return is_plain and all(map(_is_declaration, body))
        case ast.Assign(value=value) | ast.AnnAssign(value=value):
            return _is_constant(value) and not alters_an_object(node)
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return True
    return isinstance(node, IMPORTS)


def alters_an_object(node: ast.AST) -> bool:
    parts = (part for part in ast.walk(node) if isinstance(part, ast.Attribute | ast.Subscript))
    return any(not isinstance(part.ctx, ast.Load) for part in parts)


def _is_plainly_decorated(node: ast.FunctionDef | ast.ClassDef) -> bool:
    return all(DECORATOR.fullmatch(ast.unparse(getattr(each, "func", each))) for each in node.decorator_list)


def _is_constant(node: ast.expr | None) -> bool:
    """Whether its value cannot be changed in place, if the same holds of each name in it."""
    match node:
        case None | ast.Constant() | ast.Name():
            return True
        case ast.Attribute(value=value) | ast.UnaryOp(operand=value):
            return _is_constant(value)
        case ast.Subscript(value=value):  # A type, such as `tuple[int, float]`, but not `np.r_[1, 2]`.
            return _is_constant(value) and not ast.unparse(value).endswith(("_", "grid"))
        case ast.BinOp(left=left, right=right):
            return _is_constant(left) and _is_constant(right)
        case ast.Tuple(elts=items):
            return all(map(_is_constant, items))
        case ast.Lambda(args=parameters):
            return all(map(_is_constant, (*parameters.defaults, *parameters.kw_defaults)))
        case ast.Call(func=function, args=args, keywords=keywords):
            name, given = ast.unparse(function), [*args, *(each.value for each in keywords)]
            if name.endswith("namedtuple"):  # Its fields may come as a list.
                given = given[2:]
            return bool(MAKES_CONSTANT.fullmatch(name)) and all(map(_is_constant, given))
    return False
