"""Creates a match, invites its players and records their joining."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.errors import Refused
from games.kit.packs import Pack
from games.kit.sides import SIDES, other
from pbem.accounts.models import Player
from pbem.matches import outbox, playing_host, signals
from pbem.matches.chat import storable
from pbem.matches.hooks import hooks
from pbem.matches.keys import new_vault
from pbem.matches.models import BuiltIn, Match, Notice, Seat
from pbem.matches.recording import Setup
from pbem.matches.referee.transaction import MatchTransaction, match_transaction
from pbem.matches.store import Store, store_pack
from pbem.reports.report import Remark
from pbem.trust.ledger import BadEntry
from pbem.trust.recorder import GameSecrets, Recorder

STAFF: Final = "staff"
MOST_IN_PHRASE = 500
_HOST_FIRST = "You host this site, so you must join before your opponent"


def create_match(
    game_name: str,
    scenario: str,
    players: Sequence[Player | BuiltIn | None],
    options: Iterable[str] = (),
    *,
    pack: Pack | None = None,
    clock: Mapping[str, Any] | None = None,
    position: Table | None = None,
    **fields: Any,
) -> Match:
    """Invite the players of sides a and b. None leaves a seat open to a challenger.

    With `position`, play goes on from that table with fresh dice. `fields` are the match's own, such as `sandbox`.
    """
    if any(isinstance(player, Player) and not player.is_active for player in players):
        raise Refused("That player has closed their account")
    game = find_game(game_name)
    pack = pack or game.shipped_pack
    table = position or Table.start(game, scenario, options, pack)
    table.inherited = position is not None
    for queue in table.queues.values():
        queue.correction = ""
    title = f"{game.title}: {game.scenario(table.state.pack, scenario).title}"
    match = Match(game=game.name, scenario=scenario, title=title[:200], options=table.state.options, **fields)
    match.clock = dict(clock or {})
    continues = (match.continues.record if match.continues else "") if position else None
    setup = Setup(game.name, table.state.revision, pack.hash, scenario, match.options, match.clock, continues)
    recorder = Recorder(GameSecrets.generate(settings.PBEM_CHAIN_LENGTH), clock=lambda: timezone.now().timestamp())
    recorder.start(setup.as_json())
    with transaction.atomic():
        match.pack_id, match.record, match.ledger = store_pack(game, pack), recorder.ledger.game, {}
        match.save(force_insert=True)
        for side, player in zip(SIDES, players, strict=True):
            held_by = player if isinstance(player, Player) else None
            name = game.side_names(table.state)[side]
            built_in = {"staff": isinstance(player, str), "general": player == "general" and game.has_general}
            Seat.objects.create(match=match, side=side, side_name=name, player=held_by, **built_in)
        session = MatchTransaction(match)
        session.store.vault, session.table, session.recorder = new_vault(match.record), table, recorder
        session.store.put("secrets", recorder.secrets)
        session.keep()
        signals.match_created.send(Match, match=match)
        for seat in session.seats.values():
            # The staff joins first, so that the player's phrase has the last word on the dice.
            if seat.staff:
                _join(session, seat, secrets.token_hex(16))
            if not playing_host.waits_for_host(seat):
                outbox.notify(seat, Notice.Status.INVITED)
            elif match.created_by is None:
                outbox.notify(seat, Notice.Status.WAITING)
    return match


def copy_to_sandbox(seat: Seat) -> Match:
    """Create a practice match from the side's own view, with unrelated dice. Its player holds both seats."""
    match = Match.objects.get(pk=seat.match_id)
    if seat.player is None or not match.steps or match.finished:
        raise Refused("Only a match in play can be copied")
    store = Store(match)
    state = match.rules.for_practice(store.table().checkpoint_view(seat.side))
    state.viewer = None
    with transaction.atomic():
        players, position = [seat.player, seat.player], Table(match.rules, state)
        fields: dict[str, Any] = {"sandbox": True, "created_by": seat.player, "offers_drafts": match.offers_drafts}
        copy = create_match(match.game, match.scenario, players, pack=store.pack, position=position, **fields)
        for each in copy.seats.all():
            join(each, secrets.token_hex(16), door="web")
    return copy


