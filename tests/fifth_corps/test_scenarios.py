from collections import Counter

import pytest

from games.fifth_corps.position import GAME, position, scenario
from games.fifth_corps.rules.airborne import drop_around
from games.fifth_corps.rules.deployment import with_ready_deployment
from games.fifth_corps.rules.encounters import put
from games.fifth_corps.rules.friction import take_off
from games.fifth_corps.rules.nuclear import Irradiated, stock
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.rules.victory import score, verdict
from games.fifth_corps.state import Phase

RAID, FULDA, CAMPAIGN = "rhein-main-raid", "battle-for-fulda", "fifth-corps"


def sheet(name):
    return GAME.components().theatres[name].sheet


def under(name, *units, **more):
    """A blank map under a scenario's special rules."""
    fields = (
        "air_points chemicals electronic_warfare contaminated_hexes contamination supplied_turns frozen_turns weapons"
    )
    rules = {field: getattr(sheet(name), field) for field in fields.split()}
    return position(*units, sheet=rules | more.pop("sheet", {}), **more)


def at_turn(name, turn, places=None, *options, stage="phase", air="a"):
    """The real map, with NATO in its ready deployment and some units moved or brought on."""

    def change(state):
        ready = {unit: hex for unit, hex in with_ready_deployment(state, {}).items() if unit in state.units}
        for unit, hex in (ready | (places or {})).items():
            put(state, [state.units[unit]], hex)
        state.turn, state.stage, state.phase = turn, stage, Phase()
        state.air.superiority, state.air.points = air, 8

    return scenario(name, *options, change=change)


def arrivals(name, side):
    forces = GAME.components().theatres[name].forces.values()
    counters = GAME.components().counters
    rows = (row for row in forces if counters[row.unit].side == side and row.arrives != "spare")
    return dict(Counter(row.turn if row.arrives == "by-road" else row.arrives for row in rows))


def points(name, *destroyed, held=()):
    state = GAME.opening(name)
    for unit in destroyed:
        take_off(state.units.get(unit) or state.secrets.statics[unit], "destroyed")
        state.units.setdefault(unit, state.secrets.statics.get(unit))
    for unit, hex in zip(state.forces("a", "due"), held, strict=False):
        put(state, [unit], hex)
    return score(state) / 2


def result(name, victory_points):
    state = GAME.opening(name)
    state.exit_points = int(victory_points * 2)
    return verdict(state).verdict.split(" victory")[0]


def edge(name, hexes):
    """Which edges some hexes lie on."""
    west = f"{sheet(name).west:02}"
    edges = {
        "north": lambda h: h[:2] == "39",
        "south": lambda h: h[:2] == "01",
        "east": lambda h: h[2:] == "48",
        "west": lambda h: h[2:] == west,
    }
    return {
        name
        for name, holds in edges.items()
        for hex in hexes
        if holds(hex) and sum(test(hex) for test in edges.values()) == 1
    }


@pytest.mark.rule("fifth-corps", "34.0")
def test_the_raids_forces_and_length():
    assert (arrivals(RAID, "a"), arrivals(RAID, "b")) == ({1: 17}, {1: 14, 2: 3})
    game = scenario(RAID)
    entries = game.state.theatre.entries
    assert (edge(RAID, entries["a"]), edge(RAID, entries["b"])) == ({"east"}, {"north"})
    assert max(entries["b"]) < "3922"
    game.pact("forfeit", "done").nato(f"enter A/1/11C at {entries['b'][0]}")
    assert (game["A/1/11C"].fp, game["A/1/11C"].flipped, game.spent) == (1, False, 0.5)
    game.nato("forfeit", "done")
    assert (game["A/1/11C"].fp, game["A/1/11C"].flipped) == (2, True)
    assert game.end_turn().end_turn().end_turn().table.outcome.winner == "b"


@pytest.mark.rule("fifth-corps", "34.31", "34.32", "34.33", "34.34")
def test_the_raids_chemicals_slow_nato_by_four_then_two_then_nothing():
    units = "T tank 0710", "M armor 0505 fp=1", "N armor 0503 fp=2"
    game = under(RAID, *units, hexes={"0501": "flat exit-road"})
    assert game.breaks("contaminate 0101 0102 0103 0104 0105") == game.breaks("flip T", "contaminate 0101") == "34.31"
    assert game.pact("contaminate 0506 0709 0502 0501", "move T via 0709").spent == 1
    assert game.pact("done").nato("move M via 0506 0505").spent == 6
    assert game.end_turn()["N"].fp == 1
    assert game.breaks("contaminate 0101") == "34.31"
    assert game.pact("pass").nato("move M via 0506 0505").spent == 4
    assert game.end_turn().pact("pass").nato("move M via 0506 0505").spent == 2


