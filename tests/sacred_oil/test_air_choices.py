"""Each choice that the air rules give a player: sent as an order, and left to its default."""

import pytest

from games.kit.questions import options_of
from games.kit.testing import Trial, all_that_is_shown
from games.sacred_oil.position import GAME
from games.sacred_oil.rules.air.dogfight import AirCombat
from games.sacred_oil.rules.air.flak import FlakFired
from games.sacred_oil.rules.air.strikes import Struck
from games.sacred_oil.rules.land.supply import interdiction_at
from tests.sacred_oil.counters import BRIGADE, FIGHTER, MIG, TANKS, at, losses, odds
from tests.sacred_oil.skies import BEYOND, BOMBER, HOME, MISS, QUIET, TARGET, airfields, held_by, raid, shots, steps

STRIKE = f"fly Su strike {TARGET}"
PLUS, STEP = 16, 20
"""The dice with which a strike of 4 gets a + and a 1."""
SAM = "US sam battalion"
BARE = "US mechanized brigade 3-3"


def fights(trial):
    return [(each.attacker, each.target) for each in trial.events(AirCombat)]


def offered(trial, side, actor=None):
    return [str(each.order) for each in options_of(trial.asked(side), trial.table.view(side), actor)]


def base_of(trial, name):
    return trial.state.squadrons[name].at


@pytest.mark.rule("sacred-oil", "29.8.2")
def test_a_marker_is_placed_knowing_the_last_and_declining_ends_the_placing():
    trial = airfields(air_markers={"a": 2, "b": 2}).start(stage="weather")
    trial.send("a", f"contest {TARGET} {HOME}").send("b", "standing markers ask", "pass")
    assert TARGET in trial.asked("b").prompt(trial.table.view("b"))
    assert trial.refused("b", "contest 1330").rule == "29.8.2"
    trial.send("b", f"contest {BEYOND}").send("b", "hold")
    assert {zone: area.placed_by for zone, area in trial.state.areas.items()} == {TARGET: "a", BEYOND: "b", HOME: "a"}


def air_battle(*standing, position=None, dice=(), then=QUIET):
    position = (position or airfields(air_markers={"a": 1, "b": 1})).squadron("MiG", MIG, HOME)
    position.squadron("Ace", "SU fighter 8-2-5", HOME).squadron("F", FIGHTER, BEYOND)
    trial = position.start(stage="weather", dice=dice, then=then).send("a", f"contest {TARGET}").send("b", "pass")
    for side, line in standing:
        trial.send(side, f"standing {line}")
    return trial.send("a", f"assign MiG Ace to {TARGET}")


@pytest.mark.rule("sacred-oil", "29.8.4")
def test_squadrons_line_up_afresh_in_each_round():
    trial = air_battle(("a", "lineup ask")).send("b", f"assign F to {TARGET}")
    trial.send("a", "hold").send("a", "line up Ace", dice=[20])
    assert fights(trial) == [("MiG", "F"), ("F", "MiG"), ("Ace", "F"), ("F", "Ace")]


@pytest.mark.rule("sacred-oil", "29.8.4")
@pytest.mark.parametrize(("way", "first"), [("default", "MiG"), ("strongest", "Ace"), ("evasive", "Ace")])
def test_a_standing_order_lines_squadrons_up(way, first):
    trial = air_battle(("a", f"lineup {way}"), dice=[20]).send("b", f"assign F to {TARGET}")
    assert fights(trial)[0] == (first, "F")


@pytest.mark.rule("sacred-oil", "29.8.4")
@pytest.mark.parametrize(("way", "hit"), [("default", "MiG"), ("best prefer ace", "Ace")])
def test_flak_in_an_area_chooses_its_squadron(way, hit):
    position = airfields(air_markers={"a": 1, "b": 1}).unit("Sam", SAM, "1331", flak="A", range=1)
    trial = air_battle(("b", f"targets {way}"), position=position, dice=[4]).send("b", "pass")
    assert [name for name in ("MiG", "Ace") if any(steps(trial, name))] == [hit]


def escorted(*lines, dice=(), options=()):
    position = raid(options=options).squadron("F", FIGHTER, BEYOND, area=TARGET).squadron("MiG", MIG, HOME)
    position.squadron("Two", BOMBER, HOME).squadron("Ace", MIG, HOME)
    return position.start(dice=dice, then=QUIET, areas=held_by("b")).send("b", *lines)


