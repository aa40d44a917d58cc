"""Declare what a player can do with clocks, vacations, reminders and substitutes."""

import re
from typing import Annotated, Any

from msgspec import Meta

from pbem.accounts.models import Player
from pbem.actions import SEAT, Outcome, PlayerAction
from pbem.clocks import adjustments, reminders, substitutes, vacations
from pbem.clocks.models import ClockSettings
from pbem.clocks.terms import Hours, span, time_of_day
from pbem.matches.models import Seat

_TIME = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"
_REMINDER = rf"[0-9]{{1,4}} (?:days?|hours?)(?: before)?|(?:daily )?at {_TIME}"


class AskForPause(PlayerAction, tag="pause"):
    """Ask for both clocks to stop, or agree to it."""

    about, mail_answer = SEAT, "unless-receipt"

    def do(self, seat: Seat, player: Player) -> str:
        return adjustments.ask_pause(seat)


class EndPause(PlayerAction, tag="resume"):
    """End a pause. The clocks go on a day later."""

    about, mail_answer = SEAT, "never"

    def do(self, seat: Seat, player: Player) -> str:
        return adjustments.unpause(seat.match, seat.side_name)


class GiveTime(PlayerAction, tag="extend"):
    """Give your opponent more time."""

    about, mail_answer = SEAT, "never"
    mail_usage, mail_pattern = "extend N days|hours", "(?P<days>[0-9]{1,4}) days?|(?P<hours>[0-9]{1,4}) hours?"
    hours: Hours = 0
    days: Annotated[int, Meta(ge=0, le=365)] = 0

    def do(self, seat: Seat, player: Player) -> str:
        return adjustments.give_time(seat, self.days * 24 + self.hours)


class ClaimWin(PlayerAction, tag="claim"):
    """Take the win, when your opponent's time has run out."""

    about, mail_answer, asks_by_mail = SEAT, "unless-receipt", False
    confirmation = "The match ends, and your opponent loses on time. This cannot be undone."

    def do(self, seat: Seat, player: Player) -> str:
        return adjustments.claim(seat)


class StartVacation(PlayerAction, tag="start-vacation"):
    """Stop your clocks from now, in each match for as long as its allowance lasts."""

    mail_usage, mail_pattern = "vacation N days", "(?P<days>[0-9]{1,3}) days?"
    days: Annotated[int, Meta(ge=1, le=vacations.MOST_DAYS_AWAY)]

    def do(self, account: Player, player: Player) -> str:
        return "\n".join(vacations.take_vacation(player, self.days))


class EndVacation(PlayerAction, tag="end-vacation"):
    """Come back early, and keep the whole days that you did not use."""

    mail_usage = "vacation end"

    def do(self, account: Player, player: Player) -> str:
        return vacations.end_vacation(player)


class SpendVacationAutomatically(PlayerAction, tag="automatic-vacation"):
    """Choose whether your vacation is spent for you before a time-out."""

    mail_usage, mail_pattern = "vacation auto on|auto off", "auto (?P<wanted>on|off)"
    wanted: bool

    def do(self, account: Player, player: Player) -> str:
        ClockSettings.objects.update_or_create(player=player, defaults={"automatic_vacation": self.wanted})
        return f"Your vacation is {'' if self.wanted else 'not '}spent for you before a time-out."


class ChooseReminders(PlayerAction, tag="remind"):
    """Choose when you are reminded of a move. Times are in your time zone."""

    mail_usage = "remind [N hours|days before]... [daily at 19:00]|never"
    mail_pattern = rf"(?:me )?(?:never|(?P<words>(?:(?:{_REMINDER})(?:,? and |,? |$)){{1,6}}))"
    hours_before: list[Hours] = []
    daily_at: Annotated[str, Meta(description="Such as 19:00, or empty.")] = ""
    automatic_vacation: bool | None = None

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        if "words" not in typed:
            return typed
        spans, daily = re.findall("([0-9]+) (day|hour)", typed["words"]), re.search(_TIME, typed["words"])
        hours = [int(count) * (24 if unit == "day" else 1) for count, unit in spans]
        return {"hours_before": hours, "daily_at": daily[0] if daily else ""}

    def do(self, account: Player, player: Player) -> str:
        reminders.choose(player, self.hours_before, time_of_day(self.daily_at))
        if self.automatic_vacation is not None:
            SpendVacationAutomatically(self.automatic_vacation).do(account, player)
        habits = ClockSettings.of(player)
        chosen = [f"{span(hours)} before a deadline" for hours in habits.hours_before]
        chosen += [f"daily at {habits.daily_at:%H:%M}, {player.time_zone} time"] if habits.daily_at else []
        return f"You are reminded {' and '.join(chosen)}." if chosen else "You get no reminders."


class OfferSeat(PlayerAction, tag="offer-seat"):
    """Ask someone to take over your seat. It is yours until they accept."""

    about = SEAT
    mail_usage, mail_pattern = "substitute ADDRESS", r"<?(?P<address>[^\s<>]+@[^\s<>]+)>?(?: ?<\S+>)?"
    address: Annotated[str, Meta(max_length=254)]

    def do(self, seat: Seat, player: Player) -> str:
        return substitutes.offer(seat, self.address)


class WithdrawOffer(PlayerAction, tag="withdraw-offer"):
    """Withdraw the offer of your seat."""

    about, mail_usage = SEAT, "substitute cancel"

    def do(self, seat: Seat, player: Player) -> str:
        return substitutes.withdraw(seat)


class AcceptSeat(PlayerAction, tag="accept-seat"):
    """Take over a seat that you are offered."""

    mail_usage, mail_pattern, mail_answer = "substitute accept MATCH", r"accept (?P<match_id>\S+)", "never"
    match_id: str

    def do(self, account: Player, player: Player) -> Outcome:
        seat = substitutes.accept(player, self.match_id)
        return Outcome(f"You have taken over {seat.side_name}.", page=f"/matches/{seat.match_id}/")


class DeclineSeat(PlayerAction, tag="decline-seat"):
    """Turn down a seat that you are offered."""

    mail_usage, mail_pattern = "substitute decline MATCH", r"decline (?P<match_id>\S+)"
    match_id: str

    def do(self, account: Player, player: Player) -> str:
        return substitutes.decline(player, self.match_id)
