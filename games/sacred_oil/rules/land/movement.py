"""The orders that move ground units (5)."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Self

from games.kit.errors import Illegal
from games.kit.fields import Formation
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.orders import Order
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.sacred_oil.geography import BARRED, MP, points
from games.sacred_oil.rules.commands import OilCommand, Site, option_at
from games.sacred_oil.rules.land.combat import Plans, assault
from games.sacred_oil.rules.land.hex_entry import walk
from games.sacred_oil.rules.land.modes import ALWAYS_ON_WHEELS, escorts_of, mode_cost, party_of, set_mode
from games.sacred_oil.rules.land.movement_points import BASIC, begin, spend, tires
from games.sacred_oil.rules.land.moving_stack import Party
from games.sacred_oil.rules.land.reactions import offer_pursuit
from games.sacred_oil.rules.land.stacking import has_room, require_room
from games.sacred_oil.state import Mode, State, Unit

Way = Literal["tactical", "road", "rail"]


class Setting(NamedTuple):
    """A party about to set out."""

    party: Party
    change: int
    """What it pays to change mode first."""

    @property
    def budget(self) -> int:
        return self.party.left - self.change


def mode_for(view: State, units: list[Unit], way: Way | None) -> Mode:
    """5.3: some support units are always in Road Mode when they move alone."""
    if view.kind(units[0]) in ALWAYS_ON_WHEELS or way in ("road", "rail"):
        return "road"
    return "tactical" if way else units[0].mode


def set_out(view: State, units: list[Unit], way: Way | None) -> Setting:
    mode = mode_for(view, units, way)
    change = mode_cost(view, units, mode)
    party = Party(view, units, mode, rail=way == "rail")
    if way == "rail" and (party.effort.off_rail or not view.geo.has(party.effort.origin, "rail")):
        raise Illegal("only a unit that begins on a railway, and has not left it, can go by rail", "5.6")
    return Setting(party, change)


def travel(state: State, names: list[str], way: Way | None, path: list[str]) -> Flow[bool]:
    """Change mode if need be, and follow a path. True if the party reached its end, and is still whole."""
    units = state.present(names)
    begin(state, units)
    try:
        party, change = set_out(state, units, way)
    except Illegal:
        state.efforts[names[0]].halted = True
        return False
    set_mode(state, units, party.mode)
    yield from spend(state, units, change)
    if any(name not in state.units for name in names):
        return False
    entered = yield from walk(state, party, path)
    yield from offer_pursuit(state, party.leader, [party.start, *entered][: len(entered)])
    return entered == path and names[0] in state.units


def attack_if_bound(state: State, names: list[str], start: str) -> Flow[None]:
    """6.1: a unit that has come into an enemy zone of control, with no friend there, attacks at once."""
    units = state.present(names)
    if not units or units[0].name != names[0] or units[0].at == start:
        return
    party = Party(state, units)
    pursuers = party.effort.may_disengage
    if party.must_attack_in(party.start) and not party.why_no_attack and not pursuers:
        kind: Literal["standard", "column"] = "standard" if party.assault_cost("standard") <= party.left else "column"
        yield from assault(state, units, min(unit.at for unit in party.field.zones[party.start]), kind, Plans())


def fatigue_warning(party: Party, cost: int) -> list[str]:
    checks = tires(party.effort, cost)
    return [f"Fatigue is rolled for at {' and '.join(map(str, checks))} MP."] if checks else []


class Move(OilCommand):
    units: list[UnitName]
    to: Site | None = None
    via: list[Site] = []
    by: Way | None = None
    deploy: bool = False
    alone: bool = False

    syntax = "move {units} [to {to}] [via {via}] [by {by}] [deploy] [alone]"
    help = (
        "Move a unit, with any support units named, by the cheapest path. `by` changes mode first, `deploy` changes "
        "to Tactical Mode at the end, and `alone` drops off its support. Entering an enemy zone means an assault."
    )
    example = "move 201MRD 40Arty to I5020 by road deploy"
    mover_field = "units"

    def _plan(self, view: State, side: Side) -> tuple[Party, list[str], int]:
        waypoints = [view.position(site) for site in (*self.via, *filter(None, [self.to]))]
        if not waypoints:
            raise Illegal("the order does not say where to", hint='Add "to HEX".')
        setting = set_out(view, party_of(view, side, self.units, alone=self.alone), self.by)
        party = setting.party
        if pinned := party.why_pinned():
            raise pinned
        deploying = view.pack.charts.mode_costs["tactical"] * MP if self.deploy and party.mode == "road" else 0
        one_step = party.counter.kind == "railroad" and not party.effort.spent and len(waypoints) == 1
        if one_step and waypoints[0] in view.geo.edges(party.start) and not party.obstacle(party.start, waypoints[0]):
            return party, waypoints, min(party.left, party.price(party.start, waypoints[0]))
        path, cost = party.route(waypoints, setting.budget - deploying)
        self._require_good_end(party, path, setting.budget - cost)
        return party, path, setting.change + cost + deploying

    def _require_good_end(self, party: Party, path: list[str], left: int) -> None:
        geo = party.geo
        if not path:
            raise Illegal(f"{party.leader.name} is there already")
        if party.effort.hexes + len(path) > party.most_hexes:
            raise Illegal(f"with its supply head interdicted it can move {party.most_hexes} hexes", "29.17.2")
        if path[-1] in geo.entries.values():
            entries = ", ".join(geo.boxes[path[-1]].entry)
            raise Illegal("a move cannot end in an entry box", "12.1.2", f"Go on to one of its hexes: {entries}.")
        if party.must_attack_in(path[-1]) and left < party.assault_cost("column"):
            raise Illegal(f"too few points would be left to attack from {path[-1]}, in an enemy zone", "6.1")
        if self.deploy:
            require_room(party.state, path[-1], party.units, "tactical")

    def check(self, view: State, side: Side) -> Self:
        party, path, _ = self._plan(view, side)
        return self.but(units=names_of(party.units), to=path[-1], via=path[:-1])

    def describe(self, view: State, side: Side) -> Iterable[str]:
        party, path, cost = self._plan(view, side)
        yield f"Costs {points(cost)} MP, making {points(party.effort.spent + cost)}."
        yield from fatigue_warning(party, cost)
        if party.must_attack_in(path[-1]):
            yield "It enters an enemy zone of control, and so makes a Standard Assault."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        start = state.units[self.units[0]].at
        yield from travel(state, self.units, self.by, [*self.via, self.to or start])
        yield from attack_if_bound(state, self.units, start)
        units = state.present(self.units)
        if self.deploy and units and units[0].mode == "road" and units[0].name in state.efforts:
            cost = state.pack.charts.mode_costs["tactical"] * MP
            if has_room(state, units[0].at, units, "tactical") and cost <= Party(state, units).left:
                set_mode(state, units, "tactical")
                yield from spend(state, units, cost)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Each hex within the basic allowance: in the unit's mode if that gets there, or else by road or rail."""
        if actor not in view.units:
            return
        names = [actor] if view.movers[:1] == [actor] else escorts_of(view, view.units[actor])
        offered: set[str] = set()
        ways: tuple[Way | None, ...] = (None, "tactical", "road", "rail")
        for way in [each for each in ways if each != mode_for(view, [view.units[actor]], None)]:
            for site, cost in destinations(view, side, names, way).items():
                if site not in offered:
                    offered.add(site)
                    yield option_at(view, cls(names, site, by=way), site, points(cost))


