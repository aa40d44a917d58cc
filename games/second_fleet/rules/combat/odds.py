"""Works out the modifiers to an attack's rolls, and the chance of each result."""

from collections import Counter
from collections.abc import Iterator, Sequence

from games.second_fleet.rules.combat.defense import defense_modifiers, defense_parts, defensive_fire, protective_stack
from games.second_fleet.rules.combat.weapons import Share, Strike
from games.second_fleet.rules.damage import base_damage_from, defense_of, hits_from, steps_of
from games.second_fleet.rules.events import Modifier, format_column, format_modifiers, format_notes, total
from games.second_fleet.rules.nuclear import FIRST_USE
from games.second_fleet.rules.politics import PROVOCATION
from games.second_fleet.rules.victory import worth
from games.second_fleet.state import NATO, State, Unit

_MOST_TARGETS_WEIGHED = 5
_TITLES = {"SSM": "Missiles (SSM)", "ASW": "Anti-submarine weapons (ASW)"}


def attack_modifiers(state: State, strike: Strike, target: Unit | None = None) -> list[Modifier]:
    """Return the attack roll's modifiers, except for the Defense modifier and tactical coordination."""
    if strike.base:
        return [Modifier(-4, "SSM against a base")] if strike.kind == "ssm" else []
    if strike.kind in ("asw", "bombing"):
        return [Modifier(-1, "deep")] if target and target.deep else []
    found = [Modifier(-3, "fiord")] if state.is_fiord(strike.hex) else []
    spotted = any(state.distance(ship.hex, strike.hex) == 1 for ship in state.afloat(strike.side, "surface"))
    return found if spotted or strike.kind == "torpedo" else [*found, Modifier(-2, "no ship adjacent")]


def _defense_rolls(state: State, strike: Strike, targets: Sequence[Unit]) -> Counter[int]:
    """Count how many of the ten faces give each Defense modifier."""
    value = 0 if strike.kind == "asw" else total(defense_parts(state, strike, targets))
    shift = total(defense_modifiers(state, strike, targets))
    return Counter(state.pack.result("defense", value, roll + shift) if value else 0 for roll in range(10))


def _results(state: State, points: int, shift: int, defense: Counter[int]) -> Counter[int]:
    """Return the chance of each combat result, in hundredths."""

    def count() -> Counter[int]:
        results: Counter[int] = Counter()
        for modifier, faces in defense.items():
            for roll in range(10):
                results[state.pack.result("attack", points, roll + shift - modifier)] += faces
        return results

    found: Counter[int] = state.pack.estimates.get(("results", points, shift, *defense.items()), count)
    return found


def chances(state: State, strike: Strike, shares: Sequence[Share]) -> Iterator[tuple[Unit, int, int]]:
    """Yield each target with its percent chances of being damaged and of being sunk, ignoring flak losses."""
    targets = [state.units[share.target] for share in shares]
    defense, shift = _defense_rolls(state, strike, targets), total(attack_modifiers(state, strike, targets[0]))
    for share, target in zip(shares, targets, strict=True):
        hits, needed = Counter[int](), defense_of(state, target)
        for result, chance in _results(state, share.points, shift + share.bonus, defense).items():
            hit = hits_from(result, needed)
            hits[2 if hit >= steps_of(state, target) else hit] += chance
        yield target, hits[1], hits[2]


def base_chances(state: State, strike: Strike) -> Counter[int]:
    """Return the percent chance of each number of damage levels."""
    shift, levels = total(attack_modifiers(state, strike)) + strike.coordinate, Counter[int]()
    for result, chance in _results(state, strike.strength(state), shift, _defense_rolls(state, strike, [])).items():
        levels[base_damage_from(result)] += chance
    return levels


def flak_steps(modifier: int) -> int:
    """Return the steps that bombers lose to a Defense modifier (10.5)."""
    return (modifier >= 5) + (modifier >= 9)


def expected_flak(state: State, strike: Strike, targets: Sequence[Unit]) -> int:
    """Return the expected loss to flak, in hundredths of a step."""
    rolls = _defense_rolls(state, strike, targets) if strike.kind == "bombing" else Counter()
    return sum(10 * faces * flak_steps(modifier) for modifier, faces in rolls.items())


