"""Sets up (22), brings in reinforcements (23), and redeploys a Front Supply Head (15.3)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import msgspec

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option, Plan
from games.kit.sides import SIDES, Side, other
from games.kit.words import listed
from games.sacred_oil.components import Components
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.commands import OilCommand, Site, UnitCommand, confirm_legal, option_at
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.formations import BreakDown, require_preparation
from games.sacred_oil.rules.land.hex_entry import place_units
from games.sacred_oil.rules.land.losses import railheads, remove
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.movement_points import own_unit
from games.sacred_oil.rules.land.stacking import has_room, require_room
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import is_task_force
from games.sacred_oil.rules.sea.sealift import has_room_aboard, take_aboard
from games.sacred_oil.rules.sea.task_forces import spare_name
from games.sacred_oil.rules.theatre.bases import airfields, has_airfield, has_port, is_garrisoned_against, is_home_base
from games.sacred_oil.rules.theatre.politics import closed_to, controller, country_of
from games.sacred_oil.state import Arrival, Effort, Faction, Fleet, Mode, Secrets, Ship, Squadron, State, Unit

_REDEPLOYMENT, _FREE_RADIUS = 6, 6
_FLOWN_IN = ("airborne", "airmobile", "special-forces")


class Arrivals(Event):
    arrived: list[str]
    delayed: list[str]

    def text(self) -> str:
        delayed = f" Delayed, with nowhere to enter: {', '.join(self.delayed)}." if self.delayed else ""
        return f"Reinforcements: {', '.join(self.arrived) or 'none'}.{delayed}"


def opening(pack: Components, scenario: str, options: list[str]) -> State:
    sheet = pack.scenarios[scenario]
    state = State(scenario=scenario, options=options).with_pack(pack)
    state.last_turn = 0 if sheet.build_up else sheet.turns
    state.wars, state.commitment = list(sheet.wars), dict(sheet.commitment)
    state.control, state.operational = dict(sheet.control), dict(sheet.operational)
    state.captured = [site for site in sheet.control if site in state.geo.bases]
    for side in SIDES:
        state.secrets[side] = Secrets()
        state.factions[side] = Faction(
            repair=sheet.repair.get(side, 0),
            airlift=sheet.airlift.get(side, 0),
            air_markers=sheet.air_markers.get(side, 0),
            pulses=dict(sheet.pulses.get(side, {})),
            income={pool: n for pool, n in sheet.replacements.items() if sheet.sides.get(pool, "a") == side},
        )
    for site, amount in sheet.stocks.items() if stores.is_detailed(state) else ():
        stores.add_stock(state, controller(state, site) or "b", site, amount)
    state.mines = {"a": dict(sheet.mines)} if sheet.mines else {}
    for row in sorted(pack.forces[scenario].values(), key=lambda row: row.name not in pack.ships):
        side = sheet.sides[pack.nation_of(row.name)]
        if row.turn and not row.card:
            state.secrets[side].due[row.name] = Arrival(row.turn, list(row.at))
        elif not row.card:
            bring_on(state, side, row.name, row.at[0])
    return state


def _marker_for(state: State, side: Side, listed_marker: str, site: str) -> str | None:
    """Return the task force that an arriving ship joins. If its marker is in use elsewhere, a spare one stands in."""
    rows = state.pack.forces[state.scenario]
    for fleet in state.fleets_of(side):
        sisters = is_task_force(fleet) and any(rows[name].task_force == listed_marker for name in fleet.ships)
        if (fleet.name == listed_marker or sisters) and fleet.at == site and not fleet.route and len(fleet.ships) < 15:
            return fleet.name
    return spare_name(state, side) if listed_marker in state.fleets else listed_marker


def bring_on(state: State, side: Side, name: str, site: str) -> None:
    row = state.pack.forces[state.scenario].get(name)
    if name in state.pack.squadrons:
        state.squadrons[name] = Squadron(name, side, site)
    elif name in state.pack.ships:
        ship, docked = Ship(name, side, name), has_port(state, site, side)
        if row and row.task_force and (marker := _marker_for(state, side, row.task_force, site)):
            naval.add_to_fleet(state, ship, state.fleets.get(marker, Fleet(marker, side, site, [], [], docked)))
        else:
            naval.make_lone(state, ship, site, docked=docked)
    else:
        unit = state.units[name] = Unit(name, side, site, losses=row.losses if row else 0)
        place_units(state, [unit], site)
        if site in state.ships:
            take_aboard(state, state.fleets[state.ships[site].fleet].ships, [name])


def _flies_in(state: State, name: str) -> bool:
    """Tell whether a counter is a standard reinforcement that may arrive at any airfield (23.2)."""
    row, counter = state.pack.forces[state.scenario].get(name), state.pack.ground.get(name)
    return bool(row and not row.card and (name in state.pack.squadrons or (counter and counter.kind in _FLOWN_IN)))


def _entries(state: State, side: Side, name: str, listed_sites: list[str]) -> Iterator[str]:
    """Yield the places listed, a listed box's bases (23.3) and, for what flies in, every airfield (23.2)."""
    geo, counter = state.geo, state.pack.ground.get(name)
    yield from listed_sites
    yield from (site for site, base in geo.bases.items() if base.box in listed_sites and name not in state.pack.ships)
    if counter and counter.kind in ("supply-head", "railroad"):
        yield from railheads(state, Unit(name, side, listed_sites[0] if listed_sites else ""))
    if _flies_in(state, name):
        fields = [site for site in airfields(state, side) if site not in listed_sites]
        yield from sorted(fields, key=lambda site: geo.apart(state.position(listed_sites[0]), site))


