import pytest

from games.sacred_oil.rules.air.helicopters import plan_route
from games.sacred_oil.rules.land.stacking import carrying_cost
from tests.sacred_oil.counters import BRIGADE, FIGHTER, TANKS, at, end_turn, losses, odds, spent
from tests.sacred_oil.skies import BEYOND, HOME, MISS, QUIET, TARGET, airfields, held_by, shots, steps

PARAS = "SU airborne regiment 3D3"
BARE = "US mechanized brigade 3-3"
FORWARD = {"control": {HOME: "a", TARGET: "a"}}
SAM = {"flak": "A", "range": 2}


def airlift(capacity=4, load=PARAS, **position):
    position = airfields(**FORWARD | position).base("Fwd", "SU", TARGET).unit("Abn", load, HOME)
    return position.squadron("Il", "SU transport 0-0-2", HOME, capacity=capacity)


def helicopters(load="SU airmobile regiment 3D3", capacity=2, **position):
    position = airfields(**position).unit("Abn", load, HOME)
    for name in ("Mi", "Mi2"):
        position.squadron(name, "SU helicopter 0-3-2", HOME, movement=40, capacity=capacity)
    return position


@pytest.mark.rule("sacred-oil", "29.14.1", "30.6.1")
def test_a_division_with_two_losses_costs_three_to_fly_instead_of_nine():
    state = airlift(load="SU airborne division 7C9").state()
    unit = state.units["Abn"]
    whole = [carrying_cost(state, unit, by) for by in ("air", "helicopter")]
    unit.losses = 2
    assert (whole, [carrying_cost(state, unit, by) for by in ("air", "helicopter")]) == ([9, 9], [3, 3])


@pytest.mark.rule("sacred-oil", "29.14", "29.14.1", "29.14.2")
def test_light_troops_fly_between_airfields_and_then_stay_put():
    line = "transport Abn to Fwd by Il land Fwd"
    assert (
        airlift(2).start().refused("a", line).rule == airlift(load=TANKS).start().refused("a", line).rule == "29.14.1"
    )
    trial = airlift().start().send("a", line)
    assert (at(trial, "Abn"), trial.state.squadrons["Il"].at) == (TARGET, TARGET)
    assert "no further" in trial.refused("a", "move Abn to 1330").reason


@pytest.mark.rule("sacred-oil", "29.14.2")
def test_passengers_lose_a_step_for_each_step_shot_down():
    trial = airlift().unit("Sam", "US sam battalion", "1331", **SAM).start(dice=[2])
    assert losses(trial.send("a", "transport Abn to Fwd by Il"), "Abn") == 1


@pytest.mark.rule("sacred-oil", "29.15", "29.15.1", "25.1")
def test_a_drop_needs_paratroops_open_empty_ground_and_good_weather():
    line = "transport Abn to {} by Il drop"
    trial = airlift(hexes={"1010": "rough-2"}).unit("Bde", BARE, "1020").start()
    assert [trial.refused("a", line.format(site)).rule for site in ("1010", "1020")] == ["29.15.1"] * 2
    assert airlift(load="SU mountain brigade").start().refused("a", line.format("1015")).rule == "29.15.1"
    assert airlift().start(bad_weather=True).refused("a", line.format("1015")).rule == "25.1"
    assert spent(trial.send("a", line.format("1015"), "move Abn to 1016"), "Abn") == 5 + 2


@pytest.mark.rule("sacred-oil", "29.15.2")
@pytest.mark.parametrize(("die", "lost"), [(10, 1), (11, 0)])
def test_a_drop_into_a_zone_risks_a_step_and_means_an_assault(die, lost):
    trial = airlift().unit("Bde", BARE, "1020").start(dice=[die, 12]).send("a", "transport Abn to 1019 by Il drop")
    assert (losses(trial, "Abn"), odds(trial).attack) == (lost, 3)


@pytest.mark.rule("sacred-oil", "29.16", "29.16.2")
@pytest.mark.parametrize(("site", "landed"), [(TARGET, 6), ("0430", 2)])
def test_all_flown_supply_reaches_an_airfield_and_a_third_anywhere_else(site, landed):
    trial = (
        airlift(6, control={HOME: "a", TARGET: "a", "0430": "a"})
        .start()
        .send("a", f"transport to {site} by Il supply 6")
    )
    assert trial.state.factions["a"].stocks == {site: landed}