def destinations(view: State, side: Side, names: list[str], way: Way | None) -> dict[str, int]:
    """Where a party can end a move without tiring or, once it is past that, with the next few points."""
    try:
        setting = set_out(view, party_of(view, side, names), way)
    except Illegal:
        return {}
    party = setting.party
    if party.why_pinned():
        return {}
    limit = min(setting.budget, max(BASIC - party.effort.spent - setting.change, 6 * MP))
    off_map = party.start not in view.grid or party.start in view.geo.entries
    if off_map:
        limit = min(limit, BASIC - party.effort.spent - setting.change)
    found, spare = party.reach(limit, off_map=off_map), party.most_hexes - party.effort.hexes
    return {
        site: cost + setting.change
        for site, cost in found.cost.items()
        if site != party.start
        and site not in view.geo.entries.values()
        and (spare > BARRED // 2 or len(found.path(site)) <= spare)
        and not (party.must_attack_in(site) and cost + party.assault_cost("column") > setting.budget)
    }


class March(OilCommand):
    formation: Formation
    to: Site
    by: Way | None = None
    after: UnitName | None = None

    syntax = "march {formation} to {to} [by {by}] [after {after}]"
    help = "Move each unit of a formation as near to a hex as its basic allowance takes it, without attacking."
    example = "march 40Army to I5020 by road"

    def _members(self, view: State, side: Side) -> list[Unit]:
        units = (unit for unit in view.units_of(side) if view.counter(unit).row.formation == self.formation)
        return sorted(units, key=lambda unit: (not view.counter(unit).combat, unit.name))

    def check(self, view: State, side: Side) -> Self:
        if view.position(self.to) not in view.grid:
            raise Illegal("a formation marches to a hex of the map")
        return self

    def expand(self, view: State, side: Side) -> list[Order]:
        """The next member's move, and then the rest of the march."""
        goal = view.position(self.check(view, side).to)
        members, distances = self._members(view, side), view.geo.distances_to(goal)
        names = names_of(members)
        for unit in members[names.index(self.after) + 1 if self.after in names else 0 :]:
            if unit.name not in view.efforts or view.efforts[unit.name].begun or view.kind(unit) == "supply-head":
                continue
            party = escorts_of(view, unit)
            zones = Party(view, [unit]).field.zones
            costs = {site: n for site, n in destinations(view, side, party, self.by).items() if site not in zones}
            best = min(costs, key=lambda site: (distances.get(site, BARRED), costs[site]), default=None)
            if best and distances.get(best, BARRED) < distances.get(unit.at, BARRED):
                move = Move(party, best, by=self.by)
                if move.is_legal(view, side):
                    return [move, self.but(after=unit.name)]
        return []

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        formation = view.counter(view.units[actor]).row.formation if actor in view.units else ""
        goals = list(view.sheet.objectives)[:3] if formation and not view.efforts[actor or ""].begun else []
        return [Option(order) for goal in goals if (order := cls(formation, goal)).expand(view, side)]
