"""Keeps code that we have edited from acting on the machine, also where the worker is not confined.

A flipped test or swapped arguments may reach a file that the student's own code never would.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

ACTING = "os.", "shutil.", "subprocess.", "socket.", "resource.", "winreg."  # Python's audit events.
READING = "os.listdir", "os.scandir", "os.walk"
WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC
_active: list[None] = []


@contextmanager
def dry_run() -> Iterator[None]:
    _install()
    _active.append(None)
    try:
        yield
    finally:
        _active.pop()


@cache
def _install() -> None:
    """Only when first needed, as a hook slows Python a little and cannot be removed."""
    sys.addaudithook(_refuse)


def _refuse(event: str, args: tuple[Any, ...]) -> None:
    if not _active:
        return
    writes_elsewhere = event == "open" and args[2] & WRITING and not _is_in_scratch(args[0])
    if writes_elsewhere or (event.startswith(ACTING) and event not in READING):
        raise PermissionError(f"{event} is refused while the code is edited")


def _is_in_scratch(path: Any) -> bool:
    return isinstance(path, int) or os.path.abspath(os.fsdecode(path)).startswith(SCRATCH)


SCRATCH = os.path.join(os.getcwd(), "")  # A worker starts there, before any of the student's code has run.
