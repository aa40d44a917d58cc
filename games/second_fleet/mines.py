"""Mines (23.0)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Audience, other
from games.second_fleet.choices import pick_hex, pick_victims
from games.second_fleet.damage import damage
from games.second_fleet.detection import mark
from games.second_fleet.events import Announced
from games.second_fleet.orders import Mine
from games.second_fleet.policies import MiningPolicy
from games.second_fleet.rosters import boxes_left, spend
from games.second_fleet.routines import Routine
from games.second_fleet.state import NATO, SOVIET, State, Unit
from games.second_fleet.units import afloat, aircraft, audience_of, die, is_seen, names, own

MINES, MINES_PER_HEX, TORPEDOES_PER_MINE = 10, 4, 3
SWEEPING = {"SO": 2, "UK": 1}
AERIAL_SWEEPING, AERIAL_RANGE = 1, 10


def can_lay(state: State, unit: Unit) -> bool:
    if unit.arm == "air":
        return unit.duty == "mining"
    armed = "logistics" in state.options and unit.counter in state.pack.rosters
    return unit.side == SOVIET and armed and boxes_left(state, unit, "torp") >= TORPEDOES_PER_MINE


class Mining(Routine[Mine]):
    accepts, standing = (Mine,), MiningPolicy

    def prompt(self, view: State) -> str:
        return f"Mine Segment. {', '.join(self.actors(view))} can each lay a mine."

    def actors(self, view: State) -> Sequence[str]:
        layers = (*aircraft(view, self.side), *afloat(view, self.side, "submarine"))
        return [unit.name for unit in layers if can_lay(view, unit) and unit.name not in view.activated]

    def candidates(self, view: State, actor: str | None) -> Iterable[Option]:
        return (
            [Option(Mine(hex, actor), hex) for hex in view.pack.coasts]
            if actor and can_lay(view, view.units[actor])
            else []
        )

    def verify(self, state: State, order: Mine) -> None:
        unit, hex = own(state, order.unit), order.hex
        if not can_lay(state, unit) or unit.name in state.activated:
            hint = "It takes an aircraft on a mining mission, or a Soviet submarine with three torpedo boxes."
            raise Illegal(f"{unit.name} cannot lay a mine now", "23.1", hint)
        if state.board.terrain.get(hex) != "coastal" or (unit.arm == "air" and state.pack.waters[hex].islands_only):
            raise Illegal(f"{hex} is not a coastal hex that can be mined", "23.1")
        if state.zone_of(hex) != unit.zone if unit.arm == "air" else state.distance(unit.hex, hex) != 1:
            raise Illegal(f"{hex} is out of {unit.name}'s reach", "23.1")
        if sum(state.mines.values()) >= MINES or state.mines.get(hex, 0) >= MINES_PER_HEX:
            raise Illegal("there can be only ten mines on the map, and four in a hex", "23.1")

    def apply(self, state: State, order: Mine) -> Event:
        unit = state.units[order.unit]
        state.mines[order.hex] = state.mines.get(order.hex, 0) + 1
        state.activated.append(unit.name)
        if unit.arm == "air":
            unit.duty = "returning"
        else:
            spend(state, unit, "torp", TORPEDOES_PER_MINE)
        by = f" by {unit.name}" if is_seen(state, unit) else ""
        return Announced(f"A mine is laid in {state.board.label(order.hex)}{by}.")

    def audience(self, state: State, order: Mine) -> Audience:
        return ALL


def leave_minefield(state: State, force: Sequence[Unit], struck: list[str]) -> Flow[None]:
    """Mines attack whoever leaves their hex, but no unit twice in a segment (23.2)."""
    hex, side, audience = force[0].hex, force[0].side, audience_of(state, force)
    mines, exposed = state.mines.get(hex, 0), [unit for unit in force if unit.name not in struck]
    if not mines or not exposed:
        return
    roll = yield from die(f"mines in {hex}", audience)
    hits = 0 if roll > mines else min(len(exposed), max(1, mines - roll))
    yield from tell(audience, Announced(f"Leaving {mines} mines in {hex}: die {roll}, and {hits} hit."))
    if not hits:
        return
    victims = exposed
    for unit in force if state.blind else ():
        yield from mark(state, unit, "local", "struck a mine")
    if hits < len(exposed):
        chooser = side if (yield from die("who picks the mines' victims")) <= 5 else other(side)
        fresh, worn = [unit for unit in exposed if not unit.damaged], [unit for unit in exposed if unit.damaged]
        victims, pool = (fresh, worn) if hits > len(fresh) else ([], fresh)
        victims += yield from pick_victims(state, chooser, f"Mines explode in {hex}.", pool, hits - len(victims))
    struck += names(victims)
    for unit in victims:
        yield from damage(state, unit)


def sweep_mines(state: State) -> Flow[None]:
    """A roll for each mined hex; US helicopters improve one of them (23.3)."""
    ships = [unit for unit in afloat(state, NATO) if unit.nation == "US" and unit.type in ("CV", "AA")]
    helped = [
        hex
        for hex in sorted(state.mines, key=lambda hex: (-state.mines[hex], hex))
        if state.pack.waters[hex].country in ("IC", "NO")
        and any(state.distance(ship.hex, hex) <= AERIAL_RANGE for ship in ships)
    ]
    aerial = (yield from pick_hex(NATO, "US helicopters can sweep one minefield.", helped)) if helped else None
    for hex in sorted(state.mines):
        needed = AERIAL_SWEEPING if hex == aerial else SWEEPING.get(state.pack.waters[hex].country, 0)
        roll = yield from die(f"minesweeping in {hex}")
        state.mines[hex] -= roll <= needed
        news = f"Sweeping {state.board.label(hex)}: die {roll}. Mines left: {state.mines[hex]}."
        yield from tell(ALL, Announced(news))
    state.mines = {hex: count for hex, count in state.mines.items() if count}
