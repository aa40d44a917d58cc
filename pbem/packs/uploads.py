"""Takes uploaded files into a player's pack, without undoing what was done since they were downloaded."""

from collections.abc import Mapping, Sequence

from games.kit.errors import Refused
from games.kit.pack_io.check import is_sound
from games.kit.pack_io.differences import changed_files, differences_in
from games.kit.pack_io.faults import quoted
from games.kit.pack_io.files import check_size, check_totals, files_of, require_pack_files
from games.kit.pack_io.merging import merged
from games.kit.pack_io.uploads import Checked, Upload
from games.kit.packs import Pack
from pbem.matches.store import stored_pack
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
    game, current = game_of(files, own.game), stored_pack(own.stored_id)
    upload = Upload(game, files, current, in_doubt="changed")
    del files  # the history is read next, and needs the room
    check_totals(upload.pack)
    pack = merged(_source(own, upload, current), upload.pack, current)
    checked = upload.checked(pack, current)
    notes = [*_kept(upload.pack, pack), *map(str, checked.notes)][:MOST_NOTES]
    differs = upload.replacing.hash != pack.hash and is_sound(game, upload.replacing)
    changed = changed_files(current, pack)
    what = f"Uploaded changes to {_some(changed)}" if changed else "Uploaded files that changed nothing"
    library.save(own, pack, what, notes=notes, as_uploaded=upload.replacing if differs else None)
    return checked


def _source(own: OwnPack, upload: Upload, current: Pack) -> Pack:
    """Return the pack that the files were made from.

    An export names its version. Any other file is taken to come from the version of its table that is most like it.
    """
    hashes, version = history.hashes(own), upload.manifest.get("version")
    if version in hashes:
        return stored_pack(str(version))
    names = [name for name, rows in upload.pack.files.items() if rows != current.files.get(name)]
    source, nearest, last = dict(current.files), dict[str, int](), dict[str, object]()
    for earlier in map(stored_pack, hashes if names and hashes[1:] else ()):
        for name in (name for name in names if name in earlier.files and earlier.files[name] != last.get(name)):
            rows = last[name] = earlier.files[name]
            distance = sum(1 for _ in differences_in(name, Pack({name: rows}), upload.pack))
            if distance <= nearest.get(name, distance):
                source[name], nearest[name] = rows, distance
    return current if source == current.files else Pack(source)


def _kept(uploaded: Pack, pack: Pack) -> list[str]:
    found = [each for each in library.compared(uploaded, pack) if each.column != "provenance"]
    if not found:
        return []
    kept = _some(found, "; ")
    return [f"The pack was changed after these files were made, and those changes are kept: {kept}"]


def _some(items: Sequence[object], between: str = ", ") -> str:
    more = len(items) - _MOST_NAMED
    return between.join(map(str, items[:_MOST_NAMED])) + (f" and {more:,} more" if more > 0 else "")
