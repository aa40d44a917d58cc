"""Rolls dice, openly or in secret."""

import re
from collections.abc import Iterable
from typing import Annotated, NamedTuple, Self

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Pattern, Text
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, Side
from games.open_table.rules.common import Deed, TableCommand
from games.open_table.state import SecretRoll, State

MOST_DICE, MOST_FACES, MOST_UNSHOWN, LONGEST_PURPOSE = 50, 10_000, 500, 200
Dice = Annotated[str, Pattern(r"[0-9]{0,3}d[0-9]{1,6}(?:[+-][0-9]{1,4})?", "dice such as 2d6+1", "DICE")]


class DiceFormula(NamedTuple):
    dice: int
    faces: int
    modifier: int

    @classmethod
    def of(cls, written: str) -> "DiceFormula":
        dice, faces, modifier = re.split(r"d|(?=[+-])|$", written, maxsplit=2)
        return cls(int(dice or 1), int(faces), int(modifier or 0))


def rolled(roll: SecretRoll) -> str:
    """Describe a roll, as in "2d6+1 for attack on 1738: 8 (dice 3, 4)"."""
    faces = f" ({'dice' if roll.faces[1:] else 'die'} {', '.join(map(str, roll.faces))})"
    return f"{roll.dice} for {roll.purpose}: {roll.total}{'' if roll.faces == [roll.total] else faces}"


class Rolled(Deed):
    roll: SecretRoll

    def predicate(self) -> str:
        return f"rolled {rolled(self.roll)}."


class RolledInSecret(Deed):
    number: int
    says = "made secret roll {number}."


class SecretResult(Event):
    number: int
    roll: SecretRoll

    def text(self) -> str:
        return f"Your secret roll {self.number} was {rolled(self.roll)}."


class RollShown(Deed):
    number: int
    roll: SecretRoll

    def predicate(self) -> str:
        return f"showed secret roll {self.number}, checkable at game end: {rolled(self.roll)}."


class RollDice(TableCommand):
    dice: Dice
    purpose: Text
    secret: bool = False

    syntax = "roll {dice} [?secret secretly|secret] for {purpose}"
    help = "Roll dice. Of a secret roll your opponent learns only that you made it."
    example = "roll 2d6+1 for attack on 1738"
    buttons = [("d6", "combat"), ("2d6", "combat"), ("d10", "combat"), ("d6", "search", True)]

    def verify(self, view: State, side: Side) -> None:
        formula = DiceFormula.of(self.dice)
        if not 1 <= formula.dice <= MOST_DICE:
            raise Illegal(f"a roll takes 1 to {MOST_DICE} dice")
        if not 2 <= formula.faces <= MOST_FACES:
            raise Illegal(f"a die has 2 to {MOST_FACES:,} faces")
        if len(self.purpose) > LONGEST_PURPOSE:
            raise Illegal(f"a roll's purpose may have {LONGEST_PURPOSE} characters at most")
        if not self.secret and re.search(r"\b(secretly|in secret)\W*$", self.purpose, re.IGNORECASE):
            hint = f'For a secret roll write "roll {self.dice} secretly for ...".'
            raise Illegal("this roll would be open, though its purpose ends as if it were secret", hint=hint)
        if self.secret and len(view.seats[side].rolls) >= MOST_UNSHOWN:
            raise Illegal(f"you have {MOST_UNSHOWN} secret rolls already", hint='Free some with "show roll N".')

    def describe(self, view: State, side: Side) -> Iterable[str]:
        dice, faces, modifier = DiceFormula.of(self.dice)
        return [f"Gives {dice + modifier} to {dice * faces + modifier}."]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Roll the dice. That a secret roll was made is public, so that nobody can roll until the dice suit them."""
        formula, faces = DiceFormula.of(self.dice), []
        for _ in range(formula.dice):
            faces.append((yield from roll(formula.faces, self.purpose, side if self.secret else ALL)))
        result = SecretRoll(self.dice, self.purpose, faces, sum(faces) + formula.modifier)
        if not self.secret:
            yield from tell(ALL, Rolled(side, result))
            return
        seat = state.seats[side]
        seat.rolls_made += 1
        seat.rolls[seat.rolls_made] = result
        yield from tell(ALL, RolledInSecret(side, seat.rolls_made))
        yield from tell(side, SecretResult(seat.rolls_made, result))


class ShowRoll(TableCommand):
    number: int

    syntax = "show|reveal roll {number}"
    help = "Show one of your secret rolls, with the purpose that you gave it."
    example = "show roll 1"

    def verify(self, view: State, side: Side) -> None:
        unshown = view.seats[side].rolls
        if self.number not in unshown:
            hint = f"Not yet shown: {', '.join(map(str, unshown)) or 'none'}."
            raise Illegal(f"you have no secret roll {self.number} to show", hint=hint)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from tell(ALL, RollShown(side, self.number, state.seats[side].rolls.pop(self.number)))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.seats[side].rolls)

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return map(cls, view.seats[side].rolls)
