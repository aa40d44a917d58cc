"""Brings units onto the map: overland (15.4), by airlift (15.5), by sealift (15.7) and at set-up (18.0)."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask_plan, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.light_division.components import Components
from games.light_division.rules.support import CENTRAL_COMMAND
from games.light_division.rules.units import Arrived, by_strength, eliminate, pick
from games.light_division.rules.victory import zones_entered
from games.light_division.schema import BATTALION, REGIMENT, ScenarioSheet
from games.light_division.state import RED, US, Box, State, Unit

MOST_OVERLAND = 6


class StagingRolled(Event):
    die: int
    area: str
    says = "Overland arrival: die {die}, Staging Area {area}."


class OverstackSpared(Event):
    side: str
    hex: str
    says = "{side} left {hex} overstacked."


class Place(Order):
    units: list[UnitName]
    hex: Hex

    syntax = "place {units} in|at {hex}"
    help = "Set a unit up, or deploy it from its box. A headquarters brings its helicopters."
    example = "place 1RVGD in 3924"


class DeploymentPolicy(Policy):
    how: Literal["fill", "wait"] = "fill"
    first: list[UnitName] = []
    keep: list[UnitName] = []

    syntax = "deployment {how} [first {first}] [keep {keep}]"
    help = "Fill each entry point without overstacking, or deploy nothing. `keep` leaves units in their box."
    example = "deployment fill keep 11MEU B-1TK"
    wording = "deploy; never = wait; hold back = keep; reinforcement ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return not view.sheet.introductory


def is_deploying(state: State) -> bool:
    """Tell whether there is a Deployment Phase: not on turn 1 (16.2), nor in the introductory scenario (18.1)."""
    return state.turn > 1 and not state.sheet.introductory


class Deployment(Plan[State, Place]):
    """Asks where units enter the map. Each of the three ways of arriving is a subclass."""

    side: Side
    accepts, standing = (Place,), DeploymentPolicy
    box: ClassVar[Box]
    rule: ClassVar[str]
    arrival: ClassVar[str]

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def entries(self, view: State) -> list[str]:
        """Return the hexes open to this side in this phase, the best first."""
        raise NotImplementedError

    def require_space(self, view: State, order: Place, earlier: Sequence[Place]) -> None:
        raise NotImplementedError

    def actors(self, view: State) -> Sequence[str]:
        return view.in_box(self.side, self.box)

    def options(self, view: State, actor: str | None, earlier: Sequence[Place]) -> Iterable[Option]:
        if actor is None:
            return []
        hexes = [*self.entries(view), *self._headquarters_hex(view, actor)]
        orders = [Place([actor], hex) for hex in dict.fromkeys(hexes)]
        return [Option(order, order.hex) for order in orders if is_allowed(self.check, view, order, earlier)]

    def _headquarters_hex(self, view: State, name: str) -> list[str]:
        headquarters = view.headquarters_of(name) if view.counter(name).arm == "helicopter" else None
        return [view.units[headquarters].hex] if headquarters else []

    def check(self, view: State, order: Place, earlier: Sequence[Place]) -> Place:
        """Check a line, and drop from it any helicopters that come with their headquarters anyway."""
        for name in order.units:
            view.require_in(name, self.box, self.rule)
        following = [each for name in order.units for each in view.helicopters_with(name)]
        order = Place([name for name in order.units if name not in following], order.hex)
        for headquarters in (name for line in earlier for name in line.units):
            if brought := [name for name in order.units if name in view.helicopters_with(headquarters)]:
                raise Illegal(f"{brought[0]} already comes with {headquarters}", self.rule, "Leave this line out.")
        require_distinct(view.with_helicopters([name for line in (*earlier, order) for name in line.units]))
        for name in order.units:
            if view.counter(name).arm == "helicopter":
                self._require_headquarters(view, name)
        self.require_space(view, order, earlier)
        return order

    def _require_headquarters(self, view: State, name: str) -> None:
        headquarters = view.headquarters_of(name)
        if headquarters is None or self.box == "sealift":
            raise Illegal(f"{name} cannot deploy without its headquarters", self.rule)
        if (supply := view.units[headquarters].supply) != "supplied":
            raise Illegal(f"{headquarters}, the headquarters of {name}, is {supply}", self.rule)

    def forced(self, view: State) -> list[Place] | None:
        return None if any(any(self.options(view, actor, [])) for actor in self.actors(view)) else []

    def decide(self, view: State, policy: DeploymentPolicy) -> list[Place]:
        orders: list[Place] = []
        position = view
        waiting = [name for name in self.actors(view) if name not in policy.keep and policy.how == "fill"]
        ranked = sorted(by_strength(view, waiting), key=lambda name: not view.helicopters_with(name))
        for name in [*(name for name in policy.first if name in ranked), *ranked]:
            fits = position.room_for([name])
            if hex := next((each.hex for each in self.options(view, name, orders) if each.hex and fits(each.hex)), ""):
                orders.append(Place([name], hex))
                position = position.supposing([name], hex=hex)
        return orders

    def deploy(self, state: State) -> Flow[None]:
        """Ask for a deployment, and place the units fresh. Helicopters that come alone join their headquarters."""
        if not is_deploying(state) or not self.actors(state):
            return
        for order in (yield from ask_plan(self.side, self)):
            for name in order.units:
                names, hex = state.with_helicopters([name]), next(iter(self._headquarters_hex(state, name)), order.hex)
                yield from tell(ALL, Arrived(names, self.side, [hex], state.place(names, hex), self.arrival))


class Overland(Deployment):
    box, rule, arrival = "overland", "15.41", "arrived overland in"

    def prompt(self, view: State) -> str:
        return (
            f"Deploy up to {MOST_OVERLAND} of {', '.join(self.actors(view))} in Staging Area {view.staging_area}, one "
            f"to a hex: {', '.join(self.entries(view))}. A helicopter unit is placed in its headquarters' hex."
        )

    def entries(self, view: State) -> list[str]:
        terrain_map, held = view.pack.map, view.held_by(RED)
        free = [hex for hex in terrain_map.staging_areas[view.staging_area] if hex not in held]
        return sorted(free, key=lambda hex: hex not in terrain_map.way_hexes)

    def require_space(self, view: State, order: Place, earlier: Sequence[Place]) -> None:
        if sum(len(line.units) for line in (*earlier, order)) > MOST_OVERLAND:
            raise Illegal(f"at most {MOST_OVERLAND} units arrive overland in one phase", self.rule)
        ground = [name for name in order.units if name in view.pack.ground_units]
        for name in order.units:
            if name not in ground and [order.hex] != (base := self._headquarters_hex(view, name)):
                raise Illegal(f"{name} must join its headquarters in {base[0]}", self.rule)
        used = [line.hex for line in earlier if not view.pack.ground_units.isdisjoint(line.units)]
        free = [hex for hex in self.entries(view) if hex not in used]
        if len(ground) > 1 or (ground and order.hex not in free):
            reason = f"each unit needs an empty hex of its own in Staging Area {view.staging_area}"
            raise Illegal(reason, self.rule, f"Free are {', '.join(free) or 'none'}.")


class Transport(Deployment):
    """Airfields and ports each take so many companies in a phase. They may be overstacked for one cycle."""

    def prompt(self, view: State) -> str:
        hexes, heads = view.pack.victory_hexes, view.airheads if self.side == US else {}
        entries = "; ".join(
            f"{hex} takes {hexes[hex].capacity} companies{f' of {heads[hex]} or C' if hex in heads else ''}"
            for hex in self.entries(view)
        )
        names = ", ".join(self.actors(view))
        return f"Deploy by {self.box} any of {names}: {entries}. A battalion counts as {BATTALION} companies."

    def require_space(self, view: State, order: Place, earlier: Sequence[Place]) -> None:
        if order.hex not in (entries := self.entries(view)):
            hint = f"Open to you: {', '.join(entries) or 'none'}."
            raise Illegal(f"you cannot bring units in by {self.box} at {order.hex}", self.rule, hint)
        names = [name for line in (*earlier, order) if line.hex == order.hex for name in line.units]
        capacity = view.pack.victory_hexes[order.hex].capacity
        if sum(_load(view, name) for name in names) > capacity:
            raise Illegal(f"{order.hex} takes {capacity} companies in a phase", self.rule)


def _load(state: State, name: str) -> int:
    """Return a unit's load in companies. Helicopters, with any headquarters, are a battalion (15.51, 15.7)."""
    flies = state.counter(name).arm == "helicopter" or state.helicopters_with(name)
    return BATTALION if flies else state.counter(name).companies


