"""Each choice that the rulebook gives can be sent as an order, and has a default that costs no mail."""

import pytest

from games.kit.questions import options_of
from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.combat.air import AirCombat
from games.second_fleet.rules.combat.defense import Defended
from games.second_fleet.rules.combat.resolving import Attacked, Struck
from games.second_fleet.rules.detection import Listened
from games.second_fleet.rules.events import Moved
from games.second_fleet.state import Politics

FLEET = "Kiev Baku Frnze Kirov Tula Kursk Svtpl Zozly Nklyv Nkhmv Tmshk Krsdt"
HELPED = "2820 = VFgnr; 2821 = Rdgrs* Knox*; 3806 coordination norwegian = SO:T16D SO:T95D SO:T95F SO:I38"
ARRAY = {"2821": "sea sosus"}
RAID = "3806 = SO:T26 SO:T16C SO:S27; 3516 cap = NO:F16"


def rule(*numbers):
    return pytest.mark.rule("second-fleet", *numbers)


def asking(kind, side="a"):
    return {side: f"standing {kind} ask"}


def offered(trial, side):
    """Return the options that the web map shows, having checked that each is legal."""
    question, view = trial.asked(side), trial.table.view(side)
    options = options_of(question, view, None)
    assert question.prompt(view)
    for option in options:
        question.check(view, option.order)
    return {str(option.order): option.hex for option in options}


def bonuses(trial):
    return [sum(m.amount for m in each.modifiers if m.why == "coordination") for each in trial.events(Struck)]


@rule("7.4", "10.3")
def test_coordination_is_chosen_for_each_roll_after_the_defenses_die_and_adds_three_in_all():
    trial = position(HELPED, standing=asking("coordination"))
    trial.send("a", "attack 2821 with VFgnr torpedo at Rdgrs 11 Knox", dice=[4])
    assert (trial.last(Defended).die, trial.events(Struck)) == (4, [])
    assert list(offered(trial, "a")) == ["coordinate 1", "coordinate 2", "coordinate 3", "hold"]
    assert trial.send("a", "coordinate 2").rule("a", "coordinate 2") == "7.4"
    assert bonuses(trial.send("a", "coordinate 1")) == [2, 1]


@rule("7.4")
@pytest.mark.parametrize(
    ("standing", "clause", "defense", "spent"),
    [
        ("as-ordered", "", 0, 0),
        ("as-ordered", "coordinate 2", 9, 2),
        ("if-useful", "coordinate 2", 9, 0),
        ("if-useful", "coordinate 2", 0, 2),
        ("best", "", 0, 3),
    ],
)
def test_a_standing_order_spends_coordination(standing, clause, defense, spent):
    values = {"Rdgrs": {"asw": 90 if defense else 1, "defense": 9}}
    trial = position(HELPED, values=values, standing={"a": f"standing coordination {standing}"})
    assert bonuses(trial.send("a", f"attack Rdgrs with VFgnr torpedo {clause}", dice=[defense])) == [spent]


@rule("10.3", "10.3a")
def test_the_defender_picks_up_to_five_units_against_torpedoes_and_by_default_the_best():
    units, shot = "2820 = VFgnr; 2821 = Rdgrs* Knox* Luce* Byrd* Scott* Olypa", "attack Knox with VFgnr torpedo"
    trial = position(units, standing=asking("screen", "b")).send("a", shot)
    values = sorted(trial.state.face(unit).asw for unit in trial.state.afloat("b"))
    assert len(offered(trial, "b")) > 2
    assert trial.rule("b", "screen with Rdgrs Knox Luce Byrd Scott Olypa") == "10.3"
    assert trial.send("b", "screen with Rdgrs Knox").last(Defended).strength == 12
    assert position(units).send("a", shot).last(Defended).strength == sum(values[1:])


