import pytest

from games.kit.testing import Trial
from games.sacred_oil.position import GAME
from games.sacred_oil.rules.air.sortie import Announced
from games.sacred_oil.rules.air.squadrons import flight_path, radius_of
from games.sacred_oil.rules.air.strikes import Struck
from tests.sacred_oil.counters import BRIGADE, FIGHTER, MIG, REGIMENT, TANKS, at, column, end_turn, losses, odds, spent
from tests.sacred_oil.skies import (
    BEYOND,
    BOMBER,
    HOME,
    MISS,
    QUIET,
    TARGET,
    airfields,
    held_by,
    raid,
    shots,
    steps,
    struck,
)

STRIKE = f"fly Su strike {TARGET}"
SAM = {"flak": "A", "range": 4}
BARE = "US mechanized brigade 3-3"


@pytest.mark.rule("sacred-oil", "29", "29.10", "29.10.2", "29.3")
def test_a_squadron_flies_once_a_turn_and_the_enemy_hears_only_numbers_and_a_megahex():
    trial = (
        airfields()
        .squadron("Su", BOMBER, HOME)
        .unit("Tgt", BARE, "1430")
        .start(then=QUIET)
        .send("a", "fly Su strike 1430")
    )
    assert trial.events(Announced) == [Announced("a", 1, 0, TARGET)]
    assert "Su" not in trial.report("b").split()
    assert trial.refused("a", "fly Su strike 1430").rule == "29"
    assert not end_turn(trial).state.squadrons["Su"].used


@pytest.mark.rule("sacred-oil", "29.1", "32.1", "32.1.3")
def test_a_foreign_or_damaged_airfield_allows_only_ferrying_and_hides_what_it_holds():
    trial = raid().base("Host", "IQ", "0430").squadron("Guest", BOMBER, "0430").start(control={HOME: "a", "0430": "a"})
    assert trial.refused("a", f"fly Guest strike {TARGET}").rule == "29.1"
    assert not trial.table.view("b").squadrons
    damaged = raid().base("Spare", "SU", "0430").start(damaged=[f"airfield {HOME}"], control={HOME: "a", "0430": "a"})
    assert damaged.refused("a", STRIKE).rule == "29.1"
    assert damaged.send("a", "ferry Su to Spare").state.squadrons["Su"].at == "0430"


@pytest.mark.rule("sacred-oil", "32.1.1", "13.11.2")
def test_squadrons_beyond_an_airfields_capacity_or_without_supply_can_only_ferry():
    position = (
        raid().base("Small", "SU", "0430", capacity=1).squadron("One", BOMBER, "0430").squadron("Two", BOMBER, "0430")
    )
    trial = position.start(control={HOME: "a", "0430": "a"})
    assert trial.refused("a", f"fly One Two strike {TARGET}").rule == "32.1.1"
    assert raid(sources={}).start().refused("a", STRIKE).rule == "13.11.2"


@pytest.mark.rule("sacred-oil", "29.2")
@pytest.mark.parametrize(
    ("counter", "line"), [("SU naval 0-6-1", "fly X strike 1329"), (BOMBER, "fly Su strike 1329 escort X")]
)
def test_a_role_bars_some_missions(counter, line):
    assert raid().squadron("X", counter, HOME).start().refused("a", line).rule == "29.2"


@pytest.mark.rule("sacred-oil", "29.4", "29.4.1", "32.3.1", "12.1.3")
def test_the_flight_path_example():
    """Four to the entry area and four megahexes more is past a radius of six, so the strike is two less."""
    position = airfields().box("TC1", rail=["TC2"]).box("TC2", entry=[HOME], source="pact", owner="SU")
    position.base("Far", "SU", "TC1", entries=["TC2:4"]).squadron("Su", "SU bomber 0-6-2", "Far")
    trial = (
        position.squadron("Long", "SU bomber 0-6-2 Rn", "Far")
        .unit("Tgt", BARE, "4030")
        .start(then=QUIET, control={HOME: "a", BEYOND: "a"})
    )
    state = trial.state
    assert flight_path(state, state.squadrons["Su"], "4030")[0] == 8
    assert [radius_of(state, state.squadrons[name], "strike") for name in ("Su", "Long")] == [6, 12]
    assert [each.value for each in trial.send("a", "fly Su Long strike 4030").events(Struck)] == [4, 6]


