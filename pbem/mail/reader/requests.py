"""Reads a request in a player's own words, such as "Where can 1/11 get to?", as a command that only asks."""

import re
from collections.abc import Callable, Iterable

from games.kit.errors import Illegal
from games.kit.fields import HEX_PATTERN
from games.kit.language import english
from games.kit.language.meanings import tokens_in
from games.kit.language.rewording import MOST_CHARACTERS, Reworder, sentences_of
from pbem.mail.reader import tidy
from pbem.mail.reader.vocabulary import Vocabulary

_MOST_UNITS, _MOST_WORDS = 3, 12
_TOO_COMMON = re.compile(r"units?|hex(?:es)?|game|rules?|turns?|time|weather|\w{1,2}|[\d.]+")
_LEAD_IN = re.compile(
    r"^(?:(?:(?:before|first|while|to help) [^,]{1,40},|p\.?s\.?|also|and|but|so|oh|ok|okay|first|now|then|sorry|"
    r"please|meanwhile|by the way|btw|(?:one |a )?(?:more |quick )?(?:question|thing)|hi|hello|just)[,:]? )+"
)
_AFTERWORD = re.compile(
    r"(?:,? (?:please|thanks|thank you|again|too|as well|first|(?:right )?now|so far|exactly|currently|at the moment|"
    r"here|for me|this (?:turn|phase|cycle)|in this (?:game|scenario)|before (?:i|we) [a-z ]+))+$"
)
_BEFORE_REQUEST = re.compile(r",? and (?=(?:please |also )?(?:show|send|tell) me |(?:can|could) (?:you|I see) )")
_POLITELY = r"(?:(?:can|could|would|will) you (?:please |also |just )*)?"
_WANTING = re.compile(
    rf"(?:{_POLITELY}(?:(?:show|send|give|mail|tell|get|draw) (?:me|us)|show|send|list|display|remind me(?: of)?)|"
    r"(?:(?:can|could|may) (?:i|we) (?:please |also )*|let me |(?:i|we)(?:'d| would) (?:also )?like to |"
    r"(?:i|we) (?:want|need) to )(?:see|(?:have|get|take) a look at|have|get|know|look at|check)|"
    r"(?:i|we)(?:'d like| would like| need| want)|do you have|is there) "
)
_EXPLAINING = rf"{_POLITELY}(?:explain|describe)(?: to me)?|about|(?:i|we) (?:don't|do not) understand"
_A = r"(?:(?:the|an?|my|our|all(?: of)?(?: the| my)?) )?"
_IS = r"(?:what(?:'s|s| is| are) )"
_MAP = r"(?:(?:whole|full|entire|big|overview|current) )?(?:map|picture|close-?up|view|area|board|overview)"
_FORCES = r"(?:(?:own|enemy|enemy's) )?(?:units|forces|troops|ships|pieces|counters|order of battle|oob)"
_VALUES = r"(?:values|strengths?|ratings|factors)"
_GOING = r"(?:get|go|move|reach|march|drive|sail|travel|make it)"
_FIRING = r"(?:fire|shoot|hit|strike|bombard|bomb)"

