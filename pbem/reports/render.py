"""Renders a report as plain text, which is complete, and as HTML, which is kept small enough for Gmail."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html

from games.kit.errors import is_allowed
from pbem.reports import citations
from pbem.reports.layout import Layout, draft_note, lay_out, numbered_draft
from pbem.reports.reference_text import phone_tables
from pbem.reports.report import MARKER, Remark, Report, Section

MOST_HTML_BYTES = 60_000
"""Gmail cuts a mail at about 100 KB once it is encoded."""
_ROW_LIMITS = (100_000, 300, 150, 60, 25, 5)


def as_text(report: Report) -> str:
    blocks = ["\n".join(lines) for lines in _blocks(report) if lines]
    if note := citations.help_note(blocks, report.game):
        blocks.insert(next(n for n, block in enumerate(blocks, start=1) if citations.CITATION.search(block)), note)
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
    return _titled(section.title, (f"{tag}{part}" for line in section.lines for part in line.splitlines() or [""]))


def _blocks(report: Report) -> Iterator[list[str]]:
    layout = lay_out(report)
    yield [MARKER]
    yield [report.headline]
    yield from ([paragraph] for paragraph in report.remark.paragraphs)
    yield layout.skipped
    yield from map(_section, layout.leading)
    yield from (layout.highlights, layout.score, layout.wanted)
    yield from ([note] for note in filter(None, [*report.notes, layout.hint]))
    yield _section(Section(report.chat.title, report.chat.lines, "chat")) if report.chat else []
    yield from map(_section, layout.detail)
    yield _titled("The staff's draft", filter(None, [*numbered_draft(report.draft), draft_note(report)]))
    yield from map(_section, layout.trailing)
    yield [f"On the web: {report.link}"] if report.link else []
    yield ["Keep this receipt:", report.receipt]


def as_html(report: Report) -> str:
    layout = lay_out(report)
    for limit in _ROW_LIMITS:
        html = " ".join(render_to_string("reports/report.html", _context(report, layout, limit)).split())
        if len(html.encode()) <= MOST_HTML_BYTES:
            break
    return html


def _figure(report: Report, line: str) -> str:
    """Return the HTML of the attached diagram that a line points to, if it does."""
    for each in report.remark.attachments:
        if each.content_type == "image/png" and (caption := line.removeprefix(f"See {each.name}: ")) != line:
            return format_html('<img src="cid:{}" alt="" style="display:block;max-width:100%">{}', each.name, caption)
    return ""


def _context(report: Report, layout: Layout, limit: int) -> dict[str, Any]:
    """Return the template's context, with each part cut to `limit` rows."""
    cut = len(report.draft) > limit

    def linked(lines: Iterable[str]) -> list[str]:
        return [_figure(report, line) or citations.linked(line, report.game, report.rules_link) for line in lines]

    def shortened(sections: Iterable[Section], *, keep_last: bool = False) -> list[dict[str, Any]]:
        nonlocal cut
        room, kept, way = limit, [], -1 if keep_last else 1
        for section in list(sections)[::way]:
            lines = section.lines[::way][:room][::way]
            room, cut = room - len(lines), cut or len(lines) < len(section.lines)
            if lines:
                tables = phone_tables(section.table)
                kept.append({"title": section.title, "lines": linked(lines), "tag": section.tag, "tables": tables})
        return kept[::way]

    context = {
        "chat": shortened(filter(None, [report.chat])),
        "leading": shortened(layout.leading),
        "detail": shortened(layout.detail, keep_last=True),
        "trailing": shortened(layout.trailing),
        "draft": numbered_draft(report.draft)[:limit],
        "draft_note": draft_note(report),
        "paragraphs": linked(report.remark.paragraphs),
        "notes": linked(report.notes),
        "help_note": ""
        if report.rules_link
        else citations.help_note(chain.from_iterable(_blocks(report)), report.game),
    }
    layout = replace(
        layout, skipped=linked(layout.skipped), highlights=linked(layout.highlights), wanted=linked(layout.wanted)
    )
    return context | {"report": report, "layout": layout, "marker": MARKER, "cut": cut}
