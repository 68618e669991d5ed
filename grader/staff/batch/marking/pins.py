"""What each typed row was found to be for. It lies among the sheets, so that it is copied with them."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from ....errors import UserError
from ....files import write_atomically

PINS = ".pins.json"


class Pins(BaseModel):
    """`works`, `limits` and `authors` are by a row's identity."""

    format: int = 1
    works: dict[str, str] = {}  # For a row that names no work: the one that staff had before them.
    limits: dict[str, float] = {}  # For a row that does not say so: what it was out of.
    authors: dict[str, list[str]] = {}  # Of the work on which it last counted.
    renamed_answers: set[tuple[str, str]] = set()  # Pairs of an answer's earlier digest and its present one.
    extended_answers: set[tuple[str, str]] = set()  # The same, where a later release shows more of the work.
    question_scoring: dict[str, str] = {}  # By exercise: the direction of its first mark with rubric items.
    row_scoring: dict[str, str] = {}  # By row id: the direction of a row that has no `scoring` cell.

    @classmethod
    def of(cls, folder: Path) -> Pins:
        try:
            return cls.model_validate_json((folder / PINS).read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError) as error:
            raise UserError(
                f"{folder / PINS} cannot be read. Delete it, and check each override against the work."
            ) from error

    def save(self, folder: Path) -> None:
        if self != Pins():
            write_atomically(folder / PINS, self.model_dump_json(by_alias=True))
