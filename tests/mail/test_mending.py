"""Mended lines that are worded quite unlike the lines that they mend."""

import pytest

from games.kit.errors import Fault
from pbem.mail.blame import blame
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
