"""Names the checks that are installed, so that a pack and a report can be told to be out of date."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from . import __version__
from .files import read_folder

PACKAGE = Path(__file__).parent
STAMP = "VERSION"  # A pack holds only part of the package, so it carries the version of the whole.
PARTS = ("data", "reference", "student_template")  # Inside the package in a wheel; beside it in a checkout.
SHIPPED = (".py", ".m", ".md", ".txt", ".csv", ".toml", ".html", ".css", ".js", ".sh")  # See pyproject.toml.


def package_files() -> dict[str, bytes]:
    """All that a wheel holds, by its path there, with the line ends that Git may have changed undone."""
    folders = {"": PACKAGE} | {f"{part}/": Path(str(files(f"treegrade.{part}"))) for part in PARTS}
    return {
        under + name: data.replace(b"\r\n", b"\n")
        for under, folder in folders.items()
        for name, data in read_folder(folder, SHIPPED)
    }


@cache
def checks_version() -> str:
    if (PACKAGE / STAMP).exists():
        return (PACKAGE / STAMP).read_text().strip()
    digest = hashlib.sha256()
    for name, data in sorted(package_files().items()):
        digest.update(f"{name}\0{len(data)}\0".encode() + data)
    return f"{__version__}+{digest.hexdigest()[:8]}"
