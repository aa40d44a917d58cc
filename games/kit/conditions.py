"""Declares the conditions that every game has. They read the side's own scene."""

from games.kit.fields import Hex, Place, Unit
from games.kit.orders import Condition, Situation


def hex_of(place: str, situation: Situation) -> str | None:
    """Return the place itself if it is a hex, or else the hex of the piece or of the side's group with that name."""
    if place in situation.grid:
        return place
    members = (piece.hex for piece in situation.pieces if (piece.side, piece.formation) == (situation.side, place))
    return next((piece.hex for piece in situation.pieces if piece.name == place), next(members, None))


def _enemy_within(distance: int, place: str, situation: Situation) -> bool:
    centre = hex_of(place, situation)
    return centre is not None and any(
        piece.side != situation.side and piece.hex and situation.grid.distance(piece.hex, centre) <= distance
        for piece in situation.pieces
    )


class Attacked(Condition):
    syntax = "attacked"
    help = "One of your units has been attacked since you sent these orders."
    example = "attacked"

    def holds(self, situation: Situation) -> bool:
        return "attacked" in situation.alarms


class Loss(Condition):
    syntax = "loss"
    help = "You have lost a unit since you sent these orders."
    example = "loss"

    def holds(self, situation: Situation) -> bool:
        return "loss" in situation.alarms


class EnemyIn(Condition):
    hex: Hex

    syntax = "enemy in|at {hex}"
    help = "You can see an enemy in that hex."
    example = "enemy in 2038"

    def holds(self, situation: Situation) -> bool:
        return _enemy_within(0, self.hex, situation)


class EnemyNextTo(Condition):
    place: Place

    syntax = "enemy next to {place}"
    help = "You can see an enemy in or beside that hex, or beside that unit."
    example = "enemy next to 2038"

    def holds(self, situation: Situation) -> bool:
        return _enemy_within(1, self.place, situation)


class EnemyWithin(Condition):
    distance: int
    place: Place

    syntax = "enemy within {distance} of {place}"
    help = "You can see an enemy within that many hexes of a hex or a unit."
    example = "enemy within 3 of 2038"

    def holds(self, situation: Situation) -> bool:
        return _enemy_within(self.distance, self.place, situation)


class Vacant(Condition):
    hex: Hex

    syntax = "{hex} [is] vacant|vacated|empty"
    help = "You can see no unit in that hex."
    example = "2038 vacant"

    def holds(self, situation: Situation) -> bool:
        return all(piece.hex != self.hex for piece in situation.pieces)


class At(Condition):
    unit: Unit
    hex: Hex

    syntax = "{unit} [is] in|at {hex}"
    help = "Your unit is in that hex."
    example = "1/11 in 2038"

    def holds(self, situation: Situation) -> bool:
        return hex_of(self.unit, situation) == self.hex


class Gone(Condition):
    unit: Place

    syntax = "{unit} [is] gone"
    help = "That unit, yours or the enemy's, is no longer on your map."
    example = "1/11 gone"

    def holds(self, situation: Situation) -> bool:
        return hex_of(self.unit, situation) is None


class TurnReached(Condition):
    turn: int

    syntax = "turn {turn}"
    help = "That turn has begun."
    example = "turn 3"

    def holds(self, situation: Situation) -> bool:
        return bool(situation.view.turn >= self.turn)
