"""What an attack is worth to the side that makes it."""

from collections.abc import Iterable, Sequence

import msgspec

from games.kit.errors import is_allowed
from games.second_fleet.activation import plan_attack
from games.second_fleet.combat.odds import (
    MOST_COORDINATION,
    base_chances,
    best_shares,
    coordinators,
    expected_flak,
    promise,
    targets_of,
)
from games.second_fleet.combat.weapons import Strike
from games.second_fleet.offers import possible_attacks
from games.second_fleet.orders import Attack, Salvo
from games.second_fleet.politics import PROVOCATION
from games.second_fleet.rosters import boxes_left
from games.second_fleet.state import NATO, State, Unit
from games.second_fleet.units import aircraft, damage_to
from games.second_fleet.victory import worth

WORTHWHILE = 15
"""In hundredths of `worth`."""
SCARCE = 120
"""What a shot that cannot be repeated must promise."""


def _base_value(view: State, strike: Strike) -> int:
    """The scenario's points for it, and the aircraft that it would ground or destroy."""
    base, levels = view.pack.bases[strike.hex], base_chances(view, strike)
    points = next((award.points for award in view.rules.airfields if base.country in award.countries), [0, 0, 0])
    grounded = sum(worth(view, unit) for unit in aircraft(view, base.side) if unit.hex == strike.hex)
    if strike.base == "port":
        return 0
    left = 3 - damage_to(view, strike.hex, "airfield")
    return sum(
        chance * (3 * abs(points[level - 1]) + (grounded if level >= left else grounded // 4))
        for level, chance in levels.items()
        if level
    )


def appraise(view: State, strike: Strike) -> int:
    """The harm expected, less the aircraft that flak will cost and the price of provoking the Soviets."""
    shares = [] if strike.base else best_shares(view, strike, targets_of(view, strike))
    targets = [view.units[share.target] for share in shares]
    value = _base_value(view, strike) if strike.base else promise(view, strike, shares)
    cheapest = min(worth(view, view.units[name]) for name in strike.force)
    value -= expected_flak(view, strike, targets) * (cheapest + 4) // 2
    provocation = "base" if strike.base else "missile submarine" if targets[0].type == "SB" else ""
    if view.campaign and strike.side == NATO and provocation and provocation not in view.politics.happened:
        value -= 300 * PROVOCATION
    return value


def _is_scarce(view: State, strike: Strike) -> bool:
    limited = strike.kind == "ssm" and (
        "logistics" in view.options or any(view.units[s.unit].carrier for s in strike.shots)
    )
    return strike.kind == "cruise" or limited


def best_attack(view: State, force: Sequence[Unit], escort: Sequence[Unit] = ()) -> tuple[int, Attack] | None:
    """The most promising attack that a force can make from where it is."""
    rated = [
        (value, order, strike)
        for order, strike in possible_attacks(view, force, escort)
        if strike.kind != "close-combat"
        and (value := appraise(view, strike)) >= (SCARCE if _is_scarce(view, strike) else WORTHWHILE)
    ]
    if not rated:
        return None
    value, order, strike = max(rated, key=lambda each: each[0])
    helpers = min(MOST_COORDINATION, len(coordinators(view, strike))) if value >= 100 else 0
    order = msgspec.structs.replace(order, coordinate=helpers)
    heavier = (msgspec.structs.replace(order, salvo=salvo) for salvo in _salvos(view, strike, value))
    return value, next((each for each in heavier if is_allowed(plan_attack, view, each, routed=False)), order)


def _salvos(view: State, strike: Strike, value: int) -> Iterable[Salvo]:
    """The staff answers nuclear weapons in kind, but is never first to use them."""
    if view.politics.first_nuclear:
        yield "nuclear"
    store = "torp" if strike.kind == "torpedo" else "ssm"
    if value >= 400 and all(3 <= boxes_left(view, view.units[shot.unit], store) < 20 for shot in strike.shots):
        yield "intensive"