_WHOLE = {
    "map": rf"{_A}{_MAP}(?: of (?:everything|the whole \w+))?|what does the map look like",
    "units": rf"{_A}(?:(?:full )?(?:list|roster) of {_A})?{_FORCES}(?: list)?|{_A}(?:unit list|roster)|"
    rf"(?:what|which|how many) {_FORCES} (?:(?:do|have) )?(?:i|we) (?:have|got|have got)(?: left)?|"
    rf"(?:where|what) (?:are {_A}{_FORCES}|{_A}{_FORCES} are)|where(?:'s| is) (?:every(?:one|body)|the enemy)|"
    rf"what(?:'s| is) left of the enemy|{_IS}?(?:my|our) (?:{_FORCES}'? )?(?:current )?{_VALUES}|"
    rf"{_IS}?the (?:current )?{_VALUES} of (?:my|our) {_FORCES}",
    "status": rf"{_IS}?{_A}(?:current )?(?:score|status|objectives|victory points|vps?|standing orders)(?: worth)?|"
    r"what the score is|who(?:'s| is) (?:winning|ahead)|(?:am i|are we) winning|whose (?:move|turn) (?:is it|it is)|"
    r"how (?:am i|are we) doing|how many (?:victory points|points|vps?) (?:(?:do|have) )?(?:i|we) (?:have|got|need).*|"
    r"what turn is it|(?:a |the )?(?:sitrep|(?:status|situation) report)|(?:what are )?the victory hexes|"
    r"(?:who holds|how much are) the objectives(?: worth)?|what standing orders (?:do )?(?:i|we) have",
    "help": r"what (?:orders|commands) (?:can i (?:give|use|write)|are there|are available)|what are my options|"
    r"how do i (?:write|give|send) (?:my )?orders|(?:a |the )?list of (?:the )?(?:orders|commands)|some help",
    "help rules": rf"{_IS}?the (?:rules|rule ?book|charts|tables)|how do (?:i|you) play",
    "help key": r"what do the (?:numbers|symbols|counters|values)(?: on (?:the|a|my) counters?)? (?:mean|show)",
    "preview": rf"{_POLITELY}preview (?:it|that|this|these|those|them|(?:my|the|these|those) orders)|"
    r"what (?:would|will) (?:the|my) odds be(?: (?:for|on|of) (?:that|this)(?: attack)?)?|"
    rf"{_IS}?(?:the|my) odds(?: (?:for|on|of) (?:that|this|the) attack)?|a preview(?: of (?:that|this|my orders))?",
}
_ABOUT_UNIT = {
    "reach": rf"(?:where|how far|which hexes|what hexes) (?:(?:can|could) (.+?)|(.+?) (?:can|could)) {_GOING}"
    r"(?: to)?(?: by road)?|"
    r"what can (.+?) reach|"
    rf"(?:can|could) (?!you|i |we )(.+?) (?:reach|(?:get|make it) (?:to|as far as)) .+|"
    rf"{_IS}?the reach of (.+)|{_IS}?(.+)'s reach",
    "range": rf"(?:what|where|how far|who|which hexes) (?:(?:can|could) (.+?)|(.+?) (?:can|could)) {_FIRING}"
    rf"(?: at| on)?|{_IS}?the range of (.+?)(?:'s? \w+)?|{_IS}?(.+)'s (?:\w+ )?range|"
    rf"(?:{_IS}|(?:is|are) .+ )(?:with)?in range of (.+)",
}
_ABOUT_PLACE = (
    rf"{_A}{_MAP} (?:of|around|round|near|at|for|cent(?:er|r)ed on) (?:the area (?:around|near) )?(.+)|"
    rf"{_POLITELY}zoom in (?:on|around|to) (.+)|where(?:'s| is| are) (.+)|where (.+) (?:is|are)|"
    rf"{_IS}(?:around|near|in|at) (.+)|what does (.+) look like|the (.+) area"
)
_WHAT_IF = (
    r"(?:what (?:would|will) (?:the |my )?(?:odds|chances|cost) be|what would (?:happen|it cost)|what happens|"
    rf"what odds (?:would|do|will) (?:i|we) (?:get|have)|{_IS}?(?:the|my) (?:odds|chances)(?: would be)?),? "
    r"(?:(?:if|for|of|on|with) |(?=attacking))(.+)|what if (.+)|odds (?:if|for|of|on) (.+)|"
    r"if (.+?),? what (?:(?:would|will) (?:the|my) odds be|are (?:the|my) odds)"
)
_ABOUT_RULE = (
    rf"how (?:does|do) {_A}(.+?) work|how {_A}(.+?) works?|what (?:does|do) {_A}(.+?) (?:mean|do)|"
    rf"how (?:do|can|should) (?:i|we|you) (?:use )?{_A}(.+)|(?:{_EXPLAINING}) (?:how )?{_A}(.+?)(?: rules?| works?)?|"
    rf"{_IS}?{_A}rules? (?:for|on|about|of) {_A}(.+)|{_IS}?{_A}(.+?)(?: rules?| limits?)?"
)
_ABOUT_STATE = r"how (?:many|much) \w+(?: points)? (?:does|do|has|have) (.+?) (?:have|got)(?: left)?|is (.+) in supply"
_GENERAL_QUESTION = re.compile(
    r"(?!.*\b(?:you|your|that|this|he|she|his|her|was|were|did|would|odds)\b)"
    r"(?:what(?:'s| is| are| does| do| happens (?:when|if))|how (?:many|much|do|does|is|are)|when (?:can|do|does)|"
    r"(?:can|do|does) (?:an? )?(?:units?|ships?|artillery|helicopters?)|the (?=.* (?:rules?|conditions)$))"
)
"""A question about the game, which the topic that it names may answer."""
_OUTCOME = re.compile(
    rf"{_IS}?(?:the|my|our) (?:(?:combat|battle) )?(?:result|outcome|loss|losse|damage|casualtie|dice|(?:die )?roll)s?"
    r"(?: of .*)?"
)
"""This asks what has come of the orders, which no rule tells."""
_ASKS = re.compile(rf"(?:what|whats|where|how|who|whose|which|zoom in|{_EXPLAINING})\b(?<!^about)")
_SUPPOSED = {
    r"\b(?:were|was) to (?=[a-z])|^(?:i|we) (?=attack)": "",
    r"\b(attack|assault|bombard|march|land)(?:ed|ing)\b": r"\1",
    r"\b(mov|fir)(?:ed|ing)\b": r"\1e",
    r"\bwent\b": "goes",
    r"\bmade\b": "makes",
    r"^(?:an?|the) (?=(?:\w+ )?(?:attack|assault))": "",
    r"^(?!.*\b(?:attack|assault|fire|strike))(.+) (?:against|vs\.?|versus) ": r"\1 attacks ",
}
"""How a supposed order is put back into the present."""


