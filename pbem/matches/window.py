"""Shows one viewer what they may see of a match. Every door and every report reads through this."""

import gzip
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import msgspec

from games.kit.board import Board
from games.kit.engine.briefing import Briefing, brief
from games.kit.engine.dry_run import Preview, preview
from games.kit.engine.runner import Table
from games.kit.engine.staff_drafts import expand_accept, explained_draft
from games.kit.errors import Refused
from games.kit.events import Checkpointed, Event, causes_first, interleave
from games.kit.packs import Pack
from games.kit.questions import AnyQuestion
from games.kit.scene import Scene
from games.kit.sides import AUDIENCES, SIDES, Side, Viewer
from pbem.matches import drafts
from pbem.matches.draft_preview import DraftPreview
from pbem.matches.models import Match, Seat
from pbem.matches.recording import owes_link
from pbem.matches.slow_work import outside_transaction
from pbem.matches.store import Rolled, Store, Unplayable
from pbem.trust import exports
from pbem.trust.ledger import Ledger

T = TypeVar("T")


class SeenEvent(NamedTuple):
    step: int
    event: Event
    private: bool
    audience: str = "all"


class Signing(NamedTuple):
    """Holds what a side needs in order to sign its next order."""

    key: str | None
    seen: str | None
    link_owed: int | None
    """The index in its chain of the link that the order must carry."""


