"""Opens a mail within the limits, and decodes its parts as they were written rather than as they are labelled."""

import base64
import codecs
import contextlib
import quopri
import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from typing import Any

from bs4 import UnicodeDammit

MOST_BYTES = 10 * 1024 * 1024
MOST_LEVELS = 20
MOST_PARTS = 200
MOST_RAW_LINES = 200_000
_MOST_HEADERS = 500
_MOST_HEADER_CHARACTERS = 8000

_BASE64_LINE = re.compile(rb"[A-Za-z0-9+/]*+={0,2}")
_END_OF_HEADERS = re.compile(rb"(?:\A|\n)\r?\n")
_NEEDED_HEADER = re.compile(rb"^(?:from|to|cc|message-id|in-reply-to|references|content-[\w-]+) *:", re.I | re.M)
_NAME_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.){0,200}+"(?!@)|\([^()]*+\)|=\?[^?\s]++\?[bq]\?[^?]*+\?=')
_NOT_IN_ADDRESS = re.compile(r"[\s<>()\[\],;:\\]")


class Unreadable(Exception):
    """A mail is beyond a limit, or cannot be read safely. The words are meant for its sender."""


class _Part(Message):
    """Stops the parser at a limit, before a deep or wide mail can cost much."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.level, self.root, self.parts = 1, self, 1

    def attach(self, payload: Any) -> None:
        payload.level, payload.root = self.level + 1, self.root
        self.root.parts += 1
        if payload.level > MOST_LEVELS:
            raise Unreadable(f"A mail may have {MOST_LEVELS} levels of MIME parts at most")
        if self.root.parts > MOST_PARTS:
            raise Unreadable(f"A mail may have {MOST_PARTS} parts at most")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if len(self) < _MOST_HEADERS:
            super().set_raw(name, value[:_MOST_HEADER_CHARACTERS])

    def get_param(self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True) -> Any:
        """Return a header's parameter as plain text. The standard library raises on some damaged RFC 2231 ones."""
        try:
            value = super().get_param(param, failobj, header, unquote)
        except (TypeError, ValueError):
            return failobj
        return value[2] if isinstance(value, tuple) else value


def parse(raw: bytes) -> Message:
    if len(raw) > MOST_BYTES:
        raise Unreadable(f"A mail may have {MOST_BYTES // 2**20} MB at most")
    if max(raw.count(b"\n"), raw.count(b"\r")) > MOST_RAW_LINES:
        raise Unreadable(f"A mail may have {MOST_RAW_LINES:,} lines at most")
    return BytesParser(_Part).parsebytes(_with_mended_headers(raw))


def parse_headers(raw: bytes) -> Message:
    """Parse only the top-level headers, which works even for a mail that is beyond the limits."""
    head = _END_OF_HEADERS.split(_with_mended_headers(raw[:200_000]), maxsplit=1)[0]
    return BytesParser(_Part).parsebytes(head + b"\n", headersonly=True)


def _with_mended_headers(raw: bytes) -> bytes:
    """Mend `To : x` and badly folded lines, at which the parser would take the remaining headers for the body."""
    raw = raw.removeprefix(codecs.BOM_UTF8)
    head = _END_OF_HEADERS.split(raw[:200_000], maxsplit=1)[0]
    end = max((found.end() for found in _NEEDED_HEADER.finditer(head)), default=0)
    mended = re.sub(rb"(?m)^([\w-]++) ++:", rb"\1:", raw[:end])
    return re.sub(rb"\n(?![ \t]|[!-9;-~]++:)", b"\n ", mended) + raw[end:]


def headers(message: Message, *names: str) -> list[str]:
    """Return the values of those headers, unfolded, in the order of the names."""
    values = (value for name in names for key, value in message.raw_items() if key.lower() == name.lower())
    return [" ".join(decode(_as_bytes(str(value))).replace("\0", "").split()) for value in values]


def header(message: Message, name: str) -> str:
    return next(iter(headers(message, name)), "")