@pytest.mark.rule("sacred-oil", "29.16.1")
def test_a_base_in_limited_supply_loads_three_points_a_turn():
    position = (
        airlift(6, sources={}).box("Home", owner="SU", source="pact", undeveloped=["Gate"]).box("Gate", entry=[HOME])
    )
    assert "3 supply points" in position.start().refused("a", "transport to Fwd by Il supply 4").reason


@pytest.mark.rule("sacred-oil", "29.24", "29.24.2")
def test_airlift_points_fly_once_a_turn_and_are_lost_for_good_when_shot_down():
    position = airlift(airlift={"a": 4}).unit("Two", PARAS, HOME)
    trial = position.start().send("a", "airlift Abn to Fwd")
    assert (at(trial, "Abn"), trial.refused("a", "airlift Two to Fwd").rule) == (TARGET, "29.14.1")
    trial = position.squadron("F", FIGHTER, BEYOND).start(dice=[20, 16], then=QUIET).send("b", "standing intercept all")
    trial.send("a", "airlift Abn to Fwd")
    assert (trial.state.factions["a"].airlift, losses(trial, "Abn"), sorted(trial.state.squadrons)) == (
        3,
        1,
        ["F", "Il"],
    )


@pytest.mark.rule("sacred-oil", "29.24.1")
def test_personnel_are_flown_to_equipment_near_an_airfield():
    position = airlift(airlift={"a": 9}).unit("Near", "SU armor regiment 4D2", "1331", equipment_only=True)
    trial = position.unit("Far", "SU armor regiment 4D2", "1332", equipment_only=True).start()
    assert trial.refused("a", "airlift Far").rule == "29.24.1"
    trial.send("a", "airlift Near")
    assert (trial.state.units["Near"].equipment_only, trial.state.factions["a"].airlift_used) == (False, 3)
    assert "finished" in trial.refused("a", "move Near to 1330").reason


@pytest.mark.rule("sacred-oil", "30.1", "30.3")
def test_helicopters_support_once_in_each_action_phase_if_they_can_get_there_and_back():
    position = (
        helicopters(sources={HOME: "a", "1330": "b"})
        .unit("R", "SU armor regiment 4-2", "1328")
        .unit("Bde", BARE, TARGET)
        .unit("Far", BARE, "2505")
    )
    trial = position.unit("S", "SU armor regiment 4-2", "2504").start(then=12)
    assert trial.refused("a", "attack 2505 with S support Mi").rule == "30.3"
    trial.send("a", "standing support helicopters flights 1", f"attack {TARGET} with R support Mi", "done")
    assert odds(trial).attack == 4 + 3
    assert odds(trial.send("b", "attack 1328 with Bde")).defence == 2 + 3


@pytest.mark.rule("sacred-oil", "30.2")
def test_two_helicopter_squadrons_can_be_based_on_open_friendly_ground():
    position = helicopters(hexes={"0425": "rough-2"}, control={HOME: "a", "0426": "a", "0425": "a"})
    trial = position.squadron("Mi3", "SU helicopter 0-3-2", HOME, movement=40).start()
    assert [
        trial.refused("a", line).rule for line in ("ferry Mi to 0425", "ferry Mi to 0424", "ferry Mi Mi2 Mi3 to 0426")
    ] == ["29.1"] * 3
    assert trial.send("a", "ferry Mi Mi2 to 0426").table.view("b").squadrons["Mi"].at == "0426"


@pytest.mark.rule("sacred-oil", "30.3", "30.3.1")
def test_a_helicopter_pays_eight_for_each_step_of_entry_distance_and_thirty_a_connection():
    position = airfields().box("TC1", road=["TC2"]).box("TC2", entry=[HOME]).base("Far", "SU", "TC1", entries=["TC2:4"])
    state = position.squadron("Mi", "SU helicopter 0-3-2", "Far", movement=99).state()
    group = [state.squadrons["Mi"]]
    assert [plan_route(state, group, stops).cost for stops in ([HOME], ["TC1"], ["TC1", "TC2"])] == [32, 4, 34]


