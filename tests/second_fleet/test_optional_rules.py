import pytest

from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.combat.resolving import Attacked, Struck
from games.second_fleet.state import Politics


@pytest.mark.rule("second-fleet", "24.0", "13.0")
def test_options_are_off_unless_chosen_and_never_apply_to_introductory_scenarios():
    trial = position("2820 = Frnze; 2821 = Knox*; 3806 = SO:T26")
    assert [
        trial.rule("a", order)
        for order in (
            "attack Knox with Frnze close-combat",
            "move T26 to 3605 extended",
            "move Frnze to 2825 at full speed",
        )
    ] == ["24.9", "24.7", "24.6"]
    state = GAME.opening("the-big-stick", GAME.options)
    assert (state.options, state.period) == (["double-blind", "solitaire-allocation"], 4)


@pytest.mark.rule("second-fleet", "24.1", "24.1a", "24.1b")
def test_a_cruise_missile_flies_once_over_land_at_a_base():
    land = {f"34{row:02}": "land" for row in range(1, 20)}
    trial = position("2015 = Vrgna Rdgrs- Luce; 2016 = Kirov*", "cruise-missiles logistics", side="b", hexes=land)
    assert [trial.rule("b", f"attack {each} cruise") for each in ("3806 with Luce", "Kirov with Vrgna")] == [
        "24.1",
        "24.1",
    ]
    trial.send("b", "attack 3806 with Vrgna Rdgrs cruise", dice=[0, 0])
    assert (trial.last(Attacked).points, [each.why for each in trial.last(Struck).modifiers]) == (100, [])
    assert (trial["Vrgna"].spent, trial.rule("b", "attack Kirov with Vrgna ssm")) == ({"ssm": 1, "cruise": 1}, "4.4")
    assert (
        trial.send("b", "done")
        .send("a", "activate surface", "done")
        .send("a", "activate surface", "done")
        .rule("b", "attack 3806 with Vrgna cruise")
        == "24.1"
    )
    assert position("2820 = Lnsky", "cruise-missiles").preview("a", "attack 3516 with Lnsky cruise")


@pytest.mark.rule("second-fleet", "24.2")
def test_the_b1_comes_on_a_zero_and_never_leaves_keflavik():
    def waiting(state):
        state.units["B1"].status, state.units["B1"].hex = "waiting", ""
        state.commands["a"].reserves.paratroops = 2

    assert (
        position("1831 = US:B1", "b-1", phase="reinforcements", turn=4, prepare=waiting, dice=[5, 5, 1])["B1"].status
        == "waiting"
    )
    trial = position(
        "1831 = US:B1",
        "b-1",
        phase="reinforcements",
        turn=4,
        prepare=waiting,
        dice=[5, 5, 0],
        politics=Politics("world-war-3", "world-war-3"),
    )
    assert trial["B1"].hex == "1831"
    assert position("1831 = US:B1", "b-1", side="b").rule("b", "move B1 to 3532") == "5.4"
    assert trial.send("a", "invade 1831 paratroops 2").send("b", "pass")["B1"].status == "lost"


@pytest.mark.rule("second-fleet", "24.3")
def test_a_heavy_wing_trades_two_f18_for_an_a6():
    trial = FleetTrial(GAME.opening("the-battle-of-the-gap", ["heavy-wings"]))
    assert [trial.rule("b", *lines) for lines in (["heavy-wing Iltrs"], ["heavy-wing Rsvlt"] * 2)] == ["24.3", "24.3"]
    wing = trial.send("b", "heavy-wing Rsvlt").state.wing_of(trial["Rsvlt"])
    assert sorted(unit.counter[3:] for unit in wing) == ["A6", "A6", "E2", "EA6", "F14", "F14", "S3"]


@pytest.mark.rule("second-fleet", "24.4")
def test_burke_and_kremlin_replace_ships_of_their_types():
    trial = FleetTrial(GAME.opening("the-battle-of-the-gap", ["future-combatants"]))
    assert [trial.rule("b", f"swap {each}") for each in ("Knox with Burke", "Knox with Tripe")] == ["28.3", "28.3"]
    trial.send("b", "swap Rdgrs with Burke").send("a", "swap Kiev with Krmln")
    assert [trial[name].status for name in ("Burke", "Rdgrs", "Kiev")] == ["play", "waiting", "waiting"]
    assert [unit.counter for unit in trial.state.wing_of(trial["Krmln"])] == ["SO:S27"] * 3 + ["SO:HLX"]
    assert not trial.state.wing_of(trial["Kiev"])


@pytest.mark.rule("second-fleet", "24.5")
def test_tattletales_shadow_natos_ships_for_three_turns():
    for turn, marker in ((1, "strategic"), (3, "strategic"), (4, "")):
        trial = position("2820 = Knox NpNws; 2810 = Kiev", "tattletales", phase="shadowing", turn=turn)
        assert [trial[name].detected for name in ("Knox", "NpNws", "Kiev")] == [marker, "", ""]


