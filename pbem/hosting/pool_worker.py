"""Runs as a worker process of `pbem serve`: reads pickled calls on standard input, and answers on standard output."""

import logging
import os
import pickle
import signal
import threading
from queue import SimpleQueue
from typing import BinaryIO

import django
from django.conf import settings
from django.db import close_old_connections

from pbem.hosting.collector import collect_seldom

log = logging.getLogger("pbem.hosting.pool_worker")


def main() -> None:
    # Ctrl+C reaches every process of the terminal, and the server decides when its workers end.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    received: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(calls, received), daemon=True).start()
    django.setup()
    collect_seldom()
    for name, value in pickle.loads(received.get()).items():
        setattr(settings, name, value)
    answer: tuple[bool, object] = (True, None)
    while True:
        try:
            pickle.dump(answer, answers)
            answers.flush()
        except OSError:
            os._exit(0)
        answer = _call(received.get())


def _receive(calls: BinaryIO, received: SimpleQueue[bytes]) -> None:
    """End the process as soon as the pipe closes, which it does however the server ends."""
    try:
        while True:
            received.put(pickle.load(calls))
    finally:
        os._exit(0)


def _call(pickled: bytes) -> tuple[bool, object]:
    """Return whether the call succeeded, and its result."""
    try:
        close_old_connections()
        function, arguments = pickle.loads(pickled)
        return True, function(*arguments)
    except Exception:
        log.exception("a worker's task failed")
        return False, None


if __name__ == "__main__":
    main()
