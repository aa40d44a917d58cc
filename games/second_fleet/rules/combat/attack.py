"""Declares the attack order (10.1), and plays close combat (24.9)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, Self

from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.orders import Hold
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.second_fleet.rules import activation
from games.second_fleet.rules.activation import force_of, named_units, names_in_order
from games.second_fleet.rules.combat.declaring import AttackClauses, declare, possible_targets
from games.second_fleet.rules.combat.defense import Fire
from games.second_fleet.rules.combat.odds import forecast
from games.second_fleet.rules.combat.resolving import resolve_strike
from games.second_fleet.rules.combat.weapons import Kind, Salvo, Strike
from games.second_fleet.rules.decisions import OptionalPolicy, UnitDecision
from games.second_fleet.rules.detection import detect_attackers, mark_detected
from games.second_fleet.rules.events import announce
from games.second_fleet.rules.flights import EXTRA_RANGE, Flight, check_room_tonight, plan_raid, take_off
from games.second_fleet.rules.sorties import Sortie
from games.second_fleet.state import SOVIET, State, Unit


class Attack(AttackClauses):
    extended: bool = False
    refuel: bool = False
    extending: list[UnitName] = []

    syntax = (
        "attack {place} with {units} [{kind}] [{base}] [{salvo}] [using {missile}] [escort {escort}] "
        "[firing {firing}] [at {shares}] [coordinate {coordinate}] [from {launch}] [via {via}] [back {back}] "
        "[land {land}] [over {over}] [extended] [extending {extending}] [refuel] [anyway]"
    )
    help = "Attack a detected unit, a hex or a base. Aircraft fly out, attack and fly home on this one order."
    example = "attack 3011 with Byrd Scott Luce ssm at Frnze 21 Obrsv 3"
    wording = (
        "sink|launch|target|raid; torpedo > torpedo; bomb|bombing run > bombing; depth charge|hunt > asw; "
        "torpedoes|fish = torpedo; "
        "missile|missiles|exocet|surface-to-surface|surface-to-surface missiles|ssm missiles = ssm; "
        "cruise missile|cruise missiles|tomahawk = cruise; bomb|bombs|bombing run = bombing; "
        "anti-submarine|depth charges = asw; guns|gunfire|close range = close-combat; max|full = maximum; "
        "airbase|air base = airfield; salvo|strength|spread|combat|fly|flies ="
    )

    def at_utmost(self, view: State) -> Self:
        """Fire the maximum salvo, where there are salvos to choose from (20.2)."""
        is_flown = any(view.units[name].arm == "air" for name in self.units if name in view.units)
        has_salvos = "logistics" in view.options and not is_flown and self.kind in (None, "ssm", "torpedo")
        return self.but(salvo="maximum") if has_salvos else self

    def check(self, view: State, side: Side) -> Self:
        strike, flight = self.plan(view, routed=False)
        if flight:
            check_room_tonight(view, flight, self.anyway)
        return self.but(kind=strike.kind, base=strike.base)

    def plan(self, state: State, *, routed: bool = True) -> tuple[Strike, Flight | None]:
        """Return the strike, and for aircraft the flight. With no kind given, the first legal kind is taken."""
        force = force_of(state, [*self.units, *self.escort])
        firers = [unit for unit in named_units(state, state.side, self.units) if unit.name not in self.escort]
        airborne = self.escort or self.launch or self.via or self.back or self.land or self.extended or self.refuel
        if force[0].arm != "air" and (airborne or self.extending):
            raise Illegal("only aircraft have escorts and a route", "4.4", "Give ships a move order before or after.")
        if not firers:
            raise Illegal("a unit cannot both escort and attack", "10.2")

        def plan(kind: Kind) -> tuple[Strike, Flight | None]:
            _check_allowance(state, force, kind)
            strike = declare(state, force, firers, self, kind)
            if force[0].arm != "air":
                return strike, None
            extended = names_of(force) if self.extended else self.extending
            flight = take_off(state, force, self.escort, extended, self.refuel)
            return strike, plan_raid(state, flight, strike, self.route, routed=routed)

        return self.first_legal(state, force, plan)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        strike, flight = self.plan(state)
        force = state.surviving(strike.force)
        active = yield from activation.begin(state, force)
        active.attacks.append(attack_slot(strike.kind))
        if flight:
            yield from Sortie(state, flight).fly()
            return
        state.politics.shots_fired |= side == SOVIET
        yield from _close_combat(state, strike) if strike.kind == "close-combat" else resolve_strike(state, strike)
        yield from detect_attackers(state, state.surviving(strike.force))

    def describe(self, view: State, side: Side) -> Iterable[str]:
        strike, flight = self.plan(view)
        if flight and not flight.landing:
            yield "No base is in reach afterwards: the whole flight is lost"
        yield from forecast(view, strike)
        if flight:
            length = len(flight.out) + len(flight.home)
            yield f"Flies {length} of {flight.allowance} hexes, attacking from {strike.origin}"

    @classmethod
    def options_for(cls, view: State, force: Sequence[Unit]) -> Iterable[Option]:
        salvos: list[Salvo] = ["intensive", "maximum"] if "logistics" in view.options and force[0].arm != "air" else []
        salvos += ["nuclear"] if "nuclear" in view.options else []
        for order, strike in possible_attacks(view, force):
            yield Option(order, strike.hex, str(strike.strength(view)))
            if helpers := strike.most_coordination(view):
                yield Option(order.but(coordinate=helpers), strike.hex, f"+{helpers}")
            for heavier in (order.but(salvo=salvo) for salvo in salvos):
                if heavier.is_legal(view, strike.side):
                    yield Option(heavier, strike.hex, heavier.salvo)
        if "air-range" in view.options and force[0].arm == "air":
            yield from _extended_raids(view, force)


def _extended_raids(state: State, force: Sequence[Unit]) -> Iterator[Option]:
    """Yield the raids that only extended range brings within reach (24.7)."""
    start = state.hex_of(force[0])
    for hex, kind, base, reach in possible_targets(state, force):
        order = Attack(hex, names_of(force), kind, base, extended=True)
        if reach < state.distance(start, hex) <= reach + EXTRA_RANGE // 2 and order.is_legal(state, force[0].side):
            yield Option(order, hex, "extended")


def attack_slot(kind: Kind) -> str:
    """Return which of an activation's attacks a kind uses up. Cruise and close combat count as SSM (24.1, 24.9)."""
    return "ssm" if kind in ("cruise", "close-combat") else kind