@pytest.mark.rule("sacred-oil", "29.21")
@pytest.mark.parametrize(("answer", "target"), [("engage", "MiG"), ("evade", "Su")])
def test_an_interceptor_engages_or_evades_after_the_escort_has_rolled(answer, target):
    trial = escorted("standing dogfight ask").send("a", f"{STRIKE} escort MiG")
    assert (fights(trial), offered(trial, "b")) == ([("MiG", "F")], ["choose engage", "choose evade"])
    assert fights(trial.send("b", f"choose {answer}")) == [("MiG", "F"), ("F", target)]


@pytest.mark.rule("sacred-oil", "29.21")
@pytest.mark.parametrize(("way", "shots_fired"), [("default", 1), ("when-stopped", 2)])
def test_an_interceptor_that_is_stopped_anyway_may_fire_back(way, shots_fired):
    trial = escorted(f"standing dogfight {way}", dice=[12]).send("a", f"{STRIKE} escort MiG")
    assert len(fights(trial)) == shots_fired


@pytest.mark.rule("sacred-oil", "29.21")
def test_the_mission_lines_up_once_the_interceptors_have_found_it():
    trial = escorted("standing intercept areas").send(
        "a", "standing lineup ask", f"fly Su Two strike {TARGET} escort MiG Ace"
    )
    assert trial.refused("a", "line up Su in groups of 2").rule == "29.5"
    assert fights(trial.send("a", "line up Ace Two")) == [("Ace", "F"), ("MiG", "F"), ("F", "Two")]


@pytest.mark.rule("sacred-oil", "29.21")
@pytest.mark.parametrize(("way", "target"), [("default", "F"), ("best prefer G", "G")])
def test_an_escort_with_nobody_opposite_chooses_its_target(way, target):
    position = raid().squadron("F", FIGHTER, BEYOND, area=TARGET).squadron("G", FIGHTER, BEYOND, area=TARGET)
    for name in ("M1", "M2", "M3"):
        position.squadron(name, MIG, HOME)
    trial = position.start(then=QUIET, areas=held_by("b")).send(
        "a", f"standing targets {way}", f"{STRIKE} escort M1 M2 M3"
    )
    assert fights(trial)[2] == ("M3", target)


@pytest.mark.rule("sacred-oil", "29.21.2")
def test_an_interceptor_splits_knowing_the_strikers():
    trial = escorted("standing lineup ask", options=["attack-splitting"]).send("a", f"fly Su Two strike {TARGET}")
    assert fights(trial.send("b", "line up F splitting F")) == [("F", "Su"), ("F", "Two")]


@pytest.mark.rule("sacred-oil", "29.4", "29.20")
def test_a_mission_may_fly_round_an_enemy_area():
    def fought(line):
        position = airfields(size=(44, 44)).squadron("Su", BOMBER, HOME).squadron("F", FIGHTER, BEYOND, area=TARGET)
        return fights(position.start(then=QUIET, areas=held_by("b")).send("a", line))

    assert (fought("fly Su strike Blue"), fought("fly Su strike Blue via 0820 1720")) == ([("F", "Su")], [])


@pytest.mark.rule("sacred-oil", "29.4", "29.5")
def test_each_squadron_may_land_at_another_base_and_by_default_goes_home():
    position = raid(control={HOME: "a", "0420": "a"}).base("Rear", "SU", "0420").squadron("MiG", MIG, HOME)
    assert base_of(position.start(then=QUIET).send("a", f"{STRIKE} escort MiG"), "MiG") == HOME
    trial = position.start(then=QUIET).send("a", "standing landing ask", f"{STRIKE} escort MiG")
    assert ("land MiG at 0420" in offered(trial, "a", "MiG"), trial.refused("a", "land MiG at Blue").rule) == (
        True,
        "29.4",
    )
    trial.send("a", "land MiG at Rear").send("a", "hold")
    assert (base_of(trial, "MiG"), base_of(trial, "Su")) == ("0420", HOME)


