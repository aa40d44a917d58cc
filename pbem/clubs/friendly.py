"""A match outside any event, started by a line of mail."""

from typing import Literal

from msgspec import Struct

from games.kit.errors import Refused
from pbem.accounts.admission import invited_player
from pbem.accounts.models import Player
from pbem.clocks.terms import TimeControl
from pbem.clubs.terms import Name
from pbem.lobby import creation
from pbem.matches.models import Match

_NO_CLOCK = TimeControl()


class Friendly(Struct, tag_field="action", tag="invite", forbid_unknown_fields=True):
    address: str
    game: Name
    scenario: Name
    side: Literal["a", "b", "either"] = "either"
    options: list[Name] = []
    drafts: bool = True
    phrase: str = ""
    clock: TimeControl = _NO_CLOCK


def start(player: Player, asked: Friendly) -> Match:
    opponent = invited_player(player, asked.address)
    if opponent == player:
        raise Refused("That is your own address")
    more = {"clock": TimeControl.read(asked.clock.as_json()).as_json(), "offers_drafts": asked.drafts}
    terms = creation.MatchTerms(asked.game, asked.scenario, asked.side, opponent, asked.options, more)
    return creation.start_match(player, terms, asked.phrase, door="mail")
