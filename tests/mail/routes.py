from django.urls import reverse

from pbem.matches.keys import derived_secret
from tests.web.guarding import Route


def link(world):
    return reverse("unsubscribe", args=[world.owner.pk, derived_secret("unsubscribe", str(world.owner.pk), 26)])


# A session counts for nothing at these: each goes by a secret of its own.
ROUTES = [
    Route("unsubscribe", (200,) * 4, link),
    Route("unsubscribe", (404,) * 4, lambda world: link(world)[:-2] + "/", "post", csrf_exempt=True),
    Route("inbound", (404,) * 4, lambda world: reverse("inbound", args=["postmark"]), "post", csrf_exempt=True),
    Route("inbound-mime", (404,) * 4, lambda world: reverse("inbound-mime"), "post", csrf_exempt=True),
]
