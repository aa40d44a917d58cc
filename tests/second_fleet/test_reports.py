"""A player with only the mail has what is needed to give orders."""

from itertools import pairwise

import pytest

from games.kit.engine.briefing import brief
from games.kit.engine.staff_drafts import explained_draft
from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.combat.attack import Attack
from pbem.reports.order_forms import form_of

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
    assert listed("campaign") - listed(SORTIE) == {"invasion", "victims", "set-up"}
    assert listed("campaign", *GAME.options) - listed("campaign") == {
        "anti-air",
        "depth",
        "mining",
        "replenishment",
        "reply",
    }


@pytest.mark.parametrize(
    ("scenario", "soviet_only", "nato_only"),
    [
        ("campaign", set(), {"evacuate"}),
        ("north-cape-convoy", {"abort", "cap", "targets"}, {"intercept", "stack"}),
        (
            "damn-the-torpedoes",
            set(),
            {"allocation", "search", "coordination", "landing", "screen", "stack", "victims"},
        ),
    ],
)
def test_a_side_is_not_offered_the_other_sides_standing_orders(scenario, soviet_only, nato_only):
    table = FleetTrial(GAME.opening(scenario)).table
    soviet, nato = ({line.split()[1] for line in brief(table, side).defaults} for side in "ab")
    assert (soviet - nato, nato - soviet) == (soviet_only, nato_only)


def test_a_preview_and_its_report_show_the_columns_and_every_modifier():
    trial = position("3313 = NO:F16; 3012 = Otchy*", "period-1 air-range", side="b")
    order = "attack Otchy with F16 bombing extended"
    foreseen, report = trial.preview("b", order), trial.send("b", order, dice=[4, 7]).report("b")
    for text in (foreseen, report):
        assert "8 points (F16 halved in darkness; F16 halved at extended range)" in text
        assert "Defensive fire 9 (area anti-air 5, close anti-air 4), column 9-14" in text
        assert "-3 alone" in text
    assert "at extended range), column 6-8" in foreseen
    assert "Otchy, 8 points, column 6-8" in report


def test_air_combat_is_reported_with_its_column_and_its_result_in_words():
    trial = position("3313 cap = NO:F16; 3806 = SO:T26").send("a", "attack 3313 with T26 bombing", dice=[5])
    assert "8 to 1 (4-1)" in trial.report("a")
    assert "Die 5: 0/2r (the defenders lose 2 steps and go home)." in trial.report("a")


def test_the_natural_order_is_offered_first():
    trial = position("2820 TG1 = Kiev Frnze; 2822 = Knox")
    question, view = trial.asked("a"), trial.table.view("a")
    assert str(next(iter(question.options(view, "Kiev"))).order).startswith("move TG1")
    assert [str(option.order) for option in question.options(view, None)][:2] == ["activate surface", "pass"]
    trial = position("3313 = NO:P3; 2820 = Kiev", phase="allocation", turn=4)
    first = next(iter(trial.asked("b").options(trial.table.view("b"), "P3", [])))
    assert str(first.order) == "assign P3 to reconnaissance in norwegian"


def test_the_prompt_says_what_is_left_to_do():
    trial = position("2820 = Kiev; 2822 = Knox*")
    assert prompt(trial, "a").startswith("Move and attack with your ships. Choose a unit")
    assert prompt(trial.send("a", "move Kiev to 2821"), "a").endswith("open to attack: Knox.")


def test_the_maps_form_for_an_attack_has_every_clause_and_offers_extended_range():
    def fields(parts):
        return {
            name for part in parts for name in (fields(part["optional"]) if "optional" in part else [part.get("field")])
        }

    assert {"over", "extending", "firing"} <= fields(form_of(Attack)["parts"])
    trial = position("3313 = NO:F16; 2013 = Kiev*", "air-range", side="b")
    offered = [str(option.order) for option in trial.asked("b").options(trial.table.view("b"), "F16")]
    assert "attack 2013 with F16 bombing extended" in offered


def test_the_first_scenario_marks_the_ports_that_the_soviets_must_reach():
    shown = scene(FleetTrial(GAME.opening("standing-naval-force-atlantic")), "b")
    assert [each.hex for each in shown.objectives] == [each.hex for each in shown.markers] == ["3605", "3705", "3805"]


def test_ships_in_a_safe_port_are_not_called_open_to_attack():
    trial = position("3604 = Frnze*; 3605 = Ottuk*; 3603 = Luce", scenario="standing-naval-force-atlantic")
    words = prompt(trial.send("a", "activate surface", "done anyway"), "b")
    assert "open to attack: Frnze. In port, and so safe from attack: Ottuk." in words


def test_a_drafts_heading_says_attack_only_above_an_attack():
    trial = position("2820 = Kiev; 2826 = Knox* Luce*")
    draft = explained_draft(trial.table, "a")
    headings = {line.split()[0]: heading for heading, line in pairwise(draft) if heading.startswith("#")}
    assert "move" in headings
    assert not headings["move"].startswith("# Attack")
