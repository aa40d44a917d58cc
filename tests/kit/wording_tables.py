"""Reads the tables in `wordings/`, and plays each first scenario by its `.moves` to their questions.

A line `== a Acting 2` sets the question: the second time that side a is asked one of that class.
Below it, `TYPED => UNDERSTOOD`, where `?` is a line in doubt that must be refused,
and `~` stands before a guess, which the player must confirm. `\\n` parts the lines of a text.
A `.txt` table has single lines, and a `.replies` table whole mails.
"""

import random
from collections import Counter
from functools import cache
from pathlib import Path

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.submissions import read_typed
from games.kit.errors import Refused

FOLDER = Path(__file__).with_name("wordings")


def rows(path):
    """Yield each line's question, its wording and its meaning."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            _, side, kind, count = line.split()
        else:
            yield (side, kind, int(count)), *line.replace("\\n", "\n").split(" => ")


@cache
def _moves(name):
    """Return the orders that lead to the positions. Any other question is answered with `pass`."""
    lines = (line.split(": ") for line in (FOLDER / f"{name}.moves").read_text(encoding="utf-8").splitlines())
    return {(*asked.split()[:2], int(asked.split()[2])): orders.replace("; ", "\n") for asked, orders in lines}


@cache
def _match(name):
    game, chance = find_game(name), random.Random(1)
    table = Table(game, game.opening(game.scenarios(game.components())[0].name))
    return table, lambda audience, faces, why: chance.randint(1, faces), Counter(), {}


def position(name, asked):
    """Return the game, the view, the side and the question."""
    table, dice, counts, found = _match(name)
    while asked not in found:
        assert not table.outcome, f"{asked} is never asked"
        for side, question in list(table.awaited.items()):
            key = side, type(question).__name__
            table.submit(side, _moves(name).get((*key, counts[key]), "pass"))
        table.step(dice)
        for side, question in table.awaited.items():
            counts[key := (side, type(question).__name__)] += 1
            found[*key, counts[key]] = table.game, table.view(side).clone(), side, question
    return found[asked]


def understood(name, asked, typed):
    """Return the orders that the text is read as, or `?` and the refusal."""
    try:
        submission = read_typed(*position(name, asked), typed)
    except Refused as refusal:
        return f"? {refusal}"
    if submission.unknown_names:
        return f"? {submission.unknown_names[0]}"
    return "~ " * bool(submission.guesses) + "; ".join(submission.understood)
