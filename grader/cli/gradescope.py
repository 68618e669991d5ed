from pathlib import Path

import click

from ..errors import UserError
from . import options
lazy from ..staff.gradescope.build import settings, write_autograder
lazy from ..staff.gradescope.rehearse import rehearse


@click.command()
@click.argument("target", metavar="OUT.zip", type=options.PATH)
@click.option(
    "--rehearse",
    "submission",
    type=options.PATH,
    metavar="SUBMISSION",
    help="Run the zip that is already there on one submission.",
)
@options.course
@options.assignment
@options.trusted
@options.sandbox
def gradescope(
    target: Path,
    submission: Path | None,
    course_file: Path | None,
    assignment: str | None,
    trusted: bool,
    sandbox: str,
) -> None:
    """Write an autograder to upload to Gradescope, or rehearse one."""
    options.require_one_mode(trusted, sandbox)
    if submission:
        if course_file or assignment:
            raise UserError(
                "A rehearsal uses the zip's own course and assignment. Write the zip again first."
            )
        _rehearse(target, submission, trusted, sandbox)
    elif trusted or sandbox != "auto":
        raise UserError("--trusted and --sandbox are only for --rehearse. Gradescope always confines code.")
    else:
        _write(target, course_file, assignment)


def _write(target: Path, course_file: Path | None, assignment: str | None) -> None:
    course, assignment = options.chosen(course_file, assignment)
    remarks = write_autograder(course, assignment, target)
    click.echo(f"Wrote {target}. It holds the seed and the solutions, so keep it from students.")
    click.echo("Upload it as it is to a programming assignment, with these settings:")
    for setting, value in settings(course, assignment).items():
        click.echo(f"  {setting + ':':<20}{value}")
    for remark in remarks:
        click.echo(f"\n{remark}")


def _rehearse(target: Path, submission: Path, trusted: bool, sandbox: str) -> None:
    rehearsal = rehearse(target, submission, trusted, sandbox)
    click.echo(rehearsal.describe())
    if rehearsal.failed:
        raise UserError("Grading did not finish.")
