"""Slips that beginners make in any Python exercise. They are named if the exercise knows no better cause."""

import re

from ..results import Fault
from .rules import DiagnosisRules

RULES = DiagnosisRules[Fault]()
rule = RULES.add

# As Python and NumPy word it.
NO_INTEGER = re.compile(
    r"only integers, slices|arrays used as indices must be of integer|slice indices must be integers"
    r"|indices must be integers or slices, not (numpy\.)?float"
    r"|float\d*' object cannot be interpreted as an integer"
)


@rule(
    "float-as-index",
    "An index or a count must be an integer. A number read from a float array, or made with /, is a float "
    "even when it is whole. Use int(...) or //.",
)
def float_as_index(fault: Fault) -> object:
    return fault.code == "raised" and NO_INTEGER.search(str(fault.params.get("detail")))


@rule(
    "print-for-return",
    "It printed something, and returned None. `print` shows a value; `return` hands it back.",
)
def print_for_return(fault: Fault) -> object:
    return fault.got == "None" and fault.printed


@rule("missing-return", "It returned None, as a function does that ends without `return` and a value.")
def missing_return(fault: Fault) -> object:
    return fault.got == "None" and fault.call
