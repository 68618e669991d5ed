"""Spares a pure judge the cases that it has passed before, on the very same replies.

Each student still gets every call, one at a time and in the judge's order. Sending calls ahead would be
quicker, but then earlier students' replies would decide what a later student's code is asked.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, cast

from ...worker import wire
from ..checks import Wrong
from ..limits import Stopped
from ..process.python import PythonStudent
from ..process.recordings import Exchange, PlainCall, Step
from ..results import Fault, Note
from ..student import Student


def replayed(
    key: Hashable, student: PythonStudent, judge: Callable[[Student], Iterable[Fault | Note]]
) -> Iterator[Fault | Note]:
    """What `judge(student)` yields. `key` names the judge and its case."""
    seed, made, recordings = student.seed, [], student.workers.recordings
    step: Step | tuple[Note, ...] | None = recordings.first.get(key)
    while isinstance(step, Step):
        made.append(exchange := _exchange(student, step.call))
        step = step.following.get(exchange.reply)
    if step is not None:
        yield from step
        return
    student.seed, recorder, notes = seed, _Recorder(student, made), []
    for finding in judge(cast(Student, recorder)):
        if isinstance(finding, Note):
            notes.append(finding)
        else:
            recorder.give_up()
        yield finding
    if recorder.exchanges:
        recordings.keep(key, recorder.exchanges, notes)


def _encoded(args: tuple[Any, ...]) -> wire.Encoded | None:
    try:
        return wire.encoded(args)
    except wire.WireError:
        return None


def _exchange(student: PythonStudent, call: PlainCall) -> Exchange:
    try:
        value = student.make(call)
    except (Wrong, Stopped) as error:
        return Exchange(call, None, error=error)
    return Exchange(call, student.reply_digest, value)


class _Recorder:
    """The student, to a judge whose first calls may have been made for it already.

    Whatever else than a plain call it asks of the student may sway it too, so that ends the recording.
    """

    exchanges: list[Exchange] | None

    def __init__(self, student: PythonStudent, made: list[Exchange]) -> None:
        vars(self).update(_student=student, _made=made[::-1], exchanges=[], fit=student.fit)

    def __getattr__(self, name: str) -> Any:
        self.give_up()
        return getattr(self._student, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "seed":
            self.give_up()
        setattr(self._student, name, value)

    def give_up(self) -> None:
        vars(self)["exchanges"] = None

    def call(
        self, name: str, /, *args: Any, via: str | None = None, time_factor: float = 1, **kwargs: Any
    ) -> Any:
        student = self._student
        if self._made:
            exchange = self._made.pop()
        elif not kwargs and (encoded := _encoded(args)):
            exchange = _exchange(student, PlainCall(name, args, encoded, via, time_factor, student.seed))
        else:
            self.give_up()
            return student.call(name, *args, via=via, time_factor=time_factor, **kwargs)
        if exchange.error:
            self.give_up()
            raise exchange.error
        if self.exchanges is not None:
            self.exchanges.append(exchange)
        return exchange.value
