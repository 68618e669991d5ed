"""Images, edited pages and comments reach the marker, and an untouched pack does not."""

import json
from base64 import b64encode
from functools import cache, partial
from io import BytesIO
from urllib.parse import quote

import pytest
from staff.batch.review.reviewing import Course as MarkedCourse
from staff.batch.term import RIGHT
from support import EVALTREE

from treegrade.engine.results import Report
from treegrade.intake import Entry, limits, read_submission, submission_from
from treegrade.pack import handin
from treegrade.pack.declared import BUILT_IN
from treegrade.pack.work import read_work
from treegrade.staff.batch import run
from treegrade.staff.batch.marking.questions import answer_reader, load_template, marked_exercises
from treegrade.staff.batch.marking.supplements import Supplements
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.definition import Course
from treegrade.staff.course.essays import essay
from treegrade.staff.handout.build import build

PROOF = "Expand the logarithm at the left leaf (3 points)."
SVG = "<svg xmlns='http://www.w3.org/2000/svg'></svg>"
ESSAYS = [essay("ethics", "Ethics", 10, "Discuss it.")]


@cache
def create_course(assignment="ensembles", language=None):
    options = {"staff_share": {"kl_divergence": 0.6}} if assignment == "ensembles" else {}
    options |= {"language": language} if language else {}
    course = Course(assignments={assignment: AssignmentConfig(essays=ESSAYS, **options)})
    return course, build(course, assignment).files, load_template(course, assignment)


def create_submission(files):
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    return submission_from("work", [Entry(name, partial(BytesIO, data)) for name, data in contents.items()])


def collect_answers(submission, assignment="ensembles", language=None):
    course, _, template = create_course(assignment, language)
    basic = answer_reader(course, assignment).answers(submission, marked_exercises(course, assignment))
    return Supplements(submission, template).extend_answers(basic)


def collect_essay(files):
    return collect_answers(create_submission(files))["ethics"]


def get_text(answer):
    return "\n".join([answer.prose, answer.code, *(data.decode() for data in answer.documents.values())])


def create_notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": "x = 1"}, *cells]})


def create_attachment_cell(data, media_type="image/png"):
    attachments = {"image.png": {media_type: b64encode(data).decode()}}
    return {"cell_type": "markdown", "source": "![](attachment:image.png)", "attachments": attachments}


def create_data_uri(data):
    return f"data:image/png;base64,{b64encode(data).decode()}"


def create_output_cell(source, data):
    return {
        "cell_type": "code",
        "source": source,
        "outputs": [{"data": {"image/png": b64encode(data).decode()}}],
    }


@pytest.mark.parametrize(
    ("assignment", "language"), [*((name, None) for name in BUILT_IN), ("ensembles", "matlab")]
)
@pytest.mark.parametrize("omitted", [(), ("course/",), ("course/manifest.json",)])
@pytest.mark.parametrize("line_end", [b"\n", b" \r\n"])
def test_untouched_pack_has_no_answer(assignment, language, omitted, line_end):
    pack = create_course(assignment, language)[1]
    files = {
        name: data.replace(b"\n", line_end) for name, data in pack.items() if not name.startswith(omitted)
    }
    answers = collect_answers(create_submission(files), assignment, language)
    assert answers and {name: answer for name, answer in answers.items() if not answer.is_empty} == {}


@pytest.mark.parametrize(
    ("path", "form"),
    [
        *(
            ("README.md", "{}"),
            ("data/SOURCES.md", "{}"),
            ("written.md", "## ethics\n{}"),
            ("notes.txt", "{}"),
        ),
        *(
            ("answers.py", form)
            for form in ("# {}", '"""\n{}\n"""', "'{}'", "{}", "proof = '{}'", "x = 1  # {}")
        ),
        *(("forest.py", "# {}"), ("check.py", "# {}"), ("proof.py", "# Huffman coding: {}")),
        *(("proof.m", "% {}"), ("proof.m", "%{{\n{}\n%}}")),
    ],
)
@pytest.mark.parametrize("is_prepended", [False, True])
def test_prose_anywhere_in_a_pack_reaches_every_exercise(path, form, is_prepended):
    pack = create_course()[1]
    parts = [pack.get(path, b"").decode(), form.format(PROOF)]
    files = pack | {path: "\n".join(parts[::-1] if is_prepended else parts)}
    answers = collect_answers(create_submission({f"hw/{name}": data for name, data in files.items()}))
    assert [PROOF in get_text(answer) for answer in answers.values()] == [True, True]
    assert "Checking your work" not in get_text(answers["ethics"])


@pytest.mark.parametrize(
    ("cell_type", "source"),
    [("raw", "H=-p"), ("code", "# H=-p"), ("code", "%%latex\nH=-p"), ("code", "Latex('H=-p')")],
)
def test_prose_in_a_notebook_cell_is_an_answer(cell_type, source):
    assert "H=-p" in get_text(
        collect_essay({"a.ipynb": create_notebook({"cell_type": cell_type, "source": source})})
    )


def test_comment_in_an_answer_sheet_is_an_answer():
    pack = create_course("concepts")[1]
    submission = create_submission(pack | {"answers.txt": pack["answers.txt"] + f"# {PROOF}".encode()})
    assert PROOF in get_text(collect_answers(submission, "concepts")["ethics"])


def test_code_without_prose_is_no_essay():
    code = f"#!/usr/bin/env python\n# -*- coding: utf-8 -*-\n# %%\n{EVALTREE}\n"
    code += "color = '#fff' if x is not None else y"
    assert collect_essay({"evaltree.py": code}).is_empty


