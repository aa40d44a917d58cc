"""Declare the actions on a player's settings, addresses and tokens."""

from typing import Annotated

from django.shortcuts import get_object_or_404
from msgspec import Meta, structs

from games.kit.errors import Refused
from pbem.accounts import links
from pbem.accounts.models import Player
from pbem.accounts.time_zones import find_zone
from pbem.actions import Door, Outcome, PlayerAction
from pbem.lobby.link_mails import mail_link
from pbem.mailbox.delays import delay_warning
from pbem.matches import signals
from pbem.matches.models import Notice

MOST_IN_NAME = 60


class ChangeProfile(PlayerAction, tag="profile"):
    """Show or change your settings, such as the name that others see or the time zone of your deadlines."""

    mail_usage, mail_keeps_case = "profile [name NAME|zone ZONE]", True
    mail_pattern = "(?:name (?P<name>.+)|zone (?P<time_zone>.+))?"
    name: str | None = None
    email: Annotated[str | None, Meta(description="Where reports go: one of your addresses.")] = None
    time_zone: str | None = None
    text_only: bool | None = None
    no_pictures: bool | None = None
    confirm_orders: bool | None = None

    def do_through(self, door: Door, subject: Player, player: Player) -> Outcome:
        changes = {name: value for name, value in structs.asdict(self).items() if value is not None}
        if self.name is not None:
            name = changes["name"] = self.name.strip()
            # A name goes into mail headers, where a line break could add a header.
            if not (0 < len(name) <= MOST_IN_NAME and name.isprintable()):
                raise Refused(f"A name is one line of at most {MOST_IN_NAME} ordinary characters")
        if self.time_zone is not None:
            changes["time_zone"] = find_zone(self.time_zone)
        if self.email is not None:
            email = changes["email"] = self.email.strip().lower()
            if not player.addresses.filter(email=email).exists():
                raise Refused("Reports can go only to one of your addresses. Add that one first")
            links.require_proven(player, email)
        for field, value in changes.items():
            setattr(player, field, value)
        player.save(update_fields=changes)
        if self.time_zone is not None:
            signals.time_zone_changed.send(Player, player=player)
        if door == "mail":
            return Outcome(f"Your name is {player.name}, and your time zone is {player.time_zone}.")
        return Outcome(f"Reports now go to {player.email}." if self.email else "Your settings are saved.", player)


class AddAddress(PlayerAction, tag="add-address"):
    """Mail a link to an address. It becomes yours once the link is opened in a browser where you are signed in."""

    doors = ("web", "api")
    email: str

    def do(self, subject: Player, player: Player) -> str:
        delay, email = delay_warning(Notice.Priority.URGENT), mail_link(self.email, adds_to=player)
        where = f"is waiting to go to {email}. {delay}" if delay else f"is on its way to {email}."
        return f"Open the link that {where}"


class RemoveAddress(PlayerAction, tag="remove-address"):
    """Remove one of your addresses."""

    doors = ("web", "api")
    email: str

    def do(self, subject: Player, player: Player) -> str:
        address = get_object_or_404(player.addresses, email=self.email)
        if address.email == player.email:
            raise Refused("Your reports go to that address. Send them to another first")
        address.delete()
        return f"{self.email} is removed."


class RevokeToken(PlayerAction, tag="revoke-token"):
    """Revoke one of your API tokens."""

    doors = ("web", "api")
    id: Annotated[int, Meta(ge=0, lt=1 << 62)]

    def do(self, subject: Player, player: Player) -> str:
        get_object_or_404(player.api_tokens, pk=self.id).delete()
        return "The token is revoked."
