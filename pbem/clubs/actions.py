"""Declare what can be done in a club or one of its events."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Annotated, Any, ClassVar, Literal

from django.shortcuts import get_object_or_404
from msgspec import Meta

from games.kit.errors import Refused
from games.kit.sides import Side
from pbem.accounts.admission import is_host
from pbem.accounts.models import Player, clean_address
from pbem.actions import Door, Outcome, PlayerAction, Subject
from pbem.clocks import adjustments as clocks
from pbem.clubs import (
    approvals,
    bidding,
    club_matches,
    competitions,
    corrections,
    host_rating,
    member_lists,
    membership,
    presenters,
    roster,
    rulings,
    scheduler,
)
from pbem.clubs.emails import tell
from pbem.clubs.models import Club, ClubMatch, Competition, MemberList, locked
from pbem.clubs.names import People, label
from pbem.clubs.terms import EventTerms, Key, Name

Who = Annotated[str, Meta(max_length=254, description="A member's name or handle. A secretary may give the address.")]
Winner = Literal["a", "b", "draw"]
Place = Annotated[int, Meta(ge=1, le=100_000)]
Number = Annotated[int, Meta(ge=1, lt=1 << 31)]
Ruled = Literal["a", "b", "draw", "void"]
Letter = Annotated[str, Meta(max_length=4, description="A column's letter, or `none`. If left out, it stays.")]


@contextmanager
def _up_to_date(event: Competition) -> Iterator[None]:
    """Lock the event's club. Do what has fallen due first, and afterwards what the action has brought due."""
    with locked(event.club):
        event.refresh_from_db()
        scheduler.catch_up(event)
        yield
        scheduler.catch_up(event)


CLUB = Subject("club", lambda player, slug: get_object_or_404(Club, pk=slug), locked)
EVENT = Subject("event", lambda player, number: get_object_or_404(Competition, pk=number), _up_to_date)


class _ClubAction(PlayerAction):
    about = CLUB
    for_secretary: ClassVar[bool] = True

    @classmethod
    def help(cls) -> str:
        return super().help() + " For a secretary." * cls.for_secretary

    @classmethod
    def why_not(cls, subject: Club | Competition, player: Player) -> str:
        club = subject if isinstance(subject, Club) else subject.club
        return f"Only a secretary of {club} can do that" if cls.for_secretary and not club.has_secretary(player) else ""


class _EventAction(_ClubAction):
    about = EVENT


def _member(club: Club, words: str) -> Player:
    return membership.known_to_secretary(club, words).player


class JoinClub(_ClubAction, tag="join"):
    """Accept an invitation to the club."""

    for_secretary = False

    def do(self, club: Club, player: Player) -> str:
        return membership.join(club, player)


class LeaveClub(_ClubAction, tag="leave"):
    """Leave the club and its events, or turn its invitation down."""

    for_secretary = False

    def warning(self, club: Club, player: Player) -> str:
        return membership.cost_of_leaving(club, player)

    def do(self, club: Club, player: Player) -> str:
        membership.leave(club, player)
        return f"You have left {club}."


class InviteMember(_ClubAction, tag="invite"):
    """Invite an address, with a starting rank if you like."""

    address: Who
    rank: Place | None = None

    def do(self, club: Club, player: Player) -> str:
        return approvals.invite(club, player, [roster.Listed(clean_address(self.address), "", self.rank)])


def _shown(kept: MemberList) -> Outcome:
    shown = member_lists.preview(kept)
    counts = f"To invite: {len(shown.new)}. Rows that cannot be used: {len(shown.unusable)}."
    return Outcome(f"Nobody is invited yet. {counts}", shown, kept.get_absolute_url())


class ImportMembers(_ClubAction, tag="import"):
    """Read a list of members from CSV or a workbook, and show it before anyone is invited. By mail, attach it."""

    mail_usage, mail_pattern = "import [confirm]", r"(?P<confirm>confirm)?\.?"
    file: bytes
    preview: Annotated[bool | None, Meta(description="Without it, the API invites a faultless list at once.")] = None

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        return {"file": typed["file"], "preview": False} if "confirm" in typed else typed

    def do_through(self, door: Door, club: Club, player: Player) -> str | Outcome:
        if door != "api" if self.preview is None else self.preview:
            return _shown(member_lists.keep(club, player, self.file))
        return member_lists.invite_unseen(club, player, self.file)


