from pbem.notices import agenda
from pbem.notices.models import Preferences
from tests.web.guarding import SIGN_IN, Route


def feed(world):
    agenda.choose_calendar(world.owner, True)
    return f"/calendar/{world.owner.pk}/{agenda.calendar_token(Preferences.of(world.owner))}.ics"


def guessed_feed(world):
    return f"{feed(world).rpartition('/')[0]}/{'a' * 26}.ics"


ROUTES = [
    Route("notices:change", (302, 302, 302, SIGN_IN), lambda world: "/account/notices/", "post", {"action": "keep"}),
    Route("notices:export", (200, 200, 200, SIGN_IN), lambda world: "/account/data.zip"),
    Route("notices:calendar", (200, 200, 200, 200), feed),
    Route("notices:calendar", (404, 404, 404, 404), guessed_feed),
    Route("notices-api:agenda", (200, 200, 200, 401), lambda world: "/api/v1/account/agenda/"),
    Route("notices-api:notices", (200, 200, 200, 401), lambda world: "/api/v1/account/notices/"),
    Route("notices-api:browsers", (204, 204, 204, 401), lambda world: "/api/v1/account/browsers/", "delete"),
    Route("notices-api:data", (200, 200, 200, 401), lambda world: "/api/v1/account/data/"),
    Route("notices-api:closing", (204, 204, 204, 401), lambda world: "/api/v1/account/closing/", "delete"),
]
