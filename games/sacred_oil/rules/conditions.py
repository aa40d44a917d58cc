"""Declares the conditions that this game adds to scripts. Each is judged on the side's own view."""

from games.kit.fields import Hex, Unit
from games.kit.orders import Condition, Situation
from games.sacred_oil.rules.commands import Site
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.sea.detection import detection
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.state import State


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


class IsDetected(Condition):
    fleet: Site
    level: int = 1

    syntax = "{fleet} [is] detected [level {level}]"
    help = "That ship or task force, yours or the enemy's, is at detection level 1 or more, or at the level named."
    example = "TF-1 detected level 2"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        fleet = view.fleets.get(view.ships[self.fleet].fleet if self.fleet in view.ships else self.fleet)
        return fleet is not None and detection(view, fleet) >= self.level


class IsDamaged(Condition):
    ship: Site

    syntax = "{ship} [is] damaged"
    help = "You can see that ship, yours or the enemy's, on its damaged side."
    example = "Vinson damaged"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return self.ship in view.ships and view.ships[self.ship].damaged
