"""The modifiers to an attack's rolls, and the chance of each result."""

from collections import Counter
from collections.abc import Iterator, Sequence

from games.kit.sides import other
from games.second_fleet.combat.defense import defense_modifiers, defense_parts
from games.second_fleet.combat.weapons import Strike, strength
from games.second_fleet.damage import base_damage_from, defense_of, hits_from, steps_of
from games.second_fleet.events import Modifier, total, worded
from games.second_fleet.orders import Share
from games.second_fleet.state import State, Unit
from games.second_fleet.units import afloat, aircraft, units_in
from games.second_fleet.victory import worth
from games.second_fleet.weather import is_fiord

MOST_COORDINATION = 3
_MOST_TARGETS_WEIGHED = 5


def coordinators(state: State, strike: Strike) -> list[Unit]:
    """The units that can still add to an attack in the target's zone (7.4)."""
    zone = state.zone_of(strike.hex)
    return [unit for unit in aircraft(state, strike.side) if unit.duty == "coordination" and unit.zone == zone]


def attack_modifiers(state: State, strike: Strike, target: Unit | None = None) -> list[Modifier]:
    """All but the Defense modifier and tactical coordination."""
    if strike.base:
        return [Modifier(-4, "SSM against a base")] if strike.kind == "ssm" else []
    if strike.kind in ("asw", "bombing"):
        return [Modifier(-1, "deep")] if target and target.deep else []
    found = [Modifier(-3, "fiord")] if is_fiord(state, strike.hex) else []
    spotted = any(state.distance(ship.hex, strike.hex) == 1 for ship in afloat(state, strike.side, "surface"))
    return found if spotted or strike.kind == "torpedo" else [*found, Modifier(-2, "no ship adjacent")]


def targets_of(state: State, strike: Strike) -> list[Unit]:
    found = units_in(state, strike.hex, other(strike.side), "submarine" if strike.kind == "asw" else "surface")
    if strike.kind != "asw":
        return found if any(unit.detected for unit in found) else []
    return [unit for unit in found if unit.detected and (state.arm == "submarine" or unit.name not in state.hunted)]


def most_targets(strike: Strike) -> int:
    return {"asw": 1, "torpedo": 2}.get(strike.kind, 99)


def _defense_rolls(state: State, strike: Strike, targets: Sequence[Unit]) -> Counter[int]:
    """How many of the ten faces give each Defense modifier."""
    value = 0 if strike.kind == "asw" else total(defense_parts(state, strike, targets))
    shift = total(defense_modifiers(state, strike, targets))
    return Counter(state.pack.result("defense", value, roll + shift) if value else 0 for roll in range(10))


def _results(state: State, points: int, shift: int, defense: Counter[int]) -> Counter[int]:
    """The chance of each combat result, in hundredths."""
    results: Counter[int] = Counter()
    for modifier, faces in defense.items():
        for roll in range(10):
            results[state.pack.result("attack", points, roll + shift - modifier)] += faces
    return results


def chances(state: State, strike: Strike, shares: Sequence[Share]) -> Iterator[tuple[Unit, int, int]]:
    """Each target with its chances in a hundred of being damaged, and of being sunk. Flak losses are left out."""
    targets = [state.units[share.target] for share in shares]
    defense, shift = _defense_rolls(state, strike, targets), total(attack_modifiers(state, strike, targets[0]))
    for share, target in zip(shares, targets, strict=True):
        hits, needed = Counter[int](), defense_of(state, target)
        for result, chance in _results(state, share.points, shift + share.bonus, defense).items():
            hit = hits_from(result, needed)
            hits[2 if hit >= steps_of(state, target) else hit] += chance
        yield target, hits[1], hits[2]


def base_chances(state: State, strike: Strike) -> Counter[int]:
    """The chance in a hundred of each number of damage levels."""
    shift, levels = total(attack_modifiers(state, strike)) + strike.coordinate, Counter[int]()
    for result, chance in _results(state, strength(state, strike), shift, _defense_rolls(state, strike, [])).items():
        levels[base_damage_from(result)] += chance
    return levels


def flak_steps(modifier: int) -> int:
    """What a Defense modifier costs the bombers (10.5)."""
    return (modifier >= 5) + (modifier >= 9)


def expected_flak(state: State, strike: Strike, targets: Sequence[Unit]) -> int:
    """In hundredths of a step."""
    rolls = _defense_rolls(state, strike, targets) if strike.kind == "bombing" else Counter()
    return sum(10 * faces * flak_steps(modifier) for modifier, faces in rolls.items())


def promise(state: State, strike: Strike, shares: Sequence[Share]) -> int:
    """The harm that an attack can be expected to do, in hundredths of `worth`."""
    return sum(worth(state, unit) * (damaged // 3 + sunk) for unit, damaged, sunk in chances(state, strike, shares))


def split(points: int, wanted: Sequence[Share], coordinate: int = 0) -> list[Share]:
    """Share the points out in full: in proportion where all were given, and else the rest evenly."""
    wanted = wanted[:points]
    open_shares = sum(not share.points for share in wanted)
    even = max(1, (points - sum(share.points for share in wanted)) // max(1, open_shares))
    weights = [share.points or even for share in wanted]
    parts = [max(1, points * weight // sum(weights)) for weight in weights]
    while excess := sum(parts) - points:
        parts[parts.index(max(parts))] -= 1 if excess > 0 else excess
    main = parts.index(max(parts))
    return [
        Share(share.target, part, share.bonus + coordinate * (index == main))
        for index, (share, part) in enumerate(zip(wanted, parts, strict=True))
    ]


def best_shares(state: State, strike: Strike, candidates: Sequence[Unit]) -> list[Share]:
    """The most promising of a few plain ways to aim."""
    points = strength(state, strike)
    soft = sorted(candidates, key=lambda unit: -worth(state, unit) * (1 + unit.damaged) / defense_of(state, unit))
    dearest = max(candidates, key=lambda unit: worth(state, unit))
    counts = range(1, min(len(soft), most_targets(strike), _MOST_TARGETS_WEIGHED) + 1)
    ways = [soft[:count] for count in counts] + ([[dearest]] if dearest is not soft[0] else [])
    plans = [split(points, [Share(unit.name) for unit in way], strike.coordinate) for way in ways]
    return plans[0] if len(plans) == 1 else max(plans, key=lambda shares: promise(state, strike, shares))


def planned_shares(state: State, strike: Strike) -> list[Share]:
    if strike.shares:
        return split(strength(state, strike), strike.shares, strike.coordinate)
    return best_shares(state, strike, targets_of(state, strike))


def forecast(state: State, strike: Strike) -> Iterator[str]:
    """For a preview."""
    shares = [] if strike.base else planned_shares(state, strike)
    targets = [state.units[share.target] for share in shares]
    yield f"{strike.title}, {strength(state, strike)} points{worded(attack_modifiers(state, strike, *targets[:1]))}"
    if strike.kind != "asw":
        value, modifiers = total(defense_parts(state, strike, targets)), defense_modifiers(state, strike, targets)
        yield f"Defense {value}{worded(modifiers)}"
    if strike.base:
        levels = base_chances(state, strike)
        yield f"Damage 1: {levels[1]}%, Damage 2: {levels[2]}%, destroyed: {levels[3]}%"
        return
    for share, (unit, damaged, sunk) in zip(shares, chances(state, strike, shares), strict=True):
        yield f"{unit.name}, {share.points} points: damaged {damaged}%, sunk {sunk}%"