@pytest.mark.rule("sacred-oil", "29", "29.4")
def test_the_holders_of_an_area_choose_their_base_as_the_turn_ends():
    position = (
        airfields(control={HOME: "a", "0420": "a"}).base("Rear", "SU", "0420").squadron("MiG", MIG, HOME, area=TARGET)
    )
    trial = position.start("b", areas=held_by("a")).send("a", "standing landing ask").send("b", "done")
    assert base_of(trial.send("a", "land MiG at Rear"), "MiG") == "0420"


@pytest.mark.rule("sacred-oil", "29.10.2")
def test_the_exact_target_is_named_after_interception():
    trial = raid().unit("Other", BARE, "1330").start(then=STEP).send("a", "standing pinpoint ask", STRIKE)
    assert ("target 1330" in offered(trial, "a"), trial.refused("a", f"target {BEYOND}").rule) == (True, "29.10.2")
    trial.send("a", "target 1330")
    assert (losses(trial, "Other"), losses(trial, "Tgt")) == (1, 0)


@pytest.mark.rule("sacred-oil", "29.15.2")
def test_a_drop_zone_is_named_after_interception():
    position = (
        airfields().unit("Abn", "SU airborne regiment 3D3", HOME).squadron("Il", "SU transport 0-0-2", HOME, capacity=4)
    )
    trial = position.start().send("a", "standing pinpoint ask", f"transport Abn to {TARGET} by Il drop")
    assert at(trial.send("a", "target 1330"), "Abn") == "1330"


def under_fire(*standing, then=MISS):
    position = raid().unit("Sam", SAM, "1331", flak="A", range=3).unit("Bde", BRIGADE, "1330")
    position.squadron("Two", BOMBER, HOME).squadron("Three", BOMBER, HOME)
    trial = position.start(then=then)
    for side, line in standing:
        trial.send(side, f"standing {line}")
    return trial


@pytest.mark.rule("sacred-oil", "29.5")
def test_air_groups_may_differ_in_size():
    trial = under_fire(("a", "lineup ask")).send("a", f"fly Su Two Three strike {TARGET}")
    assert trial.refused("a", "line up Su in groups of 4").rule == "29.5"
    assert len(shots(trial.send("a", "line up Three in groups of 1 2"))) == 2 * 2


@pytest.mark.rule("sacred-oil", "20.1")
def test_each_battery_fires_or_holds_at_each_group():
    trial = under_fire(("b", "batteries ask")).send("a", f"fly Su Two strike {TARGET} in groups of 1")
    assert offered(trial, "b") == ["choose Bde", "choose Sam", "hold"]
    trial.send("b", "choose sam").send("b", "hold").send("b", "choose Bde").send("b", "hold")
    assert ([rating for rating, _ in shots(trial)], trial["Sam"].flak_used) == (["A", "D"], 1)


@pytest.mark.rule("sacred-oil", "20.1")
@pytest.mark.parametrize(("way", "ratings"), [("default", ["D", "A"]), ("guns", ["D"])])
def test_a_standing_order_picks_the_batteries(way, ratings):
    assert [rating for rating, _ in shots(under_fire(("b", f"batteries {way}")).send("a", STRIKE))] == ratings


def test_a_pause_does_not_count_the_batteries_that_hold_their_fire():
    def seen(flak):
        position = raid(BARE).unit("Under", "US headquarters battalion", TARGET, flak=flak)
        trial = position.start(then=QUIET).send("b", "standing batteries ask").send("a", STRIKE)
        return list(trial.table.awaited), trial.report("a"), all_that_is_shown(trial.table, "a")[1:]

    assert seen("C") == seen("")


@pytest.mark.rule("sacred-oil", "20.3")
@pytest.mark.parametrize(("way", "fired"), [("default", 2), ("if-hit", 1)])
def test_squadrons_may_turn_back_before_each_battery(way, fired):
    trial = under_fire(("a", f"breakoff {way}")).send("a", STRIKE, dice=[2])
    assert len(shots(trial)) == fired


@pytest.mark.rule("sacred-oil", "20.3")
def test_one_squadron_of_a_group_aborts_after_seeing_the_first_shot():
    trial = under_fire(("a", "breakoff ask")).send("a", f"fly Su Two strike {TARGET}")
    trial.send("a", "hold").send("a", "abort Two")
    assert (len(shots(trial)), len(trial.events(Struck))) == (2, 1)


