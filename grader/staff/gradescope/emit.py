"""Writes results.json through gradescope-utils' runner and decorators.

That runner loses or miscounts tests that raise, skip or have fixtures. So all is judged beforehand, and
each of its tests only hands over one finished entry.
"""

import io
import json
import math
import unittest
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gradescope_utils.autograder_utils import decorators
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from ...views.wording import plain

MAX_OUTPUT = 90_000  # Gradescope cuts the middle out of more than 100,000 characters.
CUT = "\n... (the rest is left out)"
FORMATS = ("output_format", "test_output_format", "test_name_format")


@dataclass(frozen=True)
class ResultEntry:
    """One test, as Gradescope lists it."""

    name: str
    output: str
    passed: bool
    visibility: str = "visible"
    score: float | None = None  # None if it only informs.
    max_score: float = 0


@dataclass(frozen=True)
class Rank:
    """One value for the leaderboard. Lower is better."""

    name: str
    value: float


@dataclass(frozen=True)
class Page:
    output: str  # Public, whatever the tests' visibility.
    entries: Sequence[ResultEntry] = ()
    ranks: Sequence[Rank] = ()


def results_json(page: Page, seconds: float = 0, extra_data: dict[str, Any] | None = None) -> str:
    # With leading zeros and no dots, the numbers sort alike as text and as numbers.
    width = len(str(len(page.entries)))
    tests = [_test(entry, f"{number:0{width}}") for number, entry in enumerate(page.entries, 1)]
    tests += [_ranking(rank) for rank in page.ranks if math.isfinite(rank.value)]

    def finish(results: dict[str, Any]) -> None:
        for test, entry in zip(results["tests"], page.entries, strict=True):
            # The runner would pass extra credit that earned nothing, as its maximum is 0.
            test.update(status="passed" if entry.passed else "failed", output=_literal(entry.output))
        results.update(
            dict.fromkeys(FORMATS, "text"),
            score=round(results["score"], 2) + 0.0,
            execution_time=round(seconds, 2),
            output=_literal(page.output),
            extra_data=extra_data or {},
        )

    stream = io.StringIO()
    runner = JSONTestRunner(stream, buffer=False, stdout_visibility="hidden", post_processor=finish)
    outcome = runner.run(unittest.TestSuite(tests))
    if not outcome.wasSuccessful():
        raise ValueError(outcome.errors[0][1])
    return json.dumps(json.loads(stream.getvalue()), indent=1, allow_nan=False)


def _test(entry: ResultEntry, number: str) -> unittest.TestCase:
    def report(_: object, set_score: Callable[[float], None] | None = None) -> None:
        if set_score and entry.score is not None:
            set_score(score := float(entry.score))
            if 0 < entry.max_score < score:  # Only extra credit, with a maximum of 0, may pass its maximum.
                raise ValueError(f"{entry.name} has {score} of {entry.max_score} points.")

    report.__doc__ = _literal(entry.name)
    method = report if entry.score is None else decorators.partial_credit(float(entry.max_score))(report)
    return _case(decorators.number(number)(decorators.visibility(entry.visibility)(method)))


def _ranking(rank: Rank) -> unittest.TestCase:
    def report(_: object, set_leaderboard_value: Callable[[float], None]) -> None:
        set_leaderboard_value(float(rank.value))

    return _case(decorators.leaderboard(rank.name, "asc")(report))


def _case(method: Callable[..., None]) -> unittest.TestCase:
    case: unittest.TestCase = type("Result", (unittest.TestCase,), {"runTest": method})()
    return case


def _literal(text: str) -> str:
    text = plain(text[: MAX_OUTPUT + 1])
    return text if len(text) <= MAX_OUTPUT else text[: MAX_OUTPUT - len(CUT)] + CUT
