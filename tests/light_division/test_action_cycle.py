import pytest

from games.kit.events import PhaseBegan
from games.light_division.position import position
from games.light_division.rules.cycle import ActionsRolled, Initiative
from games.light_division.state import RED, US
from tests.light_division.field import STAGING, at, finish_cycle

US_FORCE = {
    "1/325": "0505",
    "HQ/82": "0707",
    "1/82AV": "0707",
    "DD-963": "display",
    "VA-145": "display ground-support",
    "VF-1": "display superiority",
    "2/325": "airlift",
}


def rolls(trial):
    return [(event.side, event.actions) for event in trial.events(ActionsRolled)]


def fatigued(trial):
    return {name for name, unit in trial.state.units.items() if unit.fatigued}


@pytest.mark.rule("light-division", "5.1")
@pytest.mark.parametrize(("die", "first"), [(0, "US"), (8, "US"), (1, "Iran"), (9, "Iran")])
def test_an_even_roll_puts_the_us_first(die, first):
    assert rolls(at({}, stage="initiative", dice=[die, 3])) == [(first, 3)]


@pytest.mark.rule("light-division", "5.1", "6.0")
def test_the_sides_alternate_as_their_actions_run_out():
    trial = at({"1/325": "0505", "2/325": "0707", "101": "1515"}, stage="initiative", dice=[0, 2, 1, 3])
    trial.send(US, "rest 1/325")
    assert (trial.state.cycle.actions, trial.asked(RED)) == (1, None)
    trial.send(US, "rest 2/325").send(RED, "rest 101")
    assert rolls(trial) == [("US", 2), ("Iran", 1), ("US", 3)]


@pytest.mark.rule("light-division", "5.2", "6.7")
def test_a_pass_binds_for_the_cycle_and_two_end_it():
    trial = at({"101": "1515", "102": "1717"}).send(US, "pass", dice=[1, 1, 1])
    trial.send(RED, "rest 101").send(RED, "rest 102")
    assert (rolls(trial), trial.state.half) == ([("Iran", 1)] * 3, 1)
    trial.send(RED, "pass")
    assert trial.events(PhaseBegan)[-1].title == "Second Action Cycle"


@pytest.mark.rule("light-division", "6.7")
def test_a_side_with_nobody_to_act_must_pass_and_still_supports():
    units = {"1/325": "0505 fatigued", "DD-963": "display", "1RVGD": "0506", "101": "2001"}
    trial = position(units, hexes={"0505": "clear light-naval-range"}, then=3)
    assert trial.state.cycle.passed == [US]
    assert "DD-963 gives 2" in trial.send(RED, "attack 0505 with 1RVGD").report(RED)


@pytest.mark.rule("light-division", "5.3", "10.15")
def test_a_us_zero_fatigues_one_unit_of_its_choice():
    trial = at(US_FORCE, active=RED).send(US, "standing fatigue ask").send(RED, "pass", dice=[0, 1, 5])
    assert {trial.refused(US, f"fatigue {name}").rule for name in ("VF-1", "1/82AV", "2/325")} == {"10.15"}
    trial.send(US, "fatigue DD-963")
    assert (fatigued(trial), rolls(trial)) == ({"DD-963"}, [("US", 0), ("US", 5)])


@pytest.mark.rule("light-division", "5.3")
def test_two_us_zeros_leave_only_drops_and_landings():
    trial = at(US_FORCE, stage="initiative", dice=[0, 0, 0]).send(RED, "pass")
    assert fatigued(trial) == {"1/325", "HQ/82", "DD-963", "VA-145", "VF-1", "C-2/75"}
    assert {trial.refused(US, order).rule for order in ("move 1/82AV to 0708", "march 82 to 0101")} == {"5.3"}
    assert trial.send(US, "drop 2/325 in 1010").where("2/325") == ["1010"]


@pytest.mark.rule("light-division", "5.3", "5.1")
def test_the_us_opens_the_game_and_rolls_a_first_zero_again():
    trial = at(US_FORCE, turn=1, stage="initiative", dice=[0, 0, 6])
    assert (trial.events(Initiative), rolls(trial), fatigued(trial)) == ([Initiative("US")], [("US", 6)], set())


@pytest.mark.rule("light-division", "5.4")
@pytest.mark.parametrize(
    ("garrison", "second", "expected"),
    [
        ("", 2, {"101", "902"}),
        (" fatigued", 2, {"101", "902", "1INF/A"}),
        ("", 1, {"101", "902", "1INF/A", "1RVGD", "91TFS"}),
    ],
)
def test_an_iranian_zero_fatigues_the_garrisons(garrison, second, expected):
    units = {"101": f"1515{garrison}", "902": f"1616{garrison}", "1INF/A": "1717", "1RVGD": "1818", "91TFS": "display"}
    trial = at(units, stage="initiative", dice=[1, 0, second])
    assert (fatigued(trial), trial.state.cycle.passed) == (expected, [RED] * (second == 1))


@pytest.mark.rule("light-division", "5.5")
@pytest.mark.parametrize(("second", "expected"), [(1, {"1/583"}), (0, {"1/583", "1/101", "115IAP"})])
def test_a_soviet_zero_fatigues_one_unit_and_a_second_all(second, expected):
    units = {"1/583": "1515", "1/101": "1616", "115IAP": "display superiority", "1/325": "0505"}
    trial = position(units, scenario="soviet-invasion", stage="initiative", dice=[1, 0, second, 5])
    assert fatigued(trial) == expected


@pytest.mark.rule("light-division", "16.1", "5.4")
@pytest.mark.parametrize(("half", "die", "actions"), [(1, 9, 5), (1, 3, 0), (2, 9, 7), (2, 2, 0)])
def test_turn_one_rolls_are_reduced_and_a_reduced_zero_is_harmless(half, die, actions):
    trial = at({"1/325": "0505"}, turn=1, half=half, actions=1).send(US, "rest 1/325", dice=[die])
    assert (rolls(trial)[0], fatigued(trial)) == (("Iran", actions), {"1/325"})


@pytest.mark.rule("light-division", "16.2")
def test_turn_one_has_no_reinforcements_events_or_deployment():
    trial = at({"1INF/A": "overland"}, hexes=STAGING, turn=1, stage="new turn", options=["random-events"], then=6)
    finish_cycle(trial)
    names = [event.title for event in trial.events(PhaseBegan)]
    assert (names, trial.where("1INF/A")) == (
        ["Air Action Phase", "First Action Cycle", "Second Action Cycle"],
        ["overland"],
    )
