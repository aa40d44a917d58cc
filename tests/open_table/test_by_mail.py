"""A whole match at the open table, by mail alone."""

import hashlib
import io
import re
import shutil

import pytest
from django.core.management import call_command

from tests.mail.correspondence import BLUE, RED, attachments, by_recipient, post, reply, sent, status_of, text_of
from tests.matches.playing import invited

LOG = bytes(range(256)) * 20


def said(message):
    return " ".join(text_of(message).split())


@pytest.mark.django_db
def test_a_match_played_by_mail_verifies_with_replay(settings, tmp_path):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    match = invited("open-table", "any-game")
    latest = by_recipient(sent())

    def write(player, *lines, log=None):
        message = reply(latest[player], "\n".join(lines))
        if log:
            message.add_attachment(log, "application", "octet-stream", filename="Turn 1.vlog")
        latest.update(by_recipient(post(message)))
        assert status_of(latest[player]) != "refused", text_of(latest[player])

    write(RED, "join plum anvil")
    write(BLUE, "join")
    opening = ["deck events of 1-20", "deal 3", "seal mines Under the Fulda bridge", "roll d6 secretly for search"]
    write(RED, "Hello,", "", *opening, "Roll 2d6+1 for attack on 1738", "plot ahead two", "done", log=LOG)
    assert attachments(latest[BLUE])["Turn_1.vlog"] == LOG
    assert attachments(latest[BLUE])["map.png"].startswith(b"\x89PNG")
    assert hashlib.sha256(LOG).hexdigest() in said(latest[BLUE])
    assert "rolled 2d6+1 for attack on 1738" in said(latest[BLUE])
    assert not re.search("Fulda|search:|ahead two", said(latest[BLUE]))

    card = re.search(r"You drew (\d+)", said(latest[BLUE]))[1]
    write(BLUE, "plot hard left")
    assert 'First player plotted: "ahead two"' in said(latest[BLUE])
    write(BLUE, f"play {card}", "done")
    write(RED, "reveal mines", "show roll 1", "result won by 2")
    assert "Under the Fulda bridge" in said(latest[BLUE])
    write(BLUE, "agree")

    match.refresh_from_db()
    assert (match.winner, match.margin, match.decided) == ("a", 2, True)
    record, out = tmp_path / "record.json.gz", io.StringIO()
    record.write_bytes(attachments(latest[BLUE])["record.json.gz"])
    call_command("verify", str(record), "--replay", "--receipt", str(latest[RED]["X-PBEM-Receipt"]), stdout=out)
    assert f"all {match.steps} steps" in out.getvalue()
