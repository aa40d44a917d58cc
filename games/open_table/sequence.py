"""Whose turn it is, what they may write, and how the match ends."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from games.kit.errors import Illegal
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Action, Option
from games.kit.sides import ALL, Side, other
from games.kit.state import Outcome
from games.open_table import decks, dice, hands, notes, orders
from games.open_table.events import Disputed, HandedBack, OpponentAsked, ResultReported, TurnPassed, claimed
from games.open_table.state import PLAYERS, Reported, State
from games.open_table.suggestions import suggestions


def end_turn(state: State, side: Side, order: Done | Pass) -> Flow[None]:
    if state.seats[side].plot:
        yield from notes.call_for_plots(state, side)
    if state.asked is not None:
        state.asked = None
        yield from tell(ALL, HandedBack(side))
        return
    state.to_play, state.turn, state.idle = other(side), state.turn + (side == "b"), state.idle + 1
    yield from tell(ALL, TurnPassed(state.turn, state.to_play))


def exchange(state: State, side: Side, order: orders.Exchange) -> Flow[None]:
    yield from notes.call_for_plots(state, side)


def check_ask(view: State, side: Side, order: orders.AskOpponent) -> None:
    if view.asked is not None:
        raise Illegal("it is your opponent's turn", hint='Put your question in a "log" line, and write "done".')


def lend_floor(state: State, side: Side, order: orders.AskOpponent) -> Flow[None]:
    if state.seats[side].plot:
        yield from notes.call_for_plots(state, side)
    state.asked, state.questions = order.words, state.questions + 1
    yield from tell(ALL, OpponentAsked(side, order.words))


def check_result(view: State, side: Side, order: orders.ReportResult) -> None:
    if order.margin < 0 or (order.margin and order.claim == "drawn"):
        raise Illegal("a margin is what the winner won by", hint='Write "result won by 3" or "result lost by 3".')


def report_result(state: State, side: Side, order: orders.ReportResult) -> Flow[None]:
    state.reported, state.questions = Reported(side, order.claim, order.margin), state.questions + 1
    yield from tell(ALL, ResultReported(state.reported))


class Rule(NamedTuple):
    carry_out: Callable[[State, Side, Any], Flow[None]]
    check: Callable[[State, Side, Any], object] | None = None


_BY_NAME = Rule(hands.move_cards, hands.deck_holding)
RULES: dict[type[Order], Rule] = {
    orders.RollDice: Rule(dice.roll_dice, dice.check_roll),
    orders.ShowRoll: Rule(dice.show_roll, dice.check_show_roll),
    orders.Log: Rule(notes.log),
    orders.Seal: Rule(notes.seal, notes.check_seal),
    orders.Reveal: Rule(notes.reveal, notes.check_reveal),
    orders.Plot: Rule(notes.plot, notes.check_plot),
    orders.Exchange: Rule(exchange),
    orders.AskOpponent: Rule(lend_floor, check_ask),
    orders.PassFile: Rule(notes.pass_file, notes.check_file),
    orders.NewDeck: Rule(decks.add_cards, decks.check_new_deck),
    orders.AddCards: Rule(decks.add_cards, decks.check_add),
    orders.Take: Rule(decks.take, decks.check_draw),
    orders.Deal: Rule(decks.take, decks.check_draw),
    orders.Flip: Rule(decks.flip, decks.check_draw),
    orders.Steal: Rule(decks.steal, decks.check_draw),
    orders.Shuffle: Rule(decks.shuffle, decks.check_shuffle),
    orders.Play: _BY_NAME,
    orders.Discard: _BY_NAME,
    orders.Remove: _BY_NAME,
    orders.Return: _BY_NAME,
    orders.Retrieve: _BY_NAME,
    orders.Give: _BY_NAME,
    orders.ShowCards: _BY_NAME,
    orders.ShowHand: Rule(hands.show_hand, hands.check_show_hand),
    orders.ReportResult: Rule(report_result, check_result),
    Done: Rule(end_turn),
    Pass: Rule(end_turn),
}


class Floor(Action[State, Order]):
    """The side whose turn it is, or the opponent whom it has asked to react, may use everything on the table."""

    side: Side
    accepts = tuple(RULES)

    def phase(self, view: State) -> str:
        return f"turn {view.turn} {self.side}" if view.asked is None else f"reaction {view.questions}"

    def prompt(self, view: State) -> str:
        if view.asked is not None:
            return f'Your opponent asks: "{view.asked}" React with any orders, then write "done" to hand the turn back.'
        return (
            "It is your turn. Log your moves or attach a file, roll dice, and use any notes and cards. "
            'Write "done" to pass the turn; without it you see the results and go on.'
        )

    def usable(self, view: State) -> Sequence[type[Order]]:
        seat = view.seats[self.side]
        needs: dict[type[Order] | tuple[type[Order], ...], object] = {
            (orders.AtRandom, orders.ByName, orders.AddCards, orders.Shuffle, orders.ShowHand): view.decks,
            orders.ShowRoll: seat.rolls,
            orders.Reveal: seat.notes,
            orders.AskOpponent: view.asked is None,
        }
        return [kind for kind in RULES if all(met for kinds, met in needs.items() if issubclass(kind, kinds))]

    def check(self, view: State, order: Order) -> Order:
        if check := RULES[type(order)].check:
            check(view, self.side, order)
        return order

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        for order in suggestions(view, self.side):
            try:
                yield Option(self.check(view, order))
            except Illegal:
                continue

    def describe(self, view: State, order: Order) -> Iterable[str]:
        if isinstance(order, orders.RollDice):
            yield dice.Handful.of(order.dice).spread()
        if isinstance(order, orders.NewDeck | orders.AddCards) and order.cards:
            yield f"Adds {len(decks.spelt_out(order.cards))} to {order.deck}."


class Confirmation(Action[State, orders.Agree | orders.Dispute]):
    reported: Reported
    accepts = (orders.Agree, orders.Dispute)

    def phase(self, view: State) -> str:
        return f"result {view.questions}"

    def prompt(self, view: State) -> str:
        return f'{claimed(self.reported)}. Write "agree" to end the match so, or "dispute" to play on.'

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(orders.Agree()), Option(orders.Dispute())]

    def check(self, view: State, order: orders.Agree | orders.Dispute) -> orders.Agree | orders.Dispute:
        return order


def outcome_of(reported: Reported) -> Outcome:
    if reported.claim == "drawn":
        return Outcome(None, "a draw, as both players agree")
    winner = reported.side if reported.claim == "won" else other(reported.side)
    margin = reported.margin if winner == "a" else -reported.margin
    return Outcome(winner, f"{PLAYERS[winner]} won, as both players agree", margin)


def _confirm(state: State, reported: Reported) -> Flow[None]:
    answer = yield from ask(other(reported.side), Confirmation(reported))
    state.reported = None
    if isinstance(answer, orders.Dispute):
        state.idle = 0
        yield from tell(ALL, Disputed(other(reported.side), answer.words))
    else:
        state.outcome = outcome_of(reported)


def play(state: State) -> Flow[None]:
    if state.reported:
        yield from _confirm(state, state.reported)
    elif state.plotting:
        yield from notes.exchange_plots(state)
    else:
        side = state.to_play if state.asked is None else other(state.to_play)
        order = yield from ask(side, Floor(side))
        state.writing, state.begun = "", True
        if not isinstance(order, Done | Pass | orders.ReportResult):
            state.idle = 0
        yield from RULES[type(order)].carry_out(state, side, order)
