"""Whether an air unit can take off (4.6, 12.1, 14.1, 16.1, 17.0), and where it comes down (7.5)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow
from games.kit.questions import Option
from games.kit.sides import ALL, Audience, Side
from games.second_fleet.choices import nearest_first
from games.second_fleet.damage import destroy
from games.second_fleet.events import Placed
from games.second_fleet.groups import airfields_for
from games.second_fleet.orders import Land
from games.second_fleet.policies import LandingPolicy
from games.second_fleet.routines import Routine, run
from games.second_fleet.state import SOVIET, Duty, State, Unit
from games.second_fleet.units import WARPLANES, aircraft, damage_to, face, has_trait, hex_of, is_open, names, own
from games.second_fleet.weather import is_dark, is_fiord, weather_in


def check_can_fly(state: State, unit: Unit) -> None:
    """What keeps a unit from flying at all."""
    if unit.duty:
        on_cap = unit.duty.startswith("cap")
        raise Illegal(f"{unit.name} is {'on CAP' if on_cap else 'away until tonight'}", "8.1" if on_cap else "7.0")
    if not (base := hex_of(state, unit)):
        raise Illegal(f"{unit.name} is unseen")
    weather = weather_in(state, base)
    if weather == "storm":
        raise Illegal(f"{unit.name} is grounded by a storm", "17.0")
    if unit.carrier:
        if weather == "squall" and not has_trait(state, unit, "all-weather"):
            raise Illegal(f"{unit.name} cannot leave a carrier in a squall", "17.0")
    elif damage_to(state, unit.hex, "airfield"):
        raise Illegal(f"{unit.name}'s airfield is damaged", "14.1")
    elif not is_open(state, unit.hex, unit.side, "airfield"):
        raise Illegal(f"{unit.name}'s airfield is in a country that has left the war", "25.3")


def check_can_activate(state: State, unit: Unit) -> None:
    if "no-air-activation" in state.rules.special:
        raise Illegal("in this scenario aircraft fly only strategic missions", "13.0")
    check_can_fly(state, unit)
    if not unit.carrier:
        return
    carrier = state.units[unit.carrier]
    if is_fiord(state, carrier.hex):
        raise Illegal(f"{carrier.name} cannot launch aircraft from a fiord", "4.6")
    if carrier.replenishing:
        raise Illegal(f"{carrier.name} is replenishing", "20.6")
    if is_dark(state, carrier.hex) and not has_trait(state, unit, "all-weather"):
        raise Illegal(f"{unit.name} cannot leave a carrier in darkness", "16.1")


def check_deck(state: State, launched: Sequence[Unit], most: int, what: str) -> None:
    """A damaged carrier handles only a few aircraft (12.1)."""
    for unit in launched:
        damaged = unit.carrier and state.units[unit.carrier].damaged
        if damaged and sum(each.carrier == unit.carrier for each in launched) > most:
            raise Illegal(f"{unit.carrier} is damaged, so only {most} of its air units can {what}", "12.1")


def anti_air_of(state: State, unit: Unit, hex: str) -> int:
    """Soviet fighters and bombers are a point weaker in the dark (16.1)."""
    value = face(state, unit).anti_air
    return value - (value > 1 and unit.side == SOVIET and unit.type in WARPLANES and is_dark(state, hex))


def send_away(state: State, unit: Unit, duty: Duty, zone: str = "") -> None:
    """Put a unit on the Strategic Air Display. It keeps its airfield's hex, which tells where it came from."""
    unit.duty, unit.zone = duty, zone or state.zone_of(hex_of(state, unit))


def fields_for_return(state: State, unit: Unit) -> list[str]:
    home = state.zone_of(unit.hex)
    return nearest_first(state, unit.hex, (hex for hex in airfields_for(state, [unit]) if state.zone_of(hex) == home))


class Landing(Routine[Land]):
    accepts, standing = (Land,), LandingPolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.actors(view))} may land anywhere in the zones that they came from."

    def actors(self, view: State) -> Sequence[str]:
        return names(unit for unit in aircraft(view, self.side) if unit.duty and not unit.carrier)

    def candidates(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Land([actor], hex), hex) for hex in fields_for_return(view, view.units[actor])] if actor else []

    def verify(self, state: State, order: Land) -> None:
        flight = [own(state, name) for name in order.units]
        if not set(order.units) <= set(self.actors(state)):
            raise Illegal("only land-based aircraft that are away on a mission choose where to land", "7.5")
        same_zone = all(state.zone_of(unit.hex) == state.zone_of(order.hex) for unit in flight)
        if not same_zone or order.hex not in airfields_for(state, flight):
            raise Illegal(f"{order.hex} is not an airfield with room in the zone that they came from", "7.5")

    def apply(self, state: State, order: Land) -> Event:
        for name in order.units:
            _touch_down(state.units[name], order.hex)
        return Placed(order.units, state.board.label(order.hex))

    def audience(self, state: State, order: Land) -> Audience:
        return ALL


def _touch_down(unit: Unit, hex: str) -> None:
    unit.hex, unit.duty, unit.zone = hex, "", ""


def end_missions(state: State, side: Side) -> Flow[None]:
    """The Strategic Air Mission Termination Phase (7.5). Those that can go home do so before others take the room."""
    yield from run(state, Landing(side))
    away = [unit for unit in aircraft(state, side) if unit.duty]
    for unit in sorted(away, key=lambda unit: not is_open(state, unit.hex, side, "airfield")):
        places = ([""] if state.units[unit.carrier].status == "play" else []) if unit.carrier else None
        places = fields_for_return(state, unit) if places is None else places
        if places:
            _touch_down(unit, places[0])
        else:
            yield from destroy(state, unit, "lost, with nowhere to land")
