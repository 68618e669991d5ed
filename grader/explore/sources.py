"""Reads features and labels from a shipped data set, a CSV file or a MATLAB file."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..tables import Row, Table, fold, is_number, parse_table, read_table
from ..trees.values import Array

SHIPPED = ("iris", "heart", "digits")


@dataclass(frozen=True)
class Source:
    features: list[str]
    X: Array
    target: str
    labels: list[str] | list[float]
    is_test: Array | None = None  # Where the file has its own split.


def read_source(name: str, target: str | None) -> Source:
    path, shipped = Path(name), files("treegrade.data") / f"{Path(name).name}.csv"
    if not path.is_file() and name == path.name and shipped.is_file():
        return _from_table(parse_table(shipped.read_bytes(), name), target)
    if not path.exists():
        raise UserError(f"{name} does not exist. Give a CSV or .mat file, or one of: {', '.join(SHIPPED)}.")
    if path.suffix.lower() != ".mat":
        return _from_table(read_table(path), target)
    if target:
        raise UserError("--target is for CSV files. In a .mat file the labels are yTr and yTe.")
    return _from_matlab(path)


def _from_table(table: Table, target_name: str | None) -> Source:
    target = table.column(target_name) if target_name else len(table.names) - 1
    columns = [column for column in range(len(table.names)) if column != target]
    if not columns or not table.rows:
        raise table.error(table.header, "expected a header, then rows of features with a class in each.")
    if all(is_number(table.names[column]) for column in columns):
        raise table.error(table.header, "it holds numbers, not names. Add a row of column names above it.")
    if "" in table.names:
        problem = f"column {table.positions[table.names.index('')] + 1} has no name. Name it or delete it."
        raise table.error(table.header, problem)
    for row in table.rows:
        if "" in row.cells:
            name = table.names[row.cells.index("")]
            raise table.error(row, f"column {name!r} is empty. Fill it in, or delete the row.")
    for column in columns:
        if not any(is_number(row.cells[column]) for row in table.rows):
            raise table.error(
                table.rows[0],
                f"column {table.names[column]!r} holds text ({table.rows[0].cells[column][:40]!r}), but "
                "features must be numbers. Code it as numbers, delete it, or name it with --target.",
            )
    X = np.array([table.numbers(column) for column in columns], float).T
    return Source([table.names[column] for column in columns], X, table.names[target], _labels(table, target))


def _labels(table: Table, target: int) -> list[str] | list[float]:
    if all(is_number(row.cells[target]) for row in table.rows):
        return [number or 0.0 for number in table.numbers(target)]
    firsts: dict[str, Row] = {}
    for row in table.rows:
        label = row.cells[target]
        first = firsts.setdefault(fold(label).rstrip("."), row)
        if (spelling := first.cells[target]) != label:
            raise table.error(
                row, f"the class {label!r} is {spelling!r} on line {first.line}. Use one spelling."
            )
    return [row.cells[target] for row in table.rows]


def _from_matlab(path: Path) -> Source:
    from scipy.io import loadmat  # Slow to import, and seldom needed.
    from scipy.sparse import issparse

    try:
        variables = loadmat(str(path), variable_names=["xTr", "yTr", "xTe", "yTe"])
    except Exception as error:  # SciPy raises many kinds for a damaged file.
        raise UserError(f"{path} cannot be read. Save it in MATLAB with save('data.mat', '-v7').") from error

    def matrix(name: str) -> Array:
        if name not in variables:
            raise UserError(f"{path} has no {name}. It needs xTr (d x n), yTr (1 x n), xTe and yTe.")
        value = variables[name].toarray() if issparse(variables[name]) else variables[name]
        if (
            value.dtype.kind not in "biuf"
            or value.ndim != 2
            or not value.size
            or not np.isfinite(value).all()
        ):
            raise UserError(f"{path}: {name} must be a matrix of numbers, without NaN or Inf.")
        return np.asarray(value, float)

    def part(suffix: str) -> tuple[Array, Array]:
        x, y = matrix(f"x{suffix}"), matrix(f"y{suffix}")
        if 1 not in y.shape or x.shape[1] != y.size:
            raise UserError(
                f"{path}: x{suffix} is {x.shape[0]} x {x.shape[1]} and y{suffix} is {y.shape[0]} x "
                f"{y.shape[1]}. They must be d x n and 1 x n: a column for each point."
            )
        return x.T, y.ravel()

    (X, y), (test_X, test_y) = part("Tr"), part("Te")
    if X.shape[1] != test_X.shape[1]:
        raise UserError(f"{path}: xTr has {X.shape[1]} features (rows), but xTe has {test_X.shape[1]}.")
    features = [f"x{index}" for index in range(X.shape[1])]
    is_test = np.arange(len(y) + len(test_y)) >= len(y)
    return Source(features, np.vstack([X, test_X]), "yTr", [*y.tolist(), *test_y.tolist()], is_test)
