"""What the reports say."""

from collections.abc import Iterable
from typing import Literal

from games.fifth_corps.state import SIDE_NAMES, halves
from games.kit.events import Event
from games.kit.scene import Trace
from games.kit.sides import Side, other
from games.kit.words import listed


class Passed(Event):
    side: Side

    def text(self) -> str:
        return f"{SIDE_NAMES[self.side]} passed."


class Deployed(Event):
    places: list[str]
    says = "NATO set up: {places}."


class Hid(Event):
    places: list[str]
    says = "Your static battalions are hidden: {places}."


class Revealed(Event):
    unit: str
    place: str
    says = "The static battalion {unit} was found in {place}."

    def alarms(self, side: Side) -> Iterable[str]:
        return ["revealed"]


class Moved(Event):
    units: list[str]
    side: Side
    how: Literal["moved", "entered", "retreated", "advanced", "flew"]
    path: list[str]
    place: str
    cost: int = 0
    """In halves."""

    def text(self) -> str:
        who, cost = listed(self.units), f", for {halves(self.cost)} OP" if self.cost else ""
        if self.how != "entered":
            return f"{who} {self.how} from {self.path[0]} to {self.place}{cost}."
        return f"{who} entered at {f'{self.path[0]} and moved to ' if self.path[1:] else ''}{self.place}{cost}."

    def traces(self) -> Iterable[Trace]:
        kind: Literal["retreat", "flight", "move"]
        kind = "retreat" if self.how == "retreated" else "flight" if self.how == "flew" else "move"
        return [Trace(kind, self.side, self.path)]


class Halted(Event):
    units: list[str]
    reason: str
    says = "{units} had to stop: {reason}."


class Disengaging(Event):
    units: list[str]
    die: int
    modifier: int
    free: bool

    def text(self) -> str:
        die = f"{self.die}{self.modifier:+}" if self.modifier else self.die
        return f"{listed(self.units)} {'broke' if self.free else 'failed to break'} contact (die {die})."


class Exited(Event):
    unit: str
    place: str
    points: int
    says = "{unit} left the map at {place}, for {points} VP."


class Flipped(Event):
    units: list[str]
    says = "Flipped without moving, for 1 FP: {units}."


class Averaged(Event):
    units: list[str]
    fp: int

    def text(self) -> str:
        return f"{listed(self.units)} stacked, and now have {self.fp} FP each."


class Wore(Event):
    units: list[str]
    """Each with its new level."""
    gain: int
    cause: str
    says = "{gain} FP from {cause}: {units}."


class Destroyed(Event):
    unit: str
    side: Side
    hex: str
    cause: str
    hidden: bool = False
    """A secret loss raises no alarm, since a script that stopped for it would give it away."""

    def text(self) -> str:
        return f"{self.unit} was destroyed {f'in {self.hex} ' if self.hex else ''}by {self.cause}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side and not self.hidden else []


class Recovered(Event):
    side: Side
    cut_off: list[str]

    def text(self) -> str:
        but = f", except those out of supply: {', '.join(self.cut_off)}" if self.cut_off else ""
        return f"{SIDE_NAMES[self.side]} units shed friction{but}."


class Hostile(Event):
    """Something done to the other side's units."""

    side: Side

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side == other(self.side) else []


class Attacked(Hostile):
    units: list[str]
    hexes: list[str]
    target: str
    place: str
    defenders: list[str]
    kind: str
    help: list[str] = []

    def text(self) -> str:
        help = f", with {listed(self.help)}" if self.help else ""
        return f"{listed(self.units)} made a {self.kind} attack on {listed(self.defenders)} in {self.place}{help}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [hex, self.target]) for hex in self.hexes]


class CalledOff(Event):
    hex: str
    odds: str
    wanted: str
    says = "Your attack on {hex} was not made: the odds were {odds}, and you wanted {wanted} or better."


class Jamming(Event):
    die: int
    worked: bool

    def text(self) -> str:
        return f"Jamming {'cut the defenders off from all help' if self.worked else 'failed'} (die {self.die})."


class Supported(Event):
    help: list[str]

    def text(self) -> str:
        return f"The defenders called on {listed(self.help)}."


