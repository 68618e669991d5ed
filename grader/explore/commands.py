"""The two commands. They run the code in the folder given as click's `obj`, or else the reference.

Imports are lazy, so that `--help` answers at once.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

lazy from .code import open_code
lazy from .comparison import comparison
lazy from .data import load_data
lazy from .learners import Learners
lazy from .pictures import write_pictures


def _names(context: click.Context, option: click.Parameter, text: str | None) -> list[str]:
    return [name.strip() for name in (text or "").split(",") if name.strip()]


def _number(name: str, default: int, least: int, most: int, meaning: str) -> Callable[[Any], Any]:
    kind = click.IntRange(least, most)
    return click.option(name, type=kind, default=default, metavar="N", show_default=True, help=meaning)


def _shared_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.argument("data", required=False),
        click.option("--target", metavar="COLUMN", help="The CSV column of classes.  [default: the last]"),
        click.option("--classes", metavar="A,B,...", callback=_names, help="Keep only these classes."),
        _number("--trees", 50, 1, 1000, "Trees in the forest, and rounds of boosting."),
        _number("--depth", 2, 1, 60, "Depth of each boosted tree."),
        click.option("--multiclass", is_flag=True, help="Boost over more than two classes with your SAMME."),
        _number("--seed", 0, 0, 999_999_999, "Fixes the split of the rows and the forest's draws."),
        _number("--seconds", 60, 1, 3600, "CPU time after which a call is stopped."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@contextmanager
def _learners(
    data: str | None,
    target: str | None,
    classes: list[str],
    trees: int,
    depth: int,
    multiclass: bool,
    seed: int,
    seconds: int,
) -> Iterator[Learners]:
    folder, loaded = click.get_current_context().obj, load_data(data, target, classes, seed)
    with open_code(folder, seed, seconds) as code:
        yield Learners(code, loaded, trees, depth, multiclass or folder is None, seed)


@click.command()
@_shared_options
def tictoc(**options: Any) -> None:
    """Compare the errors and times of four learners.

    They are a tree, a pruned tree, a forest and boosting.

    DATA is iris, heart, digits, a CSV file or a .mat file. The default is two species of iris.
    """
    with _learners(**options) as learners:
        for line in comparison(learners):
            click.echo(line)


@click.command()
@_shared_options
@click.option("--features", metavar="A,B", callback=_names, help="The axes of the decision regions.")
@_number("--leaves", 12, 2, 64, "Fold a diagram to this many ends.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="pictures",
    show_default=True,
    help="The folder for the pictures.",
)
def visual(out: Path, features: list[str], leaves: int, **options: Any) -> None:
    """Draw trees, decision regions and error curves.

    DATA is iris, heart, digits, a CSV file or a .mat file. The default is two species of iris.
    """
    with _learners(**options) as learners:
        for line in write_pictures(learners, out, features, leaves):
            click.echo(line)
