"""What the reports say."""

from collections.abc import Iterable

from games.kit.events import Event
from games.kit.scene import Trace
from games.kit.sides import Side
from games.kit.words import counted


class Committed(Event):
    die: int
    division: str
    says = "The US rolled {die}: the {division} Division is committed."


class Initiative(Event):
    side: str
    die: int | None = None

    def text(self) -> str:
        return f"{self.side} goes first{'' if self.die is None else f', on a roll of {self.die}'}."


class ActionsRolled(Event):
    side: str
    die: int
    penalty: int
    actions: int

    def text(self) -> str:
        penalty = f", less {self.penalty} on turn 1" if self.penalty else ""
        return f"{self.side} rolled {self.die}{penalty}: {counted(self.actions, 'action')}."


class ZeroFollowedUp(Event):
    side: str
    die: int
    exhausted: bool

    def text(self) -> str:
        effect = "its whole force is fatigued" if self.exhausted else "no further effect"
        return f"{self.side} rolled {self.die} after its 0: {effect}."


class Passed(Event):
    side: str
    says = "{side} passed for the rest of the cycle."


class Fatigued(Event):
    units: list[str]
    cause: str
    says = "Fatigued by {cause}: {units}."


class Eliminated(Event):
    unit: str
    side: Side
    hex: str
    cause: str

    def text(self) -> str:
        return f"{self.unit}{f' in {self.hex}' if self.hex else ''} was eliminated {self.cause}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side else []


def taken_alarm(hex: str, by: str) -> str:
    return f"{hex} taken by {by}"


class Entry(Event):
    """Units came to the last hex of `path`. `taken` says that their side had no ground unit there."""

    units: list[str]
    side: Side
    path: list[str]
    taken: bool

    def alarms(self, side: Side) -> Iterable[str]:
        return [taken_alarm(self.path[-1], "me" if side == self.side else "enemy")] if self.taken else []

    def traces(self) -> Iterable[Trace]:
        return [Trace("move", self.side, self.path)] if len(self.path) > 1 else []

    def route(self, verb: str) -> str:
        return f"{', '.join(self.units)} {verb} from {self.path[0]} to {self.path[-1]}"


class Moved(Entry):
    pace: str

    def text(self) -> str:
        return f"{self.route('moved')} ({self.pace} move)."


class Flew(Entry):
    by: str = ""

    def text(self) -> str:
        return f"{self.route('flew')}{f', lifted by {self.by}' if self.by else ''}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("flight", self.side, [self.path[0], self.path[-1]])]


class Retreated(Entry):
    def text(self) -> str:
        return f"{self.route('retreated')}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("retreat", self.side, self.path)]


class Advanced(Entry):
    def text(self) -> str:
        return f"{self.route('advanced')}."


class Arrived(Entry):
    how: str

    def text(self) -> str:
        return f"{', '.join(self.units)} {self.how} {self.path[-1]}."


class Rested(Event):
    units: list[str]
    says = "{units} spent an action in place."


class Dismounted(Event):
    units: list[str]
    says = "{units} dismounted for the rest of the game."


class Fortified(Event):
    units: list[str]
    hex: str
    works: str
    says = "{units} fortified {hex}: {works}."


class FortificationLost(Event):
    hex: str
    works: str
    says = "The {works} in {hex} is gone."


class Attacked(Event):
    side: Side
    kind: str
    attackers: list[str]
    origins: list[str]
    hexes: list[str]
    support: list[str]

    def text(self) -> str:
        support = f", supported by {', '.join(self.support)}" if self.support else ""
        return f"{self.kind.capitalize()} attack on {', '.join(self.hexes)} by {', '.join(self.attackers)}{support}."

    def traces(self) -> Iterable[Trace]:
        arrows = [[origin, self.hexes[0]] for origin in self.origins] or [self.hexes[:1]]
        return [Trace("attack", self.side, arrow) for arrow in arrows]

    def alarms(self, side: Side) -> Iterable[str]:
        return [] if side == self.side else ["attacked"]


class AntiAircraftFire(Event):
    unit: str
    die: int
    result: str
    says = "Anti-aircraft fire at {unit}: die {die}, {result}."


class PostureDeclared(Event):
    posture: str
    says = "The defence is {posture}."


class AdvantageUsed(Event):
    side: str
    says = "{side} used a Tactical Advantage."


