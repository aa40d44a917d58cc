"""Takes submarines into and out of deep mode (22.1). Movement, detection and combat apply its effects."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Unit as UnitName
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.second_fleet.rules.deferred import MinorPhase, MinorPhaseOrder, MinorPhasePolicy
from games.second_fleet.rules.events import Announced
from games.second_fleet.state import SUBMARINES, State


class Depth(MinorPhaseOrder):
    way: Literal["dive", "rise"]
    units: list[UnitName]

    syntax = "{way} {units}"
    help = "Enter or leave deep mode in the next Submarine Mode Phase."
    example = "dive Volga"
    wording = "go deep|submerge|run deep|dive deep > dive; come up|go shallow|come shallow|leave deep > rise"
    option, rule, public = "deep-mode", "22.0", False

    def check_early(self, view: State, side: Side) -> None:
        for name in self.units:
            view.unit_in_play(name, *SUBMARINES, what="a submarine", rule=self.rule)

    def verify(self, state: State, side: Side) -> None:
        for name in self.units:
            boat = state.unit_in_play(name, *SUBMARINES, what="a submarine", rule="22.1")
            if self.way == "dive" and state.face(boat).movement < 2:
                raise Illegal(f"{name} is too slow for deep mode", "22.1")
            if self.way == "dive" and state.terrain_of(boat.hex) in ("coastal", "pack-ice"):
                raise Illegal(f"{name} cannot go deep in a coastal or pack ice hex", "22.1")

    def apply(self, state: State, side: Side) -> Event:
        for name in self.units:
            state.units[name].deep = self.way == "dive"
        return Announced(f"{'In' if self.way == 'dive' else 'Out of'} deep mode: {', '.join(self.units)}.")

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls("rise" if view.units[actor].deep else "dive", [actor]))] if actor else []


class DepthPolicy(MinorPhasePolicy):
    syntax, example = "depth {how}", "depth none"
    help = "Each morning, carry out the `dive` and `rise` orders that you gave beforehand."
    needs = "deep-mode"


class SettingDepth(MinorPhase):
    accepts, standing = (Depth,), DepthPolicy

    def prompt(self, view: State) -> str:
        return "Submarine Mode Phase. Say which submarines dive or rise; they stay so for the whole day."

    def actors(self, view: State) -> Sequence[str]:
        return names_of(view.afloat(self.side, "submarine"))
