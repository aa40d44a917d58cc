"""Orders that name their cards: playing, discarding, showing and the like."""

from collections import Counter

from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.open_table.decks import deck_named, with_texts
from games.open_table.events import CardsSeen, CardsUnseen, Handling, YourCards
from games.open_table.orders import ByName, Discard, Give, Play, Remove, Retrieve, Return, ShowHand
from games.open_table.state import Deck, State


def sources(deck: Deck, side: Side, order: ByName) -> tuple[list[list[str]], str]:
    """Where an order looks for its cards, and that in words.

    Face-up cards come first, so that a hand is not given away by a card that was meant from the table.
    """
    hand, in_play = deck.hands[side], [deck.in_play[side], deck.in_play[other(side)]]
    if isinstance(order, Retrieve):
        return [*in_play, deck.discards], "face up"
    if isinstance(order, Remove | Return):
        return [*in_play, deck.discards, hand], "face up or in your hand"
    if isinstance(order, Discard) and not order.face_down:
        return [in_play[0], hand, in_play[1]], "in play or in your hand"
    return [hand], "in your hand"


def _destination(deck: Deck, side: Side, order: ByName) -> tuple[list[str], Handling]:
    match order:
        case Play(stays=True):
            return deck.in_play[side], "put in play"
        case Play():
            return deck.discards, "played"
        case Discard():
            return deck.face_down[side] if order.face_down else deck.discards, "discarded"
        case Remove():
            return deck.removed, "removed"
        case Return():
            return deck.pile, "returned"
        case Retrieve():
            return deck.hands[side], "retrieved"
        case Give():
            return deck.hands[other(side)], "gave"
    return deck.hands[side], "showed"


def _missing(deck: Deck, side: Side, order: ByName) -> list[str]:
    there = Counter(card for place in sources(deck, side, order)[0] for card in place)
    return list(Counter(order.cards) - there)


def deck_holding(view: State, side: Side, order: ByName) -> str:
    """The one deck that has all of the order's cards where the order needs them."""
    names = [deck_named(view, order.deck)] if order.deck or not view.decks else list(view.decks)
    missing = {name: _missing(view.decks[name], side, order) for name in names}
    fits = [name for name in names if not missing[name]]
    if len(fits) > 1:
        word = "to" if isinstance(order, Return) else "from"
        raise Illegal(f"{' and '.join(fits)} both have such cards", hint=f'Add "{word} {fits[0]}".')
    if not fits:
        nearest = min(names, key=lambda name: len(missing[name]))
        where = sources(view.decks[nearest], side, order)[1]
        hint = "Cards of different decks go on different lines." if len(names) > 1 and order.cards[1:] else ""
        raise Illegal(f"you name more of {', '.join(missing[nearest])} than there is {where}", hint=hint)
    return fits[0]


def move_cards(state: State, side: Side, order: ByName) -> Flow[None]:
    name = deck_holding(state, side, order)
    deck = state.decks[name]
    destination, how = _destination(deck, side, order)
    hides = isinstance(order, Return) or (isinstance(order, Discard) and order.face_down)
    seen, unseen = list[str](), list[str]()
    for card in order.cards:
        place = next(place for place in sources(deck, side, order)[0] if card in place)
        place.remove(card)
        (unseen if hides and place is deck.hands[side] else seen).append(card)
    destination += order.cards
    if seen:
        yield from tell(ALL, CardsSeen(side, how, name, with_texts(state, name, seen)))
    if unseen:
        yield from tell(ALL, CardsUnseen(side, how, name, len(unseen)))
        yield from tell(side, YourCards(how, unseen))


def check_show_hand(view: State, side: Side, order: ShowHand) -> None:
    if order.deck or not view.decks:
        deck_named(view, order.deck)


def show_hand(state: State, side: Side, order: ShowHand) -> Flow[None]:
    """Sorted, since the order of a hand would tell when each card was drawn."""
    for name in [order.deck] if order.deck else state.decks:
        cards = with_texts(state, name, sorted(state.decks[name].hands[side]))
        yield from tell(ALL, CardsSeen(side, "showed", name, cards))
