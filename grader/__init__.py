"""An autograder and exercise checker for decision-tree homework."""

__version__ = "0.2.0"
