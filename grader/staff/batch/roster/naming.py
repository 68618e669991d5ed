"""Gives each member of a class a name of their own that is safe for a file and in a cell."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ....tables import is_number
from ..model import Member, Person
from .directory import plain, words

KINDS = ("login", "email", "sis", "canvas", "brightspace", "moodle")  # The most lasting first.
SAFE = re.compile(r"\w([\w .,@+'()-]*[\w)-])?")
DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", re.IGNORECASE)  # Reserved on Windows.
MAX_BYTES = 120


def best_id(person: Person) -> str:
    return next((person.ids[kind] for kind in KINDS if person.ids.get(kind)), "")


def _is_safe(name: str) -> bool:
    return bool(SAFE.fullmatch(name)) and not DEVICE.match(name) and len(name.encode()) <= MAX_BYTES


def _label(person: Person) -> str:
    own = best_id(person)
    if own in (person.ids.get("login"), person.ids.get("email")) and _is_safe(own) and not is_number(own):
        return own
    # A bare number would lose its leading zeros in a spreadsheet.
    parts = words(person.name) + (words(own) if own != person.name else [])
    label = re.sub(r"[^\w-]", "", "-".join(parts)).strip("-")
    label = label.encode()[: MAX_BYTES - 20].decode(errors="ignore")
    return label if _is_safe(label) and not label[0].isdigit() else f"student-{label}".rstrip("-")


def wanted_name(member: Member) -> str:
    """That of their folder, if they have a safe one."""
    return member.student if _is_safe(member.student) else _label(member.person)


def name_all(members: Sequence[Member]) -> None:
    """Gives each a `student`. Among those who want the same, none depends on the order they came in."""
    wanted: defaultdict[str, list[tuple[int, Member]]] = defaultdict(list)
    for member in members:
        is_named = _is_safe(member.student)
        member.student = wanted_name(member)
        wanted[plain(member.student)].append((0 if is_named else 1 + (member.index is None), member))
    taken = set(wanted)
    repeats: Counter[str] = Counter()
    for rivals in wanted.values():
        rivals.sort(key=lambda rival: rival[0])
        has_owner = len(rivals) == 1 or rivals[0][0] < rivals[1][0]
        for _, member in rivals[has_owner:]:
            traits = (member.person.name, sorted(member.person.ids.items()), member.key)
            stem = name = f"{member.student}-{hashlib.sha256(ascii(traits).encode()).hexdigest()[:6]}"
            while plain(name) in taken:
                repeats[stem] += 1
                name = f"{stem}-{repeats[stem] + 1}"
            member.student = name
            taken.add(plain(name))
