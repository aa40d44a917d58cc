"""Creates, changes, compares and deletes the packs that a player keeps."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from games.kit.contract import AnyGame
from games.kit.errors import Refused
from games.kit.pack_cache import PackCache
from games.kit.pack_io.archives import zipped
from games.kit.pack_io.cells import tidy
from games.kit.pack_io.differences import Difference, differences
from games.kit.pack_io.export import export_files
from games.kit.packs import Pack
from pbem.accounts.models import Player
from pbem.matches.chat import storable
from pbem.matches.models import Match
from pbem.matches.store import store_pack, stored_pack
from pbem.packs import history
from pbem.packs.models import OwnPack, Scan, Version

MOST_PACKS, LONGEST_NAME = 20, 60
_comparisons: PackCache[list[Difference]] = PackCache()


def choices(owner: Player, game: str | None = None) -> list[tuple[str, str]]:
    packs = OwnPack.objects.filter(owner=owner)
    return [(str(own.pk), own.name) for own in (packs.filter(game=game) if game else packs)]


def own_pack(owner: Player, key: str | int, game: str | None = None) -> OwnPack:
    if str(key) not in dict(choices(owner, game)):
        raise Refused("You have no such pack for this game")
    return OwnPack.objects.get(pk=key)


def pack_for(owner: Player, key: str | int, game: str | None = None) -> Pack:
    return stored_pack(own_pack(owner, key, game).stored_id)


def create(owner: Player, game: AnyGame, name: str, match: Match | None = None) -> OwnPack:
    """Give the player a copy of the shipped pack, or of the pack that a match is played with."""
    if OwnPack.objects.filter(owner=owner).count() >= MOST_PACKS:
        raise Refused(f"You may keep {MOST_PACKS} packs at most. Delete one first")
    name = tidy(storable(name, LONGEST_NAME, "a pack's name")) or f"My {game.title}"[:LONGEST_NAME]
    stored = match.pack_id if match else store_pack(game, game.shipped_pack)
    own = OwnPack.objects.create(
        owner=owner, game=game.name, name=name, stored_id=stored, copied_from=match.pk if match else ""
    )
    history.record(own, history.COPIED_MATCH if match else history.COPIED_SHIPPED)
    return own


@transaction.atomic
def save(own: OwnPack, pack: Pack, what: str, *, notes: Sequence[str] = (), as_uploaded: Pack | None = None) -> Version:
    """Save a new version, which `what` describes. Refuse if the pack has changed since `own` was read."""
    stored = store_pack(own.rules, pack)
    if not OwnPack.objects.filter(pk=own.pk, stored=own.stored_id).update(stored=stored, changed=timezone.now()):
        raise Refused("This pack has just been changed elsewhere. Try again")
    own.stored_id = stored
    return history.record(
        own, what, notes=notes, as_uploaded=store_pack(own.rules, as_uploaded) if as_uploaded else None
    )


@transaction.atomic
def restore(own: OwnPack, version: Version, what: str, *, undoing: bool = False) -> None:
    """Bring back a version's values and scan. The present scan stays if it had none, unless that upload is undone."""
    if version.scan_id or (undoing and version.stored_id == own.stored_id):
        Scan.objects.filter(pack=own).update(pack=None)
        Scan.objects.filter(pk=version.scan_id or 0).update(pack=own)
    saved = save(own, stored_pack(version.stored_id), what)
    if undoing:
        earlier = own.versions.filter(pk=version.undoes_to_id or version.pk).first()
        own.versions.filter(pk=saved.pk).update(undoes_to=earlier)


@transaction.atomic
def delete(own: OwnPack) -> None:
    """Delete the pack and its history. Matches keep the values and the scan that they are played with."""
    hashes = [hash for pair in own.versions.values_list("stored", "as_uploaded") for hash in pair]
    own.delete()
    history.drop_packs(own.rules, [own.stored_id, *hashes])
    history.drop_scans(own.owner_id)


def compared(base: Pack, pack: Pack) -> list[Difference]:
    if base.hash == pack.hash:
        return []
    return _comparisons.get((base.hash, pack.hash), lambda: differences(base, pack), _length)


def _length(found: list[Difference]) -> int:
    return sum(len(text) for each in found for text in each if text)


def from_shipped(match: Match) -> list[Difference]:
    return compared(match.rules.shipped_pack, stored_pack(match.pack_id))


def match_pack_zip(game: AnyGame, hash: str) -> tuple[str, bytes]:
    """Return the name and content of the ZIP file that a replay needs."""
    return f"pack-{hash[:12]}.zip", zipped(export_files(game, stored_pack(hash), whole=True))


def as_zip(game: AnyGame, pack: Pack, *, only_changed: bool = False) -> bytes:
    return zipped(export_files(game, pack, only_changed=only_changed))
