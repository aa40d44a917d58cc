"""Computes squadrons' values and steps (29.6), their bases (29.1, 30.2) and their range (29.4)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal

from msgspec.structs import replace

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Audience, Side, other
from games.kit.units import find_unit
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea.detection import air_owner
from games.sacred_oil.rules.theatre import politics
from games.sacred_oil.rules.theatre.bases import has_airfield, has_port, is_home_base
from games.sacred_oil.rules.theatre.politics import AIR_SPACE, BASES, at_war, closed_to, controller, country_of
from games.sacred_oil.state import Squadron, State, Status

Mission = Literal[
    "strike", "sead", "weasel", "recon", "interdict", "mine", "naval", "support",
    "transport", "escort", "intercept", "superiority", "ferry",
]  # fmt: skip
WEATHER_BOUND = ("strike", "sead", "weasel", "recon", "interdict", "mine", "naval", "support")
_ROLES = {
    "escort": ("fighter",),
    "intercept": ("fighter",),
    "superiority": ("fighter", "aew"),
    "recon": ("recon",),
    "transport": ("transport",),
    "naval": ("fighter", "bomber", "naval", "recon"),
    "mine": ("bomber", "naval"),
}
_HELICOPTERS_A_HEX, _FIELD_BASES_WITHIN = 2, 3


class SquadronHit(Event):
    squadron: str
    side: Side
    destroyed: int
    damaged: int
    gone: bool

    def text(self) -> str:
        if self.gone:
            return f"{self.squadron} is destroyed."
        parts = [
            f"{count} {word}" for count, word in ((self.destroyed, "destroyed"), (self.damaged, "damaged")) if count
        ]
        return f"{self.squadron} has steps hit: {', '.join(parts)}."

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side and self.gone else []


def is_helicopter(state: State, squadron: Squadron) -> bool:
    return state.role(squadron) == "helicopter"


def steps_of(state: State, squadron: Squadron) -> int:
    """Return the steps that are neither destroyed nor damaged."""
    return state.aircraft(squadron).steps - squadron.lost - squadron.damaged


def value_of(state: State, squadron: Squadron, what: str, *, extended: bool = False) -> int:
    """Return attack, strike or capacity: the counter's back once a step is out, and two less at extended radius."""
    reduced = squadron.lost or squadron.damaged
    value: int = getattr(state.aircraft(squadron), f"reduced_{what}" if reduced else what)
    if steps_of(state, squadron) <= 0:
        return 0
    return max(min(value, 1), value - 2) if extended and what != "capacity" else value


def flying(state: State, names: Iterable[str]) -> list[Squadron]:
    """Return those of some squadrons that still have a step to fly with."""
    squadrons = (state.squadrons[name] for name in names if name in state.squadrons)
    return [squadron for squadron in squadrons if steps_of(state, squadron) > 0]


def hit(state: State, squadron: Squadron, destroyed: int, damaged: int, *, seen: bool = False) -> Flow[None]:
    """Apply hits to a squadron. A helicopter has no damaged steps, only lost ones (30.5)."""
    if not (destroyed or damaged) or squadron.name not in state.squadrons:
        return
    if is_helicopter(state, squadron):
        destroyed, damaged = destroyed + damaged, 0
    steps = state.aircraft(squadron).steps
    squadron.lost = min(steps, squadron.lost + destroyed)
    squadron.damaged = min(steps - squadron.lost, squadron.damaged + damaged)
    audience: Audience = ALL if seen else squadron.side
    yield from tell(audience, SquadronHit(squadron.name, squadron.side, destroyed, damaged, squadron.lost == steps))
    if squadron.lost == steps:
        del state.squadrons[squadron.name]
        state.secrets[squadron.side].lost.append(squadron.name)


def destroy(state: State, squadron: Squadron) -> Flow[None]:
    yield from hit(state, squadron, state.aircraft(squadron).steps, 0)


def rebase(state: State, squadron: Squadron, site: str) -> None:
    """Move a squadron to a base and to the end of the list: the last to arrive is the first over capacity."""
    if site != squadron.at:
        squadron.at = site
        state.squadrons[squadron.name] = state.squadrons.pop(squadron.name)


def own_squadron(view: State, side: Side, name: str) -> Squadron:
    if name not in view.pack.squadrons:
        raise Illegal(f"{name} is not a squadron")
    return find_unit(view.squadrons, name, lambda squadron: None if squadron.side == side else "is not in play")


def base_named(view: State, site: str) -> str:
    """Return the base that a name means: a ship itself, or else the place where the named thing is."""
    return site if site in view.ships else view.position(site)


