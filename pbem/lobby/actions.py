"""Declare the actions that start a match, join it or call it off."""

import secrets
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from games.kit.errors import Refused
from games.kit.sides import other
from pbem.accounts.admission import invited_player
from pbem.accounts.models import Player
from pbem.actions import SEAT, Door, Outcome, PlayerAction
from pbem.actions.reading import LOWER_CASE
from pbem.clocks.terms import USUAL, TimeControl
from pbem.lobby import creation
from pbem.matches import referee
from pbem.matches.hooks import hooks
from pbem.matches.models import Match, Seat
from pbem.matches.referee.creation import MOST_IN_PHRASE
from pbem.matches.store import stored_pack
from pbem.packs import library, scans

Hash = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Name = Annotated[str, Meta(max_length=100), LOWER_CASE]
_OPPONENTS: dict[str, creation.Opponent] = {"staff": "staff", "general": "general", "myself": "myself", "anyone": None}
_NO_CLOCK = TimeControl()


class _Joining(PlayerAction, kw_only=True):
    """Holds what a side gives when it joins."""

    doors: ClassVar[tuple[Door, ...]] = ("web", "api")
    phrase: Annotated[str, Meta(max_length=MOST_IN_PHRASE, description="It feeds the dice. By default random.")] = ""
    key: Annotated[Hash | None, Meta(description="An Ed25519 public key, which must then sign every order.")] = None
    anchor: Annotated[Hash | None, Meta(description="The start of your own chain. It needs a key.")] = None

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in typed.items() if value != ""}

    def join_new(self, match: Match, player: Player, door: Door) -> Outcome:
        for seat in match.seats.filter(player=player):
            phrase = self.phrase or secrets.token_hex(16)
            referee.join_as_founder(seat, phrase, door=door, key=self.key, anchor=self.anchor)
        return Outcome(f"Match {match.id} is created." if door == "api" else "", match, f"/matches/{match.id}/")


class StartMatch(_Joining, tag="start-match"):
    """Start a match, which you join at once. Against the site's host, you join after they have."""

    opponent: Annotated[
        str, Meta(description="An address to invite, `staff` (easy), `general` (hard), `myself`, or `anyone`.")
    ]
    game: Name
    scenario: Name
    side: Literal["a", "b", "either"] = "either"
    options: Annotated[list[Name], Meta(max_length=100), LOWER_CASE] = []
    offers_drafts: bool = True
    open_to_spectators: bool = False
    clock: TimeControl = _NO_CLOCK
    pack: Annotated[str, Meta(description="The id of one of your packs. Its scan is used too.")] = ""

    def do_through(self, door: Door, subject: Player, player: Player) -> Outcome:
        opponent = _OPPONENTS[self.opponent] if self.opponent in _OPPONENTS else invited_player(player, self.opponent)
        terms = {
            "clock": TimeControl.read(self.clock.as_json()).as_json(),
            "pack": library.pack_for(player, self.pack, self.game) if self.pack else None,
            "offers_drafts": self.offers_drafts,
            "open_to_spectators": self.open_to_spectators,
        }
        match = creation.create(player, opponent, self.game, self.scenario, self.side, self.options, **terms)
        if self.pack:
            scans.play_on(match, player, self.pack)
        return self.join_new(match, player, door)


class InviteToMatch(StartMatch, tag="invite"):
    """Start a match as the mail command `invite` writes it."""

    doors = ()
    mail_answer = "never"

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        """Take `drafts=` for `offers_drafts`, and let the terms of a clock change the usual one."""
        usual = {"clock": USUAL.as_json()} if any(name.startswith("clock_") for name in typed) else {}
        return usual | {"offers_drafts" if name == "drafts" else name: value for name, value in typed.items()}

    def do_through(self, door: Door, subject: Player, player: Player) -> Outcome:
        if Player.objects.with_address(self.opponent) == player:
            raise Refused("That is your own address")
        return super().do_through(door, subject, player)


class JoinMatch(_Joining, tag="join"):
    """Accept an invitation, or take up an open challenge."""

    about = SEAT

    def do_through(self, door: Door, subject: Seat | Match, player: Player) -> Outcome:
        """Take the match in place of a seat from a player who holds none yet."""
        seat = subject if isinstance(subject, Seat) else referee.take_seat(subject, player)
        seat = referee.join(seat, self.phrase or secrets.token_hex(16), door=door, key=self.key, anchor=self.anchor)
        return Outcome("You have joined.", seat)


class DeclineMatch(PlayerAction, tag="decline"):
    """Turn an invitation down, or withdraw your own."""

    about = SEAT
    mail_answer = "never"

    def warning(self, seat: Seat, player: Player) -> str:
        if not hooks().declining_forfeits(seat.match):
            return ""
        return f"This is a club's match. If you decline it, you lose it: {seat.opposite().holder} wins by forfeit."

    def do(self, seat: Seat, player: Player) -> Outcome:
        referee.decline(seat)
        forfeits = hooks().declining_forfeits(seat.match)
        return Outcome("You have forfeited the match." if forfeits else "The match is called off.", seat, "/")


class Rematch(_Joining, tag="rematch"):
    """Invite your opponent to the same terms, with the sides changed over."""

    about = SEAT

    def do_through(self, door: Door, seat: Seat, player: Player) -> Outcome:
        old, facing = seat.match, seat.opposite()
        terms = {name: getattr(old, name) for name in ("options", "clock", "offers_drafts", "open_to_spectators")}
        opponent: creation.Opponent = facing.built_in or facing.player
        pack = stored_pack(old.pack_id)
        match = creation.create(player, opponent, old.game, old.scenario, other(seat.side), pack=pack, **terms)
        scans.carry_over(old, match)
        return self.join_new(match, player, door)


class CopyToSandbox(PlayerAction, tag="sandbox"):
    """Copy your own view into a practice match with unrelated dice, in which you hold both sides."""

    about = SEAT
    doors = ("web", "api")

    def do(self, seat: Seat, player: Player) -> Outcome:
        creation.check_allowance(player)
        copy = referee.copy_to_sandbox(seat)
        scans.carry_over(seat.match, copy)
        said = "This is a sandbox: it holds only what you know, and its dice are its own."
        return Outcome(said, copy, f"/matches/{copy.id}/")
