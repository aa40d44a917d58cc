"""Resolves naval combat: missiles, then guns, then submarines (31.9 to 31.13)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

from msgspec.structs import replace

from games.kit.dice import pick
from games.kit.errors import Illegal
from games.kit.fields import Unit
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.sacred_oil.rules.air.choices import Choose, Choosing, choose
from games.sacred_oil.rules.commands import RoutineDecision, SeaPolicy
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import FULLY_KNOWN, SECTORS, in_port, is_submarine, is_task_force
from games.sacred_oil.rules.sea.hazards import can_close, close_in
from games.sacred_oil.rules.sea.missiles import Hits, salvo
from games.sacred_oil.rules.sea.targets import choose_sector, choose_ship
from games.sacred_oil.rules.theatre.nuclear import require_pulses, use_pulses
from games.sacred_oil.state import Fleet, Sector, Ship, State
from games.sacred_oil.tables import d20

_MOST_ROUNDS, _IN_PORT = 3, 3


class Fight(Order):
    sectors: list[Sector] = []
    rounds: int = 1
    torpedoes: bool = False
    pulses: int = 0
    launchers: list[Unit] = []

    syntax = (
        "fight [sector {sectors}] [guns {rounds}] [?torpedoes no missiles] [pulses {pulses}] "
        "[missiles from {launchers}]"
    )
    help = "How to fight at sea: the sectors to aim at, the rounds of gunfire wanted, and any nuclear pulses."
    example = "fight sector core inner guns 2"


class Tactics(SeaPolicy):
    rounds: int = 1
    sectors: list[Sector] = []
    torpedoes: bool = False
    pulses: int = 0

    syntax = "battle guns {rounds} [sector {sectors}] [?torpedoes no missiles] [pulses {pulses}]"
    help = "How a fleet fights. A submarine that fires missiles breaks off afterwards, without using torpedoes."
    example = "battle guns 0 sector outer"


def nuclear_value(state: State, ship: Ship, what: str) -> int:
    """Return the pulses that a ship can deliver with its missiles or its ASW weapons (27.2)."""
    row, value = state.vessel(ship), naval.value_of(state, ship, what)
    if what == "missile":
        return value * (row.nation == "SU" and (row.missile >= 5 or row.type in ("SSG", "SSN")))
    return value * (row.nation in ("SU", "UK", "US") and state.pack.ship_types[row.type].submarine and row.asw >= 3)


class Fighting(RoutineDecision):
    fleet: str
    enemy: str
    accepts, standing = (Fight, Hold), Tactics

    def prompt(self, view: State) -> str:
        return f"{self.fleet} is in action with {self.enemy}. How does it fight? With hold, it fires only in reply."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.fleet]

    def choices(self, view: State) -> Iterable[Option]:
        armed = [ship.name for ship in view.ships_of(view.fleets[self.fleet]) if naval.value_of(view, ship, "missile")]
        orders = [Fight([sector], rounds) for sector in SECTORS for rounds in (0, 1, _MOST_ROUNDS)]
        return map(Option, [*orders, Fight(torpedoes=True), *(Fight(launchers=[name]) for name in armed)])

    def verify(self, view: State, order: Fight) -> Fight:
        if not 0 <= order.rounds <= _MOST_ROUNDS:
            raise Illegal("a gun action lasts three rounds at most", "31.11.1")
        if strangers := [name for name in order.launchers if name not in view.fleets[self.fleet].ships]:
            raise Illegal(f"{strangers[0]} is not in {self.fleet}", "31.10.2")
        if order.pulses:
            require_pulses(view, self.side, "naval", order.pulses)
        return order

    def decide(self, view: State, policy: Tactics) -> Fight:
        faction = view.factions[self.side]
        pulses = min(policy.pulses, faction.pulses.get("naval", 0)) if "nuclear" in faction.released else 0
        armed = any(naval.value_of(view, ship, "gun") for ship in view.ships_of(view.fleets[self.fleet]))
        rounds = max(0, min(policy.rounds, _MOST_ROUNDS)) if armed else 0
        return Fight(policy.sectors, rounds, policy.torpedoes, max(0, pulses))


class Gunnery(SeaPolicy):
    way: Literal["as-ordered", "until-hit"] = "as-ordered"

    syntax = "gunnery {way}"
    help = "Whether a fleet seeks each round of gunfire that `battle` asks for, or none once it has a damaged ship."
    example = "gunnery until-hit"


class Closing(Choosing):
    standing, rule = Gunnery, "31.11.1"

    def decide(self, view: State, policy: Gunnery) -> Order:
        hurt = policy.way == "until-hit" and any(ship.damaged for ship in view.ships_of(view.fleets[self.actor]))
        return Choose("break-off") if hurt else super().decide(view, policy)


@dataclass
class Combatant:
    """Holds one side of a sea fight."""

    fleet: Fleet
    level: int
    submarine: bool
    orders: Fight
    site: str
    """Where it is met, which for a convoy is a point on its route."""
    batteries: list[str] = field(default_factory=list)
    """The coastal batteries that have had their shot at it."""
    via: list[str] = field(default_factory=list)

    def known(self, extra: int = 0) -> int:
        return min(FULLY_KNOWN, self.level + extra)


def _pulses(state: State, contact: Combatant, ships: list[Ship], what: str) -> int:
    able = sum(nuclear_value(state, ship, what) for ship in ships)
    pulses = min(able, contact.orders.pulses)
    contact.orders = replace(contact.orders, pulses=contact.orders.pulses - pulses)
    use_pulses(state, contact.fleet.side, "naval", pulses)
    return pulses


def _combatant(state: State, fleet: Fleet, enemy: Fleet, level: int, site: str) -> Flow[Combatant]:
    order = yield from ask(fleet.side, Fighting(fleet.side, fleet.name, enemy.name))
    orders = order if isinstance(order, Fight) else Fight(rounds=0, torpedoes=True)
    return Combatant(fleet, level, is_submarine(state, fleet), orders, site)


def battle(
    state: State, hunter: Fleet, prey: Fleet, site: str, levels: tuple[int, int], via: list[str], *, loud: bool
) -> Flow[None]:
    """Fight a sea battle (31.9.1). A `loud` submarine, using active emissions, makes no missile attack (31.8.1)."""
    batteries: list[str] = []
    yield from close_in(state, hunter, site, batteries, via, all_the_way=False)
    if not hunter.ships:
        return
    ours = yield from _combatant(state, hunter, prey, levels[0], hunter.at)
    theirs = yield from _combatant(state, prey, hunter, levels[1], site)
    ours.batteries, ours.via = batteries, via
    if loud and ours.submarine:
        ours.orders = replace(ours.orders, torpedoes=True)
    fired = yield from _missiles(state, ours, theirs)
    if hunter.ships and prey.ships and not (fired and ours.submarine):
        yield from _asw(state, ours, theirs) if ours.submarine or theirs.submarine else _guns(state, ours, theirs)
    for fleet in (hunter, prey):
        naval.fill_sectors(state, fleet)


def _missiles(state: State, hunter: Combatant, prey: Combatant) -> Flow[bool]:
    """Exchange missiles, and return True if the intercepting side fired (31.10)."""
    hits, fired = Hits(), False
    for ours, theirs in ((hunter, prey), (prey, hunter)):
        armed = [ship for ship in state.ships_of(ours.fleet) if naval.value_of(state, ship, "missile")]
        armed = [ship for ship in armed if ship.name in ours.orders.launchers or not ours.orders.launchers]
        if not armed or theirs.submarine or ours.orders.torpedoes:
            continue
        value, pulses = (
            sum(naval.value_of(state, ship, "missile") for ship in armed),
            _pulses(state, ours, armed, "missile"),
        )
        struck, die = yield from salvo(
            state, value, theirs.fleet, theirs.known(fired), ours.orders.sectors or ["core"], pulses, ours.fleet.name
        )
        hits, fired = hits + struck, fired or ours is hunter
        full = [ship for ship in armed if not ship.missiles_halved]
        if full and (die or (yield from d20("missile ammunition"))) <= 10:
            full[(yield from pick(len(full), "the ship that runs low", ours.fleet.side))].missiles_halved = True
    for ship, steps in hits:
        yield from naval.hit(state, ship, steps)
    return fired


def _close(state: State, ours: Combatant, theirs: Combatant) -> Flow[bool]:
    """Sail into the enemy's hex, past any mines, for a gun or ASW action. Return False on failure (31.2.3)."""
    if not ours.fleet.route:
        if not can_close(state, ours.fleet, theirs.site):
            return False
        yield from close_in(state, ours.fleet, theirs.site, ours.batteries, ours.via, all_the_way=True)
    return bool(ours.fleet.ships)


