import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.kit.errors import Refused
from tests.mail import clients
from tests.mail.words import LANGUAGE, SAMPLES, VOCABULARY, reading, sample

KINDS = {"orders", "empty", "refused", "bounce", "auto-reply", "list"}
REPORT = "Turn 4. Write, for example:\n\nmove 9/99 via 0101 0102\n[1] attack 0101 with 9/99\npass\n"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def several(words, most):
    return st.lists(st.sampled_from(words), min_size=1, max_size=most).map(" ".join)


units = several(["1/11", "2/11", "a/3-8", "hq", "12/79gt", "r1"], 20)
hexes = several(["1738", "0101", "2026", "b1204"], 30)
actions = st.one_of(
    st.builds("move {} via {}".format, units, hexes),
    st.builds("attack 2038 with {} hasty".format, units),
    st.builds("attack 2038 with {} support {}".format, units, units),
)
orders = st.one_of(
    actions,
    st.builds("if attacked then {} else {}".format, actions, actions),
    st.sampled_from(["pass", "done", "next phase", "standing skipped go-on", "accept except 3 7"]),
)
styles = st.builds(
    clients.Style,
    *(st.sampled_from(list(each)) for each in (clients.TYPING, clients.QUOTING, clients.BODIES, clients.ENCODINGS)),
    st.integers(66, 78),
)


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(st.lists(orders, min_size=1, max_size=6), styles)
def test_a_script_survives_any_client(script, style):
    found = reading(clients.reply(script, REPORT, style))
    first = next((line for line in script if VOCABULARY.is_game_order(line)), "")
    held = [entry.doubt is not None for entry in found.entries]
    # Above other orders, "Done." may be a greeting.
    assert found.orders == script or (
        first in ("done", "pass") and held == [at == script.index(first) for at in range(len(script))]
    )


@seeded
@given(styles)
def test_a_quote_alone_is_never_an_order(style):
    assert reading(clients.reply([], REPORT, style)).kind == "empty"


@pytest.mark.slow
@seeded
@given(st.text())
def test_any_text_is_read_without_a_crash(text):
    assert reading(b"\n" + text.encode("utf-8", "replace")).kind in KINDS


@seeded
@given(several([*sorted(VOCABULARY.verbs), "1/11", "1738", "with", "via", "then", "until", "not", "#", ",", "\n"], 40))
def test_the_order_parser_reads_or_refuses_any_jumble(text):
    assert reading(text).kind in KINDS
    with contextlib.suppress(Refused):
        for _, statement in LANGUAGE.script(text):
            assert str(LANGUAGE.statement(str(statement))) == str(statement)


SPLINTERS = [b"\0", b"\xff", b"\r", b"\n\n", b"=", b"=?x?b?", b"*0*=", b"*=a'b'%", b'"', b"<", b"&#", b";", b"(", b"--"]


def damaged(raw, chance):
    for _ in range(chance.randint(1, 8)):
        at, length = chance.randrange(len(raw) + 1), chance.choice([0, 0, 1, 5, 80])
        raw = raw[:at] + chance.choice([*SPLINTERS, b"", raw[at // 2 : at], chance.randbytes(3)]) + raw[at + length :]
    return raw


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.glob("*.eml")))
def test_a_damaged_sample_is_read_without_a_crash(name):
    chance = random.Random(name)
    assert {reading(damaged(sample(name), chance)).kind for _ in range(40)} <= KINDS


HTML = b"Content-Type: text/html\n\n"
AWKWARD = {
    "open tags": HTML + b"<a " * 300_000,
    "open quotes": HTML + b'<a "' * 200_000,
    "open comments": HTML + b"<!--" * 300_000,
    "deep HTML": HTML + b"<div>" * 40_000 + b"</p>" * 40_000,
    "long number": HTML + b"&#" + b"9" * 100_000,
    "empty lines": b"\n" * 5_000_000,
    "long line": b"\nmove " + b"1/11 " * 150_000,
    "hexes": b"\nmove 1/11 via 0101\n" + b"0102\n" * 15_000,
    "fields": b"\n" + b"a: b:\n" * 15_000,
    "spaces": b"Content-Type: text/plain; format=flowed\n\n" + b"a \n" * 15_000,
    "parameters": b"Content-Type: text/plain" + b';"' * 500_000 + b"\n\npass",
    "comments": b"From: " + b"(" * 100_000 + b"\n\npass",
    "many parts": b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\npass\n" * 50_000,
    "deep mail": b"Content-Type: message/rfc822\n\n" * 50_000,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_mail_does_not_hang(name):
    assert reading(AWKWARD[name]).kind in KINDS
