import random

import pytest

from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.testing import all_that_is_shown
from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.events import Moved
from games.second_fleet.rules.invasion import Invade
from games.second_fleet.state import Contact


def blind(units, **fields):
    return position(units, "double-blind", **fields)


def piece(trial, side, name):
    return next(each for each in GAME.scene(trial.table.view(side)).pieces if each.name == name)


def test_an_undetected_unit_is_unseen_and_its_moves_untold():
    trial = blind("2820 = Rsvlt; Rsvlt cap = US:F14; 2830 = Kiev", side="b").send("b", "move Rsvlt to 2818", "done")
    assert [(piece(trial, "a", name).hex, piece(trial, "a", name).box) for name in ("Rsvlt", "F14")] == [
        (None, "Unseen")
    ] * 2
    assert (
        "2818"
        not in trial.report("a") + trial.table.view("a").encode().decode() + trial.table.view("all").encode().decode()
    )


def test_an_old_contact_stays_where_it_was_lost_with_its_age():
    trial = blind("2820 = Knox~; 2830 = Kiev", phase="stand-down", turn=4, dice=[0]).send(
        "b", "move Knox to 2816", "done"
    )
    contact = piece(trial, "a", "Knox")
    assert (contact.hex, contact.badge, contact.spent, contact.status[1:]) == (
        "2820",
        "-1",
        True,
        ["last seen on turn 4"],
    )
    assert trial.rule("a", "attack Knox with Kiev") == "9.4"


def test_the_enemy_is_told_a_move_only_from_where_it_was_detected():
    trial = blind("2820 = Knox; 2825 = Kiev").send("a", "move Kiev to 2821")
    assert ("2824" in trial.report("b"), "Kiev came under local detection in 2821" in trial.report("b")) == (
        False,
        True,
    )


def test_a_move_onto_an_unseen_enemy_stops_short_and_both_are_found():
    trial = blind("2823 = NpNws; 2820 = Volga").send("a", "move Volga to 2823")
    assert (trial["Volga"].hex, trial["Volga"].detected, trial["NpNws"].detected) == ("2822", "local", "local")


def test_an_unseen_attacker_gives_away_neither_its_name_nor_its_hex():
    trial = blind("2820 = Volga; 2824 = Iowa*").send("a", "attack Iowa with Volga")
    assert "An unseen enemy attacked ships in 2824" in trial.report("b")
    assert not any(secret in trial.report("b") for secret in ("Volga", "2820"))


def test_a_failed_search_reads_the_same_as_an_empty_sea():
    def searched(hex):
        trial = blind(f"3313 = NO:P3; 2920 = Kiev~; {hex} = Volga", phase="allocation", turn=4).send("a", "pass")
        trial.send("b", "assign P3 to reconnaissance in norwegian submarines")
        return trial.report("b"), [each for each in trial.rolls if each[0] != "ref"]

    assert searched("2820") == searched("2005")


def test_a_raid_from_an_unseen_carrier_does_not_show_its_route():
    trial = blind("2820 = Rsvlt; Rsvlt = US:A6; 2828 = Kirov*", side="b").send("b", "attack Kirov with A6 bombing")
    assert ("2820" in trial.report("a"), "A6 attacked" in trial.report("a")) == (False, True)


def tamper(state, enemy, chance):
    """Change all that the enemy's opponent cannot know."""
    state.intentions[enemy].cap.reverse()
    state.intentions[enemy].keep(Invade("3516", paratroops=1))
    taken = {unit.hex for unit in state.afloat()}
    water = [hex for hex, terrain in state.board.terrain.items() if terrain == "sea" and hex not in taken]
    moved = {hex: chance.choice(water) for hex in sorted(taken)}
    for unit in state.afloat(enemy):
        if not state.is_seen(unit):
            unit.hex, unit.deep, unit.position, unit.spent = moved[unit.hex], unit.arm == "submarine", 77, {"cruise": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ("into-the-norwegian-sea", []),
        ("into-the-norwegian-sea", ["double-blind"]),
        ("in-harms-way", ["double-blind"]),
        ("campaign", list(GAME.options)),
    ],
)
def test_a_side_is_shown_the_same_whatever_it_cannot_know(scenario, options):
    chance, compared = random.Random(1), []

    class Enough(Exception):
        pass

    def compare(table):
        if table.on_checkpoint and table.state.phase != "set-up" and chance.random() < 0.06:
            side = chance.choice(sorted(table.awaited))
            twin = Table.resume(GAME, table.save())
            tamper(twin.state, "b" if side == "a" else "a", chance)
            twin._checkpoint = twin.state.encode()
            assert twin.state.encode() != table.state.encode()
            assert all_that_is_shown(twin, side) == all_that_is_shown(table, side)
            compared.append(side)
        if len(compared) == 5:
            raise Enough
        return table

    with pytest.raises(Enough):
        play(Table.start(GAME, scenario, options), 3, at_question=compare)


