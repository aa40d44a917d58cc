"""Route the endpoints of clocks, notices and clubs."""

from django.urls import include, path

from pbem.api.endpoints import clocks, clubs, notices

_clocks = [
    path("matches/<slug:code>/clock/", clocks.MatchClock.as_view(), name="match"),
    path("matches/<slug:code>/substitute/", clocks.Substitute.as_view(), name="offer"),
    path("account/offers/", clocks.OwnOffers.as_view(), name="offers"),
    path("account/offers/<slug:match_id>/", clocks.OwnOffer.as_view(), name="answer"),
    path("account/reminders/", clocks.OwnReminders.as_view(), name="reminders"),
    path("account/vacation/", clocks.OwnVacation.as_view(), name="vacation"),
]

_notices = [
    path("account/agenda/", notices.OwnAgenda.as_view(), name="agenda"),
    path("account/notices/", notices.OwnNotices.as_view(), name="notices"),
    path("account/browsers/", notices.OwnBrowsers.as_view(), name="browsers"),
    path("account/data/", notices.OwnData.as_view(), name="data"),
    path("account/closing/", notices.OwnClosing.as_view(), name="closing"),
]

_clubs = [
    path("account/clubs/", clubs.OwnClubs.as_view(), name="own"),
    path("clubs/", clubs.Clubs.as_view(), name="clubs"),
    path("clubs/<slug:slug>/", clubs.OneClub.as_view(), name="club"),
    path("clubs/<slug:slug>/ratings/", clubs.ClubRatings.as_view(), name="ratings"),
    path("clubs/<slug:slug>/tables/<slug:table>/", clubs.ClubTable.as_view(), name="club-table"),
    path("events/<int:number>/", clubs.OneEvent.as_view(), name="event"),
    path("events/<int:number>/tables/<slug:table>/", clubs.EventTable.as_view(), name="event-table"),
]

urlpatterns = [
    path("", include((_clocks, "clocks-api"))),
    path("", include((_notices, "notices-api"))),
    path("", include((_clubs, "clubs-api"))),
]
