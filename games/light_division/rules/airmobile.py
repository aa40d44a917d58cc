"""Lifts units by their headquarters' helicopters (6.4, 7.5)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, tell
from games.kit.paths import UNLIMITED, Reach, reach
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.light_division.rules.cycle import Operation
from games.light_division.rules.movement import Flew
from games.light_division.rules.units import abandon_forts
from games.light_division.schema import Counter
from games.light_division.state import RED, US, State
from games.light_division.terrain import CLOSED

FLIGHT = 18
_HOW_IT_FLIES = f"It flies {FLIGHT} hexes, clear of enemy zones of control, and cannot land in the sea or on a peak."
_TOO_HEAVY = ("tank", "helicopter", "reconnaissance", "headquarters")


class Lift(Operation):
    units: list[Unit]
    to: Hex
    by: Unit | None = None

    syntax = "lift {units} to {to} [by {by}]"
    help = "Airmobile movement (US). Lines in a row for one headquarters are one action."
    example = "lift 1/325 to 3121 by HQ/82"
    wording = "helicopter|airmobile|chopper; helicopter|airmobile ="
    us_only = "6.4"

    def cost(self, view: State) -> int:
        return int(not continues_lift(view, self.by))

    def may_continue(self, view: State) -> bool:
        return view.cycle.open != "drop"

    def verify(self, view: State) -> "Lift":
        require_distinct(self.units)
        candidates = [self.by] if self.by else Lift.ready(view)
        if not candidates:
            raise Illegal("no headquarters of yours can lift now", "6.41")
        headquarters = next((hq for hq in candidates if is_allowed(require_liftable, view, hq, self.units)), None)
        if headquarters is None:
            require_liftable(view, candidates[0], self.units)
        for name in self.units:
            if self.to not in flight(view, view.units[name].hex, self.to):
                raise Illegal(f"{name} cannot be flown to {self.to}", "7.51", _HOW_IT_FLIES)
        view.require_room(self.units, self.to)
        return Lift(self.units, self.to, headquarters)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Fly the units. The headquarters stays where it is, and is fatigued with them (6.42)."""
        assert self.by
        cycle = state.cycle
        cycle.lifted = len(self.units) + (cycle.lifted if continues_lift(state, self.by) else 0)
        cycle.lifting = self.by
        cycle.open = "lift" if cycle.lifted < state.counter(self.by).airmobile else ""
        state.fatigue([self.by, *self.units])
        for name in self.units:
            path = [state.units[name].hex, self.to]
            yield from tell(ALL, Flew([name], US, path, state.place([name], self.to), self.by))
        yield from abandon_forts(state)

    @classmethod
    def ready(cls, view: State) -> list[str]:
        """Return the headquarters that can lift, with the one in mid-action first."""
        able = [name for name in view.ground(US) if view.counter(name).airmobile and lift_capacity(view, name)]
        return sorted(able, key=lambda name: not continues_lift(view, name))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and (able := lifters_of(view, actor)):
            hexes = filter(view.room_for([actor]), flight(view, view.units[actor].hex))
            yield from (Option(cls([actor], hex, headquarters), hex, "lift") for hex in hexes for headquarters in able)


def may_carry(headquarters: Counter, unit: Counter) -> bool:
    """Tell whether the headquarters lifts units of this type and formation (7.52)."""
    if unit.kind == "ranger":
        return True
    if unit.parent != headquarters.parent:
        return False
    if "heavy-lift" in headquarters.traits:
        return unit.kind not in _TOO_HEAVY and "amphibious" not in unit.traits
    return unit.kind in ("infantry", "parachute")


def _flight_reach(state: State, start: str, closed: set[str], limit: int, goal: str | None = None) -> Reach:
    neighbours = state.pack.grid.neighbours
    return reach(start, lambda here: [(there, 1) for there in neighbours(here) if there not in closed], limit, goal)


def flight(state: State, start: str, goal: str | None = None) -> dict[str, int]:
    """Return the hexes where lifted units can be set down. Friends do not cancel enemy zones for a flight (7.51)."""
    reached = _flight_reach(state, start, state.barred_to(US) | state.zone_of_control(RED), FLIGHT, goal)
    return {hex: cost for hex, cost in reached.cost.items() if cost and state.pack.map.main[hex] not in CLOSED}


def continues_lift(state: State, headquarters: str | None) -> bool:
    return state.cycle.open == "lift" and headquarters == state.cycle.lifting


def lift_capacity(state: State, headquarters: str) -> int:
    """Return how many more units the headquarters can lift, in the action in progress or in a new one."""
    counter, unit = state.counter(headquarters), state.units[headquarters]
    if continues_lift(state, headquarters):
        return counter.airmobile - state.cycle.lifted
    return counter.airmobile if not unit.fatigued and unit.supply == "supplied" else 0


def require_liftable(state: State, headquarters: str, names: Sequence[str]) -> None:
    base = state.require_in(headquarters, "map", "6.41")
    if not state.counter(headquarters).airmobile:
        raise Illegal(f"{headquarters} has no airmobile movement value", "6.41")
    state.require_supplied(headquarters, "14.13")
    if not continues_lift(state, headquarters):
        state.require_fresh(headquarters, "map", "10.23")
    if len(names) > lift_capacity(state, headquarters):
        raise Illegal(f"{headquarters} lifts {state.counter(headquarters).airmobile} units at most", "7.51")
    for name in names:
        unit = state.require_fresh(name, "map", "7.51")
        if not may_carry(state.counter(headquarters), state.counter(name)):
            raise Illegal(f"{headquarters} cannot lift {name}", "7.52")
        if unit.just_landed:
            raise Illegal(f"{name} has only just dropped", "15.65")
        closed = state.held_by(RED) | state.zone_of_control(RED)
        if unit.hex in closed:
            raise Illegal(f"{name} is in an enemy zone of control", "7.51")
        if unit.hex not in _flight_reach(state, base.hex, closed, UNLIMITED, unit.hex).cost:
            raise Illegal(f"enemy zones of control lie between {headquarters} and {name}", "7.51")


def lifters_of(view: State, name: str) -> list[str]:
    """Return the headquarters that can lift the unit with the actions that are left."""
    able = [hq for hq in Lift.ready(view) if view.cycle.actions or continues_lift(view, hq)]
    return [hq for hq in able if view.cycle.active == US and is_allowed(require_liftable, view, hq, [name])]
