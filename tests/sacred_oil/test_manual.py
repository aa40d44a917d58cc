"""The examples in the game's two pages work as written."""

import re
from pathlib import Path

from games.kit.syntax import usage
from games.kit.testing import Trial
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.land.combat import Assaulted

LAND, AIR_AND_SEA = (
    (Path(__file__).parents[2] / f"docs/games/{name}.md").read_text(encoding="utf-8")
    for name in ("sacred-oil", "sacred-oil-air-sea")
)


def blocks(page, language=""):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    return [text for its, text in found if its == language]


def test_the_first_turn_on_land_plays():
    soviet, us = blocks(LAND)
    trial = Trial(GAME, GAME.opening("road-to-tehran"), then=15).send("a", soviet).send("b", us)
    assert [each.attackers[0] for each in trial.events(Assaulted)] == ["201MRD", "58MRD", "5GMRD"]
    assert (trial.state.turn, trial.state.units["23Cdo"].mode) == (2, "hedgehog")


def test_the_first_turn_at_sea_plays():
    us_plans, soviet_plans, fighters, soviet, us = blocks(AIR_AND_SEA)
    trial = Trial(GAME, GAME.opening("hormuz"), then=1)
    trial.send("b", us_plans).send("a", soviet_plans).send("b", fighters).send("a", "pass")
    trial.send("a", soviet).send("b", us)
    assert (trial.state.turn, trial.state.units["7MAB"].at) == (2, "N2309")


def test_the_position_builders_example_holds():
    (code,) = blocks(LAND, "python")
    names = {"Position": Position}
    exec(code, names)
    assert names["trial"].state.units["Bde"].no_zone


def test_every_option_scenario_order_and_standing_order_is_listed():
    language, manual = GAME.language, LAND + AIR_AND_SEA
    own = [kind for kind in (*language.orders, *language.policies.values()) if "sacred_oil" in kind.__module__]
    names = [*GAME.options, *GAME.components().scenarios, *(usage(kind).split()[0].split("|")[0] for kind in own)]
    assert [name for name in names if not re.search(rf"`{name}\b", manual)] == []
