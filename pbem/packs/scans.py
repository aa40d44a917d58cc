"""Stores the scan of a printed map with a pack, fits it to the grid, and shows it in a match."""

import gc
import hashlib
from collections.abc import Mapping, Sequence
from typing import IO

from django.db import transaction
from django.db.models import F, Q, QuerySet

from games.kit.board import Board
from games.kit.errors import Refused
from games.kit.grid import Grid
from pbem.accounts.models import Player
from pbem.matches.models import Match
from pbem.matches.store import stored_pack
from pbem.packs import counter_pictures, history
from pbem.packs.fitting import Fit, Landmark, fit
from pbem.packs.hex_looks import looks
from pbem.packs.library import own_pack
from pbem.packs.models import MapChoice, OwnPack, Scan, ScanInUse
from pbem.packs.scan_uploads import read_scan
from pbem.packs.terrain_proposals import Proposal, propose


def _scans() -> QuerySet[Scan]:
    """Select scans without their pictures, which are fetched only when used."""
    return Scan.objects.defer("image")


def scan_of(own: OwnPack) -> Scan | None:
    return _scans().filter(pack=own).first()


def _lent() -> QuerySet[ScanInUse]:
    """Select the uses of scans whose owners still play."""
    owner = F("scan__owner")
    return ScanInUse.objects.filter(Q(match__seats__player=owner) | Q(lent_in__seats__player=owner))


def offered_in(match: Match) -> QuerySet[Scan]:
    """Select the fitted scans that the match's players may choose among, the first that was offered first."""
    uses = _lent().filter(match=match).values("pk")
    return _scans().filter(uses__in=uses, matrix__isnull=False).order_by("uses__id")


def scan_for(match: Match, side: str = "") -> Scan | None:
    """Return the scan that the side's player has chosen, or else the match's first. Show it to the players alone."""
    if not (offered := list(offered_in(match))):
        return None
    choice = MapChoice.objects.filter(match=match, player__seats__match=match, player__seats__side=side).first()
    return next((scan for scan in offered if choice is None or scan.owner_id == choice.scan_of_id), None)


def visible_to(player: Player) -> QuerySet[Scan]:
    shared = _lent().filter(match__seats__player=player)
    return _scans().filter(Q(owner=player) | Q(pk__in=shared.values("scan")))


def fitted_scans(owner: Player, game: str) -> QuerySet[Scan]:
    return _scans().filter(pack__owner=owner, pack__game=game, matrix__isnull=False).select_related("pack")


def keep_scan(own: OwnPack, upload: bytes | IO[bytes], board: str = "") -> list[str]:
    """Take a picture or a VASSAL module, in place of any scan before it. Return what its owner should be told."""
    image, matrix, counters, remarks = read_scan(upload, _grid(own), board)
    gc.collect()  # what was parsed and decoded may be held in cycles
    key = hashlib.sha256(image.jpeg).hexdigest()[:16]
    scan = Scan(image=image.jpeg, key=key, width=image.width, height=image.height, matrix=matrix)
    with transaction.atomic():
        before = scan_of(own)
        attach(own, scan)
        del scan.image  # the scan and its pack refer to each other, and so would hold the picture long after
        if counters:
            return [*remarks, counter_pictures.keep(own, scan, counters, before)]
        if before:
            counter_pictures.carry_over(before, scan)
    return list(remarks)


def _grid(own: OwnPack) -> Grid:
    return Board.from_pack(stored_pack(own.stored_id)).grid


@transaction.atomic
def attach(own: OwnPack, scan: Scan) -> None:
    """Save a new scan as the pack's. The one before it stays with its matches, and in the pack's history."""
    replaced = Scan.objects.filter(pack=own).update(pack=None)
    scan.owner_id, scan.pack = own.owner_id, own
    scan.save()
    history.record(own, "Replaced the scan" if replaced else "Uploaded a scan")


def remove(own: OwnPack) -> None:
    """Take the scan from the pack. It stays with its matches, and in the pack's history."""
    if Scan.objects.filter(pack=own).update(pack=None):
        history.record(own, "Removed the scan")


def fit_scan(own: OwnPack, landmarks: Sequence[Landmark]) -> Fit:
    found = fit(_grid(own), landmarks)
    if not Scan.objects.filter(pack=own).update(matrix=found.matrix):
        raise Refused("This pack has no scan")
    return found


def propose_terrain(own: OwnPack, examples: Mapping[str, str]) -> list[Proposal]:
    """Propose terrain for the hexes of the pack's scan, from the terrain of these hexes. Nothing is stored."""
    scan = scan_of(own)
    if scan is None or scan.matrix is None:
        raise Refused("This pack has no fitted scan")
    return propose(looks(scan.jpeg, scan.matrix, _grid(own)), examples)


def play_on(match: Match, owner: Player, key: str | int) -> None:
    """Offer both players the scan of one of the owner's packs, in place of the owner's last. No rule reads a scan."""
    if scan := scan_of(own_pack(owner, key, match.game)):
        if not ScanInUse.objects.filter(match=match, scan__owner=owner).update(scan=scan):
            ScanInUse.objects.create(match=match, scan=scan)
        choose(match, owner, owner.pk)


def choose(match: Match, player: Player, scan_of: int | None) -> None:
    """Show this player alone the scan of the player with that id or, with None, the drawn map."""
    MapChoice.objects.update_or_create(match=match, player=player, defaults={"scan_of_id": scan_of})


def carry_over(old: Match, new: Match) -> None:
    """Give a rematch, a sandbox or a continuation the old match's scans, and each player's choice of map."""
    for use in ScanInUse.objects.filter(match=old).order_by("id"):
        lent_in = (use.lent_in_id or old.pk) if new.sandbox or old.sandbox else None
        ScanInUse.objects.create(match=new, scan_id=use.scan_id, lent_in_id=lent_in)
    for choice in MapChoice.objects.filter(match=old):
        MapChoice.objects.create(match=new, player_id=choice.player_id, scan_of_id=choice.scan_of_id)


def on_match_created(match: Match, **signal: object) -> None:
    if match.continues:
        carry_over(match.continues, match)
