"""Finds each exercise's section of written.md, under headings as students really edit them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from markdown_it import MarkdownIt

from ....tables import fold

ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
NUMERAL = rf"(?:{'|'.join(reversed(ROMAN))})\b"
WORD = r"(?:part|question|problem|exercise|section|task|q)s?\.? ?"
PART = re.compile(
    rf"(?:{WORD})?\(?(\d\d?)[ .-]?\(?([a-z])(?:\)|\b|(?={NUMERAL}))"
    rf"((?:(?:[ .,()&/\u2013-]|to|and){{0,6}}{NUMERAL}\)?){{0,10}})"
)
WHOLE_PART = re.compile(rf"{WORD}(\d\d?)\b")
AND = re.compile(r"(?:[ ,&/+]|and)*")
MARKED = re.compile(r" {0,3}#{1,6}(.*)")  # Unlike Markdown, students may leave out the space.
EMPHASISED = re.compile(r" {0,3}(\*\*|__)(.+?)\1[.:]?(.*)")
MARKDOWN = MarkdownIt("zero").enable(["fence", "heading", "lheading"])
LONGEST = 200  # Characters of a heading that are looked at.


class PartNumber(NamedTuple):
    """Such as 2b iii to v. What it leaves open, it covers whole."""

    number: str
    letter: str = ""
    items: frozenset[int] = frozenset()

    def has_overlap(self, other: PartNumber) -> bool:
        return (
            self.number == other.number
            and (self.letter == other.letter or not (self.letter and other.letter))
            and bool(self.items & other.items or not (self.items and other.items))
        )


class Section(NamedTuple):
    owners: set[str]  # The exercises that its heading fits. The text above the first heading has none.
    lines: list[str]


def sections(text: str, titles: Mapping[str, str]) -> list[Section]:
    """`titles` is by exercise. A heading that fits none, such as "Proof", is mere text."""
    found = [Section(set(), [])]
    numbers = {name: _parts(fold(title))[0] for name, title in titles.items()}
    for line, heading, rest, is_sure in _lines(text):
        parts = _parts(fold(heading))[0] if heading else []
        named = {name for name, title in titles.items() if heading and _names(heading, name, title)}
        numbered = {name for name in titles if any(a.has_overlap(b) for a in parts for b in numbers[name])}
        if owners := named & numbered or named | numbered:
            found.append(Section(owners, [rest]) if is_sure else Section(owners | found[-1].owners, [line]))
        else:
            found[-1].lines.extend(line.split("\n"))
    return found


def _lines(text: str) -> Iterator[tuple[str, str, str, bool]]:
    """Each line, the heading that it may be, the rest of the line, and whether it surely ends a section."""
    lines, tokens = text.split("\n"), MARKDOWN.parse(text)
    code = {number for each in tokens if each.type == "fence" and each.map for number in range(*each.map)}
    underlines = {each.map[1] - 1 for each in tokens if each.map and each.markup in ("=", "-")}
    underlines -= {number for number in underlines if len(lines[number].strip()) < 3}
    for number, (above, line) in enumerate(zip(["", *lines], lines, strict=False)):
        heading, rest, is_sure = "", "", True
        if number in underlines:
            continue
        if number in code:
            pass
        elif number + 1 in underlines:
            heading, line = line, f"{line}\n{lines[number + 1]}"
        elif marked := MARKED.match(line):
            heading = marked[1]
        elif bold := EMPHASISED.match(line):
            heading, rest = bold[2], bold[3].strip()
        elif label := _label(line):
            heading, rest = label, line[len(label) :].lstrip(".:) ")
            is_sure = not above  # Within a paragraph, it may belong to a formula.
        yield line, heading[:LONGEST].strip(" #*_`"), rest, is_sure


def _label(line: str) -> str:
    """The part number that opens a plain line, as in "1a. Since ...", but not in "2a + b = 0"."""
    part = PART.match(line[:LONGEST].lower())
    is_label = part and (part[0].endswith(")") or line[part.end() : part.end() + 1] in ("", ".", ":"))
    return line[: part.end()] if part and is_label else ""


def _parts(heading: str) -> tuple[list[PartNumber], str]:
    """The part numbers that a folded heading opens with, and the rest of it."""
    parts = []
    while part := PART.match(heading):
        items = [ROMAN.index(numeral) for numeral in re.findall(NUMERAL, part[3])]
        is_range = len(items) == 2 and re.search(r"[ivx]\)? ?(to|-|\u2013)", part[3])
        parts.append(
            PartNumber(part[1], part[2], frozenset(range(items[0], items[1] + 1) if is_range else items))
        )
        heading = AND.sub("", heading[part.end() :], count=1)
    if not parts and (whole := WHOLE_PART.match(heading)):
        return [PartNumber(whole[1])], heading[whole.end() :]
    return parts, heading.strip(" .:")


def _names(heading: str, name: str, title: str) -> bool:
    """A name that is also a plain word or phrase must be all that the heading says."""
    if "_" in name and re.search(rf"\b{re.escape(name)}\b", heading.replace("\\_", "_"), re.IGNORECASE):
        return True
    return _parts(fold(heading))[1] in {fold(name), _parts(fold(title))[1]} - {""}
