"""Decides factions, wars, and who may go where (40)."""

from games.kit.errors import Illegal
from games.kit.sides import Side, other
from games.sacred_oil.components import LEADERS
from games.sacred_oil.state import State

AIR_SPACE, BASES, TERRITORY, ALLIED = 1, 2, 3, 4
"""The commitment levels, by what each opens (40.4)."""
FACTION_NAMES: dict[Side, str] = {"a": "Soviet faction", "b": "US faction"}


def commitment(state: State, nation: str, side: Side) -> int:
    """Return a country's commitment to a side, which is 0 unless that side plays it."""
    if state.sheet.sides.get(nation) != side:
        return 0
    return state.commitment.get(nation, ALLIED)


def in_faction(state: State, nation: str) -> bool:
    return nation in state.sheet.sides and state.commitment.get(nation, ALLIED) >= ALLIED


def _with_leader(state: State, nation: str) -> tuple[str, ...]:
    return (nation, LEADERS[state.sheet.sides[nation]]) if in_faction(state, nation) else (nation,)


def at_war(state: State, one: str, another: str) -> bool:
    """Tell whether two nations are at war. A member of a faction shares the faction's wars (40.4.5)."""
    ours, theirs = _with_leader(state, one), _with_leader(state, another)
    return any((x in ours and y in theirs) or (y in ours and x in theirs) for x, y in state.wars)


def is_belligerent(state: State, nation: str) -> bool:
    ours = _with_leader(state, nation)
    return any(x in ours or y in ours for x, y in state.wars)


def factions_at_war(state: State) -> bool:
    return at_war(state, LEADERS["a"], LEADERS["b"])


def may_act(state: State, nation: str) -> bool:
    """Tell whether a country's forces may act: it must be in a faction, or at war (40.4)."""
    return in_faction(state, nation) or is_belligerent(state, nation)


def require_active(state: State, name: str) -> None:
    nation = state.pack.nation_of(name)
    if not may_act(state, nation):
        raise Illegal(f"{name} cannot act: {state.pack.nations[nation].name} is at peace and in no faction", "40.4.1")


def has_access(state: State, nation: str, country: str, level: int = TERRITORY) -> bool:
    """Tell whether one nation's forces may use another country, for a purpose that needs that commitment (40.2.1)."""
    if country == nation or at_war(state, nation, country):
        return True
    return in_faction(state, nation) and commitment(state, country, state.sheet.sides[nation]) >= level


def closed_to(state: State, nation: str, level: int = TERRITORY) -> frozenset[str]:
    """Return the countries that a nation's forces must keep out of."""
    known: dict[tuple[str, int], frozenset[str]] = state.geo.memo((*state.wars, *state.commitment.items()))
    if (nation, level) not in known:
        closed = (code for code in state.pack.nations if not has_access(state, nation, code, level))
        known[nation, level] = frozenset(closed)
    return known[nation, level]


def box_is_open(state: State, nation: str, box: str, level: int = TERRITORY) -> bool:
    """Tell whether ground forces may enter a box. An alliance's is always closed to the other side (40.2.1)."""
    owner = state.geo.boxes[box].owner
    alliance = state.alliance(owner) if owner in state.pack.nations else owner
    if not alliance:
        return not owner or has_access(state, nation, owner, level)
    ours = "pact" if state.sheet.sides[nation] == "a" else "nato"
    return alliance == ours and (in_faction(state, nation) or state.alliance(nation) == alliance)


def country_of(state: State, site: str) -> str:
    """Return who owns a hex, a box or an off-map base: a nation, an alliance, or "" for nobody."""
    geo = state.geo
    if site in geo.boxes:
        return geo.boxes[site].owner
    return geo.nation.get(site) or (geo.bases[site].nation if site in geo.bases else "")


def home_side(state: State, site: str) -> Side | None:
    country = country_of(state, site)
    return "a" if country == "pact" else "b" if country == "nato" else state.sheet.sides.get(country)


def controller(state: State, site: str) -> Side | None:
    """Return the side whose combat unit was last there, or else the one that plays its country."""
    return state.control.get(site) or home_side(state, site)


def holder(state: State, site: str) -> str:
    """Return the nation that must be fought for a site."""
    side = state.control.get(site)
    country = state.geo.bases[site].nation if site in state.geo.bases else country_of(state, site)
    if side is None and country in state.pack.nations:
        return country
    return LEADERS[side or home_side(state, site) or "b"]


def enemy_nation(state: State, nation: str, site: str) -> str:
    """Return the nation that an attack on a site hits: that of any enemy unit there, or else whoever is there."""
    nations = [state.nation(unit) for unit in state.units_in(site, other(state.sheet.sides[nation]))]
    return min(nations, key=lambda each: not at_war(state, nation, each), default=holder(state, site))


def may_attack_from(state: State, site: str, enemy: str) -> bool:
    """Tell whether a host allows an attack. A merely supporting one allows it only on its own enemies (40.4.3)."""
    host = country_of(state, site)
    side = state.sheet.sides.get(host)
    if side is None or controller(state, site) == other(side) or commitment(state, host, side) >= TERRITORY:
        return True
    return at_war(state, host, enemy)
