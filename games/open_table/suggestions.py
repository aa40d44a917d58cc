"""Orders to offer as buttons. Those that need a player's own words have some to be typed over."""

from collections.abc import Iterator

from games.kit.orders import Done, Order
from games.kit.sides import Side
from games.open_table import orders
from games.open_table.state import UNSEEN, Deck, State

_CARDS_OFFERED = 12


def suggestions(view: State, side: Side) -> Iterator[Order]:
    """Not all of them are legal."""
    seat = view.seats[side]
    yield from (orders.RollDice(dice, "combat") for dice in ("d6", "2d6", "d10"))
    yield orders.RollDice("d6", "search", secret=True)
    yield from map(orders.ShowRoll, seat.rolls)
    yield orders.Log("no moves")
    yield orders.Seal(f"note-{len(seat.notes) + 1}", "nothing hidden")
    yield from map(orders.Reveal, seat.notes)
    yield from (orders.Plot("no change"), orders.Exchange(), orders.AskOpponent("Any reaction?"))
    yield from map(orders.NewDeck, view.pack.decks)
    for name, deck in view.decks.items():
        yield from _with_cards(name, deck, side)
    yield from (orders.ReportResult("won"), orders.ReportResult("lost"), orders.ReportResult("drawn"), Done())


def _with_cards(name: str, deck: Deck, side: Side) -> Iterator[Order]:
    yield from (draw(1, name) for draw in (orders.Take, orders.Deal, orders.Flip, orders.Steal))
    yield from (orders.Shuffle(name), orders.ShowHand(name), orders.AddCards(["joker"], name))
    for card in _some(deck.hands[side]):
        yield from (kind([card], name) for kind in (orders.Play, orders.Discard, orders.Give, orders.ShowCards))
    for card in _some(deck.in_play[side] + deck.discards[-1:]):
        yield from (kind([card], name) for kind in (orders.Retrieve, orders.Return, orders.Remove))


def _some(cards: list[str]) -> list[str]:
    return sorted(set(cards) - {UNSEEN})[:_CARDS_OFFERED]