def bridged():
    return raid(BARE, hexsides={f"{TARGET} 1330": "minor-river road", f"{TARGET} 1328": "minor-river road"})


@pytest.mark.rule("sacred-oil", "29.10.4")
@pytest.mark.parametrize(("aim", "down"), [("", 0), (" aim bridge", 1)])
def test_a_strike_leaves_a_bridge_standing_unless_it_is_aimed_at(aim, down):
    assert len(bridged().start(then=PLUS).send("a", STRIKE + aim).state.damaged) == down


@pytest.mark.rule("sacred-oil", "29.10.4")
@pytest.mark.parametrize(("answer", "damaged"), [("choose bridge-1330", [f"bridge {TARGET} 1330"]), ("hold", [])])
def test_the_striker_chooses_an_effect_or_none_after_the_roll(answer, damaged):
    trial = bridged().start(then=PLUS).send("a", "standing effects ask", STRIKE)
    assert trial.send("a", answer).state.damaged == damaged


@pytest.mark.rule("sacred-oil", "29.10.4")
@pytest.mark.parametrize(("way", "damaged"), [("default", [f"airfield {BEYOND}"]), ("aimed", [])])
def test_a_strike_can_be_kept_to_its_aim(way, damaged):
    trial = raid().start(then=PLUS).send("a", f"standing effects {way}", "fly Su strike Blue")
    assert trial.state.damaged == damaged


@pytest.mark.rule("sacred-oil", "29.10.4")
def test_the_striker_chooses_the_unit_that_loses_a_step():
    position = raid(BARE).unit("Small", "US marine regiment 1-1", TARGET)
    assert losses(position.start(then=STEP).send("a", STRIKE), "Tgt") == 1
    trial = position.start(then=STEP).send("a", "standing targets ask", STRIKE).send("a", "choose Small")
    assert (losses(trial, "Small"), losses(trial, "Tgt")) == (1, 0)


@pytest.mark.rule("sacred-oil", "29.10.4")
def test_interdiction_in_a_box_slows_only_the_group_struck():
    position = (
        airfields()
        .box("Near", owner="SU", source="pact", road=["Far"])
        .box("Far", owner="SA", road=["Near"])
        .base("Rear", "SU", "Near")
    )
    position.squadron("Su", BOMBER, "Rear").unit("One", BARE, "Far", group="One").unit("Two", BARE, "Far", group="Two")
    trial = position.start(then=13).send("a", "fly Su strike Two")
    assert [interdiction_at(trial.state, "Far", [trial[name]]) for name in ("One", "Two")] == [0, 10]


def two_batteries():
    position = raid().unit("Big", SAM, TARGET, flak="A", range=1).unit("Small", SAM, TARGET, flak="C", range=1)
    return position.start(then=MISS)


@pytest.mark.rule("sacred-oil", "29.11.2")
def test_sead_attacks_the_flak_chosen_and_by_default_the_best():
    assert "Big" not in two_batteries().send("a", f"fly Su sead {TARGET}").state.units
    trial = two_batteries().send("a", "standing targets ask", f"fly Su sead {TARGET}").send("a", "choose Small")
    assert ("Big" in trial.state.units, "Small" in trial.state.units) == (True, False)


@pytest.mark.rule("sacred-oil", "29.11.2")
def test_sead_may_attack_a_suppressed_battery_again():
    position = raid().unit("Sam", SAM, TARGET, flak="A", range=1, suppressed=True)
    assert "Sam" not in position.start(then=MISS).send("a", f"fly Su sead {TARGET}").state.units


def assaulted(*lines):
    position = (
        airfields()
        .unit("TD", TANKS, "1328", category="I")
        .unit("Bde", BRIGADE, TARGET)
        .squadron("A-7", "US bomber 0-6-2", BEYOND)
    )
    return (
        position.squadron("F", FIGHTER, BEYOND).start(then=MISS).send("b", *lines).send("a", f"attack {TARGET} with TD")
    )


@pytest.mark.rule("sacred-oil", "29.11.1", "29.13")
def test_sead_with_an_escort_may_be_flown_once_an_assault_is_declared():
    trial = assaulted("standing midmove ask")
    assert trial.refused("b", "fly A-7 strike 1328").rule == "29.10.1"
    assert trial.send("b", "fly A-7 sead 1328 escort F")["TD"].suppressed
    assert [assaulted(f"standing midmove {way}")["TD"].suppressed for way in ("default", "sead")] == [False, True]


