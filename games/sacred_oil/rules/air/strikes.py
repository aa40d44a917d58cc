"""Resolves missions at their targets: strikes (29.10, 29.17), SEAD (29.11), Weasels, mines and recon (35)."""

from typing import Literal

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air.dogfight import ew_bonus
from games.sacred_oil.rules.air.package import Package
from games.sacred_oil.rules.air.sortie import fly_out, strike_value
from games.sacred_oil.rules.air.squadrons import steps_of
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.losses import displace, eliminate, lose_steps
from games.sacred_oil.rules.land.odds import combat_units
from games.sacred_oil.rules.theatre.bases import damage, intact_installations
from games.sacred_oil.rules.theatre.politics import at_war, controller, holder
from games.sacred_oil.state import Interdiction, State, Unit
from games.sacred_oil.tables import d20
from games.sacred_oil.view import examined_by

Aim = Literal["units", "airfield", "port", "battery", "bridge", "sam", "supply-head", "stockpile"]
MOST_MINES, _MOST_INTERDICTION, STOCK_DESTROYED = 3, 20, 5
_PRIORITIES = ("supply-head", "sam", "airfield", "battery", "port", "stockpile", "bridge")


class Struck(Event):
    what: str
    value: int
    die: int
    modifier: int
    result: str
    says = "{what} of strength {value} rolls {die}{modifier:+}: {result}."


class Effect(Event):
    what: str
    place: str
    says = "{place}: {what}."


def targets_of(state: State, package: Package) -> list[Unit]:
    """Return the enemy units in the target hex, or in the target group of a box, except those at peace (40.3)."""
    units = state.units_in(package.site, other(package.side))
    units = [unit for unit in units if unit.name in package.group or package.site not in state.geo.boxes]
    return [unit for unit in units if package.mission == "recon" or _is_foe(state, package, state.nation(unit))]


def _is_foe(state: State, package: Package, nation: str) -> bool:
    return any(at_war(state, state.pack.squadrons[name].nation, nation) for name in package.strikers)


def group_at(state: State, side: Side, target: str) -> list[str]:
    """Return the names in the target group of a box: that of the enemy unit named, or else the strongest."""
    site = state.position(target)
    units = state.units_in(site, other(side)) if site in state.geo.boxes else []
    groups = [names_of(state.stack_of(each)) for each in sorted(units, key=lambda unit: unit.name)]
    return max(groups, key=lambda g: (target in g, sum(state.pack.ground[name].row.defence for name in g)), default=[])


def is_blind(state: State, side: Side, site: str) -> bool:
    """Tell whether the reconnaissance option hides a hex's units, being neither in contact nor spotted (35)."""
    return "reconnaissance" in state.options and site in state.grid and site not in examined_by(state, side)


def require_fixed_target(view: State, side: Side, site: str) -> None:
    if not (intact_installations(view, site) or any(view.kind(u) == "sam" for u in view.units_in(site, other(side)))):
        raise Illegal(f"{site} is neither next to your units nor spotted", "35", "Fly recon there first.")


def strike_modifier(state: State, units: list[Unit]) -> int:
    """Return the die modifier for the modes of the units struck (29.10.3)."""
    modes = {unit.mode for unit in combat_units(state, units)}
    return 4 if "road" in modes else -3 if modes == {"hedgehog"} else 0


def strike(state: State, package: Package, aim: Aim, victim: str, *, blind: bool) -> Flow[None]:
    """Fly a ground strike. A `blind` one, on a hex that nobody has spotted, harms only what is fixed there (35)."""
    for squadron in [each for group in (yield from fly_out(state, package)) for each in group]:
        value = strike_value(state, package, [squadron])
        modifier = 0 if package.mission == "interdict" else strike_modifier(state, targets_of(state, package))
        die = yield from d20(f"ground strike on {package.site}")
        result = state.tables.read("ground-strike", value, die + modifier)
        yield from tell(ALL, Struck("A ground strike", value, die, modifier, result.replace("!", " in red")))
        if package.mission == "interdict":
            yield from _cut_supply(state, package.site, red=result.endswith("!"))
        else:
            yield from _apply(state, package, result.rstrip("!"), aim, victim, blind=blind)


def _cut_supply(state: State, site: str, *, red: bool) -> Flow[None]:
    for head, path in state.head_paths.items() if red else ():
        if site in path and head not in state.cut_heads:
            state.cut_heads.append(head)
            yield from tell(ALL, Effect(f"the supply of {head} is interdicted for this turn", site))


def _apply(state: State, package: Package, result: str, aim: Aim, victim: str, *, blind: bool) -> Flow[None]:
    if result in ("5", "10", "1") and not blind:
        so_far = sum(marker.points for marker in state.interdictions if marker.site == package.site)
        if points := min(5 if result == "5" else 10, _MOST_INTERDICTION - so_far):
            state.interdictions.append(Interdiction(package.site, points, state.phase))
    units = [] if blind else targets_of(state, package)
    if result == "1" and (combatants := combat_units(state, units)):
        yield from lose_steps(state, max(combatants, key=lambda u: (u.name == victim, state.counter(u).weight)), 1)
    elif result in ("+", "1"):
        support = [unit for unit in units if state.kind(unit) != "supply-head"] if result == "1" else []
        if (support and aim == "units") or not (yield from hit_installation(state, package, aim, blind=blind)):
            for unit in sorted(support, key=lambda unit: (unit.name != victim, unit.name))[:1]:
                yield from lose_steps(state, unit, 1)


