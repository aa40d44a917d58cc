import pytest

from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.activation import Grouped
from games.second_fleet.rules.events import Moved
from games.second_fleet.rules.sailing import SeaMove

FIORD = {"2821": "coastal fiord"}


@pytest.mark.rule("second-fleet", "5.0", "5.2")
def test_ships_keep_to_water_and_to_the_map():
    trial = position("2820 = Kiev", hexes={"2821": "land", "2819": "pack-ice", "2920": "drift-ice", "2720": "coastal"})
    assert [trial.rule("a", f"move Kiev to {hex}") for hex in ("2821", "2819")] == ["5.2", "5.2"]
    assert "not on the map" in trial.refused("a", "move Kiev to 2845").reason
    assert trial.send("a", "move Kiev via 2920 2921")["Kiev"].hex == "2921"


@pytest.mark.rule("second-fleet", "5.1")
def test_a_stack_moves_at_its_slowest_speed():
    trial = position("2820 = Kiev Yauza")
    assert trial.rule("a", "move Kiev Yauza to 2823") == "5.1"
    assert trial.send("a", "move Kiev to 2824", "move Yauza toward 2830")["Yauza"].hex == "2822"


@pytest.mark.rule("second-fleet", "5.2", "5.5")
def test_ships_pass_through_enemy_units_and_bases_but_never_stop_there():
    trial = position("3514 = Kiev; 3515 = NpNws")
    assert [trial.rule("a", f"move Kiev to {hex}") for hex in ("3515", "3516")] == ["5.2", "5.5"]
    assert trial.send("a", "move Kiev via 3515 3516 3517")["Kiev"].hex == "3517"


@pytest.mark.rule("second-fleet", "5.5")
def test_aircraft_cannot_use_landing_strips_or_enemy_airfields():
    trial = position("3313 = NO:P3", side="b")
    assert [trial.rule("b", f"move P3 to {hex}") for hex in ("2708", "3605", "3311")] == ["5.4"] * 3


@pytest.mark.rule("second-fleet", "5.2")
def test_the_example_of_a_land_hexside_on_the_real_map():
    state = GAME.opening("into-the-norwegian-sea")
    state.phase, state.side, state.first, state.segment = "action", "b", "b", 1
    state.units["Bergn"].hex = "3720"
    trial = FleetTrial(state)
    assert "shore" in state.board.between("3720", "3820")
    assert "3721" in state.board.grid.neighbours("3820")
    assert not state.board.between("3721", "3820")
    assert trial.rule("b", "move Bergn to 3820") == "5.1"


def test_a_land_hexside_is_sailed_round():
    trial = position("2820 = Kiev", hexsides={"2820 2821": "shore"}).send("a", "move Kiev to 2821")
    assert len(trial.last(Moved).path) == 3


@pytest.mark.rule("second-fleet", "5.2a")
@pytest.mark.parametrize("name", ["Bergn", "Kaura"])
def test_norwegians_stay_within_six_hexes_of_their_coast(name):
    trial = position(
        f"2916 = {name}", side="b", hexes=dict.fromkeys(("3313", "3311", "3411", "3412", "3308"), "coastal")
    )
    assert trial.rule("b", f"move {name} to 2816") == "5.2"
    assert trial.send("b", f"move {name} to 3016")[name].hex == "3016"


@pytest.mark.rule("second-fleet", "5.2b", "5.3")
@pytest.mark.parametrize("name", ["Kiev", "Volga"])
def test_a_fiord_stops_a_move_and_halves_the_next(name):
    assert (
        "ends on entering" in position(f"2820 = {name}", hexes=FIORD).refused("a", f"move {name} via 2821 2822").reason
    )
    trial = position(f"2821 = {name}", hexes=FIORD)
    assert trial.rule("a", f"move {name} to 2824") == "5.1"
    assert trial.send("a", f"move {name} to 2823")[name].hex == "2823"


@pytest.mark.rule("second-fleet", "5.3a", "9.2e")
def test_full_speed_gains_a_hex_and_a_strategic_marker():
    trial = position("2820 = Volga~")
    assert trial.rule("a", "move Volga to 2824") == "5.1"
    trial.send("a", "move Volga to 2824 at full speed")
    assert (trial["Volga"].hex, trial["Volga"].detected) == ("2824", "strategic")


@pytest.mark.rule("second-fleet", "5.3b")
def test_only_nuclear_boats_go_under_the_pack_ice_and_slowly():
    trial = position("2820 = Volga Mgnit; 2821 = Oka", hexes={"2821": "pack-ice"})
    assert trial.rule("a", "move Mgnit to 2821") == "5.3"
    assert trial.rule("a", "move Volga via 2821 2822") == "5.3"
    assert trial.rule("a", "move Oka to 2823") == "5.1"
    assert trial.rule("a", "move Oka to 2823 at full speed") == "5.3"
    assert trial.send("a", "move Volga to 2821", "move Oka to 2822")["Oka"].hex == "2822"


@pytest.mark.rule("second-fleet", "5.4a", "12.1", "12.1a")
def test_a_wing_moves_with_its_carrier_and_never_changes_base():
    trial = position("3316 = Rsvlt; Rsvlt = US:A6; 3516 = NO:F16; 3322 = Tula*", side="b")
    assert trial.rule("b", "move A6 to 3516") == "5.4"
    assert trial.rule("b", "move F16 to 3316") == "5.4"
    trial.send("b", "move Rsvlt to 3318", "done").send("a", "pass", dice=[0]).send("b", "attack Tula with A6 bombing")
    assert trial.last(Moved).path[-1] == "3318"


