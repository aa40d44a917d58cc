"""Resolves chemical warfare (26)."""

from collections.abc import Iterable
from typing import Self

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.commands import LodgedOrder, Site, lodged
from games.sacred_oil.rules.land.movement_points import own_unit
from games.sacred_oil.rules.theatre.bases import airfields
from games.sacred_oil.rules.theatre.politics import at_war, enemy_nation, in_faction
from games.sacred_oil.rules.theatre.release import Request
from games.sacred_oil.state import Squadron, State
from games.sacred_oil.tables import d20

MISSILE_RANGE = 50


class Disabled(Event):
    unit: str
    die: int
    says = "{unit} rolls {die}, and is disabled by the chemicals."


class Gassed(Event):
    place: str
    says = "Missiles deliver chemicals on {place}."


def may_use_gas(state: State, nation: str) -> bool:
    if "chemicals" not in state.options:
        return False
    released = state.factions[state.sheet.sides[nation]].released.get("chemical", state.turn + 1) <= state.turn
    return nation in state.sheet.chemical_users or (released and in_faction(state, nation))


def record_gas(state: State, side: Side, sites: list[str], *, persistent: bool) -> None:
    """Record the hexes where persistent agents linger, and the towns gassed, which cost victory points (26.2)."""
    towns = state.factions[side].towns_gassed
    towns += [site for site in sites if site in state.geo.towns and site not in towns]
    state.gassed += [site for site in sites if persistent and site in state.grid and site not in state.gassed]


def is_disabled(state: State, name: str, site: str) -> Flow[bool]:
    """Roll for whether missile chemicals stop a support unit or a squadron that is about to be used (26.4)."""
    if site not in state.missile_gassed or state.sheet.sides[state.pack.nation_of(name)] != "b":
        return False
    die = yield from d20(f"chemicals at {site}", "b")
    disabled = state.tables.read("missile-chemicals", 0, die) == "disabled"
    if disabled:
        yield from tell("b", Disabled(name, die))
    return disabled


def is_grounded(state: State, squadron: Squadron) -> Flow[bool]:
    squadron.gassed = yield from is_disabled(state, squadron.name, squadron.at)
    return squadron.gassed


def require_missile_range(view: State, name: str, site: str) -> None:
    grid, start = view.grid, view.units[name].at
    if not (grid.distance(start, site) <= MISSILE_RANGE if start in grid and site in grid else start == site):
        raise Illegal(f"{name} reaches 50 hexes, or its own box", "26.4")


class Launch(LodgedOrder):
    unit: Unit
    target: Site

    syntax = "launch {unit} at {target}"
    help = "Deliver chemicals by missile, once a turn: at once in your movement phase, or else before the air battle."
    example = "launch 111Scud at I4030"
    wording = "fire|shoot; chemical|gas|missile ="
    phase = "missiles"

    def check(self, view: State, side: Side) -> Self:
        unit, site = own_unit(view, side, self.unit), view.position(self.target)
        counter = view.counter(unit)
        asked_for = view.stage != "action" and Request("chemical") in lodged(view, side, Request)
        if (
            counter.kind != "missile"
            or counter.alliance != "pact"
            or not (asked_for or may_use_gas(view, counter.nation))
        ):
            raise Illegal("that needs a Warsaw Pact missile unit, and chemical weapons released", "26.4")
        if unit.launches or any(each.unit == unit.name for each in lodged(view, side, Launch)):
            raise Illegal(f"{unit.name} makes one attack a turn", "26.4")
        require_missile_range(view, unit.name, site)
        if not at_war(view, counter.nation, enemy_nation(view, counter.nation, site)):
            raise Illegal(f"you are not at war with whoever holds {site}", "40.3")
        return self.but(target=site)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return "chemicals" in view.options and "missile" in view.pack.ground_kinds(view.scenario, side)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from self.execute(state, side) if state.stage == "action" else super().carry_out(state, side)

    def execute(self, state: State, side: Side) -> Flow[None]:
        state.units[self.unit].launches += 1
        state.missile_gassed += [] if self.target in state.missile_gassed else [self.target]
        record_gas(state, side, [self.target], persistent=False)
        yield from tell(ALL, Gassed(state.geo.label(self.target)))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor not in view.units or view.kind(view.units[actor]) != "missile":
            return []
        sites = dict.fromkeys([*airfields(view, other(side)), *(unit.at for unit in view.units_of(other(side)))])
        return [Option(cls(actor, site), site, "gas") for site in sites if site in view.grid]
