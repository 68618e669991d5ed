"""The exercise of `gap_curve`."""
