import pytest

from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.land.supply import status_of
from tests.sacred_oil.counters import BRIGADE, REGIMENT, TANKS, at, duel, end_turn, losses, spent

PARTS = ["1/TD", "2/TD", "3/TD", "B/TD"]


def division(position=None, **state):
    return Position(**position or {}).unit("TD", TANKS, "0505", category="I", **state)


def broken(lost, **position):
    """A US division in pieces, with each brigade's losses; None for one that has been eliminated."""
    position = Position(**position).unit("Div", "US mechanized division 9C9", None)
    position.unit("Base", "US division-base brigade 1C2", "0505", parent="Div")
    for number, steps in enumerate(lost):
        values = {"losses": steps, "fatigue": number, "ammo_used": int(number == 1)} if steps is not None else {}
        position.unit(f"P{number}", BRIGADE, None if steps is None else "0505", parent="Div", **values)
    return position.start("b")


@pytest.mark.rule("sacred-oil", "17", "17.1", "14.2")
def test_components_inherit_their_divisions_state_and_its_remaining_points():
    trial = division(losses=1, fatigue=1, veteran=True, ammo_used=1, fuel_used=2).start().send("a", "break down TD")
    units = trial.state.present(PARTS)
    assert [trial.state.counter(unit).values for unit in units] == ["4D2", "4D2", "4D2", "1C2"]
    assert [unit.losses for unit in units] == [1, 1, 1, 0]
    assert {(unit.fatigue, unit.veteran, unit.ammo_used, unit.fuel_used) for unit in units} == {(1, True, 1, 2)}
    assert spent(trial.send("a", "move 1/TD to 0506", "move 2/TD to 0504"), "2/TD") == 4 + 3


@pytest.mark.rule("sacred-oil", "17.1")
def test_breaking_down_is_cheaper_on_the_road_and_barred_in_a_zone():
    assert spent(division(mode="road").start().send("a", "break down TD"), "B/TD") == 2
    assert duel().start().refused("a", "break down TD").rule == "17.1"


@pytest.mark.rule("sacred-oil", "17.2", "14.2")
@pytest.mark.parametrize(("lost", "steps"), [((0, 0, 0), 0), ((1, 2, 0), 1), ((1, 0, None), 2)])
def test_recombination_sums_the_losses_and_takes_the_worst_of_the_rest(lost, steps):
    trial = broken(lost).send("b", "recombine Div")
    whole = trial.state.units["Div"]
    assert (whole.losses, whole.ammo_used, spent(trial, "Div"), list(trial.state.units)) == (steps, 1, 4, ["Div"])
    assert whole.fatigue == (1 if None in lost else 2)


@pytest.mark.rule("sacred-oil", "17.2")
def test_recombination_needs_every_part_and_fewer_than_seven_losses():
    assert "seven" in broken((2, 2, None)).refused("b", "recombine Div").reason
    assert "one hex" in broken((0, 0, 0)).refused("b", "move P0 to 0506", "recombine Div").reason


@pytest.mark.rule("sacred-oil", "17.2")
def test_the_printed_components():
    pack = GAME.components()
    values = {
        name: [pack.ground[part].values for part in pack.parts[name]] for name in ("58MRD", "24TD", "3IqArm", "2IqInf")
    }
    assert values == {
        "58MRD": ["2D2"] * 3 + ["1C2"],
        "24TD": ["2D1"] * 3 + ["1C2"],
        "3IqArm": ["2D1"] * 3 + ["0C1"],
        "2IqInf": ["1D2"] * 3 + ["0C1"],
    }
    assert pack.parts["7MAB"] == ["B/7MAB", "1/7MAB", "2/7MAB", "3/7MAB", "3T/7MAB"]


@pytest.mark.rule("sacred-oil", "24.1")
def test_a_division_buys_one_step_a_turn_for_six_points_and_then_stays_put():
    trial = division({"replacements": {"SU": 5}}, losses=2, veteran=True).start()
    assert "6 replacement points" in trial.refused("a", "replace TD").reason
    end_turn(trial).send("a", "replace TD")
    assert (losses(trial, "TD"), trial.state.units["TD"].veteran, trial.state.factions["a"].replacements) == (
        1,
        False,
        {"SU": 4},
    )
    assert trial.refused("a", "move TD to 0506").rule == "24.1"


@pytest.mark.rule("sacred-oil", "24.1")
def test_a_lone_base_is_rebuilt_with_two_losses_but_not_next_to_the_enemy():
    assert duel(ours={"losses": 1}, replacements={"SU": 6}).start().refused("a", "replace TD").rule == "24.1"
    trial = broken((None, None, None), replacements={"US": 6}).send("b", "replace Base")
    assert (list(trial.state.units), losses(trial, "Div")) == (["Div"], 2)


@pytest.mark.rule("sacred-oil", "23", "23.1", "23.2")
def test_a_reinforcement_takes_an_open_entry_or_waits_and_may_be_placed_elsewhere():
    position = Position(sources={}).unit("R", REGIMENT, "0501 0901 1301", turn=2).unit("Late", REGIMENT, "0501", turn=2)
    trial = position.unit("Bde", BRIGADE, "0502").start()
    assert "turn 2" in trial.refused("a", "move R to 0505").reason
    assert at(end_turn(trial), "R") == "0901"
    assert "Late" in trial.state.secrets["a"].due
    assert trial.refused("a", "place R in 0501").rule == "23.2"
    unit = trial.send("a", "place R in 1301 by road").state.units["R"]
    assert (unit.at, unit.mode) == ("1301", "road")


@pytest.mark.rule("sacred-oil", "23.2")
def test_squadrons_arrive_only_at_a_sound_supplied_airfield():
    position = Position(sources={"0909": "b"}).base("Hit", "US", "0505").base("Sound", "US", "0909")
    trial = position.squadron("F", "US fighter 6-2-4", "0505", turn=1).start("b", damaged=["airfield 0505"])
    assert trial.state.squadrons["F"].at == "0909"


@pytest.mark.rule("sacred-oil", "22")
def test_a_free_setup_stays_inside_the_units_own_country():
    position = Position(hexes={"0101": "plain iraq"}, options=["free-setup"]).unit(
        "Free", "IR infantry brigade", "0505", free=True
    )
    trial = position.unit("Fixed", "IR infantry brigade", "0606").start(stage="setup")
    assert [trial.refused("b", line).rule for line in ("place Free in 0101", "place Fixed in 0909")] == ["22", "22"]
    assert at(trial.send("b", "place Free in 2020"), "Free") == "2020"


@pytest.mark.rule("sacred-oil", "17.1", "17.2")
def test_breaking_down_and_recombining_does_not_reload_a_divisions_flak():
    assert division(flak_used=2).start().send("a", "break down TD", "recombine TD").state.units["TD"].flak_used == 2


@pytest.mark.rule("sacred-oil", "13.12")
def test_an_airborne_brigade_may_draw_on_its_division_base():
    position = Position(sources={"0501": "b"}).unit("Div", "US airborne division 9C9", None)
    position.unit("Base", "US division-base brigade 1C2", "0508", parent="Div")
    state = position.unit("Bde", "US airborne brigade 3D3", "0513", parent="Div").state("b")
    assert status_of(state, state.units["Bde"]) == "general"
