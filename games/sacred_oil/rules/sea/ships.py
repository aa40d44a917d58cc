"""Tracks the values, losses and cargo of ships and fleets (31.1, 31.3)."""

from collections.abc import Iterable

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Side
from games.sacred_oil.rules.air.squadrons import destroy
from games.sacred_oil.rules.land.losses import lose_step_in_transit
from games.sacred_oil.rules.land.stacking import carrying_cost
from games.sacred_oil.rules.sea.detection import SECTORS, in_port, is_task_force
from games.sacred_oil.rules.theatre.politics import at_war, require_active
from games.sacred_oil.state import Cargo, Fleet, Sector, Ship, State, Unit
from games.sacred_oil.tables import d20, modifiers_in_words

ESCORTS = ("FF", "FFG", "FFL", "DD", "DDG")
_DAMAGE_SLOWS = 3


class ShipHit(Event):
    ship: str
    side: Side
    sunk: bool
    hex: str = ""

    def text(self) -> str:
        return f"{self.ship} is {'sunk' if self.sunk else 'damaged'}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked", *["loss"] * self.sunk] if side == self.side else []


class NavalAttack(Event):
    weapon: str
    target: str
    value: int
    die: int
    modifier: int
    steps: int
    modifiers: dict[str, int] = {}

    def text(self) -> str:
        roll = f"{self.die}{self.modifier:+}{modifiers_in_words(self.modifiers)}"
        return f"{self.weapon} of strength {self.value} against {self.target} rolls {roll}: {self.steps} step(s)."


def own_fleet(view: State, side: Side, name: str) -> Fleet:
    """Return a fleet by its own name, or by that of any ship in it."""
    fleet = view.fleets.get(view.ships[name].fleet if name in view.ships else name)
    if fleet is None or fleet.side != side:
        raise Illegal(f"{name} is not a ship or a task force that you have in play", "31")
    return fleet


def free_fleet(view: State, side: Side, name: str) -> Fleet:
    """Return a fleet, or raise `Illegal` if it can be given no more orders in this movement phase."""
    fleet = own_fleet(view, side, name)
    require_active(view, fleet.ships[0])
    if fleet.route:
        raise Illegal(f"{fleet.name} is a convoy, and changes only in the Convoy Phase", "31.14.2")
    if fleet.finished:
        raise Illegal(f"{fleet.name} has finished for this phase", "31.2")
    return fleet


def enemy_fleet(view: State, side: Side, name: str) -> Fleet:
    fleet = view.fleets.get(view.ships[name].fleet if name in view.ships else name)
    if fleet is None or fleet.side == side:
        raise Illegal(f"{name} is not an enemy ship or task force", "31.8")
    return fleet


def are_enemies(state: State, one: Fleet, another: Fleet) -> bool:
    return any(at_war(state, ours, theirs) for ours in one.flags for theirs in another.flags)


