"""What a notebook has without an import: `display`, and the `get_ipython()` on which its magics call."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .displays import Inert

ARGUMENT = re.compile(r"""(["'])(.*?)\1|((?:\\ |\S)+)""")
VARIABLE = re.compile(r"\$?\{(\w+)\}|\$(\w+)")
PYLAB = """
import matplotlib, matplotlib.pyplot as plt, numpy, numpy as np, pylab
from matplotlib import pyplot
from pylab import *
"""


def arguments(line: str) -> list[str]:
    """A magic's arguments, without its options."""
    words = (quoted or plain.replace("\\ ", " ") for _, quoted, plain in ARGUMENT.findall(line))
    return [word for word in words if not word.startswith("-")]


class Shell:
    """Magics that can change what code computes take effect. Other magics, and shell commands, do nothing."""

    def __init__(self, namespace: dict[str, Any], run_file: Callable[[str, bool], None]) -> None:
        """`run_file` takes a file's name, and whether it sees the notebook's variables."""
        self.user_ns, self.run_file = namespace, run_file

    def names(self) -> dict[str, Any]:
        return {"get_ipython": lambda: self, "display": _display}

    def run_line_magic(self, magic_name: str, line: str) -> None:
        line = VARIABLE.sub(lambda name: str(self.user_ns.get(name[1] or name[2], name[0])), line)
        if magic_name == "run":
            self.run_file(arguments(line)[0], "-i" in line.split())
        elif magic_name == "pylab":
            exec(PYLAB, self.user_ns)
        elif magic_name == "cd":
            os.chdir(" ".join(arguments(line)))
        elif magic_name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[ =]+(.*)", line)):
            os.environ[setting[1]] = setting[2]
        elif magic_name == "time":
            exec(line, self.user_ns)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> None:
        if magic_name in ("writefile", "file"):
            mode = "w" if {"-a", "--append"}.isdisjoint(line.split()) else "a"
            with Path(arguments(line)[0]).open(mode, encoding="utf-8") as file:
                file.write(cell)

    def magic(self, line: str) -> None:
        name, _, rest = line.lstrip("%").partition(" ")
        self.run_line_magic(name, rest)

    def getoutput(self, command: str) -> list[str]:
        return []

    def __getattr__(self, name: str) -> Inert:
        return getattr(Inert(), name)  # type: ignore[no-any-return]


def _display(*values: object, **options: object) -> None:
    for value in values:
        print(repr(value))
