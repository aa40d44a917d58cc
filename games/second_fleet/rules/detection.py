"""Places and removes detection markers (9.0), with SOSUS (19.0) and deep mode (22.2)."""

from collections.abc import Iterable, Sequence

from games.kit.dice import d10
from games.kit.events import Event
from games.kit.fields import Place
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Situation
from games.kit.sides import ALL, REF, SIDES, Audience, Side, other
from games.kit.units import names_of
from games.second_fleet.rules.events import Modifier, Moved, format_modifiers, total
from games.second_fleet.state import NATO, SOVIET, Contact, Detection, State, Unit

ASW_TO_DETECT = 6
_RANK = {"": 0, "local": 1, "strategic": 2}
_ON_THE_WAY = ("seen from the coast", "moved within a detection zone", "SOSUS")


class Detected(Event):
    side: Side
    units: list[str]
    hex: str
    marker: str
    why: str
    says = "{units} came under {marker} detection in {hex} ({why})."
    notable = True

    def is_caused_by(self, later: Event) -> bool:
        is_on_path = isinstance(later, Moved) and later.side == self.side and self.hex in later.path[1:]
        return is_on_path and self.why in _ON_THE_WAY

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
        roll = f"die {self.die}{format_modifiers(self.modifiers)}"
        return f"{self.by} listens for {self.submarine}: {roll}, needing {self.needed} or less."

    def is_caused_by(self, later: Event) -> bool:
        return self.by == "SOSUS" and isinstance(later, Moved) and later.force == self.submarine


class IsDetected(Condition):
    unit: Place

    syntax = "{unit} [is] detected"
    help = "That ship or submarine, yours or the enemy's, has a detection marker."
    example = "Frnze detected"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return bool(unit and unit.status == "play" and unit.detected)


def zone_radius(state: State, unit: Unit) -> int:
    """Return 1 for a Limited Detection Zone, 2 with an Extended one, and -1 in a storm (9.1, 17.0)."""
    weather = state.weather_in(unit.hex)
    return -1 if weather == "storm" else 2 if unit.arm == "surface" and weather == "clear" else 1


def covering(state: State, watchers: Iterable[Unit], hex: str, *, limited: bool) -> list[Unit]:
    """Return the watchers whose detection zones include a hex."""
    if state.weather_in(hex) == "storm":
        return []
    distance, furthest = state.board.grid.distance, 1 if limited else 2
    near = (unit for unit in watchers if distance(unit.hex, hex) <= furthest)
    return [unit for unit in near if distance(unit.hex, hex) <= zone_radius(state, unit)]


def is_tracked(state: State, unit: Unit, watchers: Sequence[Unit], *hexes: str) -> bool:
    """Tell whether the same watchers cover all these hexes, with enough ASW if the unit is a submarine (9.2)."""
    submarine = unit.arm == "submarine"
    for hex in hexes:
        watchers = covering(state, watchers, hex, limited=submarine)
    return sum(state.face(each).asw for each in watchers) >= ASW_TO_DETECT if submarine else bool(watchers)


def mark_detected(state: State, unit: Unit, marker: Detection, why: str) -> Flow[None]:
    """Detect one submarine, or every ship in the hex (9.3). Nothing is detected in a storm."""
    if _RANK[unit.detected] >= _RANK[marker] or state.weather_in(unit.hex) == "storm":
        return
    stack = state.units_in(unit.hex, unit.side, "surface") if unit.arm == "surface" else [unit]
    marked = [each for each in stack if _RANK[each.detected] < _RANK[marker]]
    for each in marked:
        each.detected = marker
        state.contacts.pop(each.name, None)
    yield from tell(ALL, Detected(unit.side, names_of(marked), unit.hex, marker, why))


def remove_markers(state: State, units: Iterable[Unit]) -> Flow[None]:
    lost = [unit for unit in units if unit.detected]
    for unit in lost:
        unit.detected = ""
        if state.blind:
            state.contacts[unit.name] = Contact(unit.hex, state.turn)
    if lost:
        yield from tell(ALL, ContactLost(names_of(lost)))


def mark_automatically(state: State, units: Iterable[Unit]) -> Flow[None]:
    """Mark units that a scenario's rule keeps detected, and ships that tattletales follow on the first day (24.5)."""
    followed = "tattletales" in state.options and state.turn <= 3
    for unit in units:
        if unit.side in state.rules.always_detected or (followed and unit.side == NATO and unit.arm == "surface"):
            yield from mark_detected(state, unit, "strategic", "shadowed")


