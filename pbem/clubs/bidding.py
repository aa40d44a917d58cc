"""Take sealed bids for sides. Neither the opponent nor a secretary sees a bid until both are in."""

from typing import NamedTuple

import msgspec
from django.utils import timezone

from games.kit.catalogue import find_game
from games.kit.errors import Refused
from games.kit.sides import Side, other
from pbem.accounts.models import Player
from pbem.clubs import club_matches
from pbem.clubs.deadlines import answer_by
from pbem.clubs.emails import tell
from pbem.clubs.models import Competition, Pairing
from pbem.clubs.names import People
from pbem.matches.keys import site_vault


class Bid(NamedTuple):
    side: Side
    points: int


def side_names(game_name: str, scenario: str) -> dict[Side, str]:
    game = find_game(game_name)
    return dict(game.scenario(game.components(), scenario).sides or game.sides)


def bids_in(pairing: Pairing) -> dict[int, Bid]:
    """Return the bids, by player's id."""
    if not pairing.bids:
        return {}
    return msgspec.json.decode(site_vault().decrypt(f"bids {pairing.pk}", pairing.bids), type=dict[int, Bid])


def ask(pairing: Pairing) -> None:
    event, names = pairing.event, side_names(pairing.event.terms.game, pairing.event.terms.scenario)
    pairing.bidding = True
    pairing.save(update_fields=["bidding"])
    tell(
        pairing.players,
        event,
        f"{' plays '.join(map(People(event.club).label, pairing.players))}. First, each makes a sealed bid for a side: "
        f"a is {names['a']}, and b is {names['b']}. If both want the same, the higher bid takes it, "
        "and must win by more than that many victory points.",
        f'Within {event.terms.answer_days} days, reply with a line such as "event {event.pk} bid a 5".',
    )


def place(event: Competition, player: Player, bid: Bid, against: Player | None) -> str:
    """Store the player's bid. It can be changed until the other is in."""
    waiting = event.open_pairings(player).filter(bidding=True)
    pairings = [each for each in waiting if against is None or against in each.players]
    if len(pairings) != 1:
        raise Refused("You have several bids to make: say against=NAME" if pairings else "No bid of yours is awaited")
    pairing = pairings[0]
    pairing.bids = site_vault().encrypt(f"bids {pairing.pk}", msgspec.json.encode(bids_in(pairing) | {player.pk: bid}))
    pairing.save(update_fields=["bids"])
    open_if_due(pairing)
    return f"Your bid of {bid.points} for {side_names(event.terms.game, event.terms.scenario)[bid.side]} is in."


def open_if_due(pairing: Pairing) -> None:
    """Start the match once both bids are in or late. An uncontested side is free; the second player wins a tie."""
    event, bids = pairing.event, bids_in(pairing)
    silent = [player for player in pairing.players if player.pk not in bids]
    if any(answer_by(event, player, pairing.created) > timezone.now() for player in silent):
        return
    loser, winner = sorted(pairing.players, key=lambda player: bids[player.pk].points if player.pk in bids else -1)
    side, points = bids.get(winner.pk, Bid("b", 0))
    if silent or bids[loser.pk].side != side:
        points = 0
    pairing.bidding = False
    pairing.save(update_fields=["bidding"])
    seated = {side: winner, other(side): loser}
    club_matches.begin(pairing, seated["a"], seated["b"], points if side == "a" else -points)
