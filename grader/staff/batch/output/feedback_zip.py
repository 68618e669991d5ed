"""The zip that hands a class's feedback back, under the names that the download's platform delivers."""

import hashlib
import io
import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from ....engine.results import Note, Report
from ....outputs import OutputFolder
from ....pack.archive import zipped
from ....views.html import report_page
from ...course.policy import Policy
from ..model import Download, GradeRow, Handin, Person
from ..roster.directory import Directory, words
from ..roster.identity import ANONYMOUS
from ..roster.teams import is_copy, team_handins
from .feedback_changes import write_changed_feedback

ZIP, SEPARATELY = "upload/feedback.zip", "upload/separately"
UPLOADS = {
    "Canvas": 'Upload {zip} on the Canvas assignment\'s page, with "Re-Upload Submissions".',
    "Moodle": 'Upload {zip} in the Moodle assignment, with "Upload multiple feedback files in a zip". '
    "Before you confirm, check Moodle's list of who gets which file.",
    "Brightspace": 'Upload {zip} among the Brightspace assignment\'s submissions, with "Add Feedback Files". '
    "Its rule for names is unconfirmed, so check one student's feedback before you publish.",
}
NO_UPLOAD = "{zip} holds a page for each student, to send to them one by one: {why}."
CHECKS_VERSION = re.compile(rb"checks version \S+")  # A page that differs only in this has not changed.
RENAMED = (
    "Canvas gives a page the name of a file that its student handed in. "
    "Tell those who handed in no zip to save it as feedback.html."
)
SHARED = Note(
    "This page is for everyone who handed in this work. Your own grade is in the gradebook.",
    code="shared-page",
)


class Reader(NamedTuple):
    """One of those who get the same file."""

    row: GradeRow
    page: str | None  # Their own, once it is final.
    common: Report | None  # What the others may know of it.
    has_more: bool  # Than that.


class FeedbackZip:
    """It takes final feedback only. A file that may reach several students holds nothing private."""

    def __init__(self, folder: OutputFolder, download: Download, policy: Policy) -> None:
        self.folder, self.platform, self.policy = folder, download.platform, policy
        self.handins = {handin.key: handin for handin in download.handins}
        self.uses = Counter(handin.return_name for handin in download.handins)
        self.data = io.BytesIO()
        self.archive = ZipFile(self.data, "w", ZIP_DEFLATED, compresslevel=1)
        self.teams: dict[str, list[Reader]] = defaultdict(list)  # By the file's name.
        self.canvas_members: dict[str, tuple[str, bytes]] = {}  # Each one's digest and content.
        self.unfinished = self.separate = 0

    def add(self, row: GradeRow, report: Report | None, page: str | None) -> None:
        """`page` is what this student alone may see."""
        if not row.is_final:
            self.unfinished += report is not None
            report = page = None
        handin = self._own_handin(row)
        if self.platform not in UPLOADS:
            self._pack(f"{row.student}.html", page)
        elif not (handin and handin.return_name):
            self._set_aside(row, page)
        elif self.uses[handin.return_name] == 1 and _is_alone(handin, row.person):
            self._pack(handin.return_name, page)
        else:
            self.teams[handin.return_name].append(self._reader(row, report, page))

    def finish(self, is_new_run: bool) -> str:
        """Writes the zip, and says what to do with it."""
        for name, readers in self.teams.items():
            self._pack_shared(name, readers)
        self.archive.close()
        self.folder.write(ZIP, self.data.getvalue())
        changes = write_changed_feedback(self.folder, self.canvas_members, is_new_run)
        return f"{self._advice(self.archive.namelist())} {changes}".strip()

    def _own_handin(self, row: GradeRow) -> Handin | None:
        copy = self.handins.get(f"moodle-{row.person.ids.get('moodle')}")
        return copy if copy and is_copy(copy, row.person) else self.handins.get(row.own_key or "")

    def _reader(self, row: GradeRow, report: Report | None, page: str | None) -> Reader:
        if report is None:
            return Reader(row, None, None, False)
        common = self.policy.for_student(replace(report, submission="", override=None), ids=())
        notes = (*report.notes, *(note for each in report.exercises for note in each.notes))
        has_more = row.is_overridden or any(row.student in (note.readers or ()) for note in notes)
        # One student's total may be set while the work itself has no final score.
        is_final = report.raw is not None and not any(each.awaits_mark for each in report.exercises)
        return Reader(row, page, common if is_final else None, has_more)

    def _pack_shared(self, name: str, readers: list[Reader]) -> None:
        """Only what all of them would be shown anyway."""
        common = readers[0].common
        is_agreed = common is not None and all(reader.common == common for reader in readers)
        if common and is_agreed:
            names = ", ".join(reader.row.person.name for reader in readers)
            self._pack(name, report_page(replace(common, submission=names, notes=(SHARED, *common.notes))))
        for reader in readers:
            if reader.has_more or not is_agreed:
                self._set_aside(reader.row, reader.page)

    def _pack(self, name: str, page: str | None) -> None:
        if page:
            html = page.encode(errors="replace")
            data = zipped({"feedback.html": html}) if name.endswith(".zip") else html
            self.archive.writestr(name, data)
            if self.platform == "Canvas":
                self.canvas_members[name] = hashlib.sha256(CHECKS_VERSION.sub(b"", html)).hexdigest(), data

    def _set_aside(self, row: GradeRow, page: str | None) -> None:
        if page:
            self.separate += 1
            self.folder.write(f"{SEPARATELY}/{row.student}.html", page)

    def _advice(self, names: list[str]) -> str:
        is_bare = self.platform == "folders"
        why = "the download names no platform" if is_bare else f"no bulk upload is known for {self.platform}"
        sentences = []
        if names:
            sentences.append(
                UPLOADS.get(self.platform, NO_UPLOAD).format(zip=self.folder.path / ZIP, why=why)
            )
        if self.platform == "Canvas" and any(name.endswith(".html") for name in names):
            sentences.append(RENAMED)
        if self.separate:
            sentences.append(
                f"The upload cannot bring {_students(self.separate)} all that is theirs: "
                f"send them their pages in {self.folder.path / SEPARATELY} yourself."
            )
        if self.unfinished:
            sentences.append(
                f"The feedback of {_students(self.unfinished)} stays out of {ZIP} until it is final."
            )
        return " ".join(sentences) or "There is no feedback to hand back."


def _is_alone(handin: Handin, person: Person) -> bool:
    """Work under any name but the student's own may be a team's, whether or not the roster lists the rest."""
    if is_copy(handin, person):
        return True
    sender = handin.submitters[0]
    is_theirs = Directory([person]).by_name(sender) or "".join(words(sender.name)).endswith(ANONYMOUS)
    return bool(is_theirs or sender.name == person.name) and not team_handins([handin], [person])


def _students(count: int) -> str:
    return f"{count:,} student{'s' * (count != 1)}"
