from pathlib import Path

import click

from . import options
lazy from ..staff.handout.build import write_pack


@click.command()
@click.argument("target", metavar="DIR|FILE.zip", type=options.PATH)
@options.course
@options.assignment
def handout(target: Path, course_file: Path | None, assignment: str | None) -> None:
    """Write the student pack. An existing pack is updated, and the student's work in it is kept."""
    course, assignment = options.chosen(course_file, assignment)
    for remark in write_pack(course, assignment, target):
        click.echo(remark)
    click.echo(f"Wrote the {assignment} pack to {target} (checks {course.version(assignment)}).")
