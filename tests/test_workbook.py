import io
from datetime import date, datetime

import openpyxl
import pytest

from treegrade import tables
from treegrade.tables import TableError, has_column, parse_table

MARKS = [["id", "mark"], ["Zoë; Ada, B", 1.125]]


def saved(form="General", **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if form != "General":
            sheet["B2"].number_format = form
    book.save(file)
    return file.getvalue()


def read(data):
    return parse_table(data, "marks.xlsx", has_column("id"))


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (20261234567.0, "General", "20261234567"),
        ("007", "@", "007"),
        (7, "00000", "00007"),
        (123456, "000", "123456"),
        (1234, '"S0"00\\-000', "S001-234"),
        (0, "General", "0"),
        (0.1 + 0.2, "General", "0.3"),
        (7.25, "0", "7.25"),
        (0.07, "0%", "7%"),
        (True, "General", "TRUE"),
        (date(2026, 3, 1), "DD/MM/YYYY", "2026-03-01"),
        (datetime(2026, 3, 1), "m/d/yy h:mm", "2026-03-01 00:00:00"),
        (datetime(2026, 3, 1, 23, 59), "m/d/yy h:mm", "2026-03-01 23:59:00"),
        ("#N/A", "General", "#N/A"),
        ("=1+1", "General", "=1+1"),
        (None, "0.0", ""),
    ],
)
def test_a_cell_reads_as_in_a_csv_file(value, form, shown):
    assert read(saved(form, one=[["id", "mark"], ["ada", value]])).rows[0].cells == ("ada", shown)


def test_the_table_may_follow_notes_and_is_written_back_as_csv():
    table = read(saved(notes=[["Marked in March"]], marks=MARKS))
    assert table.numbers(1) == [1.125]
    assert table.rewritten({(table.rows[0], 1): 2.5}) == 'id,mark\r\n"Zoë; Ada, B",2.5\r\n'.encode()


@pytest.mark.parametrize("more", [MARKS, [["bo", 2]], [["id"], ["bo"]]])
def test_a_second_table_is_never_passed_over(more):
    with pytest.raises(TableError, match="several worksheets: 'first', 'second'"):
        read(saved(first=MARKS, second=more))


@pytest.mark.parametrize("rows", [[["x" * 30_000]] * 40, [{"XFD": 1}] * 70], ids=["long text", "far cells"])
def test_the_limit_holds_after_unpacking(monkeypatch, rows):
    monkeypatch.setattr(tables, "MAX_MB", 1)
    with pytest.raises(TableError, match="unpacks to more than 1 MB"):
        read(saved(one=rows))


def test_an_empty_workbook():
    with pytest.raises(TableError, match="is empty"):
        read(saved())
