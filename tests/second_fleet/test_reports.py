"""A player with only the mail has what is needed to give orders."""

import pytest

from games.kit.engine.briefing import brief
from games.second_fleet.position import GAME, FleetTrial, position

SORTIE = "into-the-norwegian-sea"


def prompt(trial, side):
    return trial.table.awaited[side].prompt(trial.table.view(side))


def scene(trial, side):
    return GAME.scene(trial.table.view(side))


def test_set_up_lists_the_airfields_that_can_be_used():
    assert "NIM: 3308 (Banak) or 3411 (Bardufoss) or 3313 (Andoya)" in prompt(FleetTrial(GAME.opening(SORTIE)), "b")


def test_the_allocation_says_who_can_do_what_and_where_the_enemy_is():
    trial = FleetTrial(GAME.opening(SORTIE)).send("b", "pass").send("a", "pass")
    asked = prompt(trial, "b")
    assert "HAR, F16/1, F16/2 (interception or reconnaissance in norwegian; cannot find submarines)" in asked
    assert "P3/1, P3/2, NIM (reconnaissance or coordination in any zone)" in asked
    assert "PPslv, Mgnit (greenland)" in asked
    assert "not on this scenario's map" in trial.refused("b", "assign NIM to coordination in labrador").reason


@pytest.mark.parametrize(
    ("written", "zone"), [("Barents Sea", "barents"), ("British Isles", "british"), ("North Atlantic", "atlantic")]
)
def test_a_zone_can_be_written_as_the_report_names_it(written, zone):
    trial = position("3313 = NO:P3; 2820 = Kiev", phase="allocation", turn=4).send("a", "pass")
    assert trial.send("b", f"assign P3 to coordination in {written}")["P3"].zone == zone


def test_a_submarine_that_is_too_far_off_is_told_its_missiles_range():
    assert (
        "Olypa reaches 5"
        in position("2820 = Olypa; 2829 = Kiev*", side="b").refused("b", "attack Kiev with Olypa").reason
    )


def test_under_double_blind_the_allocation_gives_no_zone_for_an_unseen_unit():
    trial = position("2820 = Kiev*; 2115 = Volga; 3313 = NO:P3", "double-blind", phase="allocation", turn=4)
    assert prompt(trial, "b").endswith("The enemy by zone: Kiev (norwegian).")
    assert scene(trial, "b").facts["Soviet units never yet seen"] == "Volga"


def test_a_report_gives_the_last_turn_the_enemys_coordination_and_what_each_loss_costs():
    shown = scene(position("2820 = Kiev; 3313 coordination barents = NO:P3", scenario=SORTIE), "a")
    assert (shown.facts["Last turn"], shown.facts["NATO tactical coordination"]) == ("6", "P3 in barents")
    assert shown.pieces[0].details["VP if lost"] == "2"


def test_aircraft_that_cannot_take_off_are_marked():
    def cratered(state):
        state.bases["3806"].damage["airfield"] = 1

    pieces = scene(position("2820 = Kiev; 3806 = SO:T26; 3605 = SO:M23", prepare=cratered), "a").pieces
    assert [piece.name for piece in pieces if "grounded" in piece.status] == ["T26"]


def test_a_report_lists_only_the_standing_orders_that_the_match_can_use():
    def listed(scenario, *options):
        return {line.split()[1] for line in brief(FleetTrial(GAME.opening(scenario, options)).table, "a").defaults}

    assert listed(SORTIE, "close-combat", "variable-targeting") - listed(SORTIE) == {"reply", "victims"}
    assert listed("campaign") - listed(SORTIE) == {"invasion", "evacuate", "victims", "set-up"}
    assert listed("campaign", *GAME.options) - listed("campaign") == {
        "anti-air",
        "depth",
        "mining",
        "replenishment",
        "reply",
    }
