"""Brings the store up to date with a download, grading only what has changed."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from ...engine.checks import Exercise
from ...engine.grading.environment import describe_environment, get_file_signature
from ...engine.results import Note, Report
from ...engine.submission import Submission
from ...intake import NotASubmission, read_submission
from ...intake.holds import hold_unread_work
from ...octave.program import find_octave
from ...pack.declared import BUILT_IN
from ...partners import FILE as PARTNERS_FILE
from ...partners import partners_in
from ...version import checks_version
from ...wasm.sandbox import chosen
from ...worker import notebook
from ..course.built_in import reference_folder
from ..execution.local import local_executor
from ..execution.scheduler import Job, Task, grade_each
from .model import Handin, Record
from .store import Store, Stored
lazy from ..execution.cluster import Cluster


def grade_all(
    handins: Iterable[Handin],
    job: Job,
    store: Store,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_done: Callable[[Handin], None] = lambda handin: None,
) -> list[str]:
    """Stores a record of every handin. Gives the keys of those that were graded, in the handins' order."""
    job = replace(job, exercise_versions=job.course.exercise_versions(job.assignment))
    executor = local_executor(job, jobs) if scheduler is None else Cluster(job, scheduler, installed_version)
    run, policy = _Regrade(job, store, on_done), job.course.policy(job.assignment)
    with closing(grade_each(run.tasks(handins), job, executor)) as reports:
        for task, report in reports:
            run.finish(task.key, policy.with_stray_flag(report, task.submission.files))
    run.flush()
    return run.graded


def installed_version(assignment: str) -> str:
    """Names the checks and the reference, which stands in for faulty functions."""
    if assignment not in BUILT_IN:  # A course's own files travel with the job.
        return checks_version()
    reference = read_submission(reference_folder(assignment)).graded
    alike = {name: data.replace(b"\r\n", b"\n") for name, data in reference.items()}
    return f"{checks_version()}.{_digest(alike)[:8]}"


def _digest(files: Mapping[str, bytes], *context: object) -> str:
    hashes = [(name, hashlib.sha256(data).hexdigest()) for name, data in sorted(files.items())]
    return hashlib.sha256(ascii((hashes, context)).encode()).hexdigest()


def _work(submission: Submission) -> str:
    """The same whatever the files are called. It begins with letters, which a spreadsheet leaves alone."""
    files = (_as_written(*file) for file in submission.files.items() if not PARTNERS_FILE.search(file[0]))
    whole = hashlib.sha256(b"".join(sorted(hashlib.sha256(data).digest() for data in files)))
    return f"work{whole.hexdigest()[:10]}"


def _as_written(name: str, data: bytes) -> bytes:
    """Running a notebook's cells again makes no new work of it."""
    is_notebook = name.lower().endswith(".ipynb")
    return notebook.without_outputs(data.decode(), with_counts=False).encode() if is_notebook else data


@dataclass(frozen=True)
class _Reading:
    """What a handin says without being run, which is refreshed on every run."""

    handin: Handin
    fingerprint: str
    partners: tuple[str, ...]
    work: str
    notes: tuple[Note, ...]
    submission: Submission
    exercises: Sequence[Exercise]

    def stored(self, report: Report, old_notes: int = 0) -> Stored:
        grading_notes = report.notes[old_notes:]
        report = replace(report, submission=self.submission.name, notes=(*self.notes, *grading_notes))
        report = hold_unread_work(report, self.submission, self.exercises)
        record = Record(self.handin.key, report, partners=self.partners, work=self.work)
        return Stored(record, self.fingerprint, len(report.notes) - len(grading_notes))


class _Regrade:
    def __init__(self, job: Job, store: Store, on_done: Callable[[Handin], None]) -> None:
        self.store, self.on_done = store, on_done
        name, only = job.assignment, job.only and sorted(set(job.only))
        self.context = job.course.fingerprint(name), only
        self.sandbox = "none" if job.trusted else "wasm" if chosen(job.sandbox) else "native"
        self.version = job.course.version(name)
        self.exercises = job.course.exercises(job.course.assignment(name), job.only)
        self.graded: list[str] = []
        self.in_flight: dict[str, _Reading] = {}
        # Nothing is written before a report shows that grading can be done here, or none is needed.
        self.unsaved: list[tuple[Handin, Stored]] = []
        self.can_grade = False

    def tasks(self, handins: Iterable[Handin]) -> Iterator[Task]:
        for handin in handins:
            old = self.store.find(handin.key)
            try:
                submission = handin.read()
            except NotASubmission as error:
                self._keep(handin, Stored(Record(handin.key, None, error.message)), old)
                continue
            reading = self._read(handin, submission)
            report = old.record.report if old else None
            if old and old.fingerprint == reading.fingerprint and report and report.score is not None:
                self._keep(
                    handin, reading.stored(replace(report, version=self.version), old.intake_notes), old
                )
            else:
                self.in_flight[handin.key] = reading
                self.graded.append(handin.key)
                work = Submission(submission.name, submission.graded, data=submission.data)
                yield Task(handin.key, work, earlier=report if report and report.trace else None)

    def _read(self, handin: Handin, submission: Submission) -> _Reading:
        partners = partners_in(submission.files)
        notes = (
            *submission.notes,
            *(Note(problem, True, code="partners-unreadable") for problem in partners.problems),
        )
        environment = describe_environment(submission, self.sandbox)
        if any(name.lower().endswith(".m") for name in submission.graded):
            environment.append(get_file_signature(find_octave() or ""))
        fingerprint = _digest({**submission.data, **submission.graded}, self.context, environment)
        return _Reading(
            handin, fingerprint, partners.names, _work(submission), notes, submission, self.exercises
        )

    def finish(self, key: str, report: Report) -> None:
        reading, self.can_grade = self.in_flight.pop(key), True
        self._keep(reading.handin, reading.stored(report))

    def _keep(self, handin: Handin, new: Stored, old: Stored | None = None) -> None:
        if new == old:
            self.on_done(handin)
            return
        self.unsaved.append((handin, new))
        if self.can_grade:
            self.flush()

    def flush(self) -> None:
        while self.unsaved:
            handin, stored = self.unsaved.pop()
            self.store.save(stored)
            self.on_done(handin)