def parts_of(paragraph: str) -> list[str]:
    """Return the sentences, with a request that is joined to an order by "and" as one of its own."""
    return [part for each in sentences_of(paragraph) for part in _BEFORE_REQUEST.split(each)]


def commands_for(sentence: str, vocabulary: Vocabulary, reworder: Reworder) -> list[str]:
    """Return the commands that answer the sentence, or none unless it plainly asks for something that they give."""
    if len(sentence) > MOST_CHARACTERS:
        return []
    text = tidy.as_order(english.SIGN_OFF.sub("", english.GREETING.sub("", sentence.strip())))
    is_polite = bool(re.fullmatch(rf"(?:an? |the )?(?:{_MAP}|list|status)\b.*\bplease\W*", text))
    text = _AFTERWORD.sub("", _LEAD_IN.sub("", text).rstrip("?!. "))
    wanted = _WANTING.match(text)
    if not (wanted or is_polite or _ASKS.match(text) or "?" in sentence):
        return []
    text = text[wanted.end() :] if wanted else text
    if wanted and re.fullmatch(r"send |(?:i|we) (?:need|want) ", wanted[0]) and re.fullmatch(f"{_A}{_FORCES}", text):
        return []  # "Send the troops" may be an order
    is_shown = bool(wanted and re.search(r"\b(?:show|see|look|display)\b", wanted[0]))
    asking = _Asking(vocabulary, reworder, is_shown=is_shown, is_open=not wanted and bool(_ASKS.match(text)))
    commands = asking.commands(text)
    if not commands and wanted:
        parts = [asking.commands(part) for part in re.split(r",? and (?:also )?|, ", text)[:4]]
        commands = [each for part in parts for each in part] if all(parts) else []
    return [each for each in commands if each.partition(" ")[0] in vocabulary.commands]


