import pytest

from games.second_fleet.position import position
from games.second_fleet.rules.damage import withdraw
from games.second_fleet.state import Ground, Politics

EVENT, SPECIAL = 0, 9


def politics(units="", options="", *, dice, **fields):
    return position(units, options, phase="politics", turn=4, dice=dice, **fields)


@pytest.mark.rule("second-fleet", "25.1", "25.1a", "28.1")
def test_the_armistice_comes_sooner_in_a_short_game_and_ends_it_at_once():
    assert [politics("", option, dice=[6]).state.politics.armistice for option in ("", "long-game")] == [1, 0]
    trial = politics(dice=[9], politics=Politics(armistice=2))
    assert (trial.state.outcome is not None, trial.state.turn) == (True, 4)
    assert "armistice" not in [why for _, _, why in position(phase="turn", turn=1).rolls]


@pytest.mark.rule("second-fleet", "25.1b", "28.5b")
@pytest.mark.parametrize(("box", "points"), [(0, 2), (1, 4), (2, 6)])
def test_the_example_of_holding_vago(box, points):
    def held(state):
        state.bases["2930"].ground["a"] = Ground(paratroops=1)

    assert politics(dice=[9], politics=Politics(armistice=box), prepare=held).state.points == points


@pytest.mark.rule("second-fleet", "28.5c")
@pytest.mark.parametrize(
    ("units", "points"),
    [
        ("0840 = Mgnit Ukrna; 3130 TF1 = Kiev Tula Frnze Udloy; 2820 = Volga; 2821 TG2 = Baku Kursk", 9),
        ("0840 = Oka; 2040 = Mgnit Volga; 2820 TF1 = Kiev Tula Frnze Udloy", 12),
    ],
)
def test_the_examples_of_sea_denial(units, points):
    assert politics(units, dice=[9]).state.points == points


@pytest.mark.rule("second-fleet", "25.2", "25.2a", "25.2b")
@pytest.mark.parametrize(("roll", "event", "needed"), [(0, "collapse", 7), (1, "breakthrough", 5)])
def test_the_un_shifts_every_later_armistice_roll_once(roll, event, needed):
    assert politics(dice=[EVENT, roll], politics=Politics(happened=[event])).state.politics.happened == [event]
    happened = politics(dice=[EVENT, roll]).state.politics.happened
    assert [
        politics(dice=[die], politics=Politics(happened=happened)).state.politics.armistice
        for die in (needed - 1, needed)
    ] == [0, 1]


@pytest.mark.rule("second-fleet", "25.2c")
def test_a_command_failure_closes_zones_to_one_side_for_a_day():
    trial = politics("3806 = SO:T95F; 3313 = NO:P3", dice=[EVENT, 2, 1, 0])
    assert trial.rule("a", "assign T95F to reconnaissance in barents") == "25.2"
    trial.send("b", "assign P3 to reconnaissance in barents").send("a", "assign T95F to reconnaissance in norwegian")
    assert trial.preview("a", "assign T95F to reconnaissance in barents")


@pytest.mark.rule("second-fleet", "25.2d")
def test_northern_bases_fall_overland_in_turn_and_for_good():
    def garrisoned(state):
        state.bases["3308"].ground["b"] = Ground(paratroops=9)

    trial = politics("3308 = NO:F16", dice=[EVENT, 4], prepare=garrisoned)
    assert (trial["F16"].status, trial.state.bases["3308"].damage) == ("lost", {"airfield": 3})
    trial.send("a", "pass").send("b", "pass", dice=[5] * 9 + [EVENT, 4])
    assert [hex for hex, base in trial.state.bases.items() if base.captured] == ["3308", "3311"]


@pytest.mark.rule("second-fleet", "25.2e", "25.3", "25.3f", "27.2a")
def test_a_special_event_escalates_the_strategy():
    assert politics(dice=[EVENT, SPECIAL, 9]).state.politics == Politics("restricted", "unrestricted")


