"""Writes `similarity/`: the pages of matching code, and each student's code as JPlag and MOSS take it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256

from pydantic import TypeAdapter

from ....engine.results import Report
from ....engine.submission import is_source
from ....outputs import OutputFolder
from ...copying.code import TOO_LONG, Code, code_of
from ...copying.match import Findings
from ...copying.search import SEARCH_VERSION, Work, search
from ...copying.sources import library
from ...course.definition import Course
from ..model import Handin, Record
from ..roster.groups import Groups
from ..wording import listed
from .class_page import environment

INDEX, KEPT = "similarity/index.html", "similarity/findings.json"
MAX_FLAGS = 4  # Of one student. The index has the rest.

_KEPT = TypeAdapter(tuple[str, Findings])


def write_similarity(
    folder: OutputFolder,
    course: Course,
    assignment: str,
    groups: Groups,
    handins: Mapping[str, Handin],
    load: Callable[[str], Record],
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Writes only under `similarity/`. Gives flags by student, and links for the class page by caption."""
    template = {path: data for path, data in library(course, assignment).template.items() if is_source(path)}
    for path, data in template.items():
        folder.write(f"similarity/base/{path}", data)
    given = {b"".join(data.split()) for data in template.values()}
    works, facts, students = [], [f"{SEARCH_VERSION} {course.fingerprint(assignment)}"], {}
    for key, team in groups.teams.items():
        if report := load(key).report:
            for name, data in dict(_flat(handins[key].read().files, given)).items():
                folder.write(f"similarity/students/{min(team)}/{name}", data)
            group = [groups.members[student] for student in groups.group(key)]
            partners = sorted({min(groups.teams[each.key]) for each in group if each.key})
            works.append(work := Work(min(team), partial(_code, handins[key]), _mistakes(report), partners))
            facts.append(ascii((work.name, groups.works[key], sorted(work.mistakes), partners)))
            students[work.name] = [each.student for each in group if each.key in (key, None)]

    digest = sha256("".join(facts).encode()).hexdigest()
    findings = _kept(folder, digest) or search(works, library(course, assignment))
    folder.write(KEPT, _KEPT.dump_json((digest, findings)))
    if findings.compared:
        _write_pages(folder, findings, students)
    links = {f"Matching code ({len(findings.matches)})": INDEX} if findings.compared else {}
    return _flags(findings, students), links


def _code(handin: Handin) -> Code:
    return code_of(handin.read().files)


def _mistakes(report: Report) -> frozenset[str]:
    return frozenset(f"{label} in {each.name}" for each in report.exercises for label in each.diagnoses)


def _flat(files: Mapping[str, bytes], given: set[bytes]) -> Iterator[tuple[str, bytes]]:
    for path in filter(is_source, files):
        name = "".join(char if char.isalnum() or char in "._-" else "_" for char in path)[-100:]
        if path.lower().endswith(".ipynb"):
            for text in code_of({path: files[path]}).values():
                yield f"{name}.py", text.encode()
        elif b"".join(files[path].split()) not in given:
            yield name, files[path]


def _kept(folder: OutputFolder, digest: str) -> Findings | None:
    """Those of the last run, if nothing that they depend on has changed."""
    with suppress(OSError, ValueError):
        earlier, findings = _KEPT.validate_json((folder.path / KEPT).read_bytes())
        return findings if earlier == digest else None
    return None


def _flags(findings: Findings, students: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    flags = defaultdict(list)
    for match in sorted(findings.matches, key=lambda match: not match.is_source):
        if match.is_source:
            flags[match.first].append(match.flag(0, match.second))
        else:
            flags[match.first].append(match.flag(0, listed(students[match.second])))
            flags[match.second].append(match.flag(1, listed(students[match.first])))
    flags = defaultdict(list, {name: raised[:MAX_FLAGS] for name, raised in flags.items()})
    for name in findings.too_long:
        flags[name].append(TOO_LONG)
    return {student: raised for name, raised in flags.items() for student in students[name]}


def _write_pages(folder: OutputFolder, findings: Findings, students: Mapping[str, Sequence[str]]) -> None:
    pages, rows = environment(), []
    for match in findings.matches:
        # The address stays the same from run to run, so that staff can pass it on.
        page = f"pairs/{sha256(ascii((match.first, match.second)).encode()).hexdigest()[:12]}.html"
        names = (
            listed(students[match.first]),
            match.second if match.is_source else listed(students[match.second]),
        )
        folder.write(f"similarity/{page}", pages.get_template("match.html").render(match=match, names=names))
        rows.append((match, names, page))
    folder.write(INDEX, pages.get_template("matches.html").render(rows=rows, compared=findings.compared))
