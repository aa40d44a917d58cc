"""Reads the host's settings from the environment, or else from `settings.env` in the home folder."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

_PRIVATE = ("pbem*.sqlite3*", "settings.env", "keys", "keys/*", "backups", "mailbox", "cache", "beat-schedule*")


def home() -> Path:
    return Path(os.environ.get("PBEM_HOME") or platformdirs.user_data_dir("pbem", appauthor=False)).absolute()


def settings_file() -> Path:
    return home() / "settings.env"


@cache
def saved() -> dict[str, str]:
    """Return the settings that are saved in the file, by name."""
    try:
        text = settings_file().read_text("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except UnicodeDecodeError:
        raise SystemExit(f"pbem: {settings_file()} is not in UTF-8. Save it again in that encoding") from None
    pairs = (line.partition("=") for line in text.splitlines() if not line.lstrip().startswith("#"))
    return {name.strip(): _unquoted(value.strip()) for name, equals, value in pairs if equals}


def _unquoted(value: str) -> str:
    """Strip a value's quotes, and any comment after it."""
    quoted = re.fullmatch(r"""(["'])(.*?)\1(?:\s+#.*)?""", value)
    return quoted[2] if quoted else re.split(r"(?:^|\s)#", value)[0].strip()


def setting(name: str, default: str = "") -> str:
    return os.environ.get(name) or saved().get(name) or default


def all_settings() -> dict[str, str]:
    """Give the value of every setting that is in force, wherever it was set."""
    names = (name for name in (*saved(), *os.environ) if name.startswith(("PBEM_", "ANYMAIL_")) and name != "PBEM_HOME")
    return {name: setting(name) for name in sorted(names) if setting(name)}


def setting_line(name: str, value: str) -> str:
    """Spell a setting so that `saved` reads the same value back."""
    return f"{name}={value}" if _unquoted(value.strip()) == value else f'{name}="{value}"'


def save_settings(values: dict[str, str], comments: Iterable[str] = ()) -> None:
    """Write these values into the file. Whatever else the host has written there stays."""
    path = settings_file()
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    lines = [line for line in lines if line.partition("=")[0].strip() not in values]
    lines += [*(setting_line(*each) for each in values.items()), *(f"# {line}" for line in comments)]
    write_private(path, "".join(f"{line}\n" for line in lines).encode())
    saved.cache_clear()


def make_private(folder: Path, database: Path | None) -> None:
    """Create the home folder, and close what we keep there to other users. A folder of the host's keeps its mode."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if database:
        # SQLite gives its -wal and -shm files the database's mode.
        with suppress(FileExistsError):
            database.touch(0o600, exist_ok=False)
    (folder / "cache").mkdir(exist_ok=True, mode=0o700)
    for path in (path for pattern in _PRIVATE for path in folder.glob(pattern)):
        # A -wal file may go at any moment, and some file systems have no modes.
        with suppress(FileNotFoundError, PermissionError):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)


def write_private(path: Path, content: bytes, *, replace: bool = True) -> None:
    """Write a file that only its owner can read, so that it is either whole or absent."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    try:
        if replace:
            partial.replace(path)
        else:
            os.link(partial, path)
    except FileExistsError:
        pass
    finally:
        partial.unlink(missing_ok=True)


def fingerprint(text: str) -> str:
    """Give a short hash by which a key can be recognised without being stored."""
    return hashlib.sha256(f"pbem fingerprint {text}".encode()).hexdigest()[:16]


def generated_key(path: Path) -> str:
    """Read the file's random key, creating it on first use. Two processes that race get the same one."""
    if not path.exists():
        write_private(path, secrets.token_hex(32).encode(), replace=False)
    return path.read_text().strip()
