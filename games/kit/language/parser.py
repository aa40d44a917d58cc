"""Reads a game's scripts: its own orders, and the words that every game shares."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import get_args, get_type_hints

from games.kit.errors import Fault, Illegal, Refused
from games.kit.language.matching import match
from games.kit.language.statements import Correction, Do, If, Signal, Standing, Statement, StopIf, Test
from games.kit.orders import Condition, Order, Policy
from games.kit.syntax import first_words, grammar

MOST_LINES = 2000
MOST_CHARACTERS = 2000
_MOST_FAULTS = 20
_MOST_BRANCHES = 10
_SIGNALS = get_args(get_type_hints(Signal)["words"])
_SHARED_VERBS = ("if", "else", "try", "stop", "standing", "correction", *(words.split()[0] for words in _SIGNALS))


def _split(text: str, word: str) -> tuple[str, str]:
    """Return the text before and after the first use of a word. Without the word, all of it is before."""
    before, *after = re.split(rf"(?:^|\s){word}\s", text, maxsplit=1, flags=re.IGNORECASE)
    return before.strip(), "".join(after).strip()


class NoVerb(Illegal):
    """Raised when a line does not begin with a verb. `meant` is one that its first word is close to, if any is."""

    def __init__(self, word: str, meant: str) -> None:
        hint = f'Did you mean "{meant}"?' if meant else 'The orders are listed under "help".'
        super().__init__(f'"{word[:40]}" does not begin an order here', hint=hint)
        self.meant = meant


class Language:
    def __init__(
        self, orders: Iterable[type[Order]], policies: Iterable[type[Policy]], conditions: Iterable[type[Condition]]
    ) -> None:
        self.orders = [order for order in orders if hasattr(order, "syntax")]
        self.policies = {policy.kind: policy for policy in policies if hasattr(policy, "syntax")}
        self.conditions = [condition for condition in conditions if hasattr(condition, "syntax")]
        self.by_name = {order.__name__: order for order in self.orders}
        if len(self.by_name) < len(self.orders):
            raise TypeError("two orders have the same class name")
        self.by_verb: dict[str, list[type[Order]]] = {}
        for order in self.orders:
            for verb in first_words(order):
                self.by_verb.setdefault(verb, []).append(order)
        self.verbs = frozenset((*self.by_verb, *_SHARED_VERBS))
        """Every word that can begin a line."""
        phrases = (*self.policies.values(), *self.conditions)
        self.fixed_words = frozenset(word for phrase in phrases for word in grammar(phrase).keywords)
        """The words that have a place in a standing order or a condition."""
        self.statement = lru_cache(maxsize=4096)(self._statement)

    def script(
        self, text: str, read: Callable[[int, str], list[Statement]] | None = None
    ) -> list[tuple[int, Statement]]:
        """Return every statement with its line number, or raise `Refused` with each line that cannot be read.

        `read` takes the place of `statement`, and is given each line with its number.
        """
        faults, statements = [], list[tuple[int, Statement]]()
        for number, line in _lines(text):
            try:
                statements += [(number, each) for each in (read(number, line) if read else [self.statement(line)])]
            except Illegal as error:
                faults.append(Fault.of(number, line[:200], error))
                if len(faults) == _MOST_FAULTS:
                    break
        if faults:
            raise Refused(faults)
        return statements

    def _statement(self, line: str) -> Statement:
        if len(line) > MOST_CHARACTERS:
            raise Illegal(f"a line may have {MOST_CHARACTERS:,} characters at most")
        words = line.lower().split()
        if " ".join(words) in _SIGNALS:
            return Signal(" ".join(words))  # type: ignore[arg-type]
        try:
            if words[:1] == ["standing"]:
                return self._standing(_split(line, "standing")[1])
            if words[:1] == ["correction"]:
                return _correction(" ".join(words[1:]))
            if words[:2] == ["stop", "if"]:
                return StopIf(self._test(_split(line, "if")[1]))
            return self._branching(line, _MOST_BRANCHES)
        except Illegal:
            before, mark, _ = line.partition(" #")
            if not mark:
                raise
            return self._statement(before.strip())

    def _branching(self, line: str, depth: int) -> Do | If:
        if not depth:
            raise Illegal(f"an `if` may have {_MOST_BRANCHES} branches at most")
        if re.match(r"if\s", line, re.IGNORECASE):
            test, rest = _split(line[3:], "then")
            if not rest:
                test, rest = [*re.split(r":\s", line[3:], maxsplit=1), ""][:2]
            if not rest:
                raise Illegal('an "if" needs a "then"', hint='Write "if CONDITION then ORDER".')
            then, otherwise = _split(rest, "else")
            return If(self._test(test), self._do(then), self._branching(otherwise, depth - 1) if otherwise else None)
        try:
            return self._do(line)
        except Illegal:
            order, test = _split(line, "if")
            if not order or not test:
                raise
            return If(self._test(test), self._do(order))

    def _do(self, line: str) -> Do:
        tentative = bool(re.match(r"try\s", line, re.IGNORECASE))
        line = line[4:].strip() if tentative else line
        try:
            return Do(self.order(line), tentative)
        except Illegal:
            order, test = _split(line, "until")
            if not test:
                raise
            return Do(self.order(order), tentative, self._test(test))

    def order(self, line: str) -> Order:
        verb = "".join(line.lower().replace(",", " ").split()[:1])
        if verb in self.by_verb:
            return match(line, self.by_verb[verb])
        if verb == "else":
            raise Illegal('an "else" must follow an "if"')
        close = get_close_matches(verb, [*self.by_verb, "standing", *_SIGNALS], n=1)
        raise NoVerb(verb, "".join(close))

    def _test(self, text: str) -> Test:
        groups = (
            re.split(r"\sand\s", group, flags=re.I)
            for group in re.split(r"\sor\s(?!better|more|less)", text, flags=re.I)
        )
        return Test(tuple(tuple(self._condition(part.strip()) for part in group) for group in groups))

    def _condition(self, text: str) -> tuple[bool, Condition]:
        negated = re.match(r"(not|no)\s", text, re.IGNORECASE)
        return not negated, match(text[negated.end() :] if negated else text, self.conditions)

    def _standing(self, text: str) -> Standing:
        scoped = re.fullmatch(r"(.*)\sfor\s+(\S+)", text, re.IGNORECASE)
        policy, subject = scoped.groups() if scoped else (text, "")
        kind, *rest = policy.lower().split() or [""]
        if kind not in self.policies and not (kind == "all" and rest in (["ask"], ["default"])):
            kinds = ", ".join(self.policies)
            raise Illegal(f'there is no standing order "{kind[:40]}"', hint=f"The kinds are {kinds}.")
        if rest in (["ask"], ["default"]):
            return Standing(kind, "ask" if rest == ["ask"] else "default", subject)
        return Standing(kind, match(policy, [self.policies[kind]]), subject)


def _correction(pack: str) -> Correction:
    if not re.fullmatch(f"withdraw|[0-9a-f]{{{Correction.DIGITS}}}", pack):
        raise Illegal("this names no pack", hint='Copy the line out of the proposal, or write "correction withdraw".')
    return Correction("" if pack == "withdraw" else pack)


def with_lines_replaced(text: str, replacements: Mapping[int, list[str]]) -> str:
    """Put other lines for those with the given numbers. An `else` line goes with the `if` above it."""
    if not replacements:
        return text
    starts, kept, is_replaced = {number for number, _ in _lines(text)}, list[str](), False
    for number, raw in enumerate(text.splitlines(), start=1):
        is_replaced = number in replacements if number in starts else is_replaced
        if number in starts or not (is_replaced and raw.lower().split()[:1] == ["else"]):
            kept += replacements.get(number, [raw])
        else:
            kept.append("")
    return "\n".join(kept)


def _lines(text: str) -> list[tuple[int, str]]:
    """Return the numbered lines without blanks and comments, and with each `else` joined to the `if` above it."""
    lines: list[tuple[int, str]] = []
    for number, raw in enumerate(text.splitlines(), start=1):
        line = " ".join(raw.split())
        if not line or line.startswith("#"):
            continue
        if lines and line.lower().startswith("else ") and lines[-1][1].lower().startswith("if "):
            lines[-1] = (lines[-1][0], f"{lines[-1][1]} {line}"[: MOST_CHARACTERS + 1])
        else:
            lines.append((number, line))
        if len(lines) > MOST_LINES:
            raise Refused(f"a submission may have {MOST_LINES:,} orders at most")
    return lines
