"""Carries out a flight, hex by hex, through the enemy's patrols (8.2, 8.4)."""

from collections.abc import Sequence

from games.kit.flow import Flow, tell
from games.kit.orders import Hold
from games.kit.sides import ALL, other
from games.second_fleet.airfields import anti_air_of
from games.second_fleet.cap import CAP_RANGE, Intercepting, cap_strength, patrols
from games.second_fleet.choices import YesOrNo, agrees, nearest_first, pick_hex
from games.second_fleet.combat.air import column_for, fight, lose_steps
from games.second_fleet.combat.declaring import may_fire
from games.second_fleet.combat.resolving import attack
from games.second_fleet.combat.weapons import air_missile_range
from games.second_fleet.damage import destroy
from games.second_fleet.events import Announced, Moved
from games.second_fleet.flights import Flight, foreign_strikers
from games.second_fleet.groups import airfields_for
from games.second_fleet.orders import Proceed
from games.second_fleet.policies import AbortPolicy
from games.second_fleet.state import NATO, State, Unit
from games.second_fleet.units import WARPLANES, afloat, audience_of, half_up, names, surviving
from games.second_fleet.weather import weather_in


class Aborting(YesOrNo):
    word, standing = "abort", AbortPolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} came through the patrol. Abort the raid, or hold your course?"

    def decide(self, view: State, policy: AbortPolicy) -> Proceed | Hold:
        return self.answer(policy.when == "if-hit" and any(view.units[name].damaged for name in self.units))


