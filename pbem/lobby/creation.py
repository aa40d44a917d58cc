"""Start a match for a player, within the limits on invitations."""

import logging
import secrets
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.kit.catalogue import find_game, game_names
from games.kit.contract import AnyGame
from games.kit.errors import Refused
from games.kit.sides import SIDES, other
from pbem.accounts import admission
from pbem.accounts.aliases import with_aliases
from pbem.accounts.models import Player
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.matches.store import stored_pack
from pbem.packs import library, scans
from pbem.packs.models import ScanInUse

log = logging.getLogger(__name__)

MOST_MATCHES_A_DAY, MOST_INVITATIONS_A_DAY, MOST_UNANSWERED = 50, 10, 3
Opponent = Player | Literal["staff", "myself"] | None


@dataclass
class MatchTerms:
    game: str
    scenario: str
    side: str
    """`a` or `b`; anything else draws lots."""
    opponent: Opponent
    """None posts an open challenge."""
    options: list[str] = field(default_factory=list)
    more: dict[str, Any] = field(default_factory=dict)
    """Further arguments for `create_match`."""
    own_pack: str = ""
    """The key of one of the player's packs. The match is played with it, and on its scan."""


def installed_games() -> list[AnyGame]:
    """Return the games that can be loaded. One that cannot is logged, so that it does not hide the others."""
    games = []
    for name in game_names():
        try:
            games.append(find_game(name))
        except ImportError:
            log.exception("the game %s cannot be loaded", name)
    return games


def check_allowance(player: Player, opponent: Opponent = "myself") -> None:
    """Refuse a match beyond the day's limits, which the aliases of one mailbox share."""
    today = Match.objects.filter(created_by__in=with_aliases(player), created__gt=timezone.now() - timedelta(days=1))
    if today.count() >= MOST_MATCHES_A_DAY:
        raise Refused(f"A player may start {MOST_MATCHES_A_DAY} matches a day")
    if not isinstance(opponent, Player):
        return
    invited = Seat.objects.filter(match__in=today, player__isnull=False).exclude(player=F("match__created_by"))
    if invited.count() >= MOST_INVITATIONS_A_DAY:
        raise Refused(f"A player may send {MOST_INVITATIONS_A_DAY} invitations a day")
    if invited.filter(player__in=with_aliases(opponent), joined=False).count() >= MOST_UNANSWERED:
        raise Refused(f"That player has not taken up {MOST_UNANSWERED} invitations that you sent today")


@transaction.atomic
def start_match(
    player: Player,
    terms: MatchTerms,
    phrase: str = "",
    key: str | None = None,
    anchor: str | None = None,
    *,
    door: str = "web",
) -> Match:
    """Create the match, with the player joined unless the host must join first."""
    opponent = "myself" if terms.opponent == player else terms.opponent
    check_allowance(player, opponent)
    if isinstance(opponent, Player):
        admission.allow_invitation(player, opponent)
    facing = player if opponent == "myself" else opponent
    side = terms.side if terms.side in SIDES else secrets.choice(SIDES)
    players = [player, facing] if side == "a" else [facing, player]
    fields: dict[str, Any] = terms.more | {"created_by": player, "sandbox": opponent == "myself"}
    if terms.own_pack:
        fields["pack"] = library.pack_for(player, terms.own_pack, terms.game)
    match = referee.create_match(terms.game, terms.scenario, players, terms.options, **fields)
    if terms.own_pack:
        scans.play_on(match, player, terms.own_pack)
    for seat in match.seats.filter(player=player):
        referee.join_as_founder(seat, phrase or secrets.token_hex(16), door=door, key=key, anchor=anchor)
    return match


@transaction.atomic
def rematch(
    seat: Seat, phrase: str = "", key: str | None = None, anchor: str | None = None, *, door: str = "web"
) -> Match:
    """Start a match on the same terms, with the sides changed over."""
    match, facing = seat.match, seat.opposite()
    assert seat.player is not None
    more = {"pack": stored_pack(match.pack_id), "clock": match.clock}
    more |= {"offers_drafts": match.offers_drafts, "open_to_spectators": match.open_to_spectators}
    opponent: Opponent = "staff" if facing.staff else facing.player
    terms = MatchTerms(match.game, match.scenario, other(seat.side), opponent, match.options, more)
    new = start_match(seat.player, terms, phrase, key, anchor, door=door)
    if scan := scans.scan_for(match):
        ScanInUse.objects.create(match=new, scan=scan)
    return new
