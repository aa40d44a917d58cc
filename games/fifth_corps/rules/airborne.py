"""Drops airborne units (15.0), and flies reinforcements in to an airhead (15.52)."""

from collections.abc import Iterator
from itertools import combinations

from games.fifth_corps.components import FACES
from games.fifth_corps.rules import slips
from games.fifth_corps.rules.activation import after_finishing, finish
from games.fifth_corps.rules.encounters import put, resolve_encounters, set_down
from games.fifth_corps.rules.friction import add_action_fp, alive, gain
from games.fifth_corps.rules.reinforcements import require_due
from games.fifth_corps.rules.stacking import average, require_room
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import NATO, PACT, State, Unit, Why, refuse
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, roll, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.kit.words import listed

AFTER_LANDING = 6
"""The Operation Points of a unit that has been dropped or lifted (13.32, 15.4)."""


class Landed(Event):
    unit: str
    place: str
    die: int = 0
    modifier: int = 0

    def text(self) -> str:
        if not self.die:
            return f"{self.unit} was flown in to {self.place}."
        return f"{self.unit} dropped in {self.place} (die {self.die}{f'{self.modifier:+}' if self.modifier else ''})."


class Drop(Command[State]):
    units: list[fields.Unit]
    hexes: list[fields.Hex]

    syntax = "drop {units} in|at {hexes}"
    help = "The turn's whole airdrop, before any unit moves: the first unit in the first hex, and so on."
    example = "drop 1/393/103 2/393/103 3/393/103 in 1530 1531 1532"
    wording = "airdrop|air drop|paradrop|para drop|parachute|jump"

    def check(self, view: State, side: Side) -> "Drop":
        refuse(why_no_drop(view))
        if len(self.units) != len(self.hexes) or len(set(self.units)) < len(self.units):
            raise Illegal("name each unit once, and one hex for each", "15.2")
        ground = Ground(view)
        for name, hex in zip(self.units, self.hexes, strict=True):
            if view.unit_named(name).status != "airborne" or view.units[name].due > view.turn:
                raise Illegal(f"{name} is not waiting to be dropped", "15.1")
            if not is_drop_hex(ground, hex) or self.hexes.count(hex) > 1:
                raise Illegal(f"{hex} is a city, rough, in an enemy zone of control, or taken", "15.2")
        _require_regiments(view, dict(zip(self.units, self.hexes, strict=True)))
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Place all the units, and then roll for each (15.3)."""
        phase, units = state.phase, state.named(self.units)
        phase.acted, phase.dropped = True, list(self.units)
        for unit, hex in zip(units, self.hexes, strict=True):
            put(state, [unit], hex)
            phase.allowances[unit.name] = AFTER_LANDING
            phase.entered.append(unit.name)
        for unit, hex in zip(units, self.hexes, strict=True):
            die, modifier = (yield from roll(6, f"airdrop of {unit.name}", ALL)), drop_modifier(state, hex)
            yield from tell(ALL, Landed(unit.name, state.theatre.board.label(hex), die, modifier))
            yield from gain([unit], drop_losses(state, die + modifier), "the drop")
            yield from resolve_encounters(state, [unit], hex)

    def describe(self, view: State, side: Side) -> Iterator[str]:
        for name, hex in zip(self.units, self.hexes, strict=True):
            losses = " ".join(str(drop_losses(view, die + drop_modifier(view, hex))) for die in FACES)
            yield f"{name} in {hex} gains, by the die: {losses} FP."

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return not why_no_drop(view)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Offer drops of the unit's regiment. The artillery can go with any regiment that is waiting (36.21)."""
        if not (unit := view.unit_if(actor, "airborne")):
            return
        ground, waiting = Ground(view), view.forces(side, "airborne")
        for regiment in filter(None, dict.fromkeys(unit.regiment or each.regiment for each in waiting)):
            party = [unit, *(each for each in waiting if each.regiment == regiment and each is not unit)]
            for hex in ground.grid:
                if order := drop_around(ground, party, hex):
                    yield Option(order, hex, "drop")


