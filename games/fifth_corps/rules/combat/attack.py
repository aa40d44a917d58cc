"""Checks an attack (8.1 to 8.3) and resolves it, from electronic warfare (18.0) to the advance (8.0)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product

from games.fifth_corps.components import ATTACK_KINDS
from games.fifth_corps.rules import slips
from games.fifth_corps.rules.activation import activate, after_finishing, free_to_act, require_one_stack, surcharge
from games.fifth_corps.rules.air_power import require_air_points
from games.fifth_corps.rules.combat.advance import Advancing, NoAdvance, advance
from games.fifth_corps.rules.combat.artillery import require_multiples, why_no_chemicals
from games.fifth_corps.rules.combat.battle import (
    AttackPlan,
    Battle,
    Defending,
    Fought,
    Support,
    grade_of,
    percent,
    ratio,
)
from games.fifth_corps.rules.combat.retreat import Retreating, apply_result, excess_result
from games.fifth_corps.rules.friction import Hostile, alive, gain
from games.fifth_corps.rules.stacking import LIMITS, crowded_hexes, enforce_limits, mixed, overstacked
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.schema import AttackKind
from games.fifth_corps.state import HALVES, PACT, State, Unit, halves, refuse
from games.kit import fields
from games.kit.errors import Illegal, require_insisting
from games.kit.events import Event
from games.kit.flow import Flow, ask, roll, tell
from games.kit.orders import Condition, Situation
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.kit.words import listed


class Attacked(Hostile):
    units: list[str]
    hexes: list[str]
    target: str
    place: str
    defenders: list[str]
    kind: str
    help: list[str] = []

    def text(self) -> str:
        help = f", with {listed(self.help)}" if self.help else ""
        return f"{listed(self.units)} made a {self.kind} attack on {listed(self.defenders)} in {self.place}{help}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [hex, self.target]) for hex in self.hexes]

    def attack_name(self) -> str:
        return f"{listed(self.units)} attacked {listed(self.defenders)} in {self.place}"


class CalledOff(Event):
    hex: str
    odds: str
    wanted: str
    says = "Your attack on {hex} was not made: the odds were {odds}, and you wanted {wanted} or better."


class Jamming(Event):
    die: int
    worked: bool

    def text(self) -> str:
        return f"Jamming {'cut the defenders off from all help' if self.worked else 'failed'} (die {self.die})."


class Supported(Event):
    help: list[str]

    def text(self) -> str:
        return f"The defenders called on {listed(self.help)}."


class Attack(AttackPlan):
    syntax = (
        "attack {hex} with {units} [{kind}] [mobile] [support {support}] [rockets {rockets} [{other_rockets}]] "
        "[air {air}] [chemicals] [smoke] [from {releaser}] [?from_air from aircraft] [jam] "
        "[only at {only_at} or better] [?advance advance [?if_vacated if vacated]] [anyway]"
    )
    help = "Attack an adjacent hex: prepared costs 6 OP, hasty 3, march 2. Left out, it is the best you can afford."
    example = "attack 2038 with 29/20G hasty chemicals only at 3-1 or better advance if vacated"
    wording = (
        "overrun|take|clear; from the march|off the march|on the move = march; smoke screen = smoke; "
        "jamming|ew|electronic warfare = jam; rocket point|rocket points = rockets; combat ="
    )

    def is_in_range(self, view: State, unit: str) -> bool:
        battle = battle_for(view, self.but(kind=self.kind or "prepared"))
        return not battle.attacking.barred(battle.state.units[unit])

    def check(self, view: State, side: Side) -> AttackPlan:
        order = _split_support(view, self)
        battle = battle_for(view, order)
        ground, state = battle.ground, battle.state
        if not ground.holds(other(battle.side), order.hex):
            raise Illegal(f"there is no enemy in {order.hex}", "8.1")
        _require_troops(battle)
        if battle.hexes[1:]:
            _require_multi_hex(battle)
        else:
            require_one_stack(view, battle.attackers, joining=True)
        if order.mobile and not allows_mobile(ground, order.hex):
            raise Illegal("a mobile attack needs flat or broken ground without woods, town or city", "8.7")
        battle = Battle(ground, order.but(kind=_kind(battle)))
        for unit in state.named(order.support):
            battle.attacking.require(unit)
        require_multiples(state.named(order.support), [order.rockets, *order.other_rockets])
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
        _require_no_slip(view, Battle(ground, order))
        return order

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if (battle := battle_for(state, self)).falls_short():
            state.phase.called_off = str(self)
            yield from tell(battle.side, CalledOff(self.hex, ratio(battle.odds().grade), self.only_at or ""))
            return
        battle = yield from _declare(state, self)
        support = Support()
        if not (self.jam and (yield from _jam(state, battle.side))):
            support = yield from _defensive_support(battle)
        yield from _resolve(battle, support)

    def describe(self, view: State, side: Side) -> Iterator[str]:
        battle, kind = battle_for(view, self), self.kind or "prepared"
        odds, units = battle.odds(), battle.attackers
        if battle.falls_short():
            yield f"It would not be made: the odds are {ratio(odds.grade)}."
            return
        cost = attack_cost(battle.state, units, kind)
        harm, risk = odds.chances(kind, mobile=self.mobile)
        yield " ".join([harm, *_chances_to_destroy(battle)])
        yield risk
        if doomed := _destroyed_by(view, battle, max(ours for ours, _ in battle.results())):
            yield f"With the FP for acting, a bad roll could destroy {listed(doomed)}."
        yield f"Strength {odds} of the combat table, where higher is better for you."
        left = halves(battle.state.points_left(units) - cost)
        yield f"A {kind} attack costs {halves(cost)} Operation Points, leaving {left}."
        if helpers := names_of(battle.defending.able()):
            yield f"The defender could still call on {listed(helpers)}."
        if self.jam:
            yield f"Jamming stops all such help on {view.pack.charts.jamming[side]} rolls in 6."

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.forces(other(side)))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Suggest each kind of attack by the unit's stack, alone and with all the help that there is."""
        if not (found := free_to_act(view, actor)):
            return
        ground, unit = Ground(view), found[1]
        troops = names_of(attackers_in(ground, unit.hex))
        for hex in ground.beside(other(side), unit.hex) if actor in troops else ():
            styles = (False, True) if allows_mobile(ground, hex) else (False,)
            orders = [cls(hex, troops, kind, mobile) for kind, mobile in product(affordable(view, [unit]), styles)]
            around = [each for there in ground.beside(side, hex) for each in attackers_in(ground, there)]
            fresh = [
                each.name for each in around if not view.why_cannot_act(each) and each.name not in view.phase.movers
            ]
            orders += [cls(hex, fresh, "prepared")] if len(fresh) > len(troops) and actor in fresh else []
            for order in (each for plain in orders for each in _with_and_without_help(view, plain)):
                yield Option(order, hex, ratio(battle_for(view, order).odds().grade))


