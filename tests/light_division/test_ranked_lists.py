"""One mail for a whole action cycle."""

import pytest

from games.kit.engine.dry_run import check
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.engine.staff_drafts import staff_draft
from games.kit.events import Lapsed
from games.light_division.position import the_game
from games.light_division.rules.activation import Rested
from games.light_division.rules.combat import Attacked
from games.light_division.rules.cycle import ActionsRolled
from games.light_division.rules.operations import Passed
from games.light_division.state import RED, US
from tests.light_division.field import AIRSTRIP, at

FORCE = {
    "1/325": "0505",
    "2/325": "0905",
    "4/325": "1305",
    "1/319": "0502",
    "101": "0506",
    "102": "1515",
    "103": "2015",
}


def test_one_list_carries_a_side_through_a_whole_action_cycle():
    trial = at(FORCE, actions=1, result="D1")
    trial.send(
        US,
        "stop if loss",
        "attack 0506 with 1/325 support 1/319 advance",
        "move 2/325 to 0909",
        "if 0506 taken by me then fortify 4/325 else move 4/325 toward 0506",
        "move C-2/75 toward 2510",
        "done",
        dice=[1],
    )
    assert (trial.where("2/325"), trial.events(Attacked)) == (["0909"], [])
    trial.send(RED, "rest 102", dice=[3, 5, 1])
    assert (trial.where("1/325"), trial.state.forts) == (["0506"], {"1305": 1})
    trial.send(RED, "rest 103", dice=[2, 5]).send(RED, "pass")
    us_rolls = [event.actions for event in trial.events(ActionsRolled) if event.side == "US"]
    assert us_rolls[:2] == [3, 2]
    assert [event.side for event in trial.events(Passed)] == ["US", "Iran"]
    assert (trial.where("C-2/75"), trial.state.half) == (["2511"], 2)


def test_a_spare_unit_rests_while_the_list_waits_for_a_roll():
    trial = at(FORCE, actions=1).send(US, "attack 0506 with 1/325 support 1/319", "done", dice=[1])
    assert trial.events(Rested) == [Rested(["C-2/75"])]
    trial.send(RED, "rest 102", dice=[2])
    assert trial.events(Attacked)[0].support == ["1/319"]


def test_a_list_that_does_not_end_in_a_pass_spends_nothing_unasked():
    trial = at(FORCE, actions=1).send(US, "attack 0506 with 1/325 support 1/319")
    assert (trial.asked(US) is not None, trial.state.cycle.actions, trial.events(Rested)) == (True, 1, [])


def test_as_able_drops_the_support_that_the_roll_cannot_pay_for():
    trial = at(FORCE, actions=1).send(US, "attack 0506 with 1/325 support 1/319 as able")
    assert trial.events(Attacked)[0].support == []
    fussy = at(FORCE, actions=1).send(US, "attack 0506 with 1/325 support 1/319 as able only at 5-1 or better")
    assert fussy.events(Attacked) == []
    assert "below 8-1" in fussy.refused(US, "attack 0506 with 1/325 support 1/319 only at 8-1 or better").reason


def stopped_by(condition, enemy_order, **settings):
    trial = at(FORCE | {"1RVGD": "0908"}, actions=1, victory=[AIRSTRIP], **settings)
    trial.send(US, f"stop if {condition}", "rest C-2/75", "fortify 4/325", "done", dice=[1])
    trial.send(RED, enemy_order)
    return bool(trial.events(Lapsed)) and trial.asked(US) is not None and not trial.state.forts


def test_a_list_stops_when_something_named_has_happened():
    assert stopped_by("loss", "attack 0905 with 1RVGD", result="DE")
    assert stopped_by("enemy next to 2/325", "move 1RVGD to 0906")
    assert stopped_by("2010 taken", "move 103 to 2010")
    assert stopped_by("enemy in zone of 2010", "move 103 to 2011")
    assert stopped_by("102 fatigued and 3 actions left and not 2010 controlled", "rest 102")
    assert not stopped_by("2010 taken by me or loss or enemy next to 2/325", "move 103 to 2010")