def can_enter(state: State, side: Side, name: str, site: str, *, is_listed: bool, mode: Mode = "tactical") -> bool:
    nation, geo = state.pack.nation_of(name), state.geo
    if site in state.pack.ships:
        ships = state.fleets[state.ships[site].fleet].ships if site in state.ships else []
        return bool(ships) and (name not in state.pack.ground or has_room_aboard(state, ships, Unit(name, side, site)))
    if name in state.pack.ships:
        return site not in geo.bases or (has_port(state, site, side) and f"port {site}" not in state.damaged)
    if site in geo.bases and (name in state.pack.squadrons or not is_listed):
        supplied = any(Supply.serving(state, n).of_site(site).status == "general" for n in _users(state, site, nation))
        sound = air.is_safe_airfield(state, site, nation) if has_airfield(state, site, side) else site not in geo.grid
        if not (supplied and sound and controller(state, site) == side):
            return False
    if name in state.pack.squadrons:
        home = is_listed or (site in geo.bases and is_home_base(state, site, nation))
        return home and air.is_base_for(state, Squadron(name, side, site), site)
    field = Battlefield.facing(state, nation)
    barred = site in geo.grid and (
        site in field.enemies or site in field.zones or is_garrisoned_against(state, site, side)
    )
    if state.pack.ground[name].kind in ("supply-head", "railroad") and controller(state, site) != side:
        return False
    welcome = is_listed or country_of(state, site) not in closed_to(state, nation)
    return not barred and welcome and has_room(state, site, [Unit(name, side, site)], mode)


def _users(state: State, site: str, nation: str) -> list[str]:
    host = state.geo.bases[site].nation
    return [nation, *[host] * (state.sheet.sides.get(host) == state.sheet.sides[nation])]


def entries_open(state: State, side: Side, name: str, sites: list[str], mode: Mode = "tactical") -> Iterator[str]:
    found = dict.fromkeys(_entries(state, side, name, sites))
    return (site for site in found if can_enter(state, side, name, site, is_listed=site in sites, mode=mode))


def reinforce(state: State, side: Side) -> Flow[None]:
    """Bring each reinforcement in at its first open entry. Its owner may move it with `place`."""
    secrets, arrived, delayed = state.secrets[side], [], []
    for name, arrival in sorted(secrets.due.items(), key=lambda item: item[0] not in state.pack.ships):
        if arrival.turn > state.turn:
            continue
        if site := next(entries_open(state, side, name, arrival.at), None):
            bring_on(state, side, name, site)
            secrets.entered[name] = secrets.due.pop(name).at
            arrived.append(f"{name} at {state.geo.label(site)}")
        else:
            delayed.append(name)
    for fleet in state.fleets_of(side):
        naval.fill_sectors(state, fleet)
    if arrived or delayed:
        yield from tell(side, Arrivals(arrived, delayed))


