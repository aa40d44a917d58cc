"""Runs convoys (31.14, 13.4), surveillance (31.7), and the End Phase at sea (31.13, 31.17)."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, Side, other
from games.sacred_oil.components import FLEET_NAMES
from games.sacred_oil.rules.air.strikes import Effect
from games.sacred_oil.rules.air.transport import deliver
from games.sacred_oil.rules.commands import LodgedOrder, SeaCommand, Site, option_at
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import air_owner, in_port, is_task_force
from games.sacred_oil.rules.sea.hazards import course_cost, cross_mines, plot
from games.sacred_oil.rules.sea.task_forces import can_join, own_ship, require_joiners, require_sectors, spare_name
from games.sacred_oil.rules.theatre import politics
from games.sacred_oil.rules.theatre.bases import has_port, ports
from games.sacred_oil.rules.theatre.politics import BASES, TERRITORY, closed_to, controller, country_of
from games.sacred_oil.state import Fleet, Sector, Ship, State
from games.sacred_oil.tables import d20

_LONGEST, _LIMITED, _GENERAL = 90, 3, 6
_SURVEY_RANGES = {"naval": 4, "asw": 2}


class Convoy(LodgedOrder, SeaCommand):
    name: Unit
    start: Site
    end: Site
    ships: list[Unit]
    via: list[Site] = []
    inner: list[Unit] = []
    outer: list[Unit] = []
    leave: list[Unit] = []

    syntax = (
        "convoy {name} from {start} to {end} with {ships} [via {via}] [inner {inner}] [outer {outer}] "
        "[leaving {leave} at arrival]"
    )
    help = (
        "Make or remake a convoy, under a task force marker, of ships in either port. If you fill a sector, the rest "
        "sail in the core. Ships left out go to its old first port, unless you leave them at the other."
    )
    example = "convoy TF-3 from Jubail to Bushehr with MPS-1 Perry"
    phase = "convoys"

    def _route(self, view: State, side: Side) -> list[str]:
        start = view.position(self.start)
        return [start, *plot(view, side, start, [view.position(site) for site in (*self.via, self.end)], _LONGEST)]

    def check(self, view: State, side: Side) -> Self:
        old, ends = view.fleets.get(self.name), [view.position(self.start), view.position(self.end)]
        if self.name not in FLEET_NAMES[side] or (old and not old.route):
            raise Illegal(f"{self.name} is not a convoy, or a free marker", "31.14.1", f"Use {spare_name(view, side)}.")
        if ends[0] == ends[1] or not all(has_port(view, site, side) for site in ends):
            raise Illegal("a convoy runs between two friendly ports", "31.14.1")
        for fleet in [view.fleets[own_ship(view, side, name).fleet] for name in self.ships]:
            politics.require_active(view, fleet.ships[0])
            if shut := [s for s in ends for flag in fleet.flags if country_of(view, s) in closed_to(view, flag, BASES)]:
                raise Illegal(f"the port of {view.geo.label(shut[0])} is closed to {fleet.name}", "40.4.3")
            if fleet is not old and (not fleet.docked or fleet.at not in ends):
                raise Illegal(f"{fleet.name} is not in either port", "31.14.1")
        require_joiners(view, self.ships)
        if any(name in naval.carriers_of(cargo) for cargo in view.cargoes for name in self.ships):
            raise Illegal("a ship must be unloaded before it joins a convoy", "31.14.1")
        require_distinct(self.inner + self.outer)
        if strangers := [name for name in self.inner + self.outer if name not in self.ships]:
            raise Illegal(f"{strangers[0]} is not among the convoy's ships", "31.14.1")
        if self.inner or self.outer:
            require_sectors(view, self._sectors())
        if strangers := [name for name in self.leave if name in self.ships or not old or name not in old.ships]:
            raise Illegal(f"{strangers[0]} is not a ship that leaves the convoy", "31.14.2")
        self._route(view, side)
        return self

    def _sectors(self) -> dict[str, Sector]:
        return {
            name: "outer" if name in self.outer else "inner" if name in self.inner else "core" for name in self.ships
        }

    def execute(self, state: State, side: Side) -> Flow[None]:
        route = self._route(state, side)
        if old := state.fleets.get(self.name):
            _disband(state, old, self.leave)
        convoy = Fleet(self.name, side, route[0], [], [], route=route)
        for name in self.ships:
            left = state.fleets[state.ships[name].fleet]
            naval.add_to_fleet(state, state.ships[name], convoy)
            naval.fill_sectors(state, left)
        for name, sector in self._sectors().items() if self.inner or self.outer else ():
            state.ships[name].sector = sector
        naval.fill_sectors(state, convoy)
        label = state.geo.label
        yield from tell(ALL, Prepared([self.name], f"runs as a convoy from {label(route[0])} to {label(route[-1])}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        fleet, name = view.fleets.get(actor or ""), spare_name(view, side)
        if fleet and name and fleet.docked:
            ships = [s for each in view.fleets_of(side) if each.at == fleet.at and not each.route for s in each.ships]
            ships = [ship for ship in ships if can_join(view, ship)][:15]
            ends = sorted(ports(view, side), key=lambda site: view.geo.apart(fleet.at, site))[1:4] if ships else []
            yield from (option_at(view, cls(name, fleet.at, site, ships), site) for site in ends)


def _disband(state: State, convoy: Fleet, at_arrival: list[str]) -> None:
    """Put each ship of a convoy in its starting port or, if it is named, in the other (31.14.2, 31.14.3)."""
    for ship in state.ships_of(convoy):
        site = convoy.route[-1 if ship.name in at_arrival else 0]
        naval.make_lone(state, ship, site, docked=has_port(state, site, ship.side))


class EndConvoy(LodgedOrder, SeaCommand):
    name: Unit
    port: Literal["start", "arrival"] = "start"
    others: list[Unit] = []

    syntax = "convoy {name} disband [at {port}] [except {others}]"
    help = "Disband a convoy in one of its two ports. The ships excepted go to the other."
    example = "convoy TF-3 disband at arrival"
    phase = "convoys"

    def check(self, view: State, side: Side) -> Self:
        if self.name not in view.fleets or not naval.own_fleet(view, side, self.name).route:
            raise Illegal(f"{self.name} is not a convoy", "31.14.3")
        if strangers := [name for name in self.others if name not in view.fleets[self.name].ships]:
            raise Illegal(f"{strangers[0]} is not in {self.name}", "31.14.3")
        return self

    def execute(self, state: State, side: Side) -> Flow[None]:
        convoy = state.fleets[self.name]
        _disband(state, convoy, [name for name in convoy.ships if (name in self.others) == (self.port == "start")])
        yield from tell(ALL, Prepared([self.name], "is disbanded"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls(actor)), Option(cls(actor, "arrival"))] if actor in view.fleets else []


def delivery(state: State, convoy: Fleet) -> int:
    """Return the supply points that a convoy lands (31.14.4)."""
    ends = convoy.route[0], convoy.route[-1]
    supplied = any(Supply.serving(state, flag).of_site(ends[0]).status == "general" for flag in convoy.flags)
    if not supplied or not all(has_port(state, site, convoy.side) for site in ends):
        return 0
    capacity = sum(naval.value_of(state, ship, hold) for ship in state.ships_of(convoy) for hold in ("troop", "supply"))
    share = state.tables.number("convoy", course_cost(state.changed(bad_weather=False), convoy.route))
    return capacity * share // 100 // (2 if any(f"port {site}" in state.damaged for site in ends) else 1)


def run_convoys(state: State, side: Side) -> Flow[None]:
    """Run the convoys. Each stockpiles under Detailed Supply, and otherwise makes its port a source (13.4)."""
    landed: dict[str, int] = {}
    for convoy in [fleet for fleet in state.fleets_of(side) if fleet.route]:
        for site in convoy.route:
            yield from cross_mines(state, convoy, site)
        naval.fill_sectors(state, convoy)
        if convoy.ships:
            zones = Battlefield.facing(state, convoy.flags[0]).zones
            blocked = any(site in zones and not state.geo.is_sea(site) for site in convoy.route[:-1])
            points = 0 if blocked and not stores.is_detailed(state) else delivery(state, convoy)
            landed[convoy.route[-1]] = landed.get(convoy.route[-1], 0) + points
    sources = state.factions[side].convoy_sources = {}
    for port, points in landed.items():
        if stores.is_detailed(state):
            yield from deliver(state, side, port, points)
            continue
        if points >= _LIMITED and f"port {port}" not in state.damaged:
            sources[port] = "general" if points >= _GENERAL else "limited"
        place, what = state.geo.label(port), f"a {sources[port]}" if port in sources else "no"
        yield from tell(side, Effect(f"convoys can land {points} point(s)", place))
        yield from tell(ALL, Effect(f"its convoys make it {what} supply source", place))


def _is_naval_base(state: State, fleet: Fleet) -> bool:
    base = state.geo.bases.get(fleet.at)
    return in_port(state, fleet) and (base is None or base.port == "naval-base")


def _is_replenished(state: State, ship: Ship) -> bool:
    fleet, nation = state.fleets[ship.fleet], state.vessel(ship).nation
    near = (name for each in state.fleets_near(ship.side, fleet.at) for name in each.ships)
    tenders = [row.nation for name in near if (row := state.pack.ships[name]).type in ("AFS", "TAK")]
    allied = any(each == nation or state.alliance(each) == state.alliance(nation) != "" for each in tenders)
    return allied or _is_naval_base(state, fleet)


def refit(state: State) -> Flow[None]:
    """Fill magazines, and roll to repair each damaged ship that lay idle in its own naval base (31.13, 31.17)."""
    for ship in state.ships.values():
        fleet, row, base = state.fleets[ship.fleet], state.vessel(ship), state.geo.bases.get(state.position(ship.name))
        if _is_replenished(state, ship):
            ship.missiles_halved = ship.asw_halved = ship.flak_low = False
        own = base is not None and (
            base.nation == row.nation or state.alliance(base.nation) == "nato" == state.alliance(row.nation)
        )
        idle = _is_naval_base(state, fleet) and not (ship.active or f"port {fleet.at}" in state.damaged)
        repairable = ship.damaged and row.vessels == 1 and own and idle
        if repairable and (yield from d20(f"repair of {ship.name}", ship.side)) >= 19:
            ship.damaged = False
            yield from tell(ship.side, Prepared([ship.name], "is repaired"))
        ship.active = False


def disband_in_port(state: State, fleet: Fleet) -> None:
    """Disband a task force that has ended its move in a port (31.5.5)."""
    if is_task_force(fleet) and fleet.spent and in_port(state, fleet):
        naval.disband(state, fleet)


def can_survey(state: State, side: Side, kind: str, zone: str) -> bool:
    """Tell whether a zone is near a working friendly base, and not under enemy air superiority (31.7)."""
    geo = state.geo
    near = geo.memo("bases that can survey")
    if (zone, kind) not in near:
        near[zone, kind] = [each for each in geo.bases.items() if geo.apart(zone, each[0]) <= _SURVEY_RANGES[kind]]
    for site, base in near[zone, kind] if air_owner(state, zone) != other(side) else ():
        working = (base.airfield and f"airfield {site}" not in state.damaged) or (
            base.port == "naval-base" and f"port {site}" not in state.damaged
        )
        lent = politics.commitment(state, base.nation, side) >= TERRITORY and site not in state.captured
        ours = controller(state, site) == side and (lent or state.operational.get(site) == side)
        if working and ours:
            return True
    return False


def lapse_surveillance(state: State) -> None:
    for side in SIDES:
        faction = state.factions[side]
        faction.naval_watch = [zone for zone in faction.naval_watch if can_survey(state, side, "naval", zone)]
        faction.asw_watch = [zone for zone in faction.asw_watch if can_survey(state, side, "asw", zone)]


class Survey(LodgedOrder, SeaCommand):
    kind: Literal["naval", "asw"]
    hexes: list[Hex] = []

    syntax = "survey {kind} [{hexes}]"
    help = "Put your naval or ASW surveillance markers on the megahexes of these hexes, where they stay until moved."
    example = "survey asw N3020"
    phase = "markers"

    def check(self, view: State, side: Side) -> Self:
        markers = (view.sheet.naval_markers if self.kind == "naval" else view.sheet.asw_markers).get(side, 0)
        if len(self.hexes) > markers or not markers:
            raise Illegal(f"you have {markers} {self.kind} surveillance marker(s)", "31.7")
        if view.bad_weather and view.stage != "action" and self.hexes:
            raise Illegal("surveillance cannot be placed in bad weather", "31.7")
        for site in self.hexes:
            if not can_survey(view.changed(areas={}), side, self.kind, view.geo.zone(site)):
                raise Illegal(f"{site} is not within {_SURVEY_RANGES[self.kind]} megahexes of a base of yours", "31.7")
        return self

    def execute(self, state: State, side: Side) -> Flow[None]:
        zones = list(dict.fromkeys(map(state.geo.zone, self.hexes)))
        setattr(state.factions[side], f"{self.kind}_watch", zones)
        kind = "ASW" if self.kind == "asw" else "naval"
        what = f"{kind} surveillance by the {'Soviet' if side == 'a' else 'US'} side"
        for zone in zones:
            yield from tell(ALL, Effect(what, zone))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        sites = dict.fromkeys(view.geo.zone(f.at) for f in view.fleets_of(other(side)) if f.at in view.grid)
        return [] if actor else [Option(cls(kind, [site]), site, kind) for site in sites for kind in ("naval", "asw")]
