"""The reference is complete, and its examples and those of docs/games/fifth-corps.md work as written."""

import re
from pathlib import Path

from games.fifth_corps.position import GAME, position, scenario
from games.kit.syntax import usage
from games.kit.testing import assert_reference_holds

MANUAL = (Path(__file__).parents[2] / "docs/games/fifth-corps.md").read_text(encoding="utf-8")
TOPICS = GAME.reference.topics
RULES = Path(__file__).with_name("rule_numbers.txt").read_text().split()


def blocks(text, wanted=""):
    return [code for language, code in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S) if language == wanted]


def test_every_rule_has_its_topic():
    assert_reference_holds(GAME, RULES)


def test_the_first_turn_plays():
    first, reply, second = blocks(TOPICS["rhein-main-raid"].text)
    game = scenario("rhein-main-raid").pact(first).nato(reply).pact(second)
    assert (len(game.state.forces("a")), len(game.state.forces("b")), game.state.phase.number) == (17, 14, 4)


def test_the_position_builders_example_holds():
    (code,) = blocks(MANUAL, "python")
    names = {"position": position}
    exec(code, names)
    assert names["game"]["T"].hex == "0506"


def test_every_order_standing_order_and_condition_is_in_the_reference():
    language = GAME.language
    kinds = (*language.orders, *language.policies.values(), *language.conditions)
    own = (usage(kind) for kind in kinds if "fifth_corps" in kind.__module__)
    text = "".join(topic.text for topic in TOPICS.values())
    assert [syntax for syntax in own if f"`{syntax}`" not in text] == []


def test_the_reference_gives_every_default_and_option():
    text = " ".join(word for topic in TOPICS.values() for word in topic.text.split())
    policies = (kind for kind in GAME.language.policies.values() if "fifth_corps" in kind.__module__)
    assert [kind for kind in policies if f"by default `{kind()}`" not in text] == []
    assert [option for option in GAME.options if f"`{option}`" not in TOPICS["optional-rules"].text] == []


def test_the_overviews_orders_play():
    (orders,) = blocks(TOPICS["overview"].text)
    game = position("15/39G tank 0206", "A/1/11C cavalry 0202").pact(orders, dice=[6])
    assert game.state.phase.number == 2


def test_the_worked_example_of_odds_is_what_the_referee_says():
    game = position("T tank 0505 attack=11", "C cavalry 0506 defence=3", hexes={"0506": "flat town"})
    assert f"> {game.pact('attack 0506 with T', dice=[6]).reckoning}\n" in TOPICS["odds"].text
