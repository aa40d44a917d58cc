"""Detection (9.0), with SOSUS (19.0) and deep mode (22.2)."""

from collections.abc import Iterable, Sequence

from games.kit.flow import Flow, tell
from games.kit.sides import ALL, REF, SIDES, Audience, other
from games.second_fleet.events import ContactLost, Detected, Listened, Modifier, total
from games.second_fleet.state import NATO, SOVIET, Contact, Detection, State, Unit
from games.second_fleet.units import afloat, die, face, has_trait, is_seen, names, units_in
from games.second_fleet.weather import terrain_of, weather_in

ASW_TO_DETECT = 6
_RANK = {"": 0, "local": 1, "strategic": 2}


def zone_radius(state: State, unit: Unit) -> int:
    """1 for a Limited Detection Zone, 2 with an Extended one, and -1 in a storm (9.1, 17.0)."""
    weather = weather_in(state, unit.hex)
    return -1 if weather == "storm" else 2 if unit.arm == "surface" and weather == "clear" else 1


def covering(state: State, watchers: Iterable[Unit], hex: str, *, limited: bool) -> list[Unit]:
    """The watchers whose zones take in a hex."""
    if weather_in(state, hex) == "storm":
        return []
    distance, furthest = state.board.grid.distance, 1 if limited else 2
    return [
        unit
        for unit in watchers
        if (apart := distance(unit.hex, hex)) <= furthest and apart <= zone_radius(state, unit)
    ]


def is_tracked(state: State, unit: Unit, watchers: Sequence[Unit], *hexes: str) -> bool:
    """Whether the same watchers cover all these hexes, with enough ASW if the unit is a submarine (9.2)."""
    submarine = unit.arm == "submarine"
    for hex in hexes:
        watchers = covering(state, watchers, hex, limited=submarine)
    return sum(face(state, each).asw for each in watchers) >= ASW_TO_DETECT if submarine else bool(watchers)


def mark(state: State, unit: Unit, marker: Detection, why: str) -> Flow[None]:
    """Detect one submarine, or every ship in the hex (9.3). Nothing is detected in a storm."""
    if _RANK[unit.detected] >= _RANK[marker] or weather_in(state, unit.hex) == "storm":
        return
    stack = units_in(state, unit.hex, unit.side, "surface") if unit.arm == "surface" else [unit]
    marked = [each for each in stack if _RANK[each.detected] < _RANK[marker]]
    for each in marked:
        each.detected = marker
        state.contacts.pop(each.name, None)
    yield from tell(ALL, Detected(unit.side, names(marked), unit.hex, marker, why))


def unmark(state: State, units: Iterable[Unit]) -> Flow[None]:
    lost = [unit for unit in units if unit.detected]
    for unit in lost:
        unit.detected = ""
        if state.blind:
            state.contacts[unit.name] = Contact(unit.hex, state.turn)
    if lost:
        yield from tell(ALL, ContactLost(names(lost)))


def is_always_detected(state: State, unit: Unit) -> bool:
    """By a scenario's rule, or by Soviet tattletales on the first day (24.5)."""
    shadowed = "tattletales" in state.options and state.turn <= 3 and unit.side == NATO and unit.arm == "surface"
    return shadowed or unit.side in state.rules.always_detected


def mark_automatically(state: State, units: Iterable[Unit]) -> Flow[None]:
    for unit in units:
        if is_always_detected(state, unit):
            yield from mark(state, unit, "strategic", "shadowed")


def clear_storms(state: State) -> Flow[None]:
    yield from unmark(state, (unit for unit in afloat(state) if weather_in(state, unit.hex) == "storm"))


def detect_locally(state: State) -> Flow[None]:
    """The Local Detection Phase (9.2)."""
    for side in SIDES:
        watchers = afloat(state, other(side))
        for unit in afloat(state, side):
            if not unit.detected and is_tracked(state, unit, watchers, unit.hex):
                yield from mark(state, unit, "local", "in a detection zone")


