"""A small order language with the shapes that matter to the reader, and ways to make mails in it."""

import json
from email.message import EmailMessage
from pathlib import Path
from typing import Literal

from games.kit.conditions import Attacked
from games.kit.fields import Hex, Text, Unit
from games.kit.language.parser import Language
from games.kit.orders import Done, OnSkip, Order, Pass
from pbem.mail.reader.reading import read
from pbem.mail.reader.vocabulary import Form, Vocabulary

SAMPLES = Path(__file__).with_name("samples")
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
THREE_ORDERS = ["move 1/11 via 1738 1838 1938", "attack 2038 with 1/11 hasty", "pass"]


class Move(Order):
    units: list[Unit]
    path: list[Hex]
    syntax = "move {units} via|to {path}"


class Attack(Order):
    hex: Hex
    units: list[Unit]
    kind: Literal["hasty", "prepared"] = "prepared"
    support: list[Unit] = []
    syntax = "attack {hex} with {units} [{kind}] [support {support}]"


class Support(Order):
    units: list[Unit]
    syntax = "support {units}"


class Declare(Order):
    words: Text
    syntax = "declare {words}"


LANGUAGE = Language([Move, Attack, Support, Declare, Done, Pass], [OnSkip], [Attacked])
COMMANDS = {"say": Form(".+", own_words=True), "join": Form(".*", own_words=True), "status": Form()}
VOCABULARY = Vocabulary(LANGUAGE, COMMANDS)


def sample(name, to="turns+abc@example.org", sender="player@example.org", in_reply_to="<report@example.org>"):
    raw = (SAMPLES / name).read_bytes()
    for placeholder, value in (("TO", to), ("FROM", sender), ("IN_REPLY_TO", in_reply_to)):
        raw = raw.replace(f"@@{placeholder}@@".encode(), value.encode())
    return raw


def mail(text, subtype="plain", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "player@example.org", "Re: your move"
    message.set_content(text, subtype=subtype, **options)
    return message


def reading(message):
    message = mail(message) if isinstance(message, str) else message
    return read(message if isinstance(message, bytes) else message.as_bytes(), VOCABULARY)
