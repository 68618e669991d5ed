"""Grades the one submission in Gradescope's folders, and keeps results.json true at every step."""

import re
import time
import traceback
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...engine.checks import Exercise
from ...engine.grading.exercise_run import unjudged
from ...engine.grading.grader import Grader
from ...engine.results import ExerciseResult, Fault, Note, Outcome, Report
from ...engine.submission import Submission
from ...engine.variants import is_among, stated_login
from ...files import write_atomically
from ...intake import NotASubmission, read_submission
from ...intake.holds import get_hold, hold_unread_work
from ...partners import partners_in
from ...views.wording import message, plain
from ..copying.code import TOO_LONG, code_of
from ..copying.search import Work, search
from ..copying.sources import library
from ..course import load_course
from ..course.config import VISIBILITIES, checks_named
from ..course.definition import COURSE_FILE, Course
from ..course.essays import is_unmarked
from . import container, leaderboard
from .emit import Page, Rank, ResultEntry, results_json
from .feedback import Feedback
from .metadata import Metadata, read_metadata
from .quota import SubmissionQuota

METADATA, RESULTS = "submission_metadata.json", "results/results.json"

OURS = (
    "This is a fault of the grader, not of your submission, and the score is not final. "
    "Submit again, and tell the course staff if it happens twice."
)
STOPPED = f"The grader stopped before it had finished. {OURS}"
FAILED = f"The grader failed. {OURS}"
STARVED = f"The grading machine was too busy to finish in time. {OURS}"
UNJUDGED = "This score is not final. If you cannot mend what follows, tell the course staff."
TOO_SLOW = "Grading ran out of time, which slow or endless code uses up. The finished exercises count."
HELD = "This score is not final, because some of your files could not be read. Tell the course staff."
UNREADABLE = "Nothing was graded, so this score is not final. Submit again, or tell the course staff."
DEFERRED_PENALTY = "This score is before the late penalty, which staff deduct from the final grade."
UNDATED = "The time of this submission is unknown, so no late penalty or daily limit was applied."


def run(root: Path, assignment: str, trusted: bool = False, sandbox: str = "auto") -> None:
    began, metadata = time.monotonic(), read_metadata(root / METADATA)
    try:
        course = load_course(root / "source" / COURSE_FILE, assignment)
        GradescopeRun(root, course, assignment, metadata).grade(trusted, sandbox)
    except Exception:
        page = Page(FAILED, [_for_staff([traceback.format_exc()])])
        record = {"treegrade": SubmissionQuota(metadata, None).record(counts=False)}
        write_atomically(root / RESULTS, results_json(page, time.monotonic() - began, record))


