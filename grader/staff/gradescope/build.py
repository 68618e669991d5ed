"""Writes the zip that an instructor uploads to Gradescope."""

import os
import re
import secrets
import tomllib
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ...errors import UserError
from ...files import read_folder, writing
from ...intake.entries import DAMAGE
from ...text import lines
from ...version import STAMP, checks_version, package_files
from ..audit.proof import prove
from ..course.definition import COURSE_FILE, KNOWN_SEEDS, Course
from ..course.pins import PINS_FILE, read_pins
from ..course.policy import Policy

SCRIPTS = Path(__file__).with_name("scripts")
EXECUTABLES = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.sh"}
ASSIGNMENT_FILE = "assignment.txt"
LANGUAGES_FILE = "languages.txt"  # Those besides Python, for which setup.sh installs an interpreter.
LIBRARIES_FILE = "libraries.txt"  # The course's further ones, which setup.sh installs beside the pins.
MARK = b"A Gradescope autograder written by treegrade"  # The zip's comment.
SEED_LINE = re.compile(r"""^[ \t]*["']?seed["']?[ \t]*=.*\n?""", re.MULTILINE)


def write_autograder(course: Course, name: str, target: Path) -> list[str]:
    """Gives remarks for the user."""
    assignment = course.assignment(name)
    if target.suffix.lower() != ".zip":
        raise UserError(f"Gradescope takes a file whose name ends in .zip, not {target}.")
    if os.path.lexists(target) and (not is_autograder(target) or _is_edited(target)):
        raise UserError(
            f"{target} exists, and is not an autograder as treegrade wrote it. Choose another name."
        )

    _check_late_policy(course.policy(name))

    text, earlier = "\n".join(lines(course.path.read_bytes())) if course.path else "", _seed_in(target)
    remarks, seed = [], course.seed
    if course.seed in KNOWN_SEEDS:
        seed = earlier or secrets.token_hex(16)
        text = _with_seed(text, seed)
        remarks.append(
            f"The course has no secret seed, so the zip {'keeps its own' if earlier else 'gets one'}. "
            f"For `grade` and `batch` to draw the same cases, make this the first line of "
            f"{course.path or COURSE_FILE}, in place of any other seed:\n  {_seed_line(seed)}"
        )
    elif earlier not in (None, course.seed):
        remarks.append("The seed differs from that of the zip that was here, and so will the graded cases.")

    _require_fit(course.libraries)
    prove(replace(course, seed=seed), name)
    folder = course.own.get(name)
    own = {f"{folder.label}/{path}": data for path, data in folder.files.items()} if folder else {}
    offered = {function for each in course.exercises(assignment) for function in each.names}
    languages = [each.name for each in assignment.languages if not offered.isdisjoint(each.functions)]
    facts = {
        COURSE_FILE.name: text,
        ASSIGNMENT_FILE: f"{name}\n",
        LANGUAGES_FILE: "\n".join([*languages, ""]),
        LIBRARIES_FILE: "\n".join([*course.libraries, ""]),
    }
    if text_file := course.config(name).text_file:
        facts[text_file] = course.config(name).text
    _write(target, {**own, **_contents(), **{path: fact.encode() for path, fact in facts.items()}})
    return remarks


def _check_late_policy(policy: Policy) -> None:
    """Raise UserError if the zip would charge a penalty that misses the points that staff give later."""
    if policy.has_late_policy and policy.staff_points and policy.config.late.applied_by != "batch":
        raise UserError(
            "The autograder cannot apply the late penalty to points that staff mark on Gradescope, so late "
            'students would score too much. Add applied_by = "batch" to `late`, and take the final grades '
            "from `treegrade batch` on Gradescope's export. "
            'Or add applied_by = "platform" if your gradebook deducts the penalty.'
        )


