"""Sorts a player's new text into orders, talk and lines in doubt."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Literal

from msgspec import Struct

from games.kit.errors import Fault, Illegal
from games.kit.language.english import HANDING_OVER, SIGN_OFF
from games.kit.language.parser import MOST_LINES
from games.kit.language.rewording import Guess
from pbem.mail.reader import talk, tidy
from pbem.mail.reader.joining import UNREAD, WholeLine, whole_lines
from pbem.mail.reader.lines import Line
from pbem.mail.reader.mime import Unreadable
from pbem.mail.reader.names import is_slip, without_lookalikes
from pbem.mail.reader.vocabulary import ASKING, ENDINGS, NUMBERED, Vocabulary, looks_like_name, verb_of

_MOST_SKIPPED, _MOST_CLOSING = 2000, 20
_FINAL = re.compile(
    r"resign|draw|abandon|decline(?: confirm)?|claim|confirm|continue|resume|agree|unsubscribe|cancel orders"
    r"|note clear|pgp off|rekey none|account close .*"
)
"""What cannot be undone."""
_NEVER_SKIPPED = ("preview", "draft", "say", "note")
_LINK = re.compile(r"<(?:https?|mailto):|https?://")
_LEADS_ON = re.compile(r"\b(?:to|a|the|i|we|you|will|shall|should|would|could|might|may|must|not|never|am|be|or|just)$")
_OTHER_TIME = re.compile(
    r"\b(?:last|previous|earlier|next|later|recap|if|unless|would|could|might|maybe|not)\b|n't", re.I
)
_RUNS_ON = re.compile(r"(?:and|but|or|if|unless|when|which|because|was|were|is|would|last|next)\b")
_NAMES_PHASE = re.compile(
    r"\b(?:turn|phase|segment|moves?|orders|pass|hold|holds|nothing|done|eot|set-?up|deployment|missions)\b",
    re.IGNORECASE,
)
_ENDS_IN_WORDS = re.compile(r"\b(?:turn|phase|segment|cycle)\b", re.IGNORECASE)

_AGAIN = "If you mean it, send it again on a line of its own."
_QUOTED = Illegal("this may belong to the quoted mail or to your signature", hint=_AGAIN)
_UNCLEAR = Illegal("this may be talk, and it could not be undone", hint=_AGAIN)
_IN_SENTENCE = Illegal("this may be the end of the sentence above it", hint=_AGAIN)
_RUNS_INTO_TALK = Illegal("this may be the start of the sentence below it", hint=_AGAIN)
_STAYS = Illegal(
    "this does not change the draft", hint='Leave its lines out by their numbers, as in "accept except 3 7".'
)
_NUMBERED = Illegal(
    "a line that begins with a number in square brackets is the report's, not yours",
    hint='Leave the number out, or write "accept".',
)

_Verdict = Literal["order", "talk"] | Illegal


class Entry(Struct, frozen=True):
    """Holds an order or a command or, with a `doubt`, a line as it was typed."""

    text: str
    doubt: Fault | None = None
    typed: str = ""
    """The loosely worded line from which the order was read."""
    guess: str = ""
    """Why the player must see that reading before it is carried out."""

    @property
    def is_request(self) -> bool:
        """Tell whether this is a command that the player asked for in their own words."""
        return bool(self.typed) and not self.doubt and verb_of(self.text) in ASKING


@dataclass
class Sorted:
    entries: list[Entry] = field(default_factory=list)
    """In the order typed."""
    skipped: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    """The lines that are surely the player's own, as typed, but for the signature and the commands."""
    closing: list[str] = field(default_factory=list)
    """Those among them that stand below the last order."""

    @property
    def understood(self) -> list[str]:
        return [entry.text for entry in self.entries if not entry.doubt]

    @property
    def doubts(self) -> list[Fault]:
        return [entry.doubt for entry in self.entries if entry.doubt]

    @property
    def guesses(self) -> list[Guess]:
        guessed = (entry for entry in self.entries if entry.guess and not entry.doubt)
        lines = groupby(guessed, lambda entry: (entry.typed, entry.guess))
        return [Guess(typed, "; ".join(entry.text for entry in line), why) for (typed, why), line in lines]


