"""Reads submission_metadata.json. Gradescope may change it, so a field that is odd counts as missing."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from dateutil.parser import isoparse


@dataclass(frozen=True)
class Earlier:
    """A previous submission. `results` is empty where Gradescope left them out."""

    time: datetime
    score: float | None
    is_platform_error: bool
    results: dict[str, Any]


@dataclass(frozen=True)
class Metadata:
    time: datetime | None = None
    due: datetime | None = None  # The latest among the group's members.
    ids: tuple[str, ...] = ()  # Of all the members.
    earlier: tuple[Earlier, ...] = ()  # Oldest first.
    is_group: bool = False


def read_metadata(path: Path) -> Metadata:
    try:
        fields = as_table(json.loads(path.read_bytes()))
    except OSError, ValueError:
        return Metadata()
    time, users = as_time(fields.get("created_at")), as_tables(fields.get("users"))
    usual = _due(fields)
    dues = [due for user in users if (due := _due(user) or usual)]
    earlier = [
        Earlier(
            then,
            as_number(each.get("score")),
            each.get("autograder_error") is True,
            as_table(each.get("results")),
        )
        for each in as_tables(fields.get("previous_submissions"))
        if time and (then := as_time(each.get("submission_time"))) and then < time
    ]
    ids = tuple(each for user in users for each in _ids(user))
    earlier.sort(key=lambda each: each.time)
    return Metadata(time, max(dues, default=usual), ids, tuple(earlier), len(users) > 1)


def _due(owner: dict[str, Any]) -> datetime | None:
    return as_time(as_table(owner.get("assignment")).get("due_date"))


def _ids(user: dict[str, Any]) -> list[str]:
    """Gradescope knows no login, so the start of the email stands for it."""
    email, number = (str(user.get(key) or "").strip() for key in ("email", "sid"))
    return [each for each in (email, email.partition("@")[0], number) if each]


def as_table(value: Any) -> dict[str, Any]:
    """Without its nulls, which Gradescope puts in place of every omitted field."""
    return {key: each for key, each in value.items() if each is not None} if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_tables(value: Any) -> list[dict[str, Any]]:
    return [as_table(each) for each in as_list(value) if isinstance(each, dict)]


def as_number(value: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(number := float(value)):
            return number
    return None


def as_time(value: Any) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if isinstance(value, str) and (time := isoparse(value)).tzinfo:
            return time
    return None
