"""Resolves flak (20), including that of boxes (12.2.3), off-map bases (32.3.2) and ships."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.air.choices import Choose, Choosing, choose
from games.sacred_oil.rules.air.package import BreakingOff, Package, offer_abort
from games.sacred_oil.rules.air.squadrons import flying, hit, steps_of
from games.sacred_oil.rules.commands import RoutineDecision
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.zones import exerts_zone
from games.sacred_oil.rules.sea.detection import in_port
from games.sacred_oil.rules.theatre.chemical import is_disabled
from games.sacred_oil.rules.theatre.politics import at_war, controller, holder
from games.sacred_oil.state import Ship, Squadron, State, Unit
from games.sacred_oil.tables import d20, modifiers_in_words

RATINGS = ("A+", "A", "B", "C", "D")
HEAVY = RATINGS[:3]
_HEAVY_RANGE = 3


class Battery(NamedTuple):
    site: str
    rating: str
    name: str = ""
    """The unit or ship; none for a box's or a base's own flak."""
    uses_ammunition: bool = False


class FlakFired(Event):
    rating: str
    site: str
    die: int
    modifier: int
    destroyed: int
    damaged: int
    modifiers: dict[str, int] = {}

    def text(self) -> str:
        result = f"{self.destroyed} destroyed, {self.damaged} damaged" if self.destroyed or self.damaged else "a miss"
        roll = f"{self.die}{self.modifier:+}{modifiers_in_words(self.modifiers)}"
        return f"{self.rating} flak from {self.site} rolls {roll}: {result}."


class Fire(Order):
    keep: int = 0

    syntax = "fire [keep {keep}]"
    help = "Let your flak fire on a mission, each battery keeping so many rounds back."
    example = "fire keep 1"
    wording = "open fire|shoot; flak|sam|round ="


class FlakFire(Policy):
    action: Literal["fire", "hold"] = "fire"
    keep: int = 0

    syntax = "flak {action} [keep {keep}]"
    help = "Whether flak fires, which gives its place away, and how many rounds each battery keeps back."
    example = "flak fire keep 1"
    wording = (
        "sam|air defence|air defense|anti-aircraft; always|open fire|shoot|fire at will = fire; never|never fire|"
        "never open fire|never shoot|hold fire|"
        "hold its fire|hold their fire = hold; save = keep; round|back ="
    )

    @classmethod
    def applies(cls, view: State) -> bool:
        return any(view.has_air_force(side) for side in SIDES if side != view.viewer)


class Firing(RoutineDecision):
    site: str
    accepts, standing = (Fire, Hold), FlakFire

    def prompt(self, view: State) -> str:
        return f"The enemy is flying over {view.geo.label(self.site)}. Does your flak fire on this mission?"

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Fire(keep)) for keep in range(stores.FLAK_ROUNDS)]

    def decide(self, view: State, policy: FlakFire) -> Order:
        return Fire(max(0, min(policy.keep, stores.FLAK_ROUNDS - 1))) if policy.action == "fire" else Hold()


def ask_to_fire(state: State, side: Side, site: str) -> Flow[int | None]:
    """Ask a side whether its flak fires. Return the rounds to keep back, or None if it holds its fire."""
    order = yield from ask(side, Firing(side, site))
    return order.keep if isinstance(order, Fire) else None


def has_flak(state: State, unit: Unit) -> bool:
    return bool(state.counter(unit).row.flak) and not unit.suppressed and not unit.equipment_only


def is_dedicated(state: State, unit: Unit) -> bool:
    return state.kind(unit) in ("sam", "air-defence")


def _has_supply(state: State, unit: Unit) -> bool:
    return not unit.out_of_supply or stores.ammo_left(state, unit) > 0


def against_aircraft(state: State, unit: Unit, keep: int = 0) -> tuple[Battery, int] | None:
    """Return a unit's battery and its range. Heavy embedded flak uses its guns when out of missiles (20.1)."""
    row, loaded = state.counter(unit).row, stores.FLAK_ROUNDS - unit.flak_used > keep
    if not has_flak(state, unit):
        return None
    if is_dedicated(state, unit) or (row.flak in HEAVY and loaded):
        reach = row.range if is_dedicated(state, unit) else _HEAVY_RANGE
        return (Battery(unit.at, row.flak, unit.name, True), reach) if loaded else None
    reach = int(row.flak in HEAVY or exerts_zone(state, unit))
    guns = Battery(unit.at, "C" if row.flak in HEAVY else row.flak, unit.name)
    return (guns, reach) if _has_supply(state, unit) else None


