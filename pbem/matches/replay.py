"""Plays a checked full record again under the installed rules, and compares every step."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.errors import Refused
from games.kit.events import Checkpointed, PackCorrected, RevisionAdopted
from games.kit.packs import Pack
from games.kit.sides import AUDIENCES
from pbem.matches.recording import ORDER_ACTS, Setup, owes_link, written_reports
from pbem.trust.checker import Checked
from pbem.trust.exports import BadRecord
from pbem.trust.ledger import BadEntry, Ledger, require
from pbem.trust.recorder import StepDice
from pbem.trust.shapes import Entry


def setup_of(checked: Checked) -> Setup:
    try:
        return msgspec.convert(checked.entries[0].body["setup"], Setup)
    except ValueError as error:
        raise BadRecord(f"entry 0 does not set up a game that can be replayed: {error}") from error


def replay(checked: Checked, packs: Sequence[Pack] = (), progress: Callable[[int, int], None] | None = None) -> int:
    """Replay a record and count its steps. Raises `BadRecord` at the first difference, or if any were skipped."""
    if checked.view != "full":
        raise BadRecord("only a full record can be replayed; both players get it when the match ends")
    run = _Replay(setup_of(checked), packs)
    for entry in checked.entries:
        try:
            run.follow(entry)
        except BadRecord:
            raise
        except Exception as error:  # the rules are being fed a stranger's file: any failure is that file's
            reason = str(error) if isinstance(error, BadEntry | Refused) else f"the rules fail with {error!r}"
            raise BadRecord(f"entry {entry.body['n']} does not replay: {reason}") from error
        if progress and entry.body["type"] == "step":
            progress(run.ledger.steps, checked.ledger.steps)
    if run.skipped:
        raise BadRecord(f"incomplete: {run.needs()}")
    return run.ledger.steps


class _Replay:
    def __init__(self, setup: Setup, packs: Sequence[Pack]) -> None:
        try:
            self.game = find_game(setup.game)
        except Refused as refusal:
            raise BadRecord(str(refusal)) from refusal
        self.setup, self.packs, self.revision = setup, [*packs, self.game.shipped_pack], setup.revision
        self.pack = self._find_pack(setup.pack)
        self.ledger, self.skipped = Ledger(), dict[int, int]()
        self.table: Table | None = None

    def needs(self) -> str:
        """Say which revisions the skipped steps were played under, and which releases have them."""
        game = self.game
        needs = " and ".join(f"{count} steps need revision {revision}" for revision, count in self.skipped.items())
        releases = [
            f" Revision {revision} is in {release}: run `pbem verify --replay` there for those steps."
            for revision, release in game.older_revisions.items()
            if revision in self.skipped
        ]
        return f"{needs} of {game.title}, and revision {game.revision} is installed.{''.join(releases)}"

    def _find_pack(self, name: str) -> Pack:
        for pack in self.packs:
            if name and pack.hash.startswith(name):
                return pack
        raise BadRecord(f"incomplete: the match was played on the pack {name}; give that pack with --pack")

    def follow(self, entry: Entry) -> None:
        body, table = entry.body, self.table
        if body["type"] == "start":
            if self.revision == self.game.revision and self.setup.continues is None:
                self.table = Table.start(self.game, self.setup.scenario, self.setup.options, self.pack)
        elif body["type"] == "step":
            self._step(entry)
            if corrected := _event(entry, "all", PackCorrected.__name__):
                self.pack = self._find_pack(corrected["pack"])
        elif table is None:
            pass
        elif body["type"] == "end":
            require(not table.outcome or table.outcome.verdict == body["reason"], "the rules give another result")
        elif body["type"] == "order" or body.get("kind") in ORDER_ACTS:
            require(not table.ready and not table.outcome, "the rules took no orders at this point")
            if body["type"] == "order":
                owed = owes_link(table, self.ledger, body["side"])
                require(bool(body["link"]) == owed, "a link was owed" if owed else "no link was owed")
            table.submit(body["side"], entry.open[body["side"]]["text"])
        self.ledger.append(body)

    def _step(self, entry: Entry) -> None:
        adopted = _event(entry, "all", RevisionAdopted.__name__)
        if self.table is None or (adopted and adopted["revision"] > self.game.revision):
            self._take_up(entry, adopted["revision"] if adopted else self.revision)
        if self.table is None:
            self.skipped[self.revision] = self.skipped.get(self.revision, 0) + 1
            return
        require(self.table.ready, "no step was due")
        self.table.find_pack = self._find_pack
        dice = StepDice({who: bytes.fromhex(entry.open[who]["link"]) for who in AUDIENCES}, self.ledger.mix())
        reports = written_reports(self.table.step(dice))
        for who in AUDIENCES:
            require(dice.rolls[who] == entry.open[who]["rolls"], f"the rules roll other dice for {who}")
            require(reports[who] == entry.open[who]["report"], f"the rules give another report for {who}")

    def _take_up(self, entry: Entry, revision: int) -> None:
        """Begin from the checkpoint in this step, if the installed rules take over here."""
        before, self.revision, self.table = self.revision, revision, None
        stored = _event(entry, "ref", Checkpointed.__name__)
        if revision == self.game.revision and stored:
            saved = json.loads(stored["saved"])
            if not saved.get("inherited"):
                # The step itself announces the revision, so it must find the old one.
                saved["checkpoint"]["revision"] = before
            self.table = Table.resume(self.game, msgspec.json.encode(saved), self.pack)
            self.table.step_wanted = True


def _event(entry: Entry, audience: str, name: str) -> dict[str, Any] | None:
    return next((event for event in json.loads(entry.open[audience]["report"]) if event["is"] == name), None)
