"""Lets each squadron land at any base within the radius that it used (29.4, 29.5)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import Side
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.commands import AirPolicy, RoutineDecision, Site, option_at
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.state import State


class Land(Order):
    units: list[Unit]
    base: Site

    syntax = "land {units} at {base}"
    help = "After a mission, land squadrons at another base within the radius that they used."
    example = "land F-15/1 at Dhahran"


class Landings(AirPolicy):
    way: Literal["as-ordered"] = "as-ordered"

    syntax = "landing {way}"
    help = "Squadrons land where their order said, or else at home. With `ask` you choose after each mission."
    example = "landing as-ordered"


class Landing(RoutineDecision):
    site: str
    radii: dict[str, int]
    accepts, standing = (Land, Hold), Landings

    def prompt(self, view: State) -> str:
        bound = (f"{name} for {view.geo.label(view.squadrons[name].at)}" for name in self.radii)
        return f"Leaving {view.geo.label(self.site)}: {', '.join(bound)}. Land any elsewhere, or hold."

    def actors(self, view: State) -> Sequence[str]:
        return list(self.radii)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        if actor not in self.radii:
            return [] if actor else [Option(Hold())]
        bases = (base for base in air.bases_for(view, view.squadrons[actor]) if self._reaches(view, actor, base))
        return [option_at(view, Land([actor], base), base, "land") for base in bases]

    def _reaches(self, view: State, name: str, base: str) -> bool:
        return air.can_land(view, view.squadrons[name], self.site, base, self.radii[name])

    def verify(self, view: State, order: Land) -> Land:
        require_distinct(order.units)
        base = air.base_named(view, order.base)
        for name in order.units:
            if name not in self.radii or not self._reaches(view, name, base):
                raise Illegal(f"{name} cannot land at {view.geo.label(base)} now", "29.4")
        return Land(order.units, base)

    def decide(self, view: State, policy: Landings) -> Order:
        return Hold()


def radii_used(
    state: State, names: list[str], mission: air.Mission, site: str, via: Sequence[str] = ()
) -> dict[str, int]:
    """Return how far from a site each squadron may land. Call it before any changes its base."""
    squadrons = (state.squadrons[name] for name in names if name in state.squadrons)
    return {each.name: air.radius_used(state, each, mission, site, via) for each in squadrons}


def offer_landing(state: State, side: Side, site: str, radii: dict[str, int]) -> Flow[None]:
    """Let the squadrons that are left, and hold no area, change the base that they are bound for."""
    left = {name: far for name, far in radii.items() if name in state.squadrons and not state.squadrons[name].area}
    while left and isinstance(order := (yield from ask(side, Landing(side, site, left))), Land):
        for name in order.units:
            air.rebase(state, state.squadrons[name], order.base)
        yield from tell(side, Prepared(order.units, f"land(s) at {state.geo.label(order.base)}"))
        left = {name: far for name, far in left.items() if name not in order.units}
