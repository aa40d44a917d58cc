import smtplib
import tomllib
from pathlib import Path

import dkim
import pytest
from packaging.requirements import Requirement

from games.kit.errors import Refused
from pbem.mail.reader.mime import MOST_BYTES
from pbem.mail.wire import domain_keys, openpgp
from pbem.mail.wire.listener import Listener
from pbem.mailbox.servers import Server
from tests.mail.signing import Keyholder, domain_key, stand_in_dns
from tests.mail.words import mail, reading
from tests.servers import free_port

RAW = b"From: player@mail.example.org\r\nTo: referee@example.org\r\nSubject: turn 4\r\n\r\npass\r\n"


def test_a_server_url_keeps_any_password():
    server = Server("smtp", "starttls", "mail.example.org", 587, "club@example.org", "a/b?c#d%e @:")
    assert Server.of("smtp", server.url) == server
    assert Server.of("imap", "imaps://club@example.org:pw@mail.example.org").user == "club@example.org"


@pytest.mark.parametrize("url", ["http://u:hunter2@h", "smtp://u:hunter2/x@h", "smtps://u:hunter2@", "hunter2"])
def test_a_bad_url_is_explained_without_its_password(url):
    with pytest.raises(Refused, match="PBEM_SMTP_URL must") as caught:
        Server.of("smtp", url)
    assert "hunter2" not in str(caught.value)


@pytest.fixture
def listening():
    stored = []

    def store(raw, recipients, sender):
        if b"full disk" in raw:
            raise OSError
        stored.append((raw, recipients, sender))

    listener = Listener("127.0.0.1", free_port(), "referee@example.org", store)
    listener.start()
    with smtplib.SMTP("127.0.0.1", listener.port, "localhost") as client:
        yield client, stored
    listener.stop()


def test_the_listener_takes_long_lines_for_the_referee_and_relays_nothing(listening):
    client, stored = listening
    raw, others = RAW + b"x" * 100_000 + b"\r\n", ["other@example.org", "referee@example.net", "referees@example.org"]
    assert list(client.sendmail("player@example.org", ["Referee+abc@example.org", *others], raw)) == others
    assert stored == [(raw, ["Referee+abc@example.org"], "player@example.org")]


def test_the_listener_acknowledges_only_what_is_stored(listening):
    client, stored = listening
    with pytest.raises(smtplib.SMTPDataError, match="451"):
        client.sendmail("player@example.org", "referee@example.org", b"\r\nfull disk")
    with pytest.raises(smtplib.SMTPSenderRefused, match="552"):
        client.sendmail("player@example.org", "referee@example.org", b"x" * (MOST_BYTES + 1))
    assert not stored


@pytest.mark.parametrize(
    ("domain", "selector", "aligned"),
    [
        ("mail.example.org", "club", True),
        ("example.org", "club", True),
        ("ample.org", "club", False),
        ("org", "club", False),
        ("example.net", "club", False),
        ("example.org", "unpublished", False),
    ],
)
def test_dkim_must_be_aligned(domain, selector, aligned):
    signed = domain_keys.sign(RAW, domain, selector, domain_key()[0])
    assert domain_keys.is_aligned(signed, "player@mail.example.org", stand_in_dns) == aligned


def test_dkim_must_cover_the_whole_mail():
    signed = domain_keys.sign(RAW, "example.org", "club", domain_key()[0])
    partly = dkim.sign(RAW, b"club", b"example.org", domain_key()[0], length=True) + RAW
    for raw in (RAW, signed + b"resign\r\n", partly + b"resign\r\n", b"DKIM-Signature: ;=\r\n" + RAW, b" \xff"):
        assert not domain_keys.is_aligned(raw, "player@mail.example.org", stand_in_dns)


def test_only_what_the_key_signed_is_read():
    player = Keyholder()
    key, _ = openpgp.public_key(mail(f"key\n\n{player.public}").as_bytes())
    inline = mail(f"resign\n{player.inline('- say Grüße')}\ndraw\n", cte="quoted-printable").as_bytes()
    for raw in (inline, player.mime("say Grüße") + b"resign\r\n", player.mime("say Grüße").replace(b"\r\n", b"\n")):
        assert reading(openpgp.signed_part(raw, key).content).orders == ["say Grüße"]


def test_unsigned_changed_quoted_and_other_peoples_mail_is_refused():
    player, other = Keyholder(), Keyholder()
    for raw in (
        mail("pass").as_bytes(),
        mail(player.inline("pass").replace("pass\n", "resign\n")).as_bytes(),
        mail(player.inline("pass").replace("\n", "\n> ").replace("-----BEGIN", "> -----BEGIN", 1)).as_bytes(),
        mail(other.inline("pass")).as_bytes(),
        other.mime("pass"),
        player.mime("pass").replace(b"\r\npass", b"\r\ndraw"),
        player.mime("pass").replace(b"--b--", b"--b\r\n\r\nresign\r\n--b--"),
    ):
        with pytest.raises(Refused):
            openpgp.signed_part(raw, player.public)


def test_signed_mail_from_a_player_without_a_registered_key_reads_as_any_other():
    player = Keyholder()
    for raw in (mail(player.inline("pass")).as_bytes(), player.mime("pass")):
        found = reading(raw)
        assert (found.orders, found.skipped) == (["pass"], [])


@pytest.mark.parametrize(
    ("name", "too_old"),
    [
        ("imap-tools", "1.12.0"),  # it does not quote the user name
        ("pysequoia", "0.1.34"),  # it cannot make the tests' keys; before 0.1.32 it cannot count signatures either
    ],
)
def test_a_version_that_does_not_work_cannot_be_installed(name, too_old):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    required = map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["pgp"]])
    assert [too_old in each.specifier for each in required if each.name == name] == [False]
