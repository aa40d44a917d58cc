"""Records each version of a player's pack and its scan, so that any change can be undone."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.db import IntegrityError, transaction

from games.kit.contract import AnyGame
from pbem.matches.models import StoredPack
from pbem.packs.models import OwnPack, Scan, Version

MOST_VERSIONS, MOST_EARLIER_SCANS = 100, 3
COPIED_SHIPPED, COPIED_MATCH = "Copied the shipped pack", "Copied a match's pack"


def record(own: OwnPack, what: str, *, notes: Sequence[str] = (), as_uploaded: str | None = None) -> Version:
    """Add the pack as it now stands to its history. The first version and the latest ones are kept."""
    scan = Scan.objects.filter(pack=own).values_list("pk", flat=True).first()
    version = own.versions.create(
        stored_id=own.stored_id, scan_id=scan, what=what[:200], notes=list(notes), as_uploaded_id=as_uploaded
    )
    surplus = own.versions.filter(pk__in=list(own.versions.values_list("pk", flat=True))[MOST_VERSIONS - 1 : -1])
    hashes = [hash for pair in surplus.values_list("stored", "as_uploaded") for hash in pair]
    surplus.delete()
    drop_packs(own.rules, hashes)
    earlier = own.versions.filter(scan__isnull=False, scan__pack=None).values_list("scan", flat=True)
    own.versions.filter(scan__in=list(dict.fromkeys(earlier))[MOST_EARLIER_SCANS:]).update(scan=None)
    drop_scans(own.owner_id)
    return version


def hashes(own: OwnPack) -> list[str]:
    """List the hashes that the pack has had, the latest first."""
    return list(dict.fromkeys(own.versions.values_list("stored", flat=True)))


def start_of(own: OwnPack) -> str | None:
    """Return the hash of the pack that this one began as a copy of. Release 1.0 did not record it."""
    return own.versions.filter(what__in=(COPIED_SHIPPED, COPIED_MATCH)).values_list("stored", flat=True).last()


def undone_to(own: OwnPack) -> Version | None:
    """Return the version that an undo would bring back. Each further undo goes one change further back."""
    latest = own.versions.first()
    return latest and own.versions.filter(pk__lt=latest.undoes_to_id or latest.pk).first()


def drop_packs(game: AnyGame, hashes: Iterable[str | None]) -> None:
    """Delete each stored pack, unless some row still refers to it."""
    for hash in set(hashes) - {None, game.shipped_pack.hash}:
        with suppress(IntegrityError), transaction.atomic():
            StoredPack.objects.filter(hash=hash).only("hash").delete()


def drop_scans(owner: int) -> None:
    """Delete the player's scans that no pack, version or match holds."""
    Scan.objects.filter(owner=owner, pack=None, versions=None, uses=None).only("pk").delete()
