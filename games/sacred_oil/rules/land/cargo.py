"""Loads and lands ground units that go by air or by sea (13.12, 29.14, 30.6, 31.3)."""

from games.kit.errors import Illegal, require_distinct
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side
from games.kit.units import names_of
from games.sacred_oil.rules.land.hex_entry import occupy, place_units
from games.sacred_oil.rules.land.movement_points import active_unit
from games.sacred_oil.rules.land.stacking import carrying_cost, require_room
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.bases import is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import BASES, TERRITORY, box_is_open, closed_to, country_of
from games.sacred_oil.state import Effort, State, Status, Unit


class Landed(Event):
    place: str
    units: list[str] = []

    def text(self) -> str:
        return f"Put down in {self.place}: {', '.join(self.units)}." if self.units else f"Troops land in {self.place}."


def passengers(view: State, side: Side, names: list[str], site: str, by: str) -> list[Unit]:
    """Return the units named, or raise `Illegal` if any is not ready to board at the site."""
    require_distinct(names)
    units = [active_unit(view, side, name) for name in names]
    for unit in units:
        if not carrying_cost(view, unit, by) and not (by == "troop" and carrying_cost(view, unit, "supply")):
            raise Illegal(f"{unit.name} cannot be carried that way", "29.14.1")
        if unit.at != site or view.efforts[unit.name].halted:
            raise Illegal(f"{unit.name} is not waiting at {site}", "29.14.1")
        if unit.mode != "tactical" or Battlefield.of(view, unit).is_exposed(site, units):
            raise Illegal(f"{unit.name} must board in Tactical Mode, and not from an enemy zone of control", "29.14.1")
    return units


def require_ground(view: State, units: list[Unit], site: str, terrains: tuple[str, ...] = ()) -> None:
    """Raise `Illegal` unless units can be put down away from a base."""
    geo, field = view.geo, Battlefield.of(view, units[0])
    if site in geo.grid and not (geo.ground(site).landing or geo.ground(site).name in terrains):
        raise Illegal(f"troops cannot land on {geo.ground(site).name}", "29.15.1")
    if site not in geo.grid and (site not in geo.boxes or geo.boxes[site].sea or site in geo.entries.values()):
        raise Illegal(f"troops cannot land in {site}", "29.15.1")
    if (site in field.enemies and site in geo.grid) or is_garrisoned_against(view, site, field.side):
        raise Illegal(f"the enemy holds {site}", "29.15.1")
    require_access(view, units, site)


def require_access(view: State, units: list[Unit], site: str) -> None:
    for unit in units:
        counter = view.counter(unit)
        level = BASES if site in view.geo.bases and not counter.combat else TERRITORY
        shut = site in view.geo.boxes and not box_is_open(view, counter.nation, site)
        if shut or country_of(view, site) in closed_to(view, counter.nation, level):
            raise Illegal(f"{site} is closed to {unit.name}", "40.2.1")
    require_room(view, site, units, "tactical")


def set_down(state: State, units: list[Unit], site: str, supplies: list[Status], *, finished: bool) -> Flow[None]:
    if not units:
        return
    place_units(state, units, site)
    for unit, status in zip(units, supplies, strict=True):
        unit.landed_on, unit.landed_with, unit.mode = state.turn, status, "tactical"
        effort = state.efforts.setdefault(unit.name, Effort(site))
        effort.origin, effort.off_rail, effort.may_disengage, effort.halted = site, True, False, finished
        effort.hexes = 0
    yield from tell(ALL, Landed(state.geo.label(site)))
    yield from tell(units[0].side, Landed(state.geo.label(site), names_of(units)))
    for unit in units:
        yield from occupy(state, unit, site)
