"""Notices and the account's data by mail."""

from games.kit.errors import Refused
from pbem.mail.commands.base import Request, command
from pbem.notices import account_closure, agenda, choices
from pbem.notices.choices import NoticeChanges
from pbem.reports.report import Attachment

MOST_BYTES_MAILED = 15 << 20


def _show(request: Request) -> None:
    now = choices.current(request.player)
    lines = [
        f"Reports by mail: {'on' if now.mail else 'off'}.",
        f"Browsers that get Web Push: {now.browsers}.",
        f"Your webhook: {now.webhook_host or 'none'}.",
        f"Your daily digest: {now.digest_at or 'none'}.",
        f"Your calendar feed: {'on' if now.calendar_url else 'off'}.",
    ]
    request.show("Your notices", [*lines, *now.trouble])


@command("notices", "(?:push off)?", usage="notices [push off]", needs="player")
def notices(request: Request) -> None:
    """Show how you are told of your matches, or stop Web Push. It is turned on in the browser."""
    if request.words:
        request.player.browsers.all().delete()
    _show(request)


@command("webhook", r"off|<?https?://\S+(?: ?<\S+>)?", usage="webhook URL|off", needs="player", own_words=True)
def webhook(request: Request) -> None:
    """Be told in Discord or Slack when it is your move."""
    url = request.words.lstrip("<").partition("<")[0].strip(" >")  # some mail programs repeat a link in brackets
    choices.change(request.player, NoticeChanges(webhook="" if url.lower().rstrip(".") == "off" else url))
    _show(request)


@command("digest", r"off|(?:at )?[0-9]{1,2}:[0-9]{2}", usage="digest 07:30|off", needs="player")
def digest(request: Request) -> None:
    """Get one mail a day, at that time, of all that waits for you."""
    at = "" if request.words == "off" else request.words.removeprefix("at ")
    choices.change(request.player, NoticeChanges(digest_at=at))
    _show(request)


@command("agenda", needs="player")
def agenda_(request: Request) -> None:
    """List all that waits for you in your matches and events, with the deadlines."""
    request.show("Waiting for you", agenda.in_lines(request.player) or ["Nothing."], "due")


@command("calendar", "on|off", usage="calendar on|off", needs="player")
def calendar(request: Request) -> None:
    """Get a new private link to a calendar of your deadlines, or end the feed."""
    choices.change(request.player, NoticeChanges(calendar=request.words == "on"))
    url = choices.current(request.player).calendar_url
    request.tell(f"Subscribe to this in your calendar, and keep it to yourself: {url}" if url else "The feed is off.")


@command("account", r"export|keep|close \S+@\S+(?: ?<\S+>)?", usage="account export|close ADDRESS|keep", needs="player")
def account(request: Request) -> None:
    """Get a copy of your data, close your account in three days, or keep it after all."""
    if request.words == "export":
        content = account_closure.export(request.player)
        if len(content) > MOST_BYTES_MAILED:
            raise Refused("Your data is too large for a mail. Download it from your account's page, or by the API")
        request.answer.attachments.append(Attachment("pbem-data.zip", "application/zip", content))
        request.tell("Your data is attached. It holds your secrets in any match that is still being played.")
    elif request.words == "keep":
        account_closure.keep(request.player)
        request.tell("Your account stays open.")
    else:
        account_closure.ask_to_close(request.player, request.words.split()[1].partition("<")[0])