@rule("19.2")
@pytest.mark.parametrize(("answer", "hex"), [("hold", "2822"), ("abort", "2821"), ("divert to 2823", "2823")])
def test_a_submarine_goes_on_knowing_its_sosus_roll(answer, hex):
    trial = position("2820 = Volga", hexes=ARRAY, standing=asking("course")).send("a", "move Volga to 2822", dice=[9])
    assert (trial.last(Listened).die, offered(trial, "a")["divert to 2823"]) == (9, "2823")
    assert trial.rule("a", "divert to 2824") == "5.1"
    assert trial.send("a", answer)["Volga"].hex == hex


@rule("19.2")
@pytest.mark.parametrize(
    ("standing", "die", "hex"),
    [("default", 0, "2823"), ("stop", 0, "2821"), ("stop", 9, "2823"), ("stop or toward 2810", 0, "2819")],
)
def test_a_standing_order_says_what_a_submarine_does_once_sosus_has_it(standing, die, hex):
    trial = position("2820 = Volga", hexes=ARRAY, standing={"a": f"standing course {standing}"})
    assert trial.send("a", "move Volga to 2823", dice=[die])["Volga"].hex == hex


@rule("19.2")
def test_a_submarine_cannot_stop_on_an_enemy_that_it_is_passing():
    trial = position("2820 = Volga; 2821 = Olypa", hexes=ARRAY, standing=asking("course"))
    assert trial.send("a", "move Volga via 2821 2822", dice=[9]).rule("a", "abort") == "5.2"
    trial = position(
        "2820 = Volga; 2821 = Olypa", "double-blind", hexes=ARRAY, standing={"a": "standing course stop"}
    ).send("a", "move Volga via 2821 2822", dice=[0])
    assert trial["Volga"].hex == "2822"


@rule("23.2")
def test_ships_go_on_knowing_what_the_mines_did():
    trial = position("2820 = Kiev", "mines", mines={"2820": 1}, standing=asking("course"))
    assert trial.send("a", "move Kiev to 2823", dice=[0]).send("a", "abort")["Kiev"].hex == "2821"


@rule("4.4", "8.2")
def test_a_raid_picks_another_target_after_a_patrols_attack():
    trial = position(RAID, standing=asking("abort")).send("a", "attack 3516 with T26 bombing", dice=[0])
    assert offered(trial, "a")["retarget 3313 bombing airfield"] == "3313"
    assert trial.rule("a", "retarget 1831 bombing back 0140") == "5.4"
    trial.send("a", "retarget 3313 bombing land 3605")
    assert (trial.last(Attacked).hex, trial["T26"].hex, len(trial.events(AirCombat))) == ("3313", "3605", 1)


@rule("4.4", "8.2")
@pytest.mark.parametrize(("standing", "hex"), [("default", "3516"), ("if-hit or attack 3313", "3313")])
def test_a_standing_order_keeps_a_raids_target_or_changes_it(standing, hex):
    trial = position(RAID, standing={"a": f"standing abort {standing}"})
    assert trial.send("a", "attack 3516 with T26 bombing", dice=[0]).last(Attacked).hex == hex


@rule("10.2a", "8.2")
def test_a_flight_may_turn_aside_when_a_patrol_holds_but_its_escort_stays_an_escort():
    trial = position(RAID, standing=asking("course") | {"b": "standing intercept never"})
    trial.send("a", "attack 3516 with T26 bombing escort S27")
    assert trial.rule("a", "retarget 3313 with S27") == "10.2"
    trial.send("a", "divert to 3605")
    assert (trial["T26"].hex, trial["S27"].hex, trial.events(Attacked)) == ("3605", "3605", [])


@rule("5.4", "4.4c")
def test_a_raid_chooses_its_airfield_knowing_its_result_but_attacks_only_once():
    trial = position("3806 = SO:T26", standing=asking("course")).send("a", "attack 3516 with T26 bombing")
    assert trial.events(Struck)
    assert offered(trial, "a")["divert to 3605"] == "3605"
    assert trial.rule("a", "retarget 3313") == "4.4"
    assert trial.send("a", "divert to 3605")["T26"].hex == "3605"


