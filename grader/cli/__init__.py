"""The `treegrade` command. Subcommands import lazily, so that `--help` answers at once."""

import io
import os
import sys

import click

from .. import __version__
from .adopt import adopt
from .audit import audit
from .batch import batch, demo
from .experiment import experiment
from .explore import tictoc, visual
from .grade import grade
from .gradescope import gradescope
from .handout import handout
from .init import init
from .practice import practice
from .review import review
from .solutions import solutions


@click.group(
    commands=[
        adopt,
        audit,
        batch,
        demo,
        experiment,
        grade,
        gradescope,
        handout,
        init,
        practice,
        review,
        solutions,
        tictoc,
        visual,
    ]
)
@click.version_option(__version__)
def main() -> None:
    """Grade decision-tree homework."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are tiny; more threads only spin.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe's encoding may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
