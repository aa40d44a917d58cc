"""Computes a combat's strengths, column and modifiers (9.1 to 9.9)."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from games.kit.sides import Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.losses import casualty_marker
from games.sacred_oil.rules.land.supply import RANK, Supply, is_out_of_supply
from games.sacred_oil.rules.land.zones import breakthrough_zone, controlled_by, is_alpine
from games.sacred_oil.rules.theatre.bases import bridge_name
from games.sacred_oil.state import Sighting, State, Status, Unit
from games.sacred_oil.tables import ODDS
from games.sacred_oil.view import note_sightings, sighting_of

Kind = Literal["standard", "column", "single-echelon", "march", "disengagement"]
Ammunition = Literal["full", "ration", "none"]
Gas = Literal["none", "fleeting", "persistent"]
VETERAN = 5
_JAMMED, _LIMITED, _STARVED = 3, 2, 8


class Force(Struct):
    """Holds one side of a combat, with all that it has declared so far."""

    side: Side
    nation: str
    units: list[str]
    sites: list[str]
    supply: Status = "general"
    starved: bool = False
    interdicted: bool = False
    short: list[str] = []
    """The combat units that would have to spend carried ammunition (14.5)."""
    shortages: dict[str, tuple[int, int]] = {}
    """What each unit's want of supply, and its interdicted supply head, give the enemy unless it spends ammunition."""
    saving: list[str] = []
    """The units that are short, and spend nothing though the others do."""
    set_aside: dict[str, dict[str, int]] = {}
    """The stockpiled supply that each unit has taken for this combat. One with none spends what it carries."""
    passive: str = "only units that are assaulted can use Active Defence"
    """Why it cannot use Active Defence, if it cannot."""
    ammunition: Ammunition = "none"
    gas: Gas = "none"
    active: bool = False
    jammers: list[str] = []
    jams: bool = False
    guns: list[str] = []
    naval: int = 0
    air: int = 0


class Combat(Struct):
    kind: Kind
    attack: Force
    defence: Force
    garrison: bool = False

    def force(self, side: Side) -> Force:
        return self.attack if side == self.attack.side else self.defence

    def facing(self, side: Side) -> Force:
        return self.defence if side == self.attack.side else self.attack


class Odds(Struct):
    attack: int
    defence: int
    ratio: str
    shifts: int
    column: str
    for_attacker: list[str]
    for_defender: list[str]
    net: int
    """The defender's modifiers less the attacker's: the row of the table."""

    def in_words(self) -> str:
        shifted = f", {self.shifts} right for the concentric assault" if self.shifts else ""
        return (
            f"{self.attack} to {self.defence} is {self.ratio}{shifted}. Attacker: {', '.join(self.for_attacker)}. "
            f"Defender: {', '.join(self.for_defender)}. Column {self.column}, row {self.net:+}"
        )

    def chances(self, state: State) -> dict[str, int]:
        if not self.attack:
            return {"C": 100}
        return state.tables.chances(f"combat-{self.column}", self.net)


def make_force(state: State, side: Side, nation: str, units: list[Unit], sites: list[str]) -> Force:
    """Build a force, in the worst supply of its combat units."""
    force = Force(side, nation, names_of(units), sites)
    for unit in main_units(state, units):
        status, cut = _known_supply(state, unit)
        starved = is_out_of_supply(state, unit, status)
        force.supply = min(force.supply, status, key=RANK.__getitem__)
        force.starved |= starved
        force.interdicted |= cut
        want = _STARVED if starved else _LIMITED * (status == "limited")
        force.shortages[unit.name] = want, cut * (4 if stores.is_detailed(state) else 2)
        if state.counter(unit).combat and (cut or status != "general"):
            force.short.append(unit.name)
    return force


def _known_supply(state: State, unit: Unit) -> tuple[Status, bool]:
    """Return a unit's supply, and whether it is interdicted. A view knows an enemy's marker, and what it has fought."""
    if state.viewer in (None, unit.side):
        line = Supply.of(state, unit).of_unit(unit)
        return line.status, line.head in state.cut_heads
    last = state.secrets[other(unit.side)].sightings.get(unit.name)
    last = last if last and last.phase == state.phase else Sighting()
    return "none" if unit.out_of_supply else "limited" if last.limited else "general", last.interdicted


