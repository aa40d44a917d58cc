"""Locks a match, so that its entries, position, seats and outbox rows are stored together or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import msgspec
from django.db import transaction
from django.utils import timezone

from games.kit.engine import effort
from games.kit.engine.runner import Table
from games.kit.errors import Refused
from games.kit.scene import Scene
from games.kit.sides import ALL, SIDES, Audience, Side, Viewer
from pbem.matches import jobs, outbox, signals
from pbem.matches.models import Entry, Match, Notice, Seat
from pbem.matches.store import HALTED, Store
from pbem.reports.report import Remark
from pbem.trust.hashing import canonical
from pbem.trust.ledger import Ledger
from pbem.trust.recorder import GameSecrets, Recorder

_WHY_NOT = {
    Match.Status.INVITING: "The match has not begun: both sides must join first",
    Match.Status.HALTED: HALTED,
    Match.Status.FROZEN: "The match is frozen until both players have confirmed its latest receipt",
    Match.Status.FINISHED: "The match is over",
}


class MatchTransaction:
    def __init__(self, match: Match) -> None:
        self.match, self.store = match, Store(match)
        self.scenes: dict[Viewer, Scene] = {}
        self.rollers: dict[Audience, list[Side | None]] = {}
        self.unmet: dict[Side, list[str]] = {}

    @cached_property
    def seats(self) -> dict[Side, Seat]:
        return {seat.side: seat for seat in self.match.seats.select_related("player")}

    @cached_property
    def table(self) -> Table:
        return self.store.table()

    @cached_property
    def recorder(self) -> Recorder:
        secrets = self.store.get("secrets", GameSecrets)
        assert secrets is not None
        return Recorder(secrets, msgspec.convert(self.match.ledger, Ledger), lambda: timezone.now().timestamp())

    def seat(self, held: Seat) -> Seat:
        """Return the seat as it now stands, or refuse if another player has taken it."""
        seat = self.seats[held.side]
        if (seat.tenure, seat.player_id) != (held.tenure, held.player_id):
            raise Refused("Another player has taken over this seat")
        return seat

    def require_running(self) -> None:
        if self.match.status != Match.Status.RUNNING:
            raise Refused(_WHY_NOT[Match.Status(self.match.status)])

    def make_scenes(self) -> None:
        """Make what each viewer sees after a step, which `keep` stores with that step's entry."""
        self.scenes = {viewer: self.match.rules.scene(self.table.view(viewer)) for viewer in (*SIDES, ALL)}

    def keep(self, source: str = "") -> None:
        """Store the entries written so far, and all that follows from them."""
        match, recorder, vault = self.match, self.recorder, self.store.vault
        position = self.table.save() if "table" in self.__dict__ else None
        rows = []
        for entry in recorder.written:
            n = entry.body["n"]
            row = Entry(match=match, n=n, body=canonical(entry.body).decode(), sig=entry.sig, source=source)
            row.openings, source = vault.encrypt(f"openings {n}", msgspec.json.encode(entry.open)), ""
            if entry.body["type"] == "step" and position:
                row.step, match.when = recorder.ledger.steps, self.scenes[ALL].when[:200]
                row.scenes = vault.encrypt(f"scenes {row.step}", msgspec.json.encode(self.scenes))
                row.position = vault.encrypt(f"position {row.step}", position)
            rows.append(row)
        Entry.objects.bulk_create(rows)
        transaction.on_commit(effort.committed)
        recorder.written.clear()
        match.ledger, match.steps = msgspec.to_builtins(recorder.ledger), recorder.ledger.steps
        match.receipt, match.changed = recorder.receipt or match.receipt, timezone.now()
        if position:
            self.store.write("position", position)
            self._follow_table()
        match.save()

    def _follow_table(self) -> None:
        match, table = self.match, self.table
        if table.corrected:
            match.pack_id = table.corrected.hash
        playing = match.status == Match.Status.RUNNING
        for side, seat in self.seats.items():
            seat.awaited = playing and side in table.awaited
            seat.sealed = seat.awaited and table.queues[side].sealed
            seat.offers_draw = playing and table.offers_draw(side)
            seat.save(update_fields=["awaited", "sealed", "offers_draw"])
        due = playing and (table.ready or any(seat.staff and seat.your_move for seat in self.seats.values()))
        if due and not match.due_since:
            jobs.hasten("resolve", match.pk)
        match.due_since = (match.due_since or timezone.now()) if due else None

    def hold_remark(self, side: Side, remark: Remark) -> None:
        """Keep words for the side's next report, so that a receipt costs no mail of its own."""
        self.store.put(f"remark {side}", remark)

    def take_remark(self, side: Side) -> Remark | None:
        remark = self.store.get(f"remark {side}", Remark)
        if remark:
            self.store.forget(f"remark {side}")
        return remark

    def finish(self, verdict: str, winner: Side | None, *, decided: bool, margin: int = 0) -> None:
        match = self.match
        if not self.recorder.ledger.ended:
            self.recorder.end(verdict)
        match.status, match.finished, match.due_since = Match.Status.FINISHED, timezone.now(), None
        match.verdict, match.winner, match.margin, match.decided = verdict[:300], winner or "", margin, decided
        self.keep()
        for seat in self.seats.values():
            seat.awaited = seat.sealed = seat.offers_draw = False
            seat.save(update_fields=["awaited", "sealed", "offers_draw"])
            outbox.notify(seat, Notice.Status.FINISHED, self.take_remark(seat.side))
        earlier = match.continues
        while earlier and match.revealed:
            words = "The match that went on from this one is over. The full record of this first part is attached."
            for seat in earlier.seats.all():
                outbox.notify(seat, Notice.Status.WAITING, Remark(paragraphs=[words], brief=True, with_record=True))
            earlier = earlier.continues
        signals.match_finished.send(Match, match=match)


@contextmanager
def match_transaction(match: Match | str) -> Iterator[MatchTransaction]:
    """Open a transaction and lock the match. PostgreSQL locks the row; on SQLite the transaction is the lock."""
    with transaction.atomic():
        key = match.pk if isinstance(match, Match) else match
        yield MatchTransaction(Match.objects.select_for_update(no_key=True).get(pk=key))