def held_up(view: State, side: Side) -> list[str]:
    """Return the ground units that are due to come in by land, and found no entry open in Tactical Mode."""
    due = view.secrets[side].due.items()
    waiting = (
        name for name, arrival in due if arrival.turn <= view.turn and view.pack.ships.keys().isdisjoint(arrival.at)
    )
    return [name for name in waiting if name in view.pack.ground]


def _entries_listed(view: State, side: Side, name: str) -> list[str] | None:
    """Return the entries listed for a ground or air reinforcement of this turn, or None for any other counter."""
    secrets, piece = view.secrets[side], view.units.get(name) or view.squadrons.get(name)
    if name in held_up(view, side):
        return secrets.due[name].at
    return secrets.entered.get(name) if piece and piece.at not in view.ships else None


class Place(OilCommand):
    unit: UnitName
    site: Site
    road: bool = False

    syntax = "place {unit} in|at {site} [?road by road]"
    help = "Before anything moves, bring one of this turn's reinforcements in elsewhere. Also sets a unit up."
    example = "place 1/82 in I4030"
    wording = "bring on|bring in|enter|arrive"
    opens_movement = False

    def check(self, view: State, side: Side) -> Self:
        require_preparation(view, "reinforcements", "23")
        sites, site = _entries_listed(view, side, self.unit), view.position(self.site)
        if sites is None:
            raise Illegal(f"{self.unit} is not a ground or air reinforcement of this turn", "23")
        if site not in (
            possible := list(entries_open(view, side, self.unit, sites, "road" if self.road else "tactical"))
        ):
            raise Illegal(
                f"{self.unit} cannot enter at {site}",
                "23.2",
                f"It can at {listed(possible, 'or', most=12, empty='no hex')}.",
            )
        return self.but(site=site)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.secrets[side].entered or held_up(view, side))

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if state.stage == "action" and not (yield from confirm_legal(state, side, self)):
            return
        if arrival := state.secrets[side].due.pop(self.unit, None):
            bring_on(state, side, self.unit, self.site)
            state.secrets[side].entered[self.unit], state.efforts[self.unit] = arrival.at, Effort(self.site)
        if unit := state.units.get(self.unit):
            place_units(state, [unit], self.site)
            unit.mode = "road" if self.road else "tactical"
            if effort := state.efforts.get(unit.name):
                effort.origin = self.site
        else:
            air.rebase(state, state.squadrons[self.unit], self.site)
        yield from tell(side, Prepared([self.unit], f"is placed in {state.geo.label(self.site)}"))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Offer a reinforcement's entries. One that is held up has no counter to pick, so the side is offered its."""
        for name in () if view.moving else [actor] if actor else held_up(view, side):
            sites = _entries_listed(view, side, name)
            modes: tuple[Mode, ...] = ("tactical", "road") if name in view.pack.ground else ("tactical",)
            for mode in modes if sites else ():
                for site in entries_open(view, side, name, sites or [], mode):
                    if str(order := cls(name, site, mode == "road")) not in view.secrets[side].barred:
                        yield option_at(view, order, site, "by road" if order.road else "enter")


class Delay(UnitCommand):
    syntax = "delay {unit}"
    help = "Before anything moves, put off the arrival of airborne, airmobile or special forces until next turn."
    example = "delay 1/101"
    opens_movement = False

    def check(self, view: State, side: Side) -> Self:
        require_preparation(view, "reinforcements", "23")
        unit = own_unit(view, side, self.unit)
        if unit.name not in view.secrets[side].entered or not _flies_in(view, unit.name):
            raise Illegal("only airborne, airmobile and special forces that are due this turn can be delayed", "23.2")
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return any(name in view.units and _flies_in(view, name) for name in view.secrets[side].entered)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        secrets = state.secrets[side]
        remove(state, state.units[self.unit])
        secrets.due[self.unit] = Arrival(state.turn + 1, secrets.entered.pop(self.unit))
        yield from tell(side, Prepared([self.unit], f"will arrive on turn {state.turn + 1}"))


