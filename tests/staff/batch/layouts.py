"""Builds each platform's download from {student: {file name: contents}}. All the people are fictional.

A student is a Student, or just a name. Each layout returns {path: bytes}, for `write_folder` or `write_zip`.
"""

import io
import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime

TIME = datetime(2025, 3, 4, 13, 15)


@dataclass(frozen=True)
class Student:
    name: str  # Given name first.
    login: str
    number: int  # Their id in Canvas, Moodle and Brightspace.
    time: datetime = TIME  # UTC in Gradescope.

    @property
    def email(self):
        return f"{self.login}@example.edu"

    @property
    def sis(self):
        return f"{self.number:09}"


def student(who):
    if isinstance(who, Student):
        return who
    return Student(who, re.sub(r"\W", "", who.lower()), 10**6 + zlib.crc32(who.encode()) % (9 * 10**6))


ADA = Student("Ada Okafor", "aokafor", 4021)
BO = Student("Bo Lindqvist", "bo_l.2", 4022)
CHEN = Student("陈 伟", "wchen", 4023)


def folders(work):
    return {f"{who.login}/{name}": data for who, name, data in _files(work)}


def canvas(work, late=()):
    late, files = set(map(student, late)), {}
    for attachment, (who, name, data) in enumerate(_files(work), 88_000_123):
        given, _, family = who.name.rpartition(" ")
        sortable = re.sub(r"\W", "", (family + given).lower())
        files[f"{sortable}{'_LATE' * (who in late)}_{who.number}_{attachment}_{_flat(name)}"] = data
    return files


def moodle(work, joint="/"):
    """`joint` is "/" or "_/" for folders, and "_" for the flat layout."""
    return {
        f"{_flat(who.name).replace('_', ' ')}_{who.number}_assignsubmission_file{joint}"
        + (name if "/" in joint else _flat(name)): data
        for who, name, data in _files(work)
    }


def blackboard(work, title="Homework_1 trees"):
    download = {}
    for who, files in _students(work):
        stem = f"{title}_{who.login}_attempt_{who.time:%Y-%m-%d-%H-%M-%S}"
        receipt = (
            f"Name: {who.name} ({who.login})\nAssignment: {title}\nDate Submitted: {who.time:%A, %d %B %Y}\n"
            "Current Mark: Needs Marking\n\nSubmission Field:\nNone.\n\nComments:\nNone.\n\nFiles:\n"
        )
        for name, data in files.items():
            download[f"{stem}_{_flat(name)}"] = data
            receipt += f"\tOriginal filename: {_flat(name)}\n\tFilename: {stem}_{_flat(name)}\n\n"
        download[f"{stem}.txt"] = receipt.encode()
    return download


def brightspace(work, joint="/"):
    """`joint` is "/" for folders, and " - " for the flat layout."""
    download = {"index.html": b"<html></html>"}
    for who, name, data in _files(work):
        time = f"{who.time:%b} {who.time.day}, {who.time.year} {int(f'{who.time:%I%M}')} {who.time:%p}"
        stem = f"{who.number}-88120 - {_flat(who.name)} - {time}"
        download[stem + joint + (name if joint == "/" else _flat(name))] = data
    return download


def gradescope(work):
    """A tuple of students is a group."""
    download, lines = {}, ["---"]
    for number, (group, files) in enumerate(work.items(), 7001):
        people = [student(who) for who in (group if isinstance(group, tuple) else [group])]
        lines += [f"submission_{number}:", "  :submitters:"]
        for who in people:
            name = json.dumps(who.name, ensure_ascii=False)
            lines += [f"  - :name: {name}", f"    :sid: {who.sis}", f"    :email: {who.email}"]
        lines += [f"  :created_at: {people[0].time}.120000000 Z", "  :score: 0.0", "  :status: processed"]
        lines += ["  :results:", "    score: 0.0", "    output: |+", "      Running", "", "      ...", ""]
        lines += ["  :history:", "  - :submitters: []", "    :created_at: 2031-01-01 00:00:00.000000000 Z"]
        lines += [f"    :id: {number + 10**6}", "    :results:", "      score: 0.0", "..."]
        download |= {f"submission_{number}/{name}": _bytes(data) for name, data in files.items()}
    download["submission_metadata.yml"] = "\n".join([*lines, ""]).encode()
    return wrapped(download, "assignment_5150_export")


LAYOUTS = {
    "folders": folders,
    "Canvas": canvas,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Gradescope": gradescope,
}


def wrapped(files, folder):
    return {f"{folder}/{name}": data for name, data in files.items()}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def write_folder(path, files):
    """A name that ends in a slash is an empty folder."""
    path.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (path / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            (path / name).write_bytes(_bytes(data))
    return path


def _students(work):
    for who, files in work.items():
        yield student(who), {name: _bytes(data) for name, data in files.items()}


def _files(work):
    return ((who, name, data) for who, files in _students(work) for name, data in files.items())


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def _flat(name):
    return re.sub(r'[/\\:*?"<>|]+', "_", name)
