"""One run of `treegrade batch`: it grades a download, keeps what staff read of it, and publishes."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter

from ...engine.submission import Submission
from ...errors import UserError
from ...intake import OnlyDocuments
from ...outputs import OutputFolder
from ..audit.proof import prove
from ..course import load_course
from ..course.definition import Course
from ..execution.scheduler import Job
from . import upgrade
from .collected import (
    CLASS,
    DOCUMENTS,
    INPUTS,
    WORK,
    Collected,
    KeptWork,
    Options,
    as_json,
    listing_of,
    read_json,
    work_file,
)
from .destination import JOURNAL, RESULTS, is_output, require_apart
from .downloads import open_download
from .history import History
from .marking.answers import readable_code
from .marking.questions import answer_reader, load_template
from .marking.supplements import Supplements, Template
from .model import Handin
from .output.answers_page import with_copies
from .output.similarity import write_similarity
from .publishing import Publisher
from .regrade import grade_all
from .renaming import AnswerRenamer
from .request import Request, Summary
from .store import Store

__all__ = ["Batch", "Request", "history_of", "publish_again"]


def history_of(out: Path) -> History | None:
    return History.of(out) or upgrade.earlier_history(out)


class Batch:
    def __init__(self, request: Request) -> None:
        self.request, self.course = request, request.course
        self.assignment = self.course.assignment(request.job.assignment)
        self.policy = self.course.policy(self.assignment.name)
        self.inputs = [path for path in (request.roster, request.times, self.course.path) if path]
        require_apart(request.out, request.download, self.inputs)

    def run(self, progress: Callable[[int, int], None]) -> Summary:
        request = self.request
        prove(self.course, self.assignment.name)
        outputs = [path.parent for path in request.download.glob(f"*/{RESULTS}") if is_output(path.parent)]
        with (
            open_download(request.download, [request.out, *outputs, *self.inputs]) as download,
            Store(request.out) as store,
        ):
            self.folder = OutputFolder(request.out, JOURNAL)
            history = self._history(store)
            download = replace(download, handins=tuple(map(self._for_markers, download.handins)))
            publisher = Publisher(request, download, store, self.folder, history)
            publisher.summary.graded = len(self._grade(download.handins, store, progress))
            history.save(request.out)  # No grade is written before the folder knows its course.
            return publisher.publish(self._collect(publisher), is_new_run=True)

    def _history(self, store: Store) -> History:
        out, name = self.request.out, self.assignment.name
        history = History.of(out)
        is_upgrade = history is None and (history := upgrade.earlier_history(out)) is not None
        if history and history.assignment != name:
            raise UserError(
                f"{out} holds the grades of {history.assignment}. Choose another folder for --out."
            )
        if history and self.request.job.only and not self.policy.points.keys() >= {*history.exercises}:
            raise UserError(
                f"{out} holds grades for more than --only names, which would be lost. "
                "Leave out --only: unchanged work is not run again. Or choose another folder for --out."
            )
        if history and is_upgrade:
            if self.course.path is None:
                upgrade.require_default_course(out, history, self.policy)
            upgrade.take_over(self.folder, store, history)
        history = history or History(assignment=name)
        history.set_course_file(out, self.course.path)
        if is_upgrade:  # Before grading replaces the results that it was made from.
            history.save(out)
        return history

    def _for_markers(self, handin: Handin) -> Handin:
        """Where staff mark something, a document with no code beside it is work too."""

        def read() -> Submission:
            try:
                return handin.read()
            except OnlyDocuments as error:
                return error.submission

        return replace(handin, read=read) if self.policy.staff_points else handin

    def _grade(
        self, handins: tuple[Handin, ...], store: Store, progress: Callable[[int, int], None]
    ) -> list[str]:
        request, done = self.request, count(1)
        private = request.download, request.out, *self.inputs
        job = replace(request.job, course=self.course, only=None, private=private)
        return grade_all(
            handins, job, store, request.jobs, request.scheduler, lambda _: progress(next(done), len(handins))
        )

    def _collect(self, publisher: Publisher) -> Collected:
        request, name = self.request, self.assignment.name
        self._keep_work(publisher)
        flags, links = write_similarity(
            self.folder, self.course, name, publisher.groups, publisher.handins, publisher.store.load
        )
        roster, times = self._keep(request.roster, "roster"), self._keep(request.times, "times")
        options = Options(request.job.only, roster, request.column, times, request.needs_gradebook)
        return Collected(listing_of(publisher.download), options, publisher.basis, flags, links)

    def _keep_work(self, publisher: Publisher) -> None:
        """It holds one student's documents in memory at a time."""
        name, marked = self.assignment.name, publisher.marked
        reader = answer_reader(self.course, name)
        template = load_template(self.course, name) if marked else Template([])
        renamer = AnswerRenamer(self.course, name, self.request.out, marked, publisher.sheets.pins)
        for key, team in publisher.groups.teams.items():
            work = KeptWork()
            if publisher.store.load(key).report:
                submission, answers = publisher.handins[key].read(), {}
                if marked:
                    answers = Supplements(submission, template).extend_answers(
                        reader.answers(submission, marked)
                    )
                    if publisher.history.earlier_shares is not None:
                        renamer.record_renames(upgrade.earlier_digests(submission, marked), answers)
                    renamer.record_extensions(key, submission, answers)
                answers = with_copies(self.folder, min(team), answers)
                work = KeptWork(answers, readable_code(submission), has_supplements=True)
            self.folder.write(work_file(key), as_json(work))

    def _keep(self, path: Path | None, role: str) -> str | None:
        if path is None:
            return None
        self.folder.write(name := f"{INPUTS}/{role}{path.suffix}", path.read_bytes())
        return name


def publish_again(out: Path) -> Summary:
    """Counts the sheets as they now are. It needs the course file, but no download."""
    store = Store(out)
    with store.turn:
        collected, history = read_json(out / CLASS, TypeAdapter(Collected)), History.of(out)
        if history is None:
            raise UserError(f"{out} has lost its history. Run `treegrade batch` again.")
        file, options = history.course_file(out), collected.options
        job = Job(
            load_course(file, history.assignment) if file else Course(), history.assignment, options.only
        )
        roster, times = (out / name if name else None for name in (options.roster, options.times))
        request = Request(
            out,
            out,
            job,
            roster,
            options.column,
            times,
            needs_gradebook=options.needs_gradebook,
        )
        folder = OutputFolder(out, JOURNAL)
        publisher = Publisher(request, collected.download, store, folder, history)
        if publisher.basis != collected.basis:
            raise UserError(
                "The exercises have changed, or a run was cut short. Run `treegrade batch` again."
            )
        folder.keep((CLASS, f"{INPUTS}/", f"{WORK}/", f"{DOCUMENTS}/", "similarity/"))
        return publisher.publish(collected, is_new_run=False)
