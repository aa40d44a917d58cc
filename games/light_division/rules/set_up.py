"""Builds a scenario's opening position, and asks for the Iranian or Soviet set-up (18.0)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, require_distinct
from games.kit.flow import Flow, ask_plan, tell
from games.kit.questions import Option, Plan
from games.kit.sides import ALL
from games.light_division.components import Components
from games.light_division.rules.deployment import Place
from games.light_division.rules.units import Arrived, require_in
from games.light_division.schema import ScenarioSheet
from games.light_division.state import RED, US, State, Unit


def opening_state(pack: Components, scenario: str, options: list[str]) -> State:
    sheet, forces = pack.scenarios[scenario], pack.forces[scenario]
    units = {each.unit: Unit(pack.counters[each.unit].side, each.box if each.turn == 1 else "due") for each in forces}
    state = State(units, scenario=scenario, options=options)
    if "special-forces" in options:
        state.teams = {RED: sheet.enemy_teams, US: sheet.us_teams}
    return state


def may_set_up(pack: Components, sheet: ScenarioSheet, hex: str) -> bool:
    return hex in pack.victory_hexes or pack.terrain_map.main.get(hex) in sheet.set_up_terrain


def ready_deployment(view: State, placed: Sequence[Place] = ()) -> list[Place]:
    """Place each unit that is left in its hex of the ready deployment, or in the nearest free and legal one."""
    pack, orders = view.pack, list(placed)
    unplaced = set(view.in_box(RED, "set-up")) - {name for order in placed for name in order.units}
    waiting = [force for force in pack.forces[view.scenario] if force.unit in unplaced]
    for force in sorted(waiting, key=lambda force: any(order.hex == force.hex for order in placed)):
        taken = {order.hex for order in orders}
        free = (hex for hex in pack.grid if hex not in taken and may_set_up(pack, view.sheet, hex))
        hex = min(free, key=lambda hex: pack.grid.distance(hex, force.hex)) if force.hex in taken else force.hex
        orders.append(Place([force.unit], hex))
    return orders[len(placed) :]


def _where(view: State) -> str:
    terrain = ", ".join(view.sheet.set_up_terrain)
    return f"a {terrain} or victory hex" if terrain else f"a victory hex ({', '.join(view.pack.victory_hexes)})"


class SetUp(Plan[State, Place]):
    accepts = (Place,)

    def prompt(self, view: State) -> str:
        return (
            f"Set up {', '.join(self.actors(view))}, each alone in {_where(view)}. "
            "A unit that you leave out takes its place in the ready deployment."
        )

    def actors(self, view: State) -> Sequence[str]:
        return view.in_box(RED, "set-up")

    def options(self, view: State, actor: str | None, earlier: Sequence[Place]) -> Iterable[Option]:
        if actor is None or any(actor in order.units for order in earlier):
            return []
        taken = {order.hex for order in earlier}
        hexes = [hex for hex in view.pack.grid if hex not in taken and may_set_up(view.pack, view.sheet, hex)]
        return [Option(Place([actor], hex), hex) for hex in hexes]

    def check(self, view: State, order: Place, earlier: Sequence[Place]) -> Place:
        rule = f"18.{view.sheet.number}"
        require_distinct([name for line in (*earlier, order) for name in line.units])
        require_in(view, order.units[0], "set-up", rule)
        if len(order.units) > 1 or any(line.hex == order.hex for line in earlier):
            raise Illegal(f"only one unit may set up in {order.hex}", rule)
        if not may_set_up(view.pack, view.sheet, order.hex):
            raise Illegal(f"{order.units[0]} must set up in {_where(view)}", rule)
        return order

    def forced(self, view: State) -> list[Place] | None:
        return None if self.actors(view) else []


def set_up(state: State) -> Flow[None]:
    placed = yield from ask_plan(RED, SetUp())
    for order in [*placed, *ready_deployment(state, placed)]:
        yield from tell(ALL, Arrived(order.units, RED, [order.hex], state.place(order.units, order.hex), "set up in"))
