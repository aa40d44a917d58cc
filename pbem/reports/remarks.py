"""Words a receipt, a preview and a refusal."""

from collections.abc import Sequence

from games.kit.engine.dry_run import Preview
from games.kit.errors import Fault
from pbem.reports.report import Remark, Section

_MOST_IGNORED, _MOST_ON_TOP = 20, 4
_STAYS_OPEN = 'There is no "done" among these orders, so the phase stays yours.'


def receipted(checked: Preview, ignored: Sequence[str] = (), in_reply_to: str = "") -> Remark:
    sections = [Section("Your orders, as recorded", checked.submission.understood or ["pass"], "read")]
    if not ignored:
        return Remark(sections=sections, in_reply_to=in_reply_to)
    # The sections come last in a report, where a skipped order would go unnoticed.
    first = ", ".join(f'"{line[:60]}"' for line in ignored[:_MOST_ON_TOP])
    more = f", and {len(ignored) - _MOST_ON_TOP} more" if len(ignored) > _MOST_ON_TOP else ""
    return Remark([f"Skipped as talk: {first}{more}"], [*sections, skipped(ignored)], in_reply_to=in_reply_to)


def skipped(lines: Sequence[str]) -> Section:
    return Section("Lines that are not orders", [line[:200] for line in lines[:_MOST_IGNORED]], "ignored")


def preview_lines(preview: Preview) -> list[str]:
    lines, certain = [], True
    for each in preview.foreseen:
        if certain and not each.certain:
            lines.append("What follows depends on the dice or on your opponent, so it is only one way things may go.")
        certain = each.certain
        lines += [f"Line {each.line}: {each.order}", *(f"    {note}" for note in each.notes)]
    reached = {each.line for each in preview.foreseen}
    unseen = [line for block in (preview.submission.now, *preview.submission.later) for line in block]
    lines += [f"Line {line.number}: {line.text} (decided later)" for line in unseen if line.number not in reached]
    lines += [f"Sets {order}" for order in preview.submission.standing]
    return lines + [_STAYS_OPEN] * preview.phase_stays_open


def previewed(preview: Preview, in_reply_to: str = "") -> Remark:
    section = Section("Preview: nothing was sent and no die was rolled", preview_lines(preview))
    return Remark(sections=[section], brief=True, in_reply_to=in_reply_to)


def quoted(fault: Fault) -> str:
    """Word a fault with its line and no line number, since a mail's lines have none that a player can see."""
    reason = str(Fault(0, "", fault.reason, fault.rule, fault.hint))
    return f'"{fault.text}": {reason}' if fault.text else reason