@pytest.mark.rule("sacred-oil", "29.4")
def test_nothing_flies_beyond_twice_its_radius():
    position = raid().box("A", rail=["B"], source="pact", owner="SU").box("B", rail=["C"]).box("C", entry=[HOME])
    trial = position.base("Far", "SU", "A").squadron("X", BOMBER, "Far").unit("Off", BARE, "3130").start()
    assert trial.refused("a", "fly X strike 3130").reason == "3130 is 14 megahexes from X, which reaches 12"


@pytest.mark.rule("sacred-oil", "29.10.3")
@pytest.mark.parametrize(("mode", "modifier"), [("road", 4), ("tactical", 0), ("hedgehog", -3)])
def test_the_targets_mode_modifies_a_strike(mode, modifier):
    assert struck(raid(BARE, state={"mode": mode}).start(then=QUIET).send("a", STRIKE)).modifier == modifier


@pytest.mark.rule("sacred-oil", "29.10.4", "29.10.1")
def test_a_strike_in_the_enemys_phase_costs_a_step_and_interdicts_until_the_next_phase_ends():
    trial = raid(BARE).unit("Next", BARE, "3001").start("b", dice=[20]).send("a", "standing missions strike")
    trial.send("b", "move Tgt to 1330")
    assert not trial.events(Struck)
    trial.send("b", "done")
    assert (losses(trial, "Tgt"), [(each.site, each.points) for each in trial.state.interdictions]) == (
        1,
        [("1330", 10)],
    )
    assert not trial.send("a", "done").state.interdictions


@pytest.mark.rule("sacred-oil", "29.10.4")
def test_interdiction_is_paid_on_leaving_and_a_plus_damages_what_was_aimed_at():
    trial = raid(BARE).start(dice=[8]).send("a", STRIKE, "done").send("b", "move Tgt to 1330")
    assert spent(trial, "Tgt") == 2 + 5
    assert raid().start(dice=[15]).send("a", f"fly Su strike {BEYOND} aim airfield").state.damaged == [
        f"airfield {BEYOND}"
    ]


@pytest.mark.rule("sacred-oil", "20", "20.1")
def test_flak_ranges_and_ammunition():
    position = raid().unit("Sam", "US sam battalion", "1333", **SAM).unit("Out", "US sam battalion", "1334", **SAM)
    position.unit("Heavy", "US armor division 9B9", "1326").unit("Empty", "US armor division 9B9", "1328", flak_used=3)
    position.unit("Zone", BRIGADE, "1330").unit("Small", "US marine battalion 1D1", "1229")
    trial = position.start(then=MISS).send("a", STRIKE)
    assert [rating for rating, _ in shots(trial)] == ["C", "B", "A", "D"]
    assert [trial.state.units[name].flak_used for name in ("Sam", "Heavy", "Zone")] == [1, 1, 0]


@pytest.mark.rule("sacred-oil", "20.3", "29.5", "29.6")
def test_flak_fires_at_each_group_and_its_hits_start_with_the_least_evasive():
    position = raid().squadron("Slow", "SU bomber 0-4-0", HOME).squadron("Fast", "SU bomber 0-4-7", HOME)
    trial = (
        position.squadron("Last", BOMBER, HOME)
        .unit("Sam", "US sam battalion", "1330", flak="A+", range=1)
        .start(dice=[1], then=MISS)
    )
    trial.send("a", f"fly Su Slow Fast Last strike {TARGET} in groups of 2")
    assert (shots(trial), steps(trial, "Slow"), steps(trial, "Su")) == ([("A+", -1), ("A+", 1)], (1, 0), (0, 1))
    assert [each.value for each in trial.events(Struck)] == [2, 2, 4, 4]


@pytest.mark.rule("sacred-oil", "20.3", "20")
def test_a_squadron_may_turn_back_from_flak_and_flak_may_hold_its_fire():
    trial = raid(BRIGADE).start().send("a", "standing abort ask", STRIKE).send("a", "abort Su")
    assert (trial.rolls, trial.state.squadrons["Su"].used) == ([], True)
    assert not shots(raid(BRIGADE).start(then=QUIET).send("b", "standing flak hold").send("a", STRIKE))


