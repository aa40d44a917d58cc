"""Send notices to a webhook. One body serves both Discord and Slack, since each ignores the other's field."""

import html
import re

import msgspec

from pbem.accounts.models import Player
from pbem.matches.keys import site_vault
from pbem.matches.models import Notice
from pbem.notices import safe_http
from pbem.notices.models import Preferences
from pbem.notices.short_notices import post_notice, short_notice_of


def url_of(player: Player) -> str:
    ciphertext = Preferences.of(player).webhook
    return site_vault().decrypt(f"webhook {player.pk}", ciphertext).decode() if ciphertext else ""


def choose(player: Player, url: str) -> None:
    """Store the player's webhook. An empty URL turns it off."""
    if url:
        safe_http.check_url(url)
    Preferences.change(player, webhook=site_vault().encrypt(f"webhook {player.pk}", url.encode()) if url else b"")


def send(notice: Notice) -> None:
    """Post the notice. A player may have written the title, so it may neither mention anyone nor make a link."""
    if notice.player is None or not (url := url_of(notice.player)):
        return
    short = short_notice_of(notice)
    words, link = f"{short.words}: {short.title}", f" {short.link}".rstrip()
    body = {
        "content": re.sub(r"([\\*_~`|<>\[\]])", r"\\\1", words) + link,
        "allowed_mentions": {"parse": []},
        "text": html.escape(words, quote=False) + link,
    }
    post_notice(notice, url, msgspec.json.encode(body), {"Content-Type": "application/json"})
