"""What a pack's README and written.md say of the course."""

import re
import zipfile

import pytest
from click.testing import CliRunner

from treegrade.cli import main
from treegrade.pack.declared import BUILT_IN
from treegrade.staff.course import load_course
from treegrade.staff.course.config import AssignmentConfig, CourseError
from treegrade.staff.course.definition import Course
from treegrade.staff.handout.build import build
from treegrade.staff.handout.passages import applying

OURS = 'seed = "hush"\ntime_zone = "America/New_York"\n[assignments.ensembles]\n'
DUE = 'due = "2027-07-01 17:00"\n'
TEXT = "Zoë says: \\1 {x} 7 CPU seconds, `python visual.py`. <!-- only: never -->\n\n\n5. `forest.py`"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text):
        (tmp_path / "course.toml").write_text(text, "utf-8")
        return load_course(None)

    return load


def pages(course, name="ensembles"):
    return {path: data.decode() for path, data in build(course, name).files.items() if "/" not in path}


def dropping(name, drop, **config):
    return pages(Course(assignments={name: AssignmentConfig(drop=drop, **config)}), name)


@pytest.mark.parametrize("source", [f"text = '''{TEXT}'''", 'text_file = "notes\\\\hw 3.md"'])
def test_the_courses_words_open_it_unchanged(load, tmp_path, source):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/hw 3.md").write_text(TEXT, "utf-16")
    course = load(f'{OURS}title = "Homework 3"\nlanguage = "matlab"\n{source}')
    files = pages(course)
    assert files["README.md"].startswith(f"# Homework 3\n\n{TEXT}\n\n## Getting started\n")
    assert "visual.py" not in files and course.assignment().title == "Homework 3"

    assert CliRunner().invoke(main, ["gradescope", "auto.zip"]).exit_code == 0
    zipfile.ZipFile("auto.zip").extractall("source")
    assert load_course(tmp_path / "source/course.toml").config().text.strip() == TEXT


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('text_file = "../a.md"', "beside the course file"),
        ('text_file = "setup.sh"', "Name a .md file"),
        ('text_file = "absent.md"', "absent.md cannot be read"),
        ('text_file = "a.md"\ntext = "a"', "Keep one"),
        ('title = " "', "title: Write some text"),
    ],
)
def test_bad_text_is_refused(load, line, cause):
    with pytest.raises(CourseError, match=cause):
        load(OURS + line)


@pytest.mark.parametrize(
    ("late", "words"),
    [
        ("", ""),
        ("percent_per_day = 10", "Late work loses 10% of its score for each day, or part of a day."),
        ("percent_per_day = 10, cutoff_days = 0", "Late work scores 0."),
        ("cutoff_days = 1", "Work that is more than 1 day late scores 0. Until then, it loses nothing."),
        (
            "percent_per_day = 12.5, max_percent = 30, cutoff_days = 5, grace_minutes = 15",
            "Late work loses 12.5% of its score for each day, or part of a day, up to 30%. Work that is more "
            "than 5 days late scores 0. Lateness counts from 15 minutes after the deadline.",
        ),
    ],
)
def test_it_states_the_deadline_and_the_late_policy_but_nobodys_own(load, late, words):
    private = 'extensions = { zz901 = "2027-07-19" }\nexcused = { zz902 = ["forest"] }'
    contents = build(load(f"{OURS}{DUE}late = {{ {late} }}\n{private}"), "ensembles")
    stated = " ".join(contents.files["README.md"].decode().split("\n\n")[1].split())
    assert (
        stated == f"**Due on Thursday 1 July 2027 at 17:00 (America/New_York, UTC-04:00).** {words}".strip()
    )
    assert not re.search(rb"zz90\d|2027-07-19|19 July", b"".join(contents.files.values()))


