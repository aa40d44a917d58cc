"""Declares an attack (8.3): the approach, who takes part, and what the action roll must pay for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NoReturn

from msgspec.structs import replace

from games.kit.errors import Illegal, Postponed, require_distinct, require_insisting
from games.kit.fields import Hex, Ratio, Unit
from games.kit.flow import Flow
from games.kit.orders import Order
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.light_division.rules import strength
from games.light_division.rules.activation import Activation, groups_of, may_dismount, must_leave, require_free_to_stay
from games.light_division.rules.combat import fight
from games.light_division.rules.movement import ALL_POINTS, Move, Mover, MoveToward, legs_of, move, tactical_points
from games.light_division.rules.results import AdvancePlan, advance_after
from games.light_division.rules.strength import AttackKind, Battle, always_fights, combat_odds, contributors
from games.light_division.rules.support import full_support, paid_support, usable_support
from games.light_division.state import State
from games.light_division.terrain import CLOSED

ATTACK_POINTS: dict[AttackKind, int] = {"hasty": 1, "prepared": 2, "concentrated": 3}

_KINDS = {
    "hasty": "It is a hasty attack: after so long a move, only helicopters may support it.",
    "prepared": "It is a prepared attack: guns, helicopters and light ships may support it.",
    "concentrated": "It is a concentrated attack: any fire support may join it, and guns count half as much again.",
}


class Attack(Activation):
    hex: Hex
    units: list[Unit]
    kind: AttackKind | None = None
    origin: Hex | None = None
    path: list[Hex] = []
    joined: list[Unit] = []
    using: list[Unit] = []
    waves: list[Unit] = []
    support: list[Unit] = []
    as_able: bool = False
    odds: Ratio | None = None
    advance: bool = False
    halts: list[Hex] = []
    without: list[Unit] = []
    advancing: list[Unit] = []
    into: Hex | None = None
    anyway: bool = False

    syntax = (
        "attack {hex} with {units} [{kind}] [from {origin}] [via {path}] [halt at|in {halts}] [joined by {joined}] "
        "[using {using}] [without {without}] [wave {waves}] [support {support}] [?as_able as able] "
        "[only at {odds} or better] [?advance advance [{advancing}] [to|into {into}]] "
        "[?dismount dismount [{riders}]] [anyway]"
    )
    help = (
        "Activate units, move them up if need be, and attack every enemy next to them. One action, and one more for "
        "each supporter; `as able` leaves out any that cannot fire, or that the roll cannot pay for."
    )
    example = "attack 3924 with 1/325 support 1/319 only at 3-1 or better advance"
    wording = (
        "all-out|full-scale = concentrated; "
        "take|seize|capture|clear; move|go|goes|drive|march|marches =; to|into|advance to = from; "
        "air support|naval support|naval gunfire|gunfire support|naval gunfire support|close air support|cas = support"
    )

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        return view.counter(unit).arm == "ground"

    def including(self, move: Order) -> "Attack | None":
        if move == MoveToward(self.units, self.hex):
            return self
        if not isinstance(move, Move) or move.units != self.units or self.origin or move.dismount:
            return None
        return replace(self, origin=move.to) if move.pace in (None, "tactical") else None

    def cost(self, view: State) -> int:
        return 1 + len(self.support)

    def verify(self, view: State) -> "Attack":
        state = self.start(view, self.units)
        if state.counter(self.units[0]).arm == "helicopter":
            raise Illegal("helicopters never start an attack", "6.33", "Name them after `support`.")
        if self.hex not in state.held_by(other(state.units[self.units[0]].side)):
            raise Illegal(f"there is no enemy in {self.hex}", "8.0")
        if state.pack.map.main[self.hex] in CLOSED:
            raise Illegal("a helicopter over the sea or a peak cannot be attacked", "12.26")
        faults, sound = [], []
        for approach in _approaches(state, self):
            try:
                sound.append(_check_approach(view, approach))
            except Illegal as fault:
                faults.append(fault)
        if not sound:
            raise next((fault for fault in faults if isinstance(fault, Postponed)), faults[0])
        best = max(sound, key=lambda pair: pair[0])[1]
        if not best.path:
            require_free_to_stay(view, self.units, anyway=self.anyway)
        if not self.anyway and _is_hopeless(state := after_approach(view, best), battle := battle_of(state, best)):
            cost = f"across the river no die can win, and you may lose units: {combat_odds(state, battle)}"
            require_insisting(self.anyway, cost, "8.51", "Add support, or attack from another hex.")
        return best

    def describe(self, view: State, side: Side) -> Iterable[str]:
        state = after_approach(view, self)
        battle = battle_of(state, self)
        return [*strength.forecast(state, battle), _KINDS[battle.kind]]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Move up, fight and advance. The combat ends the activation, whatever points are left (6.14)."""
        yield from self.leave_vehicles(state, self.units)
        for leg in legs_of(state, self.units, self.path, self.halts) if self.path else ():
            yield from move(state, self.units, leg.path, leg.pace)
        battle = battle_of(state, self)
        yield from fight(state, battle)
        survivors = [name for name in self.units if state.units[name].hex]
        state.fatigue(survivors)
        plan = AdvancePlan(self.advancing or self.units, self.into) if self.advance else None
        yield from advance_after(state, battle, survivors, plan)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        for names in groups_of(view, actor) if actor in view.pack.ground_units else ():
            yield from _attacks(view, names)