def test_missiles_launched_over_an_unseen_carrier_do_not_show_its_hex():
    trial = blind("2820 = Rsvlt; Rsvlt = US:A6; 2818 = Kirov*", side="b").send(
        "b", "attack Kirov with A6 ssm from 2820"
    )
    assert ("2820" in trial.report("b"), "2820" in trial.report("a")) == (True, False)


def test_whether_play_pauses_does_not_show_that_an_unseen_carrier_is_in_a_fiord():
    def seen(hex):
        trial = blind(
            f"{hex} = Rsvlt; Rsvlt = US:A6; 2810 = Kiev",
            hexes={"2821": "coastal fiord"},
            standing={"b": "standing segments default"},
        )
        trial.send("a", "activate surface", "done")
        return trial.report("a"), trial.table.view("a").encode(), list(trial.table.awaited)

    assert seen("2820") == seen("2821")


def test_different_sealed_allocations_look_the_same_to_the_opponent():
    def shown(orders):
        trial = position("3806 = SO:T95F SO:S27; 3313 = NO:P3; 2820 = Kiev", phase="allocation", turn=4).send(
            "a", orders
        )
        return all_that_is_shown(trial.table, "b"), trial.report("b")

    assert shown("pass") == shown("assign T95F to coordination in iceland") == shown("assign S27 to cap")


def test_an_airfields_patrol_is_reported_the_same_with_an_unseen_carrier_in_its_hex():
    def told(hex):
        def on_cap(state):
            state.intentions["b"].cap = ["F14", "F16"]

        trial = blind(f"{hex} = Rsvlt; Rsvlt = US:F14; 3516 = NO:F16; 3806 = SO:T26", phase="cap", prepare=on_cap)
        assert (trial["F14"].duty, trial["F16"].duty) == ("cap", "cap")
        return trial.report("a")

    assert told("3516") == told("2820")
    assert "CAP over 3516: F16." in told("3516")


def test_a_raids_route_does_not_depend_on_an_unseen_carrier_under_a_patrol_in_sight():
    def route(hex):
        units = f"{hex} = Rsvlt; Rsvlt cap = US:F14; 3313 cap = NO:F16; 3806 = SO:T26"
        trial = blind(units, standing={"b": "standing intercept never"}).send("a", "attack 3516 with T26 ssm")
        return [each.path for each in trial.events(Moved)]

    assert route("3313") == route("1030") != []


def test_a_patrol_that_lets_a_raid_pass_does_not_trace_it_to_its_unseen_carrier():
    units = "2820 = Rsvlt; Rsvlt = US:A6; 2823 = Kiev*; Kiev cap = SO:Y36"
    trial = blind(units, side="b", standing={"a": "standing intercept never"}).send("b", "attack Kiev with A6 bombing")
    assert ("A6 attacked" in trial.report("a"), "2820" in trial.report("a")) == (True, False)


def test_seeking_an_unseen_submarine_is_a_search_for_submarines():
    trial = blind("3313 = NO:P3; 2920 = Kiev; 2820 = Volga", phase="allocation", turn=4).send("a", "pass")
    trial.send("b", "assign P3 to reconnaissance in norwegian seek Volga", dice=[0])
    assert (trial["Volga"].detected, trial["Kiev"].detected) == ("strategic", "")


def test_paratroops_are_called_off_under_unseen_cover_without_naming_it():
    def ready(state):
        state.commands["a"].reserves.paratroops = 1

    trial = blind("3010 = Rsvlt; Rsvlt = US:F14", phase="allocation", turn=4, prepare=ready)
    trial.send("a", "invade 3308 paratroops 1").send("b", "pass")
    assert (trial.state.bases["3308"].ground, trial.state.commands["a"].reserves.paratroops) == ({}, 1)
    assert "the position no longer allows it" in trial.report("a")


def test_a_sandbox_guesses_where_the_unseen_are_from_what_the_side_knows():
    trial = FleetTrial(GAME.opening("into-the-norwegian-sea", ["double-blind"]))
    trial.send("b", "place Olypa in 2808", "place LaJla in 2809").send("a", "pass")
    trial.state.contacts = {"LaJla": Contact("3010", 1), "Iltrs": Contact(trial["PPslv"].hex, 1)}
    state = GAME.for_practice(trial.table.view("a"))
    GAME.invariants(state)
    assert [state.units[name].hex for name in ("Olypa", "LaJla", "Bergn", "Kiev")] == ["2910", "3010", "3311", "3805"]
    assert [state.units[name].status for name in ("Iltrs", "HAR", "Brmhm")] == ["left", "left", "play"]