@pytest.mark.rule("fifth-corps", "34.41", "34.44")
def test_the_raid_has_no_aircraft_fog_jamming_or_nuclear_weapons():
    game = scenario(RAID, "nuclear")
    assert (game.rolls, game.state.stage, game.state.air.superiority, game.state.air.fog) == ([], "phase", None, False)
    assert under(RAID, "T tank 0505", "M armor 0506", stage="plots").breaks("attack 0506 with T jam") == "18.1"


@pytest.mark.rule("fifth-corps", "34.42", "35.61", "35.62", "36.51")
@pytest.mark.parametrize(
    ("name", "pact", "nato"), [(RAID, "222", "000"), (FULDA, "3322", "0001"), (CAMPAIGN, "332222111", "000000000")]
)
def test_chemical_shifts_by_turn(name, pact, nato):
    state, shifts = GAME.opening(name), {"a": "", "b": ""}
    for turn in range(state.sheet.turns):
        state.turn = turn + 1
        shifts = {side: row + str(state.chemical_shift(side)) for side, row in shifts.items()}
    assert shifts == {"a": pact, "b": nato}


@pytest.mark.rule("fifth-corps", "34.43", "35.4", "36.3")
@pytest.mark.parametrize(
    ("name", "edges"), [(RAID, {"north", "west", "south"}), (FULDA, {"west"}), (CAMPAIGN, {"north", "west", "south"})]
)
def test_each_scenarios_supply(name, edges):
    sources = GAME.components().theatres[name].sources
    assert (edge(name, sources["a"]), edge(name, sources["b"])) == ({"east"}, edges)
    if name == CAMPAIGN:
        assert not [hex for hex in sources["b"] if "3925" <= hex <= "3948" or "0122" <= hex <= "0148"]
    game = under(name, "T tank 1010 fp=2", "G gun 1011 fp=2", turn=sheet(name).turns - 1, then=1).end_turn()
    assert (game["T"].fp, game["G"].fp) == (1, 2)


@pytest.mark.rule("fifth-corps", "34.51", "34.52", "34.53")
def test_the_raids_victory_points():
    assert [points(RAID, held=[hex]) for hex in ("1114", "2621", "1409", "1115")] == [8, 6, 6, 0]
    assert [points(RAID, unit) for unit in ("134/5P", "A/1/11C", "HOW/11", "Air/11", "RAG/20G")] == [1, 0.5, 1, 1, -1]


@pytest.mark.rule("fifth-corps", "34.6", "35.8", "36.8")
@pytest.mark.parametrize(
    ("name", "floors"),
    [(RAID, [None, 21, 16, 10, -9, None]), (FULDA, [156, 116, 76, 46, 16, -9]), (CAMPAIGN, [130, 105, 85, 65, 40, -9])],
)
def test_the_levels_of_victory(name, floors):
    words = [f"Warsaw Pact {level}" for level in ("strategic", "operational", "tactical")]
    words += [f"NATO {level}" for level in ("tactical", "operational", "strategic")]
    levels = [(floor, level) for floor, level in zip(floors, words, strict=True) if floor]
    assert [result(name, floor) for floor, _ in levels] == [level for _, level in levels]
    assert [result(name, floor - 0.5) for floor, _ in levels[:-1]] == [level for _, level in levels[1:]]


@pytest.mark.parametrize(("victory_points", "margin"), [(20, 5), (16.5, 1), (16, 1), (15.5, -1), (15, -1), (0, -16)])
def test_the_margin_is_the_fewest_points_that_would_turn_the_result(victory_points, margin):
    state = GAME.opening(RAID)
    state.exit_points = int(victory_points * 2)
    assert verdict(state).margin == margin


@pytest.mark.rule("fifth-corps", "35.1", "35.2", "25.1")
def test_fuldas_area_and_natos_set_up():
    assert arrivals(FULDA, "b") == {"set-up": 25, "hidden": 3, 2: 6, 3: 12}
    game = scenario(FULDA)
    theatre = game.state.theatre
    assert (theatre.sheet.turns, min(hex[2:] for hex in theatre.grid), edge(FULDA, theatre.entries["b"])) == (
        4,
        "26",
        {"west"},
    )
    for line in ("A/1/11C in 1733", "A/1/11C in 1738", "D/1/11C in 1739", "161/16 in 1739"):
        assert game.breaks(f"place {line}") == "35.1"
    assert game.breaks("place VBK42 in 1739") == "25.1"
    game.nato("place A/1/11C in 1734", "place VBK42 in 1738")
    assert [game[name].hex for name in ("A/1/11C", "VBK42", "D/1/11C", "3/III")] == ["1734", "1738", "1738", "3737"]
    assert len({unit.hex for unit in game.state.forces("b")}) == 25
    assert len({unit.hex for unit in game.state.secrets.statics.values()} & theatre.cities) == 3


