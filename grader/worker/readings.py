"""The ways in which a submission is loaded. An exercise keeps the best score that any of them gives."""

from enum import StrEnum


class Reading(StrEnum):
    """Each is tried only if an exercise has failed in those before it, and only if it could differ."""

    QUICK = "quick"  # Leaves out what no graded function refers to, and draws nothing.
    WHOLE = "whole"  # As `import` runs a file, and "Run all" a notebook.
    AS_RUN = "as-run"  # Files as scripts, from the submission's folder. Cells in the order that they ran.
