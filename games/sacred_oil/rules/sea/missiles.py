"""Missile attacks on a ship or a task force (31.10)."""

from games.kit.dice import pick
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.sacred_oil.rules.air.flak import note_ship_fire, ship_battery
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import SECTORS, is_task_force
from games.sacred_oil.state import Fleet, Sector, Ship, State
from games.sacred_oil.tables import d20

Hits = list[tuple[Ship, int]]


class MissileDefence(Event):
    rating: str
    die: int
    stopped: int
    says = "Missile defence {rating} rolls {die}, and stops {stopped}."


class SalvoStopped(Event):
    value: int
    says = "Nothing gets through of a missile attack of strength {value}."


def aimed_at(state: State, fleet: Fleet, sector: Sector) -> Sector:
    """The sector wanted or, if it is empty, the nearest that is not."""
    filled = [each for each in SECTORS if naval.in_sector(state, fleet, each)]
    return min(filled, key=lambda each: abs(SECTORS.index(each) - SECTORS.index(sector)))


def salvo(
    state: State, value: int, fleet: Fleet, level: int, sectors: list[Sector], pulses: int
) -> Flow[tuple[Hits, int]]:
    """The hits, which are applied only once both sides have fired; and the first attack die (31.13)."""
    targets = list(dict.fromkeys(aimed_at(state, fleet, sector) for sector in sectors))
    shares = dict(zip(targets, _evenly(value, len(targets)), strict=True))
    for ring in reversed(SECTORS):
        for ship in naval.in_sector(state, fleet, ring):
            yield from _defend(state, ship, shares)
    if all(share <= 0 for share in shares.values()):
        yield from tell(ALL, SalvoStopped(value))
    hits: Hits = []
    first_die = 0
    for sector, share in shares.items():
        victims = (yield from _victims(state, fleet, sector)) if share > 0 else []
        for ship, part in zip(victims, _evenly(share, len(victims)), strict=True):
            steps, die = yield from naval.roll_with_die(state, "A missile attack", part, ship, level, pulses)
            hits, first_die, pulses = [*hits, (ship, steps)], first_die or die, 0
    return hits, first_die


def _evenly(total: int, parts: int) -> list[int]:
    return [total // parts + (number < total % parts) for number in range(parts)]


def _defend(state: State, ship: Ship, shares: dict[Sector, int]) -> Flow[None]:
    """A ship covers its own sector and those inside it, the innermost first."""
    covered = [each for each in SECTORS[: SECTORS.index(ship.sector) + 1] if shares.get(each, 0) > 0]
    if covered and (battery := ship_battery(state, ship, missiles=True)):
        die = yield from d20("missile defence")
        stopped = state.pack.tables.number("missile-defence", battery.rating, die)
        shares[covered[0]] -= stopped
        note_ship_fire(state, battery, die)
        yield from tell(ALL, MissileDefence(battery.rating, die, stopped))


def _victims(state: State, fleet: Fleet, sector: Sector) -> Flow[list[Ship]]:
    ships = naval.in_sector(state, fleet, sector)
    if not is_task_force(fleet):
        return ships
    count = state.pack.tables.number("missile-distribution", 0, (yield from d20("missile distribution")))
    victims: list[Ship] = []
    while ships and len(victims) < count:
        victims.append(ships.pop((yield from pick(len(ships), "the ship that missiles find", fleet.side))))
    return victims