@rule("8.2")
def test_a_patrol_that_held_may_attack_after_another_in_the_same_hex():
    units = "2814 = Kiev; Kiev = SO:Y36; 2819 = Rsvlt*; 2919 = Invcl; Rsvlt cap = US:F14; Invcl cap = UK:HAR"
    trial = position(units, standing=asking("intercept", "b"))
    trial.send("a", "attack 2819 with Y36 bombing via 2817")
    while trial.asked("b").units != ["HAR"]:
        trial.send("b", "hold")
    hex = trial.asked("b").hex
    assert (trial.send("b", "intercept", dice=[0]).asked("b").units, trial.asked("b").hex) == (["F14"], hex)


@rule("6.0")
def test_a_hex_may_be_overstacked_until_the_segment_ends():
    units = f"2820 = {FLEET}; 2821 = Udloy"
    trial = position(units).send("a", "move Udloy to 2820", "move Kiev to 2821", "done")
    assert (trial["Udloy"].hex, trial["Kiev"].hex, trial.state.arm) == ("2820", "2821", None)
    assert position(units).rule("a", f"move {FLEET} to 2822", "move Udloy to 2822") == "6.0"


@rule("6.0")
def test_the_owner_picks_who_leaves_a_hex_that_it_insists_on_overstacking():
    units, lines = f"2820 = {FLEET}; 2821 = Udloy", ("move Udloy to 2820", "done anyway")
    trial = position(units, standing=asking("all")).send("a", *lines)
    assert "pick Udloy" not in offered(trial, "a")
    assert trial.send("a", "pick Tula").send("a", "pick 2819")["Tula"].hex == "2819"
    assert len(position(units).send("a", *lines).state.units_in("2820", "a")) == 12


@rule("6.0")
def test_ships_that_attack_from_an_overstacked_hex_must_then_make_room():
    trial = position(f"2820 = {FLEET}; 2821 = Udloy Sprnv; 2822 = Knox*")
    trial.send("a", "move Udloy to 2820", f"attack Knox with {FLEET}")
    assert trial.rule("a", "move Sprnv to 2921") == "6.0"


@rule("26.2a")
def test_the_owner_picks_the_aircraft_that_leave_an_overstacked_airfield():
    trial = position("3806 = SO:T26 SO:T16C SO:M23 SO:M25 SO:S27", phase="stand-down", standing=asking("victims"))
    assert [trial.send("a", "pick T26")["T26"].hex == "3806", trial["S27"].hex == "3806"] == [False, True]


@rule("9.2", "7.3")
def test_scouts_search_in_the_order_that_their_owner_likes_or_not_at_all():
    units = "3806 reconnaissance norwegian = SO:T16D SO:T95F; 2820 = Olypa; 2824 = Knox"
    trial = position(units, phase="search", turn=4, standing=asking("search"))
    assert "search at Olypa with T95F" in offered(trial, "a")
    assert trial.send("a", "search at Olypa with T95F").last(Listened).by == "T95F"
    assert (trial.asked("a").units, trial.send("a", "hold")["Knox"].detected) == (["T16D"], "")
    assert position(units, phase="search", turn=4)["Knox"].detected == "strategic"


@rule("18.1a")
@pytest.mark.parametrize(
    ("standing", "answer", "gone"),
    [("ask", "evacuate P3", ["P3"]), ("always except P3", "", ["F16"]), ("default", "", ["F16", "P3"])],
)
def test_each_aircraft_may_leave_an_invaded_airfield_or_stay(standing, answer, gone):
    orders = {"a": "standing invasion ask", "b": f"standing evacuate {standing}"}
    trial = position("3307 = Cshky Obsky Krsky; 3308 = NO:F16 NO:P3", phase="invasion", turn=4, standing=orders)
    trial.send("a", "invade 3308 with Cshky Obsky Krsky")
    if answer:
        assert answer in offered(trial, "b")
        trial.send("b", answer)
    assert [name for name in ("F16", "P3") if trial[name].duty == "returning"] == gone


