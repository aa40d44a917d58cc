"""The two questions that take a script: a Player Phase, and the Pact's nuclear fire."""

from collections.abc import Iterable, Sequence

from games.fifth_corps import actions, choices
from games.fifth_corps import orders as o
from games.fifth_corps.activation import hindrance, may_flip
from games.fifth_corps.airborne import drop_ban
from games.fifth_corps.marches import expand_march
from games.fifth_corps.nuclear import pact_allowance, stock
from games.fifth_corps.policies import IdlePolicy, NuclearPolicy
from games.fifth_corps.prompts import check_ending, describe_ending, opening_notes, phase_prompt
from games.fifth_corps.reinforcements import arrivals
from games.fifth_corps.state import PACT, State
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Action, Option
from games.kit.words import listed


def is_idle(state: State) -> bool:
    """Whether a phase opens with no unit able to move, flip or arrive."""
    phase, units = state.phase, state.forces(state.phase.side)
    if phase.begun or arrivals(state) or not drop_ban(state):
        return False
    return all(hindrance(state, unit) and not (phase.initial and may_flip(state, unit)) for unit in units)


class Acting(Action[State, Order]):
    accepts = (o.Move, o.Attack, o.March, *(kind for kind in actions.RULES if kind not in (o.Move, o.Attack, o.Nuke)))
    accepts += (Done, Pass)
    standing = IdlePolicy

    def phase(self, view: State) -> str:
        return f"turn {view.turn} phase {view.phase.number}"

    def prompt(self, view: State) -> str:
        return phase_prompt(view)

    def usable(self, view: State) -> Sequence[type[Order]]:
        return choices.usable_orders(view)

    def actors(self, view: State) -> Sequence[str]:
        return choices.actors(view)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return choices.for_unit(view, actor) if actor else choices.for_side(view)

    def expand(self, view: State, order: Order) -> Sequence[Order] | None:
        return expand_march(view, order) if isinstance(order, o.March) else None

    def check(self, view: State, order: Order) -> Order:
        return check_ending(view, order) if isinstance(order, Done | Pass) else actions.check(view, order)

    def describe(self, view: State, order: Order) -> Iterable[str]:
        return describe_ending(view) if isinstance(order, Done | Pass) else actions.describe(view, order)

    def decide(self, view: State, policy: IdlePolicy) -> Order | None:
        return Pass() if policy.then == "pass" and is_idle(view) else None


class Firing(Action[State, Order]):
    accepts, standing = (o.Nuke, o.Strike, o.Interdict, Done, Pass), NuclearPolicy

    def phase(self, view: State) -> str:
        return f"turn {view.turn} {view.stage}"

    def prompt(self, view: State) -> str:
        weapons = listed(f"{count} {name}" for name, count in stock(view, PACT).items())
        lead = "NATO has used nuclear weapons first, and you may reply" if view.stage == "reply" else "Nuclear attacks"
        fire = (
            f'{lead}: write up to {pact_allowance(view)} lines "nuke HEX with WEAPON", then "done". You have {weapons}.'
        )
        return "\n".join([fire, *opening_notes(view)])

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in view.forces(PACT) if unit.warheads and unit.name not in view.arsenal.carriers]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [*([] if actor else [Option(Done()), *choices.openings(view)]), *choices.nuclear_strikes(view, actor)]

    def check(self, view: State, order: Order) -> Order:
        return actions.check(view, order)

    def describe(self, view: State, order: Order) -> Iterable[str]:
        return actions.describe(view, order)

    def decide(self, view: State, policy: NuclearPolicy) -> Order | None:
        return Pass() if policy.when == "never" else None
