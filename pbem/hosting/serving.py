"""The one-process host: the web server, the mail door and a thread that does whatever is due."""

import logging
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from waitress.server import create_server

from pbem.mail import services as mail_services
from pbem.matches import work

log = logging.getLogger(__name__)

_IDLE_SECONDS, _BROKER_SECONDS = 2, 5
_MOST_REQUEST_BYTES = 256 << 20


def keep_working(stop: threading.Event) -> None:
    """Sweep at once when woken, and every few seconds for what other processes and the clock bring due."""
    brokered = bool(settings.PBEM_BROKER_URL)
    while not stop.is_set():
        work.woken.clear()
        try:
            close_old_connections()
            work.sweep(work.hand_out) if brokered else work.settle()
        except Exception:
            log.exception("the sweep failed")
        work.woken.wait(_BROKER_SECONDS if brokered else _IDLE_SECONDS)


def serve(host: str, port: int, smtp_port: int, ready: Callable[[], None]) -> None:
    """Run until interrupted. The web server is the last to start, so `/healthz` answers only when all is up."""
    stop = threading.Event()
    if not settings.PBEM_PUBLIC_URL:
        settings.PBEM_BASE_URL = f"http://{'127.0.0.1' if host in ('0.0.0.0', '::') else host}:{port}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as running:
        worker = threading.Thread(target=keep_working, args=(stop,), name="work", daemon=True)
        running.callback(mail_services.start(host, smtp_port))
        server = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            max_request_body_size=_MOST_REQUEST_BYTES,
            clear_untrusted_proxy_headers=False,
        )
        worker.start()
        running.callback(worker.join, 10)
        running.callback(work.woken.set)
        running.callback(stop.set)
        ready()
        server.run()
