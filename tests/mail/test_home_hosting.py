import plistlib
import ssl
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from pbem.hosting import autostart
from pbem.mail.doctor import choose_tokens, examine
from pbem.mail.providers import provider_of
from pbem.mailbox.config import Config
from pbem.mailbox.servers import Server
from tests.mail.servers import PASSWORD, Dovecot, Provider, Quirks
from tests.servers import PBEM, free_port, host_environment

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def pbem(home, *words, answers=()):
    return subprocess.run(
        [PBEM, *words],
        input="".join(f"{answer}\n" for answer in answers),
        env=host_environment(home, PBEM_ADDRESS="", HOME=str(home)),
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def provider(dovecot):
    with Provider(dovecot) as server:
        yield server


@pytest.fixture
def healthy(provider, dovecot):
    return Config("club@example.org", Server.of("smtp", provider.url()), Server.of("imap", dovecot.url("club")))


def problems(config):
    return " ".join(finding.words for finding in examine(config, seconds=1) if not finding.is_well)


@pytest.mark.system
def test_setup_saves_what_the_doctor_then_finds_healthy(tmp_path, provider, dovecot):
    (tmp_path / "settings.env").write_text("# ours\nPBEM_MAILS_PER_HOUR=40\n")
    answers = ["club@example.org", "club", PASSWORD, f"imap://127.0.0.1:{dovecot.port}", provider.url(), ""]
    setup = pbem(tmp_path, "setup", answers=answers)
    assert setup.returncode == 0, setup.stderr
    assert PASSWORD not in setup.stdout
    assert (tmp_path / "settings.env").stat().st_mode & 0o077 == 0
    assert (tmp_path / "settings.env").read_text().startswith("# ours\nPBEM_MAILS_PER_HOUR=40\n")
    provider.folder = "Unwanted"
    doctor = pbem(tmp_path, "doctor")
    assert doctor.returncode == 0, doctor.stdout
    assert "came back, in Unwanted" in doctor.stdout
    assert dovecot.mails("club", "Unwanted") == dovecot.mails("club", "Sent") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "words"), [(["club@hotmail.co.uk"], "no passwords at all"), (["club@example.org"], "Nothing was saved")]
)
def test_setup_that_cannot_finish_saves_nothing(tmp_path, answers, words):
    setup = pbem(tmp_path, "setup", answers=answers)
    assert (setup.returncode, list(tmp_path.iterdir())) == (1, [])
    assert words in setup.stderr


@pytest.mark.system
def test_the_doctor_names_a_wrong_password_port_or_encryption(healthy):
    wrong = replace(healthy.imap, password="wrong")
    assert "Gmail needs an app password" in problems(replace(healthy, address="club@gmail.com", imap=wrong))
    assert "Nothing answers" in problems(replace(healthy, smtp=replace(healthy.smtp, port=free_port())))
    assert "kind of encryption" in problems(replace(healthy, smtp=replace(healthy.smtp, security="tls")))
    assert "PBEM_DKIM_KEY" in problems(replace(healthy, dkim_key=Path(__file__)))


@pytest.mark.system
def test_the_doctor_finds_a_provider_that_drops_tags_or_is_over_quota(healthy, provider):
    provider.drops_tags = True
    assert "PBEM_TOKENS=thread" in problems(healthy)
    assert not problems(replace(healthy, tokens_in_thread=True))
    provider.refusal = "550 5.4.5 Daily user sending limit exceeded"
    assert "quota" in problems(healthy)


@pytest.mark.system
@pytest.mark.parametrize(("security", "option"), [("tls", "ssl_context"), ("starttls", "tls_context")])
def test_encrypted_connections_work_and_certificates_are_checked(dovecot, monkeypatch, security, option):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(dovecot.certificate)
    with Provider(dovecot, **{option: context}) as provider:
        ports = {"smtp": provider.port, "imap": dovecot.tls_port if security == "tls" else dovecot.port}
        servers = (Server(protocol, security, "127.0.0.1", port, "club", PASSWORD) for protocol, port in ports.items())
        config = Config("club@example.org", *servers)
        assert problems(config).count("cannot be trusted") == 2
        monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
        assert not problems(config)


