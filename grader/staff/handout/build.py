"""Builds the student pack: the template, the data, and the public part of this package."""

import re
from importlib.resources import files
from pathlib import Path, PurePosixPath

from ...errors import UserError
from ...files import read_folder, write_atomically
from ...pack.archive import zipped
from ...pack.choices import CHOICES, OWN, VARIANTS, Choices
from ...pack.contents import COPY, REQUIREMENTS, Contents, is_untouched_pack
from ...pack.declared import BUILT_IN
from ...pack.install import install
from ...text import lines
from ...version import PACKAGE, STAMP
from ..audit.proof import prove
from ..course.bank import problem_pages
from ..course.built_in import own_template, template_folder, translated
from ..course.config import checks_named
from ..course.definition import COURSE_FILE, PUBLIC_SEEDS, Course
from ..course.essays import WRITTEN
from ..course.own.folder import TEMPLATE
from ..course.own.loading import load
from .dropped import still_called, to_write, unneeded_stubs
from .needs import EXTRAS, imported_by, needed_libraries, programs_in, requirements, writes_python
from .passages import applying
from .reachable import reachable
from .readme import README, Readme
from .render import rendered
from .written import written

SCRIPTS = PACKAGE / "pack" / "scripts"
DATA_FILE = re.compile(r"data/.*\.(csv|md)")
LOADED_BY_NAME = re.compile(r"(worker/.*|assignments/\w+/assignment)\.py")  # No import leads to these.
# In a wheel the last three lie inside the package. The pack gets what it needs of them by name.
LEFT_OUT = ("cli", "__main__.py", "pack/scripts", "worker/confine", "reference", "student_template", "data")
# Files that are no Python, by the module that reads them. Those not listed go into every pack.
READERS = {"data/": "datasets.py", "worker/octave/": "octave/program.py"}


def write_pack(course: Course, name: str, target: Path) -> list[str]:
    """Gives remarks for the user."""
    for own in course.own.values():
        if own.path.is_relative_to(target.resolve()) or target.resolve().is_relative_to(own.path):
            raise UserError(f"{own.label} holds a reference, so keep the pack apart. Choose another place.")
    prove(course, name, _public_seed(course))
    contents = build(course, name)
    if target.suffix.lower() == ".zip":
        if target.exists() and not is_untouched_pack(target):
            raise UserError(f"{target} exists, and is not an untouched pack. Choose another name.")
        write_atomically(target, zipped({f"{name}/{path}": data for path, data in contents.files.items()}))
        return _still_needed(course, name)
    for secret in filter(None, (target.resolve() / COURSE_FILE, course.path)):
        if secret.exists() and secret.is_relative_to(target.resolve()):
            raise UserError(
                f"{target} holds {secret.name}, which students must not see. Choose another folder."
            )
    return [*install(contents, target), *_still_needed(course, name)]


def _still_needed(course: Course, name: str) -> list[str]:
    return [
        f"{each.name} is dropped, but other exercises may call it. To check those, students still need it."
        for each, _ in still_called(course, name)
    ]


def build(course: Course, name: str) -> Contents:
    choices, public, template = _choices(course, name), course.public(name), _template(course, name)
    readme = Readme(course, name, (_folder(name) / README).read_bytes(), template)
    template[README], problems = readme.whole(), {}
    if choices.bank and (variants := course.assignment(name).variants):
        problems = {
            path: readme.problem(page) for path, page in problem_pages(variants, choices.bank).items()
        }
    own = _under(OWN, course.own[name].public if name in course.own else {})
    # The extras run one assignment's learners, so they go only where the handout names them.
    extras = [script for script in EXTRAS if f"python {script}" in readme.standard]
    scripts = {
        path: content for path, content in read_folder(SCRIPTS) if path in extras or path not in EXTRAS
    }
    package = _package(course, name, template, programs_in(scripts | template | own))
    checks = {path: code for path, code in package.items() if path.startswith(("assignments/", "homework/"))}
    libraries = needed_libraries(public, checks | own | template, bool(extras))
    given = {README, *(path.name for path in public.given)}
    for language in public.languages:
        given |= {language.page, *(path.name for path in language.given)}
    course_files = {
        **{path: content for path, content in template.items() if path in given},
        # The checks keep their own copy of the data, so students may edit theirs.
        **{path: content for path, content in package.items() if DATA_FILE.fullmatch(path)},
        **scripts,
        REQUIREMENTS: requirements(scripts[REQUIREMENTS], libraries, choices.requirements),
        **_under(COPY, package),
        **_under(VARIANTS, problems),
        **own,
        CHOICES: choices.dumps(),
    }
    return Contents(name, course_files, {path: template[path] for path in template.keys() - given})


