"""Runs `pbem serve`: the web server, the mail door, and a thread that hands due work to worker processes."""

import logging
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from waitress.server import create_server

from pbem.hosting.offloading import offloading
from pbem.hosting.pool import Pool
from pbem.hosting.scheduler import Scheduler
from pbem.mail import services as mail_services
from pbem.matches import jobs

log = logging.getLogger(__name__)

_IDLE_SECONDS = 2
_LAST_SECONDS = 10
"""How long the work in hand may go on once the server is told to stop."""
_THREADS = 32
_MOST_REQUEST_BYTES = 256 << 20


def keep_working(pool: Pool, stop: threading.Event) -> None:
    """Sweep at once when woken, and every few seconds for what other processes and the clock bring due."""
    scheduler = Scheduler(pool)
    sweep, seconds = scheduler.sweep, _IDLE_SECONDS
    if settings.PBEM_BROKER_URL:
        from pbem.matches import broker

        sweep, seconds = broker.hand_out_due, broker.SWEEP_SECONDS
    while not stop.is_set():
        jobs.woken.clear()
        try:
            close_old_connections()
            sweep()
            pool.tend()
        except Exception:
            log.exception("the sweep failed")
        jobs.woken.wait(seconds)
    scheduler.stop(_LAST_SECONDS)


def serve(host: str, port: int, smtp_port: int, ready: Callable[[], None]) -> None:
    """Run until interrupted. The web server is the last to start, so `/healthz` answers only when all is up."""
    stop = threading.Event()
    if not settings.PBEM_PUBLIC_URL:
        settings.PBEM_BASE_URL = f"http://{'127.0.0.1' if host in ('0.0.0.0', '::') else host}:{port}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as running:
        pool = Pool()
        running.callback(pool.close)
        worker = threading.Thread(target=keep_working, args=(pool, stop), name="work", daemon=True)
        running.callback(mail_services.start(host, smtp_port))
        server = create_server(
            offloading(get_wsgi_application(), pool),
            host=host,
            port=port,
            threads=_THREADS,
            max_request_body_size=_MOST_REQUEST_BYTES,
            clear_untrusted_proxy_headers=False,
        )
        worker.start()
        running.callback(worker.join, _LAST_SECONDS)
        running.callback(jobs.woken.set)
        running.callback(stop.set)
        ready()
        server.run()
