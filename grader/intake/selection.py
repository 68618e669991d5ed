"""Tells a student's own work from the rest of what was on their disk, by name alone."""

import re
from collections.abc import Callable, Iterable

from ..engine.submission import ANSWER_SHEET, is_source

CLUTTER = {"__macosx", "__pycache__", "site-packages", "dist-packages", "node_modules", "cvs"}
CHECKPOINTS = ".ipynb_checkpoints"
# Only these go, since an environment may have been made in the very folder that holds the work.
ENVIRONMENT = (
    *("bin/", "scripts/", "lib/", "lib64/", "library/", "include/", "share/", "etc/", "tools/"),
    *("conda-meta/", "dlls/", "man/", "ssl/", "lib64"),
)
PACK = (
    *("course/", "readme.md", "matlab.md", "requirements.txt", "handin.zip"),
    *("check.py", "test_homework.py", "conftest.py", "tictoc.py", "visual.py"),
    *("pictures/tree.png", "pictures/pruned.png", "pictures/regions.png", "pictures/errors.png"),
)
MARKER = re.compile(r"(?:^|(?<=/))(?:(pyvenv\.cfg$|conda-meta/)|course/treegrade/)")
BACKUP = re.compile(r"#?(.+\.(?:py|ipynb|m))(?:~|#|\.(?:bak|orig|old|save))", re.IGNORECASE)
PLAIN_TEXT = re.compile(r"\.(txt|text|md|markdown|rst|tex|rmd|qmd|typ|org)$", re.IGNORECASE)
# Documents come in too many forms to list, so these are what is known to be none.
NO_DOCUMENT = re.compile(
    r"(\.(py[cdoiw]|so|dll|dylib|exe|o|mex\w*|whl|sh|bat|ps1|lock|log|aux|out|toc|gz|bak|tmp|swp|asv|iml|db"
    r"|pt|pth|h5|hdf5|joblib|parquet|sqlite3?)|~|(^|/)(makefile|dockerfile|pipfile|licen[cs]e|octave-workspace))$",
    re.IGNORECASE,
)
SPREADSHEET = re.compile(r"\.xlsx?$", re.IGNORECASE)
SETTINGS = re.compile(r"(\.toml|(^|/)(partners|requirements|licen[cs]e)[^/]*\.txt)$", re.IGNORECASE)
DATA_FOLDER = re.compile(r"(^|/)data(sets?)?/", re.IGNORECASE)
DATA_FILE = re.compile(
    r"\.(csv|tsv|txt|dat|data|names|train|test|arff|jsonl?|ya?ml|ini|cfg|xml|np[yz]|mat|pkl|pickle|xlsx?)"
    r"(\.gz)?$",
    re.IGNORECASE,
)
OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tar|tgz|tar\.\w+|(py|ipynb|m)\.(gz|bz2|xz|zst))$", re.IGNORECASE)
OTHER_LANGUAGE = re.compile(
    r"\.(r|jl|mlx|mlapp|py[co]|java|class|jar|scala|kt|c|cc|cpp|cs|go|rs|swift|rb|hs|ml|sas|nb)$",
    re.IGNORECASE,
)


def is_clutter(part: str) -> bool:
    """Whether a file or folder of this name is hidden, or made by a tool."""
    return part.lower() in CLUTTER or (part.startswith(".") and part != CHECKPOINTS)


def own_work(names: Iterable[str]) -> Callable[[str], bool]:
    """A test for names that are not clutter, nor part of an environment or a student pack among `names`."""
    foreign = set[str]()
    for name in names:
        if marker := MARKER.search(name := name.lower()):
            foreign.update(name[: marker.start()] + part for part in (ENVIRONMENT if marker[1] else PACK))

    def is_own(name: str) -> bool:
        name = name.lower()
        if name in foreign or any(map(is_clutter, name.split("/"))):
            return False
        return not any(name[: slash.end()] in foreign for slash in re.finditer("/", name))

    return is_own


def original_of(name: str) -> str | None:
    """The name of the source file that this is a backup or checkpoint of, if it is one."""
    *folders, file = name.split("/")
    if CHECKPOINTS in folders:
        return file.replace("-checkpoint.", ".")
    if file.lower().endswith(".asv"):  # MATLAB's autosave.
        return f"{file[:-4]}.m"
    backup = BACKUP.fullmatch(file)
    return backup[1] if backup else None


def is_document(name: str) -> bool:
    """Whether a person may have written or photographed an answer in it."""
    if is_setting(name) or (is_plain_text(name) and DATA_FOLDER.search(name)):
        return False
    if not name or OTHER_ARCHIVE.search(name) or name.lower().endswith(".zip"):
        return False
    is_for_programs = is_source(name) or NO_DOCUMENT.search(name) or DATA_FILE.search(name)
    is_unnamed_data = DATA_FOLDER.search(name) and "." not in name.rpartition("/")[2]
    return is_plain_text(name) or bool(SPREADSHEET.search(name)) or not (is_for_programs or is_unnamed_data)


def is_data(name: str) -> bool:
    """Whether a program may want to read it."""
    is_marked = DATA_FILE.search(name) or DATA_FOLDER.search(name)
    return bool(is_marked) and not (is_setting(name) or is_source(name))


def is_other_language(name: str) -> bool:
    """Return whether `name` has the extension of source or compiled code that is never graded."""
    return bool(OTHER_LANGUAGE.search(name)) and not DATA_FOLDER.search(name)


def is_plain_text(name: str) -> bool:
    return bool(PLAIN_TEXT.search(name))


def is_setting(name: str) -> bool:
    """Whether it is text for a program to read, such as typed answers or a list of partners."""
    return bool(SETTINGS.search(name) or ANSWER_SHEET.search(name)) and not DATA_FOLDER.search(name)
