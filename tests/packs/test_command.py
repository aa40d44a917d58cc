import csv
import io
import json
import re

import pytest
from django.core.management import CommandError, call_command

from games.kit.catalogue import find_game, game_names
from games.kit.pack_io.archives import zipped
from games.kit.pack_io.export import export_files
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.uploads import check_files
from tests.packs.making import AMBUSH, FILES, NAMED_MILL, edited


def run(*words):
    out = io.StringIO()
    call_command("pack", *map(str, words), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def as_a_german_spreadsheet_saves(content):
    """Numbers lose their zeros and gain a decimal comma, and there is a title."""
    out = io.StringIO()
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    rows = [[f"{int(cell)},0" if re.fullmatch(r"0\d{3}", cell) else f"{cell} " for cell in row] for row in rows]
    csv.writer(out, delimiter=";").writerows([["Meine Werte"], [], [cell.upper() for cell in rows[0]], *rows[1:], []])
    return out.getvalue().encode("utf-16")


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_every_games_export_checks_to_the_shipped_hash_also_when_saved_again(name, tmp_path):
    shipped = find_game(name).shipped_pack
    run("export", name, tmp_path)
    expected = {"hash": shipped.hash, "provenance": shipped.provenance(), "differences": []}
    assert json.loads(run("check", tmp_path, "--json")) == expected
    for path in tmp_path.rglob("*.csv"):
        path.write_bytes(as_a_german_spreadsheet_saves(path.read_bytes()))
    assert json.loads(run("check", tmp_path, "--json")) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_every_game_takes_a_new_scenario_and_exports_it(name):
    game = find_game(name)
    files, first = export_files(game), game.scenarios(game.components())[0].name
    copies = {each.replace(first, "mine"): files[each] for each in files if re.search(rf"/{first}[./-]", each)}
    pack = check_files(game, copies).pack
    added = {each.name for each in game.scenarios(game.components(pack))} & {"mine"}
    assert bool(added) == any(each.startswith("scenarios/") for each in files)
    assert check_files(game, export_files(game, pack, only_changed=True)).pack.hash == pack.hash


def test_a_zip_with_only_the_file_that_differs(tmp_path):
    (tmp_path / "mine.zip").write_bytes(zipped({f"mine/{name}": content for name, content in NAMED_MILL.items()}))
    assert "hexes.csv, 0101, name: (empty) → Mill" in run("check", tmp_path / "mine.zip", "--game", "ambush")


def test_faults_as_json(tmp_path):
    (tmp_path / "pack.toml").write_bytes(FILES["pack.toml"])
    (tmp_path / "units.csv").write_text("Mine\n\nname,side,hex\n\nR1,a,4444\n")
    out = io.StringIO()
    with pytest.raises(CommandError, match=r"units\.csv, row 5, column hex: hex 4444 is not on the map"):
        call_command("pack", "check", str(tmp_path), "--json", stdout=out)
    assert json.loads(out.getvalue())["faults"][0]["row"] == 5


def test_an_export_does_not_write_over_corrections(tmp_path):
    run("export", "ambush", tmp_path)
    run("export", "ambush", tmp_path)
    (tmp_path / "hexes.csv").write_bytes(NAMED_MILL["hexes.csv"])
    with pytest.raises(CommandError, match="would write over"):
        run("export", "ambush", tmp_path)
    assert b"Mill" in (tmp_path / "hexes.csv").read_bytes()


def test_nothing_to_check_is_refused(tmp_path):
    with pytest.raises(CommandError, match="no such folder"):
        run("check", tmp_path / "missing")
    with pytest.raises(CommandError, match=r"no \.csv or \.toml file"):
        run("check", tmp_path)
    run("export", "ambush", tmp_path)
    with pytest.raises(CommandError, match="for ambush, not for open-table"):
        run("check", tmp_path, "--game", "open-table")


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (edited("hexes.csv", "0102,clear", "0102,claer"), 'row 3, column terrain: "claer" is not in the legend'),
        (edited("hexes.csv", "0102,clear", "0101,clear"), "row 3, column hex: 0101 is listed twice"),
        ({"hexsides.csv": b"hex,neighbour,features\n101,103,village"}, "row 2, column neighbour: 0103 is not next to"),
        (edited("map.toml", "#ebe6c8", "url(x)"), r"key legend\.clear: .* is not a colour"),
        ({"labels.csv": b"text,hex,angle\nHeath,0101,5000"}, "row 2, column angle: numbers here may go up to 999"),
        (edited("map.toml", '"Clear"', r'"Cl\u0000ear"'), "key legend: .* has a control character"),
        ({"hexes.csv": b"hex,terrain,features,name"}, "a map has 1 to"),
    ],
)
def test_files_that_contradict_each_other(files, fault):
    with pytest.raises(BadPack, match=fault):
        check_files(AMBUSH, files)


def test_a_row_pasted_twice_is_noted():
    (note,) = check_files(AMBUSH, edited("units.csv", "R2,", "R1,")).notes
    assert str(note) == 'units.csv, row 3, column name: an earlier row is for "R1" too'
