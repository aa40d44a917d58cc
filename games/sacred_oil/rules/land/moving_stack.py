"""Works out where a moving unit and its support may step, and at what cost (5, 6, 12)."""

from collections.abc import Iterable
from functools import cached_property

from games.kit.errors import Illegal
from games.kit.paths import Reach, Steps, reach, toward
from games.sacred_oil.geography import BARRED, MP, Edge, points
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.movement_points import (
    BASIC,
    HEXES_WHEN_CUT,
    effort_of,
    fuel_at_hand,
    has_fuel,
    points_left,
)
from games.sacred_oil.rules.land.stacking import LIMIT, has_room
from games.sacred_oil.rules.land.supply import delay_at, is_out_of_supply
from games.sacred_oil.rules.land.zones import Battlefield, contamination_zone, is_alpine
from games.sacred_oil.rules.theatre.bases import bridge_name, garrisons_against, is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import BASES, TERRITORY, box_is_open, closed_to, commitment
from games.sacred_oil.state import Effort, Mode, State, Unit

ASSAULT_COSTS = {"standard": 4, "column": 2, "single-echelon": 6, "march": 4, "disengagement": 6, "off-map": 8}
_BASE_COSTS = (4, 2)
_BAD_WEATHER_ZONE_COST = 2


class MovingStack:
    def __init__(
        self, state: State, units: list[Unit], mode: Mode | None = None, *, rail: bool = False, reacting: bool = False
    ) -> None:
        """Prepare a move. With `reacting` it is in the enemy's phase, so the stack can neither tire nor attack."""
        self.state, self.geo, self.units, self.leader = state, state.geo, units, units[0]
        self.counter, self.field = state.counter(self.leader), Battlefield.of(state, self.leader)
        self.mode, self.rail, self.reacting = mode or self.leader.mode, rail, reacting
        self.efforts = [Effort(unit.at) if reacting else effort_of(state, unit, self.field) for unit in units]
        self.effort, self.start = self.efforts[0], self.leader.at
        self.closed = closed_to(state, self.counter.nation)
        self.leg = stores.is_leg(state, self.leader)
        on_wheels = self.mode == "road" and not self.leg
        self.column = 1 if on_wheels else 2 if is_alpine(state, self.leader) and self.mode != "road" else 0
        slowdowns = (self.leg, self.effort.slowed, state.bad_weather and self.mode != "road")
        self.factor = 1 << sum(slowdowns)
        self.gassed = contamination_zone(state)
        self._room: dict[str, bool] = {}
        self._surcharges: dict[str, int | None] = {}
        """What entering a hex from any ordinary neighbour costs beyond the terrain, or None if it is barred."""
        self._priced: dict[bool, dict[str, list[tuple[str, int]]]] = {False: {}, True: {}}

    @property
    def left(self) -> int:
        return points_left(self.state, self.units, self.efforts)

    def assault_cost(self, kind: str) -> int:
        return ASSAULT_COSTS[kind] * MP * (2 if self.leg else 1)

    @cached_property
    def why_no_attack(self) -> Illegal | None:
        name, state = self.leader.name, self.state
        if not self.counter.combat:
            return Illegal(f"{name} is a support unit, and cannot attack", "9")
        if self.reacting:
            return Illegal("a unit that moves in the enemy's phase cannot attack", "9.18.2")
        if self.mode != "tactical":
            return Illegal(f"{name} cannot attack in {self.mode.title()} Mode", "5.3", f'Write "mode {name} tactical".')
        if is_out_of_supply(state, self.leader, self.effort.supply) and not stores.has_ammunition(state, self.leader):
            return Illegal(f"{name} is Out of Supply, and cannot attack", "13.11.2")
        return None

    @cached_property
    def most_hexes(self) -> int:
        """Return the limit in hexes that an interdicted supply head sets on a unit without fuel (29.17)."""
        if not self.effort.interdicted:
            return BARRED
        if not stores.is_detailed(self.state):
            return 3
        paid = self.effort.hexes > HEXES_WHEN_CUT
        return BARRED if paid or fuel_at_hand(self.state, self.leader, self.effort) else HEXES_WHEN_CUT

    def has_fuel(self, cost: int, hexes: int) -> bool:
        return has_fuel(self.state, self.leader, self.effort, cost, hexes)

    def require_range(self, cost: int, hexes: int) -> None:
        """Raise `Illegal` if an interdicted supply head keeps the stack from going so far (29.17)."""
        if self.effort.hexes + hexes > self.most_hexes:
            raise Illegal(f"with its supply head interdicted it can move {self.most_hexes} hexes", "29.17.2")
        if self.effort.interdicted and not self.has_fuel(cost, hexes):
            raise Illegal("with its supply head interdicted, it has too little fuel to go so far", "29.17.3")

    @cached_property
    def crowded(self) -> set[str]:
        """Return the hexes next to a friendly unit that is in an enemy zone (6.2)."""
        names = {unit.name for unit in self.units}
        stacks = ((site, stack) for site, stack in self.field.friends.items() if site in self.field.zones)
        engaged = [site for site, stack in stacks if any(unit.name not in names for unit in stack)]
        return {there for site in engaged for there in self.geo.grid.neighbours(site)}

    @cached_property
    def _special_hexes(self) -> set[str]:
        """Return the hexes in which more than the terrain matters."""
        field, garrisons = self.field, garrisons_against(self.state, self.field.side)
        occupied = {*field.enemies, *field.friends, *garrisons}
        return occupied.union(field.zones, field.broken, self.crowded, self.gassed, self.effort.balked)

    def must_attack_in(self, site: str) -> bool:
        return self.field.is_exposed(site, self.units)

    def obstacle(self, here: str, there: str) -> Illegal | None:
        """Return the reason why the stack cannot take one step, or None if it can."""
        geo, field = self.geo, self.field
        if here not in geo.grid or there not in geo.grid:
            if barred := self._off_map_obstacle(here, there):
                return barred
        elif (edge := geo.edges(here).get(there)) is None:
            return Illegal(f"no ground unit can go from {here} to {there}", "5.1")
        elif edge.costs[self.column] >= BARRED:
            return Illegal(f"the hexside between {here} and {there} is alpine", "33")
        elif self.rail and (barred := self._rail_obstacle(here, edge)):
            return barred
        if is_garrisoned_against(self.state, there, field.side) and there not in field.enemies:
            return Illegal(
                f"{geo.label(there)} is a garrisoned base", "32.4", f'Take it with "attack {there} with ...".'
            )
        if there in field.enemies and there not in geo.boxes:
            return Illegal(f"{there} holds an enemy unit", "5.1")
        if geo.nation.get(there) in self.closed and not self._is_guest_at(there):
            return Illegal(
                f"{there} is in {self.state.pack.nations[geo.nation[there]].name}, which is closed", "40.2.1"
            )
        if not self._has_room(there):
            return Illegal(f"{there} would be overstacked", "7", LIMIT)
        return self._zone_obstacle(here, there)

    def _has_room(self, site: str) -> bool:
        """Tell whether the stack fits in a hex. It always fits by itself, so only a hex with friends needs counting."""
        if site not in self._room:
            friends = self.field.friends.get(site)
            self._room[site] = not friends or has_room(self.state, site, self.units, self.mode, self.rail, friends)
        return self._room[site]

    def _is_guest_at(self, site: str) -> bool:
        """Tell whether the stack is support units using a base of a supporting country (40.4.3)."""
        host = commitment(self.state, self.geo.nation[site], self.field.side)
        return site in self.geo.bases and host >= BASES and not self.counter.combat

    def _zone_obstacle(self, here: str, there: str) -> Illegal | None:
        if self.reacting and there in self.field.broken and not self.field.holders(there, self.units):
            return Illegal(f"{there} is in a breakthrough zone", "9.18.2")
        if there in self.effort.balked and self.mode == self.leader.mode:
            return Illegal(f"{there} has proved to be in an enemy zone of control that it cannot enter", "6.1")
        if not self.must_attack_in(there):
            return None
        if barred := self.why_no_attack:
            return Illegal(
                f"entering {there}, in an enemy zone of control, means attacking; but {barred.reason}", "6.1"
            )
        if not all(map(self.field.is_hostile, self.field.exerting(there))):
            return Illegal(f"{there} is in the zone of control of a unit that you are not at war with", "40.3")
        if here == self.start and self.field.is_exposed(here, self.units) and not self.effort.free:
            return Illegal("a unit that slips away behind a river cannot step into another enemy zone", "6.2")
        return None

    def _rail_obstacle(self, here: str, edge: Edge) -> Illegal | None:
        if not edge.rail or (edge.river and bridge_name(here, edge.to) in self.state.damaged):
            return Illegal(f"no railway runs from {here} to {edge.to}", "5.6")
        country = self.geo.nation.get(edge.to, "")
        if country != self.counter.nation and commitment(self.state, country, self.field.side) < TERRITORY:
            return Illegal(f"the railway in {edge.to} belongs to a country that does not lend it to you", "5.6")
        return None

    def _off_map_obstacle(self, here: str, there: str) -> Illegal | None:
        geo = self.geo
        if self._link(here, there) in (None, "sea_lane") or (there in geo.boxes and geo.boxes[there].sea):
            return Illegal(f"no land connection joins {here} and {there}", "5.1.1")
        if self.counter.kind in ("railroad", "supply-head"):
            return Illegal(f"{self.leader.name} can move only on the map", "16")
        if self.effort.interdicted:
            return Illegal("a unit that draws on an interdicted supply head cannot move off the map", "29.17.2")
        if there in geo.boxes and not box_is_open(self.state, self.counter.nation, there):
            return Illegal(f"{there} is closed to {self.leader.name}", "40.2.1")
        return None

    def _link(self, here: str, there: str) -> str | None:
        return next((kind for site, kind in self.geo.links.get(here, ()) if site == there), None)

    def terrain_cost(self, here: str, there: str) -> int:
        edge = self.geo.edges(here)[there]
        down = edge.river and bridge_name(here, there) in self.state.damaged
        gas = 1 if there not in self.gassed else 2 if self.counter.alliance == "pact" else 3
        return (edge.unbridged if down else edge.costs)[self.column] * self.factor * gas

    def price(self, here: str, there: str) -> int:
        """Return the cost of a step that nothing bars."""
        state, charts, cost = self.state, self.state.pack.charts, delay_at(self.state, here, self.units)
        if here not in self.geo.grid or there not in self.geo.grid:
            kind, by_road = self._link(here, there), self.mode == "road"
            costs = (0, 0) if kind == "entry" else _BASE_COSTS if kind == "base" else charts.link_costs[kind or ""]
            cost += costs[by_road] * MP * (2 if self.leg and not by_road else 1)
        elif self.rail:
            cost += state.geo.costs["rail"][1]
        else:
            cost += self.terrain_cost(here, there) + self.fatigue_cost()
        if there in self.field.zones:
            cost += (_BAD_WEATHER_ZONE_COST if state.bad_weather else charts.zone_cost) * MP
        if there in self.field.broken and not self.reacting:
            cost += charts.breakthrough_cost * MP
        return cost + charts.congestion_cost * MP * (there in self.crowded)

    def fatigue_cost(self) -> int:
        """Return what fatigue adds to each hex (5.4.2)."""
        return max(unit.fatigue for unit in self.units) * MP

    @cached_property
    def _slow_to_leave(self) -> set[str]:
        """Return the hexes whose own circumstances, rather than their neighbours', affect the steps from them."""
        state = self.state
        bridges = (site for name in state.damaged if name.startswith("bridge") for site in name.split()[1:])
        delays = (*state.fallout, *(marker.site for marker in state.interdictions))
        return {self.start, *self.field.zones, *self.geo.links, *delays, *bridges}

    def _steps_in_full(self, here: str, off_map: bool) -> list[tuple[str, int]]:
        if here in self.field.zones and here != self.start:
            return []
        geo, steps, unusual = self.geo, [], here in self._slow_to_leave
        special, nation, closed = self._special_hexes, geo.nation, self.closed
        extra = self.fatigue_cost() + (delay_at(self.state, here) if unusual else 0)
        for there, edge in geo.edges(here).items() if here in geo.grid else ():
            if (self.rail and not edge.rail) or (nation.get(there) in closed and there not in geo.bases):
                continue
            is_special = there in special or nation.get(there) in closed
            if self.rail or edge.alpine or (unusual and (edge.river or is_special)) or there in self.gassed:
                if self.obstacle(here, there) is None:
                    steps.append((there, self.price(here, there)))
            elif is_special:
                cost = edge.costs[self.column] * self.factor
                if there not in self._surcharges:
                    self._surcharges[there] = None if self.obstacle(here, there) else self.price(here, there) - cost
                if (surcharge := self._surcharges[there]) is not None:
                    steps.append((there, cost + surcharge))
            else:
                steps.append((there, edge.costs[self.column] * self.factor + extra))
        links = geo.links.get(here, ()) if off_map else ()
        return steps + [(there, self.price(here, there)) for there, _ in links if self.obstacle(here, there) is None]

    def steps(self, *, off_map: bool) -> Steps:
        """Return the steps from each site. Those that the position affects are priced once for the stack."""
        plain, priced = self.geo.plain_steps(self.column, self.factor, self.fatigue_cost()), self._priced[off_map]
        troubled, borders, rail = self._slow_to_leave, self.geo.beside_countries(self.closed), self.rail
        is_clear, edges = self._special_hexes.isdisjoint, self.geo.edges

        def steps_from(here: str) -> Iterable[tuple[str, int]]:
            if not (rail or here in troubled or here in borders) and is_clear(edges(here)):
                return plain[here]
            if here not in priced:
                priced[here] = self._steps_in_full(here, off_map)
            return priced[here]

        return steps_from

    def reach(self, limit: int, start: str | None = None, goal: str | None = None, *, off_map: bool = False) -> Reach:
        """Search as `paths.reach` does. A view keeps its searches, and reuses one that passed the goal."""
        start = start or self.start
        off_map = off_map or start not in self.geo.grid or (goal is not None and goal not in self.geo.grid)
        movers = ((unit.name, unit.at, unit.mode, unit.fatigue) for unit in self.units)
        key = ("searches", start, off_map, self.mode, self.rail, self.reacting, *movers)
        made: dict[tuple[int, str | None], Reach] = self.state.cached(key, dict)
        for (_, its_goal), found in made.items() if goal else ():
            if its_goal in (None, goal) and found.cost.get(goal or "", BARRED) <= limit:
                return found
        if (limit, goal) not in made:
            steps = self.steps(off_map=off_map)
            direct = self._direct(start, steps, limit, goal) if goal and not off_map else None
            made[limit, goal] = direct or reach(start, steps, limit, goal)
        return made[limit, goal]

    def _direct(self, start: str, steps: Steps, limit: int, goal: str) -> Reach | None:
        """Search only the hexes from which the goal may yet be reached as cheaply. Return None if that fails."""
        costs, axial = self.geo.costs, self.geo.grid.axial
        overland = min(each[self.column] for name, each in costs.items() if name != "rail")
        cheapest = costs["rail"][1] if self.rail else overland * self.factor + self.fatigue_cost()
        goal_q, goal_r = axial[goal]

        def least(site: str) -> int:
            q, r = axial[site]
            return (abs(q - goal_q) + abs(r - goal_r) + abs(q + r - goal_q - goal_r)) // 2 * cheapest

        found = toward(start, steps, limit, goal, least) if cheapest else None
        return found if found and goal in found.cost else None

    def why_pinned(self) -> Illegal | None:
        """Return the reason why the stack cannot leave where it is, or None if it can."""
        name, field = self.leader.name, self.field
        if self.counter.kind in ("sam", "supply-head"):
            return Illegal(f"{name} cannot move by itself", "15" if self.counter.kind == "supply-head" else "20")
        if self.mode == "hedgehog":
            return Illegal(f"{name} cannot move in Hedgehog Mode", "5.3", 'Add "by tactical" or "by road".')
        if self.effort.halted:
            return Illegal(f"{name} has been stopped, and can move no further this phase", "9.10")
        hostile = [unit for unit in field.exerting(self.start) if field.is_hostile(unit)]
        if not hostile or self.effort.free:
            return None
        behind_river = all(self.geo.edges(unit.at)[self.start].river for unit in hostile)
        if not self.effort.hexes and (field.holders(self.start, self.units) or behind_river):
            return None
        hint = f'Attack, or write "disengage {name}".' if self.effort.may_disengage else "It can only attack."
        return Illegal(f"{name} is held by an enemy zone of control", "6.1", hint)

    def route(self, waypoints: list[str], budget: int) -> tuple[list[str], int]:
        """Return the cheapest path through the waypoints, and its cost. A neighbouring waypoint is entered directly."""
        path, cost = list[str](), 0
        for goal in waypoints:
            here = path[-1] if path else self.start
            if path and here in self.field.zones:
                raise Illegal(f"{self.leader.name} must stop in {here}, in an enemy zone of control", "6.1")
            adjacent = goal in (self.geo.edges(here) if here in self.geo.grid else ()) or self._link(here, goal)
            if adjacent and len(waypoints) > 1 and self.obstacle(here, goal) is None:
                path, cost = [*path, goal], cost + self.price(here, goal)
            elif goal != here:
                found = self._search(here, goal, budget - cost, self.effort.spent + cost)
                if goal not in found.cost:
                    raise self._unreachable(here, goal, found, budget - cost)
                path, cost = path + found.path(goal), cost + found.cost[goal]
        if any(site not in self.geo.grid for site in path) and self.effort.spent + cost > BASIC:
            raise Illegal("off the map, no unit may spend more than 20 MP", "12.2.1")
        if cost > budget:
            raise Illegal(f"that path costs {points(cost)} MP, and {points(max(0, budget))} are left", "5.1")
        return path, cost

    def _search(self, here: str, goal: str, budget: int, spent: int) -> Reach:
        """Search for a path. From an entry hex it may lie through the box, within the basic allowance (12.2.1)."""
        if here in self.geo.entries:
            found = self.reach(max(min(budget, BASIC - spent), 0), here, goal, off_map=True)
            if goal in found.cost:
                return found
        return self.reach(max(budget, 0), here, goal)

    def _unreachable(self, here: str, goal: str, found: Reach, budget: int) -> Illegal:
        grid = self.geo.grid
        if goal not in grid:
            beside = [site for site, _ in self.geo.links.get(goal, ()) if site in found.cost]
        else:
            beside = [site for site in grid.neighbours(goal) if site in found.cost]
        barriers = [self.obstacle(site, goal) for site in beside]
        if barriers and all(barriers):
            assert barriers[0] is not None
            return barriers[0]
        on_map = [site for site in found.cost if site in grid and goal in grid and site != here]
        nearest = min(on_map, key=lambda site: (grid.distance(site, goal), found.cost[site]), default=None)
        reason = f"{self.leader.name} cannot reach {goal} with the {points(max(0, budget))} MP that it has left"
        return Illegal(reason, "5.1", f"It can get as near as {nearest}." if nearest else "")
