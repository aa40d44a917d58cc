"""Makes a checked pack of an owner's files, and says how they were understood."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from games.kit.contract import AnyGame
from games.kit.pack_io.cells import fields_of
from games.kit.pack_io.check import check_pack, is_sound
from games.kit.pack_io.differences import Difference, differences, key_fields
from games.kit.pack_io.faults import BadPack, PackFault, quoted
from games.kit.pack_io.files import PackReader, check_totals, files_in, manifest_of, read_files
from games.kit.pack_io.short_tables import Reading, ShortTable
from games.kit.packs import Pack, Row


class Checked(NamedTuple):
    pack: Pack
    shipped: Pack
    notes: list[PackFault]
    """What was passed over, assumed or doubtful."""

    @property
    def differences(self) -> list[Difference]:
        """List how the pack differs from the shipped one."""
        return differences(self.shipped, self.pack)


class Upload:
    """Reads files over the shipped pack, or over another, and decides what a file that lacks rows means.

    `replacing` is the pack if every file is a whole table. `pack` is the pack as the files were understood. `rows`
    settles every file's reading. Without it, `in_doubt` settles those that could be meant either way.
    """

    def __init__(
        self,
        game: AnyGame,
        files: Mapping[str, bytes],
        over: Pack | None = None,
        rows: Reading | None = None,
        in_doubt: Reading = "all",
    ) -> None:
        self.game, base, self.manifest = game, over or game.shipped_pack, manifest_of(files)
        self._reader = PackReader(game.pack_schema, base)
        self.pack = self.replacing = self._reader.read(files)
        self.notes = self._reader.notes
        given = {name: table.rows for name, table in self._reader.tables.items() if base.files.get(name)}
        tables = {name: ShortTable(base.files[name], new) for name, new in given.items() if new != base.files[name]}
        short = {name: table for name, table in tables.items() if table.missing}
        readings = {name: rows or self._declared(name, table) for name, table in short.items()}
        if doubtful := [name for name, reading in readings.items() if reading is None]:
            as_tables = _completed(self.replacing, short, readings)
            reading: Reading = "all" if in_doubt == "all" and is_sound(game, as_tables) else "changed"
            readings |= dict.fromkeys(doubtful, reading)
        self.pack = _completed(self.replacing, short, readings)
        for name in (name for name, reading in readings.items() if reading == "changed"):
            kept = f"The table's other {short[name].missing:,} stay as they were"
            self.notes.append(PackFault(name, 0, "", f"this is read as changed rows only. {kept}"))

    def _declared(self, name: str, table: ShortTable) -> Reading | None:
        """Return the reading that the manifest or the rows show. An export without a version is release 1.0's."""
        if self._reader.tables[name].lacked:
            return "changed"
        shortened = self.manifest.get("shortened")
        if self.manifest.get("whole") or (isinstance(shortened, list) and name in shortened):
            return "all"
        return None if self.manifest and "version" not in self.manifest and table.evident != "all" else table.evident

    def checked(self, pack: Pack, over: Pack) -> Checked:
        """Check a pack that was made from the files, and note the rows of `over` that it lacks."""
        check_totals(pack)
        try:
            check_pack(self.game, pack)
        except BadPack as bad:
            faults = [self._as_saved(pack, fault) for fault in bad.faults]
            raise BadPack([*faults, *self._removals(pack, over)]) from None
        doubts = [self._as_saved(pack, note) for note in _repeated_rows(self.game.shipped_pack, pack)]
        notes = [*self._removals(pack, over), *self.notes, *doubts]
        return Checked(pack, self.game.shipped_pack, notes)

    def _removals(self, pack: Pack, over: Pack) -> Iterator[PackFault]:
        for name in self._reader.tables:
            before, after = over.files.get(name, []), pack.files.get(name, [])
            if len(after) < len(before):
                reason = f"this is read as the whole table, which goes from {len(before):,} rows to {len(after):,}"
                yield PackFault(name, 0, "", reason)

    def _as_saved(self, pack: Pack, fault: PackFault) -> PackFault:
        """Give a fault its row number in the saved file, which may have title rows, empty rows or only some rows."""
        table, rows = self._reader.tables.get(fault.file), pack.files.get(fault.file, [])
        if table is None or not 2 <= fault.row < len(rows) + 2:
            return fault
        row: Row = rows[fault.row - 2]
        number = table.number_of(row)
        if number:
            return fault._replace(row=number)
        return fault._replace(
            row=0, reason=f"in the row for {quoted(fields_of(type(row))[0].text(row))}, {fault.reason}"
        )


def _completed(pack: Pack, short: Mapping[str, ShortTable], readings: Mapping[str, Reading | None]) -> Pack:
    tables = {name: short[name].completed() for name, reading in readings.items() if reading == "changed"}
    return Pack(pack.files | tables) if tables else pack


def check_files(
    game: AnyGame, files: Mapping[str, bytes], over: Pack | None = None, rows: Reading | None = None
) -> Checked:
    """Lay the files over the shipped pack, or over another, and check them. Raise `BadPack` with every fault."""
    upload = Upload(game, files, over, rows)
    return upload.checked(upload.pack, over or game.shipped_pack)


def pack_at(game: AnyGame, place: Path) -> Pack:
    """Read the pack at a path over the shipped one. One exported `whole` is read alone, so that it keeps its hash."""
    files = files_in(place)
    return read_files(game.pack_schema, files) if manifest_of(files).get("whole") else Upload(game, files).pack


def _repeated_rows(base: Pack, pack: Pack) -> Iterator[PackFault]:
    """Yield a note for each row with the key of an earlier one, which it was probably meant to replace."""
    for name, shipped in base.files.items():
        if len(shipped) < 2 or pack.files[name] == shipped:
            continue
        key = key_fields(type(shipped[0]), shipped)
        before, after = ([" ".join(f.text(row) for f in key) for row in rows] for rows in (shipped, pack.files[name]))
        seen: set[str] = set()
        for number, label in enumerate(after if len(set(before)) == len(before) else (), start=2):
            if label in seen:
                yield PackFault(name, number, key[0].name, f"an earlier row is for {quoted(label)} too")
            seen.add(label)
