from django.urls import path

from pbem.clubs import endpoints, views

app_name = "clubs"
urlpatterns = [
    path("clubs/", views.index, name="index"),
    path("clubs/found/", views.found, name="found"),
    path("clubs/<slug:slug>/", views.club, name="club"),
    path("clubs/<slug:slug>/do/", views.in_club, name="in-club"),
    path("clubs/<slug:slug>/announce/", views.announce, name="announce"),
    path("clubs/<slug:slug>/<slug:table>.csv", views.club_table, name="club-table"),
    path("clubs/<slug:slug>/ratings/<slug:handle>/", views.rated_player, name="player"),
    path("events/<int:number>/", views.event, name="event"),
    path("events/<int:number>/do/", views.in_event, name="in-event"),
    path("events/<int:number>/<slug:table>.csv", views.event_table, name="event-table"),
    path("api/v1/account/clubs/", endpoints.OwnClubs.as_view(), name="api-own"),
    path("api/v1/clubs/", endpoints.Clubs.as_view(), name="api-clubs"),
    path("api/v1/clubs/<slug:slug>/", endpoints.OneClub.as_view(), name="api-club"),
    path("api/v1/clubs/<slug:slug>/ratings/", endpoints.ClubRatings.as_view(), name="api-ratings"),
    path("api/v1/clubs/<slug:slug>/tables/<slug:table>/", endpoints.ClubTable.as_view(), name="api-club-table"),
    path("api/v1/events/<int:number>/", endpoints.OneEvent.as_view(), name="api-event"),
    path("api/v1/events/<int:number>/tables/<slug:table>/", endpoints.EventTable.as_view(), name="api-event-table"),
]
