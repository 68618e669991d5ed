"""The catalogue of known solutions: right and wrong ones, each a few edits to one right base.

A catalogue is a folder that holds `base/` and TOML files of `[[right]]` and `[[wrong]]` tables.
"""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ...text import decode


class CatalogueError(ValueError):
    """The catalogue is malformed, or one of its edits does not fit."""


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Edit(_Table):
    """Replaces the one `old` in a file by `new`.

    Without `old`, `new` is the whole file. Without either, the file is removed.
    """

    file: str = Field(min_length=1)
    old: str | None = Field(default=None, min_length=1)
    new: str | None = None

    @model_validator(mode="after")
    def _old_needs_new(self) -> Edit:
        if self.old is not None and self.new is None:
            raise ValueError("an edit with `old` needs `new`")
        return self


class Known(_Table):
    """One solution. A wrong one names the only exercise that may lose points."""

    name: str = Field(min_length=1)
    about: str = Field(min_length=1)
    exercise: str | None = None
    diagnosis: str | None = None
    share: tuple[float, float] = (0, 1)  # The least and the most of its exercise that is fair.
    edits: tuple[Edit, ...]

    def apply(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Returns a copy of `files` with the edits made in order."""
        edited = dict(files)
        for edit in self.edits:
            writes_whole_file = edit.old is None and edit.new is not None
            if edit.file not in edited and not writes_whole_file:
                raise CatalogueError(f"{self.name}: there is no {edit.file} to edit")
            if edit.new is None:
                del edited[edit.file]
            elif edit.old is None:
                edited[edit.file] = edit.new.encode()
            elif (count := edited[edit.file].count(edit.old.encode())) != 1:
                raise CatalogueError(f"{self.name}: {edit.old!r} is in {edit.file} {count} times, not once")
            else:
                edited[edit.file] = edited[edit.file].replace(edit.old.encode(), edit.new.encode())
        return edited


class _Right(Known):
    exercise: None = None
    diagnosis: None = None


class _Wrong(Known):
    exercise: str = Field(min_length=1)


class _Page(_Table):
    right: tuple[_Right, ...] = ()
    wrong: tuple[_Wrong, ...] = ()


def base(folder: Path) -> dict[str, bytes]:
    """The files of the solution that every edit starts from, by name."""
    paths = sorted((folder / "base").glob("*.py"))
    if not paths:
        raise CatalogueError(f"{folder / 'base'} holds no Python file")
    # Read as text, so that edits of several lines also fit a checkout with CRLF line ends.
    return {path.name: path.read_text(encoding="utf-8").encode() for path in paths}


def catalogue(folder: Path) -> list[Known]:
    """Every known solution, file by file, the right ones of each file first."""
    paths = sorted(folder.glob("*.toml"))
    if not paths:
        raise CatalogueError(f"{folder} holds no TOML file")
    solutions: dict[str, Known] = {}
    for path in paths:
        try:
            page = _Page.model_validate(tomllib.loads(decode(path.read_bytes())))
        except (tomllib.TOMLDecodeError, ValidationError) as error:
            raise CatalogueError(f"{path}: {error}") from error
        for known in (*page.right, *page.wrong):
            if known.name in solutions:
                raise CatalogueError(f"{path}: the name {known.name!r} is used twice")
            solutions[known.name] = known
    return list(solutions.values())
