import pytest

from games.sacred_oil.rules.air.dogfight import AirCombat
from games.sacred_oil.rules.air.interception import Intercepted
from games.sacred_oil.rules.air.strikes import Struck
from games.sacred_oil.rules.air.superiority import Allocating
from tests.sacred_oil.counters import FIGHTER, MIG
from tests.sacred_oil.skies import BEYOND, BOMBER, HOME, MISS, QUIET, TARGET, airfields, held_by, raid, shots, steps

STRIKE = f"fly Su strike {TARGET}"


def fights(trial):
    return [(each.attacker, each.target, each.modifier) for each in trial.events(AirCombat)]


def contested(position, **start):
    return position.start(stage="weather", **start).send("a", f"contest {TARGET}").send("b", "pass")


def fighters():
    return airfields(air_markers={"a": 1, "b": 1}).squadron("MiG", MIG, HOME).squadron("F", FIGHTER, BEYOND, pilot=1)


@pytest.mark.rule("sacred-oil", "29.8.1", "29.8.2")
def test_markers_go_down_alternately_from_each_sides_ranking():
    trial = airfields(air_markers={"a": 2, "b": 1}).start(stage="weather")
    trial.send("a", f"contest {TARGET} {BEYOND} {HOME}").send("b", f"contest 1330 {BEYOND}")
    assert {zone: area.placed_by for zone, area in trial.state.areas.items()} == {TARGET: "a", BEYOND: "b", HOME: "a"}
    assert isinstance(trial.asked("a"), Allocating)


@pytest.mark.rule("sacred-oil", "29.8.3")
def test_allocations_are_sealed_aew_needs_fighters_and_an_empty_area_goes():
    trial = contested(fighters().squadron("Eye", "SU aew 0-0-1", HOME))
    assert trial.refused("a", f"assign Eye to {TARGET}").rule == "29.8.3"
    trial.send("a", f"assign MiG Eye to {TARGET}")
    assert ("MiG" in trial.report("b"), trial.table.view("b").secrets["a"].allocation) == (False, {})
    assert trial.send("b", "pass").state.areas[TARGET].owner == "a"
    assert not contested(fighters()).send("a", "pass").send("b", "pass").state.areas


@pytest.mark.rule("sacred-oil", "29.8.4", "29.7", "29.8")
def test_rounds_are_fought_box_against_box_until_one_side_is_gone():
    position = fighters().squadron("Two", MIG, HOME).squadron("Eye", "US aew 0-0-1", BEYOND)
    trial = contested(position, dice=[QUIET, QUIET, 12, QUIET])
    trial.send("a", f"assign MiG Two to {TARGET}").send("b", f"assign F Eye to {TARGET}")
    assert fights(trial)[:2] == [("MiG", "F", -1 - 2 + 2), ("F", "MiG", 1 + 2 - 2)]
    assert (len(fights(trial)), trial.state.areas[TARGET].owner, trial.state.squadrons["Eye"].used) == (4, "a", True)


@pytest.mark.rule("sacred-oil", "29.8.4")
def test_only_heavy_flak_inside_the_area_fires_first():
    position = fighters().unit("In", "US sam battalion", "1331", flak="A", range=1)
    position.unit("Out", "US sam battalion", "1829", flak="A", range=9).unit("Light", "US infantry brigade 1C1", TARGET)
    assert shots(contested(position, then=MISS).send("a", f"assign MiG to {TARGET}").send("b", "pass")) == [("A", 1)]


def defended(**position):
    return raid(**position).squadron("F", FIGHTER, BEYOND)


@pytest.mark.rule("sacred-oil", "29.20", "29.21")
@pytest.mark.parametrize(("die", "found"), [(9, False), (10, True)])
def test_a_fighter_from_an_airfield_must_find_the_raid_and_is_ready_again_if_it_does_not(die, found):
    trial = defended().start(dice=[die], then=QUIET).send("b", "standing intercept all").send("a", STRIKE)
    assert (bool(fights(trial)), trial.state.squadrons["F"].used) == (found, found)


