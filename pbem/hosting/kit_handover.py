"""Put the recovery kit into the host's hands at the end of `pbem setup`."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from games.kit.errors import Refused
from pbem.environment import home
from pbem.hosting.recovery_kit import Kit

_WHY = """
Last, the recovery kit. If this computer is lost, the kit alone brings the whole site back from the mailbox, and
without it no match can be saved. It holds the keys and the mailbox's password, so keep it private."""


def hand_over(kit: Kit, path: Path | None, say: Callable[[str], None], *, at_terminal: bool) -> None:
    """Write the kit. At a terminal, and unless the host has named its file, wait until they say that it is safe."""
    say(_WHY)
    if path or not at_terminal:
        path = _write(kit, path or _usual_folder())
        say(f"The kit is in {path}\nPrint it, or move it off this computer, now.")
        return
    while path is None:
        usual = _usual_folder()
        answer = input(f"Save it where? A memory stick is best [{usual}]: ").strip().strip("\"'")
        try:
            path = _write(kit, _outside_home(Path(os.path.expanduser(answer))) if answer else usual)
        except (Refused, OSError) as error:
            say(str(error))
    say(f"The kit is in {path}\nPrint it, or keep it on a stick or in a password manager.")
    while input('Once it is safe away from this computer, type "saved": ').strip(' "').lower() != "saved":
        pass


def _usual_folder() -> Path:
    return Path.home() if os.access(Path.home(), os.W_OK) else home()


def _outside_home(path: Path) -> Path:
    if path.resolve().is_relative_to(home().resolve()):
        raise Refused("That is in the site's own folder, and would be lost with it")
    if not path.is_dir() and not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}")
    return path


def _write(kit: Kit, path: Path) -> Path:
    """Write to that file, or to a new one in that folder. Gives the file."""
    if path.is_dir():
        names = (path / f"pbem-recovery-kit{f'-{number}' if number > 1 else ''}.txt" for number in count(1))
        path = next(each for each in names if not each.exists())
    kit.write(path)
    return path.absolute()
