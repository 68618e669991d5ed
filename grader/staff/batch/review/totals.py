"""Keeps the totals, the gradebook and the feedback in step with the sheets."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ....errors import UserError
from ..collected import CLASS
from ..history import History
from ..marking.sheets import stamps
from .marker import Marker

PAUSE = 2  # Seconds without a change, after which the grades are counted again.
LONGEST_WAIT = 60  # For a marker who never pauses.


@dataclass(frozen=True)
class TotalsStatus:
    message: str
    failure: str = ""  # A short label, if saved marks will not reach the totals or the gradebook.


class Totals:
    """Counting takes seconds in a large class, so another process does it."""

    def __init__(self, marker: Marker) -> None:
        self.marker, self.out, self.problem = marker, marker.out, ""
        self._counted: object = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)

    def __enter__(self) -> Totals:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        self._thread.join()
        if self.problem or self._inputs() != self._counted:
            self._count()

    def get_status(self) -> TotalsStatus:
        if self.problem or not (self._thread.is_alive() or self._stop.is_set()):
            problem = self.problem or "The recount has stopped. Start `treegrade review` again."
            return TotalsStatus(f"Marks are saved, but the totals do not follow: {problem}", "Totals stopped")
        is_current, worklist = self._inputs() == self._counted, self.marker.room().graded.worklist
        if worklist.gradebook_problem:
            return TotalsStatus(f"No gradebook was written. {worklist.gradebook_problem}", "No gradebook")
        if not is_current:
            return TotalsStatus("The totals will follow in a moment.")
        if worklist.has_gradebook:
            return TotalsStatus("The totals, the gradebook and the feedback are up to date.")
        return TotalsStatus("The totals and the feedback are up to date. No gradebook was written.")

    def _inputs(self) -> object:
        course = batch_time = None
        with suppress(UserError, OSError):  # Counting tells of these.
            batch_time = (self.out / CLASS).stat().st_mtime_ns
            history = History.of(self.out)
            file = history and history.course_file(self.out)
            course = file and file.read_bytes()
        return stamps(self.out / "marks"), course, batch_time

    def _follow(self) -> None:
        last, since = self._inputs(), time.monotonic()
        self._count()
        while not self._stop.wait(PAUSE):
            before, last = last, self._inputs()
            is_overdue = time.monotonic() - since > LONGEST_WAIT
            if last == self._counted and not self.problem:
                since = time.monotonic()
            elif is_overdue or last == before != self._counted:
                self._count()
                since = time.monotonic()

    def _count(self) -> None:
        inputs = self._inputs()
        done = subprocess.run(
            [sys.executable, "-m", f"{__package__}.count", self.out.resolve()],
            cwd=Path(__file__).parent,  # Python imports from there, so it must not be among students' files.
            env={**os.environ, "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,  # Ctrl-C is for the server, which then waits for this.
        )
        said = done.stderr.strip().splitlines() or ["Counting was stopped."]
        self.problem, self._counted = said[-1] if done.returncode else "", inputs
