"""Runs the checks: a submission exercise by exercise, so that one mistake costs once."""