def _is_hopeless(state: State, battle: Battle) -> bool:
    """Tell whether a river takes away every die that would harm the defenders (8.51)."""
    combat = combat_odds(state, battle)
    return combat.across_river and not any(result.startswith("D") for result in strength.outcomes(state, combat))


def kind_after(moving: int) -> AttackKind:
    """Return the heaviest attack that is left after a move of so many tactical points."""
    return next(kind for kind, cost in ATTACK_POINTS.items() if cost == ALL_POINTS - moving)


def after_approach(view: State, order: Attack) -> State:
    """Return the position after the attackers' approach."""
    state = order.start(view, order.units)
    for hex in (*order.halts, *order.path[-1:]):
        state = state.supposing(state.with_helicopters(order.units), hex=hex)
    return state


def battle_of(state: State, order: Attack) -> Battle:
    """Return the combat that a checked order starts, with the attackers already next to their target."""
    assert order.kind
    leader = state.units[order.units[0]]
    enemies, main = state.held_by(other(leader.side)), state.pack.map.main
    # Every adjacent enemy is attacked, except helicopters over the sea or a peak (8.31, 12.26).
    hexes = [hex for hex in state.pack.grid.neighbours(leader.hex) if hex in enemies and main[hex] not in CLOSED]
    hexes.sort(key=lambda hex: hex != order.hex)
    battle = Battle(
        side=leader.side,
        kind=order.kind,
        hexes=hexes,
        attackers=[name for name in order.units if name not in order.without],
        defenders=contributors(state, state.units_in(hexes)),
        support=order.support,
        waves=order.waves,
    )
    chosen = [*(order.using or strength.strongest_attackers(state, battle)), *order.joined]
    return replace(battle, attackers=contributors(state, [*battle.attackers, *order.joined], chosen))


def _approaches(state: State, order: Attack) -> list[Attack]:
    """Return the order with its path and kind spelt out, for each hex that it might be made from."""
    mover, around = Mover(state, order.units), state.pack.grid.neighbours(order.hex)
    if order.path[:1] == [mover.start]:
        order = order.but(path=order.path[1:], origin=order.origin if order.path[1:] else mover.start)
    origin = order.path[-1] if order.path else order.origin or (mover.start if mover.start in around else None)
    if origin is not None and (origin not in around or order.origin not in (None, origin)):
        raise Illegal(f"the attack must be made from one hex next to {order.hex}, and {origin} is not that", "8.0")
    if order.path or order.halts:
        routes = [(tactical_points(legs_of(state, order.units, order.path, order.halts)), order.path)]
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
    return [order.but(origin=None, path=path, kind=order.kind or kind_after(cost)) for cost, path in affordable]


def _refuse_approach(order: Attack, costs: Sequence[int]) -> NoReturn:
    who = ", ".join(order.units)
    if not costs or min(costs) == ALL_POINTS:
        hint = f'Write "move {" ".join(order.units)} toward {order.hex}".'
        raise Illegal(f"{who} cannot get next to {order.hex} with a tactical point to spare", "6.13", hint)
    hint = f"After that move it can make a {kind_after(min(costs))} attack."
    raise Illegal(f"{who} has too few tactical points to move and make a {order.kind} attack", "6.13", hint)


def _check_approach(view: State, order: Attack) -> tuple[tuple[int, int], Attack]:
    """Check one approach in full, and return how good it is and the order spelt out."""
    state = after_approach(view, order)
    here = state.units[order.units[0]].hex
    # The owner picks who fights for the attacking hex from all that stand in it, activated or not (8.2).
    others = [name for name in state.stack(here) if name in order.using and name not in (*order.units, *order.joined)]
    order = order.but(joined=[*order.joined, *others])
    _require_participants(state, order)
    battle = battle_of(state, order)
    if all(state.units[name].hex != here for name in battle.attackers):
        raise Illegal(f"at least one unit in {here} must give its combat value", "8.31")
    if order.into not in (None, *battle.hexes):
        raise Illegal(f"{order.into} is not attacked from {here}, so there is no advance into it", "8.67")
    for name in order.joined:
        if set(battle.hexes).isdisjoint(state.pack.grid.neighbours(state.units[name].hex)):
            raise Illegal(f"{name} is not next to a hex that is being attacked", "8.31")
    support = usable_support(state, battle, as_able=order.as_able)
    if order.odds and not (combat := combat_odds(state, replace(battle, support=support))).reaches(order.odds):
        raise Illegal(f"the odds are below {order.odds}: {combat}")
    paid = paid_support(view, support, as_able=order.as_able)
    combat = combat_odds(state, replace(battle, support=paid))
    if order.odds and not combat.reaches(order.odds):
        raise Postponed(f"this roll cannot pay for the support that {order.odds} needs", "6.51")
    merit = combat.column + combat.modifier, ATTACK_POINTS[battle.kind]
    return merit, order.but(support=paid, as_able=False)


