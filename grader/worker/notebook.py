"""Reads a Jupyter or Colab notebook as Python, cell by cell, the way IPython does."""

import ast
import importlib
import importlib.util
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

STRING = r"""u?(?:'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+")"""  # A one-line string literal.
# What IPython's transformer makes of a magic.
CELL_MAGIC = re.compile(r"get_ipython\(\)\.run_cell_magic(\(.*\))\n")
TIMED_LINE = re.compile(rf"get_ipython\(\)\.run_line_magic\(u?.(?:time|prun)., ({STRING})\)$", re.MULTILINE)
RUNS_ITS_BODY = {"time", "capture", "prun"}
OPTIONS = re.compile(r"^(?:(?:-[slTD] +\S+|-[qr]|--[\w-]+) +)*")  # Of `%time` and `%prun`.
BLANK_START = re.compile(r"(?:[ \t]*\n)*(?:(?:[ \t]*(?:#.*)?\n)+(?=[ \t]*%%))?")
WITHOUT_ITS_SIGN = re.compile(
    r"(?:run|cd|pylab|time) +[^\s=(].*\s*"
)  # As IPython allows in a cell of one line.
OTHER_KERNEL = re.compile(r"ir$|julia|octave|i?matlab", re.IGNORECASE)
PYTHON_FUNCTION = re.compile(r"^def \w+\(.*:", re.MULTILINE)
SCRIPT = re.compile(r"([^\s/\\'\"]+\.py)\b")


class Cell(NamedTuple):
    number: int
    execution_count: int  # When it last ran, or 0.
    code: str
    saved_as: str | None = None  # The Python file that `%%writefile` makes of it.
    appends: bool = False
    is_benchmark: bool = False  # It is a `%%timeit` cell, whose names are local in IPython.


def cells(source: str) -> list[tuple[str, str]]:
    """Each cell's type and text. Raises ValueError for what is not a notebook."""
    return [(kind, text) for kind, text, _ in _counted_cells(source)]


def without_outputs(source: str, with_counts: bool = True) -> str:
    """The cells' counts stay only if they tell of another order than top to bottom."""
    found, language = _counted_cells(source), _get_other_language(json.loads(source))
    bare: list[dict[str, Any]] = [{"cell_type": kind, "source": text} for kind, text, _ in found]
    counts = [count for kind, text, count in found if kind == "code" and text.strip()]
    if with_counts and counts != sorted(counts):
        bare = [cell | {"execution_count": count} for cell, (*_, count) in zip(bare, found, strict=True)]
    metadata = {"metadata": {"language_info": {"name": language}}} if language else {}
    return json.dumps({"cells": bare} | metadata)


def _counted_cells(source: str) -> list[tuple[str, str, int]]:
    try:
        return [
            (str(cell["cell_type"]), "".join(cell["source"]), _count(cell.get("execution_count")))
            for cell in json.loads(source)["cells"]
        ]
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is damaged, or not a notebook ({error})") from error
    except (KeyError, TypeError) as error:
        raise ValueError("it is not a notebook of format 4") from error


def _get_other_language(document: Any) -> str | None:
    """Return the kernel's language if it is not Python, and no cell defines a Python function."""
    for section, key in ("kernelspec", "language"), ("language_info", "name"), ("kernelspec", "name"):
        with suppress(KeyError, TypeError, AttributeError):
            language: str = document["metadata"][section][key]
            if (section, key) == ("kernelspec", "name") and not OTHER_KERNEL.match(language):
                break  # A Python environment's kernel may have any name.
            is_python = "python" in language.lower() or any(
                PYTHON_FUNCTION.search("".join(cell["source"])) for cell in document["cells"]
            )
            return None if is_python else language[:40]
    return None


def _count(value: object) -> int:
    return value if isinstance(value, int) else 0


def code_cells(source: str) -> Iterator[Cell]:
    """Raise ValueError if `source` is not a notebook, or is one for another language."""
    found = _counted_cells(source)
    if language := _get_other_language(json.loads(source)):
        raise ValueError(
            f"it is a notebook for the {language!r} kernel, and only Python notebooks are graded"
        )
    for number, (kind, text, count) in enumerate(found, 1):
        if kind == "code":
            yield as_python(Cell(number, count, re.sub(r"\r\n?", "\n", text)))


def as_python(cell: Cell) -> Cell:
    """Magics become calls of `get_ipython()`. Those that only wrap code give way to it, with lines kept."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        ast.parse(cell.code)
        return cell
    blank = BLANK_START.match(cell.code)[0]  # type: ignore[index]
    above, text = "\n" * blank.count("\n"), cell.code[len(blank) :]
    try:
        code = _transformer().transform_cell(f"%{text}" if WITHOUT_ITS_SIGN.fullmatch(text) else text)
        code = unwrap_timed_lines(code)
        magic = CELL_MAGIC.fullmatch(code)
        name, line, body = ast.literal_eval(magic[1]) if magic else ("", "", "")
    except SyntaxError, ValueError, RuntimeError, IndexError:  # Python will say what is wrong with it.
        return cell
    if name in RUNS_ITS_BODY:
        return as_python(cell._replace(code=f"{above}\n{body}"))
    if name == "timeit":
        return as_python(cell._replace(code=f"{above}\n{body}", is_benchmark=True))
    if name in ("writefile", "file") and (file := SCRIPT.search(line)):
        appends = not {"-a", "--append"}.isdisjoint(line.split())
        return cell._replace(code=f"{above}\n{body}", saved_as=file[1], appends=appends)
    return cell._replace(code=above + code)


def unwrap_timed_lines(code: str) -> str:
    """Replace each call of `%time` or `%prun` in `code` with the statement that it runs."""

    def unwrap(call: re.Match[str]) -> str:
        with suppress(SyntaxError, ValueError):
            if "\n" not in (statement := ast.literal_eval(call[1])):
                return OPTIONS.sub("", statement.strip()) or "pass"
        return call[0]

    return TIMED_LINE.sub(unwrap, code)


@cache
def _transformer() -> Any:
    """Imported without IPython's `__init__`, which would take twenty times as long."""
    is_new = "IPython" not in sys.modules
    if is_new and (spec := importlib.util.find_spec("IPython")):
        sys.modules["IPython"] = importlib.util.module_from_spec(spec)
    try:
        return importlib.import_module("IPython.core.inputtransformer2").TransformerManager()
    finally:
        for name in [name for name in sys.modules if is_new and name.partition(".")[0] == "IPython"]:
            del sys.modules[name]
