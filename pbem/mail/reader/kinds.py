"""Tells a person's mail from bounces, automatic replies and list mail, none of which may be answered."""

import re
from email.message import Message
from typing import Literal, NamedTuple

from pbem.mail.reader import mime

Automatic = Literal["bounce", "auto-reply", "list"]

_DAEMON = re.compile(r"mail(?:er)?[-_. ]?daemon|mail[-_. ]?delivery|microsoftexchange[0-9a-f]{8}")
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
_ACTION = re.compile(r"^action: *(\w+)", re.IGNORECASE | re.MULTILINE)
_SUCCESSES = {"delivered", "relayed", "expanded"}
_STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)")
_SMTP_REPLY = re.compile(
    r"(?:(?<![\d.-])(?=[45]\d\d[ -]#?[45]\.\d)"
    r"|(?:said|error|response|reply|reason|smtp)\W{1,9}(?=[45][0-5]\d[ -][a-z<]))([45])",
    re.IGNORECASE,
)
_DELAY_SUBJECT = re.compile(r"delay|deferred|warning|verzöger|retard|retras|ritard|vertraag|atras|задерж|遅延|延迟")
_STILL_TRYING = re.compile(
    r"warning (?:message )?only|only a warning|(?:not yet been|not been yet|not yet) delivered|delivered yet"
    r"|(?:is|been) (?:delayed|deferred)|still (?:being (?:re)?tried|trying|queued|in (?:the|our) queue)"
    r"|(?:will|'ll) (?:be )?(?:retr[yi]|keep (?:on )?(?:re)?trying|continue|try again|tried again)"
    r"|(?:no need|not (?:need|have)) to re-?send"
)
_GIVEN_UP = re.compile(
    r"(?:gave|given|giving) up|(?:is|was) a permanent|expired|too long|no (?:more|further) (?:att|ret)"
)


def classify(raw: bytes, return_path: str | None = None) -> Automatic | None:
    """Return the kind of an automatic mail, or None for a person's. `return_path` is the envelope's, if known."""
    head = mime.parse_headers(raw)
    kind = declared_kind(head, return_path) or _kind_by_subject(head)
    if kind not in ("bounce", "auto-reply"):
        return kind
    try:
        account = "\n".join(_account(mime.parse(raw)))
    except mime.Unreadable:
        return kind
    actions = {action.lower() for action in _ACTION.findall(account)}
    if actions and actions <= _SUCCESSES:
        return "auto-reply"  # a receipt of delivery
    # A bounce from any sender and in any language passes on what the far server replied.
    return "bounce" if _SMTP_REPLY.search(account) or actions & {"failed", "delayed"} else kind


def declared_kind(message: Message, return_path: str | None = None) -> Automatic | None:
    """Classify a mail by the headers that programs set. People's mail carries `X-Auto-Response-Suppress` too."""
    if return_path is None and "Return-Path" in message:
        return_path = mime.header(message, "Return-Path")
    no_way_back = return_path is not None and not return_path.strip("<> ")
    # A mail server often leaves its domain out.
    sender = next(iter(mime.addresses(message, "From")), "") or mime.header(message, "From").lower().removesuffix("<>")
    senders = [sender.rpartition("<")[2].strip('"'), (return_path or "").strip("<").lower()]
    submitted = mime.header(message, "Auto-Submitted").lower().partition(";")[0].strip()
    precedence = mime.header(message, "Precedence").lower()
    if (
        "delivery-status" in str(message.get_param("report-type", "")).lower()
        or "X-Failed-Recipients" in message
        or any(_DAEMON.match(sender) for sender in senders)
        or (senders[0].startswith("postmaster") and (no_way_back or "@" not in senders[0]))
    ):
        return "bounce"
    if (
        no_way_back
        or message.get_content_type() == "multipart/report"
        # A mail program's unsubscribe button marks its mail so.
        or (submitted not in ("", "no") and not mime.subject(message).startswith("unsubscribe"))
        or precedence == "auto_reply"
        or any(name in message for name in _AUTOMATIC_HEADERS)
    ):
        return "bounce" if _kind_by_subject(message) == "bounce" else "auto-reply"
    if precedence in ("list", "bulk", "junk") or any(name in message for name in _LIST_HEADERS):
        return _kind_by_subject(message) or "list"
    return None


