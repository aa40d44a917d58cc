"""Find what puts the site's data at risk, each with its remedy."""

import logging
import time
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Min
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.environment import setting
from pbem.hosting.backups import backup_folder, last_backup
from pbem.hosting.models import Site
from pbem.hosting.recovery_kit import outdated_lines
from pbem.hosting.site_keys import check_keys, require_keys
from pbem.matches.keys import MissingKey

log = logging.getLogger(__name__)

STALE_SECONDS = timedelta(hours=36).total_seconds()
_NEW_KIT = "Make one with `pbem keys kit FILE`, and keep it off this computer."


class Problem(NamedTuple):
    title: str
    words: str
    fails_status: bool = True
    mailed: bool = True
    """False while the host may be about to see to it unasked."""


def backup_age() -> float:
    """Give the seconds since the last backup or, if there is none, since there was first something to lose."""
    return _age(last_backup())


def mailbox_age() -> float:
    mailed = Site.current().mailed
    return _age(mailed.timestamp() if mailed else None)


def _age(moment: float | None) -> float:
    first = Player.objects.aggregate(at=Min("created"))["at"]
    return max(0, time.time() - (moment or (first or timezone.now()).timestamp())) if first else 0


def problems() -> list[Problem]:
    return [*key_problems(), *_backup_problems()]


def key_problems() -> list[Problem]:
    try:
        check_keys()
        outdated = outdated_lines()
    except MissingKey as error:
        return [Problem("A key is missing or wrong", f"{error}.")]
    except Refused as error:
        return [Problem("A setting is wrong", f"{error}.")]
    kit = Site.current().kit
    if outdated:
        return [Problem("The recovery kit is out of date", f"It lacks the present {', '.join(outdated)}. {_NEW_KIT}")]
    if not kit:
        words = f"Without one, no backup can open a match. {_NEW_KIT}"
        return [Problem("No recovery kit is known", words, False, mailed=_age(None) > STALE_SECONDS)]
    if setting("PBEM_IMAP_URL") and "mailbox" not in kit:
        return [Problem("The recovery kit does not name the mailbox", f"A new one does. {_NEW_KIT}", False)]
    return []


def check_site() -> None:
    """Raise an error that names the remedy if the site cannot run."""
    require_keys()
    for problem in key_problems() if setting("PBEM_SMTP_URL") else ():
        log.warning("%s. %s", problem.title, problem.words)


def _backup_problems() -> list[Problem]:
    site, found = Site.current(), []
    if site.backup_error:
        found.append(Problem("The backup failed", f"{site.backup_error}. Mend that, or change PBEM_BACKUP_FOLDER."))
    elif backup_age() > STALE_SECONDS:
        words = f"{backup_folder()} has none from the last 36 hours. Start `pbem serve`, or run `pbem backup`."
        found.append(Problem("The backup is stale", words))
    if not setting("PBEM_IMAP_URL"):
        return found
    if site.mailbox_error:
        words = (
            f"The latest copy was not stored, since {site.mailbox_error}. Any earlier copy is still there. "
            "Make room in the mailbox, or set PBEM_BACKUP_FOLDER to a folder that is kept off this computer."
        )
        found.append(Problem("The backup no longer fits in the mailbox", words, not setting("PBEM_BACKUP_FOLDER")))
    elif mailbox_age() > STALE_SECONDS:
        words = "It has none from the last 36 hours. Run `pbem backup`, which says why, and `pbem doctor`."
        found.append(Problem("The backup in the mailbox is stale", words))
    return found
