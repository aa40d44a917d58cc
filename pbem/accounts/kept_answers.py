"""Do a request's work once, and keep its answer for the repeats. The API and the web's forms share this."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from pbem.accounts.models import KeptAnswer
from pbem.trust.vault import Vault

LIFE = timedelta(days=1)
LONGEST_WORK = timedelta(seconds=90)
_POLL_SECONDS = 0.05


class Unanswered(Exception):
    """Raised if the first request began long ago and left no answer, so nobody knows whether its work was done."""


def at_most_once(name: str, vault: Vault, do: Callable[[], bytes | None]) -> bytes | None:
    """Call `do` and keep its answer, or return the answer that is kept under this name.

    A row without an answer claims the name, so no lock is held while `do` runs, and a repeat that overlaps waits.
    If `do` raises or returns None, the name is free again.
    """
    KeptAnswer.objects.filter(created__lt=timezone.now() - LIFE).delete()
    while True:
        kept, is_first = KeptAnswer.objects.get_or_create(key=name)
        if is_first:
            break
        if kept.ciphertext:
            return vault.decrypt(f"answer {name}", kept.ciphertext)
        if timezone.now() - kept.created > LONGEST_WORK:
            raise Unanswered
        time.sleep(_POLL_SECONDS)
    answer = None
    try:
        answer = do()
    finally:
        if answer is not None:
            KeptAnswer.objects.filter(key=name).update(ciphertext=vault.encrypt(f"answer {name}", answer))
        elif not connection.needs_rollback:
            kept.delete()
    return answer


def kept_answer(name: str, vault: Vault) -> bytes | None:
    """Return the answer that is kept under this name, if there is one."""
    kept = KeptAnswer.objects.filter(key=name).first()
    return vault.decrypt(f"answer {name}", kept.ciphertext) if kept and kept.ciphertext else None