def is_base_for(state: State, squadron: Squadron, site: str) -> bool:
    """Tell whether a squadron may be based at a site (29.1, 30.2)."""
    row, geo, side = state.aircraft(squadron), state.geo, squadron.side
    others = [each for each in state.squadrons_of(side) if each.at == site and each is not squadron]
    if site in state.ships:
        pad = row.role == "helicopter" and "helipad" in state.pack.ships[site].codes
        guests = any(state.aircraft(each).carrier != site for each in others)
        return state.ships[site].side == side and (row.carrier == site or (pad and not guests))
    if country_of(state, site) in closed_to(state, row.nation, BASES):
        return False
    if site in geo.boxes:
        return not geo.boxes[site].sea and _is_base_box(state, squadron, site)
    if has_airfield(state, site, side):
        return True
    open_ground = row.role == "helicopter" and site in geo.grid and geo.ground(site).landing
    free = open_ground and not state.units_in(site, other(side))
    return free and controller(state, site) == side and len(others) < _HELICOPTERS_A_HEX


def _is_base_box(state: State, squadron: Squadron, site: str) -> bool:
    nation, side = state.nation(squadron), squadron.side
    owner, alliance = state.geo.boxes[site].owner, state.alliance(nation)
    if not is_helicopter(state, squadron):
        owned = alliance in (owner, owner in state.pack.nations and state.alliance(owner))
        return bool(alliance) and (owned or (alliance == "nato" and has_port(state, site, side)))
    ours, theirs = (any(state.counter(u).combat for u in state.units_in(site, each)) for each in (side, other(side)))
    welcome = has_port(state, site, side) or controller(state, site) == side
    return politics.box_is_open(state, nation, site, BASES) and (ours or (welcome and not theirs))


def has_base(state: State, squadron: Squadron) -> bool:
    """Tell whether its base is still there. A host's change of heart does not turn a squadron out."""
    site = squadron.at
    if site in state.pack.ships:
        return site in state.ships
    if site in state.geo.boxes:
        return is_base_for(state, squadron, site)
    return controller(state, site) != other(squadron.side)


def bases_for(state: State, squadron: Squadron) -> list[str]:
    """Return the fixed bases and ships that would take a squadron, the nearest first."""
    geo, here = state.geo, state.position(squadron.at)
    sites = [site for site in (*geo.bases, *geo.boxes, *state.ships) if is_base_for(state, squadron, site)]
    return sorted(sites, key=lambda site: (geo.apart(here, state.position(site)), site))


def bases_near(state: State, squadron: Squadron, site: str) -> list[str]:
    """Return `bases_for` and then, for a helicopter, the open ground near a site, the furthest first."""
    grid = state.grid
    ground = grid.within(site, _FIELD_BASES_WITHIN) if site in grid and is_helicopter(state, squadron) else ()
    fields = sorted(
        (each for each in ground if is_base_for(state, squadron, each)), key=lambda each: -grid.distance(site, each)
    )
    return list(dict.fromkeys(bases_for(state, squadron) + fields))


