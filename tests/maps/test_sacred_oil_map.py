import pytest

from tests.maps.shipped import board_of, having, hexes_on, on_edge, places, reached, reached_by, sides_with

NATIONS = {"iran", "iraq", "ussr", "afghanistan", "kuwait", "saudi", "bahrain", "qatar", "uae", "oman"}
ISLANDS = {"Bahrain", "Kharg", "Qeshm", "Kish", "Lavan", "Abu Musa"}
SOVIET_SOURCES = {"I6001", "I6510", "I6609"}


@pytest.fixture
def board():
    return board_of("sacred_oil")


def is_land(board, name):
    return board.terrain[name] not in ("sea", "lake")


def test_the_six_sheets_join_up(board):
    assert {name[0] for name in board.hexes} == set("IJKLMN")
    assert len(reached(board, "I4030", lambda *_: True)) == len(board.hexes) == 16_764


def test_tehran_is_where_the_example_puts_it(board):
    assert board.hexes["I4030"].name == "Tehran"
    assert board.hexes["I4030"].provenance_of("name") == "example"
    assert {"city", "airfield", "iran"} <= board.features["I4030"]


def test_the_rulebooks_other_hexes_are_land(board):
    assert all(is_land(board, name) for name in ("K1005", "K2144", "K3116", "K3215", "K3216", "I2010"))


def test_land_has_one_nation_and_water_has_nothing(board):
    for name in board.hexes:
        assert len(board.features[name] & NATIONS) == 1 if is_land(board, name) else not board.features[name], name
    assert all(is_land(board, row.hex) and is_land(board, row.neighbour) for row in board.hexsides)


@pytest.mark.parametrize(
    ("nation", "towns"),
    [
        ("iran", ["Abadan", "Khorramshahr", "Jolfa", "Astara", "Mashhad", "Chabahar", "Kharg"]),
        ("iraq", ["Baghdad", "Basra", "Faw", "Umm Qasr"]),
        ("ussr", ["Ashkhabad", "Lenkoran", "Kushka"]),
        ("saudi", ["Riyadh", "Jubail", "Dhahran", "Khafji"]),
        ("uae", ["Abu Dhabi", "Dubai", "Fujairah"]),
        ("oman", ["Muscat", "Khasab"]),
    ],
)
def test_towns_are_in_their_own_countries(board, nation, towns):
    assert {places(board)[town] for town in towns} <= having(board, nation)


def test_the_soviet_supply_hexes_are_soviet_roads_by_the_edge(board):
    assert having(board, "ussr") & hexes_on(board, "road") >= SOVIET_SOURCES
    assert on_edge(board, "I6001")
    assert on_edge(board, "I6609")
    assert "I6510" in board.grid.neighbours("I6609")


def test_one_road_net_joins_every_mainland_place(board):
    net = reached_by(board, "I4030", "road")
    assert net == hexes_on(board, "road")
    assert {town for town, name in places(board).items() if name not in net} == ISLANDS


def test_irans_railways_meet_at_tehran(board):
    ends = ("Jolfa", "Gorgan", "Mashhad", "Kerman", "Isfahan", "Khorramshahr", "Bandar Khomeini")
    assert {places(board)[town] for town in ends} | {"I0101"} <= reached_by(board, "I4030", "rail")


def test_ships_reach_every_gulf_port_from_the_ocean(board):
    afloat = reached(board, "N6630", lambda _, there: board.terrain[there] == "sea" or "coast" in board.features[there])
    assert having(board, "port") <= having(board, "coast")
    assert having(board, "port") - afloat == {places(board)["Anzali"]}


def test_the_strait_of_hormuz_is_open_sea(board):
    sea = reached(board, "N6630", lambda _, there: board.terrain[there] == "sea")
    assert sea & set(board.grid.neighbours(places(board)["Kharg"]))


def test_no_one_walks_to_an_island(board):
    mainland = reached(board, "I4030", lambda _, there: is_land(board, there))
    assert {town for town in ISLANDS if places(board)[town] in mainland} == set()


def test_baghdad_cannot_be_reached_from_arabia_without_crossing_a_major_river(board):
    def dry(here, there):
        return is_land(board, there) and "major-river" not in board.between(here, there)

    arabia = reached(board, places(board)["Riyadh"], dry)
    assert {places(board)[town] for town in ("Kuwait", "Basra", "Najaf")} <= arabia
    assert not {places(board)[town] for town in ("Baghdad", "Khorramshahr", "Abadan", "Ahvaz")} & arabia


def test_no_road_or_railway_crosses_an_alpine_hexside(board):
    assert sides_with(board, "alpine")
    assert not set(sides_with(board, "alpine")) & set(sides_with(board, "road", "rail"))