def against_helicopters(state: State, unit: Unit, keep: int) -> Battery | None:
    """Return a unit's battery against helicopters, which is never better than C (20.2)."""
    dedicated, rating = is_dedicated(state, unit), state.counter(unit).row.flak
    ready = stores.FLAK_ROUNDS - unit.flak_used > keep if dedicated else _has_supply(state, unit)
    battery = Battery(unit.at, "C" if rating in HEAVY else rating, unit.name, dedicated)
    return battery if has_flak(state, unit) and ready else None


def ship_battery(state: State, ship: Ship, *, missiles: bool = False) -> Battery | None:
    row = state.vessel(ship)
    rating = row.missile_defence if missiles else row.flak
    if not rating or (ship.blinded if missiles else ship.suppressed):
        return None
    return Battery(
        state.position(ship.name), RATINGS[RATINGS.index(rating) + (ship.flak_low and rating in HEAVY)], ship.name
    )


def note_ship_fire(state: State, battery: Battery, die: int) -> None:
    """Mark a ship's heavy flak as low on ammunition after a roll of 8 or less (31.13)."""
    if battery.name in state.ships and battery.rating in HEAVY and die <= 8:
        state.ships[battery.name].flak_low = True


def own_flak(state: State, side: Side, site: str) -> list[Battery]:
    """Return the batteries of a box or an off-map base itself, less any that are suppressed."""
    geo = state.geo
    if site in geo.grid or controller(state, site) != side or site in state.captured:
        return []
    if box := geo.boxes.get(site):
        alliance = state.alliance(box.owner) if box.owner in state.pack.nations else box.owner
        nato = "nato" in (alliance, box.source)
        ratings = ["A"] if nato else ["B"] if alliance == "pact" else []
    else:
        ratings = sorted(geo.bases[site].flak, key=RATINGS.index)
    return [Battery(site, rating) for rating in ratings[state.suppressed.count(site) :]]


def is_hostile(state: State, nation: str, squadrons: list[Squadron]) -> bool:
    """Tell whether any of the squadrons is at war with a nation (40.3)."""
    return any(at_war(state, nation, state.nation(squadron)) for squadron in squadrons)


def covering(state: State, squadrons: list[Squadron], site: str, group: list[str], keep: int) -> Iterator[Battery]:
    """Yield the flak that reaches aircraft over a target. In a box, only the group attacked fires."""
    geo, side = state.geo, other(squadrons[0].side)
    weasels = state.factions[other(side)].weasels
    for unit in sorted(state.units_of(side), key=lambda unit: unit.name):
        if site in geo.grid and unit.at in geo.grid:
            distance = geo.grid.distance(site, unit.at)
        elif unit.at == site and (site not in geo.boxes or unit.name in group):
            distance = 0
        else:
            continue
        found = against_aircraft(state, unit, keep)
        reach = min(found[1], 1) if found and geo.zone(unit.at) in weasels else found[1] if found else -1
        if found and distance <= reach and is_hostile(state, state.nation(unit), squadrons):
            yield found[0]
    if is_hostile(state, holder(state, site), squadrons):
        yield from own_flak(state, side, site)
    if site not in geo.boxes:
        yield from _afloat(state, squadrons, [site])


def _afloat(state: State, squadrons: list[Squadron], sites: list[str]) -> Iterator[Battery]:
    for fleet in state.fleets_of(other(squadrons[0].side)):
        at_sea = fleet.at in sites and not in_port(state, fleet)
        if at_sea and any(is_hostile(state, flag, squadrons) for flag in fleet.flags):
            batteries = (ship_battery(state, ship) for ship in state.ships_of(fleet))
            yield from (battery for battery in batteries if battery and battery.rating in HEAVY)


def heavy_in(state: State, squadrons: list[Squadron], zone: str, keep: int, *, ships: bool) -> Iterator[Battery]:
    """Yield the A+, A and B flak that stands inside a megahex (29.8.4, 29.12.2)."""
    hexes = state.geo.megahexes.get(zone, [])
    for unit in sorted(state.units_of(other(squadrons[0].side)), key=lambda unit: unit.name):
        found = against_aircraft(state, unit, keep) if unit.at in hexes else None
        if found and found[0].rating in HEAVY and is_hostile(state, state.nation(unit), squadrons):
            yield found[0]
    yield from _afloat(state, squadrons, hexes) if ships else ()


