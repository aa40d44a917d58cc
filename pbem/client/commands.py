"""Defines the client's subcommands. Each yields the lines to print, and its docstring is its help."""

import codecs
import getpass
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from pbem.client.errors import ClientError
from pbem.client.folder import Folder, Login, default_folder, match_code
from pbem.client.key import Joined, Key
from pbem.client.seat import Seat
from pbem.client.site import Site
from pbem.environment import write_private

Lines = Iterator[str]
_MOST_BYTES = 1 << 20
_HEADING = re.compile(r"^# match (\w+), question ([0-9]{1,9})\s*$", re.MULTILINE)


def key(folder: Folder, args: Namespace) -> Lines:
    """Make your key, show it, or copy it to or from a backup."""
    if args.action in ("backup", "restore") and not args.file:
        raise ClientError(f'name the file: "pbem client key {args.action} FILE"')
    if args.action in ("new", "restore"):
        folder.save_key(Key() if args.action == "new" else Key.from_backup(_content(args.file)))
    own = folder.key()
    yield f"Your public key is {own.public}"
    if args.action in ("new", "backup") and args.file:
        write_private(Path(args.file), own.backup, replace=False)
        if Path(args.file).read_bytes() != own.backup:
            raise ClientError(f"{args.file} already exists, and is left as it is. Back the key up to another file")
        yield f"Its backup is {args.file}. Whoever has that file can sign orders as you."
    elif args.action == "new":
        yield 'Now back it up, with "pbem client key backup FILE".'


def login(folder: Folder, args: Namespace) -> Lines:
    """Name the site. It asks for a token from your account page, or reads one from standard input."""
    token = getpass.getpass("Token: ") if sys.stdin.isatty() else sys.stdin.readline()
    new = Login(args.url, token.strip())
    account = Site(new).call("account/")
    folder.save_login(new)
    yield f"You are {account['name']} <{account['email']}>."


def matches(folder: Folder, args: Namespace) -> Lines:
    """List your matches and invitations, and the open challenges."""
    site = Site(folder.login())
    found = site.all_pages("matches/?") + site.all_pages("challenges/?")
    yield from (f"{match['id']}  {_state(match):<14}  {match['title']}" for match in found)
    if not found:
        yield "You have no matches."


def _state(match: Any) -> str:
    own = next((seat for seat in match["seats"] if seat["side"] == match["side"]), None)
    if match["status"] == "inviting":
        return "open challenge" if own is None else "waiting" if own["joined"] else "invited"
    return "your move" if match["your_move"] else "waiting" if match["status"] == "running" else match["status"]


def new(folder: Folder, args: Namespace) -> Lines:
    """Start a match, and join it with your key."""
    terms = {"game": args.game, "scenario": args.scenario, "opponent": args.against, "options": args.option}
    yield from _join(folder, "matches/", terms | {"side": args.side or "either"}, args.phrase)


def join(folder: Folder, args: Namespace) -> Lines:
    """Accept an invitation or a challenge, with your key."""
    yield from _join(folder, f"matches/{match_code(args.match)}/join/", {}, args.phrase)


def _join(folder: Folder, path: str, terms: dict[str, Any], words: str) -> Lines:
    joined: Joined = folder.key().joining(words)
    match = Site(folder.login()).call(path, terms | msgspec.to_builtins(joined), "POST")
    yield from match.get("host_notes", [])
    if not next(seat["joined"] for seat in match["seats"] if seat["side"] == match["side"]):
        yield f"Once the host has joined, run: pbem client join {match['id']}"
        return
    folder.save_receipt(match["id"], match["receipt"], joined)
    seat = Seat(folder, match["id"], match["side"])
    seat.audit()
    yield f"You are side {seat.side} of match {seat.code}. The record holds your phrase, key and anchor unchanged."
    yield f"Compare this receipt with your opponent's, outside the site:\n{match['receipt']}"


def show(folder: Folder, args: Namespace) -> Lines:
    """Show the latest events, the pieces, and what you are asked."""
    seat = Seat(folder, args.match, args.side)
    match = seat.match
    yield f"{match['title']}: {match['result']['verdict'] if match['result'] else _state(match)}"
    yield from (
        f"{each['name']} runs out of time at {each['runs_out']}." for each in match["seats"] if each.get("runs_out")
    )
    if not match["question"]:
        return
    view = seat.site.call(seat.path("view"))
    events = seat.site.all_pages(f"{seat.path('events')}&after={max(view['question'] - args.steps, 0)}&")
    yield from (f"  {event['text']}" for event in events)
    yield f"\n{view['scene']['when']}. You are {view['sides'][seat.side]}."
    for piece in view["scene"]["pieces"]:
        words = [piece.get("hex") or piece.get("box"), piece.get("kind"), piece.get("values"), *piece.get("status", [])]
        yield f"  {view['sides'][piece['side']]} {piece['name']}: {', '.join(filter(None, words))}"
    if view["asked"]:
        yield f"\n{view['asked']['prompt']}"
        yield from (f"  {order['syntax']}" for order in view["asked"]["orders"])