def detect_on_entering(state: State, force: Sequence[Unit], left: str) -> Flow[None]:
    """What a force gives away by entering the hex that it is now in (9.2, 19.2)."""
    hex, waters = force[0].hex, state.pack.waters[force[0].hex]
    ashore = terrain_of(state, hex) == "coastal" and waters.country in ("NO", "UK") and not waters.islands_only
    watchers = afloat(state, other(force[0].side))
    yield from mark_automatically(state, force)
    for unit in force:
        if unit.side == SOVIET and unit.arm == "surface" and ashore:
            yield from mark(state, unit, "strategic", "seen from the coast")
        if not unit.detected and is_tracked(state, unit, watchers, left, hex):
            yield from mark(state, unit, "local", "moved within a detection zone")
        listening = state.campaign and unit.side == SOVIET and "sosus" in state.board.features[hex]
        if listening and unit.arm == "submarine" and unit.detected != "strategic" and weather_in(state, hex) != "storm":
            yield from listen(state, unit, "SOSUS", [Modifier(-2, "SOSUS")])


def detect_attackers(state: State, force: Iterable[Unit]) -> Flow[None]:
    """Firing within any enemy's Limited Detection Zone gives a unit away, whatever the enemy's ASW (9.2)."""
    for unit in force:
        if not unit.detected and covering(state, afloat(state, other(unit.side)), unit.hex, limited=True):
            yield from mark(state, unit, "local", "fired near the enemy")


def roll_needed(state: State, submarine: Unit) -> int:
    column = submarine.type if submarine.side == SOVIET else "NATO"
    noisy = column == "SN" and has_trait(state, submarine, "noisy")
    return state.pack.charts.submarine_detection["noisy-SN" if noisy else column]


def listen(state: State, submarine: Unit, by: str, modifiers: list[Modifier]) -> Flow[None]:
    """A roll on the Submarine Detection Table. If the boat is unseen, even the roll would betray it."""
    if submarine.deep:
        hidden = "seamount" in state.board.features[submarine.hex]
        modifiers = [*modifiers, Modifier(4, "deep among seamounts") if hidden else Modifier(2, "deep")]
    audience: Audience = ALL if is_seen(state, submarine) else REF
    roll, needed = (yield from die(f"{by} listens for {submarine.name}", audience)), roll_needed(state, submarine)
    yield from tell(audience, Listened(by, submarine.name, roll, modifiers, needed))
    if roll + total(modifiers) <= needed:
        yield from mark(state, submarine, "strategic", by)


def share_markers(state: State) -> Flow[None]:
    """Ships that end a segment together share the strongest marker among them (9.3)."""
    ships = afloat(state, arm="surface")
    markers = {(ship.side, ship.hex): ship.detected for ship in sorted(ships, key=lambda ship: _RANK[ship.detected])}
    for ship in ships:
        yield from mark(state, ship, markers[ship.side, ship.hex], "stacked with detected ships")


def remove_local_markers(state: State) -> Flow[None]:
    """They stay only on units that are still within a zone (9.5)."""
    watchers = {side: afloat(state, other(side)) for side in SIDES}
    marked = (unit for unit in afloat(state) if unit.detected == "local")
    yield from unmark(state, [unit for unit in marked if not is_tracked(state, unit, watchers[unit.side], unit.hex)])


def remove_strategic_markers(state: State) -> Flow[None]:
    """All go at night, except from Soviet submarines near SOSUS (9.5, 19.2)."""

    def stays(unit: Unit) -> bool:
        heard = state.campaign and unit.side == SOVIET and unit.arm == "submarine" and unit.hex in state.pack.near_sosus
        return heard or unit.side in state.rules.always_detected

    yield from unmark(state, [unit for unit in afloat(state) if unit.detected == "strategic" and not stays(unit)])
