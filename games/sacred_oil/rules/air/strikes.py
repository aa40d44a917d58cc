"""Resolves missions at their targets: strikes (29.10, 29.17), SEAD (29.11), Weasels, mines and recon (35)."""

from typing import Literal

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air.choices import ChoosingEffect, ChoosingTarget, choose
from games.sacred_oil.rules.air.dogfight import ew_bonus
from games.sacred_oil.rules.air.package import Package
from games.sacred_oil.rules.air.sortie import strike_value
from games.sacred_oil.rules.air.squadrons import steps_of
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.displacement import displace
from games.sacred_oil.rules.land.losses import eliminate, inflict
from games.sacred_oil.rules.land.odds import combat_units
from games.sacred_oil.rules.land.supply import interdiction_at
from games.sacred_oil.rules.theatre.bases import damage, intact_installations
from games.sacred_oil.rules.theatre.politics import at_war, controller, holder
from games.sacred_oil.state import Interdiction, Squadron, State, Unit
from games.sacred_oil.tables import d20, modifiers_in_words
from games.sacred_oil.view import examined_by

Aim = Literal["units", "airfield", "port", "battery", "bridge", "sam", "supply-head", "stockpile"]
MOST_MINES, _MOST_INTERDICTION, STOCK_DESTROYED = 3, 20, 5
_PRIORITIES = ("supply-head", "sam", "airfield", "battery", "port", "stockpile")
_MARKERS_A_PHASE = 1000
Groups = list[list[Squadron]]


class Struck(Event):
    what: str
    value: int
    die: int
    modifier: int
    result: str
    modifiers: dict[str, int] = {}

    def text(self) -> str:
        roll = f"{self.die}{self.modifier:+}{modifiers_in_words(self.modifiers)}"
        return f"{self.what} of strength {self.value} rolls {roll}: {self.result}."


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


def strike_modifiers(state: State, units: list[Unit]) -> dict[str, int]:
    """Return the die modifier for the modes of the units struck (29.10.3)."""
    modes = {unit.mode for unit in combat_units(state, units)}
    return {"Road Mode": 4} if "road" in modes else {"Hedgehog": -3} if modes == {"hedgehog"} else {}


def strike(state: State, package: Package, groups: Groups, aim: Aim, victim: str) -> Flow[None]:
    """Resolve a ground strike. One on a hex that nobody has spotted harms only what is fixed there (35)."""
    blind = is_blind(state, package.side, package.site)
    for squadron in [each for group in groups for each in group]:
        value = strike_value(state, package, [squadron])
        modifiers = {} if package.mission == "interdict" else strike_modifiers(state, targets_of(state, package))
        modifier, die = sum(modifiers.values()), (yield from d20(f"ground strike on {package.site}"))
        result = state.tables.read("ground-strike", value, die + modifier)
        yield from tell(ALL, Struck("A ground strike", value, die, modifier, result.replace("!", " in red"), modifiers))
        if package.mission == "interdict":
            yield from _cut_supply(state, package.site, red=result.endswith("!"))
        else:
            yield from _apply(state, package, result.rstrip("!"), aim, victim, blind=blind)


def _cut_supply(state: State, site: str, *, red: bool) -> Flow[None]:
    for head, path in state.head_paths.items() if red else ():
        if site in path and head not in state.cut_heads:
            state.cut_heads.append(head)
            yield from tell(ALL, Effect(f"the supply of {head} is interdicted for this turn", site))


def _interdict(state: State, package: Package, points: int) -> None:
    """Put an interdiction marker on the hex or, in a box, on the group struck (29.10.4)."""
    group = state.present(package.group) if package.site in state.geo.boxes else None
    if points := min(points, _MOST_INTERDICTION - interdiction_at(state, package.site, group)):
        number = 0 if group is None else state.phase * _MARKERS_A_PHASE + len(state.interdictions) + 1
        state.interdictions.append(Interdiction(package.site, points, state.phase, number))
        for unit in group or ():
            unit.pinned_by = [*unit.pinned_by, number]


