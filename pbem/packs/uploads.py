"""Takes uploaded files into a player's pack, without undoing what was done since they were downloaded."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import islice
from operator import itemgetter

import msgspec

from games.kit.errors import Refused
from games.kit.pack_io.check import is_sound
from games.kit.pack_io.differences import changed_files, differences_in
from games.kit.pack_io.faults import quoted
from games.kit.pack_io.files import check_size, check_totals, files_of, require_pack_files
from games.kit.pack_io.merging import merged
from games.kit.pack_io.uploads import Checked, Upload
from games.kit.packs import Pack
from pbem.matches.store import stored_files
from pbem.packs import history, library
from pbem.packs.manifests import game_of
from pbem.packs.models import OwnPack

MOST_NOTES, _MOST_NAMED = 20, 3


def unpacked(uploads: list[tuple[str, bytes]]) -> dict[str, bytes]:
    """Return the uploaded files by name, with each ZIP or workbook replaced by its contents."""
    files: dict[str, bytes] = {}
    for upload in uploads:
        more = files_of(*upload)
        if twice := sorted(files.keys() & more.keys()):
            raise Refused(f"There are two files called {quoted(twice[0])}")
        files |= more
        check_size(len(files), sum(map(len, files.values())))
    return files


def take(own: OwnPack, files: Mapping[str, bytes]) -> Checked:
    """Save what the files change. With any fault, nothing is saved.

    Where they could mean more, nothing is undone or taken out, and the history offers the files as they stand.
    """
    require_pack_files(files)
    game, current = game_of(files, own.game), Pack(stored_files(own.stored_id))
    upload = Upload(game, files, current, in_doubt="changed")
    del files  # the history is read next, and needs the room
    check_totals(upload.pack)
    pack = merged(_source(own, upload, current), upload.pack, current)
    checked = upload.checked(pack, current)
    notes = [*_kept(upload.pack, pack), *map(str, checked.notes)][:MOST_NOTES]
    differs = upload.replacing.hash != pack.hash and is_sound(game, upload.replacing)
    changed = changed_files(current, pack)
    what = f"Uploaded changes to {_some(changed, len(changed))}" if changed else "Uploaded files that changed nothing"
    library.save(own, pack, what, notes=notes, as_uploaded=upload.replacing if differs else None)
    return checked


def _source(own: OwnPack, upload: Upload, current: Pack) -> Pack:
    """Return the pack that the files were made from.

    An export names its version. Any other file is taken to come from the version of its table that is most like it.
    """
    hashes, version = history.hashes(own), upload.manifest.get("version")
    if version in hashes:
        return current if version == own.stored_id else Pack(stored_files(str(version)))
    names = [name for name, rows in upload.pack.files.items() if hashes[1:] and rows != current.files.get(name)]
    nearest: dict[str, tuple[int, str]] = {}
    distances: dict[tuple[str, bytes], int] = {}
    for hash in hashes if names else ():
        for name, distance in _distances(hash, names, upload.pack, distances).items():
            if name not in nearest or distance <= nearest[name][0]:
                nearest[name] = distance, hash
    source = dict(current.files)
    for hash in {hash for _, hash in nearest.values()} - {own.stored_id}:
        source |= stored_files(hash, [name for name in nearest if nearest[name][1] == hash])
    return current if source == current.files else Pack(source)


def _distances(hash: str, names: list[str], uploaded: Pack, known: dict[tuple[str, bytes], int]) -> dict[str, int]:
    """Count the differences of each named file from a version's, which is then let go. `known` has them by digest."""
    earlier, found = Pack(stored_files(hash, names)), {}
    for name, rows in earlier.files.items():
        key = name, hashlib.sha256(msgspec.json.encode(rows)).digest()
        if key not in known:
            known[key] = sum(1 for _ in differences_in(name, earlier, uploaded))
        found[name] = known[key]
    return found


def _kept(uploaded: Pack, pack: Pack) -> list[str]:
    """Note what the pack has besides the upload. The differences can be very many, so only the first are held."""
    files = []
    for name in sorted(uploaded.files.keys() | pack.files.keys()):
        found = (each for each in differences_in(name, uploaded, pack) if each.column != "provenance")
        first = list(islice(found, _MOST_NAMED))
        files.append((len(first) + sum(1 for _ in found), first))
    named = [each for _, first in sorted(files, key=itemgetter(0)) for each in first]
    if not named:
        return []
    kept = _some(named, sum(count for count, _ in files), "; ")
    return [f"The pack was changed after these files were made, and those changes are kept: {kept}"]


def _some(items: Sequence[object], count: int, between: str = ", ") -> str:
    more = count - _MOST_NAMED
    return between.join(map(str, items[:_MOST_NAMED])) + (f" and {more:,} more" if more > 0 else "")
