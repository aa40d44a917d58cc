"""Show a match's clocks by mail."""

from pbem.clocks import presenters
from pbem.clocks.terms import TimeControl
from pbem.mail.commands.base import Request, command


@command("clock")
def clock(request: Request) -> None:
    """Show the match's time control, and both clocks."""
    request.tell(str(TimeControl.read(request.seat.match.clock)))
    for seat in request.seat.match.seats.all():
        if shown := presenters.clock_status(seat):
            due = f", until {presenters.local(shown.deadline, request.player)}" if shown.deadline else ""
            stopped = f" Stopped: {shown.stopped_by}." if shown.stopped_by else ""
            request.tell(f"{seat.side_name} has {shown.left}{due}. Vacation days left: {shown.vacation_left}.{stopped}")
