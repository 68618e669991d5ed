"""Which folders may take a batch's output."""

from collections.abc import Iterable
from pathlib import Path

from ...errors import UserError

RESULTS = "results"
JOURNAL = f"{RESULTS}/.written"
OURS = ("index.html", "grades.csv", "feedback.zip", "upload", "reports", "feedback", "answers", "similarity")


def is_output(path: Path) -> bool:
    return any((path / RESULTS / name).exists() for name in (".lock", ".written", ".scores.json"))


def require_apart(out: Path, download: Path, inputs: Iterable[Path]) -> None:
    """Refuses a folder whose files would be mistaken for ours, or ours for students'."""
    for given in (download, *inputs):
        if any(given.resolve().is_relative_to((out / name).resolve()) for name in (*OURS, RESULTS)):
            raise UserError(f"{given} lies among the files that a batch writes. Move it out of {out}.")
    if out.resolve() == download.resolve():
        raise UserError(f"{out} holds the submissions. Choose another folder for --out.")
    if not is_output(out):
        is_within = out.resolve().is_relative_to(download.resolve())
        taken = out if is_within else out / RESULTS
        if taken.exists() and (not taken.is_dir() or any(taken.iterdir())):
            raise UserError(f"{taken} exists, and no batch wrote it. Choose another folder for --out.")
