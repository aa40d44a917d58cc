"""Rates attacks by the combat tables, and chooses the best that a force can make from where it is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.kit.units import names_of
from games.second_fleet.rules.combat.attack import Attack, possible_attacks
from games.second_fleet.rules.combat.odds import base_chances, best_shares, chances, provocation_by, split_points
from games.second_fleet.rules.combat.weapons import Salvo, Share, Strike
from games.second_fleet.rules.logistics import PLENTY, boxes_left
from games.second_fleet.rules.politics import PROVOCATION
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.staff.errands import turns_left
from games.second_fleet.staff.estimates import Stack, stake_in
from games.second_fleet.state import DESTROYED, State, Unit

WORTHWHILE, SCARCE, HEAVY = 0.1, 1.2, 4
"""The least harm for which the staff attacks, fires a missile that it cannot replace, and fires a heavy salvo."""


class Rated(NamedTuple):
    order: Attack
    strike: Strike
    harm: float
    chance: float
    """The chance of doing any harm at all."""
    targets: list[Unit]

    def purpose(self, view: State) -> str:
        if self.strike.base:
            return f"Strike the {self.strike.base} at {view.pack.bases[self.strike.hex].name}"
        return f"{'Hunt' if self.strike.kind == 'asw' else 'Attack'} {', '.join(names_of(self.targets))}"


def base_stakes(view: State, hex: str, facility: str) -> list[float]:
    """Return the harm of one, two and three levels of damage: the points, and the aircraft or ships put out of use."""
    base = view.pack.bases[hex]
    if facility == "port":
        served = min(4, len(view.units_in(hex, base.side)))
        return [served / 2, served, 2 * served]
    points = next((award.points for award in view.rules.airfields if base.country in award.countries), [0, 0, 0])
    grounded = sum(stake_in(view, unit).sunk for unit in view.aircraft(base.side) if unit.hex == hex)
    damage = view.damage_to(hex, "airfield")
    shares = [1 if damage + level >= DESTROYED else level / (10 if damage else 5) for level in (1, 2, 3)]
    return [3 * abs(each) + grounded * share for each, share in zip(points, shares, strict=True)]


def rate(view: State, order: Attack, strike: Strike, doctrine: Doctrine) -> Rated:
    """Choose an attack's targets, and work out the harm that it should do. Provoking the Soviets counts against it."""
    if strike.base:
        levels, stakes = base_chances(view, strike), base_stakes(view, strike.hex, strike.base)
        harm = sum(levels[level] * stake for level, stake in enumerate(stakes, start=1)) / 100
        rated = Rated(order, strike, harm, 1 - levels[0] / 100, [])
    else:
        rated = max(_aimed(view, order, strike, doctrine), key=lambda each: each.harm)
    if provocation_by(view, strike, rated.targets[0] if rated.targets else None):
        return rated._replace(harm=rated.harm - 3 * PROVOCATION / (1 + turns_left(view) // 12))
    return rated


def _aimed(view: State, order: Attack, strike: Strike, doctrine: Doctrine) -> Iterator[Rated]:
    """Yield the attack as it would be aimed by default, and at each ship that has points to earn."""
    candidates = strike.targets(view)
    stakes = {unit.name: stake_in(view, unit) for unit in candidates}
    usual, points = best_shares(view, strike, candidates), strike.strength(view)
    named = sorted(stakes, key=lambda name: -stakes[name].hit / stakes[name].defense)[:2]
    ways = [usual, *(split_points(points, [Share(name)]) for name in named)]
    if doctrine.focus != "best" and strike.kind != "asw":
        dearest, weakest = max(stakes, key=lambda name: stakes[name].sunk), min(stakes, key=lambda n: stakes[n].defense)
        ways = [split_points(points, [Share(dearest if doctrine.focus == "dearest" else weakest)])]
    for index, shares in enumerate(ways):
        if index and shares == usual:
            continue
        odds, missing = list(chances(view, strike, shares)), 1.0
        harm = sum(hit * stakes[unit.name].hit + sunk * stakes[unit.name].sunk for unit, hit, sunk in odds) / 100
        for _, hit, sunk in odds:
            missing *= 1 - (hit + sunk) / 100
        aimed = order if shares == usual else order.but(shares=[Share(shares[0].target)])
        yield Rated(aimed, strike, harm, 1 - missing, [unit for unit, _, _ in odds])


def least_harm(view: State, strike: Strike) -> float:
    """Return the harm that an attack must promise. A missile that cannot be replaced is kept until near the end."""
    limited = "logistics" in view.options or any(view.units[shot.unit].carrier for shot in strike.shots)
    is_scarce = strike.kind == "cruise" or (strike.kind == "ssm" and limited)
    return SCARCE if is_scarce and turns_left(view) > 2 else WORTHWHILE


def best_attack(view: State, force: Sequence[Unit], doctrine: Doctrine) -> Rated | None:
    """Return the best attack that ships or a submarine can make from where they are, or None."""
    rated = [rate(view, order, strike, doctrine) for order, strike in possible_attacks(view, force)]
    rated = [each._replace(harm=each.harm - _reply(view, force, each.strike)) for each in rated]
    worthwhile = (each for each in rated if each.harm >= least_harm(view, each.strike))
    return max(worthwhile, key=lambda each: each.harm, default=None)


def _reply(view: State, force: Sequence[Unit], strike: Strike) -> float:
    """Return the harm that the enemy would do by firing back in close combat (24.9)."""
    if strike.kind != "close-combat":
        return 0
    guns = sum(view.face(ship).special for ship in strike.ships(view) if ship.type != "AA")
    return Stack(view, force).harm_from("close-combat", guns)


def reinforced(view: State, rated: Rated) -> Attack:
    """Add coordination and a heavier salvo to an attack that deserves them. The staff is never first to go nuclear."""
    strike = rated.strike
    is_due = rated.harm >= 1 or view.time_of_day == "Night" or turns_left(view) == 1
    order = rated.order.but(coordinate=strike.most_coordination(view) if is_due else 0)
    salvos: list[Salvo] = ["nuclear"] if view.politics.first_nuclear else []
    boxes = min(
        boxes_left(view, view.units[shot.unit], "torp" if strike.kind == "torpedo" else "ssm") for shot in strike.shots
    )
    if rated.harm >= HEAVY and 3 <= boxes < PLENTY:
        salvos.append("maximum" if rated.harm >= 2 * HEAVY else "intensive")
    heavier = (order.but(salvo=salvo) for salvo in salvos)
    return next((each for each in heavier if each.is_legal(view, strike.side)), order)
