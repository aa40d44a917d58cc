"""Show a match's clocks by mail."""

from pbem.clocks import adjustments, presenters
from pbem.clocks.terms import TimeControl
from pbem.mail.commands.base import Request, command


@command("clock")
def clock(request: Request) -> None:
    """Show the match's time control, and both clocks."""
    request.tell(str(TimeControl.read(request.seat.match.clock)))
    for seat in request.seat.match.seats.all():
        if shown := presenters.clock_status(seat):
            left = "no time left" if shown.overdue else shown.left
            stopped = f"Stopped: {shown.stopped_by}." if shown.stopped_by else ""
            words = [shown.in_words(request.player), f"Vacation days left: {shown.vacation_left}.", stopped]
            request.tell(" ".join([f"{seat.side_name} has {left}.", *filter(None, words)]))
    if not adjustments.why_no_claim(request.seat):
        request.tell('To take the win, write "claim".')
