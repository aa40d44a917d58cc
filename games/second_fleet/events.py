"""What the players are told."""

from collections.abc import Iterable

from msgspec import Struct

from games.kit.events import Event
from games.kit.scene import Trace
from games.kit.sides import Side, other
from games.second_fleet.state import SIDE_NAMES


class Modifier(Struct, frozen=True):
    amount: int
    why: str


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.amount for modifier in modifiers)


def worded(modifiers: Iterable[Modifier]) -> str:
    return "".join(f", {modifier.amount:+} {modifier.why}" for modifier in modifiers)


class SegmentBegan(Event):
    turn: int
    segment: int
    die: int
    first: str
    says, heading = "Turn {turn}, Action Segment {segment}: on a roll of {die}, {first} goes first", True


class Announced(Event):
    """A plain fact that no other event covers."""

    news: str
    says = "{news}"


class TypeChosen(Event):
    side: str
    arm: str
    passed: bool = False

    def text(self) -> str:
        return f"{self.side} {'passes with' if self.passed else 'activates'} {self.arm} units."


class Placed(Event):
    units: list[str]
    place: str
    says = "{units}: placed in {place}."


class Grouped(Event):
    group: str
    units: list[str]

    def text(self) -> str:
        return f"{self.group} is now {', '.join(self.units)}." if self.units else f"{self.group} is disbanded."


class Moved(Event):
    side: Side
    force: str
    path: list[str]
    flying: bool = False

    def text(self) -> str:
        if self.flying:
            length = f"{len(self.path) - 1} hexes" if len(self.path) > 2 else "1 hex"
            return f"{self.force} flew {length} from {self.path[0]} to {self.path[-1]}."
        return f"{self.force} moved {' - '.join(self.path)}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("flight" if self.flying else "move", self.side, self.path)]


class Detected(Event):
    side: Side
    units: list[str]
    hex: str
    marker: str
    why: str
    says = "{units} in {hex}: {marker} detection ({why})."

    def alarms(self, side: Side) -> Iterable[str]:
        return ["detected"] if side == self.side else []


class ContactLost(Event):
    units: list[str]
    says = "No longer detected: {units}."


class Listened(Event):
    by: str
    submarine: str
    die: int
    modifiers: list[Modifier]
    needed: int

    def text(self) -> str:
        roll = f"die {self.die}{worded(self.modifiers)}"
        return f"{self.by} listens for {self.submarine}: {roll}, needing {self.needed} or less."


class Allocated(Event):
    side: str
    missions: list[str]

    def text(self) -> str:
        return f"{self.side} strategic air: {'; '.join(self.missions) or 'no missions'}."


class Patrolling(Event):
    units: list[str]
    place: str
    says = "CAP over {place}: {units}."


class AirCombat(Event):
    occasion: str
    side: Side
    attackers: list[str]
    defenders: list[str]
    odds: str
    die: int
    result: str

    def text(self) -> str:
        sides = f"{', '.join(self.attackers)} against {', '.join(self.defenders)}"
        return f"{self.occasion}: {sides}{self.odds and ', '}{self.odds}. Die {self.die}: {self.result}."

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side != self.side else []


class Attacked(Event):
    side: Side
    kind: str
    units: list[str]
    origin: str
    hex: str
    what: str
    points: int

    def text(self) -> str:
        origin = f" from {self.origin}" if self.origin not in ("", self.hex) else ""
        return f"{', '.join(self.units)} attacked {self.what} in {self.hex}{origin}: {self.kind}, {self.points} points."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [self.origin or self.hex, self.hex])]

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side == other(self.side) else []


class Defended(Event):
    strength: int
    parts: list[Modifier]
    die: int
    modifiers: list[Modifier]
    result: int

    def text(self) -> str:
        parts = ", ".join(f"{part.why} {part.amount}" for part in self.parts)
        return f"Defense {self.strength} ({parts}): die {self.die}{worded(self.modifiers)}; modifier {self.result}."


class Struck(Event):
    target: str
    points: int
    die: int
    modifiers: list[Modifier]
    result: int
    defense: int = 0

    def text(self) -> str:
        against = f" against Defense {self.defense}" if self.defense else ""
        roll = f"die {self.die}{worded(self.modifiers)}"
        return f"On {self.target}, {self.points} points: {roll}; result {self.result}{against}."


class Damaged(Event):
    unit: str
    says = "{unit} is damaged."


class Destroyed(Event):
    side: Side
    unit: str
    hex: str
    how: str
    says = "{unit} is {how}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side else []


class BaseHit(Event):
    base: str
    facility: str
    condition: str
    says = "The {facility} at {base} is now {condition}."


class Scored(Event):
    side: Side
    points: int
    why: str
    total: int

    def text(self) -> str:
        return f"{SIDE_NAMES[self.side]} {self.points:+} VP for {self.why}, making {self.total}."


class Dropped(Event):
    order: str
    reason: str
    says = 'Your "{order}" could not be carried out: {reason}.'