def _wants_guns(contact: Combatant, enemy: Combatant, number: int) -> Flow[bool]:
    name, default = contact.fleet.name, "guns" if number <= contact.orders.rounds else "break-off"
    asking = f"Does {name} fight round {number} of gunfire with {enemy.fleet.name}?"
    return (yield from choose(Closing(contact.fleet.side, asking, ["guns", "break-off"], default, name))) == "guns"


def _guns(state: State, hunter: Combatant, prey: Combatant) -> Flow[None]:
    """Fight a gun action. The faster side chooses to close, and both to go on, unless one is in port (31.11)."""
    faster = naval.allowance(state, prey.fleet) > naval.allowance(state, hunter.fleet) and not prey.fleet.docked
    chooser, target = (prey, hunter) if faster else (hunter, prey)
    if (
        target.level < 2
        or not (yield from _wants_guns(chooser, target, 1))
        or not (yield from _close(state, chooser, target))
    ):
        return
    port = prey.site if in_port(state, prey.fleet) else None
    for number in range(1, _MOST_ROUNDS + 1):
        if number > 1 and not (
            hunter.fleet.ships
            and (_moored(state, prey.fleet, port) if port else prey.fleet.ships)
            and (yield from _wants_guns(hunter, prey, number))
            and (port or (yield from _wants_guns(prey, hunter, number)))
        ):
            return
        lines = []
        for contact in sorted((hunter, prey), key=lambda each: each.fleet.side != state.phasing):
            moored = _moored(state, prey.fleet, port) if port and contact is prey else None
            lines.append((yield from _unscreened(state, contact.fleet)) if moored is None else moored)
        if not all(lines):
            return
        yield from _gunfire_round(state, lines)


