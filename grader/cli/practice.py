"""The practice that the `concepts` pack also holds."""

from ..assignments.concepts.practice.command import practice

__all__ = ["practice"]
