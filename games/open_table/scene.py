"""Puts a view of the table into words."""

from collections import Counter
from collections.abc import Iterator

from games.kit.scene import HeldCard, Scene
from games.kit.sides import SIDES, Side
from games.kit.words import counted
from games.open_table.rules.decks import with_texts
from games.open_table.rules.dice import rolled
from games.open_table.state import PLAYERS, UNSEEN, State


def scene_of(view: State) -> Scene:
    facts = {label: text for side in SIDES for label, text in _seat_facts(view, side)}
    facts |= {label: text for name in view.decks for label, text in _deck_facts(view, name) if text}
    return Scene(when=f"Turn {view.turn}, {PLAYERS[view.to_play]}", facts=facts, hand=list(_hand(view)))


def _hand(view: State) -> Iterator[HeldCard]:
    for name, deck in view.decks.items():
        texts = {row.card: row.text for row in view.pack.decks.get(name, ())}
        held = Counter(card for side in SIDES if side == view.viewer for card in deck.hands[side] if card != UNSEEN)
        yield from (HeldCard(name=card, deck=name, text=texts.get(card, ""), copies=n) for card, n in held.items())


def _seat_facts(view: State, side: Side) -> Iterator[tuple[str, str]]:
    seat = view.seats[side]
    if side == view.viewer:
        yield from ((f'Your note "{name}"', "; ".join(lines)) for name, lines in seat.notes.items())
        yield from ((f"Your secret roll {number}", rolled(roll)) for number, roll in seat.rolls.items())
        if seat.plot:
            yield "Your simultaneous orders", "; ".join(seat.plot)
        return
    if seat.notes:
        yield f"{PLAYERS[side]}'s sealed notes", ", ".join(seat.notes)
    if seat.rolls:
        yield f"{PLAYERS[side]}'s secret rolls", ", ".join(map(str, seat.rolls))


def _deck_facts(view: State, name: str) -> Iterator[tuple[str, str]]:
    deck = view.decks[name]

    def listed(cards: list[str]) -> str:
        return ", ".join(card if n == 1 else f"{n}*{card}" for card, n in Counter(cards).items())

    yield f"Left in {name}", counted(len(deck.pile), "card")
    for side in SIDES:
        own, hand = side == view.viewer, deck.hands[side]
        whose = "Your" if own else f"{PLAYERS[side]}'s"
        cards = listed(with_texts(view, name, hand)) if own or not hand else counted(len(hand), "card")
        yield f"{whose} hand ({name})", cards
        yield f"{whose} cards in play ({name})", listed(with_texts(view, name, deck.in_play[side]))
    face_down = sum(map(len, deck.face_down.values()))
    yield f"Discards ({name})", listed(deck.discards)
    yield f"Face-down discards ({name})", counted(face_down, "card") if face_down else ""
    yield f"Out of the game ({name})", listed(deck.removed)
