"""A fictional course whose files a test edits between runs of `treegrade batch`, as staff would."""

import csv
import shutil
from pathlib import Path

from click.testing import CliRunner
from support import EVALTREE

from treegrade.assignments.ensembles.assignment import ASSIGNMENT
from treegrade.cli import main

RIGHT, FLAWED = {"evaltree.py": EVALTREE}, {"evaltree.py": EVALTREE.replace("<=", "<")}  # 5 and 4 points.


def only(*counted):
    return f"drop = {[each.name for each in ASSIGNMENT.exercises if each.name not in counted]}"


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_rows(path, rows):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


class Term:
    def __init__(self, folder, terms=""):
        self.folder, self.out = Path(folder), Path(folder) / "out"
        self.course(terms)

    def course(self, terms):
        self.write(
            "course.toml",
            f'seed = "s"\ntime_zone = "UTC"\n[assignments.ensembles]\n{only("evaltree")}\n{terms}',
        )

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def hand_in(self, student, files):
        shutil.rmtree(self.folder / "subs" / student, ignore_errors=True)
        for name, content in files.items():
            self.write(f"subs/{student}/{name}", content)

    def export(self, *logins):
        """Canvas's, whose ids follow the logins and not their order."""
        rows = "".join(f"{each.title()} Fictional,{ord(each[0])},{each},A,\n" for each in logins)
        return self.write(
            "export.csv", f"Student,ID,SIS Login ID,Section,ensembles (7)\nPoints Possible,,,,5\n{rows}"
        )

    def override(self, *lines, sheet="mine.csv"):
        self.write(f"out/marks/{sheet}", "\n".join(["student,exercise,override,reason", *lines]))

    def type_in(self, sheet, student, /, **cells):
        rows = rows_of(self.out / "marks" / sheet)
        assert any(row["student"] == student for row in rows)
        save_rows(
            self.out / "marks" / sheet, [row | cells if row["student"] == student else row for row in rows]
        )

    def run(self, *options, status=0, course=True):
        command = ["batch", self.folder / "subs", "--out", self.out, "--jobs", "1", *options]
        command += ["--course", self.folder / "course.toml"] * course
        result = CliRunner().invoke(main, list(map(str, command)), catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result.output

    def grades(self, column="score"):
        return {row["student"]: row[column] for row in rows_of(self.out / "grades.csv")}

    def gradebook(self):
        rows = rows_of(self.out / "upload/gradebook.csv")
        return {row["SIS Login ID"]: row["ensembles (7)"] for row in rows if row["ID"]}

    def feedback(self, student):
        return (self.out / f"feedback/{student}.html").read_text("utf-8")