def capacity_of(state: State, site: str) -> int:
    """Return how many squadrons a base supports (32.1.1). A damaged carrier has half (31.1)."""
    if site in state.ships:
        return max(1, state.pack.ships[site].air_capacity // (1 + state.ships[site].damaged))
    base = state.geo.bases.get(site)
    return base.capacity if base and base.airfield else BARRED


def supply_of(state: State, squadron: Squadron) -> Status:
    """Return a squadron's supply. An airfield of two nationalities uses whichever serves it better (13.6)."""
    base, nations = state.geo.bases.get(squadron.at), [state.nation(squadron)]
    if base and base.nation not in nations and state.sheet.sides.get(base.nation) == squadron.side:
        nations += [] if squadron.at in state.captured else [base.nation]
    lines = (Supply.serving(state, nation).of_helicopter(squadron.at).status for nation in nations)
    return next((status for status in lines if status != "none"), "none")


def require_ready(view: State, squadron: Squadron, mission: Mission, enemy: str | None = None) -> None:
    """Raise `Illegal` unless a squadron can take off for that kind of mission."""
    row, name = view.aircraft(squadron), squadron.name
    politics.require_active(view, name)
    if squadron.area and mission not in ("escort", "intercept"):
        raise Illegal(f"{name} is holding an air superiority area, and can only escort or intercept", "29")
    if squadron.at in view.ships and any(cargo.unit == name for cargo in view.cargoes):
        raise Illegal(f"{name} is stowed as cargo", "31.3")
    if squadron.used or squadron.landed_on == view.turn:
        raise Illegal(f"{name} has flown already", "30.1" if row.role == "helicopter" else "29")
    if view.bad_weather and ("Li" in row.codes or (squadron.weathered and mission in WEATHER_BOUND)):
        raise Illegal(f"{name} is grounded by the weather", "25.2")
    if squadron.at in view.fallout and f"airfield {squadron.at}" in view.damaged and row.role != "helicopter":
        raise Illegal(f"{name}'s airfield is both damaged and contaminated", "27.5")
    if mission == "ferry":
        return
    if squadron.gassed:
        raise Illegal(f"{name} is disabled by chemicals, and can only ferry", "26.4")
    if steps_of(view, squadron) <= 0:
        raise Illegal(f"{name} has no undamaged step", "29.6")
    _require_role(view, squadron, mission)
    if enemy:
        require_war(view, squadron, enemy)
    if not squadron.area:
        _require_working_base(view, squadron, mission)


def require_war(view: State, squadron: Squadron, enemy: str) -> None:
    if not at_war(view, view.nation(squadron), enemy):
        raise Illegal(f"{squadron.name} is not at war with {view.pack.nations[enemy].name}", "40.3")
    if not politics.may_attack_from(view, squadron.at, enemy):
        raise Illegal(f"{squadron.name}'s host does not let it attack {view.pack.nations[enemy].name}", "40.4.3")


def _require_role(view: State, squadron: Squadron, mission: Mission) -> None:
    row = view.aircraft(squadron)
    if row.role == "ecm" and mission not in ("superiority", "weasel", "escort"):
        return
    if row.role == "helicopter":
        able = {"support": row.strike, "transport": row.capacity}.get(mission, 0) > 0
    else:
        armed = row.strike >= (5 if mission == "mine" else mission in WEATHER_BOUND and mission != "recon")
        able = armed and row.role in _ROLES.get(mission, ("fighter", "bomber", "recon"))
    if not able:
        raise Illegal(f"{squadron.name}, a {row.role} squadron, cannot fly that mission", "29.2")


def _require_working_base(view: State, squadron: Squadron, mission: Mission) -> None:
    site, row, geo = squadron.at, view.aircraft(squadron), view.geo
    only = f"so {squadron.name} can only ferry"
    if f"airfield {site}" in view.damaged or site in view.fallout:
        raise Illegal(f"{geo.label(site)} is damaged or contaminated, {only}", "29.1")
    based = [each.name for each in view.squadrons.values() if each.at == site and each.side == squadron.side]
    if based.index(squadron.name) >= capacity_of(view, site):
        raise Illegal(f"{geo.label(site)} has more squadrons than it can support, {only}", "32.1.1")
    foreign = has_airfield(view, site, squadron.side) and not is_home_base(view, site, row.nation)
    if mission != "transport" and (foreign or (site in geo.boxes and row.role != "helicopter")):
        raise Illegal(f"{geo.label(site)} is not an airfield of its own nation, {only} or transport", "29.1")
    if supply_of(view, squadron) == "none" and not stores.stockpiles_near(view, row.nation, site):
        raise Illegal(f"{geo.label(site)} is Out of Supply, {only}", "13.11.2")


def draw_stores(state: State, squadron: Squadron) -> bool:
    """Take a point from a stockpile for a mission, if the squadron has no other supply. Tell if it can fly (14.3)."""
    if squadron.area or state.aircraft(squadron).model == "airlift" or supply_of(state, squadron) != "none":
        return True
    stockpiles = stores.stockpiles_near(state, state.nation(squadron), squadron.at)
    return bool(stores.draw(state, squadron.side, stockpiles, 1))


def supplied(view: State, side: Side, names: list[str]) -> list[str]:
    """Return those of some ready squadrons that the stockpiles suffice for, taken in turn (14.3)."""
    faction = view.factions[side]
    if not faction.stocks or len(names) < 2:
        return names
    trial = view.changed(factions=view.factions | {side: replace(faction, stocks=dict(faction.stocks))})
    squadrons = (view.squadrons[name] for name in names)
    return [each.name for each in squadrons if supply_of(view, each) != "none" or draw_stores(trial, each)]


def require_stores(view: State, side: Side, names: list[str]) -> None:
    able = supplied(view, side, names)
    if short := [name for name in names if name not in able]:
        raise Illegal(f"no stockpiled supply is left for {short[0]}, which is Out of Supply", "14.3")


def flight_path(state: State, squadron: Squadron, site: str, via: Sequence[str] = ()) -> tuple[int, list[str]]:
    """Return the length of the shortest open path by some waypoints, and the zones on it after take-off (29.4.1)."""
    geo, closed = state.geo, closed_to(state, state.nation(squadron), AIR_SPACE)
    length, zones = 0, list[str]()
    for start, goal in pairwise(map(geo.zone, (squadron.area or state.position(squadron.at), *via, site))):
        found = geo.flights(goal, closed)
        if start not in found.cost:
            return BARRED, []
        length += found.cost[start]
        zones += [goal, *found.path(start)][-2::-1] if found.cost[start] else []
    return length, zones


def radius_of(state: State, squadron: Squadron, mission: Mission) -> int:
    row = state.aircraft(squadron)
    radii = state.pack.charts.radius["strike" if mission in ("interdict", "mine") else mission]
    return radii[state.alliance(row.nation) != "nato"] * (2 if "Rn" in row.codes else 1)


def is_extended(state: State, squadron: Squadron, mission: Mission, site: str, via: Sequence[str] = ()) -> bool:
    return flight_path(state, squadron, site, via)[0] > radius_of(state, squadron, mission)


def radius_used(state: State, squadron: Squadron, mission: Mission, site: str, via: Sequence[str] = ()) -> int:
    """Return the normal or extended radius, whichever a squadron needs from its base (29.4)."""
    return radius_of(state, squadron, mission) * (
        1 + is_extended(state, replace(squadron, area=""), mission, site, via)
    )


def require_range(view: State, squadron: Squadron, mission: Mission, site: str, via: Sequence[str] = ()) -> None:
    length, most = flight_path(view, squadron, site, via)[0], 2 * radius_of(view, squadron, mission)
    closed = closed_to(view, view.nation(squadron), AIR_SPACE)
    if length >= BARRED or any(view.geo.airspace.get(view.geo.zone(each)) in closed for each in (*via, site)):
        raise Illegal(f"{squadron.name} has no way to {site} through air space that is open to it", "40.2")
    if length > most:
        raise Illegal(f"{site} is {length} megahexes from {squadron.name}, which reaches {most}", "29.4")


def can_land(view: State, squadron: Squadron, target: str, base: str, radius: int) -> bool:
    return is_base_for(view, squadron, base) and view.geo.apart(target, view.position(base)) <= radius


def require_landing(
    view: State, names: list[str], mission: Mission, target: str, site: str, via: Sequence[str] = ()
) -> None:
    """Raise `Illegal` unless the site is a base within the radius that each squadron used (29.4)."""
    for squadron in flying(view, names):
        if not can_land(view, squadron, target, site, radius_used(view, squadron, mission, target, via)):
            raise Illegal(f"{squadron.name} cannot land at {view.geo.label(site)} after that mission", "29.4")


def is_able(view: State, squadron: Squadron, mission: Mission, site: str, enemy: str | None = None) -> bool:
    if squadron.used or is_helicopter(view, squadron):
        return False
    try:
        _require_role(view, squadron, mission)
        require_range(view, squadron, mission, site)
        require_ready(view, squadron, mission, enemy)
    except Illegal:
        return False
    return True


def best_for(view: State, side: Side, mission: Mission, site: str, most: int, enemy: str | None = None) -> list[str]:
    """Return the squadrons best fitted for a mission. Good fighters are kept for fighting."""
    dogfight = mission in ("escort", "intercept", "superiority")

    def fitness(squadron: Squadron) -> tuple[int, str]:
        attack, strike = (value_of(view, squadron, what) for what in ("attack", "strike"))
        return -(attack + 2 * bool(squadron.area) if dogfight else 2 * strike - attack), squadron.name

    found: list[str] = []
    for squadron in sorted(view.squadrons_of(side), key=fitness):
        row = view.aircraft(squadron)
        suits = row.role not in ("ecm", "aew") and (mission != "weasel" or "W" in row.codes)
        if len(found) < most and suits and is_able(view, squadron, mission, site, enemy):
            found.append(squadron.name)
    return supplied(view, side, found)


def is_safe_airfield(state: State, site: str, nation: str) -> bool:
    """Tell whether an airfield is friendly, undamaged, and free of enemy zones and air superiority (23.2, 24.2)."""
    side = state.sheet.sides[nation]
    threatened = site in Battlefield.facing(state, nation).zones or air_owner(state, site) == other(side)
    return has_airfield(state, site, side) and f"airfield {site}" not in state.damaged and not threatened
