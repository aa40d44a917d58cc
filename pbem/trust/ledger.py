"""Follows a record's public state, and decides which entry may come next, for both the server and the checker."""

from typing import Any

import msgspec
from msgspec import Struct

from pbem.trust import shapes
from pbem.trust.dice import earlier_link
from pbem.trust.hashing import canonical, digest, entry_hash
from pbem.trust.signing import is_signed, order_message


class BadEntry(Exception):
    """Raised for an entry that the format does not allow at this point."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise BadEntry(complaint)


class Party(Struct):
    phrase: str
    key: str | None
    link: str | None
    """The latest link of the player's chain, or its anchor."""
    chained: bool
    latest: int
    """The position of this side's latest entry."""
    links_given: int = 0
    linked: bool = False
    """Whether it has given a link since the latest step."""


class Ledger(Struct):
    game: str = ""
    key: str = ""
    n: int = -1
    head: str | None = None
    time: int = 0
    steps: int = 0
    ended: bool = False
    parties: dict[str, Party] = {}
    recent: dict[str, int] = {}
    """The entries that a signed order may name as `seen`: those from the latest step on."""

    def mix(self) -> bytes:
        a, b = self.parties["a"], self.parties["b"]
        return digest("mix", canonical([self.game, a.phrase, b.phrase, a.link, b.link]))

    def may_link(self, side: str) -> bool:
        """Tell whether the side's next order must carry a link, if the rules await that order."""
        return self.parties[side].chained and not self.parties[side].linked

    def append(self, raw: dict[str, Any]) -> str:
        """Take the next entry's body and return its hash, or raise `BadEntry` and change nothing."""
        try:
            body = msgspec.convert(raw, shapes.AnyBody)
            this = entry_hash(raw)
        except ValueError as error:
            raise BadEntry(f"it is malformed: {error}") from error
        require(not self.ended, "it follows the end")
        require(body.n == self.n + 1, f"it is numbered {body.n}")
        require(body.prev == self.head, "it does not follow from the entry before it")
        require(body.n == 0 or body.time >= self.time, "its time runs backwards")
        require(isinstance(body, shapes.Start) == (body.n == 0), "entry 0, and no other, is the start")
        require(isinstance(body, shapes.End) or isinstance(body, shapes.Join) == (body.n in (1, 2)), _JOINS)
        match body:
            case shapes.Start():
                self.game, self.key = this, body.key
            case shapes.Join():
                self._join(body)
            case shapes.Order():
                self._order(body, raw)
            case shapes.Step():
                self.steps, self.recent = self.steps + 1, {}
                for party in self.parties.values():
                    party.linked = False
            case shapes.Rekey():
                party = self.parties[body.side]
                party.key, party.chained, party.latest = body.key, False, body.n
            case shapes.End():
                self.ended = True
        self.n, self.head, self.time = body.n, this, body.time
        if body.n >= 2:
            self.recent[this] = body.n
        return this

    def _join(self, body: shapes.Join) -> None:
        require(body.side not in self.parties, _JOINS)
        require(body.key or not body.anchor, "an anchor needs a key")
        self.parties[body.side] = Party(body.phrase, body.key, body.anchor, bool(body.anchor), body.n)

    def _order(self, body: shapes.Order, raw: dict[str, Any]) -> None:
        party = self.parties[body.side]
        if party.key is None:
            require(not (body.seen or body.link or body.sig), "it is signed, but the side has no key")
        else:
            require(body.sig, "the side has a key, so its orders must be signed")
            require(is_signed(party.key, order_message(raw), body.sig or ""), "the player's signature is wrong")
            require(self.recent.get(body.seen or "", -1) >= party.latest, "it was signed for an earlier position")
        if body.link:
            require(self.may_link(body.side), "no link of the player's chain is due")
            require(earlier_link(bytes.fromhex(body.link)).hex() == party.link, "its link is not the player's next")
            party.link, party.linked, party.links_given = body.link, True, party.links_given + 1
        party.latest = body.n


_JOINS = "entries 1 and 2, and no others, are the joins of the two sides"
