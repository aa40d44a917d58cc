"""Brings units from their boxes onto the map: overland (15.4), by airlift (15.5) and by sealift (15.7)."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask_plan, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.light_division.rules.support import CENTRAL_COMMAND
from games.light_division.rules.targets import eliminate_one
from games.light_division.rules.units import (
    Arrived,
    headquarters_of,
    helicopters_with,
    loads,
    require_in,
    room_for,
    strongest_first,
    with_helicopters,
)
from games.light_division.rules.victory import zones_entered
from games.light_division.schema import BATTALION, REGIMENT
from games.light_division.state import RED, US, Box, State

MOST_OVERLAND = 6


class StagingRolled(Event):
    die: int
    area: str
    says = "Overland arrival: die {die}, Staging Area {area}."


class Place(Order):
    units: list[Unit]
    hex: Hex

    syntax = "place {units} in|at {hex}"
    help = "Set a unit up, or deploy it from its box. A headquarters brings its helicopters."
    example = "place 1RVGD in 3924"


class DeploymentPolicy(Policy):
    how: Literal["fill", "wait"] = "fill"
    first: list[Unit] = []
    keep: list[Unit] = []

    kind, syntax = "deployment", "deployment {how} [first {first}] [keep {keep}]"
    help = "Fill each entry point without overstacking, or deploy nothing. `keep` leaves units in their box."
    example = "deployment fill keep 11MEU B-1TK"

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
        headquarters = headquarters_of(view, name) if view.counter(name).arm == "helicopter" else None
        return [view.units[headquarters].hex] if headquarters else []

    def check(self, view: State, order: Place, earlier: Sequence[Place]) -> Place:
        """Check a line, and drop from it any helicopters that come with their headquarters anyway."""
        for name in order.units:
            require_in(view, name, self.box, self.rule)
        following = [each for name in order.units for each in helicopters_with(view, name)]
        order = Place([name for name in order.units if name not in following], order.hex)
        for headquarters in (name for line in earlier for name in line.units):
            if brought := [name for name in order.units if name in helicopters_with(view, headquarters)]:
                raise Illegal(f"{brought[0]} already comes with {headquarters}", self.rule, "Leave this line out.")
        require_distinct(
            [each for line in (*earlier, order) for name in line.units for each in with_helicopters(view, [name])]
        )
        for name in order.units:
            if view.counter(name).arm == "helicopter":
                self._require_headquarters(view, name)
        self.require_space(view, order, earlier)
        return order

    def _require_headquarters(self, view: State, name: str) -> None:
        headquarters = headquarters_of(view, name)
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
        ranked = sorted(strongest_first(view, waiting), key=lambda name: not helicopters_with(view, name))
        for name in [*(name for name in policy.first if name in ranked), *ranked]:
            fits = room_for(position, [name])
            if hex := next((each.hex for each in self.options(view, name, orders) if each.hex and fits(each.hex)), ""):
                orders.append(Place([name], hex))
                position = position.supposing([name], hex=hex)
        return orders


class Overland(Deployment):
    box, rule, arrival = "overland", "15.41", "arrived overland in"

    def prompt(self, view: State) -> str:
        return (
            f"Deploy up to {MOST_OVERLAND} of {', '.join(self.actors(view))} in Staging Area {view.staging_area}, one "
            f"to a hex: {', '.join(self.entries(view))}. A helicopter unit is placed in its headquarters' hex."
        )

    def entries(self, view: State) -> list[str]:
        terrain_map, held = view.pack.terrain_map, view.held_by(RED)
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
    flies = state.counter(name).arm == "helicopter" or helicopters_with(state, name)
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


def deploy(state: State, question: Deployment) -> Flow[None]:
    """Ask for a deployment, and place the units fresh. Helicopters that come alone join their headquarters."""
    if not is_deploying(state) or not question.actors(state):
        return
    for order in (yield from ask_plan(question.side, question)):
        for name in order.units:
            names, headquarters = with_helicopters(state, [name]), headquarters_of(state, name)
            hex = state.units[headquarters].hex if headquarters and name not in state.pack.ground_units else order.hex
            yield from tell(ALL, Arrived(names, question.side, [hex], state.place(names, hex), question.arrival))


def eliminate_overstacks(state: State) -> Flow[None]:
    """Let the opponent eliminate the excess from each hex that is overstacked when the cycle ends (15.52, 15.7)."""
    for side in SIDES:
        for hex in sorted(state.held_by(side)):
            while loads(state)[hex] > REGIMENT:
                stack = [name for name in state.stack(hex) if name in state.pack.ground_units]
                yield from eliminate_one(state, other(side), stack, "for overstacking", "15.52")
