"""How an ensemble's errors change as trees are added."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .learners import Learners
from .style import panel, short

POINTS = 20  # Each costs an evaluation of all the trees before it.


def curves(learners: Learners, problems: list[str]) -> Figure:
    data, figure = learners.data, Figure(figsize=(10, 4.2), layout="constrained")
    figure.suptitle(f"Error against the number of trees on {short(data.name, 30)}")
    trainers, drawn, highest = {"Forest": learners.forest, "Boosting": learners.boosted}, [], 0.01
    for axes, (name, train) in zip(figure.subplots(1, 2), trainers.items(), strict=True):
        with panel(axes, name, problems):
            model = train()
            size = len(model.value)
            counts = sorted(set(np.geomspace(1, size, POINTS).round().astype(int).tolist()))
            training, test = (
                [model.first(n).error(rows) for n in counts] for rows in (data.train, data.test)
            )
            axes.plot(counts, training, "o--", markersize=4, label="Training error", clip_on=False)
            axes.plot(counts, test, "s-", markersize=4, label="Test error", clip_on=False)
            axes.set(xlabel="Number of trees", ylabel="Error", xlim=(0, size + 1))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.grid(color="0.9")
            axes.legend()
            if size < learners.trees:
                axes.set_title(f"{name}: stopped after {size} of {learners.trees} trees")
            drawn.append(axes)
            highest = max(highest, *training, *test)
    for axes in drawn:
        axes.set_ylim(0, 1.25 * highest)  # One scale, with room for the legend.
    return figure
