"""Builds what one viewer knows of the table."""

from games.kit.sides import Side, Viewer, other
from games.open_table.state import UNSEEN, Deck, Seat, SecretRoll, State


def view_for(state: State, viewer: Viewer) -> State:
    playing = state.to_play if state.asked is None else other(state.to_play)
    return State(
        seats={side: seat if side == viewer else _public_part(seat) for side, seat in state.seats.items()},
        decks={name: _seen(deck, viewer) for name, deck in state.decks.items()},
        to_play=state.to_play,
        asked=state.asked,
        questions=state.questions,
        plotting=state.plotting,
        reported=state.reported,
        writing=state.writing if viewer == playing else "",
        begun=state.begun,
        idle=state.idle,
        scenario=state.scenario,
    )


def _public_part(seat: Seat) -> Seat:
    return Seat({name: [] for name in seat.notes}, {number: SecretRoll() for number in seat.rolls}, seat.rolls_made)


def _seen(deck: Deck, viewer: Viewer) -> Deck:
    def own_only(place: dict[Side, list[str]]) -> dict[Side, list[str]]:
        return {side: sorted(cards) if side == viewer else [UNSEEN] * len(cards) for side, cards in place.items()}

    pile = [UNSEEN] * len(deck.pile)
    return Deck(pile, own_only(deck.hands), own_only(deck.face_down), deck.in_play, deck.discards, deck.removed)
