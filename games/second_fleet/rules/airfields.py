"""Decides whether an air unit can take off (4.6, 12.1, 14.1, 16.1, 17.0), and where it lands (6.0, 7.5)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.second_fleet.rules.damage import destroy
from games.second_fleet.rules.decisions import flies_missions
from games.second_fleet.rules.deferred import MinorPhase, MinorPhaseOrder, MinorPhasePolicy
from games.second_fleet.rules.events import Placed
from games.second_fleet.state import AIRCRAFT, SOVIET, WARPLANES, Duty, State, Unit

WARPLANES_PER_AIRFIELD = 4


def check_can_fly(state: State, unit: Unit) -> None:
    """Raise `Illegal` if a mission, the weather or the state of its base keeps the unit from flying."""
    if unit.duty:
        on_cap = unit.duty.startswith("cap")
        raise Illegal(f"{unit.name} is {'on CAP' if on_cap else 'away until tonight'}", "8.1" if on_cap else "7.0")
    if not (base := state.hex_of(unit)):
        raise Illegal(f"{unit.name} is unseen")
    weather = state.weather_in(base)
    if weather == "storm":
        raise Illegal(f"{unit.name} is grounded by a storm", "17.0")
    if unit.carrier:
        if weather == "squall" and not state.has_trait(unit, "all-weather"):
            raise Illegal(f"{unit.name} cannot leave a carrier in a squall", "17.0")
    elif state.damage_to(unit.hex, "airfield"):
        raise Illegal(f"{unit.name}'s airfield is damaged", "14.1")
    elif not state.is_open(unit.hex, unit.side, "airfield"):
        raise Illegal(f"{unit.name}'s airfield is in a country that has left the war", "25.3")


def check_can_activate(state: State, unit: Unit) -> None:
    if "no-air-activation" in state.rules.special:
        raise Illegal("in this scenario aircraft fly only strategic missions", "13.0")
    check_can_fly(state, unit)
    if not unit.carrier:
        return
    carrier = state.units[unit.carrier]
    if state.is_fiord(carrier.hex):
        raise Illegal(f"{carrier.name} cannot launch aircraft from a fiord", "4.6")
    if carrier.replenishing:
        raise Illegal(f"{carrier.name} is replenishing", "20.6")
    if state.is_dark(carrier.hex) and not state.has_trait(unit, "all-weather"):
        raise Illegal(f"{unit.name} cannot leave a carrier in darkness", "16.1")


def check_deck(state: State, launched: Sequence[Unit], most: int, what: str) -> None:
    """Raise `Illegal` if a damaged carrier would launch more than `most` air units (12.1)."""
    for unit in launched:
        damaged = unit.carrier and state.units[unit.carrier].damaged
        if damaged and sum(each.carrier == unit.carrier for each in launched) > most:
            raise Illegal(f"{unit.carrier} is damaged, so only {most} of its air units can {what}", "12.1")


def anti_air_of(state: State, unit: Unit, hex: str) -> int:
    """Return an air unit's Anti-Air value. Soviet INT and ATK units are a point weaker in the dark (16.1)."""
    value = state.face(unit).anti_air
    return value - (value > 1 and unit.side == SOVIET and unit.type in WARPLANES and state.is_dark(hex))


def send_away(state: State, unit: Unit, duty: Duty, zone: str = "") -> None:
    """Put a unit on the Strategic Air Display. It keeps its airfield's hex, which tells where it came from."""
    unit.duty, unit.zone = duty, zone or state.zone_of(state.hex_of(unit))


def parked(state: State, hex: str, side: Side) -> list[Unit]:
    """Return the INT and ATK units that count against an airfield's limit, including those on CAP (6.0)."""
    here = (unit for unit in state.aircraft(side) if unit.hex == hex and unit.type in WARPLANES)
    return [unit for unit in here if unit.duty in ("", "cap", "cap-over")]


def has_room(state: State, hex: str, flight: Sequence[Unit]) -> bool:
    coming = [unit.name for unit in flight if unit.type in WARPLANES]
    return not coming or len({*coming, *names_of(parked(state, hex, flight[0].side))}) <= WARPLANES_PER_AIRFIELD


