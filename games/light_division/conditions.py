"""What a ranked list can test, beyond the conditions that every game has."""

from typing import Literal

from games.kit.fields import Hex, Place, Unit
from games.kit.orders import Condition, Situation
from games.light_division.events import taken_alarm
from games.light_division.state import State
from games.light_division.supply import supplied_hexes


class Taken(Condition):
    hex: Hex
    by: Literal["me", "enemy"] | None = None

    syntax = "{hex} [is] taken [by {by}]"
    help = "Since you sent these orders, a side has put a ground unit in that hex, where it had none."
    example = "3924 taken by enemy"

    def holds(self, situation: Situation) -> bool:
        return any(taken_alarm(self.hex, by) in situation.alarms for by in ([self.by] if self.by else ["me", "enemy"]))


class Controlled(Condition):
    hex: Hex

    syntax = "{hex} [is] controlled"
    help = "That victory hex has a US Control marker."
    example = "3924 controlled"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return self.hex in view.control


class EnemyInZone(Condition):
    hex: Hex

    syntax = "enemy in zone [of] {hex}"
    help = "An enemy ground unit is in the control zone of that victory hex."
    example = "enemy in zone of 3924"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        zone = view.pack.zones.get(self.hex, frozenset())
        enemies = (name for name, unit in view.units.items() if unit.side != situation.side and unit.hex in zone)
        return not view.pack.ground_units.isdisjoint(enemies)


class IsFatigued(Condition):
    unit: Place

    syntax = "{unit} [is] fatigued"
    help = "That unit, yours or the enemy's, is on its fatigue side."
    example = "1/319 fatigued"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return self.unit in view.units and view.units[self.unit].fatigued


class Supplied(Condition):
    unit: Unit

    syntax = "{unit} [is] supplied"
    help = "Your unit is on the map, and could trace a supply line now."
    example = "1/325 supplied"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        unit = view.units.get(self.unit)
        return unit is not None and unit.hex in supplied_hexes(view, unit.side)


class ActionsLeft(Condition):
    number: int

    syntax = "{number} actions|action left"
    help = "The current roll has at least that many actions left."
    example = "3 actions left"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return view.cycle.actions >= self.number
