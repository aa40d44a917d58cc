"""Route the endpoints of actions, and those that show what they act on."""

from django.urls import include, path

from pbem.api import actions
from pbem.api.endpoints import clocks

_any = [
    path("account/actions/", actions.AccountActions.as_view(), name="account"),
    path("matches/<slug:code>/actions/", actions.SeatActions.as_view(), name="seat"),
]

_clocks = [
    path("matches/<slug:code>/clock/", clocks.MatchClock.as_view(), name="match"),
    path("matches/<slug:code>/substitute/", clocks.Substitute.as_view(), name="offer"),
    path("account/offers/", clocks.OwnOffers.as_view(), name="offers"),
    path("account/offers/<slug:match_id>/", clocks.OwnOffer.as_view(), name="answer"),
    path("account/reminders/", clocks.OwnReminders.as_view(), name="reminders"),
    path("account/vacation/", clocks.OwnVacation.as_view(), name="vacation"),
]

urlpatterns = [
    path("", include((_any, "actions-api"))),
    path("", include((_clocks, "clocks-api"))),
]
