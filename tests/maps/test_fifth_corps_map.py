import pytest

from tests.maps.shipped import board_of, having, hexes_on, on_edge, places, reached, reached_by, sides_with

SCENARIO_HEXES = {
    "0340": "Bad Kissingen",
    "0613": "Darmstadt",
    "1019": "Hanau",
    "1020": "Erlensee",
    "1114": "Rhein-Main Air Base",
    "1125": "Gelnhausen",
    "1306": "Finthen Airfield",
    "1316": "Eckenheim",
    "1317": "Bergen",
    "1409": "Wiesbaden Airfield",
    "1509": "Wiesbaden",
    "1637": "Johannesberg",
    "1737": "Sickels",
    "1738": "Fulda",
    "1819": "Friedberg",
    "2220": "Butzbach",
    "2508": "Diez",
    "2621": "Giessen",
    "2641": "Bad Hersfeld",
    "2718": "Wetzlar",
    "2901": "Koblenz",
    "3340": "Homberg",
    "3513": "Siegerland Airfield",
    "3737": "Fritzlar",
}


@pytest.fixture
def board():
    return board_of("fifth_corps")


def exits(board, keep):
    return [name for name in having(board, "exit-road", "exit-autobahn") if keep(int(name[:2]), int(name[2:]))]


def test_the_map_is_39_rows_of_48_hexes(board):
    assert set(board.hexes) == {f"{a:02}{b:02}" for a in range(1, 40) for b in range(1, 49)}


def test_the_scenarios_hexes_are_named_and_open_to_nato(board):
    assert {name: board.hexes[name].name for name in SCENARIO_HEXES} == SCENARIO_HEXES
    assert not set(SCENARIO_HEXES) & having(board, "east")
    assert {board.terrain[name] for name in SCENARIO_HEXES} <= {"flat", "broken"}


def test_only_the_three_places_that_the_rulebook_names_are_printed(board):
    printed = {name for name, row in board.hexes.items() if row.provenance_of("name") == "printed"}
    assert printed == {"1114", "1409", "2621"}


def test_helicopter_bases_and_airfield_objectives_are_airfields(board):
    assert {"1114", "1306", "1409", "1737", "3513", "3737"} <= having(board, "airfield")


def test_one_road_net_joins_every_exit_and_settlement(board):
    net = reached_by(board, "1738", "road", "autobahn")
    assert net == hexes_on(board, "road", "autobahn")
    assert having(board, "exit-road", "exit-autobahn", "town", "city") <= net


def test_exits_are_on_the_edge_and_on_their_kind_of_road(board):
    assert all(on_edge(board, name) for name in having(board, "exit-road", "exit-autobahn"))
    assert having(board, "exit-autobahn") <= hexes_on(board, "autobahn")


def test_the_autobahn_runs_from_the_border_to_frankfurt_and_on_to_3901(board):
    assert {"2648", "1114", "1409", "3001", "3901"} <= reached_by(board, "1215", "autobahn")
    assert "exit-autobahn" in board.features["3901"]


def test_every_edge_that_the_scenarios_use_has_several_roads(board):
    assert len(exits(board, lambda a, b: b == 48 and a > 23)) >= 4
    assert len(exits(board, lambda a, b: b == 48 and a < 23)) >= 4
    assert len(exits(board, lambda a, b: a == 39 and b < 22)) >= 4
    assert len(exits(board, lambda a, b: b == 1 and a < 39)) >= 4
    assert len(exits(board, lambda a, b: a == 1 and b < 11)) >= 4


def test_roads_leave_the_fulda_scenario_westwards_on_both_sides_of_2026(board):
    pairs = [sorted(pair, key=lambda name: name[2:]) for pair in sides_with(board, "road", "autobahn")]
    rows = {int(east[:2]) for west, east in pairs if (west[2:], east[2:]) == ("25", "26")}
    assert len([row for row in rows if row > 20]) >= 3
    assert len([row for row in rows if row < 20]) >= 3


def test_a_bridge_is_exactly_where_a_way_crosses_a_river(board):
    crossings = set(sides_with(board, "river")) & set(sides_with(board, "road", "autobahn", "access"))
    assert set(sides_with(board, "bridge")) == crossings


def test_the_rhine_and_the_main_cannot_be_walked_round(board):
    def bank(name):
        return reached(board, name, lambda here, there: "river" not in board.between(here, there))

    at = places(board)
    assert {at["Worms"], at["Bingen"], "1306"} <= bank(at["Mainz"])
    assert {at["Offenbach"], at["Rüsselsheim"], "1114"} <= bank(at["Darmstadt"])
    assert not {at["Wiesbaden"], at["Darmstadt"]} & bank(at["Mainz"])
    assert not {at["Frankfurt"], at["Hanau"], at["Aschaffenburg"]} & bank(at["Darmstadt"])
    assert at["Montabaur"] not in bank(at["Koblenz"])


def test_the_border_encloses_east_germany(board):
    east = having(board, "east")
    rim = {frozenset((name, near)) for name in east for near in board.grid.neighbours(name) if near not in east}
    assert set(map(frozenset, sides_with(board, "border"))) == rim
    assert places(board)["Vacha"] in east
    assert places(board)["Tann"] not in east


def test_woods_and_access_hexsides_are_plentiful(board):
    assert 0.35 < len(having(board, "woods")) / len(board.hexes) < 0.45
    assert len(hexes_on(board, "access", "road", "autobahn")) > 0.75 * len(board.hexes)
    assert not having(board, "woods") & having(board, "city", "town", "airfield")
