"""Plays a match between built-in players, and counts what it would have cost by mail."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from games.kit.engine.players import PLAYERS, Player
from games.kit.engine.runner import Step, Table
from games.kit.errors import DeadEnd
from games.kit.events import Skipped
from games.kit.questions import Interrupt
from games.kit.search.general import General
from games.kit.sides import SIDES, Audience, Side

PLAYER_NAMES = (*PLAYERS, "general")
_MOST_IDLE_STEPS = 3
_MOST_STEPS = 60_000


class Dealer:
    """Rolls the dice and passes on every submission. The service's subclass also keeps a signed record."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(f"dice {seed}")
        self.rolls = 0

    def order(self, table: Table, side: Side, text: str) -> None:
        table.submit(side, text)

    def step(self, table: Table) -> Step:
        return table.step(self._die)

    def _die(self, audience: Audience, faces: int, why: str) -> int:
        self.rolls += 1
        return self._random.randint(1, faces)


@dataclass
class Tally:
    table: Table
    orders: int = 0
    submissions: int = 0
    handoffs: int = 0
    interrupts_asked: int = 0
    interrupts_answered: int = 0
    events: Counter[str] = field(default_factory=Counter)
    """How often each kind of event happened."""


def play(
    table: Table,
    seed: int,
    players: Sequence[str] = ("staff", "staff"),
    *,
    ask_interrupts: bool = False,
    dealer: Dealer | None = None,
    at_question: Callable[[Table], Table] | None = None,
) -> Tally:
    """Play to the end. `at_question` may look at each waiting position, or swap the table for a resumed one."""
    dealer, chance, tally = dealer or Dealer(seed), random.Random(f"players {seed}"), Tally(table)
    seated = dict(zip(SIDES, players, strict=True))
    playing: dict[Side, Player] = {
        side: General(f"general {seed} {side}") if name == "general" else PLAYERS[name] for side, name in seated.items()
    }
    last: Side | None = None
    idle, sent = 0, ""
    for number in range(_MOST_STEPS):
        step = dealer.step(table)
        tally.orders += step.orders
        tally.interrupts_answered += step.interrupts_answered
        tally.events.update(type(event).__name__ for _, event in step.events)
        if table.outcome:
            return tally
        skipped = [event.text() for _, event in step.events if isinstance(event, Skipped)]
        idle = 0 if step.answers else idle + 1
        if idle > _MOST_IDLE_STEPS or (idle and skipped and last and seated[last] == "random"):
            raise DeadEnd(f"side {last} ({seated[last or 'a']}) is stuck on {sent!r}: {' '.join(skipped)}")
        if at_question:
            table = tally.table = at_question(table)
        for side in SIDES if ask_interrupts and number == 0 else ():
            dealer.order(table, side, "standing all ask")
        for side in sorted(table.awaited, key=lambda side: side != last):
            tally.handoffs += last not in (side, None)
            tally.interrupts_asked += isinstance(table.awaited[side], Interrupt)
            tally.submissions += 1
            last, sent = side, playing[side](table, side, chance)
            dealer.order(table, side, sent)
    raise DeadEnd(f"the match was not over after {_MOST_STEPS:,} steps")