@pytest.mark.rule("sacred-oil", "14.3")
def test_each_squadron_out_of_supply_needs_a_point_of_its_own():
    state = raid(sources={BEYOND: "b"}).squadron("Two", BOMBER, HOME).state()
    state.factions["a"].stocks[HOME] = 1
    trial = Trial(GAME, state, then=QUIET)
    assert trial.refused("a", f"fly Su Two strike {TARGET}").rule == "14.3"
    assert trial.send("a", STRIKE).state.factions["a"].stocks == {}


@pytest.mark.rule("sacred-oil", "29.7", "29.10.3", "20.3")
def test_events_and_previews_name_each_modifier():
    trial = raid(BRIGADE, state={"mode": "hedgehog"}).squadron("Jam", "SU ecm 0-0-1", HOME).start(then=MISS)
    assert "strike 4 (Hedgehog -3)" in trial.preview("a", STRIKE)
    trial.send("a", f"fly Su Jam strike {TARGET}")
    assert "(Hedgehog -3)" in trial.last(Struck).text()
    assert "(ECM +" in trial.last(FlakFired).text()


def flown_in(**position):
    position = airfields(control={HOME: "a", TARGET: "a"}, airlift={"a": 8}, **position).base("Fwd", "SU", TARGET)
    return position.unit("Abn", "SU airborne regiment 3D3", HOME)


@pytest.mark.rule("sacred-oil", "29.24", "29.24.2", "20.3")
def test_an_airlift_may_use_spare_points_and_be_turned_back():
    trial = flown_in().start().send("a", "standing abort ask", "airlift Abn to Fwd points 4")
    trial.send("a", offered(trial, "a")[0])
    assert (at(trial, "Abn"), trial.state.factions["a"].airlift_used) == (HOME, 4)
    assert flown_in().start().send("a", "airlift Abn to Fwd").state.factions["a"].airlift_used == 3


@pytest.mark.rule("sacred-oil", "29.24.1")
@pytest.mark.parametrize(("clause", "field"), [("", TARGET), (" at Twin", "1330")])
def test_personnel_land_at_the_airfield_chosen(clause, field):
    position = airfields(control={HOME: "a", TARGET: "a", "1330": "a"}, airlift={"a": 8}).base("Fwd", "SU", TARGET)
    position.base("Twin", "SU", "1330").unit("Kit", "SU mechanized regiment 2D3", TARGET, equipment_only=True)
    trial = position.start()
    assert trial.refused("a", "airlift Kit at Red").rule == "29.24.1"
    assert f"Its target is {field}" in trial.send("a", f"airlift Kit{clause}").report("b")


@pytest.mark.rule("sacred-oil", "29.14.2")
@pytest.mark.parametrize(("way", "hit"), [("default", "Abn"), ("cheapest prefer Two", "Two")])
def test_the_owner_chooses_the_passengers_who_are_hit(way, hit):
    position = flown_in().unit("Two", "SU airborne regiment 3D3", HOME).unit("Sam", SAM, "1331", flak="A", range=2)
    trial = position.squadron("Il", "SU transport 0-0-2", HOME, capacity=12).start(dice=[2])
    trial.send("a", f"standing hits {way}", "transport Abn Two to Fwd by Il")
    assert [name for name in ("Abn", "Two") if losses(trial, name)] == [hit]


def helicopter(movement=40, **position):
    position = airfields(**{"control": {HOME: "a", "0420": "a"}} | position)
    return position.squadron("Mi", "SU helicopter 0-3-2", HOME, movement=movement, capacity=4)


@pytest.mark.rule("sacred-oil", "30.3", "20.2")
@pytest.mark.parametrize(("clause", "fired"), [("", 0), ("high", 2), ("low 0425", 2), ("low 0423 0424", 0)])
def test_a_helicopter_flies_low_in_the_hexes_named(clause, fired):
    trial = helicopter().unit("Bde", BRIGADE, "0524").start(then=MISS)
    assert trial.refused("a", "lift to 0420 by Mi supply 1 low 0101").rule == "30.3"
    assert len(shots(trial.send("a", f"lift to 0420 by Mi supply 1 {clause}"))) == fired


