"""Readers ignore unknown keys, so renaming a stored field without an alias would silently drop its data."""

import json
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from pathlib import Path
from typing import get_args, get_type_hints

from pydantic import BaseModel, TypeAdapter

from treegrade.staff.batch.collected import Collected, KeptWork
from treegrade.staff.batch.history import History
from treegrade.staff.batch.marking.pins import Pins
from treegrade.staff.batch.model import Download
from treegrade.staff.batch.output.feedback_changes import FeedbackLog
from treegrade.staff.batch.serialization import serialize_value
from treegrade.staff.batch.store import Stored
from treegrade.staff.batch.worklist import Worklist

KEYS_PATH = Path(__file__).with_name("stored_keys.txt")
FORMATS = {
    "result": Stored,
    "class": Collected,
    "class.listing": Download,
    "work": KeptWork,
    "worklist": Worklist,
    "history": History,
    "pins": Pins,
    "feedback": FeedbackLog,
}


def get_stored_fields(annotation):
    """Return the type of each field by its stored key."""
    if is_dataclass(annotation):
        types = get_type_hints(annotation)
        stored = (member for member in fields(annotation) if member.name != "read")  # A callable.
        return {member.metadata.get("alias", member.name): types[member.name] for member in stored}
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {info.alias or name: info.annotation for name, info in annotation.model_fields.items()}
    return {}


def describe_format(path, annotation):
    """Yield a line with the keys of each object, or the values of each enum, at or below `path`."""
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        yield f"{path} = {' | '.join(sorted(member.value for member in annotation))}"
    if stored_fields := get_stored_fields(annotation):
        yield f"{path}: {' '.join(sorted(stored_fields))}"
    for key, field_type in stored_fields.items():
        yield from describe_format(f"{path}.{key}", field_type)
    for argument in get_args(annotation):
        yield from describe_format(path, argument)


def list_stored_keys():
    return sorted(line for path, annotation in FORMATS.items() for line in describe_format(path, annotation))


def test_stored_keys_are_the_listed_ones():
    """Add a new key to stored_keys.txt. Remove one only together with a migration."""
    assert list_stored_keys() == KEYS_PATH.read_text().splitlines()


def test_a_renamed_field_keeps_its_stored_key():
    @dataclass
    class Renamed:
        location: str = field(default="", metadata={"alias": "place"})

    text = json.dumps(Renamed("line 3"), default=serialize_value)
    assert text == '{"place": "line 3"}'
    assert TypeAdapter(Renamed).validate_json(text) == Renamed("line 3")
    assert list(describe_format("renamed", Renamed)) == ["renamed: place"]
