"""A damaged snapshot is rebuilt before a worker starts from it."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import EVALTREE

from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course
from treegrade.wasm import runtime, snapshot
from treegrade.wasm.snapshot import Snapshot

pytestmark = pytest.mark.slow


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:-1])


def flip_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def replace_with_directory(path):
    path.unlink()
    path.mkdir()


@pytest.fixture
def cache_directory(wasm, tmp_path, monkeypatch):
    """A private cache that has the runtime files."""
    shared_directory = runtime.folder()
    monkeypatch.setenv(runtime.CACHE_VARIABLE, str(tmp_path))
    runtime.folder().mkdir()
    for name in runtime.SHA256:
        shutil.copy(shared_directory / name, runtime.folder())
    return runtime.folder()


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """Records each build, and makes it a fast one of a single file."""
    calls = []

    def build_snapshot(home, scratch, harnesses):
        calls.append(harnesses)
        (directory := scratch / "snapshot").mkdir()
        (directory / "memory").write_bytes(bytes(100))
        (directory / snapshot.CHECKSUMS).write_bytes(snapshot._compute_checksums(directory))
        return directory

    monkeypatch.setenv(runtime.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(runtime, "fetch", lambda home: None)
    monkeypatch.setattr(snapshot, "_build", build_snapshot)
    return calls


@pytest.mark.parametrize("name", ["memory", snapshot.CHECKSUMS])
@pytest.mark.parametrize("damage", [truncate_file, flip_bit, replace_with_directory, runtime.remove_path])
def test_concurrent_graders_rebuild_a_damaged_snapshot_once(builds, name, damage):
    (first := Snapshot([])).ensure_intact()
    damage(first.directory / name)
    with ThreadPoolExecutor() as pool:
        list(pool.map(Snapshot.ensure_intact, [Snapshot([]) for _ in range(3)]))
    assert len(builds) == 2
    assert (first.directory / "memory").read_bytes() == bytes(100)


def test_an_interrupted_build_is_removed(builds):
    (leftover := runtime.folder() / "build-interrupted").mkdir(parents=True)
    Snapshot([]).ensure_intact()
    assert not leftover.exists()


@pytest.mark.parametrize("package", ["tqdm", "IPython"])
def test_the_key_covers_the_embedded_libraries(monkeypatch, package):
    directory, read_package = Snapshot([]).directory, snapshot._read_package

    def read_changed_package(name, target):
        return [(path, data + b"\n" * (name == package)) for path, data in read_package(name, target)]

    monkeypatch.setattr(snapshot, "_read_package", read_changed_package)
    assert Snapshot([]).directory != directory


def test_damage_between_submissions_changes_no_score(cache_directory):
    submission = Submission("test", {"evaltree.py": EVALTREE.encode()})
    with Course().grader(only=["evaltree"], sandbox="wasm") as grader:
        assert grader.grade(submission).score == 5
        [directory] = cache_directory.glob("snapshot-*")
        (directory / "memory").write_bytes((directory / "memory").read_bytes()[: 20 << 20])
        assert grader.grade(submission).score == 5
    assert {path.name for path in cache_directory.iterdir()} <= {*runtime.SHA256, directory.name, ".lock"}
