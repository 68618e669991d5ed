"""Runs parts 3, 5 and 6 with this folder's files and notebooks. See: python experiment.py --help

This is the course's file: an update replaces it, and grading ignores it.
"""

import io
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

if (Path(__file__).parent / "course").is_dir():
    import check  # noqa: F401  It checks the Python version, and puts the pack's treegrade on the path.

import click
from matplotlib.figure import Figure

FOLDER = Path(__file__).resolve().parent
SIZES = [10, 20, 30, 50, 100, 200, 500, 1000]
LEARNERS = {"information gain": "fit", "own measure": "fit_own"}
COUNT = click.IntRange(min=1)
IS_PACK = (FOLDER / "course").is_dir()
# Outside a pack, each function is in the file that was meant for it.
FILES = [] if IS_PACK else ["generate", "fit", "estimate_error", "gap_curve", "own_measure"]
MODULES = [import_module(file) for file in FILES]


def finder() -> Callable[[str], Any]:
    """Gives each function by its name. In a pack that is the one which check.py checks, wherever it is."""
    if not IS_PACK:
        return lambda name: next(getattr(each, name) for each in MODULES if hasattr(each, name))
    from treegrade.pack.functions import functions_in

    return functions_in(FOLDER)


def outline(T: Any, column: int = 0, indent: str = "") -> Iterator[str]:
    prediction, feature, _, left, right, _ = (row[column] for row in T)
    if not left:
        yield f"{indent}Y = {prediction:g}"
        return
    for value, child in enumerate((left, right)):
        yield f"{indent}X{int(feature) + 1} = {value}:"
        yield from outline(T, int(child), indent + "|   ")


def show_tree(find: Callable[[str], Any], n: int) -> None:
    generate, fit, estimate_error = map(find, ("generate", "fit", "estimate_error"))
    T, training_error = fit(*generate(4, 30))
    click.echo("A tree for k = 4, m = 30")
    click.echo("\n".join(outline(T)))
    click.echo(f"Training error {training_error:.3f}, estimated true error {estimate_error(T, 4, n):.3f}")


def plot(curves: dict[str, list[float]], repeats: int, path: Path) -> None:
    from treegrade.outputs import write_output

    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.plot(SIZES, curve, "o-", label=name)
    axes.set(xscale="log", xlabel="Training examples, m", ylabel="Mean |training error - true error|")
    axes.set(title=f"k = 10, {repeats} training sets for each m", ylim=(0, None))
    axes.set_xticks(SIZES, list(map(str, SIZES)))
    axes.grid(color="0.9")
    axes.legend()
    try:
        figure.savefig(picture := io.BytesIO(), format=path.suffix[1:] or "png")
    except ValueError as error:
        raise click.ClickException(f"{path} cannot be written: {error}") from error
    write_output(path, picture.getvalue())


@click.command()
@click.option("--repeats", type=COUNT, default=50, show_default=True, help="Training sets for each m.")
@click.option("--fresh", type=COUNT, default=2000, show_default=True, help="Examples for each estimate.")
@click.option("--out", type=Path, default="gap.png", show_default=True, help="Where the plot goes.")
def main(repeats: int, fresh: int, out: Path) -> None:
    """Print a tree for k = 4, then print and plot the gap against m for k = 10, under both measures."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe's encoding may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    curves, find = {}, finder()
    try:
        show_tree(find, fresh)
        click.echo(f"\n{'The gap at k = 10, m =':<22}" + "".join(f"{m:>7}" for m in SIZES))
        for name, learner in LEARNERS.items():
            curves[name] = find("gap_curve")(10, SIZES, repeats, fresh, find(learner))
            click.echo(f"{name:<22}" + "".join(f"{gap:7.3f}" for gap in curves[name]))
    except NotImplementedError:
        click.echo("The rest needs a function that is not written yet. Run: python check.py")
    if curves:
        plot(curves, repeats, out)
        click.echo(f"The plot is in {out}.")


if __name__ == "__main__":
    main()
