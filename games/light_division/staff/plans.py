"""Lists the ways in which the staff can play a side. The first is its own, and the general chooses among them all."""

from dataclasses import dataclass, replace

from games.kit.sides import Side
from games.light_division.state import US, State

SECTOR = 9
"""Victory hexes within so many hexes of each other are fought for together."""
_SECTORS = 3


@dataclass(frozen=True)
class Plan:
    focus: str = ""
    """The victory hex whose sector counts for more than its points. The garrison's best unit sets up there."""
    caution: float = 1.0
    """How much its own losses weigh."""
    hunting: float = 1.5
    """How much the enemy's losses weigh."""
    thrift: float = 1.0
    """How much fire support is kept for later attacks."""
    spread: float = 1.3
    """What a fresh unit must add to a neighbour's attack, in victory points, to give up its own action for it."""
    discount: float = 0.35
    """What an objective is still worth if it takes one more cycle to reach."""
    patient: bool = True
    """Whether it marks time in a turn's second cycle, so as to move after the enemy."""
    lurking: float = 0.9
    """What a hex near a contested zone is worth to Iran or the Soviets before the last cycle, against one in it."""
    shyness: float = 0.5
    """What is left of a hex's worth to them for each US unit next to it."""
    guarding: float = 0.25
    pinning: float = 1.0
    faces: int = 5
    compact: bool = False
    posture: str = "entrenched yield at 3-1"


def plans_for(view: State, side: Side) -> list[Plan]:
    own = Plan() if side == US else Plan(discount=0.6, hunting=1.0)
    sectors = [replace(own, focus=hex) for hex in _sector_centres(view)]
    return [
        own,
        *sectors,
        replace(own, caution=0.4, hunting=1.5),
        replace(own, thrift=0.3, patient=False),
        replace(own, discount=0.85) if side == US else replace(own, posture="entrenched"),
    ]


def _sector_centres(view: State) -> list[str]:
    """Return the most valuable victory hexes that lie a sector apart."""
    pack, centres = view.pack, list[str]()
    for hex in sorted(pack.victory_hexes, key=lambda hex: -pack.victory_hexes[hex].points):
        if all(pack.grid.distance(hex, centre) > SECTOR for centre in centres):
            centres.append(hex)
    return centres[:_SECTORS]