def subject(message: Message) -> str:
    return decoded_header(message, "Subject")


def decoded_header(message: Message, name: str) -> str:
    """Return the header with its encoded words undone. Some programs encode even a long Message-ID."""
    return _without_encoded_words(header(message, name))


def _without_encoded_words(text: str) -> str:
    with contextlib.suppress(HeaderParseError, ValueError):
        return "".join(
            piece if isinstance(piece, str) else decode(piece, label or "") for piece, label in decode_header(text)
        )
    return text


def message_id(message: Message) -> str:
    """Return the Message-ID without what surrounds it, or nothing if it is too bare to tell mails apart, as `<>` is."""
    text = decoded_header(message, "Message-ID")
    bracketed = re.search(r"<[^<>]*>", text)
    found = bracketed[0] if bracketed else text
    return found if re.search(r"\w", found.partition("@")[0]) else ""


def addresses(message: Message, *names: str) -> list[str]:
    """Return the different addresses in those headers, in lower case.

    `email.utils.getaddresses` gives nothing for a malformed header in newer Pythons, and pieces of it in older ones.
    """
    found = []
    for value in headers(message, *names):
        # Some programs put the whole of `Name <address>` in quotes, or encode it.
        found += _mailboxes(_NAME_OR_COMMENT.sub(" ", value.lower())) or _mailboxes(_without_encoded_words(value))
    return list(dict.fromkeys(found))


def _mailboxes(text: str) -> list[str]:
    """List the addresses in a header. What stands before angle brackets is a name, even if it looks like an address."""
    found = []
    for mailbox in re.split("[,;]", text.lower().replace('"', "")):
        name, _, bracketed = mailbox.partition("<")
        words = _NOT_IN_ADDRESS.split(re.sub(" ?@ ?", "@", bracketed if "@" in bracketed else name))
        found += [word.strip("'.") for word in words if "@" in word.strip("'.@")]
    return found


def text_of(part: Message) -> str:
    return decode(content(part), str(part.get_param("charset", "")))


def content(part: Message) -> bytes:
    """Return a leaf part's bytes, with the transfer encoding undone."""
    # The public accessors would decode by the label, which is what cannot be trusted.
    payload = vars(part)["_payload"]
    data = _as_bytes(payload) if isinstance(payload, str) else b""
    label = re.sub(r"[^a-z0-9]", "", header(part, "Content-Transfer-Encoding").lower())
    if "64" in label:
        return _from_base64(data)
    if label.startswith(("quot", "qp")) or (data.isascii() and re.search(rb"=20\r?\n|=C2=A0|=E2=80=|\w=\r?\n\w", data)):
        return data if b"-----BEGIN PGP" in data and not label.startswith("q") else quopri.decodestring(data)
    return data


def _from_base64(data: bytes) -> bytes:
    """Decode base64, even if a gateway has added a footer, cut it short, or decoded it and left the label."""
    encoded = []
    for line in data.strip().splitlines():
        if not _BASE64_LINE.fullmatch(line.strip()):
            break
        encoded.append(line.strip())
    if not encoded or (len(encoded) > 1 and len(encoded[0]) < 16 and encoded[1]):
        return data
    decoded = b""
    for run in re.split(rb"=+", b"".join(encoded), maxsplit=100):
        whole = run.replace(b"=", b"")
        decoded += base64.b64decode((whole[:-1] if len(whole) % 4 == 1 else whole) + b"==")
    return decoded


def decode(data: bytes, label: str = "") -> str:
    """Turn bytes into text. Bytes that are valid UTF-8 are that, whatever their label says."""
    # ISO-2022 has only 7-bit bytes, which would all pass as UTF-8.
    encodings = [label, "utf-8"] if "2022" in label else ["utf-8", label or "utf-8", "windows-1252"]
    return (UnicodeDammit(data, user_encodings=encodings).unicode_markup or "") if data else ""


def _as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
