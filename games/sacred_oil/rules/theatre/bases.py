"""Tracks airfields, ports and their garrisons (32)."""

from collections.abc import Iterable

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.theatre.politics import controller, home_side
from games.sacred_oil.state import State


class Damaged(Event):
    what: str
    side: Side
    hexes: list[str] = []
    says = "The {what} is damaged."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [name]) for name in self.hexes[:1]]


def installations_at(state: State, site: str) -> list[str]:
    """Return the installations at a site, as `state.damaged` names them."""
    base = state.geo.bases.get(site)
    kinds = {"airfield": base.airfield, "port": base.port, "battery": base.battery} if base else {}
    return [f"{kind} {site}" for kind, present in kinds.items() if present]


def bridge_name(one: str, another: str) -> str:
    return f"bridge {min(one, another)} {max(one, another)}"


def bridges_at(state: State, site: str) -> list[str]:
    edges = state.geo.edges(site).values() if site in state.grid else ()
    return [bridge_name(site, edge.to) for edge in edges if edge.bridge]


def intact_installations(state: State, site: str) -> list[str]:
    """Return what there is to damage in a hex: bases first, then bridges."""
    return [name for name in (*installations_at(state, site), *bridges_at(state, site)) if name not in state.damaged]


def damage(state: State, name: str) -> Flow[None]:
    if name not in state.damaged:
        state.damaged.append(name)
        kind, *sites = name.split()
        where = f"at {state.geo.label(sites[0])}" if len(sites) == 1 else f"between {sites[0]} and {sites[1]}"
        hexes = [site for site in sites if site in state.grid]
        yield from tell(ALL, Damaged(f"{kind} {where}", controller(state, sites[0]) or "b", hexes))


def has_airfield(state: State, site: str, side: Side) -> bool:
    base = state.geo.bases.get(site)
    return base is not None and base.airfield and controller(state, site) == side


def airfields(state: State, side: Side) -> list[str]:
    return [site for site in state.geo.bases if has_airfield(state, site, side)]


def has_port(state: State, site: str, side: Side) -> bool:
    """Tell whether a site is a friendly port, which serves every nationality (32.2)."""
    geo = state.geo
    is_port = geo.boxes[site].port if site in geo.boxes else site in geo.bases and bool(geo.bases[site].port)
    return is_port and controller(state, site) == side


def ports(state: State, side: Side) -> list[str]:
    return [site for site in (*state.geo.bases, *state.geo.boxes) if has_port(state, site, side)]


def is_garrisoned_against(state: State, site: str, side: Side) -> bool:
    """Tell whether a site is an enemy airfield or naval base, which must be assaulted (32.4)."""
    base = state.geo.bases.get(site)
    return base is not None and base.garrisoned and controller(state, site) == other(side)


def garrisons_against(state: State, side: Side) -> list[str]:
    homes: dict[str, Side | None] = state.geo.memo("garrisons")
    if not homes:
        homes |= {site: home_side(state, site) for site, base in state.geo.bases.items() if base.garrisoned}
    control, enemy = state.control, other(side)
    return [site for site, home in homes.items() if control.get(site, home) == enemy]


def is_home_base(state: State, site: str, nation: str) -> bool:
    """Tell whether a base has that nationality or its alliance's, which a capture takes away (32.1.4) (29.1)."""
    if state.operational.get(site) == state.sheet.sides[nation]:
        return True
    own = state.geo.bases[site].nation
    allied = own == nation or (bool(state.alliance(own)) and state.alliance(own) == state.alliance(nation))
    return allied and site not in state.captured