class _Asking:
    def __init__(self, vocabulary: Vocabulary, reworder: Reworder, *, is_shown: bool, is_open: bool) -> None:
        self.vocabulary, self.reworder, self.is_shown, self.is_open = vocabulary, reworder, is_shown, is_open

    def commands(self, text: str) -> list[str]:
        if whole := [command for command, pattern in _WHOLE.items() if re.fullmatch(pattern, text)]:
            return whole[:1]
        if _OUTCOME.fullmatch(text):
            return []
        readers: list[tuple[str, str, Callable[[str], Iterable[str]]]] = [
            ("preview", _WHAT_IF, self._orders),
            *((command, pattern, self._units) for command, pattern in _ABOUT_UNIT.items()),
            ("map", _ABOUT_PLACE + "|(.+)" * self.is_shown, self._places),
        ]
        if self.is_open or re.search(r"\b(?:about|explain|describe|how|rules?|table|chart|crt)\b", text):
            readers.append(("help", _ABOUT_RULE, self._subjects))
        elif self.is_shown:
            readers.append(("help", _ABOUT_RULE, self._titles))
        for command, pattern, read in readers:
            if (found := re.fullmatch(pattern, text)) and (subjects := list(read(found[found.lastindex or 0]))):
                return [f"{command} {each}".lower() for each in subjects]
        if (found := re.fullmatch(_ABOUT_STATE, text)) and self._units(found[found.lastindex or 0]):
            return ["units"]
        return [f"help {topic}" for topic in self._topic_in(text)]

    def _topic_in(self, text: str) -> list[str]:
        """Return the topic that a general question names, preferring a title and then the longest words."""
        question = _GENERAL_QUESTION.match(text)
        if not question or self.vocabulary.names.mentioned(text):
            return []
        reference, words = self.reworder.context.lexicon.game.reference, text[question.end() :].split()[:_MOST_WORDS]
        runs = (" ".join(words[at : at + size]) for size in (3, 2, 1) for at in range(len(words) - size + 1))
        named = [(run, topic) for run in runs if not _TOO_COMMON.fullmatch(run) and (topic := reference.named(run))]
        by_title = [topic for run, topic in named if topic.slug.startswith(run.removesuffix("s").replace(" ", "-"))]
        return [topic.slug for topic in by_title or [topic for _, topic in named]][:1]

    def _named(self, words: str, *categories: str) -> list[str]:
        """Return what the words name, if they do no more than name things of those categories."""
        context = self.reworder.context
        with context.steps.for_one_line():
            tokens = [
                each for each in tokens_in(words, context)[0] if each.text not in ("the", "my", "and", "hex", ",")
            ]
        names = [next((each.name for each in token.things if each.category in categories), "") for token in tokens]
        return list(dict.fromkeys(names)) if all(names) else []

    def _units(self, words: str) -> list[str]:
        return self._named(words, "unit", "enemy")[:_MOST_UNITS]

    def _places(self, words: str) -> list[str]:
        bare = re.sub(r"^(?:the|hex) ", "", words)
        if HEX_PATTERN.fullmatch(bare) or any(
            each.category == "hex" for each in self.reworder.context.lexicon.find(bare)
        ):
            return [bare]
        return self._named(words, "hex", "unit", "enemy")[:_MOST_UNITS]

    def _orders(self, words: str) -> list[str]:
        for supposed, present in _SUPPOSED.items():
            words = re.sub(supposed, present, words)
        try:
            said = self.reworder.read(words)
        except Illegal:
            return []
        return ["; ".join(map(str, said.statements))] if said and said.statements and not said.amends else []

    def _titles(self, words: str) -> list[str]:
        """Return the topic that has the words as its name. "Show me the attack" asks for no rule."""
        topic = self.reworder.context.lexicon.game.reference.named(words)
        is_title = topic and topic.slug == words.replace(" ", "-") and words not in self.vocabulary.verbs
        return [topic.slug] if topic and is_title else []

    def _subjects(self, words: str) -> list[str]:
        """Return the word under which "help" has the chart, the topic or the order."""
        game = self.reworder.context.lexicon.game
        if re.search(r"\b(?:table|chart|crt)\b", words):
            wanted = set(re.findall(r"\w+", words)) - {"table", "chart"}
            for chart in game.charts(game.components()) if wanted else ():
                if wanted <= set(re.findall(r"\w+", f"{chart.slug} {chart.title}".lower())):
                    return [chart.slug]
        first = words.partition(" ")[0]
        if words in self.vocabulary.verbs:
            return [words]
        if topic := game.reference.named(words):
            return [topic.slug]
        return [first] * (self.vocabulary.is_game_order(first) and self.is_open and first not in ("if", "try"))
