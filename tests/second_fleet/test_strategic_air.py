import pytest

from games.second_fleet.position import position
from games.second_fleet.rules.combat.air import AirCombat
from games.second_fleet.rules.combat.resolving import Struck
from games.second_fleet.rules.detection import Listened
from games.second_fleet.rules.events import total
from games.second_fleet.rules.strategic import Allocated


def morning(units, options="", **fields):
    return position(units, options, phase="allocation", turn=4, **fields)


@pytest.mark.rule("second-fleet", "7.0", "7.1d", "7.5")
def test_a_mission_keeps_a_unit_away_until_the_night():
    trial = morning("3806 = SO:T95F SO:T26").send("a", "assign T95F to coordination in norwegian").send("b", "pass")
    for turn in (4, 5, 6):
        assert (trial.state.turn, trial["T95F"].duty) == (turn, "coordination")
        assert trial.rule("a", "move T95F to 3605") == "7.0"
        trial.send("a", "activate air", "done")
    assert (trial.state.turn, trial["T95F"].duty, trial["T95F"].hex) == (7, "", "3806")


@pytest.mark.rule("second-fleet", "7.1", "7.1a", "7.1c")
def test_the_example_of_zone_range():
    trial = morning("3313 = NO:F16 NO:P3 US:EA6; 3532 = UK:TOR")
    assert trial.rule("b", "assign F16 to interception in barents") == "7.1"
    assert trial.rule("b", "assign TOR to interception in barents") == "7.1"
    for line in ("F16 to coordination", "P3 to interception", "EA6 to reconnaissance", "P3 to mining"):
        assert "cannot fly" in trial.refused("b", f"assign {line} in norwegian").reason
    for zone in trial.state.pack.zones:
        assert trial.preview(
            "b", f"assign P3 to reconnaissance in {zone}", "assign F16 TOR to interception in norwegian"
        )


@pytest.mark.rule("second-fleet", "7.1b")
def test_allocations_are_sealed_and_can_be_replaced_until_both_are_in():
    trial = morning("3806 = SO:T95F; 3313 = NO:P3")
    before = trial.table.view("b").encode()
    trial.send("a", "assign T95F to coordination in barents").send("a", "assign T95F to coordination in iceland")
    assert (trial.table.view("b").encode(), trial.events(Allocated)) == (before, [])
    trial.send("b", "assign P3 to coordination in barents")
    assert [each.missions for each in trial.events(Allocated)] == [
        ["T95F coordination in Iceland"],
        ["P3 coordination in Barents Sea"],
    ]


def test_a_standing_order_repeats_the_allocation_without_a_mail():
    trial = morning("3806 = SO:T95F", standing={"a": "standing allocation default"})
    trial.send("a", "assign T95F to coordination in iceland", "standing allocation repeat").send("b", "pass")
    assert (trial.state.turn, list(trial.table.awaited)) == (7, ["b"])
    assert trial.send("b", "pass").events(Allocated)[2].missions == ["T95F coordination in Iceland"]


@pytest.mark.rule("second-fleet", "7.1e")
def test_the_die_takes_solitaire_missions_until_a_late_nine():
    trial = morning("3806 = SO:T95F SO:I38 SO:B12; 3313 = NO:P3", "solitaire-allocation")
    trial.send("a", "assign T95F I38 B12 to coordination in barents")
    trial.send("b", "assign P3 to coordination in barents", dice=[9, 1, 2, 3, 9])
    assert [len(each.missions) for each in trial.events(Allocated)[:2]] == [2, 1]


ICELAND = "1831 = US:F14 US:F14; 2028 = Kiev; Kiev = SO:Y36; 3806 = SO:T16D SO:T95D"


@pytest.mark.rule("second-fleet", "7.2", "7.2a", "7.2b", "10.7a")
def test_the_example_of_air_combat():
    trial = morning(ICELAND).send("b", "assign F14/1 F14/2 to interception in iceland")
    orders = (
        "assign Y36 to interception in iceland",
        "assign T16D to reconnaissance in iceland",
        "assign T95D to coordination in iceland",
    )
    trial.send("a", *orders, dice=[3, 5, 9])
    assert [(each.side, each.odds, each.result) for each in trial.events(AirCombat)] == [
        ("a", "5 to 18 (1-4)", "1r/0"),
        ("b", "", "0/3r"),
    ]
    assert (trial["Y36"].damaged, trial["F14/1"].duty) == (True, "returning")
    assert sorted((trial[name].status, trial[name].damaged) for name in ("T16D", "T95D")) == [
        ("lost", False),
        ("play", True),
    ]
    assert "coordination" not in (trial["T95D"].status == "play" and trial["T95D"].duty, trial["T16D"].duty)