class Deliver(Command[State]):
    unit: fields.Unit
    to: fields.Hex
    anyway: bool = False

    syntax = "deliver {unit} to {to} [anyway]"
    help = "Fly one of this turn's motor rifle or artillery reinforcements to an airhead."
    example = "deliver 170/57G to 3737"
    wording = "fly in|airlift|air-land"

    def check(self, view: State, side: Side) -> "Deliver":
        unit = require_due(view, self.unit)
        if unit.side == NATO or view.air.superiority != PACT:
            raise Illegal("only the Pact flies units in, and only with air superiority", "15.52")
        if not may_be_delivered(unit):
            raise Illegal("only a motor rifle or an artillery unit can be flown in", "15.52")
        if any(each.delivered and each.due == view.turn for each in view.units.values()):
            raise Illegal("one unit a turn can be flown in", "15.52")
        if self.to not in (airheads := view.operative_airheads(PACT)):
            raise Illegal(f"{self.to} is not an airhead of yours", "15.5", f"You have {listed(airheads)}.")
        require_room(Ground(after_finishing(view)), [unit], self.to, overstack=False)
        slips.require_entry_hexes(view, anyway=self.anyway, apart_from=unit.name)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Take the unit out of its column, land it and flip it. It moves no further in this phase (15.53)."""
        yield from finish(state)
        phase, unit, residents = state.phase, state.units[self.unit], Ground(state).at(self.to)
        for column in phase.columns:
            column.units = [name for name in column.units if name != unit.name]
            column.tail = [name for name in column.tail if name != unit.name]
        unit.delivered = phase.acted = True
        phase.finished.append(unit.name)
        phase.entered.append(unit.name)
        yield from tell(ALL, Landed(unit.name, state.theatre.board.label(self.to)))
        yield from set_down(state, [unit], self.to)
        yield from add_action_fp(unit)
        yield from average(state, [unit], residents)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.air.superiority == side == PACT and bool(view.arrivals() and view.operative_airheads(PACT))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if unit := view.unit_if(actor, "due"):
            yield from (Option(cls(unit.name, hex), hex, "fly") for hex in view.operative_airheads(side))


def why_no_drop(state: State) -> Why:
    """Return why there can be no airdrop now."""
    phase, waiting = state.phase, state.forces(state.phase.side, "airborne")
    if not waiting or state.turn < min(unit.due for unit in waiting):
        return "no airborne unit of yours can drop on this turn", "15.1"
    if state.air.superiority == other(phase.side) or state.air.fog:
        return "there is no airdrop in fog, or when the enemy has air superiority", "15.1"
    if not phase.initial or phase.movers or phase.dropped:
        return "a turn's drops are one order, in the initial phase and before any unit moves", "15.11"
    return None


def is_drop_hex(ground: Ground, hex: str) -> bool:
    """Tell whether a hex can take a drop: not a city, rough, occupied or in an enemy zone (15.2)."""
    enemy_zone = ground.zone(other(ground.state.phase.side))
    unfit = hex in ground.theatre.cities or ground.board.terrain[hex] == "rough"
    return not (unfit or ground.at(hex) or hex in enemy_zone)


def drop_modifier(state: State, hex: str) -> int:
    board = state.theatre.board
    facts = {*board.features[hex], board.terrain[hex], *(["contested"] if state.air.superiority is None else [])}
    if any("river" in board.between(hex, there) for there in board.grid.neighbours(hex)):
        facts.add("river")
    return sum(change for fact, change in state.pack.charts.airdrop_modifiers.items() if fact in facts)


def drop_losses(state: State, modified: int) -> int:
    table = state.pack.charts.airdrop
    return table[min(max(modified, 1), len(table)) - 1]


def _require_regiments(view: State, places: dict[str, str]) -> None:
    """Require whole regiments, close together in the campaign, and the artillery with one of them (35.31, 36.21)."""
    spread, waiting = view.sheet.drop_spread, view.forces(view.phase.side, "airborne")
    rule = "36.21" if spread else "35.31"
    regiments = list(dict.fromkeys(unit.regiment for unit in waiting if unit.name in places and unit.regiment))
    if not regiments and any(view.units[name].is_artillery for name in places):
        raise Illegal("the airborne artillery must drop with a regiment", rule)
    for regiment in regiments:
        names = [unit.name for unit in waiting if unit.regiment == regiment]
        if any(name not in places for name in names):
            raise Illegal(f"{listed(names)} must drop together", rule)
        if spread and any(view.theatre.grid.distance(places[a], places[b]) > spread for a, b in combinations(names, 2)):
            raise Illegal(f"{listed(names)} must land within {spread} hexes of each other", rule)


def finish_drops(state: State) -> Flow[None]:
    """Give each dropped unit that has not moved its FP for acting (15.4)."""
    for unit in alive(state.named(state.phase.dropped)):
        if unit.name not in state.phase.finished:
            yield from add_action_fp(unit)


def may_be_delivered(unit: Unit) -> bool:
    return unit.is_artillery or unit.kind == "mechanized"


def drop_around(ground: Ground, units: list[Unit], centre: str) -> Drop | None:
    """Return a drop with the first unit in a hex and the others beside it, or None if there is no room."""
    hexes = [hex for hex in (centre, *ground.grid.neighbours(centre)) if is_drop_hex(ground, hex)]
    return Drop(names_of(units), hexes[: len(units)]) if hexes[:1] == [centre] and len(hexes) >= len(units) else None
