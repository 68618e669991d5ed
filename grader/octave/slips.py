"""Slips that beginners make in any MATLAB function. They are named if the exercise knows no better cause."""

import re

from ..engine.feedback.rules import DiagnosisRules
from ..engine.results import Fault

RULES = DiagnosisRules[Fault]()
rule = RULES.add

# As Octave words them. Version 6 has the second wording of a bad index.
BAD_INDEX = re.compile(r"\(([-\d.e+_,]+)\): (?:subscripts must be|out of bound; value)")
BAD_COUNT = re.compile(r"conversion of -?\d+\.\d+ to \w+ value failed")
SHAPES = re.compile(
    r"(.*?)(?:nonconformant arguments|dimensions mismatch) \(.*?(\d+)x(\d+)\D.*?(\d+)x(\d+)\)"
)


def _error(fault: Fault) -> str:
    return str(fault.params.get("detail")) if fault.code == "raised" else ""


def _indices(fault: Fault) -> list[str]:
    return found[1].split(",") if (found := BAD_INDEX.search(_error(fault))) else []


@rule(
    "output-never-assigned",
    "A function returns the variable that its first line names, as in `function T = ...`. "
    "Assign that very name, on every path.",
)
def output_never_assigned(fault: Fault) -> object:
    return fault.code == "no-output"


@rule("float-as-index", "An index or a size must be a whole number, and this one has a fraction.")
def float_as_index(fault: Fault) -> object:
    return BAD_COUNT.search(_error(fault)) or any("." in index for index in _indices(fault))


@rule(
    "index-zero",
    "An index is 0 there, and MATLAB counts from 1. If that 0 stands for 'none', test for it first.",
)
def index_zero(fault: Fault) -> object:
    return "0" in _indices(fault)


@rule(
    "missing-transpose",
    "The two sizes would fit if one side were turned. Transpose it with ', "
    "or use .* if you meant to multiply entry by entry.",
)
def missing_transpose(fault: Fault) -> object:
    if not (found := SHAPES.match(_error(fault))):
        return False
    rows, columns, other_rows, other_columns = found.groups()[1:]
    if found[1].startswith("operator *"):
        return (rows, columns) == (other_rows, other_columns)
    if found[1].startswith("horizontal"):
        return other_rows == "1" != rows == other_columns or rows == "1" != columns == other_rows
    if found[1].startswith("vertical"):
        return other_columns == "1" != columns == other_rows or columns == "1" != rows == other_columns
    return (rows, columns) == (other_columns, other_rows)


@rule("cell-for-contents", "Round brackets give a cell. Its contents need curly ones, as in C{i}.")
def cell_for_contents(fault: Fault) -> object:
    return re.search(r"not implemented for .*'cell'|wrong type argument 'cell", _error(fault))


@rule("undefined-name", "It has no value at that point. Check its spelling, and that every path sets it.")
def undefined_name(fault: Fault) -> object:
    return re.fullmatch(r"'\w+' undefined", _error(fault))