def _moored(state: State, fleet: Fleet, port: str) -> list[Ship]:
    """Return every surface ship in a port: all take part, and none is screened (31.11)."""
    ships = naval.in_harbour(state, fleet.side, port)
    return [ship for ship in ships if not is_submarine(state, state.fleets[ship.fleet])]


def _unscreened(state: State, fleet: Fleet) -> Flow[list[Ship]]:
    """Roll for how many sectors are screened, from the core outwards, and return the other ships (31.11.2)."""
    if not is_task_force(fleet) or not fleet.ships:
        return state.ships_of(fleet)
    screened = state.tables.number("screening", 0, (yield from d20(f"screening by {fleet.name}")))
    return [ship for ship in state.ships_of(fleet) if SECTORS.index(ship.sector) >= screened]


def _gun_value(state: State, ship: Ship) -> int:
    value = naval.value_of(state, ship, "gun")
    return max(min(value, 1), value - _IN_PORT) if in_port(state, state.fleets[ship.fleet]) else value


def _gunfire_round(state: State, lines: list[list[Ship]]) -> Flow[None]:
    """Fire one round: the heaviest guns first, and equals alternately, starting with the phasing side."""
    values = {ship.name: _gun_value(state, ship) for line in lines for ship in line}
    for value in sorted(set(values.values()) - {0}, reverse=True):
        turns = zip_longest(*([ship for ship in line if values[ship.name] == value] for line in lines))
        for ship in [ship for pair in turns for ship in pair if ship]:
            targets = [each for line in lines for each in line if each.side != ship.side and each.name in state.ships]
            if targets and ship.name in state.ships:
                target = yield from choose_ship(state, targets, f"At which ship does {ship.name} fire?", ship.fleet)
                yield from naval.attack(state, "Gunfire", _gun_value(state, ship), target, None)


def _asw_attack(state: State, ours: Combatant, ships: list[Ship], target: Ship, level: int) -> Flow[None]:
    armed = [ship for ship in ships if ship.name in state.ships and naval.value_of(state, ship, "asw")]
    if not armed or target.name not in state.ships:
        return
    value, pulses = sum(naval.value_of(state, ship, "asw") for ship in armed), _pulses(state, ours, armed, "asw")
    weapon = "A torpedo attack" if ours.submarine else "An ASW attack"
    die = yield from naval.attack(state, weapon, value, target, level, pulses)
    if die <= 5 and (full := [ship for ship in armed if not ship.asw_halved]):
        full[(yield from pick(len(full), "the ship that runs low", ours.fleet.side))].asw_halved = True


def _asw(state: State, hunter: Combatant, prey: Combatant) -> Flow[None]:
    """Fight an action in which a submarine takes part (31.12)."""
    if in_port(state, prey.fleet) or not (yield from _close(state, hunter, prey)):
        return
    boat, force = (hunter, prey) if hunter.submarine else (prey, hunter)
    if is_task_force(force.fleet):
        yield from _penetrate(state, boat, force)
        return
    first, second = (prey, hunter) if prey.level < hunter.level else (hunter, prey)
    ours, theirs = state.ships_of(first.fleet), state.ships_of(second.fleet)
    yield from _asw_attack(state, first, ours, theirs[0], second.level)
    yield from _asw_attack(state, second, theirs, ours[0], first.known(1))


def _penetrate(state: State, boat: Combatant, force: Combatant) -> Flow[None]:
    submarine = state.ships_of(boat.fleet)[0]
    sector = yield from choose_sector(state, force.fleet, [*boat.orders.sectors, "core"][0], submarine.name)
    for ring in reversed(SECTORS[SECTORS.index(sector) + 1 :]):
        yield from _asw_attack(state, force, naval.in_sector(state, force.fleet, ring), submarine, boat.level)
    if submarine.name not in state.ships:
        return
    asking = f"Which ship does {submarine.name} attack?"
    target = yield from choose_ship(state, naval.in_sector(state, force.fleet, sector), asking, submarine.name)
    yield from _asw_attack(state, boat, [submarine], target, force.level)
    yield from _asw_attack(state, force, naval.in_sector(state, force.fleet, sector), submarine, boat.known(1))