def expected_harm(state: State, strike: Strike, shares: Sequence[Share]) -> int:
    """Return the harm that an attack can be expected to do, in hundredths of `worth`."""
    return sum(worth(state, unit) * (damaged // 3 + sunk) for unit, damaged, sunk in chances(state, strike, shares))


def split_points(points: int, wanted: Sequence[Share], coordinate: int = 0) -> list[Share]:
    """Share out all the points: in proportion where every share has a number, and otherwise the rest evenly."""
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


def provocation_by(state: State, strike: Strike, target: Unit | None) -> str:
    """Name the kind of target, if this would be NATO's first attack on one and so cost it points (27.2)."""
    kind = "base" if strike.base else "missile submarine" if target and target.type == "SB" else ""
    return kind if state.campaign and strike.side == NATO and kind not in state.politics.happened else ""


def best_shares(state: State, strike: Strike, candidates: Sequence[Unit]) -> list[Share]:
    """Try a few simple ways to share the points among targets, and return the one expected to do most harm."""
    points = strike.strength(state)
    candidates = [unit for unit in candidates if not provocation_by(state, strike, unit)] or candidates
    soft = sorted(candidates, key=lambda unit: -worth(state, unit) * (1 + unit.damaged) / defense_of(state, unit))
    dearest = max(candidates, key=lambda unit: worth(state, unit))
    counts = range(1, min(len(soft), strike.most_targets(), _MOST_TARGETS_WEIGHED) + 1)
    ways = [soft[:count] for count in counts] + ([[dearest]] if dearest is not soft[0] else [])
    plans = [split_points(points, [Share(unit.name) for unit in way], strike.coordinate) for way in ways]
    return plans[0] if len(plans) == 1 else max(plans, key=lambda shares: expected_harm(state, strike, shares))


def planned_shares(state: State, strike: Strike) -> list[Share]:
    if strike.shares:
        return split_points(strike.strength(state), strike.shares, strike.coordinate)
    return best_shares(state, strike, strike.targets(state))


def _political_costs(state: State, strike: Strike, targets: Sequence[Unit]) -> Iterator[str]:
    if provocation := provocation_by(state, strike, targets[0] if targets else None):
        yield f"NATO's first attack on a Soviet {provocation}: Soviet {PROVOCATION:+} VP, and the strategy escalates"
    if not state.politics.first_nuclear and any(shot.salvo == "nuclear" for shot in strike.shots):
        dutch = ", and every Dutch unit leaves" if strike.side == NATO else ""
        yield f"First use of nuclear weapons: Soviet {FIRST_USE[strike.side]:+} VP{dutch}"


def _restacked(state: State, strike: Strike) -> State:
    """Return the position after the defender has stacked its ships as it does by default (10.4, 10.5)."""
    if strike.base or strike.kind in ("asw", "torpedo") or len(strike.ships(state)) < 2:
        return state
    position = state.clone()
    for place, ship in enumerate(protective_stack(position, strike.ships(position))):
        ship.position = place
    return position


def forecast(state: State, strike: Strike) -> Iterator[str]:
    """Yield the lines of an attack's preview: the chances, its strength and the defense."""
    state = _restacked(state, strike)
    shares = [] if strike.base else planned_shares(state, strike)
    targets, points = [state.units[share.target] for share in shares], strike.strength(state)
    if strike.base:
        levels = base_chances(state, strike)
        yield f"Chance to hit the base: Damage 1 {levels[1]}%, Damage 2 {levels[2]}%, destroyed {levels[3]}%"
    else:
        for unit, damaged, sunk in chances(state, strike, shares):
            yield f"Chance against {unit.name}: damaged {damaged}%, sunk {sunk}%"
    if flak := expected_flak(state, strike, targets):
        yield f"Risk to you: flak costs {flak / 100:.1f} steps on average"
    yield from _political_costs(state, strike, targets)
    modifiers = attack_modifiers(state, strike, *targets[:1])
    modifiers += [Modifier(strike.coordinate, "coordination")] if strike.base and strike.coordinate else []
    is_whole = len(shares) < 2 and not any(share.bonus for share in shares)
    column = format_column(state.pack.heading(points)) if is_whole else ""
    title = _TITLES.get(strike.title) or strike.title.capitalize()
    yield f"{title}, {points} points{format_notes(strike.notes(state))}{column}{format_modifiers(modifiers)}"
    for share in () if is_whole else shares:
        bonus = f", {share.bonus:+} coordination" if share.bonus else ""
        yield f"At {share.target}, {share.points} points{format_column(state.pack.heading(share.points))}{bonus}"
    if strike.kind != "asw":
        parts, modifiers = defense_parts(state, strike, targets), defense_modifiers(state, strike, targets)
        value = f"{defensive_fire(parts)}{format_column(state.pack.heading(total(parts)))}"
        rolled = f"{value}{format_modifiers(modifiers)}; its roll comes off yours"
        yield rolled if parts else "No defensive fire"
