"""The clocks through the API."""

from datetime import datetime, time
from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.kit.sides import Side
from pbem.api.base import Body, Endpoint, MatchEndpoint, SeatEndpoint, operation
from pbem.clocks import handover, presenters, reminders, requests
from pbem.clocks.models import Habits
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


class Leave(Body):
    days: Annotated[int, Meta(ge=1, le=requests.MOST_DAYS_AWAY)]


class NewOffer(Body):
    address: Annotated[str, Meta(max_length=254)]


class SeatOnOffer(Struct):
    match: str
    title: str
    side: Side
    offered_by: str
    host_notes: Annotated[list[str], Meta(description="If the opponent hosts this site: what a host can see.")]


class MatchClock(MatchEndpoint):
    @operation()
    def get(self) -> MatchClocks:
        """The time control, and each side's clock."""
        faces = [ClockFace(seat.side, *shown) for seat in self.viewing.seats if (shown := presenters.face(seat))]
        return MatchClocks(str(TimeControl.read(self.match.clock)), faces)

    @operation()
    def post(self, body: ClockRequest) -> ClockAnswer:
        """Ask for a pause or agree to one, end it, give your opponent more time, or claim the win."""
        return ClockAnswer(requests.act(self.viewing.held, body.action, body.hours))


class OwnReminders(Endpoint):
    @operation()
    def get(self) -> Reminders:
        """When you are reminded of a move, in your time zone."""
        habits = Habits.of(self.player)
        daily = f"{habits.daily_at:%H:%M}" if habits.daily_at else ""
        return Reminders(hours_before=habits.hours_before, daily_at=daily, automatic_vacation=habits.automatic_vacation)

    @operation()
    def put(self, body: Reminders) -> None:
        """Choose your reminders, and whether your vacation is spent before a time-out."""
        daily = body.daily_at.strip()
        reminders.choose(self.player, body.hours_before, time.fromisoformat(daily) if daily else None)
        requests.spend_vacation_automatically(self.player, body.automatic_vacation)


class OwnVacation(Endpoint):
    @operation()
    def get(self) -> Away:
        """When your vacation ends, if you are on one."""
        return Away(requests.away_until(self.player))

    @operation()
    def post(self, body: Leave) -> ClockAnswer:
        """Stop your clocks from now, in each match for as long as its allowance lasts."""
        return ClockAnswer(" ".join(requests.take_vacation(self.player, body.days)))

    @operation()
    def delete(self) -> None:
        """Come back early. Whole days that you did not use are given back."""
        requests.end_vacation(self.player)


class Substitute(SeatEndpoint):
    @operation()
    def post(self, body: NewOffer) -> ClockAnswer:
        """Ask someone to take over your seat. It is yours until they accept."""
        return ClockAnswer(handover.offer(self.seat, body.address))

    @operation()
    def delete(self) -> None:
        """Withdraw that offer."""
        handover.withdraw(self.seat)


class OwnOffers(Endpoint):
    @operation()
    def get(self) -> list[SeatOnOffer]:
        """The seats that you are asked to take over."""
        offers = handover.open_offers().filter(to=self.player)
        return [
            SeatOnOffer(
                o.seat.match_id, o.seat.match.title, o.seat.side, o.sender.name, warning_about(o.seat.opposite().player)
            )
            for o in offers
        ]


class OwnOffer(Endpoint):
    @operation()
    def post(self, match_id: str) -> None:
        """Take the seat over."""
        handover.accept(self.player, match_id)

    @operation()
    def delete(self, match_id: str) -> None:
        """Turn it down."""
        handover.decline(self.player, match_id)
