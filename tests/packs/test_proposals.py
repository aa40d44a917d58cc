"""A correction in mid-match: where it starts from, its preview, and how it is answered."""

import pytest

from games.kit.errors import Refused
from pbem.matches import referee
from pbem.matches.models import Notice
from pbem.matches.store import stored_pack
from pbem.packs import corrections, uploads
from pbem.packs.models import OwnPack
from tests.mail.correspondence import BLUE, RED, by_recipient, post, reply, sent, text_of
from tests.matches.playing import resolved, send, started
from tests.packs.making import FILES, NAMED_MILL, own_pack, pack_with, signed_in
from tests.packs.test_matches import MILL, MOVED, last_letter

pytestmark = pytest.mark.django_db

BOTH = pack_with(MOVED | NAMED_MILL)


def page(name, match, query=""):
    return signed_in(name).get(f"/packs/matches/{match.pk}/{query}")


def press(name, match, **fields):
    return signed_in(name).post(f"/packs/matches/{match.pk}/correct/", fields, follow=True).text


@pytest.mark.parametrize("from_the_match", [True, False])
def test_a_correction_keeps_the_opponents_values_and_is_previewed(from_the_match):
    match = started(pack=pack_with(MOVED))
    if from_the_match:
        press("blue", match, start="")
    own = OwnPack.objects.get() if from_the_match else own_pack("blue")
    uploads.take(own, NAMED_MILL)
    mails, shown = Notice.objects.count(), page("blue", match, f"?pack={own.pk}").context
    assert [str(each) for each in shown["preview"].listed] == ["hexes.csv, 0101, name: (empty) → Mill"]
    by_api = signed_in("blue").get(f"/api/v1/matches/{match.pk}/pack/correction/?pack={own.pk}").json()
    assert (by_api["consent"], Notice.objects.count()) == (shown["previewed"], mails)
    assert "no longer the one that you saw" in press("blue", match, pack=own.pk, consent=corrections.consent(MILL))
    press("blue", match, pack=own.pk, consent=shown["previewed"])
    assert "Corrections to answer" in signed_in("red").get("/").text
    assert "Corrections to answer" not in signed_in("blue").get("/").text
    press("red", match, consent=shown["previewed"])
    assert resolved(match).pack_id == BOTH.hash
    assert "hexes.csv, 0101, name: (empty) → Mill" in last_letter(match, "a").text
    assert "correction that you both agreed to" in page("red", match).text

    files = {"pack.toml": f'version = "{own.stored_id}"'.encode(), "hexes.csv": FILES["hexes.csv"]}
    uploads.take(own, files)
    taken_back = page("blue", match, f"?pack={own.pk}").context["preview"].listed
    assert [str(each) for each in taken_back] == ["hexes.csv, 0101, name: Mill → (empty)"]


def test_a_declined_correction_is_closed_until_it_is_proposed_again():
    match, own, line = started(), own_pack(files=NAMED_MILL), corrections.consent(MILL)
    press("red", match, pack=own.pk)
    press("blue", match, decline="", consent=line)
    assert "has declined your correction" in last_letter(match, "a").text
    assert "declined your last correction" in page("red", match).text
    assert not page("blue", match).context["proposal"]
    with pytest.raises(Refused, match="has been proposed"):
        send(match, "b", line)
    send(match, "a", "lay 0801")
    mails = Notice.objects.filter(seat=match.seat("b")).count()
    press("red", match, pack=own.pk)
    assert Notice.objects.filter(seat=match.seat("b")).count() > mails
    press("blue", match, consent=line)
    assert resolved(match).pack_id == MILL.hash


def test_two_corrections_at_once_are_shown_apart_and_can_both_be_made():
    match, reds, blues = started(), own_pack(files=NAMED_MILL), own_pack("blue", MOVED)
    press("red", match, pack=reds.pk)
    press("blue", match, pack=blues.pk)
    shown = page("red", match).context
    assert [shown[whose].listed[0].file for whose in ("mine", "proposal")] == ["hexes.csv", "units.csv"]
    press("red", match, consent=shown["consent"])
    resolved(match)
    press("red", match, pack=reds.pk)
    press("blue", match, consent=corrections.consent(BOTH))
    assert resolved(match).pack_id == BOTH.hash


def test_one_button_corrects_a_sandbox():
    sandbox = resolved(referee.copy_to_sandbox(started().seat("a")))
    press("red", sandbox, pack=own_pack(files=NAMED_MILL).pk)
    assert stored_pack(resolved(sandbox).pack_id).hash == MILL.hash


def test_a_correction_is_declined_by_mail():
    match = started()
    sent()
    press("red", match, pack=own_pack(files=NAMED_MILL).pk)
    proposal = by_recipient(sent())[BLUE]
    assert '"decline-correction"' in " ".join(text_of(proposal).split())
    mails = by_recipient(post(reply(proposal, "decline-correction")))
    assert "has declined your correction" in " ".join(text_of(mails[RED]).split())
    assert corrections.proposed(match) == []