def test_a_deadline_with_an_offset_alone_states_that(load):
    course = load('[assignments.concepts]\ndue = "2027-03-01T23:59+05:30"')
    assert "1 March 2027 at 23:59 (UTC+05:30)." in pages(course, "concepts")["README.md"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_only_what_counts_or_is_called_is_named(name):
    """With each exercise as the only one."""
    exercises = Course().exercises(Course().assignment(name))
    for kept in exercises:
        files = dropping(name, [each.name for each in exercises if each is not kept])
        readme, written = files["README.md"], files.get("written.md", "")
        called = re.findall(r"^- `(\w+)` earns no points", readme, re.MULTILINE)
        assert f"| `{kept.name}` |" in readme and "<!--" not in readme and kept.file in files
        for other in (each for each in exercises if each is not kept):
            assert other.name not in re.findall(r"^## .*\. (\w+)", written, re.MULTILINE)
            if other.name in called:
                assert other.file in files
            else:
                named = "|".join({other.name, *other.names})
                assert not re.search(rf"`({named})[`(]|(check|practice)\.py ({named})\b", readme), other.name
        assert set(re.findall(r"`(\w+\.(?:py|md|txt))`", readme)) <= files.keys()


def test_the_prose_and_stubs_of_dropped_parts_go_too():
    part_1 = ["kl_divergence", "information_gain", "split_cost"]
    files = dropping("ensembles", [*part_1, "prunetree", "id3tree"])
    assert not re.search("Part 1|KL|[Pp]run", files["README.md"]) and "prunetree.py" not in files
    assert "as `forest`, `boosttree` may" in files["README.md"] and "id3tree.py" in files
    assert "prunetree.m" not in dropping("ensembles", ["prunetree"], language="matlab")

    files = dropping("by-hand", ["pruning"])
    assert not re.search("[Pp]run|odor", files["README.md"]) and "F1=0 F2=0" in files["README.md"]
    assert "# ---- pruning (not graded) ----" in files["answers.txt"]
    for size, path in (1, "README.md"), (2, "course/variants/001.md"):
        varied = Course("hush", assignments={"by-hand": AssignmentConfig(drop=["pruning"], variants=size)})
        page = build(varied, "by-hand").files[path].decode()
        assert re.findall("### (.*)", page) == ["The table", "The points for regression"]


def test_the_matlab_page_describes_only_what_is_to_be_written():
    def page(*drop):
        return dropping("ensembles", list(drop), language="matlab")["MATLAB.md"]

    boosting, bagging = ("boosttree", "evalboost"), ("forest", "evalforest")
    assert "<!--" not in page() and all(each in page() for each in ("A forest", "| Pairs", "`randsample`"))
    assert "A forest is" in page(*boosting) and not re.search("alpha|`(boosttree|evalboost)", page(*boosting))
    assert "| Pairs" in page(*bagging) and "forest" not in page(*bagging)
    assert not re.search("(?i)forest|boost|maxdepth|entropysplit", page(*boosting, *bagging, "id3tree"))


def test_written_md_says_what_counts():
    shares = {"kl_divergence": 0.4, "forest": 0.5}
    written = dropping("ensembles", ["split_cost"], staff_share=shares)["written.md"]
    headings = re.findall("^## (.*)", written, re.MULTILINE)
    assert headings[:3] == [
        "1a. kl_divergence (2 points)",
        "1b. information_gain (not graded)",
        "2a. mean_minimises (not graded)",
    ]
    assert headings[-1] == "forest (3 points)" and "unless" not in written


def test_a_passage_is_a_section_an_item_or_a_paragraph():
    text = (
        "1. a <!-- only: x -->\n   more\n2. b <!-- only: x y -->\n\n<!-- only: x -->\nc\nd\n\n"
        "## E <!-- only: x -->\n### F\ng\n## H\n"
    )
    assert applying(text, ["y"]) == "1. b\n\n## H\n"
    assert applying(text, ["x"]) == "1. a\n   more\n2. b\n\nc\nd\n\n## E\n### F\ng\n## H\n"
