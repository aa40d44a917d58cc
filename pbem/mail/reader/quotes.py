"""Separates what a player typed from what their mail program quoted.

The text that we sent decides. Quote marks and introductions are further evidence, and all there is without that text.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from games.kit.staff import is_purpose
from pbem.mail.reader import tidy
from pbem.mail.reader.introductions import MARKER_WORDS, QUOTE_MARKS, introduction_lines, may_introduce, unmarked_quote
from pbem.mail.reader.lines import Line, Place
from pbem.mail.reader.sent import SentText, fingerprint
from pbem.mail.reader.vocabulary import NUMBERED, Vocabulary
from pbem.text import visible

_ARMOUR = re.compile(r"-----(BEGIN|END) PGP (SIGNATURE|PUBLIC KEY BLOCK|MESSAGE)-----")
_OUR_WORDING = re.compile(
    r"== .+ ==$|\W*(?:the staff's draft|what happened|your units|enemy units that you can see)\W*$"
    r"|\W*\[(?:order|default|read|saved)\] |keep this receipt, which|reply with your (?:own )?orders, ",
    re.IGNORECASE,
)
_RECEIPT = re.compile(r"(?:pbem1|[0-9a-f]{32,}+)(?: [0-9a-f]++)*+")
_PASSAGE, _SHORT_PASSAGE, _CONTEXT = 24, 12, 60
"""In letters and digits: how much must match for a passage to be ours, and how much of it the next line must follow."""
_LEAST_SHARE, _LONG_QUOTE = 0.6, 150
_NARROWEST_QUOTE = 56
_LONGEST_DRAFT, _MOST_WRAPS = 200, 3
_LONGEST_ECHO = 200
"""A refusal quotes no more of a line than this."""


def new_text(lines: list[Line], vocabulary: Vocabulary, sent: SentText) -> list[Line]:
    """Give the lines that are not quoted, with an empty one wherever a quote stood."""
    return list(_Reply(lines, vocabulary, sent).new_text())


class _Reply:
    def __init__(self, lines: list[Line], vocabulary: Vocabulary, sent: SentText) -> None:
        self.lines, self.vocabulary, self.sent = lines, vocabulary, sent
        shapes = [tidy.plain(visible(line.text[:400])) for line in lines]
        marks = [found[0] if (found := QUOTE_MARKS.match(shape)) else "" for shape in shapes]
        self.depths = [len(re.findall(r"[^\w ]", mark)) for mark in marks]
        self.texts = [shape[len(mark) :] for shape, mark in zip(shapes, marks, strict=True)]
        self.unmarked_from = unmarked_quote(shapes)
        self.introductions = introduction_lines(self.texts)
        self.ours = self._passages() if sent else set()
        quoted = [at for at, text in enumerate(self.texts) if text and self._looks_quoted(at)]
        self.markers = {at for at in quoted if MARKER_WORDS in self.texts[at].lower()}
        self.quoted = [at for at in quoted if at not in self.introductions and at not in self.markers]
        self.report_to = max((at for at in quoted if _RECEIPT.fullmatch(self.texts[at])), default=len(lines))
        """Every mail of a match ends in its receipt."""
        self.is_known = self._is_known()
        self.report_from = min(self.ours.intersection(self.quoted), default=0)
        self.last_introduction = max((at for at in self.introductions if at < self.report_from), default=0)
        self.may_hold_orders = self._may_hold_orders()

    def _looks_quoted(self, at: int) -> bool:
        return bool(self.depths[at]) or at >= self.unmarked_from

    def _is_order(self, at: int) -> bool:
        return self.vocabulary.reads(tidy.as_order(self.texts[at]))

    def _passages(self) -> set[int]:
        """Find the lines that are passages of what we sent."""
        unmarked = (
            QUOTE_MARKS.sub("", line.text[:20], 1) + line.text[20:] if depth else line.text
            for line, depth in zip(self.lines, self.depths, strict=True)
        )
        prints = [(at, text) for at, line in enumerate(unmarked) if (text := fingerprint(line))]
        ours, context, below_order = set(), "", False
        for position, (at, text) in enumerate(prints):
            onward = "".join(each[:_PASSAGE] for _, each in prints[position + 1 : position + 9])
            if text not in self.sent:
                is_ours = False
            elif context and context + text in self.sent:
                is_ours = True
            elif self._may_be_drafted(at) and not self._looks_quoted(at):
                is_ours, context = self._runs_past_draft(prints[position : position + _LONGEST_DRAFT]), ""
            elif is_ours := self._begins_passage(at, text, (text + onward)[: max(len(text), _PASSAGE)], below_order):
                is_ours = bool(self.depths[at]) or self._runs_to_line_end(prints[position : position + _LONGEST_DRAFT])
                context = "" if is_ours else context
            if is_ours:
                ours.add(at)
                context = (context + text)[-_CONTEXT:]
            below_order = not is_ours and (below_order or self.vocabulary.begins_order(tidy.as_order(self.texts[at])))
        return ours

    def _runs_to_line_end(self, prints: list[tuple[int, str]]) -> bool:
        """Tell a quote from a mended line, which may repeat part of the line that our refusal quoted."""
        passage = ""
        for _, text in prints:
            passage += text
            if passage not in self.sent:
                return False
            if len(passage) > _LONGEST_ECHO or self.sent.ends_line(passage):
                return True
        return False

    def _runs_past_draft(self, prints: list[tuple[int, str]]) -> bool:
        """Tell a quote that begins in the draft from numbered lines that the player has pasted as orders."""
        passage = ""
        for at, text in prints:
            passage += text
            if passage not in self.sent:
                return False
            if self.sent.has_line(text) and not self._may_be_drafted(at):
                return True
        return False

    def _may_be_drafted(self, at: int) -> bool:
        return bool(NUMBERED.match(self.texts[at])) or is_purpose(self.texts[at])

    def _begins_passage(self, at: int, text: str, passage: str, below_order: bool) -> bool:
        """Tell a quote from a player's order, or its wrapped end, that the draft happens to have too."""
        if self.depths[at]:
            return not self._is_order(at) or self.sent.has_line(text) or not (at and self.depths[at - 1])
        if self._is_order(at) or self._begins_wrapped_order(at):
            return False
        is_inside = self._looks_quoted(at) and not below_order
        if self.sent.has_line(text) and (is_inside or len(text) >= _SHORT_PASSAGE):
            return True
        return len(passage) >= _PASSAGE and (passage in self.sent if is_inside else self.sent.begins_line(passage))

    def _begins_wrapped_order(self, at: int) -> bool:
        if not self.vocabulary.begins_order(tidy.as_order(self.texts[at])):
            return False
        lines = [text for text in self.texts[at : at + 2 * _MOST_WRAPS] if text]
        return any(self.vocabulary.reads(tidy.as_order(" ".join(lines[:end]))) for end in range(2, len(lines) + 1))

    def _is_known(self) -> bool:
        """Tell whether the quote is of a mail that we have, so that whatever else stands in it is the player's."""
        ours = [at for at in self.quoted if at in self.ours]
        known = sum(len(self.texts[at]) for at in ours)
        if known < _PASSAGE or not self.sent.is_exact:
            return False
        # Below a long quote the player may write as much as they like.
        judged = range(ours[0], ours[-1]) if known > _LONG_QUOTE else range(len(self.texts))
        others = [at for at in self.quoted if at in judged and at not in self.ours and not self._is_order(at)]
        return known >= _LEAST_SHARE * (known + sum(len(self.texts[at]) for at in others))

    def _may_hold_orders(self) -> bool:
        """Tell whether an order in an unknown quote is likely to be the player's. No line of a report is an order."""
        texts = [self.texts[at] for at in self.quoted]
        if any(_OUR_WORDING.match(text) or (self.markers and NUMBERED.match(text)) for text in texts):
            return True
        unmarked = [at for at in self.quoted if at >= self.unmarked_from]
        return bool(unmarked) and not self.depths[unmarked[0]] and self._is_order(unmarked[0])

    def new_text(self) -> Iterator[Line]:
        own: Place = "new"
        armoured = is_tail = False
        for at, (line, text) in enumerate(zip(self.lines, self.texts, strict=True)):
            armour = None if self.depths[at] else _ARMOUR.match(text)
            armoured = armour[1] == "BEGIN" if armour else armoured
            is_tail = (is_tail or bool(self.depths[at - 1])) and self._is_tail(at)
            place: Place | None = None
            if at in self.ours or self.depths[at] or at in self.introductions:
                own = "new"
            if text in ("--", "- --") and not self.depths[at]:
                own = "signature"
            elif text and not (armour or armoured or at in self.ours or at in self.introductions):
                place = self._place_in_quote(at, own) if self._looks_quoted(at) else "unsure" if is_tail else own
                if may_introduce(text) and not self.sent and not self._orders_follow(at):
                    own = "unsure"
            typed = visible(line.text[:4000])
            if place and self.depths[at]:
                typed = QUOTE_MARKS.sub("", typed, count=1)
            yield replace(line, text=typed, place=place) if place else Line("")

    def _place_in_quote(self, at: int, own: Place) -> Place | None:
        """Place a line that looks quoted and is not known to be ours. None leaves it out."""
        if 0 < self.depths[at] < self._report_depth():
            return None  # the player's earlier mail, which quoted ours in its turn
        if at > self.report_to and not self.depths[at]:
            return own
        if not self.is_known:
            return "unsure" if self.may_hold_orders and not self._ends_report_line(at) else None
        if at < self.last_introduction:
            return "unsure"  # between two introductions stands an earlier mail
        if self.depths[at]:
            return "marked"
        follows_damage = self._is_cut_off(at) and at - 1 not in self.ours and self.texts[at - 1].startswith("[")
        return "unsure" if follows_damage else own

    def _report_depth(self) -> int:
        return self.depths[self.report_from] if self.is_known else 0

    def _is_cut_off(self, at: int) -> bool:
        """Tell whether the line may be the rest of the one above. Some programs leave the quote mark off it."""
        if at - 1 in self.introductions:
            return False
        if not at or not self.texts[at] or not self.texts[at - 1] or self.texts[at - 1].endswith((".", "-", "=")):
            return False
        above = self.lines[at - 1]
        return replace(above, margin=min(above.margin, _NARROWEST_QUOTE)).may_run_into(self.lines[at])

    def _is_tail(self, at: int) -> bool:
        """Tell whether an unmarked line may end the quoted line above it, which we do not know."""
        if not self._is_cut_off(at) or at - 1 in self.ours:
            return False
        is_whole = NUMBERED.match(self.texts[at - 1]) and self._reads_untagged(self.texts[at - 1])
        return not (is_whole and self._is_order(at)) or self._ends_report_line(at)

    def _reads_untagged(self, text: str) -> bool:
        return self.vocabulary.reads(tidy.as_order(re.sub(r"^\[\w+\] ", "", text)))

    def _ends_report_line(self, at: int) -> bool:
        """Tell whether the line is plainly the wrapped end of a sentence of ours, or of a line of the draft."""
        if self.texts[at].startswith('"') or self.texts[at].endswith('"'):
            return True
        if not self._is_cut_off(at):
            return False
        ends_sentence = self.texts[at].endswith(".") and not tidy.is_capitalised(self.texts[at])
        return ends_sentence or self._reads_untagged(f"{self.texts[at - 1]} {self.texts[at]}")

    def _orders_follow(self, at: int) -> bool:
        below = next((each for each in range(at + 1, min(at + 4, len(self.texts))) if self.texts[each]), at)
        return self._is_order(below)
