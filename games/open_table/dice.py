"""Open and secret rolls."""

import re
from typing import NamedTuple

from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, Side
from games.open_table.events import Rolled, RolledInSecret, RollShown, SecretResult
from games.open_table.orders import RollDice, ShowRoll
from games.open_table.state import SecretRoll, State

MOST_DICE, MOST_FACES, MOST_UNSHOWN, LONGEST_PURPOSE = 50, 10_000, 500, 200


class Handful(NamedTuple):
    dice: int
    faces: int
    modifier: int

    @classmethod
    def of(cls, written: str) -> "Handful":
        dice, faces, modifier = re.split(r"d|(?=[+-])|$", written, maxsplit=2)
        return cls(int(dice or 1), int(faces), int(modifier or 0))

    def spread(self) -> str:
        return f"Gives {self.dice + self.modifier} to {self.dice * self.faces + self.modifier}."


def check_roll(view: State, side: Side, order: RollDice) -> None:
    handful = Handful.of(order.dice)
    if not 1 <= handful.dice <= MOST_DICE:
        raise Illegal(f"a roll takes 1 to {MOST_DICE} dice")
    if not 2 <= handful.faces <= MOST_FACES:
        raise Illegal(f"a die has 2 to {MOST_FACES:,} faces")
    if len(order.purpose) > LONGEST_PURPOSE:
        raise Illegal(f"a roll's purpose may have {LONGEST_PURPOSE} characters at most")
    if not order.secret and re.search(r"\b(secretly|in secret)\W*$", order.purpose, re.IGNORECASE):
        hint = f'For a secret roll write "roll {order.dice} secretly for ...".'
        raise Illegal("this roll would be open, though its purpose ends as if it were secret", hint=hint)
    if order.secret and len(view.seats[side].rolls) >= MOST_UNSHOWN:
        raise Illegal(f"you have {MOST_UNSHOWN} secret rolls already", hint='Free some with "show roll N".')


def roll_dice(state: State, side: Side, order: RollDice) -> Flow[None]:
    """That a secret roll was made is public, so that nobody can roll until the dice suit them."""
    handful, faces = Handful.of(order.dice), []
    for _ in range(handful.dice):
        faces.append((yield from roll(handful.faces, order.purpose, side if order.secret else ALL)))
    result = SecretRoll(order.dice, order.purpose, faces, sum(faces) + handful.modifier)
    if not order.secret:
        yield from tell(ALL, Rolled(side, result))
        return
    seat = state.seats[side]
    seat.rolls_made += 1
    seat.rolls[seat.rolls_made] = result
    yield from tell(ALL, RolledInSecret(side, seat.rolls_made))
    yield from tell(side, SecretResult(seat.rolls_made, result))


def check_show_roll(view: State, side: Side, order: ShowRoll) -> None:
    unshown = view.seats[side].rolls
    if order.number not in unshown:
        hint = f"Not yet shown: {', '.join(map(str, unshown)) or 'none'}."
        raise Illegal(f"you have no secret roll {order.number} to show", hint=hint)


def show_roll(state: State, side: Side, order: ShowRoll) -> Flow[None]:
    yield from tell(ALL, RollShown(side, order.number, state.seats[side].rolls.pop(order.number)))
