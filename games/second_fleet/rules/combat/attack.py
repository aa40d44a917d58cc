"""Declares the attack order, checks what it may fire at and with (10.1 to 10.6), and plays close combat (24.9)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Hex, Place
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.orders import Hold
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.syntax import Phrase
from games.kit.units import names_of
from games.second_fleet.rules import activation
from games.second_fleet.rules.activation import ForceOrder, force_of, named_units, names_in_order
from games.second_fleet.rules.combat.defense import Fire
from games.second_fleet.rules.combat.odds import forecast
from games.second_fleet.rules.combat.resolving import check_shares, resolve_strike
from games.second_fleet.rules.combat.weapons import Kind, MissileName, Salvo, Share, Strike, reach_of, shot_for
from games.second_fleet.rules.decisions import OptionalPolicy, UnitDecision
from games.second_fleet.rules.detection import detect_attackers, mark_detected
from games.second_fleet.rules.events import announce
from games.second_fleet.rules.flights import Flight, Route, Sortie, area_dangers, plan_raid, straightest, take_off
from games.second_fleet.schema import Facility
from games.second_fleet.state import DESTROYED, NATO, SOVIET, State, Unit

ASW_SHIPS = 5
_KINDS: dict[str, tuple[Kind, ...]] = {
    "surface": ("ssm", "asw", "cruise", "close-combat"),
    "submarine": ("torpedo", "ssm", "asw", "cruise"),
    "air": ("ssm", "bombing", "asw"),
}


class Firer(Phrase):
    unit: UnitName
    salvo: Salvo | None = None
    missile: MissileName | None = None

    syntax = "{unit} [{salvo}] [{missile}]"


class Attack(ForceOrder):
    place: Place
    units: list[UnitName]
    kind: Kind | None = None
    base: Facility | None = None
    salvo: Salvo = "normal"
    missile: MissileName | None = None
    escort: list[UnitName] = []
    firing: list[Firer] = []
    shares: list[Share] = []
    coordinate: int = 0
    launch: Hex | None = None
    via: list[Hex] = []
    back: list[Hex] = []
    land: Hex | None = None
    extended: bool = False
    refuel: bool = False

    syntax = (
        "attack {place} with {units} [{kind}] [{base}] [{salvo}] [using {missile}] [escort {escort}] "
        "[firing {firing}] [at {shares}] [coordinate {coordinate}] [from {launch}] [via {via}] [back {back}] "
        "[land {land}] [extended] [refuel]"
    )
    help = "Attack a detected unit, a hex or a base. Aircraft fly out, attack and fly home on this one order."
    example = "attack 3011 with Byrd Scott Luce ssm at Frnze 21 Obrsv 3"
    wording = (
        "sink|launch|target|raid; torpedo > torpedo; bomb > bombing; depth charge|hunt > asw; "
        "torpedoes|fish = torpedo; "
        "missile|missiles|surface-to-surface|surface-to-surface missiles|ssm missiles = ssm; "
        "cruise missile|cruise missiles|tomahawk = cruise; bomb|bombs = bombing; anti-submarine|depth charges = asw; "
        "guns|gunfire = close-combat; max|full = maximum; airbase|air base = airfield; salvo|spread|combat ="
    )

    def check(self, view: State, side: Side) -> Self:
        strike, _ = self.plan(view, routed=False)
        return self.but(kind=strike.kind, base=strike.base)

    def plan(self, state: State, *, routed: bool = True) -> tuple[Strike, Flight | None]:
        """Return the strike, and for aircraft the flight. With no kind given, the first legal kind is taken."""
        force = force_of(state, [*self.units, *self.escort])
        firers = [unit for unit in named_units(state, state.side, self.units) if unit.name not in self.escort]
        airborne = self.escort or self.launch or self.via or self.back or self.land or self.extended or self.refuel
        if force[0].arm != "air" and airborne:
            raise Illegal("only aircraft have escorts and a route", "4.4", "Give ships a move order before or after.")
        if not firers:
            raise Illegal("a unit cannot both escort and attack", "10.2")
        errors = []
        for kind in [self.kind] if self.kind else likely_kinds(state, force, self):
            try:
                _check_allowance(state, force, kind)
                strike = declare(state, force, firers, self, kind)
                if force[0].arm != "air":
                    return strike, None
                flight = take_off(state, force, self.escort, self.extended, self.refuel)
                route = Route(self.via, self.launch, self.back, self.land)
                return strike, plan_raid(state, flight, strike, route, routed=routed)
            except Illegal as error:
                errors.append(error)
        raise min(errors, key=lambda error: "attack to make" in error.reason)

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
        if flight:
            length = len(flight.out) + len(flight.home)
            yield f"Flies {length} of {flight.allowance} hexes, attacking from {strike.origin}"
        yield from forecast(view, strike)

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
                    yield Option(heavier, strike.hex, heavier.salvo[:3])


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
    enemy, start = other(force[0].side), state.hex_of(force[0])
    units, guards = names_in_order(state, force), names_of(escort)
    detected = [unit for unit in state.afloat(enemy) if unit.detected]
    for kind in _KINDS[force[0].arm]:
        if (reach := reach_of(state, force, kind)) < 0 or (kind == "close-combat" and kind not in state.options):
            continue
        prey = (unit for unit in detected if (unit.arm == "submarine") == (kind == "asw") and kind != "cruise")
        orders = [Attack(hex, units, kind, escort=guards) for hex in dict.fromkeys(unit.hex for unit in prey)]
        if kind in ("ssm", "bombing", "cruise") and state.rules.level != "introductory":
            for base in ("airfield", "port") if "logistics" in state.options else ("airfield",):
                orders += [Attack(hex, units, kind, base, escort=guards) for hex in state.open_bases(enemy, base)]
        for order in (each for each in orders if state.distance(start, each.place) <= reach):
            try:
                yield order, order.plan(state, routed=False)[0]
            except Illegal:
                continue


def target_hex(state: State, side: Side, place: str) -> str:
    if place in state.board.grid:
        return place
    unit = state.units.get(place)
    if unit is None or unit.side == side or unit.arm == "air":
        raise Illegal("name a hex, or an enemy ship or submarine", "10.1")
    if unit.status != "play":
        raise Illegal(f"{place} is not on the map")
    if not unit.detected:
        raise Illegal(f"{place} is not detected", "9.4")
    return unit.hex


def likely_kinds(state: State, force: Sequence[Unit], order: Attack) -> list[Kind]:
    """Return the kinds of attack that an order without one might mean, the likeliest first."""
    hex = target_hex(state, force[0].side, order.place)
    named = [state.units[name] for name in (order.place, *(s.target for s in order.shares)) if name in state.units]
    present = named or [unit for unit in state.units_in(hex, other(force[0].side)) if unit.detected]
    arms = set() if order.base else {unit.arm for unit in present}
    hunt: list[Kind] = ["asw"] if "submarine" in arms else []
    if arms == {"submarine"}:
        return hunt
    if force[0].arm == "air":
        return ["ssm", "bombing", *hunt]
    if not arms:
        return ["ssm", "cruise"]
    if force[0].arm == "submarine":
        adjacent = state.distance(force[0].hex, hex) == 1
        return ["torpedo", "ssm", *hunt] if adjacent else ["ssm", "torpedo", *hunt]
    return ["ssm", *hunt]


def declare(state: State, force: Sequence[Unit], firers: Sequence[Unit], order: Attack, kind: Kind) -> Strike:
    """Check an attack of one kind and return its strike. For aircraft, `plan_raid` adds the origin."""
    side = force[0].side
    hex = target_hex(state, side, order.place)
    if not state.may_fire(side):
        raise Illegal("on the first turn NATO cannot attack before the Soviets have", "28.4")
    strike = Strike(side, kind, hex, names_of(force), coordinate=order.coordinate, extended=order.extended)
    strike.shares = order.shares or ([Share(order.place)] if order.place != hex else [])
    strike.base = _base_meant(state, strike, order)
    if strike.base:
        _check_base(state, strike, strike.base)
    else:
        _check_units(state, strike, force[0])
    if force[0].arm != "air":
        _check_line_of_fire(state, strike, force[0])
    _add_shots(state, strike, firers, order)
    check_shares(state, strike, strike.shares, [] if strike.base else names_of(strike.targets(state)))
    return strike


def _base_meant(state: State, strike: Strike, order: Attack) -> Facility | None:
    base = state.pack.bases.get(strike.hex)
    if order.base or not base or base.side == strike.side or not base.facilities:
        return order.base
    if strike.kind != "cruise" and (strike.shares or strike.kind in ("asw", "torpedo") or strike.targets(state)):
        return None
    return "airfield" if "airfield" in base.facilities else "port"


def _check_base(state: State, strike: Strike, facility: Facility) -> None:
    if not state.has_facility(strike.hex, facility) or state.pack.bases[strike.hex].side == strike.side:
        raise Illegal(f"there is no enemy {facility} in {strike.hex}", "14.0")
    if state.rules.level == "introductory":
        raise Illegal("nothing there is detected, and bases cannot be attacked in an introductory scenario", "10.8")
    if strike.side != NATO and "safe-nato-bases" in state.rules.special:
        raise Illegal("NATO bases cannot be attacked in this scenario", "15.4")
    if facility == "port" and "logistics" not in state.options:
        raise Illegal("ports can be attacked only when logistics are in play", "14.0")
    if strike.kind not in ("ssm", "bombing", "cruise") or strike.shares:
        raise Illegal("a base is attacked by itself, with missiles or bombs", "14.1")
    if state.damage_to(strike.hex, facility) >= DESTROYED:
        raise Illegal(f"that {facility} is destroyed already", "14.1")


def _check_units(state: State, strike: Strike, attacker: Unit) -> None:
    special, hex = state.rules.special, strike.hex
    if strike.kind == "cruise":
        raise Illegal("cruise missiles are only for bases", "24.1")
    if not strike.targets(state):
        if strike.kind == "asw" and any(unit.detected for unit in state.units_in(hex, other(strike.side), "submarine")):
            raise Illegal("that submarine has already been attacked in this segment", "10.6")
        raise Illegal(f"there is no detected enemy {'submarine' if strike.kind == 'asw' else 'ship'} in {hex}", "9.4")
    if "safe-ports" in special and any(state.has_facility(each, "port") for each in (hex, attacker.hex)):
        raise Illegal("in this scenario ships in port can neither attack nor be attacked", "13.1")
    if strike.kind == "torpedo" and hex in state.bases and "torpedoes-in-bases" not in special:
        raise Illegal("ships in a base cannot be torpedoed", "10.3")
    if state.terrain_of(hex) == "pack-ice" and not _is_under_ice(state, attacker):
        raise Illegal("only a submarine under the pack ice can attack another there", "10.1")
    if strike.kind == "close-combat" and "close-combat" not in state.options:
        raise Illegal("this match is not played with close combat", "24.9")


def _is_under_ice(state: State, unit: Unit) -> bool:
    return unit.arm == "submarine" and state.terrain_of(unit.hex) == "pack-ice"


def _check_line_of_fire(state: State, strike: Strike, attacker: Unit) -> None:
    """Raise `Illegal` if weather, ice or land keeps a ship or submarine from firing. Record the hexes overflown."""
    origin, hex, rule = attacker.hex, strike.hex, strike.rule
    strike.origin = origin
    if state.weather_in(origin) == "storm":
        raise Illegal("no attack can be made from within a storm", "17.0")
    if _is_under_ice(state, attacker) and (strike.kind != "asw" or state.terrain_of(hex) != "pack-ice"):
        raise Illegal("a submarine under the pack ice can attack only another there", "10.1")
    if state.is_fiord(origin):
        raise Illegal("ships and submarines cannot attack from a fiord", rule)
    if strike.kind not in ("ssm", "cruise"):
        if state.distance(origin, hex) != 1 or state.is_land_between(origin, hex):
            raise Illegal(f"{attacker.name} must be next to {hex}, with no land between", rule)
        return
    path = straightest(state, origin, hex, area_dangers(state, strike.side), low=strike.kind == "ssm")
    if path is None:
        raise Illegal("land or a fiord lies in the missiles' way", rule)
    strike.overflown = path


def _add_shots(state: State, strike: Strike, firers: Sequence[Unit], order: Attack) -> None:
    """Add a shot for each unit named under `firing` or, with none named, for each unit that can fire."""
    for firer in {each.unit: each for each in order.firing}.values():
        if firer.unit not in names_of(firers):
            raise Illegal(f"{firer.unit} is not one of the attacking units", "4.4")
        _add_shot(state, strike, Firer(firer.unit, firer.salvo or order.salvo, firer.missile), order)
    errors: list[Illegal] = []
    for unit in [] if order.firing else sorted(firers, key=lambda unit: -state.face(unit).asw * (strike.kind == "asw")):
        for salvo in dict.fromkeys((order.salvo, "normal")):
            try:
                _add_shot(state, strike, Firer(unit.name, salvo), order)
                break
            except Illegal as error:
                errors.append(error)
    if not order.firing and not any(shot.salvo == order.salvo for shot in strike.shots):
        raise min(errors, key=lambda error: "attack to make" in error.reason)
    if not strike.strength(state):
        raise Illegal("the attack would have no strength", strike.rule)


def _add_shot(state: State, strike: Strike, firer: Firer, order: Attack) -> None:
    missile = firer.missile or order.missile
    shot = shot_for(state, state.units[firer.unit], strike.kind, firer.salvo or "normal", missile, strike.shots)
    strike.check_shot(state, shot)
    reach = shot.weapon(state, strike.kind)[0]
    if strike.origin and (distance := state.distance(strike.origin, strike.hex)) > reach:
        raise Illegal(f"{strike.hex} is {distance} hexes away, and {firer.unit} reaches {reach}", strike.rule)
    if strike.kind == "asw" and len(strike.shots) == ASW_SHIPS:
        raise Illegal("at most five ships can join in an ASW attack", "10.6")
    strike.shots.append(shot)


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
    salvo: Salvo = "normal"

    syntax, example = "reply {salvo}", "reply maximum"
    help = "How hard your ships fire back in close combat."
    needs = "close-combat"


class Replying(UnitDecision):
    enemy: str

    accepts, standing, reported = (Fire, Hold), ReplyPolicy, True

    def prompt(self, view: State) -> str:
        return f"Ships in {self.enemy} have closed with {', '.join(self.units)}. Fire back, or hold?"

    def strike(self, state: State, order: Fire) -> Strike:
        if not set(order.units) <= set(self.units):
            raise Illegal(f"only {', '.join(self.units)} can reply", "24.9")
        firers = state.surviving(dict.fromkeys(order.units or self.units))
        return declare(state, firers, firers, Attack(self.enemy, self.units, salvo=order.salvo), "close-combat")

    def choices(self, view: State) -> Iterable[Option]:
        orders = (Fire(), Fire("intensive"), Fire("maximum"))
        return [Option(order) for order in orders if is_allowed(self.verify, view, order)]

    def verify(self, view: State, order: Fire) -> Fire:
        self.strike(view, order)
        return order

    def decide(self, view: State, policy: ReplyPolicy) -> Fire:
        return Fire(policy.salvo) if is_allowed(self.verify, view, Fire(policy.salvo)) else Fire()
