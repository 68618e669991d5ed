"""Reads partners.txt: one login or e-mail address per line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from .text import LINE_END, decode, is_plain

FILE = re.compile(r"(^|/)partners(\.txt)+$", re.IGNORECASE)  # Windows hides the first ".txt".
LOGIN_OR_ADDRESS = re.compile(r"\w[\w.+'-]*(@[\w-]+(\.[\w-]+)+)?")
NOBODY = {"none", "nobody", "no partner", "alone", "n/a", "-"}


@dataclass(frozen=True)
class Partners:
    names: tuple[str, ...] = ()  # In lower case, each once.
    problems: tuple[str, ...] = ()  # A sentence for each thing that could not be read.


def partners_in(files: Mapping[str, bytes]) -> Partners:
    """From the shallowest partners.txt among a submission's files. Without one, there are none."""
    name = min(filter(FILE.search, files), key=lambda name: (name.count("/"), name), default=None)
    return read_partners(files[name]) if name else Partners()


def read_partners(data: bytes) -> Partners:
    text = decode(data)
    if not is_plain(text):
        return Partners(problems=("partners.txt cannot be read. Save it as plain text, in UTF-8.",))
    names, problems = [], []
    for number, line in enumerate(LINE_END.split(text), 1):
        for entry in map(str.strip, re.split("[,;]", line.partition("#")[0])):
            if not entry or entry.lower() in NOBODY:
                continue
            if LOGIN_OR_ADDRESS.fullmatch(entry):
                names.append(entry.lower())
            else:
                problems.append(f"partners.txt, line {number}: {entry!r:.80} is no login or e-mail address.")
    return Partners(tuple(dict.fromkeys(names)), tuple(problems))
