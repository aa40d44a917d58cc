"""Declares the decisions that several topics share: yes or no, which units, and which hex."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, ClassVar, Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.fields import Hex, Place
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.second_fleet.rules.victory import worth
from games.second_fleet.state import AIRCRAFT, COMBAT_SHIPS, NATO, SHIPS_PER_HEX, State, Unit


class OptionalPolicy(Policy):
    """Is listed in reports only where the match has a use for it."""

    needs: ClassVar[str] = ""
    """Names the option that it needs, or `campaign`."""

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.campaign if cls.needs == "campaign" else not cls.needs or cls.needs in view.options


def owns(view: State, types: Collection[str]) -> bool:
    """Tell whether the viewer has, or may yet have, a unit of one of these types."""
    return any(unit.side == view.viewer for unit in _units_to_come(view, types))


def faces(view: State, types: Collection[str]) -> bool:
    """Tell whether the viewer's enemy has, or may yet have, a unit of one of these types."""
    return any(unit.side != view.viewer for unit in _units_to_come(view, types))


def _units_to_come(view: State, types: Collection[str]) -> Iterable[Unit]:
    return (unit for unit in view.units.values() if unit.type in types and unit.status in ("play", "waiting"))


def flies_missions(view: State, *missions: str) -> bool:
    """Tell whether the viewer could ever fly one of these strategic missions or, with none named, any."""
    types = [kind for kind, able in view.pack.charts.missions.items() if set(missions or able) & set(able)]
    return "no-strategic-air" not in view.rules.special and owns(view, types)


def meets_patrols(view: State, *, own_raids: bool) -> bool:
    """Tell whether a patrol could ever meet a flight: the viewer's flight, or else the enemy's."""
    raider, guard = (owns, faces) if own_raids else (faces, owns)
    all_on_patrol = "compulsory-cap" in view.rules.special and own_raids == (view.viewer == NATO)
    grounded = all_on_patrol or "no-air-activation" in view.rules.special
    return not grounded and raider(view, AIRCRAFT) and guard(view, ("INT", "AEW"))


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
    units: list[UnitName] = []

    syntax = "{what} [{units}]"
    help = "Agree to intercept or bounce, evacuate all the aircraft or those named, or abort a raid or a move."
    example = "intercept"

    def checked(self, word: str, among: Sequence[str] = ()) -> "Proceed":
        """Raise `Illegal` unless this agrees to what is asked, naming only units that can be singled out."""
        if self.what != word:
            raise Illegal(f"you are not asked whether to {self.what}", hint=f'Write "{word}" or "hold".')
        if not set(self.units) <= set(among):
            raise Illegal(f"only {', '.join(among)} can {word}" if among else f'write "{word}" by itself')
        return self


class YesOrNo(UnitDecision):
    accepts = (Proceed, Hold)
    word: ClassVar[Literal["intercept", "bounce", "evacuate", "abort"]]

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Proceed(self.word))]

    def verify(self, view: State, order: Proceed) -> Proceed:
        return order.checked(self.word)

    def answer(self, yes: bool) -> Order:
        return Proceed(self.word) if yes else Hold()

    def agrees(self) -> Flow[bool]:
        return isinstance((yield from self.ask()), Proceed)


class Pick(Order):
    units: list[Place]

    syntax = "pick {units}"
    help = "Name the victims of mines or an accident, a decoy, a unit that must make room, or a hex."
    example = "pick Knox"


class VictimPolicy(Policy):
    how: Literal["by-worth", "in-order"] = "by-worth"
    first: list[Place] = []

    syntax, example = "victims {how} [first {first}]", "victims by-worth first Knox"
    help = "Who suffers from mines and accidents, or is the decoy: your cheapest ship, or the enemy's dearest."

    @classmethod
    def applies(cls, view: State) -> bool:
        ships = sum(unit.side == view.viewer for unit in _units_to_come(view, COMBAT_SHIPS))
        return view.campaign or "variable-targeting" in view.options or ships > SHIPS_PER_HEX


class PlacingPolicy(Policy):
    how: Literal["best"] = "best"
    first: list[Hex] = []
    spare: list[Hex] = []

    syntax, example = "placing {how} [first {first}] [spare {spare}]", "placing best first 3516 3720"
    help = "Displaced units go to the nearest hex, and aerial minesweeping to the most mines that you do not `spare`."


class Picking(Decision[State]):
    why: str
    candidates: list[str]
    """Lists the default's choice first."""
    count: int = 1

    accepts: ClassVar[tuple[type[Order], ...]] = (Pick,)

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


def pick_victims(
    state: State, side: Side, why: str, units: Sequence[Unit], count: int = 1, *, sinking: Sequence[Unit] = ()
) -> Flow[list[Unit]]:
    """Have a side pick units. By default an owner spares those that would be `sinking`, and an enemy prefers them."""
    own = units[0].side == side
    ranked = sorted(units, key=lambda unit: (unit in sinking, worth(state, unit)), reverse=not own)
    return (yield from pick_units(state, side, why, ranked, count))


def pick_units(state: State, side: Side, why: str, ranked: Sequence[Unit], count: int = 1) -> Flow[list[Unit]]:
    chosen = yield from ask(side, PickingVictims(side, why, names_of(ranked), count))
    return [state.units[name] for name in chosen.units]


def pick_hex(side: Side, why: str, hexes: Sequence[str]) -> Flow[str]:
    chosen: Pick = yield from ask(side, PickingHex(side, why, list(hexes)))
    return chosen.units[0]
