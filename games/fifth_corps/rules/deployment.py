"""Sets up NATO (35.1, 36.1), its hidden static battalions (25.1) and its late territorials (25.4)."""

import hashlib
from collections.abc import Iterable, Sequence

from games.fifth_corps.rules.encounters import put, update_airheads
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import NATO, Secrets, State, Unit
from games.kit import fields
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask_plan, roll, tell
from games.kit.orders import Order
from games.kit.questions import Option, Plan
from games.kit.sides import ALL
from games.kit.words import listed

_LOTS = 1_000_000
Places = dict[str, str]


class Deployed(Event):
    places: list[str]
    says = "NATO set up: {places}."


class Hid(Event):
    places: list[str]
    says = "Your static battalions are hidden: {places}."


class PlaceUnit(Order):
    unit: fields.Unit
    hex: fields.Hex

    syntax = "place {unit} in|at {hex}"
    help = "Set a unit up. Those that you leave out take their places in the ready deployment."
    example = "place A/1/11C in 1840"


def is_late_territorial(state: State, unit: Unit) -> bool:
    return "late-territorials" in state.options and unit.territorial and unit.kind != "static"


def set_up_counters(state: State) -> None:
    """Put a scenario's counters where they wait, or on the map where it leaves no choice."""
    statics = {}
    for row in state.theatre.forces.values():
        unit = Unit.of(state.pack.counters[row.unit], state.pack.charts.maximum_fp)
        unit.fp, unit.due, unit.worth, unit.frozen = row.fp, row.turn, row.half_points, row.frozen
        unit.status = "airborne" if row.arrives == "by-air" else "spare" if row.arrives == "spare" else "due"
        if row.arrives == "hidden":
            statics[unit.name] = unit
            continue
        state.units[unit.name] = unit
        if row.arrives == "set-up" and row.hex and not row.within:
            put(state, [unit], row.hex)
        elif row.arrives == "set-up" and is_late_territorial(state, unit):
            unit.due = 2
    state.secrets = Secrets(statics)


def to_place(state: State) -> list[Unit]:
    """Return the units to set up: before turn 1 the scenario's, and before turn 2 the late territorials."""
    if state.stage == "mobilisation":
        return [unit for unit in state.forces(NATO, "due") if is_late_territorial(state, unit)]
    waiting = [*state.forces(NATO, "due"), *state.secrets.statics.values()]
    return [unit for unit in waiting if not unit.due and unit.status == "due"]


def area(state: State, unit: Unit) -> list[str]:
    """Return where the scenario lets a unit stand, the nearest to its centre first."""
    theatre, row = state.theatre, state.theatre.forces[unit.name]
    if state.stage == "mobilisation":
        return [hex for hex in sorted(theatre.cities - theatre.closed_to_nato) if hex not in state.land.overrun]
    hexes = theatre.grid.within(row.hex, row.within) if row.hex else list(theatre.grid)
    wanted = {"town": ("town", "city"), "city": ("city",)}.get(row.site)
    hexes = [hex for hex in hexes if not wanted or not theatre.board.features[hex].isdisjoint(wanted)]
    hexes = [hex for hex in hexes if hex not in theatre.closed_to_nato]
    return sorted(hexes, key=lambda hex: theatre.grid.distance(hex, row.hex)) if row.hex else hexes


def sites(ground: Ground, unit: Unit, places: Places) -> list[str]:
    """Return the free hexes of a unit's area. No units set up stacked, except with a static battalion (25.21)."""
    hidden = ground.state.secrets.statics
    taken = {hex for name, hex in places.items() if (name in hidden) == (unit.name in hidden)}
    if unit.name not in hidden:
        taken |= {hex for hex, stack in ground.stacks.items() if any(each.kind != "static" for each in stack)}
    return [hex for hex in area(ground.state, unit) if hex not in taken]


def with_ready_deployment(state: State, places: Places) -> Places:
    """Return the player's placements, with the ready deployment for the rest. A unit with no room is left out."""
    ground, places, hidden = Ground(state), dict(places), state.secrets.statics

    def shuffled(hex: str) -> bytes:
        return hashlib.sha256(f"{state.secrets.lot} {hex}".encode()).digest()

    for unit in sorted(to_place(state), key=lambda unit: state.theatre.forces[unit.name].within or 99):
        free, ready = sites(ground, unit, places), state.theatre.forces[unit.name].ready
        if unit.name not in places and free:
            places[unit.name] = min(free, key=shuffled) if unit.name in hidden else ready if ready in free else free[0]
    return places


