"""Stores the scan of a printed map with a pack, fits it to the grid, and shows it in a match."""

import hashlib
from collections.abc import Sequence
from typing import IO

from django.db.models import F, Q, QuerySet

from games.kit.board import Board
from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.matches.models import Match
from pbem.matches.store import stored_pack
from pbem.packs.fitting import Landmark, Matrix, fit
from pbem.packs.images import map_image
from pbem.packs.library import own_pack
from pbem.packs.models import OwnPack, Scan, ScanInUse


def _scans() -> QuerySet[Scan]:
    """Select scans without their pictures, which are fetched only when used."""
    return Scan.objects.defer("image")


def scan_of(own: OwnPack) -> Scan | None:
    return _scans().filter(pack=own).first()


def scan_for(match: Match) -> Scan | None:
    """Return the scan that a match is played on. Show it to the players alone."""
    held = _scans().filter(uses__match=match, pack__owner__seats__match=match, matrix__isnull=False)
    return held.first()


def visible_to(player: Player) -> QuerySet[Scan]:
    shared = ScanInUse.objects.filter(match__seats__player=player).filter(match__seats__player=F("scan__pack__owner"))
    return _scans().filter(Q(pack__owner=player) | Q(pk__in=shared.values("scan")))


def fitted_scans(owner: Player, game: str) -> QuerySet[Scan]:
    return _scans().filter(pack__owner=owner, pack__game=game, matrix__isnull=False).select_related("pack")


def keep_scan(own: OwnPack, upload: bytes | IO[bytes], board: str = "") -> str:
    """Take a picture or a VASSAL module, in place of any scan before it. Gives anything worth telling its owner."""
    image = map_image(upload, board)
    key = hashlib.sha256(image.jpeg).hexdigest()[:16]
    fields = {"image": image.jpeg, "key": key, "width": image.width, "height": image.height, "matrix": None}
    Scan.objects.update_or_create(pack=own, defaults=fields)
    return image.remark


def fit_scan(own: OwnPack, landmarks: Sequence[Landmark]) -> Matrix:
    matrix = fit(Board.from_pack(stored_pack(own.stored_id)).grid, landmarks)
    if not Scan.objects.filter(pack=own).update(matrix=matrix):
        raise Refused("This pack has no scan")
    return matrix


def play_on(match: Match, owner: Player, key: str | int) -> None:
    """Show both players the scan of one of the owner's packs, if it has one. No rule reads a scan."""
    if scan := scan_of(own_pack(owner, key, match.game)):
        ScanInUse.objects.update_or_create(match=match, defaults={"scan": scan})


def play_on_drawn_map(match: Match) -> None:
    ScanInUse.objects.filter(match=match).delete()
