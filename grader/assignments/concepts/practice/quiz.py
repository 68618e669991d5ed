"""A round of practice in the terminal."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random

import click

from ....typed.text import UnreadableAnswer
from ..question import LETTERS, Answer, QuizQuestion, agree
from .card import Card
from .facts import FACTS
from .sums import SUMS

STOP, REVEAL = ("q", "quit", "exit"), "?"


def deal(topics: Iterable[str], rng: Random) -> list[Card]:
    """Every question of these topics, shuffled."""
    cards = [draw(rng) for topic in topics for draw in _draws(topic)]
    return rng.sample(cards, len(cards))


def _draws(topic: str) -> list[Callable[[Random], Card]]:
    return [*FACTS[topic], *SUMS[topic]]


def play(cards: list[Card]) -> None:
    _say(f"Answer with a letter, or a number to three decimals. {REVEAL} shows the answer, and q stops.")
    results = []
    with suppress(click.Abort, KeyboardInterrupt):
        for number, card in enumerate(cards, 1):
            click.echo()
            _say(f"{number}/{len(cards)}. {card.question.text}")
            for letter, option in zip(LETTERS, card.question.options, strict=False):
                click.echo(f"  ({letter}) {option}")
            answer = _ask(card.question)
            is_right = answer is not None and agree(answer, card.answer)
            results.append(is_right)
            verdict = "Right. " if is_right else "" if answer is None else "Not quite. "
            shown = card.question.show(card.answer)
            click.secho(f"{verdict}The answer is {shown}.", fg="green" if is_right else "yellow")
            _say(card.explanation)
    click.echo(f"\nYou got {sum(results)} of {len(results)} right." if results else "")


def _ask(question: QuizQuestion) -> Answer | None:
    """None if the student wants to be told. A typing error is no wrong answer."""
    while (reply := click.prompt("Your answer").strip().lower()) != REVEAL:
        if reply in STOP:
            raise click.Abort
        try:
            return question.read(reply)
        except UnreadableAnswer as error:
            click.echo(f"That cannot be read: {error}.")
            click.echo(f"Type {question.form}, or {REVEAL} to see the answer.")
    return None


def _say(text: str) -> None:
    click.echo(click.wrap_text(text, min(shutil.get_terminal_size().columns, 100)))
