"""Drops units by parachute (15.6)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.light_division.rules.cycle import Operation, is_opening
from games.light_division.rules.units import Arrived, barred_to, loads, require_in, require_room, zone_of_control
from games.light_division.schema import BATTALION, COMPANY
from games.light_division.state import LAST_TURN, RED, US, State

LARGEST_DROP = BATTALION + COMPANY
"""The most that comes down in one hex, and after the opening cycle the most in one drop (15.63, 15.64)."""
_JUMPERS = ("parachute", "parachute-artillery", "ranger")
_SOFT_GROUND = ("clear", "broken")


class Drop(Operation):
    units: list[Unit]
    hex: Hex

    syntax = "drop {units} in|at|on {hex}"
    help = "Parachute drop (US). Lines in a row are one action, and a cycle allows one drop."
    example = "drop 1/325 A-1/75 in 3722"
    us_only, is_arrival = "6.6", True

    def cost(self, view: State) -> int:
        return int(not self.may_continue(view))

    def may_continue(self, view: State) -> bool:
        return view.cycle.open == "drop"

    def verify(self, view: State) -> "Drop":
        require_distinct(self.units)
        require_may_jump(view, self.units)
        _require_space(view, self.units, self.hex)
        zones = drop_zones(view, self.units)
        if self.hex in zones:
            return self
        terrain = view.pack.terrain_map.main[self.hex]
        reason = (
            "is in a Staging Area" if self.hex in view.pack.terrain_map.staging else "is held by or next to the enemy"
        )
        reason = reason if terrain in _SOFT_GROUND else f"is {terrain}, and drops need clear or broken ground"
        nearest = min(zones, key=lambda hex: view.pack.grid.distance(hex, self.hex), default=None)
        raise Illegal(f"{self.hex} {reason}", "15.64", f"The nearest drop zone is {nearest}." if nearest else "")

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Put the units down fresh. They are slow for the rest of the cycle (15.65)."""
        for name in self.units:
            state.units[name].just_landed = True
        yield from tell(ALL, Arrived(self.units, US, [self.hex], state.place(self.units, self.hex), "dropped into"))
        state.cycle.dropped += self.units
        state.cycle.open = "drop"
        if not jumpers(state):
            state.cycle.open = ""

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return side == US and bool(jumpers(view))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and view.units[actor].box == "airlift":
            yield from (Option(cls([actor], hex), hex, "drop") for hex in drop_zones(view, [actor]))


def require_may_jump(state: State, names: Sequence[str]) -> None:
    cycle = state.cycle
    if state.turn >= LAST_TURN:
        raise Illegal(f"there are no drops on turn {LAST_TURN}", "15.61")
    if state.air_winner == RED and state.turn > 1:
        raise Illegal("the enemy holds the air this turn", "15.61")
    if cycle.dropped and cycle.open != "drop":
        raise Illegal("you have made this cycle's one drop", "15.63", "Put all the lines of a drop next to each other.")
    for name in names:
        require_in(state, name, "airlift", "15.62")
        if state.counter(name).kind not in _JUMPERS:
            raise Illegal(f"{name} cannot drop: only parachute and Ranger units can", "15.62")
    if not is_opening(state) and state.companies([*cycle.dropped, *names]) > LARGEST_DROP:
        raise Illegal("a drop is now a battalion and a company at most, or four companies", "15.63")


def jumpers(state: State) -> list[str]:
    return [name for name in state.in_box(US, "airlift") if is_allowed(require_may_jump, state, [name])]


def drop_zones(state: State, names: Sequence[str]) -> list[str]:
    """Return every hex where these units could come down together (15.64)."""
    closed, load = barred_to(state, US) | zone_of_control(state, RED), loads(state)
    soft = (
        hex for hex, terrain in state.pack.terrain_map.main.items() if terrain in _SOFT_GROUND and hex not in closed
    )
    return [hex for hex in soft if hex not in load or is_allowed(_require_space, state, names, hex)]


def _require_space(state: State, names: Sequence[str], hex: str) -> None:
    beside = [name for name in state.cycle.dropped if state.units[name].hex == hex]
    if state.companies([*beside, *names]) > LARGEST_DROP:
        raise Illegal("a hex takes a battalion and a company from a drop, or four companies", "15.64")
    require_room(state, names, hex)


def drop_notes(view: State) -> list[str]:
    names = jumpers(view)
    size = "any or all" if is_opening(view) else "a battalion and a company"
    return [f"One drop may bring {size} of {', '.join(names)}, on clear or broken ground."] if names else []
