"""Without its runtime the sandbox says what to do, and no code is run."""

import shutil
import socket
import sys

import pytest
from click.testing import CliRunner
from support import evaltree_that

from treegrade.cli import main
from treegrade.wasm import runtime

pytestmark = pytest.mark.slow


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """Grades code that would leave a file behind if it ran unconfined."""
    (tmp_path / "evaltree.py").write_text(evaltree_that(f"open({str(tmp_path / 'ran')!r}, 'w')"))

    def refusal(*options):
        result = CliRunner().invoke(
            main, ["grade", str(tmp_path / "evaltree.py"), "--only", "evaltree", *options]
        )
        assert result.exit_code == 2 and not (tmp_path / "ran").exists()
        return result.output

    return refusal


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty cache, and registries at a port of ours on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for variable in ("NPM_CONFIG_REGISTRY", "PIP_INDEX_URL"):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{closed.getsockname()[1]}/")
        fetched = runtime.folder()
        monkeypatch.setenv(runtime.CACHE_VARIABLE, str(tmp_path / "cache"))
        yield fetched


@pytest.mark.parametrize("options", [(), ("--sandbox", "wasm")])
def test_without_the_extra_another_system_is_told_to_install_it(refusal, monkeypatch, options):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(runtime, "is_installed", lambda: False)
    assert "pip install '.[wasm]'" in refusal(*options)


def test_the_first_use_needs_the_network(wasm, offline, refusal):
    assert "needs the network once" in refusal("--sandbox", "wasm")


def test_a_copied_runtime_serves_offline_unless_it_is_altered(wasm, offline, refusal):
    runtime.folder().mkdir(parents=True)
    for name in runtime.SHA256:
        shutil.copy(offline / name, runtime.folder())
    runtime.fetch(runtime.folder())
    with (runtime.folder() / "pyodide.mjs").open("a") as file:
        file.write("\n")
    assert "could not be fetched" in refusal("--sandbox", "wasm")


def test_a_sandbox_and_trust_exclude_each_other(refusal):
    assert "either" in refusal("--trusted", "--sandbox", "wasm")
