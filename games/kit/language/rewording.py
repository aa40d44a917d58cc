"""Brings a line that is worded as people write to the syntax that is echoed and recorded."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count, groupby

import msgspec

from games.kit.engine import effort
from games.kit.errors import Illegal, is_allowed
from games.kit.language import english
from games.kit.language.asides import without_asides
from games.kit.language.clauses import Context, Reading, readings
from games.kit.language.colour import without_colour
from games.kit.language.descriptions import with_descriptions_named
from games.kit.language.frames import frame_of
from games.kit.language.gist import gist
from games.kit.language.lexicon import Lexicon, Thing
from games.kit.language.nearest import nearest
from games.kit.language.parser import Language, NoVerb
from games.kit.language.references import with_references_named
from games.kit.language.statements import Do, Signal, Statement, orders_in
from games.kit.language.tokens import SEPARATORS, Token, simplified, tokens_of, words_of
from games.kit.orders import Done, Hold, Order, Pass
from games.kit.questions import AnyQuestion
from games.kit.syntax import named_in

MOST_CHARACTERS = 400
"""A longer line is read only in the orders' own syntax."""
_MOST_STEPS_A_LINE, _MOST_STEPS = 6_000, 80_000
_STEPS_A_WORD, _STEPS_A_CLAUSE = 4, 20
_MOST_EXPLAINED = 20
_MOST_OFFERED = 4
_CONDITIONAL = re.compile(
    r"(?P<test>if\s.+?)(?:,? then\s|[,:]\s)(?P<then>.+?)(?:[,;]? (?:else|otherwise),?\s(?P<otherwise>.+))?", re.I
)
_TRAILING_TEST = re.compile(r"(?P<order>.+?),?\s(?P<test>(?:if|until)\s.+)", re.I)
_IF_ABLE = (
    r"if (?:possible|able|(?:(?:it|she) is |they are )?in range|i have (?:an action|the points)(?: left)?|"
    r"(?:it|she|they|i|we) can(?: (?:get there|get that far|reach(?: it)?|make it))?)"
)
_TENTATIVE = re.compile(rf"(?:try(?: to)?|{_IF_ABLE},?)\s(?P<first>.+)|(?P<last>.+?),? {_IF_ABLE}\W*", re.I)
_SECOND_BEST = re.compile(
    rf"(?:try(?: to)? )?(?P<first>.+?)(?:,? {_IF_ABLE})?[,;.]? (?:(?:and|or|but) )?"
    r"(?:otherwise|else|failing that|if not|if that(?:'s| is) (?:too far|blocked)|"
    r"if (?:it|she|they) can(?:'|no)t),? (?:to |just )?(?P<second>.+?)\W*",
    re.I,
)
_GROUP = re.compile(
    r"(?P<target>\b(?:at|on|against|attacks?|engages?|hits?|strikes?|shadows?|chases?) )?"
    r"\b(?:(?P<new>a(?: new)?)|the|my|our|your)(?P<nation> enemy| nato| soviet)? "
    r"task ?(?P<kind>force|group)\b(?! ?(?:\d|t[fg]))",
    re.I,
)
_TWO_SENTENCES = re.compile(r"; (?:the )?@ (?!support|escort|in support|will support|gives|provides|fires in)[a-z]")
_OR_STAYS = re.compile(r"[,;]? (?:otherwise|else|if not),? (?:(?:it|she|they) )?(?:stays?|holds?|waits?)(?: put)?\W*$")
_SAME_UNITS = re.compile(r"(?:then (?:it|they|she)|(?:it|they|she) (?:then|also)|it|she)\b")
"""These mean the units of the line above. A bare "they" may be the enemy's."""


class Ambiguous(Illegal):
    """Raised when a line has more than one meaning. Its hint offers each."""


class _TooTangled(Exception):
    pass


