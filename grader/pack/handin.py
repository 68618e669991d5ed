"""Builds the zip to hand in."""

from collections.abc import Sequence
from pathlib import Path

from ..engine.results import Outcome, Report
from ..engine.submission import Submission
from ..errors import UserError
from ..intake.selection import is_document
from ..partners import partners_in
from .archive import write_zip
from .contents import Manifest, digest
from .work import HAND_IN


def build(folder: Path, work: Submission, report: Report, marked: Sequence[str]) -> list[str]:
    """Unfinished work may be handed in, but not with a partner who would go without a grade.

    `marked` are the exercises for which staff read prose.
    """
    partners = partners_in(work.files)
    if partners.problems:
        raise UserError(f"{' '.join(partners.problems)} Mend that, and run this again. No zip was written.")
    # From the disk where possible, since a notebook was read without its outputs.
    names = [*work.files, *filter(is_document, work.unread), *work.unread_code]
    on_disk = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    manifest = Manifest.of(folder) or Manifest(report.assignment, {}, {})
    # A file of the course's that was edited stays in, as it may hold the student's work.
    files = {
        name: data
        for name, data in {**work.data, **work.files, **on_disk}.items()
        if manifest.course.get(name) != digest(data)
    }
    files |= {name: data for name, data in work.pack_edits.items() if is_document(name)}
    write_zip(folder / HAND_IN, files)
    lines = [f"Files: {', '.join(sorted(files))}", f"Partners: {', '.join(partners.names) or 'none'}"]
    if left := [exercise.name for exercise in report.exercises if exercise.outcome is not Outcome.PASSED]:
        lines.append(f"Not passing yet: {', '.join(left)}")
    if marked and all(manifest.stubs.get(name) == digest(files[name]) for name in filter(is_document, files)):
        lines.append(f"written.md is still blank. Staff look there for {', '.join(marked)}.")
    return [*lines, f"Next: hand in {folder / HAND_IN}"]
