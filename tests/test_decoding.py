"""A file that a person saved reads the same in every usual encoding."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from treegrade.text import decode

TEXT = st.text().filter(lambda text: not text.startswith(("\ufeff", "\0")))
WESTERN = bytes(range(256)).decode("cp1252", "ignore")


@given(TEXT, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
@example("p = \u22121", "utf-8")
@example("# coding: latin-1\né", "utf-8")
@example("+/v8 \0\x1b", "utf-8")
@example("", "utf-16")
def test_unicode_comes_back_exactly(text, encoding):
    assert decode(text.encode(encoding)) == text
    assert decode(f"\ufeff{text}".encode("utf-16-be")) == text


@given(st.sampled_from(["a", "# -*- coding: utf-8 -*-\n"]), st.text(WESTERN))
def test_windows_1252_comes_back_exactly(start, rest):
    text = f"{start}é {rest}"
    assert decode(text.encode("cp1252")) == text


@given(st.binary())
@example(b"\x81\x8d")
@example(b"\xff\xfe\0")
def test_the_ascii_around_any_bytes_survives(data):
    text = decode(b"x = 1 # " + data + b"\ny = 2")
    assert text.startswith("x = 1 # ") and text.endswith("\ny = 2")


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("shift_jis", "表"), ("gbk", "决策树"), ("cp1251", "узел"), ("koi8-r", "узел"), ("iso-8859-2", "węzeł")],
)
def test_a_coding_line_names_the_encoding(encoding, word):
    text = f"#!/usr/bin/python\r\n# -*- coding: {encoding} -*-\r\n{word} = '{word}'\r\n"
    assert decode(text.encode(encoding)) == text