def spenders(force: Force) -> list[str]:
    """Return the units that have declared that they will spend ammunition (14.5)."""
    return [] if force.ammunition == "none" else [name for name in force.short if name not in force.saving]


def end_combat(state: State, combat: Combat) -> None:
    """Hide the combat's markers again. Each side remembers those that it has seen (8)."""
    note_sightings(state)
    for force in (combat.attack, combat.defence):
        for unit in state.present(list(force.shortages)):
            want, cut = (0, 0) if unit.name in spenders(force) else force.shortages[unit.name]
            last = sighting_of(state, unit)
            last.phase, last.mode, last.limited, last.interdicted = state.phase, unit.mode, want == _LIMITED, bool(cut)
    state.revealed = []


def combat_units(state: State, units: list[Unit]) -> list[Unit]:
    return [unit for unit in units if state.counter(unit).combat]


def main_units(state: State, units: list[Unit]) -> list[Unit]:
    """Return the units whose condition counts: support units only when they are alone (5.4.2)."""
    return combat_units(state, units) or units


def _all_small(state: State, force: Force) -> bool:
    return all(state.counter(unit).small for unit in combat_units(state, state.present(force.units)))


def is_small_scale(state: State, combat: Combat) -> bool:
    return _all_small(state, combat.attack) and _all_small(state, combat.defence)


def _strength(state: State, combat: Combat, force: Force) -> int:
    """Total a force's strength. Outside a small-scale combat a battalion attacks with 0 and defends with 1 (9.2)."""
    counters = [state.counter(unit) for unit in main_units(state, state.present(force.units))]
    printed = [counter for counter in counters if not counter.small or is_small_scale(state, combat)]
    if force is combat.defence:
        own = sum(counter.row.defence if counter.combat else counter.row.contingency for counter in printed)
        return own + len(counters) - len(printed)
    own = sum(counter.row.attack for counter in printed if counter.combat)
    return own // 2 if combat.kind == "column" else own * 3 // 2 if combat.kind == "single-echelon" else own


def _support(state: State, combat: Combat, force: Force) -> int:
    """Total the artillery, ships and aircraft, applying every multiplier to the total and rounding once."""
    enemy, geo, attacking = combat.facing(force.side), state.geo, force is combat.attack
    exposed, sheltered = force.naval + force.air, 0
    for gun in state.present(force.guns):
        row = state.counter(gun).row
        if attacking and gun.at in geo.towns and all(site in geo.towns for site in force.sites):
            sheltered += row.attack
        else:
            exposed += row.attack if attacking else row.defence
    eighths = sheltered * 8 + exposed * (4 if enemy.jams else 8)
    if combat.kind == "march" and not attacking:
        eighths //= 2
    has_small_units = bool(combat_units(state, state.present(enemy.units))) or (attacking and combat.garrison)
    if has_small_units and _all_small(state, enemy):
        eighths = eighths * 3 // 2
    return eighths // 8


def _concentric(state: State, combat: Combat) -> int:
    """Count a column for each other hex from which a division or brigade controls the one hex attacked (9.8)."""
    target, *more = combat.defence.sites
    if more or combat.defence.jams or (combat.kind == "disengagement" and target in breakthrough_zone(state)):
        return 0

    def counts(unit: Unit) -> bool:
        counter = state.counter(unit)
        return counter.size != "regiment" or counter.alliance != "pact" or counter.kind in ("marine", "airborne")

    grid = state.grid
    beside = set(grid.neighbours(target) if target in grid else ()) - set(combat.attack.sites)
    flankers = (unit for unit in state.units_of(combat.attack.side) if unit.at in beside)
    return len({unit.at for unit in flankers if counts(unit) and target in controlled_by(state, unit)})


def cadre(state: State, unit: Unit) -> int:
    return VETERAN if unit.veteran else state.counter(unit).cadre


