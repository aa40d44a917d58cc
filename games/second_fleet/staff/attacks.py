"""Rates attacks, and chooses the best that a force can make."""

from collections.abc import Iterable, Sequence

from games.second_fleet.rules.combat.attack import Attack, possible_attacks
from games.second_fleet.rules.combat.odds import base_chances, best_shares, expected_flak, expected_harm, provocation_by
from games.second_fleet.rules.combat.weapons import Salvo, Strike
from games.second_fleet.rules.logistics import boxes_left
from games.second_fleet.rules.politics import PROVOCATION
from games.second_fleet.rules.victory import worth
from games.second_fleet.state import State, Unit

WORTHWHILE = 15
"""Sets the least value at which the staff attacks, in hundredths of `worth`."""
SCARCE = 120
"""Sets the least value at which it fires a missile that it cannot replace."""


def _base_value(view: State, strike: Strike) -> int:
    """Rate an attack on a base by the scenario's points and the aircraft that it would ground or destroy."""
    base, levels = view.pack.bases[strike.hex], base_chances(view, strike)
    points = next((award.points for award in view.rules.airfields if base.country in award.countries), [0, 0, 0])
    grounded = sum(worth(view, unit) for unit in view.aircraft(base.side) if unit.hex == strike.hex)
    if strike.base == "port":
        return 0
    left = 3 - view.damage_to(strike.hex, "airfield")
    return sum(
        chance * (3 * abs(points[level - 1]) + (grounded if level >= left else grounded // 4))
        for level, chance in levels.items()
        if level
    )


def attack_value(view: State, strike: Strike) -> int:
    """Return the expected harm, less the expected flak losses and the cost of provoking the Soviets."""
    shares = [] if strike.base else best_shares(view, strike, strike.targets(view))
    targets = [view.units[share.target] for share in shares]
    value = _base_value(view, strike) if strike.base else expected_harm(view, strike, shares)
    cheapest = min(worth(view, view.units[name]) for name in strike.force)
    value -= expected_flak(view, strike, targets) * (cheapest + 4) // 2
    if provocation_by(view, strike, targets[0] if targets else None):
        value -= 300 * PROVOCATION
    return value


def _is_scarce(view: State, strike: Strike) -> bool:
    limited = strike.kind == "ssm" and (
        "logistics" in view.options or any(view.units[s.unit].carrier for s in strike.shots)
    )
    return strike.kind == "cruise" or limited


def best_attack(view: State, force: Sequence[Unit], escort: Sequence[Unit] = ()) -> tuple[int, Attack] | None:
    """Return the best attack that a force can make from where it is, with its value, or None."""
    rated = [
        (value, order, strike)
        for order, strike in possible_attacks(view, force, escort)
        if strike.kind != "close-combat"
        and (value := attack_value(view, strike)) >= (SCARCE if _is_scarce(view, strike) else WORTHWHILE)
    ]
    if not rated:
        return None
    value, order, strike = max(rated, key=lambda each: each[0])
    helpers = strike.most_coordination(view) if value >= 100 else 0
    order = order.but(coordinate=helpers)
    heavier = (order.but(salvo=salvo) for salvo in _salvos(view, strike, value))
    return value, next((each for each in heavier if each.is_legal(view, strike.side)), order)


def _salvos(view: State, strike: Strike, value: int) -> Iterable[Salvo]:
    """Yield the heavier salvos worth trying. The staff is never the first to use nuclear weapons."""
    if view.politics.first_nuclear:
        yield "nuclear"
    store = "torp" if strike.kind == "torpedo" else "ssm"
    if value >= 400 and all(3 <= boxes_left(view, view.units[shot.unit], store) < 20 for shot in strike.shots):
        yield "intensive"
