"""From stored results and the staff's sheets to grades, pages and the gradebook. It reads no submission."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ...errors import UserError
from ...outputs import OutputFolder
from .collected import CLASS, Collected, as_json, read_work
from .gradebook.canvas import check_canvas_upload
from .gradebook.filling import fill
from .grades import Circumstances, GradeCalculator
from .history import History, Names, Seen
from .marking.answers import Answer
from .marking.marks import Marks
from .marking.questions import marked_exercises, questions
from .marking.sheets import Sheets
from .model import Download, Member, Status
from .moves import moves
from .output import files
from .output.answers_page import write_answers
from .output.class_page import class_page
from .output.grades_csv import grades_csv
from .request import Request, Summary
from .roster.formats import GradebookFormat
from .roster.groups import Groups
from .roster.identity import enrol, finder
from .roster.reading import Roster, read_roster
from .roster.times import read_times
from .store import Store
from .wording import listed
from .worklist import WORKLIST, Worklist


class Publisher:
    """It reads the staff's files as it is made, so that a slip in one costs no wait for grading."""

    def __init__(
        self, request: Request, download: Download, store: Store, folder: OutputFolder, history: History
    ) -> None:
        self.request, self.download = request, download
        self.store, self.folder, self.history = store, folder, history
        self.assignment = request.course.assignment(request.job.assignment)
        self.policy = policy = request.course.policy(self.assignment.name)
        self.exercises = [each.name for each in (*self.assignment.exercises, *policy.config.essays)]
        self.marked = marked_exercises(request.course, self.assignment.name)
        self.summary = Summary()
        self.doubts: list[str] = []  # Slips in the staff's files that may change anyone's grade.
        self.links = dict(files.LINKS)

        self.handins = {handin.key: handin for handin in download.handins}
        self.roster: Roster | None = read_roster(request.roster) if request.roster else None
        self.members = enrol(download.handins, self.roster.people if self.roster else [])
        folder.require_own(files.expected_files((each.student for each in self.members), policy.staff_points))
        self.circumstances = self._circumstances(self.members)
        self.sheets = Sheets(
            request.out / "marks", self.exercises, policy.config.rubric, policy.config.scoring
        )
        self._note_inputs(download)

    @cached_property
    def _stored(self) -> dict[str, tuple[Sequence[str], str, str | None]]:
        """By handin, once it is graded: the partners that it names, its digest and its fingerprint."""
        found = map(self.store.require, self.handins)
        return {each.record.key: (each.record.partners, each.record.work, each.fingerprint) for each in found}

    @cached_property
    def groups(self) -> Groups:
        claims = {key: partners for key, (partners, _, _) in self._stored.items()}
        return Groups(self.members, claims, {key: work for key, (_, work, _) in self._stored.items()})

    @property
    def basis(self) -> str:
        """Changes if there are other results, or the course asks for other exercises or answers."""
        run = [
            (each.name, [check.name for check in each.checks])
            for each in self.request.course.exercises(self.assignment)
        ]
        facts = self._stored, run, [each.name for each in self.marked]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    def publish(self, collected: Collected, is_new_run: bool) -> Summary:
        """What a run finds of grades that moved stays on the pages while staff mark."""
        policy, summary = self.policy, self.summary
        names = Names(self.members, self.history)
        circumstances = replace(self.circumstances, ids=self._named_ids(names))
        students = [each.student for each in self.members]
        marks = Marks(self.sheets, policy.staff_points, policy.points, students, names, self.history)
        self.doubts += marks.rows.orphans
        grades = GradeCalculator(
            self.groups, self.handins, self.store.load, self._answers, policy, marks, circumstances
        )

        summary.handing_back = files.write_reports(
            self.folder, grades.settle(), policy, circumstances.ids, self.download, is_new_run
        )
        summary.rows = list(grades.rows.values())
        summary.attention += [*self.doubts, *marks.finish(self.request.out / "marks")]
        for row in summary.rows:
            row.flags += collected.flags.get(row.student, [])
        self._write_answers(grades)
        self.links |= collected.links
        if is_new_run:
            self._compare(names, collected)
        self._write_gradebook(grades, self.members)
        self._write_overview(grades)
        self._remember(grades, names)
        self._write_worklist(grades)  # Last, as a review that is open then reads the folder again.
        self.folder.sweep()
        return summary

    def _circumstances(self, members: Sequence[Member]) -> Circumstances:
        roster, students = self.roster, {each.index: each.student for each in members}
        times = {students[index]: time for index, time in roster.times.items()} if roster else {}
        dues = {students[index]: due for index, due in roster.dues.items()} if roster else {}
        notes = {students[index]: notes for index, notes in roster.notes.items()} if roster else {}
        if self.request.times:
            stated, problems = read_times(self.request.times, finder(members))
            times |= stated
            self.summary.attention += problems
        return Circumstances({}, times, dues, notes)

    def _named_ids(self, names: Names) -> dict[str, list[str]]:
        """By student, the ids under which the course file gives them an extension or an excuse."""
        named = defaultdict(list)
        for typed in self.policy.named_ids:
            if member := names.find(typed):
                named[member.student].append(typed)
            elif not names.has_left(typed):
                self.doubts.append(
                    f"The course file names {typed!r}, who is no single student of this class."
                )
        return named

    def _note_inputs(self, download: Download) -> None:
        attention = self.summary.attention
        if self.request.job.only:
            counted = listed(list(self.policy.points))
            attention.append(f"These grades count only {counted}. For whole ones, leave out --only.")
        attention += self.roster.problems if self.roster else []
        attention += [f"{name} belongs to no student, and was not graded." for name in download.strays]

    def _answers(self, key: str) -> Mapping[str, Answer]:
        return read_work(self.request.out, key).answers if self.marked else {}

    def _write_answers(self, grades: GradeCalculator) -> None:
        leads = {key: grades.rows[min(team)] for key, team in self.groups.teams.items()}
        answers = ((row, self._answers(key)) for key, row in leads.items())
        for name, page in write_answers(self.folder, self.marked, answers).items():
            self.links[f"Answers to {name}"] = page

    def _compare(self, names: Names, collected: Collected) -> None:
        rows, raised = self.summary.rows, [len(row.flags) for row in self.summary.rows]
        self.summary.moved = moves(rows, self.history, names)
        flags = {
            row.student: [*collected.flags.get(row.student, []), *row.flags[count:]]
            for row, count in zip(rows, raised, strict=True)
        }
        self.folder.write(CLASS, as_json(replace(collected, flags=flags)))
        present = (label for label, seen in self.history.students.items() if seen.is_present)
        if gone := [label for label in present if label not in names.successors]:
            self.summary.attention.append(f"No longer in the class or the download: {listed(gone)}.")

    def _why_unfit(self, grades: GradeCalculator) -> str | None:
        """Why these grades must not be uploaded."""
        rows, name = self.summary.rows, self.assignment.name
        is_graded = any(row.status is Status.GRADED for row in rows)
        if is_graded and not (grades.is_started or any(row.score or row.awaiting for row in rows)):
            return (
                f"No submission holds any work on {name}. If they are for another assignment, "
                "name it with --assignment, and choose another folder for --out."
            )
        if grades.untimed:
            return (
                f"The late policy needs submission times, and there are none for {listed(grades.untimed)}. "
                "Give the times with --times FILE."
            )
        if self.request.job.only:
            return (
                "With --only, the grades are not the assignment's. To count fewer exercises, `drop` the rest."
            )
        return next(iter(self.doubts), None)

    def _write_gradebook(self, grades: GradeCalculator, members: Sequence[Member]) -> None:
        request, summary, roster = self.request, self.summary, self.roster
        if problem := self._why_unfit(grades):
            summary.handing_back = ""
        if not (roster and (roster.is_gradebook or request.needs_gradebook)):
            is_news = problem and not request.job.only and problem not in summary.attention
            summary.attention[:0] = [problem] if problem and is_news else []
            return
        rows = {each.index: grades.rows[each.student] for each in members if each.index is not None}
        scores = {index: None if row.awaiting else row.score for index, row in rows.items()}
        try:
            if problem:
                raise UserError(problem)
            if all(row.status is Status.MISSING and row.score is None for row in rows.values()):
                raise UserError(
                    f"No submission belongs to anyone in {request.roster}. Is it this class's export?"
                )
            if roster.system is GradebookFormat.CANVAS:
                # Gradescope's groups are its own, and not Canvas's.
                is_shared = any(len(team) > 1 for team in self.groups.teams.values())
                has_teams = is_shared and self.download.platform != "Gradescope"
                check_canvas_upload(roster, scores, self.policy.config, has_teams)
            filled = fill(roster, scores, self.policy.max_score, request.column, self.assignment.name)
        except UserError as error:
            summary.withheld = error.message if request.needs_gradebook else None
            with suppress(ValueError):
                summary.attention.remove(error.message)
            summary.attention.insert(0, f"No gradebook was written. {error.message}")
            return
        name = self.links["Gradebook to upload"] = f"upload/gradebook{filled.suffix}"
        self.folder.write(name, filled.data)
        summary.upload = self.folder.path / name
        summary.attention += filled.remarks
        given = {row.student for index, row in rows.items() if scores[index] is not None}
        owed = [row.student for row in summary.rows if row.status is not Status.MISSING]
        if left_out := [student for student in owed if student not in given]:
            summary.attention.append(f"The gradebook has no grade yet for {listed(left_out)}.")

    def _write_overview(self, grades: GradeCalculator) -> None:
        rows, points = self.summary.rows, self.policy.points
        self.folder.write("grades.csv", grades_csv(rows, points))
        advice = self.summary.handing_back.replace(f"{self.folder.path}{os.sep}", "")  # The folder may move.
        page = class_page(
            self.assignment.title, rows, points, grades.hints, self.summary.attention, self.links, advice
        )
        self.folder.write("index.html", page)

    def _write_worklist(self, grades: GradeCalculator) -> None:
        worklist = Worklist(
            self.assignment.title,
            self.exercises,
            self.policy.points,
            self.policy.staff_points,
            list(self.policy.essays),
            questions(self.request.course, self.assignment.name),
            {name: dict(items) for name, items in self.policy.config.rubric.items()},
            self.members,
            self.summary.rows,
            {key: grades.work(key) for key in self.groups.teams},
            grades.marks.answers,
            self.summary.attention,
            dict(self.policy.config.scoring),
            has_gradebook=self.summary.upload is not None,
            gradebook_problem=self.summary.withheld or "",
        )
        self.folder.write(WORKLIST, as_json(worklist))

    def _remember(self, grades: GradeCalculator, names: Names) -> None:
        history = self.history
        now = {
            student: Seen(
                person=member.person,
                key=member.key,
                work=grades.work(member.key or grades.rows[student].key).digest,
                counted_work=grades.work(grades.rows[student].key).digest,
                score=grades.rows[student].score,
                exercises=grades.rows[student].exercises,
                penalty=grades.rows[student].penalty,
            )
            for student, member in grades.groups.members.items()
        }
        misfiled = grades.marks.rows
        for student in now.keys() & history.students:
            if (
                misfiled.orphans or misfiled.holds[student]
            ):  # Once corrected, the row is still for earlier work.
                earlier = history.students[student]
                now[student].work, now[student].counted_work = earlier.work, earlier.counted_work
        history.limits = grades.marks.limits
        for label, seen in history.students.items():  # An earlier name follows its student.
            latest = now[names.successors[label].student] if label in names.successors else seen
            now.setdefault(label, latest.model_copy(update={"is_present": False}))
        history.students, history.exercises, history.earlier_shares = now, list(self.policy.points), None
        history.save(self.request.out)
