"""A folder of exercises as plain values, which travel with the course to other processes and machines."""

import ast
import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ....intake.selection import is_clutter, original_of
from ....pack.declared import PUBLIC
from ....text import CODING_LINE, decode
from ..config import CourseError

STAFF = "staff.py"
TEMPLATE, REFERENCE, KNOWN, DATA = "template", "reference", "known", "data"
MAX_MB = 16  # Each task on a cluster carries it.


@dataclass(frozen=True)
class OwnFolder:
    assignment: str
    label: str  # Its path from the course file.
    path: Path
    files: dict[str, bytes] = field(default_factory=dict, hash=False, repr=False)  # Empty until it is read.

    @property
    def public(self) -> dict[str, bytes]:
        """All that students get. It is chosen by name, so a stray solution is not among it."""
        return {path: data for path, data in self.files.items() if path.split("/")[0] in (PUBLIC, TEMPLATE)}

    @property
    def digest(self) -> str:
        alike = sorted((path, data.replace(b"\r\n", b"\n")) for path, data in self.files.items())
        return hashlib.sha256(ascii(alike).encode()).hexdigest()[:8]

    def under(self, part: str) -> dict[str, bytes]:
        start = f"{part}/"
        return {path.removeprefix(start): data for path, data in self.files.items() if path.startswith(start)}

    def place(self, file: str, line: int | None = None) -> str:
        return f"{self.label}/{file}" + (f", line {line}" if line else "")

    def declaration(self, kind: str, name: object, file: str = PUBLIC) -> str:
        """The place of `kind(name, ...)` in a file, or else of its ASSIGNMENT."""
        nodes = list(ast.walk(ast.parse(self.files[file])))
        calls = [
            node.lineno
            for node in nodes
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == kind
            for first in (*node.args[:1], *(each.value for each in node.keywords if each.arg == "name"))
            if isinstance(first, ast.Constant) and first.value == name
        ]
        whole = [node.lineno for node in nodes if isinstance(node, ast.Name) and node.id == "ASSIGNMENT"]
        return self.place(file, min(calls or whole, default=None))


def find_folder(course_folder: Path, typed: str, assignment: str) -> OwnFolder:
    """Raises ValueError if `typed` is no place for one. Nothing in it is looked at."""
    label = PurePosixPath(typed.replace("\\", "/"))
    if label.is_absolute() or not label.parts or ".." in label.parts or ":" in typed:
        raise ValueError(f'Name a folder beside the course file or below it, such as "gini", not {typed!r}.')
    if label.parts[0] == "treegrade":
        raise ValueError("Gradescope's zip has a folder called treegrade already. Rename yours.")
    return OwnFolder(assignment, str(label), (course_folder / label).resolve())


def with_files(own: OwnFolder) -> OwnFolder:
    """Raises ValueError if it is no folder of exercises."""
    folder, label = own.path, own.label
    if not (folder / PUBLIC).is_file():
        raise ValueError(f"There is no {own.place(PUBLIC)}. Name the folder that holds {PUBLIC}.")
    inner = (path for part in (TEMPLATE, REFERENCE, KNOWN, DATA) for path in (folder / part).rglob("*"))
    paths = {path.relative_to(folder).as_posix(): path for path in sorted([*folder.glob("*.py"), *inner])}
    try:
        paths = {name: path for name, path in paths.items() if _is_meant(name) and path.is_file()}
        if sum(path.stat().st_size for path in paths.values()) > MAX_MB << 20:
            raise ValueError(f"{label} holds more than {MAX_MB} MB. Use smaller data.")
        files = {name: _in_utf8(name, path.read_bytes()) for name, path in paths.items()}
    except OSError as error:
        raise ValueError(f"{error.filename} cannot be read: {error.strerror}.") from error
    own = replace(own, files=files)
    for name in files:
        if name.endswith(".py"):
            _require_python(own, name)
    return own


def _in_utf8(name: str, data: bytes) -> bytes:
    """Python imports the code, and edits and the handout join the text. Data stays as the course saved it."""
    if name.startswith(f"{DATA}/") and not name.endswith(".py"):
        return data
    if not name.endswith((".py", ".ipynb", ".m", ".md", ".toml")):
        return data
    return CODING_LINE.sub(lambda line: line[0].removesuffix(line[1]) + "utf-8", decode(data)).encode()


def _is_meant(name: str) -> bool:
    """An editor's backup of a stub may hold the solution from which the stub was cut."""
    return not any(map(is_clutter, name.split("/"))) and not original_of(name)


def _require_python(own: OwnFolder, name: str) -> None:
    try:
        compile(own.files[name], name, "exec")
    except SyntaxError as error:
        raise CourseError(f"{own.place(name, error.lineno)}: {type(error).__name__}: {error.msg}") from error
    except ValueError as error:
        raise CourseError(f"{own.place(name)} cannot be read. Save it as plain text, in UTF-8.") from error
