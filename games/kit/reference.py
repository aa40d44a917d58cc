"""Loads a game's rules reference, and finds its topics by name, by rule number and by their words."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from pathlib import Path

import msgspec
from markdown_it import MarkdownIt
from msgspec import Struct

from games.kit.diagrams import Diagram

RULE_NUMBER = r"[0-9]{1,2}(?:\.[0-9]{1,2}){0,3}(?:\.?[A-Za-z]\b)?"


def markdown() -> MarkdownIt:
    """Return a parser for CommonMark with tables. It takes raw HTML for text."""
    return MarkdownIt("commonmark", {"html": False}).enable("table")


class Topic(Struct, forbid_unknown_fields=True):
    slug: str
    title: str
    text: str
    """Markdown."""
    cases: list[str] = []
    """The rulebook's numbers for the rules that it explains."""
    words: list[str] = []
    """Further words that find it."""
    charts: list[str] = []

    @classmethod
    def read(cls, file: Path) -> "Topic":
        """Read `NN-SLUG.md`, which opens with TOML between two lines of `+++`."""
        try:
            _, front, text = file.read_text(encoding="utf-8").split("+++\n", 2)
            return msgspec.convert(tomllib.loads(front) | {"slug": slug_of(file), "text": text.strip()}, cls)
        except (ValueError, msgspec.ValidationError) as error:
            raise ValueError(f"{file.name}: {error}") from error

    def diagrams(self) -> list[Diagram]:
        return [Diagram.read(token.content) for token in markdown().parse(self.text) if token.info == "diagram"]

    def excerpt(self, query: str = "") -> str:
        """Return the first sentence that has the most of these words, as plain text."""
        blocks = pairwise(markdown().parse(self.text))
        inline = (token.children or () for before, token in blocks if before.type == "paragraph_open")
        texts = ("".join(" " if each.type == "softbreak" else each.content for each in words) for words in inline)
        sentences, wanted = [each for text in texts for each in re.split(r"(?<=[.?]) (?=[A-Z])", text)], _stems(query)
        return max(sentences, key=lambda each: sum(_beginning(w, _stems(each)) > 0 for w in wanted[:10]), default="")

    def links(self) -> list[str]:
        inline = (child for token in markdown().parse(self.text) for child in token.children or ())
        return [str(token.attrs["href"]) for token in inline if token.type == "link_open"]


def slug_of(file: Path) -> str:
    """Return a file's name without its ending, or the number that gives its place."""
    return file.stem.partition("-")[2]


class Reference:
    """Holds a game's topics, in the order in which to learn them."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self.topics = {topic.slug: topic for topic in topics}
        self._by_case = {case.lower(): topic for topic in topics for case in topic.cases}
        self._dotted = any(case.count(".") > 1 for case in self._by_case)
        self._paths = [(self._path(case), topic) for case, topic in self._by_case.items()]

    @classmethod
    def read(cls, folder: Path) -> "Reference":
        return cls([Topic.read(file) for file in sorted(folder.glob("*.md"))])

    def __iter__(self) -> Iterator[Topic]:
        return iter(self.topics.values())

    def __len__(self) -> int:
        return len(self.topics)

    def for_rule(self, number: str) -> Topic | None:
        """Return the topic that explains a rule. A number that no topic lists finds the nearest in its section."""
        number = number.lower()
        if number in self._by_case or not re.fullmatch(RULE_NUMBER, number):
            return self._by_case.get(number)
        wanted = self._path(number)

        def distance(path: tuple[int, ...]) -> tuple[object, ...]:
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(path, wanted, strict=False))))
            aside = abs(path[shared] - wanted[shared]) if shared < min(len(path), len(wanted)) else 0
            return -shared, aside, path

        near = [(path, topic) for path, topic in self._paths if path[:1] == wanted[:1]]
        return min(near, key=lambda each: distance(each[0]))[1] if near else None

    def _path(self, number: str) -> tuple[int, ...]:
        """Split a number into its levels. A book that writes 9.1.1 has 9.10 after 9.9; any other has 5.32 under 5.3."""
        if not number[0].isdigit():
            return ()
        section, _, rest = number.partition(".")
        parts = re.findall("[0-9]+|[a-z]" if self._dotted else "[0-9a-z]", rest)
        return tuple(int(part) if part.isdigit() else ord(part[0]) for part in [section, *parts] if part != "0")

    def named(self, words: str) -> Topic | None:
        """Return the topic with this slug, title or rule number, or else the first that lists the word."""
        wanted = _stems(words)
        by_title = (topic for topic in self if wanted in (_stems(topic.slug), _stems(topic.title)))
        by_word = (topic for topic in self if wanted in map(_stems, topic.words))
        number = words.lower().removeprefix("rule").strip(" ().")
        return self.for_rule(number) or next(by_title, None) or next(by_word, None)

    def search(self, query: str) -> list[Topic]:
        """Return the topics that have all of the words, the likeliest first."""
        wanted, scored = _stems(query)[:10], []
        for topic in self if wanted else ():
            heading, text = _stems(" ".join([topic.title, *topic.words])), _stems(topic.text)
            scores = [_beginning(word, heading) * 20 + min(_beginning(word, text), 19) for word in wanted]
            if all(scores):
                scored.append((sum(scores), topic))
        best = self.named(query)
        found = [topic for _, topic in sorted(scored, key=lambda each: -each[0]) if topic is not best]
        return [best, *found] if best else found


def _stems(text: str) -> list[str]:
    """Split a text into lower-case words, without the s of a plural."""
    return [word.removesuffix("s") if len(word) > 3 else word for word in re.findall(r"[^\W_]+", text.lower())]


def _beginning(start: str, words: Sequence[str]) -> int:
    return sum(word.startswith(start) for word in words)
