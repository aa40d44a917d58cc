"""Asks the one question that opens a turn, in place of the many small ones of its first phases (4)."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal

from games.kit.commands import commands_in
from games.kit.errors import Illegal
from games.kit.orders import Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import Side
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.rules.air import superiority
from games.sacred_oil.rules.commands import LodgedOrder, lodged, with_lodged
from games.sacred_oil.rules.sea import convoys
from games.sacred_oil.rules.sea.convoys import Convoy, EndConvoy
from games.sacred_oil.rules.theatre import chemical, nuclear, release, tension
from games.sacred_oil.rules.theatre.nuclear import Nuke
from games.sacred_oil.rules.theatre.politics import factions_at_war
from games.sacred_oil.rules.theatre.tension import Declare, KeepPeace, Play, Send, hand, must_invade
from games.sacred_oil.state import State


class Plans(Policy):
    when: Literal["as-needed", "each-turn", "never"] = "as-needed"

    syntax = "planning {when}"
    help = (
        "When you are asked for the turn's plans. `as-needed` is on turn 1, and while you have a card that you could "
        "play or a war to declare. The same orders can be lodged in your action phase instead."
    )
    example = "planning each-turn"

    @classmethod
    def applies(cls, view: State) -> bool:
        return has_plans(view)


class NuclearPlans(Policy):
    when: Literal["each-turn", "one-by-one", "never"] = "each-turn"

    syntax = "nuclear {when}"
    help = (
        "How you are asked for nuclear targets, once you have the weapons: for a list, or for each attack as its turn "
        "comes. With `never`, lodge them beforehand."
    )
    example = "nuclear never"
    wording = "nuke|nuclear weapon|go nuclear"

    @classmethod
    def applies(cls, view: State) -> bool:
        return "nuclear" in view.options


class Lodging(Plan[State, Any]):
    side: Side
    accepts: ClassVar[tuple[type[LodgedOrder], ...]]

    def actors(self, view: State) -> Sequence[str]:
        launchers = names_of(view.units_of(self.side, "missile", "artillery"))
        flying = [each.name for each in view.squadrons_of(self.side) if Nuke in self.accepts]
        return [*launchers, *flying, *(fleet.name for fleet in view.fleets_of(self.side) if fleet.docked)]

    def options(self, view: State, actor: str | None, earlier: Sequence[LodgedOrder]) -> Iterable[Option]:
        then = with_lodged(view, self.side, list(earlier))
        return [option for kind in self.accepts for option in kind.options(then, self.side, actor)]

    def check(self, view: State, order: LodgedOrder, earlier: Sequence[LodgedOrder]) -> Any:
        return order.check(with_lodged(view, self.side, list(earlier)), self.side)

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False


class Planning(Lodging):
    accepts = commands_in(
        LodgedOrder, Play, superiority, Convoy, EndConvoy, convoys, Declare, tension, release, chemical
    )
    standing = Plans

    def prompt(self, view: State) -> str:
        return " ".join(
            [f"Choose your plans for turn {view.turn}, or pass. Units move afterwards.", *self._notes(view)]
        )

    def click_prompt(self, view: State) -> str:
        lead = f"Choose any plans for turn {view.turn}, and press Seal orders. Units move afterwards."
        return " ".join([lead, *self._notes(view)])

    def _notes(self, view: State) -> list[str]:
        sheet, faction = view.sheet, view.factions[self.side]
        parts = []
        if faction.air_markers:
            ranked = listed(view.secrets[self.side].contested, most=12, empty="none")
            parts.append(f'With "contest", pick up to {faction.air_markers} place(s) for an air battle; now: {ranked}.')
        if sheet.build_up and not view.last_turn:
            parts.append(f"The Soviet Union must declare war on {sheet.invaded} by turn {sheet.build_up}, or lose.")
        if self.side == "b" and sheet.cards and not factions_at_war(view):
            parts.append('A war that you declare now begins next turn; "standing war at-once" answers an invasion.')
        if cards := [card for card in hand(view, self.side) if card.level <= view.tension]:
            titles = (f"{card.number} {card.title} (tension {card.cost}, victory {card.victory})" for card in cards)
            parts.append(f"Cards open at tension level {view.tension}: {'; '.join(titles)}.")
        return parts

    def _is_undecided(self, view: State) -> bool:
        """Tell whether the side is about to lose for not invading, and has not said that it means to."""
        decided = Declare(view.sheet.invaded) in lodged(view, self.side, Declare) or any(
            lodged(view, self.side, KeepPeace)
        )
        return must_invade(view, self.side) and not decided

    def complete(self, view: State, orders: Sequence[LodgedOrder]) -> None:
        if self._is_undecided(with_lodged(view, self.side, list(orders))):
            hint = f'Add "declare war on {view.sheet.invaded}" or, to lose all the same, "keep peace".'
            raise Illegal("the Soviet Union loses the match unless it invades this turn", hint=hint)

    def usable(self, view: State) -> Sequence[type[Order]]:
        return [kind for kind in self.accepts if kind is not KeepPeace or must_invade(view, self.side)]

    def decide(self, view: State, policy: Plans) -> list[LodgedOrder] | None:
        if self._is_undecided(view):
            return None
        choices = [*Play.options(view, self.side, None), *Send.options(view, self.side, None)]
        undeclared = [option.order for option in Declare.options(view, self.side, None)]
        waiting = Declare(view.sheet.invaded if self.side == "a" else "SU") in undeclared
        needed = view.turn == 1 or bool(choices) or waiting
        return None if policy.when == "each-turn" or (policy.when == "as-needed" and needed) else []


class Targeting(Lodging):
    accepts, standing = commands_in(LodgedOrder, nuclear), NuclearPlans

    def prompt(self, view: State) -> str:
        left = ", ".join(f"{count} by {system}" for system, count in view.factions[self.side].pulses.items())
        return f"List your nuclear attacks for this turn in order, or pass. Pulses left: {left}."

    def forced(self, view: State) -> list[LodgedOrder] | None:
        return None if has_pulses(view, self.side) else []

    def decide(self, view: State, policy: NuclearPlans) -> list[LodgedOrder] | None:
        return None if policy.when == "each-turn" else []


def has_pulses(state: State, side: Side) -> bool:
    faction = state.factions[side]
    return "nuclear" in faction.released and any(faction.pulses.values())


def has_plans(state: State) -> bool:
    """Tell whether the scenario and its options leave anything to plan."""
    armed = {"chemicals", "nuclear"} & set(state.options)
    return bool(state.sheet.air_markers or state.sheet.cards or state.fleets or armed)
