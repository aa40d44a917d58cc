"""Checks an export, with nothing but the file and any receipts that were kept."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from pbem.trust.dice import die_value, earlier_link
from pbem.trust.exports import SHOWN, BadRecord, Export
from pbem.trust.hashing import commitment
from pbem.trust.ledger import BadEntry, Ledger, require
from pbem.trust.shapes import Entry, StepOpening, TextOpening
from pbem.trust.signing import is_signed, receipt_line

RESTORED = "restored"
"""The reason with which a game ends when a restored backup lacks entries that had been released."""


@dataclass
class Checked:
    view: str
    ledger: Ledger = field(default_factory=Ledger)
    entries: list[Entry] = field(default_factory=list)
    hashes: list[str] = field(default_factory=list)
    rolls: int = 0
    signed_orders: int = 0
    receipted_orders: int = 0

    @property
    def declared_fork(self) -> bool:
        return self.entries[-1].body.get("reason") == RESTORED

    def summary(self, receipts: int = 0) -> str:
        """Say what the check has shown, and what it has not."""
        lines = [
            f"The record of game {self.ledger.game[:16]} is sound ({self.view} view): {len(self.entries)} entries, "
            f"{self.rolls} rolls, {self.signed_orders} signed orders and {self.receipted_orders} receipted.",
            f"It holds {'the receipt' if receipts == 1 else f'all {receipts} receipts'} that you gave."
            if receipts
            else "Only a receipt that you kept can show that it is the right game, unrewritten and uncut.",
        ]
        if self.declared_fork:
            lines.append("It ends in a declared fork: the host restored a backup that lacked some entries.")
        return "\n".join(lines)


def check(export: Export, receipts: Iterable[str] = ()) -> Checked:
    """Check every entry and receipt, and return the totals. Raise `BadRecord`, naming the first bad entry."""
    checked, links = Checked(export.view), dict[str, str]()
    for n, raw in enumerate(export.entries):
        try:
            _check_entry(checked, msgspec.convert(raw, Entry), links)
        except (BadEntry, ValueError, RecursionError) as error:
            raise BadRecord(f"entry {n} is bad: {error}") from error
    if export.head != checked.ledger.head:
        raise BadRecord(f"the head is not entry {checked.ledger.n}: the record has been cut or added to")
    if export.view == "full" and not checked.ledger.ended:
        raise BadRecord(f"entry {checked.ledger.n} is the last, but a full record must run to the game's end")
    for receipt in receipts:
        check_receipt(checked, receipt)
    return checked


def _check_entry(checked: Checked, entry: Entry, links: dict[str, str]) -> None:
    ledger, body = checked.ledger, entry.body
    this = ledger.append(body)
    line = receipt_line(ledger.game, ledger.n, this)
    require(is_signed(ledger.key, line.encode(), entry.sig), "the server's signature is wrong")
    commits = body.get("commits") or ({body["side"]: body["commit"]} if "commit" in body else {})
    due = {who for who in commits if who in SHOWN[checked.view]}
    require(set(entry.open) == due, f"it should open {', '.join(sorted(due)) or 'nothing'} in this view")
    links |= body.get("anchors", {})
    for who, opening in entry.open.items():
        require(commitment(opening) == commits[who], f"its opening for {who} is not the one committed to")
        if body["type"] == "step":
            checked.rolls += _check_dice(msgspec.convert(opening, StepOpening), who, links, ledger.mix())
        else:
            msgspec.convert(opening, TextOpening)
    if body["type"] == "order":
        checked.signed_orders += bool(body["sig"])
        checked.receipted_orders += not body["sig"]
    checked.entries.append(entry)
    checked.hashes.append(this)


def _check_dice(opening: StepOpening, audience: str, links: dict[str, str], mix: bytes) -> int:
    link = bytes.fromhex(opening.link)
    require(earlier_link(link).hex() == links[audience], f"its link for {audience} is not the next of that chain")
    links[audience] = opening.link
    for position, roll in enumerate(opening.rolls):
        true = die_value(link, mix, position, roll.die)
        require(roll.value == true, f"roll {position} for {audience} shows {roll.value}, but the die gives {true}")
    return len(opening.rolls)


class Receipt(NamedTuple):
    n: int
    entry: str

    @classmethod
    def read(cls, text: str, game: str, key: str) -> "Receipt":
        """Parse a receipt. Raise `BadRecord` unless that game's server signed it."""
        found = re.fullmatch(r"pbem1 (\S+) ([0-9]{1,12}) (\S+) (\S+)", " ".join(text.split()))
        if not found:
            raise BadRecord('a receipt has five words: "pbem1", the game, a number, a hash and a signature')
        receipt = cls(int(found[2]), found[3])
        if found[1] != game:
            raise BadRecord(f"the receipt for entry {receipt.n} belongs to another game")
        if not is_signed(key, receipt_line(game, *receipt).encode(errors="replace"), found[4]):
            raise BadRecord(f"the receipt for entry {receipt.n} was not signed by this game's server")
        return receipt


def check_receipt(checked: Checked, text: str) -> None:
    n, entry = Receipt.read(text, checked.ledger.game, checked.ledger.key)
    if checked.hashes[n : n + 1] != [entry]:
        fault = "is missing from the record" if n >= len(checked.hashes) else "differs from its receipt"
        cause = "the host has declared a fork, after restoring a backup" if checked.declared_fork else _TWO_HISTORIES
        raise BadRecord(f"entry {n} {fault}: {cause}")


_TWO_HISTORIES = "the record is older than the receipt, or the server has signed two histories"
