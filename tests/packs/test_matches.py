"""Matches on a player's own pack: what is shown before joining, corrections, and replay."""

import io

import pytest
from django.core.management import CommandError, call_command

from games.kit.errors import Refused
from games.kit.events import PackCorrected
from games.kit.pack_io.uploads import pack_at
from pbem.matches import compose, referee
from pbem.matches.models import Notice, StoredPack
from pbem.matches.store import Store
from pbem.packs import corrections, library, uploads
from tests.matches.playing import invited, play_out, player, send, started, window
from tests.packs.making import AMBUSH, FILES, NAMED_MILL, edited, own_pack, pack_with

pytestmark = pytest.mark.django_db

MILL = pack_with(NAMED_MILL)
MOVED = edited("units.csv", "B2,b,0805", "B2,b,0806")


def last_letter(match, side):
    return compose.compose(Notice.objects.filter(seat=match.seat(side)).latest("id"))


def test_both_invitations_list_the_differences():
    match = invited(pack=pack_with(MOVED))
    for side in "ab":
        assert "units.csv, B2, hex: 0805 → 0806" in last_letter(match, side).text


def test_a_long_list_of_differences_comes_whole_in_a_mail_of_its_own():
    invited(pack=pack_with(edited("hexes.csv", "clear,,,", "clear,,Heath,")))
    (whole,) = compose.compose(Notice.objects.get(seat=None, player=player("blue"))).attachments
    assert whole.content.count(b"Heath") == FILES["hexes.csv"].count(b"clear,,,") > 40


def test_a_match_keeps_its_pack_when_the_owner_changes_or_deletes_it():
    own = own_pack(files=MOVED)
    match = started(pack=library.pack_for(player("red"), own.pk))
    uploads.take(own, NAMED_MILL)
    unused = own.stored_id
    library.delete(own)
    assert window(match, "a").board.label("0101") == "0101"
    assert StoredPack.objects.filter(hash=match.pack_id).exists()
    assert not StoredPack.objects.filter(hash=unused).exists()


def test_a_correction_needs_both_sides_is_in_the_record_and_replays(tmp_path):
    match = started(pack=pack_with(MOVED))
    corrected = pack_with(MOVED | NAMED_MILL)
    send(match, "a", "lay 0801")
    send(match, "a", line := corrections.propose(match.seat("a"), corrected))
    told = last_letter(match, "b").text
    assert line in " ".join(told.split())
    assert "hexes.csv, 0101, name: (empty) → Mill" in told
    assert match.pack_id != corrected.hash

    send(match, "b", line)
    assert match.pack_id == corrected.hash
    assert window(match, "a").board.label("0101") == "0101 (Mill)"
    assert [each.event for each in window(match, "all").events()] == [PackCorrected(corrected.hash)]
    assert [seat.your_move for seat in match.seats.all()] == [False, True]

    for each in last_letter(play_out(match), "b").attachments:
        (tmp_path / each.name).write_bytes(each.content)
    packs = [f"--pack={path}" for path in tmp_path.glob("pack-*.zip")]
    verify, out = ["verify", str(tmp_path / "record.json.gz"), "--replay"], io.StringIO()
    call_command(*verify, *packs, stdout=out)
    assert f"all {match.steps} steps" in out.getvalue()
    for alone in packs:
        with pytest.raises(CommandError, match="incomplete: the match was played on the pack"):
            call_command(*verify, alone, stdout=out)


def test_a_matchs_pack_keeps_its_hash_when_the_shipped_one_has_grown(tmp_path, monkeypatch):
    name, content = library.match_pack_zip(AMBUSH, started(pack=MILL).pack_id)
    (tmp_path / name).write_bytes(content)
    grown = pack_with({"labels.csv": b"text,hex\nThe Heath,0303"})
    monkeypatch.setattr(AMBUSH, "shipped_pack", grown)
    assert pack_at(AMBUSH, tmp_path / name).hash == MILL.hash


def test_knowing_the_hash_of_anothers_pack_is_not_enough():
    started(names=("green", "black"), pack=MILL)
    with pytest.raises(Refused, match="has been proposed"):
        send(started(), "a", corrections.consent(MILL))


@pytest.mark.parametrize(
    ("names", "pack", "reason"),
    [
        (("red", "blue"), pack_with(edited("units.csv", "B2,", "B3,")), "cannot take out a row"),
        (("red", "blue"), AMBUSH.shipped_pack, "that pack already"),
        (("red", "staff"), MILL, "staff agrees to no correction"),
    ],
)
def test_corrections_that_cannot_be_proposed(names, pack, reason):
    with pytest.raises(Refused, match=reason):
        corrections.propose(started(names=names).seat("a"), pack)


def test_the_host_hands_in_files_for_players_who_have_only_mail(tmp_path):
    match = started(pack=pack_with(MOVED))
    (tmp_path / "hexes.csv").write_bytes(NAMED_MILL["hexes.csv"])
    call_command("pack", "propose", match.pk, str(tmp_path), stdout=io.StringIO())
    line = corrections.consent(pack_with(MOVED | NAMED_MILL))
    for side in "ab":
        assert line in " ".join(last_letter(match, side).text.split())
        send(match, side, line)
    assert Store(match).pack.hash.startswith(line.split()[1])


def test_a_finished_match_takes_no_correction():
    match = started()
    referee.end(match, "called off", decided=False)
    with pytest.raises(Refused, match="is over"):
        corrections.propose(match.seat("a"), MILL)
