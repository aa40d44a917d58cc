"""Going deep (22.1). Its effects are with movement, detection and combat."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.questions import Option
from games.second_fleet.events import Announced
from games.second_fleet.orders import Depth
from games.second_fleet.policies import DepthPolicy
from games.second_fleet.routines import Routine
from games.second_fleet.state import State
from games.second_fleet.units import SUBMARINES, afloat, face, names, own
from games.second_fleet.weather import terrain_of


class SettingDepth(Routine[Depth]):
    accepts, standing = (Depth,), DepthPolicy

    def prompt(self, view: State) -> str:
        return "Submarine Mode Phase. Say which submarines dive or rise; they stay so for the whole day."

    def actors(self, view: State) -> Sequence[str]:
        return names(afloat(view, self.side, "submarine"))

    def candidates(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Depth("rise" if view.units[actor].deep else "dive", [actor]))] if actor else []

    def verify(self, state: State, order: Depth) -> None:
        for name in order.units:
            boat = own(state, name, *SUBMARINES, what="a submarine", rule="22.1")
            if order.way == "dive" and face(state, boat).movement < 2:
                raise Illegal(f"{name} is too slow for deep mode", "22.1")
            if order.way == "dive" and terrain_of(state, boat.hex) in ("coastal", "pack-ice"):
                raise Illegal(f"{name} cannot go deep in a coastal or pack ice hex", "22.1")

    def apply(self, state: State, order: Depth) -> Event:
        for name in order.units:
            state.units[name].deep = order.way == "dive"
        return Announced(f"{'In' if order.way == 'dive' else 'Out of'} deep mode: {', '.join(order.units)}.")
