"""The tables and keys of course.toml, and the values that each takes."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from ...engine.languages import PYTHON
from ...engine.limits import Limits
from ...pack.libraries import normalised
from .config import (
    LATE_APPLIERS,
    SCORING_DIRECTIONS,
    VISIBILITIES,
    AssignmentConfig,
    Late,
    RubricItem,
    unknown,
)
from .dates import read_deadline
from .definition import Course
from .essays import essay
from .own.mistakes import NAME, NAMING

FORMAT = 1
MAX_DAYS = 365
MAX_VARIANTS = 999


def _deadline(typed: object, info: ValidationInfo) -> datetime:
    return read_deadline(typed, info.context)


def _extension(typed: object, info: ValidationInfo) -> datetime | timedelta:
    days = re.fullmatch(r"\+?(-?\d+(?:\.\d+)?|-?nan|-?inf) ?(days?)?", str(typed).strip().lower())
    if not days:
        return _deadline(typed, info)
    if not 0 <= float(days[1]) <= MAX_DAYS:
        raise ValueError(f"Write a date, or a number of days from 0 to {MAX_DAYS}, not {typed}.")
    return timedelta(days=float(days[1]))


def _student(typed: str) -> str:
    if not typed.strip():
        raise ValueError("An id is empty. Write the student's login, email or number.")
    return typed


def _module(name: str) -> str:
    if not all(part.isidentifier() for part in name.split(".")):
        raise ValueError(f'{name!r} cannot be imported. Write the name in `import`, such as "sklearn.tree".')
    return name


def _title(typed: str) -> str:
    if not typed.strip():
        raise ValueError("Write some text.")
    return " ".join(typed.split())


def _text_file(typed: str) -> str:
    """It keeps this path in Gradescope's zip."""
    path = PurePosixPath(typed.replace("\\", "/"))
    is_elsewhere = (
        path.is_absolute() or ".." in path.parts or ":" in typed or path.is_relative_to("treegrade")
    )
    if is_elsewhere or path.suffix.lower() != ".md":
        raise ValueError(
            f'Name a .md file beside the course file or below it, such as "hw3.md", not {typed!r}.'
        )
    return str(path)


def _essay_name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise ValueError(f"An essay {NAMING}.")
    return name


