"""Mended lines that are worded quite unlike the lines that they mend."""

import pytest

from games.kit.errors import Fault
from pbem.mail.blame import blame
from pbem.mail.reader.corrections import corrected
from pbem.mail.reader.mending import mended
from pbem.mail.reader.sorting import Entry
from tests.mail.test_judging import A, B, C, D, known, read


@pytest.mark.parametrize(
    ("held", "reply", "lines"),
    [
        (f"{D}\n{C}\nencore une fois 2039\ndone", D, [D, C, D, "done"]),
        (f"{A}\n29/20G fonce\n{C}\ndone", D, [A, D, C, "done"]),
        (f"la 39G fonce, et les autres\n{A}\ndone", f"{B}\n{C}", [B, C, A, "done"]),
    ],
)
def test_a_mended_line_stands_where_the_held_one_stood(held, reply, lines):
    merged = mended(read(held).entries, read(reply).entries, known("fifth-corps"), answers_hold=True)
    assert [entry.text for entry in merged] == lines


def test_a_new_version_of_a_waiting_line_replaces_it():
    held, reply = read(f"la 39G fonce\n{C}\n{D}").entries, read(f"{B}\n{D} hasty").entries
    merged = mended(held, reply, known("fifth-corps"), answers_hold=True, waiting=[D])
    assert [entry.text for entry in merged] == [B, C, f"{D} hasty"]


def test_a_fault_that_names_the_unit_of_an_earlier_wrong_line_waits_for_it():
    entries = [Entry(text) for text in ("attach 20/8ga at 0101", B, C, "done")]
    reasons = ["no entry hex", "20/8GA would be lost", "it has moved", "units would be lost"]
    faults = [Fault(at + 1, entries[at].text, reason) for at, reason in enumerate(reasons)]
    blamed = blame(entries, faults, known("fifth-corps"))
    assert (blamed.faults, blamed.waiting) == (faults[::2], faults[1::2])


def after(held, reply, refused=()):
    """Return the lines that stand once a reply has answered a held mail. A doubt has "?" before it, and a guess "~"."""
    vocabulary, found = known("fifth-corps"), read(reply)
    entries = read(held).entries
    entries = [Entry(e.text, Fault(1, e.text, "no"), e.typed) if e.text in refused else e for e in entries]
    entries, new, _ = corrected(entries, found.entries, found.skipped, vocabulary)
    merged = mended(entries, new, vocabulary, answers_hold=True) if new else entries
    return merged and ["? " * bool(each.doubt) + "~ " * bool(each.guess) + each.text for each in merged]


OTHER, PREPARED, HASTY = "move 67/20g to 2138", f"{D} prepared", f"{D} hasty"
SENTENCE = "29/20G moves to 2038 and makes a prepared attack on 2039."


@pytest.mark.parametrize(
    ("reply", "lines"),
    [
        ("OK, make it a hasty attack on 2039 by 29/20G.", [A, HASTY, OTHER, "done"]),
        ("Make it hasty, then.", [A, HASTY, OTHER, "done"]),
        ("29/20G moves to 2038 and makes a hasty attack on 2039. Done.", [A, HASTY, OTHER, "done"]),
        ("Sorry, it just attacks 2040.", [A, "attack 2040 with 29/20g", OTHER, "done"]),
        ("Forget the 29/20G attack.", [A, OTHER, "done"]),
        ("242/20G attacks 2039 instead.", [A, "attack 2039 with 242/20g", OTHER, "done"]),
        ("242/20G attacks 2039.", [A, f"? {PREPARED}", OTHER, "attack 2039 with 242/20g", "done"]),
        (f"{HASTY}\nAnd I meant 67/20G moves to 2238.", [A, HASTY, "move 67/20g to 2238", "done"]),
        (f"{HASTY}\nThen 67/20G moves to 2238.", [A, HASTY, OTHER, "move 67/20g to 2238", "done"]),
        ("flip 29/20G", [A, "~ flip 29/20g", OTHER, "done"]),
    ],
)
def test_a_correction_takes_the_place_of_the_line_that_it_is_about(reply, lines):
    assert after(f"{SENTENCE}\n{OTHER}\ndone", reply, refused=[PREPARED]) == lines


def test_a_line_never_takes_the_place_of_another_units():
    assert after(f"29/20G sashays to 2039\n{OTHER}\n{C}", D, refused=[OTHER]) == [D, f"? {OTHER}", C]


def test_a_change_that_leaves_a_unit_without_its_order_is_shown_first():
    held = "move 29/20G 67/20G to 2138\nla 39G fonce\nflip 242/20G"
    assert after(held, f"{B}\n{A}") == [f"~ {A}", B, "flip 242/20g"]