def _package(course: Course, name: str, template: dict[str, bytes], programs: list[str]) -> dict[str, bytes]:
    """Of all that students of the assignment may see, what the pack's programs and its checks can reach."""
    public = {path: content for path, content in read_folder(PACKAGE) if is_public(path, name)}
    package = reachable(public, programs, filter(LOADED_BY_NAME.fullmatch, public))
    others = {path: content for path, content in public.items() if not path.endswith(".py")}
    others |= _under("data", dict(read_folder(Path(str(files("treegrade.data"))))))
    unread = tuple(folder for folder, reader in READERS.items() if reader not in package)
    package |= {path: content for path, content in others.items() if not path.startswith(unread)}
    package |= {STAMP: course.version(name).encode(), "student_template/__init__.py": b""}
    package |= _under(f"student_template/{name}", template)
    for language in course.public(name).languages:  # Checked even where its stubs are not handed out.
        theirs = {path.name: path.read_bytes() for path in language.given}
        package |= _under(f"student_template/{name}-{language.name}", theirs)
    return package


def _folder(name: str) -> Path:
    return template_folder(name) if name in BUILT_IN else own_template()


def _template(course: Course, name: str) -> dict[str, bytes]:
    template = rendered(course.with_own_problem(name, dict(read_folder(_folder(name)))), course, name)
    if language := course.language(name):
        template = translated(template, language, template_folder(f"{name}-{language.name}"))
        page = "\n".join(lines(template[language.page]))
        template[language.page] = applying(page, [each.name for each in to_write(course, name)]).encode()
    unneeded = unneeded_stubs(course, name)
    template = {path: data for path, data in template.items() if path not in unneeded}
    template |= course.own[name].under(TEMPLATE) if name in course.own else {}
    template.pop(WRITTEN, None)
    return template | ({WRITTEN: essays} if (essays := written(course, name)) else {})


def _public_seed(course: Course) -> str:
    return next(seed for seed in PUBLIC_SEEDS if seed != course.seed)


def _choices(course: Course, name: str) -> Choices:
    policy = course.policy(name)
    waive = policy.config.waive
    return Choices(
        assignment=name,
        exercises=[each for each in policy.points if each not in policy.essays],
        form_only=policy.form_only,
        partly_public=policy.partly_public,
        dropped={
            each: checks for each in policy.points if (checks := checks_named(policy.config.drop, each))
        },
        waived={
            each.name: [check.name for check in each.checks]
            if each.name in waive
            else checks_named(waive, each.name)
            for each in course.public(name).exercises
            if any(entry.partition(".")[0] == each.name for entry in waive)
        },
        libraries=sorted(imported_by(course.own[name].under(TEMPLATE))) if name in course.own else [],
        requirements=list(course.libraries) if writes_python(course.public(name)) else [],
        marked=list(policy.staff_points),
        seed=_public_seed(course),
        limits=course.limits,
        forbidden=list(course.forbidden),
        bank=list(course.bank(name)),
        own=load(course.own[name]).public if name in course.own else None,
    )


def is_public(path: str, assignment: str) -> bool:
    file = PurePosixPath(path)
    if path in ("worker/confine/__init__.py", "assignments/__init__.py"):
        return True
    if file.is_relative_to("assignments") and file.parts[1] != assignment.replace("-", "_"):
        return False
    return "staff" not in file.parts and not any(map(file.is_relative_to, LEFT_OUT))


def _under(folder: str, contents: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{path}": data for path, data in contents.items()}
