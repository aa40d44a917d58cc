"""Declaring an attack (8.3): the approach, who takes part, and what the action roll must pay for."""

from collections.abc import Sequence
from typing import NoReturn

from msgspec.structs import replace

from games.kit.errors import Illegal, Postponed, require_distinct
from games.kit.flow import Flow
from games.kit.sides import other
from games.kit.words import counted
from games.light_division.activation import activated, dismount
from games.light_division.combat import fight
from games.light_division.concepts import fatigue, held_by, require_fresh, require_in
from games.light_division.movement import TACTICAL_POINTS, Mover, move, with_helicopters
from games.light_division.orders import Attack, AttackKind
from games.light_division.results import advance_after
from games.light_division.state import State
from games.light_division.strength import Battle, attackable_from, contributors, reckon, strongest_attackers, units_in
from games.light_division.support import FireSupport
from games.light_division.terrain import CLOSED

ATTACK_POINTS: dict[AttackKind, int] = {"hasty": 1, "prepared": 2, "concentrated": 3}
ALL_POINTS = 3
MOST_ACTIONS = 9


def kind_after(moving: int) -> AttackKind:
    """The heaviest attack that is left after a move of so many tactical points."""
    return next(kind for kind, cost in ATTACK_POINTS.items() if cost == ALL_POINTS - moving)


def at_the_start_line(view: State, order: Attack) -> State:
    """The position after the attackers' approach."""
    state = activated(view, order.units, order.dismount)
    return state.supposing(with_helicopters(state, order.units), hex=order.path[-1]) if order.path else state


def battle_of(state: State, order: Attack) -> Battle:
    """The combat that a checked order starts, with the attackers already next to their target."""
    assert order.kind
    leader = state.units[order.units[0]]
    hexes = attackable_from(state, leader.hex, held_by(state, other(leader.side)))
    hexes.sort(key=lambda hex: hex != order.hex)
    battle = Battle(
        side=leader.side,
        kind=order.kind,
        hexes=hexes,
        attackers=order.units,
        defenders=contributors(state, units_in(state, hexes)),
        support=order.support,
        waves=order.waves,
    )
    chosen = [*(order.using or strongest_attackers(state, battle)), *order.joined]
    return replace(battle, attackers=contributors(state, [*order.units, *order.joined], chosen))


def check_attack(view: State, order: Attack) -> Attack:
    state = activated(view, order.units, order.dismount)
    if state.counter(order.units[0]).arm == "helicopter":
        raise Illegal("helicopters never start an attack", "6.33", "Name them after `support`.")
    if order.hex not in held_by(state, other(state.units[order.units[0]].side)):
        raise Illegal(f"there is no enemy in {order.hex}", "8.0")
    if state.pack.country.main[order.hex] in CLOSED:
        raise Illegal("a helicopter over the sea or a peak cannot be attacked", "12.26")
    faults, sound = [], []
    for approach in _approaches(state, order):
        try:
            sound.append(_judged(view, approach))
        except Illegal as fault:
            faults.append(fault)
    if not sound:
        raise next((fault for fault in faults if isinstance(fault, Postponed)), faults[0])
    return max(sound, key=lambda pair: pair[0])[1]


def _approaches(state: State, order: Attack) -> list[Attack]:
    """The order with its path and kind spelt out, for each hex that it might be made from."""
    mover, around = Mover(state, order.units), state.pack.grid.neighbours(order.hex)
    if order.path[:1] == [mover.start]:
        order = replace(order, path=order.path[1:], origin=order.origin if order.path[1:] else mover.start)
    origin = order.path[-1] if order.path else order.origin or (mover.start if mover.start in around else None)
    if origin is not None and (origin not in around or order.origin not in (None, origin)):
        raise Illegal(f"the attack must be made from one hex next to {order.hex}, and {origin} is not that", "8.0")
    if order.path:
        routes = [(TACTICAL_POINTS[mover.pace_along(order.path, None)], order.path)]
    elif origin == mover.start:
        routes = [(0, [])]
    else:
        found = mover.destinations("operational")
        reachable = [(hex, found[hex][1]) for hex in ([origin] if origin else around) if hex in found]
        routes = [(1 + (way.cost[hex] > mover.allowance), way.path(hex)) for hex, way in reachable]
    needed = ATTACK_POINTS[order.kind or "hasty"]
    affordable = [(moving, path) for moving, path in routes if moving + needed <= ALL_POINTS]
    if not affordable:
        _refuse_approach(order, [moving for moving, _ in routes])
    return [replace(order, origin=None, path=path, kind=order.kind or kind_after(cost)) for cost, path in affordable]


