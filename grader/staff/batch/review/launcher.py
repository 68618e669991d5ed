"""Opens the review in a browser without putting its token on a command line, which other users can read."""

import html
import os
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ....errors import UserError


@contextmanager
def open_browser(address: str, output_directory: Path) -> Iterator[None]:
    """Open a file that only its owner can read, and that redirects to `address`.

    It is in `output_directory` because a confined browser, such as a snap, has a private temporary directory.
    """
    try:
        descriptor, name = tempfile.mkstemp(".html", "open-review-", output_directory.resolve())
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(address)}">')
    except OSError as error:
        raise UserError(f"{output_directory} cannot be written: {error.strerror}.") from error
    try:
        # A browser in the terminal would not return before it is served.
        threading.Thread(target=webbrowser.open, args=[Path(name).as_uri()], daemon=True).start()
        yield
    finally:
        Path(name).unlink(missing_ok=True)