def draft(folder: Folder, args: Namespace) -> Lines:
    """Print your saved draft or else the staff's, to edit and send."""
    seat = Seat(folder, args.match, args.side)
    earlier = seat.site.call(seat.path("earlier-drafts"))["drafts"]
    if args.earlier is None:
        drafted = seat.site.call(seat.path("draft"))
        drafted = drafted if drafted["text"].strip() else seat.site.call(seat.path("staff-draft"))
    elif 0 < args.earlier <= len(earlier):
        drafted = earlier[args.earlier - 1]
    else:
        raise ClientError(f"there is no such earlier draft: you have {len(earlier)}")
    yield f"# match {seat.code}, question {drafted['question']}"
    if earlier and args.earlier is None:
        print(f"Earlier drafts kept: {len(earlier)}. --earlier 1 prints the latest.", file=sys.stderr)
    yield from _HEADING.sub("", drafted["text"]).strip().splitlines()


def send(folder: Folder, args: Namespace) -> Lines:
    """Sign and send the orders in a file, and keep the receipt."""
    text, seat = _text(args.file), Seat(folder, args.match, args.side)
    heading = _HEADING.search(text)
    if heading and heading[1] != seat.code:
        raise ClientError(f"those orders were drafted for match {heading[1]}")
    if not re.search(r"^\s*[^#\s]", text, re.MULTILINE):
        raise ClientError('there are no orders to send. To give none, write "pass"')
    if args.preview:
        for each in seat.site.call(seat.path("preview"), {"text": text}, "POST")["foreseen"]:
            yield from (each["order"], *(f"    {note}" for note in each["notes"]))
        yield "These orders are legal. Nothing was sent."
        return
    sent = seat.send(text, int(heading[2]) if heading else seat.match["question"])
    yield from (f"  {line}" for line in sent["understood"])
    yield from (f"No longer among your orders: {line}" for line in sent.get("replaced", []))
    yield f"Signed, and in the record. Your receipt is kept:\n{sent['receipt']}"


def check(folder: Folder, args: Namespace) -> Lines:
    """Check a match's record against your receipts, and keep a copy."""
    receipts, seat = len(folder.kept(args.match).receipts), Seat(folder, args.match, args.side)
    checked = seat.audit()
    yield checked.summary(receipts)
    for entry in seat.entries(checked, "rekey"):
        yield f"Entry {entry['n']} changed your key to {entry['key'] or 'none'}. If you did not ask for that, say so."
    for entry in seat.entries(checked, "act"):
        yield f"Entry {entry['n']} is on the host's word, for your side: {entry['kind']}."
    yield f"It is kept as {folder.match_file(seat.code, 'record')}"


def rekey(folder: Folder, args: Namespace) -> Lines:
    """Give a match your present key, or none. Your opponent is told."""
    seat, wanted = Seat(folder, args.match, args.side), None if args.none else folder.key().public
    seat.site.call(seat.path("key"), {"key": wanted}, "PUT")
    if seat.audit().ledger.parties[seat.side].key != wanted:
        raise ClientError("the record does not hold the key that you sent")
    yield f"Your orders are now signed with {wanted}." if wanted else "Your orders are now receipted, and not signed."


def _content(name: str) -> bytes:
    with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise ClientError(f"{name} is over 1 MB")
    return content


def _text(name: str) -> str:
    """Return a file's text, as Notepad or PowerShell may have saved it."""
    content = _content(name)
    try:
        text = content.decode("utf-16" if content[:2] in (codecs.BOM_LE, codecs.BOM_BE) else "utf-8-sig")
    except UnicodeError as error:
        raise ClientError(f"{name} is not text in UTF-8") from error
    return re.sub("\r\n?", "\n", text)


def printable(text: str) -> str:
    """Replace control characters, so that an opponent's words cannot reach the terminal as commands."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--folder", type=Path, default=default_folder(), help="where the key and receipts are kept")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(command: Callable[[Folder, Namespace], Lines], *names: str) -> ArgumentParser:
        sub = subcommands.add_parser(command.__name__, help=command.__doc__, description=command.__doc__)
        sub.set_defaults(subcommand=command)
        for name in names:
            sub.add_argument(name)
        if "match" in names and command is not join:
            sub.add_argument("--side", choices=["a", "b"], help="where you play both")
        return sub

    keys = add(key)
    keys.add_argument("action", choices=["new", "show", "backup", "restore"])
    keys.add_argument("file", nargs="?", help="the backup")
    add(login, "url")
    add(matches)
    starting = add(new, "game", "scenario")
    starting.add_argument("--against", required=True, help="an address, staff, general, myself or anyone")
    starting.add_argument("--side", choices=["a", "b"], help="by default it is drawn by lot")
    starting.add_argument("--option", action="append", default=[], help="an optional rule")
    for joining in (starting, add(join, "match")):
        joining.add_argument("--phrase", default="", help="words of your own for the dice")
    add(show, "match").add_argument("--steps", type=int, default=2, help="how many steps' events to show")
    add(draft, "match").add_argument("--earlier", type=int, metavar="N", help="print an earlier draft; 1 is the latest")
    add(send, "match", "file").add_argument("--preview", action="store_true", help="check them, and send nothing")
    add(check, "match")
    add(rekey, "match").add_argument("--none", action="store_true", help="go on without a key")


def run(options: dict[str, Any]) -> Lines:
    lines: Lines = options["subcommand"](Folder(options["folder"]), Namespace(**options))
    return lines
