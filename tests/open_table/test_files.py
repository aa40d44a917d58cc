"""Files that go with a turn."""

import hashlib

import pytest

from games.kit.errors import Refused
from pbem.matches.models import Secret
from pbem.packs import turn_files
from tests.matches.playing import resolved, send, started
from tests.packs.making import signed_in, uploaded

pytestmark = pytest.mark.django_db

LOG = b"the panzers go north"
DIGEST = hashlib.sha256(LOG).hexdigest()


@pytest.fixture
def match():
    return started("open-table", "any-game")


def test_a_file_reaches_the_opponent_only_once_its_order_is_carried_out(match):
    line = turn_files.store(match, "a", "C:\\Games\\turn 1.vlog", LOG)
    assert line == f"file {DIGEST} turn_1.vlog"
    assert not turn_files.passed(match.seat("b"))
    assert not any(LOG in bytes(ciphertext) for ciphertext in Secret.objects.values_list("ciphertext", flat=True))
    send(match, "a", line, "done")
    (attached,) = turn_files.for_report(match.seat("b"), 0, match.steps)
    assert (attached.name, attached.content) == ("turn_1.vlog", LOG)
    assert turn_files.for_report(match.seat("a"), 0, match.steps) == []


def test_a_file_is_passed_and_fetched_on_the_web_by_the_players_alone(match):
    files = f"/packs/matches/{match.pk}/files/"
    signed_in("blue").post(files, uploaded({"early.vlog": b"out of turn"}))
    signed_in("red").post(files, uploaded({"page.html": LOG}))
    (passed,) = turn_files.passed(resolved(match).seat("b"))
    url = f"{files}{passed.step}/{DIGEST}"
    response = signed_in("blue").get(url)
    assert (response.getvalue(), response["Content-Type"]) == (LOG, "application/octet-stream")
    for page in (f"/matches/{match.pk}/", f"/packs/matches/{match.pk}/"):
        assert url in signed_in("blue").get(page).text
    assert signed_in("green").get(url).status_code == 404


@pytest.mark.parametrize(
    ("name", "plain"), [("orders.txt", "passed-orders.txt"), ("a\r\nBcc: b", "a_Bcc_b"), ("../..", "file")]
)
def test_a_name_is_made_harmless(name, plain):
    assert turn_files.plain_name(name) == plain


def test_limits(match):
    with pytest.raises(Refused, match="5 MB at most"):
        turn_files.store(match, "a", "large", bytes(5_000_001))
    for letter in (b"a", b"b", b"b"):
        turn_files.store(match, "a", "part", letter * 5_000_000)
    with pytest.raises(Refused, match="10 MB at most"):
        turn_files.store(match, "a", "more", b"c")
    send(match, "a", "done")
    send(match, "b", "done")
    assert turn_files.store(match, "a", "more", b"c").endswith(" more")
    with pytest.raises(Refused, match="takes no files"):
        turn_files.store(started(), "a", "turn.vlog", LOG)
