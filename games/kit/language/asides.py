"""Cuts the asides out of a sentence: its manner, its reasons, its landmarks and the comments around it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.mentions import DETERMINERS, STATES, has_order_word, is_verb, plain_tokens
from games.kit.language.tokens import Token

Kind = Literal["idiom", "purpose", "reason", "landmark", "afterthought", "comment"]

_MOST_CUTS = 4
_MANNER = re.compile(
    rf",? \b(?:(?:through|across|over|along|down|up|on|into|out of|off|past|under cover of) the "
    rf"(?:(?:main|coast|coastal|drift|open|\w+ern) )?(?:{english.SCENERY})|{english.MANNER})\b"
)
_INSERTED = re.compile(
    r" ?\([^()]*[a-z]{3}[^()]*\)| (?:is|are|has|have) (?!to )[a-z ]+, so (?:it|they|she)\b|"
    rf"(?<=\w) (?:{english.FLOURISHES}) and\b"
)
_BETWEEN_CLAUSES = re.compile(r"((?:[,;:]| -+|\.\.\.)? (?:and then|and|then) |(?:[,;:]| -+|\.\.\.) )")
_OPENERS: dict[Kind, re.Pattern[str]] = {
    "reason": re.compile(rf"(?<![^ ])(?:{english.REASONS})\b"),
    "purpose": re.compile(
        r"(?<![^ ])(?:(?:in order |so as |ready |poised |hoping |trying |aiming |in position |just )?"
        rf"to (?:try (?:to|and) )?(?:(?:{english.PURPOSES})\b|(?P<verb>[a-z]+) (?=(?:the|a|an|my|your|them|it|up|"
        r"off)\b))"
        rf"|(?:ready|poised|in position) (?:to|for)\b|as (?:an?|my|our|the|\w+ (?:{english.ROLES}))\b|"
        rf"as (?:{english.ROLES})\b|in reserve\b|for (?!the moment|the time)(?=[a-z])|(?:{english.AIMS})\b)"
    ),
    "landmark": re.compile(rf"(?<![^ ])(?:(?:just|right|well|safely|tucked in|still) )?(?:{english.LANDMARKS}) "),
    "comment": re.compile(r"(?<= )(?:with|at|in|like) (?=(?:all|whatever|every|as|great|full|no|a) |[a-z]+$)"),
}
_AFTERTHOUGHT = re.compile(rf"(?:(?:will|just|then) )*(?:{english.AFTERTHOUGHTS})\b")
_LIMITS = re.compile(r"\b(?:if|unless|until|when|provided|except|otherwise|second thoughts?|reflection|meant)\b")
_MEANS = re.compile(r" (?:with|via|using|supported by|by) .*")


class Aside(NamedTuple):
    text: str
    kind: Kind = "comment"
    after: str = ""
    """The words of its sentence that stand before it."""


class _Clause(NamedTuple):
    joint: str
    """The comma or the "and" before it."""
    text: str


def without_asides(text: str, context: Context) -> Iterator[tuple[str, list[Aside]]]:
    """Yield the text, and then what is left as more and more is cut, with all that has been cut."""
    yield text, []
    shorter = _MANNER.sub(lambda found: found[0] * has_order_word(plain_tokens(found[0], context), context), text)
    if shorter != text:
        yield shorter, []
    cut = [_inserted(each[0].strip(" ,()"), shorter[: each.start() + 1]) for each in _INSERTED.finditer(shorter)]
    if cut:
        yield _INSERTED.sub("", shorter), cut
    for whole in dict.fromkeys((_INSERTED.sub("", text), _INSERTED.sub("", shorter))):
        parts = _BETWEEN_CLAUSES.split(whole)
        clauses = [_Clause(*pair) for pair in zip(["", *parts[1::2]], parts[::2], strict=True) if pair[1].strip()]
        yield from ((rest, [*cut, *more]) for rest, more in _shortened(clauses, context))


def _inserted(text: str, after: str) -> Aside:
    if re.fullmatch(rf"(?:{english.FLOURISHES}) and", text):
        return Aside(text, "purpose", after)
    return Aside(text, next((kind for kind, opener in _OPENERS.items() if opener.match(text)), "comment"), after)


def _shortened(clauses: list[_Clause], context: Context) -> Iterator[tuple[str, list[Aside]]]:
    """Cut each clause's aside: first only those with a strange word, and then the others, from the end."""
    options = [list(_cuts(clauses, at, context)) for at in range(len(clauses))]
    chosen = [_needed(cuts, context) for cuts in options]
    trials = [chosen]
    for at in reversed(range(len(clauses))):
        for depth in range(chosen[at] + 1, len(options[at])):
            trials.append([*chosen[:at], depth, *chosen[at + 1 :]])
    trials = [*trials[:_MOST_CUTS], [len(cuts) - 1 for cuts in options]]
    for trial in dict.fromkeys(map(tuple, trials)):
        kept, asides, is_open = "", list[Aside](), False
        for clause, cuts, depth in zip(clauses, options, trial, strict=True):
            rest, aside = cuts[depth]
            if is_open and _goes_on(clause, context):
                asides[-1] = asides[-1]._replace(text=asides[-1].text + clause.joint + clause.text)
                continue
            is_open = (
                aside is not None
                and aside.kind != "comment"
                and clause.text.endswith(aside.text)
                and bool(kept or rest)
            )
            asides += [aside._replace(after=f"{kept} {clause.text.partition(aside.text)[0]}".strip())] if aside else []
            kept += (clause.joint * bool(kept) + rest) * bool(rest)
        if kept and asides:
            yield kept.removeprefix("so "), asides


