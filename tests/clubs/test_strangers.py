"""What players can, and cannot, have the site send to people who did not ask for it."""

import io
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts import admission
from pbem.accounts.aliases import mailbox_of
from pbem.accounts.models import Player, UnaskedMail
from pbem.accounts.tokens import new_token
from pbem.actions import perform
from pbem.clocks import substitutes
from pbem.clubs import actions, approvals, membership
from pbem.clubs.models import InvitationRequest
from pbem.lobby import creation
from pbem.lobby.actions import InviteToMatch, Rematch
from pbem.mail import door
from pbem.matches import chat, referee
from pbem.matches.models import Match, Notice
from tests.clubs.founding import club_of, in_club
from tests.mail.correspondence import answer, by_recipient, new_mail, post, reply, sent, status_of, text_of
from tests.matches.playing import player, started
from tests.packs.making import NAMED_MILL, pack_with
from tests.web.clients import as_player, new_client

HOST, SEC, NEW = "host@example.org", "sec@example.org", "new@example.net"


@pytest.fixture(autouse=True)
def empty_mailbox(db):
    sent()


def invite(sender, address):
    return perform(InviteToMatch(address, "ambush", "village"), sender, sender, "mail").data


def import_list(club, count, secretary="sec", name="guest"):
    listed = "".join(f"{name}{n}@example.net\n" for n in range(count)).encode()
    return perform(actions.ImportMembers(listed), club, player(secretary), "api").said


def use_up_allowance(sender, leaving=0):
    admission.allow_mail(sender, [f"used{n}@example.com" for n in range(admission.MOST_A_DAY - leaving)])


def host_runs(*words):
    call_command("invitations", *words, stdout=(out := io.StringIO()))
    return out.getvalue()


def by_web():
    fields = {"opponent": "address", "address": NEW, "scenario": "village", "side": "a"}
    as_player("sec").post("/new/ambush/", fields)


def by_api():
    body, token = {"game": "ambush", "scenario": "village", "opponent": NEW}, new_token(player("sec"), "bot")
    new_client().post("/api/v1/matches/", body, "application/json", headers={"Authorization": f"Bearer {token}"})


def by_mail():
    player("sec")
    (desk,) = post(new_mail(SEC, "help"))
    return post(reply(desk, f"invite {NEW} ambush village"))


def as_substitute():
    started(names=("sec", "blue"), door="mail")
    return post(reply(by_recipient(sent())[SEC], f"substitute {NEW}"))


def to_a_club():
    in_club(club_of(), "sec", "invite", address=NEW)


def as_own_address():
    as_player("sec").post("/account/addresses/", {"action": "add", "email": NEW})


INVITATIONS = [by_web, by_api, by_mail, as_substitute, to_a_club]


def mails_to_stranger(way):
    return [each for each in [*(way() or []), *sent()] if each["To"] == NEW]


@pytest.mark.parametrize("way", INVITATIONS)
def test_a_member_can_invite_a_friend_who_can_then_sign_in(way):
    assert len(mails_to_stranger(way)) == 1
    assert admission.may_sign_in(NEW)
    assert Player.objects.get(email=NEW).sponsor == player("sec")


@pytest.mark.parametrize("way", [*INVITATIONS, as_own_address])
def test_every_way_to_mail_a_stranger_draws_on_one_allowance(way):
    use_up_allowance(player("sec"))
    assert mails_to_stranger(way) == []
    assert not admission.may_sign_in(NEW)


def test_a_rematch_of_an_unanswered_invitation_counts_too():
    use_up_allowance(player("sec"), leaving=1)
    seat = invite(player("sec"), NEW).seats.get(joined=True)
    referee.decline(seat)
    with pytest.raises(admission.OverAllowance):
        perform(Rematch(), seat, seat.player, "web")


def test_those_who_play_here_can_be_invited_beyond_the_allowance():
    started()
    use_up_allowance(player("red"))
    assert invite(player("red"), "blue@example.org").status == Match.Status.INVITING


