"""Builds positions, for rule tests of a few lines.

    trial = position({"1/325": "0505", "101": "0506 fatigued"}, hexes={"0506": "city"}, dice=[7])
    trial.send(US, "attack 0506 with 1/325")

The map is 30 by 20 clear hexes. The units are the pack's counters, each with a hex or a box and any of `fatigued`,
`cut-off`, `isolated`, `dismounted`, `superiority` and `ground-support`. Dice read 0 to 9.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, cast

from msgspec.structs import replace

from games.kit.sides import Side
from games.kit.testing import Trial, blank_board
from games.light_division.components import Components
from games.light_division.game import LightDivision
from games.light_division.schema import VictoryHex
from games.light_division.state import US, Box, Cycle, Stage, State, Unit

_MARKS: dict[str, dict[str, Any]] = {
    "fatigued": {"fatigued": True},
    "dismounted": {"dismounted": True},
    "cut-off": {"supply": "cut off"},
    "isolated": {"supply": "isolated"},
    "superiority": {"mission": "superiority"},
    "ground-support": {"mission": "ground-support"},
}


@cache
def the_game() -> LightDivision:
    return LightDivision()


class Position(Trial[State]):
    """Adds to a trial a way to ask where units are."""

    def where(self, *names: str) -> list[str]:
        """Return each unit's hex, or its box."""
        return [self[name].hex or self[name].box for name in names]


def position(
    units: Mapping[str, str],
    *,
    hexes: Mapping[str, str] | None = None,
    hexsides: Mapping[str, str] | None = None,
    victory: Iterable[VictoryHex] = (),
    values: Mapping[str, Mapping[str, Any]] | None = None,
    scenario: str = "us-invasion-standard",
    turn: int = 2,
    stage: Stage = "actions",
    active: Side = US,
    actions: int = 9,
    dice: Iterable[int] = (),
    then: int | None = None,
    **fields: Any,
) -> Position:
    """Play a position up to its first question. `values` changes counters, and `fields` sets any of the state's."""
    game = the_game()
    pack = Components(game.shipped_pack, blank_board("clear", hexes, hexsides, size=(30, 20)), victory)
    for name, changes in (values or {}).items():
        pack.counters[name] = replace(pack.counters[name], **changes)
    placed = {name: _unit(pack.counters[name].side, words) for name, words in units.items()}
    fields.setdefault("cycle", Cycle(active, actions if stage == "actions" else 0))
    fields.setdefault("division", "29")
    state = State(placed, scenario=scenario, turn=turn, stage=stage, **fields).with_pack(pack)
    return Position(game, state, dice, then=then)


def _unit(side: Side, words: str) -> Unit:
    place, *marks = words.split()
    unit = Unit(side, hex=place) if place.isdigit() else Unit(side, cast(Box, place))
    return replace(unit, **{field: value for mark in marks for field, value in _MARKS[mark].items()})
