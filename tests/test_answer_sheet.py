from fractions import Fraction

import pytest

from treegrade.answer_sheet import MAX_BYTES, MAX_NOTES, Sheet
from treegrade.engine.checks import Wrong
from treegrade.typed import lists, numbers

CLEAN = "# A sheet\ngain f1 = 0.25  # bits\nroot: (115, 125)\n\nprune = cap-color pink\nblank =\n"


def number(line):
    return line.read(numbers.number, "a number").value


def entry(text):
    return Sheet.parse(f"# first\nkey = {text}".encode()).get("key")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace("= 0.25", "≈ 0.25"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t\u00a0 "),
        CLEAN.replace(" = ", "=").replace("gain f1", "Gain_F1"),
        CLEAN.replace("0.25", '"0.25"').replace("cap-color pink", "\u201ccap\u2013color pink\u201d"),
    ],
)
def test_a_sheet_reads_the_same_however_it_is_typed_and_saved(text):
    sheet = Sheet.parse(text.encode())
    assert (number(sheet.get("gain f1")), sheet.get("GAINF1").line) == (Fraction(1, 4), 2)
    assert lists.numbers(sheet.get("root").text).values == [115, 125]
    assert sheet.get("prune").text.lower() == "cap-color pink"
    assert (sheet.get("blank"), sheet.get("absent"), len(sheet.entries), sheet.notes) == (None, None, 3, ())


@pytest.mark.parametrize("text", ["0.25", "0,25", ".25", "1/4", "1 / 4", "25%", "25,0 %", "2.5E-1", "\u00bc"])
def test_numbers_in_every_form(text):
    assert number(entry(text)) == Fraction(1, 4)
    assert number(entry(f"\u2212{text}")) == Fraction(-1, 4)


@pytest.mark.parametrize("text", ["O.25", "1/0", "1 2", "1,2,3", "nan", "1e999", "9" * 5000, "()"])
def test_what_is_no_number_is_refused_with_its_line(text):
    with pytest.raises(Wrong, match=r"^Line 2: 'key' must be a number, but .{,120}$"):
        number(entry(text))


def test_a_power_or_a_fraction_stays_apart_from_the_digit_before_it():
    assert [number(entry(text)) for text in ("2\u00b3", "1\u00bd")] == [8, 1.5]


@pytest.mark.parametrize("text", ["(1, 25)", "(1,25)", "1; 25", "[ 1 , 25 ]", "1 25", "1 ,25", "1,0; 50 / 2"])
def test_pairs_in_every_form(text):
    assert lists.numbers(entry(text).text, whole=True).values == [1, 25]


def test_a_typing_error_costs_only_its_line():
    sheet = Sheet.parse(b"a = 1\nb 2\nc = 3 # caf\xe9\nd = \xff\n")
    assert [number(sheet.get(key)) for key in "ac"] == [1, 3]
    assert [note.text[:6] for note in sheet.notes] == ["Line 2"]


def test_the_last_of_two_values_counts_and_is_noted():
    sheet = Sheet.parse(b"a = 1\nA = 2\na =\nb = x\nb = X\n")
    assert number(sheet.get("a")) == 2
    assert [note.text for note in sheet.notes] == ["Lines 1 and 2 give 'a' different values. Line 2 counts."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(CLEAN.encode("utf-16-le"), "UTF-8"), (b"{\\rtf1 a = 1}", "plain text"), (b"a=1\n" * MAX_BYTES, "over")],
    ids=["null bytes", "rich text", "huge"],
)
def test_a_file_that_cannot_be_read_is_flagged_with_the_cause(data, cause):
    sheet = Sheet.among({"answers.txt": b"a =", "answers (1).txt": data})
    assert not sheet.entries
    assert [(cause in note.text, note.flag) for note in sheet.notes] == [(True, True)]


def test_notes_are_capped():
    assert len(Sheet.parse(b"what\n" * 500).notes) == MAX_NOTES + 1


@pytest.mark.parametrize(
    "files",
    [
        {"answers.txt": b"a =", "work/Answers (1).TXT": b"a = 1"},
        {"old/answers.txt": b"a = 2", "new/answers.txt": b"a = 1", "notes.txt": b"a = 3"},
        {"answers (1).txt": b"a = 2", "answers (2).txt": b"a = 1"},
    ],
)
def test_the_likeliest_written_copy_is_read(files):
    assert number(Sheet.among(files).get("a")) == 1


@pytest.mark.parametrize("text", ["35/5,686", "35/5.686"])
def test_thousands_under_a_fractions_bar_are_refused_as_ambiguous(text):
    with pytest.raises(Wrong, match="thousands"):
        number(entry(text))