def _apply(state: State, package: Package, result: str, aim: Aim, victim: str, *, blind: bool) -> Flow[None]:
    side, site = package.side, package.site
    if result in ("5", "10", "1") and not blind:
        _interdict(state, package, 5 if result == "5" else 10)
    units = targets_of(state, package) if result == "1" and not blind else []
    if combatants := combat_units(state, units):
        best = max(combatants, key=lambda unit: (unit.name == victim, state.counter(unit).weight))
        asking = f"Which combat unit in {site} loses a step?"
        name = yield from choose(ChoosingTarget(side, asking, sorted(names_of(combatants)), best.name))
        yield from inflict(state, state.units[name], 1)
    elif result in ("+", "1"):
        support = sorted(names_of(u for u in units if state.kind(u) != "supply-head"), key=lambda n: (n != victim, n))
        yield from _hit_one(
            state, package, dict.fromkeys(support, "units") | _installations(state, package, blind=blind), aim, victim
        )


def works_named(site: str, works: list[str]) -> dict[str, str]:
    """Give each installation the name that a player chooses it by. A bridge has that of the hex across it."""
    return {"-".join(word for word in name.split() if word != site): name for name in works}


def _installations(state: State, package: Package, *, blind: bool) -> dict[str, str]:
    """Return what a + result can hit, each by its name and with its kind (29.10.4)."""
    site, enemy = package.site, other(package.side)
    hostile = controller(state, site) == enemy and _is_foe(state, package, holder(state, site))
    works = works_named(site, [name for name in intact_installations(state, site) if hostile or "bridge" in name])
    found = {label: name.split()[0] for label, name in works.items()}
    kinds = ("sam",) if blind else ("sam", "supply-head")
    found |= {unit.name: state.kind(unit) for unit in targets_of(state, package) if state.kind(unit) in kinds}
    return found | ({"stockpile": "stockpile"} if not blind and site in state.factions[enemy].stocks else {})


def _hit_one(state: State, package: Package, targets: dict[str, str], aim: Aim, victim: str) -> Flow[None]:
    """Let the striker choose one effect, or none. Unless it was aimed at, a bridge is never the default."""
    if not targets:
        return
    site, ranked = package.site, sorted(targets, key=lambda name: name != victim)
    default = next((name for kind in (aim, *_PRIORITIES, "units") for name in ranked if targets[name] == kind), None)
    aimed = default is not None and (targets[default] == aim or default == victim)
    name = yield from choose(
        ChoosingEffect(package.side, f"What does the strike hit in {site}?", ranked, default, aimed=aimed)
    )
    match targets.get(name):
        case None:
            pass
        case "units":
            yield from inflict(state, state.units[name], 1)
        case "sam":
            yield from eliminate(state, state.units[name])
        case "supply-head":
            yield from displace(state, state.units[name])
        case "stockpile":
            yield from burn_stockpile(state, other(package.side), site)
        case _:
            yield from damage(state, works_named(site, intact_installations(state, site))[name])


def burn_stockpile(state: State, owner: Side, site: str) -> Flow[None]:
    stores.add_stock(state, owner, site, -STOCK_DESTROYED)
    yield from tell(ALL, Effect("stockpiled supply is destroyed", site))


def sead_modifiers(state: State, names: list[str]) -> dict[str, int]:
    """Return the die modifier for an ECM squadron among those named (29.11.3)."""
    rows = (state.pack.squadrons[name] for name in names)
    return {"ECM": max((1 + ew_bonus(state, row.nation) for row in rows if row.role == "ecm"), default=0)}


