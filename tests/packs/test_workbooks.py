"""A pack as one workbook, charts with one result to a cell, and files that hold only some rows."""

import datetime
import io
import json
from pathlib import Path

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from games.kit.catalogue import find_game, game_names
from games.kit.pack_io.archives import zipped
from games.kit.pack_io.export import export_files, export_workbook
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import files_in, files_of
from games.kit.pack_io.pack_workbook import write_workbook
from games.kit.pack_io.sheets import sheet_of
from games.kit.pack_io.tables import write_records
from games.kit.pack_io.uploads import check_files
from tests.packs.making import AMBUSH, FILES, edited, pack_with

FIFTH = find_game("fifth-corps")
SAVED = Path(__file__).with_name("saved")
AWKWARD = ["1/11", "2-1", "=1+1", "0013", "'s-Graven", "'1", "#N/A", "TRUE", "11-Jan", "Bodø; 1,5"]


def awkward_pack():
    names = "".join(
        f'"\'{name}",0101\n' if name[0] != "B" and "s-" not in name else f'"{name}",0101\n' for name in AWKWARD
    )
    return pack_with({"labels.csv": f"text,hex\n{names}".encode()} | edited("map.toml", '"Clear"', '" 1-2 "'))


def book_of(game, *names):
    sheets = {name: sheet_of(game, game.shipped_pack, name) for name in names}
    return openpyxl.load_workbook(io.BytesIO(write_workbook({"game": game.name}, sheets)))


def checked(game, book, name="mine.xlsx"):
    book.save(out := io.BytesIO())
    return check_files(game, files_of(name, out.getvalue()))


def said(result):
    return [str(each) for each in result.differences]


def lines_of(name):
    return export_files(FIFTH)[name].decode("utf-8-sig").splitlines()


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_every_games_workbook_comes_back_with_its_hash(name, tmp_path):
    game, path, out = find_game(name), str(tmp_path / "pack.xlsx"), io.StringIO()
    call_command("pack", "export", name, path, stdout=io.StringIO())
    assert len(files_in(Path(path))) == len(game.shipped_pack.files) + 1
    call_command("pack", "check", path, "--json", stdout=out)
    assert json.loads(out.getvalue())["hash"] == game.shipped_pack.hash
    with pytest.raises(CommandError, match="would write over"):
        call_command("pack", "export", name, path)


def test_text_stays_text_also_through_libreoffice():
    pack = awkward_pack()
    assert [row.text for row in pack.files["labels.csv"]] == AWKWARD
    content = export_workbook(AMBUSH, pack)
    cells = openpyxl.load_workbook(io.BytesIO(content))["labels"]["A"]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert cells[1].value == "1/11"
    for upload in (content, zipped({"in/a.xlsx": content})):
        assert check_files(AMBUSH, files_of("download", upload)).pack.hash == pack.hash
    for name in ("libreoffice-ambush.xlsx", "libreoffice-ambush.ods"):
        assert check_files(AMBUSH, files_in(SAVED / name)).pack.hash == pack.hash


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ('<t:table-row t:number-rows-repeated="999999999"><t:table-cell o:value="1"/></t:table-row>', "cells at most"),
        ("<t:table-row>", "is damaged"),
    ],
)
def test_an_ods_file_beyond_the_limits_is_refused(rows, fault):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    content = f'<t:table xmlns:t="{space}:table:1.0" xmlns:o="{space}:office:1.0">{rows}</t:table>'
    with pytest.raises(BadPack, match=fault):
        files_of("a.ods", zipped({"mimetype": b"", "content.xml": content.encode()}))


def test_a_chart_that_libreoffice_saved_differs_in_one_cell():
    result = check_files(FIFTH, files_in(SAVED / "libreoffice-results.xlsx"))
    assert (said(result), result.notes) == (["results.csv, 1 0, column 2: 1/1 → 2/3"], [])


def test_a_chart_has_one_result_to_a_cell_under_its_headings():
    game = find_game("second-fleet")
    book = book_of(game, "combat.csv", "charts.toml")
    assert [cell.value for cell in book["combat"][1]][:5] == ["table", "roll", "1-2", "3-5", "6-8"]
    book["combat"]["E2"] = 1
    next(row for row in book["charts.toml"] if row[0].value == "weather.2")[1].value = "storm"
    assert said(checked(game, book)) == [
        "charts.toml, weather.2, die 0: clear → storm",
        "combat.csv, attack -7, value 6-8: 0 → 1",
    ]


def test_a_table_of_runs_has_a_cell_for_each_roll():
    game = find_game("sacred-oil")
    sheet = sheet_of(game, game.shipped_pack, "tables/ground-combat.csv")
    assert sheet.rows[0][2:7] == ["A1", "A1", "A1", "C", "C"]
    sheet.rows[0][5] = "A1"
    result = check_files(game, {"Oil - ground-combat.csv": write_records([sheet.header, *sheet.rows]).encode()})
    assert result.pack.files["tables/ground-combat.csv"][0].results == ["4:A1", "8:C", "20:D"]
    assert said(result) == ["tables/ground-combat.csv, combat-1-2 -10, die 4: C → A1"]


