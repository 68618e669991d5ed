"""Misnamed code is graded, and code that cannot be read holds the score."""

import io
import json
import time
import zipfile
from functools import partial
from html import escape

import pytest
from matplotlib.figure import Figure
from pygments import highlight
from pygments.formatters import HtmlFormatter, RtfFormatter
from pygments.lexers import PythonLexer
from support import EVALTREE

from treegrade.engine.grading.exercise_run import unjudged
from treegrade.engine.results import Outcome, Report
from treegrade.files import read_folder
from treegrade.intake import Entry, NotASubmission, limits, submission_from
from treegrade.intake.holds import get_hold, hold_unread_work
from treegrade.staff.course.built_in import template_folder
from treegrade.staff.course.definition import Course

TEMPLATE = dict(read_folder(template_folder("ensembles")))
STUB = TEMPLATE["evaltree.py"].decode()
R_CODE = "evaltree <- function(T, X) {\n  rep(T[1, 1], nrow(X))\n}\n"
MATLAB_CODE = "function y = evaltree(T, X)\n  % Comment.\n  y = T(1, 1);\nend\n"
PROOF = "By definition, evaltree(T, X) will return a leaf, so information_gain = H - H_left."


def build_notebook(code, language="python"):
    cell = {"cell_type": "code", "source": code.splitlines(True), "outputs": []}
    return json.dumps({"cells": [cell], "metadata": {"kernelspec": {"language": language}}, "nbformat": 4})


def build_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def build_docx(text):
    lines = (
        f"<w:p><w:t>{escape(line[:6])}</w:t><w:t>{escape(line[6:])}</w:t></w:p>" for line in text.split("\n")
    )
    return build_zip({"word/document.xml": f"<w:document>{''.join(lines)}</w:document>"})


def build_pdf(text):
    figure, buffer = Figure(figsize=(12, 12)), io.BytesIO()
    figure.text(0, 0, text)
    figure.savefig(buffer, format="pdf")
    return buffer.getvalue()


def build_html(code):
    return highlight(code, PythonLexer(), HtmlFormatter(full=True))


def build_submission(files):
    encoded = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    return submission_from("hw", [Entry(name, partial(io.BytesIO, data)) for name, data in encoded.items()])


@pytest.fixture
def grade_files(grader):
    def grade(files, exercise="evaltree"):
        submission = build_submission({"evaltree.py": STUB} | files)
        return hold_unread_work(grader.grade(submission, [exercise]), submission, grader.exercises)

    return grade


MISNAMED = {
    "homework": build_notebook(EVALTREE),
    "homework.ipynb.txt": build_notebook(EVALTREE),
    "homework.json": build_notebook(EVALTREE),
    "homework.py.html": EVALTREE,
    "evaltree.py.txt": EVALTREE,
    "evaltree": EVALTREE,
    "src/homework.txt": f"# Ada\n{EVALTREE}".replace("\n", "\r\n").encode("utf-16"),
    "homework.pyw": EVALTREE,
    "answers.txt": EVALTREE,
    "mislabelled.ipynb": build_notebook(EVALTREE, "R"),
}


@pytest.mark.parametrize("name", MISNAMED)
def test_misnamed_python_is_graded_beside_a_stub(grade_files, name):
    report = grade_files({name: MISNAMED[name]})
    assert (report.score, get_hold(report)) == (report.max_score, None)


def test_misnamed_python_alone_is_a_submission_with_its_data():
    submission = build_submission({"hw/homework": EVALTREE, "hw/train.csv": "1"})
    assert (list(submission.files), list(submission.data)) == (["(recovered)/homework.py"], ["train.csv"])
    assert submission.notes[0].text == "hw/homework contains code, so it was read as homework.py."


def test_a_misnamed_draft_does_not_replace_written_work(grade_files):
    report = grade_files({"evaltree.py": EVALTREE, "evaltree.txt": EVALTREE.replace("<=", ">")})
    assert report.score == report.max_score


