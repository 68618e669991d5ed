"""Runs an autograder zip's own code and course file on one submission, in a temporary copy of the layout."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from textwrap import indent
from typing import Any

from ...errors import UserError
from ...intake.entries import DAMAGE, Entry, check_count, folder_entries, plain_name, zip_entries
from ...intake.limits import MAX_ARCHIVE, MAX_UNPACKED, MB, Unreadable
from ...views.wording import plain
from .build import ASSIGNMENT_FILE, is_autograder
from .run import METADATA, OURS, RESULTS

CONCEALED = {
    "after_due_date": "What the student also sees after the due date",
    "after_published": "What the student also sees once grades are published",
    "hidden": "What only staff see",
}


@dataclass(frozen=True)
class Rehearsal:
    results: dict[str, Any]  # Empty if none were written.
    log: str
    failed: bool

    def describe(self) -> str:
        return plain("\n".join(self._lines()))

    def _lines(self) -> Iterator[str]:
        tests, usual = self.results.get("tests", []), self.results.get("visibility", "visible")
        groups = {
            visibility: [test for test in tests if test.get("visibility", usual) == visibility]
            for visibility in ("visible", *CONCEALED)
        }
        score = f"Score: {self.results.get('score', 'none')}"
        yield "== What the student sees at once =="
        yield score if groups["visible"] == tests else "No total, as some tests are concealed."
        yield self.results.get("output", "")
        yield from self._tests(groups["visible"])
        for visibility, heading in CONCEALED.items():
            if groups[visibility]:
                yield f"\n== {heading} =="
                yield from self._tests(groups[visibility])
        yield f"\n== For staff, who see all of the above ==\n{score}"
        for entry in self.results.get("leaderboard", []):
            yield f"Leaderboard, {entry['name']}: {entry['value']}"
        yield self.log.rstrip()

    def _tests(self, tests: Iterable[dict[str, Any]]) -> Iterator[str]:
        for test in tests:
            points = f"{test['score']:g}/{test['max_score']:g}" if "max_score" in test else test.get("status")
            yield f"{test.get('number', '')} {test.get('name', '')} ({points})".strip()
            if output := test.get("output"):
                yield indent(output, "    ")


def rehearse(autograder: Path, submission: Path, trusted: bool = False, sandbox: str = "auto") -> Rehearsal:
    """The scripts need root and change the machine, so our own Python and libraries stand in for them."""
    if not is_autograder(autograder):
        raise UserError(
            f"{autograder} is not an autograder that treegrade wrote. Write one first, without --rehearse."
        )
    with tempfile.TemporaryDirectory(prefix="treegrade-") as folder:
        root = Path(folder)
        try:
            with zipfile.ZipFile(autograder) as archive:
                archive.extractall(root / "source")
        except DAMAGE as error:
            raise UserError(f"{autograder} is damaged. Write it again.") from error
        hand_in(submission, root)
        assignment = (root / "source" / ASSIGNMENT_FILE).read_text().strip()
        run = subprocess.run(
            [
                sys.executable,
                "-m",
                "treegrade.staff.gradescope",
                folder,
                assignment,
                *["--trusted"] * trusted,
                *["--sandbox", sandbox] * (sandbox != "auto"),  # A zip of 0.1.0 lacks the option.
            ],
            cwd=root,
            env=os.environ | {"PYTHONPATH": str(root / "source"), "PYTHONUTF8": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        file = root / RESULTS
        results = json.loads(file.read_bytes()) if file.exists() else {}
    failed = run.returncode != 0 or not results or OURS in results.get("output", "")
    return Rehearsal(results, run.stdout.decode(errors="replace"), failed)


def hand_in(submission: Path, root: Path) -> None:
    """As Gradescope does before each run: only bytes are copied, and a zip arrives unpacked."""
    for name in ("submission", "results"):
        (root / name).mkdir()
    (root / METADATA).write_text(json.dumps(sample_metadata()))
    room = MAX_UNPACKED
    try:
        for count, entry in enumerate(_uploaded(submission), 1):
            check_count(count)
            copy = root / "submission" / plain_name(entry.name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("wb") as file:
                for chunk in entry.chunks():
                    if (room := room - file.write(chunk)) < 0:
                        raise Unreadable(f"it holds more than {MAX_UNPACKED // MB} MB")
    except (OSError, Unreadable) as error:
        raise UserError(f"{submission} cannot be read: {getattr(error, 'strerror', error)}.") from error


def sample_metadata() -> dict[str, Any]:
    """A fictional student's first submission, handed in now."""
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    dates = {"release_date": now, "due_date": now, "late_due_date": None}
    student = {"id": 1, "name": "Fictional Student", "email": "fictional@example.edu", "sid": ""}
    assignment = {"id": 1, "course_id": 1, "title": "Rehearsal", "total_points": "100.0"}
    return {
        "id": 1,
        "created_at": now,
        "submission_method": "upload",
        "assignment": {**assignment, **dates, "group_submission": False, "group_size": None},
        "users": [{**student, "assignment": dates}],
        "previous_submissions": [],
    }


def _uploaded(submission: Path) -> Iterable[Entry]:
    if submission.is_dir():
        return folder_entries(submission)
    if not submission.is_file():
        raise Unreadable("there is no such file or folder")
    if submission.suffix.lower() != ".zip":
        return [Entry(submission.name, lambda: submission.open("rb"))]
    if submission.stat().st_size > MAX_ARCHIVE:
        raise Unreadable(f"it is larger than {MAX_ARCHIVE // MB} MB")
    return [entry for entry in zip_entries(submission.read_bytes()) if not entry.name.endswith(("/", "\\"))]
