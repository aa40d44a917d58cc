"""Tells a person's mail from bounces, automatic replies and list mail, none of which may be answered."""

import re
from email.message import Message
from typing import Literal, NamedTuple

from pbem.mail.reader import mime

Automatic = Literal["bounce", "auto-reply", "list"]

_DAEMON = re.compile(r"mailer[-_.]?daemon|mail[-_.]?delivery|microsoftexchange[0-9a-f]{8}")
_BOUNCE_SUBJECT = re.compile(
    r"undeliver|returned mail|failure notice|(?:mail|message) (?:could not be |not )deliver"
    r"|(?:mail )?delivery (?:has )?(?:status|fail|notification|report|delayed)|warning: (?:message|could not send)"
    r"|unzustellbar|non remis|non recapitabile|no se puede entregar|onbestelbaar|não é possível entregar"
    r"|не удается доставить|недоставленное|系统退信|退信|配信不能",
    re.IGNORECASE,
)
_AUTOMATIC_SUBJECT = re.compile(
    r"auto(?:matic|mated)?[ -]?(?:reply|response)|auto:|out of (?:the )?office|(?:not )?read:|return receipt"
    r"|abwesen|automatische antwort|gelesen:|réponse automatique|lu ?:|respuesta automática|leído:"
    r"|risposta automatica|resposta automática|automatisch antwoord|autosvar|automatiskt svar"
    r"|automaattinen vastaus|odpowiedź automatyczna|автоматический ответ|автоответ"
    r"|自动回复|自動回覆|自動応答|자동 회신",
    re.IGNORECASE,
)
_AUTOMATIC_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Autoresponder", "X-Autoreply-From", "X-PBEM-Status")
_LIST_HEADERS = ("List-Id", "List-Post", "List-Unsubscribe", "Mailing-List", "X-Mailing-List", "X-BeenThere")
_OUR_QUOTA = re.compile(
    r"\b5\.4\.5\b|sending (?:limit|quota)|limit for sending|(?:daily|hourly)[\w ]{0,30}(?:limit|quota)"
    r"|SubmissionQuota|rate.?limit|too many (?:messages|e-?mails)",
    re.IGNORECASE,
)
_ONLY_NEWS = re.compile(
    r"^action: *(?:delayed|delivered|relayed|expanded)|\(delay\)|delayed mail|delivery (?:is )?delayed"
    r"|warning (?:message )?only|will (?:retry|keep trying|be retried)",
    re.IGNORECASE | re.MULTILINE,
)


def automatic_kind(message: Message, return_path: str | None = None) -> Automatic | None:
    """Judged from the top-level headers alone. `return_path` is the envelope's, where the way in knows it.

    `X-Auto-Response-Suppress` is no evidence: people's own mail carries it.
    """
    if return_path is None and "Return-Path" in message:
        return_path = mime.header(message, "Return-Path")
    no_way_back = return_path is not None and not return_path.strip("<> ")
    report = str(message.get_param("report-type", "")).lower()
    subject = re.sub(r"^(?:\[[^\]]*\]\s*)+", "", mime.subject(message).strip())
    senders = [*mime.addresses(message, "From"), (return_path or "").strip("<").lower()]
    submitted = mime.header(message, "Auto-Submitted").lower().partition(";")[0].strip()
    precedence = mime.header(message, "Precedence").lower()
    if (
        "delivery-status" in report
        or "X-Failed-Recipients" in message
        or any(_DAEMON.match(sender) for sender in senders)
        or _BOUNCE_SUBJECT.match(subject)
        or (no_way_back and senders[0].startswith("postmaster@"))
    ):
        return "bounce"
    if (
        no_way_back
        or message.get_content_type() == "multipart/report"
        or (submitted not in ("", "no") and not subject.startswith("unsubscribe"))  # a mail program's button
        or precedence == "auto_reply"
        or any(name in message for name in _AUTOMATIC_HEADERS)
        or _AUTOMATIC_SUBJECT.match(subject)
    ):
        return "auto-reply"
    if precedence in ("list", "bulk", "junk") or any(name in message for name in _LIST_HEADERS):
        return "list"
    return None


class Bounce(NamedTuple):
    verdict: Literal["failed", "our-quota", "news"]
    """`news` is a delay or a success, which needs nothing done."""
    status: str
    """Such as 5.1.1. The rest of a bounce is not kept, since it returns a side's secrets."""


def read_bounce(message: Message) -> Bounce:
    account = "\n".join([mime.subject(message), *_account(message)])
    status = re.search(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)", account)
    failed = re.search(r"^action: *failed", account, re.IGNORECASE | re.MULTILINE)
    if not failed and _ONLY_NEWS.search(account):
        return Bounce("news", "")
    return Bounce("our-quota" if blames_our_quota(account) else "failed", status[0] if status else "")


def blames_our_quota(words: str) -> bool:
    return bool(_OUR_QUOTA.search(words))


def _account(part: Message) -> list[str]:
    """What the mail server says, without the mail that it returns."""
    if part.get_content_type() in ("message/rfc822", "text/rfc822-headers"):
        return []
    fields = [f"{name}: {mime.header(part, name)}" for name in ("Action", "Status", "Diagnostic-Code") if name in part]
    if part.is_multipart():
        return fields + [text for child in part.get_payload() if isinstance(child, Message) for text in _account(child)]
    said = mime.text_of(part)[:4000] if part.get_content_maintype() == "text" else ""
    return [*fields, re.split(r"(?im)^(?:message-id|received|x-pbem-status):", said, maxsplit=1)[0]]
