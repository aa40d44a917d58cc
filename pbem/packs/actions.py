"""Declares what a player can do with their packs, and with the pack of a match."""

from django.shortcuts import get_object_or_404
from django.urls import reverse

from games.kit.catalogue import find_game
from games.kit.errors import Refused
from games.kit.language.statements import Correction
from pbem.accounts.models import Player
from pbem.actions import SEAT, Door, Outcome, PlayerAction, Subject
from pbem.matches import referee
from pbem.matches.models import Seat
from pbem.matches.store import Store
from pbem.packs import corrections, library, report_notes, scans
from pbem.packs.models import OwnPack, Scan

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
        Scan.objects.filter(pack=own).delete()
        return ""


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
    """Show both players the scan of one of your packs or, with no pack, the drawn map."""

    pack: str = ""

    def do(self, seat: Seat, player: Player) -> str:
        if self.pack:
            scans.play_on(seat.match, player, self.pack)
        else:
            scans.play_on_drawn_map(seat.match)
        return ""
