"""Gives a match's charts to those who may see its pack."""

from collections.abc import Sequence

from django.contrib.auth.models import AnonymousUser

from games.kit.charts import Chart
from pbem.accounts.models import Player
from pbem.matches.models import Match
from pbem.matches.store import stored_pack
from pbem.packs.presenters import may_see_differences

WITHHELD = "This match is played with its players' own components, so only they can see its charts."


def charts_of(match: Match, visitor: Player | AnonymousUser) -> Sequence[Chart] | None:
    """Return the charts of the match's own pack, or None if the visitor may not see that pack."""
    game = match.rules
    if match.pack_id != game.shipped_pack.hash and not may_see_differences(visitor, match):
        return None
    return game.charts(game.components(stored_pack(match.pack_id)))
