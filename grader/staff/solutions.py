"""Writes an assignment's solutions for staff to read."""

from pathlib import Path

from ..engine.variants import label, number_for, plain_login
from ..errors import UserError
from ..files import write_atomically
from .course.bank import sample_logins, solution_files
from .course.definition import Course


def write_solutions(course: Course, name: str, target: Path, login: str | None = None) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UserError(f"{target} exists, and is not an empty folder. Choose another name.")
    for path, data in _solutions(course, name, login).items():
        write_atomically(target / path, data, durable=False)


def _solutions(course: Course, name: str, login: str | None) -> dict[str, bytes]:
    variants, bank = course.assignment(name).variants, course.bank(name)
    if login is not None and not (len(bank) > 1 and plain_login(login)):
        raise UserError(
            f"--login needs a student's login, and `variants` above 1 under [assignments.{name}]."
        )
    if not variants or len(bank) < 2:
        worked = solution_files(variants, bank, "") if variants else {}
        return {**worked, **course.reference(name)}
    logins = {number_for(login, len(bank)): login} if login else sample_logins(len(bank))
    return {
        f"{label(number)}/{path}": data
        for number, each in logins.items()
        for path, data in solution_files(variants, bank, each).items()
    }
