import pytest

from games.second_fleet.position import position
from games.second_fleet.rules.combat.air import AirCombat
from games.second_fleet.rules.combat.resolving import Attacked
from games.second_fleet.rules.detection import Detected

ICE = {"2821": "drift-ice", "2822": "drift-ice"}
SQUALL, STORM = {"norwegian": "squall"}, {"norwegian": "storm"}
WING = "2820 = Rsvlt; Rsvlt = US:F18 US:A6; 2825 = Kirov*"


@pytest.mark.rule("second-fleet", "16.0", "16.1", "16.2")
@pytest.mark.parametrize(
    ("option", "north", "south", "ice"),
    [
        ("period-1", "DDD", "-DD", "pack-ice"),
        ("period-2", "-DD", "-DD", "drift-ice"),
        ("period-3", "--D", "--D", "drift-ice"),
        ("", "---", "---", "sea"),
    ],
)
def test_the_period_sets_darkness_and_ice(option, north, south, ice):
    states = [position("2830 = Kiev", option, hexes=ICE, turn=turn).state for turn in (4, 5, 6)]
    assert ["".join("D" if state.is_dark(hex) else "-" for state in states) for hex in ("2820", "3736")] == [
        north,
        south,
    ]
    assert states[0].terrain_of("2821") == ice


@pytest.mark.rule("second-fleet", "16.1a", "16.1b")
def test_in_the_dark_only_all_weather_aircraft_leave_a_carrier_or_bomb_well():
    trial = position(f"{WING}; 3516 = UK:BUC", "period-1", side="b", values={"UK:BUC": {"special": 51}})
    assert trial.rule("b", "attack Kirov with F18") == "16.1"
    trial.send("b", "attack Kirov with A6 bombing", "attack Kirov with BUC bombing", dice=[9, 0, 9, 0])
    assert [each.points for each in trial.events(Attacked)] == [75, 26]


@pytest.mark.rule("second-fleet", "16.1c")
def test_soviet_fighters_are_weaker_in_the_dark():
    trial = position("3806 = SO:T26 SO:S27; 3516 cap = NO:F16", "period-1").send(
        "a", "attack 3516 with T26 bombing escort S27"
    )
    assert trial.last(AirCombat).odds.startswith("8 to 9")


@pytest.mark.rule("second-fleet", "16.2a", "16.2b")
def test_drift_ice_costs_ships_double_and_denies_submarines_full_speed():
    trial = position("2820 = Kiev Venta- Volga; 2822 = Oka", "period-2", hexes=ICE)
    assert trial.rule("a", "move Kiev via 2821 2822 2823") == "5.1"
    assert [trial.rule("a", f"move {each} at full speed") for each in ("Volga to 2821", "Oka to 2823")] == [
        "16.2",
        "16.2",
    ]
    assert trial.preview("a", "move Volga via 2821 2822 2823")
    assert trial.send("a", "move Kiev via 2821 2822", "move Venta to 2821")["Venta"].hex == "2821"


@pytest.mark.rule("second-fleet", "17.0")
def test_the_example_of_weather():
    assert position(phase="weather", turn=4, dice=[8, 0]).state.weather == {"labrador": "squall", "barents": "squall"}
    assert position(phase="weather", turn=4, dice=[7], weather=STORM).state.weather == {}


@pytest.mark.rule("second-fleet", "17.0a")
def test_a_squall_slows_ships_shortens_their_sight_and_closes_decks():
    trial = position(f"{WING}; 2920 = NpNws", side="b", weather=SQUALL)
    assert trial.rule("b", "move Rsvlt to 2817") == "5.1"
    assert trial.rule("b", "attack Kirov with F18") == "17.0"
    assert all(
        trial.preview("b", order) for order in ("attack Kirov with A6", "move NpNws to 2917", "move Rsvlt to 2818")
    )
    assert not position("2820 = Knox; 2822 = Kiev", phase="detection", weather=SQUALL).events(Detected)
    assert position("2820 = Kiev", "period-2", hexes=ICE, weather=SQUALL).rule("a", "move Kiev via 2821 2921") == "5.1"


@pytest.mark.rule("second-fleet", "17.0b")
def test_a_storm_stops_flying_fighting_and_detection():
    trial = position("2812 = Frnze Volga; 2811 = Knox*; 2810 = Tula*; 3806 = SO:T26", weather=STORM)
    assert trial.rule("a", "attack Knox with Frnze") == "17.0"
    assert trial.rule("a", "move Frnze to 2814") == "5.1"
    morning = position("3516 = NO:F16; 3532 = UK:NIM", phase="allocation", turn=4, weather=STORM)
    assert [morning.rule("b", f"assign {each} to reconnaissance in norwegian") for each in ("F16", "NIM")] == [
        "17.0",
        "17.0",
    ]
    assert not position("2811 = Knox; 2812 = Kiev", phase="detection", weather=STORM).events(Detected)
    assert not position("2820 = Kiev*", "period-1", phase="weather", turn=4, dice=[9, 2])["Kiev"].detected


@pytest.mark.rule("second-fleet", "17.0c")
def test_only_the_hex_entered_counts_and_one_hex_is_always_allowed():
    trial = position("2812 = Frnze; 2811 = Tula*; 2810 = Kiev", weather=STORM)
    assert trial.rule("a", "move Kiev to 2812") == "5.1"
    trial.send("a", "move Frnze to 2808", "move Tula to 2812")
    assert (trial["Frnze"].hex, trial["Tula"].hex, trial["Tula"].detected) == ("2808", "2812", "")


@pytest.mark.rule("second-fleet", "17.0b")
def test_a_patrol_whose_carrier_has_sailed_into_a_storm_cannot_intercept():
    trial = position("3806 = SO:T26; 2812 = Rsvlt; Rsvlt cap = US:F14", weather=STORM)
    assert not trial.send("a", "move T26 via 2811 to 3806").events(AirCombat)