@pytest.mark.rule("sacred-oil", "30.3")
def test_a_helicopter_may_come_back_another_way():
    trial = helicopter().unit("Bde", BRIGADE, "0524").start(then=MISS)
    assert len(shots(trial.send("a", "lift to 0420 by Mi supply 1 high back by 0224"))) == 1


@pytest.mark.rule("sacred-oil", "30.3")
def test_a_flight_that_cannot_get_back_is_refused_until_its_owner_insists():
    trial = helicopter(movement=15).start()
    assert "anyway" in trial.refused("a", "lift to 0420 by Mi supply 1").hint
    trial.send("a", "lift to 0420 by Mi supply 1 anyway")
    assert (trial.state.factions["a"].stocks, "Mi" in trial.state.squadrons) == ({"0420": 1}, False)


@pytest.mark.rule("sacred-oil", "30.6")
def test_a_helicopter_unloads_on_a_ship_with_a_helipad():
    position = helicopter(hexes={"0424": "sea"}).unit("Abn", "SU airmobile regiment 3D3", HOME)
    trial = position.ship("LHA", "SU LHA helipad", "0424", troop=6, supply=6).ship("DD", "SU DDG", "0424").start()
    assert trial.refused("a", "lift Abn to DD by Mi").rule == "30.6"
    assert at(trial.send("a", "lift Abn to LHA by Mi"), "Abn") == "LHA"


def supported(movement):
    position = helicopter(movement, control={HOME: "a", "0419": "a", "0421": "a"})
    return position.unit("TD", TANKS, "0419", category="I").unit("Bde", BARE, "0418").start(then=MISS)


@pytest.mark.rule("sacred-oil", "30.1", "30.3")
def test_a_supporting_helicopter_takes_the_route_and_the_base_chosen():
    line = "attack 0418 with TD support Mi"
    assert base_of(supported(40).send("a", line), "Mi") == HOME
    trial = supported(40).send("a", "standing routes ask", line).send("a", "route via 0322 land 0421")
    assert (base_of(trial, "Mi"), odds(trial).attack) == ("0421", 16 + 3)


@pytest.mark.rule("sacred-oil", "30.3")
def test_a_helicopter_that_cannot_get_home_supports_from_a_base_in_the_field():
    assert base_of(supported(14).send("a", "attack 0418 with TD support Mi"), "Mi") == "0421"


@pytest.mark.rule("sacred-oil", "32.1.4")
def test_helicopters_with_no_airfield_in_reach_leave_for_open_ground():
    position = airfields().unit("TD", TANKS, "0505", category="I").unit("Bde", BARE, "0506")
    trial = position.squadron("AH", "US helicopter 0-0-1", "0506", movement=10).start(then=MISS)
    assert base_of(trial.send("a", "attack 0506 with TD"), "AH") != "0506"


def raiders(**position):
    position = helicopter(options=["special-forces"], **position).squadron(
        "Mi2", "SU helicopter 0-3-3", HOME, movement=40, capacity=4
    )
    position.unit("SF", "SU special-forces battalion 1D1", HOME).unit("SF2", "SU special-forces battalion 1D1", HOME)
    return position.unit("Arty", "US artillery brigade", TARGET).unit("HQ", "US headquarters brigade", TARGET)


@pytest.mark.rule("sacred-oil", "34.3")
def test_raiders_choose_each_step_that_they_destroy():
    trial = (
        raiders()
        .start(then=MISS)
        .send("a", "standing effects ask", "standing targets ask", f"raid {TARGET} with SF by Mi", "done")
    )
    trial.send("a", "choose Arty").send("a", "choose HQ")
    assert (losses(trial, "Arty"), "HQ" in trial.state.units) == (1, False)


@pytest.mark.rule("sacred-oil", "34.1")
@pytest.mark.parametrize(("answer", "first"), [("SF", TARGET), ("SF2", "1330")])
def test_raids_are_flown_in_the_order_chosen(answer, first):
    trial = raiders().unit("Far", "US artillery brigade", "1330").start(then=MISS)
    trial.send("a", "standing raids ask", f"raid {TARGET} with SF by Mi", "raid 1330 with SF2 by Mi2", "done")
    assert first in trial.send("a", f"choose {answer}").last(Struck).what


