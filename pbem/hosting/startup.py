"""Check what a site needs before it serves or works."""

import logging

from pbem.environment import setting
from pbem.hosting.problems import key_problems
from pbem.hosting.site_keys import require_keys

log = logging.getLogger(__name__)


def check_site() -> None:
    """Raise an error that names the remedy if the site cannot run."""
    require_keys()
    for problem in key_problems() if setting("PBEM_SMTP_URL") else ():
        log.warning("%s. %s", problem.title, problem.words)