class ChooseColumns(_ClubAction, tag="columns"):
    """Say which columns of an imported list hold what, and show it again."""

    number: Number
    email: Letter = ""
    name: Letter = ""
    first_name: Letter = ""
    last_name: Letter = ""
    rank: Letter = ""

    def do(self, club: Club, player: Player) -> Outcome:
        kept = member_lists.find(club, player, self.number)
        member_lists.choose_columns(
            kept, {part: given for part in member_lists.PARTS if (given := getattr(self, part))}
        )
        return _shown(kept)


class InviteList(_ClubAction, tag="invite-list"):
    """Invite everyone in an imported list, as it was last shown."""

    number: Number

    def do(self, club: Club, player: Player) -> Outcome:
        return Outcome(member_lists.send(member_lists.find(club, player, self.number)), page=club.get_absolute_url())


class RemoveMember(_ClubAction, tag="remove"):
    """End a membership, or withdraw an invitation."""

    player: Who

    def warning(self, club: Club, player: Player) -> str:
        is_invitation = club.members.filter(address=self.player.strip().lower(), since=None).exists()
        return "" if is_invitation else membership.cost_of_leaving(club, _member(club, self.player))

    def do(self, club: Club, player: Player) -> str:
        return membership.remove(club, self.player)


class AppointSecretary(_ClubAction, tag="appoint"):
    """Make a member a secretary as well."""

    player: Who

    def do(self, club: Club, player: Player) -> str:
        return membership.appoint(membership.known_to_secretary(club, self.player))


class AnnounceEvent(EventTerms, _ClubAction, tag="announce"):
    """Open a ladder or a tournament for entries."""

    def do(self, club: Club, player: Player) -> Outcome:
        event = competitions.announce(club, self)
        return Outcome(f"{self.name} is open for entries, as event {event.pk}.", page=event.get_absolute_url())


class RateGame(_ClubAction, tag="result"):
    """Enter a game played elsewhere, for the ratings alone."""

    game: Key
    scenario: Key
    a: Who
    b: Who
    winner: Winner
    day: date | None = None

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        """Split `game/scenario`, as the form's one menu gives it."""
        game, _, scenario = typed.get("scenario", "").partition("/")
        return typed | {"game": game, "scenario": scenario} if scenario else typed

    def do(self, club: Club, player: Player) -> str:
        bidding.side_names(self.game, self.scenario)  # refuses a game or scenario that there is not
        a, b = _member(club, self.a), _member(club, self.b)
        club_match = club_matches.enter_elsewhere(club, self.game, self.scenario, a, b, self.winner, self.day)
        return People(club).spelt_out(f"Result {club_match.pk} is entered as {competitions.outcome(club_match)}.")


class _Correcting(_ClubAction):
    """Holds the number of a game. The subject is its event or its club."""

    number: Number

    def game(self, subject: Club | Competition) -> tuple[ClubMatch, Competition | None]:
        club, event = (subject, None) if isinstance(subject, Club) else (subject.club, subject)
        return corrections.find_game(club, event, self.number), event


class StrikeGame(_Correcting, tag="strike"):
    """Take back a game, as if it had never been entered or played."""

    def warning(self, subject: Club | Competition, player: Player) -> str:
        club_match, _ = self.game(subject)
        if club_match.pairing is None:
            return ""
        again = "" if club_match.pairing.unchallenged else " Its pairing is played afresh, if the event can go on."
        return f"{corrections.as_it_stands(club_match)} It will count for nothing.{again}"

    def do(self, subject: Club | Competition, player: Player) -> str:
        club_match, event = self.game(subject)
        return corrections.strike(club_match, player, event)


class CorrectGame(_Correcting, tag="correct"):
    """Give a finished game another result. Tables, ratings and unstarted pairings are worked out again."""

    result: Ruled

    def warning(self, subject: Club | Competition, player: Player) -> str:
        club_match, _ = self.game(subject)
        return f"{corrections.as_it_stands(club_match)} It will count {rulings.in_words(club_match, self.result)}."

    def do(self, subject: Club | Competition, player: Player) -> str:
        club_match, event = self.game(subject)
        return corrections.correct(club_match, self.result, player, event)


