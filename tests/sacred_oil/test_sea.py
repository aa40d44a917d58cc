import pytest

from games.kit.testing import Trial
from games.sacred_oil.position import GAME
from games.sacred_oil.rules.air.flak import FlakFired
from games.sacred_oil.rules.sea.detection import detection
from games.sacred_oil.rules.sea.interception import Hunted
from games.sacred_oil.rules.sea.ships import allowance, sealift_cost
from tests.sacred_oil.counters import BRIGADE, REGIMENT, TANKS, at, end_turn, losses, odds
from tests.sacred_oil.seas import (
    BEACH,
    FAR_PORT,
    MARINES,
    OFFING,
    PORT,
    TF,
    attacks,
    convoy,
    duel,
    fleet,
    gulf,
    task_force,
)
from tests.sacred_oil.skies import MISS, QUIET, held_by, shots


@pytest.mark.rule("sacred-oil", "31", "31.2", "31.2.3")
def test_a_ship_pays_for_each_megahex_and_to_undock_and_follows_a_path_of_sea_hexes():
    trial = gulf().ship("DD", "US DDG", PORT).ship("Red1", "SU DDG", "0101").start("b")
    assert trial.refused("b", "sail DD to 1334").rule == "31.2"
    trial.send("b", "sail DD to Bushehr dock")
    assert (fleet(trial, "DD").spent, fleet(trial, "DD").docked) == (1 + 3 + 1, True)
    assert "not your move" in trial.refused("a", "sail Red1 to 0102").reason


@pytest.mark.rule("sacred-oil", "31.1", "31.2", "31.5.4")
def test_slow_and_damaged_ships_hold_their_task_force_back():
    position = gulf().ship("Fast", "US DDG", OFFING, **TF).ship("Slow", "US DDG Sl", OFFING, **TF)
    state = (
        position.ship("Hurt", "US DDG", OFFING, damaged=True)
        .ship("Boats", "US DDG", OFFING, damaged=True, vessels=4)
        .state()
    )
    assert [allowance(state, state.fleets[name]) for name in ("TF-1", "Hurt", "Boats")] == [16, 17, 20]


@pytest.mark.rule("sacred-oil", "31.2.1", "12", "12.1.1", "12.1.4")
def test_ships_cross_boxes_by_sea_lanes_for_five_points_each():
    position = (
        gulf()
        .box("Gate", sea=True, entry=["0101"], sea_lane=["Ocean"])
        .box("Ocean", sea=True, sea_lane=["Home"], road=["Inland"])
    )
    trial = position.box("Home", owner="US", port=True).box("Inland").ship("DD", "US DDG", "0101").start("b")
    assert trial.refused("b", "sail DD to Inland").rule == "31.2"
    assert (fleet(trial.send("b", "sail DD to Home dock"), "DD").spent, fleet(trial, "DD").docked) == (10, True)


@pytest.mark.rule("sacred-oil", "25.4", "31.3")
def test_bad_weather_doubles_a_megahex_and_stops_cargo_being_shifted():
    position = (
        gulf().ship("A", "US LSD", OFFING, troop=3, supply=1, **TF).ship("B", "US LSD", OFFING, troop=3, supply=1, **TF)
    )
    position.unit("M", MARINES, "A")
    assert at(position.start("b").send("b", "shift M to B"), "M") == "B"
    trial = position.start("b", bad_weather=True)
    assert trial.refused("b", "shift M to B").rule == "25.4"
    assert fleet(trial.send("b", "sail TF-1 to 0429"), "TF-1").spent == 2


@pytest.mark.rule("sacred-oil", "31.5", "31.5.1", "31.1.1")
def test_a_task_force_forms_in_one_megahex_with_the_points_of_its_most_spent_ship():
    position = (
        gulf().ship("A", "US DDG", OFFING).ship("B", "US DDG", "0429").ship("Boats", "US PTG", OFFING, flotilla=True)
    )
    trial = position.start("b")
    assert [trial.refused("b", f"form TF-1 with A {name}").rule for name in ("B", "Boats")] == ["31.5.1", "31.1.1"]
    trial.send("b", "sail B to 1330", "form TF-1 with A B", "sail TF-1 to 0429")
    assert (fleet(trial, "TF-1").ships, fleet(trial, "TF-1").spent) == (["A", "B"], 2)


