"""Carries troops and supply by air: transport, airdrop, resupply (29.14 to 29.16) and strategic airlift (29.24)."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Self

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.sacred_oil.components import LEADERS, MOST_AIRLIFT_SQUADRONS, airlift_name
from games.sacred_oil.geography import MP
from games.sacred_oil.rules.air import sortie
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.choices import ChoosingTarget, TakingHit, choose
from games.sacred_oil.rules.air.package import Package, require_package
from games.sacred_oil.rules.air.sortie import AimedMission
from games.sacred_oil.rules.air.strikes import Effect
from games.sacred_oil.rules.commands import NOBODY, AirCommand, Site, option_at
from games.sacred_oil.rules.land import cargo, stores
from games.sacred_oil.rules.land.combat import groups_in
from games.sacred_oil.rules.land.contact import attack_on_landing
from games.sacred_oil.rules.land.losses import lose_step_in_transit, lose_steps
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.movement_points import own_unit, spend
from games.sacred_oil.rules.land.stacking import carrying_cost
from games.sacred_oil.rules.land.supply import Supply, status_of
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.bases import airfields, has_airfield, has_port
from games.sacred_oil.rules.theatre.politics import AIR_SPACE, BASES, TERRITORY, closed_to, controller, country_of
from games.sacred_oil.state import Squadron, State, Unit
from games.sacred_oil.tables import d20
from games.sacred_oil.view import stack_rank

_DROP_COST, _PERSONNEL_DISTANCE, _MOST_ESCORTS = 5 * MP, 4, 6


def loadable(view: State, nation: str, site: str) -> int:
    """Return the supply points that a base can give up this turn, apart from its stockpile (29.16.1)."""
    line = Supply.serving(view, nation).of_site(site)
    most = {("general", True): 999, ("limited", True): 3, ("general", False): 1}.get((line.status, line.allied), 0)
    return max(0, most - view.secrets[view.sheet.sides[nation]].loaded.get(site, 0))


def require_supply_load(view: State, side: Side, nation: str, site: str, amount: int) -> None:
    most = loadable(view, nation, site) + stores.stock_in(view, side, [site])
    if not 0 <= amount <= most:
        raise Illegal(f"{view.geo.label(site)} can load {most} supply points this turn", "29.16.1")


def load_supply(state: State, side: Side, nation: str, site: str, amount: int) -> int:
    """Take up to so many supply points from a base and its stockpile, and return how many there were."""
    fresh, loaded = min(amount, loadable(state, nation, site)), state.secrets[side].loaded
    loaded[site] = loaded.get(site, 0) + fresh
    stocked = min(amount - fresh, stores.stock_in(state, side, [site]))
    stores.add_stock(state, side, site, -stocked)
    return fresh + stocked


def lose_passengers(
    state: State, units: list[Unit], steps: int, fits: Callable[[list[Unit]], bool]
) -> Flow[list[Unit]]:
    """Let their owner take steps from passengers, and more until they fit. Return the survivors (29.14.2, 30.6.1)."""
    while (units := state.present(names_of(units))) and (steps > 0 or not fits(units)):
        stoutest = max(units, key=lambda each: state.counter(each).steps - each.losses)
        name = yield from choose(TakingHit(stoutest.side, "Which unit loses a step?", names_of(units), stoutest.name))
        yield from lose_step_in_transit(state, state.units[name])
        steps -= 1
    return units


def deliver(state: State, side: Side, site: str, amount: int) -> Flow[None]:
    if amount > 0:
        stores.add_stock(state, side, site, amount)
        yield from tell(ALL, Effect(f"{amount} supply point(s) are delivered", state.geo.label(site)))


def require_depot(view: State, side: Side, nation: str, site: str) -> None:
    """Raise `Illegal` unless supply may be put down at a site (29.16.1)."""
    geo = view.geo
    in_the_open = site in geo.grid and geo.ground(site).landing and controller(view, site) == side
    safe = in_the_open and site not in Battlefield.facing(view, nation).zones
    if not (has_airfield(view, site, side) or safe or (site in geo.boxes and view.units_in(site, side))):
        raise Illegal("supply goes to a friendly airfield, to open friendly ground, or to units in a box", "29.16.1")
    if country_of(view, site) in closed_to(view, nation, BASES if site in geo.bases else TERRITORY):
        raise Illegal(f"{geo.label(site)} is in a country that is closed to your supply", "40.4.3")


def _is_runway(view: State, side: Side, site: str) -> bool:
    usable = f"airfield {site}" not in view.damaged and site not in view.fallout
    box = view.geo.boxes.get(site)
    return usable and (has_airfield(view, site, side) or (box is not None and controller(view, site) == side))


def capacity_of(state: State, names: list[str]) -> int:
    return sum(air.value_of(state, squadron, "capacity") for squadron in air.flying(state, names))


class Transport(AimedMission):
    units: list[UnitName]
    to: Site
    load: list[UnitName] = []
    supply: int = 0
    drop: bool = False
    escorts: list[UnitName] = []
    land: Site | None = None
    via: list[Site] = []

    syntax = (
        "transport [{load}] to {to} by {units} [supply {supply}] [drop] [escort {escorts}] [land {land}] [via {via}]"
    )
    help = "Fly units or supply points from the squadrons' base to another; with `drop`, by parachute to open ground."
    example = "transport 345Abn to I4131 by Il-76/1 Il-76/2 drop"
    wording = "carry|fly; paradrop|airdrop|parachute|drop > drop; supply point|supplies = supply"
    mover_field = NOBODY
    given_to = "ground"

    def check(self, view: State, side: Side) -> Self:
        site, via = view.position(self.to), [view.position(each) for each in self.via]
        require_package(view, side, "transport", site, self.units, self.escorts, None, via)
        carriers = [each for each in air.flying(view, self.units) if view.role(each) == "transport"]
        if len({each.at for each in carriers}) > 1:
            raise Illegal("squadrons that carry a load together must start at one base", "29.14.1")
        self.require_load(view, side, carriers[0].at, view.nation(carriers[0]), capacity_of(view, self.units))
        if self.land:
            air.require_landing(view, names_of(carriers), "transport", site, air.base_named(view, self.land), via)
        return self.but(to=site, via=via)

    def require_target(self, view: State, side: Side, target: str, zone: str) -> None:
        sortie.require_within(view, view.position(target), zone)
        carrier = next(each for each in air.flying(view, self.units) if view.role(each) == "transport")
        self.but(to=target).require_destination(view, side, carrier.at, view.nation(carrier))

    def require_load(self, view: State, side: Side, start: str, nation: str, capacity: int) -> None:
        units = cargo.passengers(view, side, self.load, start, "air")
        weight = self.supply + sum(carrying_cost(view, unit, "air") for unit in units)
        if not 0 < weight <= capacity:
            raise Illegal(f"the load is {weight}, and {capacity} can be carried", "29.14.1")
        if any(view.efforts[unit.name].spent or view.efforts[unit.name].origin != start for unit in units):
            raise Illegal("units must begin the phase at the aircraft's base", "29.14.1")
        if self.supply:
            require_supply_load(view, side, nation, start, self.supply)
        self.require_destination(view, side, start, nation)

    def require_destination(self, view: State, side: Side, start: str, nation: str) -> None:
        site, units = view.position(self.to), view.present(self.load)
        if site == start:
            raise Illegal("the load is there already", "29.14.1")
        if self.supply:
            require_depot(view, side, nation, site)
            if view.bad_weather and site in view.grid and (self.drop or not has_airfield(view, site, side)):
                raise Illegal("nothing is dropped in bad weather", "25.1")
        if units and self.drop:
            self._require_drop(view, units, site)
        elif units:
            if not _is_runway(view, side, site) or site in view.geo.entries.values():
                raise Illegal("troops are flown to a friendly base that is undamaged and clean", "29.14.1")
            cargo.require_access(view, units, site)

    def _require_drop(self, view: State, units: list[Unit], site: str) -> None:
        if view.bad_weather and site in view.grid:
            raise Illegal("nobody jumps in bad weather", "25.1")
        for unit in units:
            if view.kind(unit) not in ("airborne", "special-forces") or status_of(view, unit) != "general":
                raise Illegal("only airborne units and special forces in General Supply can be dropped", "29.15.1")
        cargo.require_ground(view, units, site)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        carriers = [state.squadrons[name] for name in self.units if state.pack.squadrons[name].role == "transport"]
        units, start = state.present(self.load), carriers[0].at
        supplies = {unit.name: status_of(state, unit) for unit in units}
        package = Package(side, "transport", self.to, list(self.units), list(self.escorts), via=self.via)
        units, arrived, capacity = yield from _carry(state, package, carriers, units, self)
        # Stockpiles are public: one that shrank before the interception would tell what the mission is.
        site, flown = package.site, any(each.used for each in carriers)
        supply = load_supply(state, side, state.nation(carriers[0]), start, self.supply) if flown else 0
        for unit in units:
            state.efforts[unit.name].finished = not arrived
        if arrived:
            room = capacity - sum(carrying_cost(state, unit, "air") for unit in units)
            landed = has_airfield(state, site, side) and f"airfield {site}" not in state.damaged and not self.drop
            yield from deliver(state, side, site, min(supply, room) // (1 if landed else 3))
            yield from cargo.set_down(
                state, units, site, [supplies[each.name] for each in units], finished=not self.drop
            )
            for unit in units if self.drop else ():
                yield from _jump(state, unit)
        yield from sortie.fly_home(state, package, package.strikers * arrived, self.land)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        squadron = view.squadrons.get(actor or "")
        if squadron is None or squadron.used or view.role(squadron) != "transport":
            return
        fleet = [
            e.name for e in view.squadrons_of(side) if e.at == squadron.at and air.is_able(view, e, "transport", e.at)
        ]
        fleet = [name for name in fleet if view.pack.squadrons[name].role == "transport"][:6] or [squadron.name]
        zones = [site for goal in view.sheet.objectives for site in view.grid.neighbours(goal)[::3]]
        for site in airfields(view, side):
            yield option_at(view, cls([squadron.name], site, supply=1), site, "supply")
            yield from (
                option_at(view, cls(fleet, site, [u.name]), site, u.name) for u in view.units_in(squadron.at, side)[:2]
            )
        for unit in view.units_in(squadron.at, side)[:2]:
            yield from (Option(cls(fleet, site, [unit.name], drop=True), site, "drop") for site in zones)


def _group_over_drop(state: State, side: Side, box: str) -> Flow[list[str]]:
    """Let the jumpers choose the enemy group whose flak fires, by default the weakest (29.15.2)."""
    tops = {
        max(group, key=lambda unit: stack_rank(state, unit)).name: group for group in groups_in(state, box, other(side))
    }
    if not tops:
        return []
    asking = f"Which group in {box} may fire on the drop?"
    return names_of(tops[(yield from choose(ChoosingTarget(side, asking, sorted(tops), list(tops)[-1])))])


def _carry(
    state: State, package: Package, carriers: list[Squadron], units: list[Unit], order: Transport
) -> Flow[tuple[list[Unit], bool, int]]:
    """Fly out, and return the surviving passengers, whether they arrived, and the capacity that went on."""
    before = sum(each.lost for each in carriers)
    if (yield from sortie.take_off(state, package)):
        yield from sortie.fly_to_target(state, package)
        package.site = state.position((yield from sortie.pinpoint(state, package, order)) or package.site)
        if order.drop and package.site in state.geo.boxes and package.striking(state):
            package.group = yield from _group_over_drop(state, package.side, package.site)
        yield from sortie.fly_through_flak(state, package)
    shot_down = sum(each.lost for each in carriers) - before
    names = [each.name for each in carriers if each.name in state.squadrons]
    rows = [(state.aircraft(each), each.lost) for each in carriers if each.name in names]
    afloat = sum(row.reduced_capacity if lost else row.capacity for row, lost in rows)

    def weight(load: list[Unit]) -> int:
        return sum(carrying_cost(state, unit, "air") for unit in load)

    units = yield from lose_passengers(state, units, shot_down, lambda load: weight(load) <= afloat)
    going_on = [(row, lost) for row, lost in rows if row.name in package.strikers and state.squadrons[row.name].used]
    capacity = sum(row.reduced_capacity if lost else row.capacity for row, lost in going_on)
    return units, bool(going_on) and weight(units) <= capacity, capacity


def _jump(state: State, unit: Unit) -> Flow[None]:
    """Land a parachute unit. In an enemy zone it risks a step, and must assault (29.15.2)."""
    yield from spend(state, [unit], _DROP_COST)
    if unit.name in state.units and unit.at in Battlefield.of(state, unit).zones:
        if (yield from d20(f"airdrop at {unit.at}")) <= 10:
            yield from lose_steps(state, unit, 1)
        yield from attack_on_landing(state, unit)
        state.movers = []


class Airlift(AirCommand):
    load: list[UnitName]
    to: Site | None = None
    escorts: list[UnitName] = []
    at: Site | None = None
    points: int = 0
    via: list[Site] = []

    syntax = "airlift {load} [to {to}] [escort {escorts}] [at {at}] [points {points}] [via {via}]"
    help = (
        "Fly units any distance with airlift points, or with more `points` than they need. With no destination, "
        "fly in the personnel for their equipment, `at` an airfield of your choice."
    )
    example = "airlift 1/82 to Dhahran"
    wording = "fly in|fly"
    mover_field = NOBODY
    given_to = "ground"

    def _points(self, view: State) -> int:
        needed = sum(carrying_cost(view, unit, "air" if self.to else "troop") for unit in view.present(self.load))
        return max(needed, self.points)

    def _target(self, view: State, side: Side) -> str:
        """Return the destination. Personnel land within 4 MP of their equipment, or at its port (29.24.1)."""
        if self.to:
            return view.position(self.to)
        units = [own_unit(view, side, name) for name in self.load]
        if not all(unit.equipment_only and unit.at not in view.ships for unit in units):
            raise Illegal("only equipment that has been put ashore waits for its personnel", "29.24.1", 'Add "to".')
        shared = [set(_personnel_airfields(view, unit)) for unit in units]
        if not (sites := sorted(set.intersection(*shared))):
            raise Illegal("the equipment must be within 4 MP of one undamaged, friendly airfield", "29.24.1")
        if self.at and view.position(self.at) not in sites:
            raise Illegal(f"the personnel can land only at {', '.join(map(view.geo.label, sites))}", "29.24.1")
        return view.position(self.at or sites[0])

    def check(self, view: State, side: Side) -> Self:
        require_distinct([*self.load, *self.escorts])
        faction, site = view.factions[side], self._target(view, side)
        points = min(faction.airlift - faction.airlift_used, 2 * MOST_AIRLIFT_SQUADRONS)
        via = [view.position(each) for each in self.via]
        if self.at if self.to else via:
            raise Illegal('"at" is for an airlift of personnel, and "via" for one of whole units', "29.24.1")
        if self.to:
            start = own_unit(view, side, self.load[0]).at
            closed = closed_to(view, LEADERS[side], AIR_SPACE)
            legs = pairwise(map(view.geo.zone, (start, *via, site)))
            open_air = all(here in view.geo.flights(there, closed).cost for here, there in legs)
            if (
                not _is_runway(view, side, start)
                or not open_air
                or any(view.geo.airspace.get(view.geo.zone(each)) in closed for each in via)
            ):
                raise Illegal("an airlift starts at an undamaged base, with open air space all the way", "29.14.1")
            Transport([], site, self.load).require_load(view, side, start, LEADERS[side], points)
        if not 0 < self._points(view) <= points:
            raise Illegal(f"that takes {self._points(view)} airlift points, and {points} are left", "29.24.1")
        if len(self.escorts) > _MOST_ESCORTS:
            raise Illegal("a transport mission has six escorts at most", "29.14.2")
        for squadron in [air.own_squadron(view, side, name) for name in self.escorts]:
            air.require_ready(view, squadron, "escort")
            air.require_range(view, squadron, "escort", site, via)
        air.require_stores(view, side, self.escorts)
        return self.but(via=via)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        faction, site, points = state.factions[side], self._target(state, side), self._points(state)
        units = state.present(self.load)
        supplies = {unit.name: status_of(state, unit) for unit in units}
        start = units[0].at if self.to else site
        jets = [Squadron(airlift_name(side, number + 1), side, start) for number in range((points + 1) // 2)]
        jets[-1].lost = points % 2
        state.squadrons |= {jet.name: jet for jet in jets}
        package = Package(side, "transport", site, names_of(jets), list(self.escorts), via=self.via)
        if self.to:
            order = Transport(names_of(jets), site, self.load)
            units, arrived, _ = yield from _carry(state, package, jets, units, order)
        else:
            arrived = bool((yield from sortie.fly_out(state, package)))
            units = yield from lose_passengers(
                state, units, sum(jet.lost for jet in jets) - points % 2, lambda load: True
            )
        shot_down = sum(jet.lost for jet in jets) - points % 2
        faction.airlift, faction.airlift_used = faction.airlift - shot_down, faction.airlift_used + points - shot_down
        for jet in jets:
            if state.squadrons.pop(jet.name, None) is None:
                state.secrets[side].lost.remove(jet.name)
        if arrived and self.to:
            yield from cargo.set_down(
                state, units, package.site, [supplies[unit.name] for unit in units], finished=True
            )
        for unit in units if arrived and not self.to else ():
            unit.equipment_only, unit.frozen_on = False, state.turn
            yield from tell(side, Prepared([unit.name], "is joined by its personnel"))
        yield from sortie.fly_home(state, package)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        unit, faction = view.units.get(actor or ""), view.factions[side]
        if unit is None or faction.airlift == faction.airlift_used:
            return []
        if unit.equipment_only:
            fields = _personnel_airfields(view, unit) if unit.at not in view.ships else ()
            return [option_at(view, cls([unit.name], at=site), site, "personnel") for site in fields]
        sites = airfields(view, side) if _is_runway(view, side, unit.at) else []
        return [option_at(view, cls([unit.name], site), site, "airlift") for site in sites]


def _personnel_airfields(view: State, unit: Unit) -> Iterator[str]:
    if unit.at not in view.grid:
        usable = has_port(view, unit.at, unit.side) and f"port {unit.at}" not in view.damaged
        yield from [unit.at] if usable or _is_runway(view, unit.side, unit.at) else []
    else:
        near = Supply.of(view, unit).paths.within(unit.at, _PERSONNEL_DISTANCE)
        yield from (site for site in near if _is_runway(view, unit.side, site))