def _own_modifiers(state: State, combat: Combat, force: Force) -> Iterator[tuple[str, int]]:
    units, charts = state.present(force.units), state.pack.charts
    ratings = [cadre(state, unit) for unit in main_units(state, units)]
    yield "cadre", min(ratings, default=state.pack.nations[force.nation].cadre)
    stacks = (each for unit in combat_units(state, units) for each in state.stack_of(unit))
    yield "engineers", any(state.kind(unit) == "engineer" for unit in stacks)
    yield "chemicals", charts.chemical_bonus.get(force.gas, 0)
    if force is combat.attack:
        heights = all(state.geo.terrain.get(site) == "rough-2" for site in (*force.sites, *combat.defence.sites))
        yield "alpine troops", heights and any(is_alpine(state, unit) for unit in units)
    else:
        yield "terrain", max(_cover(state, combat, site) for site in force.sites)
        dug_in = bool(units) and all(unit.mode == "hedgehog" for unit in main_units(state, units))
        yield "hedgehog", charts.hedgehog_bonus * dug_in
        yield "active defence", force.active


def _cover(state: State, combat: Combat, site: str) -> int:
    geo = state.geo
    if site not in geo.grid:
        return 1
    return geo.ground(site).defence + min(_obstacle(state, origin, site) for origin in combat.attack.sites)


def _obstacle(state: State, origin: str, site: str) -> int:
    edge = state.geo.edges(origin).get(site)
    if edge is None or not (edge.river or edge.alpine):
        return 0
    name = "alpine" if edge.alpine else ("", "minor-river", "major-river")[edge.river]
    bridged = edge.bridge and bridge_name(origin, site) not in state.damaged
    return state.pack.terrain["minor-river" if bridged else name].defence


def _penalties(state: State, force: Force) -> Iterator[tuple[str, int]]:
    """Yield what a force's condition adds to its enemy's modifiers."""
    units, charts = main_units(state, state.present(force.units)), state.pack.charts
    yield "enemy losses", sum(casualty_marker(state, unit) for unit in units)
    yield "enemy fatigue", charts.fatigue_penalty * max((unit.fatigue for unit in units), default=0)
    yield "enemy in Road Mode", charts.road_mode_penalty * any(unit.mode == "road" for unit in units)
    yield "enemy has retreated", charts.no_zone_penalty * any(unit.no_zone for unit in units)
    yield "enemy rationing", 2 * (force.ammunition == "ration")
    unmet = [shortage for name, shortage in force.shortages.items() if name not in spenders(force)]
    yield "enemy supply", max((want for want, _ in unmet), default=0)
    yield "enemy supply head interdicted", max((cut for _, cut in unmet), default=0)


def _modifiers(state: State, combat: Combat, force: Force, surplus: int) -> tuple[list[str], int]:
    enemy = combat.facing(force.side)
    found = [*_own_modifiers(state, combat, force), *_penalties(state, enemy), ("odds", surplus)]
    found.append(("jammed", -_JAMMED * enemy.jams))
    return [f"{name} {value:+}" for name, value in found if value], max(0, sum(value for _, value in found))


def column_of(attack: int, defence: int) -> int:
    """Return the place of a ratio among the columns, where 1-2 is 0. It may lie beyond either end."""
    return attack // defence if attack >= defence else 2 - -(-defence // max(attack, 1))


def compute_odds(state: State, combat: Combat) -> Odds:
    attack = _strength(state, combat, combat.attack) + _support(state, combat, combat.attack)
    defence = max(1, _strength(state, combat, combat.defence) + _support(state, combat, combat.defence))
    plain, shifts = column_of(attack, defence), _concentric(state, combat)
    place = plain + shifts
    column = max(0, min(len(ODDS) - 1, place))
    ours, gained = _modifiers(state, combat, combat.attack, max(0, place - column))
    theirs, lost = _modifiers(state, combat, combat.defence, max(0, column - place))
    ratio = f"{plain}-1" if plain > 0 else f"1-{2 - plain}"
    return Odds(attack, defence, ratio, shifts, ODDS[column], ours or ["none"], theirs or ["none"], lost - gained)