def test_the_ready_deployments_are_legal_as_written():
    for name in (FULDA, CAMPAIGN):
        game = scenario(name)
        ready = {row.unit: row.ready for row in game.state.theatre.forces.values() if row.ready}
        game.nato(*(f"place {unit} in {hex}" for unit, hex in ready.items()))
        assert all(game[unit].hex == hex for unit, hex in ready.items())


@pytest.mark.rule("fifth-corps", "35.3")
def test_one_of_the_first_divisions_at_fulda_enters_in_the_north():
    assert arrivals(FULDA, "a") == {1: 24, 2: 15, "by-air": 3}
    game = at_turn(FULDA, 1)
    south, *_, north = game.state.theatre.entries["a"]
    assert game.pact(f"assign 20G to {south}").breaks(f"assign 39G to {south}") == "35.3"
    assert game.pact(f"assign 39G to {north}").state.phase.columns[-1].entry == north


def landing(game, *names):
    ground, units = Ground(game.state), game.state.named(list(names))
    return next(order for hex in ground.grid if (order := drop_around(ground, units, hex)))


@pytest.mark.rule("fifth-corps", "35.31")
def test_fuldas_airborne_regiment_drops_whole_and_not_on_turn_one():
    names = "1/393/103", "2/393/103", "3/393/103"
    first, later = at_turn(FULDA, 1), at_turn(FULDA, 3)
    assert first.breaks(str(landing(first, *names))) == "15.1"
    assert later.breaks(str(landing(later, *names[:2]))) == "35.31"
    assert later.pact(str(landing(later, *names)))["3/393/103"].status == "map"


@pytest.mark.rule("fifth-corps", "35.32", "36.22")
def test_helicopters_off_the_map_reach_twenty_hexes_and_stay_there():
    def game(turn, file):
        places = {"29/20G": f"17{file + 1}", "A/1/11C": f"17{file}"}
        return at_turn(CAMPAIGN, turn, places).nato("standing support none").pact("station 20/8GA", "forfeit")

    near = game(1, 29)
    assert (near["20/8GA"].status, near["20/8GA"].fp, near.breaks("enter 20/8GA")) == ("off-map", 0, "17.0")
    assert near.pact("attack 1729 with 29/20G support 20/8GA")["20/8GA"].fp >= 1
    assert game(1, 28).breaks("attack 1728 with 29/20G support 20/8GA") == "35.32"
    assert near.pact("done")["39/8GA"].status == "off-map"
    assert scenario(RAID).breaks("station 20/8GA") == "35.32"


@pytest.mark.rule("fifth-corps", "35.5", "35.51")
def test_fuldas_strike_falls_on_six_units_for_all_the_air_points():
    assert sheet(FULDA).air_points == {"a": 8, "b": 12}
    game, six = scenario(FULDA, then=4).nato("pass"), "HOW/11 Air/11 3/III 55/2J 51/2J 53/2J"
    assert (game.breaks("strike 1738"), game.breaks(f"strike {six} 54/2J")) == ("35.51", "14.B")
    assert game.breaks("interdict 1730", f"strike {six}") == "14.B"
    game.pact(f"strike {six}")
    assert [game[name].fp for name in (*six.split(), "D/1/11C")] == [4, 4, 4, 4, 3, 3, 0]
    assert game.state.air.points == 0


@pytest.mark.rule("fifth-corps", "36.4")
def test_the_campaigns_strike_falls_on_nine_groups():
    assert sheet(CAMPAIGN).air_points == {"a": 8, "b": 12}
    game, groups = scenario(CAMPAIGN, then=4).nato("pass"), [f"{row:02}20" for row in range(1, 29, 3)]
    assert game.breaks(f"strike {' '.join(groups)}") == "14.B"
    game.pact(f"strike {' '.join(groups[:9])}")
    assert (game["2/36/3A"].fp, game["2/3/3A"].fp, game["D/1/11C"].fp, game.state.air.points) == (3, 4, 0, 0)


