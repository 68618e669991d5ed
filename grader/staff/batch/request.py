"""What a batch is asked to do, and what it tells of its run."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..course.definition import Course
from ..execution.scheduler import Job
from .model import GradeRow


@dataclass(frozen=True)
class Request:
    download: Path
    out: Path
    job: Job
    roster: Path | None = None
    column: str | None = None
    times: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None
    needs_gradebook: bool = False  # Else the roster is filled in only if it can be.

    @cached_property
    def course(self) -> Course:
        """With only the exercises that count in this run."""
        job = self.job
        return job.course.restricted(job.assignment, job.only) if job.only else job.course


@dataclass
class Summary:
    rows: list[GradeRow] = field(default_factory=list)
    graded: int = 0  # Submissions whose code was run this time.
    moved: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    upload: Path | None = None
    handing_back: str = ""  # Where the feedback goes.
    withheld: str | None = None  # Why a gradebook that was asked for was not written.