def _cuts(clauses: list[_Clause], at: int, context: Context) -> Iterator[tuple[str, Aside | None]]:
    """Yield what may be kept of a clause and what is then cut, the least first."""
    joint, text = clauses[at]
    yield text, None
    starts = {
        found.start(): kind
        for kind, opener in reversed(_OPENERS.items())
        for found in opener.finditer(text)
        if not (word := found.groupdict().get("verb")) or _is_strange(plain_tokens(word, context)[0], context)
    }
    reasons = [start for start, kind in starts.items() if kind not in ("landmark", "comment")]
    is_afterthought = "and" in joint and _AFTERTHOUGHT.match(text)
    # A landmark inside a reason belongs to it.
    last = -1 if is_afterthought else min(reasons, default=len(text))
    for start in sorted((each for each in starts if each <= last or each in reasons), reverse=True):
        if start or (len(clauses) > 1 and not is_afterthought):
            aside, means = text[start:], _MEANS.search(text, start)
            if means and (has_order_word(plain_tokens(means[0], context), context) or " via " in means[0]):
                yield text[:start].strip() + means[0], Aside(text[start : means.start()], starts[start])
            else:
                yield text[:start].strip(), Aside(aside, starts[start])
    if is_afterthought:
        yield "", Aside(text, "afterthought")
    elif len(clauses) > 1 and 0 not in starts and _may_be_comment(clauses, at, context):
        leads_to_order = any(each.text.startswith("so ") for each in clauses[at + 1 : at + 2])
        yield "", Aside(text, "reason" if leads_to_order and not at else "comment")


def _may_be_comment(clauses: list[_Clause], at: int, context: Context) -> bool:
    """Tell whether a clause stands apart, and neither gives an order nor is one of a list of names."""
    joints = [clause.joint for clause in clauses[at : at + 2]]
    if _LIMITS.search(clauses[at].text) or ";" in joints[0]:
        return False
    if re.search(r"\w", joints[0]) or (not at and not joints[-1].strip("andthe ")):
        return False
    tokens = plain_tokens(clauses[at].text, context)
    words = [token.text for token in tokens]
    has_verb = any(is_verb(words, each, context) for each in range(len(words)))
    if has_order_word(tokens, context) and (at or joints[-1] != ": "):
        return any(STATES.fullmatch(word) for word in words)
    return not _is_only_names(tokens) and not (has_verb and any(token.is_own for token in tokens))


def _needed(cuts: list[tuple[str, Aside | None]], context: Context) -> int:
    """Return the first cut that takes away the clause's strange words, or all that can be taken of them."""
    counts = [sum(_is_strange(each, context) for each in plain_tokens(rest, context)) * bool(rest) for rest, _ in cuts]
    return counts.index(min(counts))


def _is_strange(token: Token, context: Context) -> bool:
    is_noun = token.text in english.UNIT_NOUNS or token.text in english.PLACE_NOUNS
    return bool(token.text) and not (is_noun or token.is_known(context.known_words))


def _goes_on(clause: _Clause, context: Context) -> bool:
    """Tell whether a clause is only more of a list, as the last words are in "to cover Giessen and Wetzlar"."""
    tokens = plain_tokens(clause.text, context)
    is_scenery = clause.joint == " and " and len(tokens) < 4 and tokens[0].text in (*DETERMINERS, "home", "his", "me")
    is_listed = _is_only_names(tokens) and clause.text[0].isalnum()
    return "then" not in clause.joint and (is_listed or (is_scenery and not has_order_word(tokens, context)))


def _is_only_names(tokens: list[Token]) -> bool:
    return all(token.things or token.text in DETERMINERS or token.text in english.UNIT_NOUNS for token in tokens)
