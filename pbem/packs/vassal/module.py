"""Opens a module: its build file, which is XML, and the pictures that the build file names."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import ElementTree

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE, Archive

_LARGEST_BUILD_FILE, _MOST_TAGS, _MOST_ATTRIBUTES = 30 * MEGABYTE, 100_000, 300_000
_LONGEST_TEXT = 100_000
_BUILD_FILES = ("buildFile.xml", "buildFile")


class _Builder(TreeBuilder):
    """Keeps only the start of an overlong text, which could take four times its bytes."""

    room = _LONGEST_TEXT

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.room = _LONGEST_TEXT
        return super().start(tag, attrs)

    def data(self, data: str, /) -> None:
        if self.room > 0:
            self.room -= len(data)
            super().data(data)


class Module:
    def __init__(self, file: IO[bytes]) -> None:
        self.archive = Archive(file)
        found = [name for name in self.archive.entries if name.rpartition("/")[2] in _BUILD_FILES]
        if not found and any(name.lower().endswith(".vmod") for name in self.archive.entries):
            raise Refused("This archive has a module inside it. Unpack it, and upload the .vmod file")
        if not found:
            raise Refused("This archive is not a VASSAL module: it has no buildFile")
        self._build_file = min(found, key=lambda name: (name.count("/"), not name.endswith(".xml")))
        self._images = self._build_file.rpartition("buildFile")[0] + "images/"

    def components(self) -> Element:
        """Parse the build file."""
        content = self.archive.read(self._build_file, _LARGEST_BUILD_FILE)
        tags = content.count(b"<") - content.count(b"</")
        if tags > _MOST_TAGS or content.count(b'="') + content.count(b"='") > _MOST_ATTRIBUTES:
            raise Refused(f"A buildFile may have {_MOST_TAGS:,} tags and {_MOST_ATTRIBUTES:,} attributes at most")
        del content  # the parser needs its memory
        try:
            parser = ElementTree.DefusedXMLParser(target=_Builder(), forbid_dtd=True)
            for piece in self.archive.pieces(self._build_file, _LARGEST_BUILD_FILE):
                parser.feed(piece)
            root: Element = parser.close()
        except (ParseError, ValueError, LookupError) as error:
            raise Refused("The module's buildFile is damaged, or is not XML as VASSAL writes it") from error
        return root

    def image(self, name: str) -> str | None:
        """Return a picture's entry in the archive. Old modules leave out the ending of a GIF."""
        entries = (f"{self._images}{name}{ending}" for ending in ("", ".gif"))
        return next((entry for entry in entries if entry in self.archive.entries), None)


def is_a(element: Element, kind: str) -> bool:
    """Say whether a component is of that class. A module's own subclass nearly always ends in the same name."""
    return element.tag.endswith(kind)


def children(element: Element, kind: str) -> list[Element]:
    return [child for child in element if is_a(child, kind)]


def everywhere(root: Element, kind: str) -> Iterator[Element]:
    return (element for element in root.iter() if is_a(element, kind))


def tokens(text: str, delimiter: str) -> list[str]:
    """Split a sequence as VASSAL encodes it: a backslash escapes the delimiter, and apostrophes may wrap a token."""
    parts = (part.replace(f"\\{delimiter}", delimiter) for part in re.split(rf"(?<!\\){delimiter}", text, maxsplit=500))
    return [part[1:-1] if len(part) > 1 and part[0] == part[-1] == "'" else part for part in parts]


def number(text: str | None, default: float = 0) -> float:
    """Read a length or a count, or return the default for anything that cannot be one."""
    try:
        value = float(text or "")
    except ValueError:
        return default
    return value if abs(value) < 1_000_000 else default
