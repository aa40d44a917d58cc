from django.urls import reverse

from tests.web.guarding import SIGN_IN, Route


def clock(world):
    return reverse("clocks:match", args=[world.match.id])


ROUTES = [
    Route("clocks:match", (302, 302, 404, SIGN_IN), clock, "post", {"action": "claim"}, watched=404),
    Route("clocks:own", (302, 302, 302, SIGN_IN), lambda world: reverse("clocks:own"), "post", {"action": "return"}),
]