class Deploying(Plan[State, PlaceUnit]):
    accepts = (PlaceUnit,)

    def prompt(self, view: State) -> str:
        if view.stage == "mobilisation":
            names = listed(self.actors(view))
            return f'Place {names}, each in a city of its own that the Pact has not entered: "place UNIT in HEX".'
        groups: dict[str, list[str]] = {}
        for unit in to_place(view):
            groups.setdefault(_allowed(view, unit), []).append(unit.name)
        lines = "".join(f"\n- {', '.join(names)}: {where}" for where, names in groups.items())
        return (
            'Set up, one unit to a hex, with "place UNIT in HEX". Units that you leave out take their places in the '
            f"ready deployment. The static battalions (VBK) stay hidden, and may share a hex with a unit.{lines}"
        )

    def click_prompt(self, view: State) -> str:
        if view.stage == "mobilisation":
            return "Choose each battalion, and tap a marked city for it. Then press Seal orders."
        return (
            "Press Seal orders to take the ready deployment. To change it, choose a unit and tap a marked hex. The "
            "static battalions (VBK) stay hidden, and may share a hex with a unit."
        )

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in to_place(view)]

    def options(self, view: State, actor: str | None, earlier: Sequence[PlaceUnit]) -> Iterable[Option]:
        places = {order.unit: order.hex for order in earlier}
        units = [unit for unit in to_place(view) if unit.name == actor and actor not in places]
        return [Option(PlaceUnit(unit.name, hex), hex) for unit in units for hex in sites(Ground(view), unit, places)]

    def check(self, view: State, order: PlaceUnit, earlier: Sequence[PlaceUnit]) -> PlaceUnit:
        places = {each.unit: each.hex for each in earlier}
        unit = next((unit for unit in to_place(view) if unit.name == order.unit), None)
        if unit is None or unit.name in places:
            raise Illegal(f"{order.unit} is not waiting to be placed", "35.1")
        rule = "25.1" if unit.kind == "static" else "25.4" if view.stage == "mobilisation" else "35.1"
        free = sites(Ground(view), unit, places)
        if order.hex in free:
            return order
        nearest = min(free, key=lambda hex: view.theatre.grid.distance(hex, order.hex), default=None)
        hint = f"The nearest place for it is {nearest}." if nearest else ""
        if order.hex in area(view, unit):
            raise Illegal(f"{order.hex} is taken, and units do not set up stacked", rule, hint)
        raise Illegal(f"{unit.name} sets up {_allowed(view, unit)}, and not in or beside the East", rule, hint)


def _allowed(state: State, unit: Unit) -> str:
    row = state.theatre.forces[unit.name]
    if state.stage == "mobilisation":
        return "in a city that the Pact has not entered"
    kind = {"any": "", "town": "in a town or city ", "city": "in a city "}[row.site]
    return f"{kind}{f'within {row.within} of {state.theatre.board.label(row.hex)}' if row.hex else ''}".strip()


def draw_lot(state: State) -> Flow[None]:
    """Roll in private, so that nobody can work out where the ready deployment hides the static battalions."""
    if state.secrets.statics:
        state.secrets.lot = yield from roll(_LOTS, "where the ready deployment hides static battalions", NATO)


def deploy(state: State) -> Flow[None]:
    if not to_place(state):
        return
    orders = yield from ask_plan(NATO, Deploying())
    places, statics = with_ready_deployment(state, {order.unit: order.hex for order in orders}), state.secrets.statics
    for name, hex in places.items():
        if name in statics:
            statics[name].status, statics[name].hex = "map", hex
        else:
            put(state, [state.units[name]], hex)
    update_airheads(state)
    if public := [f"{name} in {places[name]}" for name in state.units if name in places]:
        yield from tell(ALL, Deployed(public))
    if hidden := [f"{name} in {places[name]}" for name in statics if name in places]:
        yield from tell(NATO, Hid(hidden))
