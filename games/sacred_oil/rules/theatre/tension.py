"""Handles declarations of war, event cards and tension (39), and the external fronts (38)."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from games.kit.commands import Decision
from games.kit.dice import pick
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Name
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.words import listed
from games.sacred_oil.components import LEADERS
from games.sacred_oil.rows import CardRow
from games.sacred_oil.rules.commands import LodgedOrder, RoutineDecision, lodged
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.theatre.bases import damage
from games.sacred_oil.rules.theatre.politics import ALLIED, FACTION_NAMES, at_war, factions_at_war, in_faction
from games.sacred_oil.state import Arrival, State
from games.sacred_oil.tables import d20

Nation = Annotated[str, Name("nation")]
Card = Annotated[str, Name("card")]
Front = Annotated[str, Name("front")]
_FARTHEST_FRONT = 5


class WarDeclared(Event):
    by: str
    on: str
    says = "{by} declares war on {on}."
    notable = True


class Discovery(Event):
    played: int
    found: list[str]
    die: int

    def text(self) -> str:
        found = "; ".join(self.found) or "none"
        return (
            f"The Soviet side has chosen {self.played} card(s). US intelligence rolls {self.die}, and finds: {found}."
        )


class TensionRolled(Event):
    cost: int
    die: int
    points: int
    level: int
    says = "At a tension cost of {cost} the US rolls {die}: it has {points} tension points, and the level is {level}."


class CardPlayed(Event):
    faction: str
    number: str
    title: str
    words: str
    says = "The {faction} plays {number}, {title}. {words}"


class CardRolled(Event):
    die: int
    most: int

    def text(self) -> str:
        return (
            f"It needs {self.most} or less, and rolls {self.die}: {'success' if self.die <= self.most else 'failure'}."
        )


class Committed(Event):
    nation: str
    level: int
    says = "The commitment of {nation} is at level {level}."


class FrontEvent(Event):
    front: str
    balance: int
    die: int
    result: str
    position: int
    says = "The {front} front, at {balance:+} in Soviet forces, rolls {die}: {result}. It stands at {position:+}."


def go_to_war(state: State, by: str, on: str) -> Flow[None]:
    """Start a war. War on a member of a faction is war on the faction."""
    on = LEADERS[state.sheet.sides[on]] if in_faction(state, on) else on
    if at_war(state, by, on):
        return
    state.wars.append((by, on))
    state.tension += state.pack.charts.war_tension * (by == LEADERS["a"])
    yield from tell(ALL, WarDeclared(state.pack.nations[by].name, state.pack.nations[on].name))


class CampaignOrder(LodgedOrder):
    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.sheet.cards


class Declare(CampaignOrder):
    nation: Nation

    syntax = "declare war on {nation}"
    help = (
        "Take your faction to war. The US can do so only once the Soviet Union is at war with a country that it plays."
    )
    example = "declare war on IR"
    phase = "war"

    def check(self, view: State, side: Side) -> Self:
        enemies = [nation for nation, its in view.sheet.sides.items() if its != side]
        declared = at_war(view, LEADERS[side], self.nation) or self in lodged(view, side, Declare)
        if self.nation not in enemies or declared:
            raise Illegal("war is declared on a country of the other side's that you are at peace with", "4")
        friends = [nation for nation, its in view.sheet.sides.items() if its == side]
        if side == "b" and not any(at_war(view, LEADERS["a"], nation) for nation in friends):
            raise Illegal("the US goes to war only once the Soviet Union has", "4")
        return self

    def execute(self, state: State, side: Side) -> Flow[None]:
        yield from go_to_war(state, LEADERS[side], self.nation)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [] if actor else [Option(cls(nation)) for nation in view.sheet.sides]


class War(Policy):
    when: Literal["as-planned", "at-once"] = "as-planned"

    syntax = "war {when}"
    help = "With `at-once`, the US declares war as soon as it may. A declaration in its plans waits for the next turn."
    example = "war at-once"
    wording = "declare war; as soon as possible|immediately = at-once"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == "b" and view.sheet.cards


class Declaring(Decision[State]):
    accepts, standing, rule = (Declare, Hold), War, "4"

    def prompt(self, view: State) -> str:
        return "The Soviet Union is at war with a country of yours. Declare war before any card is found, or hold."

    def choices(self, view: State) -> Iterable[Option]:
        return Declare.options(view, self.side, None)

    def decide(self, view: State, policy: War) -> Order:
        order = Declare(LEADERS["a"])
        return order if policy.when == "at-once" and order.is_legal(view, self.side) else Hold()


def offer_war(state: State) -> Flow[None]:
    """Let the US answer a Soviet war with its own, before the cards are looked at (4)."""
    while Declare(LEADERS["a"]).is_legal(state, "b") and isinstance(
        order := (yield from ask("b", Declaring("b"))), Declare
    ):
        yield from order.execute(state, "b")


def must_invade(view: State, side: Side) -> bool:
    """Tell whether the side loses the match unless it declares war in this turn's plans."""
    return side == "a" and not view.last_turn and view.turn >= view.sheet.build_up > 0


