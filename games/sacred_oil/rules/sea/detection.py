"""Works out how well a fleet is known to its enemy (31.6)."""

from collections import Counter

from games.kit.sides import Side, other
from games.sacred_oil.components import FLEET_NAMES, LEADERS
from games.sacred_oil.rules.theatre.bases import has_port
from games.sacred_oil.rules.theatre.politics import in_faction
from games.sacred_oil.state import Fleet, Sector, State

SECTORS: tuple[Sector, ...] = ("core", "inner", "outer")
FULLY_KNOWN = 3


def is_task_force(fleet: Fleet) -> bool:
    """Tell whether it is a marker that stands for ships, as a convoy is too (31.14.5)."""
    return fleet.name in FLEET_NAMES[fleet.side]


def is_submarine(state: State, fleet: Fleet) -> bool:
    return not is_task_force(fleet) and state.pack.ship_types[state.pack.ships[fleet.name].type].submarine


def in_port(state: State, fleet: Fleet) -> bool:
    """Tell whether a fleet is docked at a friendly port, rather than at sea or on a beach."""
    return fleet.docked and has_port(state, fleet.at, fleet.side)


def air_owner(state: State, site: str) -> Side | None:
    """Return the side that holds air superiority over a site, if any."""
    area = state.areas.get(state.geo.zone(site)) if state.areas else None
    return area.owner if area else None


def detection(state: State, fleet: Fleet, extra: int = 0, at: str | None = None) -> int:
    """Return a fleet's detection level: that of its place, raised by enemy surveillance and air superiority."""
    chart, geo, site = state.pack.charts.detection, state.geo, at or fleet.at
    if in_port(state, fleet):
        level = chart["port"]
    elif is_submarine(state, fleet):
        level = chart["submarine"]
    else:
        level = chart["off-map" if site not in geo.grid else "open-sea" if geo.is_sea(site) else "coast"]
        level += chart["surveillance"] * (geo.zone(site) in state.factions[other(fleet.side)].naval_watch)
        level += chart["air-superiority"] * (air_owner(state, site) == other(fleet.side))
    return max(0, min(FULLY_KNOWN, level + extra))


def composition(state: State, fleet: Fleet, level: int) -> list[str]:
    """Return what a level of detection tells about a task force."""
    ships = state.ships_of(fleet)
    types = Counter(sorted(state.vessel(ship).type for ship in ships))
    if level == 0:
        return []
    if level == 1:
        return [f"{len(ships)} ships", f"types: {' '.join(types)}"]
    inside = {sector: sorted(ship.name for ship in ships if ship.sector == sector) for sector in SECTORS}
    if level == 2:
        return [
            ", ".join(f"{count} {kind}" for kind, count in types.items()),
            ", ".join(f"{len(names)} {sector}" for sector, names in inside.items()),
        ]
    return [f"{sector}: {' '.join(names)}" for sector, names in inside.items() if names]


def _flags_shown(state: State, fleet: Fleet) -> list[str]:
    """Return the flags that decide who may attack a task force: its faction's, and any with its own wars (40.3)."""
    apart = {nation for war in state.wars for nation in war}
    return sorted({LEADERS[fleet.side] if in_faction(state, f) and f not in apart else f for f in fleet.flags})


def seen_fleet(state: State, fleet: Fleet) -> Fleet:
    """Return a fleet as its enemy knows it."""
    if state.viewer not in (None, fleet.side):
        return fleet
    level, marker = detection(state, fleet), is_task_force(fleet)
    ships = sorted(fleet.ships) if level == FULLY_KNOWN or not marker else []
    known = composition(state, fleet, level) if marker else []
    flags = fleet.flags if ships else _flags_shown(state, fleet)
    seen = Fleet(fleet.name, fleet.side, fleet.at, ships, flags, fleet.docked, route=fleet.route)
    seen.detection, seen.known = level, known
    return seen
