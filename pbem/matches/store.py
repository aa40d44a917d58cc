"""Reads and writes what a match keeps encrypted. It shows everything: doors look through a `Window` instead."""

import zlib
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import msgspec
from django.db import connection

from games.kit.catalogue import find_game
from games.kit.contract import AnyGame
from games.kit.engine.runner import Table, no_such_pack
from games.kit.errors import Refused
from games.kit.pack_cache import PackCache
from games.kit.packs import Pack, Row, decode_files
from games.kit.sides import AUDIENCES
from pbem.matches import jobs
from pbem.matches.keys import vault_for
from pbem.matches.models import Entry, Match, Secret, StoredPack
from pbem.trust import shapes
from pbem.trust.vault import Vault

T = TypeVar("T")

HALTED = "The match is halted by a fault on our side. The host has been told, and nothing is lost"
# One move runs these some forty times, and the ORM takes ten times as long to build them as the database to run them.
_READ = "SELECT sealed FROM matches_secret WHERE match_id = %s AND name = %s"
_WRITE = (
    "INSERT INTO matches_secret (match_id, name, sealed) VALUES (%s, %s, %s) "
    "ON CONFLICT (match_id, name) DO UPDATE SET sealed = excluded.sealed"
)
_packs: PackCache[Pack] = PackCache()


class Unplayable(Refused):
    """The installed rules cannot resume the stored position, which can only be looked at."""

    def __init__(self, reason: str, still: Table) -> None:
        super().__init__(reason)
        self.still = still


def store_pack(game: AnyGame, pack: Pack) -> str:
    if not StoredPack.objects.filter(hash=pack.hash).exists():
        row = StoredPack(pack.hash, game.name, zlib.compress(pack.encode()))
        StoredPack.objects.bulk_create([row], ignore_conflicts=True)
    return pack.hash


def stored_pack(hash: str) -> Pack:
    return _packs.get(hash, lambda: _load_pack(hash), lambda pack: len(pack.encode()))


def stored_files(hash: str, names: Collection[str] | None = None) -> dict[str, list[Row]]:
    """Read the files of a stored pack, or only the named ones. Nothing stays in memory but what is returned."""
    row = StoredPack.objects.get(hash=hash)
    return decode_files(find_game(row.game).pack_schema, zlib.decompress(row.compressed), names)


def _load_pack(hash: str) -> Pack:
    row = StoredPack.objects.get(hash=hash)
    return Pack.decode(find_game(row.game).pack_schema, zlib.decompress(row.compressed))


class Rolled(NamedTuple):
    step: int
    audience: str
    faces: int
    value: int
    why: str


class Snapshot(NamedTuple):
    """Holds all that is needed to resume a match. Equal snapshots play alike."""

    position: bytes
    pack: str
    proposed_packs: tuple[str, ...]

    def proposed_pack(self, name: str) -> Pack:
        """Return a pack that was proposed in this match. Knowing another pack's hash gives no access to it."""
        found = [each for each in self.proposed_packs if each.startswith(name)]
        return stored_pack(found[0]) if found else no_such_pack(name)


class Store:
    def __init__(self, match: Match) -> None:
        self.match = match

    @cached_property
    def vault(self) -> Vault:
        return vault_for(self.match)

    def read(self, name: str) -> bytes | None:
        with connection.cursor() as cursor:
            cursor.execute(_READ, [self.match.pk, name])
            row = cursor.fetchone()
        return None if row is None else self.vault.decrypt(name, row[0])

    def write(self, name: str, content: bytes) -> None:
        ciphertext = self.vault.encrypt(name, content)
        with connection.cursor() as cursor:
            cursor.execute(_WRITE, [self.match.pk, name, ciphertext])

    def get(self, name: str, kind: type[T]) -> T | None:
        content = self.read(name)
        return None if content is None else msgspec.json.decode(content, type=kind)

    def put(self, name: str, value: object) -> None:
        self.write(name, msgspec.json.encode(value))

    def forget(self, *names: str) -> None:
        Secret.objects.filter(match=self.match, name__in=names).delete()

    @property
    def pack(self) -> Pack:
        return stored_pack(self.match.pack_id)

    def snapshot(self) -> Snapshot:
        position = self.read("position")
        assert position is not None
        return Snapshot(position, self.match.pack_id, self.get("proposed packs", tuple[str, ...]) or ())

    def table(self, snapshot: Snapshot | None = None) -> Table:
        snapshot = snapshot or self.snapshot()
        position, pack = snapshot.position, stored_pack(snapshot.pack)
        try:
            table = Table.resume(self.match.rules, position, pack)
        except Exception as error:
            if self.match.status == Match.Status.RUNNING:
                jobs.request("inspect", self.match.pk)
            still = Table.at_checkpoint(self.match.rules, position, pack)
            still.find_pack = snapshot.proposed_pack
            raise Unplayable(HALTED, still) from error
        table.find_pack = snapshot.proposed_pack
        if table.outdated and self.match.status == Match.Status.RUNNING:
            # Corrected rules may ask another side than the one that was told to move.
            awaited = self.match.seats.filter(awaited=True).values_list("side", flat=True)
            table.step_wanted |= set(awaited) != set(table.awaited)
            if table.ready and not self.match.due_since:
                jobs.request("inspect", self.match.pk)
        return table

    def position_after(self, step: int) -> bytes:
        ciphertext = self.match.entries.only("position", "match_id").get(step=step).position
        assert ciphertext is not None
        return self.vault.decrypt(f"position {step}", ciphertext)

    def opened(self, row: Entry) -> shapes.Entry:
        openings = msgspec.json.decode(self.vault.decrypt(f"openings {row.n}", row.openings))
        return shapes.Entry(msgspec.json.decode(row.body), row.sig, openings)

    def openings(self, after: int, to: int) -> Iterator[tuple[int, dict[str, dict[str, Any]]]]:
        """Yield each of those steps with what it holds for each audience."""
        rows = self.match.entries.filter(step__gt=after, step__lte=to).order_by("step")
        for step, n, ciphertext in rows.values_list("step", "n", "openings"):
            yield step or 0, msgspec.json.decode(self.vault.decrypt(f"openings {n}", ciphertext))

    def rolls(self, after: int, to: int) -> list[Rolled]:
        return [
            Rolled(step, audience, roll["die"], roll["value"], roll["why"])
            for step, openings in self.openings(after, to)
            for audience in AUDIENCES
            for roll in openings[audience]["rolls"]
        ]

    def entries(self) -> list[shapes.Entry]:
        return [self.opened(row) for row in self.match.entries.defer("scenes", "position")]
