"""Works out each student's grade from stored results, the course's policy and the staff's marks."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...engine.limits import Doubt
from ...engine.results import ExerciseResult, Note, Outcome, Report
from ...engine.variants import stated_login
from ...views.wording import VERDICTS
from ..course.policy import Policy
from .marking.answers import Answer
from .marking.marks import NO_WORK, Marks, Work, reasons
from .model import GradeRow, Handin, Member, Record, Status
from .roster.groups import Groups
from .roster.logins import login_flags
from .wording import listed

UNTIMED = Note(
    "The late policy needs a submission time, and there is none. Give it with --times FILE.",
    flag=True,
    holds=True,
    code="time-missing",
)


@dataclass(frozen=True)
class Circumstances:
    """What the course file, the roster and a sheet of times say of single students. All are by student."""

    ids: Mapping[str, Sequence[str]]  # Under which the course file names them.
    times: Mapping[str, datetime]  # They replace the download's.
    dues: Mapping[str, datetime]  # They count where they are later than the course's.
    notes: Mapping[str, Sequence[Note]]


class GradeCalculator:
    """It keeps only the rows. A report is loaded again whenever it is needed, so memory stays flat."""

    def __init__(
        self,
        groups: Groups,
        handins: Mapping[str, Handin],
        load: Callable[[str], Record],
        answers: Callable[[str], Mapping[str, Answer]],
        policy: Policy,
        marks: Marks,
        circumstances: Circumstances,
    ) -> None:
        self.groups, self.handins, self.load, self.answers = groups, handins, load, answers
        self.policy, self.marks, self.circumstances = policy, marks, circumstances
        self.rows: dict[str, GradeRow] = {}
        self.hints: dict[tuple[str, str], str] = {}
        self.untimed: list[str] = []  # Students who are held back for want of a submission time.
        self.is_started = False  # Whether anyone has begun any exercise.

    def settle(self) -> Iterator[tuple[GradeRow, Report | None]]:
        """Each student's row and report."""
        groups, logins = self.groups, {}
        for student, member in groups.members.items():
            # Of a pair who both handed in, the higher grade counts. On a tie, each keeps their own.
            reports = {key: self._report(key) for key in groups.keys_for(student)}
            key = max(reports, key=lambda key: _rank(reports[key]), default=None)
            if member.key and (own := reports[member.key]) and (login := stated_login(own)):
                logins[member.key] = login
            yield self._enter(member, key, reports)
        for student, flag in login_flags(list(groups.members.values()), logins, groups.partners):
            self.rows[student].flags.append(flag)

    def work(self, key: str | None) -> Work:
        return Work(self.groups.authors(key), self.groups.works[key] or NO_WORK, key) if key else Work([])

    def _time(self, key: str) -> datetime | None:
        stated = (self.circumstances.times.get(student) for student in self.groups.teams[key])
        times = list(filter(None, stated)) or list(filter(None, [self.handins[key].time]))
        return max(map(self.policy.localise, times), key=datetime.timestamp, default=None)

    def _report(self, key: str) -> Report | None:
        """The same for the whole group: it has all their excuses, and their latest deadline."""
        if (report := self.load(key).report) is None:
            return None
        policy, known, group = self.policy, self.circumstances, self.groups.group(key)
        ids = [each for student in group for each in known.ids.get(student, ())]
        report = self.marks.apply(policy.scored(report, ids), self.work(key), self.answers(key))
        told = (note for student in self.groups.teams[key] for note in known.notes.get(student, ()))
        report = replace(report, notes=tuple(dict.fromkeys([*self.handins[key].notes, *told, *report.notes])))
        if time := self._time(key):
            dues = filter(None, [policy.due, *map(known.dues.get, group)])
            due = max(map(policy.localise, dues), key=datetime.timestamp, default=None)
            return policy.penalised(report, time, ids, due, is_group=len(group) > 1)
        return replace(report, notes=(*report.notes, UNTIMED)) if policy.has_late_policy else report

    def _enter(
        self, member: Member, key: str | None, reports: Mapping[str, Report | None]
    ) -> tuple[GradeRow, Report | None]:
        student, report = member.student, reports.get(key or "")
        row = GradeRow(
            student,
            member.person,
            Status.MISSING,
            self.policy.max_score,
            key,
            (key and self._time(key)) or None,
            own_key=member.key,
            work=self.work(key).digest,
        )
        row.flags = [*member.flags, *self.groups.flags[student]]
        holds = list(member.holds)
        if report and key:
            if key != member.key:
                partner = self.groups.members[self.groups.partners[student]]
                note = Note(
                    "This is the work that your partner {name} handed in.",
                    code="partners-work",
                    params={"name": partner.person.name},
                )
                report = replace(report, notes=(note, *report.notes))
                if member.key:
                    row.flags.append(
                        f"Has the higher grade of {partner.student}: both submitted, and name each other."
                    )
            report = replace(report, submission=member.person.name)
            self._fill(row, report)
            holds += _holds(report)
            if any(_is_unsettled(each) for other, each in reports.items() if other != key):
                holds.append("Both of the pair handed in work, and the other's grade may yet be the higher.")
            if any(_is_evaded(each, report) for other, each in reports.items() if other != key):
                holds.append(
                    "An override lowers only one of this pair's two works. Give one under each partner."
                )
        elif key:
            row.status, row.problem = Status.UNREADABLE, self.load(key).problem
            row.flags += [row.problem or "", *(note.text for note in self.handins[key].notes)]

        holds += [
            hold for each in self.work(key).authors or [student] for hold in self.marks.rows.holds[each]
        ]

        total = self.marks.total(student, self.work(key), report)
        if total.value is not None:
            notes = reasons(total, "the total")
            report = report and replace(report, override=total.value, notes=(*notes, *report.notes))
            row.exercises |= dict.fromkeys(row.awaiting)  # An exercise that stays unmarked is not a zero.
            row.score, row.is_overridden, row.awaiting, holds = total.value, True, (), []
            row.flags += [f"The total is overridden: {entry.remark}" for entry in total.rows]
        holds += [f"Held back. {problem}" for problem in total.problems]
        if holds and row.status is not Status.NOT_GRADED:
            row.score, row.holds = None, holds
        row.flags += [hold for hold in holds if not any(flag.endswith(hold) for flag in row.flags)]
        self.rows[student] = row
        if row.holds and report and UNTIMED in report.notes and total.value is None:
            self.untimed.append(student)
        return row, report

    def _fill(self, row: GradeRow, report: Report) -> None:
        unscored = [each for each in report.exercises if each.score is None and each.outcome is Outcome.ERROR]
        is_held = all(any(note.holds for note in result.notes) for result in unscored)
        row.status = Status.GRADED if is_held else Status.NOT_GRADED
        row.raw, row.penalty, row.score = report.raw, report.penalty, report.score
        row.exercises = {each.name: each.score for each in report.exercises}
        row.awaiting = tuple(each.name for each in report.exercises if each.awaits_mark)
        row.findings = {each.name: finding for each in report.exercises if (finding := _finding(each))}
        row.flags += [note.text for note in report.notes if note.flag]
        row.flags += _exercise_flags(report)
        for each in report.exercises:
            self.is_started |= each.outcome is not Outcome.UNSTARTED and each.name not in self.policy.essays
            row.diagnoses += tuple((each.name, label) for label in each.diagnoses)
            for fault in each.faults:
                if fault.diagnosis:
                    self.hints.setdefault((each.name, fault.diagnosis.label), fault.diagnosis.hint)


