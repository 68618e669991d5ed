"""Options that several commands share."""

from pathlib import Path

import click

lazy from ..staff.course import load_course
lazy from ..staff.course.definition import Course

PATH = click.Path(path_type=Path)

course = click.option("--course", "course_file", type=PATH, help="[default: course.toml, if there is one]")
assignment = click.option("--assignment", help="[default: the course's first, or ensembles]")
trusted = click.option(
    "--trusted", is_flag=True, help="Run the code unconfined. Only for code that you trust."
)
sandbox = click.option(
    "--sandbox",
    type=click.Choice(["auto", "native", "wasm"], case_sensitive=False),
    default="auto",
    help="How code is confined. [default: Linux's own where it holds, else WebAssembly]",
)
only = click.option(
    "--only",
    metavar="EXERCISE,...",
    help="Just these exercises.",
    callback=lambda context, option, names: names.replace(",", " ").lower().split() if names else None,
)


def require_one_mode(trusted: bool, sandbox: str) -> None:
    if trusted and sandbox != "auto":
        raise click.UsageError("--trusted runs code in no sandbox. Give either that or --sandbox.")


def chosen(course_file: Path | None, assignment: str | None) -> tuple[Course, str]:
    """The course and the assignment's name, from --course and --assignment."""
    course = load_course(course_file, assignment)
    return course, course.assignment(assignment).name