@pytest.mark.rule("sacred-oil", "31.5.2", "31.5.3")
def test_a_ship_joins_for_two_points_and_one_that_leaves_after_a_move_stays_put():
    trial = task_force().ship("DD", "US DDG", "0429").start("b").send("b", "detach FF", "sail FF to 0429")
    trial.send("b", "sail DD to 1330", "attach DD to TF-1")
    assert fleet(trial, "TF-1").spent == 1 + 2
    assert trial.send("b", "sail TF-1 to 1328", "detach DD").refused("b", "sail DD to 1327").rule == "31.2"


@pytest.mark.rule("sacred-oil", "31.5.5")
def test_a_task_force_disbands_when_its_move_ends_in_port():
    trial = task_force().start("b").send("b", "sail TF-1 to Jubail dock", "done")
    assert {name: each.docked for name, each in trial.state.fleets.items()} == {"CV": True, "CG": True, "FF": True}


@pytest.mark.rule("sacred-oil", "31.5.6")
def test_only_escorts_take_the_outer_sector_and_none_is_left_empty_inside_another():
    trial = task_force().start("b")
    assert [trial.refused("b", line).rule for line in ("station CG in outer", "station CG in core")] == ["31.5.6"] * 2
    assert trial.send("b", "station FF in inner").state.ships["FF"].sector == "inner"


@pytest.mark.rule("sacred-oil", "31.6")
@pytest.mark.parametrize(
    ("where", "areas", "watch", "known"),
    [
        (OFFING, {}, [], []),
        (OFFING, {}, [OFFING], ["3 ships", "types: CG CVN FFG"]),
        (OFFING, held_by("a"), [OFFING], ["1 CG, 1 CVN, 1 FFG", "1 core, 1 inner, 1 outer"]),
        (BEACH, held_by("a"), [OFFING], ["core: CV", "inner: CG", "outer: FF"]),
    ],
)
def test_each_level_of_detection_tells_more(where, areas, watch, known):
    state = task_force(where=where).state(areas=areas)
    state.factions["a"].naval_watch = watch
    view = GAME.view_of(state, "a")
    assert (view.fleets["TF-1"].known, bool(view.ships)) == (known, where == BEACH)


@pytest.mark.rule("sacred-oil", "31.7")
def test_surveillance_stays_near_a_base_and_an_asw_area_attacks_with_six():
    position = (
        gulf(asw_markers={"b": 1}, naval_markers={"a": 1}).ship("Sub", "SU SSN", OFFING).ship("DD", "US DDG", "1330")
    )
    trial = position.start(stage="weather", dice=[9, QUIET])
    assert trial.refused("b", f"survey asw {FAR_PORT}").rule == "31.7"
    trial.send("a", f"survey naval {OFFING}").send("b", f"survey asw {OFFING}")
    assert (attacks(trial), detection(trial.state, fleet(trial, "DD"))) == ([("Sub", 6)], 1)


@pytest.mark.rule("sacred-oil", "31.8", "31.8.1", "31.9")
@pytest.mark.parametrize(("line", "die", "found"), [("", 11, False), ("", 12, True), (" active", 9, True)])
def test_an_interception_costs_six_and_is_rolled_for_if_the_enemy_evades(line, die, found):
    trial = (
        gulf().ship("Us", "US DDG", OFFING, missile=4).ship("Them", "SU DDG", "1330").start("b", dice=[die], then=11)
    )
    trial.send("b", f"engage Them with Us{line}")
    assert (trial.events(Hunted)[0].found, bool(attacks(trial)), fleet(trial, "Us").spent) == (found, found, 6)


@pytest.mark.rule("sacred-oil", "31.2.2", "31.8")
def test_a_patrol_intercepts_once_from_the_next_megahex_in_the_enemys_phase():
    trial = (
        gulf()
        .ship("Sub", "SU SSN", "2228", asw=6)
        .ship("DD", "US DDG", "0429")
        .start(then=12)
        .send("a", "patrol with Sub", "done")
    )
    assert not trial.table.view("b").fleets["Sub"].patrol
    trial.send("b", "sail DD to 1331")
    assert (len(trial.events(Hunted)), trial.state.geo.zone(fleet(trial, "Sub").at), attacks(trial)) == (
        1,
        OFFING,
        [("DD", 6)],
    )


