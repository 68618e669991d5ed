"""`treegrade practice`, which is `python practice.py` in a pack."""

from random import Random

import click

from ..topics import TOPICS
lazy from .quiz import deal, play


@click.command(epilog="\b\nTopics:\n" + "\n".join(f"  {name:12} {title}" for name, title in TOPICS.items()))
@click.argument("topic", metavar="[TOPIC]", required=False, type=click.Choice(TOPICS, case_sensitive=False))
@click.option("--count", type=click.IntRange(min=1), default=10, show_default=True, help="Most questions.")
@click.option("--seed", type=int, help="The same seed asks the same questions.  [default: fresh ones]")
def practice(topic: str | None, count: int, seed: int | None) -> None:
    """Practise tree concepts, with explanations. Nothing is recorded."""
    play(deal([topic] if topic else TOPICS, Random(seed))[:count])