def _require_participants(state: State, order: Attack) -> None:
    require_distinct([*order.units, *order.joined, *order.support])
    require_distinct(order.waves)
    for name in order.joined:
        state.require_in(name, "map", "8.31")
        if state.counter(name).arm == "helicopter":
            raise Illegal(f"{name} takes part in an attack only as support", "12.26")
    for name in (*order.using, *order.waves):
        if name not in (*order.units, *order.joined):
            raise Illegal(f"{name} is not in this attack", "8.4")
    for name in (*order.without, *order.advancing):
        if name not in order.units:
            raise Illegal(f"{name} is not one of the activated attackers", "8.2" if name in order.without else "8.67")
    require_distinct([*order.without, *dict.fromkeys([*order.using, *order.waves])])
    for name in order.waves:
        if "human-waves" not in state.options:
            raise Illegal("this match is played without human waves", "17.0")
        if "guard" not in state.counter(name).traits:
            raise Illegal(f"{name} is not a Revolutionary Guard regiment", "17.3")
        state.require_fresh(name, "map", "17.3")


def attack_targets(view: State, names: Sequence[str]) -> list[str]:
    """Return the enemy hexes that the units can get next to with a tactical point in hand."""
    mover, neighbours = Mover(view, names), view.pack.grid.neighbours
    reached, enemies = mover.reach("operational").cost, view.held_by(other(view.units[names[0]].side))
    return sorted(target for target in enemies if any(hex in reached for hex in neighbours(target)))


def neighbours_to_join(state: State, battle: Battle) -> list[str]:
    """Return the strongest line-up from each other hex that touches the defenders (8.31)."""
    taken = {state.units[name].hex for name in battle.attackers}
    around = {hex for target in battle.hexes for hex in state.pack.grid.neighbours(target)} - taken
    names = [n for n in state.ground(battle.side) if state.units[n].hex in around and state.counter(n).combat > 1]
    best: dict[str, str] = {}
    for name in sorted(names, key=lambda name: state.counter(name).combat):
        best[name if always_fights(state, name) else state.units[name].hex] = name
    return list(best.values())


def _line_ups(view: State, plain: Attack) -> Iterator[Attack]:
    """Return the attack with each other choice of who fights for its hex (8.2)."""
    state = after_approach(view, plain)
    stack = [name for name in state.stack(state.units[plain.units[0]].hex) if name in state.pack.ground_units]
    if len(stack) > 1:
        fighting = battle_of(state, plain).attackers
        others = (names for names in strength.line_ups(state, stack) if not set(names) <= set(fighting))
        yield from (plain.but(using=names) for names in others)
        yield from (plain.but(without=[name]) for name in fighting if len(fighting) > 1)


def _attacks(view: State, names: list[str]) -> Iterator[Option]:
    """Offer each attack as it stands, with all the help that is to hand, as a human wave, and with other line-ups."""
    targets, riders = attack_targets(view, names), may_dismount(view, names)
    on_foot = attack_targets(view.supposing(riders, dismounted=True), names) if riders else []
    for hex in dict.fromkeys([*targets, *on_foot]):
        try:
            plain = Attack(hex, names, dismount=hex not in targets, anyway=True).verify(view)
        except Illegal:
            continue
        state = after_approach(view, plain)
        joined = plain.but(joined=neighbours_to_join(state, battle_of(state, plain)))
        aided = joined.but(support=full_support(state, battle_of(state, joined), view.cycle.actions - 1))
        guards = [name for name in names if "guard" in view.counter(name).traits and "human-waves" in view.options]
        main = [plain, *([aided] if aided != plain else [])]
        others = [*([aided.but(waves=guards)] if guards else []), *_line_ups(view, plain)]
        for order in [*main, *others]:
            battle = battle_of(state, _check_approach(view, order)[1] if order.using else order)
            odds = combat_odds(state, battle).odds
            offered = order.but(anyway=_is_hopeless(state, battle) or (not order.path and must_leave(view, names)))
            if order in main:
                yield Option(offered.but(advance=True), hex, odds)
            yield Option(offered, hex, odds)
            if order in main and len(names) > 1:
                yield Option(offered.but(advance=True, advancing=names[:1]), hex, odds)
