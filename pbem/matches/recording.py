"""Runs a step of the rules and writes it to the record, for the referee, self-play and replay. Needs no database."""

from typing import Any

import msgspec
from msgspec import Struct

from games.kit.engine.runner import Step, Table
from games.kit.sides import Side
from pbem.trust.hashing import canonical
from pbem.trust.ledger import Ledger
from pbem.trust.recorder import Recorder

STAFF_ACT, DRAFT_ACT = "staff", "draft"
ORDER_ACTS = (STAFF_ACT, DRAFT_ACT)
"""The kinds of act whose text is a side's orders."""


class Setup(Struct, omit_defaults=True):
    """Holds the match's public terms, which the record's first entry fixes."""

    game: str
    revision: int
    pack: str
    scenario: str
    options: list[str]
    clock: dict[str, Any]
    continues: str | None = None
    """The ended game from one of whose checkpoints this one goes on; empty for a sandbox copied from a view."""

    def as_json(self) -> dict[str, Any]:
        setup: dict[str, Any] = msgspec.to_builtins(self)
        return setup


def written_reports(step: Step) -> dict[str, str]:
    return {audience: canonical(report).decode() for audience, report in step.reports().items()}


def owes_link(table: Table, ledger: Ledger, side: Side) -> bool:
    """Say whether the side's next order must carry a link of its chain."""
    return side in table.awaited and ledger.may_link(side)


def run_step(table: Table, recorder: Recorder) -> Step:
    """Run the rules up to the next question, and record that step and any end that it brings."""
    dice = recorder.dice()
    step = table.step(dice)
    recorder.step(dice, written_reports(step))
    if table.outcome:
        recorder.end(table.outcome.verdict)
    return step
