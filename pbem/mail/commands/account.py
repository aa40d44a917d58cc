"""Defines the commands about a player's own mail: how it looks, whether it comes, and who may send it."""

import re

from pbem.mail import senders
from pbem.mail.commands.base import Request, command
from pbem.mail.wire import openpgp
from pbem.mailbox.models import Correspondent

_CHOICES = {
    "text-only": ("text_only", True, "Mail has only plain text.", "Mail has HTML as well as plain text."),
    "pictures": ("no_pictures", False, "Reports have a map.", 'Reports have no map, unless you write "map".'),
    "confirm": ("confirm_orders", True, 'Orders are previewed, and wait for "confirm".', "Orders are sent at once."),
}
_ADDRESS = r"<?([^\s<>@]+@[\w.-]*\w)>?"


@command(
    "set",
    # Mail programs turn an address into a link, and write that after it.
    rf"(?:{'|'.join(_CHOICES)}) (?:on|off)|address {_ADDRESS}(?: ?[<(\[]\S+)?",
    usage=f"set {'|'.join(_CHOICES)} on|off, or set address ADDRESS",
    needs="player",
)
def set_(request: Request) -> None:
    """Choose plain text, mail without pictures, a preview of every submission, or where your reports go."""
    name, _, value = request.words.partition(" ")
    if address := re.match(_ADDRESS, value):
        request.tell(senders.move_reports(request.player, address[1]))
        return
    field, when_on, said_on, said_off = _CHOICES[name]
    setattr(request.player, field, when_on == (value == "on"))
    request.player.save(update_fields=[field])
    request.acknowledge(said_on if value == "on" else said_off)


@command("move-reports", "[a-z2-7]{10}", usage="move-reports CODE", needs="address")
def move_reports(request: Request) -> None:
    """Confirm a new address for your reports. The code goes there when you write "set address"."""
    request.tell(senders.prove_and_move(request.player, request.words))


@command("unsubscribe", needs="player")
def unsubscribe(request: Request) -> None:
    """Stop all invitations and reports. Your matches and their clocks go on."""
    Correspondent.objects.update_or_create(player=request.player, defaults={"unsubscribed": True})
    request.tell('You get no more invitations or reports. Any matches and clocks go on. To undo it, reply "subscribe".')


@command("subscribe", needs="player")
def subscribe(request: Request) -> None:
    """Get invitations and reports again."""
    Correspondent.objects.update_or_create(player=request.player, defaults={"unsubscribed": False})
    request.tell('You get invitations and reports again. For the latest, write "resend".')


@command("approve", "[a-z2-7]{10}", usage="approve CODE", needs="player")
def approve(request: Request) -> None:
    """Let another address of yours send orders. The code comes by mail when that address first tries."""
    address = senders.approve(request.player, request.words)
    request.tell(f'{address} is now one of your addresses. To get your reports there, write "set address {address}".')


@command("pgp", "on|off", usage="pgp on|off", needs="player")
def pgp(request: Request) -> None:
    """Count only mail signed with your OpenPGP key. Attach the public key to "pgp on", and sign that mail."""
    key, words = "", "Your OpenPGP key is removed, and unsigned mail counts again."
    if request.words == "on":
        key, fingerprint = openpgp.public_key(request.raw)
        openpgp.signed_part(request.raw, key)  # so that nobody locks themselves out
        words = f"From now on only mail signed with the key {fingerprint} counts."
    Correspondent.objects.update_or_create(player=request.player, defaults={"public_key": key})
    request.tell(words)