@pytest.mark.system
def test_the_doctor_shows_what_a_server_answered(healthy, provider, dovecot):
    provider.ehlo_refusal = "421 4.7.0 Try again later, closing connection. (EHLO)"
    assert provider.ehlo_refusal in problems(healthy)
    provider.ehlo_refusal, provider.rcpt_refusal = None, "550 5.1.8 Sender address rejected: Domain not found"
    assert provider.rcpt_refusal in problems(healthy)
    assert "Authentication failed" in problems(replace(healthy, imap=replace(healthy.imap, password="wrong")))
    provider.rcpt_refusal = None
    with Quirks(dovecot) as quirks:
        quirks.answers["FETCH"] = "TAG NO [UNAVAILABLE] Server error"
        assert "NO [UNAVAILABLE] Server error" in problems(replace(healthy, imap=Server.of("imap", quirks.url("club"))))


@pytest.mark.system
def test_the_test_mail_chooses_where_tokens_travel_and_leaves_nothing_behind(provider, dovecot):
    with Quirks(dovecot) as quirks:
        quirks.answers["SEARCH.*HEADER"] = "TAG BAD Not supported"
        config = Config("probe@example.org", Server.of("smtp", provider.url()), Server.of("imap", quirks.url("probe")))
        dovecot.put("probe", b"Subject: private\r\n\r\n")
        assert choose_tokens(config, 1) == "address"
        provider.drops_tags = True
        assert choose_tokens(config, 0) == "thread"
        provider.rcpt_refusal = lambda address: "+" in address and "550 Requested action not taken: mailbox unavailable"
        assert choose_tokens(config, 1) == "thread"
        assert "mailbox unavailable). Set PBEM_TOKENS=thread" in problems(config)
        provider.rcpt_refusal = None
        provider.refusal = lambda raw: (
            b"To: probe+" in raw and dovecot.put("probe", b"Subject: Undelivered\r\n\r\n" + raw)
        )
        assert "(it bounced)" in problems(config)
        provider.refusal = "550 Try again later"
        assert choose_tokens(config, 1) == "thread"
    assert (dovecot.mails("probe"), dovecot.mails("probe", "Sent")) == ([b"Subject: private\r\n\r\n"], [])


@pytest.mark.parametrize(
    ("domains", "imap", "smtp"),
    [
        ("yahoo.co.uk yahoo.de yahoo.com.au rocketmail.com", "imap.mail.yahoo.com:993", "smtp.mail.yahoo.com:465"),
        ("yahoo.co.jp", "imap.mail.yahoo.co.jp:993", "smtp.mail.yahoo.co.jp:465"),
        ("mac.com me.com icloud.com", "imap.mail.me.com:993", "smtp.mail.me.com:587"),
        ("aol.co.uk aim.com", "imap.aol.com:993", "smtp.aol.com:465"),
        ("gmx.de gmx.eu gmx.org", "imap.gmx.net:993", "mail.gmx.net:465"),
        ("gmx.com gmx.co.uk gmx.fr", "imap.gmx.com:993", "mail.gmx.com:465"),
        ("fastmail.co.uk", "imap.fastmail.com:993", "smtp.fastmail.com:465"),
        ("web.de", "imap.web.de:993", "smtp.web.de:587"),
        ("straße.de", "imap.xn--strae-oqa.de:993", "smtp.xn--strae-oqa.de:465"),
    ],
)
def test_a_providers_servers_are_known_for_each_of_its_domains(domains, imap, smtp):
    assert {(provider_of(each).imap, provider_of(each).smtp) for each in domains.split()} == {(imap, smtp)}


def test_only_icloud_wants_half_the_address_for_imap():
    users = [provider_of(domain).imap_user(f"club@{domain}") for domain in ("mac.com", "gmx.de")]
    assert users == ["club", "club@gmx.de"]


def test_providers_are_known_by_address_and_by_server():
    assert provider_of("imap.gmail.com") == provider_of("googlemail.com")
    assert not provider_of("outlook.office365.com").takes_passwords
    assert provider_of("olive.com").imap == "imap.olive.com:993"


def test_each_system_gets_a_start_up_file(tmp_path):
    program = Path("/opt/my games/pbem")
    for platform, name in (("linux", "pbem.service"), ("darwin", "pbem.plist"), ("win32", "pbem-serve.cmd")):
        assert str(tmp_path / name) in autostart.write_startup_file(platform, tmp_path, program)[0]
    assert f'ExecStart="{program}" serve' in (tmp_path / "pbem.service").read_text()
    assert plistlib.loads((tmp_path / "pbem.plist").read_bytes())["ProgramArguments"] == [str(program), "serve"]
