"""Flies helicopters: routes, low flight, flak and enemy air superiority (30.3, 30.4)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.kit.errors import Illegal, is_allowed, require_insisting
from games.kit.flow import Flow, tell
from games.kit.paths import reach
from games.kit.sides import ALL, other
from games.kit.units import names_of
from games.sacred_oil.components import LEADERS
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.package import TurnedBack
from games.sacred_oil.rules.air.strikes import Struck
from games.sacred_oil.rules.sea.detection import air_owner
from games.sacred_oil.rules.theatre.chemical import is_grounded
from games.sacred_oil.rules.theatre.politics import AIR_SPACE, closed_to, holder
from games.sacred_oil.state import Squadron, State, Unit
from games.sacred_oil.tables import d20

_LINK_COSTS = {"entry": 0, "base": 4}
_CONNECTION, _PER_ENTRY_DISTANCE, _LOW_SURCHARGE = 30, 8, 2


class Route(NamedTuple):
    legs: list[list[str]]
    """The sites entered between one stop and the next."""
    low: set[str]
    """The hexes flown nap-of-the-earth."""
    cost: int


def plan_route(
    state: State,
    group: list[Squadron],
    stops: list[str],
    handling: int = 0,
    *,
    high: bool = False,
    low: Sequence[str] = (),
) -> Route:
    """Plan the straightest route. It is flown low in the hexes named or, by default, near the enemy (30.3)."""
    movement = min(state.aircraft(squadron).movement for squadron in group)
    sites = [state.position(site) for site in (group[0].at, *stops)]
    enemies = {unit.at for unit in state.units_of(other(group[0].side))}
    closed = closed_to(state, state.nation(group[0]), AIR_SPACE)
    legs, cost = list[list[str]](), handling
    for start, goal in pairwise(sites):
        path, length = _leg(state, start, goal, enemies, closed)
        legs, cost = [*legs, path], cost + length
    hexes = [site for leg in legs for site in leg if site in state.grid]
    if astray := [site for site in low if site not in hexes]:
        raise Illegal(f"{astray[0]} is not on the route", "30.3", f"It runs through {' '.join(hexes)}.")
    cost += _LOW_SURCHARGE * sum(site in low for site in hexes)
    overland = any(there == sites[-1] and kind != "sea_lane" for there, kind in state.geo.links.get(sites[0], ()))
    if cost > movement and not (len(sites) == 2 and cost == _CONNECTION and overland):
        raise Illegal(f"that flight takes {cost} MP, and {group[0].name} has {movement}", "30.3")
    flown_low = set(low)
    for site in () if high or low else dict.fromkeys(hexes):
        extra = _LOW_SURCHARGE * hexes.count(site)
        if enemies.intersection(state.grid.neighbours(site)) and cost + extra <= movement:
            flown_low, cost = flown_low | {site}, cost + extra
    return Route(legs, flown_low, cost)


def plan_round_trip(
    state: State,
    group: list[Squadron],
    out: list[str],
    back: list[str],
    handling: int,
    *,
    high: bool,
    low: Sequence[str],
    anyway: bool,
) -> Route:
    """Plan a flight out and back. If its owner insists, one that cannot get back has only the legs out (30.3)."""
    try:
        return plan_route(state, group, out + back, handling, high=high, low=low)
    except Illegal as error:
        if not is_allowed(plan_route, state, group, out, handling, high=high, low=low):
            raise
        cost = f"{error.reason}, so the helicopters would never get back"
        require_insisting(anyway, cost, "30.3", 'Name a nearer base with "land".')
    return plan_route(state, group, out, handling, high=high, low=low)


def _leg(state: State, start: str, goal: str, enemies: set[str], closed: frozenset[str]) -> tuple[list[str], int]:
    geo = state.geo
    if start in geo.grid and goal in geo.grid:
        line = _line(state, start, goal, enemies, closed)
        return line, len(line)

    def steps(here: str) -> Iterator[tuple[str, int]]:
        for there, kind in geo.links.get(here, ()):
            if kind == "sea_lane" or there not in geo.boxes or geo.boxes[there].owner not in closed:
                yield there, _LINK_COSTS.get(kind, _CONNECTION)
        yield from ((there, far * _PER_ENTRY_DISTANCE) for there, far in geo.approaches.get(here, ()))
        if here in geo.grid:
            yield from ((there, geo.grid.distance(here, there)) for there in (*geo.entries, goal) if there in geo.grid)

    found = reach(start, steps, goal=goal)
    if goal not in found.cost:
        raise Illegal(f"no helicopter can fly from {start} to {goal}", "30.3.1")
    path: list[str] = []
    for here, there in pairwise([start, *found.path(goal)]):
        path += _line(state, here, there, enemies, closed) if here in geo.grid and there in geo.grid else [there]
    return path, found.cost[goal]


def _line(state: State, start: str, goal: str, enemies: set[str], closed: frozenset[str]) -> list[str]:
    grid, path = state.grid, [start]
    while path[-1] != goal:
        left = grid.distance(path[-1], goal)
        nearer = [site for site in grid.neighbours(path[-1]) if grid.distance(site, goal) < left]
        nearer = [site for site in nearer if state.geo.nation.get(site) not in closed]
        if not nearer:
            raise Illegal(
                f"the straight way from {start} to {goal} is closed", "40.2.1", 'Give a way round with "via".'
            )
        path.append(min(nearer, key=lambda site: (site in enemies, len(enemies.intersection(grid.neighbours(site))))))
    return path[1:]


def lift_off(state: State, group: list[Squadron], route: Route, *, ferry: bool = False) -> Flow[bool]:
    """Take off, and return False if the weather or gas at their base keeps the helicopters down (25.3, 26.4)."""
    for squadron in group if not ferry else ():
        if (yield from is_grounded(state, squadron)):
            return False
    for squadron in group:
        squadron.used = True
        if not ferry and not air.draw_stores(state, squadron):
            yield from tell(squadron.side, TurnedBack(len(group), "for want of supply"))
            return False
    sites = [state.position(group[0].at), *(site for leg in route.legs for site in leg)]
    stormy = state.bad_weather and any(site in state.grid for site in sites)
    if stormy and (yield from d20("flying weather", group[0].side)) <= 10:
        yield from tell(group[0].side, TurnedBack(len(group), "in the bad weather"))
        return False
    return True


class Flight:
    """Tracks a group of helicopters in the air, and the flak that has had its shot at them."""

    def __init__(self, state: State, group: list[Squadron], route: Route) -> None:
        self.state, self.route = state, route
        self.keep: int | None = None
        self.asked = False
        self.names, self.enemy = names_of(group), other(group[0].side)
        self.at = state.position(group[0].at)
        self.fired: list[flak.Shot] = []
        """The shots of the flak whose range the helicopters have not left since."""

    @property
    def group(self) -> list[Squadron]:
        return air.flying(self.state, self.names)

    @property
    def steps(self) -> int:
        return sum(air.steps_of(self.state, each) for each in self.group)

    def enter(self, site: str) -> Flow[None]:
        """Enter a site. The fighters that hold an area attack helicopters as they come into it (30.4)."""
        state, zone = self.state, self.state.geo.zone(site)
        if zone != state.geo.zone(self.at) and air_owner(state, site) == self.enemy:
            nations = (state.nation(each) for each in state.squadrons_of(self.enemy) if each.area == zone)
            if any(flak.is_hostile(state, nation, self.group) for nation in (LEADERS[self.enemy], *nations)):
                yield from self._meet_fighters()
        self.at = site

    def _is_fired_on(self) -> Flow[bool]:
        """Tell whether the enemy's flak fires. He is asked once, at his first stack or base, and learns only where."""
        if self.group and not self.asked:
            self.asked, self.keep = True, (yield from flak.ask_to_fire(self.state, self.enemy, self.at))
        return self.keep is not None

    def follow(self, leg: list[str], *, spared: str = "") -> Flow[None]:
        """Fly one leg. The flak in a `spared` hex holds its fire (34.2)."""
        state, geo = self.state, self.state.geo
        for site in leg:
            yield from self.enter(site)
            near = geo.grid.within(site, int(site not in self.route.low)) if site in geo.grid else [site]
            units = [unit for unit in state.units_of(self.enemy) if unit.at in near and unit.at not in geo.boxes]
            self.fired = [shot for shot in self.fired if shot.battery.name in names_of(units)]
            hostile = site == leg[-1] and site != spared and flak.is_hostile(state, holder(state, site), self.group)
            own = flak.own_flak(state, self.enemy, site) if hostile else []
            yield from self.take_fire([unit for unit in units if unit.at != spared], own)

    def take_fire(self, units: list[Unit], own: Sequence[flak.Battery] = ()) -> Flow[None]:
        """Let each unit's flak, and a base's own, fire at each squadron, once while they stay in range (20.2)."""
        state = self.state
        if not (units or own) or not self.group or not (yield from self._is_fired_on()):
            return
        keep, foes = self.keep or 0, [u for u in units if flak.is_hostile(state, state.nation(u), self.group)]
        batteries = [flak.against_helicopters(state, unit, keep) for unit in sorted(foes, key=lambda unit: unit.name)]
        batteries += [each._replace(rating="C" if each.rating in flak.HEAVY else each.rating) for each in own]
        shots = [
            shot._replace(group=[name], label=shot.label + f"-at-{number}" * (len(self.names) > 1))
            for shot in flak.shots_at([], filter(None, batteries), {})
            for number, name in enumerate(self.names, start=1)
        ]
        shots = [shot for shot in shots if shot not in self.fired]
        at = f"the helicopters over {state.geo.label(self.at)}"
        while self.group and (shot := (yield from flak.next_shot(state, self.enemy, at, shots, keep))):
            self.fired.append(shot)
            yield from flak.shoot(state, shot.battery, air.flying(state, shot.group), {})

    def _meet_fighters(self) -> Flow[None]:
        for squadron in self.group:
            evasion, die = self.state.aircraft(squadron).evasion, (yield from d20("helicopter interception"))
            steps = self.state.tables.number("helicopter-interception", 0, die + evasion)
            yield from tell(
                ALL,
                Struck(
                    "A fighter sweep against helicopters",
                    1,
                    die,
                    evasion,
                    f"{steps} step(s) lost",
                    {"evasion": evasion},
                ),
            )
            yield from air.hit(self.state, squadron, steps, 0)
