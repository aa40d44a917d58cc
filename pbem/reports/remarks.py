"""Words a receipt, a preview and a refusal."""

import re
import textwrap
from collections.abc import Collection, Iterable, Sequence

from games.kit.engine.dry_run import Preview
from games.kit.errors import Fault
from pbem.reports.report import Remark, Section

_MOST_IGNORED, _MOST_ON_TOP, _MOST_DRAFTED = 20, 4, 4
NOT_SENT = "Nothing has been sent yet."
_LONG_SHOTS = "Taken in the hope that an attack clears the way. Without that, they fail like this"
_QUESTION = re.compile(r"\?(?!\w)|\b(?:show|send|tell|give) me\b", re.IGNORECASE)
_WHAT_TO_ASK = (
    'It answers "status", "units", "map PLACE", "reach UNIT", "range UNIT", "help TOPIC", and "preview" above orders. '
    'To ask your opponent, put "say" before the question.'
)
_STAYS_OPEN = 'There is no "done" among these orders, so the phase stays yours.'


def receipted(
    checked: Preview,
    ignored: Sequence[str] = (),
    in_reply_to: str = "",
    drafted: Collection[str] = (),
    courtesies: Collection[str] = (),
) -> Remark:
    """Echo the orders as they were understood. A long run of the staff's own `drafted` lines is only counted."""
    understood = checked.submission.understood or ["pass"]
    staffs = {line.lower() for line in drafted}
    own = [line for line in understood if line.lower() not in staffs]
    sections = [Section("Your orders, as recorded", understood, "read")]
    if (taken := len(understood) - len(own)) > _MOST_DRAFTED:
        sections = [Section("Your orders, as recorded", [*own, f"{taken} lines of the staff's draft"], "read")]
    sections += [Section(_LONG_SHOTS, list(map(quoted, checked.long_shots)))] * bool(checked.long_shots)
    sections += skipped(ignored)
    # The sections come last in a report, where a skipped order would go unnoticed.
    talk = [line for line in ignored if line not in courtesies]
    first = ", ".join(f'"{textwrap.shorten(line, 70, placeholder="...")}"' for line in talk[:_MOST_ON_TOP])
    more = f", and {len(talk) - _MOST_ON_TOP} more" if len(talk) > _MOST_ON_TOP else ""
    return Remark([f"Skipped as talk: {first}{more}"] * bool(talk), sections, in_reply_to=in_reply_to)


def with_unmet(receipt: Remark, lines: Iterable[str]) -> Remark:
    """Add to a receipt which of the lines that it echoes did nothing, since their conditions did not hold."""
    echoed = {line for section in receipt.sections if section.tag == "read" for line in section.lines}
    unmet = [line for line in dict.fromkeys(lines) if line in echoed][:_MOST_IGNORED]
    receipt.paragraphs += [f'Not carried out, as its condition did not hold: "{line}".' for line in unmet]
    return receipt


def skipped(lines: Sequence[str]) -> list[Section]:
    """List the lines that were taken for talk, and say what can be asked if one of them is a question."""
    sections = [Section("Lines that are not orders", [line[:200] for line in lines[:_MOST_IGNORED]], "ignored")]
    sections += [Section("If you were asking the referee", [_WHAT_TO_ASK])] * any(map(_QUESTION.search, lines))
    return sections if lines else []


def preview_lines(preview: Preview) -> list[str]:
    lines, certain = [], True
    for each in preview.foreseen:
        if certain and not each.certain:
            lines.append("What follows depends on the dice or on your opponent, so it is only one way things may go.")
        certain = each.certain
        lines += [f'"{each.order}"', *(f"    {note}" for note in each.notes)]
    reached = {each.line for each in preview.foreseen}
    unseen = [line for block in (preview.submission.now, *preview.submission.later) for line in block]
    lines += [f'"{line.text}" is decided later.' for line in unseen if line.number not in reached]
    lines += [f"Sets {order}" for order in preview.submission.standing]
    return lines + [_STAYS_OPEN] * preview.phase_stays_open


def previewed(preview: Preview, in_reply_to: str = "") -> Remark:
    section = Section("Preview: nothing was sent and no die was rolled", preview_lines(preview))
    return Remark(sections=[section], brief=True, in_reply_to=in_reply_to)


def quoted(fault: Fault) -> str:
    """Word a fault with its line and no line number, since a mail's lines have none that a player can see."""
    reason = str(Fault(0, "", fault.reason, fault.rule, fault.hint))
    return f'"{fault.text}": {reason}' if fault.text else reason
