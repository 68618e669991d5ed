"""Which problems a student works on."""

import json
from collections.abc import Callable
from functools import lru_cache

from ...answer_sheet import Sheet
from ...engine.checks import Wrong
from ...engine.results import Fault
from ...engine.selection import NoLogin
from ...engine.student import Student
from .instance import DEFAULT, Instance

WithoutLogin = Callable[[Student], str]  # Gives the variant of answers that need a login and lack it.


def instance_for(student: Student, without_login: WithoutLogin) -> Instance:
    """Raises `GraderError` for answers to another bank."""
    sheet = Sheet.of(student)
    login = sheet.get("login")
    try:
        return read_variant(student.variant(login.text if login else None, sheet.comments))
    except NoLogin:
        return read_variant(without_login(student))


def ask_for_login(student: Student) -> str:
    """To the checks of form, which give no score, a missing login is a line to add."""
    student.variant_notes = []
    message = "The answers give no login, which selects your variant. Add a line such as: login = ab123"
    raise Wrong(Fault(message, code="no-login"))


@lru_cache(maxsize=8)
def read_variant(variant: str | None) -> Instance:
    return DEFAULT if variant is None else Instance.from_json(json.loads(variant))
