"""Makes decks and cups, and draws from them at random."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from games.kit.dice import pick
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Pattern
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, REF, Side, other
from games.kit.words import counted
from games.open_table.rules.common import LABEL, Deed, TableCommand
from games.open_table.state import UNSEEN, Deck, State

MOST_DECKS, MOST_CARDS = 20, 1000
COPIES = r"[1-9][0-9]{0,2}[*×]"
DeckName = Annotated[str, Pattern(LABEL, "the deck's one-word name", "DECK")]
NewCards = Annotated[str, Pattern(f"(?:{COPIES})?{LABEL}", "cards such as ambush, 3*lull or 1-55", "CARD")]
Handling = Literal[
    "drew", "turned up", "stole", "played", "put in play", "discarded", "removed", "returned", "retrieved", "gave",
    "showed",
]  # fmt: skip


class CardsAdded(Deed):
    deck: str
    cards: list[str]
    """As they were written, with ranges. Empty for a deck out of the pack."""
    count: int

    def predicate(self) -> str:
        if not self.cards:
            return f"took the deck {self.deck} out of the pack: {counted(self.count, 'card')}."
        return f"put {counted(self.count, 'card')} in {self.deck}: {' '.join(self.cards)}."


class Shuffled(Deed):
    deck: str
    count: int

    def predicate(self) -> str:
        return f"shuffled {counted(self.count, 'discard')} back into {self.deck}."


class CardsSeen(Deed):
    how: Handling
    deck: str
    cards: list[str]

    def predicate(self) -> str:
        return f"{self.how} {', '.join(self.cards) or 'an empty hand'} ({self.deck})."


class CardsUnseen(Deed):
    how: Handling
    deck: str
    count: int

    def predicate(self) -> str:
        return f"{self.how} {counted(self.count, 'card')} face down ({self.deck})."


class YourCards(Event):
    how: Handling
    cards: list[str]
    says = "You {how} {cards}."


class NewDeck(TableCommand):
    deck: DeckName
    cards: list[NewCards] = []

    syntax = "deck|cup {deck} [of {cards}]"
    help = "Make a deck or a cup of chits, to `take`, `deal` or `flip` from. Without `of`, the pack lists its cards."
    example = "deck events of 1-20 3*lull ambush"

    def verify(self, view: State, side: Side) -> None:
        if self.deck in view.decks:
            raise Illegal(f"{self.deck} is on the table already", hint=f'Write "add CARD... to {self.deck}".')
        if len(view.decks) >= MOST_DECKS:
            raise Illegal(f"the table holds {MOST_DECKS} decks at most")
        _new_cards(view, self)

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return [f"Adds {len(expand_cards(self.cards))} to {self.deck}."] if self.cards else []

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from add_cards(state, side, self)

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return map(cls, view.pack.decks)


class DeckCommand(TableCommand, kw_only=True):
    """An order that uses a deck on the table. Its buttons are grouped by deck."""

    deck: DeckName = ""

    def button_order(self, view: State) -> tuple[object, ...]:
        return (list(view.decks).index(self.deck),)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.decks)

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return [cls(deck=name) for name in view.decks]


class AtRandom(DeckCommand):
    """An order that picks cards by dice."""

    count: int = 1

    def verify(self, view: State, side: Side) -> None:
        name = deck_named(view, self.deck)
        deck = view.decks[name]
        if self.count < 1:
            raise Illegal("draw at least one card")
        if isinstance(self, Steal):
            if self.count > (held := len(deck.hands[other(side)])):
                raise Illegal(f"your opponent holds {counted(held, 'card')} of {name}")
        elif self.count * (2 if isinstance(self, Deal) else 1) > len(deck.pile):
            left = counted(len(deck.pile), "card")
            raise Illegal(f"{name} has {left} left", hint=f'"shuffle {name}" puts its discards back.')


class Take(AtRandom):
    syntax = "take [{count}] [from {deck}]"
    help = "Draw cards into your hand."
    example = "take 2 from events"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        name = deck_named(state, self.deck)
        cards = yield from _take_at_random(state, state.decks[name].pile, self.count, f"a card from {name}")
        state.decks[name].hands[side] += cards
        yield from tell(ALL, CardsUnseen(side, "drew", name, len(cards)))
        yield from tell(side, YourCards("drew", with_texts(state, name, cards)))


class Deal(AtRandom):
    syntax = "deal [{count}] [from {deck}]"
    help = "Deal that many cards to each hand."
    example = "deal 7 from events"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        for taker in (side, other(side)):
            yield from Take(self.count, deck=self.deck).carry_out(state, taker)


class Flip(AtRandom):
    syntax = "flip [{count}] [from {deck}]"
    help = "Draw cards or chits for both to see. They go to the discards."
    example = "flip from events"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        name = deck_named(state, self.deck)
        cards = yield from _take_at_random(state, state.decks[name].pile, self.count, f"a card from {name}")
        state.decks[name].discards += cards
        yield from tell(ALL, CardsSeen(side, "turned up", name, with_texts(state, name, cards)))


class Steal(AtRandom):
    syntax = "steal [{count}] [from {deck}]"
    help = "Take cards at random from your opponent's hand."
    example = "steal 1"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        name = deck_named(state, self.deck)
        hands = state.decks[name].hands
        cards = yield from _take_at_random(state, hands[other(side)], self.count, f"a card of {name} from a hand")
        hands[side] += cards
        yield from tell(ALL, CardsSeen(side, "stole", name, with_texts(state, name, cards)))


class Shuffle(DeckCommand):
    syntax = "shuffle|reshuffle [{deck}]"
    help = "Shuffle a deck's discards back into it."
    example = "shuffle events"

    def verify(self, view: State, side: Side) -> None:
        name = deck_named(view, self.deck)
        if not view.decks[name].discards and not any(view.decks[name].face_down.values()):
            raise Illegal(f"{name} has no discards", hint="Every draw is random, so a deck itself needs no shuffling.")

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        name = deck_named(state, self.deck)
        deck = state.decks[name]
        cards = deck.discards + deck.face_down["a"] + deck.face_down["b"]
        deck.pile, deck.discards, deck.face_down = deck.pile + cards, [], {"a": [], "b": []}
        yield from tell(ALL, Shuffled(side, name, len(cards)))


class ShowHand(DeckCommand):
    syntax = "show hand [from {deck}]"
    help = "Show your whole hand."
    example = "show hand"

    def verify(self, view: State, side: Side) -> None:
        if self.deck or not view.decks:
            deck_named(view, self.deck)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Show the hand sorted, since its order would tell when each card was drawn."""
        for name in [self.deck] if self.deck else state.decks:
            cards = with_texts(state, name, sorted(state.decks[name].hands[side]))
            yield from tell(ALL, CardsSeen(side, "showed", name, cards))


