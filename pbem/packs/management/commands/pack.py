import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from games.kit.catalogue import find_game
from games.kit.errors import Refused
from games.kit.pack_io.export import export_files, export_workbook
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import files_in
from games.kit.pack_io.short_tables import Reading
from games.kit.pack_io.uploads import Checked, check_files
from games.kit.packs import Pack
from pbem.commands import PbemCommand, prepare_database
from pbem.matches.models import Match
from pbem.matches.store import Store
from pbem.packs import corrections
from pbem.packs.manifests import game_of


class Command(PbemCommand):
    help = "Write a game's maps, counters and tables out for editing, or check edited ones."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        export = actions.add_parser("export", help="write the shipped pack into a folder, or as one .xlsx workbook")
        export.add_argument("game")
        export.add_argument("folder", type=Path)
        export.add_argument("--force", action="store_true", help="write over files that have been changed")
        check = actions.add_parser("check", help="list a pack's faults, or how it differs from the shipped one")
        check.add_argument("folder", type=Path, help="a workbook, a folder, a ZIP of one, or a single file")
        check.add_argument("--game", help="for a pack without its pack.toml")
        check.add_argument("--json", action="store_true")
        propose = actions.add_parser("propose", help="put corrected files to both players of a running match")
        propose.add_argument("match")
        propose.add_argument("folder", type=Path)
        for each in (check, propose):
            each.add_argument(
                "--rows", choices=("all", "changed"), help="what a file that lacks rows of its table holds"
            )

    def handle(self, **options: Any) -> None:
        if options["action"] == "export":
            self._export(options["game"], options["folder"], force=options["force"])
        elif options["action"] == "check":
            self._check(options["folder"], options["game"], options["rows"], as_json=options["json"])
        else:
            self._propose(options["match"], options["folder"], options["rows"])

    def _check(self, folder: Path, game: str | None, rows: Reading | None, *, as_json: bool) -> None:
        try:
            checked = self._read(folder, game, rows)
        except BadPack as bad:
            if as_json:
                self.stdout.write(json.dumps({"faults": [fault._asdict() for fault in bad.faults]}))
            raise
        self.stdout.write(_as_json(checked) if as_json else _as_text(checked))

    def _read(self, folder: Path, game: str | None, rows: Reading | None, over: Pack | None = None) -> Checked:
        files = files_in(folder)
        checked = check_files(game_of(files, game), files, over, rows)
        for note in checked.notes:
            self.stderr.write(f"Note: {note}", style_func=str)
        return checked

    def _propose(self, code: str, folder: Path, rows: Reading | None) -> None:
        prepare_database()
        match = Match.objects.filter(pk=code).first()
        if match is None:
            raise Refused(f'There is no match "{code}"')
        line = corrections.put_to_both(match, self._read(folder, match.game, rows, Store(match).pack).pack)
        self.stdout.write(f"Both players are sent the differences. The pack changes once each has written: {line}")

    def _export(self, game: str, folder: Path, *, force: bool) -> None:
        if folder.suffix.lower() == ".xlsx":
            self._export_workbook(game, folder, force=force)
            return
        files = {folder / name: content for name, content in export_files(find_game(game)).items()}
        edited = [str(path) for path, content in files.items() if path.exists() and path.read_bytes() != content]
        if edited and not force:
            raise Refused(f"This would write over {', '.join(edited)}. Choose another folder, or add --force")
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self.stdout.write(f"Wrote {len(files)} files to {folder}. Edit them, then run: pbem pack check {folder}")

    def _export_workbook(self, game: str, path: Path, *, force: bool) -> None:
        if path.is_dir() or (path.exists() and not force):
            raise Refused(f"This would write over {path}. Choose another name, or add --force")
        content = export_workbook(find_game(game))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.stdout.write(f"Wrote {path}. Edit it, then run: pbem pack check {path}")


def _as_json(checked: Checked) -> str:
    pack, differences = checked.pack, [each._asdict() for each in checked.differences]
    return json.dumps({"hash": pack.hash, "provenance": pack.provenance(), "differences": differences})


def _as_text(checked: Checked) -> str:
    values = ", ".join(f"{count:,} {kind}" for kind, count in checked.pack.provenance().items())
    differences = checked.differences
    heading = f"Differences from the shipped pack: {len(differences) or 'none'}"
    changes = (f"  {each}" for each in differences)
    return "\n".join(["The pack is sound.", f"Hash: {checked.pack.hash}", f"Values: {values}", heading, *changes])
