import json
import os
import subprocess
import sys

import pytest
from ambush.game import Killed

from games.kit.engine.runner import Step, Table
from games.kit.errors import Diverged
from games.kit.events import interleave
from tests.kit.ambush_positions import AMBUSH, position


def interrupted():
    return position(R1="0303", B1="0403").send("b", "standing defence ask").send("a", "move r1 to 0403").table


def test_a_resumed_match_tells_nothing_twice():
    table = Table.resume(AMBUSH, interrupted().save())
    table.submit("b", "defend hide")
    assert [event for _, event in table.step(lambda *die: 6).events] == [Killed("B1", "b", "R1")]


def test_a_resume_that_diverges_never_guesses():
    saved = json.loads(interrupted().save())
    saved["tape"].insert(0, ["d6 all", 3])
    with pytest.raises(Diverged):
        Table.resume(AMBUSH, json.dumps(saved).encode())


def test_public_events_carry_no_trace_of_private_ones():
    first, secret, second = (Killed(name, "a", "x") for name in "123")
    reports = Step([("all", first), ("b", secret), ("all", second)]).reports()
    assert reports["all"] == Step([("all", first), ("all", second)]).reports()["all"]
    assert [event["unit"] for event in interleave(reports["all"], reports["b"])] == ["1", "2", "3"]


PLAY = """
import hashlib
from games.kit.catalogue import find_game, game_names
from games.kit.engine.runner import Table
from pbem.matches.selfplay import play_recorded
for game in map(find_game, game_names()):
    scenario = game.scenarios(game.components())[0].name
    _, dealer = play_recorded(game, scenario, 1, ("random", "staff"), list(game.options))
    print(game.name, hashlib.sha256(dealer.record()).hexdigest())
"""


@pytest.mark.slow
def test_every_game_gives_the_same_record_under_another_hash_seed():
    runs = [
        subprocess.check_output([sys.executable, "-c", PLAY], env=os.environ | {"PYTHONHASHSEED": seed}, text=True)
        for seed in "12"
    ]
    assert "ambush" in runs[0]
    assert runs[0] == runs[1]
