import pytest

from games.second_fleet.position import GAME, position
from games.second_fleet.rules.combat.resolving import Attacked
from games.second_fleet.rules.detection import Listened, covering
from games.second_fleet.rules.events import total


def marked(trial):
    return {name: unit.detected for name, unit in trial.state.units.items() if unit.detected}


@pytest.mark.rule("second-fleet", "9.1", "9.1a")
def test_ships_watch_nineteen_hexes_submarines_seven_and_aircraft_none():
    state = position("2820 = Knox NpNws", side="b").state
    counts = [
        sum(bool(covering(state, [state.units[name]], hex, limited=False)) for hex in state.board.grid)
        for name in ("Knox", "NpNws")
    ]
    assert counts == [19, 7]
    assert not marked(position("3516 = NO:P3; 3515 = Kiev", phase="detection"))


@pytest.mark.rule("second-fleet", "9.2b", "9.3a")
def test_a_submarine_is_found_only_by_six_points_of_asw_next_to_it():
    weak = position("2820 = Knox; 2821 = Mgnit; 2822 = Kiev", phase="detection")
    assert marked(weak) == {"Knox": "local", "Kiev": "local"}
    strong = position("2820 = Knox; 2822 = Kaura; 2821 = Mgnit; 2818 = Vldmr", phase="detection")
    assert [name for name in marked(strong) if strong[name].side == "a"] == ["Mgnit"]


@pytest.mark.rule("second-fleet", "9.2c", "9.2d", "9.2e", "9.2")
def test_the_example_of_detection():
    trial = position("2820 = Knox*; 2822 = Tula; 2718 = Kiev; 2821 = Mgnit; 2825 = Oka", phase="detection")
    assert marked(trial) == {"Knox": "strategic", "Tula": "local"}
    trial.send("a", "move Oka to 2829 at full speed", "attack Knox with Mgnit", "done", dice=[9, 0])
    trial.send("b", "pass").send("a", "move Kiev via 2818 2919")
    assert marked(trial) == {
        "Knox": "strategic",
        "Tula": "local",
        "Kiev": "local",
        "Mgnit": "local",
        "Oka": "strategic",
    }


@pytest.mark.rule("second-fleet", "9.2d")
def test_entering_a_zone_or_crossing_between_two_units_zones_is_safe():
    assert not marked(position("2820 = Knox; 2825 = Luce; 2822 = Kiev").send("a", "move Kiev to 2823"))
    assert not marked(position("2820 = Rdgrs; 2823 = Volga").send("a", "move Volga to 2821"))
    assert marked(position("2820 = Rdgrs; 2821 = Volga").send("a", "move Volga to 2921")) == {"Volga": "local"}


@pytest.mark.rule("second-fleet", "9.2f")
@pytest.mark.parametrize(
    ("coast", "seen"), [("NO", True), ("UK", True), ("NO islands", False), ("SV", False), ("IC", False)]
)
def test_soviet_ships_are_seen_from_the_mainlands_of_norway_and_britain(coast, seen):
    trial = position("2820 = Kiev", hexes={"2821": f"coastal {coast}"}).send("a", "move Kiev via 2821 2822")
    assert marked(trial) == ({"Kiev": "strategic"} if seen else {})


@pytest.mark.rule("second-fleet", "9.3", "9.3a", "9.3b")
def test_ships_share_a_marker_by_hex_but_submarines_keep_their_own():
    trial = position("2820 = Kiev* Tula*; 2822 = Frnze Oka; 2818 = Baku~; 2810 = Volga*; 2811 = Kirov; 2840 = Knox")
    trial.send("a", "move Kiev to 2822", "move Tula to 2818", "move Kirov to 2810")
    assert not trial["Frnze"].detected
    assert marked(trial.send("a", "done")) == dict.fromkeys(["Kiev", "Tula", "Frnze", "Baku", "Volga"], "strategic")


@pytest.mark.rule("second-fleet", "9.4", "9.3c", "10.1d")
def test_only_detected_units_can_be_attacked_though_their_base_always_can():
    trial = position("3514 = Frnze; 3516 = Knox; 3515 = NpNws LaJla*")
    assert [trial.rule("a", f"attack {name} with Frnze") for name in ("Knox", "NpNws")] == ["9.4", "9.4"]
    assert trial.send("a", "attack 3516 with Frnze").last(Attacked).what == "the airfield"
    assert "Knox" in [piece.name for piece in GAME.scene(trial.table.view("a")).pieces if piece.hex == "3516"]


@pytest.mark.rule("second-fleet", "9.5", "9.5a", "9.5b")
def test_local_markers_lapse_out_of_contact_and_strategic_ones_at_night():
    units = "2820 = Rdgrs; 2822 = Kiev~; 2825 = Tula~; 2821 = Mgnit~; 2818 = Vldmr~; 2830 = Frnze*"
    evening = position(units, phase="stand-down")
    assert {name for name in marked(evening) if evening[name].side == "a"} == {"Kiev", "Mgnit", "Frnze"}
    assert set(marked(position(units, phase="stand-down", turn=3))) == {"Kiev", "Mgnit"}


ARRAY = {"2821": "sea sosus", "2822": "sea sosus", "2823": "sea sosus"}


@pytest.mark.rule("second-fleet", "19.2", "19.2a")
def test_sosus_rolls_for_each_hex_until_it_has_the_boat():
    trial = position("2820 = VFgnr", hexes=ARRAY).send("a", "move VFgnr to 2823", dice=[6, 5])
    assert [(each.die, total(each.modifiers)) for each in trial.events(Listened)] == [(6, -2), (5, -2)]
    assert marked(trial) == {"VFgnr": "strategic"}


@pytest.mark.rule("second-fleet", "19.1")
def test_sosus_ignores_soviet_ships_and_all_of_nato():
    assert not position("2820 = Kiev", hexes=ARRAY).send("a", "move Kiev to 2823").events(Listened)
    assert not position("2820 = NpNws", hexes=ARRAY, side="b").send("b", "move NpNws to 2823").events(Listened)


@pytest.mark.rule("second-fleet", "19.2b")
def test_a_boat_within_three_hexes_of_sosus_stays_detected_overnight():
    trial = position("2818 = Volga*; 2817 = Oka*; 2819 = Kiev*", hexes=ARRAY, phase="nightfall", turn=3)
    assert marked(trial) == {"Volga": "strategic"}