def sort_lines(lines: list[Line], vocabulary: Vocabulary, people: Collection[str] = ()) -> Sorted:
    noticed = (line for line in whole_lines(lines, vocabulary) if line.reads or line.place != "unsure")
    whole = list(islice(noticed, MOST_LINES + _MOST_SKIPPED + 1))
    if sum(line.reads for line in whole) > MOST_LINES:
        raise Unreadable(f"A submission may have {MOST_LINES:,} orders at most")
    if sum(not line.reads for line in whole) > _MOST_SKIPPED:
        raise Unreadable(f"A mail may have {_MOST_SKIPPED:,} lines at most that are neither orders nor quoted")
    return _Sorter(whole, vocabulary, people).run()


def _signs_off(typed: str) -> bool:
    return talk.is_courtesy(typed) or talk.is_name(typed)


class _Sorter:
    def __init__(self, lines: list[WholeLine], vocabulary: Vocabulary, people: Collection[str]) -> None:
        self.lines, self.vocabulary, self.people = lines, vocabulary, people
        self.reworder = vocabulary.reworder()
        self.verdicts: list[_Verdict] = []
        self.found = Sorted()
        self.phrases: set[int] = set()
        """Where lines stand that read as orders only by accident."""
        self.played: list[int] = []
        """Where the game's own orders stand."""
        for at, line in enumerate(lines):
            if line.reads and not line.reworded and talk.is_accidental(line, self._position(at), vocabulary):
                self.phrases.add(at)
            elif line.reads and vocabulary.is_game_order(line.order):
                self.played.append(at)

    def run(self) -> Sorted:
        has_signed_off = False
        for at, line in enumerate(self.lines):
            if line.asks:
                self.verdicts.append("order")
                self.found.entries += [Entry(command, typed=line.typed) for command in line.asks]
                continue
            position = self._position(at)
            position.in_signature |= has_signed_off
            if line.reworded is not None:
                verdict = self._judge_loose(at, position)
            elif line.reads and not talk.is_phrase_not_command(line):
                verdict = self._judge_order(at, position)
            else:
                verdict = self._judge_other(line, position)
            self.verdicts.append(verdict)
            if line.place == "new" and (verdict != "order" or verb_of(line.order) not in self.vocabulary.commands):
                self.found.said.append(line.typed)
                self.found.closing = [] if verdict == "order" else [*self.found.closing[-_MOST_CLOSING:], line.typed]
            has_signed_off |= verdict == "talk" and position.in_closing and _signs_off(line.typed)
            if verdict == "order" and isinstance(line.reworded, list):
                self.found.entries += [Entry(order, typed=line.typed, guess=line.guess) for order in line.reworded]
                self.found.skipped += line.talk
            elif verdict == "order":
                self.found.entries.append(Entry(line.order))
            elif isinstance(verdict, Illegal):
                fault = Fault.of(len(self.found.entries) + 1, line.typed[:200], verdict)
                self.found.entries.append(Entry(fault.text, fault))
            elif line.place != "unsure":
                self.found.skipped.append(line.typed)
        return self.found

    def _position(self, at: int) -> talk.Position:
        line, above, below = self.lines[at], self._neighbour(at, -1), self._neighbour(at, 1)
        last_played = self.played[-1] if self.played else -1
        return talk.Position(
            below_order=bool(above and above.reads and above.order not in ENDINGS and at - 1 not in self.phrases),
            above_order=bool(below and below.reads),
            in_closing=bool(self.found.entries) and at > last_played,
            in_signature=line.place == "signature",
            mid_sentence=self._is_mid_sentence(at),
            below_accept=bool(above and above.reads and verb_of(above.order) == "accept"),
            after_end=next((each.text for each in reversed(self.found.entries) if not each.is_request), "") in ENDINGS,
            people=self.people,
        )

    def _neighbour(self, at: int, step: int) -> WholeLine | None:
        """Give the line above or below, if it is in the same paragraph."""
        if not 0 <= at + step < len(self.lines) or self.lines[max(at, at + step)].is_apart:
            return None
        return self.lines[at + step]

    def _is_mid_sentence(self, at: int) -> bool:
        if not at:
            return False
        line, above = self.lines[at], self.lines[at - 1]
        is_talk = self.verdicts[at - 1] != "order" if at <= len(self.verdicts) else not above.reads
        if not (is_talk or self.vocabulary.keeps_own_words(above.order)) or tidy.ends_sentence(above.typed):
            return False
        if _LEADS_ON.search(above.typed.lower()) and is_talk:
            return True
        is_long = is_talk and len(above.typed.split()) > 3 and not talk.is_courtesy(above.typed)
        return line.is_cut_off or (is_long and not line.is_apart)

    def _judge_other(self, line: WholeLine, position: talk.Position) -> _Verdict:
        if not self._is_about_game(line, position):
            return "talk"
        if NUMBERED.match(line.order):
            return _NUMBERED
        fault = self.vocabulary.fault(line.order)
        is_telling = not self.vocabulary.language or self.vocabulary.begins_order(line.order)
        is_telling |= any(
            is_slip(verb_of(line.order), verb) and len(verb_of(line.order)) > 3 for verb in self.vocabulary.verbs
        )
        fault = fault if fault and is_telling else UNREAD
        may_offer = verb_of(line.order) not in (*self.vocabulary.commands, "accept")
        return self.reworder.explained(line.order, fault) if self.reworder and may_offer else fault

    def _is_about_game(self, line: WholeLine, position: talk.Position) -> bool:
        reworder = self.reworder
        if reworder and line.place == "new" and not position.in_signature and not position.mid_sentence:
            is_below = bool(self.played) and self.played[0] < len(self.verdicts) and not position.after_end
            said = without_lookalikes(line.order)
            if reworder.may_be_order(said) or (is_below and reworder.may_qualify(said)):
                return True
            if reworder.is_remark(line.order):
                return False
        return talk.is_about_game(line, position, self.vocabulary)

    def _judge_loose(self, at: int, position: talk.Position) -> _Verdict:
        """Judge a loosely worded line, which is more easily part of some talk than the orders' own syntax is."""
        line, above, below = self.lines[at], self._neighbour(at, -1), self._neighbour(at, 1)
        if isinstance(line.reworded, Illegal):
            return line.reworded
        accepts = any(verb_of(each.order) == "accept" and each.reads for each in self.lines)
        if not line.reworded:
            return _STAYS if accepts else UNREAD if line.guess else "talk"
        if HANDING_OVER.fullmatch(tidy.as_order(line.typed)):
            is_idle = accepts or position.after_end or (position.in_signature and line.guess)
            return "talk" if is_idle or line.place != "new" else "order" if at == self.played[-1] else _UNCLEAR
        names_nothing = not self.vocabulary.names.mentioned(" ".join(line.reworded))
        if names_nothing and (
            position.after_end or position.in_signature or (position.mid_sentence and line.is_cut_off)
        ):
            return "talk"
        is_below_talk = above is not None and self.verdicts[-1] != "order"
        if above and is_below_talk and _OTHER_TIME.search(above.typed) and not above.typed.endswith((".", "!", "?")):
            return _IN_SENTENCE
        if position.mid_sentence and (line.is_cut_off or _LEADS_ON.search(self.lines[at - 1].typed.lower())):
            return _IN_SENTENCE
        if below and not below.reads and _RUNS_ON.match(below.typed) and not tidy.ends_sentence(line.typed):
            return _RUNS_INTO_TALK
        if line.order in ENDINGS:
            is_spelt_out = self.played[0] < at and bool(_ENDS_IN_WORDS.search(line.typed))
            return (
                "order"
                if (is_spelt_out or self._plainly_ends_phase(at)) and self._ends_more_than_talk(at)
                else _UNCLEAR
            )
        return "order" if not _FINAL.fullmatch(line.order) else _UNCLEAR

    def _ends_more_than_talk(self, at: int) -> bool:
        """Tell whether a loose ending follows the phase's last order or, as "that's all" does not, names the turn."""
        following = next((each for each in self.lines[at + 1 :] if each.reads), None)
        if following and self.vocabulary.is_game_order(following.order) and following.order not in ENDINGS:
            return False
        return self.played[0] < at or bool(_NAMES_PHASE.search(self.lines[at].typed))

    def _judge_order(self, at: int, position: talk.Position) -> _Verdict:
        line, vocabulary = self.lines[at], self.vocabulary
        is_played = vocabulary.is_game_order(line.order)
        if talk.is_accidental(line, position, vocabulary):
            return "talk"
        is_bare = not any(looks_like_name(word) or vocabulary.names.has(word) for word in line.order.split()[1:])
        if is_bare and _LINK.search(line.typed) and not re.search("@|://", line.order):
            return "talk"
        if position.mid_sentence and (verdict := self._judge_in_sentence(at, is_bare=is_bare)):
            return verdict
        if line.place == "unsure" and is_bare and vocabulary.takes_names(line.order) and len(line.order.split()) > 2:
            return "talk"  # such as a unit's "support 4, range 8"
        if line.place != "new":
            is_slogan = line.place == "signature" and is_bare and tidy.is_capitalised(line.typed)
            is_footer = line.place != "marked" and not is_played and verb_of(line.order) in vocabulary.commands
            return "talk" if is_slogan or (is_footer and line.order not in _NEVER_SKIPPED) else _QUOTED
        if not is_played and self._is_footer(at, position):
            return "talk"
        if line.order in ENDINGS:
            return "order" if self._plainly_ends_phase(at) else _UNCLEAR
        return "order" if not _FINAL.fullmatch(line.order) or self._plainly_commands(at) else _UNCLEAR

    def _judge_in_sentence(self, at: int, *, is_bare: bool) -> _Verdict | None:
        """Judge an order below talk that stops short, where it may be the rest of that sentence."""
        line, above, below = self.lines[at], self.lines[at - 1], self._neighbour(at, 1)
        leads_on = bool(_LEADS_ON.search(above.typed.lower()))
        if tidy.is_capitalised(line.typed) or not line.typed[:1].isalpha():
            return _UNCLEAR if _FINAL.fullmatch(line.order) and (leads_on or line.is_cut_off) else None
        is_wrapped = line.is_cut_off or leads_on
        runs_on = bool(below and not below.reads and below.typed[:1].islower() and not talk.is_courtesy(below.typed))
        if runs_on and below and len(below.typed.split()) > 2 and not is_bare:
            return _IN_SENTENCE
        if (tidy.ends_sentence(line.typed) or line.typed.endswith(",") or runs_on) and (is_wrapped or is_bare):
            is_certain = is_bare and (is_wrapped or not self.vocabulary.is_game_order(line.order))
            return "talk" if is_certain else _IN_SENTENCE
        return _IN_SENTENCE if leads_on or _FINAL.fullmatch(line.order) else None

    def _is_footer(self, at: int, position: talk.Position) -> bool:
        """Tell whether a command is a word of a signature or a footer, such as "Map" or "Club Secretary"."""
        line, verb = self.lines[at], verb_of(self.lines[at].order)
        if verb not in self.vocabulary.commands or verb in _NEVER_SKIPPED:
            return False
        below_talk = self.verdicts[-1:] == ["talk"]
        is_capitalised, talk_above = tidy.is_capitalised(line.typed), len(self.found.skipped)
        if verb in ("unsubscribe", "subscribe"):
            is_alone = not self.found.entries and (talk_above < 2 or (line.is_apart and not is_capitalised))
            return not is_alone and (below_talk or (line.is_apart and is_capitalised))
        if verb == "help" and line.typed.endswith("!") and len(self.lines) > 1:
            return True
        below = self._neighbour(at, 1)
        among_talk = below_talk and (not line.is_apart or bool(below and not below.reads))
        return is_capitalised and (position.in_signature or (among_talk and (position.in_closing or talk_above > 2)))

    def _plainly_ends_phase(self, at: int) -> bool:
        line = self.lines[at]
        is_exact = line.typed == line.order
        following = next((each for each in self.lines[at + 1 :] if each.reads), None)
        if self.played[0] == at and len(self.played) > 1 and following and following.order != "next phase":
            return is_exact and following is self._neighbour(at, 1)
        is_exclaimed = "!" in SIGN_OFF.sub("", line.typed)
        if self.played[0] == at:
            return not (is_exclaimed and len(self.lines) > 1)
        if self.verdicts[-1] == "talk" and self.lines[at - 1].reworded != []:
            is_in_style = tidy.is_capitalised(self.lines[self.played[0]].typed) or not tidy.is_capitalised(line.typed)
            return is_in_style and not is_exclaimed
        return not (is_exclaimed and line.is_apart)

    def _plainly_commands(self, at: int) -> bool:
        """Tell whether something that cannot be undone plainly stands as a command."""
        line, above, below = self.lines[at], self._neighbour(at, -1), self._neighbour(at, 1)
        if line.order == "resign" and any(self.lines[each].order not in ENDINGS for each in self.played):
            return False  # nobody who means to resign first moves their units
        if line.order == "unsubscribe" and self.played and not (above and above.reads):
            return False
        if below and not below.reads and below.typed[:1].islower() and len(below.typed.split()) > 2:
            return False
        if line.typed.lower() == line.order and not tidy.is_capitalised(line.typed):
            return True
        if len(self.lines) == 1:
            return True
        is_announced = at > 0 and self.lines[at - 1].typed.endswith((":", "?", "...", "…"))
        is_decorated = line.typed.rstrip(".").lower() != line.order.lower()
        is_among_orders = bool((above and above.reads) or (below and below.reads))
        return is_among_orders if is_announced or is_decorated or self.played else True
