"""Offers missile chemicals at their step of a ground combat (9.1, 26.4)."""

from typing import Literal

from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.words import listed
from games.sacred_oil.rules.commands import option_at
from games.sacred_oil.rules.land.odds import Combat
from games.sacred_oil.rules.land.preparation import CombatDecision
from games.sacred_oil.rules.theatre.chemical import Launch, may_use_gas
from games.sacred_oil.state import State


class Missiles(Policy):
    when: Literal["as-ordered", "at-defenders"] = "as-ordered"

    syntax = "missiles {when}"
    help = "`at-defenders` fires chemicals at each hex that you assault, once a turn, while a missile unit is in range."
    example = "missiles at-defenders"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == "a" and Launch.is_usable(view, "a")


class Gassing(CombatDecision):
    accepts, standing = (Launch, Hold), Missiles

    def prompt(self, view: State) -> str:
        return f"You have declared an assault on {listed(self.combat.defence.sites)}. Fire missile chemicals, or hold."

    def _launches(self, view: State, sites: list[str]) -> list[Launch]:
        orders = (Launch(unit.name, site) for site in sites for unit in view.units_of(self.side, "missile"))
        return [
            order for order in orders if order.target not in view.missile_gassed and order.is_legal(view, self.side)
        ]

    def choices(self, view: State) -> list[Option]:
        first, held = self.combat.defence.sites[0], view.stacks(self.combat.defence.side)
        near = [site for site in view.grid.within(first, 2) if site in held] if first in view.grid else [first]
        return [option_at(view, order, order.target, "gas") for order in self._launches(view, near)]

    def verify(self, view: State, order: Launch) -> Launch:
        return order.check(view, self.side)

    def decide(self, view: State, policy: Missiles) -> Order:
        wanted = self.combat.defence.sites if policy.when == "at-defenders" else []
        return next(iter(self._launches(view, wanted)), Hold())


def offer_missiles(state: State, combat: Combat) -> Flow[None]:
    """Let a Soviet attacker deliver chemicals by missile, now that he has seen the defenders' markers (9.1)."""
    while combat.attack.side == "a" and Launch.is_usable(state, "a") and may_use_gas(state, "SU"):
        if not isinstance(order := (yield from ask("a", Gassing("a", combat))), Launch):
            return
        yield from order.execute(state, "a")