def test_a_drop_of_many_lines_is_one_action_even_on_a_roll_of_one():
    trial = at({"1/325": "airlift", "2/325": "airlift", "4/325": "airlift"}, turn=1, actions=1)
    trial.send(US, "drop 1/325 in 0505", "drop 2/325 in 0909", "fortify 1/325", dice=[5])
    assert (trial.where("1/325", "2/325"), trial.state.forts, trial.state.cycle.active) == (["0505", "0909"], {}, RED)
    assert trial.send(RED, "pass").state.forts == {"0505": 1}


def test_the_staffs_draft_is_a_list_for_the_whole_cycle():
    table, dealer = Table.start(the_game(), "us-invasion-introductory"), Dealer(1)
    dealer.step(table)
    while table.state.stage != "actions":
        for side in table.awaited:
            table.submit(side, "pass")
        dealer.step(table)
    lines = staff_draft(table, US)
    check(table, US, "\n".join(lines))
    assert lines[-1] == "done anyway"
    assert {"drop", "land", "attack"} <= {line.split()[0] for line in lines}


def test_a_preview_gives_the_cost_the_odds_and_the_chances():
    preview = at(FORCE).preview(US, "attack 0506 with 1/325 support 1/319", "move 2/325 to 0909")
    assert "Takes 2 actions of 9." in preview
    assert preview.splitlines()[1] == "Chance that the enemy retreats or loses units: 90% (30% to destroy it all)."
    assert "Odds 6-1, on the clear line: 8 from 1/325 and 6 from 1/319 at ×1.5, against 2 from 101." in preview
    assert "D1 40%, D2 20%, DE 30%" in preview
    assert "Costs 4 of 6 movement points." in preview


def test_a_report_explains_only_the_actions_that_are_open():
    def verbs(side, units):
        trial = at(units, active=side)
        return {kind.syntax.split()[0] for kind in trial.asked(side).usable(trial.table.view(side))}

    everyone = {"move", "march", "attack", "fortify", "rest", "pass", "done"}
    assert verbs(RED, {"1/325": "airlift"}) == everyone
    assert verbs(US, {"1/325": "airlift", "HQ/82": "0505"}) == everyone | {"drop", "lift"}


def test_a_list_can_ask_whether_a_unit_has_a_supply_line():
    for beachheads, forts in (([], {}), (["1520"], {"1305": 1})):
        trial = at(FORCE, beachheads=beachheads).send(US, "if 4/325 supplied then fortify 4/325", "rest C-2/75")
        assert trial.state.forts == forts


COSTLY = "attack 0506 with 1/325 support 1/319 advance"


def test_a_condition_is_not_judged_before_the_line_that_waits_above_it():
    trial = at(FORCE, actions=1, result="D1")
    trial.send(US, COSTLY, "if 0506 taken by me then fortify 4/325 else rest 4/325", "done").send(RED, "pass")
    assert (trial.where("1/325"), trial.state.forts) == (["0506"], {"1305": 1})


def test_a_condition_below_an_open_drop_waits_for_the_enemys_move():
    jumpers = dict.fromkeys(["1/325", "A-1/75", "B-1/75"], "airlift")
    trial = at(jumpers | {"101": "0508"}, turn=1, actions=1, then=6)
    second, reply = "if 0909 vacant then drop A-1/75 in 0909", "if enemy next to 1/325 then attack 0506 with 1/325"
    trial.send(US, "drop 1/325 in 0505", second, reply, "done", dice=[5]).send(RED, "move 101 to 0506")
    assert (trial.where("A-1/75"), trial.events(Attacked)[0].attackers) == (["0909"], ["1/325"])


@pytest.mark.parametrize("lower", ["try move 1/325 to 0503", "try fortify 1/319", "march 82 to 1510"])
def test_a_lower_line_does_not_spend_the_units_of_one_that_waits(lower):
    trial = at(FORCE, actions=1).send(US, COSTLY, lower, "done").send(RED, "pass")
    assert [attack.support for attack in trial.events(Attacked)] == [["1/319"]]


def test_a_list_that_only_might_pass_spends_nothing_unasked():
    trial = at(FORCE, actions=1).send(US, COSTLY, "if loss then done", "try fortify 1/325")
    assert (trial.asked(US) is not None, trial.events(Rested)) == (True, [])
