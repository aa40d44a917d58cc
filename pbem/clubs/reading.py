"""Reads an action from a form or a line of mail, where all is text."""

import re
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from games.kit.errors import Refused
from pbem.clocks.terms import USUAL

S = TypeVar("S", bound=msgspec.Struct)
_WORD = re.compile(r'(?:([A-Za-z_-]+)=)?(?:["“„”]([^"“”]*)["“”]|(\S+))')
_YES_OR_NO = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_KEEP_CASE = ("name", "reason", "phrase")


def from_text(kind: type[S], typed: Mapping[str, Any]) -> S:
    """The fields of a time control begin with `clock_`, and change the usual one."""
    fields = {name: value for name, value in typed.items() if value != "" and not name.startswith("clock_")}
    if clock := {name.removeprefix("clock_"): value for name, value in typed.items() if name.startswith("clock_")}:
        fields["clock"] = USUAL.as_json() | {name: value for name, value in clock.items() if value != ""}
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        reason, _, place = str(error).replace("Object ", "").partition(" - at `$.")
        raise Refused(f"{place.rstrip('`') or 'That'} cannot be read: {reason.replace('`', '')[:200]}") from error


def from_line(kind: type[S], words: str, **more: Any) -> S:
    """The last field takes the rest of the line, so only an earlier one needs quotation marks around a name."""
    typed: dict[str, Any] = {}
    plain, names = [], [each.name for each in _in_order(kind)]
    for name, quoted, bare in _WORD.findall(words):
        if name:
            typed[name.lower().replace("-", "_")] = _YES_OR_NO.get(bare.lower(), quoted or bare)
        elif not bare.lower().startswith("<mailto:"):  # some mail programs repeat an address as a link
            plain.append(quoted or bare.partition("<mailto:")[0])
    if plain and not names:
        raise Refused(f'Write "{usage(kind)}"')
    typed |= dict(zip(names, [*plain[: len(names) - 1], " ".join(plain[len(names) - 1 :])], strict=False))
    typed = {name: value if name in _KEEP_CASE else value.lower() for name, value in typed.items()}
    if "options" in typed:
        typed["options"] = typed["options"].replace(",", " ").split()
    try:
        return from_text(kind, typed | more)
    except Refused as refusal:
        raise Refused(f'{refusal}. Write "{usage(kind)}"') from refusal


def _in_order(kind: Any) -> list[msgspec.structs.FieldInfo]:
    """The fields that need no name: those that are required, or else a lone optional one."""
    fields = [each for each in msgspec.structs.fields(kind) if each.type is not bytes]
    return [each for each in fields if each.required or len(fields) == 1]


def usage(kind: Any) -> str:
    def shown(field: msgspec.structs.FieldInfo) -> str:
        word = "|".join(get_args(field.type)) if get_origin(field.type) is Literal else field.name.upper()
        return word if field.required else f"[{word}]"

    ordered = _in_order(kind)
    named = [each.name for each in msgspec.structs.fields(kind) if each not in ordered and not each.required]
    named = ["clock_hours" if name == "clock" else name for name in named]
    return " ".join([kind.__struct_config__.tag or "found", *map(shown, ordered), *(f"[{name}=]" for name in named)])
