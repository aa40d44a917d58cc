"""Route the pages and forms of clocks, notices and clubs. Any action can be posted to its subject's `do/`."""

from django.urls import include, path

from pbem.actions import ACCOUNT, SEAT
from pbem.clocks import actions as clocks
from pbem.clubs.actions import CLUB, StartClub
from pbem.notices import actions as notices
from pbem.web.actions import Buttons, action_view, confirm
from pbem.web.views import clubs
from pbem.web.views import notices as notice_pages

_any = [
    path("account/do/", action_view(ACCOUNT), name="account"),
    path("matches/<slug:code>/do/", action_view(SEAT), name="seat"),
    path("confirm/", confirm, name="confirm"),
]

_SEAT_OFFER: Buttons = {"": clocks.OfferSeat, "cancel": clocks.WithdrawOffer}
_ANSWER: Buttons = {"accept": clocks.AcceptSeat, "decline": clocks.DeclineSeat}
_OWN: Buttons = {"": clocks.ChooseReminders, "leave": clocks.StartVacation, "return": clocks.EndVacation}
_clocks = [
    path("matches/<slug:code>/clock/", action_view(SEAT), name="match"),
    path("matches/<slug:code>/substitute/", action_view(SEAT, _SEAT_OFFER), name="offer"),
    path("account/offers/<slug:match_id>/", action_view(ACCOUNT, _ANSWER, "home"), name="answer"),
    path("account/clocks/", action_view(ACCOUNT, _OWN), name="own"),
]

_NOTICES: Buttons = {
    "save": notices.ChangeNotices,
    "no-webhook": notices.SetWebhook,
    "calendar": notices.StartCalendar,
    "no-calendar": notices.EndCalendar,
    "push": notices.StartPush,
    "no-push": notices.StopPush,
    "close": notices.CloseAccount,
    "keep": notices.KeepAccount,
}
_notices = [
    path("account/notices/", action_view(ACCOUNT, _NOTICES), name="change"),
    path("account/data.zip", notice_pages.export, name="export"),
    path("calendar/<int:number>/<slug:token>.ics", notice_pages.calendar, name="calendar"),
]

_clubs = [
    path("clubs/", clubs.index, name="index"),
    path("clubs/found/", action_view(ACCOUNT, {"": StartClub}, "clubs:index"), name="found"),
    path("clubs/<slug:slug>/", clubs.club, name="club"),
    path("clubs/<slug:key>/do/", action_view(CLUB), name="in-club"),
    path("clubs/<slug:slug>/announce/", clubs.announce, name="announce"),
    path("clubs/<slug:slug>/lists/<int:number>/", clubs.member_list, name="member-list"),
    path("clubs/<slug:slug>/<slug:table>.csv", clubs.club_table, name="club-table"),
    path("clubs/<slug:slug>/ratings/<slug:handle>/", clubs.rated_player, name="player"),
    path("events/<int:number>/", clubs.event, name="event"),
    path("events/<int:number>/do/", clubs.in_event, name="in-event"),
    path("events/<int:number>/<slug:table>.csv", clubs.event_table, name="event-table"),
]

urlpatterns = [
    path("", include((_any, "actions"))),
    path("", include((_clocks, "clocks"))),
    path("", include((_notices, "notices"))),
    path("", include((_clubs, "clubs"))),
]