@rule("23.3a")
@pytest.mark.parametrize(("standing", "left"), [("default", 1), ("best spare 3516", 2), ("ask", 2)])
def test_nato_need_not_sweep_from_the_air(standing, left):
    orders = {"b": f"standing placing {standing}"}
    trial = position("3515 = Rsvlt", "mines", phase="sweeping", mines={"3516": 2}, dice=[1], standing=orders)
    assert (trial.send("b", "hold") if standing == "ask" else trial).state.mines == {"3516": left}


@rule("24.7a")
def test_an_escort_may_fly_at_extended_range_while_the_bombers_keep_their_load():
    def raid(clause):
        trial = position("3806 = SO:T26 SO:M23", "air-range", values={"SO:M23": {"movement": 14}})
        return trial, f"attack 3313 with T26 bombing escort M23 {clause}"

    trial, line = raid("")
    assert trial.rule("a", line) == "5.4"
    points = [trial.send("a", line).last(Attacked).points for trial, line in map(raid, ("extending M23", "extended"))]
    assert points == [(full := trial.state.face(trial["T26"]).special), (full + 1) // 2]


@rule("10.4")
def test_the_attacker_picks_among_the_direct_routes_and_by_default_the_least_defended():
    units, shot = "2820 = Frnze; 2921 = Knox*; 2821 = Vncns", "attack Knox with Frnze"
    state = position(units).state
    goal = next(h for h in state.board.grid.neighbours("2821") if len(_between(state, "2820", h)) == 2)
    units = units.replace("2921", goal)
    over, round_ = (position(units).send("a", f"{shot} {way}").last(Defended).strength for way in ("over 2821", ""))
    assert over - round_ == state.face(state.units["Vncns"]).area
    assert position(units).rule("a", f"{shot} over 2819") == "10.4"


def _between(state, one, another):
    grid = state.board.grid
    return set(grid.neighbours(one)) & set(grid.neighbours(another)) if grid.distance(one, another) == 2 else set()


@rule("21.2d", "20.2")
def test_each_ship_chooses_its_own_anti_air_warheads():
    def defense(answer):
        trial = position("2820 = Frnze* Kirov*; 2822 = Luce", "nuclear", side="b", turn=4, standing=asking("anti-air"))
        return trial.send("b", "attack Frnze with Luce").send("a", answer).last(Defended).parts[0].amount

    assert [defense(each) for each in ("fire", "fire firing Frnze nuclear Kirov", "fire nuclear")] == [16, 32, 48]


@rule("24.9")
def test_ships_reply_in_close_combat_each_in_its_own_way_or_not_at_all():
    def closed(standing):
        trial = position("2820 = Otchy; 2821 = Luce* Byrd*", "close-combat logistics", standing={"b": standing})
        return trial.send("a", "attack Luce with Otchy close-combat", dice=[0])

    trial = closed("standing reply ask").send("b", "fire firing Luce intensive Byrd")
    assert [trial[name].spent["ssm"] for name in ("Luce", "Byrd")] == [2, 1]
    assert [each.side for each in closed("standing reply never").events(Attacked)] == ["a"]


@rule("28.3b", "28.3c", "28.3d")
def test_the_free_set_up_can_be_played_unit_by_unit_and_groups_are_formed_after_it():
    trial = FleetTrial(GAME.opening("campaign"), dice=[1, 1, 0], standing=asking("set-up"))
    trial.send("a", "pass").send("b", "pass")
    assert any(trial.state.units[name].status == "play" for name in _free(trial, "b"))
    assert trial.rule("a", "place Mgnit MTsky in 3317") == "28.3"
    assert (trial.send("a", "place Mgnit in 3218")["Mgnit"].hex, trial["Kiev"].status) == ("3218", "waiting")
    while type(trial.asked("a")).__name__ == "PlacingNext":
        trial.send("a", "hold")
    assert trial.send("a", "form TF1 with Kiev Frnze Svtpl Otchy")["Kiev"].group == 1


def _free(trial, side):
    return [
        name
        for force in trial.state.pack.forces["campaign"]
        if force.side == side and force.terrain
        for name in force.units
    ]


@rule("28.3")
def test_aircraft_ashore_can_change_places_under_free_substitution():
    trial = FleetTrial(GAME.opening("campaign", ["free-substitution"]))
    one, another = (
        next(unit for unit in trial.state.aircraft("a") if unit.counter == each) for each in ("SO:M23", "SO:S27")
    )
    trial.send("a", f"swap {one.name} with {another.name}")
    assert (trial[one.name].hex, trial[another.name].hex) == ("3806", "3605")


@rule("23.2")
def test_a_move_keeps_clear_of_mines_and_runs_them_only_if_the_player_insists():
    def mined():
        return position("2820 = Kiev", "mines", mines={"2821": 4})

    assert "2821" not in mined().send("a", "move Kiev to 2822").last(Moved).path
    assert "2821" not in mined().send("a", "move Kiev toward 2830").last(Moved).path[:-1]
    assert "anyway" in mined().refused("a", "move Kiev via 2821 2822").hint
    assert mined().send("a", "move Kiev via 2821 2822 anyway", dice=[0])["Kiev"].damaged


@rule("23.2a")
def test_by_default_an_owner_gives_the_mines_a_ship_that_will_survive_them():
    trial = position("2820 = Kiev Yauza", "mines", mines={"2820": 1}).send("a", "move Kiev Yauza to 2821", dice=[1, 0])
    assert (trial["Kiev"].damaged, trial["Yauza"].status) == (True, "play")


@rule("13.3")
@pytest.mark.parametrize("line", ["move Ogden to 2821", "move Ogden toward 2821"])
def test_a_ship_leaves_play_for_nothing_only_if_the_player_insists(line):
    trial = position("2820 = Ogden", scenario="north-cape-convoy", hexes={"2821": "coastal fiord"}, side="b")
    assert "Ogden would leave play in 2821" in trial.refused("b", line).reason
    assert trial.send("b", f"{line} anyway")["Ogden"].status == "left"


@rule("7.5")
def test_aircraft_take_the_last_room_of_those_on_a_mission_only_if_the_player_insists():
    units = "1831 = US:F15 US:F15 US:F15; 1831 interception iceland = UK:PHN; 3334 = UK:TOR"
    trial = position(units, side="b", values={"UK:TOR": {"movement": 40}})
    assert trial.rule("b", "move TOR to 1831") == "7.5"
    assert trial.send("b", "move TOR to 1831 anyway")["TOR"].hex == "1831"


@rule("27.2c")
def test_by_default_nato_does_not_provoke_by_picking_a_missile_submarine():
    trial = position("2820 = NpNws; 2821 = Ukrna*- Volga*", side="b", values={"Volga": {"defense": 99}})
    assert "Soviet +15 VP" in trial.preview("b", "attack Ukrna with NpNws")
    assert trial.send("b", "attack 2821 with NpNws").last(Struck).target == "Volga"
    assert trial.state.politics.current == Politics().current


@rule("14.1")
@pytest.mark.parametrize(("dice", "effect"), [([9, 0], "no effect"), ([0, 4], "Damage 1")])
def test_an_attack_on_an_airfield_states_its_column_and_its_result(dice, effect):
    trial = position("3806 = SO:T26", values={"SO:T26": {"special": 40}})
    text = trial.send("a", "attack 3516 with T26 bombing", dice=dice).last(Struck).text()
    assert text.startswith("On Bodo, 40 points, column 36-45: die")
    assert text.endswith(f": {effect}.")


def test_a_preview_counts_the_defense_that_the_default_stacking_will_give():
    trial, line = position("2820 = Frnze; 2822 TG1 = Vncns* Knox* Rsvlt*"), "attack Rsvlt with Frnze"
    preview = trial.preview("a", line)
    defended = trial.send("a", line).last(Defended)
    assert f"fire {defended.strength} (area anti-air 12, close anti-air 16), column {defended.column}" in preview