@pytest.mark.rule("sacred-oil", "29.20", "29.8", "29")
def test_an_area_on_the_way_intercepts_every_raid_without_a_roll():
    position = (
        airfields()
        .squadron("Su", BOMBER, HOME)
        .squadron("Two", BOMBER, HOME)
        .squadron("F", FIGHTER, BEYOND, area=TARGET)
    )
    trial = position.start(dice=[8, 8], areas=held_by("b")).send("a", "fly Su strike Blue", "fly Two strike Blue")
    assert (fights(trial), trial.events(Struck)) == ([("F", "Su", 1), ("F", "Two", 1)], [])


@pytest.mark.rule("sacred-oil", "29.21", "29.22.2")
@pytest.mark.parametrize(
    ("policy", "expected"), [("", [("MiG", "F"), ("F", "Su")]), (" engage", [("MiG", "F"), ("F", "MiG")])]
)
def test_an_interceptor_engages_the_escort_or_evades_it_to_reach_the_strike(policy, expected):
    position = defended().squadron("MiG", MIG, HOME).squadron("Jam", "SU ecm 0-0-1", HOME)
    trial = position.start(dice=[20], then=QUIET).send("b", f"standing intercept all{policy}")
    trial.send("a", f"fly Su Jam strike {TARGET} escort MiG")
    assert [fight[:2] for fight in fights(trial)] == expected
    assert [fight[2] for fight in fights(trial)] == [1, -1]


@pytest.mark.rule("sacred-oil", "29.21.1")
@pytest.mark.parametrize(
    ("options", "die", "caught"), [([], 1, False), (["intercept-pursuit"], 9, False), (["intercept-pursuit"], 8, True)]
)
def test_a_striker_that_turns_back_escapes_unless_pursued(options, die, caught):
    trial = defended(options=options).start(dice=[20], then=die).send("b", "standing intercept all")
    trial.send("a", "standing abort if-intercepted", STRIKE)
    assert (bool(fights(trial)), trial.events(Struck)) == (caught, [])


@pytest.mark.rule("sacred-oil", "29.21.2")
def test_a_split_attack_reaches_two_strikers_and_one_and_one_becomes_one_damaged():
    position = defended(options=["attack-splitting"]).squadron("Two", BOMBER, HOME)
    trial = position.start(dice=[20, 20, 13], then=QUIET).send("b", "standing intercept all split")
    trial.send("a", f"fly Su Two strike {TARGET}")
    assert [each.result for each in trial.events(AirCombat)] == ["1/1", "0/1"]
    assert (steps(trial, "Su"), steps(trial, "Two")) == ((0, 1), (0, 0))


@pytest.mark.rule("sacred-oil", "29.23.1")
@pytest.mark.parametrize(("area", "die", "found"), [(TARGET, 17, False), (TARGET, 18, True), ("", 20, False)])
def test_stealth_is_hard_to_intercept(area, die, found):
    position = raid(bomber="SU bomber 0-4-2 Sh").squadron("F", FIGHTER, BEYOND, area=area)
    trial = (
        position.start(dice=[die], then=QUIET, areas=held_by("b")).send("b", "standing intercept all").send("a", STRIKE)
    )
    assert bool(trial.events(Intercepted)[0].interceptors) == found


@pytest.mark.rule("sacred-oil", "31.15")
def test_a_carrier_at_sea_gives_early_warning_in_its_megahex():
    position = (
        raid(hexes={"1331": "sea"})
        .ship("CV", "US CVN", "1331", air_capacity=4)
        .squadron("F", FIGHTER, "CV", carrier="CV")
    )
    trial = position.start(dice=[6], then=QUIET).send("b", "standing intercept all").send("a", STRIKE)
    assert fights(trial) == [("F", "Su", 2)]
