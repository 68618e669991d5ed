"""What each learner predicts over the plane of two features."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..trees.values import Array
from .data import Data, Rows
from .learners import Learners, Model
from .style import class_colour, panel, short, tint

CELLS = 120  # Along each axis.
MARKERS = "o^sDvP*X<>"


def telling_features(rows: Rows) -> list[int]:
    """The two features in which the classes explain the largest share of the variance."""
    groups = [rows.X[rows.y == label] for label in np.unique(rows.y)]
    between = sum(len(group) * (group.mean(0) - rows.X.mean(0)) ** 2 for group in groups)
    share = between / np.where(np.ptp(rows.X, axis=0) > 0, rows.X.var(0), np.inf)
    return sorted(np.argsort(-share, kind="stable")[:2].tolist())


def regions(learners: Learners, features: list[int], problems: list[str]) -> Figure:
    """The learners are trained afresh on these features, so that the picture is all that they know."""
    data = learners.data.over(features)
    figure = Figure(figsize=(10, 8.5), layout="constrained")
    figure.suptitle(f"Decision regions on {short(data.name, 30)}, learnt from the features shown")
    trainers = replace(learners, data=data).by_name()
    for axes, (name, train) in zip(figure.subplots(2, 2).flat, trainers.items(), strict=True):
        with panel(axes, name, problems):
            model = train()
            error = model.error(data.test)
            _draw(axes, model, data)
            axes.set_title(f"{name}: test error {error:.1%}")
    keys = [
        Line2D([], [], linestyle="", marker=_marker(label), color=class_colour(label, len(data.classes)))
        for label in range(1, len(data.classes) + 1)
    ]
    names, title = [short(name) for name in data.classes], "Class (filled: training rows; hollow: test rows)"
    if any(map(_is_coded, np.vstack([data.train.X, data.test.X]).T)):
        title += "\nPoints are spread a little around whole numbers."
    figure.legend(keys, names, title=title, loc="outside lower center", ncols=5, frameon=False)
    return figure


def _draw(axes: Axes, model: Model, data: Data) -> None:
    classes, is_flat = len(data.classes), len(data.features) == 1
    everything = np.vstack([data.train.X, data.test.X])
    edges = [_edges(values) for values in everything.T]
    grid = np.meshgrid(*((each[1:] + each[:-1]) / 2 for each in edges))
    labels, cells = np.unique(
        model.predict(np.column_stack([each.ravel() for each in grid])), return_inverse=True
    )
    image = np.array([tint(class_colour(label, classes)) for label in labels.tolist()])[cells]
    # A single feature is plotted against the class.
    bottom, top = (0.5, classes + 0.5) if is_flat else edges[1][[0, -1]]
    extent = edges[0][0], edges[0][-1], bottom, top
    axes.imshow(
        image.reshape(-1, CELLS, 3), extent=extent, origin="lower", aspect="auto", interpolation="nearest"
    )
    size = 26 if len(data.train) < 500 else 10
    rng, reach = np.random.default_rng(0), np.array([0.3 * _is_coded(values) for values in everything.T])
    for label in range(1, classes + 1):
        colour = class_colour(label, classes)
        for rows, fill in (data.test, "white"), (data.train, colour):
            X = rows.X[rows.y == label]
            X = X + reach * rng.uniform(-1, 1, X.shape)
            heights = np.full(len(X), label) if is_flat else X[:, 1]
            axes.scatter(X[:, 0], heights, size, marker=_marker(label), facecolor=fill, edgecolor=colour)
    axes.set(xlabel=short(data.features[0], 50), ylabel="" if is_flat else short(data.features[1], 40))
    if is_flat:
        axes.set_yticks(range(1, classes + 1), [short(name) for name in data.classes])


def _is_coded(values: Array) -> bool:
    """Whether a feature takes a few whole numbers, so that its points would hide one another."""
    return bool(np.ptp(values) <= 20 and (values == values.round()).all())


def _edges(values: Array) -> Array:
    margin = 0.5 if _is_coded(values) else 0.05 * float(np.ptp(values)) or 0.5
    return np.linspace(float(values.min()) - margin, float(values.max()) + margin, CELLS + 1)


def _marker(label: int) -> str:
    return MARKERS[(label - 1) % len(MARKERS)]
