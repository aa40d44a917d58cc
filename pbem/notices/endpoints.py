"""Notices and the account's data through the API."""

from datetime import datetime

from msgspec import Struct

from pbem.api.base import Body, Endpoint, operation
from pbem.notices import account_closure, agenda, choices
from pbem.notices.choices import NoticeChanges, NoticeSettings
from pbem.notices.push import PushSubscription


class ClosingRequest(Body):
    address: str


class Closing(Struct):
    closes: datetime


class AgendaItem(Struct):
    key: str
    words: str
    due: datetime | None
    path: str


class OwnAgenda(Endpoint):
    @operation()
    def get(self) -> list[AgendaItem]:
        """All that waits for you in your matches and events, the most pressing first."""
        return [AgendaItem(*item) for item in agenda.agenda(self.player)]


class OwnNotices(Endpoint):
    @operation()
    def get(self) -> NoticeSettings:
        """How you are told of your matches."""
        return choices.current(self.player)

    @operation()
    def patch(self, body: NoticeChanges) -> NoticeSettings:
        """Choose mail, a webhook, a daily digest or a calendar feed."""
        choices.change(self.player, body)
        return choices.current(self.player)


class OwnBrowsers(Endpoint):
    @operation()
    def post(self, body: PushSubscription) -> None:
        """Send Web Push to a browser."""
        choices.add_browser(self.player, body)

    @operation()
    def delete(self) -> None:
        """Stop Web Push to all your browsers."""
        self.player.browsers.all().delete()


class OwnData(Endpoint):
    @operation(media="application/zip")
    def get(self) -> bytes:
        """Your settings, records, notes, chat, results and packs."""
        return account_closure.export(self.player)


class OwnClosing(Endpoint):
    @operation()
    def post(self, body: ClosingRequest) -> Closing:
        """Close your account in three days. Give its address to confirm it."""
        return Closing(account_closure.ask_to_close(self.player, body.address))

    @operation()
    def delete(self) -> None:
        """Keep your account after all."""
        account_closure.keep(self.player)
