from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from pbem.actions import SEAT
from pbem.lobby.actions import CopyToSandbox, DeclineMatch, Rematch
from pbem.web.actions import action_view
from pbem.web.views import accounts, board, drafts, history, lobby, play


class SignedConverter(IntConverter):
    regex = "-?[0-9]{1,6}"


register_converter(SignedConverter, "signed")

_match = [
    path("", play.match, name="match"),
    path("about/", play.about, name="about"),
    path("orders/", play.orders, name="orders"),
    path("draft/", drafts.save, name="draft"),
    path("draft/set-aside/", drafts.set_aside, name="set-aside"),
    path("standing/", play.standing, name="standing"),
    path("say/", play.say, name="say"),
    path("notes/", play.notes, name="notes"),
    path("news/", play.latest, name="news"),
    path("join/", lobby.join, name="join"),
    path("decline/", action_view(SEAT, {"": DeclineMatch}, "match"), name="decline"),
    path("rematch/", action_view(SEAT, {"": Rematch}, "match"), name="rematch"),
    path("sandbox/", action_view(SEAT, {"": CopyToSandbox}), name="sandbox"),
    path("board/", board.board, name="board"),
    path("tiles/<slug:edition>/<signed:size>/<signed:column>/<signed:row>.png", board.tile, name="tile"),
    path("sketch/", board.sketch, name="sketch"),
    path("inspect/", board.inspect, name="inspect"),
    path("describe/", board.describe, name="describe"),
    path("overlays/", board.overlays, name="overlays"),
    path("staff/", board.staff, name="staff"),
    path("replay/", history.replay, name="replay"),
    path("replay/<signed:step>/", history.frame, name="frame"),
    path("dice/", history.dice, name="dice"),
    path("record.json", history.record, name="record"),
    path("map.svg", history.picture, name="picture"),
]

app_name = "web"
urlpatterns = [
    path("", lobby.home, name="home"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-in/<slug:token>/", accounts.follow_link, name="link"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("account/addresses/", accounts.addresses, name="addresses"),
    path("new/", lobby.choose_game, name="choose-game"),
    path("new/<slug:name>/", lobby.new_match, name="new-match"),
    path("matches/<slug:code>/", include(_match)),
]
