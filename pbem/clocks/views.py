"""The clocks on the web."""

from datetime import time

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from games.kit.errors import Refused
from pbem.clocks import handover, reminders, requests
from pbem.web.access import Viewing, complain, match_view, player_of, typed, whole_number


@match_view("POST")
def match_clock(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    hours = whole_number(typed(request, "days"), 0) * 24
    messages.info(request, requests.act(viewing.held, typed(request, "action"), hours))
    return redirect(viewing.url("about"))


@match_view("POST")
def offer_seat(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    seat, cancel = viewing.held, typed(request, "action") == "cancel"
    messages.info(request, handover.withdraw(seat) if cancel else handover.offer(seat, typed(request, "address")))
    return redirect(viewing.url("about"))


@login_required
@require_POST
def answer_offer(request: HttpRequest, code: str) -> HttpResponse:
    try:
        if typed(request, "action") == "accept":
            return redirect("web:match", handover.accept(player_of(request), code).match_id)
        messages.info(request, handover.decline(player_of(request), code))
    except Refused as refusal:
        complain(request, refusal)
    return redirect("web:home")


@login_required
@require_POST
def own_clocks(request: HttpRequest) -> HttpResponse:
    player, action = player_of(request), typed(request, "action")
    try:
        if action == "leave":
            said = " ".join(requests.take_vacation(player, whole_number(typed(request, "days"), 0)))
        elif action == "return":
            said = requests.end_vacation(player)
        else:
            hours = [whole_number(word, 0) for word in typed(request, "hours_before").replace(",", " ").split()]
            reminders.choose(player, hours, _time_of_day(typed(request, "daily_at")))
            requests.spend_vacation_automatically(player, "automatic_vacation" in request.POST)
            said = "Your reminders are saved."
        messages.info(request, said)
    except Refused as refusal:
        complain(request, refusal)
    return redirect("web:account")


def _time_of_day(text: str) -> time | None:
    try:
        return time.fromisoformat(text.zfill(5)).replace(tzinfo=None) if text else None
    except ValueError as error:
        raise Refused("Write the time of day as 19:00") from error