class Window:
    """Shows a match to a side, or to a spectator (`all`). Make a new one after the match has changed."""

    def __init__(self, match: Match, viewer: Viewer) -> None:
        self.match, self.viewer, self._store = match, viewer, Store(match)

    @classmethod
    def of(cls, seat: Seat) -> "Window":
        return cls(seat.match, seat.side)

    @cached_property
    def _table(self) -> Table:
        """Load the stored position. The match's row is read again until the two are of the same moment."""
        while True:
            try:
                receipt, table = self.match.receipt, self._resumed()
            except Unplayable as fault:
                return fault.still
            if Match.objects.filter(pk=self.match.pk, receipt=receipt).exists():
                return table
            self.match.refresh_from_db()

    def _resumed(self) -> Table:
        snapshot = self._store.snapshot()
        if not self.match.steps:  # the caller's transaction may only just have made the match
            return self._store.table(snapshot)
        return outside_transaction(("table", self.match.pk, snapshot), lambda: self._store.table(snapshot))

    @property
    def _side(self) -> Side:
        if self.viewer == "all":
            raise Refused("a spectator gives no orders")
        return self.viewer

    @cached_property
    def audiences(self) -> tuple[str, ...]:
        return AUDIENCES if self.match.revealed else tuple({"all": 0, self.viewer: 0})

    @cached_property
    def briefing(self) -> Briefing:
        return brief(self._table, self.viewer)

    @cached_property
    def view(self) -> Any:
        return self._table.view(self.viewer)

    @cached_property
    def board(self) -> Board:
        return self.match.rules.board(self.view)

    @property
    def question(self) -> AnyQuestion | None:
        return None if self.viewer == "all" else self._table.awaited.get(self.viewer)

    @property
    def corrections(self) -> dict[Side, Pack]:
        """Return the pack under which each side has agreed to go on. Spectators are not told."""
        queues = self._table.queues if self.viewer != "all" and self.match.status == Match.Status.RUNNING else {}
        packs = {}
        for side in (side for side, queue in queues.items() if queue.correction):
            with suppress(Refused):  # it has been declined
                packs[side] = self._table.find_pack(queues[side].correction)
        return packs

    def _computed(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Call a slow function of the table and the side, outside any transaction that the caller has open."""
        table, side = self._table, self._side
        return outside_transaction(
            (compute, self.match.pk, table.save(), side, arguments), lambda: compute(table, side, *arguments)
        )

    def staff_draft(self) -> list[str]:
        """Return the staff's draft for the open question. It is stored, so that `accept` means the lines shown."""
        if self.question is None or not self.match.offers_drafts:
            return []
        if not (lines := self.offered_draft()):
            lines = self._computed(explained_draft)
            self._store.put(f"offer {self.viewer}", (self.match.steps, lines))
        return lines

    def offered_draft(self) -> list[str]:
        """Return the staff's draft for the open question, if one has been made."""
        kept = self._store.get(f"offer {self.viewer}", tuple[int, list[str]])
        return kept[1] if kept and kept[0] == self.match.steps else []

    def script(self, text: str) -> str:
        """Return the text with any `accept` replaced by the draft's lines."""
        if "accept" not in text.lower():
            return text
        return self._computed(expand_accept, text, tuple(self.staff_draft()))

    def preview(self, text: str) -> Preview:
        """Show what the orders would do. Raises `Refused` just as sending them would."""
        return self._computed(preview, self.script(text))

    def sketch(self, text: str) -> DraftPreview:
        """Return the position after these drafted lines, and what could be added to them."""
        return DraftPreview(self._table, self._side, text, self.script)

    def saved_draft(self) -> str:
        """Return the orders that the player saved for the open question without sending them."""
        kept = self.kept_draft()
        return kept.text if kept.answers(self.match.steps) else ""

    def kept_draft(self) -> drafts.Draft:
        """Read the side's draft, whichever question it was written for, with the texts that were set aside."""
        return drafts.read(self.match, self._side)

    def replaceable_lines(self) -> list[str]:
        """List the side's sealed lines, and those that it has left for coming phases."""
        return drafts.replaceable_lines(self._table, self._side)

    def notes(self) -> str:
        return self._store.get(f"notes {self._side}", str) or ""

    def signing(self) -> Signing:
        table, ledger = self._table, msgspec.convert(self.match.ledger, Ledger)
        party = ledger.parties.get(self._side)
        owed = party.links_given + 1 if party and owes_link(table, ledger, self._side) else None
        return Signing(party.key if party else None, ledger.head, owed)

    def _openings(self, after: int, to: int | None) -> list[tuple[int, dict[str, dict[str, Any]]]]:
        opened = self._store.openings(after, self.match.steps if to is None else to)
        return [(step, {audience: each[audience] for audience in self.audiences}) for step, each in opened]

    def events(self, after: int = 0, to: int | None = None) -> list[SeenEvent]:
        """List the events that the viewer saw in those steps or, once the match's secrets are public, all of them."""
        game = self.match.rules
        seen = []
        for step, openings in self._openings(after, to):
            reports = {who: msgspec.json.decode(opening["report"]) for who, opening in openings.items()}
            audiences = {id(stored): who for who, report in reports.items() for stored in report}
            told = [
                SeenEvent(step, game.event(stored), "@" in stored, audiences[id(stored)])
                for stored in interleave(*reports.values())
                if stored["is"] != Checkpointed.__name__
            ]
            seen += [told[index] for index in causes_first([each.event for each in told])]
        return seen

    def rolls(self, after: int = 0, to: int | None = None) -> list[Rolled]:
        rolls = self._store.rolls(after, self.match.steps if to is None else to)
        return [roll for roll in rolls if roll.audience in self.audiences]

    def as_read(self, roll: Rolled) -> Rolled:
        """Return a roll with the value that the game reads. The record has the 0 of a ten-sided die as face 10."""
        return roll._replace(value=0) if roll.faces == roll.value == 10 and self.match.rules.d10_from_zero else roll

    def scene_after(self, step: int) -> Scene:
        """Return the scene stored at that step. Once the secrets are public, a spectator sees each side's own."""
        ciphertext = self.match.entries.only("scenes", "match_id").get(step=step).scenes
        assert ciphertext is not None
        stored = msgspec.json.decode(
            self._store.vault.decrypt(f"scenes {step}", ciphertext), type=dict[str, msgspec.Raw]
        )
        scene = msgspec.json.decode(stored[self.viewer], type=Scene)
        if self.viewer == "all" and self.match.revealed:
            scenes = {side: msgspec.json.decode(stored[side], type=Scene) for side in SIDES}
            scene.pieces = [piece for side in SIDES for piece in scenes[side].pieces if piece.side == side]
            scene.markers = scenes["a"].markers + [m for m in scenes["b"].markers if m not in scenes["a"].markers]
        return scene

    def export(self, view: exports.View | None = None) -> bytes:
        """Return the public, the side's or the full record; by default the fullest that the viewer may have."""
        own: exports.View = "public" if self.viewer == "all" else self.viewer
        allowed: list[exports.View] = ["public", own]
        if self.match.revealed:
            allowed += ["a", "b", "full"]
        if view not in (None, *allowed):
            raise Refused("that view of the record is given out only when the match is over")
        return exports.export(self._store.entries(), view or allowed[-1])

    def gzipped_export(self, view: exports.View | None = None) -> bytes:
        return gzip.compress(self.export(view), 6, mtime=0)