@pytest.mark.rule("sacred-oil", "31.16")
@pytest.mark.parametrize(("die", "modifier"), [(10, 0), (11, 2)])
def test_an_intelligence_ship_may_raise_the_enemys_detection(die, modifier):
    position = gulf().ship("Them", "SU DDG", OFFING).ship("Spy", "SU AGI De", "1328").ship("Us", "US DDG", "1330")
    assert position.start(dice=[die, 1]).send("a", "engage Us with Them").events(Hunted)[0].modifier == modifier


@pytest.mark.rule("sacred-oil", "31.10", "31.10.1", "31.1", "31.13")
def test_missiles_fly_both_ways_before_any_ship_sinks():
    trial = duel({"missile": 30}, {"missile": 4, "missile_defence": "B"}, dice=[8, 20, 10])
    trial.send("b", "engage Them with Us")
    assert (attacks(trial), trial.state.sunk) == ([("Them", 30 - 3), ("Us", 4)], ["Them"])
    assert not trial.state.ships["Us"].missiles_halved


@pytest.mark.rule("sacred-oil", "31.10.2")
def test_missiles_run_through_each_sector_and_spread_over_the_ships_found():
    position = task_force().ship("AFS", "US AFS", OFFING, supply=1, **TF).ship("Them", "SU CG", "1330", missile=21)
    trial = position.start(dice=[10, 10, 10, 12, 2], then=11).send(
        "b", "standing evasion never", "standing battle guns 0 no missiles"
    )
    assert attacks(trial.send("a", "standing battle guns 0", "engage TF-1 with Them")) == [("AFS", 6), ("CV", 5)]


@pytest.mark.rule("sacred-oil", "31.9.1", "31.12", "31.12.2")
def test_a_submarine_that_fires_missiles_breaks_off_and_otherwise_the_quieter_side_fires_first():
    def hunted(*orders):
        return attacks(
            duel({"counter": "US SSN", "missile": 3, "asw": 8}, {"asw": 4}, then=11).send(
                "b", *orders, "engage Them with Us"
            )
        )

    assert hunted() == [("Them", 3)]
    assert hunted("standing battle guns 0 no missiles") == [("Them", 8), ("Us", 4)]


@pytest.mark.rule("sacred-oil", "31.12.1", "31.13")
def test_a_submarine_passes_each_outer_sector_before_it_attacks():
    trial = (
        task_force().ship("Sub", "SU SSN", "1330", asw=7).start(dice=[5], then=6).send("b", "standing evasion never")
    )
    assert attacks(trial.send("a", "engage TF-1 with Sub")) == [("Sub", 4), ("Sub", 2), ("CV", 7)]
    assert [trial.state.ships[name].asw_halved for name in ("FF", "CG")] == [True, False]


@pytest.mark.rule("sacred-oil", "31.11", "31.11.1")
def test_guns_need_detection_two_and_fire_heaviest_first_for_as_long_as_both_agree():
    assert not attacks(duel({"gun": 2}, {"gun": 4}).send("b", "engage Them with Us"))
    trial = duel({"gun": 2}, {"gun": 4}, then=QUIET, areas=held_by("b")).send("a", "standing battle guns 2")
    assert attacks(trial.send("b", "standing battle guns 3", "engage Them with Us")) == [("Us", 4), ("Them", 2)] * 2


@pytest.mark.rule("sacred-oil", "31.11.2")
def test_a_screened_sector_neither_fires_nor_is_fired_at():
    position = task_force().ship("Them", "SU CG", "1330", gun=5)
    trial = position.start(dice=[17], then=QUIET, areas=held_by("a")).send(
        "b", "standing evasion never", "standing battle guns 1 no missiles"
    )
    assert attacks(trial.send("a", "engage TF-1 with Them")) == [("FF", 5), ("Them", 1)]