@pytest.mark.rule("sacred-oil", "12.2.3", "32.3.2")
def test_boxes_and_off_map_bases_have_flak_of_their_own_which_can_only_be_suppressed():
    position = raid(bomber="SU bomber 0-9-2").box("Gate", entry=[HOME], road=["Home"]).box("Home", owner="nato")
    position.base("Toulon", "US", "Home", flak=["A", "C"]).squadron("Two", BOMBER, HOME).squadron("Three", BOMBER, HOME)
    trial = position.start(then=MISS).send("a", "fly Su sead Toulon", "fly Two strike Toulon", "fly Three strike Home")
    assert [rating for rating, _ in shots(trial)] == ["A", "C", "C", "A"]


@pytest.mark.rule("sacred-oil", "29.11", "29.11.2", "29.11.4")
@pytest.mark.parametrize(
    ("target", "die", "left"), [("US sam battalion", 12, True), ("US sam battalion", 18, False), (BRIGADE, 18, True)]
)
def test_sead_suppresses_for_the_phase_or_destroys_a_battery(target, die, left):
    trial = (
        raid(target, state={} if target == BRIGADE else SAM).start(dice=[MISS, die]).send("a", f"fly Su sead {TARGET}")
    )
    assert ("Tgt" in trial.state.units) == left
    if left:
        assert trial.state.units["Tgt"].suppressed
        assert not trial.send("a", "done").state.units["Tgt"].suppressed


@pytest.mark.rule("sacred-oil", "29.11.1", "29.11.3", "29.22.1", "29.22.2")
def test_sead_can_open_an_assault_and_ecm_helps_it_and_blunts_flak():
    position = raid(BRIGADE).squadron("Jam", "SU ecm 0-0-2", HOME).unit("TD", TANKS, "1328")
    trial = position.start(dice=[MISS, 12], then=5).send("a", f"attack {TARGET} with TD sead Su Jam")
    assert (shots(trial), struck(trial).modifier, trial.state.squadrons["Jam"].used) == ([("D", 2)], 2, True)
    assert trial.events(Announced)[0].strikers == 1


@pytest.mark.rule("sacred-oil", "29.9", "29.9.1", "29.9.2")
def test_each_side_adds_its_surviving_strike_to_a_combat_the_attacker_first():
    position = raid(BARE).unit("R", "SU armor regiment 4-2", "1328").squadron("A-10", "US bomber 0-5-2", BEYOND)
    trial = position.start(then=5).send("b", "standing support all").send("a", f"attack {TARGET} with R support Su")
    assert (odds(trial).attack, odds(trial).defence, [each.side for each in trial.events(Announced)]) == (
        8,
        8,
        ["a", "b"],
    )


@pytest.mark.rule("sacred-oil", "29.12", "29.12.2", "29.12.3")
def test_wild_weasels_shorten_and_blunt_the_flak_of_a_megahex():
    position = raid(options=["wild-weasels"]).squadron("WW", "SU bomber 0-3-2 W", HOME)
    position.unit("Near", "US sam battalion", "1330", **SAM).unit("Far", "US sam battalion", "1332", **SAM)
    trial = position.unit("Light", BRIGADE, "1326").start(then=MISS).send("a", f"fly WW weasel {TARGET}", STRIKE)
    assert shots(trial) == [("A", 0), ("A", 0), ("A", 2)]
    assert not end_turn(trial).state.factions["a"].weasels


@pytest.mark.rule("sacred-oil", "29.12.1")
def test_weasels_need_the_capability_and_a_sky_that_is_not_the_enemys():
    position = raid(options=["wild-weasels"]).squadron("WW", "SU bomber 0-3-2 W", HOME)
    assert position.start().refused("a", f"fly Su weasel {TARGET}").rule == "29.12.1"
    assert position.start(areas=held_by("b")).refused("a", f"fly WW weasel {TARGET}").rule == "29.12.1"


@pytest.mark.rule("sacred-oil", "29.13")
def test_a_ferry_flight_has_no_range_but_keeps_out_of_enemy_air_superiority():
    position = raid().base("Far", "SU", "4030")
    control = {HOME: "a", "4030": "a"}
    assert position.start(control=control).send("a", "ferry Su to Far").state.squadrons["Su"].used
    assert position.start(control=control, areas=held_by("b", "4030")).refused("a", "ferry Su to Far").rule == "29.13"


def interdicted(options=(), **state):
    position = airfields(hexsides={column(4, 1, 28): "road"}, options=options).unit(
        "Head", "SU supply-head brigade", "0410"
    )
    position.unit("TD", TANKS, "0407", **state).unit("Bde", BARE, "0404").squadron("F-111", "US bomber 0-7-4", BEYOND)
    return position.start("b", dice=[20], then=6).send("b", "standing missions interdict", "done")


