import errno
import os
from dataclasses import replace
from pathlib import Path

import pytest

from treegrade.engine.results import Figure, Note, Outcome
from treegrade.errors import UserError
from treegrade.staff.batch.model import Record
from treegrade.staff.batch.store import Store, Stored

FROZEN = Store(Path(__file__).parent / "format1")  # Users keep such files for years. Never edit it.


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as store:
        yield store


def test_format_1_still_opens():
    record = FROZEN.load("fictional")
    exercise = record.report["evaltree"]
    assert (record.partners, record.report.score, record.report.version) == (("ann",), 6, "0.1.0+00000000")
    assert record.report.notes == (Note("A file was left out.", True),)
    assert exercise.outcome is Outcome.FAILED and exercise.diagnoses == ["strict-cut"]
    assert exercise.faults[0].figures == (Figure("sample", "The path", {"nodes": [0, 2]}),)
    assert exercise.faults[0].printed == "café"


def test_what_is_saved_is_loaded(store):
    stored = FROZEN.find("fictional")
    report = replace(stored.record.report, submission="\udcff\0é", notes=(Note("\ud800"),))
    stored = replace(stored, record=replace(stored.record, report=report))
    store.save(stored)
    assert store.find("fictional") == stored


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\0",
        b"[]",
        b"{}",
        b'{"format": 1}',
        b'{"format": 1, "record": {"key": "b", "report": null}}',
    ],
)
def test_a_damaged_file_counts_as_missing(store, content):
    (store.folder / "a.json").write_bytes(content)
    assert store.find("a") is None
    with pytest.raises(UserError, match="missing or damaged"):
        store.load("a")


def test_a_newer_format_is_refused_and_kept(store):
    path = store.folder / "a.json"
    path.write_text('{"format": 2}')
    for action in (lambda: store.load("a"), lambda: store.save(Stored(Record("a", None)))):
        with pytest.raises(UserError, match=r"format 2.*Upgrade"):
            action()
    assert path.read_text() == '{"format": 2}'


def test_one_run_at_a_time(tmp_path):
    with Store(tmp_path), pytest.raises(UserError, match="Another run"), Store(tmp_path):
        pass
    with Store(tmp_path):
        pass


def test_a_full_disk_keeps_the_old_record(store, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    store.save(Stored(Record("a", None, "old")))
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(UserError, match="No space left"):
        store.save(Stored(Record("a", None, "new")))
    assert store.load("a").problem == "old"
    assert sorted(os.listdir(store.folder)) == [".lock", ".turn", "a.json"]