def _rank(report: Report | None) -> float:
    """A zero is higher than no grade, and that than work which cannot be read."""
    return -2 if report is None else -1 if report.score is None else report.score


def _finding(result: ExerciseResult) -> str | None:
    if result.override is not None:
        return "overridden"
    if result.excused:
        return "excused"
    if result.outcome in (Outcome.PASSED, Outcome.REFERRED):
        return None
    return None if result.outcome is Outcome.FAILED and result.diagnoses else VERDICTS[result.outcome].lower()


def _holds(report: Report) -> list[str]:
    exercise_notes = (
        note
        for result in report.exercises
        for note in result.notes
        if note.code != Doubt.CODE or result.score is None  # An override or an excuse settles a doubt.
    )
    return list(dict.fromkeys(note.text for note in (*report.notes, *exercise_notes) if note.holds))


def _is_unsettled(report: Report | None) -> bool:
    return report is not None and (
        report.score is None or any(each.awaits_mark for each in report.exercises) or bool(_holds(report))
    )


def _is_evaded(other: Report | None, counted: Report) -> bool:
    """Whether staff took points from a pair's other work that this one keeps."""
    return any(
        each.override is not None
        and counted[each.name].override is None
        and each.override < min(replace(each, override=None).score or 0, counted[each.name].score or 0)
        for each in (other.exercises if other else ())
    )


def _exercise_flags(report: Report) -> list[str]:
    """Each once, with the exercises that have it."""
    places: dict[str, list[str]] = defaultdict(list)
    for exercise in report.exercises:
        for message in dict.fromkeys(note.text for note in exercise.notes if note.flag):
            places[message].append(exercise.name)
    return [f"{listed(names, 3)}: {message}" for message, names in places.items()]
