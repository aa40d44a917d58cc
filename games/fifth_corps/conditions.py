"""What an `if`, an `until` or a `stop if` can test in this game, besides what it can in every game."""

from games.fifth_corps.activation import hindrance, points_left
from games.fifth_corps.attacks import must_join
from games.fifth_corps.odds import Battle, grade_of
from games.fifth_corps.orders import Attack
from games.fifth_corps.state import HALVES, State, names_of
from games.fifth_corps.supply import Lines
from games.fifth_corps.theatre import hexside
from games.fifth_corps.zones import Ground
from games.kit.fields import Hex, Place, Ratio, Unit
from games.kit.orders import Condition, Situation
from games.kit.sides import Side, other


class Worn(Condition):
    unit: Place
    level: int

    syntax = "{unit} has {level} fp or more"
    help = "That unit, or any unit in that hex, is at that FP level or above. The FP for acting comes when it finishes."
    example = "29/20G has 3 fp or more"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return any(self.unit in (unit.name, unit.hex) and unit.fp >= self.level for unit in view.units.values())


class HasPoints(Condition):
    unit: Unit
    points: int

    syntax = "{unit} has {points} op left"
    help = "Your unit can still spend that many Operation Points in this phase."
    example = "29/20G has 3 op left"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        unit = view.units.get(self.unit)
        if unit is None or unit.name in view.phase.finished:
            return False
        return points_left(view, [unit]) >= self.points * HALVES


class Engaged(Condition):
    unit: Unit

    syntax = "{unit} [is] engaged"
    help = "Your unit is in an enemy zone of control."
    example = "29/20G engaged"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return unit is not None and bool(Ground(situation.view).controllers(unit))


def can_attack(view: State, side: Side, odds: str) -> bool:
    ground = Ground(view)
    for hex in ground.held(side):
        troops = must_join(ground, hex)
        if troops and not any(hindrance(view, unit) for unit in troops):
            battles = (Battle(ground, Attack(there, names_of(troops))) for there in ground.beside(other(side), hex))
            if any(battle.odds().grade >= grade_of(odds) for battle in battles):
                return True
    return False


class CanAttack(Condition):
    odds: Ratio

    syntax = "can attack at {odds} or better"
    help = "A stack of yours that is free to act stands beside an enemy, and has those odds without support."
    example = "can attack at 2-1 or better"

    def holds(self, situation: Situation) -> bool:
        return can_attack(situation.view, situation.side, self.odds)


class InSupply(Condition):
    unit: Unit

    syntax = "{unit} [is] supplied"
    help = "Your unit could trace a line of supply now."
    example = "DAG/20G supplied"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return unit is not None and Lines(Ground(situation.view), unit.side).reach(unit)


class BridgeDown(Condition):
    hex: Hex
    across: Hex

    syntax = "bridge {hex} {across} [is] down"
    help = "The bridge between those hexes has been blown."
    example = "bridge 1738 1739 down"

    def holds(self, situation: Situation) -> bool:
        return hexside(self.hex, self.across) in situation.view.land.blown


class Fog(Condition):
    syntax = "fog"
    help = "There is ground fog."
    example = "fog"

    def holds(self, situation: Situation) -> bool:
        return bool(situation.view.air.fog)


class Superiority(Condition):
    syntax = "air superiority"
    help = "You have air superiority."
    example = "air superiority"

    def holds(self, situation: Situation) -> bool:
        return bool(situation.view.air.superiority == situation.side)


class StaticFound(Condition):
    syntax = "static found"
    help = "A hidden static battalion has come to light since you sent these orders."
    example = "static found"

    def holds(self, situation: Situation) -> bool:
        return "revealed" in situation.alarms
