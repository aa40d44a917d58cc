"""Charts, counter cards, previews, prompts and offers tell a newcomer what the referee does."""

import pytest

from games.fifth_corps.position import GAME, position, scenario
from games.fifth_corps.schema import SCHEMA
from games.kit.engine.briefing import brief
from games.kit.pack_io.files import read_files
from games.kit.questions import options_of


def chart(slug, pack=None):
    (found,) = (each for each in GAME.charts(GAME.components(pack)) if each.slug == slug)
    return {row[0].text: row for row in found.rows}


def buttons(game, side):
    return [str(each.order) for each in options_of(game.asked(side), game.table.view(side), None) if not each.hex]


def test_the_combat_table_puts_odds_over_their_results_and_marks_what_is_reconstructed():
    crt = chart("crt")
    columns = {ground: [cell.text for cell in crt[ground]].index("3-1") for ground in ("City", "Flat")}
    assert (len(crt), columns, crt["P1"][6].text, crt["M6"][15].text) == (13, {"City": 2, "Flat": 6}, "1/2", "1/3")
    marked = [name for name, row in crt.items() if row[5].reconstructed]
    assert marked == ["City", "Rough woods", "Rough, marsh or broken woods", "Flat", "H6 M5", "M6"]


def test_charts_follow_a_corrected_pack():
    text = (GAME.pack_folder / "charts.toml").read_text().replace("rough = 6", "rough = 5")
    pack = read_files(SCHEMA, {"charts.toml": text.encode()}, GAME.shipped_pack)
    assert [chart("costs", each)["Rough"][1].text for each in (None, pack)] == ["6", "5"]


def test_a_card_explains_each_figure_and_badge():
    tank, gun = brief(position("T tank 0505 fp=2 flipped", "H howitzer 0509 fp=5 worth=1").table, "a").scene.pieces
    assert (tank.details["Attack"], tank.details["Defence"], gun.details["Range"]) == ("14", "10", "5 hexes")
    assert tank.details["Friction Points (FP)"] == "2. At 5 it can only defend, and at 6 it is destroyed"
    assert (tank.details["Flipped"][:3], gun.details["Flipped"]) == ("Yes", "No")
    assert gun.details["Friction Points (FP)"].startswith("5, its limit")
    assert gun.details["If destroyed"] == "The Pact gains ½ VP"


@pytest.mark.parametrize(
    ("extras", "reckoning"),
    [
        ("chemicals", "14 to 6 is 2-1 in flat; chemicals +2; river -4: column 3"),
        ("mobile", "14 to 6 (mobile strengths) is 2-1 in flat; river -4: column 1"),
        ("support G", "24 to 6 (direct fire doubled) is 4-1 in flat; river -4: column 3"),
        ("support R rockets 2", "24 to 6 (rockets multiplied) is 4-1 in flat; river -4: column 3"),
    ],
)
def test_preview_and_report_give_the_column_and_every_modifier(extras, reckoning):
    units = ("T tank 0505", "G gun 0505", "R rocket 0503", "M armor 0506")
    game = position(*units, hexsides={"0505 0506": "river"}, sheet={"chemicals": {"a": [2]}})
    assert reckoning in game.preview("a", f"attack 0506 with T {extras}")
    assert reckoning in game.pact(f"attack 0506 with T {extras}", dice=[6]).report("b")


@pytest.mark.parametrize("name", ["rhein-main-raid", "battle-for-fulda"])
def test_taking_the_first_offer_each_time_loses_no_reinforcement(name):
    game = scenario(name)
    while game.state.phase.number < 3:
        side = next(iter(game.table.awaited))
        game.send(side, next(iter(buttons(game, side)), "pass"))
    assert min(len(game.state.forces(side)) for side in "ab") >= 14
    assert not game.state.forces("a", "forfeited") + game.state.forces("b", "forfeited")


def test_nothing_to_flip_is_not_offered_and_the_prompt_says_to_end_the_phase():
    game = position("T tank 0505", "M armor 1505")
    assert buttons(game, "a") == ["flip all", "done"]
    assert buttons(game.pact("flip T", "done").nato("move M to 1506"), "b") == ["done"]
    assert 'No other unit of yours can move now. End the phase with "done".' in brief(game.table, "b").asked.prompt


def test_the_prompt_warns_that_a_pass_ends_the_game():
    game = position("T tank 0505", "M armor 1505", turn=9).pact("pass")
    assert "the game ends if you do nothing" in brief(game.table, "b").asked.prompt


def test_a_side_has_only_its_own_standing_orders():
    table, policies = scenario("fifth-corps").table, GAME.language.policies
    pact, nato = ({kind for kind in policies if policies[kind].applies(table.view(side))} for side in "ab")
    assert (pact - nato, nato - pact) == ({"airheads"}, {"interdiction", "chemicals"})
