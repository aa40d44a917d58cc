from django.urls import reverse

from pbem.clubs import member_lists, names
from tests.clubs.founding import announced, club_of, in_club
from tests.web.guarding import SIGN_IN, Route

ANYONE, SIGNED_IN = (200, 200, 200, 200), (302, 302, 302, SIGN_IN)


def named(name):
    return name if ":" in name else f"clubs:{name}"


def of_club(name, *more, query=""):
    def path(world):
        club = club_of("blue", secretary="red")
        in_club(club, "red", "result", game="ambush", scenario="village", a="red", b="blue", winner="a")
        given = [names.handle(world.owner)] if name == "player" else more
        return reverse(named(name), args=[club.slug, *given]) + query

    return path


def of_event(name, *more):
    return lambda world: reverse(named(name), args=[announced(club_of(secretary="red"), "swiss", "red").pk, *more])


def of_list(world):
    return member_lists.keep(club_of(secretary="red"), world.owner, b"al@example.org").get_absolute_url()


ROUTES = [
    Route("clubs:member-list", (200, 404, 404, SIGN_IN), of_list),
    Route("clubs:index", ANYONE, lambda world: "/clubs/"),
    Route("clubs:found", SIGNED_IN, lambda world: "/clubs/found/", "post", {"name": "Hexes"}),
    Route("clubs:club", ANYONE, of_club("club")),
    Route("clubs:in-club", SIGNED_IN, of_club("in-club"), "post", {"action": "join"}),
    Route("clubs:announce", (200, 404, 404, SIGN_IN), of_club("announce", query="?game=ambush")),
    Route("clubs:club-table", (200, 404, 404, 404), of_club("club-table", "members")),
    Route("clubs:club-table", ANYONE, of_club("club-table", "results")),
    Route("clubs:player", ANYONE, of_club("player")),
    Route("clubs:event", ANYONE, of_event("event")),
    Route("clubs:in-event", SIGNED_IN, of_event("in-event"), "post", {"action": "enter"}),
    Route("clubs:event-table", ANYONE, of_event("event-table", "standings")),
    Route("clubs-api:own", (200, 200, 200, 401), lambda world: "/api/v1/account/clubs/"),
    Route("clubs-api:clubs", ANYONE, lambda world: "/api/v1/clubs/"),
    Route("clubs-api:club", ANYONE, of_club("clubs-api:club")),
    Route("clubs-api:ratings", ANYONE, of_club("clubs-api:ratings")),
    Route("clubs-api:club-table", (200, 422, 422, 422), of_club("clubs-api:club-table", "members")),
    Route("clubs-api:event", ANYONE, of_event("clubs-api:event")),
    Route("clubs-api:event-table", ANYONE, of_event("clubs-api:event-table", "results")),
]
