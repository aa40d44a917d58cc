import pytest

from games.second_fleet.position import position
from games.second_fleet.rules.cap import Patrolling, cap_strength, patrols
from games.second_fleet.rules.combat.air import AirCombat
from games.second_fleet.rules.combat.defense import Defended
from games.second_fleet.rules.combat.resolving import Attacked
from games.second_fleet.rules.events import Moved

ASKED = {"b": "standing intercept ask"}
RAID = "3806 = SO:T26 SO:T16C SO:T16E SO:S27; 3516 cap = NO:F16"


@pytest.mark.rule("second-fleet", "8.0", "8.1")
def test_three_fighters_patrol_each_base_until_they_are_released():
    trial = position("3516 = NO:F16 NO:F16 NO:F16 NO:F16 NO:P3", side="b")
    assert trial.rule("b", "assign P3 to cap") == "8.1"
    trial.send("b", "assign F16/1 F16/2 F16/3 F16/4 to cap", "activate air", "done")
    assert trial.last(Patrolling).units == ["F16/1", "F16/2", "F16/3"]
    assert trial.rule("b", "move F16/1 to 3313") == "8.1"
    trial.send("b", "release F16/1 F16/2 F16/3", "activate air", "done").send("a", "pass").send("b", "pass")
    assert trial.last(Patrolling).units == ["F16/4"]


@pytest.mark.rule("second-fleet", "8.1a", "8.1")
def test_patrols_over_one_hex_are_one_mission_until_their_carriers_part():
    trial = position("2820 = Iltrs Invcl; Iltrs cap = UK:HAR; Invcl cap = UK:HAR", side="b")
    assert [len(each) for each in patrols(trial.state, "b").values()] == [2]
    assert list(patrols(trial.send("b", "move Invcl to 2822").state, "b")) == ["2820", "2822"]


@pytest.mark.rule("second-fleet", "8.2", "8.2b", "8.2c", "10.7c")
def test_the_example_of_a_patrol_that_waits_until_the_last_hex():
    trial = position(RAID, standing=ASKED).send("a", "attack 3516 with T26 bombing")
    ranges = []
    for answer in ("hold", "hold", "hold", "intercept"):
        ranges.append(trial.state.distance(trial.asked("b").hex, "3516"))
        trial.send("b", answer, dice=[0] if answer == "intercept" else [])
    assert ranges == [4, 3, 2, 1]
    (combat,) = trial.events(AirCombat)
    kinds = [type(event) for _, event in trial.told]
    assert (combat.side, combat.odds, kinds.index(AirCombat) < kinds.index(Attacked)) == ("b", "8 to 1 (4-1)", True)
    assert trial.send("a", "attack 3516 with T16C bombing").asked("b").raiders == ["T16C"]


@pytest.mark.rule("second-fleet", "8.2a", "8.2d", "12.2")
@pytest.mark.parametrize(
    ("radar", "values"), [("US:E2", [5, 10, 19, 19]), ("", [3, 5, 10, 19]), ("UK:SKG", [3, 10, 19, 19])]
)
def test_the_example_of_a_carriers_patrol(radar, values):
    state = position(f"2820 = Rsvlt; Rsvlt cap = US:F14 US:F15 {radar}", side="b").state
    patrol = patrols(state, "b")["2820"]
    assert [cap_strength(state, patrol, hex, jammed=False) for hex in ("2824", "2823", "2822", "2821")] == values


@pytest.mark.rule("second-fleet", "8.2d", "12.2")
def test_an_airfield_lends_full_strength_and_a_mission_has_one_radar():
    state = position("3516 = Rsvlt; Rsvlt cap = US:F14; 3516 cap = NO:F16", side="b").state
    assert cap_strength(state, patrols(state, "b")["3516"], "3512", jammed=False) == 17
    trial = position(
        "2820 = Iltrs Invcl; Iltrs = UK:SKG; Invcl = UK:SKG", phase="cap", standing={"b": "standing cap ask"}
    )
    assert trial.rule("b", "assign SKG/1 SKG/2 to cap") == "12.2"


@pytest.mark.rule("second-fleet", "8.3", "10.4c")
def test_a_patrol_helps_against_missiles_but_not_once_driven_off():
    units = "2820 = Frnze; 2824 = Rsvlt*; Rsvlt cap = US:F14 US:F18 US:E2; Rsvlt cap-over = US:F14"
    assert position(units).send("a", "attack Rsvlt with Frnze").last(Defended).parts[-1].amount == 3


