"""Converts dataclasses to the JSON of the stored formats.

A field's stored key is its name, or its alias. Rename a stored field with
`field(metadata={"alias": "old_name"})`, which pydantic also honours when it reads the file.
"""

from collections.abc import Collection
from dataclasses import fields, is_dataclass
from typing import Any

from pydantic_core import to_jsonable_python


def serialize_fields(instance: Any, exclude: Collection[str] = ()) -> dict[str, Any]:
    """Return the field values of `instance` by stored key. Unlike `asdict`, this copies nothing."""
    return {
        field.metadata.get("alias", field.name): getattr(instance, field.name)
        for field in fields(instance)
        if field.name not in exclude
    }


def serialize_value(value: Any) -> Any:
    """Serve as the `default` argument of `json.dumps`."""
    return serialize_fields(value) if is_dataclass(value) else to_jsonable_python(value, by_alias=True)
