"""Show and change a player's own settings, addresses and tokens."""

from datetime import datetime
from typing import Annotated

import msgspec
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, Struct, UnsetType

from games.kit.errors import Refused
from pbem.accounts import links
from pbem.accounts.models import Player
from pbem.accounts.profile import ProfileForm
from pbem.api.base import Body, Endpoint, Page, Paging, operation
from pbem.lobby.link_mails import mail_link


class OwnAddress(Struct):
    id: int
    email: str
    bouncing: bool


class Profile(Struct):
    name: str
    email: Annotated[str, Meta(description="Where reports go.")]
    time_zone: str
    text_only: bool
    no_pictures: bool
    confirm_orders: bool
    addresses: list[OwnAddress]


class ProfileChange(Body):
    name: str | UnsetType = UNSET
    email: Annotated[str, Meta(description="One of your addresses.")] | UnsetType = UNSET
    time_zone: str | UnsetType = UNSET
    text_only: bool | UnsetType = UNSET
    no_pictures: bool | UnsetType = UNSET
    confirm_orders: bool | UnsetType = UNSET


class NewAddress(Body):
    email: str


class TokenSummary(Struct):
    id: int
    name: str
    created: datetime
    used: datetime | None


def _profile(player: Player) -> Profile:
    addresses = [OwnAddress(row.pk, row.email, bool(row.bouncing_since)) for row in player.addresses.order_by("email")]
    return Profile(email=player.email, addresses=addresses, **model_to_dict(player, ProfileForm.Meta.fields))


class Account(Endpoint):
    @operation()
    def get(self) -> Profile:
        """Get your settings and addresses."""
        return _profile(self.player)

    @operation()
    def patch(self, body: ProfileChange) -> Profile:
        """Change the settings that are given."""
        player, changes = Player.objects.get(pk=self.player.pk), msgspec.to_builtins(body)
        player.email = changes.pop("email", player.email).strip().lower()
        if not player.addresses.filter(email=player.email).exists():
            raise Refused("Reports can go only to one of your addresses. Add that one first")
        links.require_proven(player, player.email)
        form = ProfileForm(model_to_dict(player, ProfileForm.Meta.fields) | changes, instance=player)
        if not form.is_valid():
            raise Refused(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items())[:400])
        return _profile(form.save())


class Addresses(Endpoint):
    @operation(202)
    def post(self, body: NewAddress) -> None:
        """Mail a link to an address. It becomes yours once the link is opened in a browser where you are signed in."""
        mail_link(body.email, adds_to=self.player)


class Address(Endpoint):
    @operation()
    def delete(self, id: int) -> None:
        """Remove an address."""
        address = get_object_or_404(self.player.addresses, pk=id)
        if address.email == self.player.email:
            raise Refused("Your reports go to that address. Send them to another first")
        address.delete()


class Tokens(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[TokenSummary]:
        """List your tokens. Only the account page makes new ones, so that a stolen token cannot make more."""
        rows = self.player.api_tokens.all()
        return self.page(rows, query, lambda row: TokenSummary(row.pk, row.name, row.created, row.used))


class Token(Endpoint):
    @operation()
    def delete(self, id: int) -> None:
        """Revoke a token."""
        get_object_or_404(self.player.api_tokens, pk=id).delete()
