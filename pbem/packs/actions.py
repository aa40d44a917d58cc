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
from pbem.matches import outbox, referee
from pbem.matches.models import Notice, Seat
from pbem.matches.store import Store, stored_pack
from pbem.packs import corrections, history, library, report_notes, scans
from pbem.packs.models import OwnPack, Version
from pbem.reports.report import Remark

PACK = Subject("pack", find=lambda player, key: get_object_or_404(OwnPack, pk=key, owner=player))


class CreatePack(PlayerAction, tag="create-pack"):
    """Make a copy of a game's shipped pack, which you can then change."""

    doors = ("web",)
    game: str
    name: str = ""

    def do(self, subject: Player, player: Player) -> Outcome:
        return Outcome("", page=library.create(player, find_game(self.game[:64]), self.name).get_absolute_url())


class DeletePack(PlayerAction, tag="delete-pack"):
    """Delete the pack, its history and its scan."""

    about, doors = PACK, ("web",)

    def do(self, own: OwnPack, player: Player) -> Outcome:
        library.delete(own)
        said = "The pack and its scan are deleted. Matches that use the pack keep their copy of both."
        return Outcome(said, page=reverse("packs:index"))


class _OnVersion(PlayerAction):
    about, doors = PACK, ("web",)
    version: Annotated[int, Meta(ge=1, le=2**62)]

    def find(self, own: OwnPack) -> Version:
        found = own.versions.filter(pk=self.version).first()
        if found is None:
            raise Refused("The pack has no such version")
        return found


class RestoreVersion(_OnVersion, tag="restore-version"):
    """Go back to an earlier version of the pack. The later ones stay in its history."""

    def do(self, own: OwnPack, player: Player) -> str:
        version = self.find(own)
        library.restore(own, version, f'Went back to "{version.what}"')
        return "The pack is as it was then."


class UndoChange(_OnVersion, tag="undo-change"):
    """Undo the pack's last change. `version` is its latest, so that no change is undone unseen."""

    def do(self, own: OwnPack, player: Player) -> str:
        latest, earlier = self.find(own), history.undone_to(own)
        if earlier is None or latest != own.versions.first():
            raise Refused("The pack has been changed since, or has nothing to undo")
        undone = (latest.undoes_to or latest).what
        library.restore(own, earlier, f'Undid "{undone}"', undoing=True)
        return f"Undone: {undone}."


class UseFilesAsUploaded(_OnVersion, tag="use-files-as-uploaded"):
    """Let each file of the last upload take the place of its whole table."""

    def do(self, own: OwnPack, player: Player) -> str:
        latest = self.find(own)
        if latest.as_uploaded_id is None or latest != own.versions.first():
            raise Refused("The pack has been changed since. Upload the files again")
        library.save(own, stored_pack(latest.as_uploaded_id), "Replaced whole tables by the uploaded files")
        return "The tables are now exactly as in your files."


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


class StartCorrection(PlayerAction, tag="start-correction"):
    """Make a pack of your own from the match's, to correct it and then propose it."""

    about, doors = SEAT, ("web",)

    def do(self, seat: Seat, player: Player) -> Outcome:
        match = seat.match
        untouched = player.packs.filter(copied_from=match.pk, stored=match.pack_id).first()
        name = f"Correction of {match.title}"[: library.LONGEST_NAME]
        return Outcome("", page=(untouched or library.create(player, match.rules, name, match)).get_absolute_url())


class ProposeCorrection(_InMatch, tag="propose-correction"):
    """Propose the changes that you have made in one of your own packs. The match's other values stay."""

    pack: str
    consent: Annotated[str, Meta(description="From a preview. If the correction is no longer that, it is refused.")] = (
        ""
    )

    def do_through(self, door: Door, seat: Seat, player: Player) -> str:
        match, opponent, own = seat.match, seat.opposite(), library.own_pack(player, self.pack, seat.match.game)
        pack = corrections.with_changes_of(own, match, report_notes.packs_played(seat))
        if self.consent not in ("", corrections.consent(pack)):
            raise Refused("The correction is no longer the one that you saw. Review it again")
        before, is_new = Store(match).pack, pack.hash not in corrections.proposed(match)
        line = corrections.propose(seat, pack, own.stored_id)
        if opponent.player == player and not (seat.public_key or opponent.public_key):
            _send(seat, line, door, "")
            return _send(opponent, line, door, "You hold both sides, so the pack changes before the next order.")
        if is_new and (standing := report_notes.agreed_packs(seat)[0]) and standing.hash == pack.hash:
            outbox.notify(opponent, Notice.Status.WAITING, Remark(brief=True))  # the order itself would be no news
        said = _send(seat, line, door, "Proposed. Nothing changes unless both agree.")
        if is_new:
            report_notes.mail_long_list(opponent, before, pack)
        return said


class AgreeToCorrection(_InMatch, tag="agree-to-correction"):
    """Agree to your opponent's correction of the pack. `consent` is the order that came with the proposal."""

    consent: str

    def do_through(self, door: Door, seat: Seat, player: Player) -> str:
        proposal = report_notes.open_proposal(seat)
        if proposal is None or corrections.consent(proposal) != self.consent:
            raise Refused("That proposal is no longer open")
        return _send(seat, self.consent, door, "Agreed. The pack changes before the next order.")


class DeclineCorrection(PlayerAction, tag="decline-correction"):
    """Turn down your opponent's correction of the pack."""

    about = SEAT
    mail_usage = "decline-correction"
    consent: Annotated[str, Meta(description="The order that came with the proposal, to decline no other.")] = ""

    def do(self, seat: Seat, player: Player) -> str:
        proposal = report_notes.open_proposal(seat)
        if proposal is None or self.consent not in ("", corrections.consent(proposal)):
            raise Refused("That proposal is no longer open")
        corrections.decline(seat, proposal)
        return "Declined. Your opponent is told, and the pack stays as it is."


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
