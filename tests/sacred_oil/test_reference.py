"""The reference, charts, counter cards and lessons are whole, and the examples work as written."""

import re
from pathlib import Path

import pytest

from games.kit.pack_io.files import read_files
from games.kit.syntax import usage
from games.kit.testing import Trial, assert_reference_holds, play_lesson
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.land.combat import Assaulted
from games.sacred_oil.tables import FACES, ODDS
from tests.sacred_oil.counters import duel

PAGE = (Path(__file__).parents[2] / "docs/games/sacred-oil.md").read_text(encoding="utf-8")
RULES = Path(__file__).with_name("rule_numbers.txt").read_text().split()


def blocks(page, language=""):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    return [text for its, text in found if its == language]


def charts(pack=None):
    return {chart.slug: chart for chart in GAME.charts(GAME.components(pack))}


def cell(chart, row, column):
    return next(each for each in chart.rows if each[0].text == row)[chart.columns.index(column)]


def test_every_rule_has_one_topic_and_every_link_leads_somewhere():
    assert_reference_holds(GAME, RULES)
    assert not charts().keys() & GAME.reference.topics.keys()


def test_every_option_scenario_order_and_standing_order_is_explained():
    language, text = GAME.language, "\n".join(topic.text for topic in GAME.reference)

    def verbs(kinds):
        return [usage(kind).split()[0].split("|")[0] for kind in kinds if "sacred_oil" in kind.__module__]

    policies = [f"standing {verb}" for verb in verbs(language.policies.values())]
    names = [*GAME.options, *GAME.components().scenarios, *verbs(language.orders), *policies]
    assert [name for name in names if not re.search(rf"`{name}\b", text)] == []


def test_the_first_turn_on_land_plays():
    soviet, us = blocks(GAME.reference.topics["scenarios"].text)[:2]
    trial = Trial(GAME, GAME.opening("road-to-tehran"), then=15).send("a", soviet).send("b", us)
    assert [each.attackers[0] for each in trial.events(Assaulted)] == ["201MRD", "58MRD", "5GMRD"]
    assert (trial.state.turn, trial.state.units["23Cdo"].mode) == (2, "hedgehog")


def test_the_first_turn_at_sea_plays():
    us_plans, soviet_plans, fighters, soviet, us = blocks(GAME.reference.topics["scenarios"].text)[2:]
    trial = Trial(GAME, GAME.opening("hormuz"), then=1)
    trial.send("b", us_plans).send("a", soviet_plans).send("b", fighters).send("a", "pass")
    trial.send("a", soviet).send("b", us)
    assert (trial.state.turn, trial.state.units["7MAB"].at) == (2, "N2309")


def test_the_position_builders_example_holds():
    (code,) = blocks(PAGE, "python")
    names = {"Position": Position}
    exec(code, names)
    assert names["trial"].state.units["Bde"].no_zone


def test_the_combat_charts_give_what_the_referee_reads_for_every_roll():
    shown, tables = charts(), GAME.components().tables
    for slug, result in (("crt", "D"), ("crt-a1", "A1"), ("crt-a2", "A2")):
        for heading, *cells in shown[slug].rows:
            for odds, each in zip(ODDS, cells, strict=True):
                ends = [int(number) for number in re.findall(r"\d+", each.text)]
                dice = range(1, FACES + 1)
                read = [die for die in dice if tables.read(f"combat-{odds}", int(heading.text), die) == result]
                assert read == (list(range(ends[0], ends[-1] + 1)) if ends else [])


def test_a_chart_gives_open_ranges_for_modified_rolls_and_each_cells_provenance():
    shown = charts()
    assert (cell(shown["flak-fire"], "A", "1/1").text, cell(shown["flak-fire"], "A", "0/0").text) == (
        "0 or less",
        "8 or more",
    )
    assert cell(shown["terrain"], "Rough-1", "Tactical").provenance == "example"
    assert cell(shown["terrain"], "Rough-1", "Road Mode").reconstructed
    assert cell(shown["fatigue-rolls"], "31 MP, level 1", "worse").provenance == "example"


