"""Foresees a combat from all that a side has seen, for previews, options and the staff."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from games.kit.errors import require_insisting
from games.kit.words import listed
from games.sacred_oil.rules.land.combat import declare, sites_attacked
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import Combat, Force, Kind, Odds, compute_odds
from games.sacred_oil.rules.land.preparation import Commit, can_resist, check_commit, guns_for, with_guns
from games.sacred_oil.rules.land.results import steps_for_failing
from games.sacred_oil.state import State
from games.sacred_oil.tables import chances_in_words

_RASH = 35
"""The chance of losing the attacker, in percent, from which a player must insist."""


class Approach(NamedTuple):
    stack: MovingStack
    path: list[str]
    cost: int
    """The movement points for the mode change, the path and the assault."""

    @property
    def origin(self) -> str:
        return self.path[-1] if self.path else self.stack.start


def preview_combat(approach: Approach, target: str, kind: Kind, group: Sequence[str] = ()) -> tuple[State, Combat]:
    """Return a copy of the view with the stack moved up, and the combat as it would be declared there."""
    stack, there = approach.stack, approach.stack.state
    if approach.path or any(unit.mode != "tactical" for unit in stack.units):
        arrived = {u.name: msgspec.structs.replace(u, at=approach.origin, mode="tactical") for u in stack.units}
        there = there.cached(
            ("arrived", *arrived, approach.origin), lambda: there.supposing(units=there.units | arrived)
        )
    units = [there.units[unit.name] for unit in stack.units]
    return there, declare(there, units, sites_attacked(stack, approach.origin, target, kind), kind, group)


def commit(view: State, combat: Combat, force: Force, order: Commit | None, guns: list[str] | None) -> None:
    """Give a foreseen force what an order commits, and its guns: those named or, with None, all that can fire."""
    order = check_commit(view, combat, force, order or Commit())
    force.ammunition, force.gas = order.ammunition, order.chemicals
    with_guns(view, force, guns_for(view, combat, force) if guns is None else guns)


def odds_with_guns(approach: Approach, target: str, kind: Kind, air: int = 0) -> Odds:
    there, combat = preview_combat(approach, target, kind)
    commit(there, combat, combat.attack, None, None)
    combat.attack.air = air
    return compute_odds(there, combat)


def forecast(view: State, combat: Combat, enemy: Force) -> Iterator[str]:
    """Give a foreseen combat's chances and odds, and then those with the enemy's artillery that is in sight."""
    if not can_resist(view, enemy):
        yield "Nothing that you can see there will fight, unless the enemy supports it."
        return
    odds = compute_odds(view, combat)
    yield _prospects(view, combat, odds)
    yield f"Against what you can see in {', '.join(enemy.sites)}: {odds.in_words()}."
    yield f"Chances, before hidden units and markers, jamming and aircraft: {chances_in_words(odds.chances(view))}."
    if guns := guns_for(view, combat, enemy):
        with_guns(view, enemy, guns)
        odds = compute_odds(view, combat)
        chances = chances_in_words(odds.chances(view))
        yield f"With the fire of {listed(guns)}, it is column {odds.column}, row {odds.net:+}: {chances}."


def _prospects(view: State, combat: Combat, odds: Odds) -> str:
    """Word the chances of the four results for the player, who is the defender in a disengagement."""
    chances = Counter(odds.chances(view))
    if combat.kind == "disengagement":
        free = chances["A1"] + chances["A2"]
        return f"Chance to get away: {100 - chances['D']}% ({free}% with no pursuit). Held fast: {chances['D']}%."
    hurt = sum(chances[result] for result in ("C", "A1", "A2") if steps_for_failing(view, combat, result))
    return (
        f"Chance to win, so that the enemy retreats or loses steps: {chances['D']}%. Risk that you lose steps: {hurt}%."
    )


def chance_of_disaster(view: State, combat: Combat) -> int:
    """Return the chance, in percent, that a foreseen assault takes the attacker's last step."""
    leader = view.units[combat.attack.units[0]]
    left = view.counter(leader).steps - leader.losses
    fatal = [result for result in ("C", "A1", "A2") if steps_for_failing(view, combat, result) >= left]
    chances = compute_odds(view, combat).chances(view) if fatal and can_resist(view, combat.defence) else {}
    return sum(chances.get(result, 0) for result in fatal)


def is_rash(view: State, combat: Combat) -> bool:
    return chance_of_disaster(view, combat) >= _RASH


def require_prudence(view: State, combat: Combat, anyway: bool) -> None:
    if not anyway and is_rash(view, combat):
        cost = f"that assault has a {chance_of_disaster(view, combat)}% chance of eliminating {combat.attack.units[0]}"
        require_insisting(anyway, cost, "9.13")
