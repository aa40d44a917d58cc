from django.urls import URLPattern, URLResolver, include, path

from pbem.api import actions
from pbem.api.endpoints import account, chat, games, history, index, keys, lobby, maps, packs, play, recovery, reference

_match = [
    path("", lobby.Match.as_view(), name="match"),
    path("actions/", actions.SeatActions.as_view(), name="seat-actions"),
    path("join/", lobby.Join.as_view(), name="join"),
    path("decline/", lobby.Decline.as_view(), name="decline"),
    path("rematch/", lobby.Rematch.as_view(), name="rematch"),
    path("sandbox/", lobby.Sandbox.as_view(), name="sandbox"),
    path("view/", play.View.as_view(), name="view"),
    path("options/", play.Options.as_view(), name="options"),
    path("preview/", play.Preview.as_view(), name="preview"),
    path("staff-draft/", play.StaffDraft.as_view(), name="staff-draft"),
    path("draft/", play.Draft.as_view(), name="draft"),
    path("earlier-drafts/", play.EarlierDrafts.as_view(), name="earlier-drafts"),
    path("orders/", play.Orders.as_view(), name="orders"),
    path("standing/", play.Standings.as_view(), name="standing"),
    path("resign/", play.Resign.as_view(), name="resign"),
    path("draw/", play.Draw.as_view(), name="draw"),
    path("board/", maps.Board.as_view(), name="board"),
    path("charts/", reference.MatchCharts.as_view(), name="match-charts"),
    path("overlays/", maps.Overlays.as_view(), name="overlays"),
    path("map.png", maps.MapPng.as_view(), name="map-png"),
    path("map.svg", maps.MapSvg.as_view(), name="map-svg"),
    path("events/", history.Events.as_view(), name="events"),
    path("rolls/", history.Rolls.as_view(), name="rolls"),
    path("scenes/<int:step>/", history.PastScene.as_view(), name="scene"),
    path("record/", history.Record.as_view(), name="record"),
    path("chat/", chat.Chat.as_view(), name="chat"),
    path("notes/", chat.Notes.as_view(), name="notes"),
    path("key/", keys.Key.as_view(), name="key"),
    path("confirm-receipt/", recovery.ConfirmReceipt.as_view(), name="confirm-receipt"),
    path("continue/", recovery.Continue.as_view(), name="continue"),
    path("abandon/", recovery.Abandon.as_view(), name="abandon"),
]

_api: list[URLPattern | URLResolver] = [
    path("", index.Index.as_view(), name="index"),
    path("schema/", index.Document.as_view(), name="schema"),
    path("account/", account.Account.as_view(), name="account"),
    path("account/actions/", actions.AccountActions.as_view(), name="account-actions"),
    path("account/addresses/", account.Addresses.as_view(), name="addresses"),
    path("account/addresses/<int:id>/", account.Address.as_view(), name="address"),
    path("account/tokens/", account.Tokens.as_view(), name="tokens"),
    path("account/tokens/<int:id>/", account.Token.as_view(), name="token"),
    path("games/", games.Games.as_view(), name="games"),
    path("games/<slug:name>/", games.Game.as_view(), name="game"),
    path("games/<slug:name>/syntax/", games.Syntax.as_view(), name="syntax"),
    path("games/<slug:name>/rules/", reference.Rules.as_view(), name="rules"),
    path("games/<slug:name>/rules/<str:topic>/", reference.Rule.as_view(), name="rule"),
    path("games/<slug:name>/charts/", reference.Charts.as_view(), name="charts"),
    path("challenges/", lobby.Challenges.as_view(), name="challenges"),
    path("watchable/", lobby.Watchable.as_view(), name="watchable"),
    path("matches/", lobby.Matches.as_view(), name="matches"),
    path("matches/<slug:code>/", include(_match)),
]

_packs = [
    path("packs/", packs.OwnPacks.as_view(), name="packs"),
    path("matches/<slug:code>/pack/differences/", packs.PackDifferences.as_view(), name="differences"),
    path("matches/<slug:code>/pack/correction/", packs.PackCorrection.as_view(), name="correction"),
    path("matches/<slug:code>/files/", packs.PassedFiles.as_view(), name="files"),
    path("matches/<slug:code>/files/<int:step>/<slug:digest>/", packs.PassedFile.as_view(), name="file"),
]

urlpatterns = [path("api/v1/", include((_packs, "packs-api"))), path("api/v1/", include((_api, "api")))]
