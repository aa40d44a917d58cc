"""Connects the open table to the referee."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from games.kit.board import Board, MapSheet
from games.kit.contract import Game, Scenario
from games.kit.orders import Done, Order
from games.kit.pack_io.files import BadPack, PackFault
from games.kit.packs import Pack
from games.kit.questions import AnyQuestion
from games.kit.sides import SIDES, Side
from games.open_table.rules import sequence
from games.open_table.rules.common import LABEL
from games.open_table.rules.decks import MOST_CARDS
from games.open_table.rules.dice import RollDice
from games.open_table.rules.turns import Agree, Confirmation, Dispute, ReportResult
from games.open_table.scene import scene_of
from games.open_table.state import PLAYERS, UNSEEN, CardRow, Components, Seat, State
from games.open_table.view import view_for

DECKS = "decks.csv"
TOSS = RollDice("d2", "who chooses sides: 1 is the first player, 2 the second")
ABANDONED = 4
"""After this many empty turns in a row, the staff takes the table for abandoned."""


class OpenTable(Game[Components, State]):
    name = "open-table"
    title = "Open Table"
    summary = "Fair dice, sealed notes and decks of cards for any game that you play on your own board."
    sides = PLAYERS
    passes_files = True
    pack_folder = Path(__file__).with_name("pack")
    pack_schema = {DECKS: CardRow}
    state_type = State
    play, view, scene = staticmethod(sequence.play), staticmethod(view_for), staticmethod(scene_of)

    def build(self, pack: Pack) -> Components:
        rows = pack.rows(DECKS, CardRow)
        if faults := list(_faults(rows)):
            raise BadPack(faults)
        decks: dict[str, list[CardRow]] = {}
        for row in rows:
            decks.setdefault(row.deck.lower(), []).append(CardRow(row.deck, row.card.lower(), row.copies, row.text))
        return Components(Board(MapSheet(), ()), decks)

    def scenarios(self, components: Components) -> Sequence[Scenario]:
        summary = "Dice, sealed orders and cards for any game on a real board. It lasts until you agree on a result."
        return [Scenario("any-game", "Any game", summary, 0)]

    def start(self, components: Components, scenario: str, options: list[str]) -> State:
        return State({side: Seat() for side in SIDES}, scenario=scenario)

    def board(self, state: State) -> Board:
        return state.pack.board

    def staff(self, view: State, side: Side, question: AnyQuestion) -> Sequence[Order]:
        """Pass the turn, never concede, and call an abandoned game a draw: the staff cannot see the board."""
        abandoned = view.idle >= ABANDONED
        if isinstance(question, Confirmation):
            claim = question.reported.claim
            return [Agree() if claim == "lost" or (claim == "drawn" and abandoned) else Dispute()]
        if not view.begun:
            return [TOSS, Done()]
        if isinstance(question, sequence.Floor):
            return [ReportResult("drawn") if abandoned else Done()]
        return []

    def invariants(self, state: State) -> None:
        for name, deck in state.decks.items():
            assert len(deck) <= MOST_CARDS, name
            assert UNSEEN not in deck.pile + deck.discards + deck.hands["a"] + deck.hands["b"], name


def _faults(rows: list[CardRow]) -> Iterator[PackFault]:
    sizes: Counter[str] = Counter()
    for number, row in enumerate(rows, start=2):
        for column, word in (("deck", row.deck), ("card", row.card)):
            if not re.fullmatch(LABEL, word.lower()):
                yield PackFault(DECKS, number, column, f'"{word}" must be one word, and not one that the orders use')
        sizes[row.deck.lower()] += row.copies
    for deck, size in sizes.items():
        if size > MOST_CARDS:
            yield PackFault(DECKS, 0, "copies", f"{deck} has {size:,} cards, and a deck may have {MOST_CARDS:,}")
