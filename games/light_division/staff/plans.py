"""Lists the ways in which the staff can play a side. The first is its own, and the general chooses among them all."""

from dataclasses import dataclass, replace

from games.kit.sides import Side
from games.light_division.state import US, State

SECTOR = 9
"""Victory hexes within so many hexes of each other are fought for together."""
_SECTORS = 3


@dataclass(frozen=True)
class Plan:
    """Holds the weights that the staff plays by. The defaults did best in games of the introductory scenario."""

    focus: str = ""
    """The victory hex whose sector counts for more than its points. The garrison sets up around it."""
    discount: float = 0.35
    """What an objective is still worth if it takes one more cycle to reach."""
    caution: float = 1.0
    """How much its own losses weigh."""
    hunting: float = 1.5
    """How much the enemy's losses weigh."""
    pinning: float = 1.0
    """How much it is worth to fatigue enemy units before they have acted."""
    faces: int = 5
    """No attack is made unless so many of the die's faces hurt the defenders."""
    last_faces: int = 3
    """The same for the game's last cycle, when a unit that is saved scores nothing."""
    thrift: float = 1.0
    """How much fire support is kept for later attacks."""
    spread: float = 1.3
    """What a fresh unit must add to a neighbour's attack, in victory points, to give up its own action for it."""
    guarding: float = 0.25
    """The share of a threatened victory hex's points that the US puts on guarding it."""
    fear: float = 1.0
    """How strong Iran or the Soviets take US attacks to be. Fear sends their units where no attack can come."""
    lurking: float = 0.9
    """What a hex near a contested zone is worth to them before the last cycle, against one inside it."""
    patient: bool = True
    """Whether it marks time in a turn's second cycle, so as to move after the enemy."""
    posture: str = "entrenched yield at 3-1"


def plans_for(view: State, side: Side) -> list[Plan]:
    if side == US:
        own = Plan()
        others = [
            replace(own, thrift=0, patient=False),
            replace(own, spread=0.2, discount=0.7),
            replace(own, thrift=4, guarding=0.6),
            replace(own, faces=4, caution=0.3, spread=3),
            replace(own, hunting=3, pinning=2.5),
            replace(own, hunting=0.6, faces=6, last_faces=5),
        ]
    else:
        own = Plan(discount=0.6, hunting=1)
        others = [
            replace(own, fear=4),
            replace(own, fear=0.25, posture="entrenched", lurking=0),
            replace(own, lurking=1.4, discount=0.3),
            # These three make spoiling attacks in the last cycle, at any odds, to fatigue US units before they act.
            replace(own, faces=4, last_faces=1, pinning=2.2, caution=0.5),
            replace(own, last_faces=1, pinning=6, patient=False),
            replace(own, fear=4, last_faces=1, pinning=3, posture="entrenched"),
        ]
    return [own, *(replace(own, focus=hex) for hex in _sector_centres(view)), *others]


def _sector_centres(view: State) -> list[str]:
    """Return the most valuable victory hexes that lie a sector apart."""
    pack, centres = view.pack, list[str]()
    for hex in sorted(pack.victory_hexes, key=lambda hex: -pack.victory_hexes[hex].points):
        if all(pack.grid.distance(hex, centre) > SECTOR for centre in centres):
            centres.append(hex)
    return centres[:_SECTORS]
