"""Make mail commands, and their help, from actions' declarations."""

import re
from collections import defaultdict
from typing import Any

from msgspec import inspect as types

from games.kit.errors import Refused
from pbem.action_list import actions_about
from pbem.actions import ACCOUNT, SEAT, Outcome, PlayerAction, Unconfirmed, perform
from pbem.actions.reading import from_line, parameters, pattern, usage
from pbem.mail.commands.base import Command, Request
from pbem.mail.reader import mime
from pbem.mail.reader.vocabulary import Form

_CONFIRM = re.compile(r"(?:^| )confirm\.?$", re.IGNORECASE)
_LISTS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def run_action(request: Request, kind: type[PlayerAction], subject: Any, words: str) -> Outcome:
    """Read the action from the rest of its line, do it, and add to the answer. A last word `confirm` confirms it."""
    words, confirmed = _CONFIRM.subn("", words) if kind.may_warn() else (words, 0)
    files = {each.name: _attached(request) for each in parameters(kind) if isinstance(each.type, types.BytesType)}
    action = from_line(kind, words, **files)
    try:
        outcome = perform(action, subject, request.player, "mail", ask=kind.asks_by_mail and not confirmed)
    except Unconfirmed as warning:
        raise Refused(f'{warning} If you are sure, reply "{request.line.rstrip(".")} confirm"') from warning
    said = outcome.said
    if kind.mail_answer == "never":
        request.receipted = True
    elif kind.mail_answer == "always":
        request.tell(*said.splitlines())
    else:
        request.acknowledge(said)
    return outcome


def _attached(request: Request) -> bytes:
    files = [part for part in mime.parse(request.raw).walk() if (part.get_filename() or "").lower().endswith(_LISTS)]
    if len(files) != 1:
        raise Refused("Attach the list as one file, with a name that ends in .csv or .xlsx")
    request.skipped = [line for line in request.skipped if not any(ending in line.lower() for ending in _LISTS)]
    return mime.content(files[0])


def with_actions(commands: list[Command]) -> dict[str, Command]:
    """Add a command for each action about an account or a seat. Those that begin with the same word are joined."""
    made = [_command(kind) for about in (SEAT, ACCOUNT) for kind in actions_about(about, "mail").values()]
    by_word = defaultdict(list)
    for each in commands + made:
        by_word[each.word].append(each)
    return {word: _joined(word, group) if group[1:] else group[0] for word, group in by_word.items()}


def _command(kind: type[PlayerAction]) -> Command:
    def run(request: Request) -> None:
        run_action(request, kind, request.seat if kind.about is SEAT else request.player, request.words)

    has_text = any(isinstance(each.type, types.StrType) for each in parameters(kind))
    unnamed = re.sub(r"\(\?P<\w+>", "(?:", pattern(kind)) + "(?: ?confirm)?" * kind.may_warn()
    form = Form(unnamed, usage(kind), kind.mail_keeps_case if kind.mail_usage else has_text)
    return Command(usage(kind).split()[0], form, kind.help(), "seat" if kind.about is SEAT else "player", run)


def _joined(word: str, group: list[Command]) -> Command:
    def run(request: Request) -> None:
        fitting = next((each for each in group if re.fullmatch(each.form.arguments, request.words)), None)
        if fitting is None:
            raise Refused(f'Write "{form.usage}"')
        fitting.run(request)

    arguments = "|".join(f"(?:{each.form.arguments})" for each in group)
    endings = [each.form.usage.removeprefix(word).strip() for each in group]
    choice = "|".join(filter(None, endings))
    own_words = any(each.form.own_words for each in group)
    form = Form(arguments, f"{word} {choice if all(endings) else f'[{choice}]'}", own_words)
    needs_seat = all(each.needs == "seat" for each in group)
    helps = (f'"{each.form.usage}": {each.help}' if number else each.help for number, each in enumerate(group))
    return Command(word, form, " ".join(helps), "seat" if needs_seat else "player", run)
