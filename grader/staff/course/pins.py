"""The one set of library versions, for Gradescope and the student pack."""

from pathlib import Path

from ...text import lines

PINS_FILE = Path(__file__).with_name("pins.txt")


def read_pins() -> dict[str, str]:
    """Return each pinned version by its distribution's canonical name."""
    return dict(line.split("==") for line in lines(PINS_FILE.read_bytes()) if line[:1].isalpha())
