"""Route the forms of actions. Any action about a subject can be posted to that subject's `do/`."""

from django.urls import include, path

from pbem.actions import ACCOUNT, SEAT
from pbem.clocks import actions as clocks
from pbem.web.actions import action_view

_any = [
    path("account/do/", action_view(ACCOUNT), name="account"),
    path("matches/<slug:code>/do/", action_view(SEAT), name="seat"),
]

_SEAT_OFFER = {"": clocks.OfferSeat, "cancel": clocks.WithdrawOffer}
_ANSWER = {"accept": clocks.AcceptSeat, "decline": clocks.DeclineSeat}
_HABITS = {"": clocks.ChooseReminders, "leave": clocks.StartVacation, "return": clocks.EndVacation}
_clocks = [
    path("matches/<slug:code>/clock/", action_view(SEAT), name="match"),
    path("matches/<slug:code>/substitute/", action_view(SEAT, _SEAT_OFFER), name="offer"),
    path("account/offers/<slug:match_id>/", action_view(ACCOUNT, _ANSWER, "home"), name="answer"),
    path("account/clocks/", action_view(ACCOUNT, _HABITS), name="own"),
]

urlpatterns = [
    path("", include((_any, "actions"))),
    path("", include((_clocks, "clocks"))),
]
