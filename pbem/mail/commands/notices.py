"""Show a player's notices, agenda and data by mail."""

from games.kit.errors import Refused
from pbem.mail.commands.base import Request, command
from pbem.notices import account_closure, agenda, choices
from pbem.reports.report import Attachment

MOST_BYTES_MAILED = 15 << 20


@command("notices", needs="player")
def notices(request: Request) -> None:
    """Show how you are told of your matches."""
    now = choices.current(request.player)
    lines = [
        f"Reports by mail: {'on' if now.mail else 'off'}.",
        f"Browsers that get Web Push: {now.browsers}.",
        f"Your webhook: {now.webhook_host or 'none'}.",
        f"Your daily digest: {now.digest_at or 'none'}.",
        f"Your calendar feed: {'on' if now.calendar_url else 'off'}.",
    ]
    request.show("Your notices", [*lines, *now.trouble])


@command("agenda", needs="player")
def agenda_(request: Request) -> None:
    """List all that waits for you in your matches and events, with the deadlines."""
    request.show("Waiting for you", agenda.in_lines(request.player) or ["Nothing."], "due")


@command("account", "export", usage="account export", needs="player")
def account(request: Request) -> None:
    """Get a copy of your data."""
    content = account_closure.export(request.player)
    if len(content) > MOST_BYTES_MAILED:
        raise Refused("Your data is too large for a mail. Download it from your account's page, or by the API")
    request.answer.attachments.append(Attachment("pbem-data.zip", "application/zip", content))
    request.tell("Your data is attached. It holds your secrets in any match that is still being played.")
