"""Pages that are one file each, and ask for nothing else."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..engine.results import Report
from . import wording
from .figures import drawings


def report_page(
    report: Report, scores: bool = True, class_page: str | None = None, holds: Sequence[str] = ()
) -> str:
    """Without `scores`, it counts checks instead of points. Only staff's copies link to a `class_page`.

    `holds` are the reasons why the grade is held back. If there are any, they replace the total.
    """
    page = environment().get_template("report.html")
    return page.render(report=report, scores=scores, class_page=class_page, holds=holds)


@cache
def environment() -> Environment:
    """Where pages find `base.html` to extend, and the macros of `figures.html`."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(wording=wording, drawings=drawings)
    return templates


def _visible(value: Any) -> Any:
    """Escaping alone leaves control characters, and lone surrogates, which cannot be saved."""
    return wording.plain(value) if type(value) is str else value
