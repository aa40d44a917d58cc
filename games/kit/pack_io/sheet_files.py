"""Turns a workbook's sheets into files, so that they are read as CSV files are."""

import tomli_w

from games.kit.errors import Refused
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.names import MANIFEST, WORKBOOK_ENDINGS
from games.kit.pack_io.opendocument import is_opendocument, read_opendocument
from games.kit.pack_io.spreadsheet_damage import from_text_cell, unescaped
from games.kit.pack_io.tables import write_records
from games.kit.pack_io.workbook import read_workbook

CONTENTS = "pack"
"""Names the first sheet, which holds the manifest and says which file each other sheet is."""
_MOST_BYTES = 16_000_000


def sheet_files(name: str, content: bytes) -> dict[str, bytes]:
    """Return each sheet that holds anything as a CSV file, in a folder with the workbook's name."""
    try:
        if is_opendocument(content):
            sheets = read_opendocument(content, from_text_cell)
        else:
            sheets = read_workbook(content, _MOST_BYTES, hidden_too=True, text=from_text_cell)
    except Refused as refusal:
        raise BadPack.of(name, str(refusal).rstrip(".")) from None
    folder, files, index = name if name.lower().endswith(WORKBOOK_ENDINGS) else f"{name}.xlsx", {}, {}
    if contents := next((sheets.pop(title) for title in list(sheets) if title.lower() == CONTENTS), None):
        facts = [[unescaped(cell) for cell in row] for row in contents if row[1:] and all(row)]
        index = {row[1].lower(): row[2] for row in facts if row[0] == "sheet" and row[2:]}
        manifest = {key: values if key == "shortened" else values[0] for key, *values in facts if key != "sheet"}
        files[f"{folder}/{MANIFEST}"] = tomli_w.dumps(manifest).encode()
    if sum(len(cell) for rows in sheets.values() for row in rows for cell in row) > _MOST_BYTES:
        raise BadPack.of(name, f"a workbook's cells may hold {_MOST_BYTES:,} characters at most")
    for title, rows in sheets.items():
        if rows:
            file = index.get(title.lower(), title).removesuffix(".csv")
            files[f"{folder}/{file}.csv"] = write_records(rows).encode("utf-8-sig")
    return files