class Fought(Event):
    reckoning: str
    die: int
    attacker: int
    defender: int
    reduced: bool = False

    def text(self) -> str:
        less = ", after 1 less for mobile combat" if self.reduced else ""
        return f"{self.reckoning}. Die {self.die}: attacker {self.attacker}, defender {self.defender}{less}."


class Bombarded(Hostile):
    unit: str
    target: str
    path: list[str]
    says = "{unit} fired counterbattery at {target}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, self.path)]


class Demolition(Event):
    side: Side
    bridge: list[str]
    close: bool
    die: int
    blown: bool

    def text(self) -> str:
        did, how = "blew" if self.blown else "failed to blow", "at close range" if self.close else "from afar"
        return f"{SIDE_NAMES[self.side]} {did} the bridge between {listed(self.bridge)} {how} (die {self.die})."


class Repaired(Event):
    unit: str
    bridge: list[str]

    def text(self) -> str:
        return f"{self.unit} repaired the bridge between {listed(self.bridge)}."


class Assigned(Event):
    units: list[str]
    hex: str
    says = "To enter at {hex}: {units}."


class Stationed(Event):
    units: list[str]
    says = "Stationed off the map: {units}."


class Forfeited(Event):
    units: list[str]
    says = "Not brought on, and out of the game: {units}."


class Supremacy(Event):
    turns: int
    says = "The Warsaw Pact has air supremacy until the end of turn {turns}."


class Skies(Event):
    superiority: Side | None
    points: int
    fog: bool

    def text(self) -> str:
        fog = " There is ground fog." if self.fog else ""
        if self.superiority is None:
            return f"Neither side has air superiority.{fog}"
        return f"{SIDE_NAMES[self.superiority]} has air superiority, and {self.points} Air Points.{fog}"


class Contaminated(Event):
    hexes: list[str]
    says = "The Warsaw Pact laid chemicals in {hexes}."


class Interdicted(Event):
    side: Side
    hexes: list[str]
    points: int

    def text(self) -> str:
        return f"{SIDE_NAMES[self.side]} aircraft interdict {listed(self.hexes)}, for {self.points} FP."


class AirStrike(Hostile):
    targets: list[str]
    says = "The Warsaw Pact's pre-emptive air strike fell on {targets}."


class Struck(Event):
    unit: str
    die: int
    says = "Aircraft struck {unit} (die {die})."


class Landed(Event):
    unit: str
    place: str
    die: int = 0
    modifier: int = 0

    def text(self) -> str:
        if not self.die:
            return f"{self.unit} was flown in to {self.place}."
        return f"{self.unit} dropped in {self.place} (die {self.die}{f'{self.modifier:+}' if self.modifier else ''})."


class Converted(Event):
    unit: str
    substitutes: list[str]
    hex: str
    says = "{unit} left its vehicles in {hex}, and became {substitutes}."


class Reconverted(Event):
    unit: str
    substitutes: list[str]
    says = "{substitutes} went back to their vehicles, as {unit}."


class DepotLost(Event):
    unit: str
    hex: str
    says = "The vehicles of {unit} were overrun in {hex}."


class ChemicalsDeclared(Event):
    says = "NATO will use chemicals this turn."


class NuclearStrike(Hostile):
    weapon: str
    place: str
    carrier: str

    def text(self) -> str:
        return f"A {SIDE_NAMES[self.side]} {self.weapon}, delivered by {self.carrier or 'air'}, fell on {self.place}."


class Irradiated(Event):
    unit: str
    odds: str
    die: int
    result: int
    says = "It struck {unit} at {odds}. Die {die}: {result} FP."


class PlotsMade(Event):
    plots: list[str]

    def text(self) -> str:
        return f"Your secret nuclear orders for the next turn: {'; '.join(self.plots) or 'none'}."


class PlotCancelled(Event):
    weapon: str
    says = "NATO cancelled a strike, and has lost a {weapon}."


class WhyCancelled(Event):
    target: str
    reason: str
    says = "That strike was aimed at {target}, but {reason}."


class Detonated(Event):
    unit: str
    place: str
    says = "{unit} fired an atomic demolition munition in {place}."


class CraterCleared(Event):
    unit: str
    hex: str
    says = "{unit} cleared the crater in {hex}."
