import click

lazy from ..staff.course.built_in import reference_function


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def experiment(options: tuple[str, ...]) -> None:
    """Run the generalization experiment on the reference."""
    reference_function("generalization", "experiment", "main")(options, "treegrade experiment")
