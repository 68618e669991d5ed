from pathlib import Path

import click

from . import options
lazy from ..staff.solutions import write_solutions


@click.command()
@click.argument("target", metavar="DIR", type=options.PATH)
@click.option("--login", help="Just the variant that this login selects.")
@options.course
@options.assignment
def solutions(target: Path, login: str | None, course_file: Path | None, assignment: str | None) -> None:
    """Write the solutions into a new folder.

    These are the reference, or the answers to the course's own problems, worked step by step.
    """
    course, assignment = options.chosen(course_file, assignment)
    write_solutions(course, assignment, target, login)
    click.echo(f"Wrote the {assignment} solutions to {target}. Keep them from students.")
