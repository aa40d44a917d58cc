"""The guide's code is the example game's, and its test passes."""

import inspect
import re
from pathlib import Path

import ambush.game

GUIDE = (Path(__file__).parents[2] / "docs/developers/kit.md").read_text(encoding="utf-8")
*EXCERPTS, TRIAL = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


def test_every_excerpt_is_from_the_example_game():
    source = inspect.getsource(ambush.game)
    parts = [part.strip("\n") for excerpt in EXCERPTS for part in excerpt.split("\n\n")]
    assert parts
    assert [part for part in parts if part not in source] == []


def test_the_trial_holds():
    names = {}
    exec(TRIAL, names)
    assert "B1" not in names["trial"].state.squads