@pytest.mark.rule("second-fleet", "5.4b")
def test_aircraft_overfly_any_country():
    trial = position("3806 = SO:T26", hexes={"3808": "land SE", "3807": "land FI"})
    assert "3808" in trial.send("a", "move T26 via 3808 to 3605").last(Moved).path


FLEET = "Kiev Baku Frnze Kirov Tula Kursk Svtpl Zozly Nklyv Nkhmv Tmshk Krsdt"


@pytest.mark.rule("second-fleet", "6.0", "21.0")
def test_twelve_combat_ships_fill_a_hex_unless_the_game_is_nuclear():
    units = f"2820 = {FLEET} Volga; 2821 = Udloy Yauza"
    assert position(units).rule("a", "move Udloy to 2820", "done") == "6.0"
    assert position(units).send("a", "move Yauza to 2820")["Yauza"].hex == "2820"
    trial = position(units, "nuclear").send("a", "move Udloy to 2820")
    assert (trial["Udloy"].hex, "logistics" in trial.state.options) == ("2820", True)


@pytest.mark.rule("second-fleet", "6.0")
def test_an_airfield_holds_four_fighters_and_bombers_and_patrols_keep_their_places():
    trial = position("3806 = SO:T26 SO:T16C SO:M25; 3806 cap = SO:M23; 3605 = SO:S27 SO:T16E")
    assert trial.rule("a", "move S27 to 3806") == "6.0"
    assert trial.send("a", "move T16E to 3806")["T16E"].hex == "3806"


@pytest.mark.rule("second-fleet", "6.2", "6.2a")
def test_groups_are_formed_by_size_before_any_ship_acts():
    trial = position("2820 = Kiev Baku Frnze Kirov Tula Kursk Yauza Udloy Svtpl")
    assert trial.rule("a", "form TF1 with Tula Yauza") == "6.2"
    assert "TF1 to TF8" in trial.refused("a", "form TF9 with Tula Kursk").reason
    trial.send("a", "form TF1 with Kiev Baku Frnze Kirov", "form TF2 with Tula Kursk Yauza", "move TF1 to 2821")
    assert [each.group for each in trial.events(Grouped)] == ["TF1", "TG2"]
    assert trial.rule("a", "form TF3 with Udloy Svtpl") == "6.2"


@pytest.mark.rule("second-fleet", "6.2b", "6.2c", "6.2d")
def test_groups_grow_merge_and_disband():
    trial = position("2820 TG1 = Kiev Baku; 2820 TG2 = Tula Kursk; 2820 = Udloy; 2825 TG3 = Frnze Kirov")
    assert trial.send("a", "form TG1 with TG1 Udloy").last(Grouped) == Grouped("TG1", ["Kiev", "Baku", "Udloy"])
    assert trial.rule("a", "form TF1 with TG1 TG3") == "6.2"
    trial.send("a", "form TF1 with TG1 TG2", "disband TG3")
    assert (trial["Kursk"].group, trial["Frnze"].group, trial.state.commands["a"].task_forces) == (1, 0, [1])


@pytest.mark.rule("second-fleet", "6.2e")
def test_a_shrunken_group_keeps_its_marker_until_its_surface_segment():
    trial = position("2820 TF1 = Kiev Baku Frnze; 2825 TG2 = Tula Yauza; 2830 = Volga")
    trial.send("a", "activate submarine", "done")
    assert trial.state.commands["a"].task_forces == [1]
    trial.send("a", "move Tula to 2826")
    assert (trial.state.commands["a"].task_forces, trial["Yauza"].group, trial["Yauza"].hex) == ([], 0, "2825")


@pytest.mark.rule("second-fleet", "6.2f", "6.1a")
def test_a_group_moves_whole_and_by_itself():
    trial = position("2820 TG1 = Kiev Baku Yauza; 2820 TG2 = Tula Kursk")
    assert trial.rule("a", "move TG1 TG2 to 2821") == "6.1"
    assert trial.rule("a", "move Kiev to 2823") == "5.1"
    assert trial.send("a", "move Kiev to 2822")["Yauza"].hex == "2822"


@pytest.mark.rule("second-fleet", "6.0", "26.2a")
def test_groups_cannot_keep_a_hex_overstacked():
    assert position(f"2820 = {FLEET} Udloy").rule("a", f"form TF1 with {FLEET} Udloy") == "6.0"
    trial = position(f"2820 TF1 = {FLEET}; 2820 TG2 = Udloy Sprnv", phase="stand-down")
    assert [name for name, unit in trial.state.units.items() if unit.hex != "2820"] == ["Udloy", "Sprnv"]


def test_one_forces_steps_are_not_lent_to_another_kind_or_to_other_weather():
    def furthest(unit, **fields):
        state = position(f"2820 = {unit}", **fields).state
        return max(map(len, SeaMove(state, [state.units[unit]]).destinations().values()))

    squall = {"weather": {"norwegian": "squall", "greenland": "squall", "iceland": "squall"}}
    assert [furthest("Kiev"), furthest("Kiev", **squall), furthest("Volga", **squall), furthest("Kiev")] == [4, 2, 3, 4]