def attack_cost(state: State, units: list[Unit], kind: AttackKind) -> int:
    return HALVES * state.pack.charts.attack[kind] + surcharge(units)


def affordable(state: State, units: list[Unit]) -> list[AttackKind]:
    return [kind for kind in ATTACK_KINDS if attack_cost(state, units, kind) <= state.points_left(units)]


def allows_mobile(ground: Ground, hex: str) -> bool:
    """Tell whether a hex allows a mobile attack: flat or broken ground with nothing on it (8.7)."""
    features = ground.board.features[hex]
    return ground.board.terrain[hex] in ("flat", "broken") and features.isdisjoint(("woods", "town", "city"))


def attackers_in(ground: Ground, hex: str) -> list[Unit]:
    """Return the units of a stack that must attack together (8.32): not guns, static or exhausted units (8.23)."""
    return [unit for unit in ground.at(hex) if not (unit.is_support or unit.exhausted or unit.kind == "static")]


def staying_active(view: State, order: AttackPlan) -> list[str]:
    """Return the attackers, and the guns that have been moving with them."""
    hexes = {view.units[name].hex for name in order.units}
    stacks = [stack for stack in view.phase.active.stacks if not set(stack).isdisjoint(order.units)]
    guns = [unit for stack in stacks for unit in view.named(stack) if unit.is_support and unit.hex in hexes]
    return [*order.units, *names_of(guns)]


