"""Declares the orders that move a fleet (31.2), and lay or sweep mines (31.4)."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

from games.kit.errors import Illegal
from games.kit.fields import Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.air.missions import require_minable
from games.sacred_oil.rules.air.opportunities import offer_missions
from games.sacred_oil.rules.air.strikes import MOST_MINES, Effect, lay_mines
from games.sacred_oil.rules.commands import SeaCommand, Site, option_at
from games.sacred_oil.rules.land.hex_entry import Moved
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import is_submarine
from games.sacred_oil.rules.sea.hazards import POINT, batteries_over, course_cost, courses, face_hazards, leg_cost, plot
from games.sacred_oil.rules.sea.interception import asw_search, could_patrol, offer_patrols
from games.sacred_oil.rules.theatre.bases import has_port, is_garrisoned_against, ports
from games.sacred_oil.rules.theatre.politics import BASES, closed_to, country_of
from games.sacred_oil.state import Fleet, State

_PATROL = _MINE_WORK = 6


def landing_ships(state: State, fleet: Fleet) -> list[str]:
    return [ship.name for ship in state.ships_of(fleet) if "landing" in state.vessel(ship).codes]


def may_dock(view: State, fleet: Fleet, site: str) -> bool:
    """Tell whether a site is a friendly port or, for landing ships, a coast that the enemy does not hold (31.3.1)."""
    geo = view.geo
    if any(country_of(view, site) in closed_to(view, flag, BASES) for flag in fleet.flags):
        return False
    ashore = not geo.is_sea(site) if site in geo.grid else site in geo.boxes and not geo.boxes[site].sea
    held = (site in geo.grid and view.units_in(site, other(fleet.side))) or is_garrisoned_against(
        view, site, fleet.side
    )
    return has_port(view, site, fleet.side) or (ashore and not held and bool(landing_ships(view, fleet)))


def _mooring_cost(view: State, site: str) -> int:
    return int(site not in view.geo.boxes)


class Sail(SeaCommand):
    fleet: Unit
    to: Site | None = None
    via: list[Site] = []
    dock: bool = False
    lead: Unit | None = None

    syntax = "sail {fleet} [to {to}] [via {via}] [dock] [led by {lead}]"
    help = "Move a ship or task force: a point for each megahex, and one to dock or undock. `led by` meets any mines."
    example = "sail TF-1 to Bushehr dock"
    wording = "and dock|put in = dock"
    mover_field = "fleet"

    def _plan(self, view: State, side: Side) -> tuple[Fleet, list[str], int]:
        fleet = naval.free_fleet(view, side, self.fleet)
        waypoints = [view.position(site) for site in (*self.via, self.to or fleet.at) if site]
        path = plot(view, side, fleet.at, waypoints, naval.allowance(view, fleet) - fleet.spent)
        end = path[-1] if path else fleet.at
        if not path and self.dock == fleet.docked:
            raise Illegal(f"{fleet.name} is there already")
        if path:
            naval.require_whole_cargo(view, fleet.ships)
        if self.dock and not may_dock(view, fleet, end):
            raise Illegal(
                f"{fleet.name} can dock only at a friendly port or, with landing ships, on a free coast", "31.2"
            )
        if end in view.geo.entries.values():
            raise Illegal("a move cannot end in an entry box", "12.1.2")
        cost = course_cost(view, [fleet.at, *path])
        cost += _mooring_cost(view, fleet.at) * fleet.docked + _mooring_cost(view, end) * self.dock
        naval.require_points(view, fleet, cost, "31.2")
        return fleet, path, cost

    def check(self, view: State, side: Side) -> Self:
        fleet, path, _ = self._plan(view, side)
        return self.but(fleet=fleet.name, to=path[-1] if path else None, via=path[:-1])

    def describe(self, view: State, side: Side) -> Iterable[str]:
        fleet, path, cost = self._plan(view, side)
        yield f"Costs {cost} MP of the {naval.allowance(view, fleet) - fleet.spent} left."
        if mined := [site for site in path if site in view.mines.get(other(side), {})]:
            yield f"It crosses enemy mines in {', '.join(mined)}."
        if guns := dict.fromkeys(place for site in path for place in batteries_over(view, fleet, site)):
            yield f"It comes under the coastal batteries of {', '.join(guns)}."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        fleet, geo, fired = state.fleets[self.fleet], state.geo, list[str]()
        naval.spend(state, fleet, _mooring_cost(state, fleet.at) * fleet.docked)
        fleet.docked, track = False, [fleet.at]
        for step, there in enumerate([*self.via, *filter(None, [self.to])]):
            cost, new_zone = leg_cost(state, fleet.at, there), geo.zone(there) != geo.zone(fleet.at)
            if fleet.name not in state.fleets or fleet.spent + cost > naval.allowance(state, fleet):
                break
            naval.spend(state, fleet, cost)
            fleet.at, track = there, [*track, there]
            if new_zone or step == 0 or _is_dangerous(state, fleet, fired):
                track = yield from _resolve_hazards(state, fleet, track, fired, self.lead)
            if (new_zone or there == self.to) and fleet.ships and not is_submarine(state, fleet):
                yield from offer_missions(state, "sailing", fleet.name)
        yield from _report_course(state, fleet, track)
        if self.dock and fleet.name in state.fleets and fleet.at == (self.to or fleet.at):
            naval.spend(state, fleet, _mooring_cost(state, fleet.at))
            fleet.docked = True
            yield from tell(ALL, Prepared([fleet.name], f"docks at {geo.label(fleet.at)}"))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Offer one hex of each megahex within reach, each port, and for landing ships each beach that is near."""
        try:
            fleet = naval.free_fleet(view, side, actor if actor in view.fleets else "")
            naval.require_whole_cargo(view, fleet.ships)
        except Illegal:
            return
        geo, leaving = view.geo, _mooring_cost(view, fleet.at) * fleet.docked
        left = naval.allowance(view, fleet) - fleet.spent - leaving
        found = courses(view, side, fleet.at, left)
        costs = {site: cost // POINT for site, cost in found.cost.items() if site != fleet.at and left >= 0}
        stations = [next((site for site in hexes if site in costs), None) for hexes in geo.megahexes.values()]
        boxes = [box for box in geo.boxes if box in costs and box not in geo.entries.values()]
        for site in [*filter(None, stations), *boxes]:
            yield option_at(view, cls(fleet.name, site), site, str(costs[site] + leaving))
        beaches = [
            site for site, cost in costs.items() if cost <= 1 and site in geo.grid and landing_ships(view, fleet)
        ]
        for site in dict.fromkeys(ports(view, side) + beaches):
            if costs.get(site, left) < left and may_dock(view, fleet, site) and site not in geo.entries.values():
                yield option_at(view, cls(fleet.name, site, dock=True), site, "dock")


def _is_dangerous(state: State, fleet: Fleet, fired: list[str]) -> bool:
    batteries = set(batteries_over(state, fleet, fleet.at)) - set(fired)
    return bool(batteries) or fleet.at in state.mines.get(other(fleet.side), {})


def _report_course(state: State, fleet: Fleet, track: list[str]) -> Flow[None]:
    if len(track) > 1:
        hexes, label = [site for site in track if site in state.grid], state.geo.label
        yield from tell(ALL, Moved(fleet.name, fleet.side, "sails", label(track[0]), label(track[-1]), hexes))


def _resolve_hazards(
    state: State, fleet: Fleet, track: list[str], fired: list[str], lead: str | None
) -> Flow[list[str]]:
    """Resolve mines, batteries and patrols where a fleet is. Return the part of its course not yet reported."""
    geo, enemy = state.geo, other(fleet.side)
    near = [geo.zone(fleet.at), *geo.touching.get(geo.zone(fleet.at), ())]
    company = any(geo.zone(each.at) in near and could_patrol(state, each, fleet) for each in state.fleets_of(enemy))
    watched = is_submarine(state, fleet) and near[0] in state.factions[enemy].asw_watch
    if not (company or watched or _is_dangerous(state, fleet, fired)):
        return track
    yield from _report_course(state, fleet, track)
    yield from face_hazards(state, fleet, fleet.at, fired, lead)
    yield from asw_search(state, fleet)
    yield from offer_patrols(state, fleet)
    return track[-1:]


class Patrol(SeaCommand):
    fleet: Unit

    syntax = "patrol with {fleet}"
    help = "Go on patrol for 6 MP, to intercept in the enemy's phase. Any order that spends points ends the patrol."
    example = "patrol with TF-1"
    wording = "go on patrol"
    mover_field = "fleet"

    def check(self, view: State, side: Side) -> Self:
        fleet = naval.free_fleet(view, side, self.fleet)
        if fleet.docked or fleet.patrol:
            raise Illegal(f"{fleet.name} must be at sea, and not on patrol already", "31.2.2")
        naval.require_points(view, fleet, _PATROL, "31.2.2")
        return self.but(fleet=fleet.name)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        fleet = state.fleets[self.fleet]
        # A fleet that lay still must not show as having moved, or the enemy could tell that it patrols.
        fleet.spent, fleet.patrol, fleet.finished = fleet.spent + _PATROL, True, fleet.name not in state.movers
        yield from tell(side, Prepared([fleet.name], "goes on patrol"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls(actor), label="6 MP")] if actor in view.fleets else []


class Mines(SeaCommand):
    work: Literal["lay", "sweep"]
    fleet: Unit

    syntax = "{work} mines with {fleet}"
    help = "For 6 MP, a minelayer adds a level of mines to its hex, or a minesweeper clears one."
    example = "sweep mines with TF-2"
    wording = "clear > sweep; drop|sow > lay"
    mover_field = "fleet"

    def check(self, view: State, side: Side) -> Self:
        fleet, code = naval.free_fleet(view, side, self.fleet), "Ml" if self.work == "lay" else "Ms"
        rule = "31.4.1" if self.work == "lay" else "31.4.2"
        if fleet.docked or not any(code in view.vessel(ship).codes for ship in view.ships_of(fleet)):
            raise Illegal(f"that needs a ship with the {code} code, under way", rule)
        if self.work == "lay":
            require_minable(view, fleet.at, fleet.flags)
            if view.mines.get(side, {}).get(fleet.at, 0) >= MOST_MINES:
                raise Illegal("a hex holds three levels of mines at most", rule)
        elif fleet.at not in view.mines.get(other(side), {}):
            raise Illegal(f"the enemy has no mines in {fleet.at}", rule)
        naval.require_points(view, fleet, _MINE_WORK, rule)
        return self.but(fleet=fleet.name)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        fleet = state.fleets[self.fleet]
        naval.spend(state, fleet, _MINE_WORK)
        if self.work == "lay":
            yield from lay_mines(state, side, fleet.at, 1)
            return
        mines = state.mines[other(side)]
        mines[fleet.at] -= 1
        yield from tell(ALL, Effect(f"mines are swept, leaving level {mines[fleet.at]}", fleet.at))
        if not mines[fleet.at]:
            del mines[fleet.at]

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls("lay", actor)), Option(cls("sweep", actor))] if actor in view.fleets else []
