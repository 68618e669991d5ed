"""The calls that pure judges have made, and the replies with which their cases passed."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...worker.wire import Encoded
from ..results import Note

ROOM = 64 << 20  # Bytes, roughly. Once they are used up, new replies are judged each time.
STEP_SIZE = 1000


class PlainCall(NamedTuple):
    """One that can be made of any student."""

    name: str
    args: tuple[Any, ...]
    encoded: Encoded
    via: str | None
    time_factor: float
    seed: int


class Exchange(NamedTuple):
    call: PlainCall
    reply: bytes | None  # Its digest, if it gave a value.
    value: Any = None
    error: Exception | None = None


@dataclass
class Step:
    """A call and, by the digest of each known reply, the next step or the notes of a case that has passed."""

    call: PlainCall
    following: dict[bytes | None, Step | tuple[Note, ...]] = field(default_factory=dict)


class Recordings:
    def __init__(self) -> None:
        self.first: dict[Hashable, Step] = {}
        self.room = ROOM

    def keep(self, key: Hashable, exchanges: Sequence[Exchange], notes: Sequence[Note]) -> None:
        if self.room <= 0:
            return
        steps: dict[Any, Any] = self.first
        for exchange in exchanges:
            if key not in steps:
                steps[key] = Step(exchange.call)
                self.room -= 2 * exchange.call.encoded.size
            steps, key = steps[key].following, exchange.reply
            self.room -= STEP_SIZE
        steps[key] = tuple(notes)
