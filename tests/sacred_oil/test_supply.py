import random

import pytest

from games.kit.paths import reach
from games.sacred_oil.geography import MP
from games.sacred_oil.position import Position
from games.sacred_oil.rules.land.supply import Supply, status_of
from games.sacred_oil.rules.land.supply_paths import SupplyPaths
from tests.sacred_oil.counters import BRIGADE, HEAVY, REGIMENT, TANKS, at, column, duel, end_turn, odds, spent

HEAD, RAIL = "SU supply-head brigade", "SU railroad regiment"
HQ = "{} headquarters brigade"
SOVIET = {"sources": {"0501": "a"}, "control": {"0501": "a"}}
AMERICAN = {"sources": {"0501": "b"}}


def statuses(position, *names, **fields):
    state = position.state(**fields)
    return [status_of(state, state.units[name]) for name in names]


def linked(kind="road", side="nato", **position):
    """A source box, joined by one kind of connection to an entry box at 0501."""
    control = {"0501": "a"} if side == "pact" else {}
    position = Position(sources={}, control=control, **position).box("Home", owner=side, source=side, **{kind: ["Mid"]})
    return position.box("Mid", road=["Gate"]).box("Gate", entry=["0501"])


@pytest.mark.rule("sacred-oil", "13.1", "13.9", "12.1.5")
def test_a_nato_source_reaches_the_map_through_boxes_that_the_enemy_does_not_hold():
    assert statuses(linked().unit("U", BRIGADE, "0505"), "U") == ["general"]
    assert statuses(linked().unit("U", BRIGADE, "0505").unit("R", REGIMENT, "Mid"), "U") == ["none"]


@pytest.mark.rule("sacred-oil", "13.2", "13.10")
def test_an_undeveloped_connection_makes_a_pact_source_limited():
    assert statuses(linked("rail", "pact").unit("U", TANKS, "0505"), "U") == ["general"]
    assert statuses(linked("undeveloped", "pact").unit("U", TANKS, "0505"), "U") == ["limited"]


@pytest.mark.rule("sacred-oil", "13.3", "13.8")
def test_other_countries_live_off_their_own_towns_and_headquarters():
    position = Position(hexes={"0501": "plain urban"}, sources={}).unit("HQ", HQ.format("IR"), "0506")
    position.unit("Near", "IR infantry brigade", "0511").unit("Far", "IR infantry brigade", "0512")
    position.unit("Saudi", "SA infantry brigade", "0507").unit("Yank", BRIGADE, "0502")
    assert statuses(position, "Near", "Far", "Saudi", "Yank") == ["general", "none", "none", "none"]


@pytest.mark.rule("sacred-oil", "13.5", "36.2")
def test_a_path_is_blocked_by_zones_rivers_and_gas_and_slowed_by_interdiction():
    def corridor(**position):
        return Position(
            terrain="sea", hexes=dict.fromkeys([*column(5, 1, 6).split(), "0603"], "plain"), **SOVIET, **position
        )

    assert statuses(corridor().unit("U", TANKS, "0506"), "U") == ["general"]
    assert statuses(corridor().unit("U", TANKS, "0506").unit("E", BRIGADE, "0603"), "U") == ["none"]
    covered = corridor().unit("U", TANKS, "0506").unit("E", BRIGADE, "0603")
    assert statuses(covered.unit("F", RAIL, "0503").unit("G", RAIL, "0504"), "U") == ["general"]
    bridged = corridor(hexsides={"0502 0503": "major-river road"}).unit("U", TANKS, "0505")
    assert statuses(bridged, "U") + statuses(bridged, "U", damaged=["bridge 0502 0503"]) == ["general", "none"]
    assert (
        statuses(bridged, "U", gassed=["0603"]) + statuses(bridged, "U", fallout={"0504": 3, "0503": 3}) == ["none"] * 2
    )


@pytest.mark.rule("sacred-oil", "13.6", "19")
def test_nato_headquarters_trace_any_distance_and_units_fifteen_points_to_them():
    position = Position(**AMERICAN).unit("HQ", HQ.format("US"), "0520").unit("Near", "UK airborne brigade", "0527")
    assert statuses(position.unit("Far", BRIGADE, "0528"), "HQ", "Near", "Far") == ["general", "general", "none"]


@pytest.mark.rule("sacred-oil", "13.6")
@pytest.mark.parametrize(("options", "status"), [([], "none"), (["brigade-logistics"], "general")])
def test_a_nato_component_needs_its_base_unless_brigades_have_their_own_logistics(options, status):
    position = Position(options=options, **AMERICAN).unit("Div", "US mechanized division", None)
    position.unit("Base", "US division-base brigade", "1501", parent="Div").unit("Part", BRIGADE, "0502", parent="Div")
    assert statuses(position, "Part") == [status]


