"""Whatever is put into a loosely worded line, it is never carried out as though that were not there."""

import random
import re

import pytest

from tests.kit.wording_tables import FOLDER, position, rows, understood

TRIES = 60
CHANGES = [
    "not", "never", "don't", "no", "unless it rains", "if it rains", "only if you agree", "but not yet", "maybe",
    "or perhaps not", "when you have moved", "next turn but one", "without them", "except on Sundays", "last turn",
]  # fmt: skip
FRAMES = [
    "{}",
    "and {}",
    "with {}",
    "({})",
    "to cover {}",
    ", near {},",
    "via {}",
    ". {}.",
    ", which suits {}",
    "from {}",
]
ASIDES = ("to cover {}", ", which suits {}", ", near {},")
"""These say why an order is given, or describe its hex. They may be passed over, but must leave the order as it was."""


def others(game, asked, text):
    """Return the player's units, the named places and some hexes that have nothing to do with the text.

    Each is given as it is typed, and then as an order may print it.
    """
    rules, view, side, _ = position(game, asked)
    board, pieces = rules.board(view), rules.scene(view).pieces
    words = text.lower()
    used = [each.hex for each in pieces if each.hex and each.name.lower() in words]
    used += [each for each in re.findall(r"\b[A-Z]?\d{4}\b", text) if each in board.grid]
    far = [(name, row.name) for name, row in board.hexes.items() if row.name and row.name.isalpha()]
    held = {each.hex for each in pieces}  # such a hex may come out as the name of a piece in it
    far = [(hex, place) for hex, place in far if place.lower() not in words and hex not in held][:60]
    far = [each for each in far if all(board.grid.distance(each[0], hex) > 4 for hex in used)]
    hexes = {place: [name for name, row in board.hexes.items() if row.name == place] for _, place in far}
    units = [(each.name, each.name) for each in pieces if each.side == side and each.name.lower() not in words]
    return [units, [(place, place, *hexes[place]) for _, place in far], [(hex, hex) for hex, _ in far]]


@pytest.mark.parametrize("game", sorted(path.stem for path in FOLDER.glob("*.txt")))
def test_an_inserted_negation_condition_unit_or_place_is_never_ignored(game):
    chance = random.Random(game)
    sure = [row for row in rows(FOLDER / f"{game}.txt") if row[2][:1] not in "?~" and len(row[1]) < 120]
    ignored = []
    for asked, typed, meant in chance.choices(sure, k=TRIES):
        kind = chance.choice([None, *filter(None, others(game, asked, f"{typed} {meant}"))])
        words, *traces = chance.choice(kind) if kind else [chance.choice(CHANGES)]
        parts = typed.split(" ")
        at, frame = chance.randint(0, len(parts)), chance.choice(FRAMES if kind else ["{}", "({})"])
        parts.insert(at, frame.format(words))
        line = re.sub(r" (?=[,.])", "", " ".join(parts)).strip(",. ")
        read = understood(game, asked, line)
        is_aside = frame in ASIDES and read == meant
        if read[:1] not in "?~" and not is_aside and not any(trace in read for trace in traces):
            ignored.append(f"{line} => {read}")
    assert ignored == []
