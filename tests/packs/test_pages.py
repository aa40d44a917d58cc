"""The pages under /packs/, and who may see them."""

import io

import pytest
from django.test import Client
from PIL import Image

from games.kit.pack_io.files import files_of
from pbem.matches import compose, referee
from pbem.matches.models import Match, Notice
from pbem.matches.store import stored_pack
from pbem.packs import corrections, library, scans
from pbem.packs.models import OwnPack
from tests.matches.playing import invited, player, resolved, started
from tests.packs.making import (
    AMBUSH,
    FILES,
    NAMED_MILL,
    edited,
    module,
    own_pack,
    pack_with,
    picture,
    signed_in,
    uploaded,
)

pytestmark = pytest.mark.django_db


def test_download_correct_and_upload():
    red = signed_in("red")
    page = red.post("/packs/", {"game": "ambush", "name": "Boxed"}).url
    assert files_of("a.zip", red.get(f"{page}pack.zip").getvalue()) == FILES
    assert files_of("a.zip", red.get("/packs/shipped/ambush.zip").getvalue()) == FILES

    marked_up = edited("hexes.csv", "0101,clear,,", "0101,clear,,<b>Mill</b>")
    shown = red.post(page, uploaded(marked_up), follow=True).text
    assert "&lt;b&gt;Mill&lt;/b&gt;" in shown
    assert "<b>Mill" not in shown
    assert list(files_of("a.zip", red.get(f"{page}pack.zip?changed").getvalue())) == ["pack.toml", "hexes.csv"]


def test_an_upload_with_faults_lists_them_and_changes_nothing():
    own = own_pack()
    faulty = NAMED_MILL | {"units.csv": b"name,side,hex\n11-Jan,a,0103\nR2,c,0104"}
    response = signed_in("red").post(own.get_absolute_url(), uploaded(faulty))
    assert response.status_code == 400
    assert "units.csv, row 2, column name" in response.text
    assert "units.csv, row 3, column side" in response.text
    assert OwnPack.objects.get().stored_id == AMBUSH.shipped_pack.hash


def test_limits_on_an_upload_and_on_a_players_packs():
    red, page = signed_in("red"), own_pack().get_absolute_url()
    assert "16 MB at most" in red.post(page, uploaded({"units.csv": b" " * 16_000_001})).text
    assert "Choose a file" in red.post(page).text
    assert "no .csv or .toml file" in red.post(page, uploaded({"map.png": picture()})).text
    for _ in range(library.MOST_PACKS):
        response = red.post("/packs/", {"game": "ambush"}, follow=True)
    assert "20 packs at most" in response.text


def test_uploads_are_private_to_their_owner_and_the_opponent():
    own = own_pack(files=NAMED_MILL, scanned=True)
    match = invited(pack=stored_pack(own.stored_id), open_to_spectators=True)
    scan, blue = scans.scan_of(own).url, signed_in("blue")
    assert blue.get(scan).status_code == 404
    scans.play_on(match, player("red"), own.pk)

    shared = [scan, f"/packs/matches/{match.pk}/", f"/packs/matches/{match.pk}/{own.stored_id}.zip"]
    owners = [f"/packs/{own.pk}/{page}" for page in ("", "pack.zip", "map/")]
    for name, expected in (("red", [200] * 6), ("blue", [200] * 3 + [404] * 3), ("green", [404] * 6)):
        assert [signed_in(name).get(url).status_code for url in shared + owners] == expected
    assert {Client().get(url).status_code for url in shared + owners} == {302}
    changes = [f"/packs/{own.pk}/{page}" for page in ("", "delete/", "map/paint/", "map/fit/", "map/scan/")]
    assert {blue.post(url).status_code for url in changes} == {404}
    other = invited(names=("blue", "green"))
    assert blue.get(f"/packs/matches/{other.pk}/{own.stored_id}.zip").status_code == 404
    assert "no such pack" in blue.post(f"/packs/matches/{other.pk}/scan/", {"pack": own.pk}, follow=True).text


def test_the_match_page_shows_the_differences_before_joining():
    match = invited(pack=pack_with(NAMED_MILL))
    for name in ("red", "blue"):
        assert "hexes.csv, 0101, name: (empty) → Mill" in signed_in(name).get(f"/matches/{match.pk}/").text