def airfields_for(state: State, flight: Sequence[Unit]) -> list[str]:
    """Return every airfield that could take these aircraft, however far away."""
    homes = {home for unit in flight if (home := state.pack.fronts[unit.counter].home)}
    usable = state.open_bases(flight[0].side, "airfield")
    return [hex for hex in usable if homes <= {hex} and has_room(state, hex, flight)]


def would_strand(state: State, flight: Sequence[Unit], hex: str) -> list[Unit]:
    """Return the aircraft on missions from a zone, if landing there would leave some of them no room tonight (7.5)."""
    side, zone = flight[0].side, state.zone_of(hex)
    coming = sum(unit.type in WARPLANES and not unit.carrier and state.zone_of(unit.hex) != zone for unit in flight)
    if not coming:
        return []
    ashore = (unit for unit in state.aircraft(side) if unit.type in WARPLANES and not unit.carrier)
    based = [unit for unit in ashore if state.zone_of(unit.hex) == zone]
    room = WARPLANES_PER_AIRFIELD * sum(state.zone_of(each) == zone for each in state.open_bases(side, "airfield"))
    return [unit for unit in based if unit.zone] if len(based) + coming > room else []


def fields_for_return(state: State, unit: Unit) -> list[str]:
    home = state.zone_of(unit.hex)
    return state.nearest_first(unit.hex, (hex for hex in airfields_for(state, [unit]) if state.zone_of(hex) == home))


class Land(MinorPhaseOrder):
    units: list[UnitName]
    hex: Hex

    syntax = "land {units} at {hex}"
    help = "Choose the airfield to which aircraft return from their strategic mission tonight."
    example = "land P3/1 at 3516"
    wording = "return|recover"

    def check_early(self, view: State, side: Side) -> None:
        for name in self.units:
            view.unit_in_play(name, *AIRCRAFT, what="an air unit", rule="7.5")
        if not view.is_open(self.hex, side, "airfield"):
            raise Illegal(f"you have no airfield in {self.hex}", "7.5")

    def verify(self, state: State, side: Side) -> None:
        flight = [state.unit_in_play(name) for name in self.units]
        if not set(self.units) <= set(Landing(side).actors(state)):
            raise Illegal("only land-based aircraft that are away on a mission choose where to land", "7.5")
        same_zone = all(state.zone_of(unit.hex) == state.zone_of(self.hex) for unit in flight)
        if not same_zone or self.hex not in airfields_for(state, flight):
            raise Illegal(f"{self.hex} is not an airfield with room in the zone that they came from", "7.5")

    def apply(self, state: State, side: Side) -> Event:
        for name in self.units:
            _touch_down(state.units[name], self.hex)
        return Placed(self.units, state.board.label(self.hex))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.time_of_day == "Night" and bool(Landing(side).actors(view))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor], hex), hex) for hex in fields_for_return(view, view.units[actor])] if actor else []

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        """Offer every landing as a button, since aircraft that are away cannot be selected on the map."""
        for name in () if actor else Landing(side).actors(view):
            yield from (
                Option(option.order, label="when its mission ends") for option in super().options(view, side, name)
            )


class LandingPolicy(MinorPhasePolicy):
    syntax, example = "landing {how}", "landing none"
    help = "Each night, carry out your `land` orders. Other aircraft go home, or else to the nearest airfield."

    @classmethod
    def applies(cls, view: State) -> bool:
        return flies_missions(view)


class Landing(MinorPhase):
    accepts, standing = (Land,), LandingPolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.actors(view))} may land anywhere in the zones that they came from."

    def actors(self, view: State) -> Sequence[str]:
        return names_of(unit for unit in view.aircraft(self.side) if unit.duty and not unit.carrier)


def _touch_down(unit: Unit, hex: str) -> None:
    unit.hex, unit.duty, unit.zone = hex, "", ""


def end_missions(state: State) -> Flow[None]:
    """Play the Mission Termination Phase (7.5). Aircraft that can go home land before others take the room."""
    side = state.side
    yield from Landing.play(state)
    away = [unit for unit in state.aircraft(side) if unit.duty]
    for unit in sorted(away, key=lambda unit: not state.is_open(unit.hex, side, "airfield")):
        deck = [""] if unit.carrier and state.surviving([unit.carrier]) else []
        places = deck if unit.carrier else fields_for_return(state, unit)
        if places:
            _touch_down(unit, places[0])
        else:
            yield from destroy(state, unit, "lost, with nowhere to land")
