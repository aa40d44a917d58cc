"""Stores the client's key, its site and token, and each match's receipts and last sound record."""

import os
import re
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs
from msgspec import Struct

from pbem.client.errors import ClientError
from pbem.client.key import Joined, Key
from pbem.environment import write_private

T = TypeVar("T")


class Login(Struct):
    site: str
    token: str


class SavedMatch(Struct):
    joined: Joined | None = None
    """What this client sent on joining; None if the match was joined elsewhere."""
    receipts: list[str] = []


def default_folder() -> Path:
    return Path(os.environ.get("PBEM_CLIENT_HOME") or platformdirs.user_data_dir("pbem-client", appauthor=False))


def match_code(text: str) -> str:
    """Return the code from a match's code or link. Refuse anything else, since it becomes part of a file's name."""
    found = re.fullmatch(r"(?:\S+/matches/)?([a-z0-9]{10})(?:/\S*)?", text.strip().lower())
    if not found:
        raise ClientError(f'"{text[:80]}" is not a match\'s code, which has ten letters and digits')
    return found[1]


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.key_file = path, path / "key.txt"

    def key(self) -> Key:
        if not self.key_file.exists():
            raise ClientError('there is no key yet. Make one with "pbem client key new", or restore a backup')
        return Key.from_backup(self.key_file.read_bytes())

    def save_key(self, key: Key) -> None:
        write_private(self.key_file, key.backup, replace=False)
        if self.key() != key:
            raise ClientError(f"{self.key_file} already holds another key. To replace it, move that file away first")

    def login(self) -> Login:
        login = self._read(self.path / "login.json", Login)
        if login is None:
            raise ClientError('name a site first, with "pbem client login URL"')
        return login

    def save_login(self, login: Login) -> None:
        write_private(self.path / "login.json", msgspec.json.encode(login))

    def match_file(self, code: str, what: str) -> Path:
        return self.path / "matches" / match_code(code) / f"{what}.json"

    def kept(self, code: str) -> SavedMatch:
        return self._read(self.match_file(code, "receipts"), SavedMatch) or SavedMatch()

    def save_receipt(self, code: str, receipt: str, joined: Joined | None = None) -> None:
        kept = self.kept(code)
        kept.joined, kept.receipts = joined or kept.joined, list(dict.fromkeys([*kept.receipts, receipt]))
        write_private(self.match_file(code, "receipts"), msgspec.json.format(msgspec.json.encode(kept)))

    def _read(self, path: Path, kind: type[T]) -> T | None:
        try:
            return msgspec.json.decode(path.read_bytes(), type=kind) if path.exists() else None
        except ValueError as error:
            raise ClientError(f"{path} is damaged: {error}") from error
