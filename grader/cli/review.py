import re
from contextlib import ExitStack
from pathlib import Path
lazy import getpass

import click

from ..errors import UserError
from . import options
lazy from ..staff.batch.destination import is_output
lazy from ..staff.batch.review.launcher import open_browser
lazy from ..staff.batch.review.marker import Marker, Share
lazy from ..staff.batch.review.server import serve
lazy from ..views.wording import plain


def _share(context: click.Context, option: click.Parameter, typed: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,4}) *(?:/|of) *(\d{1,4})", typed.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("Write 2/3 for the second of three shares.")
    return int(match[1]), int(match[2])


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--marker", help="Your name, for your sheet of marks. [default: your login]")
@click.option("--share", default="1/1", metavar="K/N", callback=_share, help="Mark the Kth of N shares.")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: the previous one, or from 8642]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def review(
    folder: Path, marker: str | None, share: tuple[int, int], port: int | None, no_browser: bool
) -> None:
    """Mark a graded class in the browser.

    DIR is the --out of a batch, or a copy of it.
    """
    if not is_output(folder):
        raise UserError(f"{folder} holds no graded class. Give the --out of `treegrade batch`.")
    own = Marker(folder, marker or getpass.getuser(), Share(*share))

    def announce(address: str) -> None:
        click.echo(
            plain(f"Open {address}\nYour marks are saved in {own.sheet.path}. Ctrl-C ends the review.")
        )
        if not no_browser:
            stack.enter_context(open_browser(address, folder))

    with ExitStack() as stack:
        click.echo(plain(serve(own, port, announce)))
