"""Traces supply: its sources, paths and chains (13)."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

from games.sacred_oil.geography import BARRED, MP
from games.sacred_oil.rules.land.supply_paths import SupplyPaths
from games.sacred_oil.rules.land.zones import Battlefield, contamination_zone
from games.sacred_oil.rules.sea.detection import air_owner
from games.sacred_oil.rules.theatre.bases import garrisons_against, has_port
from games.sacred_oil.rules.theatre.politics import BASES, box_is_open, closed_to, controller, in_faction
from games.sacred_oil.state import State, Status, Unit

RANK: dict[Status, int] = {"none": 0, "limited": 1, "general": 2}
PACT_REACH, _NATO_REACH = 10, 15
"""How many movement points an independent formation can trace (13.6)."""
_BEST = RANK["general"], True
_SELF_RELIANT = ("airborne", "airmobile", "marine")
"""13.12: these trace as components or as independent formations, whichever serves them better."""
_SUPPLIERS = frozenset({"headquarters", "supply-head", "division-base", "brigade-base"})


class SupplyLine(NamedTuple):
    """Describes the best supply that can be traced."""

    status: Status = "none"
    head: str = ""
    """The Front Supply Head that it runs through."""
    allied: bool = True
    """Whether it ends at a NATO or Warsaw Pact source, rather than a country's own."""


def delay_at(state: State, site: str, units: list[Unit] | None = None) -> int:
    """Return the extra cost of leaving a site: interdiction (29.10.4) and fallout (27.5)."""
    return (interdiction_at(state, site, units) + state.fallout.get(site, 0)) * MP


def interdiction_at(state: State, site: str, units: list[Unit] | None) -> int:
    """Return the interdiction at a site. Given some units, count in a box only the markers on their group."""
    theirs = {0, *(number for unit in units or () for number in unit.pinned_by)}
    markers = (each for each in state.interdictions if each.site == site)
    return sum(each.points for each in markers if units is None or each.number in theirs)


def _distance_in(distances: dict[str, int], site: str) -> int:
    return distances.get(site, BARRED)


