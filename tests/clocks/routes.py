from django.urls import reverse

from pbem.clocks import substitutes
from tests.web.guarding import SIGN_IN, Route


def clock(world):
    return reverse("clocks:match", args=[world.match.id])


def offered(name):
    """To the stranger."""

    def path(world):
        substitutes.offer(world.match.seat("a"), world.stranger.email)
        return reverse(name, args=[] if name == "clocks-api:offers" else [world.match.id])

    return path


ROUTES = [
    Route("clocks:offer", (302, 302, 404, SIGN_IN), offered("clocks:offer"), "post", {"action": "cancel"}, watched=404),
    Route("clocks:answer", (302, 302, 302, SIGN_IN), offered("clocks:answer"), "post", {"action": "accept"}),
    Route("clocks-api:offer", (204, 422, 404, 401), offered("clocks-api:offer"), "delete", watched=401),
    Route("clocks-api:offers", (200, 200, 200, 401), offered("clocks-api:offers")),
    Route("clocks-api:answer", (422, 422, 204, 401), offered("clocks-api:answer"), "delete"),
    Route("clocks:match", (302, 302, 404, SIGN_IN), clock, "post", {"action": "claim"}, watched=404),
    Route("clocks:own", (302, 302, 302, SIGN_IN), lambda world: reverse("clocks:own"), "post", {"action": "return"}),
    Route(
        "clocks-api:match", (200, 200, 404, 401), lambda world: f"/api/v1/matches/{world.match.id}/clock/", watched=200
    ),
    Route("clocks-api:reminders", (200, 200, 200, 401), lambda world: "/api/v1/account/reminders/"),
    Route("clocks-api:vacation", (200, 200, 200, 401), lambda world: "/api/v1/account/vacation/"),
]
