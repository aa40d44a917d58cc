"""The conditions that this game adds to scripts. Each is judged on the side's own view."""

from games.kit.fields import Hex, Unit
from games.kit.orders import Condition, Situation
from games.sacred_oil.land.supply import status_of
from games.sacred_oil.state import State
from games.sacred_oil.theatre.politics import controller


class Supplied(Condition):
    unit: Unit

    syntax = "{unit} [is] supplied"
    help = "Your ground unit can trace General or Limited Supply, as far as you can see."
    example = "15TD supplied"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        unit = view.units.get(self.unit)
        return unit is not None and unit.side == situation.side and status_of(view, unit) != "none"


class Fatigued(Condition):
    unit: Unit

    syntax = "{unit} [is] fatigued"
    help = "Your ground unit is at Fatigue 1 or 2."
    example = "15TD fatigued"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return self.unit in view.units and view.units[self.unit].fatigue > 0


class Controlled(Condition):
    hex: Hex

    syntax = "{hex} [is] controlled"
    help = "Your side controls that hex."
    example = "I4030 controlled"

    def holds(self, situation: Situation) -> bool:
        return controller(situation.view, self.hex) == situation.side