def test_an_open_challenge_shows_its_values_only_to_whoever_takes_it():
    match = referee.create_match("ambush", "village", [player("red"), None], pack=pack_with(NAMED_MILL))
    green, page = signed_in("green"), f"/packs/matches/{match.pk}/"
    shown = green.get(f"/matches/{match.pk}/").text
    assert "1 difference from the shipped one" in shown
    assert "Mill" not in shown
    for url in (page, f"{page}{match.pack_id}.zip", f"/api/v1/matches/{match.pk}/pack/differences/"):
        assert green.get(url).status_code == 404
    referee.take_seat(match, player("green"))
    assert "Mill" in green.get(page).text


def test_a_correction_is_proposed_withdrawn_and_agreed_with_buttons():
    match, own, red, blue = started(), own_pack(files=NAMED_MILL), signed_in("red"), signed_in("blue")
    page, line = f"/packs/matches/{match.pk}/", corrections.consent(stored_pack(own.stored_id))
    red.post(f"{page}correct/", {"pack": own.pk})
    red.post(f"{page}correct/", {"withdraw": ""})
    assert "no longer open" in blue.post(f"{page}correct/", {"consent": line}, follow=True).text
    red.post(f"{page}correct/", {"pack": own.pk})
    assert "Mill" in blue.get(page).text
    blue.post(f"{page}correct/", {"consent": line})
    assert resolved(match).pack_id == own.stored_id


def test_a_report_is_drawn_on_the_scan_until_a_player_prefers_the_drawn_map():
    def share_of_magenta():
        letter = compose.compose(Notice.objects.filter(seat=match.seat("b")).latest("id"))
        image = Image.open(io.BytesIO(letter.attachments[0].content)).convert("RGB")
        colours = image.getcolors(image.width * image.height)
        return sum(n for n, (r, g, b) in colours if r > 220 > 60 > g and b > 220) / (image.width * image.height)

    match, own = started(), own_pack(scanned=True)
    signed_in("red").post(f"/packs/matches/{match.pk}/scan/", {"pack": own.pk})
    assert share_of_magenta() > 0.3
    signed_in("blue").post(f"/packs/matches/{match.pk}/scan/")
    assert share_of_magenta() == 0


def test_a_scan_leaves_a_match_with_its_owner():
    match, own = started(), own_pack(scanned=True)
    scans.play_on(match, player("red"), own.pk)
    referee.substitute(match.seat("a"), player("green"))
    assert scans.scan_for(match) is None
    assert signed_in("green").get(scans.scan_of(own).url).status_code == 404


def test_a_module_gives_the_scan_which_must_then_be_fitted():
    own = own_pack(scanned=True)
    signed_in("red").post(f"/packs/{own.pk}/map/scan/", uploaded({"a.vmod": module(Map=picture((600, 500)))}))
    assert (scans.scan_of(own).width, scans.scan_of(own).matrix) == (600, None)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"hexes": {"4444": {"terrain": "clear", "features": [], "name": ""}}}, "not on the map"),
        ({"hexes": {"0101": {"terrain": "lava", "features": [], "name": ""}}}, "not in the legend"),
        ({"hexsides": {"0101 0105": ["village"]}}, "not next to"),
        ({"hexsides": {"0101": ["village"]}}, "not a hexside"),
        ({"hexes": []}, "Expected"),
    ],
)
def test_a_wrong_painting_is_not_saved(change, reason):
    own = own_pack()
    response = signed_in("red").post(
        f"/packs/{own.pk}/map/paint/", {"hash": own.stored_id} | change, "application/json"
    )
    assert reason in response.json()["error"]
    assert OwnPack.objects.get().stored_id == own.stored_id


def test_the_api_starts_a_match_on_a_pack_and_shows_its_differences():
    own_pack(files=NAMED_MILL)
    red = signed_in("red")
    (listed,) = red.get("/api/v1/packs/").json()["results"]
    terms = {"game": "ambush", "scenario": "village", "opponent": "blue@example.org", "terms": {"pack": listed["id"]}}
    assert signed_in("green").post("/api/v1/matches/", terms, "application/json").status_code >= 400
    code = red.post("/api/v1/matches/", terms, "application/json").json()["id"]
    assert signed_in("blue").get(f"/api/v1/matches/{code}/pack/differences/").json()["results"] == [
        {"file": "hexes.csv", "row": "0101", "column": "name", "was": "", "now": "Mill"}
    ]


def test_the_new_match_form_takes_the_pack_and_its_scan():
    own = own_pack(files=NAMED_MILL, scanned=True)
    signed_in("red").post(f"/new/ambush/?pack={own.pk}", {"scenario": "village", "opponent": "staff", "side": "a"})
    assert (Match.objects.get().pack_id, scans.scan_for(Match.objects.get())) == (own.stored_id, own.scan)
