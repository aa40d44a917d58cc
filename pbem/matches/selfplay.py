"""Plays a game between built-in players with a real record, whose secrets all come from a seed."""

import random
import time
from collections.abc import Sequence
from typing import Any

from games.kit.contract import AnyGame
from games.kit.engine.runner import Step, Table
from games.kit.engine.selfplay import Dealer, play
from games.kit.errors import DeadEnd
from games.kit.packs import Pack
from games.kit.sides import SIDES, Side
from pbem.matches.recording import Setup, run_step
from pbem.trust.exports import export
from pbem.trust.recorder import GameSecrets, Recorder

_CHAIN_LENGTH = 16_384


class RecordingScribe(Dealer):
    def __init__(self, seed: int, setup: Setup) -> None:
        super().__init__(seed)
        entropy = random.Random(f"record {seed}").randbytes
        self.recorder = Recorder(GameSecrets.generate(_CHAIN_LENGTH, entropy), clock=lambda: 0, entropy=entropy)
        self.recorder.start(setup.as_json())
        for side in SIDES:
            self.recorder.join(side, f"self-play {seed}")

    def order(self, table: Table, side: Side, text: str) -> None:
        self.recorder.order(side, text)
        table.submit(side, text)

    def step(self, table: Table) -> Step:
        if self.recorder.exhausted:
            raise DeadEnd(f"the match was not over after {_CHAIN_LENGTH:,} steps")
        before = len(self.recorder.written)
        step = run_step(table, self.recorder)
        self.rolls += sum(len(opening["rolls"]) for opening in self.recorder.written[before].open.values())
        return step

    def record(self) -> bytes:
        return export(self.recorder.written, "full")


def play_recorded(
    game: AnyGame,
    scenario: str,
    seed: int,
    players: Sequence[str] = ("staff", "staff"),
    options: Sequence[str] = (),
    pack: Pack | None = None,
    *,
    ask_interrupts: bool = False,
) -> tuple[dict[str, Any], RecordingScribe]:
    """Play one game. Return the figures that `pbem selfplay` prints, and the object that holds its record."""
    pack = pack or game.shipped_pack
    table = Table.start(game, scenario, options, pack)
    began = time.perf_counter()
    dealer = RecordingScribe(seed, Setup(game.name, game.revision, pack.hash, scenario, table.state.options, {}))
    tally = play(table, seed, players, ask_interrupts=ask_interrupts, dealer=dealer)
    assert table.outcome is not None
    figures = {
        "finished": True,
        "winner": table.outcome.winner,
        "turns": table.state.turn,
        "orders": tally.orders,
        "rolls": dealer.rolls,
        "handoffs": tally.handoffs,
        "interrupts_asked": tally.interrupts_asked,
        "interrupts_answered": tally.interrupts_answered,
        "seconds": round(time.perf_counter() - began, 2),
        "seed": seed,
        "submissions": tally.submissions,
        "verdict": table.outcome.verdict,
        "margin": table.outcome.margin,
    }
    return figures, dealer
