"""Builds small positions for tests.

    trial = position("2820 TF1 = Kiev Frnze*; Kiev cap = SO:Y36; 2821 = Knox~-", dice=[4])
    trial.send("a", "attack Knox with Frnze", dice=[2, 9])

Each part of the text gives a hex or a carrier, then any of a group, a duty, a zone and `deep`, and then counters. After
a counter, `*` is a Strategic marker, `~` a Local one and `-` damage. The map is open sea with the real zones, and the
real bases as coastal hexes. Dice are written as they read, from 0 to 9.
"""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import msgspec

from games.kit.sides import SIDES, Side
from games.kit.testing import Trial, blank_board
from games.second_fleet.components import Components
from games.second_fleet.game import SecondFleet
from games.second_fleet.options import in_force, period_of
from games.second_fleet.schema import Waters
from games.second_fleet.state import Garrison, State, Unit, new_unit

GAME = SecondFleet()
Pairs = tuple[tuple[str, str], ...]


class FleetTrial(Trial[State]):
    """Plays a position. Dice beyond those scripted read 5: no event, clear summer weather, and the Soviets first.

    Neither side passes of its own accord while it has units to activate.
    """

    def __init__(self, state: State, dice: Iterable[int] = (), standing: Mapping[Side, str] | None = None) -> None:
        lines = {side: f"standing segments pass-last\n{(standing or {}).get(side, '')}" for side in SIDES}
        super().__init__(GAME, state, dice, then=5, standing=lines)

    def rule(self, side: Side, *lines: str) -> str:
        """Return the rule under which these orders are refused."""
        return self.refused(side, *lines).rule


@cache
def _open_sea(hexes: Pairs, hexsides: Pairs) -> Components:
    """Return components on a blank map. A hex's words give its terrain, features, country code and `islands`."""
    pack = copy.copy(GAME.components())
    chosen = {hex: f"coastal {base.country}" for hex, base in pack.bases.items()} | dict(hexes)
    waters = []
    for hex, row in pack.waters.items():
        words = chosen.get(hex, "").split()
        waters.append(Waters(hex, row.zone, row.sheet, next(filter(str.isupper, words), ""), "islands" in words))
    pack.chart(blank_board("sea", chosen, dict(hexsides), size=(42, 44)), waters, list(pack.bases.values()))
    pack.scenarios = {name: msgspec.structs.replace(rules, map="both") for name, rules in pack.scenarios.items()}
    return pack


def _deploy(state: State, text: str) -> None:
    parts = [
        (head.split(), counters.split()) for part in text.split(";") if part for head, counters in [part.split("=")]
    ]
    models = Counter(counter.rstrip("*~-").rpartition(":")[2] for _, counters in parts for counter in counters)
    for (place, *words), counters in parts:
        for written in counters:
            counter = written.rstrip("*~-")
            unit = new_unit(state.pack.fronts[counter], state.units, numbered=models[counter.rpartition(":")[2]] > 1)
            unit.hex, unit.carrier = (place, "") if place.isdigit() else ("", place)
            unit.detected = "strategic" if "*" in written else "local" if "~" in written else ""
            unit.damaged, unit.position = "-" in written, len(state.units)
            state.units[unit.name] = unit
            for word in words:
                _describe(state, unit, word)


def _describe(state: State, unit: Unit, word: Any) -> None:
    markers = state.commands[unit.side].task_forces
    if word[:2] in ("TF", "TG"):
        unit.group = int(word[2])
        markers += [unit.group] if word[:2] == "TF" and unit.group not in markers else []
    elif word in state.pack.zones:
        unit.zone = word
    elif word == "deep":
        unit.deep = True
    else:
        unit.duty = word


def position(
    units: str = "",
    options: str = "",
    *,
    scenario: str = "campaign",
    hexes: Mapping[str, str] | None = None,
    hexsides: Mapping[str, str] | None = None,
    values: Mapping[str, Mapping[str, int]] | None = None,
    spent: Mapping[str, dict[str, int]] | None = None,
    dice: Iterable[int] = (),
    standing: Mapping[Side, str] | None = None,
    prepare: Callable[[State], object] | None = None,
    **fields: Any,
) -> FleetTrial:
    """Build a position, by default in the first Soviet Action Segment of turn 2. `fields` set the state's fields.

    `values` changes the fronts of counters, `spent` checks off units' boxes, and `prepare` may change anything else.
    """
    pack = copy.copy(_open_sea(tuple((hexes or {}).items()), tuple((hexsides or {}).items())))
    changed = {name: msgspec.structs.replace(pack.fronts[name], **each) for name, each in (values or {}).items()}
    pack.fronts = pack.fronts | changed
    chosen = in_force("advanced", options.split())
    fields = {"phase": "action", "turn": 2, "period": period_of(chosen), "first": fields.get("side", "a")} | fields
    fields.setdefault("segment", int(fields["phase"] == "action"))
    state = State({}, {hex: Garrison() for hex in pack.bases}, scenario=scenario, options=chosen, **fields)
    _deploy(state.with_pack(pack), units)
    for name, boxes in (spent or {}).items():
        state.units[name].spent = dict(boxes)
    if prepare:
        prepare(state)
    return FleetTrial(state, dice, standing)
