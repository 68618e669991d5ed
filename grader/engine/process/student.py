"""A submission that runs in a worker, in any language."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..feedback.display import show_call
from ..interface import Interface
from ..languages import StandIns
from ..limits import GraderError, TimedOut
from ..results import Fault
from ..selection import select
from ..student import Student
from ..submission import Submission
from ..watchdog import Endless, bounded, waiting
from .budget import TimeBudget
from .client import Client
from .connection import Connection
from .replies import text
from .stand_ins import Declined, Repeatable, StandInServer
from .workers import WorkerFactory

MAX_CALLS = 20_000  # If one case spends an exercise's time on more, its judge is taken to be in a loop.
LEAK_SHARE = 1 / 16  # Of the memory limit: the most that one exercise may leave behind for the next.


class WorkerStudent(Student):
    """The worker starts when needed, and again after it was stopped. Nothing that it says is trusted."""

    def __init__(
        self, workers: WorkerFactory, submission: Submission, stand_ins: StandIns, interface: Interface
    ) -> None:
        super().__init__(submission, workers.settings)
        self.workers, self.interface = workers, interface
        self.server, self.budget = StandInServer(stand_ins, interface), TimeBudget(self.limits)
        self.client: Client | None = None
        self.loaded_with: Collection[str] | None = None  # The stand-ins that the worker has.
        self.is_stale = False  # Whether it must be loaded again before the next call.
        self.call_count = 0  # In this case.
        self.footprint = 0, 0  # The worker's threads and memory, just after loading.
        self.last_call: tuple[str, tuple[Any, ...]] | None = None

    @abstractmethod
    def _start(self) -> Connection:
        """A new worker."""

    @abstractmethod
    def _load(self, client: Client) -> bool:
        """Loads the submission with the current stand-ins. False asks for another try."""

    @abstractmethod
    def _run(self, name: str, args: tuple[Any, ...], via: str | None, seconds: float) -> Any:
        """Calls a function with values of the student's language."""

    def call(
        self, name: str, /, *args: Any, via: str | None = None, time_factor: float = 1, **kwargs: Any
    ) -> Any:
        if kwargs:
            raise TypeError("Only Python takes keyword arguments.")
        if self.budget.time_left <= 0:
            self.last_call = name, args
        with self._charged(time_factor) as seconds:
            return self._call(name, args, via, seconds)

    @contextmanager
    def _charged(self, time_factor: float) -> Iterator[float]:
        """Gives a call's time limit, and takes what it uses out of the exercise's."""
        self.call_count += 1
        if self.budget.time_left <= 0:
            if self.call_count > MAX_CALLS:
                raise Endless(
                    f"One case of the course's had not ended after {MAX_CALLS} calls, and was stopped."
                )
            raise TimedOut(f"took more than {self.limits.exercise_seconds:g} seconds over all its calls")
        seconds = time_factor * self.limits.call_seconds
        with self.budget.computing(self._connect().watch, seconds):
            yield seconds

    def measure(self, name: str, *args: Any, seconds: float, via: str | None = None) -> tuple[Any, float]:
        watch = self._connect().watch
        start = watch.cpu_time()
        return self._call(name, args, via, seconds), watch.cpu_time() - start

    def value(self, name: str) -> Any:
        return self._request({"do": "value", "name": name}, self.limits.call_seconds).get("value")

    def compute(self, function: str, *args: Any) -> Any:
        with waiting():
            return self.workers.trusted.compute(function, args)

    def variant(self, login: str | None, comments: Sequence[str] = ()) -> str | None:
        self.variant_notes = []
        return select(self.settings.bank, login or "", comments, self.variant_notes)

    def with_evidence(self, fault: Fault) -> Fault:
        if self.client is None or not self._has_called:
            return fault
        call = fault.call or self._show_last_call()
        return replace(fault, call=call, printed=self.client.connection.printed() or None)

    @property
    def _has_called(self) -> bool:
        return self.last_call is not None

    def _show_last_call(self) -> str:
        assert self.last_call
        return show_call(*self.last_call)

    def begin_exercise(self, stand_ins: Collection[str]) -> None:
        if self._has_leaked():
            self.close()
        self.stand_ins, self.budget = stand_ins, TimeBudget(self.limits)
        self.looked_up, self.declined = set(), set()

    def begin_case(self) -> None:
        self.last_call, self.changed, self.call_count = None, [], 0

    def allow(self, factor: float) -> None:
        self.budget.time_left = max(self.budget.time_left, factor * self.limits.exercise_seconds)

    def reset(self) -> None:
        self.is_stale = True

    def load(self) -> None:
        self._connect()

    @property
    def is_running(self) -> bool:
        return self.client is not None and self.client.connection.is_open

    def close(self) -> None:
        if self.client:
            self.client.connection.close()

    def _call(self, name: str, args: tuple[Any, ...], via: str | None, seconds: float) -> Any:
        given = self.interface.arguments_to_student(name, args)
        self.last_call, self.changed = (name, given), []
        self.server.begin_call(self.seed)
        return self._result(name, args, given, self._run(name, given, via, seconds))

    def _result(self, name: str, args: tuple[Any, ...], given: tuple[Any, ...], value: Any) -> Any:
        """What the checks get of a call's value. `given` is `args` as the student's code got them."""
        return self.interface.result_from_student(name, value)

    def _request(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        self.asked.update(filter(None, (request.get("name"), request.get("via"))))
        client = self._connect()
        with self.budget.sleeping(client.watch) as sleep_seconds, waiting():
            return client.request(request, seconds, sleep_seconds)

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        name = text(request.get("stand_in"))
        try:
            if name not in self.stand_ins:
                raise ValueError("there is no stand-in for it")
            value = self._stand_in(name, request)
            return (
                {"value": value.value, "repeatable": True}
                if isinstance(value, Repeatable)
                else {"value": value}
            )
        except Declined:
            self.declined.add(name)
            return {
                "declined": True,
                "error": f"{name} is not written, and the course's cannot take this call",
            }
        except Endless, GraderError:
            self.close()  # It waits for an answer.
            raise
        except Exception as error:  # Bad arguments are the caller's mistake, as with its own function.
            return {"error": f"{name} cannot take these arguments: {error}"}

    def _stand_in(self, name: str, request: dict[str, Any]) -> Any:
        return bounded(self.server.call, name, request["args"], request["kwargs"])

    def _connect(self) -> Client:
        while (
            self.client is None or not self.is_running or self.is_stale or self.loaded_with != self.stand_ins
        ):
            with waiting():
                if self.client is None or not self.is_running:
                    self.client, self.loaded_with = Client(self._start(), self._answer), None
                is_loaded = self._load(self.client)
            if is_loaded:
                if self.loaded_with is None:
                    self.footprint = self.client.watch.footprint()
                self.loaded_with, self.is_stale = self.stand_ins, False
        return self.client

    def _has_leaked(self) -> bool:
        """Whether earlier calls left threads or memory behind, for which later ones would pay."""
        if self.client is None or not self.is_running:
            return False
        first_threads, first_memory = self.footprint
        threads, memory = self.client.watch.footprint()
        is_leaky = memory - first_memory > LEAK_SHARE * (self.limits.memory_mb << 20)
        has_threads = threads != first_threads and not self.settings.sandbox  # Those are not Python's.
        return has_threads or is_leaky or self.client.watch.verdict is not None
