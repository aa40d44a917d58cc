"""Creates, changes, compares and deletes the packs that a player keeps."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from django.db import IntegrityError, transaction
from django.utils import timezone

from games.kit.contract import AnyGame
from games.kit.errors import Refused
from games.kit.pack_io.archives import zipped
from games.kit.pack_io.cells import tidy
from games.kit.pack_io.check import Checked, check_files
from games.kit.pack_io.differences import Difference, differences
from games.kit.pack_io.export import export_files
from games.kit.pack_io.faults import quoted
from games.kit.pack_io.files import check_size, files_of, require_pack_files
from games.kit.packs import Pack
from pbem.accounts.models import Player
from pbem.matches.chat import storable
from pbem.matches.models import Match, StoredPack
from pbem.matches.store import store_pack, stored_pack
from pbem.packs.manifests import game_of
from pbem.packs.models import OwnPack

MOST_PACKS, LONGEST_NAME = 20, 60


def choices(owner: Player, game: str | None = None) -> list[tuple[str, str]]:
    packs = OwnPack.objects.filter(owner=owner)
    return [(str(own.pk), own.name) for own in (packs.filter(game=game) if game else packs)]


def own_pack(owner: Player, key: str | int, game: str | None = None) -> OwnPack:
    if str(key) not in dict(choices(owner, game)):
        raise Refused("You have no such pack for this game")
    return OwnPack.objects.get(pk=key)


def pack_for(owner: Player, key: str | int, game: str | None = None) -> Pack:
    return stored_pack(own_pack(owner, key, game).stored_id)


def create(owner: Player, game: AnyGame, name: str) -> OwnPack:
    """Give the player a copy of the shipped pack."""
    if OwnPack.objects.filter(owner=owner).count() >= MOST_PACKS:
        raise Refused(f"You may keep {MOST_PACKS} packs at most. Delete one first")
    name = tidy(storable(name, LONGEST_NAME, "a pack's name")) or f"My {game.title}"[:LONGEST_NAME]
    return OwnPack.objects.create(owner=owner, game=game.name, name=name, stored_id=store_pack(game, game.shipped_pack))


def unpacked(uploads: list[tuple[str, bytes]]) -> dict[str, bytes]:
    """Return the uploaded files by name, with each ZIP replaced by its contents."""
    files: dict[str, bytes] = {}
    for upload in uploads:
        more = files_of(*upload)
        if twice := sorted(files.keys() & more.keys()):
            raise Refused(f"There are two files called {quoted(twice[0])}")
        files |= more
        check_size(len(files), sum(map(len, files.values())))
    return files


def upload(own: OwnPack, files: Mapping[str, bytes]) -> Checked:
    """Lay files over the pack. With any fault, nothing changes."""
    require_pack_files(files)
    checked = check_files(game_of(files, own.game), files, stored_pack(own.stored_id))
    replace(own, checked.pack)
    return checked


def replace(own: OwnPack, pack: Pack) -> None:
    """Save a new version. Refuse if the pack has changed since `own` was read, so that no save is lost unnoticed."""
    before = own.stored_id
    with transaction.atomic():
        own.stored_id = store_pack(own.rules, pack)
        same = OwnPack.objects.filter(pk=own.pk, stored=before)
        if not same.update(stored=own.stored_id, changed=timezone.now()):
            raise Refused("This pack has just been changed elsewhere. Open it again")
    _drop_if_unused(own.rules, before)


def delete(own: OwnPack) -> None:
    own.delete()
    _drop_if_unused(own.rules, own.stored_id)


def _drop_if_unused(game: AnyGame, hash: str) -> None:
    """Delete a stored pack, unless some row still refers to it."""
    if hash != game.shipped_pack.hash:
        with suppress(IntegrityError), transaction.atomic():
            StoredPack.objects.filter(hash=hash).only("hash").delete()


@lru_cache(maxsize=16)
def compared(base: Pack, pack: Pack) -> list[Difference]:
    return [] if base.hash == pack.hash else differences(base, pack)


def from_shipped(match: Match) -> list[Difference]:
    return compared(match.rules.shipped_pack, stored_pack(match.pack_id))


def match_pack_zip(game: AnyGame, hash: str) -> tuple[str, bytes]:
    """Return the name and content of the ZIP file that a replay needs."""
    return f"pack-{hash[:12]}.zip", zipped(export_files(game, stored_pack(hash), whole=True))


def as_zip(game: AnyGame, pack: Pack, *, only_changed: bool = False) -> bytes:
    return zipped(export_files(game, pack, only_changed=only_changed))
