"""Reads course.toml. Every error names its key and says what to write."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import Any

from pydantic import (
    ValidationError,
)

from ...engine.limits import Limits
from ...pack.declared import BUILT_IN
from ...pack.libraries import installed_versions
from ...text import is_plain, lines
from .config import AssignmentConfig, CourseError, unknown
from .dates import read_zone
from .definition import KNOWN_SEEDS, Course
from .own.folder import OwnFolder, find_folder, with_files
from .schema import FORMAT, CourseTable

FIXES = {  # By pydantic's type of error.
    "bool_type": "Write true or false, without quotes",
    "string_type": "Write text in quotes",
    "string_too_short": "Write some text",
    "int_type": "Write a whole number, without quotes",
    "float_type": "Write a plain number, such as 2.5, without quotes",
    "finite_number": "Write a finite number",
    "greater_than": "Write a number above {gt:g}",
    "greater_than_equal": "Write a number of at least {ge:g}",
    "less_than_equal": "Write a number of at most {le:g}",
    "list_type": 'Write a list, such as ["a", "b"]',
    "dict_type": "Write a table: a [heading], then a line of name = value for each entry",
}
FIXES["model_type"] = FIXES["dict_type"]


def read_course(path: Path, assignment: str | None = None) -> Course:
    document = _document(path)
    if document.get("format", FORMAT) != FORMAT:
        raise CourseError(
            f"{path}: format: This treegrade reads format = {FORMAT}, not {document['format']!r}. "
            "Correct it, or upgrade treegrade."
        )
    try:
        zone: tzinfo | None = read_zone(document["time_zone"]) if "time_zone" in document else None
    except ValueError as error:
        raise CourseError(f"{path}: time_zone: {error}") from error
    try:
        table = CourseTable.model_validate(document, context=zone)
    except ValidationError as error:
        raise CourseError("\n".join(f"{path}: {_explained(each)}" for each in error.errors())) from error

    configs = {name: each.config() for name, each in table.assignments.items()}
    limits = Limits(**dict(table.limits))
    assignment = assignment or next(iter(configs), None)
    own = dict(_own_folders(path, table, assignment))
    if assignment in configs:
        configs[assignment] = _with_text(path, assignment, configs[assignment])
    forbidden, libraries = tuple(table.forbidden), tuple(table.libraries)
    installed_versions(libraries)  # Before the course's own files import one.
    course = Course(
        table.seed,
        table.extra_credit,
        forbidden,
        limits,
        zone,
        configs,
        path.resolve(),
        own,
        libraries,
        table.own_problems,
    )
    if problems := [
        f"{path}: assignments.{name}.{key}: {problem}"
        for name in configs
        if name == assignment or name not in own
        for key, problem in configs[name].problems(course.assignment(name))
    ]:
        raise CourseError("\n".join(problems))
    # A Gradescope zip would get a seed of its own, and so other variants than the pack's.
    if course.seed in KNOWN_SEEDS and (
        course.own_problems or any(each.variants for each in configs.values())
    ):
        raise CourseError(
            f"{path}: seed: The course's own problems are drawn from it. Write a secret one, and keep to it."
        )
    return course


def _own_folders(path: Path, table: CourseTable, wanted: str | None) -> Iterator[tuple[str, OwnFolder]]:
    for name, section in table.assignments.items():
        place = f"{path}: assignments.{name}"
        if section.exercises is None and not section.essays:
            if name not in BUILT_IN:
                own = 'For one of your own, add exercises = "FOLDER".'
                raise CourseError(f"{place}: {unknown('assignment', name, BUILT_IN)} {own}")
        elif not re.fullmatch(r"[a-z][a-z0-9-]*", name):
            raise CourseError(f"{place}: Name an assignment with small letters, digits and hyphens.")
        elif section.exercises is not None:
            try:
                folder = find_folder(path.parent, section.exercises, name)
                yield name, with_files(folder) if name == wanted else folder
            except ValueError as error:
                raise CourseError(f"{place}.exercises: {error}") from error


def _with_text(path: Path, name: str, config: AssignmentConfig) -> AssignmentConfig:
    if config.text_file is None:
        return config
    place = f"{path}: assignments.{name}.text_file: {config.text_file}"
    try:
        text = "\n".join(lines((path.parent / config.text_file).read_bytes()))
    except OSError as error:
        raise CourseError(f"{place} cannot be read: {error.strerror}.") from error
    if not is_plain(text):
        raise CourseError(f"{place} is not text. Save it as plain text, in UTF-8.")
    return replace(config, text=text)


def _document(path: Path) -> dict[str, Any]:
    try:
        text = "\n".join(lines(path.read_bytes()))
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from error
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
        key = line.partition("=")[0].strip()  # Not the value, which may be the seed.
        raise CourseError(
            f"{path}: {key!r}: {error}. Give each key and [heading] once, put text, dates and ids in "
            'straight "quotes", and write numbers like 2.5.'
        ) from error


def _explained(error: Mapping[str, Any]) -> str:
    keys = [part for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    place, typed, context = ".".join(keys), error["input"], error.get("ctx", {})
    if isinstance(typed, dict) and typed and keys[-2:-1] in (["extensions"], ["excused"]):
        fix = f'Put an id that has a dot in quotes: "{keys[-1]}.{next(iter(typed))}".'
    elif error["type"] == "missing":
        fix = f"It is missing. Add a line: {keys[-1]} = ..."
    elif error["type"] == "value_error":
        fix = str(context["error"])
    else:
        fix = FIXES[error["type"]].format(**context) if error["type"] in FIXES else error["msg"]
        fix += "." if place == "seed" else f". It is now {typed!r}."
    return f"{place}: {fix}" if place else fix
