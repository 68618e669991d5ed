import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treegrade.tables import TableError, has_column, parse_table, read_table

CLEAN = "name,mark,group\nAda,1.5,a\nBo,20,b\n"
SAVED = {
    "semicolons": "name;mark;group\r\nAda;1,5;a\r\nBo;20;b\r\n",
    "tabs": "name\tmark\tgroup\nAda\t1,5\ta\nBo\t20\tb",
    "quoted": '\ufeff"name","mark","group"\r"Ada","1,5","a"\r"Bo","20","b"\r',
    "sep line": "\ufeffsep=|\nname|mark|group\nAda|1.5|a\nBo|20|b\n",
    "title": "Marks, autumn\n\n" + CLEAN,
    "padded": "Marks;;;;;\n;;;;;\n;name;;mark;group;\n;Ada;;1,5;a;\n;;;;;\n;Bo;;20;b;\n\n",
    "spaces": 'name , mark , group\n "Ada" , 1.5 ,\u00a0a\nBo , \uff12\uff10 , b \n',
}


def table(text, *args):
    return parse_table(text.encode(), "marks.csv", *args)


@pytest.mark.parametrize("is_header", [None, has_column("MARK")])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_saved_file_reads_as_a_clean_one(text, is_header):
    read = table(text, is_header)
    assert read.names == ("name", "mark", "group")
    assert [row.cells[::2] for row in read.rows] == [("Ada", "a"), ("Bo", "b")]
    assert read.numbers(read.column("Mark")) == [1.5, 20]


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_writing_back_changes_only_the_cell(text):
    read = table(text)
    assert read.rewritten({}) == text.encode()
    expected = text.replace("1,5", "7,25").replace(" 1.5 ", "1.5").replace("1.5", "7.25")
    assert read.rewritten({(read.rows[0], 1): 7.25}) == expected.encode()


@pytest.mark.parametrize(("encoding", "output_encoding"), [("cp1252", "cp1252"), ("utf-16", "utf-8")])
def test_any_usual_encoding_is_read_and_written_back(encoding, output_encoding):
    text = "name\tmark\r\nZoë O\u2019Šea\t1\r\n"
    read = parse_table(text.encode(encoding), "marks.csv")
    assert read.rewritten({(read.rows[0], 1): 2}) == text.replace("1", "2").encode(output_encoding)


def test_writing_fills_short_rows():
    read = table("id,mark,note\n1\n2,3,x\n", has_column("id"))
    first, second = read.rows
    changes = {(first, 2): 0.5, (second, 1): -2}
    assert read.rewritten(changes) == b"id,mark,note\n1,,0.5\n2,-2,x\n"


def test_lines_count_skipped_rows_and_breaks_inside_cells():
    assert [row.line for row in table('sep=,\nTitle\na,b\n"x\r\ny",1\n\nz,2\n').rows] == [4, 7]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["1.234,5", "1 234", "1,5E-1", "\u22122", ""], [1234.5, 1234, 0.15, -2, None]),
        (["1,234.5", "1,234,567"], [1234.5, 1234567]),
    ],
)
def test_numbers(cells, numbers):
    assert table("id;n\n" + "".join(f"x;{cell}\n" for cell in cells), has_column("n")).numbers(1) == numbers


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'a,b\nx,"1,234"\n', "line 2: '1,234' in column 'b' can be read in two ways. Write 1234 or 1,2340"),
        (b"a;b\nx;0,5\nx;1.234\n", "line 3: '1.234' .* two ways"),
        (b"a,b\nx,nan\n", "line 2: 'nan' in column 'b' is not a number"),
        (b"a,b\nx,1e999\n", "too large"),
        (b"a,b\nx,1\nx,1,5\n", "line 3: it has 3 cells, but the header on line 1 has 2"),
        (b'a,b\n"x,1\ny,2\n', "line 2: a quotation mark is never closed"),
        (b"a,b\n\0\0", "is not text"),
        (b"PK\x03\x04", "no .xlsx workbook. Save it"),
        (b"\xd0\xcf\x11\xe0", "no .xlsx workbook. Save it"),
        (b"a,b,B\nx,1,2\n", "2 columns are named 'b'"),
        (b"a,c\nx,1\n", "no column is named 'b'. The columns are 'a', 'c'"),
        (b"c,d\n1,2\n", "no header row with an a"),
        (b"\n,,\n", "is empty"),
    ],
)
def test_a_refusal_names_the_cause(data, message):
    with pytest.raises(TableError, match=message):
        read = parse_table(data, "marks.csv", has_column("a"), "an a")
        read.numbers(read.column("b"))


def test_a_missing_file(tmp_path):
    with pytest.raises(TableError, match="cannot be read"):
        read_table(tmp_path / "none.csv")


CELL = st.text('ab1,;\t"\r\n ', max_size=5).map(lambda text: f"x{text}".strip())


@given(st.lists(st.tuples(CELL, CELL, CELL), max_size=4), st.sampled_from(",;\t"))
def test_it_reads_what_the_csv_module_writes(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "p", "q"), *rows])
    assert [row.cells for row in table(file.getvalue(), has_column("id")).rows] == rows