@pytest.mark.rule("sacred-oil", "31.13", "31.17")
@pytest.mark.parametrize(("die", "damaged"), [(18, True), (19, False)])
def test_a_ship_idle_in_its_naval_base_rearms_and_may_be_repaired(die, damaged):
    low = {"missiles_halved": True, "flak_low": True}
    trial = (
        gulf()
        .ship("In", "US DDG", PORT, damaged=True, **low)
        .ship("Out", "US DDG", OFFING, damaged=True, **low)
        .start("b", dice=[die])
    )
    ships = trial.send("b", "done").state.ships
    assert [(ship.damaged, ship.missiles_halved, ship.flak_low) for ship in ships.values()] == [
        (damaged, False, False),
        (True,) * 3,
    ]


@pytest.mark.rule("sacred-oil", "29.19", "29.19.1", "29.19.2")
def test_stand_off_aircraft_attack_as_missiles_even_in_the_enemys_phase():
    position = gulf().ship("DD", "US DDG", "0429", flak="A").squadron("Tu", "SU naval 0-8-1 St", "2229")
    trial = (
        position.start("b", dice=[12], then=QUIET)
        .send("a", "standing missions naval")
        .send("b", f"sail DD to {OFFING}", "done")
    )
    assert (attacks(trial), shots(trial)) == ([("DD", 8)], [])


@pytest.mark.rule("sacred-oil", "29.19.3", "29.19.2")
def test_other_aircraft_fly_through_each_sectors_flak():
    position = task_force(where=BEACH).squadron("Su", "SU bomber 0-6-2", "2229")
    trial = position.start(dice=[MISS] * 4, then=QUIET, areas=held_by("a"))
    trial.send("a", "fly Su naval TF-1")
    assert ([(each.rating, each.modifier) for each in trial.events(FlakFired)], attacks(trial)) == (
        [("B", 3), ("A", 0), ("C", 0)],
        [("CV", 6)],
    )


@pytest.mark.rule("sacred-oil", "31.4.1", "31.4.2")
def test_mines_are_laid_and_swept_a_level_for_six_points():
    trial = gulf().ship("Layer", "SU DDG Ml", OFFING).ship("Sweeper", "US MS Ms", "1330").start(then=QUIET)
    trial.send("a", *["lay mines with Layer"] * 3, "sail Layer to 2228", "done")
    assert trial.send("b", f"sail Sweeper to {OFFING}", "sweep mines with Sweeper").state.mines["a"] == {OFFING: 2}
    assert (attacks(trial), fleet(trial, "Sweeper").spent) == ([("Sweeper", 3 * 2)], 6)


@pytest.mark.rule("sacred-oil", "31.4.3", "31.2.3")
def test_a_task_force_chooses_who_meets_the_mines_and_a_battery_fires_once():
    position = task_force(gulf(mines={"1330": 2}, control={BEACH: "a"})).base(
        "Guns", "IQ", BEACH, airfield=False, battery=5, battery_range=2
    )
    trial = position.start("b", then=QUIET).send("b", "sail TF-1 via 1330 1331 1332 led by CG")
    assert attacks(trial) == [("CG", 2 * 3), ("FF", 5)]


@pytest.mark.rule("sacred-oil", "31.18")
def test_ships_in_the_coastal_hex_add_a_quarter_of_their_guns():
    position = gulf().ship("BB", "US BB", BEACH, gun=15).unit("M", MARINES, "1334").unit("R", REGIMENT, BEACH)
    assert odds(position.start("b", then=8).send("b", f"attack {BEACH} with M")).attack == 6 + 3


@pytest.mark.rule("sacred-oil", "31.1", "31.18")
@pytest.mark.parametrize(("vessels", "added"), [(1, 2), (4, 3)])
def test_damaged_ships_bombard_with_the_guns_that_they_fight_with(vessels, added):
    position = gulf().ship("BB", "US BB", BEACH, gun=15, vessels=vessels, damaged=True)
    position.unit("M", MARINES, "1334").unit("R", REGIMENT, BEACH)
    assert odds(position.start("b", then=8).send("b", f"attack {BEACH} with M")).attack == 6 + added


