"""What real MATLAB folders hold costs nothing, and what goes wrong in a call costs only its exercise."""

import socket

import pytest
from octave_support import MATLAB, evaltree_that, require_octave
from support import EVALTREE, ROOT

from treegrade.engine.limits import Limits
from treegrade.engine.process.workers import WorkerFactory
from treegrade.engine.results import Outcome
from treegrade.engine.submission import Submission
from treegrade.intake import read_submission
from treegrade.octave import program
from treegrade.staff.course.definition import Course

pytestmark = pytest.mark.slow

RIGHT = MATLAB["evaltree.m"]
WRONG = RIGHT.replace("<=", "<")


@pytest.fixture(autouse=True)
def octave():
    require_octave()


def test_a_broken_octave_gives_no_score(monkeypatch):
    monkeypatch.setattr(program, "SELF_TEST", program.SELF_TEST.replace("setdiff", "damaged_setdiff"))
    with Course().grader(only=["evaltree"]) as grader:
        report = grader.grade(Submission("test", {"evaltree.m": RIGHT.encode()}))
    assert report.score is None
    assert "Correct MATLAB code fails in Octave" in report["evaltree"].faults[0].text


@pytest.fixture(scope="module")
def strict():
    require_octave()
    with Course(limits=Limits(call_seconds=0.4, memory_mb=150, output_mb=1)).grader() as grader:
        yield lambda files, only: grader.grade(
            Submission("test", {name: text.encode() for name, text in files.items()}), only
        )


def test_the_reference_gets_full_marks_in_one_octave(grade, monkeypatch):
    starts, connect = [], WorkerFactory.connect
    monkeypatch.setattr(
        WorkerFactory, "connect", lambda self, files=None: starts.append(files) or connect(self, files)
    )
    report = grade(MATLAB)
    start_count = sum("work/evaltree.m" in (files or ()) for files in starts)
    assert (report.score, report.notes, start_count) == (55, (), 1)


def test_the_stubs_are_unstarted_and_name_their_files(grader):
    report = grader.grade(read_submission(ROOT / "student_template/ensembles-matlab"))
    assert {each.outcome for each in report.exercises} == {Outcome.UNSTARTED}
    assert (report["forest"].file, report["cart_tree"].file) == ("forest.m", "cart.py")


@pytest.mark.parametrize(
    "files",
    [
        {"evaltree.m": RIGHT.replace(";\n", "\n").replace("\n", "\r\n")},
        {"evaltree.m": "\ufeff" + RIGHT.replace("\n", "\r")},
        {"evaltree.m": f"% Gr\xf6\xdfe\n{RIGHT}".encode("cp1252")},
        {"evaltree.m": RIGHT.encode("utf-16")},
        {"evaltree.m": f"% 决策树亖厖\n{RIGHT}".encode("gbk")},
        {"hw 3/EvalTree.m": RIGHT, "hw 3/evaltree.asv": WRONG, "hw 3/old/evaltree.m": WRONG},
        {"evaltree-1.m": RIGHT, "hw3tests.m": "while true, end", "iris.mat": b"\0", "sort (1).txt": ""},
        {"evaltree.asv": RIGHT},
        {"evaltree.m": RIGHT.replace("= evaltree(", "= mytree(")},
        {"walk.m": RIGHT, "evaltree.m": "function p = evaltree(T, x)\n%% fill in code here\n"},
        {
            "evaltree.m": "function p = evaltree(T, x)\np = Helper(T, x);",
            "lib/Helper (2).m": RIGHT.replace("= evaltree(", "= Helper("),
        },
        {
            "evaltree.m": evaltree_that(
                "figure; plot(1); pause; clc; fclose('all'); clear global; clear functions"
            )
        },
        {"evaltree.m": evaltree_that("entropysplit([1 2], [1 2]);"), "entropysplit.m": "function broken("},
        {"evaltree.m": RIGHT, "evaltree.py": "def evaltree(T, X):\n    raise NotImplementedError"},
    ],
    ids=[
        *("no semicolons", "old line ends", "cp1252", "utf-16", "gbk"),
        *("backups", "scripts and data", "autosave"),
        *("another name inside", "another file", "helper", "plots", "stale given", "python stub"),
    ],
)
def test_a_real_folder_costs_nothing(grader, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    assert grader.grade(read_submission(tmp_path), ["evaltree"]).score == 5


def test_callers_find_a_function_under_its_own_spelling(grade):
    files = {"EvalTree.m": RIGHT, "evalforest.m": MATLAB["evalforest.m"].replace("evaltree(", "EvalTree(")}
    result = grade(files, ["evalforest"])["evalforest"]
    assert (result.score, result.notes) == (4, ())


def test_of_two_languages_the_better_counts_and_staff_are_told(grade):
    result = grade({"evaltree.m": RIGHT, "evaltree.py": EVALTREE.replace("<=", "<")}, ["evaltree"])[
        "evaltree"
    ]
    assert (result.score, result.file, [note.flag for note in result.notes]) == (5, "evaltree.m", [True])


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("while true, try, catch, end, end", "still running"),
        ("builtin('pause', 100)", "sleeping"),
        ("exit(3)", "ended Octave"),
        ("a = {}; while true, a{end + 1} = rand(2000); end", "more than 150 MB"),
        ("while true, fprintf('%s', repmat('x', 1, 99999)); end", "still running"),
        ("input('go?')", "raised an error"),
        ("evaltree(T, xTe);", "max_recursion_depth"),
        ("repmat();", "Invalid call to repmat"),
        ("x = (1;", "Octave cannot read it"),
    ],
)
def test_an_accident_costs_only_its_exercise(strict, statement, said):
    report = strict(MATLAB | {"evaltree.m": evaltree_that(statement)}, ["evaltree", "evalforest"])
    fault = report["evaltree"].faults[0]
    assert (report["evaltree"].score, report["evalforest"].score) == (0, 4)
    assert said in fault.text
    assert fault.call.startswith("evaltree(")