def _item_key(key: str) -> str:
    """Sheets of marks list these keys, with spaces between."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", key):
        raise ValueError("Begin an item's key with a small letter, and use only those, digits, - and _.")
    return key


def _one_of(kind: str, known: tuple[str, ...]) -> Callable[[str], str]:
    def check(name: str) -> str:
        if name not in known:
            raise ValueError(unknown(kind, name, known))
        return name

    return check


Percent = Annotated[float, Field(ge=0, le=100)]
Title = Annotated[str, AfterValidator(_title)]
Student = Annotated[str, AfterValidator(_student)]


class TomlTable(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                homes = [place for place, other in PLACES.items() if key in other.model_fields]
                misplaced = homes and f"The key {key!r} belongs {homes[0]}. Move it there."
                raise ValueError(misplaced or unknown("key", key, cls.model_fields))
        return table


class LimitsTable(TomlTable):
    call_seconds: float = Field(default=Limits.call_seconds, gt=0, le=3600)
    memory_mb: int = Field(default=Limits.memory_mb, gt=0, le=2**20)
    output_mb: int = Field(default=Limits.output_mb, gt=0, le=2**20)


class LateTable(TomlTable):
    percent_per_day: Percent = Late.percent_per_day
    grace_minutes: float = Field(default=Late.grace_minutes, ge=0, le=MAX_DAYS * 24 * 60)
    max_percent: Percent = Late.max_percent
    cutoff_days: int | None = Field(default=None, ge=0)
    applied_by: Annotated[str, AfterValidator(_one_of("value of applied_by", LATE_APPLIERS))] | None = None

    @model_validator(mode="after")
    def _has_a_penalty(self) -> LateTable:
        if self.model_fields_set and self.model_fields_set.isdisjoint({"percent_per_day", "cutoff_days"}):
            raise ValueError("It sets no penalty. Add percent_per_day or cutoff_days.")
        if 0 < self.percent_per_day < 1:
            raise ValueError("percent_per_day is below 1%. For a tenth of the score, write 10.")
        return self


class EssayTable(TomlTable):
    points: float = Field(ge=0.01, le=10**6)
    title: Title | None = None
    prompt: str = ""


class RubricItemTable(TomlTable):
    points: float = Field(ge=-(10**6), le=10**6)
    comment: Title


class AssignmentTable(TomlTable):
    title: Title | None = None
    text: str = ""
    text_file: Annotated[str, AfterValidator(_text_file)] | None = None
    essays: dict[Annotated[str, AfterValidator(_essay_name)], EssayTable] = {}
    exercises: str | None = None
    due: Annotated[datetime | None, PlainValidator(_deadline)] = None
    drop: list[str] = []
    waive: list[str] = []
    points: dict[str, Annotated[float, Field(ge=0, le=10**6)]] = {}
    staff_share: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    rubric: dict[str, dict[Annotated[str, AfterValidator(_item_key)], RubricItemTable]] = {}
    scoring: dict[str, Annotated[str, AfterValidator(_one_of("scoring", SCORING_DIRECTIONS))]] = {}
    model_answers: dict[str, str] = {}
    visibility: dict[str, Annotated[str, AfterValidator(_one_of("visibility", VISIBILITIES))]] = {}
    late: LateTable = Field(default_factory=LateTable)
    extensions: dict[Student, Annotated[datetime | timedelta, PlainValidator(_extension)]] = {}
    excused: dict[Student, list[str]] = {}
    graded_individually: bool = False
    language: Annotated[str, AfterValidator(str.lower)] = PYTHON
    variants: int | None = Field(default=None, ge=0, le=MAX_VARIANTS)
    submissions_per_day: int | None = Field(default=None, ge=1)
    leaderboard: bool = False

    @model_validator(mode="after")
    def _has_its_due_date(self) -> AssignmentTable:
        if self.due is None and (self.late.model_fields_set or self.extensions):
            raise ValueError('A late policy or an extension needs a due date. Add due = "2027-03-01 23:59".')
        for student, extension in self.extensions.items():
            if self.due and isinstance(extension, datetime) and extension < self.due:
                raise ValueError(f"extensions.{student} is before the due date. Correct it, or remove it.")
        return self

    @model_validator(mode="after")
    def _has_one_text(self) -> AssignmentTable:
        if self.text and self.text_file:
            raise ValueError("It has both text and text_file. Keep one.")
        return self

    def config(self) -> AssignmentConfig:
        config = {key: value for key, value in self if key != "exercises"}
        config.update(drop=tuple(self.drop), waive=tuple(self.waive), late=Late(**dict(self.late)))
        config["essays"] = tuple(
            essay(name, each.title or name, round(each.points, 2), each.prompt.strip())
            for name, each in self.essays.items()
        )
        config["rubric"] = {
            name: {key: RubricItem(round(item.points, 2), item.comment) for key, item in items.items()}
            for name, items in self.rubric.items()
        }
        return AssignmentConfig(**config)


class CourseTable(TomlTable):
    format: int = FORMAT
    seed: str = Field(default=Course.seed, min_length=1)
    own_problems: bool = Course.own_problems
    time_zone: str | None = None
    extra_credit: bool = Course.extra_credit
    forbidden: list[Annotated[str, AfterValidator(_module)]] = list(Course.forbidden)
    libraries: list[Annotated[str, AfterValidator(normalised)]] = []
    limits: LimitsTable = Field(default_factory=LimitsTable)
    assignments: dict[str, AssignmentTable] = {}


PLACES: dict[str, type[TomlTable]] = {
    "at the top, above every [heading]": CourseTable,
    "under [limits]": LimitsTable,
    "directly under [assignments.NAME]": AssignmentTable,
    "under [assignments.NAME.late]": LateTable,
    "under [assignments.NAME.essays.NAME]": EssayTable,
    "in an item under [assignments.NAME.rubric.EXERCISE]": RubricItemTable,
}
