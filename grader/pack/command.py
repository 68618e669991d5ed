"""`python check.py`. Its `obj` is the pack's folder. Imports are lazy, for a quick start."""

from contextlib import closing
from importlib import import_module
from pathlib import Path

import click
lazy import watchfiles
lazy from rich.console import Console

from ..errors import UserError
lazy from ..engine.results import Report
lazy from ..engine.submission import Submission
lazy from ..engine.variants import label, number_for, plain_login
lazy from ..intake.holds import hold_unread_work
lazy from ..outputs import write_output
lazy from ..version import STAMP, checks_version
lazy from ..views.html import report_page
lazy from . import handin, progress
lazy from .choices import REPAIR, VARIANTS, Choices
lazy from .contents import COPY, REQUIREMENTS, read_pack
lazy from .install import install
lazy from .rechecking import Rechecker
lazy from .work import HAND_IN, read_work

PAGE = "report.html"


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)
@click.option("--watch", is_flag=True, help="Check again whenever you save a file.")
@click.option("--html", is_flag=True, help=f"Also write {PAGE}, with pictures.")
@click.option("--zip", "hand_in", is_flag=True, help="Check everything and build the zip to hand in.")
@click.option(
    "--update",
    metavar="NEW_PACK",
    type=click.Path(path_type=Path),
    help="Take the course's files from a newer pack, a folder or a zip. Your work is kept.",
)
@click.option("--variant", "login", metavar="LOGIN", help="Show your problem, if each student has their own.")
@click.pass_obj
def main(
    folder: Path,
    exercises: tuple[str, ...],
    watch: bool,
    html: bool,
    hand_in: bool,
    update: Path | None,
    login: str | None,
) -> None:
    """Check your homework: all of it, or the exercises or files that you name."""
    if update and (exercises or watch or html or hand_in):
        raise UserError("--update goes alone.")
    if hand_in and (exercises or watch):
        raise UserError("--zip checks everything, once. Leave out --watch and the exercise.")
    if login is not None and (exercises or watch or html or hand_in or update):
        raise UserError("--variant goes alone, with your login.")
    if login is not None:
        _show_variant(folder, login)
    elif update:
        _update(folder, update)
    elif watch:
        _watch(folder, exercises, html)
    else:
        raise SystemExit(0 if _check(folder, exercises, html, hand_in) else 1)


def _check(folder: Path, exercises: tuple[str, ...], html: bool, hand_in: bool = False) -> bool:
    choices = Choices.of(folder)
    grader = choices.grader(*exercises)
    import_module(".progress", __package__)  # Now, while the worker starts.
    with grader:
        work = read_work(folder)
        report = grader.grade(work)
    return _show(folder, choices, work, report, html, hand_in)


def _show(
    folder: Path, choices: Choices, work: Submission, report: Report, html: bool, hand_in: bool = False
) -> bool:
    report = hold_unread_work(report, work, choices.select())
    if html:
        write_output(folder / PAGE, report_page(report, scores=False).encode())
    if hand_in:
        progress.show_results(report, choices, Console())
        *contents, last = handin.build(folder, work, report, choices.marked)
        if not progress.passes(report):
            step = progress.next_step(report, choices.select(), progress.in_a_shell)
            last = f"{folder / HAND_IN} holds your work as it is, which does not pass yet.\nNext: {step}"
        click.echo("\n".join([*contents, last]))
    else:
        progress.show(report, choices, Console())
    if html:
        click.echo(f"The report with pictures: {(folder / PAGE).as_uri()}")
    return progress.passes(report)


def _show_variant(folder: Path, login: str) -> None:
    if len(bank := Choices.of(folder).bank) < 2:
        raise UserError(
            "Everyone has the same problems in this homework, so you need no login. See README.md."
        )
    if not plain_login(login):
        raise UserError("Give your login, as in: python check.py --variant ab123")
    page = f"{VARIANTS}/{label(number_for(login, len(bank)))}.md"
    try:
        click.echo((folder / page).read_text("utf-8"))
    except OSError as error:
        raise UserError(f"{page} cannot be read. {REPAIR}") from error
    click.echo(f"This is {page}. Give the same login with your answers: login = {plain_login(login)}")


def _watch(folder: Path, exercises: tuple[str, ...], html: bool) -> None:
    Choices.of(folder).select(*exercises)  # A wrong name will not mend itself.
    only_work = watchfiles.PythonFilter(extra_extensions=[".ipynb", ".m", ".txt"])
    # The first check waits for a time-out, since only then is the watcher sure to see every save.
    saves = watchfiles.watch(
        folder, watch_filter=only_work, rust_timeout=100, yield_on_timeout=True, raise_interrupt=True
    )
    try:
        with closing(Rechecker(folder, exercises)) as checker:
            for number, changes in enumerate(saves):
                if changes or not number:
                    click.clear()
                    try:
                        _show(folder, *checker.check(), html)
                    except UserError as error:
                        error.show()
                    click.echo("\nWatching for saves. Ctrl-C stops.")
    except KeyboardInterrupt:
        click.echo()


def _update(folder: Path, source: Path) -> None:
    if source.resolve() == folder:
        raise UserError("That is this pack. Name the newer one that you downloaded.")
    new, before = read_pack(source), checks_version()
    needs = folder / REQUIREMENTS
    has_new_needs = not needs.is_file() or needs.read_bytes() != new.course.get(REQUIREMENTS)
    for remark in install(new, folder):
        click.echo(remark)
    after = new.course[f"{COPY}/{STAMP}"].decode().strip()
    click.echo(f"The checks were {before} and are now {after}. Your work is as you left it.")
    if has_new_needs:
        click.echo(f"Next: python -m pip install -r {REQUIREMENTS}")
