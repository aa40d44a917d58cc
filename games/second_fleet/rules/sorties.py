"""Flies a flight hex by hex through the enemy's patrols (8.2, 8.4), and lets it change its plan on the way (4.4)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Place
from games.kit.flow import Flow, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, other
from games.kit.units import names_of
from games.second_fleet.rules.airfields import airfields_for, anti_air_of
from games.second_fleet.rules.cap import CAP_RANGE, Intercepting, Reconsidering, cap_modifiers, cap_strength, patrols
from games.second_fleet.rules.combat.air import fight, lose_steps
from games.second_fleet.rules.combat.declaring import AttackClauses, declare, possible_targets
from games.second_fleet.rules.combat.odds import forecast
from games.second_fleet.rules.combat.resolving import resolve_strike
from games.second_fleet.rules.combat.weapons import air_missile_range
from games.second_fleet.rules.course import CoursePolicy, Divert
from games.second_fleet.rules.damage import destroy
from games.second_fleet.rules.decisions import Proceed, UnitDecision, meets_patrols, pick_hex
from games.second_fleet.rules.events import Moved, announce
from games.second_fleet.rules.flights import (
    Flight,
    bases_in_reach,
    check_room_tonight,
    foreign_strikers,
    plan_raid,
    plan_transfer,
)
from games.second_fleet.state import NATO, SOVIET, WARPLANES, State, Unit, half_up


class Retarget(AttackClauses):
    syntax = (
        "retarget {place} [with {units}] [{kind}] [{base}] [{salvo}] [using {missile}] [firing {firing}] "
        "[at {shares}] [coordinate {coordinate}] [from {launch}] [via {via}] [back {back}] [land {land}] "
        "[over {over}] [anyway]"
    )
    help = "Give a flight another target or route for the hexes that it has left, with the clauses of `attack`."
    example = "retarget 3313 bombing"

    def plan(self, state: State, flight: Flight, *, routed: bool = True) -> Flight:
        """Return the flight with its new strike. Each unit keeps the role in which it took off (10.2)."""
        force = state.surviving(flight.units)
        able = [unit for unit in force if unit.name not in flight.fighters]
        if not able or not set(self.units) <= set(names_of(able)):
            raise Illegal("only the flight's aircraft in the attack role can attack", "10.2")
        firers = [unit for unit in able if unit.name in self.units or not self.units]
        return self.first_legal(
            state,
            force,
            lambda kind: plan_raid(state, flight, declare(state, force, firers, self, kind), self.route, routed=routed),
        )


class Rerouting(UnitDecision):
    """Asks how a flight goes on, when it has learnt something on the way (4.4, 5.4, 8.2)."""

    flight: Flight
    news: str
    struck: bool

    accepts = (Retarget, Divert, Proceed, Hold)

    def prompt(self, view: State) -> str:
        flight = self.flight
        course = f"attack {flight.strike.hex}" if flight.strike else f"land in {flight.landing}"
        others = "divert" if self.struck else "retarget, divert, or abort to fly home"
        where = f"{', '.join(self.units)} in {flight.here} {self.news}, with {flight.left} hexes left"
        return f"{where}. Hold to {course}; or {others}."

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return answer != [Hold()]

    def choices(self, view: State) -> Iterable[Option]:
        force, left = view.surviving(self.units), self.flight.left
        yield from [] if self.struck else [Option(Proceed("abort"))]
        for hex in dict.fromkeys((self.flight.start, *airfields_for(view, force))):
            if view.distance(self.flight.here, hex) <= left and is_allowed(self.verify, view, Divert(hex)):
                yield Option(Divert(hex), hex, "land")
        for hex, kind, base, _ in () if self.struck else possible_targets(view, force):
            if is_allowed((order := Retarget(hex, [], kind, base)).plan, view, self.flight, routed=False):
                yield Option(order, hex, kind)

    def verify(self, view: State, order: Retarget | Divert | Proceed) -> Order:
        flight = self.replanned(view, order)
        if not isinstance(order, Proceed) and flight.landing != self.flight.landing:
            check_room_tonight(view, flight, order.anyway)
        return order

    def describe(self, view: State, order: Order) -> Iterable[str]:
        strike = order.plan(view, self.flight).strike if isinstance(order, Retarget) else None
        return forecast(view, strike) if strike else ()

    def replanned(self, state: State, order: Retarget | Divert | Proceed) -> Flight:
        if isinstance(order, Divert):
            return plan_transfer(state, self.flight, order.via, order.to)
        if self.struck:
            raise Illegal("the flight has made its attack", "4.4", 'Write "hold" or "divert to HEX".')
        if isinstance(order, Retarget):
            return order.plan(state, self.flight)
        order.checked("abort")
        return _homeward(state, self.flight)


class ChangingCourse(Rerouting):
    standing = CoursePolicy

    def decide(self, view: State, policy: CoursePolicy) -> Hold:
        return Hold()


class AbortPolicy(Policy):
    when: Literal["never", "if-hit"] = "never"
    instead: Place | None = None

    syntax, example = "abort {when} [or attack {instead}]", "abort if-hit"
    help = "Whether a damaged raid gives up its target after a patrol's attack, and flies home or to the target named."

    @classmethod
    def applies(cls, view: State) -> bool:
        return meets_patrols(view, own_raids=True)


class Aborting(Rerouting):
    standing = AbortPolicy

    def decide(self, view: State, policy: AbortPolicy) -> Order:
        if (
            policy.when == "never"
            or not self.flight.landing
            or not any(view.units[name].damaged for name in self.units)
        ):
            return Hold()
        if policy.instead and is_allowed(self.verify, view, Retarget(policy.instead)):
            return Retarget(policy.instead)
        return Proceed("abort")


def _homeward(state: State, flight: Flight) -> Flight:
    """Return a flight that gives up: back the way it came, or else by the shortest way to a base in reach."""
    if len(flight.flown) <= flight.left:
        return replace(flight, out=[], strike=None, home=[flight.start, *flight.flown][-2::-1], landing=flight.start)
    base = flight.start if state.distance(flight.here, flight.start) <= flight.left else flight.landing
    if not base:
        force = state.surviving(flight.units)
        fields = [] if any(unit.carrier for unit in force) else airfields_for(state, force)
        near = (
            hex for hex in state.nearest_first(flight.here, fields) if state.distance(flight.here, hex) <= flight.left
        )
        if not (base := next(near, "")):
            return replace(flight, out=[], strike=None)
    return plan_transfer(state, replace(flight, refuel=False), [], base)


class Sortie:
    def __init__(self, state: State, flight: Flight) -> None:
        self.state, self.flight = state, flight
        self.side = state.units[flight.units[0]].side
        self.audience = state.audience_of(self.force)
        self.told, self.struck, self.driven_off = 0, False, False
        self.engaged: list[str] = []
        self.stations = self._stations()

    @property
    def force(self) -> list[Unit]:
        return self.state.surviving(self.flight.units)

    @property
    def track(self) -> list[str]:
        return [self.flight.start, *self.flight.flown]

    def fly(self) -> Flow[None]:
        self.state.commands[self.side].refuelled |= self.flight.refuel
        while self.force and not self.driven_off and (self.flight.strike or self.flight.home):
            flight = self.flight
            if flight.strike and not flight.out:
                yield from self._strike()
            else:
                flight.flown = [*flight.flown, (flight.out or flight.home).pop(0)]
                yield from self._meet_patrols()
        yield from self._report()
        if self.driven_off:
            yield from self._return_to_base()
            return
        for unit in self.force:
            if not self.flight.landing:
                yield from destroy(self.state, unit, "lost, with no base in reach")
            elif not unit.carrier:
                unit.hex = self.flight.here

    def _stations(self) -> dict[str, list[Unit]]:
        stations = patrols(self.state, other(self.side)) if self.state.may_fire(other(self.side)) else {}
        return {hex: patrol for hex, patrol in stations.items() if self.state.weather_in(hex) != "storm"}

    def _strike(self) -> Flow[None]:
        state, strike = self.state, self.flight.strike
        assert strike
        yield from self._report()
        state.foreign_strikes += foreign_strikers(state, strike)
        state.politics.shots_fired |= self.side == SOVIET
        self.flight.strike, self.struck = None, True
        yield from resolve_strike(state, strike)
        self.stations = self._stations()
        yield from self._reroute(ChangingCourse, "made the attack")

    def _meet_patrols(self) -> Flow[None]:
        """Let the patrols in range attack, in the order that their owner likes (8.2), and then ask the flight."""
        state, fought = self.state, len(self.engaged)
        near = [hex for hex in self.stations if 0 < state.distance(hex, self.flight.here) <= CAP_RANGE]
        waiting, held = [hex for hex in near if hex not in self.engaged], list[str]()
        offered: set[str] = set()
        while waiting and self.force and not self.driven_off:
            station = waiting.pop(0)
            if (yield from self._offer_interception(station, again=station in offered)):
                waiting, held = [*held, *waiting], []
            else:
                held.append(station)
            offered.add(station)
        if not self.force or self.driven_off:
            return
        strike = self.flight.strike
        if strike and not state.surviving(shot.unit for shot in strike.shots):
            self.flight = _homeward(state, self.flight)
            yield from self._announce_turn()
        if len(self.engaged) > fought:
            yield from self._reroute(Aborting if self.flight.strike else ChangingCourse, "came through the patrol")
        elif any(state.is_seen(unit) for hex in held for unit in self.stations[hex]):
            yield from self._reroute(ChangingCourse, "met no attack from the patrol")

    def _reroute(self, kind: type[Rerouting], news: str) -> Flow[None]:
        if self.force and (self.flight.strike or (self.flight.left and self.flight.landing)):
            question = kind(self.side, names_of(self.force), self.flight, news, self.struck)
            if not isinstance(order := (yield from question.ask()), Hold):
                self.flight = question.replanned(self.state, order)
                if isinstance(order, Proceed):
                    yield from self._announce_turn()

    def _announce_turn(self) -> Flow[None]:
        yield from self._report()
        yield from announce(f"{', '.join(names_of(self.force))} turned back from {self.flight.here}.", self.audience)

    def _report(self) -> Flow[None]:
        """Report the hexes flown since the last report, so that events read in order."""
        if len(leg := self.track[self.told :]) > 1:
            yield from tell(self.audience, Moved(self.side, ", ".join(self.flight.units), leg, flying=True))
        self.told = len(self.track) - 1

    def _anti_air(self, hex: str) -> int:
        """Return the flight's Anti-Air. A unit in the attack role has 1 (10.2); extended range halves all (24.7)."""
        strikers = {unit.name for unit in self.force if unit.type in WARPLANES} - set(self.flight.fighters)
        values = [1 if unit.name in strikers else anti_air_of(self.state, unit, hex) for unit in self.force]
        pairs = zip(names_of(self.force), values, strict=True)
        return sum(half_up(value) if name in self.flight.extended else value for name, value in pairs)

    def _is_last_chance(self, station: str, patrol: Sequence[Unit]) -> bool:
        """Tell whether a patrol should wait no longer, judging only by the raiders' counters and course so far."""
        state, hex = self.state, self.track[-1]
        leaving = state.distance(station, hex) > state.distance(station, self.track[-2]) or self.struck
        full = cap_strength(state, patrol, state.board.grid.neighbours(station)[0], jammed=False)
        if leaving or cap_strength(state, patrol, hex, jammed=False) >= full:
            return True
        reach, defender = max(air_missile_range(state, unit) for unit in self.force), other(self.side)
        targets = [unit.hex for unit in state.afloat(defender) if unit.detected]
        if state.rules.level != "introductory":
            bases = (state.pack.bases[each] for each in state.bases)
            targets += [base.hex for base in bases if base.side == defender and base.facilities]
        return any(state.distance(target, hex) <= reach for target in targets)

    def _offer_interception(self, station: str, *, again: bool) -> Flow[bool]:
        """Let one patrol attack in the current hex, and return whether it did."""
        state, hex, raiders, patrol = self.state, self.flight.here, self.force, self.stations[station]
        jammed = any(unit.type == "EW" for unit in raiders)
        power, against = cap_strength(state, patrol, hex, jammed=jammed), self._anti_air(hex)
        kind, last = Reconsidering if again else Intercepting, self._is_last_chance(station, patrol)
        if not (
            yield from kind(other(self.side), names_of(patrol), names_of(raiders), hex, power, against, last).agrees()
        ):
            # Hex by hex, this would trace an unseen carrier's aircraft to its deck.
            if self.audience == ALL and not again:
                yield from announce(f"The patrol over {station} let the flight in {hex} come on.", other(self.side))
            return False
        self.engaged.append(station)
        state.politics.shots_fired |= self.side == NATO
        yield from self._report()
        odds, notes = (state.pack.charts.cap_odds, power, against), cap_modifiers(state, patrol, hex, jammed=jammed)
        escorted = any(unit.name in self.flight.fighters for unit in raiders)
        notes += [] if escorted else ["no escort, so the patrol ignores its result"]
        own_result, result = yield from fight(state, f"CAP in {hex}", patrol, raiders, odds, notes)
        if escorted:
            yield from lose_steps(state, patrol, own_result.steps)
            for unit in patrol if own_result.returns else ():
                unit.duty = "cap-over"
        yield from lose_steps(state, raiders, result.steps)
        self.driven_off = result.returns
        return True

    def _return_to_base(self) -> Flow[None]:
        """Apply an "r". Past half its allowance the flight must reach a base with what is left, or be lost (8.4)."""
        state, flight, here, left = self.state, self.flight, self.flight.here, self.flight.left
        if self.force:
            yield from announce(f"{', '.join(names_of(self.force))} turned back from {here}.")
        if len(flight.flown) <= left:
            return
        for unit in self.force:
            if not (bases := bases_in_reach(state, flight, unit, here, left)):
                yield from destroy(state, unit, "lost, with no base in reach")
            elif not unit.carrier:
                unit.hex = yield from pick_hex(self.side, f"{unit.name} must land.", bases)
                yield from announce(f"{unit.name} landed at {state.board.label(unit.hex)}.")