@pytest.mark.rule("second-fleet", "10.7", "10.7b")
def test_each_side_bounces_once_if_its_interceptors_stay():
    trial = morning("3313 = NO:F16 NO:P3; 3806 = SO:S27 SO:T95F SO:T95D")
    trial.send("b", "assign F16 to interception in norwegian", "assign P3 to coordination in norwegian")
    trial.send(
        "a",
        "assign S27 to interception in norwegian",
        "assign T95F T95D to coordination in norwegian",
        dice=[1, 4, 0, 0],
    )
    assert [(each.occasion[:6], each.side) for each in trial.events(AirCombat)] == [
        ("Interc", "a"),
        ("Bounce", "a"),
        ("Bounce", "b"),
    ]


@pytest.mark.rule("second-fleet", "7.3", "9.2a", "9.0")
def test_reconnaissance_finds_a_stack_for_certain_and_a_submarine_by_the_die():
    trial = morning("3313 = NO:P3 NO:P3 NO:P3 NO:F16; 2820 = Kiev Tula; 2920 = PPslv; 2922 = VFgnr; 2705 = Frnze")
    trial.send("a", "pass").send(
        "b",
        "assign F16 to reconnaissance in norwegian",
        "assign P3/1 P3/2 P3/3 to reconnaissance in norwegian seek PPslv",
        dice=[6, 5, 4],
    )
    assert [(each.submarine, each.needed) for each in trial.events(Listened)] == [
        ("PPslv", 5),
        ("PPslv", 5),
        ("VFgnr", 3),
    ]
    assert [name for name, unit in trial.state.units.items() if unit.detected] == ["Kiev", "Tula", "PPslv"]
    assert trial["P3/1"].duty == "returning"


@pytest.mark.rule("second-fleet", "9.2a")
def test_some_aircraft_cannot_hear_submarines_and_none_can_under_the_ice():
    trial = morning("3806 = SO:T16D SO:S27 SO:T95F; 2820 = NpNws", hexes={"2820": "pack-ice"})
    for name in ("T16D", "S27"):
        assert trial.rule("a", f"assign {name} to reconnaissance in norwegian submarines") == "9.2"
    assert (
        not trial.send("b", "pass").send("a", "assign T95F to reconnaissance in norwegian submarines").events(Listened)
    )


@pytest.mark.rule("second-fleet", "7.4", "10.1f")
def test_coordination_adds_up_to_three_in_its_own_zone_and_is_then_spent():
    units = "3806 coordination norwegian = SO:T95F SO:T95D SO:T16D SO:I38; 3806 coordination barents = SO:B12;"
    units += "2820 = Volga Oka; 2821 = Iowa*"
    trial = position(units)
    assert trial.rule("a", "attack Iowa with Volga coordinate 4") == "7.4"
    trial.send("a", "attack Iowa with Volga coordinate 3", dice=[0])
    assert total(trial.last(Struck).modifiers) == 3
    assert trial.rule("a", "attack Iowa with Oka coordinate 2") == "7.4"


@pytest.mark.rule("second-fleet", "7.5a", "7.5b")
def test_the_example_of_returning_to_any_airfield_of_the_home_zone():
    trial = position(
        "3532 returning norwegian = UK:TOR", phase="landing", turn=3, standing={"b": "standing landing ask"}
    )
    assert trial.rule("b", "land TOR at 3720") == "7.5"
    assert (trial.send("b", "land TOR at 3334")["TOR"].hex, trial["TOR"].duty) == ("3334", "")


@pytest.mark.rule("second-fleet", "7.5b", "14.1d")
def test_aircraft_with_no_airfield_or_carrier_left_are_lost_at_night():
    def wreck(state):
        state.bases["1831"].damage["airfield"] = state.bases["3532"].damage["airfield"] = 3
        state.units["Rsvlt"].status = "lost"

    units = "1831 returning = US:F15; 3532 returning = UK:TOR; 2820 = Rsvlt; Rsvlt returning = US:S3"
    trial = position(units, phase="landing", turn=3, prepare=wreck)
    assert (trial["F15"].status, trial["S3"].status, trial["TOR"].hex, trial.state.points) == (
        "lost",
        "lost",
        "3334",
        4,
    )