@pytest.mark.parametrize(
    ("name", "pact"),
    [
        pytest.param(FULDA, [4, 5, 8, 8], marks=pytest.mark.rule("fifth-corps", "35.63", "35.64")),
        pytest.param(
            CAMPAIGN, [4, 5, *[8] * 7], marks=pytest.mark.rule("fifth-corps", "36.53", "36.54", "18.11", "18.3")
        ),
    ],
)
def test_ew_points_by_turn(name, pact):
    games = [
        under(name, "T tank 0505", "M armor 1010", turn=turn + 1, stage="plots").pact("pass")
        for turn in range(len(pact))
    ]
    assert [game.state.jamming for game in games] == [{"a": points, "b": 4} for points in pact]


@pytest.mark.rule("fifth-corps", "35.65", "35.66", "36.55", "36.56")
def test_the_nuclear_stocks():
    def totals(name, side):
        kinds = Counter()
        for weapon, count in stock(GAME.opening(name), side).items():
            kinds[weapon.split("-")[0]] += count
        return dict(kinds)

    assert totals(FULDA, "a") == {"bomb": 2, "missile": 15, "cannon": 3}
    assert totals(FULDA, "b") == {"bomb": 2, "missile": 2, "cannon": 9, "adm": 2}
    assert totals(CAMPAIGN, "a") == {"bomb": 8, "missile": 73, "cannon": 14}
    assert totals(CAMPAIGN, "b") == {"bomb": 13, "missile": 18, "cannon": 42, "adm": 6}


@pytest.mark.rule("fifth-corps", "36.55")
@pytest.mark.parametrize(
    ("turn", "hex", "odds"),
    [(1, "1114", "7-1"), (2, "1114", "3-1"), (4, "1114", "3-1"), (5, "1114", "7-1"), (2, "1737", "7-1")],
)
def test_early_strikes_on_us_units_in_the_rear_are_halved(turn, hex, odds):
    game = at_turn(CAMPAIGN, turn, None, "nuclear", stage="preparation").pact(f"nuke {hex} with bomb-10kt")
    assert game.events(Irradiated)[0].odds == odds


def exit_points(name, turn, hex, attack=14):
    """What a unit at 2 FP scores."""

    def change(state):
        unit = state.units["576/20G"]
        unit.fp, unit.attack, state.turn, state.stage = 2, attack, turn, "phase"
        put(state, [unit], hex)

    return scenario(name, change=change).pact("exit 576/20G anyway").state.exit_points // 2


@pytest.mark.rule("fifth-corps", "35.71", "35.72", "35.73")
def test_fuldas_exits():
    exits = sorted(GAME.components().theatres[FULDA].exits)
    assert edge(FULDA, exits) == {"west"}
    south, north = [hex for hex in exits if hex < "2026"][-1], next(hex for hex in exits if hex > "2026")
    assert [exit_points(FULDA, turn, south) for turn in (1, 2, 3, 4)] == [44, 33, 22, 11]
    assert [exit_points(FULDA, turn, north) for turn in (1, 2, 3, 4)] == [33, 22, 11, 11]
    assert exit_points(FULDA, 1, south, attack=3) == 1


@pytest.mark.rule("fifth-corps", "35.74", "35.75", "35.76")
def test_fuldas_points_for_losses():
    worth = {"3/III": 10, "51/2J": 4, "161/16": 1, "VBK42": 0, "A/1/11C": 1, "HOW/11": 4, "Air/11": 4, "29/20G": -4}
    assert {unit: points(FULDA, unit) for unit in worth} == worth


@pytest.mark.rule("fifth-corps", "36.1", "36.2")
def test_the_campaigns_forces_and_the_fifth_panzers_slow_start():
    assert arrivals(CAMPAIGN, "a") == {1: 24, 2: 15, 4: 16, 5: 15, "by-air": 10}
    assert (arrivals(CAMPAIGN, "b"), sheet(CAMPAIGN).turns) == ({"set-up": 67, "hidden": 6}, 9)
    game = scenario(CAMPAIGN).nato("pass").pact("forfeit", "done")
    assert game.refused("b", "move 134/5P to 2633").reason.endswith("and 134/5P has 6")
    game.nato("flip 134/5P", "done")
    assert game.refused("b", "move 134/5P to 2646").reason.endswith("and 134/5P has 12")


