"""Lists who handed in what, in a class's download from any platform. Nothing is unpacked to disk."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ....errors import UserError
from ..model import Download
from . import blackboard, brightspace, canvas, folders, gradescope, moodle
from .handins import Found, handins_of
from .items import InZip, Item, open_root

__all__ = ["open_download"]

# Canvas comes last, since its names are the least distinctive.
PLATFORMS = {
    "Moodle": moodle.find,
    "Blackboard": blackboard.find,
    "Brightspace": brightspace.find,
    "Canvas": canvas.find,
}


@contextmanager
def open_download(path: Path, ignore: Collection[Path] = ()) -> Iterator[Download]:
    """`ignore` names paths in it that are no student's. Handins can be read until the block ends."""
    with open_root(path, ignore) as root:
        yield _download(path, root)


def _download(path: Path, root: Item) -> Download:
    wrappers: list[Item] = []
    outer_strays: list[str] = []
    items = root.children()
    while not (recognised := _platform(items)):
        students = list(filter(folders.could_be_student, items))
        is_single = folders.is_one_submission(items)
        if not is_single and len(students) == 1 and students[0].is_folder:
            outer_strays += _names([item for item in items if item is not students[0]], wrappers)
            wrappers.append(students[0])
            items = students[0].children()
        elif students and not is_single and (len(students) > 1 or wrappers):
            recognised = "folders", folders.find(items)
            break
        elif is_single and len(wrappers) > isinstance(root, InZip):
            # A class of one. A zip's outermost folder does not count: zipping a submission makes one.
            recognised = "folders", folders.find([wrappers.pop()])
            break
        elif is_single:
            raise UserError(f"{path} looks like one submission, not a class. Use `treegrade grade` for it.")
        elif students:
            raise UserError(
                f"{path} holds only {students[0].name}. If that is the class, give its path. "
                "If it is one submission, use `treegrade grade`."
            )
        else:
            raise UserError(
                f"{path} holds no submissions: no student's folder, zip, Python file or notebook."
            )
    platform, found = recognised
    strays = outer_strays + _names(found.strays, wrappers)
    return Download(platform, handins_of(found.senders), tuple(sorted(strays)))


def _platform(items: list[Item]) -> tuple[str, Found] | None:
    if (found := gradescope.find(items)).senders:
        return "Gradescope", found
    for platform, find in PLATFORMS.items():
        found = find(items)
        # One odd name among a folder per student does not make a platform's download.
        if found.senders and sum(map(folders.could_be_student, found.strays)) <= len(items) - len(
            found.strays
        ):
            return platform, found
    return None


def _names(items: list[Item], wrappers: list[Item]) -> list[str]:
    prefix = "".join(f"{wrapper.name}/" for wrapper in wrappers)
    return [prefix + item.name + "/" * item.is_folder for item in items]
