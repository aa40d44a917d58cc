import pytest

from games.kit.engine.briefing import brief
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.pack_io.files import BadPack, read_files
from games.kit.testing import Trial, assert_declarations_hold, play_checked
from games.sacred_oil.position import GAME
from pbem.reports.contents import unit_groups

SHORT = ["road-to-tehran", "hormuz", "zagros-shield"]


def test_every_order_and_standing_order_reads_as_it_prints():
    assert_declarations_hold(GAME)


def test_the_deck_has_at_least_forty_cards_and_every_card_with_forces_is_in_it():
    pack = GAME.components()
    assert len(pack.cards) >= 40
    assert {row.card for row in pack.forces["campaign"].values()} <= {"", *pack.cards}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "row", "reason"),
    [
        ("scenarios/road-to-tehran.csv", "Nobody,I4030", 'no counter "Nobody"'),
        ("scenarios/road-to-tehran.csv", "15TD,I4010", "15TD cannot be in I4010"),
        ("cards.csv", "E01,a,Odd,0,2,1,,commit:XX:2", '"commit:XX:2" is not an effect'),
    ],
)
def test_files_that_contradict_each_other_are_refused(file, row, reason):
    header = (GAME.pack_folder / file).read_text().splitlines()[0]
    text = f"{header}\n{row}{',' * (header.count(',') - row.count(','))}\n"
    with pytest.raises(BadPack, match=reason):
        GAME.build(read_files(GAME.pack_schema, {file: text.encode()}, GAME.shipped_pack))


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], list(GAME.options)], ids=["plain", "every-option"])
@pytest.mark.parametrize("scenario", SHORT)
def test_random_play_keeps_the_invariants_and_resumes_at_every_question(scenario, options):
    assert play_checked(GAME, scenario, 1, options=options, resuming=scenario != "zagros-shield").table.outcome


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SHORT)
def test_drafts_finish_a_scenario_and_no_interrupt_costs_a_mail(scenario):
    tally = play(Table.start(GAME, scenario), 1, ("draft", "draft"))
    assert (tally.interrupts_asked, tally.interrupts_answered > 0) == (0, True)
    assert tally.submissions <= 4 * tally.table.state.turn + 2


@pytest.mark.slow
def test_the_staff_finishes_the_campaign_with_every_option_in_six_hand_offs_a_turn():
    tally = play_checked(GAME, "campaign", 1, ("staff", "staff"), GAME.options)
    assert tally.table.state.turn >= 25
    assert tally.handoffs <= 6 * tally.table.state.turn


def test_a_town_written_for_a_hex_is_read_as_its_hex():
    trial = Trial(GAME, GAME.opening("road-to-tehran"))
    assert trial.preview("a", "attack Firuzkuh with 201MRD").startswith("attack I5130 with 201MRD")


def test_a_report_lists_units_of_no_formation_before_the_first_heading():
    table = Trial(GAME, GAME.opening("road-to-tehran")).table
    groups = unit_groups(brief(table, "b"), own=True)
    assert [group.title for group in groups] == ["", "Artesh", "82Abn", "Basij"]


@pytest.mark.parametrize("side", ["a", "b"])
def test_the_goal_says_that_the_edge_scores_for_good_and_what_a_division_costs(side):
    goal = GAME.scene(GAME.view_of(GAME.opening("road-to-tehran"), side)).goal
    assert goal.endswith("the Soviet side has 30 for good. Each Soviet division lost takes off 10.")