class AddCards(DeckCommand):
    cards: list[NewCards]
    deck: DeckName

    syntax = "add {cards} to {deck}"
    help = "Shuffle new cards into a deck."
    example = "add 21-35 to events"

    def verify(self, view: State, side: Side) -> None:
        _check_size(len(view.decks[deck_named(view, self.deck)]) + len(expand_cards(self.cards)))

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return [f"Adds {len(expand_cards(self.cards))} to {self.deck}."]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from add_cards(state, side, self)

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return [cls(cards=["joker"], deck=name) for name in view.decks]


def expand_cards(written: Iterable[str]) -> list[str]:
    """Return one name for each card: `3*lull` is three of them, and `1-55` or `a1-a9` a run."""
    cards: list[str] = []
    for word in written:
        copies = re.match(COPIES, word)
        name = word[copies.end() :] if copies else word
        run = re.fullmatch(r"([^\W\d]*)([0-9]{1,4})-\1([0-9]{1,4})", name)
        names = _run(*run.groups()) if run else [name]
        times = int(copies[0][:-1]) if copies else 1
        _check_size(len(cards) + len(names) * times)
        cards += names * times
    return cards


def _run(prefix: str, first: str, last: str) -> list[str]:
    """Return the cards of a run. One that falls, such as the counter 4-3, is a single card's name."""
    if int(first) >= int(last):
        return [f"{prefix}{first}-{prefix}{last}"]
    return [f"{prefix}{number:0{len(first)}}" for number in range(int(first), int(last) + 1)]


def _check_size(cards: int) -> None:
    if cards > MOST_CARDS:
        raise Illegal(f"a deck may have {MOST_CARDS:,} cards at most")


def deck_named(view: State, name: str) -> str:
    """Return the deck that an order means. With just one on the table it need not say."""
    if not view.decks:
        raise Illegal("there is no deck on the table", hint='Make one, as in "deck events of 1-55".')
    if name in view.decks or (not name and len(view.decks) == 1):
        return name or next(iter(view.decks))
    reason = f'there is no deck "{name}"' if name else "say which deck"
    raise Illegal(reason, hint=f"The decks are {', '.join(view.decks)}.")


def with_texts(state: State, deck: str, cards: Iterable[str]) -> list[str]:
    """Return the cards as a report names them: with what the pack says is on them."""
    texts = {row.card: row.text for row in state.pack.decks.get(deck, ()) if row.text}
    return [f"{card} [{texts[card]}]" if card in texts else card for card in cards]


def _new_cards(state: State, order: NewDeck | AddCards) -> list[str]:
    if order.cards:
        return expand_cards(order.cards)
    if order.deck not in state.pack.decks:
        hint = f'List its cards, as in "deck {order.deck} of 1-55", or take one of: {", ".join(state.pack.decks)}.'
        raise Illegal(f'the pack has no deck "{order.deck}"', hint=hint)
    return [row.card for row in state.pack.decks[order.deck] for _ in range(row.copies)]


def add_cards(state: State, side: Side, order: NewDeck | AddCards) -> Flow[None]:
    cards = _new_cards(state, order)
    state.decks.setdefault(order.deck, Deck.empty()).pile += cards
    yield from tell(ALL, CardsAdded(side, order.deck, order.cards, len(cards)))


def _take_at_random(state: State, cards: list[str], count: int, why: str) -> Flow[list[str]]:
    """Take cards out at random. Neither side sees the dice, since a card's place says something of the others."""
    if state.viewer and count < len(cards) and len(set(cards)) > 1:
        cards[:] = [UNSEEN] * len(cards)  # a dry run's dice are made up, so it must not learn which cards they pick
    picked = []
    for _ in range(count):
        picked.append(cards.pop((yield from pick(len(cards), why, REF))))
    return picked
