"""Declares what a player can do with their packs, and with the pack of a match."""

from typing import Annotated, Literal

from django.shortcuts import get_object_or_404
from django.urls import reverse
from msgspec import Meta

from games.kit.catalogue import find_game
from games.kit.errors import Refused
from games.kit.language.statements import Correction
from pbem.accounts.models import Player
from pbem.actions import SEAT, Door, Outcome, PlayerAction, Subject
from pbem.matches import referee
from pbem.matches.models import Seat
from pbem.matches.store import Store
from pbem.packs import corrections, library, report_notes, scans
from pbem.packs.models import OwnPack

PACK = Subject("pack", find=lambda player, key: get_object_or_404(OwnPack, pk=key, owner=player))


class CreatePack(PlayerAction, tag="create-pack"):
    """Make a copy of a game's shipped pack, which you can then change."""

    doors = ("web",)
    game: str
    name: str = ""

    def do(self, subject: Player, player: Player) -> Outcome:
        return Outcome("", page=library.create(player, find_game(self.game[:64]), self.name).get_absolute_url())


class DeletePack(PlayerAction, tag="delete-pack"):
    """Delete the pack and its scan."""

    about, doors = PACK, ("web",)

    def do(self, own: OwnPack, player: Player) -> Outcome:
        library.delete(own)
        said = "The pack and its scan are deleted. Matches that use the pack keep their copy of it."
        return Outcome(said, page=reverse("packs:index"))


class RemoveScan(PlayerAction, tag="remove-scan"):
    """Remove the pack's scan."""

    about, doors = PACK, ("web",)

    def do(self, own: OwnPack, player: Player) -> str:
        scans.remove(own)
        return "The scan is removed. Matches that are played on it keep it, and Undo brings it back."


class _InMatch(PlayerAction):
    about, doors = SEAT, ("web", "api")  # a mail has the order "correction"


def _send(seat: Seat, line: str, door: Door, done: str) -> str:
    """Send an order and return `done`. A player who signs their orders is told to send it themselves."""
    if seat.public_key:
        return f"Your orders are signed, so send this line with them: {line}"
    referee.submit(seat, line, door=door)
    return done


class ProposeCorrection(_InMatch, tag="propose-correction"):
    """Propose to go on with one of your own packs."""

    pack: str

    def do_through(self, door: Door, seat: Seat, player: Player) -> str:
        pack = library.pack_for(player, self.pack, seat.match.game)
        before, is_new = Store(seat.match).pack, pack.hash not in corrections.proposed(seat.match)
        said = _send(seat, corrections.propose(seat, pack), door, "Proposed. Nothing changes unless both agree.")
        if is_new:
            report_notes.mail_long_list(seat.opposite(), before, pack)
        return said


class AgreeToCorrection(_InMatch, tag="agree-to-correction"):
    """Agree to your opponent's correction of the pack. `consent` is the order that came with the proposal."""

    consent: str

    def do_through(self, door: Door, seat: Seat, player: Player) -> str:
        proposal = report_notes.open_proposal(seat)
        if proposal is None or corrections.consent(proposal) != self.consent:
            raise Refused("That proposal is no longer open")
        return _send(seat, self.consent, door, "Agreed. The pack changes before the next order.")


class WithdrawConsent(_InMatch, tag="withdraw-consent"):
    """Withdraw your consent to a correction of the pack."""

    def do_through(self, door: Door, seat: Seat, player: Player) -> str:
        return _send(seat, str(Correction("")), door, "Your consent is withdrawn.")


class ChooseScan(_InMatch, tag="choose-scan"):
    """Choose the map that you see: the scan of your `pack`, a scan that is `offered`, or else the drawn map."""

    pack: Annotated[str, Meta(description="The id of one of your packs. Your opponent is offered its scan too.")] = ""
    offered: Literal["", "mine", "theirs"] = ""

    def do(self, seat: Seat, player: Player) -> str:
        if self.pack:
            if not scans.fitted_scans(player, seat.match.game).filter(pack=library.own_pack(player, self.pack)):
                raise Refused("That pack has no scan that is fitted to this game's grid")
            scans.play_on(seat.match, player, self.pack)
        elif self.offered:
            owners = scans.offered_in(seat.match).values_list("owner", flat=True)
            owner = next((each for each in owners if (each == player.pk) == (self.offered == "mine")), None)
            if owner is None:
                raise Refused("The match has no such scan")
            scans.choose(seat.match, player, owner)
        else:
            scans.choose(seat.match, player, None)
        return f"You now see {'the scan' if self.pack or self.offered else 'the drawn map'}."
