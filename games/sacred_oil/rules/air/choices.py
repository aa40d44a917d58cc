"""Asks a side to choose one of several names in the middle of an air or sea action."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal

from games.kit.errors import Illegal
from games.kit.fields import Pattern
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.words import listed
from games.sacred_oil.rules.commands import AirPolicy, RoutineDecision, SeaPolicy, option_at
from games.sacred_oil.state import State

Label = Annotated[str, Pattern(r"(?!(?:and|if|then|else|until|for)$)\w[\w/.'+-]*", "a name", "NAME")]
"""A name that is not looked up in the view, since an attacker may be shown what he could not see before."""


class Choose(Order):
    name: Label

    syntax = "choose {name}"
    help = "Pick one of the things that a question names, such as a target."
    example = "choose airfield"


class Choosing(RoutineDecision):
    """Offers names, of which the standing order takes `default`. Without a default it holds."""

    asking: str
    names: list[str]
    default: str | None
    actor: str = ""
    accepts: ClassVar[tuple[type[Order], ...]] = (Choose,)

    def prompt(self, view: State) -> str:
        answers = [*(f"choose {name}" for name in self.names), *["hold"] * (Hold in self.accepts)]
        return f"{self.asking} You can write: {', '.join(answers)}."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.actor] if self.actor else []

    def choices(self, view: State) -> Iterable[Option]:
        return [option_at(view, Choose(name), name) for name in self.names]

    def spelt(self, typed: str) -> str | None:
        return next((name for name in self.names if name.lower() == typed.lower()), None)

    def verify(self, view: State, order: Choose) -> Choose:
        if (name := self.spelt(order.name)) is None:
            raise Illegal(
                "that is not one of your choices", self.rule, f"They are: {listed(self.names, empty='none')}."
            )
        return Choose(name)

    def decide(self, view: State, policy: Any) -> Order:
        return Hold() if self.default is None else Choose(self.default)


def choose(question: Choosing) -> Flow[str]:
    """Return the name chosen, or an empty string if the side holds."""
    order = yield from ask(question.side, question)
    return order.name if isinstance(order, Choose) else ""


class AirOrSeaPolicy(Policy):
    @classmethod
    def applies(cls, view: State) -> bool:
        return AirPolicy.applies(view) or SeaPolicy.applies(view)


class Targets(AirOrSeaPolicy):
    way: Literal["best"] = "best"
    prefer: list[Label] = []

    syntax = "targets {way} [prefer {prefer}]"
    help = "Which ship, sector, flak or squadron you attack: the first that you prefer, or else the best of your aim."
    example = "targets best prefer Tarawa inner"


class ChoosingTarget(Choosing):
    standing = Targets

    def forced(self, view: State) -> Order | None:
        return Choose(self.names[0]) if len(self.names) == 1 else None

    def decide(self, view: State, policy: Targets) -> Order:
        return Choose(next(filter(None, map(self.spelt, policy.prefer)), self.default or self.names[0]))


class Results(AirOrSeaPolicy):
    way: Literal["best", "aimed"] = "best"
    prefer: list[Label] = []

    syntax = "effects {way} [prefer {prefer}]"
    help = (
        "What a strike's or a raid's result hits: the first that you prefer, else what you aimed at, else the best "
        "thing there but a bridge. With `aimed`, nothing but the first two."
    )
    example = "effects aimed"


class ChoosingEffect(Choosing):
    aimed: bool = False
    """Whether the default is what the order aimed at."""
    accepts, standing = (Choose, Hold), Results

    def decide(self, view: State, policy: Results) -> Order:
        default = self.default if self.aimed or policy.way == "best" else None
        name = next(filter(None, map(self.spelt, policy.prefer)), default)
        return Choose(name) if name else Hold()


class OwnHits(AirOrSeaPolicy):
    way: Literal["cheapest"] = "cheapest"
    prefer: list[Label] = []

    syntax = "hits {way} [prefer {prefer}]"
    help = "Which of your ships meets a mine, and which passengers or raiding helicopters lose a step."
    example = "hits cheapest prefer Perry"


class TakingHit(Choosing):
    """Is asked even with one name, since a pause would otherwise count the ships or the passengers."""

    standing = OwnHits

    def decide(self, view: State, policy: OwnHits) -> Order:
        return Choose(next(filter(None, map(self.spelt, policy.prefer)), self.default or self.names[0]))
