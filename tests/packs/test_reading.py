"""A pack's files, as people and their spreadsheets save them."""

import csv
import io
import unicodedata
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Meta

from games.kit.board import MAP_FILES
from games.kit.fields import Hex
from games.kit.pack_io.cells import tidy
from games.kit.pack_io.differences import differences
from games.kit.pack_io.files import BadPack, PackReader, read_files
from games.kit.pack_io.tables import write_table
from games.kit.packs import Row


class Counter(Row):
    name: str
    kind: Literal["tank", "infantry"]
    attack: Annotated[int, Meta(le=2000)]
    hex: Hex | None = None
    elite: bool = False
    odds: str = ""
    route: list[Hex] = []
    ranges: list[int] = []


class Raid(Row):
    title: str
    turns: int
    points: dict[str, int] = {}


SCHEMA = {"units.csv": Counter, "scenarios/*.toml": Raid}
UNITS = """name,kind,attack,hex,elite,odds,route,ranges,provenance
1/11,tank,14,0113,yes,2-1,0101 0102,1 200,printed
Fürth,infantry,-2,1738,no,+1,,,reconstructed (printed: name)
Bodø,tank,1200,,no,=1+1,0013,3,example
"""
RAID = 'title = "Überfall"\nturns = 3\n[points]\nfulda = 5\n'
BASE = read_files(SCHEMA, {"units.csv": UNITS.replace("=1", "'=1").encode(), "scenarios/raid.toml": RAID.encode()})
EXPORT = write_table(Counter, BASE.files["units.csv"])


