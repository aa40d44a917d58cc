"""Show clocks, reminders, vacations and offers of seats, and route their actions."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.kit.sides import Side
from pbem.api.actions import action_operation, perform_for
from pbem.api.base import Body, Endpoint, MatchEndpoint, SeatEndpoint, operation
from pbem.clocks import actions, adjustments, presenters, reminders, substitutes, vacations
from pbem.clocks.models import ClockSettings
from pbem.clocks.terms import Hours, TimeControl
from pbem.matches.playing_host import warning_about


class ClockFace(Struct):
    side: Side
    seconds_left: int
    deadline: datetime | None
    stopped_by: str
    overdue: bool
    vacation_left: int
    asks_pause: bool
    runs_out: Annotated[datetime | None, Meta(description="The time-out, after grace and automatic vacation.")]
    overtime: Annotated[str, Meta(description="Between the deadline and the time-out: `grace` or `vacation`.")]
    may_claim: Annotated[bool, Meta(description="This side can claim the win now.")]


class MatchClocks(Struct):
    terms: str
    clocks: list[ClockFace]


class ClockRequest(Body):
    action: Literal["pause", "resume", "extend", "claim"]
    hours: Annotated[Hours, Meta(description="For `extend`: how much more time your opponent gets.")] = 0


class ClockAnswer(Struct):
    said: str


class Reminders(Body):
    hours_before: Annotated[list[Hours], Meta(max_length=reminders.MOST_REMINDERS)]
    daily_at: Annotated[
        str, Meta(pattern=r"^(([01][0-9]|2[0-3]):[0-5][0-9])?$", description="Such as 19:00, or empty.")
    ]
    automatic_vacation: bool


class Away(Struct):
    until: datetime | None


class SeatOnOffer(Struct):
    match: str
    title: str
    side: Side
    offered_by: str
    host_notes: Annotated[list[str], Meta(description="If the opponent hosts this site: what a host can see.")]


class MatchClock(MatchEndpoint):
    @operation()
    def get(self) -> MatchClocks:
        """Get the time control, and each side's clock."""
        faces = [
            ClockFace(seat.side, *shown, may_claim=not adjustments.why_no_claim(seat))
            for seat in self.viewing.seats
            if (shown := presenters.clock_status(seat))
        ]
        return MatchClocks(str(TimeControl.read(self.match.clock)), faces)

    @operation()
    def post(self, body: ClockRequest) -> ClockAnswer:
        """Ask for a pause or agree to one, end it, give your opponent more time, or claim the win."""
        plain = {"pause": actions.AskForPause(), "resume": actions.EndPause(), "claim": actions.ClaimWin()}
        return ClockAnswer(perform_for(self, plain.get(body.action, actions.GiveTime(body.hours))).said)


class OwnReminders(Endpoint):
    @operation()
    def get(self) -> Reminders:
        """See when you are reminded of a move, in your time zone."""
        habits = ClockSettings.of(self.player)
        daily = f"{habits.daily_at:%H:%M}" if habits.daily_at else ""
        return Reminders(hours_before=habits.hours_before, daily_at=daily, automatic_vacation=habits.automatic_vacation)

    put = action_operation("put", actions.ChooseReminders, Reminders)


class OwnVacation(Endpoint):
    @operation()
    def get(self) -> Away:
        """See when your vacation ends, if you are on one."""
        return Away(vacations.away_until(self.player))

    post = action_operation("post", actions.StartVacation, "Leave", ClockAnswer)
    delete = action_operation("delete", actions.EndVacation)


class Substitute(SeatEndpoint):
    post = action_operation("post", actions.OfferSeat, "NewOffer", ClockAnswer)
    delete = action_operation("delete", actions.WithdrawOffer)


class OwnOffers(Endpoint):
    @operation()
    def get(self) -> list[SeatOnOffer]:
        """List the seats that you are asked to take over."""
        offers = substitutes.open_offers().filter(to=self.player)
        return [
            SeatOnOffer(
                o.seat.match_id, o.seat.match.title, o.seat.side, o.sender.name, warning_about(o.seat.opposite().player)
            )
            for o in offers
        ]


class OwnOffer(Endpoint):
    post = action_operation("post", actions.AcceptSeat)
    delete = action_operation("delete", actions.DeclineSeat)
