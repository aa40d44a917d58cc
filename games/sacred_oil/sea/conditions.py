"""What an `if` can test about ships, besides the conditions that every game has."""

from games.kit.orders import Condition, Situation
from games.sacred_oil.commands import Site
from games.sacred_oil.sea.detection import detection
from games.sacred_oil.state import State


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
