import io
import zipfile
from datetime import date

import openpyxl
import pytest

from games.kit.errors import Refused
from games.kit.pack_io import workbook
from games.kit.pack_io.archives import zipped
from games.kit.pack_io.workbook import read_workbook

SHEET = "xl/worksheets/sheet1.xml"


def saved(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.create_sheet("Secret").sheet_state = "hidden"
    book.save(out)
    return out.getvalue()


def changed(old, new):
    with zipfile.ZipFile(io.BytesIO(saved(["a"], ["b"]))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert old in files[SHEET]
    return zipped(files | {SHEET: files[SHEET].replace(old, new)})


def test_visible_sheets_come_as_text_with_their_row_numbers():
    content = saved(["Łukasz", 2.0, 0.5, None], [], [None, date(2027, 3, 1)], [None])
    assert read_workbook(content) == {"Sheet": [["Łukasz", "2", "0.5"], [], ["", "2027-03-01 00:00:00"]]}


def test_a_wrongly_stated_size_loses_no_row():
    assert read_workbook(changed(b'ref="A1:A2"', b'ref="A1:A1"')) == {"Sheet": [["a"], ["b"]]}


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "aaaa">]><worksheet', "cannot be read"),
        (b"</sheetData>", b"", "cannot be read"),
        (b"<sheetData>", b"<sheetData>" + b" " * 200_000, "may unpack to"),
        (b'<row r="2"', b'<row r="99999999999"', "cells at most"),
        (b'r="A2"', b'r="ZZZ2"', "cells at most"),
    ],
    ids=["entity", "cut", "large", "far row", "far column"],
)
def test_bombs_and_damage_are_refused(monkeypatch, old, new, why):
    monkeypatch.setattr(workbook, "MOST_CELLS", 1000)
    with pytest.raises(Refused, match=why):
        read_workbook(changed(old, new), most_unpacked=100_000)


@pytest.mark.parametrize("content", [b"\xd0\xcf\x11\xe0 old", zipped({"content.xml": b""})], ids=["xls", "ods"])
def test_other_formats_are_refused_with_a_way_out(content):
    with pytest.raises(Refused, match="Save it as"):
        read_workbook(content)
