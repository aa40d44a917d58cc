"""What an `if` can test in this game, besides the conditions that every game has."""

from games.kit.fields import Place
from games.kit.orders import Condition, Situation
from games.second_fleet.orders import Arm
from games.second_fleet.state import State


class IsDetected(Condition):
    unit: Place

    syntax = "{unit} [is] detected"
    help = "That ship or submarine, yours or the enemy's, has a detection marker."
    example = "Frnze detected"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return bool(unit and unit.status == "play" and unit.detected)


class IsDamaged(Condition):
    unit: Place

    syntax = "{unit} [is] damaged"
    help = "That unit, yours or the enemy's, is in play on its damaged side."
    example = "Kiev damaged"

    def holds(self, situation: Situation) -> bool:
        unit = situation.view.units.get(self.unit)
        return bool(unit and unit.status == "play" and unit.damaged)


class EnemyUsed(Condition):
    arm: Arm

    syntax = "enemy used {arm}"
    help = "The enemy has had its segment for that type of unit this turn."
    example = "enemy used air"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return any(self.arm in command.used for side, command in view.commands.items() if side != situation.side)
