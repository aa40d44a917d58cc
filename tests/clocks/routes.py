from django.urls import reverse

from tests.web.guarding import SIGN_IN, Route


def clock(world):
    return reverse("clocks:match", args=[world.match.id])


ROUTES = [
    Route("clocks:match", (302, 302, 404, SIGN_IN), clock, "post", {"action": "claim"}, watched=404),
    Route("clocks:own", (302, 302, 302, SIGN_IN), lambda world: reverse("clocks:own"), "post", {"action": "return"}),
    Route(
        "clocks:api-match", (200, 200, 404, 401), lambda world: f"/api/v1/matches/{world.match.id}/clock/", watched=200
    ),
    Route("clocks:api-reminders", (200, 200, 200, 401), lambda world: "/api/v1/account/reminders/"),
    Route("clocks:api-vacation", (200, 200, 200, 401), lambda world: "/api/v1/account/vacation/"),
]
