"""Puts a pack's files into a folder, all or none, and loses nothing that a student wrote."""

import itertools
import os
import shutil
import tempfile
from pathlib import Path

from ..errors import UserError
from .contents import COPY, MANIFEST, Contents, Manifest, digest


def install(new: Contents, folder: Path) -> list[str]:
    """Gives a remark for each of the course's files that had been edited."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        changes, kept = _plan(new, folder)
        _apply(changes, folder)
    except OSError as error:
        reason = f"{error.strerror} ({error.filename})" if error.filename else error.strerror
        raise UserError(f"{folder} cannot be written: {reason}. Nothing was changed.") from error
    return [f"{path} is the course's, but was edited. That copy is now {kept[path]}." for path in kept]


def _plan(new: Contents, folder: Path) -> tuple[dict[str, bytes | None], dict[str, str]]:
    """What to write or (None) remove, and where each edited file is kept."""
    manifest = Manifest.of(folder)
    is_pack = manifest is not None or (folder / COPY).is_dir()
    old = manifest or Manifest(new.assignment, {}, {})
    if old.assignment != new.assignment:
        raise UserError(f"{folder} is a pack for {old.assignment}, not for {new.assignment}.")
    files = new.files
    wanted: dict[str, bytes | None] = {**dict.fromkeys(old.course.keys() - files.keys()), **files}
    changes: dict[str, bytes | None] = {}
    kept = {}
    for path, data in wanted.items():
        if os.path.lexists(folder / path):
            if path in new.stubs or (present := (folder / path).read_bytes()) == data:
                continue
            if not is_pack:
                raise UserError(f"{folder} is no pack, and has a {path} of its own. Choose another folder.")
            if path != MANIFEST and digest(present) not in (old.course.get(path), data and digest(data)):
                names = (f"{path}.yours{number or ''}" for number in itertools.count())
                kept[path] = next(name for name in names if not os.path.lexists(folder / name))
                changes[kept[path]] = present
        changes[path] = data
    return changes, kept


def _apply(changes: dict[str, bytes | None], folder: Path) -> None:
    """Writes everything aside first, so that only renames are left, and those can be undone."""
    staging = Path(tempfile.mkdtemp(prefix=".treegrade-", dir=folder))
    moves, done = [], []
    try:
        for number, (path, data) in enumerate(changes.items()):
            if os.path.lexists(folder / path):
                moves.append((folder / path, staging / f"old-{number}"))
            if data is not None:
                (staging / f"new-{number}").write_bytes(data)
                moves.append((staging / f"new-{number}", folder / path))
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(source, target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            os.replace(target, source)
        shutil.rmtree(staging)  # Not reached if undoing failed: it then holds the only old copies.
        raise
    shutil.rmtree(staging, ignore_errors=True)
