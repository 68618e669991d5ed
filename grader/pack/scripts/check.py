"""Checks your homework. This is the course's file: an update replaces it.

In a terminal:  python check.py --help
In a notebook:  from check import check; check("EXERCISE")
"""

# Older Pythons must be able to parse this file, so that they reach the version check.
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

if sys.version_info < (3, 15):
    sys.exit(
        f"This homework needs Python 3.15 or later, but {sys.executable} is Python {sys.version.split()[0]}. "
        "Install Python 3.15, and run this command with it."
    )

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER / "course"))  # The pack's own checker comes before any installed one.


def check(*exercises: str | Callable[..., object]) -> None:
    """Check the functions as this notebook now defines them: those given or named, or all."""
    from treegrade.pack import notebook

    notebook.check(FOLDER, *(getattr(each, "__name__", str(each)) for each in exercises))


def run(command: str) -> None:
    """Run one of the course's commands, given as `module:name`, on this folder."""
    import pkgutil

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are tiny; more threads only spin.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe's encoding may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        pkgutil.resolve_name(command).main(obj=FOLDER)
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("treegrade"):
            sys.exit("The course folder is not whole. Unpack the pack again, and copy your files into it.")
        sys.exit(f"{error}. Run: {Path(sys.executable).stem} -m pip install -r requirements.txt")


if __name__ == "__main__":
    run("treegrade.pack.command:main")
