"""A site with matches of every game in every state: how it is filled, and how a later release plays on in it."""

import gzip
import hashlib
import json
from itertools import takewhile
from pathlib import Path
from unittest import mock

import msgspec
import pytest
from django.test import Client

from games.kit.catalogue import find_game
from games.kit.pack_io.export import export_files
from games.kit.questions import Action, Interrupt
from pbem.accounts.tokens import new_token
from pbem.matches import jobs, referee
from pbem.matches.models import Match, Notice
from pbem.matches.replay import replay, setup_of
from pbem.matches.store import Store
from pbem.packs import library, uploads
from pbem.trust.checker import check
from pbem.trust.exports import BadRecord, read_export
from tests.clubs.founding import club_of, running
from tests.mail.correspondence import opened, post, reply, sent, status_of
from tests.matches.playing import play_out, player, send, started, window
from tests.packs.test_counters import DUEL, with_attack
from tests.release.interface import GAMES

SIMULTANEOUS = {"sacred-oil": "hormuz"}
"""Where a game's shortest scenario has no sealed orders, one that has."""
AT_THE_TABLE = {
    "mid-phase": ["deck events of 1-20\ndeal 3\nseal reserve 3/11 is in 1536\nroll d10 secretly for weather"],
    "interrupt": ["roll 2d6 for an attack\nask any defensive fire?\ndone"],
    "sealed": ["plot 1/11 goes north\ndone"],
    "finished": ["roll 2d6+1 for an attack\nresult won by 3", "agree"],
}


def _awaited(match):
    return [seat.side for seat in match.seats.all() if seat.your_move]


def _play_until(match, wanted):
    while not wanted([window(match, side).question for side in _awaited(match)]):
        assert not match.finished, f"{match.title} never came to that state"
        side = _awaited(match)[0]
        send(match, side, *takewhile(lambda line: line != "next phase", window(match, side).staff_draft()))


def _mid_phase(match):
    while True:
        _play_until(match, lambda asked: any(isinstance(each, Action) for each in asked))
        side = _awaited(match)[0]
        drafted = [line for line in window(match, side).staff_draft() if not line.startswith(("#", "standing "))]
        phase = _phase(match, side)
        send(match, side, drafted[0] if len(drafted) > 2 else "accept")
        if len(drafted) > 2 and phase == _phase(match, side):
            return


def _phase(match, side):
    seen = window(match, side)
    return isinstance(seen.question, Action) and seen.question.phase(seen.view)


def _interrupt(match):
    for side in "ab":
        send(match, side, "standing all ask")
    _play_until(
        match,
        lambda asked: any(isinstance(each, Interrupt) for each in asked) and not Store(match).table().on_checkpoint,
    )


def _sealed(match):
    """Fifth Corps never asks both sides at once, so there the sealed orders still await their step."""
    _play_until(match, lambda asked: len(asked) == 2 or match.game == "fifth-corps")
    referee.submit(match.seat(_awaited(match)[0]), "accept", door="web")


STATES = {"finished": play_out, "mid-phase": _mid_phase, "interrupt": _interrupt, "sealed": _sealed}


def _match(name, state):
    game = find_game(name)
    scenario = (state == "sealed" and SIMULTANEOUS.get(name)) or game.scenarios(game.components())[0].name
    match = started(name, scenario, clock={"kind": "fixed", "hours": 72} if state == "mid-phase" else None)
    if name != "open-table":
        STATES[state](match)
    for script in AT_THE_TABLE[state] if name == "open-table" else ():
        send(match, _awaited(match)[0], script)
    match.refresh_from_db()
    return match


def _custom_pack(folder):
    game = find_game("fifth-corps")
    own = library.create(player("red"), game, "Boxed")
    uploads.take(own, DUEL | with_attack(17))
    pack = library.pack_for(player("red"), own.pk)
    for name, content in export_files(game, pack, only_changed=True).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return pack


@mock.patch("pbem.matches.window.causes_first", lambda events: range(len(events)))
def _history(match):
    """A digest of what each side was told and rolled, in the order stored, and of the pieces that it saw."""
    told = []
    for seen in (window(match, side) for side in "ab"):
        assert all(each.event.text() for each in seen.events())
        pieces = [(piece.name, piece.hex) for piece in seen.scene_after(match.steps).pieces]
        told += [[each.event for each in seen.events()], seen.rolls(), pieces]
    return hashlib.sha256(msgspec.json.encode(told)).hexdigest()


