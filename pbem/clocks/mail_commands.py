"""The clocks by mail."""

import re
from datetime import time

from pbem.clocks import handover, presenters, reminders, requests
from pbem.clocks.models import Habits
from pbem.clocks.terms import TimeControl, span
from pbem.mail.commands.base import Request, command

_SPAN = r"[0-9]{1,4} (?:days?|hours?)"
_TIME = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"


def _hours(words: str) -> list[int]:
    return [int(count) * (24 if unit == "day" else 1) for count, unit in re.findall(r"([0-9]+) (day|hour)", words)]


@command("clock")
def clock(request: Request) -> None:
    """Show the match's time control, and both clocks."""
    request.tell(str(TimeControl.read(request.seat.match.clock)))
    for seat in request.seat.match.seats.all():
        if shown := presenters.face(seat):
            due = f", until {presenters.local(shown.deadline, request.player)}" if shown.deadline else ""
            stopped = f" Stopped: {shown.stopped_by}." if shown.stopped_by else ""
            request.tell(f"{seat.side_name} has {shown.left}{due}. Vacation days left: {shown.vacation_left}.{stopped}")


@command(
    "vacation", r"[0-9]{1,3} days?|end|auto (?:on|off)", usage="vacation N days|end|auto on|auto off", needs="player"
)
def vacation(request: Request) -> None:
    """Stop your clocks in all your matches, come back early, or choose whether it is spent before a time-out."""
    if request.words == "end":
        request.tell(requests.end_vacation(request.player))
    elif request.words.startswith("auto"):
        wanted = request.words.endswith("on")
        requests.spend_vacation_automatically(request.player, wanted)
        request.tell(f"Your vacation is {'' if wanted else 'not '}spent for you before a time-out.")
    else:
        request.tell(*requests.take_vacation(request.player, int(request.words.split()[0])))


@command("pause")
def pause(request: Request) -> None:
    """Ask for both clocks to stop, or agree to it."""
    request.acknowledge(requests.ask_pause(request.seat))


@command("resume")
def resume(request: Request) -> None:
    """End a pause. The clocks go on a day later."""
    requests.unpause(request.seat.match, request.seat.side_name)


@command("extend", _SPAN, usage="extend N days|hours")
def extend(request: Request) -> None:
    """Give your opponent more time."""
    requests.give_time(request.seat, *_hours(request.words))


@command("claim")
def claim(request: Request) -> None:
    """Take the win, when your opponent's time has run out."""
    request.acknowledge(requests.claim(request.seat))


@command(
    "remind",
    rf"(?:me )?(?:never|(?:(?:{_SPAN}(?: before)?|(?:daily )?at {_TIME})(?:,? and |,? |$)){{1,6}})",
    usage="remind [N hours|days before]... [daily at 19:00]|never",
    needs="player",
)
def remind(request: Request) -> None:
    """Choose when you are reminded of a move. Times are in your time zone."""
    daily = re.search(_TIME, request.words)
    reminders.choose(request.player, _hours(request.words), daily and time.fromisoformat(daily[0].zfill(5)))
    habits = Habits.of(request.player)
    chosen = [f"{span(hours)} before a deadline" for hours in habits.hours_before]
    chosen += [f"daily at {habits.daily_at:%H:%M}, {request.player.time_zone} time"] if habits.daily_at else []
    request.tell(f"You are reminded {' and '.join(chosen)}." if chosen else "You get no reminders.")


@command(
    "substitute",
    r"cancel|(?:accept|decline) \S+|\S+@\S+(?: ?<\S+>)?",
    usage="substitute ADDRESS|cancel|accept MATCH|decline MATCH",
    needs="player",
)
def substitute(request: Request) -> None:
    """Ask someone to take over your seat, withdraw that, or answer such an offer."""
    match request.words.split():
        case ["cancel"]:
            request.tell(handover.withdraw(request.seat))
        case ["accept", code]:
            handover.accept(request.player, code)
            request.receipted = True
        case ["decline", code]:
            request.tell(handover.decline(request.player, code))
        case [address, *_]:
            request.tell(handover.offer(request.seat, address.strip("<>").partition("<")[0]))
