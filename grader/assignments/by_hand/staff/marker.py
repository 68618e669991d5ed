"""Marks one exercise's answers in order, so that a slip costs once and a guess earns nothing by it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ....engine.results import Diagnosis, Fault, Note
from ..exercises import Marked
from ..parts import PARTS, Keys
from ..reading import Answers
from . import slips
from .solve import TIE

Slips = Iterable[tuple[Diagnosis, Any]]  # What the answer would be after each.
LEAST_WORK = 2  # Follow-through credit needs this many different sound values, so a constant gets none.
NO_BASIS = "no-basis", "follows from your earlier answers, but too few of those are right for it to count"
ABSENT = "Your tree has no such line, and too little of the rest is right to stand for it."


class Marker:
    def __init__(self, exercise: str, answers: Answers, keys: Keys, tolerance: float) -> None:
        self.parts, self.answers, self.keys, self.tolerance = PARTS[exercise], answers, keys, tolerance
        self.own, self.also = answers.values, answers.also
        self.faults: dict[str, Fault] = {}  # By key.
        self.followed: list[str] = []  # Right only in the light of an earlier slip.
        self.sound: set[str] = set()  # Right, followed, or explained by a known slip.
        self.work: set[Any] = set()  # The different numbers and pairs of counts among those.
        self.charged: set[Diagnosis] = set()

    def mark(
        self,
        key: str,
        right: Sequence[Any],
        follows: Iterable[Any] = (),
        slipped: Slips = (),
        astray: bool = False,
        shown: str | None = None,
    ) -> None:
        """`right` holds every tie. `astray` says that it is right only given an earlier wrong answer.

        `follows` holds what the student's own earlier numbers lead to. `shown` spells the right answer.
        """
        if key not in self.own:
            self.faults[key] = self.answers.faults[key]
            return
        own, slip = self.own[key], None
        if also := self.also.get(key):
            follows = list(follows)
            if not any(all(each in tied for each in (own, *also)) for tied in (right, follows)):
                fault = self.answers.fault(key, "hedged", "names choices that do not tie. Give one")
                self.faults[key] = replace(fault, expected=shown or " or ".join(map(spelled, right)))
                return
        if self.matches(own, right):
            self.followed += [key] * astray
        elif self.matches(own, follows) or (slip := self._slip(own, slipped)) in self.charged:
            self.followed.append(key)
        else:
            problem = "is not right" + ", given your earlier answers" * astray
            fault = self.answers.fault(key, "wrong-follow-up" if astray else "wrong-answer", problem)
            named = slip or (slips.ROUNDING if self._is_rounded(own, right) else None)
            expected = shown or " or ".join(map(spelled, right)) or None
            self.faults[key] = replace(fault, expected=expected, diagnosis=named)
            if not named:
                return
            self.charged |= {slip} if slip else set()
        self.sound.add(key)
        numbers = own if isinstance(own, list) else [own]
        self.work |= {each for each in numbers if isinstance(each, float | tuple) and each}

    def matches(self, own: Any, values: Iterable[Any]) -> bool:
        return any(self._is_same(own, value) for value in values)

    def is_basis(self, keys: Collection[str]) -> bool:
        """Whether later answers may build on these: they are not all the same, and half are sound."""
        is_varied = len({repr(self.own[key]) for key in keys if key in self.own}) > 1
        return is_varied and 2 * len(self.sound.intersection(keys)) >= len(keys)

    @property
    def lost(self) -> float:
        return sum(part.points for part in self.parts if part.name in self.marks.faults)

    @cached_property
    def marks(self) -> Marked:
        """A part that the student's tree lacks is earned by another of its kind."""
        has_work = max(Counter(map(type, self.work)).values(), default=0) >= LEAST_WORK
        unearned = {} if has_work else {key: self.answers.fault(key, *NO_BASIS) for key in self.followed}
        by_key = self.faults | unearned
        faults = {
            part: by_key[key] for part, own in self.keys.items() for key in reversed(own) if key in by_key
        }
        earned = {part.kind for part in self.parts if part.name in self.keys and part.name not in faults}
        for part in self.parts:
            if part.name not in self.keys and not (has_work and part.kind in earned):
                faults[part.name] = Fault(ABSENT, code="part-absent")
        if not (has_work and self.followed):
            return Marked(faults)
        lines = sorted(entry.line for entry in map(self.answers.sheet.get, self.followed) if entry)
        message = "A slip costs once, so you keep the points for what follows from it: line"
        message += (
            "s" * (len(lines) > 1) + " " + ", ".join(f"{{lines[{i}]}}" for i in range(len(lines))) + "."
        )
        return Marked(faults, (Note(message, code="follow-through", params={"lines": lines}),))

    def _slip(self, own: Any, slipped: Slips) -> Diagnosis | None:
        fitting = [slip for slip, value in slipped if self._is_same(own, value)]
        return min(fitting, key=lambda slip: slip not in self.charged, default=None)

    def _is_same(self, own: Any, value: Any) -> bool:
        if isinstance(own, list):
            return len(own) == len(value) and all(map(self._is_same, own, value, strict=True))
        return bool(abs(own - value) <= self.tolerance + TIE if isinstance(own, float) else own == value)

    def _is_rounded(self, own: Any, right: Sequence[Any]) -> bool:
        def fits(typed: Any, value: Any) -> bool:
            if isinstance(typed, list):
                return len(typed) == len(value) and all(map(fits, typed, value, strict=True))
            return isinstance(typed, float) and (
                self._is_same(typed, value)
                or (typed != 0 and any(abs(typed - round(value, places)) < TIE for places in (1, 2, 3)))
            )

        return any(fits(own, value) for value in right)


def spelled(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(spelled, value))
    return f"{round(value, 4):g}" if isinstance(value, float) else str(value)