def test_an_oversized_misnamed_file_does_not_refuse_the_submission(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CODE", 20)
    submission = build_submission({"a.py": "x = 1", "homework.py.txt": EVALTREE})
    assert (list(submission.files), list(submission.unread_code)) == (["a.py"], ["homework.py.txt"])


VERSION_3 = json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": [{"input": EVALTREE}]}]})
UNREADABLE = {
    "r.ipynb": build_notebook(R_CODE, "R"),
    "julia.ipynb": build_notebook("evaltree = (T, X) -> T[1]", "julia"),
    "octave.ipynb.txt": build_notebook(MATLAB_CODE, "octave"),
    "rpy2.ipynb": build_notebook(f"%%R\n{R_CODE}"),
    "version3.ipynb": VERSION_3,
    "version3": VERSION_3,
    "truncated.json": build_notebook(EVALTREE)[:-20],
    "homework.mlx": build_zip({"matlab/document.xml": MATLAB_CODE}),
    "homework.m": f"clear;\n{MATLAB_CODE}",
    "homework.R": R_CODE,
    "r.py": R_CODE,
    "r.txt": R_CODE,
    "homework.jl": "evaltree(T, X) = T[1]",
    "Tree.java": "class Tree {}",
    "tree.js": "export function evalTree(T, X) {\n  return 1;\n}",
    "homework.pyc": b"\x2b\x0e\r\n\0\0\0\0",
    "homework.Rmd": f"---\ntitle: x\n---\n```{{r}}\n{R_CODE}```",
    "homework.qmd": f"---\ntitle: x\n---\n```{{python}}\n{EVALTREE}```",
    "homework.md": f"# Homework\n```python\n{EVALTREE}```",
    "homework.txt": f"Ada Lovelace, homework 6\n{EVALTREE}",
    "homework.html": build_html(EVALTREE),
    "homework.py.html": build_html(EVALTREE),
    "page.py": f"\n<html>{EVALTREE}</html>",
    "homework.rtf": highlight(EVALTREE, PythonLexer(), RtfFormatter()),
    "homework.docx": build_docx(EVALTREE),
    "homework.doc": b"\xd0\xcf\x11\xe0\0\0 \0" + EVALTREE.encode("utf-16-le"),
    "homework.pdf": build_pdf(EVALTREE),
    "evaltree.py.png": b"\x89PNG\0",
    "renamed_zip": build_zip({"evaltree.py": EVALTREE}),
    "homework.py.gz": b"\x1f\x8b\x08\0",
    "kernel_name.ipynb": json.dumps({"cells": [], "metadata": {"kernelspec": {"name": "julia-1.9"}}}),
    "homework.rar": b"Rar!",
    "homework.url": "[InternetShortcut]\nURL=https://colab.research.google.com/drive/1abc",
    "homework.gdoc": '{"doc_id": "1abc"}',
    "link.txt": "https://drive.google.com/file/d/1abc/view",
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_unreadable_work_holds_the_score_and_is_named(grade_files, name):
    hold = get_hold(grade_files({name: UNREADABLE[name]}))
    assert hold.holds and hold.flag and f"{name.removesuffix('.txt')}" in hold.text


def test_unreadable_files_do_not_hold_finished_work(grade_files):
    report = grade_files(UNREADABLE | {"evaltree.py": EVALTREE})
    assert (report.score, get_hold(report)) == (report.max_score, None)


def test_ordinary_attachments_do_not_hold_a_blank_exercise(grader):
    submission = build_submission(
        TEMPLATE
        | dict(read_folder(template_folder("ensembles").with_name("ensembles-matlab")))
        | {
            "answers.pdf": build_pdf(PROOF),
            "damaged.pdf": b"%PDF startxref",
            "proof.docx": build_docx(PROOF),
            "proof.Rmd": f"---\ntitle: x\n---\n{PROOF}",
            "proof.tex": PROOF,
            "Photo at 3.45 p.m.png": b"\x89PNG\0",
            "forest.jpg": b"\xff\xd8\xff\0",
            "README": "I ran out of time.\n```\ndef evaltree(T, X):\n```\nshould return labels.",
            "export.html": build_html(f"{STUB}\ndef helper():\n    return 1\n"),
            "export.pdf": build_pdf(STUB),
            "results.json": '{"metadata": {"evaltree": 1}}',
            "data/generate.R": "x <- rnorm(10)",
            "notes.txt": "I did not finish the\nfunction evaltree(T, X) in time.\nSorry.",
            "demo.py": 'print(f"evaltree(T, X) {1}")',
            "__pycache__/evaltree.cpython-315.pyc": b"\0",
        }
    )
    report = hold_unread_work(grader.grade(submission), submission, grader.exercises)
    assert {result.outcome for result in report.exercises} == {Outcome.UNSTARTED}
    assert [note.text for note in report.notes if note.flag] == []


def test_an_export_holds_only_the_exercises_that_it_defines(grade_files):
    files = {"homework.html": build_html('kl_from_uniform = "log2(K) - H"\n')}
    assert get_hold(grade_files(files, "kl_divergence")) and not get_hold(grade_files(files))


def hold_blank_report(assignment, files):
    exercises = Course().assignment(assignment).exercises
    results = tuple(unjudged(exercise, Outcome.UNSTARTED, None) for exercise in exercises)
    return get_hold(hold_unread_work(Report(assignment, "", results), build_submission(files), exercises))


@pytest.mark.parametrize(
    ("name", "is_held"), [("answers.docx", True), ("work.pdf", False), ("check.R", False)]
)
def test_a_blank_answer_sheet_is_held_only_for_a_document_of_answers(name, is_held):
    assert bool(hold_blank_report("by-hand", {"answers.txt": "", name: "1"})) is is_held


def test_a_refusal_names_the_unreadable_file():
    with pytest.raises(NotASubmission, match=r"homework\.mlx was not read"):
        build_submission({"homework.mlx": b"PK"})


@pytest.mark.parametrize("unit", ["a", "a(", "<a", "<script ", "def a(", "function a\n", "%\n", '"""', " "])
def test_a_large_document_is_searched_in_linear_time(unit):
    start = time.process_time()
    assert not hold_blank_report("ensembles", {"a.py": "", "notes.txt": unit * (500_000 // len(unit))})
    assert time.process_time() - start < 5
