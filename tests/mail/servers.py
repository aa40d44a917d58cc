"""A mail provider on loopback: a real Dovecot, and an SMTP server that delivers into it."""

import contextlib
import grp
import imaplib
import os
import pwd
import re
import shutil
import socket
import socketserver
import subprocess
import tempfile
import threading
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, AuthResult

from tests.mail.signing import loopback_certificate
from tests.servers import free_port, wait_for

PASSWORD = "p@ss/word #1"

_CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap
ssl = yes
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/certificate.pem
disable_plaintext_auth = no
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%n
mail_fsync = never
passdb {{
  driver = static
  args = "password={password}"
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%n
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
namespace inbox {{
  inbox = yes
{mailboxes}
}}
"""
_MAILBOX = "  mailbox {name} {{\n    auto = create\n    special_use = \\{use}\n  }}"


class Dovecot:
    """Every user name has a mailbox, and they all have the same password."""

    def __init__(self, folders=(("Unwanted", "Junk"), ("Sent", "Sent"), ("Bin", "Trash"))):
        # Dovecot keeps no mail as root, and its sockets need a short path.
        account = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="dovecot")), free_port()
        self.tls_port, self.certificate = free_port(), self.folder / "certificate.pem"
        self.certificate.write_bytes(loopback_certificate())
        self.folder.chmod(0o755)
        (self.folder / "mail").mkdir()
        os.chown(self.folder / "mail", account.pw_uid, account.pw_gid)
        config = _CONFIG.format(
            folder=self.folder,
            port=self.port,
            tls_port=self.tls_port,
            user=account.pw_name,
            group=grp.getgrgid(account.pw_gid).gr_name,
            password="{PLAIN.HEX}" + PASSWORD.encode().hex(),
            mailboxes="\n".join(_MAILBOX.format(name=name, use=use) for name, use in folders),
        )
        (self.folder / "dovecot.conf").write_text(config)

    def start(self):
        program = shutil.which("dovecot") or "/usr/sbin/dovecot"
        self.process = subprocess.Popen([program, "-F", "-c", self.folder / "dovecot.conf"])
        wait_for(self._answers, "Dovecot")

    def _answers(self):
        assert self.process.poll() is None, "Dovecot exited"
        with contextlib.suppress(OSError, imaplib.IMAP4.error), self.session("probe"):
            return True
        return False

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, user, password="p%40ss%2Fword%20%231"):
        return f"imap://{user}:{password}@127.0.0.1:{self.port}"

    @contextlib.contextmanager
    def session(self, user):
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=30) as client:
            client.login(user, PASSWORD)
            yield client

    def put(self, user, raw, folder="INBOX", when=None):
        with self.session(user) as client:
            assert client.append(folder, None, when, raw)[0] == "OK"

    def mails(self, user, folder="INBOX"):
        with self.session(user) as client:
            count = int(client.select(folder)[1][0])
            pieces = client.fetch("1:*", "(BODY.PEEK[])")[1] if count else []
            return [piece[1] for piece in pieces if isinstance(piece, tuple)]


class Quirks(socketserver.ThreadingTCPServer):
    """Stands in front of Dovecot, and answers as other IMAP servers do.

    A command that matches a pattern in `answers` gets that answer, with its tag for TAG, and goes no further.
    Each pattern in `edits` is replaced in the lines that Dovecot sends.
    """

    daemon_threads = True

    def __init__(self, dovecot):
        super().__init__(("127.0.0.1", 0), None)
        self.dovecot, self.answers, self.edits, self.commands = dovecot, {}, {}, []
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def url(self, user):
        return self.dovecot.url(user).replace(f":{self.dovecot.port}", f":{self.server_address[1]}")

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def finish_request(self, client, address):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.create_connection(("127.0.0.1", self.dovecot.port)) as server, contextlib.suppress(OSError):
            threading.Thread(target=self._pass_answers, args=(server, client), daemon=True).start()
            for line in client.makefile("rb"):
                tag, _, command = line.decode("latin-1").strip().partition(" ")
                self.commands.append(command)
                answer = next((said for asked, said in self.answers.items() if re.search(asked, command)), None)
                if answer:
                    client.sendall(f"{answer.replace('TAG', tag)}\r\n".encode())
                else:
                    server.sendall(line)
            server.shutdown(socket.SHUT_RDWR)

    def _pass_answers(self, server, client):
        with contextlib.suppress(OSError), server.makefile("rb") as lines:
            for line in lines:
                for old, new in self.edits.items():
                    line = re.sub(old, new, line)
                client.sendall(line)


class _Tolerant(Controller):
    """Takes long lines, as real providers do."""

    def factory(self):
        return type("Session", (SMTP,), {"line_length_limit": 1 << 20})(self.handler, **self.SMTP_kwargs)


def _reply(refusal, given):
    return refusal(given) if callable(refusal) else refusal


class Postbox:
    """An SMTP server that keeps what it is given.

    It answers `refusal` to DATA, and `ehlo_refusal`, `mail_refusal` or `rcpt_refusal` to those commands. Each is a
    reply, or a function that gives one or None for the mail, name or address.
    """

    def __init__(self, **options):
        self.port, self.mails, self._options = free_port(), [], options
        self.refusal = self.ehlo_refusal = self.mail_refusal = self.rcpt_refusal = None

    def url(self, account=""):
        return f"smtp://{account}127.0.0.1:{self.port}"

    def start(self):
        self._controller = _Tolerant(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="localhost",
            ready_timeout=60,
            auth_require_tls=False,
            authenticator=lambda *given: AuthResult(success=given[-1].password == PASSWORD.encode(), handled=False),
            **self._options,
        )
        self._controller.start()

    def stop(self):
        self._controller.stop()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    async def handle_EHLO(self, server, session, envelope, name, responses):
        session.host_name = name
        return [refusal] if (refusal := _reply(self.ehlo_refusal, name)) else responses

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return _reply(self.mail_refusal, address) or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return _reply(self.rcpt_refusal, address) or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := _reply(self.refusal, envelope.content):
            return refusal
        self.deliver(envelope)
        return "250 OK"

    def deliver(self, envelope):
        self.mails.append((envelope.rcpt_tos, envelope.content))


class Provider(Postbox):
    """Delivers into Dovecot, and keeps a copy in the sender's Sent folder as the large providers do."""

    def __init__(self, dovecot, **options):
        super().__init__(**options)
        self.dovecot, self.folder, self.drops_tags = dovecot, "INBOX", False

    def deliver(self, envelope):
        super().deliver(envelope)
        for recipient in envelope.rcpt_tos:
            user = recipient.partition("@")[0]
            if "+" not in user or not self.drops_tags:
                trace = f"Return-Path: <{envelope.mail_from}>\r\nDelivered-To: {recipient}\r\n".encode()
                self.dovecot.put(user.partition("+")[0], trace + envelope.content, self.folder)
        self.dovecot.put(envelope.mail_from.partition("@")[0].partition("+")[0], envelope.content, "Sent")