@pytest.mark.rule("second-fleet", "8.4", "10.7f", "10.7d")
def test_a_raid_that_is_turned_back_early_goes_home_without_attacking():
    trial = position(RAID).send("a", "attack 3516 with T26 bombing land 3605", dice=[2])
    assert (trial.last(AirCombat).result, trial["T26"].hex, trial["T26"].damaged) == ("0/1r", "3806", True)
    assert not trial.events(Attacked)


@pytest.mark.rule("second-fleet", "8.4")
def test_a_flight_turned_back_late_lands_at_an_airfield_within_what_is_left():
    values, early = {"NO:F16": {"movement": 15}, "SO:S27": {"anti_air": 999}}, {"a": "standing intercept early"}
    trial = position("3720 = NO:F16; 3208 = Kiev; Kiev cap = SO:S27", side="b", values=values, standing=early)
    trial.send("b", "move F16 to 3308", dice=[2])
    flown, turned = len(trial.last(Moved).path) - 1, trial.last(Moved).path[-1]
    assert (trial.last(AirCombat).result, flown, turned, trial["F16"].hex) == ("0/1r", 11, "3609", "3308")
    assert trial.state.distance(turned, trial["F16"].hex) <= 15 - flown
    assert f"F16 landed at {trial['F16'].hex}" in trial.report("a")


@pytest.mark.rule("second-fleet", "10.7d", "10.7e", "10.2a")
def test_only_an_escorted_raid_can_hurt_a_patrol_and_a_raid_that_survives_goes_on():
    alone = position(RAID).send("a", "attack 3516 with T26 S27 bombing", dice=[0])
    assert (alone.last(AirCombat).odds, alone.last(AirCombat).result, alone["F16"].damaged) == (
        "8 to 2 (4-1)",
        "1/1",
        False,
    )
    escorted = position(RAID).send("a", "attack 3516 with T26 bombing escort S27", dice=[1])
    assert (escorted.last(AirCombat).odds, escorted["F16"].damaged, escorted["F16"].duty) == (
        "8 to 10 (1-2)",
        True,
        "cap-over",
    )
    assert escorted.last(Attacked).points == escorted.state.pack.fronts["SO:T26"].special


@pytest.mark.rule("second-fleet", "8.4a")
def test_patrols_land_after_the_action_phase_unless_their_base_is_gone():
    def wreck(state):
        state.bases["3516"].damage["airfield"], state.bases["3313"].damage["airfield"] = 3, 2
        state.units["Rsvlt"].status = "lost"

    trial = position(
        "3516 cap = NO:F16; 3313 cap-over = US:F15; 2820 = Rsvlt; Rsvlt cap = US:F14; 2830 = Kiev",
        phase="stand-down",
        prepare=wreck,
    )
    assert [trial[name].status for name in ("F16", "F14", "F15")] == ["lost", "lost", "play"]
    assert trial["F15"].duty == ""


@pytest.mark.rule("second-fleet", "12.3", "12.3a", "12.3b")
def test_one_jammer_flies_with_a_raid_and_weakens_the_patrol():
    trial = position(f"{RAID}; 3806 = SO:T16E")
    assert trial.rule("a", "attack 3516 with T26 escort T16E/1 T16E/2") == "12.3"
    assert trial.rule("a", "assign T16E/1 to cap") == "8.1"
    assert trial.send("a", "attack 3516 with T26 bombing escort T16E/1").last(AirCombat).odds == "6 to 2 (3-1)"


def test_standing_orders_hold_a_patrol_back_or_turn_a_raid_round():
    shy = position(RAID, standing={"b": "standing intercept best only at 2-1 or better"})
    assert not shy.send("a", "attack 3516 with T26 bombing escort S27").events(AirCombat)
    careful = position(RAID, standing={"a": "standing abort if-hit"}).send(
        "a", "attack 3516 with T26 bombing", dice=[0]
    )
    assert (careful["T26"].damaged, careful.events(Attacked)) == (True, [])


