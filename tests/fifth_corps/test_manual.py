"""The examples in docs/games/fifth-corps.md work as written."""

import re
from pathlib import Path

from games.fifth_corps.position import GAME, position, scenario
from games.kit.syntax import usage

MANUAL = (Path(__file__).parents[2] / "docs/games/fifth-corps.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)


def test_the_first_turn_plays():
    first, reply, second = (text for language, text in BLOCKS if not language)
    game = scenario("rhein-main-raid").pact(first).nato(reply).pact(second)
    assert (len(game.state.forces("a")), len(game.state.forces("b")), game.state.phase.number) == (17, 14, 4)


def test_the_position_builders_example_holds():
    (code,) = (text for language, text in BLOCKS if language == "python")
    names = {"position": position}
    exec(code, names)
    assert names["game"]["T"].hex == "0506"


def test_every_order_standing_order_and_condition_is_in_the_reference():
    language = GAME.language
    kinds = (*language.orders, *language.policies.values(), *language.conditions)
    own = (usage(kind).replace("|", "\\|") for kind in kinds if "fifth_corps" in kind.__module__)
    assert [syntax for syntax in own if syntax not in MANUAL] == []
