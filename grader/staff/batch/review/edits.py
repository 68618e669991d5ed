"""What the browser sends when a marker changes something."""

import secrets
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..marking.cells import cell

LONGEST_COMMENT = 10_000
ITEM_KEY = r"^[a-z][a-z0-9_-]*$"


def remove_control_characters(text: str) -> str:
    """One control character would make the whole sheet unreadable."""
    return "".join(char for char in text if char >= " " or char in "\n\t").strip()


def number_cell(number: float | None) -> str:
    return "" if number is None else f"{round(number, 2):.10g}"


Text = Annotated[
    str, Field(max_length=LONGEST_COMMENT), AfterValidator(remove_control_characters), AfterValidator(cell)
]
Points = Annotated[float, Field(ge=-(10**6), le=10**6)]


class Edit(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    value: Points | None = None
    comment: Text = ""
    seen: set[str] = set()  # The revision that is edited: the ids of the rows to replace.
    # A save also replaces the earlier saves of its editor, whose ids the browser may not have received yet.
    editor: str = Field(default_factory=lambda: secrets.token_hex(6), pattern=r"^[a-z0-9]{1,32}$")


class MarkEdit(Edit):
    out_of: Points  # As the marker saw it, since the course may have changed it by now.
    items: list[Annotated[str, Field(pattern=ITEM_KEY)]] = []
    start: Points | None = None
    scoring: Literal["deduct", "add", ""] = ""  # As the page showed it. By default, the question's.


class OverrideEdit(Edit):
    out_of: Points
    work: str = Field(pattern=r"^[a-z0-9 ]+$")


class ItemEdit(Edit):
    value: Points