@pytest.mark.rule("sacred-oil", "13.7", "15")
def test_the_pact_chain_runs_from_a_head_near_the_roads_through_a_headquarters():
    def chain(road_end):
        position = Position(hexsides={column(5, 1, road_end): "road"}, **SOVIET).unit("Head", HEAD, "0515")
        return position.unit("HQ", HQ.format("SU"), "0520").unit("Near", TANKS, "0525").unit("Far", TANKS, "0526")

    assert statuses(chain(9), "Head", "HQ", "Near", "Far") == ["general", "general", "general", "none"]
    assert statuses(chain(8), "Head", "Near") == ["none", "none"]


@pytest.mark.rule("sacred-oil", "13.6", "13.7", "32.3")
def test_an_off_map_port_is_general_supply_for_nato_and_limited_for_the_pact():
    position = (
        Position()
        .box("Ocean", sea=True)
        .base("Ours", "US", "Ocean", port="port")
        .base("Theirs", "SU", "Ocean", port="port")
    )
    state = position.state()
    assert Supply.serving(state, "US").of_site("Ours").status == "general"
    assert Supply.serving(state, "SU").of_site("Theirs").status == "limited"


@pytest.mark.rule("sacred-oil", "13.10.1")
def test_limited_supply_allows_twenty_points_and_gives_the_enemy_two():
    trial = linked("undeveloped", "pact").unit("TD", TANKS, "0503").unit("Bde", BRIGADE, "0506").start(then=6)
    assert "20 MP" in trial.refused("a", "move TD to 1603").reason
    assert "enemy supply +2" in odds(trial.send("a", "attack 0506 with TD")).for_defender


@pytest.mark.rule("sacred-oil", "13", "13.11.1", "13.11.2")
def test_a_unit_without_supply_gets_a_turn_of_grace_and_then_crawls():
    trial = Position(**SOVIET).unit("TD", TANKS, "0509").unit("Bde", HEAVY, "0513").start(then=6)
    unit = trial.send("a", "move TD to 0510").state.units["TD"]
    assert (unit.fuel_marker, unit.out_of_supply) == (True, False)
    assert end_turn(trial).state.units["TD"].out_of_supply
    assert "5 MP" in trial.refused("a", "move TD to 0507").reason
    assert trial.refused("a", "attack 0513 with TD").rule == "13.11.2"
    trial.send("a", "done").send("b", "attack 0510 with Bde")
    assert "enemy supply +8" in odds(trial).for_attacker


@pytest.mark.rule("sacred-oil", "13.11.1")
def test_the_fuel_marker_goes_when_a_phase_begins_in_supply():
    assert not Position(**SOVIET).unit("TD", TANKS, "0503", fuel_marker=True).start().state.units["TD"].fuel_marker


@pytest.mark.rule("sacred-oil", "13.12")
def test_light_troops_keep_their_supply_on_landing_and_a_trickle_the_turn_after():
    position = (
        Position(sources={})
        .unit("Abn", "US airborne brigade", "0505", landed_on=1)
        .unit("Mech", BRIGADE, "0909", landed_on=1)
    )
    assert statuses(position, "Abn", "Mech") == ["general", "general"]
    assert statuses(position, "Abn", "Mech", turn=2) == ["limited", "none"]
    assert statuses(position, "Abn", turn=3) == ["none"]


def cut_off(counter=TANKS, stocks=None, **state):
    position = Position(options=["detailed-supply"], sources={}, stocks=stocks or {}, control={"0501": "a"})
    return position.unit("TD", counter, "0501", category="I", **state)


@pytest.mark.rule("sacred-oil", "14", "14.1", "14.4")
def test_the_fuel_example():
    """Ten points of rest and fifteen of movement burn one fuel point, or six from a stockpile."""
    trial = cut_off(fatigue=1).start(then=1).send("a", "rest TD", "move TD to 0508 anyway")
    assert (trial.state.units["TD"].fuel_used, trial.state.units["TD"].fuel_marker) == (1, False)
    trial = (
        cut_off(stocks={"0501": 7}, fatigue=1, fuel_used=3).start(then=1).send("a", "rest TD", "move TD to 0508 anyway")
    )
    assert trial.state.factions["a"].stocks == {"0501": 1}


@pytest.mark.rule("sacred-oil", "14.2", "14.3", "14.4")
def test_with_no_fuel_a_unit_spends_five_points_and_an_iraqi_has_only_one_load():
    assert "5 MP" in cut_off(stocks={"0501": 5}, fuel_used=3).start().refused("a", "move TD to 0504").reason
    assert "20 MP" in cut_off("IQ armor division 7C5").start().refused("a", "move TD to 0512").reason


@pytest.mark.rule("sacred-oil", "14.5")
@pytest.mark.parametrize(
    ("how", "dice", "used", "penalty"), [("full", [5], 1, 0), ("ration", [7, 11], 0, 2), ("ration", [7, 10], 1, 2)]
)
def test_ammunition_is_spent_or_rationed(how, dice, used, penalty):
    trial = cut_off().unit("Bde", BRIGADE, "0502").start(dice=dice).send("a", f"attack 0502 with TD ammunition {how}")
    assert (trial.state.units["TD"].ammo_used, odds(trial).net) == (used, 1 + penalty)


