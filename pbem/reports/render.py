"""Renders a report as plain text, which is complete, and as HTML, which is kept small enough for Gmail."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.template.loader import render_to_string

from games.kit.errors import is_allowed
from pbem.reports import contents
from pbem.reports.report import MARKER, Remark, Report, Section

MOST_HTML_BYTES = 72_000
"""Gmail cuts a mail at about 100 KB once it is encoded."""
_ROW_LIMITS = (100_000, 200, 120, 60, 25, 5)


def as_text(report: Report) -> str:
    blocks = ("\n".join(lines) for lines in _blocks(report) if lines)
    lines = "\n\n".join(blocks).splitlines()
    return "\n".join(f"| {line}" if _reads_as_order(report, line) else line for line in lines) + "\n"


def plain_message(remark: Remark) -> str:
    """Render a message that belongs to no match."""
    return "\n\n".join([*remark.paragraphs, *("\n".join(_section(each)) for each in remark.sections)]) + "\n"


def _reads_as_order(report: Report, line: str) -> bool:
    """Tell whether a line of the report would count as an order if a reply brought it back unquoted."""
    language, words = report.game.language, line.lower().strip(" -*.").split()
    if not words or words[0] not in language.verbs:
        return False
    return is_allowed(language.statement, " ".join(words))


def _titled(title: str, lines: Iterable[str]) -> list[str]:
    listed = list(lines)
    return [f"== {title} ==", *listed] if listed else []


def _section(section: Section) -> list[str]:
    tag = f"[{section.tag}] " if section.tag else ""
    return _titled(section.title, (f"{tag}{part}" for line in section.lines for part in line.splitlines()))


def _blocks(report: Report) -> Iterator[list[str]]:
    briefing, remark, leading = report.briefing, report.remark, report.status != "your-move"
    yield [MARKER]
    yield [report.headline]
    yield from ([paragraph] for paragraph in remark.paragraphs)
    yield from map(_section, remark.sections if leading else ())
    if briefing and briefing.asked and not briefing.asked.sealed:
        yield [briefing.asked.prompt]
        yield [contents.how_to_answer(report)]
    yield from ([note] for note in report.notes)
    yield [f"On the web: {report.link}"] if report.link else []
    yield _section(Section(report.chat.title, report.chat.lines, "chat")) if report.chat else []
    if briefing and report.board:
        told = contents.event_lines(report.events)
        yield _titled("What happened", (f"-- {each.text} --" if each.heading else each.text for each in told))
        yield _section(contents.standing_answers(report.events))
        yield _titled("The staff's draft", (f"[{number}] {line}" for number, line in enumerate(report.draft, start=1)))
        yield _titled("The position", (f"{name}: {value}" for name, value in briefing.scene.facts.items()))
        yield _titled("Your units", _units(contents.unit_groups(briefing, report.board, own=True)))
        yield _titled("Enemy units that you can see", _units(contents.unit_groups(briefing, report.board, own=False)))
        yield from map(_section, contents.closing_sections(briefing))
        if briefing.asked:
            usages = (f'[order] {u.syntax}\n        {u.help} For example: "{u.example}"' for u in briefing.asked.orders)
            yield _titled("How to write your orders", [*usages, contents.OTHER_COMMANDS])
    yield from map(_section, () if leading else remark.sections)
    yield ["Keep this receipt, which proves what the record held at this point:", report.receipt]


def _units(groups: list[contents.UnitGroup]) -> Iterator[str]:
    width = max((len(unit.name) for group in groups for unit in group.units), default=0)
    for group in groups:
        if group.title:
            yield f"-- {group.title} --"
        for unit in group.units:
            facts = filter(None, [unit.where, f"{unit.kind} {unit.values}".strip(), unit.status])
            yield f"{unit.name:<{width}}  {'; '.join(facts)}"


def as_html(report: Report) -> str:
    for limit in _ROW_LIMITS:
        html = " ".join(render_to_string("reports/report.html", _context(report, limit)).split())
        if len(html.encode()) <= MOST_HTML_BYTES:
            break
    return html


def _context(report: Report, limit: int) -> dict[str, Any]:
    """Return the template's context, with every list cut to `limit` rows."""
    cut = False

    def shortened(rows: list[Any], *, keep_last: bool = False) -> list[Any]:
        nonlocal cut
        cut |= len(rows) > limit
        return rows[-limit:] if keep_last else rows[:limit]

    def sections(listed: Iterable[Section | None]) -> list[Section]:
        return [Section(each.title, shortened(each.lines), each.tag) for each in listed if each and each.lines]

    briefing = report.briefing
    context: dict[str, Any] = {"report": report, "marker": MARKER, "chat": sections([report.chat])}
    context["trailing" if report.status == "your-move" else "leading"] = sections(report.remark.sections)
    if briefing and report.board:
        context |= {
            "asked": briefing.asked,
            "how": contents.how_to_answer(report),
            "always": contents.OTHER_COMMANDS,
            "facts": briefing.scene.facts.items(),
            "event_lines": shortened(contents.event_lines(report.events), keep_last=True),
            "standing_answers": sections([contents.standing_answers(report.events)]),
            "draft": shortened(report.draft),
            "closing": sections(contents.closing_sections(briefing)),
            "forces": [
                (title, shortened([(group.title, unit) for group in groups for unit in group.units]))
                for title, groups in (
                    ("Your units", contents.unit_groups(briefing, report.board, own=True)),
                    ("Enemy units that you can see", contents.unit_groups(briefing, report.board, own=False)),
                )
            ],
        }
    return context | {"cut": cut}
