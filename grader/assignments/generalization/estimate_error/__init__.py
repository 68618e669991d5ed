"""The exercise of `estimate_error`."""
