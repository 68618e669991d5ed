"""The exercise of `fit`."""
