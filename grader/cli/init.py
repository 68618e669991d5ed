from pathlib import Path

import click

from . import options
lazy from ..staff.course.creating import create_course_file, with_fresh_seed

TEMPLATE = Path(__file__).with_name("course_template.toml")


@click.command()
@click.option("--course", "path", type=options.PATH, default="course.toml", show_default=True)
def init(path: Path) -> None:
    """Write a commented course.toml with a fresh secret seed."""
    create_course_file(path, with_fresh_seed(TEMPLATE.read_text("utf-8")))
    click.echo(f"Wrote {path}. It holds the secret seed, so keep it from students.")