@pytest.mark.rule("fifth-corps", "36.21")
def test_the_campaigns_airborne_drop_by_regiments():
    game, names = at_turn(CAMPAIGN, 3), [f"{number}/583/103" for number in (1, 2, 3)]
    close = landing(game, *names)
    far = next(
        hex for hex in reversed(list(game.state.theatre.grid)) if drop_around(Ground(game.state), [game[names[0]]], hex)
    )
    assert game.breaks(f"drop {' '.join(names)} in {' '.join(close.hexes[:2])} {far}") == "36.21"
    assert game.breaks(str(landing(game, "Art/103"))) == game.breaks(str(landing(game, *names[:2]))) == "36.21"
    game.pact(str(landing(game, *names, "Art/103")))
    assert (game["Art/103"].status, game["1/393/103"].status) == ("map", "airborne")


@pytest.mark.rule("fifth-corps", "36.52")
def test_nato_has_one_chemical_turn_from_the_fifth():
    def shifts(standing):
        game = under(
            CAMPAIGN, "M armor 0505", "T tank 1010", sheet={"nato_chemicals_once": True, "air_points": {}}, turn=3
        )
        game.nato(f"standing chemicals {standing}")
        return [game.end_turn().state.chemical_shift("b") for _ in range(6)]

    assert shifts("first-chance") == [0, 1, 0, 0, 0, 0]
    assert shifts("default") == [0, 0, 0, 0, 0, 1]
    assert shifts("never") == [0] * 6


@pytest.mark.rule("fifth-corps", "36.61", "36.62", "36.63")
def test_most_us_units_are_unready_for_three_turns():
    frozen = {unit.name for unit in GAME.opening(CAMPAIGN).units.values() if unit.frozen}
    assert (len(frozen), "HOW/11" in frozen, "2/36/3A" in frozen) == (24, False, True)
    units = (
        "T tank 0505",
        "M infantry 0506 defence=8 frozen",
        "H howitzer 0509 frozen",
        "N armor 0502 fp=2 frozen",
        "C cavalry 1510",
    )
    more = {"hexes": {"0501": "flat exit-road"}, "sheet": {"air_points": {}}, "turn": 2}
    game = under(CAMPAIGN, *units, **more).nato("standing support all", "standing retreat always at most 1 hex")
    game.pact("attack 0506 with T march", "done", dice=[6])
    assert game.reckoning == "14 to 1 is 14-1 in flat; unready US units +1: column 15"
    assert (game["M"].hex != "0506", game["H"].fp, game.breaks("move N to 0503")) == (True, 0, "36.61")
    assert game.end_turn()["N"].fp == 2
    assert game.end_turn().pact("pass").nato("move N to 0402")["N"].fp == 1


@pytest.mark.rule("fifth-corps", "36.71", "36.72")
def test_the_campaigns_exits():
    theatre = GAME.components().theatres[CAMPAIGN]
    assert edge(CAMPAIGN, theatre.exits) == {"west", "south"}
    assert not [hex for hex in theatre.exits if hex == "3901" or "0111" <= hex <= "0148"]
    by_kind = {theatre.edge_roads[hex]: hex for hex in theatre.exits}
    assert [exit_points(CAMPAIGN, 1, by_kind[kind]) for kind in ("autobahn", "road")] == [11, 6]
    assert exit_points(CAMPAIGN, 1, by_kind["road"], attack=3) == 1


@pytest.mark.rule("fifth-corps", "36.73", "36.74")
def test_the_campaigns_points():
    objectives = {3: "2220 1125 1819 2718", 5: "1509 2901 3513 1306 3737", 6: "1409 2621", 8: "1114"}
    for value, hexes in objectives.items():
        assert [points(CAMPAIGN, held=[hex]) for hex in hexes.split()] == [value] * len(hexes.split())
    worth = {"2/36/3A": 2, "HOW/11": 2, "A/1/11C": 1, "D/1/11C": 1, "161/16": 1, "VBK41": 0, "29/20G": 0}
    assert {unit: points(CAMPAIGN, unit) for unit in worth} == worth


@pytest.mark.rule("fifth-corps", "L678")
@pytest.mark.parametrize(
    ("name", "unit", "hex", "words"),
    [
        (FULDA, "29/20G", "1735", "NATO victory"),
        (FULDA, "29/20G", "1734", "Warsaw Pact marginal"),
        (FULDA, "29/20G", "1730", "Warsaw Pact substantive"),
        (FULDA, "29/20G", "1726", "Warsaw Pact strategic"),
        (FULDA, "1/393/103", "1726", "NATO victory"),
        (CAMPAIGN, "29/20G", "3501", "Warsaw Pact substantive"),
    ],
)
def test_doctrinal_victory_goes_by_the_line_reached(name, unit, hex, words):
    game = at_turn(name, sheet(name).turns, {unit: hex}, "doctrinal-victory")
    assert game.end_turn().table.outcome.verdict.startswith(words)
