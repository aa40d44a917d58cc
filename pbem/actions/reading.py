"""Read an action from a form or a line of mail, where every value is text."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect as types

from games.kit.errors import Refused
from pbem.actions.base import PlayerAction

A = TypeVar("A", bound=PlayerAction)
LOWER_CASE = msgspec.Meta(extra={"lower_case": True})
"""Marks a text field, such as a game's name, that may be typed in any case."""
_WORD = re.compile(r'(?:([A-Za-z_-]+)=)?(?:["“„”]([^"“”]*)["“”]|(\S+))')
_YES_OR_NO = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_FAULTS = {
    "missing required field `(.*)`": "{} is missing",
    "unknown field `([^`]{0,40})": "there is no setting called {}",
    "of length >= 1$": "{field} is missing",
    "`str` of length <= ([0-9]+)": "{field} may have {} characters at most",
    "of length <= ([0-9]+)": "{field} may have {} items at most",
    "`int` <= (.*)": "{field} may be {} at most",
    "`int` >= (.*)": "{field} must be at least {}",
    "Expected `int": "{field} must be a whole number",
    "Expected `bool": "{field} must be yes or no",
    "enum value '([^']{0,40})": '"{}" is not a choice for {field}',
    "encoded date": "{field} must be a day, written as 2030-12-31",
    "": "{field} cannot be read",
}
"""Puts what msgspec says of a wrong value in a player's words. The first pattern that fits is used."""


class Parameter(NamedTuple):
    name: str
    type: types.Type
    required: bool
    default: Any
    description: str
    lower_case: bool


def parameters(kind: type[msgspec.Struct]) -> list[Parameter]:
    """List an action's fields. The type of one that may be None is what it is otherwise."""
    info, found = types.type_info(kind), []
    assert isinstance(info, types.StructType)
    for field in info.fields:
        shape, notes = field.type, dict[str, Any]()
        while isinstance(shape, types.Metadata | types.UnionType):
            if isinstance(shape, types.Metadata):
                notes |= (shape.extra_json_schema or {}) | (shape.extra or {})
            shape = shape.type if isinstance(shape, types.Metadata) else shape.types[0]
        default = None if field.default is msgspec.NODEFAULT else field.default
        lower_case = "lower_case" in notes or isinstance(shape, types.LiteralType | types.BoolType)
        found.append(Parameter(field.name, shape, field.required, default, notes.get("description", ""), lower_case))
    return found


def from_text(kind: type[A], typed: Mapping[str, Any]) -> A:
    """Build the action, or raise `Refused` with the field that is wrong."""
    try:
        return msgspec.convert(_values(kind, kind.prepare(dict(typed))), kind, strict=False)
    except msgspec.ValidationError as error:
        reason, _, place = str(error).partition(" - at `$.")
        field = place.rstrip("`").partition("[")[0].replace(".", "_") or "that"
        found, words = next((found, words) for key, words in _FAULTS.items() if (found := re.search(key, reason)))
        raise Refused(words.format(*found.groups(), field=field)) from error


def _values(kind: type[msgspec.Struct], typed: dict[str, Any]) -> dict[str, Any]:
    """Give each value the shape of its field. `clock_hours` changes the `hours` of the field `clock`."""
    for each in parameters(kind):
        if isinstance(each.type, types.StructType):
            names = [name for name in typed if name.startswith(f"{each.name}_")]
            if inner := {name.removeprefix(f"{each.name}_"): typed.pop(name) for name in names}:
                usual = typed.get(each.name) or msgspec.to_builtins(each.default) or {}
                typed[each.name] = usual | _values(each.type.cls, inner)
        elif isinstance(value := typed.get(each.name), str):
            value = value.lower() if each.lower_case else value
            if isinstance(each.type, types.ListType):
                typed[each.name] = value.replace(",", " ").split()
            elif value or isinstance(each.type, types.StrType):
                typed[each.name] = _YES_OR_NO.get(value, value) if isinstance(each.type, types.BoolType) else value
            else:
                del typed[each.name]
    return typed


def from_line(kind: type[A], words: str, **more: Any) -> A:
    """Read what follows an action's word in a mail."""
    try:
        if kind.mail_usage:
            found = re.fullmatch(pattern(kind), words)
            typed = {name: value for name, value in (found.groupdict() if found else {}).items() if value is not None}
            return from_text(kind, typed | more)
        return from_text(kind, _fields_in(kind, words) | more)
    except Refused as refusal:
        raise Refused(f'{refusal} Write "{usage(kind)}"') from refusal


def _fields_in(kind: type[PlayerAction], words: str) -> dict[str, str]:
    """Take required fields in order, and others as `name=value`. The last in order takes the rest of the line."""
    typed, plain, names = {}, [], [each.name for each in _in_order(kind)]
    for name, quoted, bare in _WORD.findall(words):
        if name:
            typed[name.lower().replace("-", "_")] = quoted or bare
        elif not bare.lower().startswith("<mailto:"):  # some mail programs repeat an address as a link
            plain.append(quoted or bare.partition("<mailto:")[0])
    if plain and not names:
        raise Refused("That cannot be read")
    values = [*plain[: len(names) - 1], " ".join(plain[len(names) - 1 :])]
    return typed | {name: value for name, value in zip(names, values, strict=False) if value}


def _in_order(kind: type[PlayerAction]) -> list[Parameter]:
    """List the fields that need no name: those that are required, or else a lone optional one."""
    fields = [each for each in parameters(kind) if not isinstance(each.type, types.BytesType)]
    return [each for each in fields if each.required or len(fields) == 1]


def usage(kind: type[PlayerAction]) -> str:
    """Show how the action is written in a mail."""

    def shown(field: Parameter) -> str:
        word = "|".join(_choices(field)) or field.name.upper()
        return word if field.required else f"[{word}]"

    ordered = _in_order(kind)
    named = [each for each in parameters(kind) if each not in ordered and not each.required]
    names = (f"{each.name}_NAME" if isinstance(each.type, types.StructType) else each.name for each in named)
    return kind.mail_usage or " ".join([kind.action_name(), *map(shown, ordered), *(f"[{name}=]" for name in names)])


def pattern(kind: type[PlayerAction]) -> str:
    """Return a regular expression for what follows the action's word. It tells the command from ordinary talk."""
    if kind.mail_usage:
        return f"(?i:{kind.mail_pattern or re.escape(kind.mail_usage.partition(' ')[2])})"
    words = []
    for each in _in_order(kind):
        word = "|".join(_choices(each)) or ("-?[0-9]{1,9}" if isinstance(each.type, types.IntType) else ".+")
        words.append(f"(?:{word}){'' if each.required else '?'}")
    named = r"(?: ?[a-z_-]+=.*)?" if len(words) < len(parameters(kind)) else ""
    return f"(?i:{' '.join(words)}{named})"


def _choices(field: Parameter) -> list[str]:
    if isinstance(field.type, types.LiteralType):
        return [str(value) for value in field.type.values]
    return ["on", "off"] if isinstance(field.type, types.BoolType) else []
