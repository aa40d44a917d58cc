"""Lists the ways in which the staff can play each side. The first is its own, and the general chooses among all."""

from dataclasses import dataclass

from games.fifth_corps.state import NATO, State
from games.kit.sides import Side


@dataclass(frozen=True)
class StaffPlan:
    aims: tuple[int, ...] = (0, 1)
    """The Pact: the objective of each division in turn, by its place in the scenario's list."""
    reserve: int = 2
    """The Pact: the FP that a regiment keeps in hand on the march, until the last turn."""
    kills: int = 0
    """The Pact: the most victory points that it looks to make up from NATO's losses, and not from an objective."""
    spread: int = 2
    """The Pact: how much a queue at an entry hex counts against it."""
    caution: float = 0.0
    """The least value of an attack that is worth making, in FP of a regiment."""
    forward: float = 0.0
    """NATO: how much more a roadblock is worth beside the Pact than beside its goal."""
    garrison: int = 2
    """NATO: the units in each objective, where the objectives alone decide the game."""
    yields: int | None = None
    """NATO: an objective that it does not defend, by its place in the scenario's list."""
    retakes: int | None = None
    """NATO: the only objective that it tries to retake, and not the easiest. With no such place, it tries none."""
    stands: bool = False
    """NATO: whether its roadblocks hold to the last."""
    hurries: bool = True
    """NATO: whether its roadblocks move again after the initial phase."""


_FOR_OBJECTIVES = (
    StaffPlan(),
    StaffPlan(aims=(0, 2)),
    StaffPlan(kills=3),
    StaffPlan(aims=(2, 1)),
    StaffPlan(aims=(0, 0)),
    StaffPlan(aims=(1, 1)),
    StaffPlan(reserve=3),
    StaffPlan(caution=1.5),
    StaffPlan(caution=-1),
)
_FOR_EXITS = (
    StaffPlan(),
    StaffPlan(reserve=1),
    StaffPlan(reserve=3),
    StaffPlan(spread=0),
    StaffPlan(spread=5),
    StaffPlan(caution=1),
    StaffPlan(caution=-1),
)
_DEFENCES = (
    StaffPlan(),
    StaffPlan(forward=1),
    StaffPlan(forward=-0.7),
    StaffPlan(stands=True),
    StaffPlan(hurries=False),
    StaffPlan(caution=-1),
)
_GARRISONS = (
    StaffPlan(garrison=1),
    StaffPlan(yields=2),
    StaffPlan(retakes=0),
    StaffPlan(retakes=2),
    StaffPlan(retakes=-1),
)


def plans(view: State, side: Side) -> tuple[StaffPlan, ...]:
    if side == NATO:
        return _DEFENCES if view.theatre.exits else _DEFENCES + _GARRISONS
    return _FOR_EXITS if view.theatre.exits else _FOR_OBJECTIVES
