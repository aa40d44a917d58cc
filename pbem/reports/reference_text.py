"""Words a game's reference, charts and counter key for mail."""

from collections.abc import Iterator, Sequence
from itertools import count

from markdown_it.tree import SyntaxTreeNode

from games.kit.charts import Chart
from games.kit.contract import AnyGame
from games.kit.diagrams import Diagram
from games.kit.reference import Topic, markdown
from pbem.reports.diagrams import diagram_png
from pbem.reports.report import Attachment, Section

RECONSTRUCTED = "†"
_WIDEST_TABLE, _PHONE, _WRAPPED = 70, 52, 10
"""In letters: a line of text, a table on a phone, and a cell before it wraps."""


def topic_sections(topic: Topic) -> list[Section]:
    """Return a topic as plain text, with a section for each of its headings."""
    sections, numbers = [Section(topic.title, [])], count(1)
    for node in SyntaxTreeNode(markdown().parse(topic.text)).children:
        if node.type == "heading":
            sections.append(Section(_words(node), []))
        elif node.type == "fence" and node.info == "diagram":
            sections[-1].lines += [f"See {topic.slug}-{next(numbers)}.png: {Diagram.read(node.content).caption}", ""]
        else:
            sections[-1].lines += [*_lines(node), ""]
    if not sections[0].lines and sections[1:]:
        sections[1].title = f"{topic.title}: {sections[1].title}"
    return [Section(each.title, each.lines[:-1]) for each in sections if each.lines]


def topic_pictures(game: AnyGame, topic: Topic) -> list[Attachment]:
    numbers = range(1, len(topic.diagrams()) + 1)
    return [Attachment(f"{topic.slug}-{n}.png", "image/png", diagram_png(game, topic.slug, n)) for n in numbers]


def _lines(node: SyntaxTreeNode) -> Iterator[str]:
    """Yield a block's lines. Those that could be read as orders are tagged, so that no reply can send them."""
    if node.type in ("fence", "code_block"):
        yield from (f"[example] {line}" for line in node.content.splitlines() if line.strip())
    elif node.type == "table":
        heads, *rows = ([_words(cell) for cell in row.children] for part in node.children for row in part.children)
        for first, *rest in rows:
            cells = [
                f"{head}: {cell}" if head and rest[1:] else cell
                for head, cell in zip(heads[1:], rest, strict=True)
                if cell
            ]
            yield f"[{heads[0].lower() or 'row'}] {first}: {'; '.join(cells)}"
    elif node.type in ("bullet_list", "ordered_list"):
        for number, item in enumerate(node.children, start=1):
            first, *rest = [line for child in item.children for line in _lines(child)] or [""]
            yield f"{number}. {first}" if node.type == "ordered_list" else f"- {first}"
            yield from (f"  {line}" for line in rest)
    elif node.type == "paragraph":
        yield _words(node)
    else:
        yield from (line for child in node.children for line in _lines(child))


def _words(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "code_inline":
        return f'"{node.content}"'
    words = "".join(map(_words, node.children)) if node.children else node.content if node.token else ""
    return f'{words} ("help {node.attrs["href"]}")' if node.type == "link" else words


def chart_sections(chart: Chart) -> list[Section]:
    rows = [[cell.text + RECONSTRUCTED * cell.reconstructed for cell in row] for row in chart.rows]
    notes = [chart.note, f"{RECONSTRUCTED} Reconstructed: the printed game may differ." * chart.has_reconstructions]
    table = Section(chart.title, _table_lines(chart.columns, rows), "chart", [chart.columns, *rows])
    return [table, *([Section("Notes on the chart", list(filter(None, notes)))] if any(notes) else [])]


def _table_lines(columns: list[str], rows: Sequence[list[str]]) -> list[str]:
    """Line the columns up, in as many blocks as a mail's width needs. A chart of sentences gets a line to a row."""
    widths = [max(map(len, column)) + 2 for column in zip(columns, *rows, strict=True)]
    if widths[0] + 2 * max(widths[1:], default=0) > _WIDEST_TABLE < sum(widths):
        named = ((row[0], zip(columns[1:], row[1:], strict=True)) for row in rows)
        return [" | ".join([first, *(f"{head}: {cell}" for head, cell in cells if cell)]) for first, cells in named]
    blocks, table = _column_blocks(widths, _WIDEST_TABLE), [columns, *rows, [""] * len(columns)]
    return ["".join(row[n].ljust(widths[n]) for n in block).rstrip() for block in blocks for row in table][:-1]


def phone_tables(table: list[list[str]]) -> list[list[list[str]]]:
    """Cut a table into as many as a phone's width needs. A cell of several words can wrap."""
    widths = [
        max(max([min(len(cell), _WRAPPED), *map(len, cell.split())]) for cell in column) + 2
        for column in zip(*table, strict=True)
    ]
    return [[[row[n] for n in block] for row in table] for block in _column_blocks(widths, _PHONE)] if table else []


def _column_blocks(widths: Sequence[int], most: int) -> list[list[int]]:
    """Group the columns into blocks of at most that width. Each block begins with the first column."""
    blocks = [[0]]
    for column in range(1, len(widths)):
        if blocks[-1][1:] and sum(widths[each] for each in blocks[-1]) + widths[column] > most:
            blocks.append([0])
        blocks[-1].append(column)
    return blocks


def counter_key(game: AnyGame) -> list[Section]:
    lines = [f"{what}: {meaning}" for what, meaning in game.counter_key.items()]
    return [Section("What a counter shows", lines)] if lines else []