def battle_for(view: State, order: AttackPlan) -> Battle:
    return Battle(Ground(after_finishing(view, staying_active(view, order))), order)


def _require_troops(battle: Battle) -> None:
    ground, units, target = battle.ground, battle.attackers, battle.order.hex
    for unit in units:
        if unit.exhausted:
            raise Illegal(f"{unit.name} is at its maximum FP level, and can only defend", "8.23")
        if ground.grid.distance(unit.hex, target) != 1:
            raise Illegal(f"{unit.name}, in {unit.hex}, is not next to {target}", "8.1", "Move it there first.")
    for unit in units:
        refuse(battle.state.why_cannot_act(unit), unit.name)
    for hex in battle.hexes:
        if mixed(ground.at(hex)):
            raise Illegal(f"units of different nations are together in {hex}", "7.12")
        if overstacked(ground.at(hex)):
            raise Illegal(f"{hex} is overstacked", LIMITS[battle.side][1])
        if absent := [unit.name for unit in attackers_in(ground, hex) if unit not in units]:
            raise Illegal(f"the whole stack in {hex} must attack", "8.32", f"Add {listed(absent)}.")


def _require_multi_hex(battle: Battle) -> None:
    """Check the conditions for attacking from more than one hex (8.33)."""
    units = battle.attackers
    if battle.state.activation_of(units).stacks:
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
        cost, left = halves(attack_cost(state, units, kind)), halves(state.points_left(units))
        hint = f"A {kinds[0]} attack is possible." if kinds and not battle.hexes[1:] else ""
        raise Illegal(f"a {kind} attack costs {cost} OP, and {listed(names_of(units))} has {left}", "8.11", hint)
    return kind


def _exposed(battle: Battle) -> list[Unit]:
    """Return the units that take the attacker's result: troops, guns that fire directly, and helicopters (8.53)."""
    support = battle.state.named(battle.order.support)
    return [*battle.attackers, *(u for u in support if u.kind == "helicopter" or battle.attacking.fires_directly(u))]


def _chances_to_destroy(battle: Battle) -> Iterator[str]:
    """Word what it takes to destroy each defender that stands its ground."""
    gains = [theirs for _, theirs in battle.results()]
    for unit in battle.defenders:
        needed = unit.maximum + 1 - unit.fp
        if fatal := sum(gain >= needed for gain in gains):
            yield f"{unit.name} is destroyed {percent(fatal)} of the time, if it does not retreat."
        else:
            yield f"It takes {needed} to destroy {unit.name}."


def _destroyed_by(view: State, battle: Battle, result: int) -> list[str]:
    """Return the attacker's units that a result would destroy, with their FP for firing and for acting."""
    order, acting, exposed = battle.order, staying_active(view, battle.order), names_of(_exposed(battle))
    gains = Counter(order.firing_fp(battle.state))
    gains.update([*acting, *filter(None, [order.releaser])])
    gains.update(dict.fromkeys(exposed, result))
    return [unit.name for unit in battle.state.named(list(gains)) if unit.fp + gains[unit.name] > unit.maximum]


def _require_no_slip(view: State, battle: Battle) -> None:
    """Refuse an attack that costs units whatever the die, unless the player insists."""
    anyway = battle.order.anyway
    if battle.falls_short():
        return
    slips.require_entry_hexes(view, anyway=anyway)
    if crowded := crowded_hexes(view):
        cost = f"any combat would cost units from the overstacked {listed(crowded)}"
        require_insisting(anyway, cost, "7.0", "Move some away first.")
    best = min(max(0, ours - (theirs > 1)) for ours, theirs in battle.results())
    slips.require_survivors(_destroyed_by(view, battle, best), "this attack, whatever the die", "9.1", anyway=anyway)


