"""Lists the ways in which the staff can play a side. The general chooses among them."""

from dataclasses import dataclass, replace

from games.kit.sides import Side
from games.sacred_oil.staff.objectives import attacker, objectives_of
from games.sacred_oil.state import State

_SHORT_WAR = 3


@dataclass(frozen=True)
class Plan:
    focus: str = ""
    """An objective that counts for more than its points."""
    shun: str = ""
    """One that counts for less."""
    least: int = 10
    """The least worth, in percent of a won fight, of an assault on the way to an objective."""
    counter: int = 55
    """The same for any other assault."""
    forced_march: bool = False
    """Whether units risk fatigue merely to gain ground."""
    caution: int = 100
    """How far units go round the enemy rather than through him, in percent of the usual."""
    forward: int = 100
    """What a roadblock is worth beside a garrison, in percent of the usual."""
    stand: bool = False
    """Whether beaten units hold their ground for as long as they can."""
    siege: bool = True
    """Whether a defender who is losing masses against one objective."""
    bombers: str = "shared"
    """What bombers are for: `ships`, `ground` or `shared`."""

    def weight(self, site: str) -> float:
        return 3 if site == self.focus else 0.2 if site == self.shun else 1


def plans_for(view: State, side: Side) -> list[Plan]:
    """Return the staff's own plan and the others. They depend on the scenario alone, so a choice lasts."""
    sheet, values = view.sheet, objectives_of(view)
    richest = sorted(values, key=lambda site: -values[site])[:3] if len(values) > 1 else []
    # Assaults must promise more where a lost division is a large part of the score.
    plain = Plan(least=35) if sheet.division_lost * 5 >= sheet.needed else Plan()
    # In a longer war the roads must be cleared, since supply has to follow.
    plain = replace(plain, caution=20) if sheet.turns > _SHORT_WAR and side == "a" else plain
    # Where the south edge and any one objective are enough, the best guarded one is better passed by.
    bypasses = side == "a" and richest and sheet.south_edge + min(values.values()) >= sheet.needed
    own = replace(plain, shun=richest[0]) if bypasses else plain
    changes = [replace(own, focus=site) for site in richest if site != own.shun]
    changes += [replace(own, shun="" if own.shun else site) for site in richest[:1]]
    if side == attacker(view):
        changes += [replace(own, forced_march=True), replace(own, least=own.least + 25)]
        changes += [replace(own, caution=own.caution // 3), replace(own, caution=own.caution + 150)]
    else:
        changes += [replace(own, forward=0), replace(own, forward=300)]
        changes += [replace(own, stand=True), replace(own, counter=20), replace(own, siege=False)]
    if view.has_air_force(side):
        changes += [replace(own, bombers=use) for use in ("ground", "ships")[: 1 + bool(view.sheet.ships_sunk)]]
    return [own, *changes]