@pytest.mark.rule("sacred-oil", "31.3", "31.3.2")
def test_the_sealift_cost_examples():
    state = (
        gulf()
        .unit("Bde", BRIGADE, PORT)
        .unit("Worn", BRIGADE, PORT, losses=1)
        .unit("TD", TANKS, "2229", losses=2)
        .state()
    )
    costs = [sealift_cost(state, unit, equipment=False) for unit in state.units.values()]
    assert (costs, sealift_cost(state, state.units["Bde"], equipment=True)) == ([(3, 3), (2, 2), (5, 5)], (0, 4))


@pytest.mark.rule("sacred-oil", "31.3.2", "32.2", "32.2.1")
@pytest.mark.parametrize(("damaged", "cost"), [([], 2), ([f"port {FAR_PORT}"], 4)])
def test_equipment_goes_by_cargo_ship_to_any_friendly_port_and_cannot_move(damaged, cost):
    trial = gulf().ship("MPS", "US TAK", PORT, supply=4).unit("Bde", BRIGADE, PORT).start("b", damaged=damaged)
    assert trial.refused("b", "embark Bde on MPS").rule == "31.3"
    trial.send("b", "embark Bde on MPS equipment", "sail MPS to Bushehr dock", "debark Bde from MPS")
    assert (at(trial, "Bde"), fleet(trial, "MPS").spent) == (FAR_PORT, 2 + 5 + cost)
    assert trial.refused("b", "move Bde to 3131").rule == "31.3.2"


@pytest.mark.rule("sacred-oil", "31.3")
def test_passengers_suffer_with_their_ships():
    position = gulf(mines={"1330": 3}).ship("A", "US LSD", OFFING, troop=4, supply=2).unit("M", MARINES, "A")
    assert losses(position.start("b", dice=[12]).send("b", "sail A to 1330"), "M") == 1
    assert "M" not in position.start("b", dice=[20]).send("b", "sail A to 1330").state.units


@pytest.mark.rule("sacred-oil", "31.3.1", "13.12")
@pytest.mark.parametrize(("die", "lost", "ends"), [(8, 1, BEACH), (16, 0, BEACH)])
def test_marines_who_land_in_a_zone_attack_and_lose_a_step_if_they_fail(die, lost, ends):
    position = (
        gulf().ship("A", "US LSD landing", OFFING, troop=6, supply=4).unit("M", MARINES, "A").unit("Bde", BRIGADE, "A")
    )
    trial = position.unit("R", REGIMENT, "1334").start("b", dice=[die]).send("b", f"sail A to {BEACH} dock")
    assert trial.refused("b", "debark Bde from A").rule == "31.3.1"
    trial.send("b", "debark M from A stay")
    assert (losses(trial, "M"), at(trial, "M"), trial.state.units["M"].fuel_marker) == (lost, ends, False)


@pytest.mark.rule("sacred-oil", "32.2.2")
def test_a_port_falls_to_a_unit_that_walks_in_and_each_ship_there_rolls_to_escape():
    position = gulf().unit("R", REGIMENT, "3131").ship("Lost", "US DDG", FAR_PORT).ship("Saved", "US DDG", FAR_PORT)
    trial = position.start(dice=[10, 11]).send("a", "move R to Bushehr")
    assert (trial.state.control[FAR_PORT], trial.state.sunk, fleet(trial, "Saved").docked) == ("a", ["Lost"], False)


@pytest.mark.rule("sacred-oil", "31.14", "31.14.1", "13.4")
@pytest.mark.parametrize(("capacity", "source"), [(2, None), (3, "limited"), (5, "limited"), (6, "general")])
def test_a_convoy_makes_its_port_a_supply_source(capacity, source):
    trial = convoy(capacity)
    assert trial.table.view("a").fleets["TF-2"].route[-1] == FAR_PORT
    assert end_turn(trial).state.factions["b"].convoy_sources.get(FAR_PORT) == source


