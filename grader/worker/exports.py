"""Undoes what Jupyter, Colab, VS Code and Jupytext do to magics when they export a notebook as a script."""

import ast
import re
from contextlib import suppress

from .notebook import RUNS_ITS_BODY, STRING, unwrap_timed_lines

COLAB_HEADER = "# Commented out IPython magic to ensure Python compatibility.\n"
# Colab comments out the whole cell of a cell magic, its blank lines included, and ends it with an empty line.
COLAB_CELL = re.compile(
    rf"(?<={re.escape(COLAB_HEADER)})((?:#(?: #.*| *)\n)*+)(# %%.*+(?:\n#.*+)*+)(?=\n\n|\n?\Z)"
)
JUPYTEXT_HEADER = re.compile(r"^# +jupytext:", re.MULTILINE)
# The commented magics that define names. Colab puts the `#` before the indentation, and Jupytext after it.
COMMENTED_MAGIC = re.compile(r"^( *)# ( *%(?:time|prun|run|pylab|%writefile)\b)", re.MULTILINE)
# Colab also mistakes a continuation line that starts with the `%` operator for a magic.
COMMENTED_OPERATOR = re.compile(r"^# ( +% )", re.MULTILINE)
MARKER = r"# ?%%(?: .*+)?$"
MARKED_CELL = re.compile(rf"^({MARKER}\n++)(%%.*+(?:\n(?!{MARKER}).*+)*+)", re.MULTILINE)
OLD_LINE_MAGIC = re.compile(r"get_ipython\(\)\.magic\((u?(['\"])%?(\w+) ?(.*)\2)\)$", re.MULTILINE)
CELL_MAGIC_CALL = re.compile(
    rf"^get_ipython\(\)\.run_cell_magic\({STRING}, *{STRING}, *({STRING})\)", re.MULTILINE
)
CELL_MAGIC_LINE = re.compile(r"%%(\w*) *(.*)\n?")
MAGIC_LINE = re.compile(r"^[ \t]*+(?:[\w, ]++= *+)?(?:%%?[a-zA-Z]|!(?!=))", re.MULTILINE)


def restore_magics(source: str) -> str:
    """Return `source` with each cell magic as plain code or a `run_cell_magic` call, on the same lines."""
    if COLAB_HEADER in source:
        source = COLAB_CELL.sub(lambda cell: cell[1] + _convert_cell(_uncomment(cell[2])), source)
        if not _is_valid(source):
            source = COMMENTED_OPERATOR.sub(r"\1", source)
    if COLAB_HEADER in source or JUPYTEXT_HEADER.search(source):
        source = COMMENTED_MAGIC.sub(r"\1\2", source)
    if MARKED_CELL.search(source) and not _is_valid(source):
        source = MARKED_CELL.sub(lambda cell: cell[1] + _convert_cell(cell[2]), source)
    return unwrap_timed_lines(OLD_LINE_MAGIC.sub(r"get_ipython().run_line_magic('\3', \2\4\2)", source))


def expand_cells(source: str) -> str:
    """Return `source` with the code of exported cells spelled out, for reading and comparing."""

    def expand(call: re.Match[str]) -> str:
        with suppress(SyntaxError, ValueError):
            return str(ast.literal_eval(call[1]))
        return call[0]

    if COLAB_HEADER.strip() in source:
        source = COLAB_CELL.sub(lambda cell: cell[1] + _uncomment(cell[2]), source.replace("\r\n", "\n"))
    return CELL_MAGIC_CALL.sub(expand, source)


def get_embedded_cell(node: ast.stmt | None) -> str | None:
    """Return the text of the cell that `node` runs, if it is a call of `run_cell_magic`."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(name)), ast.Constant(str(line)), ast.Constant(str(body))],
            )
        ):
            return f"%%{name} {line}\n{body}"
    return None


def _uncomment(text: str) -> str:
    return re.sub(r"(?m)^# ?", "", text)


def _convert_cell(text: str) -> str:
    """Convert `text`, which starts with a cell magic, to Python with the same number of lines."""
    magic = CELL_MAGIC_LINE.match(text)
    assert magic
    name, line, body = magic[1], magic[2], text[magic.end() :]
    if name in RUNS_ITS_BODY:
        return text[magic.end(2) :]
    return f"get_ipython().run_cell_magic({name!r}, {line!r}, {body!r})" + "\n" * text.count("\n")


def _is_valid(source: str) -> bool:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return bool(ast.parse(source))
    return False