def value_of(state: State, ship: Ship, what: str) -> int:
    """Return a ship's current value. Damage leaves a single vessel half, and a group of them three quarters."""
    row = state.vessel(ship)
    value: int = getattr(row, what)
    value = -(-value * (2 if row.vessels == 1 else 3) // 4) if ship.damaged else value
    return value // 2 if (what == "missile" and ship.missiles_halved) or (what == "asw" and ship.asw_halved) else value


def target_value(state: State, ship: Ship) -> int:
    row = state.vessel(ship)
    return 3 * row.air_capacity + 3 * (row.troop + row.supply) + row.missile + row.gun + row.asw


def allowance(state: State, fleet: Fleet) -> int:
    """Return a fleet's movement allowance, which is that of its slowest ship (31.5.4)."""

    def speed(ship: Ship) -> int:
        row = state.vessel(ship)
        slowed = state.pack.charts.slow_ships * ("Sl" in row.codes) + _DAMAGE_SLOWS * (
            ship.damaged and row.vessels == 1
        )
        return state.pack.ship_types[row.type].allowance - slowed

    return min(map(speed, state.ships_of(fleet)), default=0)


def require_points(view: State, fleet: Fleet, cost: int, rule: str) -> None:
    if cost > (left := allowance(view, fleet) - fleet.spent):
        raise Illegal(f"that costs {cost} MP, and {fleet.name} has {max(0, left)} left", rule)


def spend(state: State, fleet: Fleet, cost: int) -> None:
    fleet.spent, fleet.patrol, state.movers = fleet.spent + cost, False, [fleet.name]
    for ship in state.ships_of(fleet):
        ship.active = True


def add_to_fleet(state: State, ship: Ship, fleet: Fleet) -> None:
    """Put a ship in a fleet: escorts outermost, fighting ships inside them, and the rest in the core."""
    if ship.name in state.ships:
        _remove_from_fleet(state, ship)
    row = state.vessel(ship)
    ship.fleet, state.ships[ship.name], state.fleets[fleet.name] = fleet.name, ship, fleet
    valuable = row.air_capacity > 2 or row.troop or row.supply
    ship.sector = "core" if valuable else "outer" if row.type in ESCORTS else "inner"
    fleet.ships = [*fleet.ships, ship.name]
    fleet.flags = sorted({state.vessel(each).nation for each in state.ships_of(fleet)})


def make_lone(state: State, ship: Ship, site: str, *, docked: bool, finished: bool = False) -> None:
    """Make a ship a fleet of its own."""
    add_to_fleet(state, ship, Fleet(ship.name, ship.side, site, [], [], docked, finished=finished))
    ship.sector = "core"
    state.fleets[ship.name].spent = allowance(state, state.fleets[ship.name]) * finished


def _remove_from_fleet(state: State, ship: Ship) -> None:
    fleet = state.fleets[ship.fleet]
    fleet.ships = [name for name in fleet.ships if name != ship.name]
    if not fleet.ships:
        del state.fleets[fleet.name]
        state.movers = [name for name in state.movers if name != fleet.name]


def fill_sectors(state: State, fleet: Fleet) -> None:
    """Move ships inwards, so that no sector is filled beyond an empty one (31.5.6)."""
    ships = state.ships_of(fleet)
    filled: list[Sector] = [sector for sector in SECTORS if any(ship.sector == sector for ship in ships)]
    for ship in ships:
        ship.sector = SECTORS[filled.index(ship.sector)]


def in_sector(state: State, fleet: Fleet, sector: Sector) -> list[Ship]:
    return [ship for ship in state.ships_of(fleet) if ship.sector == sector]


def in_harbour(state: State, side: Side, site: str) -> list[Ship]:
    fleets = (fleet for fleet in state.fleets_of(side) if fleet.at == site and in_port(state, fleet))
    return [ship for fleet in fleets for ship in state.ships_of(fleet)]


def attack(state: State, weapon: str, value: int, ship: Ship, level: int | None, pulses: int = 0) -> Flow[int]:
    """Roll against a ship, apply its losses and return the die. Guns and mines ignore detection: pass no level."""
    steps, die = yield from roll_with_die(state, weapon, value, ship, level, pulses)
    yield from hit(state, ship, steps)
    return die


def attack_modifiers(state: State, ship: Ship, level: int | None, pulses: int = 0) -> dict[str, int]:
    detected = 0 if level is None else state.tables.number("detected", level)
    return {"toughness": -state.vessel(ship).toughness, "detection": detected, "nuclear": 4 * pulses}


def roll_with_die(
    state: State, weapon: str, value: int, ship: Ship, level: int | None, pulses: int
) -> Flow[tuple[int, int]]:
    if value <= 0:
        return 0, 0
    tables, modifiers = state.tables, attack_modifiers(state, ship, level, pulses)
    modifier = sum(modifiers.values())
    die = yield from d20(f"{weapon.lower()} against {ship.name}")
    steps = tables.number("naval-combat", value, die + modifier)
    yield from tell(ALL, NavalAttack(weapon, ship.name, value, die, modifier, steps, modifiers))
    return steps, die


def hit(state: State, ship: Ship, steps: int) -> Flow[None]:
    if steps <= 0 or ship.name not in state.ships:
        return
    left, site = state.vessel(ship).steps - ship.damaged, state.position(ship.name)
    ship.damaged = True
    yield from tell(ALL, ShipHit(ship.name, ship.side, steps >= left, site if site in state.grid else ""))
    yield from _damage_cargo(state, ship, min(steps, left), sunk=steps >= left)
    if steps >= left:
        for squadron in state.squadrons_of(ship.side):
            if squadron.at == ship.name and not squadron.area:
                yield from destroy(state, squadron)
        _remove_from_fleet(state, ship)
        del state.ships[ship.name]
        state.sunk.append(ship.name)


def flee_port(state: State, fleet: Fleet) -> Flow[None]:
    """Put a fleet to sea from a captured place. In a port, each ship is lost on 1 to 10 (32.2.2)."""
    fleet.docked, base = False, state.geo.bases.get(fleet.at)
    for ship in state.ships_of(fleet) if base and base.port else ():
        if (yield from d20(f"escape from {fleet.at}")) <= 10:
            yield from hit(state, ship, 2)


# Cargo.


def room_on(state: State, ship: Ship, hold: str) -> int:
    """Return the free `troop` or `supply` capacity of a ship."""
    taken: int = sum(getattr(cargo, hold).get(ship.name, 0) for cargo in state.cargoes)
    return value_of(state, ship, hold) - taken


def sealift_cost(state: State, unit: Unit, *, equipment: bool) -> tuple[int, int]:
    """Return a unit's troop and supply costs. Without its personnel, the troop cost becomes one supply (31.3.2)."""
    troop, supply = carrying_cost(state, unit, "troop"), carrying_cost(state, unit, "supply")
    return (0, supply + bool(troop)) if equipment else (troop, supply)


def stow(state: State, ships: list[Ship], unit: str, troop: int, supply: int) -> Cargo | None:
    """Find room for a unit, or with none named for supply points, which may also fill troop space."""
    cargo = Cargo(ships[0].side, unit)
    for hold, shares, wanted in (("supply", cargo.supply, supply), ("troop", cargo.troop, troop)):
        if hold == "troop" and not unit:
            wanted = supply - sum(cargo.supply.values())
        for ship in ships:
            if share := min(wanted - sum(shares.values()), room_on(state, ship, hold)):
                shares[ship.name] = share
    return cargo if sum(cargo.troop.values()) + sum(cargo.supply.values()) == troop + supply else None


def carriers_of(cargo: Cargo) -> list[str]:
    return list(dict.fromkeys([*cargo.troop, *cargo.supply]))


def supply_aboard(state: State, ships: list[str]) -> int:
    holds = (hold for cargo in state.cargoes if not cargo.unit for hold in (cargo.troop, cargo.supply))
    return sum(hold.get(name, 0) for hold in holds for name in ships)


def unload_supply(state: State, ships: list[str], amount: int) -> None:
    for hold in [hold for cargo in state.cargoes if not cargo.unit for hold in (cargo.troop, cargo.supply)]:
        for name in [name for name in ships if name in hold]:
            taken = min(amount, hold[name])
            amount, hold[name] = amount - taken, hold[name] - taken
            if not hold[name]:
                del hold[name]
    state.cargoes = [cargo for cargo in state.cargoes if carriers_of(cargo)]


def require_whole_cargo(view: State, ships: list[str]) -> None:
    """Raise `Illegal` if these ships would part from others that carry the same unit."""
    for cargo in view.cargoes:
        aboard = [name in ships for name in carriers_of(cargo)]
        if cargo.unit and any(aboard) and not all(aboard):
            raise Illegal(
                f"{cargo.unit} is spread over {', '.join(carriers_of(cargo))}, which must stay together", "31.3"
            )


def _damage_cargo(state: State, ship: Ship, steps: int, *, sunk: bool) -> Flow[None]:
    """Take a step from cargo for every two steps of shipping lost, and then as many as no longer fit (31.3)."""
    for cargo in [cargo for cargo in state.cargoes if ship.name in carriers_of(cargo)][::-1]:
        for hold, shares in (("troop", cargo.troop), ("supply", cargo.supply)):
            kept = 0 if sunk else shares.get(ship.name, 0) + min(0, room_on(state, ship, hold))
            shares.pop(ship.name, None)
            shares.update({ship.name: kept} if kept > 0 else {})
        lost, cargo.hits = divmod(cargo.hits + steps, 2)
        if cargo.unit in state.squadrons and not carriers_of(cargo):
            yield from destroy(state, state.squadrons[cargo.unit])
        elif cargo.unit in state.units:
            yield from _reduce_cargo(state, cargo, lost)
    state.cargoes = [cargo for cargo in state.cargoes if carriers_of(cargo)]


def _reduce_cargo(state: State, cargo: Cargo, steps: int) -> Flow[None]:
    unit = state.units[cargo.unit]

    def fits() -> bool:
        troop, supply = sealift_cost(state, unit, equipment=unit.equipment_only)
        return troop <= sum(cargo.troop.values()) and supply <= sum(cargo.supply.values())

    while unit.name in state.units and (steps > 0 or not fits()):
        yield from lose_step_in_transit(state, unit)
        steps -= 1
    if unit.name in state.units:
        unit.at = carriers_of(cargo)[0]


def disband(state: State, fleet: Fleet) -> None:
    """Disband a task force. If it has moved, its ships cannot move again (31.5.5)."""
    for ship in state.ships_of(fleet) if is_task_force(fleet) else ():
        make_lone(state, ship, fleet.at, docked=fleet.docked, finished=fleet.finished or fleet.spent > 0)
