"""What `run_autograder` starts."""

from pathlib import Path

import click

from .run import run


@click.command()
@click.argument("root", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("assignment")
@click.option("--trusted", is_flag=True, help="Run the code unconfined, in a rehearsal.")
@click.option("--sandbox", default="auto", help="For a rehearsal.")
def main(root: Path, assignment: str, trusted: bool, sandbox: str) -> None:
    """Grade ROOT/submission into ROOT/results/results.json."""
    run(root, assignment, trusted, sandbox)


if __name__ == "__main__":
    main()