def test_handin_zip_contains_what_was_added_to_the_readme(tmp_path):
    for name, data in create_course()[1].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data + PROOF.encode() * (name == "README.md"))
    handin.build(tmp_path, read_work(tmp_path), Report("work", "ensembles", ()), [])
    answers = collect_answers(read_submission(tmp_path / "handin.zip"))
    assert answers["ethics"].documents == {"README-added.md": PROOF.encode()}


@pytest.mark.parametrize("written", [{"written.md": "## ethics\nMine."}, {"written.pdf": "%PDF"}])
def test_comments_leave_a_written_answer_unchanged(written):
    assert collect_essay(written | {"a.py": f"# {PROOF}"}) == collect_essay(written | {"a.py": "x = 1"})


def test_written_answer_may_refer_to_comments():
    assert PROOF in get_text(collect_essay({"written.md": "## ethics\nSee a.py", "a.py": f"# {PROOF}"}))


@pytest.mark.parametrize(
    "create_files",
    [
        lambda data: {"a.ipynb": create_notebook(create_attachment_cell(data))},
        lambda data: {"a.ipynb.txt": create_notebook(create_attachment_cell(data, "image/jpeg"))},
        lambda data: {
            "a.ipynb": create_notebook({"cell_type": "markdown", "source": f"![]({create_data_uri(data)})"})
        },
        lambda data: {
            "a.ipynb": create_notebook({"cell_type": "raw", "source": f'<img src="{create_data_uri(data)}">'})
        },
        lambda data: {"a.ipynb": create_notebook(create_output_cell("plot(x)", data))},
        lambda data: {
            "a.ipynb": create_notebook(create_output_cell("Image('a.png')", data)),
            "b.txt": "Mine.",
        },
        lambda data: {"a.py": "", "written.md": f"## ethics\n![]({create_data_uri(data)})"},
    ],
)
def test_embedded_image_is_shown_once_and_identifies_the_answer(create_files):
    first, same, other = (collect_essay(create_files(data)) for data in (b"one", b"one", b"two"))
    assert list(first.documents.values()).count(b"one") == 1
    assert "base64" not in get_text(first)
    assert first.digest == same.digest != other.digest


def test_svg_is_extracted_in_each_encoding():
    cells = [
        create_attachment_cell(SVG.encode(), "image/svg+xml"),
        {"cell_type": "markdown", "source": "", "attachments": {"a.svg": {"image/svg+xml": [SVG]}}},
        {"cell_type": "markdown", "source": f"![](data:image/svg+xml,{quote(SVG)})"},
    ]
    images = create_submission({"a.ipynb": create_notebook(*cells)}).images
    assert [(name[-4:], data) for name, data in images.items()] == [(".svg", SVG.encode())] * 3


def test_plot_leaves_a_written_answer_unchanged():
    files = {
        "written.md": "## ethics\nMine.",
        "a.ipynb": create_notebook(create_output_cell("plot(x)", b"one")),
    }
    assert collect_essay(files).documents == {}


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_DOCUMENT", 3), ("MAX_ALL_DOCUMENTS", 5), ("MAX_DOCUMENTS", 1)]
)
def test_image_past_a_limit_is_reported_and_costs_no_code(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    submission = create_submission(
        {"a.ipynb": create_notebook(*map(create_attachment_cell, (b"one", b"large")))}
    )
    assert list(submission.images.values()) == [b"one"]
    assert submission.unread == ("a.ipynb/cell-3-image.png",) and not submission.unread_code


def test_large_data_uri_does_not_count_as_code():
    photo = bytes(limits.MAX_CODE)
    cell = {"cell_type": "markdown", "source": f"![]({create_data_uri(photo)})"}
    assert photo in collect_essay({"a.ipynb": create_notebook(cell)}).documents.values()


@pytest.mark.parametrize(
    "attachments", [[], {"a": 1}, {"a": {}}, {"a": {"image/png": "A"}}, {"a": {"x": [1]}}]
)
def test_malformed_attachment_costs_no_code(attachments):
    cell = {"cell_type": "markdown", "source": "", "attachments": attachments, "outputs": [1]}
    assert list(create_submission({"a.ipynb": create_notebook(cell)}).sources) == ["a.ipynb"]


def test_marks_given_without_supplements_count_until_the_work_changes(tmp_path, monkeypatch):
    def submit_photo(student, data):
        course.answer(student, student, **{"a.ipynb": create_notebook(create_attachment_cell(data))})

    def get_flagged_students():
        return [student for student, flags in course.grades("flags").items() if "was given before" in flags]

    with MarkedCourse(tmp_path) as course:
        for student in ("ada", "bob"):
            submit_photo(student, student.encode())
        course.answer("cyd", "Obvious.")
        course.export("ada", "bob", "cyd")
        with monkeypatch.context() as earlier_release:
            earlier_release.setattr(Supplements, "extend_answers", lambda self, answers: answers)
            earlier_release.setattr(
                run, "KeptWork", partial(lambda cls, *args, **_: cls(*args), run.KeptWork)
            )
            course.grade()
        for student, value in ("ada", 3), ("bob", 0), ("cyd", 2):
            course.marker("Ann").mark(student, value=value)
        for _ in range(2):
            course.grade()
            assert course.grades() == {"ada": "8", "bob": "5", "cyd": "7"}
            assert set(course.grades("status").values()) == {"graded"}
            assert get_flagged_students() == ["ada", "bob"]
        course.marker("Ann").mark("bob", value=2)
        course.grade()
        assert course.grades()["bob"] == "7" and get_flagged_students() == ["ada"]
        submit_photo("ada", b"another")
        course.answer(
            "cyd", "Obvious.", RIGHT, **{"a.ipynb": create_notebook(create_output_cell("Image(x)", b"new"))}
        )
        course.grade()
        assert list(course.grades("status").values()) == ["awaiting marks", "graded", "awaiting marks"]
