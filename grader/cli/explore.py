"""The student pack's two commands, which run the reference here."""

from ..explore.commands import tictoc, visual

__all__ = ["tictoc", "visual"]
