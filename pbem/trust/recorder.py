"""Writes a game's entries, signs them and rolls its dice."""

import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from pbem.trust.dice import CHAIN_LENGTH, Chain, die_value
from pbem.trust.hashing import commitment
from pbem.trust.ledger import Ledger
from pbem.trust.shapes import AUDIENCES, Entry
from pbem.trust.signing import Signature, public_key, receipt_line, sign

Entropy = Callable[[int], bytes]


class GameSecrets(Struct):
    seed: bytes
    chains: dict[str, Chain]

    @classmethod
    def generate(cls, length: int = CHAIN_LENGTH, entropy: Entropy = secrets.token_bytes) -> "GameSecrets":
        return cls(entropy(32), {audience: Chain.grow(entropy(32), length) for audience in AUDIENCES})


class StepDice:
    """Rolls the dice of one step. They depend on the record alone, so a retry rolls the same."""

    def __init__(self, links: Mapping[str, bytes], mix: bytes) -> None:
        self.links, self.mix = links, mix
        self.rolls: dict[str, list[dict[str, Any]]] = {audience: [] for audience in AUDIENCES}

    def __call__(self, audience: str, faces: int, why: str) -> int:
        value = die_value(self.links[audience], self.mix, len(self.rolls[audience]), faces)
        self.rolls[audience].append({"die": faces, "value": value, "why": why})
        return value


class Recorder:
    """Appends signed entries to `written`, for the caller to store."""

    def __init__(
        self,
        game_secrets: GameSecrets,
        ledger: Ledger | None = None,
        clock: Callable[[], float] = time.time,
        entropy: Entropy = secrets.token_bytes,
    ) -> None:
        self.secrets, self.ledger, self.clock, self.entropy = game_secrets, ledger or Ledger(), clock, entropy
        self.written: list[Entry] = []
        self.receipt = ""

    def _write(self, kind: str, fields: dict[str, Any], openings: dict[str, dict[str, Any]] | None = None) -> Entry:
        ledger = self.ledger
        body = {"n": ledger.n + 1, "prev": ledger.head, "time": max(ledger.time, int(self.clock())), "type": kind}
        body |= fields
        this = ledger.append(body)
        line = receipt_line(ledger.game, ledger.n, this)
        entry = Entry(body, sign(self.secrets.seed, line.encode()), openings or {})
        self.written.append(entry)
        self.receipt = f"{line} {entry.sig}"
        return entry

    def start(self, setup: dict[str, Any]) -> Entry:
        anchors = {audience: chain.link(0).hex() for audience, chain in self.secrets.chains.items()}
        return self._write("start", {"key": public_key(self.secrets.seed), "setup": setup, "anchors": anchors})

    def join(self, side: str, phrase: str, key: str | None = None, anchor: str | None = None) -> Entry:
        return self._write("join", {"side": side, "phrase": phrase, "key": key, "anchor": anchor})

    def order(self, side: str, text: str, signature: Signature | None = None) -> Entry:
        salt, seen, link, sig = signature or (self.entropy(32).hex(), None, None, None)
        opening = {"salt": salt, "text": text}
        fields = {"side": side, "commit": commitment(opening), "seen": seen, "link": link, "sig": sig}
        return self._write("order", fields, {side: opening})

    def act(self, kind: str, side: str, text: str) -> Entry:
        opening = {"salt": self.entropy(32).hex(), "text": text}
        return self._write("act", {"kind": kind, "side": side, "commit": commitment(opening)}, {side: opening})

    def rekey(self, side: str, key: str | None) -> Entry:
        return self._write("rekey", {"side": side, "key": key})

    def end(self, reason: str) -> Entry:
        return self._write("end", {"reason": reason})

    @property
    def exhausted(self) -> bool:
        return self.ledger.steps >= self.secrets.chains["all"].length

    def dice(self) -> StepDice:
        """Return the dice for the next step."""
        links = {audience: chain.link(self.ledger.steps + 1) for audience, chain in self.secrets.chains.items()}
        return StepDice(links, self.ledger.mix())

    def step(self, dice: StepDice, reports: Mapping[str, str]) -> Entry:
        openings: dict[str, dict[str, Any]] = {
            audience: {"link": dice.links[audience].hex(), "report": reports[audience], "rolls": dice.rolls[audience]}
            for audience in AUDIENCES
        }
        commits = {audience: commitment(opening) for audience, opening in openings.items()}
        return self._write("step", {"commits": commits}, openings)