class CombatResolved(Event):
    reckoning: str
    posture: str
    die: int
    modifiers: list[str]
    result: str
    meaning: str

    def text(self) -> str:
        die = ", ".join([f"Die {self.die}", *self.modifiers])
        return f"{self.reckoning} {self.posture.capitalize()} defence. {die}: {self.result}, {self.meaning}."


class Repulsed(Event):
    units: list[str]
    says = "{units} failed to get ashore and went back to the Sealift box, fatigued."


class Bombed(Event):
    """A B-52 raid or an A-10 strike on a hex, or a missile fired at a ship."""

    side: Side
    weapon: str
    target: str
    die: int
    effect: str
    hex: str = ""
    bonus: int = 0

    def text(self) -> str:
        bonus = f", less {self.bonus} for helicopters" if self.bonus else ""
        return f"{self.weapon} on {self.target}: die {self.die}{bonus}, {self.effect}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return [] if side == self.side else ["attacked"]


class HelicoptersReturned(Event):
    units: list[str]
    hex: str
    says = "{units} returned to headquarters in {hex}."


class MissionsRevealed(Event):
    side: str
    superiority: list[str]
    ground_support: list[str]

    def text(self) -> str:
        fighters, bombers = (", ".join(units) or "none" for units in (self.superiority, self.ground_support))
        return f"{self.side} on air superiority: {fighters}. On ground support: {bombers}."


class AirBattle(Event):
    attacker: str
    attack: int
    defence: int
    odds: str
    die: int
    result: str
    says = "Air battle, {attacker} attacking: {attack} to {defence}, {odds}. Die {die}: {result}."


class AirWon(Event):
    side: str
    says = "{side} holds the air this turn."


class Intercepted(Event):
    side: str
    die: int
    eliminated: int
    fatigued: int
    says = "{side} intercepted the ground support mission. Die {die}: {eliminated} eliminated, {fatigued} fatigued."


class SupplyChanged(Event):
    units: list[str]
    status: str
    says = "Now {status}: {units}."


class ControlChanged(Event):
    place: str
    points: int
    gained: bool

    def text(self) -> str:
        return f"The US {'gained' if self.gained else 'lost'} control of {self.place}, worth {self.points} VP."


class AirheadPlaced(Event):
    division: str
    place: str
    says = "{place} is the Airhead of formation {division}."


class BeachheadChanged(Event):
    hex: str
    placed: bool

    def text(self) -> str:
        return f"The US has a beachhead in {self.hex}." if self.placed else f"The beachhead in {self.hex} was overrun."


class SilkwormsSilenced(Event):
    says = "The US holds both Silkworm sites: there will be no more missile attacks."


class Scored(Event):
    hexes: int
    guns: list[str]
    handicap: int
    total: int

    def text(self) -> str:
        guns = f", less {len(self.guns)} for artillery in range ({', '.join(self.guns)})" if self.guns else ""
        handicap = f", less {self.handicap} for balance" if self.handicap else ""
        return f"The US controls {self.hexes} VP{guns}{handicap}. Its final score is {self.total}."


class ReinforcementsRolled(Event):
    side: str
    die: int
    delay: int
    result: str

    def text(self) -> str:
        delay = f", less {self.delay} for special forces" if self.delay else ""
        return f"{self.side} rolled {self.die} for reinforcements{delay}: {self.result}."


class Reinforced(Event):
    units: list[str]
    box: str

    def text(self) -> str:
        where = "Now available" if self.box == "display" else f"Placed in the {self.box.capitalize()} box"
        return f"{where}: {', '.join(self.units)}."


class Replaced(Event):
    unit: str
    by: str
    says = "{by} takes the place of {unit}."


class StagingRolled(Event):
    die: int
    area: str
    says = "Overland arrival: die {die}, Staging Area {area}."


class TeamsAssigned(Event):
    long_range: int
    tactical: int
    says = "Your special forces: {long_range} on long-range missions, {tactical} on tactical missions."


class SpecialForcesRolled(Event):
    side: str
    die: int
    long_range: str
    tactical: str
    losses: int
    says = "{side} special forces, die {die}. Long range: {long_range}. Tactical: {tactical}. Teams lost: {losses}."


class RaidRolled(Event):
    dice: list[int]
    says = "Your teams raided an airfield, and rolled {dice}."


class EventRolled(Event):
    die: int
    event: str
    says = "Random event, die {die}: {event}."
