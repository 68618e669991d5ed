import shlex
from collections import Counter
from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

from ..errors import UserError
from . import options
lazy from ..files import write_atomically
lazy from ..staff.batch.model import Status
lazy from ..staff.batch.run import Batch, Request, history_of
lazy from ..staff.course import load_course
lazy from ..staff.demo import write_class
lazy from ..staff.execution.scheduler import Job
lazy from ..views.wording import plain

MAX_LINES = 20


@click.command()
@click.argument("path", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, help="The folder for grades and reports.")
@click.option(
    "--gradebook", type=options.PATH, help="A gradebook's export to fill in. It is also the roster."
)
@click.option("--roster", type=options.PATH, help="A list of the class.")
@click.option("--column", help="The gradebook's column: TITLE, or 'TITLE out of POINTS'.")
@click.option("--times", type=options.PATH, help="A sheet of submission times, for the late policy.")
@click.option("--jobs", type=click.IntRange(min=1), help="[default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on a Dask cluster.")
@options.only
@options.course
@options.assignment
@options.trusted
@options.sandbox
def batch(
    path: Path,
    out: Path,
    gradebook: Path | None,
    roster: Path | None,
    column: str | None,
    times: Path | None,
    jobs: int | None,
    scheduler: str | None,
    only: list[str] | None,
    course_file: Path | None,
    assignment: str | None,
    trusted: bool,
    sandbox: str,
) -> None:
    """Grade a class.

    PATH holds a folder for each student, or is the download of a learning platform.
    """
    options.require_one_mode(trusted, sandbox)
    if gradebook and roster and gradebook != roster:
        raise UserError("The gradebook's export serves as the roster. Give only one of the two.")
    if column and not (gradebook or roster):
        raise UserError("--column needs the export that has it: --gradebook FILE.")
    if history := history_of(out):
        course_file, assignment = course_file or history.course_file(out), assignment or history.assignment
    course, name = options.chosen(course_file, assignment)
    if course.path is None:
        click.echo("There is no course.toml here, so the default points and the public seed apply.", err=True)
    job, is_needed = Job(course, name, only, trusted, sandbox=sandbox), bool(gradebook or column)
    grade_class(
        Request(
            path, out, job, gradebook or roster, column, times, jobs, scheduler, needs_gradebook=is_needed
        )
    )


@click.command()
@click.option("--out", type=options.PATH, default="treegrade-demo", show_default=True)
def demo(out: Path) -> None:
    """Grade a fictional class, and say which page to open."""
    sample = out / "fictional-class"
    marks, sheet = write_class(sample), out / "marks/fictional-marker.csv"
    if not sheet.exists():
        write_atomically(sheet, marks)
    job = Job(load_course(sample / "course.toml"), "ensembles")
    grade_class(Request(sample / "submissions", out, job, sample / "roster.csv"))


def grade_class(request: Request) -> None:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Grading", total=None)
        summary = Batch(request).run(lambda done, total: bar.update(task, completed=done, total=total))

    def show(heading: str, lines: list[str]) -> None:
        rest = [f"and {len(lines) - MAX_LINES} more"] * (len(lines) > MAX_LINES)
        for line in [heading, *(f"  {line}" for line in lines[:MAX_LINES] + rest)] * bool(lines):
            click.echo(plain(line))

    counts = Counter(row.standing for row in summary.rows)
    standing = ", ".join(f"{count} {name}" for name, count in counts.most_common())
    click.echo(f"Students: {standing}. Submissions run this time: {summary.graded}.")
    show("Grades that moved:", summary.moved)
    causes = [f"{row.student}: {cause}" for row in summary.rows for cause in row.causes]
    flagged = [f"{row.student}: {flag}" for row in summary.rows for flag in row.other_flags]
    show("Needs attention:", summary.attention + causes + flagged)
    if any(row.awaiting for row in summary.rows):
        click.echo(f"Marks are outstanding. Run: treegrade review {shlex.quote(str(request.out))}")
    if summary.upload:
        click.echo(f"Upload {summary.upload}")
    if summary.handing_back and not (summary.withheld or request.job.only):
        click.echo(plain(summary.handing_back))
    click.echo(f"Open {request.out / 'index.html'}")
    if summary.withheld:
        raise UserError(f"No gradebook was written. {summary.withheld}")
    if lost := sum(row.status is Status.NOT_GRADED and not row.is_final for row in summary.rows):
        raise UserError(f"{lost} could not be graded, through no fault of their own.")
