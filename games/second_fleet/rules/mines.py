"""Lays and sweeps mines, and resolves their attacks (23.0)."""

from collections.abc import Iterable, Sequence

from games.kit.dice import d10
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask
from games.kit.orders import Hold
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.second_fleet.rules.damage import damage, steps_of
from games.second_fleet.rules.decisions import Pick, Picking, PlacingPolicy, pick_victims
from games.second_fleet.rules.deferred import MinorPhase, MinorPhaseOrder, MinorPhasePolicy
from games.second_fleet.rules.detection import mark_detected
from games.second_fleet.rules.events import Announced, announce
from games.second_fleet.rules.logistics import boxes_left, spend
from games.second_fleet.state import NATO, SOVIET, State, Unit

MINES, MINES_PER_HEX, TORPEDOES_PER_MINE = 10, 4, 3
SWEEPING = {"SO": 2, "UK": 1}
AERIAL_SWEEPING, AERIAL_RANGE = 1, 10


def can_lay(state: State, unit: Unit) -> bool:
    if unit.arm == "air":
        return unit.duty == "mining"
    armed = "logistics" in state.options and unit.counter in state.pack.rosters
    return unit.side == SOVIET and armed and boxes_left(state, unit, "torp") >= TORPEDOES_PER_MINE


class Mine(MinorPhaseOrder):
    hex: Hex
    unit: UnitName

    syntax = "mine {hex} with {unit}"
    help = "Lay a mine in the next Mine Segment, with an aircraft on a mining mission or a Soviet submarine."
    example = "mine 3516 with T95F"
    wording = "lay|lay mine|lay mines|lay a mine|drop mines"
    option, rule = "mines", "23.0"

    def check_early(self, view: State, side: Side) -> None:
        view.unit_in_play(self.unit)
        if view.board.terrain[self.hex] != "coastal":
            raise Illegal(f"{self.hex} is not a coastal hex", "23.1")

    def verify(self, state: State, side: Side) -> None:
        unit, hex = state.unit_in_play(self.unit), self.hex
        if not can_lay(state, unit) or unit.name in state.activated:
            hint = "It takes an aircraft on a mining mission, or a Soviet submarine with three torpedo boxes."
            raise Illegal(f"{unit.name} cannot lay a mine now", "23.1", hint)
        if state.board.terrain.get(hex) != "coastal" or (unit.arm == "air" and state.pack.waters[hex].islands_only):
            raise Illegal(f"{hex} is not a coastal hex that can be mined", "23.1")
        if state.zone_of(hex) != unit.zone if unit.arm == "air" else state.distance(unit.hex, hex) != 1:
            raise Illegal(f"{hex} is out of {unit.name}'s reach", "23.1")
        if sum(state.mines.values()) >= MINES or state.mines.get(hex, 0) >= MINES_PER_HEX:
            raise Illegal("there can be only ten mines on the map, and four in a hex", "23.1")

    def apply(self, state: State, side: Side) -> Event:
        unit = state.units[self.unit]
        state.mines[self.hex] = state.mines.get(self.hex, 0) + 1
        state.activated.append(unit.name)
        if unit.arm == "air":
            unit.duty = "returning"
        else:
            spend(state, unit, "torp", TORPEDOES_PER_MINE)
        by = f" by {unit.name}" if state.is_seen(unit) else ""
        return Announced(f"A mine is laid in {state.board.label(self.hex)}{by}.")

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and can_lay(view, view.units[actor]):
            yield from (Option(cls(hex, actor), hex) for hex in view.pack.coasts)


class MiningPolicy(MinorPhasePolicy):
    syntax, example = "mining {how}", "mining none"
    help = "Each morning, carry out the `mine` orders that you gave beforehand."
    needs = "mines"


class Mining(MinorPhase):
    accepts, standing = (Mine,), MiningPolicy

    def prompt(self, view: State) -> str:
        return f"Mine Segment. {', '.join(self.actors(view))} can each lay a mine."

    def actors(self, view: State) -> Sequence[str]:
        layers = (*view.aircraft(self.side), *view.afloat(self.side, "submarine"))
        return [unit.name for unit in layers if can_lay(view, unit) and unit.name not in view.activated]


def leave_minefield(state: State, force: Sequence[Unit], struck: list[str]) -> Flow[None]:
    """Resolve the mines' attack on a force that leaves their hex. No unit is hit twice in a segment (23.2)."""
    hex, side, audience = force[0].hex, force[0].side, state.audience_of(force)
    mines, exposed = state.mines.get(hex, 0), [unit for unit in force if unit.name not in struck]
    if not mines or not exposed:
        return
    roll = yield from d10(f"mines in {hex}", audience)
    hits = 0 if roll > mines else min(len(exposed), max(1, mines - roll))
    yield from announce(f"Leaving {mines} mines in {hex}: die {roll}, and {hits} hit.", audience)
    if not hits:
        return
    victims = exposed
    for unit in force if state.blind else ():
        yield from mark_detected(state, unit, "local", "struck a mine")
    if hits < len(exposed):
        chooser = side if (yield from d10("who picks the mines' victims")) <= 5 else other(side)
        fresh, worn = [unit for unit in exposed if not unit.damaged], [unit for unit in exposed if unit.damaged]
        victims, pool = (fresh, worn) if hits > len(fresh) else ([], fresh)
        why, sinking = f"Mines explode in {hex}.", [unit for unit in pool if steps_of(state, unit) == 1]
        victims += yield from pick_victims(state, chooser, why, pool, hits - len(victims), sinking=sinking)
    struck += names_of(victims)
    for unit in victims:
        yield from damage(state, unit)


class Sweeping(Picking):
    """Asks where to sweep from the air. NATO may hold, to keep its own mines (23.3)."""

    accepts, standing = (Pick, Hold), PlacingPolicy

    def forced(self, view: State) -> None:
        return None

    def decide(self, view: State, policy: PlacingPolicy) -> Pick | Hold:
        pick = self.preferring(policy.first, (hex for hex in self.candidates if hex not in policy.spare))
        return pick if pick.units else Hold()


def sweep_mines(state: State) -> Flow[None]:
    """Roll to sweep each mined hex. US helicopters improve one of the rolls (23.3)."""
    ships = [unit for unit in state.afloat(NATO) if unit.nation == "US" and unit.type in ("CV", "AA")]
    helped = [
        hex
        for hex in sorted(state.mines, key=lambda hex: (-state.mines[hex], hex))
        if state.pack.waters[hex].country in ("IC", "NO")
        and any(state.distance(ship.hex, hex) <= AERIAL_RANGE for ship in ships)
    ]
    answer = (
        (yield from ask(NATO, Sweeping(NATO, "US helicopters can sweep one minefield.", helped))) if helped else None
    )
    aerial = answer.units[0] if isinstance(answer, Pick) else None
    for hex in sorted(state.mines):
        needed = AERIAL_SWEEPING if hex == aerial else SWEEPING.get(state.pack.waters[hex].country, 0)
        roll = yield from d10(f"minesweeping in {hex}")
        state.mines[hex] -= roll <= needed
        news = f"Sweeping {state.board.label(hex)}: die {roll}. Mines left: {state.mines[hex]}."
        yield from announce(news)
    state.mines = {hex: count for hex, count in state.mines.items() if count}
