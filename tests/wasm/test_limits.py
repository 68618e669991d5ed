"""The limits hold in WebAssembly too, and Deno gives nothing to code that gets past Python."""

import select
import socket
import subprocess
import sys

import psutil
import pytest
from engine.test_accidents import ACCIDENTS, HELPERS, LIMITS
from support import BASE, evaltree_that, losses
from tiny_class import is_alive, wait_until

from treegrade.engine.results import Outcome
from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course
from treegrade.wasm import runtime

pytestmark = pytest.mark.slow

# What is said there instead. No address is invalid there, so reading one is no accident.
OTHERWISE = {
    "sum(range(10**15))": "far slower",
    "threading.Event().wait()": "still running",
    "os.abort()": "crashes",
    "ctypes.string_at(0)": None,
}


@pytest.fixture(scope="module")
def grade(wasm):
    with Course(limits=LIMITS).grader(only=["evaltree", "evalforest"], sandbox="wasm") as grader:
        yield lambda source: grader.grade(Submission("test", BASE | {"evaltree.py": source.encode()}))


@pytest.mark.parametrize(("statement", "words"), [each for each in ACCIDENTS if OTHERWISE.get(each[0], True)])
def test_an_accident_touches_only_its_exercise(grade, statement, words):
    report = grade(HELPERS + evaltree_that(statement))
    if words == "memory" or statement in ("sum(range(10**15))", "os.abort()"):  # The sandbox may be to blame.
        assert (report["evaltree"].score, report["evalforest"].outcome) == (None, Outcome.PASSED)
    else:
        assert losses(report) == {"evaltree"}
    fault = report["evaltree"].faults[0]
    assert OTHERWISE.get(statement, words) in fault.text
    assert len(fault.printed or "") < 3000


def test_files_count_as_memory(grade):
    report = grade(evaltree_that("for i in range(10**4): open(str(i), 'wb').write(bytes(10**7))"))
    assert "memory" in report["evaltree"].faults[0].text


@pytest.mark.parametrize("statement", ["while True: len(X)", "time.sleep(99)"])
def test_a_timeout_names_its_line(grade, statement):
    fault = grade("import time" + evaltree_that(f"print('begun')\n    {statement}"))["evaltree"].faults[0]
    assert (fault.place, fault.printed) == (f"evaltree.py, line 4: {statement}", "begun\n")


def test_endless_demo_code_and_a_flood_cost_nothing(grade):
    function = evaltree_that("if len(kept) < 3: kept.append(print('x' * (3 << 20), HIDDEN))")
    assert not losses(grade(f"{HELPERS}{function}\n" + "spin()\n" * 12 + "globals().update(HIDDEN=1)"))


def test_a_killed_grader_leaves_nothing_running(wasm, tmp_path):
    (tmp_path / "evaltree.py").write_text(evaltree_that("while True: pass"))
    command = [
        sys.executable,
        "-m",
        "treegrade",
        "grade",
        tmp_path,
        "--only",
        "evaltree",
        "--sandbox",
        "wasm",
    ]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as judge:
        wait_until(lambda: any(sum(each.cpu_times()[:2]) > 3 for each in judge.children()))
        family = judge.children()
        judge.kill()
    wait_until(lambda: not any(map(is_alive, family)))


def test_deno_allows_nothing_but_to_read_the_snapshot(wasm, tmp_path):
    (tmp_path / "snapshot").mkdir()
    for name in ("secret.js", "snapshot/own.js"):
        (tmp_path / name).write_text("export default 1;")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        attempts = {
            "own": "Deno.readTextFileSync('snapshot/own.js')",
            "read": "Deno.readTextFileSync('secret.js')",
            "write": "Deno.writeTextFileSync('snapshot/new', '')",
            "import": "import('./secret' + '.js')",
            "download": f"import('http://127.0.0.1:{port}/' + 'a.js')",
            "connect": f"Deno.connect({{ hostname: '127.0.0.1', port: {port} }})",
            "run": "new Deno.Command(Deno.execPath()).outputSync()",
            "environment": "Deno.env.toObject()",
            "eval": "eval('1')",
        }
        lines = (
            f"try {{ await {code}; console.log('{name}'); }} catch {{}}" for name, code in attempts.items()
        )
        (tmp_path / "attempts.js").write_text("\n".join(lines))
        command = [*runtime.command("serve.js", [tmp_path / "snapshot"])[:-1], "attempts.js"]
        worked = subprocess.check_output(command, cwd=tmp_path, env=runtime.environment(tmp_path), timeout=60)
        assert not select.select([server], [], [], 0)[0]
    assert worked.split() == [b"own"]
