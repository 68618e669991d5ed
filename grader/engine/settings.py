"""What a course decides about how checks run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..errors import UserError
from ..version import checks_version
from .limits import Limits
from .results import Fault


class Circumstances(NamedTuple):
    """Of one case. Events are such as "memory" or "library scipy", and come in part from the worker."""

    events: Collection[str]
    loading_events: Collection[str]
    sources: Mapping[str, str] = frozendict()  # The submission's Python by path, as the worker received it.


class Sandbox(Protocol):
    """One other than Linux's own. Python is not quite the same there, which must cost nobody a point."""

    slowness: float

    def limits(self, native: Limits) -> Limits: ...

    def launcher(self, scratch: Path, harnesses: Collection[str], limits: Limits) -> Any:
        """A `Spawner`."""

    def doubt(self, fault: Fault, circumstances: Circumstances) -> str | None:
        """Why the fault may be the sandbox's, and how to find out."""


@dataclass(frozen=True)
class Settings:
    seed: str = "treegrade"
    limits: Limits = field(default_factory=Limits)
    forbidden: tuple[str, ...] = ()  # Modules that a graded function may not use.
    trusted: bool = False  # Runs the code unconfined: it is the user's own, or the course's.
    private: tuple[Path, ...] = ()  # Kept from student code even if they lie among Python's libraries.
    bank: tuple[str, ...] = ()  # The variants. Without any, everyone has the fixed problem.
    version: str = field(default_factory=checks_version)  # Of the checks, as reports name it.
    # In a pack: the only libraries that code may import. It then also lacks all else that a grading may lack.
    libraries: tuple[str, ...] | None = None
    promised_modules: tuple[str, ...] = ()  # The self-test imports these, as any submission may.
    sandbox: Sandbox | None = None  # For code that is not trusted. None is the native one.
    # Of the checks of each exercise whose result a later run may reuse. Without any, a report has no trace.
    exercise_versions: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def sandbox_name(self) -> str:
        return "none" if self.trusted else "wasm" if self.sandbox else "native"


class CannotConfine(UserError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Student code cannot be confined here: {reason}. "
            "For a sandbox that holds on any system, run `pip install '.[wasm]'` in treegrade's folder, "
            "and leave --sandbox at auto. Or grade in a container from its Dockerfile, "
            "or pass --trusted for code that you trust."
        )
