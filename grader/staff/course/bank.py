"""Makes a course's bank of variants, and what students and staff read of it."""

import hashlib
from collections.abc import Sequence
from functools import cache
from itertools import count
from random import Random

from ...engine.variants import Variants, label, number_for

NOTICE = """\
> **Your problem is your own.** This course gives out {count} variants, and your login selects one.
> See yours with `python check.py --variant YOUR_LOGIN`, and give that login with your answers.
> A pair works on the variant of one partner, and gives that partner's login.
"""
POINTER = "Yours is not on this page. To see it, run `python check.py --variant YOUR_LOGIN`.\n"


@cache
def draw_bank(variants: Variants, seed: str, size: int) -> tuple[str, ...]:
    """Each variant has a hash of the seed to itself, so the bank does not give the seed away."""
    seeds = (hashlib.sha256(repr((seed, "variant", index)).encode()).digest() for index in range(size))
    return tuple(variants.draw(Random(each)) for each in seeds)


def problem_page(variants: Variants, bank: Sequence[str], number: int) -> str:
    return f"# Variant {number}\n\n{variants.problem(bank[number - 1])}"


def problem_pages(variants: Variants, bank: Sequence[str]) -> dict[str, bytes]:
    """A single variant has none: it takes the fixed problem's place."""
    numbers = range(1, len(bank) + 1) if len(bank) > 1 else ()
    return {f"{label(number)}.md": problem_page(variants, bank, number).encode() for number in numbers}


def with_notice(handout: bytes, size: int) -> bytes:
    """Under the title."""
    title, _, rest = handout.partition(b"\n")
    return b"\n".join([title, b"", NOTICE.format(count=size).encode() + rest])


def in_place_of_fixed(file: bytes, variants: Variants, text: str) -> bytes:
    """Or some students would answer the fixed problem. A file that does not show it stays as it is."""
    fixed, plain = variants.problem(None).encode(), file.replace(b"\r\n", b"\n")
    return plain.replace(fixed, text.encode()) if fixed in plain else file


def sample_logins(size: int) -> dict[int, str]:
    """A made-up login for each variant's number."""
    logins: dict[int, str] = {}
    made_up = (f"sample{index}" for index in count(1))
    while len(logins) < size:
        login = next(made_up)
        logins.setdefault(number_for(login, size), login)
    return dict(sorted(logins.items()))


def solution_files(variants: Variants, bank: Sequence[str], login: str) -> dict[str, bytes]:
    variant = bank[number_for(login, len(bank)) - 1] if bank else None
    return {name: text.encode() for name, text in variants.solution(variant, login).items()}