class Shot(NamedTuple):
    """Holds a chance for one battery to fire at one air group."""

    battery: Battery
    group: list[str]
    modifiers: Mapping[str, int]
    label: str


def shots_at(group: list[str], batteries: Iterable[Battery], modifiers: Mapping[str, int]) -> list[Shot]:
    """Give each battery a shot at a group. That of a base or a box is named by its number and rating."""
    return [
        Shot(battery, group, modifiers, battery.name or f"base-{number}-{battery.rating}")
        for number, battery in enumerate(batteries, start=1)
    ]


class Batteries(Policy):
    way: Literal["all", "guns"] = "all"

    syntax = "batteries {way}"
    help = "Which batteries fire once your flak opens up: all, or only those that use no ammunition."
    example = "batteries guns"

    @classmethod
    def applies(cls, view: State) -> bool:
        return FlakFire.applies(view)


class Shooting(Choosing):
    """Is asked until the side holds, even with no battery left, so that a pause does not count them."""

    free: list[str] = []
    accepts, standing = (Choose, Hold), Batteries

    def decide(self, view: State, policy: Batteries) -> Order:
        return next(map(Choose, self.names if policy.way == "all" else self.free), Hold())


def next_shot(state: State, side: Side, at: str, shots: list[Shot], keep: int) -> Flow[Shot | None]:
    """Let a side choose the battery that fires next, and take its shot off the list (20.1, 20.2)."""

    def is_ready(shot: Shot) -> bool:
        battery = shot.battery
        loaded = not battery.uses_ammunition or stores.FLAK_ROUNDS - state.units[battery.name].flak_used > keep
        return loaded and bool(flying(state, shot.group))

    ready = {shot.label: shot for shot in shots if is_ready(shot)}
    free = [label for label, shot in ready.items() if not shot.battery.uses_ammunition]
    label = yield from choose(Shooting(side, f"Which battery fires next at {at}?", list(ready), None, free=free))
    if not label:
        return None
    shots.remove(ready[label])
    return ready[label]


def fire_on_group(
    state: State, package: Package, group: list[str], shots: list[Shot], keep: int
) -> Flow[list[Squadron]]:
    """Fire each battery at an air group, whose squadrons may abort first. Return those that go on (20.3)."""

    def going_on() -> list[Squadron]:
        return flying(state, [name for name in group if name in package.strikers])

    at = f"an air group of {len(group)} squadron(s)"
    while going_on() and (shot := (yield from next_shot(state, other(package.side), at, shots, keep))):
        yield from offer_abort(package, names_of(going_on()), fighters=False, kind=BreakingOff)
        yield from shoot(state, shot.battery, going_on(), shot.modifiers)
    return going_on()


def shoot(state: State, battery: Battery, group: list[Squadron], modifiers: Mapping[str, int]) -> Flow[int]:
    """Fire one battery at one air group, and return the steps destroyed. Low rolls hit (20.3)."""
    unit = state.units.get(battery.name)
    if not group or (unit and is_dedicated(state, unit) and (yield from is_disabled(state, unit.name, unit.at))):
        return 0
    tables = state.tables
    evasion = tables.number("flak-evasion", sum(state.aircraft(each).evasion for each in group) // len(group))
    modifiers = {"evasion": evasion, **modifiers}
    modifier = sum(modifiers.values())
    die = yield from d20(f"flak from {battery.site}")
    destroyed, damaged = tables.pair("flak", battery.rating, die + modifier)
    yield from tell(ALL, FlakFired(battery.rating, battery.site, die, modifier, destroyed, damaged, modifiers))
    if unit:
        unit.fired, unit.flak_used = True, unit.flak_used + battery.uses_ammunition
    note_ship_fire(state, battery, die)
    return (yield from spread_hits(state, group, destroyed, damaged))


def spread_hits(state: State, group: list[Squadron], destroyed: int, damaged: int) -> Flow[int]:
    """Share hits evenly, starting with the least evasive squadron, and return the steps destroyed (29.6)."""
    order, before = sorted(group, key=lambda each: state.aircraft(each).evasion), sum(each.lost for each in group)
    for number, kills in enumerate([True] * destroyed + [False] * damaged):
        if left := [each for each in order if each.name in state.squadrons and (kills or steps_of(state, each) > 0)]:
            yield from hit(state, left[number % len(left)], int(kills), int(not kills))
    return sum(each.lost for each in group) - before
