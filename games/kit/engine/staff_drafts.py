"""Has the staff draft a side's whole phase, and reads a player's `accept` of that staff draft."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from games.kit.contract import AnyGame
from games.kit.engine.dry_run import DryRun, bounded
from games.kit.engine.order_queue import OrderQueue
from games.kit.engine.provisos import DraftRun
from games.kit.engine.runner import Table
from games.kit.engine.submissions import read_submission, read_typed
from games.kit.errors import Fault, Illegal, Refused
from games.kit.language.statements import Do, If, Standing, orders_in
from games.kit.questions import Action, AnyQuestion, Interrupt
from games.kit.sides import Side
from games.kit.staff import StaffLines, is_purpose, without_purposes
from games.kit.syntax import named_in

_MOST_LINES = 600
_ACCEPT = re.compile(r"accept(?: all)?(?: (?:except|but)((?:[ ,]+(?:and|[0-9]{1,4}(?:-[0-9]{1,4})?))+))?")
_ENDINGS = ("done", "done anyway", "pass")

Staff = Callable[[Any, Side, AnyQuestion], StaffLines]
"""Gives a side's next lines from its view, as `Game.staff` does."""


def staff_lines(game: AnyGame, view: Any, side: Side, question: AnyQuestion, staff: Staff | None = None) -> list[str]:
    """Return the staff's next lines. It answers an interrupt as the default standing order would."""
    return without_purposes(_explained_lines(staff or game.staff, view, side, question)) or ["pass"]


def _explained_lines(staff: Staff, view: Any, side: Side, question: AnyQuestion) -> list[str]:
    if isinstance(question, Interrupt) and question.standing:
        order = question.decide(view, question.standing())
        if order is not None:
            return [str(order)]
    return [str(line) for line in staff(view, side, question)]


def without_settled(game: AnyGame, queue: OrderQueue, lines: Sequence[str], *, keep_own: bool = False) -> list[str]:
    """Leave out the staff's standing orders that change nothing, or that would take away a player's `ask`.

    With `keep_own`, none of the side's standing orders is replaced.
    """

    def is_settled(line: str) -> bool:
        order = game.language.statement(line) if _is_standing(line) else None
        if not isinstance(order, Standing):
            return False
        subjects = [order.subject] if order.subject else []
        policy = queue.standing_for(game.language, order.kind, subjects, interrupt=True).policy
        is_set = any(f"{order.kind} {subject}" in queue.standing for subject in (order.subject, ""))
        return policy in ("ask", order.policy) or (is_set if keep_own else not is_set and order.policy == "default")

    kept = [line for line in lines if not is_settled(line)]
    return kept if without_purposes(kept) else [*kept, "pass"]


def _is_standing(line: str) -> bool:
    return line.startswith("standing ")


def staff_draft(table: Table, side: Side, *, up_to_dice: bool = False, staff: Staff | None = None) -> list[str]:
    """Return a script for the side's whole phase, and for any more of its own that follow with no die between.

    The staff plans on the same dry run that checks a script, so the script is valid as it stands. With `up_to_dice` it
    stops at the first die, so that a staff that plays a side itself can see how that falls.
    """
    return without_purposes(_draft(table, side, staff or table.game.staff, up_to_dice=up_to_dice, keep_own=False))


def explained_draft(table: Table, side: Side) -> list[str]:
    """Return `staff_draft` for a player: each group of lines has its purpose, and their own standing orders stay."""
    return _draft(table, side, table.game.staff, up_to_dice=False, keep_own=True)


def _draft(table: Table, side: Side, staff: Staff, *, up_to_dice: bool, keep_own: bool) -> list[str]:
    if side not in table.awaited:
        return []
    game, dry_run, phase = table.game, (DryRun if up_to_dice else DraftRun)(table, side), None
    standing, lines, purposes = list[str](), list[str](), dict[int, str]()
    for _ in range(_MOST_LINES):
        if dry_run.ended or len(lines) >= _MOST_LINES or (up_to_dice and not dry_run.certain):
            break
        question, view = dry_run.awaited[side], dry_run.view(side)
        current = question.phase(view) if isinstance(question, Action) else object()
        if lines and current != phase:
            if not dry_run.certain:
                break
            purposes[len(lines)] = f"# The lines below play your next phase too: {game.scene(view).when}"
            lines.append("next phase")
        phase = current
        wanted = _explained_lines(staff, view, side, question)
        wanted = without_settled(game, table.queues[side], wanted, keep_own=True) if keep_own else wanted
        chunk = _legal_part(dry_run, without_settled(game, dry_run.queues[side], wanted))
        if not without_purposes(chunk):
            break
        for line in chunk:
            if is_purpose(line):
                purposes[len(lines)] = line
            else:
                (standing if _is_standing(line) else lines).append(line)
    if lines[-1:] == ["next phase"]:
        lines.pop()
    lines, final_pass = _split_final_pass(lines)
    if len(lines) > 1 and lines[-1] in _ENDINGS and lines[-2] != "next phase" and not dry_run.certain:
        lines[-1] = "done anyway"
    heading = ["# Standing orders"] if standing and purposes else []
    return [*heading, *standing, *_with_purposes(lines + final_pass, purposes)] or ["pass"]


