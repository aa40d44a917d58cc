"""Lists the ways in which the staff can fight. The general chooses among them."""

from typing import Literal, NamedTuple

from games.second_fleet.schema import Strategy


class Doctrine(NamedTuple):
    caution: float = 0.5
    """Weighs the harm that a force may suffer in a hex against the harm that it can do from there."""
    haste: float = 1
    """Weighs a turn's delay on the way to an objective or a quarry."""
    flank: Literal[-1, 0, 1] = 0
    """Sends forces round to one side of the direct course."""
    timing: Literal["usual", "early", "late"] = "usual"
    """Says when idle types pass (4.5): first unless the side is asked, last so as to strike first, or always first."""
    focus: Literal["best", "dearest", "weakest"] = "best"
    """Says which ship of a stack draws the fire."""
    nearest: bool = False
    """Is true if convoys make for a near port, though a far one pays more."""
    scouts: Literal["search", "coordinate"] = "search"
    berth: Literal["ready", "forward", "clear"] = "ready"
    """Says where warships set up: in the ready places, nearest the objective, or well clear of the enemy."""
    strategy: Strategy = "restricted"


DOCTRINES = (
    Doctrine(),
    Doctrine(caution=0, berth="forward", strategy="unrestricted"),
    Doctrine(caution=2.5, berth="clear", nearest=True),
    Doctrine(haste=4, berth="forward"),
    Doctrine(timing="late"),
    Doctrine(timing="late", haste=0.3, caution=0.3),
    Doctrine(flank=1, berth="forward", strategy="defensive"),
    Doctrine(flank=-1, berth="forward"),
    Doctrine(timing="early"),
    Doctrine(timing="early", caution=0, haste=2, berth="forward"),
    Doctrine(timing="early", caution=2.5, haste=0.3),
    Doctrine(focus="dearest"),
    Doctrine(focus="weakest", scouts="coordinate"),
)