class StrikeEventGame(StrikeGame, tag="strike"):
    """Take back a game. Its pairing is played afresh."""

    about = EVENT


class CorrectEventGame(CorrectGame, tag="correct"):
    """Give a finished game another result. Tables, ratings and unstarted pairings are worked out again."""

    about = EVENT


def _self_or_other(event: Competition, player: Player, words: str) -> Player:
    if words and not event.club.has_secretary(player):
        raise Refused("Only a secretary can do that for another player")
    return _member(event.club, words) if words else player


class EnterEvent(_EventAction, tag="enter"):
    """Take part. A secretary may enter another player, or "everyone"."""

    for_secretary = False
    player: Who = ""

    def do(self, event: Competition, player: Player) -> str:
        everyone = self.player.lower() == "everyone" and event.club.has_secretary(player)
        joined = event.club.joined
        members = joined if everyone else joined.filter(player=_self_or_other(event, player, self.player))
        if not members:
            raise Refused(f"Only members of {event.club} can enter")
        entered = [member for member in members if competitions.enter(event, member)]
        who = "Every member" if everyone else label(event.club, members[0].player)
        if not entered:
            return f"{who} is in {event} already, so nothing is changed."
        return f"{who} is entered in {event}. {competitions.host_warning(event)}".strip()


class WithdrawFromEvent(_EventAction, tag="withdraw"):
    """Leave the event, and lose your unfinished matches. A secretary may withdraw another player."""

    for_secretary = False
    player: Who = ""

    def warning(self, event: Competition, player: Player) -> str:
        return competitions.cost_of_withdrawing(event, _self_or_other(event, player, self.player))

    def do(self, event: Competition, player: Player) -> str:
        leaving = _self_or_other(event, player, self.player)
        competitions.withdraw(event, leaving)
        if leaving != player:
            tell([leaving], event, "The secretary has withdrawn you from the event.")
        return f"{label(event.club, leaving)} has withdrawn from {event}."


class ReinstateEntrant(_EventAction, tag="reinstate"):
    """Undo a withdrawal."""

    player: Who

    def warning(self, event: Competition, player: Player) -> str:
        name = label(event.club, _member(event.club, self.player))
        return f"{name} is back in {event}. Whoever won by the withdrawal loses that win, and plays the game afresh."

    def do(self, event: Competition, player: Player) -> str:
        return corrections.reinstate(event, _member(event.club, self.player), player)


class ChallengePlayer(_EventAction, tag="challenge"):
    """Challenge a player above you on a ladder."""

    for_secretary = False
    player: Who

    def do(self, event: Competition, player: Player) -> str:
        return competitions.challenge(event, player, membership.named(event.club, self.player).player)


class BidForSide(_EventAction, tag="bid"):
    """Say which side you want, and how many victory points you would give for it."""

    for_secretary = False
    side: Side
    points: Annotated[int, Meta(ge=0, le=10_000)]
    against: Who = ""

    def do(self, event: Competition, player: Player) -> str:
        against = membership.named(event.club, self.against).player if self.against else None
        return bidding.place(event, player, bidding.Bid(self.side, self.points), against)


class RateAgainstHost(_EventAction, tag="rate"):
    """Agree that your match against this site's host is rated. You can until you send its first orders."""

    for_secretary = False

    def do(self, event: Competition, player: Player) -> str:
        return host_rating.agree(event, player)


class RankEntrant(_EventAction, tag="rank"):
    """Set an entrant's seed or rung."""

    place: Place
    player: Who

    def do(self, event: Competition, player: Player) -> str:
        return corrections.rank(event, _member(event.club, self.player), self.place, player)


class StartEvent(_EventAction, tag="start"):
    """Start the event now."""

    def do(self, event: Competition, player: Player) -> str:
        scheduler.start(event)
        return f"{event} has started."


class FinishEvent(_EventAction, tag="finish"):
    """End the event as it stands."""

    def warning(self, event: Competition, player: Player) -> str:
        count = event.open_pairings().count()
        return f"This ends {event} for good. Unfinished pairings, which then score nothing: {count}." if count else ""

    def do(self, event: Competition, player: Player) -> str:
        event.ended_early = True
        scheduler.finish(event)
        return f"{event} is over."


