"""The orders that save a round trip, as a player would write them."""

import pytest

from games.fifth_corps.position import position, scenario
from games.fifth_corps.rules.combat.battle import Fought
from games.kit.engine.briefing import brief
from games.kit.engine.staff_drafts import expand_accept, staff_draft


def test_standing_orders_change_out_of_turn_and_only_their_owner_hears_which_fired():
    game = position("T tank 0505", "M infantry 0506", "H howitzer 0509")
    game.nato("standing retreat never", "standing retreat always toward 0906 for X", "standing support none for M")
    assert sorted(brief(game.table, "b").standing) == [
        "standing retreat always toward 0906 for X",
        "standing retreat never",
        "standing support none for M",
    ]
    game.pact("attack 0506 with T", dice=[1])
    assert (game["H"].fp, game["M"].fp, game["M"].hex != "0506") == (0, 1, True)
    assert 'Your "standing retreat always toward 0906 for X" answered for you' in game.report("b")
    assert "for X" not in game.report("a")


@pytest.mark.parametrize(("die", "hexes"), [(1, ("0506", "1011")), (6, ("0505", "1009"))])
def test_a_script_branches_on_its_own_dice(die, hexes):
    game = position("T tank 0505", "U tank 1010", "M infantry 0506 fp=3 defence=3", "N armor 1515").pact(
        "attack 0506 with T only at 3-1 or better advance if vacated",
        "if T in 0506 then move U to 1011",
        "else move U to 1009",
        "done",
        dice=[die],
    )
    assert (game["T"].hex, game["U"].hex) == hexes
    assert game.asked("b")


def test_a_repeated_attack_stops_when_the_attacker_is_worn():
    game = position("T tank 0505", "M armor 0506")
    game.pact("attack 0506 with T march until T has 2 fp or more or 0506 vacant", "done", dice=[2, 2])
    assert (len(game.events(Fought)), game["T"].fp, game.state.phase.number) == (2, 3, 2)


def test_one_line_brings_a_division_down_a_road_and_another_moves_it_in_the_next_phase():
    game = scenario("rhein-main-raid")
    game.pact(
        "assign 39G to 2648", "march 39G to 2621 anyway", "forfeit", "done", "next phase", "march 39G to 2621", "done"
    )
    first = {unit.name: game.state.theatre.easting(unit.hex) for unit in game.state.forces("a")}
    game.nato("enter D/1/11C at 3919", "forfeit", "done")
    assert len(first) == 8
    assert all(game.state.theatre.easting(game[name].hex) < file for name, file in first.items())
    assert game.state.phase.number == 4


def test_striking_an_entry_from_the_draft_does_not_lose_the_column():
    game = scenario("battle-for-fulda").nato("pass")
    drafted = staff_draft(game.table, "a")
    number = next(number for number, line in enumerate(drafted, start=1) if line.startswith("enter"))
    assert drafted[-1] == "done anyway"
    assert game.breaks(expand_accept(game.table, "a", f"accept except {number}", drafted)) == "17.13"


def test_a_preview_names_the_forfeited_units():
    assert "will be lost" in scenario("rhein-main-raid").preview("a", "forfeit", "done")


def test_a_report_lists_only_the_standing_orders_that_the_match_can_use():
    def kinds(game, side):
        everywhere = {"support", "retreat", "advance", "losses", "idle", "skipped"}
        return {line.split()[1] for line in brief(game.table, side).defaults} ^ everywhere

    raid, campaign = scenario("rhein-main-raid", "nuclear"), scenario("fifth-corps", "nuclear")
    assert kinds(raid, "a") == kinds(raid, "b") == set()
    assert kinds(campaign, "a") == {"airheads", "interdiction", "nuclear"}
    assert kinds(campaign, "b") == {"interdiction", "chemicals", "nuclear"}
