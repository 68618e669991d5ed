"""Lays out a report as Gradescope's tests, so that none tells of an exercise more concealed than itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...engine.checks import Exercise
from ...engine.results import ExerciseResult, Fault, Message, Note, Outcome, Report
from ...engine.selection import UNKNOWN_PROBLEM
from ...views import wording
from ...views.text import describe, describe_note
from ..course.config import VISIBILITIES
from ..course.policy import LATE, OUR_FAULT, Policy, mentions, notes_for_student, without_excuse
from .emit import ResultEntry

WAITING = Fault("It calls another of your functions, which must pass first.", code="waits-for")
FORM_ONLY = "form only, no points"
READABLE = "Your answers to these parts can be read. That does not say that they are right."


class Feedback:
    def __init__(self, policy: Policy, exercises: Sequence[Exercise], is_group: bool = False) -> None:
        self.policy, self.is_group = policy, is_group
        self.concealed = [each for each in exercises if policy.visibility(each.name) != "visible"]
        self.form_checked = [each.name for each in self.concealed if each.name in policy.form_only]
        self.public_files = {
            each.file for each in exercises if each not in self.concealed or each.name in self.form_checked
        }
        # The total gives away every part of it.
        self.total_visibility = _strictest(policy.visibility(each.name) for each in exercises)

    def entries(self, report: Report, forms: Sequence[ExerciseResult]) -> Iterator[ResultEntry]:
        """Of the `forms`, those that pass share one entry, after the real results."""
        faulty = {form.name: form for form in forms if form.outcome is not Outcome.PASSED}
        for result in report.exercises:
            if form := faulty.get(result.name):
                yield ResultEntry(f"{form.title}: {FORM_ONLY}", self._form_text(form, report), False)
            yield self._scored(result, report)
        if sound := [form for form in forms if form.name not in faulty]:
            parts = (f"{form.title}\n{self._form_text(form, report)}".strip() for form in sound)
            yield ResultEntry(f"Written answers: {FORM_ONLY}", "\n\n".join([READABLE, *parts]), True)
        notes = notes_for_student(report.notes)
        for visibility in VISIBILITIES[1:]:
            if held := [note.text for note in notes if self.note_visibility(note) == visibility]:
                yield ResultEntry("Notes on your files", "\n".join(held), True, visibility)
        if report.penalty:
            text = wording.adjustments(report)[0]
            yield ResultEntry("Late penalty", text, False, self.total_visibility, -report.penalty)

    def public_notes(self, report: Report) -> list[str]:
        notes = notes_for_student(report.notes)
        return [note.text for note in notes if self.note_visibility(note) == "visible"]

    def public_cause(self, report: Report) -> Fault | None:
        """Why checks could not be judged, if students may know. Any other cause may quote a key."""
        notes = (note for note in report.notes if note.code == UNKNOWN_PROBLEM)
        return next((Fault(note.message, code=note.code, params=note.params) for note in notes), None)

    def note_visibility(self, note: Note) -> str:
        """Of a note on the whole submission. That an answer cannot be loaded is a matter of form."""
        if note.code == LATE.code:
            return "visible"
        return self._needed(note, self.form_checked)

    def _needed(self, message: Message, exempt: Sequence[str] = ()) -> str:
        """The visibility of the most concealed exercise whose function or own file the message names."""
        words = mentions(message)
        return _strictest(
            self.policy.visibility(each.name)
            for each in self.concealed
            if each.name not in exempt and words & {*each.names, *{each.file} - self.public_files}
        )

    def _scored(self, result: ExerciseResult, report: Report) -> ResultEntry:
        visibility = self.policy.visibility(result.name)
        if result.name in self.policy.essays and result.awaits_mark:
            text = f"Staff give up to {result.points:g} points for it by hand. They are not in this score."
            return ResultEntry(f"{result.title}: awaiting marks", text, True, visibility)
        # What staff mark is a question of its own on Gradescope. An excused student needs no mark.
        worth = round(result.points - result.staff_points * result.awaits_mark, 2)
        return ResultEntry(
            result.title + " (extra credit)" * result.extra_credit,
            self._text(result, visibility, report),
            result.excused or result.outcome is Outcome.PASSED,
            visibility,
            round(result.score or 0, 2),
            0 if result.extra_credit else worth,
        )

    def _form_text(self, form: ExerciseResult, report: Report) -> str:
        return self._text(form, "hidden", report, has_points=False)

    def _text(self, result: ExerciseResult, visibility: str, report: Report, has_points: bool = True) -> str:
        def tells(message: Message) -> bool:
            return _strictest([visibility, self._needed(message)]) != visibility

        checks = []
        for check in result.checks:
            if check.is_grader_failure:
                check = replace(check, fault=self.public_cause(report) or OUR_FAULT)
            elif check.outcome is Outcome.BLOCKED and check.fault and tells(check.fault):
                check = replace(check, fault=WAITING)
            checks.append(check)
        result = replace(result, checks=tuple(checks), override=None)
        rulings = wording.rulings(without_excuse(result) if self.is_group else result)  # All members read it.
        failures = [
            describe(each, wording.heading(each, result) if has_points else "")
            for each in wording.failures(result)
        ]
        passed = [
            wording.heading(each, result) for each in checks if has_points and each.outcome is Outcome.PASSED
        ]
        notes = [describe_note(note) for note in notes_for_student(result.notes) if not tells(note)]
        summary = "\n".join([*wording.pending(result), *rulings, *notes, *passed])
        return "\n\n".join([*failures, summary]).strip()


def _strictest(visibilities: Iterable[str]) -> str:
    return max(visibilities, key=VISIBILITIES.index, default="visible")
