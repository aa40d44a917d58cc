"""Puts a report's parts in order, for both its text and its HTML: the first screen, the pictures, then the detail."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from games.kit.events import Event
from games.kit.scene import detours
from games.kit.staff import is_purpose, without_purposes
from pbem.reports import contents, summary
from pbem.reports.report import Report, Section

FIRST_REPORT = (
    'Reply "help" for how to write orders, "units" for the forces, or "status" for the objectives and your standing '
    'orders. "map PLACE", "reach UNIT" and "range UNIT" each get a picture, and "preview" above orders shows their '
    "costs and odds without sending them."
)
RULES_BY_MAIL = '"help rules" lists the rules and charts, and "help key" says what a counter shows.'
_AMENDING = '"accept except 2 3" leaves lines out, and lines of your own can follow.'
_PROVISOS = 'A line with "if" or "try" counts on the dice or the enemy, and is passed over if things go otherwise.'
_ANYWAY = (
    '"anyway" gives an order in spite of a warning. "preview" above the order without that word shows the warning.'
)
_MOST_EVENT_BYTES = 80_000


@dataclass
class Layout:
    """Holds the parts of a report that are not the report's own fields."""

    skipped: list[str] = field(default_factory=list)
    leading: list[Section] = field(default_factory=list)
    """What the mail is about, if that is not the position: a refusal's reasons, or the answer to a question."""
    highlights: list[str] = field(default_factory=list)
    score: list[str] = field(default_factory=list)
    wanted: list[str] = field(default_factory=list)
    """By when, how, and what to answer."""
    hint: str = ""
    detail: list[Section] = field(default_factory=list)
    """What stands between the pictures and the draft."""
    trailing: list[Section] = field(default_factory=list)


def lay_out(report: Report) -> Layout:
    briefing, board, layout = report.briefing, report.board, Layout()
    remarked = [each for each in report.remark.sections if each.lines]
    if briefing is None or board is None:
        return Layout(leading=remarked, wanted=[report.deadline] if report.deadline else [])
    if report.status == "refused":
        layout.leading = remarked
    else:
        layout.trailing = remarked
    scene, earlier, events = briefing.scene, report.earlier, report.events
    layout.skipped, layout.highlights = summary.skipped(events), summary.highlights(events, briefing, board, earlier)
    if briefing.viewer != "all":
        layout.skipped += detours(board.grid, (trace for each in events for trace in each.traces()), briefing.viewer)
    if not report.is_receipt:
        is_new = not earlier or earlier.goal != scene.goal
        layout.score = contents.score_lines(scene, earlier, with_goal=is_new and not report.verdict)
        if report.verdict and scene.score and scene.score.scale:
            layout.score.append(scene.score.scale)
    elif earlier and earlier.score != scene.score:
        layout.score = contents.score_lines(scene, earlier, with_goal=False)
    if report.asked:
        how = 'Reply with orders, one to a line, or with "accept" for the staff\'s draft below.'
        how = how if report.draft else "Reply with your orders, one to a line."
        layout.wanted = [f"{report.deadline} {how}".strip(), _without(report.asked.prompt, report.known_advice)]
        layout.hint = "" if earlier else f"{FIRST_REPORT} {RULES_BY_MAIL}" if report.game.counter_key else FIRST_REPORT
    if report.is_receipt:
        events = [each for each in events if not _is_own_move(each, report)]
    if not summary.is_all_told(report.events):
        layout.detail = _within_limit(contents.event_sections(_not_quoted(events, layout.skipped)))
    outside = contents.whereabouts(briefing, report.unpictured)
    outside += contents.goals_at(scene, board, report.unpictured_goals, with_markers=not earlier)
    layout.detail.insert(0, Section("Outside the pictures", outside))
    layout.detail.append(contents.standing_answers(events))
    if not report.is_receipt and not (report.verdict and board.grid):
        # A game without a map has only its facts to show, so they are given in full.
        changed = contents.fact_lines(scene, earlier if board.grid and not report.lists_units else None)
        layout.detail.append(Section("The position", changed))
    if report.lists_units:
        layout.detail += [*contents.unit_sections(briefing, board), Section("On the map", contents.marker_lines(scene))]
    if not report.verdict:
        layout.detail.append(Section("Your orders still to be carried out", briefing.queued, "kept"))
    layout.detail = [each for each in layout.detail if each.lines]
    return layout


def _without(prompt: str, passages: Iterable[str]) -> str:
    for passage in passages:
        prompt = prompt.replace(passage, "")
    return "\n".join(filter(None, (" ".join(line.split()) for line in prompt.splitlines())))


def _is_own_move(event: Event, report: Report) -> bool:
    """Tell whether the event only says that a unit of the side went where it was sent, which a receipt just counts."""
    traces = list(event.traces())
    own = report.briefing and all(each.kind == "move" and each.side == report.briefing.viewer for each in traces)
    return bool(traces and own)


def _not_quoted(events: list[Event], quoted: list[str]) -> list[Event]:
    return [each for each in events if not (summary.is_skip(each) and each.text() in quoted)]


def _within_limit(sections: list[Section]) -> list[Section]:
    """Keep the latest lines. Only a report of very many turns, such as a substitute's first, has too many."""
    room, kept = _MOST_EVENT_BYTES, list[Section]()
    for section in reversed(sections):
        lines = [line for line in reversed(section.lines) if (room := room - len(line.encode())) >= 0]
        kept.insert(0, Section(section.title, lines[::-1]))
    left_out = sum(len(each.lines) for each in sections) - sum(len(each.lines) for each in kept)
    note = f'{left_out:,} earlier lines are left out. They are on the web, and in the record, which "record" sends.'
    return [Section("Earlier", [note] if left_out else []), *kept]


def numbered_draft(draft: list[str]) -> list[str]:
    """Number a draft's orders as `accept except` counts them. A purpose has no number."""
    numbers = count(1)
    return [line if is_purpose(line) else f"[{next(numbers)}] {line}" for line in draft]


def draft_advice(draft: list[str]) -> list[str]:
    """Return what a newcomer must be told in order to use this draft."""
    has_provisos = any(line.startswith(("if ", "try ")) for line in draft)
    insists = any(line.endswith(" anyway") for line in without_purposes(draft))
    return [_AMENDING] * (len(without_purposes(draft)) > 2) + [_PROVISOS] * has_provisos + [_ANYWAY] * insists


def draft_note(report: Report) -> str:
    return " ".join(each for each in draft_advice(report.draft) if each not in report.known_advice)
