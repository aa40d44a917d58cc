"""Show and change a player's own settings, addresses and tokens."""

from datetime import datetime
from typing import Annotated

from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from pbem.accounts.models import Player
from pbem.actions import Outcome
from pbem.api.actions import action_operation, perform_for
from pbem.api.base import Endpoint, Page, Paging, operation
from pbem.lobby import account_actions as actions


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


class TokenSummary(Struct):
    id: int
    name: str
    created: datetime
    used: datetime | None


def _profile(player: Player) -> Profile:
    addresses = [OwnAddress(row.pk, row.email, bool(row.bouncing_since)) for row in player.addresses.order_by("email")]
    return Profile(addresses=addresses, **model_to_dict(player, actions.ChangeProfile.__struct_fields__))


def _changed(outcome: Outcome) -> Profile:
    return _profile(outcome.data)


class Account(Endpoint):
    @operation()
    def get(self) -> Profile:
        """Get your settings and addresses."""
        return _profile(self.player)

    patch = action_operation("patch", actions.ChangeProfile, "ProfileChange", _changed)


class Addresses(Endpoint):
    post = action_operation("post", actions.AddAddress, "NewAddress", None, 202)


class Address(Endpoint):
    @operation()
    def delete(self, id: int) -> None:
        """Remove an address."""
        perform_for(self, actions.RemoveAddress(get_object_or_404(self.player.addresses, pk=id).email))


class Tokens(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[TokenSummary]:
        """List your tokens. Only the account page makes new ones, so that a stolen token cannot make more."""
        rows = self.player.api_tokens.all()
        return self.page(rows, query, lambda row: TokenSummary(row.pk, row.name, row.created, row.used))


class Token(Endpoint):
    delete = action_operation("delete", actions.RevokeToken)
