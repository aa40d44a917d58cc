"""Declare how a player chooses their notices, and closes their account."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.actions import Outcome, PlayerAction
from pbem.notices import account_closure, choices
from pbem.notices.choices import NoticeChanges
from pbem.notices.models import Preferences
from pbem.notices.push import PushSubscription


class ChangeNotices(NoticeChanges, PlayerAction, tag="notices"):
    """Choose mail, a webhook, a daily digest or a calendar feed. What you leave out stays as it is."""

    doors = ("web", "api")

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        """Take an empty webhook as unchanged, since the form never shows the secret URL."""
        return typed | {"webhook": typed.get("webhook") or None}

    def do(self, account: Player, player: Player) -> Outcome:
        choices.change(player, self)
        return Outcome("Your notices are saved.", choices.current(player))


class SetWebhook(PlayerAction, tag="webhook"):
    """Be told in Discord or Slack when it is your move, or stop that."""

    # Some mail programs repeat a link in brackets.
    mail_usage, mail_pattern = "webhook URL|off", r"off\.?|<?(?P<url>https?://[^\s<>]+)>?(?: ?<\S+>)?"
    mail_keeps_case = True
    url: Annotated[str, Meta(description="Empty for none.")] = ""

    def do(self, account: Player, player: Player) -> str:
        choices.change(player, NoticeChanges(webhook=self.url))
        return f"Your webhook: {choices.current(player).webhook_host or 'none'}."


class SetDigest(PlayerAction, tag="digest"):
    """Get one mail a day, at that time, of all that waits for you."""

    mail_usage, mail_pattern = "digest 07:30|off", "off|(?:at )?(?P<at>[0-9]{1,2}:[0-9]{2})"
    at: Annotated[str, Meta(description="Such as 07:30, or empty for none.")] = ""

    def do(self, account: Player, player: Player) -> str:
        choices.change(player, NoticeChanges(digest_at=self.at))
        return f"Your daily digest: {choices.current(player).digest_at or 'none'}."


class StartCalendar(PlayerAction, tag="start-calendar"):
    """Get a new private link to a calendar of your deadlines."""

    mail_usage = "calendar on"

    def do(self, account: Player, player: Player) -> str:
        choices.change(player, NoticeChanges(calendar=True))
        return f"Subscribe to this in your calendar, and keep it to yourself: {choices.current(player).calendar_url}"


class EndCalendar(PlayerAction, tag="end-calendar"):
    """End the calendar feed."""

    mail_usage = "calendar off"

    def do(self, account: Player, player: Player) -> str:
        choices.change(player, NoticeChanges(calendar=False))
        return "The feed is off."


class StartPush(PlayerAction, tag="start-push"):
    """Send Web Push to a browser."""

    doors = ("web", "api")
    subscription: Annotated[str, Meta(description="The browser's `PushSubscription`, as JSON text.")]

    def do(self, account: Player, player: Player) -> str:
        try:
            choices.add_browser(player, msgspec.json.decode(self.subscription, type=PushSubscription))
        except msgspec.DecodeError as error:
            raise Refused("The browser gave no push subscription") from error
        return "This browser now gets your notices."


class StopPush(PlayerAction, tag="stop-push"):
    """Stop Web Push to all your browsers. It is turned on in the browser."""

    mail_usage = "notices push off"

    def do(self, account: Player, player: Player) -> str:
        player.browsers.all().delete()
        return "No browser gets your notices now."


class Closing(Struct):
    closes: datetime


class CloseAccount(PlayerAction, tag="close-account"):
    """Close your account in three days. Give its address to confirm it."""

    mail_usage, mail_pattern = "account close ADDRESS", r"close (?P<address>[^\s<]+@[^\s<]+)(?: ?<\S+>)?"
    mail_answer = "never"
    address: str

    def do(self, account: Player, player: Player) -> Outcome:
        closes = account_closure.ask_to_close(player, self.address)
        return Outcome(f"Your account will be closed in {account_closure.SECOND_THOUGHTS.days} days.", Closing(closes))


class KeepAccount(PlayerAction, tag="keep-account"):
    """Keep your account after all."""

    mail_usage = "account keep"

    def do(self, account: Player, player: Player) -> str:
        Preferences.change(player, closes=None)
        return "Your account stays open."
