"""The exercise of `split_score` and `fit_own`."""
