"""Tells which of a pack's files an uploaded file or a sheet is, from its name."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from games.kit.packs import Schema, row_type

MANIFEST = "pack.toml"
"""Describes an export, and no hash covers it.

It has the `game`, the pack's hash as its `version`, the tables that are `shortened` on purpose, and whether the pack
is a match's, and so `whole`.
"""
ENDINGS = (".csv", ".toml")
TEXT_ENDINGS, WORKBOOK_ENDINGS = (".txt", ".tsv"), (".xlsx", ".xlsm", ".ods")
OTHER_WORKBOOKS = (".xls", ".numbers")
_SAFE_NAME = re.compile(r"(?:[a-z0-9_-]{1,60}/){0,3}[a-z0-9_-][a-z0-9_.-]{0,60}")
_OF_A_COPY = re.compile(r"^copy of |(?: ?\(\d+\)|(?: -)? copy(?: \d+)?)+(?=\.|$)")


def is_pack_file(name: str) -> bool:
    """Tell whether a file is worth reading: not a hidden one, nor one that an editor or an archiver left behind."""
    path = PurePosixPath(name.lower())
    left_behind = any(part.startswith((".", "~$", "__macosx")) and part != ".." for part in path.parts)
    return path.suffix in ENDINGS + TEXT_ENDINGS + WORKBOOK_ENDINGS + OTHER_WORKBOOKS and not left_behind


def is_sheet(name: str) -> bool:
    return any(f"{ending}/" in name.lower() for ending in WORKBOOK_ENDINGS)


def known_as(schema: Schema, known: Collection[str], given: str) -> str | None:
    """Match a path to a pack file, or return None.

    Outer folders, letter case and the marks of a copy are ignored. So is the name that Google Sheets puts first, as in
    `my pack - counters.csv`.
    """
    path, names = PurePosixPath(given.lower()), {name.lower(): name for name in known}
    stem = _OF_A_COPY.sub("", _OF_A_COPY.sub("", path.stem).rpartition(" - ")[2]).strip().removesuffix(".csv")
    file = stem if stem.endswith(".toml") else stem + (".toml" if path.suffix == ".toml" else ".csv")
    parts = (*path.parts[:-1], file)
    for name in ("/".join(parts[start:]) for start in range(len(parts))):
        if name in names or (_SAFE_NAME.fullmatch(name) and row_type(schema, name)):
            return names.get(name, name)
    moved = [name for lower, name in names.items() if _dashed(PurePosixPath(lower).name) == _dashed(file)]
    return moved[0] if len(moved) == 1 else None


def _dashed(name: str) -> str:
    return re.sub("[ _]", "-", name)


def new_name(pattern: str, given: str) -> str | None:
    """Return the name that a sheet has as a new file of a pattern such as `scenarios/*.csv`, if it can have one."""
    stem = PurePosixPath(given.lower()).stem.removesuffix(".toml").removesuffix(".csv")
    name = pattern.replace("*", stem.strip().replace(" ", "-"))
    return name if "*" in pattern and _SAFE_NAME.fullmatch(name) else None
