from django.urls import path

from pbem.clocks import endpoints, views

app_name = "clocks"
urlpatterns = [
    path("matches/<slug:code>/clock/", views.match_clock, name="match"),
    path("matches/<slug:code>/substitute/", views.offer_seat, name="offer"),
    path("account/offers/<slug:code>/", views.answer_offer, name="answer"),
    path("account/clocks/", views.own_clocks, name="own"),
    path("api/v1/matches/<slug:code>/clock/", endpoints.MatchClock.as_view(), name="api-match"),
    path("api/v1/matches/<slug:code>/substitute/", endpoints.Substitute.as_view(), name="api-offer"),
    path("api/v1/account/offers/", endpoints.OwnOffers.as_view(), name="api-offers"),
    path("api/v1/account/offers/<slug:match_id>/", endpoints.OwnOffer.as_view(), name="api-answer"),
    path("api/v1/account/reminders/", endpoints.OwnReminders.as_view(), name="api-reminders"),
    path("api/v1/account/vacation/", endpoints.OwnVacation.as_view(), name="api-vacation"),
]
