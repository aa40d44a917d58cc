"""The host's settings: from the environment, or else from `settings.env` in the home folder."""

import os
import re
import secrets
from functools import cache
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("PBEM_HOME") or platformdirs.user_data_dir("pbem", appauthor=False)).absolute()


def settings_file() -> Path:
    return home() / "settings.env"


@cache
def saved() -> dict[str, str]:
    """The file's `NAME=value` lines."""
    try:
        text = settings_file().read_text("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except UnicodeDecodeError:
        raise SystemExit(f"pbem: {settings_file()} is not in UTF-8. Save it again in that encoding") from None
    pairs = (line.partition("=") for line in text.splitlines() if not line.lstrip().startswith("#"))
    return {name.strip(): _unquoted(value.strip()) for name, equals, value in pairs if equals}


def _unquoted(value: str) -> str:
    """Without its quotes, or a comment after it."""
    quoted = re.fullmatch(r"""(["'])(.*?)\1(?:\s+#.*)?""", value)
    return quoted[2] if quoted else re.split(r"(?:^|\s)#", value)[0].strip()


def setting(name: str, default: str = "") -> str:
    return os.environ.get(name) or saved().get(name) or default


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


def generated_key(path: Path) -> str:
    """The random key in that file, which is made on first use. Two processes that race get the same one."""
    if not path.exists():
        write_private(path, secrets.token_hex(32).encode(), replace=False)
    return path.read_text().strip()