@pytest.mark.rule("second-fleet", "24.6")
def test_large_ships_buy_a_hex_with_fuel():
    trial = position("2820 = Luce Moldr Rsvlt York Knox", "high-speed", side="b")
    assert [trial.rule("b", f"move {name} to 2825 at full speed") for name in ("York", "Knox Luce")] == ["24.6", "24.6"]
    trial.send("b", "move Luce Moldr Rsvlt to 2825 at full speed")
    assert [trial[name].spent for name in ("Luce", "Moldr", "Rsvlt")] == [{"fuel": 1}, {"fuel": 1}, {}]


@pytest.mark.rule("second-fleet", "24.7", "24.7a")
def test_extended_range_adds_eight_hexes_and_halves_the_load():
    trial = position("3806 = SO:S24 SO:T95F; 3828 = Iowa*", "air-range", values={"SO:S24": {"special": 55}})
    assert [trial.rule("a", order) for order in ("attack Iowa with S24 bombing", "move T95F to 3605 extended")] == [
        "5.4",
        "24.7",
    ]
    assert trial.send("a", "attack Iowa with S24 bombing extended").last(Attacked).points == 28


@pytest.mark.rule("second-fleet", "24.7b")
def test_one_flight_a_day_refuels_far_from_enemy_warplanes():
    units = "3806 = SO:S24 SO:S24; 3832 = Iowa*"
    assert (
        position(f"{units}; 3516 = NO:F16", "air-range").rule("a", "attack Iowa with S24/1 bombing extended refuel")
        == "24.7"
    )
    trial = position(units, "air-range").send("a", "attack Iowa with S24/1 bombing extended refuel")
    assert trial.rule("a", "attack Iowa with S24/2 bombing extended refuel") == "24.7"


@pytest.mark.rule("second-fleet", "24.8")
@pytest.mark.parametrize(
    ("roll", "found"),
    [(1, "Iowa, Luce, Knox"), (0, "Knox"), (2, "Iowa"), (4, "Iowa"), (6, "Luce, Knox"), (8, "Luce, Knox")],
)
def test_the_die_limits_a_missile_attacks_targets(roll, found):
    trial = position(
        "2820 = Frnze; 2824 = Iowa* Luce* Knox*", "variable-targeting", standing={"b": "standing stack keep"}
    )
    trial.send("a", "attack Iowa with Frnze", dice=[roll])
    assert f"can find {found}." in trial.report("a")
    assert {each.target for each in trial.events(Struck)} <= set(found.split(", "))


CLOSE = "2820 = Frnze Volga; 2821 = Iowa*; 2823 = Luce*; 2819 = NpNws*"


@pytest.mark.rule("second-fleet", "24.9", "24.9a")
def test_close_combat_is_for_adjacent_ships_in_place_of_missiles():
    trial = position(CLOSE, "close-combat")
    assert [trial.rule("a", f"attack {each} close-combat") for each in ("Luce with Frnze", "Iowa with Volga")] == [
        "24.9",
        "24.9",
    ]
    trial.send("a", "attack Iowa with Frnze close-combat", dice=[1, 9, 0, 9, 0])
    assert [each.side for each in trial.events(Attacked)] == ["a", "b"]
    assert trial.rule("a", "attack Luce with Frnze ssm") == "4.4"
    assert trial.preview("a", "attack NpNws with Frnze")


@pytest.mark.rule("second-fleet", "24.9b", "24.9c")
def test_on_an_even_roll_the_defender_fires_first_and_may_still_activate():
    trial = position(CLOSE, "close-combat logistics").send(
        "a", "attack Iowa with Frnze close-combat intensive", "done", dice=[2, 0, 4]
    )
    assert [(each.side, each.points) for each in trial.events(Attacked)] == [
        ("b", 60),
        ("a", trial.state.pack.backs["Frnze"].special * 3 // 2),
    ]
    assert (trial["Iowa"].spent["ssm"], trial["Frnze"].spent["ssm"]) == (1, 2)
    assert trial.send("b", "move Iowa to 2822")["Iowa"].hex == "2822"


@pytest.mark.rule("second-fleet", "24.3", "28.3d")
def test_a_heavy_wing_stays_heavy_through_a_swap():
    trial = FleetTrial(GAME.opening("campaign", ["heavy-wings", "free-substitution"])).send("a", "pass")
    trial.send("b", "heavy-wing CrSea", "swap Rsvlt with CrSea")
    wing = [unit for unit in trial.state.units.values() if unit.carrier == "CrSea" and unit.status != "left"]
    assert len(wing) == 7
