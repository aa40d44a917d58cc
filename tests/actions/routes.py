from tests.web.guarding import SIGN_IN, Route


def of_match(pattern):
    return lambda world: pattern.format(world.match.id)


CANCEL, BACK = {"action": "withdraw-offer"}, {"action": "end-vacation"}
ROUTES = [
    Route("actions:confirm", (302, 302, 302, SIGN_IN), lambda world: "/confirm/"),
    Route("actions:account", (302, 302, 302, SIGN_IN), lambda world: "/account/do/", "post", BACK),
    Route("actions:seat", (302, 302, 404, SIGN_IN), of_match("/matches/{}/do/"), "post", CANCEL, watched=404),
]
