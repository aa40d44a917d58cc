"""Moves cards that an order names: playing, discarding, showing and the like."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Annotated, ClassVar, Self

from games.kit.errors import Illegal
from games.kit.fields import Pattern
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.open_table.rules import decks
from games.open_table.rules.common import LABEL
from games.open_table.rules.decks import CardsSeen, CardsUnseen, DeckCommand, Handling, YourCards
from games.open_table.state import UNSEEN, Deck, State

Card = Annotated[str, Pattern(LABEL, "a card's one-word name", "CARD")]


class ByName(DeckCommand):
    """An order that names its cards. It needs the deck only where two decks have such a card."""

    cards: list[Card]
    from_table: ClassVar[bool] = False
    """Whether its buttons are for face-up cards, and not for those in the hand."""

    def sources(self, deck: Deck, side: Side) -> tuple[list[list[str]], str]:
        """Return where the order looks for its cards, and that in words.

        Face-up cards come first, so that a hand is not given away by a card that was meant from the table.
        """
        if self.from_table:
            return [*_face_up(deck, side), deck.hands[side]], "face up or in your hand"
        return [deck.hands[side]], "in your hand"

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        """Return where the cards go, and the verb that reports it."""
        raise NotImplementedError

    def verify(self, view: State, side: Side) -> None:
        deck_holding(view, side, self)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        name = deck_holding(state, side, self)
        deck = state.decks[name]
        destination, how = self.destination(deck, side)
        hides = isinstance(self, Return) or (isinstance(self, Discard) and self.face_down)
        seen, unseen = list[str](), list[str]()
        for card in self.cards:
            place = next(place for place in self.sources(deck, side)[0] if card in place)
            place.remove(card)
            (unseen if hides and place is deck.hands[side] else seen).append(card)
        destination += self.cards
        if seen:
            yield from tell(ALL, CardsSeen(side, how, name, decks.with_texts(state, name, seen)))
        if unseen:
            yield from tell(ALL, CardsUnseen(side, how, name, len(unseen)))
            yield from tell(side, YourCards(how, unseen))

    def button_order(self, view: State) -> tuple[object, ...]:
        return (*super().button_order(view), self.from_table, self.cards)

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        for name, deck in view.decks.items():
            cards = deck.in_play[side] + deck.discards[-1:] if cls.from_table else deck.hands[side]
            yield from (cls([card], deck=name) for card in sorted(set(cards) - {UNSEEN}))


class Play(ByName):
    stays: bool = False

    syntax = "play {cards} [from {deck}] [?stays to table]"
    help = "Play cards from your hand. They go to the discards, or with `to table` stay in play."
    example = "play ambush"

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        return (deck.in_play[side], "put in play") if self.stays else (deck.discards, "played")


class Discard(ByName):
    face_down: bool = False

    syntax = "discard {cards} [from {deck}] [?face_down face-down]"
    help = "Discard cards that are in your hand or in play."
    example = "discard 12 face-down"

    def sources(self, deck: Deck, side: Side) -> tuple[list[list[str]], str]:
        if self.face_down:
            return super().sources(deck, side)
        return [deck.in_play[side], deck.hands[side], deck.in_play[other(side)]], "in play or in your hand"

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        return deck.face_down[side] if self.face_down else deck.discards, "discarded"


class Give(ByName):
    syntax = "give {cards} [from {deck}]"
    help = "Hand cards to your opponent."
    example = "give 12"

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        return deck.hands[other(side)], "gave"


class ShowCards(ByName):
    syntax = "show {cards} [from {deck}]"
    help = "Show cards from your hand, and keep them."
    example = "show ambush"

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        return deck.hands[side], "showed"


class Retrieve(ByName):
    syntax = "retrieve {cards} [from {deck}]"
    help = "Pick face-up cards up into your hand."
    example = "retrieve 12"
    from_table = True

    def sources(self, deck: Deck, side: Side) -> tuple[list[list[str]], str]:
        return _face_up(deck, side), "face up"

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        return deck.hands[side], "retrieved"


class Return(ByName):
    syntax = "return {cards} [to {deck}]"
    help = "Shuffle cards back into their deck. Those from your hand stay unseen."
    example = "return lull"
    from_table = True

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        return deck.pile, "returned"


class Remove(ByName):
    syntax = "remove {cards} [from {deck}]"
    help = "Take cards out of the game: from play, the discards or your hand."
    example = "remove ambush"
    from_table = True

    def destination(self, deck: Deck, side: Side) -> tuple[list[str], Handling]:
        return deck.removed, "removed"


def _face_up(deck: Deck, side: Side) -> list[list[str]]:
    return [deck.in_play[side], deck.in_play[other(side)], deck.discards]


def deck_holding(view: State, side: Side, order: ByName) -> str:
    """Return the one deck that has all of the order's cards where the order needs them."""
    names = [decks.deck_named(view, order.deck)] if order.deck or not view.decks else list(view.decks)
    there = {name: Counter(chain(*order.sources(view.decks[name], side)[0])) for name in names}
    missing = {name: Counter(order.cards) - there[name] for name in names}
    fits = [name for name in names if not missing[name]]
    if len(fits) > 1:
        word = "to" if isinstance(order, Return) else "from"
        raise Illegal(f"{' and '.join(fits)} both have such cards", hint=f'Add "{word} {fits[0]}".')
    if not fits:
        nearest = min(names, key=lambda name: len(missing[name]))
        where = order.sources(view.decks[nearest], side)[1]
        hint = "Cards of different decks go on different lines." if len(names) > 1 and order.cards[1:] else ""
        raise Illegal(f"you name more of {', '.join(missing[nearest])} than there is {where}", hint=hint)
    return fits[0]