class EnterResult(_EventAction, tag="result"):
    """Enter a game of this event that was played elsewhere."""

    a: Who
    b: Who
    winner: Winner
    day: date | None = None

    asks_by_mail = False

    def warning(self, event: Competition, player: Player) -> str:
        a, b = (label(event.club, _member(event.club, each)) for each in (self.a, self.b))
        result = {"a": f"{a} beat {b}", "b": f"{b} beat {a}", "draw": f"{a} and {b} drew"}[self.winner]
        then = "may move the rungs" if event.terms.is_ladder else "may start the next round"
        return f"{result}. This takes the place of any match of theirs here, and {then}."

    def do(self, event: Competition, player: Player) -> str:
        a, b = _member(event.club, self.a), _member(event.club, self.b)
        return competitions.enter_result(event, a, b, self.winner, self.day)


class _Ruling(_EventAction):
    match: Name

    def club_match(self, event: Competition, secretary: Player) -> ClubMatch:
        return rulings.open_club_match(event, self.match, secretary)


class ExtendClock(_Ruling, tag="extend"):
    """Give a side of a match more time."""

    side: Side
    days: Annotated[int, Meta(ge=1, le=90)]

    def do(self, event: Competition, player: Player) -> str:
        return clocks.extend(
            club_matches.latest_match(self.club_match(event, player)).seat(self.side), self.days * 24, rulings.BY
        )


class PauseClocks(_Ruling, tag="pause"):
    """Stop both clocks of a match."""

    def do(self, event: Competition, player: Player) -> str:
        return clocks.pause(club_matches.latest_match(self.club_match(event, player)), rulings.BY)


class ResumeClocks(_Ruling, tag="resume"):
    """Let them go on, a day later."""

    def do(self, event: Competition, player: Player) -> str:
        return clocks.unpause(club_matches.latest_match(self.club_match(event, player)), rulings.BY)


class SubstitutePlayer(_Ruling, tag="substitute"):
    """Give a side of a match to another member."""

    side: Side
    player: Who
    asks_by_mail = False

    def warning(self, event: Competition, player: Player) -> str:
        seat = club_matches.latest_match(self.club_match(event, player)).seat(self.side)
        name = label(event.club, _member(event.club, self.player))
        return f"{name} takes over {seat.side_name}. {seat.holder} loses the seat, with its draft and notes."

    def do(self, event: Competition, player: Player) -> str:
        return rulings.substitute(self.club_match(event, player), self.side, _member(event.club, self.player))


class AdjudicateMatch(_Ruling, tag="adjudicate"):
    """End a match with a ruling."""

    result: Ruled
    reason: Annotated[str, Meta(min_length=1, max_length=500)]
    asks_by_mail = False

    def warning(self, event: Competition, player: Player) -> str:
        return f"The match ends for good, {rulings.in_words(self.club_match(event, player), self.result)}."

    def do(self, event: Competition, player: Player) -> str:
        return rulings.adjudicate(event, self.club_match(event, player), self.result, self.reason)


class StartClub(PlayerAction, tag="found-club"):
    """Found a club, with yourself as its secretary."""

    mail_usage, mail_keeps_case = "club found NAME", True
    mail_pattern = 'found ["“„”]?(?P<name>(?<=["“„”])[^"“”]+|(?<= ).+)["“”]?'  # with or without quotation marks
    name: Name

    def do(self, account: Player, player: Player) -> Outcome:
        club = membership.found(player, self.name)
        said = f'{club} is founded, and you are its secretary. In a mail it is called "{club.slug}".'
        return Outcome(said, presenters.ClubSummary(club.slug, club.name), club.get_absolute_url())


class AnswerInvitations(PlayerAction, tag="invitations"):
    """For the host: send or drop the invitations that a secretary has asked for."""

    answer: Literal["approve", "decline"]
    number: Annotated[int, Meta(description="The number of the secretary's request.")]

    @classmethod
    def why_not(cls, account: Player, player: Player) -> str:
        return "" if is_host(player) else "Only the host can do that"

    def do(self, account: Player, player: Player) -> str:
        return approvals.answer(self.number, approved=self.answer == "approve")
