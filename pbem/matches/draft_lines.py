"""Takes a draft's text apart, so that the match page can change it by clicks."""

import contextlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from games.kit.engine.dry_run import bounded
from games.kit.engine.submissions import read_typed
from games.kit.errors import Fault, Illegal, Refused
from games.kit.language.parser import Language
from games.kit.language.statements import Standing, orders_in, rewritten
from games.kit.syntax import Phrase
from pbem.matches.draft_preview import DraftPreview


def _words(line: str) -> list[str]:
    return line.partition("#")[0].lower().split()


def open_lines(text: str) -> int:
    """Count the lines above those that close the draft, such as `done`. A new order goes after these."""
    lines = [_words(line) for line in text.split("\n")]
    count = len(lines)
    for index in reversed(range(len(lines))):
        words = lines[index]
        if words[:1] in (["done"], ["pass"]) or (words == ["next", "phase"] and count < len(lines)):
            count = index
        elif words:
            break
    return count


def for_this_phase(lines: Sequence[str]) -> Sequence[str]:
    """Cut from the staff's draft the orders that it has for later phases. A closing `pass until` is no such order."""
    text = "\n".join(lines)
    if "next phase" not in lines[: open_lines(text)]:
        return lines
    kept = lines[: lines.index("next phase")]
    return kept[:-1] if kept and not _words(kept[-1]) else kept


def insisting(language: Language, line: str) -> str | None:
    """Return the line with `anyway` added to its orders, or None if none of them takes that word."""

    def insist(phrase: Any) -> Any:
        return msgspec.structs.replace(phrase, anyway=True) if hasattr(phrase, "anyway") else phrase

    with contextlib.suppress(Illegal):
        statement = language.statement(" ".join(line.split()))
        if (changed := rewritten(statement, insist)) != statement:
            return str(changed)
    return None


def remedy(language: Language, text: str, fault: Fault) -> tuple[int, str] | None:
    """Return a line's number and its new text, if the fault is a costly slip that the player may insist on."""
    if "anyway" not in fault.hint:
        return None
    lines = list(enumerate(text.split("\n"), start=1))
    suspects = [*lines[fault.line - 1 : fault.line], (fault.line, fault.text)] if fault.line else lines[::-1]
    return next(((number, new) for number, line in suspects if (new := insisting(language, line))), None)


class Adjustable(NamedTuple):
    """Holds the order in a line, and the words around it, such as `try` and `until ...`."""

    before: str
    phrase: Phrase
    after: str


def adjustable(preview: DraftPreview, line: str) -> Adjustable | None:
    """Find the order or standing order in a line that follows the previewed ones, however loosely it is worded."""
    with contextlib.suppress(Refused):
        with bounded():
            understood = read_typed(preview.game, preview.view, preview.side, preview.question, line).understood
        if len(understood) == 1:
            statement = preview.game.language.statement(understood[0])
            phrases = [statement.policy] if isinstance(statement, Standing) else orders_in(statement)
            if phrases and isinstance(phrases[0], Phrase):
                before, _, after = understood[0].partition(str(phrases[0]))
                return Adjustable(before, phrases[0], after)
    return None