@pytest.mark.rule("sacred-oil", "34.2")
@pytest.mark.parametrize(("way", "hit"), [("default", "Mi"), ("cheapest prefer Mi2", "Mi2")])
def test_the_raider_shares_out_the_losses_of_the_ingress(way, hit):
    trial = raiders().unit("Ada", "US air-defence battalion", TARGET, flak="C").start(dice=[1], then=MISS)
    trial.send("a", f"standing hits {way}", f"raid {TARGET} with SF by Mi Mi2", "done")
    assert [name for name in ("Mi", "Mi2") if any(steps(trial, name))] == [hit]


@pytest.mark.rule("sacred-oil", "34.2")
def test_raiders_may_return_to_another_base_and_must_insist_on_a_raid_that_none_survives():
    trial = raiders().unit("Bde", BARE, "1330").start(then=MISS)
    assert "anyway" in trial.refused("a", "raid 1330 with SF by Mi").hint
    trial.send("a", f"raid {TARGET} with SF by Mi land 0420", "done")
    assert (at(trial, "SF"), base_of(trial, "Mi")) == ("0420", "0420")


@pytest.mark.rule("sacred-oil", "34.2")
@pytest.mark.parametrize(("way", "left"), [("default", "SF2"), ("cheapest prefer SF2", "SF")])
def test_each_side_chooses_the_special_forces_that_it_gives_up(way, left):
    trial = raiders().unit("Guard", "US special-forces battalion 1-1", TARGET).start(then=MISS)
    trial.send("a", f"standing hits {way}", f"raid {TARGET} with SF SF2 by Mi anyway", "done")
    assert [name for name in ("SF", "SF2") if name in trial.state.units] == [left]


@pytest.mark.rule("sacred-oil", "34.1")
def test_raids_are_flown_as_plotted_by_default():
    trial = raiders().unit("Far", "US artillery brigade", "1330").start(then=MISS)
    trial.send("a", "raid 1330 with SF2 by Mi2", f"raid {TARGET} with SF by Mi", "done")
    assert [each.what for each in trial.events(Struck)] == ["A raid on 1330", f"A raid on {TARGET}"]


@pytest.mark.rule("sacred-oil", "29.15.2")
@pytest.mark.parametrize(("way", "rating"), [("default", "D"), ("best prefer Big", "C")])
def test_jumpers_choose_the_group_that_fires_on_a_drop_in_a_box(way, rating):
    position = airfields().box("Near", owner="SU", source="pact", road=["Far"]).box("Far", owner="IR", road=["Near"])
    position.base("Rear", "SU", "Near").unit("Abn", "SU airborne regiment 3D3", "Rear")
    position.unit("Big", "US armor brigade 8C8", "Far", group="Big").unit("Small", BRIGADE, "Far", group="Small")
    trial = position.squadron("Il", "SU transport 0-0-2", "Rear", capacity=4).start(then=MISS)
    trial.send("a", f"standing targets {way}", "transport Abn to Far by Il drop")
    assert [fired for fired, _ in shots(trial)] == [rating]


@pytest.mark.rule("sacred-oil", "30.2")
def test_a_phase_does_not_end_unwittingly_with_helicopters_that_have_no_base():
    position = airfields().box("Near", owner="SU", road=["Far"]).box("Far", owner="IR", road=["Near"])
    trial = position.squadron("Mi", "SU helicopter 0-3-2", "Far", movement=40).start()
    assert [trial.refused("a", line).rule for line in ("done", "pass")] == ["30.2"] * 2
    assert "ferry Mi to Near" in trial.refused("a", "done").hint
    assert "Mi" not in trial.send("a", "done anyway").send("b", "done").state.squadrons


@pytest.mark.rule("sacred-oil", "30.3")
def test_a_helicopter_supports_one_way_only_if_its_owner_insists():
    position = helicopter(10).unit("TD", TANKS, "0419", category="I").unit("Bde", BARE, "0418")
    trial = position.start(then=MISS, control={HOME: "a"})
    assert "anyway" in trial.refused("a", "attack 0418 with TD support Mi").hint
    trial.send("a", "attack 0418 with TD support Mi anyway")
    assert (odds(trial).attack, "Mi" in trial.state.squadrons) == (16 + 3, False)
