"""The pack runs code unconfined, where it can fork."""

import os

import psutil
import pytest
from support import evaltree_that
from tiny_class import is_alive, wait_until

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork.")


@pytest.mark.parametrize(
    ("parent_statement", "expected"), [("time.sleep(999)", "sleeping"), ("os._exit(1)", "ended Python")]
)
def test_a_child_neither_hangs_the_pack_nor_outlives_it(pack, python, parent_statement, expected):
    child = f"open({str(pack / 'pid')!r}, 'w').write(str(os.getpid())); time.sleep(999)"
    statements = f"if not os.fork(): {child}\n    time.sleep(0.2); {parent_statement}"
    (pack / "evaltree.py").write_text("import os, time" + evaltree_that(statements))
    assert expected in python("check.py", "evaltree")[1]
    pid = int((pack / "pid").read_text())
    wait_until(lambda: not (psutil.pid_exists(pid) and is_alive(psutil.Process(pid))))


def test_a_child_that_returns_does_not_answer_for_its_parent(pack, python):
    statements = "if not os.fork(): return None\n    os.wait()"
    (pack / "evaltree.py").write_text("import os" + evaltree_that(statements))
    assert python("check.py", "evaltree")[0] == 0
