"""The files and folders of a download, alike on disk and in a zip. A folder is listed only when asked."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ....errors import UserError
from ....intake.entries import DAMAGE, Entry, folder_entries, member_entry, open_file, plain_name
from ....intake.limits import Unreadable
from ....intake.selection import is_clutter

WINDOWS_CLUTTER = {"thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class OnDisk:
    name: str
    is_folder: bool
    path: str
    ignored: frozenset[Path]

    def children(self) -> list[Item]:
        if os.path.islink(self.path):
            raise UserError(f"{self.name} is a link. Give the folder that it points to.")
        try:
            with os.scandir(self.path) as found:
                items = [
                    OnDisk(plain_name(each.name), os.path.isdir(each), each.path, self.ignored)
                    for each in sorted(found, key=lambda each: each.name)
                ]
        except OSError as error:
            raise UserError(f"{plain_name(self.name)} cannot be listed: {error.strerror}.") from error
        ours = {str(path) for path in self.ignored}
        above_ours = {str(parent) for path in self.ignored for parent in path.parents}
        return _tidy(
            item
            for item in items
            if item.path not in ours and (item.path not in above_ours or item.children())
        )

    def entries(self) -> Iterator[Entry]:
        """Links are held within this item, so that none reaches a classmate's work."""
        path = Path(self.path)
        if not self.is_folder:
            yield Entry(self.name, partial(open_file, path, path))
        elif os.path.islink(path):
            raise Unreadable("it is a link")
        else:
            ours = [each for each in self.ignored if each.is_relative_to(path)]
            for entry in folder_entries(path):
                if not any((path / entry.name).is_relative_to(each) for each in ours):
                    yield entry


@dataclass(frozen=True)
class InZip:
    name: str
    is_folder: bool
    members: list[Entry]  # Named from this folder down. A file's one member is itself.

    def children(self) -> list[Item]:
        folders, files = defaultdict(list), defaultdict(list)
        for name, opener in self.members:
            first, slash, rest = name.partition("/")
            if slash:
                folders[first].append(Entry(rest, opener))
            elif first:
                files[first].append(Entry(first, opener))
        return _tidy(
            InZip(plain_name(name), group is folders, group[name])
            for group in (folders, files)
            for name in sorted(group)
        )

    def entries(self) -> Iterator[Entry]:
        return (member for member in self.members if member.name.rpartition("/")[2])


Item = OnDisk | InZip


@contextmanager
def open_root(path: Path, ignore: Collection[Path]) -> Iterator[Item]:
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist.")
    real = path.resolve()
    if real.is_dir():
        inside = (each for each in map(Path.resolve, ignore) if real in each.parents)
        yield OnDisk(real.name, True, str(real), frozenset(inside))
        return
    if not real.is_file() or path.suffix.lower() in (".py", ".ipynb"):
        raise UserError(f"{path} is not a folder or a zip. For one submission, use `treegrade grade`.")
    try:
        archive = zipfile.ZipFile(real)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except DAMAGE as error:
        raise UserError(f"{path} is damaged, or not a zip. Download it again, or unpack it.") from error
    with archive:
        members = (member_entry(archive, member) for member in archive.infolist())
        yield InZip(path.name, True, [Entry(_relative(name), opener) for name, opener in members])


def _relative(name: str) -> str:
    """Keeps the slash that ends a folder's name, and the exact letters that tell two students apart."""
    if "/" in name:  # Such a backslash is the second byte of a character in an East Asian code page.
        name = re.sub(r"(?<=[^\0-\x7f])\\", "_", name)
    return re.sub(r"(?<![^/])\.{0,2}/", "", name.replace("\\", "/"))


def _tidy(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if not _is_litter(item.name.lower())]


def _is_litter(name: str) -> bool:
    # "cvs" is clutter in a submission, but here it may be somebody's login.
    return name.startswith(".") or name in WINDOWS_CLUTTER or (is_clutter(name) and not name.isalpha())