@pytest.mark.rule("sacred-oil", "31.14.4", "32.2.1", "14")
@pytest.mark.parametrize(
    ("sheet", "damaged", "landed"), [({}, [], 6), ({}, [f"port {PORT}"], 3), ({"sources": {}}, [], None)]
)
def test_under_detailed_supply_a_convoy_stockpiles_half_at_a_damaged_port_and_none_from_an_unsupplied_one(
    sheet, damaged, landed
):
    faction = end_turn(convoy(position=gulf(options=["detailed-supply"], **sheet), damaged=damaged)).state.factions["b"]
    assert (faction.stocks.get(FAR_PORT), faction.convoy_sources) == (landed, {})


@pytest.mark.rule("sacred-oil", "31.14.2", "31.14.3")
def test_a_convoy_is_changed_or_disbanded_in_a_later_convoy_phase():
    trial = convoy().send("a", "done").send("b", "convoy TF-2 from Jubail to Bushehr with MPS via 1325", "done")
    assert (fleet(trial, "TF-2").ships, "1325" in fleet(trial, "TF-2").route, fleet(trial, "FF").at) == (
        ["MPS"],
        True,
        PORT,
    )
    trial.send("a", "done").send("b", "convoy TF-2 disband at arrival", "done")
    assert ("TF-2" in trial.state.fleets, fleet(trial, "MPS").at) == (False, FAR_PORT)


@pytest.mark.rule("sacred-oil", "31.14.5")
def test_a_convoy_can_be_attacked_anywhere_on_its_route():
    trial = convoy(position=gulf().ship("Sub", "SU SSN", "2228", asw=6), dice=[20, 11])
    assert attacks(trial.send("a", "engage TF-2 with Sub")) == [("MPS", 6)]


def hunts(trial):
    return [(each.hunter, each.prey) for each in trial.events(Hunted)]


@pytest.mark.rule("sacred-oil", "31.2.2", "31.8")
def test_a_patrol_intercepts_a_fleet_that_lies_still_and_each_follows_its_own_standing_order():
    position = gulf().ship("Idle", "SU SSN", "2228", patrol=True).ship("Keen", "SU SSN", "2228", patrol=True)
    trial = position.ship("DD", "US DDG", OFFING).start("b", then=QUIET).send("a", "standing patrol nothing for Idle")
    assert hunts(trial.send("b", "done")) == [("Keen", "DD")]


@pytest.mark.rule("sacred-oil", "31.8")
@pytest.mark.parametrize(("kind", "first"), [("SSN", "Them"), ("DDG", "Us")])
def test_a_patrolling_submarine_forestalls_a_ship_that_hunts_it(kind, first):
    position = gulf().ship("Us", "US DDG", OFFING).ship("Them", f"SU {kind}", "1330", patrol=True)
    assert hunts(position.start("b", then=QUIET).send("b", "engage Them with Us"))[0][0] == first


@pytest.mark.rule("sacred-oil", "31.8.1")
def test_a_submarine_that_uses_active_emissions_gives_up_its_missiles():
    trial = duel({"counter": "US SSN", "missile": 3, "asw": 8}, {}, then=11)
    assert attacks(trial.send("b", "engage Them with Us active")) == [("Them", 8)]


@pytest.mark.rule("sacred-oil", "31.16")
def test_an_intelligence_ship_spies_on_the_hunter_too():
    position = gulf().ship("Them", "SU DDG", OFFING).ship("Spy", "SU AGI De", "1328").ship("Us", "US DDG", "1330")
    trial = position.start("b", dice=[20, 11]).send("b", "engage Them with Us")
    assert "Us is at detection level 1" in trial.report("a")


@pytest.mark.rule("sacred-oil", "31.8", "31.12", "31.6")
def test_a_beach_is_no_port():
    position = gulf().ship("LSD", "US LSD landing", BEACH, docked=True).ship("Sub", "SU SSN", OFFING, asw=6)
    trial = position.start(dice=[20], then=11)
    assert detection(trial.state, fleet(trial, "LSD")) == 1
    assert (attacks(trial.send("a", "engage LSD with Sub")), hunts(trial)) == ([("LSD", 6)], [("Sub", "LSD")])


