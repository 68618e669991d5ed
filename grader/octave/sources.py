"""Chooses which .m file holds each function, without running anything."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from ..engine.results import Note, rival_copy
from ..text import lines
from ..worker.choice import RECOVERED, module_name, preference, without_copy_mark

COMMENTS = re.compile(r"^[ \t]*%\{[ \t]*$.*?^[ \t]*%\}[ \t]*$|^[ \t]*[%#][^\n]*|\.\.\.[^\n]*\n", re.M | re.S)
HEADER = re.compile(r"\s*function\b(?:[^=(\n]*=)?\s*(\w+)[ \t]*(?:\([^)]*\))?")
FILLER = re.compile(r"[%#].*|\b(?:end|endfunction|return)\b|\berror\(.*?\)|[\s;,]")
OUTPUT = re.compile(r"\s*function\b[\s[]*(\w+)[^=(\n]*=")
NAME = re.compile(r"[A-Za-z]\w{0,62}", re.ASCII)


@dataclass(frozen=True)
class File:
    path: str
    text: str

    @cached_property
    def code(self) -> str:
        return COMMENTS.sub("", self.text)

    @cached_property
    def declared(self) -> str | None:
        """The name after `function`. A script has none."""
        header = HEADER.match(self.code)
        return header[1] if header else None

    @cached_property
    def output(self) -> str | None:
        return found[1] if (found := OUTPUT.match(self.code)) else None

    @property
    def stem(self) -> str:
        return without_copy_mark(PurePosixPath(self.path).stem)

    @cached_property
    def is_stub(self) -> bool:
        return not FILLER.sub("", HEADER.sub("", self.code, 1))


class Sources:
    """MATLAB calls a function by its file's name, whatever its first line says."""

    def __init__(self, files: Mapping[str, bytes], graded: Collection[str]) -> None:
        self.graded, self.notes = graded, list[Note]()
        everything = [
            File(path, "\n".join(lines(data))) for path, data in files.items() if path.lower().endswith(".m")
        ]
        chosen = {name: file for name in graded if (file := self._choose(name, everything))}
        self.found = {name: not file.is_stub for name, file in chosen.items()}
        self.files = {name: file for name, file in chosen.items() if not file.is_stub}
        self.aliases = {file.stem: name for name, file in self.files.items() if file.stem != name}
        folders = {PurePosixPath(file.path).parent for file in self.files.values()}
        helpers = [file for file in everything if module_name(file.path) not in graded]
        helpers.sort(
            key=lambda file: (
                PurePosixPath(file.path).parent not in folders,
                preference(file.path, f"{file.stem}.m"),
            )
        )
        for file in helpers:
            if NAME.fullmatch(file.stem) and file.stem not in self.aliases:
                self.files.setdefault(file.stem, file)

    def _choose(self, name: str, everything: list[File]) -> File | None:
        def rank(file: File) -> tuple[object, ...]:
            return file.is_stub, file.path.startswith(RECOVERED), *preference(file.path, f"{name}.m")

        def holds(file: File) -> bool:
            stem = module_name(file.path)
            return stem == name or (stem not in self.graded and (file.declared or "").lower() == name)

        ranked = sorted(filter(holds, everything), key=rank)
        if not ranked or ranked[0].is_stub:
            return next(iter(ranked), None)
        best = ranked[0]
        if rivals := [
            each.path for each in ranked if rank(each)[:4] == rank(best)[:4] and each.code != best.code
        ]:
            self.notes.append(rival_copy(name, best.path, rivals))
        return best

    def runnable(self) -> dict[str, str]:
        """Each function's text, in which every function goes by the name under which it is found."""
        texts = {}
        for name, file in self.files.items():
            aliases = self.aliases
            if file.declared and file.declared not in (*self.files, *self.graded):
                aliases = {file.declared: name, **aliases}
            text = file.text
            for alias, proper in aliases.items():
                text = re.sub(rf"(?<![\w.]){re.escape(alias)}(?=[ \t]*\()", proper, text)
            texts[name] = text
        return texts

    @cached_property
    def written(self) -> dict[str, list[str]]:
        """Each graded function that is written, and the graded ones that it may call."""
        return {
            name: sorted(self._reach(name) & {*self.graded}) for name in self.graded if name in self.files
        }

    def _reach(self, name: str) -> set[str]:
        reached, queue = {name}, [name]
        for each in queue:
            words = NAME.findall(self.files[each].code) if each in self.files else []
            found = {self.aliases.get(word, word) for word in words} - reached
            reached |= found
            queue += found
        return reached - {name}

    def place(self, name: str, line: int) -> str | None:
        if name not in self.files:
            return None
        code = "".join(self.files[name].text.split("\n")[line - 1 : line]).strip()[:200]
        return f"{self.files[name].path}, line {line}: {code}".removesuffix(": ")