def _kind_by_subject(message: Message) -> Automatic | None:
    subject = _without_tags(mime.subject(message))
    if _BOUNCE_SUBJECT.match(subject):
        return "bounce"
    return "auto-reply" if _AUTOMATIC_SUBJECT.match(subject) else None


def _without_tags(subject: str) -> str:
    return re.sub(r"^(?:\[[^\]]*\]\s*)+", "", subject.strip())


class Bounce(NamedTuple):
    verdict: Literal["failed", "our-quota", "news"]
    """`news` says that delivery is still being tried, which needs nothing done."""
    status: str
    """Such as 5.1.1. The rest of a bounce is not kept, since it returns a side's secrets."""


def bounce_in(raw: bytes) -> Bounce:
    """Read a bounce. Of one that is beyond the limits, only the headers are read."""
    try:
        return read_bounce(mime.parse(raw))
    except mime.Unreadable:
        return read_bounce(mime.parse_headers(raw))


def read_bounce(message: Message) -> Bounce:
    # What follows a colon may be our own subject, with a match's name in it.
    subject = _without_tags(mime.subject(message)).partition(":")[0].lower()
    account = "\n".join([subject, *_account(message)])
    if _is_only_a_delay(subject, account):
        return Bounce("news", "")
    status = _STATUS.search(account)
    return Bounce("our-quota" if blames_our_quota(account) else "failed", status[0] if status else "")


def refusal_in(raw: bytes) -> tuple[int, str] | None:
    """Find the code and words with which a server refused the mail for good, if the bounce quotes them."""
    try:
        account = "\n\n".join(_account(mime.parse(raw)))
    except mime.Unreadable:
        return None
    reported = re.search(r"(?im)^diagnostic-code: *smtp; *(5\d\d)[ -](.*)", account)
    found = reported or re.search(r"(?<![\w.-])(5[0-5]\d)[ -](#?5\.\d+\.\d+.*(?:\n.+){0,3})", account)
    return (int(found[1]), found[2][:1000]) if found else None


def _is_only_a_delay(subject: str, account: str) -> bool:
    """Say whether a bounce only reports a delay: by its standard report, else its words, else its reply codes."""
    actions = {action.lower() for action in _ACTION.findall(account)}
    if actions & {"failed", "delayed"}:
        return "failed" not in actions
    words = " ".join(account.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    if _DELAY_SUBJECT.search(subject):
        return True
    if _GIVEN_UP.search(words):
        return False
    codes = {code[0] for code in (*_SMTP_REPLY.findall(words), *_STATUS.findall(words))}
    return bool(_STILL_TRYING.search(words)) or (codes == {"4"} and not _BOUNCE_SUBJECT.match(subject))


def blames_our_quota(words: str) -> bool:
    return bool(_OUR_QUOTA.search(words))


def _account(part: Message) -> list[str]:
    """Return what the mail server says, without the mail that it returns."""
    if part.get_content_type() in ("message/rfc822", "text/rfc822-headers"):
        return []
    fields = [f"{name}: {mime.header(part, name)}" for name in ("Action", "Status", "Diagnostic-Code") if name in part]
    if part.is_multipart():
        return fields + [text for child in part.get_payload() if isinstance(child, Message) for text in _account(child)]
    said = mime.text_of(part)[:4000] if part.get_content_maintype() == "text" else ""
    return [*fields, re.split(r"(?im)^(?:message-id|received|subject|x-pbem-status):|^>", said, maxsplit=1)[0]]
