"""Making decks and cups, and drawing from them at random."""

import re
from collections.abc import Iterable

from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, REF, Side, other
from games.kit.words import counted
from games.open_table.events import CardsAdded, CardsSeen, CardsUnseen, Shuffled, YourCards
from games.open_table.orders import COPIES, AddCards, AtRandom, Deal, Flip, NewDeck, Shuffle, Steal, Take
from games.open_table.state import Deck, State

MOST_DECKS, MOST_CARDS = 20, 1000


def spelt_out(written: Iterable[str]) -> list[str]:
    """One name for each card: `3*lull` is three of them, and `1-55` or `a1-a9` a run."""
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
    """A run that falls, such as the counter 4-3, is one card's name."""
    if int(first) >= int(last):
        return [f"{prefix}{first}-{prefix}{last}"]
    return [f"{prefix}{number:0{len(first)}}" for number in range(int(first), int(last) + 1)]


def _check_size(cards: int) -> None:
    if cards > MOST_CARDS:
        raise Illegal(f"a deck may have {MOST_CARDS:,} cards at most")


def deck_named(view: State, name: str) -> str:
    """The deck that an order means. With just one on the table it need not say."""
    if not view.decks:
        raise Illegal("there is no deck on the table", hint='Make one, as in "deck events of 1-55".')
    if name in view.decks or (not name and len(view.decks) == 1):
        return name or next(iter(view.decks))
    reason = f'there is no deck "{name}"' if name else "say which deck"
    raise Illegal(reason, hint=f"The decks are {', '.join(view.decks)}.")


def with_texts(state: State, deck: str, cards: Iterable[str]) -> list[str]:
    """Cards as a report names them: with what the pack says is on them."""
    texts = {row.card: row.text for row in state.pack.decks.get(deck, ()) if row.text}
    return [f"{card} [{texts[card]}]" if card in texts else card for card in cards]


def _new_cards(state: State, order: NewDeck | AddCards) -> list[str]:
    if order.cards:
        return spelt_out(order.cards)
    if order.deck not in state.pack.decks:
        hint = f'List its cards, as in "deck {order.deck} of 1-55", or take one of: {", ".join(state.pack.decks)}.'
        raise Illegal(f'the pack has no deck "{order.deck}"', hint=hint)
    return [row.card for row in state.pack.decks[order.deck] for _ in range(row.copies)]


def check_new_deck(view: State, side: Side, order: NewDeck) -> None:
    if order.deck in view.decks:
        raise Illegal(f"{order.deck} is on the table already", hint=f'Write "add CARD... to {order.deck}".')
    if len(view.decks) >= MOST_DECKS:
        raise Illegal(f"the table holds {MOST_DECKS} decks at most")
    _new_cards(view, order)


def check_add(view: State, side: Side, order: AddCards) -> None:
    _check_size(len(view.decks[deck_named(view, order.deck)]) + len(spelt_out(order.cards)))


def add_cards(state: State, side: Side, order: NewDeck | AddCards) -> Flow[None]:
    cards = _new_cards(state, order)
    state.decks.setdefault(order.deck, Deck.empty()).pile += cards
    yield from tell(ALL, CardsAdded(side, order.deck, order.cards, len(cards)))


def check_shuffle(view: State, side: Side, order: Shuffle) -> None:
    name = deck_named(view, order.deck)
    if not view.decks[name].discards and not any(view.decks[name].face_down.values()):
        raise Illegal(f"{name} has no discards", hint="Every draw is random, so a deck itself needs no shuffling.")


def shuffle(state: State, side: Side, order: Shuffle) -> Flow[None]:
    name = deck_named(state, order.deck)
    deck = state.decks[name]
    cards = deck.discards + deck.face_down["a"] + deck.face_down["b"]
    deck.pile, deck.discards, deck.face_down = deck.pile + cards, [], {"a": [], "b": []}
    yield from tell(ALL, Shuffled(side, name, len(cards)))


def check_draw(view: State, side: Side, order: AtRandom) -> None:
    name = deck_named(view, order.deck)
    deck = view.decks[name]
    if order.count < 1:
        raise Illegal("draw at least one card")
    if isinstance(order, Steal):
        if order.count > (held := len(deck.hands[other(side)])):
            raise Illegal(f"your opponent holds {counted(held, 'card')} of {name}")
    elif order.count * (2 if isinstance(order, Deal) else 1) > len(deck.pile):
        raise Illegal(
            f"{name} has {counted(len(deck.pile), 'card')} left", hint=f'"shuffle {name}" puts its discards back.'
        )


def _pick(cards: list[str], count: int, why: str) -> Flow[list[str]]:
    """Neither side is shown these dice, since a card's place among the others says something of them."""
    picked = []
    for _ in range(count):
        place = (yield from roll(len(cards), why, REF)) if len(cards) > 1 else 1
        picked.append(cards.pop(place - 1))
    return picked


def take(state: State, side: Side, order: Take | Deal) -> Flow[None]:
    name = deck_named(state, order.deck)
    deck = state.decks[name]
    for taker in (side, other(side)) if isinstance(order, Deal) else (side,):
        cards = yield from _pick(deck.pile, order.count, f"a card from {name}")
        deck.hands[taker] += cards
        yield from tell(ALL, CardsUnseen(taker, "drew", name, len(cards)))
        yield from tell(taker, YourCards("drew", with_texts(state, name, cards)))


def flip(state: State, side: Side, order: Flip) -> Flow[None]:
    name = deck_named(state, order.deck)
    cards = yield from _pick(state.decks[name].pile, order.count, f"a card from {name}")
    state.decks[name].discards += cards
    yield from tell(ALL, CardsSeen(side, "turned up", name, with_texts(state, name, cards)))


def steal(state: State, side: Side, order: Steal) -> Flow[None]:
    name = deck_named(state, order.deck)
    hands = state.decks[name].hands
    cards = yield from _pick(hands[other(side)], order.count, f"a card of {name} from a hand")
    hands[side] += cards
    yield from tell(ALL, CardsSeen(side, "stole", name, with_texts(state, name, cards)))