def suppress(state: State, package: Package, groups: Groups, victim: str = "") -> Flow[None]:
    """Let each air group attack one flak unit or ship: by default the one named, or else the best (29.11.2)."""
    modifiers = sead_modifiers(state, package.ecm)
    for group in groups:
        found = {shot.label: shot.battery for shot in flak.shots_at([], _flak_at(state, package), {})}
        if not found:
            yield from tell(ALL, Effect("no flak is left to suppress", package.site))
            return
        best = min(
            found,
            key=lambda name: (_is_suppressed(state, name), name != victim, flak.RATINGS.index(found[name].rating)),
        )
        asking = f"Which flak do {', '.join(names_of(group))} attack?"
        battery = found[(yield from choose(ChoosingTarget(package.side, asking, sorted(found), best, group[0].name)))]
        value, modifier = strike_value(state, package, group), sum(modifiers.values())
        die = yield from d20(f"defence suppression at {package.site}")
        result = state.tables.read("sead", value, die + modifier)
        yield from tell(ALL, Struck("A suppression attack", value, die, modifier, result, modifiers))
        if result != "none":
            yield from _suppress_battery(state, battery, destroyed=result == "SD")


def _is_suppressed(state: State, name: str) -> bool:
    piece = state.units.get(name) or state.ships.get(name)
    return piece is not None and piece.suppressed


def _flak_at(state: State, package: Package) -> list[flak.Battery]:
    """Return the flak that SEAD can still harm: in an unspotted hex, only SAM sites and flak that has fired (35)."""
    enemy, units = other(package.side), targets_of(state, package)
    if is_blind(state, package.side, package.site):
        units = [unit for unit in units if unit.fired or state.kind(unit) == "sam"]
    armed = (
        unit for unit in units if flak.has_flak(state, unit) or (unit.suppressed and flak.is_dedicated(state, unit))
    )
    found = [flak.Battery(unit.at, state.counter(unit).row.flak, unit.name) for unit in armed]
    fleets = (fleet for fleet in state.fleets_of(enemy) if any(_is_foe(state, package, flag) for flag in fleet.flags))
    ships = (ship for fleet in fleets if fleet.at == package.site for ship in state.ships_of(fleet))
    found += filter(None, (flak.ship_battery(state, s) or flak.ship_battery(state, s, missiles=True) for s in ships))
    return found + flak.own_flak(state, enemy, package.site)


def _suppress_battery(state: State, battery: flak.Battery, *, destroyed: bool) -> Flow[None]:
    unit = state.units.get(battery.name)
    if unit and destroyed and flak.is_dedicated(state, unit):
        yield from eliminate(state, unit)
    elif unit:
        unit.suppressed = True
    elif battery.name:
        ship = state.ships[battery.name]
        ship.suppressed, ship.blinded = True, ship.blinded or destroyed
    else:
        state.suppressed.append(battery.site)


def weasel(state: State, package: Package, groups: Groups) -> Flow[None]:
    zone, weasels = state.geo.zone(package.site), state.factions[package.side].weasels
    if any("W" in state.aircraft(each).codes for group in groups for each in group) and zone not in weasels:
        weasels.append(zone)
        yield from tell(ALL, Effect("Wild Weasels hold down the flak of this megahex", zone))


def lay_mines(state: State, side: Side, site: str, levels: int) -> Flow[None]:
    mines = state.mines.setdefault(side, {})
    if levels:
        mines[site] = min(MOST_MINES, mines.get(site, 0) + levels)
        yield from tell(ALL, Effect(f"the minefield is at level {mines[site]}", site))


def mine(state: State, package: Package, groups: Groups) -> Flow[None]:
    steps = sum(steps_of(state, each) for group in groups for each in group)
    yield from lay_mines(state, package.side, package.site, steps)


def recon(state: State, package: Package, groups: Groups) -> Flow[None]:
    """Roll to spot the hex. The Warsaw Pact hides better (35.1.2)."""
    if not groups:
        return
    units = sorted(targets_of(state, package), key=lambda unit: state.counter(unit).weight)
    nation = state.counter(units[-1]).nation if units else holder(state, package.site)
    hidden = (yield from d20(f"reconnaissance of {package.site}")) <= (6 if state.alliance(nation) == "pact" else 3)
    spotted = state.factions[package.side].spotted
    spotted += [] if hidden or package.site in spotted else [package.site]
    yield from tell(ALL, Effect("reconnaissance sees nothing" if hidden else "spotted", package.site))
