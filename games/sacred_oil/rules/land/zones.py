"""Computes zones of control (6), breakthrough zones (9.14) and contamination zones (26.3)."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import attrgetter

from games.sacred_oil.rules.theatre.politics import at_war, closed_to, is_belligerent
from games.sacred_oil.state import State, Unit

_BEARS_ON_ZONE = attrgetter("name", "at", "mode", "no_zone", "equipment_only")
"""All of a unit that its zone of control depends on."""


def exerts_zone(state: State, unit: Unit) -> bool:
    """Tell whether a unit is a regiment or larger, in Tactical Mode on the map, and has not just retreated (6.1)."""
    able = unit.mode == "tactical" and not unit.no_zone and not unit.equipment_only
    return able and state.pack.ground[unit.name].has_zone and unit.at in state.grid.axial


def controlled_by(state: State, unit: Unit) -> tuple[str, ...]:
    """Return the hexes in a unit's zone: never into or out of a city, nor where the unit could not go."""
    geo, counter = state.geo, state.counter(unit)
    if not exerts_zone(state, unit) or unit.at in geo.cities:
        return ()
    return geo.zone_around(unit.at, closed_to(state, counter.nation), climbs=is_alpine(state, unit))


def is_alpine(state: State, unit: Unit) -> bool:
    return state.kind(unit) == "mountain" and "alpine-units" in state.options


def breakthrough_zone(state: State) -> set[str]:
    return {name for marker in state.breakthroughs for name in _broken_around(state, marker)}


def _broken_around(state: State, marker: str) -> Iterator[str]:
    geo = state.geo
    yield marker
    for there, edge in geo.edges(marker).items() if marker not in geo.cities else ():
        neutral = there in geo.nation and not is_belligerent(state, geo.nation[there])
        if not (edge.alpine or there in geo.cities or neutral):
            yield there


def contamination_zone(state: State) -> set[str]:
    return {name for marker in state.gassed for name in state.grid.within(marker, 1)}


class Battlefield:
    """Indexes friends, enemies and enemy zones for one nation's units. Build a new one when the enemy has moved."""

    def __init__(self, state: State, nation: str) -> None:
        self.state, self.nation, self.side = state, nation, state.sheet.sides[nation]
        self.friends, self.enemies = dict[str, list[Unit]](), dict[str, list[Unit]]()
        for unit in state.units.values():
            (self.friends if unit.side == self.side else self.enemies).setdefault(unit.at, []).append(unit)

    @classmethod
    def of(cls, state: State, unit: Unit) -> "Battlefield":
        return cls.facing(state, state.nation(unit))

    @classmethod
    def facing(cls, state: State, nation: str) -> "Battlefield":
        return state.cached(("field", nation), lambda: cls(state, nation))

    @cached_property
    def broken(self) -> set[str]:
        return breakthrough_zone(self.state)

    @cached_property
    def zones(self) -> Mapping[str, tuple[str, ...]]:
        """Return each hex in an enemy zone of control, with the names of the units that exert it."""
        state = self.state
        lifted = frozenset(self.broken if self.side == state.phasing else ())
        units = [(site, _BEARS_ON_ZONE(unit)) for site, stack in self.enemies.items() for unit in stack]
        key = self.nation, lifted, (*state.wars, *state.commitment.items(), *state.options, *units)
        return state.geo.zone_maps.get(key, lambda: self._find_zones(lifted))

    def _find_zones(self, lifted: frozenset[str]) -> dict[str, tuple[str, ...]]:
        state, zones = self.state, dict[str, tuple[str, ...]]()
        ground, geo, borders = state.pack.ground, state.geo, dict[str, frozenset[str] | None]()
        for site, stack in self.enemies.items():
            for unit in stack:
                counter = ground[unit.name]
                if not counter.has_zone or site in geo.cities or not exerts_zone(state, unit):
                    continue
                if (nation := counter.nation) not in borders:
                    borders[nation] = closed_to(state, nation) if self._is_bound_by(nation) else None
                if (closed := borders[nation]) is not None:
                    climbs = counter.kind == "mountain" and is_alpine(state, unit)
                    for name in geo.zone_around(site, closed, climbs=climbs):
                        if name not in lifted:
                            zones[name] = (*zones.get(name, ()), unit.name)
        return zones

    def exerting(self, site: str) -> list[Unit]:
        """Return the enemy units whose zones reach into a hex."""
        names = self.zones.get(site)
        return [unit for stack in self.enemies.values() for unit in stack if unit.name in names] if names else []

    def _is_bound_by(self, nation: str) -> bool:
        """Tell whether a nation's zones count against us. Those of a country that lets us in do not (40.3)."""
        return at_war(self.state, self.nation, nation) or nation in closed_to(self.state, self.nation)

    def is_hostile(self, unit: Unit) -> bool:
        return at_war(self.state, self.nation, self.state.nation(unit))

    def holders(self, site: str, besides: list[Unit]) -> list[Unit]:
        """Return the friendly combat units in a hex, other than some."""
        names = {unit.name for unit in besides}
        units = (unit for unit in self.friends.get(site, ()) if unit.name not in names)
        return [unit for unit in units if self.state.counter(unit).combat and not unit.equipment_only]

    def is_exposed(self, site: str, besides: list[Unit]) -> bool:
        """Tell whether a hex is in an enemy zone, with no other friendly combat unit to cover it (6.2)."""
        return site in self.zones and not self.holders(site, besides)

    def is_surrounded(self, site: str) -> bool:
        around = self.state.geo.edges(site) if site in self.state.grid else ()
        return bool(around) and all(there in self.zones or there in self.enemies for there in around)

    def is_near_enemy(self, site: str) -> bool:
        grid = self.state.grid
        return any(there in self.enemies for there in (grid.neighbours(site) if site in grid else [site]))
