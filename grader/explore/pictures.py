"""Writes the files of `visual`."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from ..errors import UserError
from ..outputs import write_output
from .curves import curves
from .data import choose
from .diagram import diagram
from .learners import Learners
from .regions import regions, telling_features


def write_pictures(learners: Learners, out: Path, features: Sequence[str], leaves: int) -> Iterator[str]:
    """Yields a line for each file, and one for each panel that could not be drawn."""
    data, growing = learners.data, learners.pruning_split()[0]
    plane = choose(features, data.features, "feature") or telling_features(data.train)
    if features and len(plane) != 2:
        raise UserError("--features takes two different names, with a comma between them.")
    pictures: dict[str, Callable[[list[str]], Figure]] = {
        "tree.png": partial(diagram, "Tree", learners.tree, data, data.train, leaves),
        "pruned.png": partial(diagram, "Pruned tree", learners.pruned, data, growing, leaves),
        "regions.png": partial(regions, learners, plane),
        "errors.png": partial(curves, learners),
    }
    yield str(data)
    for name, draw in pictures.items():
        problems: list[str] = []
        # A $ in a name is no formula.
        with rc_context({"text.parse_math": False}), warnings.catch_warnings(record=True) as warned:
            draw(problems).savefig(picture := io.BytesIO(), format="png", dpi=120)
        write_output(out / name, picture.getvalue())
        if any("missing from" in str(warning.message) for warning in warned):
            problems.append("The font lacks some letters. Set font.family in your matplotlibrc.")
        yield f"Wrote {out / name}"
        yield from (f"  {problem}" for problem in problems)