@pytest.mark.rule("second-fleet", "25.3a")
@pytest.mark.parametrize(("roll", "gone"), [(0, ["Boxer"]), (1, ["Huron", "Moldr"]), (5, ["Bergn"]), (6, ["PHein"])])
def test_an_ally_leaves_the_war_with_its_units(roll, gone):
    trial = politics("3416 = Boxer Huron Moldr Bergn PHein; 3516 = US:F15", dice=[EVENT, SPECIAL, 0, roll])
    assert ([name for name, unit in trial.state.units.items() if unit.status == "left"], trial.state.points) == (
        gone,
        0,
    )
    assert bool(trial.asked("b").actors(trial.table.view("b"))) == (gone != ["Bergn"])


@pytest.mark.rule("second-fleet", "25.3a")
def test_players_may_agree_that_britain_and_norway_do_not_both_leave():
    trial = politics(
        "3416 = Boxer", "one-defection", dice=[EVENT, SPECIAL, 0, 0], prepare=lambda state: withdraw(state, ["NO"])
    )
    assert trial["Boxer"].status == "play"


@pytest.mark.rule("second-fleet", "25.3b")
def test_the_opponent_picks_an_escort_at_sea_for_an_accident():
    trial = politics(
        "2820 = Kiev Tula- Udloy Grzin; 3605 = Frnze",
        dice=[EVENT, SPECIAL, 1, 1],
        standing={"b": "standing victims ask"},
    )
    assert trial.asked("b").candidates == ["Udloy", "Grzin"]
    assert trial.send("b", "pick Grzin")["Grzin"].damaged


@pytest.mark.rule("second-fleet", "25.3c")
def test_a_submarine_among_seamounts_is_the_one_that_is_lost():
    trial = politics("2820 = NpNws; 2821 = Kaura", dice=[EVENT, SPECIAL, 3, 0], hexes={"2820": "sea seamount"})
    assert (trial["NpNws"].status, trial.state.points) == ("lost", 8)


@pytest.mark.rule("second-fleet", "25.3d", "26.1b")
def test_enhanced_reinforcements_add_three_once():
    for already in (False, True):
        trial = politics(
            dice=[EVENT, SPECIAL, 4, 0, 5, 0, 0],
            prepare=lambda state, already=already: setattr(state.commands["b"], "enhanced", already),
        )
        assert [trial.state.commands[side].box for side in "ab"] == [0, trial.state.pack.charts.reinforcements["b"][3]]


@pytest.mark.rule("second-fleet", "25.3e", "26.1b")
def test_delayed_reinforcements_miss_two_days():
    trial, boxes = politics(dice=[EVENT, SPECIAL, 6, 1]), []
    for _ in range(3):
        boxes.append(trial.state.commands["a"].box)
        trial.send("a", "pass").send("b", "pass")
    assert boxes == [0, 0, 3]


@pytest.mark.rule("second-fleet", "27.2", "27.2c", "27.2d", "28.5a")
def test_natos_first_attacks_on_a_base_and_on_a_missile_submarine_each_escalate_once():
    units = "3313 = UK:BUC UK:PHN US:P3 UK:NIM; 3010 = Ukrna* Dnsky*"
    orders = (
        "attack 3605 with BUC bombing",
        "attack 3605 with PHN bombing",
        "attack Ukrna with P3",
        "attack Dnsky with NIM",
    )
    for original, current in (("defensive", "unrestricted"), ("unrestricted", "world-war-3")):
        trial = position(units, side="b", politics=Politics(original, original)).send("b", *orders, dice=[0] * 6)
        assert (trial.state.points, trial.state.politics.current, trial.state.politics.original) == (
            30,
            current,
            original,
        )


def test_an_event_that_comes_to_nothing_is_still_explained():
    again = politics(dice=[EVENT, 0], politics=Politics(happened=["collapse"]))
    assert "a second UN collapse, which has no effect" in again.report("a")
    assert "An accident threatens a NATO submarine" in politics(dice=[EVENT, SPECIAL, 3, 0]).report("a")
