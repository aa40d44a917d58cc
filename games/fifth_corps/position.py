"""Builds a position for a test from a blank map, a few units, a phase and some dice.

    game = position("T tank 0505", "M infantry 0507 fp=1", hexes={"0506": "broken woods"})
    game.pact("move T to 0506", "attack 0507 with T hasty", dice=[5])
    assert game["M"].fp == 2

The map runs from 0101 to 2020, with the east edge on xx20. A unit is a name, one of `TYPES`, a hex or a status, and
any of its fields as `field=value` or as a bare flag. The flag `hidden` makes it NATO's secret. The types have values
of their own, so that tuning the pack changes no test.
"""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Self

import msgspec

from games.fifth_corps.components import Theatre
from games.fifth_corps.game import FifthCorps
from games.fifth_corps.rules.combat.battle import Fought
from games.fifth_corps.rules.encounters import put, update_airheads
from games.fifth_corps.rules.phase import ending
from games.fifth_corps.schema import ColumnRow, CounterRow, ScenarioSheet
from games.fifth_corps.state import HALVES, NATO, PACT, Phase, Stage, State, Unit
from games.kit.sides import Side
from games.kit.testing import Trial, blank_board, fields_in

GAME = FifthCorps()
Change = Callable[[State], object] | None
TYPES = {
    "tank": "a Soviet armor regiment 14 10 mobile=attack divisional",
    "rifle": "a Soviet mechanized regiment 10 14 mobile=attack divisional airmobile=converts",
    "scout": "a Soviet armor battalion 4 3 mobile=attack divisional",
    "engineer": "a Soviet engineer battalion 1 2 soft",
    "gun": "a Soviet artillery battalion 5 5 range=6 soft divisional role=numbered",
    "rocket": "a Soviet rocket battalion 5 5 range=4 soft divisional role=dag",
    "hind": "a Soviet helicopter battalion 4 4 range=15 soft",
    "para": "a Soviet airborne battalion 2 4 divisional formation=103 regiment=393 airmobile=converts",
    "airmobile": "a Soviet airmobile battalion 1 3 soft airmobile=always",
    "infantry": "b US mechanized battalion 2 2 divisional airmobile=converts",
    "armor": "b US armor battalion 6 6 mobile=attack divisional",
    "cavalry": "b US cavalry company 2 2 mobile=attack",
    "howitzer": "b US sp-artillery battalion 3 3 range=5 divisional",
    "cobra": "b US helicopter battalion 4 4 range=15 soft",
    "militia": "b German motorized battalion 1 3 soft territorial",
    "static": "b German static battalion 0 1 soft territorial",
}
_SHEET = {
    "title": "A position",
    "summary": "",
    "turns": 9,
    "entry": {PACT: ["east"], NATO: ["west"]},
    "supply": {PACT: ["east"], NATO: ["west"]},
    "levels": [{"points": 10, "winner": PACT, "name": "tactical"}, {"points": 0, "winner": NATO, "name": "tactical"}],
}


class Position(Trial[State]):
    def __getitem__(self, name: str) -> Unit:
        return self.state.units.get(name) or self.state.secrets.statics[name]

    def pact(self, *lines: str, dice: Iterable[int] = ()) -> Self:
        return self.send(PACT, *lines, dice=dice)

    def nato(self, *lines: str, dice: Iterable[int] = ()) -> Self:
        return self.send(NATO, *lines, dice=dice)

    def end_turn(self) -> Self:
        """Let both sides do nothing more until the next turn's first question."""
        turn = self.state.turn
        while self.state.turn == turn and not self.table.outcome:
            line = str(ending(self.state)) if self.state.stage == "phase" else "pass"
            self.send(next(iter(self.table.awaited)), line)
        return self

    @property
    def spent(self) -> float:
        """Return the Operation Points that the moving stack has used."""
        return self.state.phase.active.spent / HALVES

    @property
    def reckoning(self) -> str:
        """Return the last combat's strengths, odds, shifts and column."""
        return self.last(Fought).reckoning


def _unit(text: str, maximum_fp: dict[str, int]) -> tuple[Unit, bool]:
    name, kind, place, *changes = text.split()
    words = TYPES[kind].split()
    printed = dict(zip(("side", "nation", "kind", "size", "attack", "defence"), words, strict=False))
    row = msgspec.convert({"name": name, "formation": "X", **printed, **fields_in(words[6:])}, CounterRow, strict=False)
    fields = msgspec.to_builtins(Unit.of(row, maximum_fp))
    fields |= {"hex": place} if place.isdigit() else {"status": place, "due": 1}
    fields |= {key: value.split(",") if key == "warheads" else value for key, value in fields_in(changes).items()}
    return msgspec.convert(fields, Unit, strict=False), "hidden" in fields


def position(
    *units: str,
    hexes: Mapping[str, str] | None = None,
    hexsides: Mapping[str, str] | None = None,
    sheet: Mapping[str, object] | None = None,
    columns: Mapping[str, Sequence[str]] | None = None,
    options: Sequence[str] = (),
    turn: int = 1,
    phase: int = 1,
    stage: Stage = "phase",
    air: Side | None = None,
    change: Change = None,
    dice: Iterable[int] = (),
    then: int | None = None,
) -> Position:
    """Build a position. `sheet` changes the scenario, `columns` gives march orders, and `air` a side 8 Air Points."""
    board = blank_board("flat", hexes, hexsides)
    theatre = Theatre(board, msgspec.convert({**_SHEET, **(sheet or {})}, ScenarioSheet), [])
    order = [
        ColumnRow(division, 2 if index else 1, names.split())
        for division, both in (columns or {}).items()
        for index, names in enumerate(both)
    ]
    pack = dataclasses.replace(GAME.components(), theatres={"position": theatre}, march_order=order)
    state = State({}, stage, Phase(phase), scenario="position", options=list(options), turn=turn).with_pack(pack)
    for text in units:
        unit, hidden = _unit(text, pack.charts.maximum_fp)
        (state.secrets.statics if hidden else state.units)[unit.name] = unit
        if unit.hex and not hidden:
            put(state, [unit], unit.hex)
    update_airheads(state)
    state.air.superiority, state.air.points = air, 8 if air else 0
    if change:
        change(state)
    return Position(GAME, state, dice, then=then)


def scenario(
    name: str, *options: str, change: Change = None, dice: Iterable[int] = (), then: int | None = 1
) -> Position:
    """Start one of the shipped scenarios, after `change` has altered its opening state."""
    state = GAME.opening(name, options)
    if change:
        change(state)
    return Position(GAME, state, dice, then=then)