def _with_source(battle: Battle) -> AttackPlan:
    """Settle who releases the chemicals and smoke: artillery if any can, or else aircraft (11.41, 11.47)."""
    state, order = battle.state, battle.order
    if order.chemicals:
        refuse(why_no_chemicals(state, battle.side, order.hex))
    if order.smoke and not order.mobile:
        raise Illegal("smoke helps only a mobile attack", "11.44")
    by_air = order.chemicals and order.from_air
    if not (order.smoke or (order.chemicals and not by_air)):
        return order.but(releaser=None, from_air=by_air)
    named = state.unit_named(order.releaser) if order.releaser else None
    gun = battle.attacking.source(named, order.firing_fp(state))
    if gun is None and (order.smoke or state.air_points(battle.side) <= order.air):
        what = "smoke" if order.smoke else "chemicals"
        why = battle.attacking.why_no_source()
        raise Illegal(f"no artillery of yours can release {what} on {order.hex}: {why}", "11.41")
    return order.but(releaser=gun.name if gun else None, from_air=by_air or gun is None)


def _split_support(view: State, order: AttackPlan) -> AttackPlan:
    """Return the order with any guns that were named among the attackers moved to its support."""
    named = [view.unit_named(name) for name in dict.fromkeys([*order.units, *order.support])]
    troops = [unit.name for unit in named if unit.name in order.units and not unit.is_support]
    if not troops:
        raise Illegal("artillery, helicopters and aircraft cannot attack on their own", "8.21")
    view.on_map(troops)
    return order.but(units=troops, support=[unit.name for unit in named if unit.name not in troops])


def _with_and_without_help(view: State, order: Attack) -> list[Attack]:
    battle = battle_for(view, order)
    full = order.but(support=names_of(battle.attacking.able()), air=min(2, view.air_points(battle.side)))
    full = full.but(jam=bool(view.jamming.get(battle.side)), advance=True)
    rockets = [unit for unit in battle.state.named(full.support) if unit.kind == "rocket"]
    salvos = [[multiple if each is unit else 1 for each in rockets] for unit in rockets for multiple in (2, 3)]
    heavier = [full.but(rockets=first, other_rockets=others) for first, *others in salvos]
    return [order, full, full.but(chemicals=True, smoke=order.mobile), *heavier]


def _help(units: list[str], air: int, released: list[str], releaser: str | None, *, from_air: bool) -> list[str]:
    means = [*units, *([f"{air} Air Point{'s' * (air > 1)}"] if air else [])]
    sources = {"chemicals": "aircraft" if from_air else releaser, "smoke": releaser}
    return [*means, *(f"{what} from {sources[what]}" for what in released)]


def _declare(state: State, order: AttackPlan) -> Flow[Battle]:
    """Do steps 1 and 2 of a combat: the attackers pay, and their support is committed."""
    names, kind = staying_active(state, order), order.kind or "prepared"
    active = yield from activate(state, names)
    yield from enforce_limits(state)
    battle = Battle(Ground(state), order)
    active.stacks = [[name for name in names if state.units[name].hex == hex] for hex in battle.hexes]
    active.spent += attack_cost(state, battle.attackers, kind)
    state.air.points -= order.air + order.from_air
    guns = [f"{name} ×{fp}" if fp > 1 else name for name, fp in order.firing_fp(state).items()]
    released = ["chemicals"] * order.chemicals + ["smoke"] * order.smoke
    means = _help(guns, order.air, released, order.releaser, from_air=order.from_air)
    place, defenders = state.theatre.board.label(order.hex), names_of(battle.defenders)
    style = f"mobile {kind}" if order.mobile else kind
    yield from tell(ALL, Attacked(battle.side, order.units, battle.hexes, order.hex, place, defenders, style, means))
    return battle


