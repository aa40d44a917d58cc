"""Export a player's data, and close their account. A record names no people, so closing changes no record."""

import io
import secrets
import zipfile
from datetime import datetime, timedelta
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone

from games.kit.errors import Refused
from games.kit.sides import other
from pbem.accounts.models import MailedLink, Player
from pbem.clocks.models import ClockSettings, Offer, Reply
from pbem.clocks.presenters import local
from pbem.clubs import membership
from pbem.clubs.models import ClubMatch, Invitation, MemberList, locked
from pbem.clubs.names import People
from pbem.clubs.presenters import game
from pbem.mailbox.models import Correspondent, Mail, Token
from pbem.matches import chat, outbox, referee
from pbem.matches.models import Chat, Match, Seat
from pbem.matches.store import Store, stored_pack
from pbem.matches.window import Window
from pbem.notices import choices
from pbem.notices.models import Preferences
from pbem.packs import library
from pbem.packs.models import Scan
from pbem.reports.report import MARKER, Remark

SECOND_THOUGHTS = timedelta(days=3)
FORMER = "A former player"
_BATCH = 20


def export(player: Player) -> bytes:
    """Return a zip file of the player's data. Of a match in play it holds just what the player's side can see."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("account.json", _json(_account(player)))
        for seat in player.seats.select_related("match"):
            window, folder = Window.of(seat), f"matches/{seat.match_id}-{seat.side}"
            archive.writestr(f"{folder}/record.json", window.export())
            archive.writestr(f"{folder}/match.json", _json(_match(seat, window)))
        for own in player.packs.all():
            archive.writestr(f"packs/{own.pk}-{own.game}.zip", library.as_zip(own.rules, stored_pack(own.stored_id)))
        for scan in Scan.objects.filter(owner=player):
            archive.writestr(f"packs/{scan.pack_id or scan.key}-scan.jpg", scan.jpeg)
            for picture in scan.counter_pictures.all():
                archive.writestr(f"packs/{scan.pack_id or scan.key}-counters/{picture.key}.jpg", bytes(picture.image))
    return out.getvalue()


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value))


def _account(player: Player) -> dict[str, Any]:
    profile = ("name", "email", "time_zone", "created", "text_only", "no_pictures", "confirm_orders")
    notices = choices.current(player)
    return {name: getattr(player, name) for name in profile} | {
        "addresses": list(player.addresses.values_list("email", flat=True)),
        "notices": {name: getattr(notices, name) for name in ("mail", "webhook_host", "browsers", "digest_at")},
        "openpgp_key": Correspondent.of(player).public_key,
        "api_tokens": list(player.api_tokens.values("name", "created", "used")),
        "reminders": list(
            ClockSettings.objects.filter(player=player).values("hours_before", "daily_at", "automatic_vacation")
        ),
        "vacations": list(player.absences.values("start", "end")),
        "reply_seconds": list(Reply.objects.filter(player=player).values_list("seconds", flat=True)),
        "clubs": list(player.memberships.values("club", "since", "secretary", "rank")),
        "entries": list(player.entries.values("event", "place", "withdrawn")),
        "club_games": [
            game(club_match, People())
            for club_match in ClubMatch.objects.filter(a=player) | ClubMatch.objects.filter(b=player)
        ],
        "packs": list(player.packs.values("id", "game", "name")),
    }


def _match(seat: Seat, window: Window) -> dict[str, Any]:
    facts = ("id", "title", "options", "clock", "status", "verdict", "created", "finished")
    return {name: getattr(seat.match, name) for name in facts} | {
        "side": seat.side_name,
        "opponent": seat.opposite().holder,
        "notes": window.notes(),
        "saved_draft": window.saved_draft(),
        "earlier_drafts": [each.text for each in window.kept_draft().unused(seat.match.steps)],
        "chat": [said._asdict() for said in chat.conversation(seat.match)],
    }


@transaction.atomic
def ask_to_close(player: Player, address: str) -> datetime:
    """Set the closing for a few days ahead and say so by mail, since a forwarded report would let a stranger ask."""
    if not player.addresses.filter(email=address.strip().lower()).exists():
        raise Refused("To close your account, give its e-mail address")
    if closes := Preferences.of(player).closes:
        return closes
    closes = timezone.now() + SECOND_THOUGHTS
    Preferences.change(player, closes=closes)
    words = [
        f"Your account will be closed on {local(closes, player)}. You then resign any match in play, and your name, "
        "addresses, notes and packs are deleted. Your opponents keep their records.",
        'To keep the account, reply "account keep". For a copy of your data, reply "account export".',
    ]
    outbox.post(player, Remark(subject="Your account is to be closed", paragraphs=[MARKER, *words]))
    return closes


def due_closings() -> list[int]:
    return list(Preferences.objects.filter(closes__lte=timezone.now()).values_list("pk", flat=True)[:_BATCH])


@transaction.atomic
def close(player_id: int) -> None:
    chosen = Preferences.objects.select_for_update().filter(pk=player_id, closes__lte=timezone.now()).first()
    if chosen is None:
        return
    player = chosen.player
    for member in player.memberships.select_related("club"):
        with locked(member.club):
            membership.leave(member.club, player)
    for seat in player.seats.select_related("match").order_by("match_id"):
        _give_up(seat)
    for own in player.packs.all():
        library.delete(own)
    player.scans.only("pk").delete()
    _forget(player)


def _give_up(seat: Seat) -> None:
    with referee.match_transaction(seat.match_id) as session:
        match = session.match
        if match.withheld:
            referee.abandon(seat)
        elif match.status == Match.Status.INVITING:
            referee.decline(seat)
        elif not match.finished:
            referee.end(match, f"{seat.side_name} left the site", other(seat.side))
        Store(match).forget(*(f"{name} {seat.side}" for name in ("draft", "notes", "remark")))
        match.chat.filter(side=seat.side, speaker=None).delete()


def _forget(player: Player) -> None:
    """Delete all that is personal. The player's row stays, because seats and results point to it."""
    MailedLink.objects.filter(email__in=player.addresses.values("email")).delete()
    MailedLink.objects.filter(adds_to=player).delete()
    Invitation.objects.filter(to=player).delete()
    Chat.objects.filter(speaker=player).delete()
    MemberList.objects.filter(sender=player).delete()
    Offer.objects.filter(to=player).update(open=False)
    for kind in (Mail, Token, ClockSettings, Reply, Preferences):
        kind.objects.filter(player=player).delete()
    for rows in (player.addresses, player.notices, player.browsers, player.api_tokens, player.absences):
        rows.all().delete()
    Correspondent.objects.update_or_create(player=player, defaults={"unsubscribed": True, "public_key": ""})
    player.name, player.email, player.time_zone = FORMER, f"{secrets.token_hex(16)}@closed.invalid", "UTC"
    player.is_active, player.last_login = False, None
    player.save()