class Deploying(Plan[State, Any]):
    """Asks where units with a free setup code go, and which deploy broken down, under the free-setup option (22)."""

    side: Side
    accepts = (Place, BreakDown)

    def prompt(self, view: State) -> str:
        names = listed(self._free(view), most=40)
        return f"Set up {names} anywhere in their own country. The rest stay put. Any unit may break down, at no cost."

    def _free(self, view: State) -> list[str]:
        forces = view.pack.forces[view.scenario]
        rows = {u.name: forces.get(u.name) or forces.get(view.counter(u).row.parent) for u in view.units_of(self.side)}
        return [name for name, row in rows.items() if row and row.free]

    def actors(self, view: State) -> Sequence[str]:
        whole = [unit.name for unit in view.units_of(self.side) if len(view.pack.parts.get(unit.name, ())) > 1]
        return list(dict.fromkeys([*self._free(view), *whole]))

    def forced(self, view: State) -> list[Place | BreakDown] | None:
        return None if self._free(view) else []

    def _after(self, view: State, earlier: Sequence[Place | BreakDown]) -> State:
        then = view.changed(units=dict(view.units))
        for order in earlier:
            unit = then.units.pop(order.unit)
            placed = (
                [msgspec.structs.replace(unit, at=order.site)] if isinstance(order, Place) else order.parts(then, unit)
            )
            then.units.update({each.name: each for each in placed})
        return then

    def options(self, view: State, actor: str | None, earlier: Sequence[Place | BreakDown]) -> Iterable[Option]:
        if actor is None or actor in [each.unit for each in earlier]:
            return []
        then, home = self._after(view, earlier), view.units[actor].at
        sites = view.grid.within(home, _FREE_RADIUS) if home in view.grid and actor in self._free(view) else ()
        places = [
            Option(Place(actor, site), site) for site in sites if is_allowed(self._require_site, then, actor, site)
        ]
        split = BreakDown(actor, at_setup=True)
        return places + [Option(split)] * split.is_legal(then, self.side)

    def check(self, view: State, order: Place | BreakDown, earlier: Sequence[Place | BreakDown]) -> Place | BreakDown:
        then = self._after(view, earlier)
        if isinstance(order, BreakDown):
            return BreakDown(order.unit, at_setup=True).check(then, self.side)
        unit, site = own_unit(then, self.side, order.unit), view.position(order.site)
        if unit.name not in self._free(then) or unit.name in [each.unit for each in earlier] or order.road:
            raise Illegal(f"{unit.name} is set up once, in Tactical Mode, and only if its setup is free", "22")
        self._require_site(then, unit.name, site)
        return Place(unit.name, site)

    def _require_site(self, view: State, name: str, site: str) -> None:
        unit, geo = view.units[name], view.geo
        at_home = country_of(view, site) == view.nation(unit) and controller(view, site) == self.side
        if not at_home or (site in geo.grid and not geo.is_land(site)) or view.units_in(site, other(self.side)):
            raise Illegal(f"{site} is not free ground in its own country", "22")
        require_room(view, site, [unit])


def _railroads_with(view: State, head: str) -> list[str]:
    return [unit.name for unit in view.stack_of(view.units[head]) if view.kind(unit) == "railroad"]


class Redeploy(OilCommand):
    head: UnitName

    leave: list[UnitName] = []

    syntax = "redeploy {head} [leave {leave}]"
    help = "Before anything moves, lift a Front Supply Head and its railroad regiments, to return in six turns."
    example = "redeploy FSH-1"
    opens_movement = False

    def check(self, view: State, side: Side) -> Self:
        require_preparation(view, "redeployments", "15.3")
        if view.counter(own_unit(view, side, self.head)).kind != "supply-head":
            raise Illegal(f"{self.head} is not a Front Supply Head", "15.3")
        if strangers := [name for name in self.leave if name not in _railroads_with(view, self.head)]:
            raise Illegal(f"{strangers[0]} is not a railroad regiment in its hex", "15.3")
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return "supply-head" in view.pack.ground_kinds(view.scenario, side)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        head = state.units[self.head]
        arrival = Arrival(state.turn + _REDEPLOYMENT, railheads(state, head) or [head.at])
        for unit in [head, *state.present(_railroads_with(state, head.name))]:
            if unit.name not in self.leave:
                remove(state, unit)
                state.secrets[side].due[unit.name] = arrival
        yield from tell(side, Prepared([head.name], f"leaves the map, to return on turn {arrival.turn}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor not in view.units or view.kind(view.units[actor]) != "supply-head":
            return []
        return [Option(cls(actor)), *(Option(cls(actor, [name])) for name in _railroads_with(view, actor))]
