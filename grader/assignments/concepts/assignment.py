"""The assignment as students can check it: the form of each answer, and no key."""

from ...engine.checks import Assignment
from .asking import TEMPLATE
from .sheet import exercises

ASSIGNMENT = Assignment("concepts", "Decision tree concepts", exercises(), given=(TEMPLATE / "practice.py",))