class GradescopeRun:
    def __init__(self, root: Path, course: Course, name: str, metadata: Metadata) -> None:
        self.root, self.name, self.metadata, self.began = root, name, metadata, time.monotonic()
        self.course = replace(course, limits=container.fitted(course.limits))
        self.policy, self.exercises = course.policy(name), course.exercises(course.assignment(name))
        self.feedback = Feedback(self.policy, [*self.exercises, *course.essays(name)], metadata.is_group)
        self.quota = SubmissionQuota(metadata, self.policy.config.submissions_per_day)
        self.results: dict[str, ExerciseResult] = {}
        self.forms: list[ExerciseResult] = []
        self.notes: dict[Note, None] = {}
        self.ranks: list[Rank] = []
        self.errors: list[str] = []

    def grade(self, trusted: bool, sandbox: str) -> None:
        if self.quota.is_spent:
            self._write(self.quota.refusal(self.feedback.total_visibility), counts=False)
            return
        self._publish(STOPPED)
        private = [self.root / part for part in ("source", "results", "submission", METADATA)]
        ending = ""
        try:
            with container.deadline(container.seconds_allowed()):
                submission = self.policy.work(lambda: read_submission(self.root / "submission"))
                self.notes |= dict.fromkeys(self._partner_notes(submission))
                with self.course.grader(
                    self.name, None, trusted, filter(Path.exists, private), sandbox
                ) as grader:
                    try:
                        self._judge(grader, submission)
                    finally:  # The finished exercises count after a timeout too.
                        self._hold_unread_work(submission)
                self._compare(submission)
        except NotASubmission as error:
            reason = re.sub("^submission ", "Your upload ", error.message)
            lines = [reason, UNREADABLE, *self.quota.standing(counts=False)]
            self._write(Page("\n".join(lines)), counts=False)
            return
        except container.OutOfTime as late:
            if not self._is_complete:
                ending = STARVED if late.is_starved or not self.results else TOO_SLOW
        except Exception:
            self.errors.append(traceback.format_exc())
            ending = "" if self._is_complete else FAILED
        self._publish(ending)
        for note in (*self.notes, *(note for each in self.results.values() for note in each.notes)):
            if note.flag and self.feedback.note_visibility(note) == "visible":
                print(f"Flag: {plain(note.text)}")

    @property
    def _is_complete(self) -> bool:
        return len(self.results) == len(self.exercises)

    def _judge(self, grader: Grader, submission: Submission) -> None:
        """Each visibility has its own worker, or code could carry concealed cases into a visible test."""
        public = {each.name: each for each in self.course.public(self.name).exercises}
        for report in grader.progress(submission, [public[name] for name in self.feedback.form_checked]):
            drop = self.policy.config.drop
            self.forms = [each.without(checks_named(drop, each.name)) for each in report.exercises]
        for visibility in reversed(VISIBILITIES):  # Written answers come before code that may hang.
            group = [each for each in self.exercises if self.policy.visibility(each.name) == visibility]
            for report in grader.progress(submission, group):
                self.results |= {each.name: each for each in report.exercises}
                self.notes |= dict.fromkeys([*report.notes, *self._login_flags(report)])
                self._publish("" if self._is_complete else STOPPED)
        if self.policy.config.leaderboard:
            self.ranks = leaderboard.ranks(grader, submission)

    def _hold_unread_work(self, submission: Submission) -> None:
        """The hold is visible, so it must not depend on whether a concealed exercise passed."""
        results = tuple(
            result
            for result in self.results.values()
            if result.outcome is Outcome.UNSTARTED or self.policy.visibility(result.name) == "visible"
        )
        report = Report(self.name, "", results, tuple(self.notes))
        self.notes = dict.fromkeys(hold_unread_work(report, submission, self.exercises).notes)

    def _compare(self, submission: Submission) -> None:
        """With the course's sources. It comes last, so that it takes no time from the checks."""
        work = Work("", partial(code_of, submission.files))
        findings = search([work], library(self.course, self.name))
        # It names no function, as some may be concealed. A hidden test would hide the total, and so tell.
        flags = [f"{each.percent(0)} of the code matches {each.second}." for each in findings.matches]
        flags += [TOO_LONG] * len(findings.too_long)
        self.notes |= dict.fromkeys(Note(flag, True, code="matching-code") for flag in flags)

    def _partner_notes(self, submission: Submission) -> list[Note]:
        """Gradescope gives a grade only to the members of its own group."""
        ids, names = self.metadata.ids, partners_in(submission.files).names
        if not ids or not (outside := [name for name in names if not is_among(name, ids)]):
            return []
        named = "partners.txt names {names:.200}, who is not in this submission's group."
        flag = Note(named, True, code="partner-outside-group", params={"names": ", ".join(outside)})
        advice = f"{named} Add them to it on Gradescope and submit again, or they get no grade."
        return [flag, replace(flag, message=advice, flag=False)]

    def _login_flags(self, report: Report) -> list[Note]:
        login, ids = stated_login(report), self.metadata.ids
        if not login or not ids or is_among(login, ids):
            return []
        message = "The answers give the login {login!r:.80}, which is not the submitter's."
        flag = Note(message, True, code="login-differs", params={"login": login})
        advice = "Gradescope does not know you as {login!r:.80}. If that is a slip, mend it and resubmit."
        return [flag, replace(flag, message=advice, flag=False)]

    def _publish(self, ending: str) -> None:
        """`ending` says why grading went no further, if it is incomplete."""
        results = [self.results.get(each.name) or _unreached(each, ending) for each in self.exercises]
        report = self.policy.scored(
            Report(self.name, "", tuple(results), tuple(self.notes)), self.metadata.ids
        )
        unscored = [each for each in report.exercises if each.score is None and not is_unmarked(each)]
        failed = [each for each in unscored if each.outcome is Outcome.ERROR]
        errors = [
            f"{each.name}: {message(check)}"
            for each in failed
            for check in each.checks
            if check.is_grader_failure and not self.feedback.public_cause(report)
        ]
        ending = ending or (FAILED if errors else UNJUDGED if failed else "")
        counts = not failed and ending in ("", TOO_SLOW)
        # Gradescope needs a number, so what has no score adds nothing, and the page says why.
        results = [replace(each, override=0) if each in unscored else each for each in report.exercises]
        report = replace(report, exercises=tuple(results))

        lines = [ending]
        if hold := get_hold(report):
            lines.append(hold.text if self.feedback.note_visibility(hold) == "visible" else HELD)
        referred = [each.name for each in unscored if each not in failed]
        if shown := [name for name in referred if self.policy.visibility(name) == "visible"]:
            lines.append(f"Staff must mark {', '.join(shown)} by hand, so the score is not final. Tell them.")
        metadata = self.metadata
        if metadata.time:
            report = self.policy.penalised(
                report, metadata.time, metadata.ids, metadata.due, metadata.is_group
            )
            if report.penalty and self.policy.config.late.applied_by == "batch":
                report = replace(report, penalty=0)
                lines.append(DEFERRED_PENALTY)
        elif self.policy.has_late_policy or self.quota.limit:
            lines.append(UNDATED)
        lines += [*self.feedback.public_notes(report), *self.quota.standing(counts)]
        if self.feedback.concealed:
            lines.append("Some results are not shown yet, and so neither is your total.")
        entries = list(self.feedback.entries(report, self.forms))
        if errors or self.errors:
            entries.append(_for_staff([*self.errors, *errors]))
        notes = [*report.notes, *(note for each in results for note in each.notes)]
        page = Page("\n".join(filter(None, lines)), entries, self.ranks)
        self._write(
            page,
            counts,
            flags=[note.text for note in notes if note.flag],
            version=self.course.version(self.name),
        )

    def _write(self, page: Page, counts: bool, **facts: object) -> None:
        record = {"treegrade": self.quota.record(counts) | facts}
        text = results_json(page, time.monotonic() - self.began, record)
        write_atomically(self.root / RESULTS, text, durable=False)


def _unreached(exercise: Exercise, why: str) -> ExerciseResult:
    return unjudged(exercise, Outcome.BLOCKED, Fault(why, code="not-reached"))


def _for_staff(errors: list[str]) -> ResultEntry:
    """A traceback can quote a key, so it goes where only staff look."""
    return ResultEntry("For staff: why the grader failed", "\n\n".join(errors), False, "hidden")