def _with_purposes(lines: Sequence[str], purposes: dict[int, str]) -> list[str]:
    """Put each purpose above the line with its index, unless it repeats the last one or its orders were left out."""
    explained, last = list[str](), ""
    for index, line in enumerate(lines):
        if purposes.get(index, last) != last and not line.startswith("done"):
            explained.append(last := purposes[index])
        explained.append(line)
        last = "" if line == "next phase" else last
    return explained


def _split_final_pass(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split a staff draft into its orders and the closing `pass until` for the coming phases, if it has one."""
    closes = len(lines) > 2 and lines[-2] == "next phase" and lines[-1].startswith("pass until ")
    return (list(lines[:-2]), list(lines[-2:])) if closes else (list(lines), [])


def _legal_part(dry_run: DryRun, chunk: list[str]) -> list[str]:
    """Play the staff's lines, and return those that could be carried out."""
    side = dry_run.side
    dry_run.faults.clear()
    dry_run.reached.clear()
    dry_run.take(read_submission(dry_run.game, dry_run.view(side), side, "\n".join(chunk)))
    kept, reworded = [], dry_run.reworded if isinstance(dry_run, DraftRun) else {}
    for number, line in enumerate(chunk, start=1):
        if number not in dry_run.faults:
            # After a skipped line the dry run holds `done` back, and the staff is asked again.
            if not (line in _ENDINGS and dry_run.faults and number not in dry_run.reached):
                kept.append(reworded.get(number, line))
        elif number in dry_run.reached:
            kept.append(line if line.startswith("if ") else f"try {line}")
    return kept if dry_run.reached or not dry_run.faults else []


def is_accept(line: str) -> bool:
    return line.lower().split()[:1] == ["accept"]


def expand_accept(table: Table, side: Side, text: str, drafted: Sequence[str]) -> str:
    """Return the script that `accept` or `accept except 3 7` stands for, with the player's own lines in it.

    The player's lines go where the first line left out stood, or else before the staff's `done`. They replace the
    staff's lines for the same units. Since the staff's other lines may no longer fit, each becomes a `try`, and a
    closing `pass until` is dropped.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    accepts = [(number, line) for number, line in enumerate(lines, start=1) if is_accept(line)]
    if not accepts:
        return text
    drafted = without_purposes(drafted)
    left_out = {each for number, line in accepts for each in _left_out(number, line, len(drafted))}
    own = [line for line in lines if not is_accept(line)]
    if not own and not left_out:
        return "\n".join(drafted)
    drafted, _ = _split_final_pass(drafted)
    with bounded():
        mine = read_typed(table.game, table.view(side), side, table.awaited.get(side), "\n".join(own))
    if staying := [line for line in mine.script.splitlines() if line.startswith("#") and line not in own]:
        hint = 'Leave its lines out by their numbers, as in "accept except 3 7".'
        raise Refused([Fault(0, "", f'"{staying[0][2:]}" does not change the draft', hint=hint)])
    own = mine.script.splitlines()
    named = {unit for line in mine.now for unit in _actors(table.game, line.text)}
    left_out |= {number for number, line in enumerate(drafted, start=1) if named & _actors(table.game, line)}
    split = next((index for index, line in enumerate(own) if line.lower().split() == ["next", "phase"]), len(own))
    now, later = [line for line in own[:split] if line.lower() not in _ENDINGS], own[split:]
    if mine.now and drafted[-1].startswith("pass"):
        drafted = [*drafted[:-1], "done"]
    last = len(drafted) + (drafted[-1] not in _ENDINGS)
    left_out &= set(range(1, len(drafted) + 1))
    place = min(left_out, default=last)
    changed = bool(left_out or mine.now)
    script: list[str] = []
    for number, line in enumerate([*drafted, ""], start=1):
        if number == place:
            script += now
        if line and number not in left_out:
            script.append(_tentative(table.game, line) if changed else line)
    return "\n".join(script + later) or "pass"


def _left_out(number: int, line: str, length: int) -> set[int]:
    found = _ACCEPT.fullmatch(" ".join(line.lower().split()))
    if not length:
        raise Refused([Fault(number, line, "there is no draft to accept")])
    if not found:
        raise Refused([Fault(number, line, "this cannot be read", hint='Write "accept" or "accept except 3 7 10-12".')])
    spans = [(int(low), int(high or low)) for low, high in re.findall(r"([0-9]+)(?:-([0-9]+))?", found[1] or "")]
    if not all(1 <= low <= high <= length for low, high in spans):
        raise Refused([Fault(number, line, f"the draft's lines are numbered 1 to {length}")])
    return {each for low, high in spans for each in range(low, high + 1)}


def _actors(game: AnyGame, line: str) -> set[str]:
    """Return the units that a line gives orders to: the first that each of its orders names."""
    firsts = (
        next((name for category, name in named_in(order) if category == "unit"), None)
        for order in orders_in(game.language.statement(line))
    )
    return {name for name in firsts if name}


def _tentative(game: AnyGame, line: str) -> str:
    try:
        statement = game.language.statement(line)
    except Illegal:
        return line
    if isinstance(statement, Do) and line not in _ENDINGS:
        return str(replace(statement, tentative=True))
    if isinstance(statement, If):
        return str(replace(statement, then=replace(statement.then, tentative=True)))
    return line
