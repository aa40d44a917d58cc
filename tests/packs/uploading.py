"""Upload files through the site's pages in a process of its own, and print the most memory that each took, as JSON."""

import io
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import django

django.setup()

from django.core.handlers.wsgi import WSGIHandler  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import RequestFactory  # noqa: E402

from games.kit.catalogue import find_game, game_names  # noqa: E402
from pbem.packs import library, scans  # noqa: E402
from pbem.reports.memory import much_memory  # noqa: E402
from pbem.reports.svg import Box  # noqa: E402
from pbem.reports.underlay import underlay_image  # noqa: E402
from tests.packs.making import player, signed_in  # noqa: E402

TOKEN = "a" * 32


def megabytes():
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 // 1_000_000


def post(url, path):
    """Post from a file on disk, as the web server hands a large request over."""
    with path.with_suffix(".request").open("w+b") as body:
        body.write(f'--edge\r\nContent-Disposition: form-data; name="files"; filename="{path.name}"\r\n\r\n'.encode())
        with path.open("rb") as file:
            while part := file.read(io.DEFAULT_BUFFER_SIZE):
                body.write(part)
        body.write(b"\r\n--edge--\r\n")
        request = RequestFactory(SERVER_NAME="localhost").post(url).environ | {
            "wsgi.input": body,
            "CONTENT_LENGTH": body.tell(),
            "CONTENT_TYPE": "multipart/form-data; boundary=edge",
            "HTTP_COOKIE": f"csrftoken={TOKEN}; sessionid={session}",
            "HTTP_X_CSRFTOKEN": TOKEN,
        }
        body.seek(0)
        return site(request, lambda *started: None)


def upload(path):
    """Upload a file to a new pack. One that is named like `rows.2.zip` goes to the pack that `rows.zip` went to."""
    if len(path.suffixes) == 1:
        for earlier in player("red").packs.all():
            library.delete(earlier)
        library.create(player("red"), find_game("fifth-corps"), path.name)
    own = player("red").packs.get()
    is_pack = path.suffix in (".zip", ".xlsx", ".ods")
    answer = post(f"/packs/{own.pk}/" if is_pack else f"/packs/{own.pk}/map/scan/", path)
    assert answer.status_code in (302, 400), answer.status_code
    if scan := scans.scan_of(own):
        if scan.matrix:
            with much_memory():
                scans.propose_terrain(own, {"1010": "flat", "3030": "rough"})
        scan.matrix = [0.01, 0, 0, 0.01, 0, 0]
        with ThreadPoolExecutor() as pool:
            scan.refresh_from_db(fields=["image"])
            list(pool.map(lambda size: underlay_image(scan, Box(0, 0, 1600, 1600), size), (20, 50, 100)))
    assert path.name != "joined.vmod" or scan.height > scan.width / 2, "the sheets were not joined"
    return answer.status_code == 302 if is_pack else scan is not None


call_command("migrate", verbosity=0)
for name in game_names():
    find_game(name).components()
site, session, results = WSGIHandler(), signed_in("red").cookies["sessionid"].value, {}
for path in map(Path, sys.argv[1:]):
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    results[path.name] = [upload(path), megabytes()]
print(json.dumps(results))
