"""A host sets a site up, loses its whole home folder, and brings it back from the mailbox and the kit."""

import os
import pty
import shutil
import subprocess
import time

import pytest

from pbem.hosting import mailbox_copies
from pbem.hosting.recovery_kit import Kit
from pbem.mailbox.servers import Server
from tests.hosting.sites import Site
from tests.mail.correspondence import BLUE, RED, attachments, opened, reply, text_of
from tests.mail.servers import PASSWORD, Dovecot, Provider
from tests.mail.test_whole_match import Players, send, serving
from tests.servers import PBEM, free_port, wait_for

pytestmark = [pytest.mark.system, pytest.mark.filterwarnings("ignore:Session.login_data")]

IS_COPIED = """
from pbem.hosting.backup_schedule import Site, mailbox_state
print(json.dumps(Site.current().mailed_state == mailbox_state()))
"""
ONE_MOVE_AFTER_THE_COPY = """
from pbem.hosting.backup_schedule import Schedule
moved, idle, schedule = started(), started(), Schedule()
schedule.run_due()
send(moved, "a", "pass")
schedule.next_copy = float("inf")
schedule.run_due()
print(json.dumps([moved.pk, idle.pk]))
"""


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def provider(dovecot):
    with Provider(dovecot) as server:
        yield server


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "home", PBEM_ADDRESS="", HOME=str(tmp_path))


def answers(user, provider, *more):
    lines = [f"{user}@example.org", user, PASSWORD, f"imap://127.0.0.1:{provider.dovecot.port}", provider.url(), ""]
    return "".join(f"{line}\n" for line in (*lines, *more))


def set_up(site, typed):
    done = subprocess.run([PBEM, "setup"], input=typed, env=site.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_playing_site_loses_its_home_folder_and_plays_on(tmp_path, site, dovecot, provider):
    players, kit = Players(), tmp_path / "pbem-recovery-kit.txt"

    def mails():
        time.sleep(0.2)
        return dovecot.mails("red") + dovecot.mails("blue")

    def play(orders):
        for each in players.replies(mails()):
            if len(players.orders) > orders:
                return players.orders.pop()
            send(provider.port, each)
        return len(players.records) == 2

    def frozen():
        found = [mail for mail in map(opened, mails()) if "is frozen" in text_of(mail)]
        return len(found) == 2 and found

    assert str(kit) in set_up(site, answers("referee", provider))
    with (site.home / "settings.env").open("a") as file:
        file.write("PBEM_IMAP_SECONDS=1\n")
    saved = set((site.home / "settings.env").read_text().splitlines()) - {"PBEM_HOST_ADDRESS="}
    site.run("keys", "rotate")
    with serving(site, free_port()):
        site.run("match", "new", "ambush", "village", "--players", RED, BLUE)
        wait_for(lambda: play(orders=4), "four orders")
        wait_for(lambda: site.python(IS_COPIED), "the copy")
    held = {mail["To"]: mail["X-PBEM-Receipt"] for mail in map(opened, mails())}
    shutil.rmtree(site.home)

    assert "1 in play are frozen" in site.run("restore", "--kit", kit)
    assert set((site.home / "settings.env").read_text().splitlines()) == saved
    with serving(site, free_port()):
        for request in wait_for(frozen, "the requests for receipts"):
            send(provider.port, reply(request, f"receipt {held[request['To']]}"))
        wait_for(lambda: play(orders=1000), "the match to end")
    players.check_record(site)


def test_a_match_that_went_on_after_the_copy_never_rolls_those_dice_again(tmp_path, site, dovecot, provider):
    provider.drops_tags, kit = True, tmp_path / "pbem-recovery-kit.txt"
    set_up(site, answers("ahead", provider))
    with (site.home / "settings.env").open("a") as file:
        file.write('PBEM_METRICS_TOKEN="a #b"\nPBEM_BACKUP_FOLDER=' + f"{site.home}/elsewhere\n")
    moved, idle = site.python(ONE_MOVE_AFTER_THE_COPY)
    shutil.rmtree(site.home)

    changed = Kit.read(kit.read_bytes())._replace(mailbox=dovecot.url("ahead", "changed-since"))
    changed.write(kit := tmp_path / "old-password.txt")
    assert "Set PBEM_IMAP_URL" in site.run("restore", "--kit", kit, status=1)
    said = Site(site.home, PBEM_IMAP_URL=dovecot.url("ahead")).run("restore", "--kit", kit)
    assert "as comments: PBEM_BACKUP_FOLDER" in said
    assert {"PBEM_TOKENS=thread", 'PBEM_METRICS_TOKEN="a #b"'} < {*(site.home / "settings.env").read_text().split("\n")}
    matches = site.python("print(json.dumps({m.pk: [m.status, m.verdict] for m in Match.objects.all()}))")
    assert matches == {moved: ["finished", "restored"], idle: ["frozen", ""]}

    (sealed,) = attachments(opened(dovecot.mails("ahead", mailbox_copies.FOLDER)[0])).values()
    (tmp_path / "saved").write_bytes(sealed)
    assert "Restored 2 matches" in Site(tmp_path / "other").run("restore", tmp_path / "saved", "--kit", kit)


@pytest.mark.parametrize("last", ["saved", "\x04"])
def test_setup_at_a_terminal_does_not_end_until_the_kit_is_safe(tmp_path, site, provider, last):
    keyboard, terminal = pty.openpty()
    pipes = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    typed = answers("careful", provider, site.home / "kit.txt", tmp_path / "kit.txt", "", "later", last).splitlines()
    with subprocess.Popen([PBEM, "setup"], env=site.env, start_new_session=True, **pipes) as setup:
        shown = b""
        for line in typed:
            # Asking for a password discards whatever was typed ahead.
            while not (shown := shown + os.read(setup.stdout.fileno(), 4096)).endswith(b": "):
                assert setup.poll() is None, shown
            os.write(keyboard, f"{line}\n".encode())
        setup.communicate()
    os.close(keyboard)
    os.close(terminal)
    assert (b"would be lost with it" in shown, shown.count(b'type "saved"')) == (True, 3)
    assert (setup.returncode, (site.home / "settings.env").exists()) == ((0, True) if last == "saved" else (1, False))
    assert Server.of("imap", Kit.read((tmp_path / "kit.txt").read_bytes()).mailbox).password == PASSWORD
