"""Plots a fleet's course (31.2), and resolves the mines (31.4.3) and coastal batteries (31.2.3) on it."""

from collections.abc import Iterator
from itertools import pairwise

from games.kit.dice import pick
from games.kit.errors import Illegal
from games.kit.flow import Flow
from games.kit.paths import Reach, reach
from games.kit.sides import Side, other
from games.sacred_oil.rules.air.choices import TakingHit, choose
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import SECTORS, detection, is_submarine, is_task_force
from games.sacred_oil.rules.theatre.politics import at_war, controller, holder
from games.sacred_oil.state import Fleet, Ship, State

POINT = 1000
"""What a movement point weighs in the search for a course. Lesser weights keep a course short and clear of mines."""
_LINKS = {"sea_lane": 5, "base": 1, "entry": 0}
_MINED = 60


def leg_cost(state: State, here: str, there: str) -> int:
    """Return the movement points of one step: a megahex, a connection, or the approach to an off-map base."""
    geo = state.geo
    if here in geo.grid and there in geo.grid:
        return (geo.zone(here) != geo.zone(there)) * (1 + state.bad_weather)
    costs = [_LINKS[kind] for site, kind in geo.links.get(here, ()) if site == there and kind in _LINKS]
    return min(costs + [far for site, far in geo.approaches.get(here, ()) if site == there])


def _is_afloat(state: State, site: str) -> bool:
    geo = state.geo
    return geo.navigable(site) if site in geo.grid else site in geo.boxes or bool(geo.bases[site].port)


def courses(state: State, side: Side, start: str, points: int, goal: str | None = None) -> Reach:
    geo, mines, weather = state.geo, state.mines.get(other(side), {}), POINT * (1 + state.bad_weather)

    known: dict[str, list[tuple[str, int]]] = geo.memo(("courses", weather, *mines))

    def steps(here: str) -> list[tuple[str, int]]:
        if here not in known:
            known[here] = list(legs(here))
        return known[here]

    def legs(here: str) -> Iterator[tuple[str, int]]:
        zone = geo.zone(here)
        for there in geo.waters(here) if here in geo.grid else ():
            yield there, 1 + (not geo.is_sea(there)) + weather * (geo.zone(there) != zone) + _MINED * (there in mines)
        linked = [site for site, kind in geo.links.get(here, ()) if kind in _LINKS]
        for there in linked + [site for site, _ in geo.approaches.get(here, ())]:
            if _is_afloat(state, there):
                yield there, 1 + POINT * leg_cost(state, here, there)

    return reach(start, steps, POINT * (points + 1) - 1, goal)


def plot(state: State, side: Side, start: str, waypoints: list[str], points: int) -> list[str]:
    path = [start]
    for goal in waypoints:
        if goal in (state.geo.waters(path[-1]) if path[-1] in state.grid else ()):
            path.append(goal)
        elif goal in (found := courses(state, side, path[-1], points, goal)).cost:
            path += found.path(goal)
        else:
            raise Illegal(f"no course by sea reaches {goal} within {points} MP", "31.2")
    return path[1:]


def course_cost(state: State, path: list[str]) -> int:
    return sum(leg_cost(state, here, there) for here, there in pairwise(path))


def cross_mines(state: State, fleet: Fleet, site: str, lead: str | None = None) -> Flow[None]:
    """Attack the ship that its owner chooses: by default the one named, a minesweeper, or the least valuable."""
    level = state.mines.get(other(fleet.side), {}).get(site, 0)
    if not level or not fleet.ships:
        return

    def sweeps(ship: Ship) -> bool:
        return "Ms" in state.vessel(ship).codes

    ship = min(
        state.ships_of(fleet), key=lambda each: (each.name != lead, not sweeps(each), naval.target_value(state, each))
    )
    if is_task_force(fleet) and ship.name != lead:
        asking = f"Which ship of {fleet.name} meets the mines in {site}?"
        ship = state.ships[(yield from choose(TakingHit(fleet.side, asking, list(fleet.ships), ship.name, fleet.name)))]
    yield from naval.attack(state, "A minefield", level * (2 if sweeps(ship) else 3), ship, None)


def batteries_over(state: State, fleet: Fleet, site: str) -> list[str]:
    geo = state.geo
    if site not in geo.grid or is_submarine(state, fleet):
        return []
    return [
        place
        for place, base in geo.bases.items()
        if base.battery and place in geo.grid and geo.grid.distance(place, site) <= base.battery_range
        if controller(state, place) == other(fleet.side) and place not in state.captured
        if f"battery {place}" not in state.damaged and any(at_war(state, holder(state, place), f) for f in fleet.flags)
    ]


def approach(state: State, fleet: Fleet, site: str, via: list[str]) -> list[str]:
    """Return the hexes by which a fleet closes on a site, which lie in its own megahex or the site's (31.2.3)."""
    if not via:
        return courses(state, fleet.side, fleet.at, 2, site).path(site)
    path, geo = plot(state, fleet.side, fleet.at, [*via, site], 2), state.geo
    if astray := [each for each in path if geo.zone(each) not in (geo.zone(fleet.at), geo.zone(site))]:
        raise Illegal(f"{astray[0]} is in neither fleet's megahex", "31.2.3")
    return path


def close_in(
    state: State, fleet: Fleet, site: str, fired: list[str], via: list[str], *, all_the_way: bool
) -> Flow[None]:
    """Sail for a hex: into its megahex (31.8.1) or, to use guns or torpedoes, into the hex itself (31.2.3).

    Each waypoint is taken off `via` as it is passed.
    """
    for there in approach(state, fleet, site, via):
        if fleet.ships and (all_the_way or state.geo.zone(fleet.at) != state.geo.zone(site)):
            fleet.at = there
            if via[:1] == [there]:
                via.pop(0)
            yield from face_hazards(state, fleet, there, fired)


def can_close(state: State, fleet: Fleet, site: str) -> bool:
    return site in courses(state, fleet.side, fleet.at, 2, site).cost


def face_hazards(state: State, fleet: Fleet, site: str, fired: list[str], lead: str | None = None) -> Flow[None]:
    """Enter a hex. Each battery fires once in a move, at a ship of the outermost sector."""
    yield from cross_mines(state, fleet, site, lead)
    for place in batteries_over(state, fleet, site):
        if place not in fired and fleet.ships:
            fired.append(place)
            ring = next(filter(None, (naval.in_sector(state, fleet, sector) for sector in reversed(SECTORS))))
            ship = ring[(yield from pick(len(ring), "the ship that a battery finds", fleet.side))]
            value, level = state.geo.bases[place].battery, detection(state, fleet, at=site)
            yield from naval.attack(state, "A coastal battery", value, ship, level)
    naval.fill_sectors(state, fleet)
