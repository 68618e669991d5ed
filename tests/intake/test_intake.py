"""What is read from folders and archives, and what is refused."""

import io
import json
import os
import zipfile
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treegrade.intake import Entry, NotASubmission, limits, read_submission, submission_from

CODE = b"x = 1\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["x"], "outputs": ["?" * 999]}]}).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name) if isinstance(name, str) else name, data, method)
    return buffer.getvalue()


def take(files):
    return submission_from("hw", [Entry(name, partial(io.BytesIO, data)) for name, data in files.items()])


def test_a_folder_and_its_zips_give_just_the_students_work(tmp_path):
    kept = ["a.py", "lib2/помощь.py", "partners.txt", "written.pdf"]
    dropped = """a.py~ ._a.py .git/b.py __MACOSX/b.py .ipynb_checkpoints/a-checkpoint.py data/x.txt x.csv
        pyvenv.cfg bin/b.py env/conda-meta/x env/Lib/b.py course/treegrade/b.py check.py conftest.py"""
    files = {f"my hw/final/{name}": CODE for name in kept + dropped.split()}
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(CODE)
    windows = zipped({name.replace("/", "\\"): CODE for name in files})
    for submission in read_submission(tmp_path), take({"a.zip": zipped({"b.ZIP": windows})}):
        assert (sorted(submission.files), submission.notes) == (kept, ())
        assert sorted(submission.sources) == kept[:2]


def test_a_notebook_is_read_in_any_usual_encoding():
    text = json.dumps({"cells": [{"cell_type": "code", "source": "# é"}]}, ensure_ascii=False)
    assert (
        len({take({"a.ipynb": text.encode(each)}).files["a.ipynb"] for each in ("utf-8", "utf-16", "cp1252")})
        == 1
    )


def test_an_environment_is_never_opened():
    entries = [Entry(f"venv/lib/site-packages/p/m{number}.py", pytest.fail) for number in range(20_000)]
    assert submission_from("hw", [*entries, Entry("a.py", partial(io.BytesIO, CODE))]).files == {"a.py": CODE}


def test_small_data_is_kept_for_code_to_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DATA_FILE", 10)
    files = {"hw/src/a.py": CODE, "hw/src/k.json": b"1", "hw/data/raw": b"2", "hw/data/big.csv": b"3" * 11}
    submission = take(files | {"hw/src/partners.txt": b"", "hw/src/course.toml": b""})
    assert (submission.data, submission.unread) == ({"k.json": b"1", "data/raw": b"2"}, ())
    assert [(note.code, note.flag) for note in submission.notes] == [("data-not-read", False)]


def test_outputs_are_dropped():
    assert json.loads(take({"a.ipynb": NOTEBOOK}).files["a.ipynb"]) == {
        "cells": [{"cell_type": "code", "source": "x"}]
    }


@pytest.mark.parametrize("name", ["a.py~", "#a.py#", "a.py.txt", ".ipynb_checkpoints/a-checkpoint.py"])
def test_a_backup_that_is_the_only_copy_is_read_and_flagged(name):
    submission = take({name: CODE})
    assert submission.files == {"(recovered)/a.py": CODE}
    assert submission.notes[0].flag


def test_utf8_names_without_their_flag():
    assert list(take({"a.zip": zipped({"QQ.py": CODE}).replace(b"QQ", "é".encode())}).files) == ["é.py"]


