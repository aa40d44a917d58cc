from django.urls import reverse

from pbem.packs import scans, turn_files
from tests.matches.playing import send, started
from tests.packs.making import own_pack
from tests.packs.modules import ambush_module
from tests.web.guarding import SIGN_IN, Route

MEMBERS, PLAYERS, PLAYERS_POST = (200, 200, 200, SIGN_IN), (200, 200, 404, SIGN_IN), (302, 302, 404, SIGN_IN)
PLAYERS_API = (200, 200, 404, 401)


def route(name, statuses, args=lambda world: [], space="packs", **more):
    return Route(f"{space}:{name}", statuses, lambda world: reverse(f"{space}:{name}", args=args(world)), **more)


def api_route(name, statuses, *args, **more):
    return route(name, statuses, *args, space="packs-api", **more)


def owners(name, status, **more):
    return route(name, (status, 404, 404, SIGN_IN), lambda world: [own_pack().pk], **more)


def match(world):
    return [world.match.pk]


def scan_in_play(world):
    own = own_pack(scanned=True)
    scans.play_on(world.match, world.owner, own.pk)
    return [own.scan.pk, own.scan.key]


def counter_in_play(world):
    own = own_pack()
    scans.keep_scan(own, ambush_module())
    scans.play_on(world.match, world.owner, own.pk)
    return [own.scan.pk, own.scan.counters["R1"][0]]


def passed_file(world):
    table = started("open-table", "any-game")
    send(table, "a", line := turn_files.store(table, "a", "turn.vlog", b"log"))
    return [table.pk, table.steps, line.split()[1]]


ROUTES = [
    route("index", MEMBERS),
    route("index", (302, 302, 302, SIGN_IN), method="post", data={"game": "ambush"}),
    route("shipped", MEMBERS, lambda world: ["ambush"]),
    owners("pack", 200),
    owners("pack", 400, method="post"),
    owners("export", 200),
    owners("workbook", 200),
    route("shipped-workbook", MEMBERS, lambda world: ["ambush"]),
    owners("history", 200),
    owners("restore", 302, method="post"),
    route("table", (200, 404, 404, SIGN_IN), lambda world: [own_pack().pk, "units.csv"]),
    route("table", (400, 404, 404, SIGN_IN), lambda world: [own_pack().pk, "units.csv"], method="post"),
    owners("delete", 302, method="post"),
    owners("editor", 200),
    owners("paint", 400, method="post"),
    owners("fit", 400, method="post"),
    owners("propose-terrain", 400, method="post"),
    owners("choose-picture", 400, method="post"),
    route("counter-picture", PLAYERS, counter_in_play, watched=SIGN_IN),
    owners("change-scan", 302, method="post"),
    route("scan", PLAYERS, scan_in_play, watched=SIGN_IN),
    route("match", PLAYERS, match, watched=SIGN_IN),
    route("correct", PLAYERS_POST, match, method="post", data={"withdraw": ""}),
    route("choose-scan", PLAYERS_POST, match, method="post"),
    route("match-export", PLAYERS, lambda world: [world.match.pk, world.match.pack_id], watched=SIGN_IN),
    route("pass-file", PLAYERS_POST, match, method="post"),
    route("enclose", PLAYERS, match, method="post"),
    route("passed-file", PLAYERS, passed_file),
    api_route("packs", (200, 200, 200, 401)),
    api_route("differences", PLAYERS_API, match, watched=404),
    api_route("correction", PLAYERS_API, match, watched=401),
    api_route("files", PLAYERS_API, match, watched=401),
    api_route("file", PLAYERS_API, passed_file),
]
