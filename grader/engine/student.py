"""A submission as a check sees it: functions to call and variables to read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from ..worker.script import ScriptRun
from .results import Fault, Note
from .settings import Settings
from .submission import Submission

ANYTHING = "*"  # Among the names that a student was asked for, when there is no telling which.
WHOLE_SUBMISSION = {
    "submission",
    "written",
    "untouched",
    "notes",
}  # By these a check sees more than it calls.


class Student(ABC):
    """A call raises `Wrong` if the student's code fails, and `Stopped` if it passes a limit."""

    def __init__(self, submission: Submission, settings: Settings) -> None:
        self.submission, self.settings, self.limits = submission, settings, settings.limits
        self.seed = 0  # For the randomness of the student's code.
        self.written: dict[str, list[str]] = {}  # Each name that is written, and the graded names it uses.
        self.untouched: Collection[str] = ()  # The names and scripts that are still as they were handed out.
        self.looked_up: set[str] = (
            set()
        )  # What the course's functions may have asked `code` for, in this exercise.
        # The names, harnesses and course's functions in its requests. A result rests on the code they reach.
        self.asked: set[str | Callable[..., Any]] = set()
        self.declined: set[str] = set()  # The stand-ins that could not serve one of its calls.
        self.stand_ins: Collection[str] = ()  # The student's functions that the course's own now replace.
        self.changed: list[int] = []  # The positions of the arguments that the last call altered.
        self.notes: list[Note] = []
        self.variant_notes: list[Note] = []

    @abstractmethod
    def call(
        self, name: str, /, *args: Any, via: str | None = None, time_factor: float = 1, **kwargs: Any
    ) -> Any:
        """Calls a function or a class, or `via(function, *args)` beside it.

        `time_factor` multiplies the time limit. What is not plain comes back as a handle, which later calls
        of the same case can take as an argument.
        """

    def method(self, handle: Any, name: str, /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        """Calls a method of the object that a handle stands for."""
        raise NotImplementedError("Only Python has methods.")

    def run(self, function: Callable[..., Any], /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        """Runs the course's `function(code, *args, **kwargs)`, in which `code.NAME` is the student's NAME."""
        raise NotImplementedError("Only Python can run a course's function.")

    def keep(self, function: Callable[..., Any], /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        """As `run`, but the result stays where it is, whatever its type, and a handle comes back."""
        raise NotImplementedError("Only Python can run a course's function.")

    def script(
        self,
        file: str,
        /,
        *args: object,
        files: Mapping[str, str | bytes] | None = None,
        stdin: str = "",
        time_factor: float = 1,
    ) -> ScriptRun:
        """Runs `python FILE ARGS` among these input files."""
        raise NotImplementedError("Only Python can be run as a script.")

    def require_fair(self, fault: Fault) -> None:  # noqa: B027
        """Raises Doubt if the sandbox may have caused this fault of the present case."""

    def allow(self, factor: float) -> None:  # noqa: B027
        """Leaves at least this multiple of an exercise's time, for a check that needs very many calls."""

    def reset(self) -> None:  # noqa: B027
        """Runs the submission's files afresh, so that its globals and class attributes are as at first."""

    @abstractmethod
    def measure(self, name: str, *args: Any, seconds: float, via: str | None = None) -> tuple[Any, float]:
        """Calls a function within `seconds`, and also gives the CPU time that it took."""

    @abstractmethod
    def value(self, name: str) -> Any:
        """Reads a variable."""

    @abstractmethod
    def compute(self, function: str, *args: Any) -> Any:
        """Runs `module:function` of the course's own under the limits, where no student code is."""

    @abstractmethod
    def variant(self, login: str | None, comments: Sequence[str] = ()) -> str | None:
        """The one that a sheet's login selects, which the report notes. None if the course has none."""

    def with_evidence(self, fault: Fault) -> Fault:
        """Adds the last call and what it printed."""
        return fault

    # The rest is for whatever runs the checks.

    def begin_exercise(self, stand_ins: Collection[str]) -> None:
        self.stand_ins = stand_ins

    def begin_case(self) -> None:
        self.changed = []

    def fit(self, case: Any) -> Any:
        """The case as the conventions of the student's language need it."""
        return case

    def load(self) -> None:  # noqa: B027
        """Finds out what is `written`. The first call would do so too."""

    @property
    def is_running(self) -> bool:
        return True

    def close(self) -> None:  # noqa: B027
        """Ends any process that it started."""