def test_a_chain_of_invited_accounts_shares_one_allowance_which_returns_daily():
    sender = player("sec")
    for n in range(admission.MOST_A_DAY):
        invite(sender, f"link{n}@example{n}.net")
        sender = Player.objects.get(email=f"link{n}@example{n}.net")
    with pytest.raises(admission.OverAllowance):
        invite(sender, NEW)
    UnaskedMail.objects.update(sent=F("sent") - timedelta(hours=25))
    assert invite(sender, NEW)


@pytest.mark.parametrize("alias", ["ada.l+2@gmail.com", "A.D.A.L@Gmail.com", "adal@googlemail.com", '"adal"@gmail.com'])
def test_aliases_share_an_allowance(alias):
    use_up_allowance(Player.objects.for_address("ada.l@gmail.com"))
    with pytest.raises(admission.OverAllowance):
        invite(Player.objects.for_address(alias), NEW)
    assert invite(Player.objects.for_address("ada.m@gmail.com"), NEW)


def test_dots_count_outside_gmail():
    assert mailbox_of("A.B+x@Example.org") == "a.b@example.org"


def test_aliases_share_the_limit_on_clubs(monkeypatch):
    monkeypatch.setattr(membership, "MOST_CLUBS", 1)
    club_of()
    with pytest.raises(Refused, match="may found"):
        membership.found(player("sec+2"), "Another")


def test_one_mailbox_is_not_flooded_through_its_aliases_or_by_many_players():
    for n in range(admission.MOST_A_WEEK_TO_MAILBOX):
        invite(player(f"p{n}"), f"new+{n}@example.net")
    with pytest.raises(admission.OverAllowance, match="That mailbox"):
        invite(player("sec"), NEW)


def test_many_accounts_share_the_sites_allowance():
    for n in range(admission.MOST_A_DAY_FOR_SITE):
        admission.allow_mail(player(f"p{n}"), [f"guest{n}@example.net"])
    with pytest.raises(admission.OverAllowance, match="This site"):
        invite(player("sec"), NEW)


def test_a_stranger_who_has_unsubscribed_is_not_reached_by_an_alias():
    invite(player("sec"), NEW)
    answer(by_recipient(sent())[NEW], "unsubscribe")
    invite(player("sec"), "new+2@example.net")
    in_club(club_of(), "sec", "invite", address="new+3@example.net")
    assert {each["To"] for each in sent()} <= {SEC}


def test_a_stranger_gets_no_chat_until_they_answer():
    match = invite(player("sec"), NEW)
    invitation = by_recipient(sent())[NEW]
    chat.say(match.seats.get(joined=True), "Buy my pills")
    Notice.objects.update(due=timezone.now())
    assert sent() == []
    assert "Buy my pills" in text_of(by_recipient(post(reply(invitation, "join gladly")))[NEW])


def test_forged_mail_in_a_strangers_name_soon_goes_unanswered():
    invite(player("sec"), NEW)
    sent()
    answers = [each for _ in range(8) for each in post(new_mail(NEW, "help"))]
    assert len(answers) == door.MOST_ANSWERS_TO_STRANGER


def test_no_subject_that_a_stranger_gets_has_a_players_words():
    sec = player("sec")
    Player.objects.update(name="Pills")
    pack = pack_with(NAMED_MILL)
    match = creation.create(sec, player("new"), "ambush", "village", "a", pack=pack)
    referee.join(match.seat("a"), "words", door="web")
    in_club(membership.found(sec, "Pills"), "sec", "invite", address="new@example.org")
    running = started(names=("sec", "blue"), pack=pack)
    Match.objects.update(title="Pills")  # as the scenario of a custom pack may be called
    substitutes.offer(running.seat("a"), "new@example.org")
    mails = sent()
    referee.decline(match.seat("a"))
    subjects = [each["Subject"] for each in mails + sent() if each["To"] == "new@example.org"]
    assert len(subjects) == 4
    assert "pills" not in " ".join(subjects).lower()