class Sortie:
    def __init__(self, state: State, flight: Flight) -> None:
        self.state, self.flight = state, flight
        self.side = state.units[flight.units[0]].side
        self.audience = audience_of(state, self.force)
        self.wake, self.told = [flight.start], 0
        self.engaged: list[str] = []
        self.striking, self.struck, self.driven_off = flight.strike is not None, False, False

    @property
    def force(self) -> list[Unit]:
        return surviving(self.state, self.flight.units)

    def fly(self) -> Flow[None]:
        flight, strike = self.flight, self.flight.strike
        self.state.commands[self.side].refuelled |= flight.refuel
        if not (yield from self._follow(flight.out)):
            return
        if strike and self.striking:
            yield from self._report()
            self.state.foreign_strikes += foreign_strikers(self.state, strike)
            self.striking, self.struck = False, True
            yield from attack(self.state, strike)
        if self.force and (yield from self._follow(flight.home)):
            yield from self._report()
            self._land(self.wake[-1])

    def _follow(self, path: Sequence[str]) -> Flow[bool]:
        """False if the flight is turned back or wiped out."""
        stations = patrols(self.state, other(self.side)) if may_fire(self.state, other(self.side)) else {}
        stations = {hex: patrol for hex, patrol in stations.items() if weather_in(self.state, hex) != "storm"}
        for hex in path:
            self.wake.append(hex)
            for station, patrol in stations.items():
                in_reach = station not in self.engaged and 0 < self.state.distance(station, hex) <= CAP_RANGE
                if in_reach and not (yield from self._meet(station, patrol)):
                    yield from self._turn_back()
                    return False
        return True

    def _report(self) -> Flow[None]:
        """Tell of the hexes flown since the last time, so that the report reads in order."""
        if len(leg := self.wake[self.told :]) > 1:
            yield from tell(self.audience, Moved(self.side, ", ".join(self.flight.units), leg, flying=True))
        self.told = len(self.wake) - 1

    def _anti_air(self, hex: str) -> int:
        """A unit in the attack role defends itself with 1 (10.2), and extended range halves all (24.7)."""
        striking = [unit.type in WARPLANES and unit.name not in self.flight.fighters for unit in self.force]
        values = [
            1 if role else anti_air_of(self.state, unit, hex) for unit, role in zip(self.force, striking, strict=True)
        ]
        return sum(half_up(value) if self.flight.extended else value for value in values)

    def _is_last_chance(self, station: str, patrol: Sequence[Unit]) -> bool:
        """Judged from what the defender can see: the raiders' counters and course so far, not their orders."""
        state, hex = self.state, self.wake[-1]
        leaving = state.distance(station, hex) > state.distance(station, self.wake[-2]) or self.struck
        full = cap_strength(state, patrol, state.board.grid.neighbours(station)[0], jammed=False)
        if leaving or cap_strength(state, patrol, hex, jammed=False) >= full:
            return True
        reach, defender = max(air_missile_range(state, unit) for unit in self.force), other(self.side)
        targets = [unit.hex for unit in afloat(state, defender) if unit.detected]
        if state.rules.level != "introductory":
            targets += [
                base.hex
                for each in state.bases
                if (base := state.pack.bases[each]).side == defender and base.facilities
            ]
        return any(state.distance(target, hex) <= reach for target in targets)

    def _meet(self, station: str, patrol: Sequence[Unit]) -> Flow[bool]:
        """One patrol's chance to attack in one hex. False if the flight goes no further."""
        state, hex, raiders = self.state, self.wake[-1], self.force
        power = cap_strength(state, patrol, hex, jammed=any(unit.type == "EW" for unit in raiders))
        against, last = self._anti_air(hex), self._is_last_chance(station, patrol)
        question = Intercepting(names(patrol), names(raiders), hex, power, against, last)
        if not (yield from agrees(other(self.side), question)):
            # Hex by hex, this would trace an unseen carrier's aircraft to its deck.
            if self.audience == ALL:
                news = f"The patrol over {station} let the flight in {hex} come on."
                yield from tell(other(self.side), Announced(news))
            return True
        self.engaged.append(station)
        state.politics.shots_fired |= self.side == NATO
        yield from self._report()
        column = column_for(state.pack.charts.cap_odds, power, against)
        odds = f"{power} to {against} ({state.pack.charts.cap_odds[column]})"
        escorted = any(unit.name in self.flight.fighters for unit in raiders)
        own_result, result = yield from fight(state, f"CAP in {hex}", patrol, raiders, column, odds)
        if escorted:
            yield from lose_steps(state, patrol, own_result.steps)
            for unit in patrol if own_result.returns else ():
                unit.duty = "cap-over"
        yield from lose_steps(state, raiders, result.steps)
        self.driven_off = result.returns
        if result.returns or not self.force:
            return False
        strike = self.flight.strike
        if strike and self.striking and not surviving(state, (shot.unit for shot in strike.shots)):
            return False
        return not (self.striking and (yield from agrees(self.side, Aborting(names(self.force)))))

    def _turn_back(self) -> Flow[None]:
        """Past half its allowance, a flight must find a base with what is left, or be lost (8.4)."""
        state, flight, here = self.state, self.flight, self.wake[-1]
        flown = len(self.wake) - 1
        if self.force:
            yield from tell(ALL, Announced(f"{', '.join(names(self.force))} turned back from {here}."))
        if 2 * flown <= flight.allowance:
            if self.force and not self.driven_off:
                # Only an "r" takes a flight straight home. One that gives up must fly back past any other patrol.
                self.striking = False
                if (yield from self._follow(self.wake[-2::-1])):
                    yield from self._report()
            return
        left = flight.allowance - flown
        for unit in self.force:
            bases = [flight.start] if unit.carrier else airfields_for(state, [unit])
            bases = [hex for hex in nearest_first(state, here, bases) if state.distance(here, hex) <= left]
            bases.sort(key=lambda hex: hex != flight.start)
            if not bases:
                yield from destroy(state, unit, "lost, with no base in reach")
            elif not unit.carrier:
                unit.hex = yield from pick_hex(self.side, f"{unit.name} must land.", bases)
                yield from tell(ALL, Announced(f"{unit.name} landed at {state.board.label(unit.hex)}."))

    def _land(self, hex: str) -> None:
        for unit in self.force:
            if not unit.carrier:
                unit.hex = hex
