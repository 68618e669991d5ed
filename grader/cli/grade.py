import json
from pathlib import Path

import click
lazy from rich.console import Console

from ..errors import UserError
from . import options
lazy from ..engine.results import Outcome
lazy from ..intake import read_submission
lazy from ..intake.holds import get_hold, hold_unread_work
lazy from ..outputs import write_output
lazy from ..staff.audit.proof import prove
lazy from ..views.as_json import report_json
lazy from ..views.html import report_page
lazy from ..views.terminal import print_report


@click.command()
@click.argument("path", type=options.PATH)
@options.only
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of a report.")
@click.option(
    "--html", "page", type=options.PATH, metavar="FILE", help="Also write the report as a web page."
)
@options.course
@options.assignment
@options.trusted
@options.sandbox
def grade(
    path: Path,
    only: list[str] | None,
    as_json: bool,
    page: Path | None,
    course_file: Path | None,
    assignment: str | None,
    trusted: bool,
    sandbox: str,
) -> None:
    """Grade one submission.

    PATH is a folder, a zip, a .py or .m file, a notebook or an answers.txt.
    """
    options.require_one_mode(trusted, sandbox)
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"--html needs a file name that ends in .html, not {page}.")
    if page and not page.parent.is_dir():
        raise UserError(f"Cannot write {page}: there is no such folder.")
    course, assignment = options.chosen(course_file, assignment)
    prove(course, assignment)
    policy = course.policy(assignment)
    submission = policy.work(lambda: read_submission(path))
    with course.grader(assignment, only, trusted, [path], sandbox) as grader:
        report = hold_unread_work(grader.grade(submission), submission, grader.exercises)
    report = policy.scored(policy.with_stray_flag(report, submission.files))

    if page:
        write_output(page, report_page(report).encode())
    if as_json:
        click.echo(json.dumps(report_json(report), indent=2))
    else:
        print_report(report, Console())
    if report.score is None:
        checks = (check for exercise in report.exercises for check in exercise.checks)
        cause = next(check.fault.text for check in checks if check.fault and check.outcome is Outcome.ERROR)
        raise UserError(f"This submission was not graded. {cause.splitlines()[0]}")
    if hold := get_hold(report):
        raise UserError(hold.text)