@pytest.mark.rule("second-fleet", "8.4")
def test_a_raid_that_gives_up_flies_home_past_the_patrols_that_it_has_not_met():
    standing = {"a": "standing abort if-hit", "b": "standing intercept ask"}
    trial = position(f"{RAID}; 3411 cap = US:F15", standing=standing).send("a", "attack 3516 with T26 bombing")
    while trial.asked("b").units != ["F16"]:
        trial.send("b", "hold")
    assert trial.send("b", "intercept", dice=[0]).asked("b").units == ["F15"]


@pytest.mark.rule("second-fleet", "8.2")
def test_by_default_a_carriers_patrol_defends_a_base_under_its_cover():
    trial = position("3806 = SO:T26; 3519 = Rsvlt; Rsvlt cap = US:F14 US:F14 US:E2")
    assert trial.send("a", "attack 3516 with T26 bombing", dice=[9]).events(AirCombat)
    assert not trial.events(Attacked)


@pytest.mark.rule("second-fleet", "12.3b")
def test_jamming_comes_before_the_carrier_chart():
    state = position("2820 = Rsvlt; Rsvlt cap = US:F14 US:F15 US:E2", side="b").state
    assert cap_strength(state, patrols(state, "b")["2820"], "2823", jammed=True) == 9


@pytest.mark.rule("second-fleet", "24.7a")
def test_extended_range_halves_an_escorts_anti_air():
    trial = position(RAID, "air-range").send("a", "attack 3516 with T26 bombing escort S27 extended")
    assert trial.last(AirCombat).odds.startswith("8 to 6")


def test_by_default_a_patrol_attacks_before_a_carriers_longest_missile_can_be_fired():
    trial = position("2814 = Rsvlt; Rsvlt = US:F18; 2820 = Kiev*; Kiev cap = SO:Y36", "logistics", side="b")
    trial.send("b", "attack Kiev with F18 ssm using harpoon from 2818", dice=[9])
    assert (trial.last(AirCombat).occasion, trial.events(Attacked)) == ("CAP in 2818", [])


@pytest.mark.rule("second-fleet", "14.1")
@pytest.mark.parametrize(("hex", "helps"), [("3926", True), ("3834", False)])
def test_a_carriers_patrol_helps_a_port_against_missiles_only_in_an_airfield_hex(hex, helps):
    trial = position(
        f"3806 = SO:T26; {hex} = Rsvlt; Rsvlt cap = US:F14", "logistics", standing={"b": "standing intercept never"}
    )
    trial.send("a", f"attack {hex} with T26 ssm port")
    assert ("CAP" in [part.why for part in trial.last(Defended).parts]) == helps


@pytest.mark.rule("second-fleet", "10.5", "5.4")
def test_bombers_that_insist_on_a_target_with_no_base_beyond_are_lost_after_the_attack():
    trial = position("3806 = SO:M23; 2606 = Knox*")
    assert "would be lost" in trial.refused("a", "attack Knox with M23 bombing").reason
    assert "the whole flight is lost" in trial.preview("a", "attack Knox with M23 bombing anyway")
    trial.send("a", "attack Knox with M23 bombing anyway", dice=[0, 9])
    assert (trial["Knox"].status, trial["M23"].status, trial.state.points) == ("lost", "lost", 4 - 4)


@pytest.mark.rule("second-fleet", "5.4")
@pytest.mark.parametrize(
    ("units", "order"),
    [
        ("3806 = SO:M23; 2806 = Knox*", "attack Knox with M23 bombing anyway"),  # It could land at Pechenga.
        ("3806 = SO:M23; 1806 = Knox*", "attack Knox with M23 bombing anyway"),
        ("3806 = SO:S24; 1006 = Knox*", "attack Knox with S24 ssm anyway"),
    ],
)
def test_no_other_flight_may_go_one_way(units, order):
    assert "hexes long" in position(units).refused("a", order).reason


@pytest.mark.rule("second-fleet", "8.4")
@pytest.mark.parametrize(("answer", "damaged"), [("abort", False), ("hold", True)])
def test_a_one_way_raid_can_still_be_steered_after_it_meets_a_patrol(answer, damaged):
    trial = position("3806 = SO:M23; 2206 = Iltrs*; Iltrs cap = UK:HAR", standing={"a": "standing abort ask"})
    trial.send("a", "attack Iltrs with M23 bombing anyway", dice=[0]).send("a", answer, dice=[0, 6])
    assert (trial["M23"].status, trial["Iltrs"].damaged) == ("lost", damaged)
