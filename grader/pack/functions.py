"""A student's functions for a script of the course's to call, found as the checks find them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..engine.checks import Wrong
from ..engine.settings import Settings
from ..worker import portable
from .choices import Choices
from .inside import Inside
from .work import read_work


def functions_in(folder: Path) -> Callable[[str], Any]:
    """The result takes a function's name, and raises NotImplementedError if there is none to call."""
    portable.install()
    choices = Choices.of(folder)
    student = Inside(folder, read_work(folder), choices.public, Settings(limits=choices.limits))

    def find(name: str) -> Any:
        try:
            return student.value(name)
        except Wrong as wrong:
            raise NotImplementedError(wrong.fault.text) from wrong

    return find
