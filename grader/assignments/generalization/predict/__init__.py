"""The exercise of `predict`."""