class Supply:
    """Traces supply for one nation's forces, in the position as it stands."""

    def __init__(self, state: State, nation: str, field: Battlefield) -> None:
        self.state, self.geo, self.nation, self.field = state, state.geo, nation, field
        self.side, self.alliance = self.field.side, state.alliance(nation)
        self._reach = _NATO_REACH if self.alliance == "nato" else PACT_REACH
        self.closed = closed_to(state, nation, BASES)
        garrisons = garrisons_against(state, self.side)
        open_zones = self.field.zones.keys() - self.field.friends.keys()
        self.blocked = frozenset((*self.field.enemies, *open_zones, *contamination_zone(state), *garrisons))
        slow = (*state.fallout, *(marker.site for marker in state.interdictions))
        self.delays = {site: delay_at(state, site) for site in slow}
        self.paths = SupplyPaths(self.geo, self.closed, self.blocked, self.delays, state.damaged)
        self.sources = self._national_sources() | self._allied_sources()
        self.suppliers = state.units_of(self.side, *_SUPPLIERS)
        places = tuple((unit.name, unit.at, unit.equipment_only) for unit in self.suppliers)
        marks = (*self.delays.items(), *self.sources.items(), *state.damaged, *state.cut_heads, *state.options)
        self._lines: dict[tuple[str, str, bool], SupplyLine] = self.geo.supply_memo(
            (nation, self.blocked, self.closed, places, marks)
        )

    @classmethod
    def of(cls, state: State, unit: Unit) -> "Supply":
        return cls.serving(state, state.nation(unit))

    @classmethod
    def serving(cls, state: State, nation: str, field: Battlefield | None = None) -> "Supply":
        keep = state.while_unchanged if state.cache is None and field is None else state.cached
        return keep(("supply", nation), lambda: cls(state, nation, field or Battlefield.facing(state, nation)))

    def _national_sources(self) -> dict[str, SupplyLine]:
        """Return the towns and boxes that supply a country outside the alliances (13.3)."""
        if self.alliance:
            return {}
        geo, field = self.geo, self.field
        towns = geo.towns_of.get(self.nation, ())
        held = [name for name in towns if controller(self.state, name) == self.side and not field.is_surrounded(name)]
        free = self._free_boxes()
        held += [name for name, box in geo.boxes.items() if box.owner == self.nation and name in free]
        return dict.fromkeys(held, SupplyLine("general", allied=False))

    def _allied_sources(self) -> dict[str, SupplyLine]:
        """Return the boxes joined by land to a supply symbol, their entry hexes, and convoys' ports (13.1 to 13.4)."""
        state = self.state
        if not (self.alliance or in_faction(state, self.nation)):
            return {}
        free, convoys = self._free_boxes(), state.factions[self.side].convoy_sources
        known: dict[Hashable, dict[str, SupplyLine]] = self.geo.memo("sources")
        if (key := (self.side, free, *convoys.items())) not in known:
            known[key] = {site: SupplyLine(status) for site, status in self._linked(free, convoys).items()}
        lines, boxes = known[key].items(), self.geo.boxes
        return {s: line for s, line in lines if s in free or (s not in boxes and controller(state, s) == self.side)}

    def _linked(self, free: frozenset[str], convoys: dict[str, Status]) -> dict[str, Status]:
        """Return the side's sources, and all that they supply through free boxes."""
        symbol, boxes = "pact" if self.side == "a" else "nato", self.geo.boxes
        found: dict[str, Status] = {name: "general" for name, box in boxes.items() if box.source == symbol}
        found |= {site: "general" for site, side in self.state.sheet.sources.items() if side == self.side}
        found = convoys | found
        waiting = [site for site in found if site in free]
        for here in waiting:
            for there, kind in self.geo.links.get(here, ()):
                status = "limited" if kind == "undeveloped" else found[here]
                is_open = kind != "sea_lane" and (there in free or there not in boxes)
                if is_open and RANK[status] > RANK[found.get(there, "none")]:
                    found[there] = status
                    waiting += [there] if there in boxes else []
        return found

    def _free_boxes(self) -> frozenset[str]:
        """Return the boxes that the nation may use, less those that only the enemy's combat units hold."""
        state, field, boxes = self.state, self.field, self.geo.boxes
        known: dict[str, frozenset[str]] = self.geo.memo(("boxes", *state.wars, *state.commitment.items()))
        if self.nation not in known:
            usable = (name for name, box in boxes.items() if box.source or box_is_open(state, self.nation, name, BASES))
            known[self.nation] = frozenset(usable)
        entered = (site for site in field.enemies if site in boxes and not field.holders(site, []))
        taken = [site for site in entered if any(state.counter(unit).combat for unit in field.enemies[site])]
        return known[self.nation].difference(taken) if taken else known[self.nation]

    def long_line(self, start: str, sources: dict[str, SupplyLine], *, roads: bool = False) -> SupplyLine:
        """Trace a line of any length."""
        found = (line for line, goals in self._by_quality(sources) if self.paths.joins(start, goals, roads=roads))
        return next(found, SupplyLine())

    def road_line(self, start: str) -> tuple[SupplyLine, list[str]]:
        """Trace a supply head's line, and return it with a path that keeps to the quickest roads."""
        for line, goals in self._by_quality(self.sources):
            distances = self.geo.distances_to(self.paths.nearest_goal(start, goals))
            if path := self.paths.path(start, goals, partial(_distance_in, distances), roads=True):
                return line, path
        return SupplyLine(), []

    def _by_quality(self, sources: dict[str, SupplyLine]) -> Iterator[tuple[SupplyLine, set[str]]]:
        """Yield each kind of line, the best first, with the hexes that give it."""
        on_map = self.geo.grid.axial
        for wanted in (SupplyLine("general"), SupplyLine("general", allied=False), SupplyLine("limited")):
            if goals := {site for site, line in sources.items() if line == wanted and site in on_map}:
                yield wanted, goals

    def of_site(self, site: str) -> SupplyLine:
        """Return the supply of an air base or a port, which may trace any distance, or of anything off the map."""
        state = self.state
        if site in state.ships:
            return SupplyLine("general")
        if site in self.geo.grid:
            if ("", site, False) not in self._lines:
                self._lines["", site, False] = self.long_line(site, self.sources)
            return self._lines["", site, False]
        base = self.geo.bases.get(site)
        line = self.sources.get(site) or self.sources.get(base.box if base else site, SupplyLine())
        if base and has_port(state, site, self.side) and f"port {site}" not in state.damaged:
            if self.alliance == "nato":
                return SupplyLine("general")
            if self.alliance == "pact" and line.status == "none" and "detailed-supply" not in state.options:
                return SupplyLine("limited")
        return line

    def of_unit(self, unit: Unit) -> SupplyLine:
        """Return a unit's supply. Transport preserves it for a turn, and light troops have Limited the next (13.12)."""
        state = self.state
        if unit.landed_on == state.turn:
            return SupplyLine(unit.landed_with)
        line = self._traced(unit)
        just_landed = unit.landed_on and unit.landed_on == state.turn - 1 and state.counter(unit).elite
        if line.status == "none" and just_landed and "detailed-supply" not in state.options:
            return line if air_owner(state, unit.at) not in (None, unit.side) else SupplyLine("limited")
        return line

    def _traced(self, unit: Unit) -> SupplyLine:
        if unit.at not in self.geo.grid:
            return self.of_site(unit.at)
        key = unit.name, unit.at, unit.independent
        if key not in self._lines:
            self._lines[key] = self.trace(unit, self.sources, self._traced)
        return self._lines[key]

    def trace(self, unit: Unit, sources: dict[str, SupplyLine], line_of: Callable[[Unit], SupplyLine]) -> SupplyLine:
        """Trace the chain from a unit to some sources (13.6 to 13.8)."""
        counter = self.state.counter(unit)
        if counter.kind == "supply-head":
            return self.long_line(unit.at, sources, roads=True)._replace(head=unit.name)
        if counter.kind == "headquarters" and self.alliance == "nato":
            return self.long_line(unit.at, sources)
        if counter.kind == "headquarters":
            return self._nearby(unit.at, 10, sources, self._of_kind("supply-head"), line_of)
        bases = self._bases_of(unit)
        if bases is None:
            return self.independent_line(unit.at, sources, line_of)
        if self.alliance == "nato":
            line = self._nearby(unit.at, 10, {}, bases, line_of)
        else:
            line = self._nearby(unit.at, 5, sources, bases + self._depots(), line_of)
        if counter.kind in _SELF_RELIANT and self._worth(line) < _BEST:
            return max(line, self.independent_line(unit.at, sources, line_of), key=self._worth)
        return line

    def reaches_stockpile(self, unit: Unit, site: str) -> bool:
        """Tell whether a unit can trace to a hex, as if that were its supply source (14.3)."""

        def line_of(each: Unit) -> SupplyLine:
            key = f"{each.name} to {site}", each.at, each.independent
            if key not in self._lines and each.at in self.geo.grid:
                self._lines[key] = self.trace(each, {site: SupplyLine("general")}, line_of)
            return self._lines.get(key, SupplyLine())

        return line_of(unit).status != "none"

    def independent_line(
        self, site: str, sources: dict[str, SupplyLine], line_of: Callable[[Unit], SupplyLine]
    ) -> SupplyLine:
        return self._nearby(site, self._reach, sources, self._depots(), line_of)

    def of_helicopter(self, site: str) -> SupplyLine:
        """Return a helicopter's supply. Away from an airfield it traces as a ground unit does."""
        geo = self.geo
        in_the_field = site in geo.grid and not (site in geo.bases and geo.bases[site].airfield)
        return self.independent_line(site, self.sources, self._traced) if in_the_field else self.of_site(site)

    def _bases_of(self, unit: Unit) -> list[Unit] | None:
        """Return the bases that a component may draw on; None for a unit that traces as an independent formation."""
        state, counter = self.state, self.state.counter(unit)
        parent = counter.row.parent
        if not parent or counter.base or unit.independent:
            return None
        own = [each for each in self.suppliers if state.counter(each).row.parent == parent]
        if self.alliance != "nato":
            return self._of_kind("division-base") if counter.row.generic and self.alliance else own
        self_reliant = counter.nation in ("US", "UK") and counter.size == "brigade"
        return None if not own or (self_reliant and "brigade-logistics" in state.options) else own

    def _of_kind(self, kind: str) -> list[Unit]:
        """Return suppliers of our alliance or, outside the alliances, of our own nation."""
        units = (unit for unit in self.suppliers if self.state.kind(unit) == kind and not unit.equipment_only)
        if self.alliance:
            return [unit for unit in units if self.state.counter(unit).alliance == self.alliance]
        return [unit for unit in units if self.state.nation(unit) == self.nation]

    def _depots(self) -> list[Unit]:
        return self._of_kind("headquarters") + self._of_kind("supply-head")

    def _nearby(
        self,
        start: str,
        limit: int,
        sources: dict[str, SupplyLine],
        depots: list[Unit],
        line_of: Callable[[Unit], SupplyLine],
    ) -> SupplyLine:
        places, best = {unit.at for unit in depots}, SupplyLine()
        for here in filter(places.union(sources).__contains__, self.paths.within(start, limit)):
            lines = [sources.get(here, best), *(line_of(unit) for unit in depots if unit.at == here)]
            best = max(best, *lines, key=self._worth)
            if self._worth(best) == _BEST:
                break
        return best

    def _worth(self, line: SupplyLine) -> tuple[int, bool]:
        return RANK[line.status], line.head not in self.state.cut_heads

    def reach_of_depots(self) -> set[str]:
        """Return the hexes in range of a source or a supplied depot, traced outwards, as a guide for the map."""
        depots = [
            unit.at for unit in self._depots() if unit.at in self.geo.grid and self._traced(unit).status != "none"
        ]
        starts = [*depots, *(site for site in self.sources if site in self.geo.grid)]
        return {name for site in starts for name in self.paths.within(site, self._reach)}


def status_of(state: State, unit: Unit) -> Status:
    return Supply.of(state, unit).of_unit(unit).status


def note_supply(state: State, unit: Unit, status: Status) -> None:
    """Update a unit's supply markers after a check, as it moves or fights (13.11)."""
    if status != "none":
        unit.fuel_marker, unit.out_of_supply = unit.fuel_marker and not unit.out_of_supply, False
    elif "detailed-supply" in state.options:
        unit.out_of_supply = True
    elif not unit.out_of_supply:
        unit.fuel_marker = True


def is_out_of_supply(state: State, unit: Unit, status: Status) -> bool:
    """Tell whether a unit is Out of Supply, rather than merely living on what it carries."""
    return status == "none" and (unit.out_of_supply or "detailed-supply" in state.options)
