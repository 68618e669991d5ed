"""The table that `tictoc` prints."""

from collections.abc import Iterator

from .code import Unavailable
from .learners import Learners

ROW = "{:<13}{:>14}{:>13}{:>16}"


def comparison(learners: Learners) -> Iterator[str]:
    """Line by line, as a slow learner may take a while."""
    data = learners.data
    growing, held_out = learners.pruning_split()
    yield f"{data}\n"
    yield ROW.format("Learner", "Training error", "Test error", "Training time")
    for name, train in learners.by_name().items():
        try:
            model = train()
            errors = (f"{model.error(rows):.1%}" for rows in (data.train, data.test))
            yield ROW.format(name, *errors, f"{model.seconds:.3f} s")
        except Unavailable as reason:
            yield f"{name:<13}{reason}"
    yield f"\nThe pruned tree grows on {len(growing):,} training rows; the other {len(held_out):,} prune it."
    yield f"The ensembles have up to {learners.trees} trees. Boosted trees have depth {learners.depth}."