def hit_installation(state: State, package: Package, aim: Aim, *, blind: bool) -> Flow[bool]:
    """Apply a + result to the thing aimed at, or else the most valuable. Return False if there is nothing."""
    site, enemy = package.site, other(package.side)
    hostile = controller(state, site) == enemy and _is_foe(state, package, holder(state, site))
    works = [name for name in intact_installations(state, site) if hostile or "bridge" in name]
    for kind in (aim, *_PRIORITIES):
        unit = next((each for each in targets_of(state, package) if state.kind(each) == kind), None)
        if found := next((name for name in works if name.startswith(f"{kind} ")), None):
            yield from damage(state, found)
        elif unit and kind == "sam":
            yield from eliminate(state, unit)
        elif unit and not blind:
            yield from displace(state, unit)
        elif kind == "stockpile" and not blind and site in state.factions[enemy].stocks:
            stores.add_stock(state, enemy, site, -STOCK_DESTROYED)
            yield from tell(ALL, Effect("stockpiled supply is destroyed", site))
        else:
            continue
        return True
    return False


def suppress(state: State, package: Package) -> Flow[None]:
    """Fly a SEAD mission (29.11). Each air group attacks the best flak that is still able to fire."""
    groups = yield from fly_out(state, package)
    ecm = [1 + ew_bonus(state, state.pack.squadrons[name].nation) for name in package.ecm]
    for group in groups:
        battery = min(_flak_at(state, package), key=lambda each: flak.RATINGS.index(each.rating), default=None)
        if battery is None:
            yield from tell(ALL, Effect("no flak is left to suppress", package.site))
            return
        value, modifier = strike_value(state, package, group), max(ecm, default=0)
        die = yield from d20(f"defence suppression at {package.site}")
        result = state.tables.read("sead", value, die + modifier)
        yield from tell(ALL, Struck("A suppression attack", value, die, modifier, result))
        if result != "none":
            yield from _suppress_battery(state, battery, destroyed=result == "SD")


def _flak_at(state: State, package: Package) -> list[flak.Battery]:
    """Return the flak that SEAD can find: in an unspotted hex, only SAM sites and flak that has fired (35)."""
    enemy, units = other(package.side), targets_of(state, package)
    if is_blind(state, package.side, package.site):
        units = [unit for unit in units if unit.fired or state.kind(unit) == "sam"]
    found = [flak.Battery(u.at, state.counter(u).row.flak, u.name) for u in units if flak.has_flak(state, u)]
    fleets = (fleet for fleet in state.fleets_of(enemy) if any(_is_foe(state, package, flag) for flag in fleet.flags))
    ships = (ship for fleet in fleets if fleet.at == package.site for ship in state.ships_of(fleet))
    found += filter(None, (flak.ship_battery(state, ship) for ship in ships))
    return found + flak.own_flak(state, enemy, package.site)


def _suppress_battery(state: State, battery: flak.Battery, *, destroyed: bool) -> Flow[None]:
    unit = state.units.get(battery.name)
    if unit and destroyed and state.kind(unit) in ("sam", "air-defence"):
        yield from eliminate(state, unit)
    elif unit:
        unit.suppressed = True
    elif battery.name:
        ship = state.ships[battery.name]
        ship.suppressed, ship.blinded = True, ship.blinded or destroyed
    else:
        state.suppressed.append(battery.site)


def weasel(state: State, package: Package) -> Flow[None]:
    groups, zone = (yield from fly_out(state, package)), state.geo.zone(package.site)
    weasels = state.factions[package.side].weasels
    if any("W" in state.aircraft(each).codes for group in groups for each in group) and zone not in weasels:
        weasels.append(zone)
        yield from tell(ALL, Effect("Wild Weasels hold down the flak of this megahex", zone))


def lay_mines(state: State, side: Side, site: str, levels: int) -> Flow[None]:
    mines = state.mines.setdefault(side, {})
    if levels:
        mines[site] = min(MOST_MINES, mines.get(site, 0) + levels)
        yield from tell(ALL, Effect(f"the minefield is at level {mines[site]}", site))


def mine(state: State, package: Package) -> Flow[None]:
    steps = sum(steps_of(state, each) for group in (yield from fly_out(state, package)) for each in group)
    yield from lay_mines(state, package.side, package.site, steps)


def recon(state: State, package: Package) -> Flow[None]:
    """Fly a reconnaissance mission and roll to spot the hex. The Warsaw Pact hides better (35.1.2)."""
    if not (yield from fly_out(state, package)):
        return
    units = sorted(targets_of(state, package), key=lambda unit: state.counter(unit).weight)
    nation = state.counter(units[-1]).nation if units else holder(state, package.site)
    hidden = (yield from d20(f"reconnaissance of {package.site}")) <= (6 if state.alliance(nation) == "pact" else 3)
    spotted = state.factions[package.side].spotted
    spotted += [] if hidden or package.site in spotted else [package.site]
    yield from tell(ALL, Effect("reconnaissance sees nothing" if hidden else "spotted", package.site))
