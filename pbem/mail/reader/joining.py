"""Joins the lines of an order that a mail program has wrapped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from games.kit.errors import Illegal
from games.kit.fields import HEX_PATTERN
from games.kit.language.english import RETRACTING, folded
from games.kit.language.meanings import Ambiguous
from games.kit.language.rewording import Reworder, sentences_of
from games.kit.language.sentences import Rewording
from games.kit.language.statements import Statement
from pbem.mail.reader import requests, tidy
from pbem.mail.reader.lines import WIDEST_WRAP, Line, Place
from pbem.mail.reader.names import is_slip
from pbem.mail.reader.vocabulary import Vocabulary, looks_like_name, verb_of

UNREAD = Illegal("this seems to be about the game, but it is not an order", hint='Put "say" or "#" before talk.')
_MOST_WRAPS, _MOST_LOOSE_WRAPS, _LONGEST_PARAGRAPH = 36, 6, 1000
_ACCEPTING = re.compile(
    r"(?:(?:yes|ok|okay|please|i|i'll|we|will),? )*accept (?:the |your )?(?:staff(?:'s)? )?(?:draft|orders|plan)"
    r"(?: as (?:it )?(?:is|stands))?(?:,?( except [-0-9, and]+))?(?:,? (?:please|thanks))?"
)
_DIGESTS = re.compile(r"(?:[0-9]{1,9} )?[0-9a-f]{32,}+(?: [0-9a-f]++)*+")
"""The rest of a receipt, whose words are so long that it always wraps."""


@dataclass
class WholeLine:
    """Holds a line as the player typed it."""

    typed: str
    order: str
    """As the order language would have it."""
    reads: bool
    place: Place
    is_apart: bool
    """An empty line or a quote stands above it."""
    is_cut_off: bool
    """Its first word would not have fitted on the line above."""
    reworded: list[str] | Illegal | None = None
    """The orders that a loosely worded line stands for, of which `order` is the first, or why it is in doubt."""
    guess: str = ""
    """Why the player must see those orders before they are carried out."""
    asks: Sequence[str] = ()
    """The commands that give what the line asks for in the player's own words."""
    talk: Sequence[str] = ()
    """The sentences beside its orders that were passed over."""


def whole_lines(lines: list[Line], vocabulary: Vocabulary) -> Iterator[WholeLine]:
    return _Joiner(lines, vocabulary).run()


def _with_rewording(line: WholeLine, said: Rewording | Illegal | None) -> tuple[WholeLine, bool]:
    """Give the line as it is read loosely, and whether it changes the last order above."""
    if not isinstance(said, Rewording):
        return replace(line, reworded=said), False
    orders = [str(each).lower() for each in said.statements]
    order = next(iter(orders), line.order)
    typed = {tidy.as_order(folded(each)): each for each in sentences_of(line.typed)} if said.talk else {}
    talk = [typed.get(tidy.as_order(each), each) for each in said.talk]
    return replace(line, order=order, reads=bool(orders), reworded=orders, guess=said.guess, talk=talk), said.amends


