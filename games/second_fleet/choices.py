"""Interrupts that several rules share: yes or no, which units, and which hex."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from games.kit.errors import Illegal
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import Side
from games.second_fleet.orders import Pick, Proceed
from games.second_fleet.policies import PlacingPolicy, VictimPolicy
from games.second_fleet.state import State, Unit
from games.second_fleet.units import names
from games.second_fleet.victory import worth


class YesOrNo(Interrupt[State, Proceed | Hold]):
    units: list[str]

    accepts = (Proceed, Hold)
    word: ClassVar[Literal["intercept", "bounce", "evacuate", "abort"]]

    def subjects(self, view: State) -> Sequence[str]:
        return self.units

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Proceed(self.word)), Option(Hold())]

    def check(self, view: State, order: Proceed | Hold) -> Proceed | Hold:
        if isinstance(order, Proceed) and order.what != self.word:
            raise Illegal(f"you are not asked whether to {order.what}", hint=f'Write "{self.word}" or "hold".')
        return order

    def remarkable(self, answer: Sequence[Order]) -> bool:
        """What follows from the answer is reported anyway."""
        return False

    def answer(self, yes: bool) -> Proceed | Hold:
        return Proceed(self.word) if yes else Hold()


def agrees(side: Side, question: YesOrNo) -> Flow[bool]:
    return isinstance((yield from ask(side, question)), Proceed)


class Picking(Interrupt[State, Pick]):
    why: str
    candidates: list[str]
    """The default's choice comes first."""
    count: int = 1

    accepts = (Pick,)

    def prompt(self, view: State) -> str:
        return f"{self.why} Pick {self.count} of: {', '.join(self.candidates[:40])}."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        for each in self.candidates:
            others = [name for name in self.candidates if name != each][: self.count - 1]
            yield Option(Pick([each, *others]), each if each in view.board.grid else None)

    def check(self, view: State, order: Pick) -> Pick:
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
    chosen = yield from ask(side, PickingVictims(why, names(ranked), count))
    return [state.units[name] for name in chosen.units]


def pick_hex(side: Side, why: str, hexes: Sequence[str]) -> Flow[str]:
    return (yield from ask(side, PickingHex(why, list(hexes)))).units[0]


def nearest_first(state: State, hex: str, hexes: Iterable[str]) -> list[str]:
    return sorted(hexes, key=lambda each: (state.distance(hex, each), each))