class KeepPeace(CampaignOrder):
    syntax = "keep peace"
    help = "In the last turn of the build-up, confirm that the Soviet Union does not invade, and so loses."
    example = "keep peace"
    phase = "war"

    def check(self, view: State, side: Side) -> Self:
        if not must_invade(view, side):
            raise Illegal("only the Soviet plans for the last turn of the build-up need to say so")
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return must_invade(view, side)

    def execute(self, state: State, side: Side) -> Flow[None]:
        yield from ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [] if actor or any(lodged(view, side, cls)) else [Option(cls())]


def chosen_cards(view: State, side: Side) -> list[str]:
    """Return the cards that a side has chosen, and that have yet to take effect."""
    return [*view.secrets[side].cards, *(each.card for each in lodged(view, side, Play))]


def hand(view: State, side: Side) -> list[CardRow]:
    """Return the cards that a side has not played or chosen."""
    taken = {*view.factions[side].cards, *chosen_cards(view, side)}
    return [
        card for card in view.pack.cards.values() if view.sheet.cards and card.side == side and card.number not in taken
    ]


class Play(CampaignOrder):
    card: Card

    syntax = "play {card}"
    help = "Choose an event card. Soviet cards stay hidden until the US has chosen, unless found."
    example = "play E01"
    wording = "card|event ="
    phase = "cards"

    def check(self, view: State, side: Side) -> Self:
        card = view.pack.cards[self.card]
        if card not in hand(view, side):
            raise Illegal(f"{self.card} is not in your hand", "39.3")
        if card.level > view.tension:
            raise Illegal(f"{self.card} needs tension level {card.level}, and it is {view.tension}", "39.1")
        played = (*view.factions[side].cards, *chosen_cards(view, side), *view.factions[other(side)].cards)
        if card.requires and card.requires not in played:
            raise Illegal(f"{self.card} needs {card.requires} to have been played", "39.1")
        left = view.tension_points - sum(view.pack.cards[each.card].cost for each in lodged(view, side, Play))
        if side == "b" and card.cost > left:
            raise Illegal(f"{self.card} costs {card.cost} tension points, and you have {left}", "39.3")
        return self

    def execute(self, state: State, side: Side) -> Flow[None]:
        state.secrets[side].cards.append(self.card)
        state.tension_points -= state.pack.cards[self.card].cost * (side == "b")
        yield from ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [] if actor else [Option(cls(card.number), label=card.title) for card in hand(view, side)]


def discover(state: State) -> Flow[None]:
    """Roll in public for which Soviet cards the US finds, and then for tension (39.3)."""
    tables, hidden = state.tables, list(state.secrets["a"].cards)
    played, die = len(hidden), (yield from d20("tension intelligence"))
    for _ in range(min(played, tables.number("intelligence", 0, die))):
        state.discovered.append(hidden.pop((yield from pick(len(hidden), "the Soviet card that is found"))))
    found = [state.pack.cards[number] for number in state.discovered]
    state.hidden_cards, state.tension_cost = len(hidden), state.tension_cost + sum(card.cost for card in found)
    yield from tell(ALL, Discovery(played, [f"{card.number}, {card.title}" for card in found], die))
    die = yield from d20("tension")
    points, rise = tables.pair("tension", state.tension_cost, die)
    state.tension_points, state.tension = state.tension_points + points, state.tension + rise
    yield from tell(ALL, TensionRolled(state.tension_cost, die, state.tension_points, state.tension))


class Cards(Policy):
    order: Literal["as-played", "by-number"] = "as-played"

    syntax = "cards {order}"
    help = "The order in which the cards that you have chosen take effect."
    example = "cards by-number"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.sheet.cards


class Implementing(RoutineDecision):
    accepts, standing, rule = (Play, Hold), Cards, "39.3"

    def prompt(self, view: State) -> str:
        return f"Which of your cards takes effect next: {listed(view.secrets[self.side].cards, 'or')}?"

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Play(card), label=view.pack.cards[card].title) for card in view.secrets[self.side].cards]

    def decide(self, view: State, policy: Cards) -> Order:
        cards = view.secrets[self.side].cards
        return Play(min(cards) if policy.order == "by-number" else cards[0])


