from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import track

from . import options
lazy from ..staff.audit.mutants import Fate, Mutant, MutationAudit
lazy from ..staff.audit.trials import Audit


@click.command()
@options.only
@click.option(
    "--seconds",
    type=click.FloatRange(min=0),
    default=60,
    show_default=True,
    help="The time for mutants of the course's own reference.",
)
@options.course
@options.assignment
def audit(only: list[str] | None, seconds: float, course_file: Path | None, assignment: str | None) -> None:
    """Prove the course's checks on known solutions.

    These are the reference, the template, and a catalogue of right and wrong ones. The course's own exercises
    are also tried on mutants of their reference, and those that keep full marks are listed.
    """
    course, assignment = options.chosen(course_file, assignment)
    run, console = Audit(course, assignment, only), Console(stderr=True)
    bar = track(run.findings(), "Auditing", len(run.trials), console=console, transient=True)
    problems = [(trial, problem) for trial, problem in bar if problem]
    for trial, problem in problems:
        click.echo(f"FAIL {trial.name}: {problem}")
    right = sum(trial.exercise is None for trial in run.trials) - 2
    wrong = sum(trial.exercise is not None for trial in run.trials)
    click.echo(f"Graded the reference, the template, {right} right and {wrong} wrong solutions.")
    click.echo(f"{len(problems)} got the wrong verdict." if problems else "Every one got the right verdict.")

    mutation = MutationAudit(course, assignment, only)
    if seconds and (count := len(mutation.mutants)):
        _report(
            list(track(mutation.fates(seconds), "Mutating", count, console=console, transient=True)), count
        )
    raise SystemExit(bool(problems))


def _report(fates: list[tuple[Mutant, Fate]], count: int) -> None:
    untried = f" There was no time for {count - len(fates)} more: see --seconds." * (len(fates) < count)
    click.echo(f"\nOf {len(fates)} mutants of the reference, each with one small edit:")
    for fate in Fate:
        mutants = [mutant for mutant, its in fates if its is fate]
        if fate is Fate.CAUGHT:
            click.echo(f"{len(mutants)} {fate.value}.{untried}")
        elif mutants:
            click.echo(f"{len(mutants)} {fate.value}:")
            for mutant in sorted(
                mutants, key=lambda each: (each.statement.origin, each.change.line, str(each))
            ):
                click.echo(f"  {mutant}")
