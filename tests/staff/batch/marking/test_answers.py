"""What staff are shown of an answer. The students are fictional."""

import json

import pytest
from browser import NARROW, visit
from plain_modules import REFERENCE, TEMPLATE

from treegrade.assignments.ensembles.assignment import ASSIGNMENT
from treegrade.engine.submission import Submission
from treegrade.outputs import OutputFolder
from treegrade.staff.batch.marking.answers import Answer, AnswerReader
from treegrade.staff.batch.model import GradeRow, Person, Status
from treegrade.staff.batch.output.answers_page import with_copies, write_answers
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.definition import Course
from treegrade.staff.handout.build import build

EXERCISES = {exercise.name: exercise for exercise in ASSIGNMENT.exercises}
WRITTEN = [name for name, exercise in EXERCISES.items() if exercise.title[0].isdigit()]
BLANK = (TEMPLATE / "written.md").read_text()
answers = AnswerReader({}).answers


def folder(path):
    return {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}


def answer(files, name="kl_divergence"):
    files = {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}
    return answers(Submission("work", files), [EXERCISES[name]])[name]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_template_is_no_answer(name):
    assert answer(folder(TEMPLATE), name).is_empty
    resaved = {
        path: b"\xef\xbb\xbf" + data.replace(b"\n", b" \r\n") for path, data in folder(TEMPLATE).items()
    }
    assert answer(resaved, name).is_empty


def test_the_reference_has_its_own_section_and_code_for_each_written_exercise():
    found = answers(Submission("work", folder(REFERENCE)), [EXERCISES[name] for name in WRITTEN])
    assert len({each.prose for each in found.values()}) == 7
    assert all(each.prose_source == "written.md" and "##" not in each.prose for each in found.values())
    assert "kl_example" in found["kl_divergence"].code and "gain_example" not in found["kl_divergence"].code
    assert "def update" in found["cart_update"].code and "def bestsplit" not in found["cart_update"].code


@pytest.mark.parametrize(
    "style",
    [
        *("# {part}", "####{part}.", "## Part {PART}: my title", "## Q{part})", "**{part}**", "{part}\n---"),
        *(
            "{part}.",
            "({part})",
            "### {NAME}",
            "## `{name}` (5 points)",
            "## Question {spaced}",
            "__{name}__",
        ),
    ],
)
def test_headings_as_students_edit_them(style):
    def heading(part, name):
        spaced = f"{part[0]} ({part[1]})"
        return style.format(part=part, PART=part.upper(), name=name, NAME=name.upper(), spaced=spaced)

    text = f"{heading('1b', 'information_gain')}\nsecond\n\n{heading('1a', 'kl_divergence')}\nfirst\n\n"
    text += f"{heading('2a', 'mean_minimises')}\nthird"
    assert answer({"written.md": text}).prose == "first"


@pytest.mark.parametrize(
    ("heading", "owners"),
    [
        ("2b", {"split_definitions", "cart_update", "cart_cost"}),
        ("2b (iv)", {"cart_update"}),
        ("2b i-iii", {"split_definitions", "cart_update"}),
        ("2B.vi", {"cart_cost"}),
        ("2bii", {"split_definitions"}),
        ("2b cart_cost", {"cart_cost"}),
        ("1a and 1b", {"kl_divergence", "information_gain"}),
        ("Part 1", {"kl_divergence", "information_gain", "split_cost"}),
        ("Information gain", {"information_gain"}),
    ],
)
def test_a_heading_may_fit_one_exercise_or_several(heading, owners):
    files = {"written.md": f"{BLANK}\n## {heading}\nmine"}
    assert {name for name in WRITTEN if answer(files, name).prose} == owners


@pytest.mark.parametrize(
    "body",
    [
        "a\n## Proof\nb\n### Using 1b\nc",
        "```\n# 1b\n```\nend",
        "2a + b = 0\n2b\n= 4",
        "so\n2(p - m) = 0\n2(p)\n2p.\nend",
        "x = 1\n---\nend",
        "# 2 x 2 tables\nend",
    ],
)
def test_nothing_inside_a_section_cuts_it_short(body):
    assert answer({"written.md": f"## 1a\n{body}\n## 1b\nother"}).prose == body


