"""A dishonest server holds the signing key, so each forgery here is hashed and signed again."""

import copy
import gzip
import json

import pytest
from ambush.game import Ambush
from cryptography.exceptions import InvalidTag
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from pbem.matches.recording import Setup
from pbem.matches.replay import replay
from pbem.matches.selfplay import RecordingScribe, play_recorded
from pbem.trust.checker import check
from pbem.trust.dice import Chain
from pbem.trust.exports import BadRecord, export, read_export
from pbem.trust.hashing import commitment, entry_hash
from pbem.trust.ledger import BadEntry
from pbem.trust.recorder import GameSecrets, Recorder
from pbem.trust.signing import public_key, receipt_line, sign, sign_order
from pbem.trust.vault import Vault, new_key

AMBUSH = find_game("ambush")
RECORDER = play_recorded(AMBUSH, "village", 0)[1].recorder
HONEST = json.loads(export(RECORDER.written, "full"))
ROLLED = next(n for n, entry in enumerate(HONEST["entries"]) if entry["open"].get("all", {}).get("rolls"))


def signed_again(change):
    record = copy.deepcopy(HONEST)
    change(record["entries"])
    head = None
    for n, entry in enumerate(record["entries"]):
        body, commits = entry["body"], {who: commitment(opening) for who, opening in entry["open"].items()}
        body |= {"n": n, "prev": head} | ({"commits": commits} if "commits" in body else {})
        body |= {"commit": commits[body["side"]]} if "commit" in body else {}
        head = entry_hash(body)
        entry["sig"] = sign(RECORDER.secrets.seed, receipt_line(RECORDER.ledger.game, n, head).encode())
    return read_export(json.dumps(record | {"head": head}).encode())


def opening(entries):
    return entries[ROLLED]["open"]["all"]


def test_signing_the_same_record_again_changes_nothing():
    assert replay(check(signed_again(lambda entries: None), [RECORDER.receipt])) == RECORDER.ledger.steps


def test_a_false_die_is_caught_though_the_server_signs_it():
    def load_the_die(entries):
        roll = opening(entries)["rolls"][0]
        roll["value"] = roll["value"] % 6 + 1

    with pytest.raises(BadRecord, match=f"entry {ROLLED} is bad: roll 0 for all shows"):
        check(signed_again(load_the_die))


def test_another_link_is_caught():
    with pytest.raises(BadRecord, match="not the next of that chain"):
        check(signed_again(lambda entries: opening(entries).update(link="0" * 64)))


@pytest.mark.parametrize(
    ("forge", "said"),
    [
        (lambda entries: opening(entries).update(rolls=[]), "other dice"),
        (lambda entries: opening(entries)["rolls"][0].update(why="the weather"), "other dice"),
        (lambda entries: opening(entries).update(report="[]"), "another report"),
        (lambda entries: entries.pop(ROLLED - 1), "no step was due"),
        (lambda entries: entries.insert(ROLLED, copy.deepcopy(entries[ROLLED - 1])), "took no orders"),
        (lambda entries: entries[-1]["body"].update(reason="Red won"), "another result"),
    ],
)
def test_what_only_replay_and_a_receipt_can_catch(forge, said):
    forged = signed_again(forge)
    with pytest.raises(BadRecord, match=said):
        replay(check(forged))
    with pytest.raises(BadRecord, match="two histories"):
        check(forged, [RECORDER.receipt])


@pytest.mark.parametrize("view", ["public", "a", "b"])
def test_a_view_opens_only_its_own(view):
    checked = check(read_export(gzip.compress(export(RECORDER.written, view))))
    assert {who for entry in checked.entries for who in entry.open} == {"all", view} - {"public"}
    with pytest.raises(BadRecord, match="only a full record"):
        replay(checked)


@given(st.data())
def test_any_edit_is_refused_cleanly(data):
    text = json.dumps(HONEST, separators=(",", ":"))
    at = data.draw(st.integers(0, len(text) - 1))
    character = data.draw(st.sampled_from('0f9"{[,:x').filter(lambda each: each != text[at]))
    with pytest.raises(BadRecord):
        check(read_export((text[:at] + character + text[at + 1 :]).encode()))


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"\x1f\x8bjunk", b'{"format":"pbem1","format":"pbem1"}', b"[" * 99_999]
)
def test_the_command_refuses_what_is_no_record(content, tmp_path):
    (tmp_path / "record").write_bytes(content)
    with pytest.raises(CommandError, match="not a pbem1 record"):
        call_command("verify", tmp_path / "record")


def test_a_signed_order_counts_once_and_an_unsigned_one_never():
    seed, chain = b"k" * 32, Chain.grow(b"c" * 32, 8)
    recorder = Recorder(GameSecrets.generate(8))
    recorder.start({})
    recorder.join("a", "", public_key(seed), chain.link(0).hex())
    recorder.join("b", "")
    signature = sign_order(seed, "a", "pass", recorder.ledger.head, chain.link(1).hex())
    for text, signed, said in [("pass", None, "must be signed"), ("resign", signature, "signature is wrong")]:
        with pytest.raises(BadEntry, match=said):
            recorder.order("a", text, signed)
    recorder.order("a", "pass", signature)
    with pytest.raises(BadEntry, match="earlier position"):
        recorder.order("a", "pass", signature)
    with pytest.raises(BadEntry, match="no link"):
        recorder.order("a", "pass", sign_order(seed, "a", "pass", recorder.ledger.head, chain.link(2).hex()))


def test_replay_takes_up_a_match_where_the_installed_revision_took_over(monkeypatch):
    dealer = RecordingScribe(0, Setup("ambush", 1, AMBUSH.shipped_pack.hash, "village", [], {}))

    def upgrade(table):
        if dealer.recorder.ledger.steps == 3:
            monkeypatch.setattr(Ambush, "revision", 2)
            monkeypatch.setattr(Ambush, "older_revisions", {1: "ambush 0.9"})
        return table

    play(Table.start(AMBUSH, "village"), 0, dealer=dealer, at_question=upgrade)
    with pytest.raises(BadRecord, match=r"^incomplete: 3 steps need revision 1 .* Revision 1 is in ambush 0.9"):
        replay(check(read_export(dealer.record())))


def test_a_sealed_value_opens_only_under_its_own_name():
    key = new_key()
    sealed = Vault(key, "game").encrypt("draft a", b"secret")
    assert Vault(key, "game").decrypt("draft a", sealed) == b"secret"
    for owner, name in [("game", "draft b"), ("another", "draft a")]:
        with pytest.raises(InvalidTag):
            Vault(key, owner).decrypt(name, sealed)