@pytest.mark.rule("sacred-oil", "29.17", "29.17.1", "29.17.2")
def test_a_red_result_on_its_path_interdicts_a_head_for_the_turn():
    trial = interdicted()
    assert trial.table.view("b").head_paths["Head"][:2] == ["0410", "0411"]
    trial.send("a", "attack 0404 with TD from 0405")
    assert (trial.state.cut_heads, "enemy supply head interdicted +2" in odds(trial).for_defender) == (["Head"], True)
    assert interdicted().send("a", "mode TD road").refused("a", "move TD to 0411").rule == "29.17.2"


@pytest.mark.rule("sacred-oil", "29.17.3")
def test_under_detailed_supply_an_empty_unit_of_an_interdicted_head_moves_two_hexes_and_gives_four():
    trial = interdicted(["detailed-supply"], fuel_used=3, ammo_used=3).send("a", "attack 0404 with TD from 0405")
    assert "enemy supply head interdicted +4" in odds(trial).for_defender
    trial = interdicted(["detailed-supply"], fuel_used=3).send("a", "mode TD road")
    assert "2 hexes" in trial.refused("a", "move TD to 0410").reason


@pytest.mark.rule("sacred-oil", "29.18")
def test_each_surviving_step_of_a_heavy_bomber_lays_a_level_of_mines():
    trial = raid(hexes={"1331": "sea"}).squadron("Tu", "SU bomber 0-5-1", HOME).start()
    assert trial.refused("a", "fly Su mine 1331").rule == "29.2"
    assert trial.send("a", "fly Tu mine 1331").state.mines == {"a": {"1331": 2}}


@pytest.mark.rule("sacred-oil", "29.23", "29.23.2")
@pytest.mark.parametrize(("flown", "fired"), [(0, []), (1, [("D", 10)]), (2, [("D", 10)]), (3, [("D", 8)])])
def test_flak_learns_to_fire_at_stealth(flown, fired):
    state = raid(BRIGADE, "SU bomber 0-4-2 Sh").state()
    state.factions["a"].stealth_missions = flown
    assert shots(Trial(GAME, state, then=QUIET).send("a", STRIKE)) == fired


@pytest.mark.rule("sacred-oil", "35", "35.1.1", "35.1.2", "8")
@pytest.mark.parametrize(("die", "spotted"), [(3, False), (4, True)])
def test_units_away_from_the_front_must_be_spotted_before_they_are_struck(die, spotted):
    position = raid(BRIGADE, state={"losses": 1}, options=["reconnaissance"]).squadron("Eye", "SU recon 0-0-6", HOME)
    trial = position.start(dice=[die], then=MISS)
    assert (trial.refused("a", STRIKE).rule, trial.refused("a", f"fly Su recon {TARGET}").rule) == ("35", "29.2")
    trial.send("a", f"fly Eye recon {TARGET}")
    assert (shots(trial), trial.table.view("a").units["Tgt"].losses) == ([], int(spotted))
    assert trial.preview("a", STRIKE) if spotted else trial.refused("a", STRIKE)


@pytest.mark.rule("sacred-oil", "29.6", "24.2")
def test_worn_squadrons_merge_and_a_replacement_point_brings_one_back():
    position = airfields(air_replacements={"fighter": 1}).squadron("One", MIG, HOME, lost=1, damaged=1)
    trial = position.squadron("Two", MIG, HOME, lost=1).start().send("a", "merge One into Two", "reequip One")
    assert (steps(trial, "Two"), steps(trial, "One")) == ((0, 1), (1, 0))
    assert trial.refused("a", "reequip One").rule == "24.2"


@pytest.mark.rule("sacred-oil", "32.1.2", "29.6")
def test_an_airfield_mends_so_many_steps_a_turn_and_a_crippled_squadron_waits():
    trial = raid().squadron("Hurt", BOMBER, HOME, damaged=2).start()
    assert trial.refused("a", f"fly Hurt strike {TARGET}").rule == "29.6"
    assert steps(end_turn(trial), "Hurt") == (0, 1)


