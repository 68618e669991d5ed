"""What a batch keeps of its inputs, so that marks can be given and counted once the download is gone."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from pydantic import TypeAdapter

from ...errors import UserError
from .destination import RESULTS
from .marking.answers import Answer
from .model import Download
from .serialization import serialize_fields, serialize_value

CLASS = f"{RESULTS}/.class.json"
INPUTS = f"{RESULTS}/inputs"
WORK = f"{RESULTS}/work"
DOCUMENTS = "answers/documents"
FORMAT = 1


@dataclass(frozen=True)
class KeptWork:
    """What staff read of one handin."""

    answers: dict[str, Answer] = field(default_factory=dict)  # By exercise.
    code: dict[str, str] = field(default_factory=dict)  # By file.
    has_supplements: bool = False  # False if an earlier release, which did not look for any, wrote it.


@dataclass(frozen=True)
class Options:
    """Those of the command line that bear on what is written. Files are by their path in the folder."""

    only: list[str] | None = None
    roster: str | None = None
    column: str | None = None
    times: str | None = None
    needs_gradebook: bool = False


@dataclass(frozen=True)
class Collected:
    listing: dict[str, Any]  # The download, without its files.
    options: Options
    basis: str  # A digest of the results and of the exercises that they are for.
    flags: dict[str, list[str]]  # By student: of copying, and of grades that fell.
    links: dict[str, str]

    @property
    def download(self) -> Download:
        handins = [{**each, "read": _gone} for each in self.listing["handins"]]
        return TypeAdapter(Download).validate_python({**self.listing, "handins": handins})


def listing_of(download: Download) -> dict[str, Any]:
    handins = [serialize_fields(handin, exclude={"read"}) for handin in download.handins]
    return {**serialize_fields(download), "handins": handins}


def _gone() -> NoReturn:
    raise AssertionError("Only the batch that has the download reads its files.")


def work_file(key: str) -> str:
    return f"{WORK}/{key}.json"


def as_json(value: object) -> str:
    """ASCII, so that a file name that is no valid Unicode survives."""
    return json.dumps({"format": FORMAT, "content": value}, default=serialize_value)


def read_json[T](path: Path, kind: TypeAdapter[T]) -> T:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UserError(f"A newer treegrade wrote {path}. Upgrade treegrade.")
        return kind.validate_python(stored["content"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is missing or damaged. Run `treegrade batch` again.") from error


_WORK = TypeAdapter(KeptWork)


def read_work(out: Path, key: str) -> KeptWork:
    return read_json(out / work_file(key), _WORK)
