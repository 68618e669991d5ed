"""Gradescope's results.json as a JSON schema, from its autograder specification."""

import json

import jsonschema

FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
VISIBILITY = {"enum": ["visible", "after_due_date", "after_published", "hidden"]}
NUMBER, TEXT, OBJECT = {"type": "number"}, {"type": "string"}, {"type": "object"}
OUTPUT = {"type": "string", "maxLength": 100_000, "not": {"pattern": "\r"}}


def _object(properties, **rules):
    return {"type": "object", "properties": properties, "additionalProperties": False, **rules}


TEST = _object(
    {
        "score": NUMBER,
        "max_score": NUMBER,
        "status": {"enum": ["passed", "failed"]},
        "name": TEXT,
        "name_format": FORMAT,
        "number": TEXT,
        "output": OUTPUT,
        "output_format": FORMAT,
        "tags": {"type": "array", "items": TEXT},
        "visibility": VISIBILITY,
        "extra_data": OBJECT,
    },
    anyOf=[{"required": ["score"]}, {"required": ["status"]}],
)
RANK = _object(
    {"name": TEXT, "value": {"type": ["number", "string"]}, "order": {"enum": ["asc", "desc"]}},
    required=["name", "value"],
)
SCHEMA = _object(
    {
        "score": NUMBER,
        "execution_time": NUMBER,
        "output": OUTPUT,
        "output_format": FORMAT,
        "test_output_format": FORMAT,
        "test_name_format": FORMAT,
        "visibility": VISIBILITY,
        "stdout_visibility": VISIBILITY,
        "extra_data": OBJECT,
        "tests": {"type": "array", "items": TEST},
        "leaderboard": {"type": "array", "items": RANK},
    },
    anyOf=[
        {"required": ["score"]},
        {"required": ["tests"], "properties": {"tests": {"contains": {"required": ["score"]}}}},
    ],
)


def validated(data):
    """The results in these bytes, which must be UTF-8 with no byte-order mark, NaN or Infinity."""

    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    results = json.loads(data.decode("utf-8"), parse_constant=refuse)
    jsonschema.validate(results, SCHEMA)
    return results