@pytest.mark.parametrize(
    ("value", "fault"),
    [(None, "under 2 is empty"), (3, "must be attacker/defender"), (datetime.date(2026, 1, 2), "looks like a date")],
)
def test_a_wrong_result_is_refused_under_its_row(value, fault):
    book = book_of(FIFTH, "results.csv")
    cell = book["results"].cell(book["results"].max_row, 5)
    cell.value, cell.number_format = value, "yyyy-mm-dd" if isinstance(value, datetime.date) else "General"
    with pytest.raises(BadPack, match=f"results.csv, row {cell.row}.*{fault}"):
        checked(FIFTH, book)


def test_sheets_may_be_hidden_renamed_copied_or_the_owners_own():
    raid = "scenarios/rhein-main-raid"
    book = book_of(FIFTH, "counters.csv", "weapons.csv", f"{raid}.csv", f"{raid}.toml")
    book["counters"]["G2"], book["weapons"]["C2"] = 9, 16
    book["counters"].sheet_state, book["weapons"].title = "hidden", "Sheet1"
    book.copy_worksheet(book["rhein-main-raid"]).title = "Mine"
    book.copy_worksheet(book["rhein-main-raid.toml"]).title = "Mine.toml"
    book.create_sheet("Notes").append(["Ask about the name of 29/20G"])
    result = checked(FIFTH, book)
    assert said(result)[:2] == ["counters.csv, 29/20G, attack: 8 → 9", "weapons.csv, bomb-100kt a, soft: 15 → 16"]
    assert result.pack.files["scenarios/mine.csv"] == FIFTH.shipped_pack.files[f"{raid}.csv"]
    assert result.pack.files["scenarios/mine.toml"] == FIFTH.shipped_pack.files[f"{raid}.toml"]
    assert "mine.xlsx/Notes.csv: this is none of the game's tables, and is not read" in map(str, result.notes)


@pytest.mark.parametrize("manifest", [b"", b'game = "fifth-corps"', export_files(FIFTH)["pack.toml"]])
@pytest.mark.parametrize("unchanged", [0, 2])
def test_a_file_of_changed_rows_leaves_the_others(manifest, unchanged):
    header, first, *others = lines_of("counters.csv")
    text = "\n".join([header, *others[:unchanged], first.replace(",8,12,", ",9,12,")])
    result = check_files(FIFTH, {"counters - counters.csv": text.encode(), "pack.toml": manifest})
    assert said(result) == ["counters.csv, 29/20G, attack: 8 → 9"]
    assert "read as changed rows only" in str(result.notes[0])


def test_a_few_rows_may_have_only_the_changed_columns():
    result = check_files(FIFTH, {"counters.csv": b"Name;Attack\n29/20g;9\n576/20G;11\n"})
    assert said(result) == ["counters.csv, 29/20G, attack: 8 → 9"]
    with pytest.raises(BadPack, match=r"row 2.*a new row needs every column"):
        check_files(FIFTH, {"counters.csv": b"name,attack\nGuards,9"})


def test_one_changed_hexside_does_not_take_out_the_rest():
    header, first, *others = lines_of("hexsides.csv")
    files = {"hexsides.csv": f"{header}\n{first.replace('road', 'autobahn')}".encode()}
    assert said(check_files(FIFTH, files)) == ["hexsides.csv, 0101 0102, features: road → autobahn"]
    short = check_files(FIFTH, files, rows="all")
    assert f"goes from {len(others) + 1:,} rows to 1" in str(short.notes[0])
    for again in (export_files(FIFTH, short.pack, only_changed=True), files | {"pack.toml": b'game = "fifth-corps"'}):
        assert check_files(FIFTH, again).pack.hash == short.pack.hash


def test_a_file_that_lacks_a_row_or_two_takes_them_out():
    result = check_files(AMBUSH, {"units.csv": b"\n".join(FILES["units.csv"].splitlines()[:-1])})
    assert [each.now for each in result.differences] == [None]
    assert "read as the whole table" in str(result.notes[0])


def test_a_fault_among_changed_rows_has_its_own_row_number():
    with pytest.raises(BadPack, match=r"^hexes.csv, row 2, column terrain"):
        check_files(AMBUSH, {"hexes.csv": b"hex,terrain,features,name\n0505,lava,,"})


def test_a_workbook_with_endless_markup_is_refused_before_it_is_parsed():
    endless = {"[Content_Types].xml": b"<Types/>", "xl/styles.xml": b"<xf/>" * 300_000}
    with pytest.raises(BadPack, match="too much besides its values"):
        files_of("a.xlsx", zipped(endless))