class Airlift(Transport):
    box, rule, arrival = "airlift", "15.51", "flew in to"

    def entries(self, view: State) -> list[str]:
        pack, enemy = view.pack, view.held_by(other(self.side))
        if self.side == US:
            hexes = [hex for hex in view.control if hex not in enemy]
        else:
            hexes = [hex for hex in zones_entered(view, RED) if pack.zones[hex].isdisjoint(enemy)]
        return [hex for hex, row in pack.victory_hexes.items() if row.kind == "airfield" and hex in hexes]

    def require_space(self, view: State, order: Place, earlier: Sequence[Place]) -> None:
        super().require_space(view, order, earlier)
        for counter in map(view.counter, order.units if self.side == US else ()):
            if counter.arm == "ground" and counter.parent not in (CENTRAL_COMMAND, view.airheads.get(order.hex)):
                raise Illegal(f"{order.hex} is not the Airhead of formation {counter.parent}", self.rule)


class Sealift(Transport):
    box, rule, arrival = "sealift", "15.7", "disembarked in"

    def entries(self, view: State) -> list[str]:
        ports = [hex for hex, row in view.pack.victory_hexes.items() if row.kind == "port"]
        return [hex for hex in ports if hex in view.control and hex not in view.held_by(RED)]


def roll_staging_area(state: State) -> Flow[None]:
    state.staging_area = ""
    if is_deploying(state) and state.in_box(RED, "overland"):
        face = yield from d10("overland arrival")
        state.staging_area = state.pack.overland[face]
        yield from tell(ALL, StagingRolled(face, state.staging_area))


