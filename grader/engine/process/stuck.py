"""Finds the line at which a worker is stuck. Windows lacks the signal, so there it goes unnamed."""

import os
import re
import signal
import sys
import time
from collections.abc import Mapping
from typing import IO

import psutil

from ...text import lines

HEADING = "Stack (most recent call first):"  # How faulthandler begins its answer.
FRAME = re.compile(r'^  File "(.+?)(, cell \d{1,9})?", line (\d{1,9}) in ', re.MULTILINE)
POLLS, POLL_SECONDS = 50, 0.01


def ask_for_stack(process: psutil.Process, output: IO[bytes]) -> str:
    """The worker's faulthandler prints it, even from inside a call to C."""
    if sys.platform == "win32":
        return ""
    start, text = os.fstat(output.fileno()).st_size, ""
    process.send_signal(signal.SIGUSR1)
    for _ in range(POLLS):
        time.sleep(POLL_SECONDS)
        before, text = text, os.pread(output.fileno(), 1 << 20, start).decode(errors="replace")
        if text == before and HEADING in text:
            break
    return text.partition(HEADING)[2][:20_000]


def place_in(stack: str, files: Mapping[str, bytes]) -> str | None:
    """The innermost line of the stack that is in one of the files."""
    paths = {path.encode("ascii", "backslashreplace").decode(): path for path in files}
    for name, cell, number in FRAME.findall(stack):
        if path := paths.get(name):
            line = [] if cell else lines(files[path])[int(number) - 1 : int(number)]
            code = "".join(line).strip()[:200]
            return f"{path}{cell}, line {number}: {code}".removesuffix(": ")
    return None