@pytest.mark.rule("sacred-oil", "20.2", "30.5")
def test_flak_reaches_one_hex_as_c_and_not_at_all_beside_low_fliers_and_damage_is_a_loss():
    def ferried(line):
        position = helicopters(control={HOME: "a", "0420": "a"}).unit(
            "Sam", "US sam battalion", "0524", flak="A", range=9
        )
        return position.start(then=3).send("a", line)

    assert not shots(ferried("lift to 0420 by Mi supply 1"))
    trial = ferried("lift to 0420 by Mi supply 1 high land 0420")
    assert (shots(trial), steps(trial, "Mi")) == ([("C", 0)], (1, 0))


@pytest.mark.rule("sacred-oil", "30.4")
def test_entering_an_enemy_air_superiority_area_is_one_roll_each_time():
    trial = (
        helicopters(control={HOME: "a", TARGET: "a"})
        .start(dice=[9], areas=held_by("b"))
        .send("a", f"ferry Mi to {TARGET}")
    )
    assert (len(trial.rolls), steps(trial, "Mi")) == (1, (1, 0))


@pytest.mark.rule("sacred-oil", "30.6", "30.6.1")
def test_helicopters_pool_their_lift_and_troops_put_down_in_a_zone_attack():
    trial = helicopters().unit("Bde", BARE, "0415").start(then=12)
    assert trial.refused("a", "lift Abn to 0416 by Mi").rule == "30.6.1"
    assert "42 MP" in trial.refused("a", "lift Abn to 0410 by Mi Mi2").reason
    trial.send("a", "lift Abn to 0416 by Mi Mi2")
    assert (at(trial, "Abn"), spent(trial, "Abn"), odds(trial).attack) == ("0416", 2 + 4, 3)


@pytest.mark.rule("sacred-oil", "30.6.2")
def test_helicopters_carry_supply_from_an_airfield():
    trial = helicopters(control={HOME: "a", "0420": "a"}).start().send("a", "lift to 0420 by Mi Mi2 supply 4")
    assert trial.state.factions["a"].stocks == {"0420": 4}


def raiders(target=TARGET):
    position = helicopters("SU special-forces battalion 3D2", options=["special-forces"])
    return position.unit("Two", "SU special-forces battalion 3D2", HOME).unit(
        "Arty", "US artillery brigade 4-4", target
    )


@pytest.mark.rule("sacred-oil", "34.2", "34.3")
def test_the_raid_example():
    """Two raiders destroy the flak and the artillery, and the division then costs them six steps."""
    position = (
        raiders()
        .unit("Div", "US mechanized division 9-9", TARGET)
        .unit("Ada", "US air-defence battalion", TARGET, flak="C")
    )
    trial = position.start(then=MISS).send("a", f"raid {TARGET} with Abn Two by Mi anyway", "done")
    assert list(trial.state.units) == ["Div"]


@pytest.mark.rule("sacred-oil", "34", "34.1")
def test_raids_are_plotted_before_anything_moves_and_tie_the_raiders_for_the_turn():
    trial = (
        raiders()
        .unit("R", BRIGADE.replace("US", "SU"), "0101")
        .start(then=MISS)
        .send("a", f"raid {TARGET} with Abn by Mi")
    )
    assert (trial.rolls, "finished" in trial.refused("a", "move Abn to 0429").reason) == ([], True)
    trial.send("a", "move R to 0102")
    assert (losses(trial, "Arty"), trial.refused("a", f"raid {TARGET} with Two by Mi2").rule) == (2, "34.1")
    assert "Abn" in end_turn(trial).state.units


@pytest.mark.rule("sacred-oil", "25.1", "29.16.1")
def test_supply_is_not_dropped_in_bad_weather():
    position = airfields(control={HOME: "a", "0420": "a"}).squadron("Il", "SU transport 0-0-1", HOME, capacity=3)
    assert position.start(bad_weather=True).refused("a", "transport to 0420 by Il supply 3").rule == "25.1"


@pytest.mark.rule("sacred-oil", "30.2")
def test_two_helicopter_squadrons_may_stay_where_they_unload():
    trial = helicopters(control={HOME: "a", "0420": "a"}).start().send("a", "lift to 0420 by Mi Mi2 supply 4 land 0420")
    assert [trial.state.squadrons[name].at for name in ("Mi", "Mi2")] == ["0420"] * 2
