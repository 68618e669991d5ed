"""The exercise of `generate`."""