class _Joiner:
    def __init__(self, lines: list[Line], vocabulary: Vocabulary) -> None:
        self.reworder, self.standing_alone = vocabulary.reworder(), dict[int, bool]()
        said = [at for at, line in enumerate(lines) if any(char.isalnum() for char in line.text)]
        self.lines, self.vocabulary = [lines[at] for at in said], vocabulary
        self.gaps = [at - above - 1 for above, at in zip([-2, *said], said, strict=False)]
        is_double_spaced = len(said) > 5 and 0 not in self.gaps and (2 in self.gaps or 3 in self.gaps)
        self.spacing = int(is_double_spaced)
        self.cleaned = [tidy.as_order(line.text) for line in self.lines]
        orders = (line for line, text in zip(self.lines, self.cleaned, strict=True) if vocabulary.begins_order(text))
        self.is_wrapped = all(line.width <= WIDEST_WRAP for line in orders)
        """One order that has come through long shows that the mail program cuts none."""

    def run(self) -> Iterator[WholeLine]:
        """Yield the lines. One that adds to the last order, as "1/319 supports" does, is made part of its line."""
        waiting: list[WholeLine] = []
        for line, amends in self._each():
            if amends and isinstance(line.reworded, list):
                last = waiting[0]
                orders = [*(last.reworded[:-1] if isinstance(last.reworded, list) else ()), *line.reworded]
                typed, guess = f"{last.typed} {line.typed}", last.guess or line.guess
                talk = [*last.talk, *line.talk]
                waiting[0] = replace(last, typed=typed, order=orders[0], reworded=orders, guess=guess, talk=talk)
            elif self._statements(line):
                yield from waiting
                waiting = [line]
            elif waiting:
                waiting.append(line)
            else:
                yield line
            if self.reworder:
                self.reworder.note(self._statements(line))
        yield from waiting

    def _each(self) -> Iterator[tuple[WholeLine, bool]]:
        at = 0
        while at < len(self.lines):
            line, order = self.lines[at], self.cleaned[at]
            if order.startswith(("#", "-----begin pgp", "hash sha")):
                at += 1
                continue
            has_own_words = self.vocabulary.keeps_own_words(order) and self.vocabulary.reads(order)
            strict = self._own_words(at) if has_own_words else self._longest_order(at)
            order, end = strict or (order, at + 1)
            said = None
            if line.place == "new" and not strict and (asking := self._with_requests(at)):
                yield from asking[0]
                at = asking[1]
                continue
            if line.place == "new" and not has_own_words:
                if self.vocabulary.language and (accept := _ACCEPTING.fullmatch(self.cleaned[at])):
                    order, end = strict = f"accept{accept[1] or ''}", at + 1
                else:
                    said, end = self._loose_order(at, strict) or (None, end)
            typed = " ".join(each.text for each in self.lines[at:end])
            whole = WholeLine(typed, order, bool(strict), line.place, self.gaps[at] > self.spacing, self._was_cut(at))
            if line.place == "new" and not (strict or said) and self.reworder and self.reworder.has_unread_part(order):
                yield from self._by_sentence(whole, self.reworder)
            else:
                yield _with_rewording(whole, said)
            at = end

    def _by_sentence(self, line: WholeLine, reworder: Reworder) -> Iterator[tuple[WholeLine, bool]]:
        """Take a paragraph apart, so that only the sentences that cannot be read need mending."""
        for at, typed in enumerate(sentences_of(line.typed)):
            yield self._sentence(typed, reworder, is_first=not at, is_apart=line.is_apart)

    def _sentence(self, typed: str, reworder: Reworder, *, is_first: bool, is_apart: bool) -> tuple[WholeLine, bool]:
        order = tidy.as_order(typed)
        said: Rewording | Illegal | None
        try:
            said = reworder.read(order, goes_on=not is_first)
        except Ambiguous as doubt:
            said = doubt
        if said is None and reworder.may_be_order(order):
            said = reworder.explained(order, UNREAD)
        return _with_rewording(WholeLine(typed, order, False, "new", is_apart and is_first, False), said)

    def _with_requests(self, at: int) -> tuple[Iterator[tuple[WholeLine, bool]], int] | None:
        """Give the sentences of a line that asks for something in the player's own words, and where it ends."""
        if not (reworder := self.reworder) or (self._was_cut(at) and not tidy.is_capitalised(self.lines[at].text)):
            return None
        end = at + 1
        while end < at + _MOST_LOOSE_WRAPS and self._may_go_on(end):
            end += 1
        sentences = requests.parts_of(" ".join(each.text for each in self.lines[at:end])[:_LONGEST_PARAGRAPH])
        asked = [requests.commands_for(each, self.vocabulary, reworder) for each in sentences]
        if not any(asked) or sum(len(each.text) + 1 for each in self.lines[at:end]) > _LONGEST_PARAGRAPH:
            return None
        # Talk that takes an order back must be read together with it.
        if any(
            RETRACTING.search(each.lower()) for each, commands in zip(sentences, asked, strict=True) if not commands
        ):
            return None

        def each_sentence() -> Iterator[tuple[WholeLine, bool]]:
            is_apart = self.gaps[at] > self.spacing
            for number, (typed, commands) in enumerate(zip(sentences, asked, strict=True)):
                if commands:
                    yield (
                        WholeLine(typed, commands[0], False, "new", is_apart and not number, False, asks=commands),
                        False,
                    )
                else:
                    yield self._sentence(typed, reworder, is_first=not number, is_apart=is_apart)

        return each_sentence(), end

    def _statements(self, line: WholeLine) -> list[Statement]:
        orders = line.reworded if isinstance(line.reworded, list) else [line.order] * line.reads
        language = self.vocabulary.language
        if not language or line.place != "new":
            return []
        return [language.statement(each) for each in orders if verb_of(each) in language.verbs]

    def _loose_order(self, at: int, strict: tuple[str, int] | None) -> tuple[Rewording | Ambiguous, int] | None:
        """Give the longest run of lines that reads as loosely worded orders, unless the syntax reads it as well."""
        if not self.reworder or (strict and verb_of(strict[0]) in (*self.vocabulary.commands, "accept")):
            return None
        last = at + 1
        while last < at + _MOST_LOOSE_WRAPS and self._may_go_on(last):
            last += 1
        is_plain = strict and self.vocabulary.knows_names_in(strict[0])
        for end in range(max(last, strict[1] if strict else 0), strict[1] - (not is_plain) if strict else at, -1):
            try:
                said = self.reworder.read(" ".join(self.cleaned[at:end]))
            except Ambiguous as doubt:
                return None if strict else (doubt, end)
            if said is not None:
                is_cut_short = end < last and self._is_rest_of_sentence(end)
                return None if is_cut_short else (said, end)
        return None

    def _may_go_on(self, at: int) -> bool:
        if not self._can_join(at) or self.lines[at - 1].text.rstrip().endswith((".", "!", "?")):
            return False
        if all(map(HEX_PATTERN.fullmatch, self.cleaned[at].replace(",", " ").split())):
            return True
        return self._was_cut(at) and not (self._stands_alone(at) and self._stands_alone(at - 1))

    def _stands_alone(self, at: int) -> bool:
        if at not in self.standing_alone:
            try:
                is_read = self.vocabulary.reads(text := self.cleaned[at])
                self.standing_alone[at] = is_read or bool(self.reworder and self.reworder.read(text) is not None)
            except Ambiguous:
                self.standing_alone[at] = True
        return self.standing_alone[at]

    def _is_rest_of_sentence(self, at: int) -> bool:
        """Tell whether a line that may have been wrapped is neither an order nor the start of a sentence."""
        return not (tidy.is_capitalised(self.lines[at].text) or self._stands_alone(at))

    def _can_join(self, at: int) -> bool:
        """Say whether wrapped lines can be joined here.

        One empty line is allowed, since Outlook puts one after each.
        """
        if at >= len(self.lines) or self.cleaned[at].startswith("#"):
            return False
        return self.gaps[at] <= 1 and self.lines[at].place == self.lines[at - 1].place

    def _was_cut(self, at: int) -> bool:
        return at > 0 and self.gaps[at] <= 1 and self.is_wrapped and self.lines[at - 1].may_run_into(self.lines[at])

    def _longest_order(self, at: int) -> tuple[str, int] | None:
        """Give the longest run of lines that reads, since a wrapped move is still a valid, shorter move."""
        if not self.vocabulary.begins_order(self.cleaned[at]):
            return None
        text, longest = self.cleaned[at], None
        for end in range(at + 1, at + _MOST_WRAPS):
            complete = self.vocabulary.reads(text)
            if complete:
                longest = text, end
            if not self._can_join(end) or not self._continues(text, end, complete=complete):
                break
            text = f"{text} {self.cleaned[end]}"
        return longest

    def _continues(self, text: str, at: int, *, complete: bool) -> bool:
        following, vocabulary = self.cleaned[at], self.vocabulary
        first, words = verb_of(following), following.replace(",", " ").split()
        if all(map(HEX_PATTERN.fullmatch, words)) or _DIGESTS.fullmatch(following) or first == "else":
            return True
        was_cut, is_keyword = self._was_cut(at), vocabulary.is_keyword(first, text)
        if vocabulary.begins_order(following):
            if text.endswith((" then", " else", " try", ":")):
                return True
            if not vocabulary.reads(following):
                return was_cut or is_keyword
            return was_cut and (is_keyword or not complete)
        if not all(map(vocabulary.is_order_word, words)):
            # A name may be mistyped, or that of a group which an earlier line forms.
            is_mostly_order = sum(map(vocabulary.is_order_word, words)) * 2 >= len(words) and any(
                map(looks_like_name, words)
            )
            return was_cut and self.gaps[at] <= self.spacing and (is_mostly_order or not complete)
        # A lone name that is also a word may be the player's own, signing off.
        return not complete or was_cut or first in vocabulary.jargon or len(words) > 1 or not first.isalpha()

    def _own_words(self, at: int) -> tuple[str, int]:
        """Join words for the opponent across a wrap, but never swallow anything that might be an order."""
        text, end = tidy.with_own_words(self.lines[at].text, verb_of(self.cleaned[at])), at + 1
        while end < at + _MOST_WRAPS and self._can_join(end) and self._goes_on(text, end):
            text, end = f"{text} {self.lines[end].text}", end + 1
        return text, end

    def _goes_on(self, text: str, at: int) -> bool:
        typed, order, vocabulary = self.lines[at].text, self.cleaned[at], self.vocabulary
        if _DIGESTS.fullmatch(typed):
            return True
        is_mid_sentence = typed[:1].islower() and not tidy.ends_sentence(text)
        if not self._was_cut(at) or (self.gaps[at] > self.spacing and not is_mid_sentence):
            return False
        first, *rest = order.split() or [""]
        if vocabulary.reads(order):
            return is_mid_sentence and not rest and tidy.ends_sentence(typed)
        has_verb = first in vocabulary.verbs or any(is_slip(first, verb) for verb in vocabulary.verbs)
        if not vocabulary.names.mentioned(tidy.plain(typed)) and not (has_verb and any(map(looks_like_name, rest))):
            return True
        goes_on = tidy.ends_sentence(typed) or (at + 1 < len(self.lines) and self._was_cut(at + 1))
        return not has_verb and not tidy.ends_sentence(text) and goes_on
