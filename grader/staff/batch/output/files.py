"""The files that a batch writes for people and tools to read."""

from collections.abc import Iterable, Mapping, Sequence

from ....engine.results import Report
from ....outputs import OutputFolder
from ....views.html import report_page
from ...course.policy import Policy
from ..model import Download, GradeRow
from .feedback_zip import ZIP, FeedbackZip

LINKS = {"grades.csv": "grades.csv", "Feedback to hand back": ZIP}


def expected_files(students: Iterable[str], marked: Iterable[str]) -> list[str]:
    """Those whose names are known before grading."""
    pages = [f"{folder}/{student}.html" for student in students for folder in ("reports", "feedback")]
    answers = [f"answers/{exercise}.html" for exercise in marked]
    return ["grades.csv", "index.html", ZIP, *pages, *answers]


def write_reports(
    folder: OutputFolder,
    settled: Iterable[tuple[GradeRow, Report | None]],
    policy: Policy,
    ids: Mapping[str, Sequence[str]],
    download: Download,
    is_new_run: bool,
) -> str:
    """`ids` are those under which the course file names each student. Says how to hand the feedback back."""
    upload = FeedbackZip(folder, download, policy)
    for row, report in settled:
        name, page = f"{row.student}.html", None
        if report:
            folder.write(f"reports/{name}", report_page(report, class_page="../index.html", holds=row.holds))
        if report and row.score is not None:
            page = report_page(policy.for_student(report, row.student, ids.get(row.student, ())))
            folder.write(f"feedback/{name}", page)
        upload.add(row, report, page)
    return upload.finish(is_new_run)
