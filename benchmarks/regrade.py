"""A class's first `batch`, beside a regrade after each of a few small changes. Linux only, on one core.

The class is the independent solutions in `solutions/`. Each regrade must write the grades of a clean run.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from peer import SOLUTIONS, cost

from treegrade.staff.course.built_in import reference_folder
from treegrade.version import package_files

BESIDES = "answers.py", "cart.py", "grow.py"  # The rest of the 100 points, from the reference.


def write_class(folder: Path, size: int) -> None:
    for number in range(size):
        student = shutil.copytree(SOLUTIONS[number % len(SOLUTIONS)], folder / f"class/fictional{number:03}")
        for name in BESIDES:
            shutil.copy(reference_folder("ensembles") / name, student)


def install(folder: Path) -> None:
    """A copy of the package, which a change may edit."""
    for name, data in package_files().items():
        (path := folder / "treegrade" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "treegrade"], check=True)


def resubmit(function: str) -> Callable[[Path], None]:
    """Everyone hands in the next solution's version of it."""

    def change(folder: Path) -> None:
        for number, student in enumerate(sorted((folder / "class").iterdir()), 1):
            shutil.copy(SOLUTIONS[number % len(SOLUTIONS)] / f"{function}.py", student)

    return change


def edit(path: str) -> Callable[[Path], None]:
    def change(folder: Path) -> None:
        with (folder / "treegrade" / path).open("a") as file:
            file.write("\nMENDED = True\n")

    return change


CHANGES = {
    "nothing": lambda folder: None,
    "a page of treegrade": edit("views/html.py"),
    "everyone's evalboost": resubmit("evalboost"),
    "everyone's prunetree": resubmit("prunetree"),
    "everyone's evaltree": resubmit("evaltree"),
    "a check of prunetree": edit("assignments/ensembles/pruning/checks.py"),
    "a check of forest": edit("assignments/ensembles/forest/checks.py"),
}


def batch(folder: Path, out: str, options: list[str]) -> tuple[float, float]:
    """Wall and CPU seconds."""
    command = [sys.executable, "-m", "treegrade", "batch", "class", "--out", out, *options]
    used = cost(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))
    return used.wall, used.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=len(SOLUTIONS), help="Submissions in the class.")
    parser.add_argument("--only", help="Exercises, as `batch` takes them.")
    arguments = parser.parse_args()
    options = ["--only", arguments.only] if arguments.only else []
    with tempfile.TemporaryDirectory() as name:
        install(folder := Path(name))
        write_class(folder, arguments.size)
        wall, cpu = first = batch(folder, "out", options)
        print(f"{'Changed':24} wall (s)  CPU (s)  of the first: wall   CPU")
        print(f"{'(first run)':24} {wall:8.2f} {cpu:8.2f}")
        for title, change in CHANGES.items():
            change(folder)
            wall, cpu = batch(folder, "out", options)
            print(f"{title:24} {wall:8.2f} {cpu:8.2f} {wall / first[0]:19.0%} {cpu / first[1]:5.0%}")
        batch(folder, "clean", options)
        if (folder / "out/grades.csv").read_bytes() != (folder / "clean/grades.csv").read_bytes():
            sys.exit("The regrades ended with other grades than a clean run.")


if __name__ == "__main__":
    main()