def eliminate_overstacks(state: State) -> Flow[None]:
    """Let the opponent eliminate units, if it wishes, from each hex that ends a cycle overstacked (15.52, 15.7)."""
    for side in SIDES:
        for hex in sorted(state.held_by(side)):
            while state.loads()[hex] > REGIMENT:
                stack = [name for name in state.stack(hex) if name in state.pack.ground_units]
                picked = yield from pick(other(side), stack, "be eliminated for overstacking", "15.52", optional=True)
                if not picked:
                    yield from tell(ALL, OverstackSpared(state.side_name(other(side)), hex))
                    break
                yield from eliminate(state, picked, "for overstacking")


def opening_state(components: Components, scenario: str, options: list[str]) -> State:
    sheet, forces, counters = components.scenarios[scenario], components.forces[scenario], components.counters
    units = {each.unit: Unit(counters[each.unit].side, each.box if each.turn == 1 else "due") for each in forces}
    for force in forces:
        units[force.unit].hex = force.hex if force.box == "map" else ""
    state = State(units, scenario=scenario, options=options)
    if "special-forces" in options:
        state.teams = {RED: sheet.enemy_teams, US: sheet.us_teams}
    return state


def may_set_up(pack: Components, sheet: ScenarioSheet, hex: str) -> bool:
    return hex in pack.victory_hexes or pack.map.main.get(hex) in sheet.set_up_terrain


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
            'Set up your garrison. To take the ready deployment, send "pass". To change it, choose a unit and then its '
            f"hex: each stands alone in {_where(view)}. Any that you leave out keep their ready places. "
            f"You have {', '.join(self.actors(view))}."
        )

    def click_prompt(self, view: State) -> str:
        return (
            "Press Seal orders to take the ready deployment. To change it, choose a unit and tap a marked hex: each "
            f"stands alone in {_where(view)}."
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
        view.require_in(order.units[0], "set-up", rule)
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
