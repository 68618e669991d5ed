"""A report for the terminal: the lines of `text`, coloured and fitted to the window."""

import textwrap

from rich.console import Console
from rich.text import Text

from ..engine.results import Outcome, Report
from .text import Line, report_lines

STYLES = {"heading": "bold", "rule": "bold", "hint": "cyan", "aside": "dim", "marked": "bold red"}
COLOURS = {
    Outcome.PASSED: "green",
    Outcome.FAILED: "red",
    Outcome.TIMED_OUT: "red",
    Outcome.UNSTARTED: "yellow",
    Outcome.BLOCKED: "yellow",
    Outcome.ERROR: "magenta",
    Outcome.REFERRED: "magenta",
}
SENTENCES = ("prose", "hint", "aside")  # Code is never rewrapped: it must still run when pasted.
MIN_WIDTH = 20


def print_report(report: Report, console: Console, scores: bool = True, details: int | None = None) -> None:
    """Without `scores`, it counts checks instead of points. `details` limits the failures shown in full."""
    lines = [_styled(line, console) for line in report_lines(report, scores, details)]
    console.print(Text("\n").join(lines), soft_wrap=True)


def _styled(line: Line, console: Console) -> Text:
    text = line.text.encode(console.encoding, "backslashreplace").decode(console.encoding)
    if console.is_terminal and line.role in SENTENCES:
        rows = textwrap.wrap(text, max(console.width - len(line.label), MIN_WIDTH), break_on_hyphens=False)
        text = f"\n{' ' * len(line.label)}".join(rows)
    label_style = f"bold {COLOURS[line.outcome]}" if line.outcome else "dim"
    return Text.assemble((line.label, label_style), (text, STYLES.get(line.role, "")))
