import json
from pathlib import Path

import pytest

from pbem.trust.checker import check
from pbem.trust.dice import Chain, die_value, earlier_link
from pbem.trust.exports import export, read_export
from pbem.trust.hashing import canonical, commitment
from pbem.trust.recorder import GameSecrets, Recorder
from pbem.trust.signing import order_message, sign_order

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text())
GAME = VECTORS["game"]


def test_canonical_bytes():
    vector = VECTORS["canonical"]
    assert canonical(vector["value"]).hex() == vector["J_hex"]
    assert commitment(vector["value"]) == vector["H_open"]


@pytest.mark.parametrize("value", [1.5, 2**53, {"é": 1}, "\ud800", {1: 2}])
def test_what_a_record_cannot_hold(value):
    with pytest.raises(ValueError, match=r"record|surrogates"):
        canonical([value])


def test_chain_links():
    links = VECTORS["chain_c0_to_c3"]
    chain = Chain.grow(bytes.fromhex(links[3]), 3)
    assert [chain.link(index).hex() for index in range(4)] == links


def test_a_long_chain_keeps_every_256th_link():
    chain = Chain.grow(b"s" * 32, 1000)
    assert len(chain.kept) == 4
    assert all(earlier_link(chain.link(index)) == chain.link(index - 1) for index in (1, 232, 233, 744, 745, 1000))
    with pytest.raises(IndexError):
        chain.link(1001)


def test_dice():
    dice = VECTORS["dice"]
    link, mix = bytes.fromhex(dice["link"]), bytes.fromhex(dice["mix"])
    assert [die_value(link, mix, r["i"], r["die"]) for r in dice["rolls"]] == [r["value"] for r in dice["rolls"]]


def write_again(recorder, entry, seeds):
    """Make the same entry from its inputs alone: no hash, die or signature is copied."""
    body, opened = entry["body"], entry["open"]
    recorder.clock = lambda: body["time"]
    if body["type"] == "start":
        recorder.start(body["setup"])
    elif body["type"] == "join":
        recorder.join(body["side"], body["phrase"], body["key"], body["anchor"])
    elif body["type"] == "order":
        salt, text = opened[body["side"]]["salt"], opened[body["side"]]["text"]
        recorder.entropy = lambda size: bytes.fromhex(salt)
        signature = body["sig"] and sign_order(seeds[0], body["side"], text, body["seen"], body["link"], salt)
        recorder.order(body["side"], text, signature)
    elif body["type"] == "step":
        dice = recorder.dice()
        for audience, opening in opened.items():
            for roll in opening["rolls"]:
                dice(audience, roll["die"], roll["why"])
        recorder.step(dice, {audience: opening["report"] for audience, opening in opened.items()})
    elif body["type"] == "rekey":
        seeds.pop(0)
        recorder.rekey(body["side"], body["key"])
    else:
        recorder.end(body["reason"])


def test_the_whole_game_is_reproduced():
    seeds = {name: bytes.fromhex(seed) for name, seed in GAME["ed25519_seeds"].items()}
    chains = {who: Chain.grow(bytes.fromhex(secret), 8) for who, secret in GAME["server_chain_secrets"].items()}
    recorder = Recorder(GameSecrets(seeds["server"], chains))
    player = [seeds["player a"], seeds["player a, second key"]]
    for entry in GAME["export_full"]["entries"]:
        write_again(recorder, entry, player)
        assert recorder.ledger.head == GAME["entry_hashes"][entry["body"]["n"]]
        if recorder.ledger.n == 6:
            assert recorder.receipt == GAME["entry_6_receipt"]
            assert recorder.ledger.mix().hex() == GAME["entry_6_mix"]
            assert json.loads(export(recorder.written, "b")) == GAME["export_b_after_entry_6"]
    assert order_message(recorder.written[3].body).hex() == GAME["entry_3_signed_bytes_hex"]
    assert json.loads(export(recorder.written, "full")) == GAME["export_full"]


@pytest.mark.parametrize("name", ["export_full", "export_b_after_entry_6"])
def test_the_exports_check(name):
    checked = check(read_export(json.dumps(GAME[name]).encode()), [GAME["entry_6_receipt"]])
    assert checked.hashes == GAME["entry_hashes"][: len(checked.hashes)]
