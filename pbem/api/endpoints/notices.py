"""Show a player's agenda, notices and data, and route their actions."""

from datetime import datetime

import msgspec
from msgspec import Struct

from pbem.api.actions import action_operation, perform_for
from pbem.api.base import Endpoint, operation
from pbem.notices import account_closure, actions, agenda, choices
from pbem.notices.choices import NoticeChanges, NoticeSettings
from pbem.notices.push import PushSubscription


class AgendaItem(Struct):
    key: str
    words: str
    due: datetime | None
    path: str


class OwnAgenda(Endpoint):
    @operation()
    def get(self) -> list[AgendaItem]:
        """List all that waits for you in your matches and events, the most pressing first."""
        return [AgendaItem(*item) for item in agenda.agenda(self.player)]


class OwnNotices(Endpoint):
    @operation()
    def get(self) -> NoticeSettings:
        """See how you are told of your matches."""
        return choices.current(self.player)

    patch = action_operation("patch", actions.ChangeNotices, NoticeChanges, NoticeSettings)


class OwnBrowsers(Endpoint):
    @operation()
    def post(self, body: PushSubscription) -> None:
        """Send Web Push to a browser."""
        perform_for(self, actions.StartPush(msgspec.json.encode(body).decode()))

    delete = action_operation("delete", actions.StopPush)


class OwnData(Endpoint):
    @operation(media="application/zip")
    def get(self) -> bytes:
        """Download your settings, records, notes, chat, results and packs."""
        return account_closure.export(self.player)


class OwnClosing(Endpoint):
    post = action_operation("post", actions.CloseAccount, "ClosingRequest", actions.Closing)
    delete = action_operation("delete", actions.KeepAccount)
