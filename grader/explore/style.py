"""What the pictures share."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from .code import Unavailable

Colour = tuple[float, float, float]
COLOURS = [
    to_rgb(colour) for colour in [*map(colormaps["tab10"], range(10)), *map(colormaps["tab20b"], range(20))]
]
GREY: Colour = (0.6, 0.6, 0.6)


def class_colour(label: float, classes: int) -> Colour:
    """Grey for a prediction that is no class."""
    return COLOURS[int(label) - 1] if label in range(1, classes + 1) else GREY


def tint(colour: Colour, strength: float = 0.25) -> Colour:
    red, green, blue = (1 - strength * (1 - part) for part in colour)
    return red, green, blue


def short(name: str, width: int = 22) -> str:
    """Cut in the middle, as long names often differ only at one end."""
    return name if len(name) <= width else f"{name[: width // 2]}…{name[1 - width // 2 :]}"


@contextmanager
def panel(axes: Axes, title: str, problems: list[str]) -> Iterator[None]:
    """If the panel cannot be drawn, it shows why, and `problems` gains that line."""
    axes.set_title(title)
    try:
        yield
    except Unavailable as reason:
        problems.append(f"{title}: {reason}")
        axes.set(xticks=[], yticks=[], facecolor="0.96")
        message = textwrap.fill(str(reason), 44, max_lines=10)
        axes.text(0.5, 0.5, message, ha="center", va="center", transform=axes.transAxes)