def _check_allowance(state: State, force: Sequence[Unit], kind: Kind) -> None:
    made = state.active.attacks if state.active and activation.is_under_way(state, force) else []
    if made and force[0].arm == "submarine":
        raise Illegal("a submarine makes one attack in a turn", "4.4")
    if attack_slot(kind) in made:
        raise Illegal(f"these ships have made their {attack_slot(kind).upper()} attack", "4.4")


def possible_attacks(
    state: State, force: Sequence[Unit], escort: Sequence[Unit] = ()
) -> Iterator[tuple[Attack, Strike]]:
    """Yield a plain attack of each legal kind on each target, with its strike."""
    start, units, guards = state.hex_of(force[0]), names_in_order(state, force), names_of(escort)
    for hex, kind, base, reach in possible_targets(state, force):
        if state.distance(start, hex) <= reach:
            order = Attack(hex, units, kind, base, escort=guards)
            try:
                yield order, order.plan(state, routed=False)[0]
            except Illegal:
                continue


def _close_combat(state: State, strike: Strike) -> Flow[None]:
    """Let both sides fire, in the order that a die decides (24.9)."""
    for unit in state.units_in(strike.origin, strike.side, "surface") if state.blind else ():
        yield from mark_detected(state, unit, "local", "closed with the enemy")
    roll = yield from d10("who fires first in close combat")
    yield from announce(f"Close combat, die {roll}: the {'attacker' if roll % 2 else 'defender'} fires first.")
    if roll % 2 == 0:
        yield from _reply(state, strike)
    if strike.strength(state):
        yield from resolve_strike(state, strike)
    if roll % 2:
        yield from _reply(state, strike)


def _reply(state: State, strike: Strike) -> Flow[None]:
    """Detect the attackers, and let the ships that they closed with fire back (24.9)."""
    yield from detect_attackers(state, state.surviving(strike.force))
    question = Replying(other(strike.side), names_of(strike.ships(state)), strike.origin)
    if question.units and is_allowed(question.check, state, Fire()):
        order = yield from question.ask()
        if isinstance(order, Fire):
            yield from resolve_strike(state, question.strike(state, order))


class ReplyPolicy(OptionalPolicy):
    salvo: Literal["normal", "intensive", "maximum", "nuclear", "never"] = "normal"

    syntax, example = "reply {salvo}", "reply maximum"
    help = "How hard your ships fire back in close combat."
    needs = "close-combat"
    wording = (
        "return fire|fire back|shoot back; everything|full|maximum strength = maximum; always = normal; close combat|"
        "salvo|at ="
    )


class Replying(UnitDecision):
    enemy: str

    accepts, standing, reported = (Fire, Hold), ReplyPolicy, True

    def prompt(self, view: State) -> str:
        return f"Ships in {self.enemy} have closed with {', '.join(self.units)}. Fire back, or hold?"

    def strike(self, state: State, order: Fire) -> Strike:
        if not set(order.units) <= set(self.units):
            raise Illegal(f"only {', '.join(self.units)} can reply", "24.9")
        firers = state.surviving(dict.fromkeys(order.units or self.units))
        clauses = AttackClauses(self.enemy, self.units, salvo=order.salvo, firing=order.firing)
        return declare(state, firers, firers, clauses, "close-combat")

    def choices(self, view: State) -> Iterable[Option]:
        orders = (Fire(), Fire("intensive"), Fire("maximum"), Fire("nuclear"))
        return [Option(order) for order in orders if is_allowed(self.verify, view, order)]

    def verify(self, view: State, order: Fire) -> Fire:
        self.strike(view, order)
        return order

    def decide(self, view: State, policy: ReplyPolicy) -> Fire | Hold:
        if policy.salvo == "never":
            return Hold()
        return Fire(policy.salvo) if is_allowed(self.verify, view, Fire(policy.salvo)) else Fire()
