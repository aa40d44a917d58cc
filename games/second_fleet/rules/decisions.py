"""Declares the decisions that several topics share: yes or no, which units, and which hex."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.fields import Hex, Place
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.second_fleet.rules.victory import worth
from games.second_fleet.state import State, Unit


class OptionalPolicy(Policy):
    """Is listed in reports only where the match has a use for it."""

    needs: ClassVar[str] = ""
    """Names the option that it needs, or `campaign`."""

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.campaign if cls.needs == "campaign" else not cls.needs or cls.needs in view.options


class UnitDecision(Decision[State]):
    """Asks a side about some of its units. Standing orders for those units, or for their groups, apply."""

    units: list[str]

    reported: ClassVar[bool] = False
    """Tells the side what its standing order answered, where the events that follow would not show it."""

    def subjects(self, view: State) -> Sequence[str]:
        groups = dict.fromkeys(view.units[name].group for name in self.units)
        return [*self.units, *(f"{kind}{number}" for number in groups if number for kind in ("TF", "TG"))]

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return self.reported

    def ask(self) -> Flow[Any]:
        return ask(self.side, self)


class Proceed(Order):
    what: Literal["intercept", "bounce", "evacuate", "abort"]

    syntax = "{what}"
    help = "Agree to what you are asked: intercept a raid, bounce, evacuate an airfield, or abort a raid."
    example = "intercept"


class YesOrNo(UnitDecision):
    accepts = (Proceed, Hold)
    word: ClassVar[Literal["intercept", "bounce", "evacuate", "abort"]]

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Proceed(self.word))]

    def verify(self, view: State, order: Proceed) -> Proceed:
        if order.what != self.word:
            raise Illegal(f"you are not asked whether to {order.what}", hint=f'Write "{self.word}" or "hold".')
        return order

    def answer(self, yes: bool) -> Order:
        return Proceed(self.word) if yes else Hold()

    def agrees(self) -> Flow[bool]:
        return isinstance((yield from self.ask()), Proceed)


class Pick(Order):
    units: list[Place]

    syntax = "pick {units}"
    help = "Name the victims of mines or an accident, a decoy, or the hex that you are asked for."
    example = "pick Knox"


class VictimPolicy(Policy):
    how: Literal["by-worth", "in-order"] = "by-worth"
    first: list[Place] = []

    syntax, example = "victims {how} [first {first}]", "victims by-worth first Knox"
    help = "Who suffers from mines and accidents, or is the decoy: your cheapest ship, or the enemy's dearest."

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.campaign or "variable-targeting" in view.options


class PlacingPolicy(Policy):
    how: Literal["best"] = "best"
    first: list[Hex] = []

    syntax, example = "placing {how} [first {first}]", "placing best first 3516 3720"
    help = "Where diverted aircraft, displaced units and aerial minesweeping go: the nearest hex, or the most mines."


class Picking(Decision[State]):
    why: str
    candidates: list[str]
    """Lists the default's choice first."""
    count: int = 1

    accepts = (Pick,)

    def prompt(self, view: State) -> str:
        return f"{self.why} Pick {self.count} of: {', '.join(self.candidates[:40])}."

    def choices(self, view: State) -> Iterable[Option]:
        for each in self.candidates:
            others = [name for name in self.candidates if name != each][: self.count - 1]
            yield Option(Pick([each, *others]), each if each in view.board.grid else None)

    def verify(self, view: State, order: Pick) -> Pick:
        if len(order.units) != self.count or len(set(order.units) & set(self.candidates)) != self.count:
            raise Illegal(f"pick {self.count} of {', '.join(self.candidates[:40])}")
        return order

    def forced(self, view: State) -> Pick | None:
        return Pick(self.candidates) if len(self.candidates) == self.count else None

    def preferring(self, first: Iterable[str], rest: Iterable[str]) -> Pick:
        return Pick([each for each in dict.fromkeys((*first, *rest)) if each in self.candidates][: self.count])


class PickingVictims(Picking):
    standing = VictimPolicy

    def decide(self, view: State, policy: VictimPolicy) -> Pick:
        return self.preferring(policy.first, self.candidates if policy.how == "by-worth" else view.units)


class PickingHex(Picking):
    standing = PlacingPolicy

    def decide(self, view: State, policy: PlacingPolicy) -> Pick:
        return self.preferring(policy.first, self.candidates)


def pick_victims(state: State, side: Side, why: str, units: Sequence[Unit], count: int = 1) -> Flow[list[Unit]]:
    ranked = sorted(units, key=lambda unit: worth(state, unit) * (1 if unit.side == side else -1))
    chosen = yield from ask(side, PickingVictims(side, why, names_of(ranked), count))
    return [state.units[name] for name in chosen.units]


def pick_hex(side: Side, why: str, hexes: Sequence[str]) -> Flow[str]:
    chosen: Pick = yield from ask(side, PickingHex(side, why, list(hexes)))
    return chosen.units[0]