def detect_locally(state: State) -> Flow[None]:
    """Play the Local Detection Phase (9.2)."""
    for side in SIDES:
        watchers = state.afloat(other(side))
        for unit in state.afloat(side):
            if not unit.detected and is_tracked(state, unit, watchers, unit.hex):
                yield from mark_detected(state, unit, "local", "in a detection zone")


def detect_on_entering(state: State, force: Sequence[Unit], left: str) -> Flow[bool]:
    """Detect a force as it enters a hex: from the coast, by zones or by SOSUS (9.2, 19.2). Tell if SOSUS rolled."""
    hex, waters = force[0].hex, state.pack.waters[force[0].hex]
    ashore = state.terrain_of(hex) == "coastal" and waters.country in ("NO", "UK") and not waters.islands_only
    watchers = state.afloat(other(force[0].side))
    yield from mark_automatically(state, force)
    for unit in force:
        if unit.side == SOVIET and unit.arm == "surface" and ashore:
            yield from mark_detected(state, unit, "strategic", "seen from the coast")
        if not unit.detected and is_tracked(state, unit, watchers, left, hex):
            yield from mark_detected(state, unit, "local", "moved within a detection zone")
        listening = state.campaign and unit.side == SOVIET and "sosus" in state.board.features[hex]
        if listening and unit.arm == "submarine" and unit.detected != "strategic" and state.weather_in(hex) != "storm":
            yield from roll_to_detect(state, unit, "SOSUS", [Modifier(-2, "SOSUS")])
            return True
    return False


def detect_attackers(state: State, force: Iterable[Unit]) -> Flow[None]:
    """Detect units that fired within an enemy's Limited Detection Zone, whatever that enemy's ASW (9.2)."""
    for unit in force:
        if not unit.detected and covering(state, state.afloat(other(unit.side)), unit.hex, limited=True):
            yield from mark_detected(state, unit, "local", "fired near the enemy")


def roll_needed(state: State, submarine: Unit) -> int:
    column = submarine.type if submarine.side == SOVIET else "NATO"
    noisy = column == "SN" and state.has_trait(submarine, "noisy")
    return state.pack.charts.submarine_detection["noisy-SN" if noisy else column]


def roll_to_detect(state: State, submarine: Unit, by: str, modifiers: list[Modifier]) -> Flow[None]:
    """Roll on the Submarine Detection Table. The roll is secret if the submarine is unseen."""
    if submarine.deep:
        hidden = "seamount" in state.board.features[submarine.hex]
        modifiers = [*modifiers, Modifier(4, "deep among seamounts") if hidden else Modifier(2, "deep")]
    audience: Audience = ALL if state.is_seen(submarine) else REF
    roll, needed = (yield from d10(f"{by} listens for {submarine.name}", audience)), roll_needed(state, submarine)
    yield from tell(audience, Listened(by, submarine.name, roll, modifiers, needed))
    if roll + total(modifiers) <= needed:
        yield from mark_detected(state, submarine, "strategic", by)


def share_markers(state: State) -> Flow[None]:
    """Give the ships in each hex the strongest marker among them (9.3)."""
    ships = state.afloat(arm="surface")
    markers = {(ship.side, ship.hex): ship.detected for ship in sorted(ships, key=lambda ship: _RANK[ship.detected])}
    for ship in ships:
        yield from mark_detected(state, ship, markers[ship.side, ship.hex], "stacked with detected ships")


def remove_local_markers(state: State) -> Flow[None]:
    """Remove Local markers from the units that are no longer within a zone (9.5)."""
    watchers = {side: state.afloat(other(side)) for side in SIDES}
    marked = (unit for unit in state.afloat() if unit.detected == "local")
    lost = [unit for unit in marked if not is_tracked(state, unit, watchers[unit.side], unit.hex)]
    yield from remove_markers(state, lost)


def remove_strategic_markers(state: State) -> Flow[None]:
    """Remove Strategic markers at night, except from Soviet submarines near SOSUS (9.5, 19.2)."""
    boats = state.afloat(SOVIET, "submarine") if state.campaign else []
    heard = {boat.name for boat in boats if boat.hex in state.pack.near_sosus}
    marked = (unit for unit in state.afloat() if unit.detected == "strategic" and unit.name not in heard)
    yield from remove_markers(state, (unit for unit in marked if unit.side not in state.rules.always_detected))