def implement_cards(state: State, side: Side) -> Flow[None]:
    """Apply a side's cards, in any order that it likes (39.3)."""
    faction, secrets = state.factions[side], state.secrets[side]
    while secrets.cards:
        order = (yield from ask(side, Implementing(side))) if secrets.cards[1:] else Hold()
        card = state.pack.cards[order.card if isinstance(order, Play) else secrets.cards[0]]
        secrets.cards.remove(card.number)
        faction.cards.append(card.number)
        faction.victory_cost += card.victory
        yield from tell(ALL, CardPlayed(FACTION_NAMES[side], card.number, card.title, card.text))
        for row in state.pack.forces[state.scenario].values():
            if row.card == card.number:
                secrets.due[row.name] = Arrival(state.turn + row.turn, list(row.at))
        for effect in card.effects:
            yield from _apply(state, side, *effect.split(":"))
    state.discovered, state.hidden_cards = [], 0


EFFECTS = {
    "commit": ("nation", "number"),
    "court": ("nation", "number", "number"),
    "sway": ("nation", "number"),
    "income": ("nation", "number"),
    "pulses": ("word", "number"),
    "stock": ("site", "number"),
    "sabotage": ("word", "site", "number"),
    "drain": ("word", "number"),
    **dict.fromkeys(("airlift", "repair", "air_markers", "front_reserve", "tension"), ("number",)),
}
"""What a card can do, and the arguments of each. `court`, `sway` and `sabotage` succeed on their last or less."""


def _apply(state: State, side: Side, what: str, *arguments: str) -> Flow[None]:
    faction, subject, number = state.factions[side], arguments[0], int(arguments[-1])
    if what in ("court", "sway", "sabotage"):
        die = yield from d20(f"{what} {subject}")
        yield from tell(ALL, CardRolled(die, number))
        if die > number:
            return
    match what:
        case "commit" | "court" | "sway" if subject in state.sheet.sides:
            level = state.commitment.get(subject, ALLIED)
            wanted = level - (0 < level < ALLIED - 1) if what == "sway" else max(level, int(arguments[1]))
            state.commitment[subject] = wanted
            yield from tell(ALL, Committed(state.pack.nations[subject].name, wanted))
        case "income" | "pulses":
            pool = faction.income if what == "income" else faction.pulses
            pool[subject] = pool.get(subject, 0) + number
        case "stock":
            stores.add_stock(state, side, state.position(subject), number)
        case "sabotage":
            yield from damage(state, f"{subject} {state.position(arguments[1])}")
        case "drain":
            faction.front_forces[subject] = faction.front_forces.get(subject, 0) - number
        case "tension":
            state.tension = max(0, state.tension + number)
        case "airlift" | "repair" | "air_markers" | "front_reserve":
            setattr(faction, what, getattr(faction, what) + number)


class Send(CampaignOrder):
    points: int
    front: Front

    syntax = "send {points} to {front}"
    help = "Commit points of your strategic reserve to an external front, for good."
    example = "send 2 to europe"
    wording = "commit; point|front ="
    phase = "fronts"

    def check(self, view: State, side: Side) -> Self:
        left = view.factions[side].front_reserve - sum(each.points for each in lodged(view, side, Send))
        for card in (view.pack.cards[each] for each in chosen_cards(view, side)):
            left += sum(int(effect.split(":")[1]) for effect in card.effects if effect.startswith("front_reserve:"))
        if not 0 < self.points <= left:
            raise Illegal(f"your strategic reserve has {left} point(s)", "38")
        return self

    def execute(self, state: State, side: Side) -> Flow[None]:
        faction = state.factions[side]
        faction.front_reserve -= self.points
        faction.front_forces[self.front] = faction.front_forces.get(self.front, 0) + self.points
        yield from ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [] if actor else [Option(cls(1, front)) for front in view.sheet.fronts]


def external_events(state: State) -> Flow[None]:
    """Roll for each front. In peace it can only raise the tension; in war it moves, and counts towards victory."""
    for front in state.sheet.fronts:
        ours, theirs = (faction.front_forces.get(front, 0) for faction in state.factions.values())
        die = yield from d20(f"the {front} front")
        result = state.tables.read("front" if factions_at_war(state) else "front-at-peace", ours - theirs, die)
        step = {"soviet-gain": 1, "us-gain": -1}.get(result, 0)
        state.fronts[front] = max(-_FARTHEST_FRONT, min(_FARTHEST_FRONT, state.fronts.get(front, 0) + step))
        state.tension += result == "incident"
        yield from tell(ALL, FrontEvent(front, ours - theirs, die, result, state.fronts[front]))