@pytest.mark.rule("sacred-oil", "14.5")
def test_an_empty_unit_cannot_attack_and_a_single_echelon_cannot_ration():
    assert (
        cut_off(ammo_used=3).unit("Bde", BRIGADE, "0502").start().refused("a", "attack 0502 with TD").rule == "13.11.2"
    )
    trial = cut_off().unit("Bde", BRIGADE, "0502").start()
    assert trial.refused("a", "attack 0502 with TD single-echelon ammunition ration").rule == "14.5"


@pytest.mark.rule("sacred-oil", "14.6")
def test_the_pact_refills_a_point_as_it_moves_and_others_fully_at_the_end_of_the_turn():
    used = {"fuel_used": 2, "ammo_used": 2}
    trial = duel(at="0501", ours=used, theirs=used, options=["detailed-supply"]).start().send("a", "refill TD")
    assert (spent(trial, "TD"), trial.refused("a", "refill TD").rule) == (4, "14.6")
    units = end_turn(trial).state.units
    assert [(units[name].fuel_used, units[name].ammo_used) for name in ("TD", "Bde")] == [(1, 1), (0, 0)]


def railhead(head_at, **values):
    return Position(hexsides={column(5, 1, 30): "road"}, **SOVIET).unit("Head", HEAD, head_at, **values)


@pytest.mark.rule("sacred-oil", "15", "16")
def test_railroad_regiments_pool_their_points_to_haul_a_head():
    position = railhead("0502").unit("R1", RAIL, "0502").unit("R2", RAIL, "0502")
    trial = position.start()
    assert trial.refused("a", "move Head to 0503").rule == "15"
    assert "4 MP" in trial.refused("a", "move R1 Head to 0511").reason
    assert at(trial.send("a", "move R1 R2 Head to 0518"), "Head") == "0518"


@pytest.mark.rule("sacred-oil", "16")
def test_a_railroad_regiment_can_always_move_one_hex():
    trial = Position(hexes={"0502": "rough-2"}).unit("R1", RAIL, "0501").start().send("a", "move R1 to 0502")
    assert (at(trial, "R1"), spent(trial, "R1")) == ("0502", 4)


@pytest.mark.rule("sacred-oil", "15.2")
def test_an_overrun_head_falls_back_five_hexes():
    trial = (
        railhead("0510")
        .unit("R1", RAIL, "0510")
        .unit("Bde", BRIGADE, "0511")
        .start("b")
        .send("b", "attack 0510 with Bde")
    )
    assert (at(trial, "Head"), at(trial, "R1")) == ("0505", "0505")


@pytest.mark.rule("sacred-oil", "15.2", "15.1", "16")
def test_a_head_near_the_edge_is_lost_and_returns_next_turn_with_its_regiment():
    trial = (
        railhead("0505")
        .unit("R1", RAIL, "0505")
        .unit("Bde", BRIGADE, "0506")
        .start("b")
        .send("b", "attack 0505 with Bde")
    )
    assert list(trial.state.units) == ["Bde"]
    trial.send("b", "done")
    assert (at(trial, "Head"), at(trial, "R1")) == ("0501", "0501")


@pytest.mark.rule("sacred-oil", "15.3")
def test_a_head_that_leaves_on_turn_six_returns_on_turn_twelve():
    trial = railhead("0510").unit("R1", RAIL, "0510").start(turn=6).send("a", "redeploy Head")
    assert {name: (each.turn, each.at) for name, each in trial.state.secrets["a"].due.items()} == dict.fromkeys(
        ("Head", "R1"), (12, ["0501"])
    )


def test_a_remembered_supply_range_is_that_of_a_fresh_search():
    geo, chance, blocked, sizes = Position(size=(7, 7)).state().geo, random.Random(1), set(), set()
    hexes = list(geo.grid)
    for _ in range(400):
        blocked = set(chance.sample(hexes, 6)) if chance.random() < 0.1 else blocked ^ {chance.choice(hexes)}
        delays = {chance.choice(hexes): MP} if chance.random() < 0.3 else {}
        start = chance.choice(["0101", "0404"])

        def steps(here, blocked=blocked, delays=delays):
            ways = (edge for edge in geo.edges(here).values() if edge.to not in blocked)
            return [(edge.to, edge.costs[1] + delays.get(here, 0)) for edge in ways]

        found = SupplyPaths(geo, frozenset(), frozenset(blocked), delays, []).within(start, 4)
        fresh = reach(start, steps, 4 * MP).cost
        assert list(found.items()) == sorted(fresh.items(), key=lambda each: each[::-1])
        sizes.add(len(found))
    assert len(sizes) > 5
