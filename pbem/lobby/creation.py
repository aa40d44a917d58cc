"""Create a match for a player, within the limits on invitations."""

import logging
import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, Literal

from django.db.models import F
from django.http import Http404
from django.utils import timezone

from games.kit.catalogue import find_game, game_names
from games.kit.contract import AnyGame
from games.kit.errors import Refused
from games.kit.sides import SIDES
from pbem.accounts import admission
from pbem.accounts.aliases import with_aliases
from pbem.accounts.models import Player
from pbem.matches import referee
from pbem.matches.models import BuiltIn, Match, Seat

log = logging.getLogger(__name__)

MOST_MATCHES_A_DAY, MOST_INVITATIONS_A_DAY, MOST_UNANSWERED = 50, 10, 3
Opponent = Player | BuiltIn | Literal["myself"] | None


def installed_games() -> list[AnyGame]:
    """Return the games that can be loaded. One that cannot is logged, so that it does not hide the others."""
    games = []
    for name in game_names():
        try:
            games.append(find_game(name))
        except ImportError:
            log.exception("the game %s cannot be loaded", name)
    return games


def game_named(name: str) -> AnyGame:
    """Return the game that a path names, or raise `Http404`."""
    if name not in game_names():
        raise Http404
    return find_game(name)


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


def create(
    player: Player, opponent: Opponent, game: str, scenario: str, side: str, options: Iterable[str] = (), **terms: Any
) -> Match:
    """Create a match that nobody has joined yet. An opponent of None makes it an open challenge.

    A side other than `a` or `b` is drawn by lot. `terms` are further arguments for `create_match`.
    """
    opponent = "myself" if opponent == player else opponent
    check_allowance(player, opponent)
    if isinstance(opponent, Player):
        admission.allow_invitation(player, opponent)
    facing = player if opponent == "myself" else opponent
    players = [player, facing] if (side if side in SIDES else secrets.choice(SIDES)) == "a" else [facing, player]
    terms |= {"created_by": player, "sandbox": opponent == "myself"}
    return referee.create_match(game, scenario, players, options, **terms)
