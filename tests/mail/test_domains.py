import pytest

from games.kit.errors import Refused
from pbem.accounts.models import Address, Player, clean_address
from pbem.domains import ascii_address
from pbem.mailbox.servers import Server
from pbem.matches import jobs, outbox
from pbem.reports.report import Remark
from tests.mail.servers import Postbox


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("anna@straße.de", "anna@xn--strae-oqa.de"),
        ("anna@βόλος.com", "anna@xn--nxasmm1c.com"),
        ("anna@mu\u0308ller.de", "anna@xn--mller-kva.de"),
        ("anna@☃.net", "anna@xn--n3h.net"),
        ("anna@[127.0.0.1]", "anna@[127.0.0.1]"),
    ],
)
def test_a_domain_is_spelt_by_idna_2008(typed, sent):
    assert ascii_address(clean_address(typed)) == sent


def test_a_domain_that_cannot_be_spelt_is_refused():
    with pytest.raises(Refused, match="not an e-mail address"):
        clean_address("anna@stra\ufffde.de")


def test_mail_goes_to_the_domain_that_was_typed_from_the_one_that_was_set(db, monkeypatch, settings):
    settings.PBEM_ADDRESS = "referee@fußball.de"
    with Postbox() as postbox:
        monkeypatch.setenv("PBEM_SMTP_URL", postbox.url())
        outbox.post(Player.objects.for_address("anna@straße.de"), Remark(subject="Hello", paragraphs=["x"]))
        jobs.settle()
    ((recipients, raw),) = postbox.mails
    assert recipients == ["anna@xn--strae-oqa.de"]
    assert b"<referee@xn--fuball-cta.de>" in raw


def test_both_spellings_name_one_player_and_no_other_domain_does(db):
    anna, ben = (Player.objects.for_address(each) for each in ("anna@straße.de", "ben@xn--mller-kva.de"))
    Player.objects.for_address("carl@example.org")
    assert Player.objects.for_address("Anna@XN--STRAE-OQA.de") == anna
    assert Player.objects.with_address("ben@müller.de") == ben
    for other in ("anna@strasse.de", "carl@xn--example-.org", "anna@xn--\x80.de", "anna@xn--99999999.de"):
        assert Player.objects.with_address(other) is None


def test_two_players_stored_under_the_two_spellings_stay_apart(db):
    anna = Player.objects.for_address("anna@straße.de")
    twin = Player.objects.create(email="anna@xn--strae-oqa.de")
    Address.objects.create(player=twin, email=twin.email)
    assert [Player.objects.with_address(each.email) for each in (anna, twin)] == [anna, twin]


def test_a_password_goes_to_the_server_that_was_typed():
    assert Server.of("imap", "imaps://club:secret@mail.straße.de").host == "mail.xn--strae-oqa.de"
    assert Server.of("imap", "imap://[::1]:143").host == "::1"
