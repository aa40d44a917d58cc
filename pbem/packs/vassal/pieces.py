"""Lists a module's pieces, with the pictures that make up the front and the back of each."""

from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from typing import NamedTuple
from xml.etree.ElementTree import Element

from pbem.packs.vassal.module import everywhere, number, tokens

_MOST_TRAITS, _MOST_LAYERS, _DEEPEST, _MOST_SLOTS = 300, 8, 10, 5000


class Layer(NamedTuple):
    """Holds one picture of a piece, centred on it but for an offset."""

    image: str
    """The picture that it shows when the piece is new, if any."""
    turned: str = ""
    """The picture that it shows next, which may be the counter's back."""
    x: int = 0
    y: int = 0


class Slot(NamedTuple):
    names: list[str]
    layers: tuple[Layer, ...]
    """From the bottom up."""


class _Trait(NamedTuple):
    kind: str
    fields: list[str]
    state: str


def slots(root: Element) -> Iterator[Slot]:
    """Yield the pieces of the palettes and of the stacks that start on a map. Cards are not counters."""
    prototypes = {each.get("name", ""): _traits(each) for each in everywhere(root, "PrototypeDefinition")}
    for element in islice(everywhere(root, "PieceSlot"), _MOST_SLOTS):
        names, layers = [element.get("entryName", "")], []
        for trait in islice(_expanded(_traits(element), prototypes, _DEEPEST), _MOST_TRAITS):
            if trait.kind == "piece" and len(trait.fields) > 3:
                names.append(trait.fields[3])
            if (layer := _layer(trait)) and (layer.image or layer.turned):
                layers.append(layer)
        if layers:
            yield Slot([name.strip()[:80] for name in names if name.strip()], tuple(layers[:_MOST_LAYERS]))


def _traits(element: Element) -> list[_Trait]:
    """Read `+/id/types/states`, from the innermost trait outwards. Each level of nesting adds a backslash to a tab."""
    _, _, types, states, *_ = [*tokens((element.text or "").strip(" \r\n"), "/"), "", "", ""]
    traits = []
    for written, state in islice(zip_longest(types.split("\t"), states.split("\t"), fillvalue=""), _MOST_TRAITS):
        if written.startswith(("piece;", "prototype;", "emb2;", "emb;")):
            kind, *fields = tokens(written.rstrip("\\"), ";")
            traits.append(_Trait(kind, fields[:30], state.rstrip("\\")))
    return traits[::-1]


def _expanded(traits: list[_Trait], prototypes: Mapping[str, list[_Trait]], depth: int) -> Iterator[_Trait]:
    """Follow each use of a prototype with its traits. A prototype's own basic piece is only a stand-in."""
    for trait in traits:
        if trait.kind != "piece" or depth == _DEEPEST:
            yield trait
        if trait.kind == "prototype" and trait.fields and depth:
            yield from _expanded(prototypes.get(trait.fields[0], []), prototypes, depth - 1)


def _layer(trait: _Trait) -> Layer | None:
    kind, fields, state = trait
    if kind == "piece" and len(fields) > 2:
        return Layer(fields[2])
    if kind == "emb2" and len(fields) > 15:
        offset, images = fields[13:15], tokens(fields[15], ",")
    elif kind == "emb" and len(fields) > 8:
        offset, images = fields[6:8], [tokens(level, ",")[0] for level in fields[8:]]
    else:
        return None
    # The state is the level, counted from 1, and is negative while the layer is switched off.
    level = int(number(state.partition(";")[0], -1))
    shown, turned, *_ = [*([""] if level < 1 else []), *images[max(0, abs(level) - 1) :], "", ""]
    return Layer(shown.strip(), turned.strip(), int(number(offset[0])), int(number(offset[1])))