def test_a_chart_follows_a_corrected_pack():
    text = (GAME.pack_folder / "tables/ground-combat.csv").read_text()
    text = text.replace("combat-3-1,0,3:A1 9:C 20:D,", "combat-3-1,0,4:C 20:D,printed")
    pack = read_files(GAME.pack_schema, {"tables/ground-combat.csv": text.encode()}, GAME.shipped_pack)
    corrected = cell(charts(pack)["crt"], "+0", "3-1")
    assert (corrected.text, corrected.provenance) == ("5-20", "printed")


@pytest.mark.parametrize("scenario", ["road-to-tehran", "hormuz"])
def test_each_figure_on_a_counter_is_on_its_card(scenario):
    for piece in GAME.scene(GAME.view_of(GAME.opening(scenario), "a")).pieces:
        explained = {re.match(r"[\w+]*", text)[0] for text in piece.details.values()}
        if piece.details or piece.hex:
            assert set(re.findall(r"\d+|[A-Z]+\+?", piece.values)) <= explained, piece


def test_a_card_explains_a_badge_and_tells_nothing_of_unseen_losses():
    trial = duel(ours={"losses": 2, "mode": "hedgehog"}, theirs={"losses": 1}).start()
    ours, theirs = sorted(GAME.scene(trial.table.view("a")).pieces, key=lambda piece: piece.side)
    assert (ours.badge, ours.details["Losses"][:16], ours.details["Mode"][:2]) == ("-3H", "-3, 2 steps lost", "H,")
    assert ("Losses" in theirs.details, theirs.details["Steps"]) == (False, "3 of 3, as far as is known")


def test_a_preview_and_a_report_give_the_column_the_row_and_each_modifier():
    trial, line = duel(hexes={"0506": "rough-1"}).start(then=10), "attack 0506 with TD"
    words = "16 to 3 is 5-1. Attacker: cadre +4. Defender: cadre +5, terrain +2. Column 5-1, row +3"
    assert words in trial.preview("a", line)
    assert words in trial.send("a", line).report("b")


@pytest.mark.parametrize(
    ("scenario", "soviet_only", "us_only"),
    [
        ("road-to-tehran", {"displace"}, {"reserves"}),
        ("hormuz", set(), {"reserves", "search"}),
        ("campaign", {"displace", "trace"}, {"reserves", "war"}),
    ],
)
def test_a_side_is_offered_only_its_own_standing_orders(scenario, soviet_only, us_only):
    views = (GAME.view_of(GAME.opening(scenario), side) for side in "ab")
    a, b = ({kind for kind, policy in GAME.language.policies.items() if policy.applies(view)} for view in views)
    assert (a - b, b - a) == (soviet_only, us_only)


@pytest.mark.parametrize("lesson", GAME.lessons, ids=lambda lesson: lesson.slug)
def test_a_lesson_is_passed_whatever_the_dice(lesson):
    for seed in range(8):
        table = play_lesson(GAME, lesson, seed)
    assert table.outcome is None or table.outcome.winner == lesson.side


@pytest.mark.parametrize("lesson", GAME.lessons, ids=lambda lesson: lesson.slug)
def test_each_order_of_a_lesson_is_the_first_that_the_map_offers_there(lesson):
    trial = Trial(GAME, GAME.opening(lesson.scenario, (), GAME.lesson_pack), then=15)
    for line in (line for step in lesson.steps for line in step.orders if line.startswith(("move", "attack"))):
        actor, site = re.search(r"(?:move|with) (\S+)", line)[1], re.search(r"I\d{4}", line)[0]
        first = next(each for each in trial.asked("a").options(trial.table.view("a"), actor) if each.hex == site)
        assert re.sub(r" from \S+", "", str(first.order)) == line
        trial.send("a", line)