class Reworder:
    """Reads the lines of one script or mail, from the top down."""

    def __init__(self, lexicon: Lexicon, question: AnyQuestion | None = None) -> None:
        self.context, self.lexicon, self.language = Context(lexicon, question), lexicon, lexicon.game.language
        self._steps = self._limit = self._explained = 0
        self._last_actors: tuple[Token, ...] = ()

    def note(self, statement: Statement) -> None:
        """Take in a line that stands above those still to be read."""
        orders = orders_in(statement)
        if statement == Signal("next phase") or any(isinstance(order, Done | Pass) for order in orders):
            self.context.question = None
        for order in orders:
            names = list(named_in(order))
            self.context.groups += re.findall(r"^form (t[fg]\d+)", str(order).lower())
            actor = frame.actor if (frame := frame_of(type(order))) else None
            given = getattr(order, actor.name) or [] if actor else []
            self._last_actors = tuple(
                Token(name.lower(), (Thing(actor.category, name),))
                for name in ([given] if isinstance(given, str) else given)
                if actor
            )
            hexes = {name for category, name in names if category != "unit"}
            goal = re.fullmatch(r"(?:move|drop|land) .*? (?:to|in|at) ([A-Z]?\d{4})\b.*", str(order))
            for token in self._last_actors if hexes else ():
                self.context.destinations[token.things[0].name] = goal[1] if goal else None
            marching = {name for category, name in names if category == "formation" and str(order).startswith("march")}
            members = (
                [name for name, piece in self.lexicon.pieces.items() if piece.formation in marching] if marching else []
            )
            for unit in (*members, *(name for category, name in names if category == "unit")):
                self.context.visited.setdefault(unit, set()).update(hexes)

    def read(self, line: str) -> list[Statement] | None:
        """Return what the line says, or None if that is unknown. "1/11 stays put" says nothing, and gives no statement.

        Raise `Ambiguous` if it could say two things.
        """
        if (
            len(line) > MOST_CHARACTERS
            or self._steps > _MOST_STEPS
            or english.NOT_AN_ORDER.search(english.folded(line))
        ):
            return None
        with self._bounded():
            line = english.SIGN_OFF.sub("", english.GREETING.sub("", line.strip()))
            if (statements := self._statements(line)) is not None:
                return statements
            if (plain := without_asides(line, self.context)) not in ("", english.folded(line)):
                statements = self._statements(plain)
                is_play = statements and any(any(named_in(order)) for each in statements for order in orders_in(each))
                return statements if is_play else None
        return None

    def _statements(self, line: str) -> list[Statement] | None:
        texts = self._texts(_OR_STAYS.sub("", english.SO_I_PASS.sub("", line)))
        is_read = texts is not None and all(is_allowed(self.language.statement, text) for text in texts)
        return [self.language.statement(text) for text in texts or ()] if is_read else None

    def fitted(self, statement: Statement) -> list[Statement]:
        """Mend an order that is well formed but cannot be meant as it stands, since it would be refused.

        It is not asked for now, as `advance` is not in a movement phase; or it moves a unit that has yet to enter;
        or it moves as one stack units that stand apart.
        """
        if not isinstance(statement, Do) or statement != Do(order := statement.order) or not self.context.question:
            return [statement]
        if not self.context.is_asked_for(type(order)) and not isinstance(order, Done | Pass | Hold):
            read = self.read(str(order)) or []
            is_better = read and all(self.context.is_asked_for(type(each)) for one in read for each in orders_in(one))
            return [each for one in read for each in self.fitted(one)] if is_better else [statement]
        return [Do(each) for each in self._by_stack(order)]

    def explained(self, line: str, error: Illegal) -> Illegal:
        """Add the nearest orders to the reason why a line cannot be read."""
        text, offers, trouble = english.folded(line), [], ""
        self._explained += 1
        if self._explained > _MOST_EXPLAINED:
            return error
        if self._steps > _MOST_STEPS:
            return Illegal("there are too many loosely worded lines to read", hint="Send them in parts.")
        if english.NEGATION.search(text):
            return Illegal(
                "a line that says what is not to happen is no order", hint='Leave it out, or put "#" before it.'
            )
        if len(line) <= MOST_CHARACTERS and not re.match(r"\s*(if|standing|stop) ", text):
            with self._bounded():
                tokens = self._tokens(line)
                trouble = self._trouble(tokens)
                offers = nearest(tokens, self.context, self._tick)
        offered = _either(each for each in offers if each.lower() != text)
        if english.NOT_AN_ORDER.search(text):
            return Illegal("this reads as a question", hint=f"To order it, write {offered}." if offered else "")
        if not offered:
            return error
        reason, hint = error.reason, error.hint
        if isinstance(error, NoVerb) and not any(offer.startswith(error.meant or "#") for offer in offers):
            reason, hint = trouble, ""
        return Illegal(reason, error.rule, f"Nearest to it is {offered}. {hint}".strip())

    def _trouble(self, tokens: list[Token]) -> str:
        """Say which word keeps a line from being read, where one does."""
        if tokens and {thing.category for thing in tokens[0].things} == {"enemy"}:
            return f"{tokens[0].things[0].name} is not one of your units"
        if unknown := [token.text for token in tokens if not self._is_known(token)]:
            return f'"{unknown[0]}" is not understood here'
        return "this cannot be read as an order"

    def _is_known(self, token: Token) -> bool:
        return bool(token.things) or token.text in _words_in(self.language) or token.text[0].isdigit()

    @contextlib.contextmanager
    def _bounded(self) -> Iterator[None]:
        self._limit = min(self._steps + _MOST_STEPS_A_LINE, _MOST_STEPS)
        with contextlib.suppress(_TooTangled):
            yield

    def _tick(self, steps: int = 1) -> None:
        self._steps += steps
        effort.spend(steps)
        if self._steps > self._limit:
            raise _TooTangled

    def _tokens(self, line: str) -> list[Token]:
        words = words_of(_GROUP.sub(self._group, line))
        for name in self.lexicon.own_side:
            words = ["we", *words[len(name) :]] if words[: len(name)] == name else words
        self._tick(_STEPS_A_WORD * len(words))
        known = _words_in(self.language)
        tokens = tokens_of(words, self.lexicon, known)
        if self._last_actors and (pronoun := _SAME_UNITS.match(" ".join(words))):
            tokens[: len(pronoun[0].split())] = self._last_actors
        elif self._last_actors and words[-2:] in (["follows", "it"], ["follows", "them"]):
            tokens[-1] = self._last_actors[0]
        tokens = with_references_named(with_descriptions_named(tokens, self.context), self.context)
        return simplified(tokens, self.lexicon, known)

    def _group(self, found: re.Match[str]) -> str:
        """Name "the task force" if there is just one, and give "a task force" the first free number."""
        if not self.lexicon.views:
            return found[0]
        prefix, side = f"t{found['kind'][0].lower()}", self.lexicon.views[0][0]
        if found["target"]:
            enemies = (piece for piece in self.lexicon.pieces.values() if piece.side != side and piece.hex)
            hexes = {piece.hex for piece in enemies if piece.formation.lower().startswith(prefix)}
            return f"{found['target']}{min(hexes)}" if len(hexes) == 1 else found[0]
        if found[0].lower().startswith("your") or (
            found["nation"] and not self.lexicon.may_be_ours(found["nation"].strip().lower(), [])
        ):
            return found[0]
        pieces = (piece for piece in self.lexicon.pieces.values() if piece.side == side)
        names = {*self.context.groups, *(name.lower() for piece in pieces for name in (piece.formation, piece.name))}
        taken = {name for name in names if re.fullmatch(rf"{prefix}\d+", name)}
        if found["new"]:
            return next(name for number in count(1) if (name := f"{prefix}{number}") not in taken)
        return min(taken) if len(taken) == 1 else found[0]

    def _texts(self, line: str) -> list[str] | None:
        if re.match(r"(?:standing|stop if)\s", line, re.IGNORECASE):
            return [self._with_hexes(line)]
        if (orders := self._orders(line)) is not None:
            return list(map(str, orders))
        if (found := _SECOND_BEST.fullmatch(line)) and (moves := self._either_move(found["first"], found["second"])):
            return moves
        if found := _TENTATIVE.fullmatch(line):
            return [f"try {order}" for order in self._orders(found["first"] or found["last"]) or ()] or None
        if found := _CONDITIONAL.fullmatch(line):
            branches = [self._orders(each) or () for each in (found["then"], found["otherwise"]) if each]
            if all(len(orders) == 1 for orders in branches):
                return [f"{self._with_hexes(found['test'])} then {' else '.join(str(each[0]) for each in branches)}"]
        elif (found := _TRAILING_TEST.fullmatch(line)) and len(guarded := self._orders(found["order"]) or ()) == 1:
            return [f"{guarded[0]} {self._with_hexes(found['test'])}"]
        return None

    def _either_move(self, first: str, second: str) -> list[str] | None:
        """Try one move, and make a second if the unit is not then where the first would have brought it."""
        goal = re.fullmatch(r"move ((\S+).*?) to ([A-Z]?\d{4})\b[^;]*", "; ".join(map(str, self._orders(first) or ())))
        if not goal:
            return None
        other = self._orders(f"move {goal[1]} to {second}") or self._orders(f"{goal[1]} {second}") or ()
        return [f"try {goal[0]}", f"if not {goal[2]} in {goal[3]} then {other[0]}"] if len(other) == 1 else None

    def _with_hexes(self, text: str) -> str:
        """Put hexes for the places in a condition or a standing order, which are otherwise read as they stand."""
        words, kept, at = text.rstrip(".").split(), list[str](), 0
        fixed = self.language.fixed_words
        while at < len(words):
            for end in range(min(len(words), at + 4), at, -1):
                typed = " ".join(words[at:end]).lower()
                things = [] if fixed.intersection(typed.split()) else self.lexicon.find(typed)
                if things and all(thing.category == "hex" or thing.category == "site" for thing in things):
                    hexes = [thing.name for thing in things if thing.category == "hex"]
                    if len(hexes) > 1:
                        raise Ambiguous(f'"{typed}" could be {self._labels(hexes)}', hint="Write the hex.")
                    kept.append(hexes[0] if hexes else typed)
                    break
            else:
                kept.append(words[at])
            at = end
        return " ".join(kept)

    def _labels(self, hexes: list[str]) -> str:
        return " or ".join(map(self.lexicon.label, hexes[:6]))

    def _orders(self, line: str) -> tuple[Order, ...] | None:
        tokens = self._tokens(line)
        is_utmost = any(token.text == "utmost" for token in tokens)
        tokens = [token for token in tokens if token.text != "utmost"]
        found = self._split(tokens, None, {}) if tokens else []
        for reduce in (without_colour, gist):
            if tokens and not found and (plain := reduce(tokens, self.context)) and plain != tokens:
                found = [each for each in self._split(plain, None, {}) if not any(map(self._hits_nothing, each.orders))]
        spare = {name for token in tokens if token.if_able for name in token.named("unit")}
        meant = (tuple(self._with_able(order, spare) for order in self._joined(each)) for each in _cheapest(found))
        if is_utmost and self.lexicon.views:
            meant = (tuple(order.at_utmost(self.context.view) for order in orders) for orders in list(meant))
        best = {"; ".join(map(str, orders)): orders for orders in meant}
        if 1 < len(best) <= _MOST_OFFERED and not any(token.is_plural for token in tokens):
            aimed = {text: orders for text, orders in best.items() if not any(map(self._hits_nothing, orders))}
            best = self._possible(best) or aimed or best
        if len(best) > 1:
            places = (token for token in tokens if len(token.named("hex")) > 1)
            reason = next((f'"{each.text}" could be {self._labels(each.named("hex"))}' for each in places), None)
            raise Ambiguous(reason or "this could mean more than one thing", hint=f"Write {_either(best)}.")
        return next((tuple(self._arrival(order) or order for order in orders) for orders in best.values()), None)

    def _hits_nothing(self, order: Order) -> bool:
        """Tell whether the order attacks an empty hex, which shows that "hit the silk" was no attack."""
        target = re.match(r"attack ([A-Z]?\d{4})\b", str(order))
        return target is not None and not self.lexicon.standing_in(target[1], own=False)

    def _possible(self, meanings: dict[str, tuple[Order, ...]]) -> dict[str, tuple[Order, ...]]:
        """Keep the meanings that the rules allow. They cannot tell for a unit that an earlier order has moved."""
        first = next(iter(meanings.values()))
        shared = [order for order in first if all(order in orders for orders in meanings.values())]
        moved = {*self.context.visited, *(name for order in shared for kind, name in named_in(order) if kind == "unit")}
        return {
            text: orders
            for text, orders in meanings.items()
            if all(
                order in shared or any(name in moved for _, name in named_in(order)) or self.context.is_legal(order)
                for order in orders
            )
        }

    def _joined(self, reading: Reading) -> list[Order]:
        """Make one order of a move and an attack by the same units, where the attack can say where it is made from."""
        orders = list(reading.orders[:1])
        for order in reading.orders[1:]:
            move = re.fullmatch(r"move (.*) to (\S+)(?: by tactical)?", str(orders[-1]))
            frame = frame_of(type(order))
            start = frame.marked("from") if frame and frame.verb == "attack" else None
            if move and frame and frame.actor and start and start.takes_hex and not getattr(order, start.name):
                whole = msgspec.structs.replace(order, **{start.name: move[2]})
                if getattr(order, frame.actor.name) == move[1].split() and self.context.is_legal(whole):
                    orders[-1] = whole
                    continue
            orders.append(order)
        return orders

    def _with_able(self, order: Order, spare: set[str]) -> Order:
        """Leave out of an order's support those of "all in range" that are not. One that has just moved stays in."""
        frame = frame_of(type(order))
        if not spare or not frame or not (slot := frame.marked("support")):
            return order
        if "as able" in frame.flags:
            return msgspec.structs.replace(order, **dict.fromkeys(frame.flags["as able"], True))
        able = [name for name in getattr(order, slot.name) if name not in spare]
        for name in (name for name in getattr(order, slot.name) if name in spare):
            alone = msgspec.structs.replace(order, **{slot.name: [*able, name]})
            if (
                name in self.context.visited
                or alone.is_in_range(self.context.view, name)
                or self.context.is_legal(alone)
            ):
                able.append(name)
        return msgspec.structs.replace(order, **{slot.name: able})

    def _split(self, tokens: list[Token], above: Reading | None, seen: dict[object, list[Reading]]) -> list[Reading]:
        """Read the tokens as one clause or, failing that, as a clause, a separator and more."""
        while tokens[1:] and tokens[0].text in SEPARATORS:
            tokens = tokens[1:]
        state = (len(tokens), above and above.frame and above.frame.order, above and above.actors)
        if state not in seen:
            found = self._clause(tokens, above, is_last=True)
            for at in range(1, len(tokens) - 1) if not found else ():
                if tokens[at].text in SEPARATORS and tokens[at - 1].text not in SEPARATORS:
                    for first in _cheapest(self._clause(tokens[:at], above, is_last=False)):
                        rests = self._split(tokens[at + 1 :], first, seen)
                        found += [Reading(first.orders + rest.orders, first.cost + rest.cost + 1) for rest in rests]
            seen[state] = _cheapest(found)
        return seen[state]

    def _clause(self, tokens: list[Token], above: Reading | None, *, is_last: bool) -> list[Reading]:
        self._tick(len(tokens) + _STEPS_A_CLAUSE)
        text = " ".join(token.text for token in tokens if token.text != ",")
        own_side = {word for name in self.lexicon.own_side for word in name[-1:]}
        bare = " ".join("my" if word in own_side else word for word in english.SOFTENERS.sub("", text).split())
        bare = bare.replace("the my", "my")
        if is_last and english.ENDING.fullmatch(bare):
            return [Reading((Done(),), 0)]
        may_hold = self.context.question is not None and Hold in self.context.question.accepts
        if is_last and english.PASSING.fullmatch(bare):
            return [Reading((Hold() if may_hold else Pass(),), 0)]
        if (
            not is_last
            and text.startswith("activate ")
            and all(each.named("unit") or each.text == "and" for each in tokens[1:])
        ):
            return [Reading((), 0, None, tuple(tokens[1:]))]
        stays = english.STAYING.fullmatch(self._shape(tokens))
        if stays and (may_hold or above or stays["who"] or stays["object"]):
            return [
                Reading((Hold(),) if may_hold else (), 0, None, tuple(each for each in tokens if each.named("unit")))
            ]
        if not all(map(self._is_known, tokens)) or _TWO_SENTENCES.search(self._shape(tokens)):
            return []
        return readings(tokens, self.context, above, self._tick)

    def _shape(self, tokens: list[Token]) -> str:
        """Write `@` for each of the player's units, and "there" for the hex in which they all stand."""
        units = [name for token in tokens for name in token.named("unit")]
        words = (
            "@"
            if each.named("unit") or each.named("formation")
            else "there"
            if units and any(all(self.lexicon.hex_of(unit) == hex for unit in units) for hex in each.named("hex"))
            else each.text
            for each in tokens
            if each.text != "," and not each.is_spare
        )
        return re.sub(r"\b(?:(?:in|at|on to|onto) )?(?:the )?there", "there", " ".join(words))

    def _by_stack(self, order: Order) -> list[Order]:
        frame, context = frame_of(type(order)), self.context
        if not frame or frame.verb not in english.VERBS_OF_MOTION or not frame.actor or not frame.actor.field.many:
            return [order]
        field, hex_of = frame.actor.name, self.lexicon.hex_of
        units: list[str] = getattr(order, field)
        may_enter = "enter" in self.language.by_verb
        if (len(units) < 2 and not may_enter) or any(
            unit in context.visited or unit not in self.lexicon.pieces for unit in units
        ):
            return [order]
        stacks = [list(stack) for _, stack in groupby(units, lambda unit: hex_of(unit) or unit)]
        if (len(stacks) == 1 and hex_of(units[0])) or context.is_legal(order):
            return [order]
        orders = [msgspec.structs.replace(order, **{field: stack}) for stack in stacks]
        return [each if hex_of(stack[0]) else self._entering(each) for each, stack in zip(orders, stacks, strict=True)]

    def _arrival(self, move: Order) -> Order | None:
        """Return the drop or the landing that is the only way there for units that are not on the map."""
        goal = re.fullmatch(r"move (.*) to (\S+)", str(move))
        if not goal or "drop" not in self.language.by_verb or not self.context.question:
            return None
        if any(self.lexicon.hex_of(unit) or unit in self.context.visited for unit in goal[1].split()):
            return None
        texts = (f"drop {goal[1]} in {goal[2]}", f"land {goal[1]} at {goal[2]}")
        ways = [self.language.order(text) for text in texts if is_allowed(self.language.order, text)]
        legal = list(filter(self.context.is_legal, ways))
        return legal[0] if len(legal) == 1 and not self.context.is_legal(move) else None

    def _entering(self, move: Order) -> Order:
        with contextlib.suppress(Illegal):
            return self.language.order(f"enter {str(move).partition(' ')[2]}")
        return move


@cache
def _words_in(language: Language) -> set[str]:
    """Return every word that can have a meaning in one of the game's orders."""
    phrases = {phrase for order in language.orders if (frame := frame_of(order)) for phrase in frame.meanings}
    return {*SEPARATORS, "no", "without", *english.NUMBERS, *" ".join(phrases).split()}


def _cheapest(found: Sequence[Reading]) -> list[Reading]:
    least = min((reading.cost for reading in found), default=0)
    return list({str(each.orders): each for each in found if each.cost == least}.values())[: _MOST_OFFERED + 1]


def _either(offers: Iterable[str]) -> str:
    return " or ".join(f'"{offer}"' for offer in list(offers)[:_MOST_OFFERED])