def test_links_and_pipes_reach_nothing(tmp_path):
    folder = tmp_path / "hw"
    folder.mkdir()
    (tmp_path / "outside.py").write_text("outside")
    (folder / "a.py").write_bytes(CODE)
    for name, target in {"b.py": "../outside.py", "up": "..", "loop.py": "loop.py", "c.py": "a.py"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.py")
    submission = read_submission(folder)
    assert (submission.files, len(submission.notes)) == ({"a.py": CODE, "c.py": CODE}, 4)
    with pytest.raises(NotASubmission, match="not an ordinary file"):
        read_submission(folder / "pipe.py")


def test_a_zips_links_and_dots_stay_inside():
    link = zipfile.ZipInfo("link.py")
    link.external_attr = 0o120777 << 16
    archive = zipped({link: b"../outside.py", "../../a.py": b"old", "/a.py": CODE})
    assert take({"a.zip": archive}).files == {"a.py": CODE, "(duplicate 2)/a.py": b"old"}


def encrypted():
    data = bytearray(zipped({"a.py": CODE}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("cause", "files"),
    [
        ("no Python or MATLAB file", lambda: {"a.txt": CODE}),
        ("password", lambda: {"a.zip": encrypted()}),
        ("damaged", lambda: {"a.zip": zipped({"a.py": CODE})[:-30]}),
        ("not a notebook", lambda: {"a.ipynb": NOTEBOOK[:-5]}),
        ("Deflate", lambda: {"a.zip": zipped({"a.py": CODE}, zipfile.ZIP_BZIP2)}),
        (".rar archive", lambda: {"a.rar": b""}),
        (".7z archive", lambda: {"a.7z": b""}),
        (".tar.gz archive", lambda: {"a.tar.gz": b""}),
        ("larger than 8 MB", lambda: {"a.zip": zipped({"a.py": bytes(9 * limits.MB)})}),
        ("8 MB of code", lambda: dict.fromkeys(["a.py", "b.py"], bytes(5 * limits.MB))),
        ("1,000 Python files", lambda: {f"{number}.py": CODE for number in range(1001)}),
        ("200,000 files", lambda: {"a.zip": b"PK\x01\x02" * 200_001}),
    ],
)
def test_a_refusal_names_its_cause(cause, files):
    with pytest.raises(NotASubmission, match=cause):
        take(files())


def test_nesting_is_limited():
    files = {"a.py": CODE}
    for _ in range(limits.MAX_NESTING):
        files = {"a.zip": zipped(files)}
    assert take(files).files == {"a.py": CODE}
    with pytest.raises(NotASubmission, match="nested"):
        take({"a.zip": zipped(files)})


def test_unpacking_is_limited_over_all_archives(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", limits.MB)
    with pytest.raises(NotASubmission, match="unpacks to more than 1 MB"):
        take({f"{number}.zip": zipped({"a.py": bytes(200_000)}) for number in range(6)})


def test_documents_past_their_limits_are_named_and_cost_no_code(monkeypatch):
    for name, value in {"DOCUMENT": 10, "ALL_DOCUMENTS": 30, "DOCUMENTS": 4, "UNPACKED": 20}.items():
        monkeypatch.setattr(limits, f"MAX_{name}", value)
    sizes = {"a.pdf": 11, "b.png": 9, "c.png": 9, "d.png": 1, "written.md": 5}
    submission = take({"a.py": CODE} | {name: bytes(size) for name, size in sizes.items()})
    assert sorted(submission.files) == ["a.py", "b.png", "written.md"]
    assert submission.unread == ("a.pdf", "c.png", "d.png") and len(submission.notes) == 3


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from([NOTEBOOK, zipped({"é/a.py": CODE, "b.ipynb": NOTEBOOK})])))
    for _ in range(draw(st.integers(0, 6))):
        data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data)


STEMS = st.lists(st.sampled_from(["/", "\\", "..", "a", "\x1b", "\udce9"]) | st.text(max_size=3)).map("".join)
NAMES = st.tuples(STEMS, st.sampled_from(["a.zip", "a.py", ".py~", "a.ipynb", ".txt", ""])).map("".join)


@given(st.dictionaries(NAMES, st.binary() | damaged(), max_size=5) | damaged().map(lambda z: {"a.zip": z}))
def test_any_bytes_give_a_submission_or_a_refusal(files):
    try:
        submission = take(files)
    except NotASubmission as error:
        assert str(error).startswith("hw ") and str(error).isprintable()
        return
    assert submission.sources
    for name in submission.files:
        assert name.isprintable() and {"", ".", ".."}.isdisjoint(name.split("/"))
