"""Takes over an output folder of release 0.1.0, which recorded neither its course nor what it wrote."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ...engine.checks import Exercise
from ...engine.submission import Submission
from ...errors import UserError
from ...files import writing
from ...outputs import OutputFolder
from ..course.policy import Policy
from .destination import RESULTS
from .history import History, Seen
from .marking.answers import AnswerReader
from .marking.cells import uncell
from .model import Person
from .store import Store

SCORES = f"{RESULTS}/.scores.json"
BACKUP = f"{RESULTS}/before-upgrade.zip"
NOT_EXERCISES = ("student", "name", "score", "raw", "penalty", "max_score", "status", "submitted", "flags")
WRITTEN = re.compile(
    r"index\.html|grades\.csv|feedback\.zip|upload/gradebook\.\w+|answers/\w+\.html|similarity/base/.*\.py"
    r"|(?:reports|feedback)/([^/]*)\.html|answers/pdf/([^/]*)\.pdf|similarity/students/([^/]*)/[^/]*\.py",
    re.IGNORECASE,
)
READ_THEN = re.compile(r"(\.py|\.ipynb|(^|/)written\.pdf|(^|/)(copy of )?written[^/]*\.(md|txt))$", re.I)
LONGEST_TEXT = 1 << 18


def earlier_history(out: Path) -> History | None:
    """None unless that release finished a run here."""
    try:
        state = json.loads((out / SCORES).read_bytes())
        assignment, scores = state["assignment"], dict(state["scores"])
    except OSError, ValueError, KeyError, TypeError:
        return None
    rows = {uncell(row.get("student", "")): row for row in _grades(out)}
    students = {
        label: Seen(person=_person(label, rows.get(label, {}).get("name", "")), score=score)
        for label, score in scores.items()
    }
    exercises = [name for name in next(iter(rows.values()), ()) if name not in NOT_EXERCISES]
    return History(assignment=assignment, exercises=exercises, students=students, earlier_shares={})


def _person(label: str, name: str) -> Person:
    """A label was a login, or else a name and then a number of the platform's."""
    number = re.fullmatch(r".+-(\d+)", label)
    return Person(number[1], {"login": number[1]}) if number and name != label else Person(label)


def require_default_course(out: Path, history: History, policy: Policy) -> None:
    """For a run without a course file: refuses if the grades show that the earlier ones had one."""
    terms = {(row.get("max_score"), row.get("penalty")) for row in _grades(out)}
    is_default = (
        history.exercises in ([], list(policy.points))
        and terms <= {(f"{policy.max_score:g}", "0")}
        and not any(out.glob("marks/marks*.csv"))
    )
    if not is_default or (out.resolve().parent / "course.toml").exists():
        raise UserError(f"{out} seems to have been graded by a course file. Name it with --course.")


def take_over(folder: OutputFolder, store: Store, history: History) -> None:
    """There is no telling which of its pages someone has edited, so a copy of them all is kept."""
    with writing(folder.path / BACKUP) as file, ZipFile(file, "w", ZIP_DEFLATED) as backup:
        for name in _written(folder.path, history):
            backup.writestr(name, data := (folder.path / name).read_bytes())
            folder.adopt(name, data)
    records = (stored.record for path in store.folder.glob("*.json") if (stored := store.find(path.stem)))
    history.earlier_shares = {
        record.key: {each.name: each.share for each in record.report.exercises}
        for record in records
        if record.report
    }


def earlier_digests(submission: Submission, exercises: Sequence[Exercise]) -> dict[str, str]:
    """By exercise, the digest under which that release listed these answers in its sheets."""
    files = {
        name: data
        for name, data in submission.files.items()
        if READ_THEN.search(name)
        and (len(data) <= LONGEST_TEXT or not name.lower().endswith((".md", ".txt")))
    }
    found = _earlier_reader().answers(
        Submission(submission.name, files), exercises, attachments=r"written\.pdf$"
    )
    return {name: answer.digest for name, answer in found.items()}


@cache
def _earlier_reader() -> AnswerReader:
    return AnswerReader({}, lambda data: data.decode("utf-8-sig", errors="backslashreplace"))


def _grades(out: Path) -> list[dict[str, str]]:
    with suppress(OSError, ValueError, csv.Error):  # It may have been deleted, or saved in another form.
        rows = list(csv.DictReader(io.StringIO((out / "grades.csv").read_text("utf-8-sig"))))
        return [row for row in rows if "student" in row and None not in row]
    return []


def _written(out: Path, history: History) -> Iterator[str]:
    tops = ("*", "upload/*", "reports/*", "feedback/*", "answers/**/*", "similarity/**/*")
    for path in (path for top in tops for path in out.glob(top) if path.is_file()):
        match = WRITTEN.fullmatch(name := path.relative_to(out).as_posix())
        if match and all(label in history.students for label in filter(None, match.groups())):
            yield name