def _refuse_approach(order: Attack, costs: Sequence[int]) -> NoReturn:
    who = ", ".join(order.units)
    if not costs or min(costs) == ALL_POINTS:
        hint = f'Write "move {" ".join(order.units)} toward {order.hex}".'
        raise Illegal(f"{who} cannot get next to {order.hex} with a tactical point to spare", "6.13", hint)
    hint = f"After that move it can make a {kind_after(min(costs))} attack."
    raise Illegal(f"{who} has too few tactical points to move and make a {order.kind} attack", "6.13", hint)


def _judged(view: State, order: Attack) -> tuple[tuple[int, int], Attack]:
    """One approach checked in full, with how good it is."""
    state = at_the_start_line(view, order)
    _require_participants(state, order)
    battle = battle_of(state, order)
    if not set(battle.attackers) & set(order.units):
        raise Illegal("at least one activated unit must give its combat value", "8.31")
    for name in order.joined:
        if set(battle.hexes).isdisjoint(state.pack.grid.neighbours(state.units[name].hex)):
            raise Illegal(f"{name} is not next to a hex that is being attacked", "8.31")
    support = usable_support(state, battle, as_able=order.as_able)
    if order.odds and not (reckoning := reckon(state, replace(battle, support=support))).reaches(order.odds):
        raise Illegal(f"the odds are below {order.odds}: {reckoning}")
    paid = paid_support(view, support, as_able=order.as_able)
    reckoning = reckon(state, replace(battle, support=paid))
    if order.odds and not reckoning.reaches(order.odds):
        raise Postponed(f"this roll cannot pay for the support that {order.odds} needs", "6.51")
    merit = reckoning.column + reckoning.modifier, ATTACK_POINTS[battle.kind]
    return merit, replace(order, support=paid, as_able=False)


def _require_participants(state: State, order: Attack) -> None:
    require_distinct([*order.units, *order.joined, *order.support])
    require_distinct(order.waves)
    for name in order.joined:
        require_in(state, name, "map", "8.31")
        if state.counter(name).arm == "helicopter":
            raise Illegal(f"{name} takes part in an attack only as support", "12.26")
    for name in (*order.using, *order.waves):
        if name not in (*order.units, *order.joined):
            raise Illegal(f"{name} is not in this attack", "8.4")
    for name in order.waves:
        if "human-waves" not in state.options:
            raise Illegal("this match is played without human waves", "17.0")
        if "guard" not in state.counter(name).traits:
            raise Illegal(f"{name} is not a Revolutionary Guard regiment", "17.3")
        require_fresh(state, name, "map", "17.3")


def usable_support(state: State, battle: Battle, *, as_able: bool) -> list[str]:
    """The supporters named. With `as able`, those that have since been lost or fatigued are left out."""
    fire = FireSupport(state, battle, attacking=True)
    names = battle.support
    if as_able:
        able = fire.available()
        names = [name for name in names if name in able]
    fire.check(names)
    return names


def paid_support(view: State, names: list[str], *, as_able: bool) -> list[str]:
    """Each supporter costs an action, after the one that starts the attack (6.51)."""
    if as_able:
        return names[: view.cycle.actions - 1]
    require_actions(view, 1 + len(names))
    return names


def require_actions(view: State, cost: int) -> None:
    if cost > MOST_ACTIONS:
        raise Illegal(f"this takes {cost} actions, and no roll gives more than {MOST_ACTIONS}", "6.51")
    if cost > view.cycle.actions:
        raise Postponed(f"this takes {counted(cost, 'action')}, and you have {view.cycle.actions}", "6.51")


def attack(state: State, order: Attack) -> Flow[None]:
    """The combat ends the activation, whatever points are left (6.14)."""
    if order.dismount:
        yield from dismount(state, order.units)
    if order.path:
        yield from move(state, order.units, order.path, Mover(state, order.units).pace_along(order.path, None))
    battle = battle_of(state, order)
    yield from fight(state, battle)
    survivors = [name for name in order.units if state.units[name].hex]
    fatigue(state, survivors)
    yield from advance_after(state, battle, survivors, ordered=order.advance)
