"""Turns what the checks found into a grade, by a course's config. It runs no student code."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from posixpath import basename

from ...engine.checks import Assignment, Exercise
from ...engine.results import (
    MARKERS_CODES,
    CheckResult,
    ExerciseResult,
    Fault,
    Message,
    Note,
    Outcome,
    Report,
)
from ...engine.submission import Submission
from ...intake import OnlyDocuments
from .config import AssignmentConfig, checks_named
from .essays import awaited

OUR_FAULT = Fault("The grader failed. This is no fault of the submission.", code="grader-failed")
LATE = Note(
    "Late: handed in {time}, due {deadline}. "
    "That counts as {days}{past} and costs {percent:g}% of the score.",
    code="late",
)
GROUP_LATE = Note("Late: handed in {time}, which costs your group {percent:g}% of the score.", code="late")
# The flags about which of a student's own files were read. Any other is for staff alone.
HELPFUL_FLAGS = ("unreadable-source", "file-not-read", "backup-read", "misnamed-read", "rival-copy")


class Policy:
    def __init__(
        self,
        public: Assignment,
        offered: Sequence[Exercise],
        config: AssignmentConfig,
        zone: tzinfo | None = None,
    ) -> None:
        self.config, self.due = config, config.due
        self.zone = zone or (config.due.tzinfo if config.due else None)
        self.essays = {each.name: each for each in offered if not each.checks}
        self.points = {each.name: config.points.get(each.name, each.points) for each in offered}
        self.max_score = round(sum(self.points[each.name] for each in offered if not each.extra_credit), 2)
        # Only the exercises that staff have something to mark in.
        self.staff_points = {
            name: part for name, points in self.points.items() if (part := self._staff_part(name, points))
        }
        self.has_late_policy = config.late.has_penalty and config.late.applied_by != "platform"
        self.named_ids = list(
            {_folded(each): each for each in (*config.extensions, *config.excused)}.values()
        )

        self._files = {each.file for each in (*public.exercises, *self.essays.values())}
        packed = {each.name: each.checks for each in public.exercises}
        checked = [each for each in offered if each.checks]
        self.form_only = [
            each.name
            for each in checked
            if not any(check.judge == own.judge for check in each.checks for own in packed[each.name])
        ]
        self.partly_public = [
            each.name
            for each in checked
            if each.name not in self.form_only
            and any(check not in packed[each.name] for check in each.checks)
        ]
        self._hidden_names = {
            name for each in offered if self.visibility(each.name) == "hidden" for name in each.names
        }

    def visibility(self, exercise: str) -> str:
        usual = "after_published" if exercise in self.form_only else "visible"
        return self.config.visibility.get(exercise, usual)

    def work(self, read: Callable[[], Submission]) -> Submission:
        """Where there is an essay, a document with no code beside it is work too."""
        try:
            return read()
        except OnlyDocuments as error:
            if not self.essays:
                raise
            return error.submission

    def scored(self, report: Report, ids: Collection[str] = ()) -> Report:
        """Applies points, staff shares, dropped and waived checks, and the excuses of the student's `ids`.

        A report of the whole assignment gains the essays.
        """
        missing = self.points.keys() - {each.name for each in report.exercises}
        essays = map(awaited, self.essays.values()) if missing == self.essays.keys() else ()
        excused = {name for names in _granted(self.config.excused, ids) for name in names}
        exercises = (self._scored(each, each.name in excused) for each in (*report.exercises, *essays))
        return replace(report, exercises=tuple(exercises))

    def with_stray_flag(self, report: Report, files: Iterable[str]) -> Report:
        """Flags work that seems to be for another assignment."""
        expected = self._files | {each.file for each in report.exercises}
        is_blank = all(each.score == 0 for each in report.exercises)
        is_whole = len(report.exercises) == len(self.points) - len(self.essays) > 1
        if not (is_blank and is_whole and expected.isdisjoint(map(basename, files))):
            return report
        why = "It holds no file of {assignment}. For another assignment, pass --assignment."
        note = Note(why, True, code="other-assignment", params={"assignment": report.assignment})
        return replace(report, notes=(*report.notes, note))

    def localise(self, time: datetime) -> datetime:
        """A course with no zone has no due date either, and leaves the time as it is."""
        return time if time.tzinfo else time.replace(tzinfo=self.zone)

    def deadline(self, ids: Collection[str] = (), due: datetime | None = None) -> datetime | None:
        """The latest of `due` (by default the course's) and the student's extensions."""
        if self.due is None:
            return due
        extended = (
            self.due.astimezone(self.zone) + each if isinstance(each, timedelta) else each
            for each in _granted(self.config.extensions, ids)
        )
        return max([self.localise(due or self.due), *extended], key=datetime.timestamp)

    def penalised(
        self,
        report: Report,
        time: datetime,
        ids: Collection[str] = (),
        due: datetime | None = None,
        is_group: bool = False,
    ) -> Report:
        """The penalty is a part of the raw score, so marks and overrides go in first."""
        notes = tuple(note for note in report.notes if note.code != LATE.code)
        report = replace(report, notes=notes, penalty=0)
        if not self.has_late_policy or (deadline := self.deadline(ids, due)) is None:
            return report
        time, deadline = self.localise(time).astimezone(self.zone), deadline.astimezone(self.zone)
        if not (days := self._days_late(time, deadline)):
            return report
        percent = self.config.late.percent(days)
        if not percent:
            return report
        cutoff = self.config.late.cutoff_days
        past = ", past the cut-off," if cutoff is not None and days > cutoff else ""
        facts = {"time": f"{time:%Y-%m-%d %H:%M %Z}", "percent": percent}
        details = {
            "deadline": f"{deadline:%Y-%m-%d %H:%M %Z}",
            "days": f"{days} day{'s' * (days != 1)}",
            "past": past,
        }
        told = [replace(LATE, params=facts | details)]
        if is_group:  # Its deadline may be one member's extension, which the others must not learn.
            told = [replace(told[0], readers=()), replace(GROUP_LATE, params=facts)]
        penalty = round(max(report.raw or 0, 0) * percent / 100, 2)
        return replace(report, notes=(*notes, *told), penalty=penalty)

    def for_student(self, report: Report, student: str = "", ids: Collection[str] | None = None) -> Report:
        """What is handed back once grades are published. The totals stay as they are.

        With the student's `ids`, an excuse that is a partner's shows only as a score that staff set.
        """
        own = {name for names in _granted(self.config.excused, ids or ()) for name in names}
        results = [
            each if ids is None or each.name in own else without_excuse(each) for each in report.exercises
        ]
        hidden = [each for each in results if self.visibility(each.name) == "hidden"]
        shown = [self._shown(each, student) for each in results if self.visibility(each.name) != "hidden"]
        exercises = (*shown, _summed(hidden, report.override is not None)) if hidden else tuple(shown)
        return replace(report, exercises=exercises, notes=notes_for_student(report.notes, student))

    def _staff_part(self, name: str, points: float) -> float:
        return points if name in self.essays else round(points * self.config.staff_share.get(name, 0), 2)

    def _scored(self, result: ExerciseResult, excused: bool) -> ExerciseResult:
        points = self.config.points.get(result.name, result.points)
        result = _waived(result.without(checks_named(self.config.drop, result.name)), self.config.waive)
        staff_points = self._staff_part(result.name, points)
        return replace(result, points=points, staff_points=staff_points, excused=excused)

    def _days_late(self, time: datetime, deadline: datetime) -> int:
        """Seconds are ignored, so 23:59 lasts until midnight. Days go by the clock, summer time or not."""
        time = time.replace(second=0, microsecond=0)
        limit = deadline.astimezone(UTC) + timedelta(minutes=self.config.late.grace_minutes)
        if time <= limit:
            return 0
        return max(math.ceil((time - limit.astimezone(self.zone)) / timedelta(days=1)), 1)

    def _shown(self, result: ExerciseResult, student: str) -> ExerciseResult:
        checks = (
            replace(each, fault=OUR_FAULT) if each.is_grader_failure else each for each in result.checks
        )
        # That the course's function stood in for a hidden one would tell how the hidden one did.
        notes = (
            note
            for note in result.notes
            if note.code in MARKERS_CODES or self._hidden_names.isdisjoint(mentions(note))
        )
        return replace(result, checks=tuple(checks), notes=notes_for_student(notes, student))


def _waived(result: ExerciseResult, entries: Sequence[str]) -> ExerciseResult:
    names = checks_named(entries, result.name)
    waived = [check for check in result.checks if check.name in names or result.name in entries]
    notes = result.notes
    if any(check.outcome is Outcome.BLOCKED for check in result.checks if check not in waived):
        # Waiving a failure of ours that left the rest unjudged would turn it into the student's zero.
        waived = [check for check in waived if check.outcome is not Outcome.ERROR]
        notes += tuple(
            Note(
                "The waived check {check} left others unjudged: {why}",
                code="waiver-blocked",
                params={"check": check.name, "why": check.fault.text},
            )
            for check in waived
            if check.fault and (check.outcome is Outcome.TIMED_OUT or len(result.faults) == 1)
        )
    checks = (
        replace(check, outcome=Outcome.PASSED, fault=None, waived=True) if check in waived else check
        for check in result.checks
    )
    return replace(result, checks=tuple(checks), notes=notes)


def _summed(hidden: Sequence[ExerciseResult], is_total_set: bool) -> ExerciseResult:
    together = Report("", "", tuple(hidden))
    failure = CheckResult("graded", "It was graded", Outcome.ERROR, 1, OUR_FAULT)
    return ExerciseResult(
        "hidden",
        "Exercises whose results are not shown",
        file="",
        points=together.max_score,
        extra_credit=False,
        checks=(failure,) if together.raw is None else (),
        notes=(Note("Some of these points await marks.", code="marks-awaited"),)
        * any(each.awaits_mark and not is_total_set for each in hidden),
        override=together.raw,
        hidden=True,
    )


def mentions(message: Message) -> set[str]:
    """The words and file names that it may give away. Only a course's own messages must be searched whole."""
    values = [
        value for each in message.params.values() for value in (each if isinstance(each, list) else [each])
    ]
    figures = message.figures if isinstance(message, Note) else ()
    text = " ".join(map(str, values if message.code else [message.text, *(each.caption for each in figures)]))
    return {*re.findall(r"\w+", text), *re.findall(r"\w+\.py", text.lower())}


def without_excuse(result: ExerciseResult) -> ExerciseResult:
    """The same score, without its reason."""
    return replace(result, excused=False, override=result.score) if result.excused else result


def notes_for_student(notes: Iterable[Note], student: str = "") -> tuple[Note, ...]:
    own = (note for note in notes if note.readers is None or student in note.readers)
    shown = (note for note in own if not note.flag or note.code in HELPFUL_FLAGS)
    return tuple(replace(note, flag=False, login=None, holds=False, readers=None) for note in shown)


def _granted[T](by_id: Mapping[str, T], ids: Collection[str]) -> list[T]:
    own = set(map(_folded, ids))
    return [grant for student, grant in by_id.items() if _folded(student) in own]


def _folded(student: str) -> str:
    return student.strip().casefold()
