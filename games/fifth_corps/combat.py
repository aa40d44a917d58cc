"""One combat, from its declaration to the advance (8.0), with electronic warfare (18.0)."""

from games.fifth_corps.activation import activate
from games.fifth_corps.advance import Advancing, advance
from games.fifth_corps.attacks import attack_cost, battle_for, falls_short, firing_fp, staying_active
from games.fifth_corps.defence import Defending, defending_fp
from games.fifth_corps.events import Attacked, CalledOff, Fought, Jamming, Supported
from games.fifth_corps.friction import alive, gain
from games.fifth_corps.odds import Battle, ratio
from games.fifth_corps.orders import Attack, Support
from games.fifth_corps.retreat import Retreating, suffer, unfulfilled
from games.fifth_corps.stacking import counted, enforce_limits
from games.fifth_corps.state import PACT, State, Unit, names_of
from games.fifth_corps.zones import Ground
from games.kit.flow import Flow, ask, roll, tell
from games.kit.sides import ALL, Side, other


def attack(state: State, order: Attack) -> Flow[None]:
    if falls_short(battle := battle_for(state, order)):
        state.phase.called_off = str(order)
        yield from tell(battle.side, CalledOff(order.hex, ratio(battle.odds().grade), order.only_at or ""))
        return
    battle = yield from _declare(state, order)
    support = Support()
    if not (order.jam and (yield from _jam(state, battle.side))):
        support = yield from _defensive_support(battle)
    yield from _resolve(battle, support)


def _help(units: list[str], air: int, released: list[str], releaser: str | None, *, from_air: bool) -> list[str]:
    means = [*units, *([f"{air} Air Point{'s' * (air > 1)}"] if air else [])]
    sources = {"chemicals": "aircraft" if from_air else releaser, "smoke": releaser}
    return [*means, *(f"{what} from {sources[what]}" for what in released)]


def _declare(state: State, order: Attack) -> Flow[Battle]:
    """Steps 1 and 2: the attackers pay, and their support is committed."""
    names, kind = staying_active(state, order), order.kind or "prepared"
    active = yield from activate(state, names)
    yield from enforce_limits(state)
    battle = Battle(Ground(state), order)
    active.stacks = [[name for name in names if state.units[name].hex == hex] for hex in battle.hexes]
    active.spent += attack_cost(state, battle.attackers, kind)
    state.air.points -= order.air + order.from_air
    guns = [f"{name} ×{fp}" if fp > 1 else name for name, fp in firing_fp(state, order).items()]
    released = ["chemicals"] * order.chemicals + ["smoke"] * order.smoke
    means = _help(guns, order.air, released, order.releaser, from_air=order.from_air)
    place, defenders = state.theatre.board.label(order.hex), names_of(battle.defenders)
    style = f"mobile {kind}" if order.mobile else kind
    yield from tell(ALL, Attacked(battle.side, order.units, battle.hexes, order.hex, place, defenders, style, means))
    return battle


def _jam(state: State, side: Side) -> Flow[bool]:
    """The point is spent whether or not it works (18.2, 18.25)."""
    state.jamming[side] -= 1
    die = yield from roll(6, "electronic warfare", ALL)
    worked = die <= state.pack.charts.jamming[side]
    yield from tell(ALL, Jamming(die, worked))
    return worked


def _defensive_support(battle: Battle) -> Flow[Support]:
    answer = yield from ask(other(battle.side), Defending(battle.order))
    support = answer if isinstance(answer, Support) else Support()
    battle.state.air.points -= support.air + support.from_air
    released = ["chemicals"] * support.chemicals
    if means := _help(support.units, support.air, released, support.releaser, from_air=support.from_air):
        yield from tell(ALL, Supported(means))
    return support


def _helicopters(units: list[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.kind == "helicopter"]


def _resolve(battle: Battle, support: Support) -> Flow[None]:
    """Steps 4 to 6. Results come first, then the FP for firing (11.3), then the advance."""
    state, order, odds = battle.state, battle.order, battle.odds(support)
    guns = state.named(order.support)
    direct = [unit for unit in guns if battle.attacking.fires_directly(unit)]
    fired = firing_fp(state, order) | defending_fp(battle, support)
    for name in filter(None, (order.releaser, support.releaser)):
        fired[name] = fired.get(name, 0) + 1
    followers, bound = _followers(battle), _bound_by_doctrine(battle)
    die = yield from roll(6, f"attack on {order.hex}", ALL)
    ours, theirs = odds.results(order.kind or "prepared", mobile=order.mobile)[die - 1]
    yield from tell(ALL, Fought(str(odds), die, ours, theirs, order.mobile))
    overkill = unfulfilled(battle.defenders, theirs)
    path = yield from suffer(state, Retreating(names_of(battle.defenders), theirs, battle.hexes[0]), "combat")
    yield from gain(_helicopters(state.named(support.units)), theirs - len(path), "combat")
    length = len(path) or overkill
    yield from gain([*battle.attackers, *direct, *_helicopters(guns)], ours - bool(length), "combat")
    for points in sorted(set(fired.values())):
        yield from gain(state.named([name for name, fp in fired.items() if fp == points]), points, "firing")
    if length and (going := names_of(alive(followers))):
        question = Advancing(going, [order.hex, *path[:-1]], length, names_of(alive(bound)))
        yield from advance(state, question, everyone=order.advance)


def _followers(battle: Battle) -> list[Unit]:
    """The attackers and whatever is stacked with them, helicopters apart (8.95, 8.96)."""
    return [unit for hex in battle.hexes for unit in counted(battle.ground.at(hex)) if unit.kind != "helicopter"]


def _bound_by_doctrine(battle: Battle) -> list[Unit]:
    """Airborne and airmobile units are free of 8.9A unless stacked with other units (13.34, 15.41)."""
    attackers = battle.attackers if battle.side == PACT else []
    return [unit for unit in attackers if not all(each.is_air_landed for each in battle.ground.at(unit.hex))]