def resaved(change=lambda cell: cell, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([change(cell) for cell in row] for row in csv.reader(io.StringIO(EXPORT)))
    return out.getvalue()


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def faults(content, name="units.csv", base=BASE):
    with pytest.raises(BadPack) as caught:
        read_files(SCHEMA, {name: as_bytes(content)}, base)
    return [str(fault) for fault in caught.value.faults]


def test_an_export_guards_what_a_spreadsheet_would_change():
    assert EXPORT.splitlines()[1:] == [
        "'1/11,tank,14,0113,yes,'2-1,'0101 0102,'1 200,printed",
        "Fürth,infantry,-2,1738,no,'+1,,,reconstructed (printed: name)",
        "Bodø,tank,1200,,no,'=1+1,0013,3,example",
    ]


SAVED = {
    "as exported": EXPORT,
    "semicolons": resaved(delimiter=";"),
    "decimal commas": resaved(lambda cell: {"14": "14,0", "-2": "-2,00"}.get(cell, cell), delimiter=";"),
    "tabs in UTF-16": resaved(delimiter="\t").encode("utf-16"),
    "UTF-16 without a mark": EXPORT.encode("utf-16-be"),
    "UTF-32": EXPORT.encode("utf-32"),
    "byte-order mark": EXPORT.encode("utf-8-sig"),
    "Windows": EXPORT.encode("cp1252"),
    "old Mac": EXPORT.replace("\r\n", "\r").encode("mac_roman"),
    "separate accents": unicodedata.normalize("NFD", EXPORT),
    "capitals": EXPORT.upper(),
    "lower case": EXPORT.lower(),
    "stray spaces": resaved(lambda cell: f" {cell}\xa0 "),
    "all in quotes": resaved(quoting=csv.QUOTE_ALL),
    "empty rows": EXPORT.replace("\r\n", "\r\n\r\n,,,,\r\n"),
    "a title": "sep=,\nMy counters; name and all\n\n" + EXPORT,
    "zeros dropped": EXPORT.replace("0113", "113").replace("0013", "13"),
    "guards dropped": EXPORT.replace("'", ""),
    "guards as formulas": EXPORT.replace("'1/11", '"=""1/11"""'),
    "a spreadsheet's truth": EXPORT.replace(",yes,", ",TRUE,").replace(",no,", ",FALSCH,"),
    "other numerals": EXPORT.replace(",14,", ",１４,").replace(",-2,", ",−2,").replace("1200", "1.200E+03"),
    "a hex with an exponent": EXPORT.replace("1738", "1.738E+03"),
    "a column of remarks": EXPORT.replace("\r\n", ",remarks\r\n"),
    "columns reversed": "\n".join(",".join(line.split(",")[::-1]) for line in EXPORT.splitlines()),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_saved_again_has_the_same_hash(way):
    assert read_files(SCHEMA, {"units.csv": as_bytes(SAVED[way])}, BASE).hash == BASE.hash


@pytest.mark.parametrize(
    "name",
    [
        "Units.CSV",
        "my pack/units.csv",
        "units (1).csv",
        "units - units.csv",
        "Copy of my pack - units (2).csv",
        "units - Sheet1.csv",
        "units copy.csv",
        "units.csv.csv",
        "units.txt",
        "Book1.csv",
    ],
)
def test_a_file_is_known_under_a_changed_name(name):
    pack = read_files(SCHEMA, {name: EXPORT.replace(",14,", ",15,").encode(), "__MACOSX/._units.csv": b"\0"}, BASE)
    assert list(map(str, differences(BASE, pack))) == ["units.csv, 1/11, attack: 14 → 15"]


@pytest.mark.parametrize(
    "date",
    ["11-Jan", "Jan-11", "01. Nov", "1-févr.", "01/11/26", "1/11/2026", "2026-01-11", "46033", "1月11日", "01/11"],
)
def test_a_name_that_became_a_date_is_refused_with_the_cause(date):
    (fault,) = faults(EXPORT.replace("'1/11", date))
    assert fault.startswith(f'units.csv, row 2, column name: "{date}" looks like a date')
    assert "such as 1/11" in fault


def test_an_apostrophe_vouches_for_a_value_that_looks_like_a_date():
    pack = read_files(SCHEMA, {"units.csv": EXPORT.replace("'1/11", "'11-Jan").encode()}, BASE)
    assert pack.files["units.csv"][0].name == "11-Jan"


@pytest.mark.parametrize(
    ("was", "now", "fault"),
    [
        ("'2-1", "2-Jan", 'row 2, column odds: "2-Jan" looks like a date'),
        ("'+1", "1", 'row 3, column odds: "1" looks like "+1" after a spreadsheet took it for a number'),
        ("'=1+1", "#NAME?", 'row 4, column odds: "#NAME?" is a spreadsheet\'s error'),
        ("'=1+1", "=A1", "formulas are never run"),
        ("Bodø", "Bod?", '"Bod?" looks like "Bodø" after saving in an encoding'),
        ("Fürth", "FÃ¼rth", "was opened as another encoding"),
        ("Fürth", "Für\0th", "control character"),
        (",14,", ',"14,5",', 'row 2, column attack: "14,5" has a fraction'),
        ("1200", "1.200", "thousands separator"),
        ("1200", "1.20E+03", "may have been rounded"),
        ("1738", "1.74E+03", "may have been rounded"),
        ("1200", "1e99", "too large"),
        ("1200", "2001", 'row 4, column attack: "2001" does not fit. Expected a whole number <= 2000'),
        ("1200", "", "row 4, column attack: this cell may not be empty"),
        ("example", "example,5", 'row 4: "5" stands under no column'),
        ("Fürth", '"Fürth', "row 3: a quotation mark is never closed"),
        ("infantry", "foot", '"foot" is not one of tank, infantry'),
        ("1738", "17.38", "is not a hex number"),
        ("yes", "perhaps", 'neither "yes" nor "no"'),
        ("example", "guessed", "row 4, column provenance: write one of"),
        ("ranges", "range", "row 1, column range: there is no such column. Did you mean ranges?"),
        ("ranges", "remarks", "row 1, column ranges: this column is missing"),
        ("provenance", "odds", "two columns of this name"),
        ("Bodø", "Total", "row of totals"),
        ("Bodø", "x" * 32_767, "cut this cell off"),
        (EXPORT, "", "the file is empty"),
        (EXPORT, "a,b\n1,2", "no row names its columns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused_with_the_cause(was, now, fault):
    (found,) = faults(EXPORT.replace(was, now))
    assert fault in found


def test_every_fault_is_listed_under_the_row_that_the_spreadsheet_shows():
    found = faults("My counters\n\n" + EXPORT.replace("tank", "tnak").replace("-2,", "two,").replace("1200", "3000"))
    assert [fault.partition(":")[0] for fault in found] == [
        "units.csv, row 4, column kind",
        "units.csv, row 5, column attack",
        "units.csv, row 6, column kind",
        "units.csv, row 6, column attack",
    ]


def test_what_is_assumed_or_passed_over_is_said():
    reader = PackReader(SCHEMA, BASE)
    text = "Title\n" + EXPORT.replace("\r\n", ",mine\r\n").replace("Bodø", "Tromsø")
    assert reader.read({"units.csv": text.encode("cp1252")}).files["units.csv"][2].name == "Tromsø"
    assert [(note.row, note.column) for note in reader.notes] == [(0, ""), (2, ""), (2, "mine")]
    assert '"Tromsø"' in reader.notes[0].reason


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Łukasz Wałęsa", "cp1250"), ("Hélène Muñoz", "cp1252"), ("Bodø", "mac_roman")],
)
def test_a_code_page_is_read_rightly(name, encoding):
    pack = read_files(SCHEMA, {"units.csv": EXPORT.replace("Bodø", name).replace("Fürth", "F").encode(encoding)}, BASE)
    assert pack.files["units.csv"][2].name == name


def test_an_unknown_encoding_or_a_workbook_is_refused():
    garbled = EXPORT.replace("Bodø", "Гвардия").replace("Fürth", "F").encode("cp1251")
    assert "row 4: its encoding is not known" in faults(garbled)[0]
    assert "partly UTF-8" in faults(EXPORT.encode().replace("ø".encode(), "ø".encode("cp1252")))[0]
    assert "workbook" in faults(b"PK\x03\x04 and so on")[0]
    assert "Excel Workbook (.xlsx)" in faults(b"PK\x03\x04", "units.xls")[0]
    assert "this game's files are" in faults("name,colour", "counters.csv")[0]
    assert "this game's files are" in faults(RAID, "scenarios/../../x.toml")[0]


def test_limits():
    assert "100,000 rows at most" in faults("name,kind,attack\n" + "a,tank,1\n" * 100_001, base=None)[0]
    assert "16 MB at most" in faults(b" " * 16_000_001)[0]
    assert "only the first 500" in faults("name,kind,attack\n" + "a,b,c\n" * 50_000, base=None)[-1]
    assert "not valid TOML" in faults("title = " + "[" * 5000, "raid.toml")[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_toml_is_read_in_the_same_encodings(encoding):
    assert read_files(SCHEMA, {"raid.toml": RAID.replace("\n", "\r\n").encode(encoding)}, BASE).hash == BASE.hash


def test_toml_faults_name_their_line_and_key():
    assert faults('titel = "x"\nturns = "many"', "scenarios/new.toml") == [
        "scenarios/new.toml, line 1, key titel: there is no such key. Did you mean title?",
        "scenarios/new.toml, key title: this key is missing",
        'scenarios/new.toml, line 2, key turns: "many" does not fit. Expected a whole number, got text in quotes',
    ]
    assert "line 2: it is not valid TOML" in faults("turns = 3\ntitle = “Raid”", "raid.toml")[0]


def test_differences_name_each_changed_added_and_removed_value():
    header, first, second, _ = EXPORT.splitlines()
    units = "\n".join([header, second.replace("1738", ""), first, "Alta,tank,3"])
    files = {"units.csv": units, "raid.toml": RAID.replace("5", "6"), "scenarios/new.toml": 'title = "N"\nturns = 1'}
    found = differences(BASE, read_files(SCHEMA, {name: text.encode() for name, text in files.items()}, BASE))
    assert [str(each).partition(";")[0] for each in found] == [
        "scenarios/raid.toml, points.fulda: 5 → 6",
        "scenarios/new.toml, title: added N",
        "scenarios/new.toml, turns: added 1",
        "scenarios/new.toml, points: added {}",
        "units.csv, Fürth, hex: 1738 → (empty)",
        "units.csv, Alta: added name Alta",
        "units.csv, Bodø: removed name Bodø",
        "units.csv: the rows' order → another order",
        "scenarios/new.toml, provenance: added reconstructed",
    ]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("'’=+-@\",;1209/.:()aEü Jan#", min_size=1, max_size=8).map(tidy).filter(bool))
def test_any_text_comes_back_from_an_export_and_is_no_formula_in_it(text):
    rows = [Counter(text, "tank", 1)]
    written = write_table(Counter, rows)
    assert next(csv.reader(written.splitlines()[1:]))[0][0] not in "=+-@"
    assert read_files(SCHEMA, {"units.csv": written.encode()}).files["units.csv"] == rows


def test_a_default_spelt_out_hashes_like_one_left_out():
    brief = {"hexes.csv": "hex,terrain\n0101,clear", "map.toml": 'legend.clear = {label = "Clear"}'}
    spelt_out = {
        "hexes.csv": "hex,terrain,provenance\n0101,clear,reconstructed",
        "map.toml": 'legend.clear = {label = "Clear", colour = "#888888"}\nprovenance = "reconstructed"',
    }
    one, another = ({name: text.encode() for name, text in files.items()} for files in (brief, spelt_out))
    assert read_files(MAP_FILES, one).hash == read_files(MAP_FILES, another).hash
