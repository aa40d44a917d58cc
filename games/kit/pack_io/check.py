"""Checks an owner's pack as a whole: its files, its map, and that each scenario can begin."""

import re
from collections.abc import Iterator

from games.kit.board import Board, HexRow, HexsideRow, MapSheet
from games.kit.contract import AnyGame
from games.kit.engine.briefing import brief
from games.kit.engine.runner import Table
from games.kit.pack_io.cells import fields_of
from games.kit.pack_io.faults import BadPack, PackFault, quoted
from games.kit.packs import Pack, Row, Schema, row_type, values_in
from games.kit.sides import SIDES

MOST_SCENARIOS, MOST_HEXES = 40, 30_000
_ALWAYS_ALLOWED = 999
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def is_sound(game: AnyGame, pack: Pack) -> bool:
    try:
        check_pack(game, pack)
    except BadPack:
        return False
    return True


def check_pack(game: AnyGame, pack: Pack) -> None:
    """Raise `BadPack` where the files contradict each other, or the rules cannot begin with them."""
    faults = list(_map_faults(pack))
    if faults:
        # Whatever the shipped pack does, its rules expect.
        usual = {(fault.file, fault.column, fault.reason) for fault in _map_faults(game.shipped_pack)}
        faults = [fault for fault in faults if (fault.file, fault.column, fault.reason) not in usual]
    if extreme := list(_extreme_values(game.pack_schema, game.shipped_pack, pack)):
        raise BadPack(faults + extreme)
    try:
        _begin_scenarios(game, pack, begin=not faults and pack.hash != game.shipped_pack.hash)
    except BadPack as bad:
        placed = {fault[:3] for fault in faults}
        faults += [fault for fault in bad.faults if fault[:3] not in placed and (fault.file or not placed)]
    if faults:
        raise BadPack(faults)


def _begin_scenarios(game: AnyGame, pack: Pack, *, begin: bool) -> None:
    """Build the pack and begin each scenario. Report any exception of the rules as a fault of the pack."""
    file, doing = "", "be put together"
    try:
        scenarios = game.scenarios(game.components(pack))
        if not 1 <= len(scenarios) <= MOST_SCENARIOS:
            raise BadPack.of("", f"a pack has 1 to {MOST_SCENARIOS} scenarios")
        for scenario in scenarios if begin else ():
            file = next((name for name in pack.files if name.endswith(f"/{scenario.name}.toml")), "")
            if not "".join([scenario.title, *(scenario.sides or {}).values()]).isprintable():
                raise BadPack.of(file, "a title or a side's name is one line of plain text")
            doing = f"begin the scenario {scenario.name}"
            table = Table.start(game, scenario.name, pack=pack)
            table.step(lambda audience, faces, why: (faces + 1) // 2)
            for side in SIDES:
                brief(table, side)
    except BadPack:
        raise
    except Exception as error:
        missing = isinstance(error, KeyError) and error.args
        cause = f"it needs {quoted(error.args[0])}, which is nowhere defined" if missing else repr(error)[:200]
        raise BadPack.of(file, f"with these values the game cannot {doing}: {cause}") from error


def _extreme_values(schema: Schema, base: Pack, pack: Pack) -> Iterator[PackFault]:
    """Yield a fault for each control character, and each number so large that it could stall the referee."""
    for name, rows in pack.files.items():
        kind = row_type(schema, name)
        if kind is None or rows == base.files.get(name):
            continue
        shipped = [row for each in base.files.values() for row in each if type(row) is kind]
        for field in fields_of(kind):
            numbers = (value for row in shipped for value in values_in(field.items(row)) if isinstance(value, int))
            most = max(_ALWAYS_ALLOWED, 10 * max(map(abs, numbers), default=0))
            for number, row in enumerate(rows, start=2 if name.endswith(".csv") else 0):
                for value in values_in(field.items(row)):
                    if isinstance(value, int) and abs(value) > most:
                        yield PackFault(name, number, field.name, f"numbers here may go up to {most:,}")
                    elif isinstance(value, str) and _CONTROL.search(value):
                        yield PackFault(name, number, field.name, f"{quoted(value)} has a control character in it")


def _map_faults(pack: Pack) -> Iterator[PackFault]:
    if "map.toml" not in pack.files:
        return
    sheet, hexes = pack.document("map.toml", MapSheet), pack.rows("hexes.csv", HexRow)
    if not 1 <= len(hexes) <= MOST_HEXES:
        yield PackFault("hexes.csv", 0, "", f"a map has 1 to {MOST_HEXES:,} hexes")
        return
    board, seen = Board(sheet, hexes), set()
    for key, style in sheet.legend.items():
        if not re.fullmatch("#[0-9a-fA-F]{6}", style.colour):
            yield PackFault("map.toml", 0, f"legend.{key}", f"{quoted(style.colour)} is not a colour such as #a0b070")
    for number, row in enumerate(hexes, start=2):
        if row.hex in seen:
            yield PackFault("hexes.csv", number, "hex", f"{row.hex} is listed twice")
        seen.add(row.hex)
        yield from _not_in_legend(sheet, "hexes.csv", number, "terrain", [row.terrain])
        yield from _not_in_legend(sheet, "hexes.csv", number, "features", row.features)
    for number, side in enumerate(pack.rows("hexsides.csv", HexsideRow), start=2):
        if side.hex in seen and side.neighbour in seen and board.grid.distance(side.hex, side.neighbour) != 1:
            yield PackFault("hexsides.csv", number, "neighbour", f"{side.neighbour} is not next to {side.hex}")
        yield from _not_in_legend(sheet, "hexsides.csv", number, "features", side.features)
    yield from _off_the_map(pack, seen)


def _not_in_legend(sheet: MapSheet, file: str, number: int, column: str, words: list[str]) -> Iterator[PackFault]:
    for word in words:
        if word not in sheet.legend:
            reason = f"{quoted(word)} is not in the legend of map.toml, which has {', '.join(sheet.legend)[:400]}"
            yield PackFault(file, number, column, reason)


def _off_the_map(pack: Pack, hexes: set[str]) -> Iterator[PackFault]:
    for name, rows in pack.files.items():
        kind: type[Row] = type(rows[0]) if rows else Row
        fields = [field for field in fields_of(kind) if field.is_hex]
        for number, row in enumerate(rows, start=2 if name.endswith(".csv") else 0):
            for field in fields:
                for missing in (item for item in field.items(row) if item not in hexes):
                    yield PackFault(name, number, field.name, f"hex {missing} is not on the map")
