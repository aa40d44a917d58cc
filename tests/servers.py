"""Real servers for tests and benchmarks, each on loopback in a scratch folder.

`python -m tests.servers COMMAND...` runs a command with PBEM_TEST_DATABASE_URL set to a scratch PostgreSQL.
"""

import contextlib
import glob
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PBEM = str(Path(sys.executable).with_name("pbem"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def listening(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def host_environment(home, **settings):
    """The environment of a host that has only these settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PBEM_", "DJANGO_"))}
    return inherited | {"PBEM_HOME": str(home), "PBEM_ADDRESS": "referee@example.org"} | settings


class Process:
    """A program in a process group of its own, so that its children end with it."""

    def __init__(self, command, *, port=None, **popen):
        self.command, self.port, self.popen, self.running = [str(word) for word in command], port, popen, None

    def start(self):
        popen = {"stdout": subprocess.DEVNULL} | self.popen
        self.running = subprocess.Popen(self.command, start_new_session=True, **popen)
        if self.port:
            wait_for(lambda: self.running.poll() is not None or self.is_ready(), self.command[0])
            assert self.running.poll() is None, f"{self.command} exited"
        return self

    def is_ready(self):
        return listening(self.port)

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.running.pid, signal.SIGKILL)
        self.running.wait()
        if self.port:
            wait_for(lambda: not listening(self.port), f"port {self.port} to close")

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()


class Redis(Process):
    def __init__(self):
        port = free_port()
        super().__init__(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], port=port)
        self.url = f"redis://127.0.0.1:{port}/0"


class Postgres(Process):
    def __init__(self):
        found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"))
        self.programs, self.folder, port = (
            Path(found).resolve().parent,
            tempfile.mkdtemp(prefix="pbem-pg-"),
            free_port(),
        )
        # PostgreSQL refuses to run as root.
        popen = {"cwd": self.folder, "stderr": subprocess.DEVNULL} | ({"user": "postgres"} if os.geteuid() == 0 else {})
        if "user" in popen:
            shutil.chown(self.folder, "postgres")
        initdb = [self.programs / "initdb", "-D", "data", "-U", "pbem", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **popen)
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__(command, port=port, **popen)
        self.url = f"postgresql://pbem@127.0.0.1:{port}/postgres"

    def is_ready(self):
        return (
            subprocess.call([self.programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "pbem"])
            == 0
        )

    def kill(self):
        """An immediate shutdown, after which the next start recovers as from a crash."""
        self.running.send_signal(signal.SIGQUIT)
        self.running.wait()

    def __exit__(self, *error):
        self.kill()
        shutil.rmtree(self.folder)


if __name__ == "__main__":
    with Postgres() as postgres:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"PBEM_TEST_DATABASE_URL": postgres.url})
    sys.exit(status)
