from django.urls import reverse

from pbem.accounts.links import new_link
from pbem.matches.window import Window
from pbem.reports.geometry import geometry_of
from pbem.reports.tiles import edition
from tests.web.guarding import SIGN_IN, Route

READ, DONE = (200, 200, 404, SIGN_IN), (302, 302, 404, SIGN_IN)


def page(name, statuses, *args, **more):
    return Route(f"web:{name}", statuses, lambda world: reverse(f"web:{name}", args=args), **more)


def of_match(name, statuses, watched, *args, **more):
    def path(world):
        # Everyone asks for Red's side.
        return reverse(f"web:{name}", args=[world.match.id, *args]) + "?side=a"

    return Route(f"web:{name}", statuses, path, watched=watched, **more)


def tile(world):
    return reverse("web:tile", args=[world.match.id, edition(geometry_of(Window(world.match, "all").board)), 20, 0, 0])


ROUTES = [
    page("home", (200, 200, 200, 200)),
    page("sign-in", (200, 200, 200, 200)),
    page("sign-in", (200, 200, 200, 200), method="post", data={"email": "new@example.org"}),
    Route("web:link", (200, 200, 200, 200), lambda world: new_link("new@example.org")),
    Route("web:link", (302, SIGN_IN, SIGN_IN, SIGN_IN), lambda w: new_link("r2@example.org", "", w.owner), "post"),
    page("sign-out", (302, 302, 302, 302), method="post"),
    page("account", (200, 200, 200, SIGN_IN)),
    page("addresses", (404, 404, 404, SIGN_IN), method="post", data={"action": "remove", "email": "red@example.org"}),
    page("choose-game", (200, 200, 200, SIGN_IN)),
    page("new-match", (200, 200, 200, SIGN_IN), "ambush"),
    page(
        "new-match",
        (302, 302, 302, SIGN_IN),
        "ambush",
        method="post",
        data={"scenario": "village", "opponent": "staff"},
    ),
    *(of_match(name, READ, 200) for name in ("match", "about", "news", "board", "replay", "dice", "record", "picture")),
    of_match("frame", READ, 200, 2),
    Route("web:tile", READ, tile, watched=200),
    of_match("standing", READ, 404),
    of_match("sketch", READ, 200, method="post"),
    of_match("inspect", READ, 200, method="post", data={"hex": "0702", "piece": "R1"}),
    of_match("overlays", READ, 200, method="post", data={"piece": "R1"}),
    of_match("describe", READ, 404, method="post", data={"lines": "move R1 to 0203"}),
    of_match("draft", READ, 404, method="post", data={"text": "done", "step": "2"}),
    of_match("set-aside", DONE, 404, method="post", data={"id": "1"}),
    of_match("staff", READ, 404, method="post"),
    of_match("orders", DONE, 404, method="post", data={"text": "move R1 to 0203", "step": "2"}),
    *(of_match(name, DONE, 404, method="post", data={"text": "words"}) for name in ("say", "notes")),
    *(of_match(name, DONE, 404, method="post") for name in ("join", "decline", "rematch", "sandbox")),
]
