"""Trees worked by hand: induction, pruning and regression, typed into an answers file."""