@pytest.mark.rule("sacred-oil", "31.18", "32.2.2")
def test_ships_on_a_beach_bombard_and_put_to_sea_unharmed_when_it_falls():
    position = gulf().ship("BB", "US BB", BEACH, gun=15, docked=True).unit("TD", TANKS, "1334")
    assert odds(position.unit("M", MARINES, BEACH).start(then=8).send("a", f"attack {BEACH} with TD")).defence == 6 + 3
    position = gulf().ship("BB", "US BB", BEACH, docked=True).unit("TD", TANKS, "1334")
    assert not fleet(position.start().send("a", f"move TD to {BEACH}"), "BB").docked


@pytest.mark.rule("sacred-oil", "31.3.1")
def test_only_landing_ships_unload_over_a_beach():
    position = gulf().ship("A", "US LSD landing", OFFING, **TF).ship("B", "US TAK", OFFING, troop=3, supply=1, **TF)
    trial = position.unit("M", MARINES, "B").start("b").send("b", f"sail TF-1 to {BEACH} dock")
    assert "aboard landing ships" in trial.refused("b", "debark M from TF-1").reason


@pytest.mark.rule("sacred-oil", "31.2.3", "31.11")
@pytest.mark.parametrize(
    ("rounds", "fired"), [(0, [("In", 2)]), (1, [("In", 2), ("Us", 3), ("In", 8), ("Us", 7 - 3), ("Us", 1)])]
)
def test_only_a_gun_action_takes_a_ship_through_a_ports_mines_and_every_ship_there_replies(rounds, fired):
    position = gulf(control={"2229": "a", BEACH: "a"}).base("Kharg", "IQ", BEACH, airfield=False, port="port")
    position.ship("In", "SU DDG", BEACH, gun=7).ship("Also", "SU DDG", BEACH, gun=2)
    trial = position.ship("Us", "US DDG", OFFING, gun=8, missile=2).start("b", then=11, mines={"a": {BEACH: 1}})
    assert attacks(trial.send("b", f"standing battle guns {rounds}", "engage In with Us")) == fired


@pytest.mark.rule("sacred-oil", "31.5.1")
def test_ships_that_have_sailed_to_a_rendezvous_form_a_task_force():
    trial = gulf().ship("A", "US DDG", "0429").ship("B", "US DDG", "0430").start("b")
    trial.send("b", f"sail A to {OFFING}", f"sail B to {OFFING}", "form TF-1 with A B")
    assert (fleet(trial, "TF-1").ships, fleet(trial, "TF-1").spent) == (["A", "B"], 1)


@pytest.mark.rule("sacred-oil", "31.7")
def test_surveillance_lapses_as_soon_as_its_base_is_damaged():
    position = gulf(naval_markers={"a": 1}).squadron("A-6", "US bomber 0-6-2", PORT)
    state = position.state("b")
    state.factions["a"].naval_watch = [OFFING]
    trial = Trial(GAME, state, [20])
    assert trial.state.factions["a"].naval_watch == [OFFING]
    assert trial.send("b", "fly A-6 strike Red aim airfield").state.factions["a"].naval_watch == []


@pytest.mark.rule("sacred-oil", "31.14.1", "40.4.1")
def test_a_convoy_cannot_use_a_neutral_port():
    trial = gulf(commitment={"IR": 1}).ship("MPS", "US TAK", PORT, supply=6).start("b")
    assert trial.refused("b", "convoy TF-2 from Jubail to Bushehr with MPS").rule == "40.4.3"


@pytest.mark.parametrize(
    ("test", "holds"),
    [("TF-1 detected", True), ("CV is detected level 2", False), ("Them damaged", True), ("CV damaged", False)],
)
def test_a_line_can_depend_on_detection_and_damage(test, holds):
    trial = task_force(where=BEACH).ship("Them", "SU DDG", "0101", damaged=True).start("b")
    assert fleet(trial.send("b", f"if {test} then patrol with TF-1"), "TF-1").patrol == holds


@pytest.mark.rule("sacred-oil", "29.3")
def test_the_map_shows_where_one_megahex_ends_and_the_next_begins():
    board = GAME.board(gulf(air_markers={"a": 1}).state())
    assert ["megahex" in board.between(*pair) for pair in (("1332", "1333"), ("1333", "1334"))] == [False, True]
