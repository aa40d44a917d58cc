"""Route the games' own pages, their references and lessons, and the players' manual."""

from django.urls import include, path

from pbem.actions import ACCOUNT
from pbem.learning.actions import StartLesson
from pbem.web.actions import action_view
from pbem.web.views import games, reference

_learning = [
    path("games/", games.index, name="games"),
    path("games/<slug:name>/", games.game, name="game"),
    path("games/<slug:name>/rules/", reference.of_game(reference.contents), name="rules"),
    path("games/<slug:name>/rules/<str:slug>/", reference.of_game(reference.topic), name="topic"),
    path("games/<slug:name>/rules/<slug:slug>/<int:number>.png", reference.diagram, name="diagram"),
    path("games/<slug:name>/charts/", reference.of_game(reference.charts), name="charts"),
    path("matches/<slug:code>/rules/", reference.of_match(reference.contents), name="match-rules"),
    path("matches/<slug:code>/rules/<str:slug>/", reference.of_match(reference.topic), name="match-topic"),
    path("matches/<slug:code>/charts/", reference.of_match(reference.charts), name="match-charts"),
    path("lessons/", games.lessons, name="lessons"),
    path("lessons/start/", action_view(ACCOUNT, {"": StartLesson}, "learning:lessons"), name="start"),
    path("manual/<slug:page>/", games.manual, name="manual"),
]

urlpatterns = [path("", include((_learning, "learning")))]
