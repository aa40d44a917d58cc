"""Plays one side of a match: checks its record against the saved receipts, and signs its orders."""

import time
from typing import Any

from pbem.client.errors import ClientError
from pbem.client.folder import Folder, match_code
from pbem.client.key import Joined
from pbem.client.site import Site
from pbem.environment import write_private
from pbem.trust.checker import Checked, Receipt, check
from pbem.trust.exports import BadRecord, read_export
from pbem.trust.hashing import commitment
from pbem.trust.signing import receipt_line, sign_order

_PAUSE, _MOST_PAUSES = 0.5, 120


class Seat:
    def __init__(self, folder: Folder, code: str, side: str | None = None) -> None:
        self.folder, self.site, self.code = folder, Site(folder.login()), match_code(code)
        self.match = self._fetch_match(f"matches/{self.code}/" + (f"?side={side}" if side else ""))
        self.side: str = self.match["side"]
        if self.side not in ("a", "b"):
            raise ClientError("you do not play in that match")

    def _fetch_match(self, path: str) -> Any:
        """Fetch the match, waiting up to a minute for the referee to play any step that is due."""
        for _ in range(_MOST_PAUSES):
            match = self.site.call(path)
            if not match["working"]:
                break
            time.sleep(_PAUSE)
        return match

    def path(self, name: str) -> str:
        return f"matches/{self.code}/{name}/?side={self.side}"

    def audit(self) -> Checked:
        """Check the record and keep it. One that fails is kept beside the last sound one, as evidence."""
        content, kept = self.site.fetch(self.path("record")), self.folder.kept(self.code)
        try:
            checked = check(read_export(content), kept.receipts)
            if checked.view not in (self.side, "full"):
                raise BadRecord("it is not your side's view")
            self._check_join(checked, kept.joined)
        except BadRecord as error:
            evidence = self.folder.match_file(self.code, "disputed")
            write_private(evidence, content)
            raise BadRecord(f"the record is not sound: {error}. It is kept as {evidence}") from error
        write_private(self.folder.match_file(self.code, "record"), content)
        line = receipt_line(checked.ledger.game, checked.ledger.n, checked.hashes[-1])
        self.folder.save_receipt(self.code, f"{line} {checked.entries[-1].sig}")
        return checked

    def entries(self, checked: Checked, kind: str) -> list[dict[str, Any]]:
        """Return this side's own entries of one type."""
        return [
            each.body for each in checked.entries if (each.body["type"], each.body.get("side")) == (kind, self.side)
        ]

    def _check_join(self, checked: Checked, sent: Joined | None) -> None:
        logged = next(iter(self.entries(checked, "join")), {})
        if sent is None and logged.get("anchor") and self.folder.key_file.exists():
            # Joined elsewhere with this key: the anchor still vouches for the phrase that it came from.
            key = self.folder.key()
            if key.public == logged["key"]:
                sent = Joined(logged["phrase"], key.public, key.link(logged["phrase"], 0))
        for name in Joined.__struct_fields__ if sent else ():
            if logged.get(name) != getattr(sent, name):
                raise BadRecord(f"your {name} was not logged as you sent it")

    def send(self, text: str, question: int) -> Any:
        """Sign orders for the checked record, send them, and check that they went into it."""
        key, owed = self.folder.key(), self.site.call(self.path("key"))["link_owed"]
        ledger = self.audit().ledger
        party = ledger.parties.get(self.side)
        if party is None or party.key != key.public:
            raise ClientError(f'this match does not have your key. To give it, run "pbem client rekey {self.code}"')
        # Which link comes next is counted from the checked record: a host must not be able to ask for a later one.
        link = key.link(party.phrase, party.links_given + 1) if owed and ledger.may_link(self.side) else None
        signature = sign_order(key.seed, self.side, text, ledger.head or "", link)
        body = {"text": text, "question": question, "signature": signature._asdict()}
        sent = self.site.call(self.path("orders"), body, "POST")
        n = Receipt.read(sent["receipt"], ledger.game, ledger.key).n
        self.folder.save_receipt(self.code, sent["receipt"])
        if self.audit().entries[n].body.get("commit") != commitment({"salt": signature.salt, "text": text}):
            raise BadRecord(f"the receipt is for entry {n}, which does not hold your orders")
        return sent
