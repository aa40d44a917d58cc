"""The examples of the manual and the reference work as written."""

import re
from pathlib import Path

from games.light_division.position import Position, position, the_game
from games.light_division.rules.combat import Attacked
from games.light_division.state import RED, US

MANUAL = (Path(__file__).parents[2] / "docs/games/light-division.md").read_text(encoding="utf-8")
REFERENCE = "\n".join(topic.text for topic in the_game().reference)


def blocks(text, language=""):
    found = re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [block for each, block in found if each == language]


def test_the_first_turn_plays():
    set_up, missions, ranked_list = blocks(the_game().reference.topics["turn"].text)
    trial = Position(the_game(), the_game().opening("us-invasion-introductory"), then=6)
    trial.send(RED, set_up).send(RED, "pass").send(US, missions).send(US, ranked_list).send(RED, "pass")
    assert [(attack.hexes, attack.kind) for attack in trial.events(Attacked)] == [
        (["3924"], "prepared"),
        (["2328"], "concentrated"),
    ]
    assert (trial.where("1/325", "22MEU"), trial.state.forts, trial.state.half) == (["3924", "2328"], {"1731": 1}, 2)


def test_the_position_builders_example_holds():
    (example,) = blocks(MANUAL, "python")
    names = {"position": position, "US": US}
    exec(example, names)
    assert names["trial"].state.cycle.actions == 8


def test_every_example_in_the_reference_can_be_read():
    lines = [line for block in blocks(REFERENCE) for line in block.splitlines()]
    assert len(lines) > 30
    assert all(the_game().language.statement(line) for line in lines)


def test_every_standing_order_in_the_reference_can_be_read():
    lines = re.findall("`(standing [^`]+)`", REFERENCE)
    assert len(lines) > 20
    assert all(the_game().language.statement(line) for line in lines)


def test_every_option_scenario_and_standing_order_is_listed():
    game = the_game()
    names = [*game.options, *game.components().scenarios]
    assert [name for name in names if f"`{name}`" not in MANUAL or f"`{name}`" not in REFERENCE] == []
    defaults = [str(kind()) for kind in game.language.policies.values()]
    assert [each for each in defaults if f"`{each}`" not in REFERENCE and not each.startswith("skipped")] == []
