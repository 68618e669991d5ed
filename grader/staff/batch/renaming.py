"""Keeps marks valid when unchanged work gets a new digest, because this release shows more of it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from ...engine.checks import Exercise
from ...engine.submission import Submission
from ...errors import UserError
from ...text import decode
from ..course.definition import Course
from ..handout.render import without_points
from .collected import read_work
from .marking.answers import Answer, AnswerReader
from .marking.pins import Pins
from .marking.questions import answer_reader


class AnswerRenamer:
    def __init__(
        self, course: Course, assignment: str, out: Path, exercises: Sequence[Exercise], pins: Pins
    ) -> None:
        self._course, self._assignment, self._out = course, assignment, out
        self._exercises, self._pins = exercises, pins

    def record_renames(self, earlier_digests: Mapping[str, str], answers: Mapping[str, Answer]) -> None:
        """Let marks for `earlier_digests`, which are of release 0.1.0, count for `answers`."""
        self._pins.renamed_answers |= _pair_digests(earlier_digests, answers)

    def record_extensions(self, key: str, submission: Submission, answers: Mapping[str, Answer]) -> None:
        """Let marks count for `answers` if a release without supplements stored `submission` under `key`."""
        try:
            stored = read_work(self._out, key)
        except UserError:  # This is the first run for `key`.
            return
        if stored.has_supplements:
            return
        unchanged_digests = {
            exercise: answer.digest
            for exercise, answer in self._earlier_reader.answers(submission, self._exercises).items()
            if exercise in stored.answers and stored.answers[exercise].digest == answer.digest
        }
        if pairs := _pair_digests(unchanged_digests, answers):
            pins = self._pins
            pins.extended_answers |= pairs
            pins.renamed_answers |= {
                (oldest, new)
                for old, new in pairs
                for oldest, renamed in pins.renamed_answers
                if renamed == old
            }
            pins.save(self._out / "marks")  # Before the stored digests are replaced.

    @cached_property
    def _earlier_reader(self) -> AnswerReader:
        return answer_reader(self._course, self._assignment, lambda data: without_points(decode(data)))


def _pair_digests(earlier_digests: Mapping[str, str], answers: Mapping[str, Answer]) -> set[tuple[str, str]]:
    """Return each earlier digest with the present one, where they differ. Both arguments are by exercise."""
    pairs = ((digest, answers[exercise].digest) for exercise, digest in earlier_digests.items())
    return {(old, new) for old, new in pairs if old != new}
