"""How a batch's messages list many names."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
