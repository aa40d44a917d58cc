"""Declaring an attack (8.1 to 8.3): who may make it, what it costs, and what may help it."""

from collections.abc import Iterator

from msgspec.structs import replace

from games.fifth_corps.activation import (
    activation_of,
    after_finishing,
    on_map,
    points_left,
    require_free,
    require_one_stack,
    surcharge,
    unit_named,
)
from games.fifth_corps.artillery import air_points, chemical_ban, require_air_points, require_multiple
from games.fifth_corps.odds import Battle, grade_of, ratio
from games.fifth_corps.orders import Attack
from games.fifth_corps.rows import AttackKind
from games.fifth_corps.stacking import LIMITS, mixed, overstacked
from games.fifth_corps.state import HALVES, PACT, State, Unit, halves, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.sides import other
from games.kit.words import listed

KINDS: tuple[AttackKind, ...] = ("prepared", "hasty", "march")


def attack_cost(state: State, units: list[Unit], kind: AttackKind) -> int:
    return HALVES * state.pack.charts.attack[kind] + surcharge(units)


def affordable(state: State, units: list[Unit]) -> list[AttackKind]:
    return [kind for kind in KINDS if attack_cost(state, units, kind) <= points_left(state, units)]


def allows_mobile(ground: Ground, hex: str) -> bool:
    """Flat or broken ground with nothing on it (8.7)."""
    features = ground.board.features[hex]
    return ground.board.terrain[hex] in ("flat", "broken") and features.isdisjoint(("woods", "town", "city"))


def must_join(ground: Ground, hex: str) -> list[Unit]:
    """A stack attacks whole (8.32), apart from its guns, its static battalion and its exhausted units (8.23)."""
    return [unit for unit in ground.at(hex) if not (unit.is_support or unit.exhausted or unit.kind == "static")]


def staying_active(view: State, order: Attack) -> list[str]:
    """The attackers, and the guns that have been moving with them."""
    hexes = {view.units[name].hex for name in order.units}
    stacks = [stack for stack in view.phase.active.stacks if not set(stack).isdisjoint(order.units)]
    guns = [unit for stack in stacks for unit in view.named(stack) if unit.is_support and unit.hex in hexes]
    return [*order.units, *names_of(guns)]


def battle_for(view: State, order: Attack) -> Battle:
    return Battle(Ground(after_finishing(view, staying_active(view, order))), order)


def _require_troops(battle: Battle) -> None:
    ground, units, target = battle.ground, battle.attackers, battle.order.hex
    for unit in units:
        if unit.exhausted:
            raise Illegal(f"{unit.name} is at its maximum FP level, and can only defend", "8.23")
        if ground.grid.distance(unit.hex, target) != 1:
            raise Illegal(f"{unit.name}, in {unit.hex}, is not next to {target}", "8.1", "Move it there first.")
    require_free(battle.state, units)
    for hex in battle.hexes:
        if mixed(ground.at(hex)):
            raise Illegal(f"units of different nations are together in {hex}", "7.12")
        if overstacked(ground.at(hex)):
            raise Illegal(f"{hex} is overstacked", LIMITS[battle.side][1])
        if absent := [unit.name for unit in must_join(ground, hex) if unit not in units]:
            raise Illegal(f"the whole stack in {hex} must attack", "8.32", f"Add {listed(absent)}.")


def _require_concert(battle: Battle) -> None:
    """The conditions for attacking from more than one hex (8.33)."""
    units = battle.attackers
    if activation_of(battle.state, units).stacks:
        raise Illegal("no unit in a multi-hex attack may have spent a point in this phase", "8.33")
    if battle.order.kind not in (None, "prepared"):
        raise Illegal("a multi-hex attack must be prepared", "8.33")
    if battle.side == PACT and len({unit.division for unit in units} - {""}) > 1:
        raise Illegal("a multi-hex attack may hold units of only one division", "8.33")
    if len({unit.nation for unit in units}) > 1:
        raise Illegal("a multi-hex attack may hold units of only one nation", "8.33")


def _kind(battle: Battle) -> AttackKind:
    state, units = battle.state, battle.attackers
    kinds = affordable(state, units)
    kind = battle.order.kind or ("prepared" if battle.hexes[1:] else next(iter(kinds), "march"))
    if kind not in kinds:
        cost, left = halves(attack_cost(state, units, kind)), halves(points_left(state, units))
        hint = f"A {kinds[0]} attack is possible." if kinds and not battle.hexes[1:] else ""
        raise Illegal(f"a {kind} attack costs {cost} OP, and {listed(names_of(units))} has {left}", "8.11", hint)
    return kind