def test_an_error_names_its_line_and_shows_the_prints(grade):
    files = {"hw/EvalTree.m": evaltree_that("seen = 7, T(9, 9) + 1;")}
    fault = grade(files, ["evaltree"])["evaltree"].faults[0]
    assert fault.place == "hw/EvalTree.m, line 4: seen = 7, T(9, 9) + 1;"
    assert fault.printed.strip() == "seen = 7"


def test_a_function_that_only_matlab_has_is_left_for_staff(grade):
    report = grade({"evaltree.m": evaltree_that("histcounts(1);")}, ["evaltree"])
    assert (report["evaltree"].score, report["evaltree"].awaits_mark) == (None, True)
    assert "histcounts" in report["evaltree"].faults[0].text


def test_octave_is_confined(grade, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    (tmp_path / "theirs.txt").write_text("theirs")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "read": f"fileread('{tmp_path}/theirs.txt')",
            "reference": f"fileread('{ROOT}/reference/ensembles-matlab/evaltree.m')",
            "write": f"assert(fopen('{tmp_path}/mine', 'w') > 0)",
            "shell": "assert(system('true') == 0)",
            "fork": "assert(fork() >= 0)",
            "signal": "assert(kill(getppid(), 0) == 0)",
            "environment": "assert(~isempty(getenv('COURSE_TOKEN')))",
            "scratch": "assert(fopen('mine', 'w') > 0)",
            "network": f"urlread('http://127.0.0.1:{server.getsockname()[1]}')",
        }
        tries = "".join(
            f"try, {code}; worked = [worked, ' {name}']; end\n" for name, code in attempts.items()
        )
        fault = grade({"evaltree.m": evaltree_that(f"worked = '';\n{tries}error(['worked:', worked]);")})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert fault["evaltree"].faults[0].text.endswith("worked: scratch")


@pytest.mark.parametrize(
    "members",
    [
        '"value":{"cell":[1],"shape":"x"}',
        '"value":{"cell":[{"cell":[],"shape":[]}],"shape":[1,1,1]}',
        '"failure":[1]',
        '"failure":{"cell":[1,2,3],"shape":[3,1]}',
        '"stand_in":"id3tree"',
    ],
)
def test_a_forged_reply_earns_nothing(strict, members):
    forgery = f"for k = 1:40, treegrade_send(sprintf('%s,\"serial\":%d', '{members}', k)); end, error('no');"
    assert strict({"evaltree.m": evaltree_that(forgery)}, ["evaltree"]).score == 0


@pytest.mark.parametrize(
    ("source", "label"),
    [
        (RIGHT.replace("function predictions", "function result"), "output-never-assigned"),
        (RIGHT.replace("function predictions =", "function"), "output-never-assigned"),
        (evaltree_that("T(1, 3 / 2);"), "float-as-index"),
        (evaltree_that("T(1, T(6, 1));"), "index-zero"),
        (evaltree_that("T(:, 1) * T(:, 1);"), "missing-transpose"),
        (evaltree_that("[T, zeros(1, 6)];"), "missing-transpose"),
        (evaltree_that("C = {1}; C(1) * 2;"), "cell-for-contents"),
        (evaltree_that("predictions + 1;"), "undefined-name"),
        (evaltree_that("ones(1, 2) + ones(1, 3);"), None),
    ],
    ids=lambda each: each if each and "\n" not in each else "",
)
def test_a_beginners_slip_is_named(grade, source, label):
    assert grade({"evaltree.m": source}, ["evaltree"])["evaltree"].diagnoses == [label] * bool(label)


def test_the_commonest_toolbox_functions_are_there(grade):
    claims = """
        assert(tabulate([3 1 3 3]), [1 1 25; 2 0 0; 3 3 75]); assert(tabulate([-1 1]), [-1 1 50; 1 1 50]);
        assert(nansum([1 NaN; 2 3], 2), [1; 5]); assert(unique(unidrnd(2, 1, 99)), [1 2]);
    """
    assert grade({"evaltree.m": evaltree_that(claims)}, ["evaltree"]).score == 5