def claim(address):
    """Red forges a reply from the address, and approves it from their own."""
    started(door="mail")
    asked = answer(by_recipient(sent())["red@example.org"], "status", sender=address)
    return post(reply(asked, re.search(r"approve \w+", text_of(asked))[0]))


def test_reports_go_to_an_address_from_a_from_line_only_once_its_link_is_opened():
    claim(NEW)
    red, token = as_player("red"), new_token(player("red"), "bot")
    red.post("/account/addresses/", {"action": "prefer", "email": NEW})
    patched = red.patch(
        "/api/v1/account/", {"email": NEW}, "application/json", headers={"Authorization": f"Bearer {token}"}
    )
    assert "once you have confirmed it" in patched.content.decode()
    assert player("red").email == "red@example.org"
    red.post("/account/addresses/", {"action": "add", "email": NEW})
    red.post(re.search(r"/sign-in/\S+", text_of(by_recipient(sent())[NEW]))[0])
    red.post("/account/addresses/", {"action": "prefer", "email": NEW})
    assert player("red").email == NEW


def test_nobody_becomes_the_host_by_a_from_line(monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", HOST)
    assert [status_of(each) for each in claim(HOST)] == ["refused"]
    assert not admission.is_host(player("red"))


def test_a_long_list_waits_for_the_hosts_command():
    club = club_of()
    said = import_list(club, 25)
    assert said.startswith("Nobody is invited yet. Waiting for the host's approval: 25. This site has no address")
    assert (sent(), club.members.count(), admission.may_sign_in("guest0@example.net")) == ([], 1, False)
    assert "not yet invited: 25" in as_player("sec").get(club.get_absolute_url()).content.decode()
    assert "guest24@example.net" in host_runs()
    number = InvitationRequest.objects.get().pk
    assert "Invited: 25" in host_runs("approve", number)
    mails = by_recipient(sent())
    assert (len(mails), club.members.count()) == (26, 26)
    assert "has approved" in text_of(mails[SEC])
    assert Player.objects.get(email="guest0@example.net").sponsor is None
    with pytest.raises(CommandError, match="No request"):
        host_runs("approve", number)


@pytest.mark.parametrize(("verb", "members"), [("approve", 12), ("decline", 1)])
def test_the_host_answers_by_mail_and_nobody_else_can(monkeypatch, verb, members):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", HOST)
    club = club_of()
    assert "The host is asked by mail" in import_list(club, 11)
    (asked,) = sent()
    line = re.search(rf"invitations\s+{verb}\s+\d+", text_of(asked))[0].replace("\n", " ")
    assert (asked["To"], "guest10@example.net" in text_of(asked)) == (HOST, True)
    (desk,) = post(new_mail(SEC, "help"))
    assert "Only the host" in text_of(answer(desk, line))
    assert [status_of(each) for each in post(new_mail(HOST, line))] == ["refused"]
    mails = by_recipient(post(reply(asked, line)))
    assert f"The host has {verb}d" in text_of(mails[SEC])
    assert (club.members.count(), len(mails)) == (members, members + 1)


def test_the_host_needs_no_approval(monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", HOST)
    assert import_list(club_of(secretary="host"), 30, "host").startswith("Invited: 30.")


def test_a_list_cannot_be_slipped_past_the_host_in_pieces():
    club = club_of()
    assert import_list(club, 6, name="first").startswith("Invited: 6.")
    assert import_list(club, 6, name="second").startswith("Nobody is invited yet")


def test_the_host_is_not_flooded_with_requests_and_they_lapse(monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", HOST)
    club = club_of()
    for name in ("a", "a", "b", "c"):
        import_list(club, 11, name=name)
    with pytest.raises(Refused, match="earlier requests"):
        import_list(club, 11, name="d")
    assert len(sent()) == approvals.MOST_WAITING
    InvitationRequest.objects.update(created=timezone.now() - approvals.LIFE)
    assert host_runs() == "No invitations are waiting.\n"
