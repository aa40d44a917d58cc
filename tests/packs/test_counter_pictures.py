"""A module's counters in a match: who is shown which picture, and how the owner chooses them."""

import io
import re

import pytest
from PIL import Image

from games.kit.catalogue import find_game
from games.kit.scene import Piece
from pbem.matches import compose
from pbem.matches.models import Notice
from pbem.packs import library, scans
from pbem.reports.underlay import face_of
from tests.matches.playing import player, started, window
from tests.packs.making import own_pack, picture, signed_in
from tests.packs.modules import PINK, RED, ambush_module, board, hex_grid, layer, piece, square, vmod
from tests.packs.modules import window as map_window

pytestmark = pytest.mark.django_db


def with_module(content=None):
    own = own_pack()
    scans.keep_scan(own, content or ambush_module())
    return own


def choose(own, counter, label, face="front", name="red"):
    key = label and scans.scan_of(own).counter_pictures.get(label=label).key
    choice = {"counter": counter, "face": face, "key": key}
    return signed_in(name).post(f"/packs/{own.pk}/map/counters/", choice, "application/json")


def labels(own):
    scan = scans.scan_of(own)
    named = dict(scan.counter_pictures.values_list("key", "label"))
    return {counter: [named[key] for key in keys if key] for counter, keys in scan.counters.items() if any(keys)}


def keys_in(response):
    assert response.status_code == 200
    return set(re.findall(r"/counters/(\w+)\.jpg", response.content.decode()))


def test_a_choice_by_hand_outlasts_a_new_module_and_a_better_scan():
    own = with_module()
    assert labels(own) == {"R1": ["R-1"], "B1": ["Blue B1"]}
    choose(own, "R2", "Second squad")
    choose(own, "B1", "")
    for upload in (ambush_module(), picture()):
        scans.keep_scan(own, upload)
        assert labels(own) == {"R1": ["R-1"], "R2": ["Second squad"]}


def test_units_may_share_a_picture_and_a_unit_may_be_in_the_module_twice():
    pieces = piece("R1", "a.png"), piece("R1", "a.png", layer("b.png", state=-1)), piece("R2", "a.png")
    images = {"Map.png": picture(), "a.png": square(RED), "b.png": square(PINK)}
    own = with_module(vmod(map_window(board("Map")), *pieces, images=images))
    assert labels(own) == {"R1": ["R1", "R1 (back)"], "R2": ["R1", "R1 (back)"]}


def test_a_wrong_choice_is_refused():
    own = with_module()
    assert "no counter" in choose(own, "R9", "R-1").json()["error"]
    assert choose(own, "R2", "R-1", name="blue").status_code == 404
    foreign = {"counter": "R2", "face": "front", "key": scans.scan_of(with_module()).counters["R1"][0]}
    assert signed_in("red").post(f"/packs/{own.pk}/map/counters/", foreign, "application/json").status_code == 400
    assert "R2" not in labels(own)


def test_a_counter_that_is_turned_over_shows_its_back_or_else_its_true_values():
    pieces = piece("R1", "a.png", layer("b.png", state=-1)), piece("R2", "b.png")
    images = {"Map.png": picture(), "a.png": square(RED), "b.png": square(PINK)}
    scan = scans.scan_of(with_module(vmod(map_window(board("Map", hex_grid())), *pieces, images=images)))
    (front, back), (only, _) = scan.counters["R1"], scan.counters["R2"]
    assert face_of(Piece(name="R1", side="a"), scan)[1:] == (front, False, False)
    assert face_of(Piece(name="R1/2", counter="R1", side="a", spent=True, reverse=True), scan)[1:] == (
        back,
        False,
        False,
    )
    assert face_of(Piece(name="R2", side="a", spent=True, reverse=True), scan)[1:] == (only, True, True)
    assert face_of(Piece(name="X1", side="b"), scan) is None


def test_only_the_players_are_shown_the_pictures():
    own, match = with_module(), started(open_to_spectators=True)
    scans.play_on(match, player("red"), own.pk)
    shown = {keys[0] for keys in scans.scan_of(own).counters.values()}
    for name, expected in (("red", shown), ("blue", shown), ("green", set())):
        assert keys_in(signed_in(name).post(f"/matches/{match.pk}/sketch/")) == expected
    url = scans.scan_of(own).counter_url(min(shown))
    assert [signed_in(name).get(url).status_code for name in ("blue", "green")] == [200, 404]


def test_a_mailed_picture_has_the_counters():
    own, match = with_module(), started()
    scans.play_on(match, player("red"), own.pk)
    letter = compose.compose(Notice.objects.filter(seat=match.seat("b")).latest("id"))
    images = [
        Image.open(io.BytesIO(each.content)).convert("RGB") for each in letter.attachments if each.name.endswith(".png")
    ]
    colours = [colour for image in images for colour in image.getcolors(1000)]
    assert sum(count for count, (r, g, b) in colours if b > 200 and max(r, g) < 45) > 1000


def test_a_hidden_enemy_never_gets_its_picture():
    match = started("sacred-oil", find_game("sacred-oil").scenarios(find_game("sacred-oil").components())[0].name)
    seen = {side: {each.name for each in window(match, side).briefing.scene.pieces if each.hex} for side in "ab"}
    assert seen["a"] - seen["b"]
    own = library.create(player("red"), match.rules, "Boxed")
    names = sorted(seen["a"] | seen["b"])
    pieces = [piece(name, f"{index}.png") for index, name in enumerate(names)]
    images = {f"{index}.png": square(RED, 20 + index) for index in range(len(names))} | {"I.png": picture()}
    scans.keep_scan(own, vmod(map_window(board("I", hex_grid())), *pieces, images=images))
    scans.play_on(match, player("red"), own.pk)
    named = {keys[0]: name for name, keys in scans.scan_of(own).counters.items()}
    assert (seen["a"] - seen["b"]) & set(named.values())
    blue, shown = signed_in("blue"), set()
    for hex in {each.hex for each in window(match, "a").briefing.scene.pieces if each.name not in seen["b"]} - {None}:
        shown |= keys_in(blue.post(f"/matches/{match.pk}/inspect/", {"hex": hex}))
    shown |= keys_in(blue.post(f"/matches/{match.pk}/sketch/"))
    assert shown
    assert {named[key] for key in shown} <= seen["b"]