def firing_fp(state: State, order: Attack) -> dict[str, int]:
    return {unit.name: order.rockets if unit.kind == "rocket" else 1 for unit in state.named(order.support)}


def _with_source(battle: Battle) -> Attack:
    """Settle who releases the chemicals and smoke: artillery if any can, or else aircraft (11.41, 11.47)."""
    state, order = battle.state, battle.order
    if order.chemicals and (why := chemical_ban(state, battle.side, order.hex)):
        raise Illegal(*why)
    if order.smoke and not order.mobile:
        raise Illegal("smoke helps only a mobile attack", "11.44")
    by_air = order.chemicals and order.from_air
    if not (order.smoke or (order.chemicals and not by_air)):
        return replace(order, releaser=None, from_air=by_air)
    named = unit_named(state, order.releaser) if order.releaser else None
    gun = battle.attacking.source(named, firing_fp(state, order))
    if gun is None and (order.smoke or air_points(state, battle.side) <= order.air):
        what = "smoke" if order.smoke else "chemicals"
        raise Illegal(f"no artillery of yours can release {what} on {order.hex}", "11.41")
    return replace(order, releaser=gun.name if gun else None, from_air=by_air or gun is None)


def _sorted_out(view: State, order: Attack) -> Attack:
    """Guns named among the attackers are support."""
    named = [unit_named(view, name) for name in dict.fromkeys([*order.units, *order.support])]
    troops = [unit.name for unit in named if unit.name in order.units and not unit.is_support]
    if not troops:
        raise Illegal("artillery, helicopters and aircraft cannot attack on their own", "8.21")
    on_map(view, troops)
    return replace(order, units=troops, support=[unit.name for unit in named if unit.name not in troops])


def check_attack(view: State, order: Attack) -> Attack:
    order = _sorted_out(view, order)
    battle = battle_for(view, order)
    ground, state = battle.ground, battle.state
    if not ground.holds(other(battle.side), order.hex):
        raise Illegal(f"there is no enemy in {order.hex}", "8.1")
    _require_troops(battle)
    if battle.hexes[1:]:
        _require_concert(battle)
    else:
        require_one_stack(view, battle.attackers, joining=True)
    if order.mobile and not allows_mobile(ground, order.hex):
        raise Illegal("a mobile attack needs flat or broken ground without woods, town or city", "8.7")
    battle = Battle(ground, replace(order, kind=_kind(battle)))
    for unit in state.named(order.support):
        battle.attacking.require(unit)
    require_multiple(state.named(order.support), order.rockets)
    order = _with_source(battle)
    for unit in state.named([*order.support, *filter(None, [order.releaser])]):
        if overstacked(ground.at(unit.hex)):
            raise Illegal(f"{unit.name} cannot fire while {unit.hex} is overstacked", LIMITS[battle.side][1])
    require_air_points(state, battle.side, order.air)
    require_air_points(state, battle.side, order.air + order.from_air)
    if order.jam and not state.jamming.get(battle.side):
        raise Illegal("you have no Electronic Warfare Points for this phase", "18.1")
    odds = Battle(ground, order).odds()
    if odds.grade < odds.lowest and not order.only_at:
        strengths = f"{odds.attack} to {odds.defence}"
        raise Illegal(f"{strengths} is under {ratio(odds.lowest)}, the least allowed in {odds.row.name}", "8.22")
    if str(order) == view.phase.called_off:
        raise Illegal(f"the odds are still {ratio(odds.grade)}")
    return order


def falls_short(battle: Battle) -> bool:
    """Whether the player's own `only at` calls the attack off. It is judged before shifts and defensive support."""
    odds, wanted = battle.odds(), battle.order.only_at
    return wanted is not None and odds.grade < max(grade_of(wanted), odds.lowest)


def describe_attack(view: State, order: Attack) -> Iterator[str]:
    battle, kind = battle_for(view, order), order.kind or "prepared"
    odds, units = battle.odds(), battle.attackers
    if falls_short(battle):
        yield f"It would not be made: the odds are {ratio(odds.grade)}."
        return
    cost = attack_cost(battle.state, units, kind)
    yield f"{halves(cost)} OP, leaving {halves(points_left(battle.state, units) - cost)}. {odds}."
    yield odds.chances(kind, mobile=order.mobile)
    if helpers := names_of(battle.defending.able()):
        yield f"The defender could still call on {listed(helpers)}."
    worst = max(ours for ours, _ in odds.results(kind))
    if doomed := [unit.name for unit in units if unit.fp + worst + 1 > unit.maximum]:
        yield f"With the FP for acting, a bad roll could destroy {listed(doomed)}."