def _jam(state: State, side: Side) -> Flow[bool]:
    """Roll for electronic warfare, and return whether it worked. The point is spent either way (18.2, 18.25)."""
    state.jamming[side] -= 1
    die = yield from roll(6, "electronic warfare", ALL)
    worked = die <= state.pack.charts.jamming[side]
    yield from tell(ALL, Jamming(die, worked))
    return worked


def _defensive_support(battle: Battle) -> Flow[Support]:
    answer = yield from ask(other(battle.side), Defending(other(battle.side), battle.order))
    support = answer if isinstance(answer, Support) else Support()
    battle.state.air.points -= support.air + support.from_air
    released = ["chemicals"] * support.chemicals
    if means := _help(support.units, support.air, released, support.releaser, from_air=support.from_air):
        yield from tell(ALL, Supported(means))
    return support


def _resolve(battle: Battle, support: Support) -> Flow[None]:
    """Do steps 4 to 6 of a combat: the results, then the FP for firing (11.3), then the advance."""
    state, order, odds = battle.state, battle.order, battle.odds(support)
    exposed = _exposed(battle)
    fired = order.firing_fp(state) | battle.defending_fp(support)
    for name in filter(None, (order.releaser, support.releaser)):
        fired[name] = fired.get(name, 0) + 1
    followers, bound = _followers(battle), _bound_by_doctrine(battle)
    die = yield from roll(6, f"attack on {order.hex}", ALL)
    ours, theirs = odds.results(order.kind or "prepared", mobile=order.mobile)[die - 1]
    yield from tell(ALL, Fought(str(odds), die, ours, theirs, order.mobile))
    overkill = excess_result(battle.defenders, theirs)
    retreat = Retreating(other(battle.side), names_of(battle.defenders), theirs, battle.hexes[0])
    path = yield from apply_result(state, retreat, "combat")
    defending_helicopters = [unit for unit in state.named(support.units) if unit.kind == "helicopter"]
    yield from gain(defending_helicopters, theirs - len(path), "combat")
    length = len(path) or overkill
    yield from gain(exposed, ours - bool(length), "combat")
    for points in sorted(set(fired.values())):
        yield from gain(state.named([name for name, fp in fired.items() if fp == points]), points, "firing")
    if length and (going := names_of(alive(followers))):
        question = Advancing(battle.side, going, [order.hex, *path[:-1]], length, names_of(alive(bound)))
        yield from advance(state, question, everyone=order.advance)
    elif order.advance and length:
        yield from tell(battle.side, NoAdvance(order.hex, "nobody"))
    elif order.advance:
        yield from tell(battle.side, NoAdvance(order.hex, "held" if alive(battle.defenders) else "no-excess"))


def _followers(battle: Battle) -> list[Unit]:
    """Return the attackers and whatever is stacked with them, helicopters apart (8.95, 8.96)."""
    stacked = (unit for hex in battle.hexes for unit in battle.ground.at(hex))
    return [unit for unit in stacked if unit.kind not in ("static", "helicopter")]


def _bound_by_doctrine(battle: Battle) -> list[Unit]:
    """Return the attackers that 8.9A makes advance. A stack of only air-landed units is exempt (13.34, 15.41)."""
    attackers = battle.attackers if battle.side == PACT else []
    return [unit for unit in attackers if not all(each.is_air_landed for each in battle.ground.at(unit.hex))]


def can_attack(view: State, side: Side, odds: str) -> bool:
    ground = Ground(view)
    for hex in ground.held(side):
        troops = attackers_in(ground, hex)
        if troops and not any(view.why_cannot_act(unit) for unit in troops):
            battles = (Battle(ground, Attack(there, names_of(troops))) for there in ground.beside(other(side), hex))
            if any(battle.odds().grade >= grade_of(odds) for battle in battles):
                return True
    return False


class CanAttack(Condition):
    odds: fields.Ratio

    syntax = "can attack at {odds} or better"
    help = "A stack of yours that is free to act stands beside an enemy, and has those odds without support."
    example = "can attack at 2-1 or better"

    def holds(self, situation: Situation) -> bool:
        return can_attack(situation.view, situation.side, self.odds)
