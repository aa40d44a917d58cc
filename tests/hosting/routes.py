from django.urls import reverse

from tests.web.guarding import SIGN_IN, Route


def recover(world):
    return reverse("hosting:recover", args=[world.match.id])


ROUTES = [
    Route("hosting:health", (200, 200, 200, 200), lambda world: "/healthz"),
    Route("hosting:status", (403, 403, 403, 403), lambda world: "/status/"),
    Route("hosting:metrics", (403, 403, 403, 403), lambda world: "/metrics"),
    Route("hosting:recover", (302, 302, 404, SIGN_IN), recover, "post", {"action": "abandon"}, watched=404),
]