def test_text_that_no_heading_claims_is_still_shown():
    whole = answer({"hw/Written.md.txt": "My proofs\n\nAll in one."})
    assert whole.prose == "My proofs\n\nAll in one." and "no heading fits" in whole.prose_source
    assert answer({"written.md": f"Above it all.\n{BLANK}"}).prose == "Above it all."
    assert answer({"written.md": f"{BLANK}\n1a. At the end."}).prose == "At the end."
    assert answer({"written.md": f"{BLANK}\n1b. One.\n1a. Two."}).prose == "1a. Two."
    assert answer({"written.md": BLANK, "written (1).md": "## 1a\nA copy."}).prose == "A copy."
    assert answer({"written.md": "## 1a\nproof".encode("utf-16")}).prose == "proof"


def test_a_packs_template_is_no_answer_whatever_its_course_restated():
    terms = AssignmentConfig(
        drop=["split_cost"], points={"information_gain": 1}, staff_share=dict.fromkeys(WRITTEN[:4], 0.4)
    )
    stubs = build(Course(assignments={"ensembles": terms}), "ensembles").stubs
    assert stubs["answers.py"] != (TEMPLATE / "answers.py").read_bytes()
    assert all(answer(stubs, name).is_empty for name in WRITTEN)


def test_matlab_code_and_a_notebooks_text_are_answers():
    code = "function p = evaltree(T, X)\np = 1;\nend"
    assert answer({"evaltree.m": code}, "evaltree").code == code
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": ["My proof"]}]})
    assert answer({"hw.ipynb": notebook}).documents == {"hw.ipynb": b"My proof"}


def test_the_digest_follows_the_content_alone():
    files = {"written.md": "## 1a\nx\ny\n## 1b\nz", "answers.py": "kl_example = 1\ngain_example = 2"}
    digest = answer(files).digest
    same = [
        {"written.md": "\ufeff# 1A\r\n\r\nx  \r\ny\r\n\r\n## 1b\r\nchanged"},
        {"answers.py": "kl_example = 1 \r\ngain_example = 3\r\n"},
    ]
    assert {answer(files | change).digest for change in same} == {digest}
    other = [{"written.md": "## 1a\nx\nY"}, {"answers.py": "kl_example = 2"}, {"written.pdf": b"%PDF"}]
    assert len({digest, *(answer(files | change).digest for change in other)}) == 4


def test_code_is_found_in_a_notebook_and_need_not_parse():
    code = "def helper(): pass\n\ndef id3tree(X, y:\n    return '\ud800'"
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": [code]}]})
    found = answer(folder(TEMPLATE) | {"hw.ipynb": notebook}, "id3tree")
    assert (
        found.code_source == "hw.ipynb" and "def helper" in found.code and "def id3tree(X, y:" in found.code
    )


def test_working_in_comments_is_kept():
    typed = (TEMPLATE / "answers.py").read_text().replace("kl_example = None", "# My sum\nkl_example = 1")
    assert answer({"answers.py": typed}).code == "# My sum\nkl_example = 1"
    assert answer({"answers.py": typed}, "information_gain").is_empty


def test_the_page_shows_text_as_text_and_links_each_document(tmp_path):
    hostile = "<script>alert(1)</script></pre><img src=x>" + "w" * 300
    entries = [
        (
            GradeRow("a b#1", Person(hostile), Status.GRADED, 100),
            Answer(hostile, hostile, {"<i>.html": b"<script>"}, (), hostile),
        ),
        (GradeRow("bo", Person("Bo"), Status.GRADED, 100), Answer()),
    ]
    (tmp_path / "results").mkdir()
    folder = OutputFolder(tmp_path)
    answers = ((row, with_copies(folder, row.student, {"kl_divergence": answer})) for row, answer in entries)
    [page] = write_answers(folder, [EXERCISES["kl_divergence"]], answers).values()
    document = tmp_path / "answers/documents/a b#1/1-_i_.html.txt"
    with visit(tmp_path / page) as seen:
        assert seen.page.locator("pre").all_text_contents() == [hostile, hostile]
        assert "No answer" in seen.page.locator("#bo").text_content()
        assert seen.page.locator("a").evaluate("a => a.href") == document.as_uri()
        assert not (seen.errors or seen.requests or seen.overflows(NARROW))
    assert document.read_bytes() == b"<script>"
