from pathlib import Path

import click

from . import options
lazy from ..staff.adopt.adoption import adopt as adopted


@click.command()
@click.argument("solution", type=options.PATH)
@click.option("--out", "folder", type=options.PATH, required=True, metavar="DIR", help="The course's folder.")
@click.option(
    "--stubs",
    type=options.PATH,
    help="The files that your students start from. [default: made from SOLUTION]",
)
@options.trusted
def adopt(solution: Path, folder: Path, stubs: Path | None, trusted: bool) -> None:
    """Make a course from your solution to a tree homework.

    SOLUTION is a folder, a zip, a .py file or a notebook. Its learners are found and tried, to work out which
    rules they follow. The course accepts every solution that follows those rules.
    """
    adopted(solution, folder, stubs, trusted, click.echo)