def settings(course: Course, name: str) -> dict[str, str]:
    """What to enter on Gradescope. Its points leave out extra credit, and what staff mark."""
    policy = course.policy(name)
    offered = *course.exercises(course.assignment(name)), *course.essays(name)
    counted = (each.name for each in offered if not each.extra_credit)
    marked = round(sum(policy.staff_points.get(each, 0) for each in counted), 2)
    penalizer = "`treegrade batch`" if policy.config.late.applied_by == "batch" else "the zip"
    return {
        "Autograder points": f"{policy.max_score - marked:.10g}",
        "Manual grading": f"on, with questions worth {marked:.10g} points" if marked else "off",
        "Leaderboard": "on" if policy.config.leaderboard else "off",
        "Due date": f"{policy.due:%Y-%m-%d %H:%M %Z}" if policy.due else "as you choose",
        "Late submissions": f"allowed; {penalizer} applies the penalty"
        if policy.has_late_policy
        else "as you choose",
        "Base image": "Ubuntu 22.04 (the default)",
        "Container": "0.5 CPU and 0.75 GB (the default), or more",
        "Timeout": "10 minutes (the default), or more",
    }


def is_autograder(path: Path) -> bool:
    with suppress(OSError, *DAMAGE):
        if path.is_file():
            with zipfile.ZipFile(path) as archive:
                return archive.comment == MARK
    return False


def _require_fit(libraries: tuple[str, ...]) -> None:
    """Raise UserError if one of `libraries` excludes its pinned version, as the image would not build."""
    pins = read_pins()
    for library in map(Requirement, libraries):
        version = pins.get(canonicalize_name(library.name))
        if version and not library.specifier.contains(version):
            raise UserError(
                f"The course lists {library}, but on Gradescope treegrade needs {library.name} "
                f"{version}. Allow that version in `libraries`."
            )


def _is_edited(autograder: Path) -> bool:
    """A program that adds or changes a member keeps the zip's comment, but gives that member a date."""
    with zipfile.ZipFile(autograder) as archive:
        return any(member.date_time != zipfile.ZipInfo().date_time for member in archive.infolist())


def _seed_in(target: Path) -> str | None:
    if not target.exists():
        return None
    try:
        with zipfile.ZipFile(target) as archive:
            return str(tomllib.loads(archive.read(COURSE_FILE.name).decode())["seed"])
    except (KeyError, *DAMAGE) as error:
        raise UserError(f"The seed in {target} cannot be read. Remove it, or choose another name.") from error


def _seed_line(seed: str) -> str:
    escaped = re.sub(r'["\\\x00-\x1f\x7f]', lambda found: f"\\u{ord(found[0]):04x}", seed)
    return f'seed = "{escaped}"'


def _with_seed(text: str, seed: str) -> str:
    seeded = f"{_seed_line(seed)}\n{SEED_LINE.sub('', text)}"
    with suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(seeded) == tomllib.loads(text) | {"seed": seed}:
            return seeded
    raise UserError("The course's seed is one that anyone can know. Write a secret one in the course file.")


def _contents() -> dict[str, bytes]:
    """The package is laid out as a wheel installs it."""
    scripts = dict(read_folder(SCRIPTS))
    contents = {name: scripts[script] for name, script in EXECUTABLES.items()}
    contents["requirements.txt"] = PINS_FILE.read_bytes()
    contents |= {f"treegrade/{name}": data for name, data in package_files().items()}
    contents = {name: data.replace(b"\r\n", b"\n") for name, data in contents.items()}
    return contents | {f"treegrade/{STAMP}": checks_version().encode()}


def _write(target: Path, contents: dict[str, bytes]) -> None:
    with writing(target) as file, zipfile.ZipFile(file, "w") as archive:
        with suppress(OSError):  # Some disks have no modes.
            os.chmod(file.name, 0o600)  # It holds the seed and the solutions.
        archive.comment = MARK
        for name, data in sorted(contents.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode is ignored.
            member.external_attr = (0o100755 if name in EXECUTABLES else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
