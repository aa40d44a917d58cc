import re
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.accounts.tokens import new_token
from pbem.matches.models import Match
from tests.matches.playing import player

GUIDE = Path(__file__).parents[2] / "docs" / "players" / "api.md"


@pytest.mark.slow
@pytest.mark.parametrize(("game", "scenario"), [("ambush", "village"), ("fifth-corps", "rhein-main-raid")])
def test_the_bot_in_the_guide_plays_a_match(site, game, scenario):
    bot = "import random; random.seed(1)\n" + re.search("```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    environment = {"PBEM_TOKEN": new_token(player("bot"), "bot")}
    run = subprocess.run(
        [sys.executable, "-c", bot, site, game, scenario], env=environment, capture_output=True, text=True, timeout=300
    )
    assert run.returncode == 0, run.stderr
    match = Match.objects.get()
    assert (match.decided, run.stdout.splitlines()[-1]) == (True, match.verdict)
    assert len(run.stdout.splitlines()) > 2