def fill(folder):
    """Writes records, scripts, a pack and a report into the folder, and gives what `play_on` must find."""
    pack = _custom_pack(folder / "pack")
    matches = {"custom-pack": started("fifth-corps", "duel", pack=pack, door="mail")}
    (report,) = (mail for mail in sent() if status_of(mail) == "your-move")
    (folder / "report.eml").write_bytes(report.as_bytes())
    ladder = running("ladder", ["red", "blue"], club_of("red", "blue"), game="open-table", scenario="any-game")
    # The last of all leaves a step due, which any later sweep would take.
    order = [(name, state) for state in STATES for name in reversed(GAMES)]
    matches |= {f"{name}-{state}": _match(name, state) for name, state in order}
    for each in ("records", "scripts"):
        (folder / each).mkdir()
    for title, match in matches.items():
        if match.finished:
            (folder / "records" / f"{title}.json.gz").write_bytes(window(match, "a").gzipped_export())
        for side in _awaited(match)[:1] if not match.due_since else ():
            (folder / "scripts" / f"{title}.txt").write_text("\n".join(window(match, side).staff_draft()) + "\n")
    return {
        "pack": pack.hash,
        "token": new_token(player("blue"), "a bot"),
        "club": ladder.club_id,
        "matches": {title: [match.id, match.receipt, _history(match)] for title, match in matches.items()},
    }


def play_on(folder):
    """Gives the number of steps that each match's record replays."""
    folder = Path(folder)
    site = json.loads((folder / "site.json").read_text())
    matches = {title: Match.objects.get(pk=code) for title, (code, *_) in site["matches"].items()}
    assert {title: [each.id, each.receipt, _history(each)] for title, each in matches.items()} == site["matches"]
    _use_the_doors(site, matches)
    before = matches["custom-pack"].steps
    post(reply(opened((folder / "report.eml").read_bytes()), "attack 2619 with 576/20G"))
    assert Match.objects.get(pk=matches["custom-pack"].pk).steps > before
    assert not Notice.objects.exclude(error="").exists()
    return {
        title: _finish(match, folder / "scripts" / f"{title}.txt", site["matches"][title][1])
        for title, match in matches.items()
    }


def _use_the_doors(site, matches):
    client = Client(HTTP_HOST="localhost")
    for match in matches.values():
        answer = client.get(f"/api/v1/matches/{match.id}/", HTTP_AUTHORIZATION=f"Bearer {site['token']}")
        assert answer.json()["receipt"] == match.receipt
    client.force_login(player("red"))
    for path in ("/", f"/clubs/{site['club']}/", *(f"/matches/{match.id}/" for match in matches.values())):
        assert client.get(path).status_code == 200, path
    jobs.settle()


def _rolls(match, last_step):
    """The dice that each side saw in play. The end of a match opens the others too."""
    seen = {side: window(match, side).rolls(to=last_step) for side in "ab"}
    return {side: [roll for roll in rolls if roll.audience in ("all", side)] for side, rolls in seen.items()}


def _finish(match, script, receipt):
    """The stored script, then a draft, then a resignation; the whole must replay, and hold the stored receipt."""
    stored = match.steps
    rolled = _rolls(match, stored)
    match.refresh_from_db()
    if not match.finished:
        if match.steps == stored:
            send(match, _awaited(match)[0], script.read_text())
        assert match.steps > stored
        for side in _awaited(match)[:1]:
            send(match, side, "accept")
    if not match.finished:
        send(match, "b", "resign")
    assert _rolls(match, stored) == rolled
    checked = check(read_export(gzip.decompress(window(match, "a").gzipped_export())), [receipt])
    if setup_of(checked).revision == match.rules.revision:
        return replay(checked, [Store(match).pack])
    # Every step since the upgrade is replayed, or the error would name that step.
    with pytest.raises(BadRecord, match=f"^incomplete: {stored} steps need revision .* is in pbem "):
        replay(checked, [Store(match).pack])
    return checked.ledger.steps
