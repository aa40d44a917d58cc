from django.urls import reverse

from tests.web.guarding import SIGN_IN, Route

PUBLIC, PLAYERS = (200, 200, 200, 200), (200, 200, 404, SIGN_IN)


def page(name, *args, statuses=PUBLIC, **more):
    return Route(f"learning:{name}", statuses, lambda world: reverse(f"learning:{name}", args=args), **more)


def of_match(name, *args, statuses=PLAYERS, watched=200):
    name = f"learning:match-{name}"
    return Route(name, statuses, lambda world: reverse(name, args=[world.match.id, *args]), watched=watched)


ROUTES = [
    *map(page, ("games", "lessons")),
    *(page(name, "ambush") for name in ("game", "rules", "charts")),
    page("topic", "open-table", "dice"),
    page("diagram", "open-table", "dice", 1, statuses=(404, 404, 404, 404)),
    page("manual", "playing"),
    page("start", statuses=(302, 302, 302, SIGN_IN), method="post", data={"game": "ambush", "lesson": "none"}),
    *map(of_match, ("rules", "charts")),
    of_match("topic", "none", statuses=(404, 404, 404, SIGN_IN), watched=404),
]
