import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def receiver(db, monkeypatch):
    """A server on loopback, which the host allows. Nothing else is ever posted to."""
    monkeypatch.setenv("PBEM_PRIVATE_WEBHOOKS", "yes")
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.status, server.url = [], 204, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def empty_mailbox(settings):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