def take_seat(match: Match, player: Player) -> Seat:
    """Take up an open challenge. The player must still `join`."""
    with match_transaction(match) as session:
        seats = list(session.seats.values())
        vacant = [seat for seat in seats if not seat.player and not seat.staff]
        if not vacant or session.match.status != Match.Status.INVITING:
            raise Refused("That challenge is no longer open")
        if any(seat.player == player for seat in seats):
            raise Refused("That is your own challenge")
        hosts = playing_host.hosts_accounts()
        if player.pk in hosts and any(seat.player and seat.joined and seat.player_id not in hosts for seat in seats):
            raise Refused(f"{_HOST_FIRST}, and the challenger has joined. Invite them to a match of your own")
        vacant[0].player = player
        vacant[0].save(update_fields=["player"])
        return vacant[0]


def join(held: Seat, phrase: str, *, door: str, key: str | None = None, anchor: str | None = None) -> Seat:
    """Join a match with a phrase that feeds the dice.

    With a key the side signs its orders; an anchor starts its own chain.
    """
    phrase = storable(phrase, MOST_IN_PHRASE, "a phrase")
    with match_transaction(held.match_id) as session:
        seat = session.seat(held)
        if seat.joined:
            raise Refused("You have already joined")
        if session.match.status != Match.Status.INVITING:
            session.require_running()
        if playing_host.waits_for_host(seat):
            # The phrase is not held over, since a host who had read it could try phrases of their own against it.
            raise Refused(
                f"{seat.opposite().holder} hosts this site, and so must join first. You will then be invited. "
                "Join with new words, since the host may have seen these"
            )
        if playing_host.host_is_too_late(session.match):
            raise Refused(f"{_HOST_FIRST}, who has joined already. The match must be started afresh")
        opponent = session.seats[other(seat.side)]
        opponent_waits = playing_host.waits_for_host(opponent)
        seat.door, seat.acted = door, timezone.now()
        try:
            _join(session, seat, phrase, key, anchor)
        except BadEntry as error:
            raise Refused(f"That key or anchor cannot be used: {error}") from error
        if opponent_waits:
            outbox.notify(opponent, Notice.Status.INVITED)
        if door == "mail":
            remark = Remark(paragraphs=[f'You have joined. The record holds your phrase as "{phrase}".'])
            if session.match.status == Match.Status.RUNNING:
                session.hold_remark(seat.side, remark)
            else:
                outbox.notify(seat, Notice.Status.WAITING, remark)
        return seat


def join_as_founder(seat: Seat, phrase: str, *, door: str, key: str | None = None, anchor: str | None = None) -> None:
    """Join a match that one has just created. Against the host, the founder is invited once the host has joined."""
    if not playing_host.waits_for_host(seat):
        join(seat, phrase, door=door, key=key, anchor=anchor)
    elif door == "mail":
        outbox.notify(seat, Notice.Status.WAITING)


def _join(
    session: MatchTransaction, seat: Seat, phrase: str, key: str | None = None, anchor: str | None = None
) -> None:
    session.recorder.join(seat.side, phrase, key, anchor)
    seat.joined = True
    seat.save(update_fields=["joined", "door", "acted"])
    starts = all(each.joined for each in session.seats.values())
    if starts:
        session.match.status = Match.Status.RUNNING
        session.table = session.store.table()
    session.keep()
    if starts:
        signals.match_started.send(Match, match=session.match)


def decline(held: Seat) -> None:
    """Turn an invitation down, or withdraw it. In a club's match, the opponent wins by forfeit."""
    with match_transaction(held.match_id) as session:
        seat = session.seat(held)
        if session.match.status != Match.Status.INVITING:
            raise Refused('The match is no longer an invitation. To give it up, write "resign"')
        if hooks().declining_forfeits(session.match):
            winner = session.seats[other(seat.side)]
            verdict = f"{seat.side_name} declined, so {winner.side_name} wins by forfeit"
            session.finish(verdict, winner.side, decided=False)
        else:
            session.finish(f"called off by {seat.side_name}", None, decided=False)