@pytest.mark.rule("sacred-oil", "32", "32.4", "32.1.4")
def test_an_airfield_must_be_assaulted_and_what_cannot_fly_away_is_lost():
    position = airfields().unit("R", REGIMENT, "2227").base("Rear", "US", "4030").squadron("Ready", FIGHTER, BEYOND)
    trial = position.squadron("Flown", FIGHTER, BEYOND, used=True).start()
    assert trial.refused("a", f"move R to {BEYOND}").rule == "32.4"
    trial.send("a", "attack Blue with R")
    assert (at(trial, "R"), spent(trial, "R"), trial.state.damaged, trial.state.breakthroughs) == (BEYOND, 6, [], [])
    assert {name: each.at for name, each in trial.state.squadrons.items()} == {"Ready": "4030"}


@pytest.mark.rule("sacred-oil", "32.4", "32.1.4")
def test_a_supported_garrison_fights_with_its_nations_cadre_and_the_field_is_damaged():
    position = airfields().unit("TD", TANKS, "2228").unit("Guns", "US artillery brigade 4-4", "2230")
    trial = position.start(dice=[16]).send("a", "attack Blue with TD")
    assert (odds(trial).defence, odds(trial).for_defender, trial.state.damaged) == (
        4,
        ["cadre +5"],
        [f"airfield {BEYOND}"],
    )


@pytest.mark.rule("sacred-oil", "29.8.3", "29.21")
def test_an_area_lapses_when_its_last_fighter_is_driven_off():
    position = raid().squadron("MiG", "SU fighter 6-2-4", HOME).squadron("F", "US fighter 6-2-4", BEYOND, area=TARGET)
    trial = position.squadron("E-3", "US aew 0-0-0", BEYOND, area=TARGET).start(
        dice=[15], then=QUIET, areas=held_by("b")
    )
    trial.send("a", f"fly Su strike {TARGET} escort MiG")
    assert (trial.state.areas, trial.state.squadrons["E-3"].used) == ({}, True)


@pytest.mark.rule("sacred-oil", "32.1.4")
@pytest.mark.parametrize("counter", ["US bomber 0-4-2", "US helicopter 0-4-2"])
def test_a_squadron_that_defends_its_airfield_lands_at_another(counter):
    position = airfields().base("Rear", "US", "2629").squadron("Sq", counter, BEYOND, movement=30)
    trial = position.unit("TD", "SU armor division 16-12", "2228").start(then=20).send("b", "standing support all")
    trial.send("a", f"attack {BEYOND} with TD")
    assert (trial.state.control[BEYOND], trial.state.squadrons["Sq"].at) == ("a", "2629")


@pytest.mark.rule("sacred-oil", "32.1.4", "30.1")
def test_an_assault_lets_only_the_helicopters_there_ferry():
    position = airfields().base("Rear", "US", "2629").squadron("AH", "US helicopter 0-4-2", "2632", movement=30)
    trial = position.unit("TD", "SU armor division 16-12", "2228").start().send("b", "standing evacuate ask")
    assert trial.send("a", f"attack {BEYOND} with TD").refused("b", "ferry AH to Rear").rule == "32.1.4"


@pytest.mark.rule("sacred-oil", "26.4")
def test_a_squadron_that_gas_has_disabled_can_still_ferry():
    position = airfields().base("Rear", "US", "2629").squadron("A-7", "US bomber 0-4-2", BEYOND)
    trial = position.start("b", dice=[1], missile_gassed=[BEYOND]).send("b", "fly A-7 strike Red")
    assert trial.refused("b", "fly A-7 strike Red").rule == "26.4"
    assert trial.send("b", "ferry A-7 to Rear").state.squadrons["A-7"].at == "2629"


@pytest.mark.rule("sacred-oil", "35")
def test_suppression_of_an_unspotted_hex_finds_only_the_flak_that_has_fired():
    position = raid("US armor brigade 8C8", state={"fired": True}, options=["reconnaissance"])
    trial = (
        position.unit("Hawk", "US air-defence battalion 0A0", TARGET).start(then=MISS).send("b", "standing flak hold")
    )
    units = trial.send("a", f"fly Su sead {TARGET}").state.units
    assert (units["Tgt"].suppressed, units["Hawk"].suppressed) == (True, False)


@pytest.mark.rule("sacred-oil", "29.22.1", "35.1.2")
def test_jammers_may_go_with_reconnaissance():
    position = raid("US air-defence battalion 0A0", "SU recon 0-0-2", options=["reconnaissance"])
    trial = position.squadron("ECM", "SU ecm 0-0-0", HOME).start(then=MISS)
    assert shots(trial.send("a", f"fly Su ECM recon {TARGET}")) == [("A", 2)]
