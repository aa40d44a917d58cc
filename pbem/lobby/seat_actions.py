"""Declare what a player does in a match besides giving orders: chat, notes, keys, and going on after a fault."""

import hashlib
from typing import Annotated, Any

from msgspec import Meta

from pbem.accounts.models import Player
from pbem.actions import SEAT, Outcome, PlayerAction
from pbem.lobby.actions import Hash
from pbem.mailbox.delays import why_no_mail
from pbem.matches import chat, referee
from pbem.matches.models import Seat
from pbem.matches.window import Window

_Step = Annotated[int, Meta(ge=0, le=10**9, description="Go on after this step. By default the latest.")]


def notes_digest(notes: str) -> str:
    return hashlib.sha256(notes.encode()).hexdigest()


class Say(PlayerAction, tag="say"):
    """Send a line to your opponent, with their next report."""

    about = SEAT
    mail_usage, mail_pattern, mail_keeps_case, mail_answer = "say WORDS", "(?P<text>.+)", True, "unless-receipt"
    text: Annotated[str, Meta(min_length=1, max_length=chat.MOST_SAID)]

    def do(self, seat: Seat, player: Player) -> Outcome:
        said = chat.say(seat, self.text)
        opponent = seat.opposite().player
        if opponent and (why := why_no_mail(opponent)):
            return Outcome(f'{opponent} {why}, so this is only on the match\'s page: "{said.text}"', said)
        return Outcome(f'Your opponent will be told: "{said.text}"', said)


class SaveNotes(PlayerAction, tag="save-notes"):
    """Replace your private notes on the match."""

    about = SEAT
    doors = ("web", "api")
    text: Annotated[str, Meta(max_length=chat.MOST_NOTED)]
    seen: Annotated[str, Meta(description="The SHA-256 of the notes as you read them. Lines added since stay.")] = ""

    def do(self, seat: Seat, player: Player) -> str:
        stored, written = Window.of(seat).notes(), set(self.text.splitlines())
        changed = self.seen not in ("", notes_digest(stored))
        missing = [line for line in stored.splitlines() if line.strip() and line not in written] if changed else []
        chat.save_notes(seat, "\n".join([self.text, *missing]))
        more = " They had been changed elsewhere, so the lines that this page lacked are at the end." if missing else ""
        return f"Your notes are saved.{more}"


class Rekey(PlayerAction, tag="rekey"):
    """Set your side's key or take it away. It is recorded, both players are told, and your chain ends."""

    about = SEAT
    doors = ("web", "api")
    key: Annotated[Hash | None, Meta(description="Null makes your orders receipted, and no longer signed.")]

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        return {"key": typed.get("key") or None}

    def do(self, seat: Seat, player: Player) -> Outcome:
        referee.rekey(seat, self.key)
        return Outcome(f"Your orders are now {'signed' if self.key else 'receipted, and not signed'}.", seat)


class ConfirmReceipt(PlayerAction, tag="receipt"):
    """Show that a frozen match has lost nothing, or that it has."""

    about = SEAT
    doors = ("web", "api")
    receipt: Annotated[str, Meta(max_length=1000, description="The latest that you hold from before the restore.")]

    def do(self, seat: Seat, player: Player) -> Outcome:
        return Outcome(referee.confirm_receipt(seat, self.receipt), seat)


class ContinueMatch(PlayerAction, tag="continue"):
    """Ask to go on with fresh dice, in a match that a fault has halted or a restore has ended."""

    about = SEAT
    mail_usage, mail_pattern = "continue [from STEP]", "(?:from (?:step )?(?P<step>[0-9]{1,6}))?"
    step: _Step | None = None

    def do(self, seat: Seat, player: Player) -> Outcome:
        if new := referee.propose_continuation(seat, self.step):
            return Outcome("You are both agreed, and invited to the new match.", new, f"/matches/{new.id}/")
        return Outcome("You have asked to go on. The new match begins when your opponent asks too.")


class AbandonMatch(PlayerAction, tag="abandon"):
    """Give up a match that a restore has ended, so that both sides get its full record."""

    about, mail_answer, asks_by_mail = SEAT, "never", False
    confirmation = "The match can then never go on, and both sides see all its secrets."

    def do(self, seat: Seat, player: Player) -> Outcome:
        referee.abandon(seat)
        return Outcome("The match is abandoned, and its full record is open.", seat)
