import os
from datetime import timedelta
from secrets import token_hex

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from games.kit.errors import Refused
from pbem.hosting import backups, encrypted_copy, mailbox_copies
from pbem.hosting.backup_schedule import Schedule
from pbem.hosting.mailbox_copies import FOLDER
from pbem.hosting.models import Site
from pbem.hosting.recovery_kit import current_kit, rotate
from pbem.mail.wire.imap import Mailbox
from pbem.mailbox.config import config
from tests.hosting.alerts import told
from tests.mail.correspondence import attachments, opened
from tests.mail.servers import Dovecot, Quirks
from tests.matches.playing import send, started

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def user(home, dovecot, monkeypatch):
    """The name of a new mailbox. A stand-in takes the database's place, which cannot be copied inside a test."""
    name = token_hex(4)
    monkeypatch.setenv("PBEM_IMAP_URL", dovecot.url(name))
    monkeypatch.setattr(encrypted_copy, "back_up", lambda path: path.write_bytes(b"red@example.org" + os.urandom(2000)))
    monkeypatch.setattr(backups, "back_up", lambda path: None)
    current_kit().record()
    return name


def fetched(kit=None):
    return mailbox_copies.fetch(config().imap, kit or current_kit())


def test_only_the_latest_copy_is_kept_and_other_mail_is_left_alone(user, dovecot):
    match = started()
    Schedule().run_due()
    first = fetched().copy
    dovecot.put(user, b"Subject: the host's own\r\n\r\nMarked as deleted.", FOLDER)
    with dovecot.session(user) as client:
        client.select(FOLDER)
        client.store("2", "+FLAGS", "\\Deleted")
    Schedule().run_due()
    assert fetched().copy == first
    send(match, "a", "pass")
    Schedule().run_due()
    own, copy = map(opened, dovecot.mails(user, FOLDER))
    assert (own["Subject"], fetched().copy.made > first.made) == ("the host's own", True)
    (sealed,) = attachments(copy).values()
    assert not any(secret.encode() in sealed for secret in ("red@", "PBEM_IMAP_URL", *current_kit().keys.values()))


def test_a_new_database_leaves_the_copy_of_the_lost_one(user):
    started()
    Schedule().run_due()
    Site.objects.all().delete()
    Schedule().run_due()
    assert fetched().others == 1


@pytest.mark.parametrize("fault", ["too large", "over quota"])
def test_a_copy_that_does_not_fit_leaves_the_old_one_and_the_host_is_told(user, dovecot, monkeypatch, fault):
    match = started()
    Schedule().run_due()
    first = fetched().copy
    send(match, "a", "pass")
    with monkeypatch.context() as faulty, Quirks(dovecot) as full:
        if fault == "too large":
            faulty.setattr(encrypted_copy, "MOST_BYTES", 1500)
        else:
            full.answers["^APPEND"] = "TAG NO [OVERQUOTA] Quota exceeded"
            faulty.setenv("PBEM_IMAP_URL", full.url(user))
            current_kit().record()
        Schedule().run_due()
        Schedule().run_due()
    current_kit().record()
    assert (fetched().copy, told(config().address)) == (first, ["The backup no longer fits in the mailbox"])
    assert fetched().progress.last_entries == ({match.pk: match.entries.last().n} if fault == "too large" else {})
    with pytest.raises(CommandError):
        call_command("status")
    Schedule().run_due()
    assert (fetched().copy.made > first.made, fetched().progress.last_entries) == (True, {})
    call_command("status")


def test_a_copy_that_arrives_cut_short_replaces_nothing_and_goes_stale(user, monkeypatch):
    match = started()
    Schedule().run_due()
    first, append = fetched().copy, Mailbox.append
    send(match, "a", "pass")
    monkeypatch.setattr(Mailbox, "append", lambda self, folder, raw: append(self, folder, raw[:-400]))
    Site.change(mailed=timezone.now() - timedelta(days=2))
    Schedule().run_due()
    assert (fetched().copy, told(config().address)) == (first, ["The backup in the mailbox is stale"])


def test_the_old_kit_suffices_after_a_rotation_until_a_new_one_is_made(user):
    started()
    old = current_kit()
    rotate()
    Schedule().run_due()
    assert set(fetched(old).copy.keys) == {"master-1", "master-2", "site"}
    current_kit().record()
    Schedule().run_due()
    assert fetched().others == 0
    with pytest.raises(Refused, match="opens no copy"):
        fetched(old)
